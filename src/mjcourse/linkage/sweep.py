"""Compute the kinematic curves of a linkage from its solved positions."""

import warnings
from functools import cached_property

import numpy as np

from mjcourse.errors import choose
from mjcourse.linkage import alignment
from mjcourse.linkage.alignment import OUTBOARD, unit
from mjcourse.linkage.conditioning import Conditioning, LinkageWarning, conditioning_of
from mjcourse.linkage.geometry import STATE_THE_RADIUS, LinkageGeometry
from mjcourse.linkage.solver import Solutions

_GROUND_CURVES = ("scrub_m", "trail_m", "roll_centre_height_m")
CURVES = (
    *("travel_m", "rack_m", "toe_deg", "camber_deg", "caster_deg", "kpi_deg", *_GROUND_CURVES),
    *("shock_length_m", "motion_ratio"),
)
_BY_TRAVEL, _BY_RACK = 0, 1


class Sweep:
    """A linkage at each `travel_m` and `rack_m`. Every field is an array with a row for each.

    A field that the linkage does not have, such as a trailing arm's caster, is NaN. So are
    the contact point, scrub, trail and the roll centre if the tyre's radius is unknown.
    """

    def __init__(
        self, linkage: LinkageGeometry, targets_m: np.ndarray, solutions: Solutions
    ) -> None:
        self.linkage, self._solutions = linkage, solutions
        self.travel_m: np.ndarray = targets_m[:, 0]
        self.rack_m: np.ndarray = targets_m[:, 1]

    def __len__(self) -> int:
        return len(self.travel_m)

    def position_m(self, point: str) -> np.ndarray:
        """The path of a hardpoint: (rows, 3)."""
        frame = choose(point, self.linkage.mechanism.owner, "point")
        local = self.linkage.constraints.local(frame, point)
        return (
            self._centre_m(frame) + self.rotation(frame) @ local * self.linkage.constraints.size_m
        )

    def rotation(self, body: str) -> np.ndarray:
        """A body's rotation matrices, from its design position: (rows, 3, 3)."""
        return self._solutions.poses[:, choose(body, self.linkage.constraints.index, "body"), :3]

    def path_tangent(self, body: str, at_m: np.ndarray) -> np.ndarray:
        """The motion, per unit of travel, of a point of a body that is now `at_m`: (rows, 3)."""
        choose(body, self.linkage.constraints.index, "body")
        return self._velocity(body, at_m, _BY_TRAVEL)

    @cached_property
    def wheel_centre_m(self) -> np.ndarray:
        """A row (x, y, z) for each travel."""
        return self.position_m("wheel_centre")

    @cached_property
    def axle(self) -> np.ndarray:
        """The wheel's axis, as a unit vector that points outboard."""
        return unit(self.wheel_centre_m - self.position_m("spindle"))

    @cached_property
    def contact_m(self) -> np.ndarray:
        """The lowest point of a thin, rigid wheel."""
        if not self.linkage.has_tyre:
            warnings.warn(
                "The tyre's radius is unknown, so the contact point, scrub, trail and roll centre"
                f" are NaN. {STATE_THE_RADIUS}",
                LinkageWarning,
                stacklevel=3,
            )
        down = unit(self.axle * self.axle[:, 2:] - [0, 0, 1])
        return self.wheel_centre_m + self.linkage.tyre_radius_m * down

    @property
    def toe_deg(self) -> np.ndarray:
        """Positive for toe-in, on either side. It includes the static alignment, as camber does."""
        return alignment.toe_deg(self.axle, self.linkage.side)

    @property
    def camber_deg(self) -> np.ndarray:
        """Negative when the top leans inward."""
        return alignment.camber_deg(self.axle)

    @property
    def caster_deg(self) -> np.ndarray:
        """Positive when the top of the steering axis is rearward."""
        _, up = self._steering_axis
        return np.degrees(np.arctan2(-up[:, 0], up[:, 2]))

    @property
    def kpi_deg(self) -> np.ndarray:
        """Kingpin inclination: positive when the top of the steering axis is inboard."""
        _, up = self._steering_axis
        return np.degrees(np.arctan2(-OUTBOARD[self.linkage.side] * up[:, 1], up[:, 2]))

    @property
    def scrub_m(self) -> np.ndarray:
        """Positive when the steering axis meets the ground inboard of the contact point."""
        return -np.sum(self._axis_from_contact_m * unit(self.axle * [1, 1, 0]), axis=1)

    @property
    def trail_m(self) -> np.ndarray:
        """Positive when the steering axis meets the ground ahead of the contact point."""
        forward = OUTBOARD[self.linkage.side] * unit(np.cross(self.axle, [0, 0, 1]))
        return np.sum(self._axis_from_contact_m * forward, axis=1)

    @property
    def roll_centre_height_m(self) -> np.ndarray:
        """Above the ground, for an axle of two such corners at equal travel.

        In front view, it is where the normal to the contact point's path meets the centre plane.
        """
        velocity = self._velocity(self.linkage.carrier, self.contact_m, _BY_TRAVEL)
        return (self.contact_m[:, 1] - self.linkage.centre_y_m) * velocity[:, 1] / velocity[:, 2]

    @property
    def shock_length_m(self) -> np.ndarray:
        """The distance between the shock's ends, or NaN without a shock."""
        if self.linkage.shock is None:
            return np.full(len(self), np.nan)
        top, bottom = map(self.position_m, self.linkage.shock.ends)
        return np.linalg.norm(top - bottom, axis=1)

    @property
    def motion_ratio(self) -> np.ndarray:
        """The shock's compression per unit of wheel travel."""
        if self.linkage.shock is None:
            return np.full(len(self), np.nan)
        ends = {point: self.position_m(point) for point in self.linkage.shock.ends}
        owner = self.linkage.mechanism.owner
        top, bottom = (self._velocity(owner[name], at, _BY_TRAVEL) for name, at in ends.items())
        return np.sum(unit(np.subtract(*ends.values())) * (bottom - top), axis=1)

    def conditioning(self) -> Conditioning:
        """The sensitivity of toe and camber to each link's strain, at every row."""
        return conditioning_of(self.linkage, self._solutions.poses, self.travel_m, self.axle)

    def columns(self) -> dict[str, np.ndarray]:
        """Every curve that this linkage has, and then the coordinates of each moving point."""
        unknown = () if self.linkage.has_tyre else _GROUND_CURVES
        columns = {name: getattr(self, name) for name in CURVES if name not in unknown}
        for point, frame in self.linkage.mechanism.owner.items():
            if frame != "chassis":
                names = (f"{point}_{axis}_m" for axis in "xyz")
                columns |= zip(names, self.position_m(point).T, strict=True)
        return {name: values for name, values in columns.items() if not np.isnan(values).all()}

    @cached_property
    def _steering_axis(self) -> tuple[np.ndarray, np.ndarray]:
        """A point on the steering axis, and its upward direction."""
        if self.linkage.steering_axis:
            point, other = map(self.position_m, self.linkage.steering_axis)
            direction = other - point
        else:
            point, direction = self._virtual_axis()
        return point, direction * np.sign(direction[:, 2:])

    def _virtual_axis(self) -> tuple[np.ndarray, np.ndarray]:
        """The virtual steering axis: the axis of the wheel's pure rotation when the rack moves.

        It is the zero-pitch twist, steer + λ·rise: its linear and angular velocity are orthogonal.
        For two wishbones it is the line through the ball joints.
        """
        carrier, size_m = self.linkage.carrier, self.linkage.constraints.size_m
        rise, steer = self._twist(carrier, _BY_TRAVEL), self._twist(carrier, _BY_RACK)

        def pitch(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            return np.sum(first[:, :3] * second[:, 3:] + first[:, 3:] * second[:, :3], axis=1)

        a, b, c = pitch(rise, rise), pitch(rise, steer), pitch(steer, steer)
        with np.errstate(divide="ignore", invalid="ignore"):
            smaller_root = -c / (b + np.copysign(np.sqrt(b**2 - a * c), b))
            blend = np.nan_to_num(np.where(b**2 >= a * c, smaller_root, -b / a), posinf=0, neginf=0)
            velocity, turn = np.split(steer + blend[:, None] * rise, 2, axis=1)
            squared = np.sum(turn**2, axis=1, keepdims=True)
            turn = np.where(squared > 1e-16, turn, np.nan)  # Without a rack there is no axis.
            return self._centre_m(carrier) + size_m * np.cross(turn, velocity) / squared, turn

    @property
    def _axis_from_contact_m(self) -> np.ndarray:
        point, up = self._steering_axis
        offset = point - self.contact_m
        return offset - up * offset[:, 2:] / up[:, 2:]

    def _centre_m(self, frame: str) -> np.ndarray:
        constraints = self.linkage.constraints
        centre = self._solutions.poses[:, constraints.index[frame], 3]
        return constraints.origin_m + constraints.size_m * centre

    def _twist(self, frame: str, cause: int) -> np.ndarray:
        return self._solutions.rates[:, cause, self.linkage.constraints.index[frame]]

    def _velocity(self, frame: str, at_m: np.ndarray, cause: int) -> np.ndarray:
        twist = self._twist(frame, cause)
        lever = (at_m - self._centre_m(frame)) / self.linkage.constraints.size_m
        return twist[:, :3] + np.cross(twist[:, 3:], lever)
