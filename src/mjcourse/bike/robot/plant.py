"""Define `RobotBike`, which is ridden one period at a time, and `robot_ride`, for a whole ride."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mjcourse.bike.layout import COMPLETED, ENDINGS, FINISHED
from mjcourse.bike.robot.conditions import PERIOD_S, RideConditions
from mjcourse.bike.robot.hardware import MOST_BRAKING_N, MOST_DRIVE_N, MOST_STEER_RAD
from mjcourse.bike.robot.sensors import Readings, RobotSensors
from mjcourse.bike.robot.simulator import RobotSimulator
from mjcourse.bike.robot.tasks import TASKS, random_conditions
from mjcourse.bike.robot.trace import RobotTrace
from mjcourse.errors import InputError, choose
from mjcourse.validation.arguments import instance, reals

OUT_OF_TIME = "out of time"
_TRUTH = {
    "along_m": "along_m",
    "off_line_m": "off_line_m",
    "heading_error_rad": "heading_error",
    "speed_mps": "speed_mps",
    "roll_rad": "roll",
    "roll_rate_rad_s": "roll_rate",
    "steer_rad": "steer",
    "steer_rate_rad_s": "steer_rate",
    "yaw_rate_rad_s": "yaw_rate",
}


class RobotBike:
    """The bike, with Gymnasium's `reset` and `step`. It does not need that package.

    An observation is the dict of readings. `info` is a dict of the true, present state, under
    `RobotTrace`'s names. A step's reward is the share of the route that it covers, times
    1 − (offset / half lane)²; and 1 more at the finish.
    """

    conditions: RideConditions
    """Those of the ride that the last `reset` began."""

    def __init__(self, task: str = "wet") -> None:
        choose(task, TASKS, "task")
        self._task, self._rng = task, np.random.default_rng()
        self._rows: list[bytes] = []
        self._ending = ""

    def reset(
        self, *, seed: int | None = None, conditions: RideConditions | None = None
    ) -> tuple[Readings, dict[str, float]]:
        """Begin a ride in these conditions, or in random ones of the task."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        if conditions is None:
            conditions = random_conditions(self._rng, self._task)
        self.conditions = instance(conditions, "conditions", RideConditions)
        self._simulator, self._sensors = RobotSimulator(conditions), RobotSensors(conditions)
        self._rows, self._ending = [], ""
        self._readings: list[Readings] = []
        self._actions: list[tuple[float, float]] = []
        return self._observe(0.0)

    def step(self, action: Any) -> tuple[Readings, float, bool, bool, dict[str, float]]:
        """Hold (the steering target in rad, the force along the road in N) for one period.

        Returns the readings, the reward, `terminated`, `truncated` (out of time) and `info`.
        """
        if self._ending or not self._rows:
            raise InputError("No ride is in progress. Call reset() first.")
        conditions, time_s = self.conditions, PERIOD_S * len(self._actions)
        target_rad, force_n = _within_limits(action, time_s)
        self._actions.append((target_rad, force_n))
        before_m = float(self._simulator.state["along_m"][0])
        ending = self._simulator.step(target_rad, force_n, conditions.push_n(time_s))
        readings, truth = self._observe(target_rad)

        if ending != COMPLETED:
            self._ending = ENDINGS[ending]
        elif readings["time_s"] >= conditions.time_limit_s - 1e-9:
            self._ending = OUT_OF_TIME
        centred = max(1 - (truth["off_line_m"] / conditions.half_lane_m) ** 2, 0.0)
        covered = (truth["along_m"] - before_m) / conditions.length_m
        reward = centred * covered + (ending == FINISHED)
        return readings, reward, ending != COMPLETED, self._ending == OUT_OF_TIME, truth

    @property
    def trace(self) -> RobotTrace:
        """The ride so far."""
        if not self._rows:
            raise InputError("No ride has begun. Call reset() first.")
        rows = np.frombuffer(b"".join(self._rows), self._simulator.state.dtype)
        actions, qpos = np.reshape(self._actions, (-1, 2)), rows["q"][:, : self._simulator.model.nq]
        return RobotTrace(self.conditions, self._ending, list(self._readings), actions, qpos, rows)

    def _observe(self, target_rad: float) -> tuple[Readings, dict[str, float]]:
        now = self._simulator.state[0]
        readings = {"time_s": PERIOD_S * len(self._rows), "last_target_rad": target_rad}
        readings |= self._sensors.read(self._simulator)
        self._rows.append(now.tobytes())
        self._readings.append(readings)
        return dict(readings), {name: float(now[field]) for name, field in _TRUTH.items()}


def robot_ride(
    make_rider: Callable[[dict[str, float]], Callable[[Readings], Any]], conditions: RideConditions
) -> RobotTrace:
    """One whole ride. `make_rider(briefing)` returns a function from the readings to an action."""
    bike = RobotBike()
    readings, _ = bike.reset(conditions=conditions)
    rider, is_over = make_rider(conditions.briefing), False
    if not callable(rider):
        raise InputError(f"make_rider must return a function of the readings, not {rider!r}.")
    while not is_over:
        readings, _, terminated, truncated, _ = bike.step(rider(readings))
        is_over = terminated or truncated
    return bike.trace


def _within_limits(action: Any, time_s: float) -> tuple[float, float]:
    is_pair = isinstance(action, tuple) and len(action) == 2
    if not (is_pair and all(type(one) is float and math.isfinite(one) for one in action)):
        action = reals(action, f"The action at {time_s:.2f} s", ("steering target", "force"))
    return (
        min(max(action[0], -MOST_STEER_RAD), MOST_STEER_RAD),
        min(max(action[1], -MOST_BRAKING_N), MOST_DRIVE_N),
    )
