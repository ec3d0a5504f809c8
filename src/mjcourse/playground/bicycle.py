"""The long John cargo bike, which the reader steers by a torque on its handlebar."""

import math
from typing import Any

import mujoco
import numpy as np

from mjcourse.display.viewer import Motion, Viewer
from mjcourse.display.viewer.widget import is_in_book
from mjcourse.playground.figure import PlaygroundFigure

SPEED_MPS = 8.0  # Close to the speed at which a disturbance dies away fastest.
PUSH_N_M = 0.6
_PREVIEW_PUSH_S, _STILL_S, _PREVIEW_S = 0.9, 1.8, 6.0
# The camera is behind the bike and to its right, since from straight behind a bike is a line.
_CAMERA = {"azimuth_deg": 30, "elevation_deg": -16, "distance": 5.2, "fov_deg": 32}
_DESCRIPTION = "A cargo bike leans into a left turn, and its tyres leave two tracks."
_IN_A_NOTEBOOK = (
    " Its handlebar was briefly turned to the right. In the book, you steer it yourself."
)


class SteerableBike(PlaygroundFigure):
    """The empty long John of `mjcourse.bike`, on MuJoCo's contacts. `caption` says what to try."""

    def __init__(self, caption: str) -> None:
        # Imported here, so that a page with only an editor does not load numba.
        from mjcourse.bike import load_bike
        from mjcourse.bike.knife_edge import knife_edge_xml

        bike = load_bike("long_john")
        xml = knife_edge_xml(bike)
        ((lowest_mps, highest_mps),) = bike.whipple().stable_speeds()
        plan = {
            "speed": SPEED_MPS,
            "stableSpeeds": [lowest_mps, highest_mps],
            "push": PUSH_N_M,
            "easedLeanDeg": 25,
            "shake": 0.005,
            "fallenDeg": bike.lean_limit_deg,
            "radii": [wheel.radius_m for wheel in bike.wheels],
            "camera": _CAMERA | {"look_at": [0, 0, 0.7]},
        }
        super().__init__("bicycle", xml, caption, plan, _one_turn(xml))


def _one_turn(xml: str) -> Viewer:
    model = mujoco.MjModel.from_xml_string(xml)
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    data.qvel *= SPEED_MPS

    def push_and_let_go(data: Any) -> None:
        data.ctrl = PUSH_N_M * (data.time < _PREVIEW_PUSH_S), SPEED_MPS

    motion = Motion.simulate(model, _PREVIEW_S, data, push_and_let_go)
    rolling = [frame for frame in motion.frames if len(frame.contacts) == 2]
    so_far = np.array([frame.contacts for frame in rolling if frame.time_s <= _STILL_S + 1e-6])
    ahead_x, ahead_y, _ = so_far[-1, 1] - so_far[-1, 0]
    heading_deg = math.degrees(math.atan2(ahead_y, ahead_x))
    # The book shows only the still, in which no track may lie ahead of the bike.
    tracks = so_far if is_in_book() else np.array([frame.contacts for frame in rolling])
    return Viewer(
        motion,
        _DESCRIPTION + ("" if is_in_book() else _IN_A_NOTEBOOK),
        follow="frame",
        azimuth_deg=heading_deg + 220,  # From ahead, which shows the lean and the tracks.
        elevation_deg=-14,
        distance_m=4.7,
        look_at_m=(0.3, 0.0, -0.1),
        lines=list(tracks.transpose(1, 0, 2)),
        still_s=_STILL_S,
        mjcf=xml,
    )
