"""Define `Trace`, the time series that a ride returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mjcourse.bike.energy import Ledger, energy_balance
from mjcourse.bike.layout import ENDINGS, FELL, FORWARD, FRONT, HEAVE, PITCH, PITCHED_OVER, REAR
from mjcourse.bike.params import Bike
from mjcourse.bike.road import Road
from mjcourse.constants import JOULES_PER_WATT_HOUR

_SHORTEST_FLIGHT = 3  # In entries of the trace.


def column(name: str, *index: int, degrees: bool = False, doc: str = "") -> Any:
    def values(trace: Any) -> np.ndarray:
        stored = trace.rows[name][(slice(None), *index)]
        return np.degrees(stored) if degrees else stored

    return property(values, doc=doc)


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """Arrays with an entry for every 2 ms from the start. Pitch is positive with the nose up."""

    bike: Bike
    road: Road
    model: Any
    """The `MjModel` that was ridden."""
    rows: np.ndarray
    ending: str
    """Why the ride ended: "completed", "fell" or "pitched over"; and on a route also "finished",
    "left the route" or "stalled"."""

    qpos = column("q", doc="The model's own joints, to replay the ride.")
    rear_travel_m = column(
        "travel_m", REAR, doc="Compression from the unloaded spring, sag included."
    )
    front_travel_m = column("travel_m", FRONT, doc="As `rear_travel_m`, for the fork.")
    rear_load_n = column("load_n", REAR, doc="The road's normal force on the rear wheel.")
    front_load_n = column("load_n", FRONT, doc="The road's normal force on the front wheel.")
    rear_slip = column(
        "slip", REAR, doc="Positive when driving. Below 1 m/s, the slip speed is divided by 1 m/s."
    )
    front_slip = column("slip", FRONT, doc="As `rear_slip`, for the front wheel.")
    assist_n_m = column("assist_n_m", doc="The assist torque that reached the wheel.")
    rider_n_m = column("rider_n_m", doc="The rider's torque at the rear wheel.")
    up_accel_mps2 = column("accel_mps2", 1, doc="As an accelerometer on the frame reads it.")
    battery_v = column("battery_v", doc="Without a `Drive` it is 0, like the current and charge.")
    battery_a = column("battery_a", doc="The battery's current.")
    charge = column("charge", doc="The battery's charge, as a share of its capacity.")

    def __repr__(self) -> str:
        return f"<Trace: {self.t_s[-1]:g} s, {self.distance_m[-1]:.1f} m, {self.ending}>"

    @property
    def fell(self) -> bool:
        """Whether the ride ended in a fall or a pitch-over."""
        return self.ending in (ENDINGS[FELL], ENDINGS[PITCHED_OVER])

    @property
    def position_m(self) -> np.ndarray:
        """Rows of the rear contact point's (x, y)."""
        return np.column_stack([self._contacts_m[:, REAR], np.zeros(len(self.rows))])

    @property
    def roll_deg(self) -> np.ndarray:
        """The lean, which is zero without a route."""
        return np.zeros(len(self.rows))

    @property
    def steer_deg(self) -> np.ndarray:
        """The handlebar's angle, which is zero without a route."""
        return np.zeros(len(self.rows))

    @property
    def step_s(self) -> float:
        """The time between entries."""
        return float(self.model.opt.timestep)

    @property
    def t_s(self) -> np.ndarray:
        """The time of each entry."""
        return self.step_s * np.arange(len(self.rows))

    @property
    def distance_m(self) -> np.ndarray:
        """The horizontal position of the point midway between the axles."""
        return self.rows["axle_m"][:, :, 0].mean(axis=1)

    @property
    def speed_mps(self) -> np.ndarray:
        """The speed of the frame's centre of mass, along the road."""
        slope, v = np.radians(self.road_pitch_deg), self.rows["v"]
        return v[:, FORWARD] * np.cos(slope) + v[:, HEAVE] * np.sin(slope)

    @property
    def pitch_deg(self) -> np.ndarray:
        """The frame's pitch against the horizontal."""
        return -np.degrees(self.rows["q"][:, PITCH])

    def road_height_m(self, distance_m: np.ndarray) -> np.ndarray:
        """The height of the road that was ridden, at these distances."""
        return self.road.height_m(distance_m)

    @cached_property
    def road_pitch_deg(self) -> np.ndarray:
        """The slope of the line between the two wheels' contact points."""
        x = self._contacts_m
        return np.degrees(np.arctan2(np.diff(self.road.height_m(x)), np.diff(x)))[:, 0]

    @property
    def chassis_pitch_deg(self) -> np.ndarray:
        """`pitch_deg` − `road_pitch_deg`: the pitch due to the suspension."""
        return self.pitch_deg - self.road_pitch_deg

    @property
    def rear_sag_m(self) -> float:
        """The travel at rest, before the ride."""
        return float(self.rear_travel_m[0])

    @property
    def front_sag_m(self) -> float:
        """The travel at rest, before the ride."""
        return float(self.front_travel_m[0])

    @property
    def airborne_s(self) -> tuple[float, float]:
        """For how long the (rear, front) wheel was in the air, in flights of 6 ms or more.

        A shorter loss of load is numerical: a rigid wheel bounces at each edge of a road's boxes.
        """
        unloaded = np.pad(self.rows["load_n"].T == 0, ((0, 0), (1, 1)))
        flights = (np.diff(np.flatnonzero(np.diff(wheel)))[::2] for wheel in unloaded)
        rear, front = (self.step_s * int(one[one >= _SHORTEST_FLIGHT].sum()) for one in flights)
        return rear, front

    @property
    def bottomed_s(self) -> tuple[float, float]:
        """For how long the (rear, front) suspension was on its bump stop."""
        return tuple((self.step_s * np.sum(self.rows["stop"] < 0, axis=0)).tolist())

    @property
    def battery_energy_j(self) -> float:
        """The energy drawn from the cells, including their internal losses."""
        capacity_wh = self.bike.drive.capacity_wh if self.bike.drive else 0.0
        return float(JOULES_PER_WATT_HOUR * capacity_wh * (self.charge[0] - self.charge[-1]))

    @cached_property
    def ledger(self) -> Ledger:
        """The energy balance: supplied, stored and lost."""
        radii_m = self.bike.axles_m[:, 1]
        return energy_balance(self.rows, self.step_s, radii_m, self.bike.bearing_n_m_s)

    @property
    def _contacts_m(self) -> np.ndarray:
        return (
            self.rows["axle_m"][:, :, 0] + self.bike.axles_m[:, 1] * self.rows["tangent"][:, :, 1]
        )
