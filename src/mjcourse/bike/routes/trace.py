"""Define `RouteTrace`, the time series of a ride along a route."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mjcourse.bike.energy import Ledger
from mjcourse.bike.layout import FRONT, REAR
from mjcourse.bike.routes.layout import STEPS_PER_ROW, WORKS
from mjcourse.bike.routes.route import Route
from mjcourse.bike.trace import Trace, column

_SUPPLIES = ("rider", "motor")


@dataclass(frozen=True, eq=False, repr=False)
class RouteTrace(Trace):
    """A `Trace` of a bike that leans and steers. Sideways, right is positive."""

    route: Route
    profile: np.ndarray
    """As `Road.profile`, along the route."""

    position_m = column("position_m", doc="Rows of the rear contact point's (x, y).")
    distance_m = column("along_m", doc="The rear contact's distance along the route, on the map.")
    off_line_m = column("off_line_m", doc="Its offset from the route, with the corners rounded.")
    speed_mps = column("speed_mps", doc="The rear contact's speed along the road.")
    steer_n_m = column("steer_n_m", doc="The rider's torque on the handlebar.")
    foot_down = column("foot", doc="From 0 to 1: how much a foot holds the bike up.")
    roll_deg = column("roll", degrees=True, doc="The lean.")
    steer_deg = column("steer", degrees=True, doc="The handlebar's angle.")
    pitch_deg = column("pitch", degrees=True, doc="The frame's pitch against the horizontal.")
    heading_deg = column("heading", degrees=True, doc="From the x axis towards the y axis.")
    rear_slip_angle_deg = column("slip_angle", REAR, degrees=True, doc="Sliding to the right.")
    front_slip_angle_deg = column("slip_angle", FRONT, degrees=True, doc="Sliding to the right.")

    @property
    def qpos(self) -> np.ndarray:
        """The model's own joints, to replay the ride."""
        return self.rows["q"][:, : self.model.nq]

    @property
    def step_s(self) -> float:
        """The time between entries."""
        return STEPS_PER_ROW * float(self.model.opt.timestep)

    def road_height_m(self, distance_m: np.ndarray) -> np.ndarray:
        """The height of the road that was ridden, at these distances."""
        return np.interp(distance_m, self.profile[0], self.profile[1])

    @cached_property
    def road_pitch_deg(self) -> np.ndarray:
        """The slope of the line between the two wheels' contact points."""
        return np.degrees(np.arcsin(self.rows["slope"]))

    @cached_property
    def ledger(self) -> Ledger:
        """The energy balance. The rider's entry includes steering, and `foot` is a further loss."""
        works = dict(zip(WORKS, self.rows["work_j"].T, strict=True))
        potential, kinetic = (self.rows["energy_j"] - self.rows["energy_j"][0]).T
        potential = potential + self.rows["shock_j"] - self.rows["shock_j"][0]
        return Ledger(
            supplied_j={name: works[name] for name in _SUPPLIES},
            stored_j={"kinetic": kinetic, "potential": potential},
            lost_j={name: -work for name, work in works.items() if name not in _SUPPLIES},
        )
