"""Define `RobotTrace`, the record of one of the robot's rides."""

from dataclasses import dataclass

import numpy as np

from mjcourse.bike.layout import ENDINGS, FINISHED, FRONT, REAR
from mjcourse.bike.robot.conditions import PERIOD_S, RideConditions
from mjcourse.bike.robot.sensors import Readings
from mjcourse.bike.trace import column


@dataclass(frozen=True, eq=False, repr=False)
class RobotTrace:
    """The true state, with an entry for each period from the start. Sideways, right is positive."""

    conditions: RideConditions
    ending: str
    """One of "finished", "fell", "left the route" and "out of time"; or "" during the ride."""
    readings: list[Readings]
    """What the rider was given at each entry's time."""
    actions: np.ndarray
    """Rows of (steering target, force) within their limits: one for each entry but the last."""
    qpos: np.ndarray
    """The joints of the model that `scene_xml` gives, to replay the ride."""
    rows: np.ndarray

    position_m = column("position_m", doc="Rows of the rear contact point's (x, y).")
    along_m = column("along_m", doc="The rear contact's distance along the route.")
    off_line_m = column("off_line_m", doc="Its offset from the middle of the lane.")
    heading_error_rad = column("heading_error", doc="The frame's heading minus the route's.")
    speed_mps = column("speed_mps", doc="The rear contact's speed.")
    roll_rad = column("roll", doc="The lean.")
    roll_rate_rad_s = column("roll_rate", doc="The lean rate.")
    steer_rad = column("steer", doc="The handlebar's angle.")
    steer_rate_rad_s = column("steer_rate", doc="The steering rate.")
    yaw_rate_rad_s = column("yaw_rate", doc="About the vertical.")
    servo_n_m = column("steer_n_m", doc="The torque of the servo's motor, before friction.")
    rear_slip_angle_rad = column("slip_angle", REAR, doc="Positive sliding to the right.")
    front_slip_angle_rad = column("slip_angle", FRONT, doc="Positive sliding to the right.")

    def __repr__(self) -> str:
        return f"<RobotTrace: {self.t_s[-1]:g} s, {self.along_m[-1]:.1f} m, {self.ending}>"

    @property
    def t_s(self) -> np.ndarray:
        """The time of each entry."""
        return PERIOD_S * np.arange(len(self.rows))

    @property
    def success(self) -> bool:
        """Whether the bike reached the finish upright, in its lane and in time."""
        return self.ending == ENDINGS[FINISHED]
