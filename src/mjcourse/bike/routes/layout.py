"""Define the NumPy record types that a ride along a route shares with Python."""

import numpy as np

from mjcourse.bike.layout import POWERTRAIN, SENSORS

ROUTE_SENSORS = (
    *SENSORS,
    *("roll_rad", "roll_rate_rad_s", "steer_rad", "steer_rate_rad_s", "yaw_rate_rad_s"),
    *("side_accel_mps2", "x_m", "y_m", "heading_rad"),
    *("along_m", "off_line_m", "heading_error_rad", "curvature_per_m", "wanted_mps"),
)
STEPS_PER_ROW = 2
WORKS = (
    *("rider", "motor", "drag", "rolling", "bearings"),
    *("dampers", "brakes", "stops", "contact", "foot"),
)
"""The ledger's entries, each the work done on the bike."""
RIDER, MOTOR, DRAG, ROLLING, BEARINGS, DAMPERS, BRAKES, STOPS, CONTACT, FOOT = range(len(WORKS))
MOST_QPOS = 12

ROUTE_ROW = np.dtype(
    [
        ("q", float, MOST_QPOS),
        ("work_j", float, len(WORKS)),
        *[(name, float, 2) for name in ("position_m", "travel_m", "load_n", "slip", "slip_angle")],
        *[(name, float, 2) for name in ("brake_n_m", "stop", "accel_mps2", "energy_j", "road_m")],
        *[(name, float) for name in ("roll", "steer", "pitch", "heading", "speed_mps", "shock_j")],
        *[(name, float) for name in ("along_m", "off_line_m", "steer_n_m", "foot")],
        *POWERTRAIN,
        # The rest is what the rider and the sensors need.
        *[(name, float, 2) for name in ("stations_m", "spin", "relaxed_slip")],
        *[(name, float) for name in ("roll_rate", "steer_rate", "yaw_rate", "pitch_rate")],
        *[(name, float) for name in ("side_mps", "side_accel_mps2", "heading_error", "slope")],
        *[(name, float) for name in ("offset_integral", "wanted_lean")],
    ]
)
"""The state before a step, and the forces during it. Sideways, right is positive."""

LEANING = np.dtype(
    [
        *[(name, float) for name in ("wheelbase_m", "cos_rake", "lean_limit", "steer_limit")],
        *[(name, float) for name in ("finish_m", "most_braking_mps2", "roll_kg_m", "roll_kg_m2")],
        ("steer_kg_m2", float),
        ("safe_lean", float),  # Its tangent.
        ("travel_per_joint", float, 2),
        ("steer_dof", np.int64),
        *[(name, np.int64, 2) for name in ("travel_dofs", "spin_dofs")],
    ]
)
"""A leaning bike's constants. A rigid end's DOF is −1, and a joint's qpos is its DOF + 1."""
