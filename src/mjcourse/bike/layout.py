"""Define the NumPy record types that the bike's kernels share with Python."""

import numpy as np

FORWARD, HEAVE, PITCH, REAR_TRAVEL, REAR_SPIN, FRONT_TRAVEL, FRONT_SPIN = range(7)
REAR, FRONT = range(2)
SENSORS = (
    *("time_s", "rear_wheel_mps", "front_wheel_mps", "rear_travel_m", "front_travel_m"),
    *("pitch_rate_rad_s", "forward_accel_mps2", "up_accel_mps2", "battery_v"),
)

ENDINGS = ("completed", "fell", "pitched over", "finished", "left the route", "stalled")
COMPLETED, FELL, PITCHED_OVER, FINISHED, LEFT_THE_ROUTE, STALLED, FAILED = range(7)
"""Why a kernel stopped. FAILED is an error in MuJoCo."""
LEAST_COS_PITCH = 0.5  # Against the road. At 60° the bike is past saving, and still above ground.

CONSTANTS = np.dtype(
    [
        *[(name, float) for name in ("step_s", "drag_n_s2_per_m2", "rolling_resistance")],
        *[
            (name, float)
            for name in ("rider_n_m", "most_assist_n_m", "rider_power_w", "assist_ratio")
        ],
        *[(name, float) for name in ("motor_peak_power_w", "battery_limit_a")],
        *[(name, float) for name in ("shock_n_per_m", "shock_n_s_per_m", "bearing_n_m_s")],
        *[
            (name, float)
            for name in ("battery_ohm", "capacity_j", "full_v", "empty_v", "gear_range")
        ],
        *[(name, float) for name in ("mass_kg", "moving_kg", "gravity_mps2", "assist_limit_kmh")],
        *[(name, float, 2) for name in ("radius_m", "relaxation_length_m")],
        *[(name, float, 2) for name in ("origin_m", "pivot_m", "centre_of_pressure_m")],
        ("axles_m", float, (2, 2)),
        *[(name, np.int64) for name in ("frame_body", "has_tyre", "has_drive", "has_swingarm")],
        *[(name, np.int64, 2) for name in ("wheel_bodies", "is_sprung")],
    ]
)
"""Points are (x, z) in the frame, whose origin is at `origin_m` when every joint is at 0.

`moving_kg` is the mass with the wheels' inertia added.
"""

COMMANDS = np.dtype(
    [(name, float) for name in ("assist_n_m", "steer_n_m", "pedal_n_m")]
    + [("brake_n_m", float, 2), ("braking_n", float)]
)
"""What a user's functions last asked for. NaN leaves a job to the built-in one."""

POWERTRAIN = [
    (name, float) for name in ("rider_n_m", "assist_n_m", "battery_v", "battery_a", "charge")
]

ROW = np.dtype(
    [
        *[(name, float, 7) for name in ("q", "v", "constraint")],
        *[(name, float, (2, 2)) for name in ("axle_m", "axle_mps", "tangent")],
        *[
            (name, float, 2)
            for name in ("travel_m", "spin", "load_n", "slip", "deflection", "tyre_n")
        ],
        *[(name, float, 2) for name in ("rolling_n_m", "brake_n_m", "stop", "damping")],
        *[(name, float, 2) for name in ("drag_n", "pressure_mps", "accel_mps2", "energy_j")],
        ("shock_j", float),
        *POWERTRAIN,
    ]
)
"""The state before a step, and the forces during it. Pairs by wheel are (rear, front)."""
