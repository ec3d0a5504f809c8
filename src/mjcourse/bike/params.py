"""Define `Bike`: the one set of parameters from which every model of a bike is made."""

import functools
import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from mjcourse.bike.linear.slip_model import SlipBicycle, linear_tyre
from mjcourse.bike.linear.whipple_model import Whipple, whipple
from mjcourse.bike.mass import RigidBody, carrier_body, combined, part_body, wheel_body
from mjcourse.bike.parts import MAX_CARGO_KG, BikePart, BikeWheel, Cargo, Drive, SlipTyre
from mjcourse.bike.road import DRY_FRICTION
from mjcourse.bike.statics import Stance, stance
from mjcourse.bike.suspension import TRAVEL_M, Swingarm, WheelPath, wheel_path
from mjcourse.constants import GRAVITY
from mjcourse.errors import InputError
from mjcourse.tyre import load_tir
from mjcourse.validation.arguments import real
from mjcourse.validation.schemas import Finite, NotNegative, Positive, Validated, limits

_FROM_LEVEL = Meta(description="from 30 to 150 degrees above the horizontal")
_IN_METRES = Meta(description="from 0.3 to 6 metres")
Travel = Annotated[float, limits(above=0, at_most=0.3)]

_LONGTAIL_WHEEL = BikeWheel(0.29, 3.0, (0.06, 0.115), armature_kg_m2=0.05, carrier_kg=0.5)
_LONGTAIL_FRAME = BikePart(32.0, (0.5725, 0.4975), (1.6, 5.53, 4.6))
_LONGTAIL_FORK = BikePart(3.0, (-0.13, 0.76), (0.11, 0.1, 0.07, -0.02))
_LONGTAIL_RIDER = BikePart(80.0, (0.52, 0.98), (9.5, 10.0, 2.6))
_LONGTAIL_CARGO = Cargo((0.02, 0.75), (0.44, 0.4, 0.2154), 90.0)

# Radii of gyration about x, y and z, near those that BicycleParameters' authors measured.
_RIDER_GYRATION_M = (0.335, 0.35, 0.18)
_FORK_GYRATION_M = (0.27, 0.27, 0.13)  # Its z is the steering axis.
_FRAME_GYRATION_M, _FRAME_GYRATION_PER_WHEELBASE = 0.22, 0.27


@functools.cache
def bicycle_tyre() -> SlipTyre:
    return SlipTyre(load_tir("synthetic_bicycle"), relaxation_length_m=0.06)


@dataclass(frozen=True)
class Bike(Validated):
    """By default the plain longtail: an ideal torque, sliders, and central drag.

    Spring rates, damping and travel are vertical, at the wheel. The geometry is that with the
    springs unloaded.
    """

    rear_spring_n_per_m: Positive | None = 26_000.0
    front_spring_n_per_m: Positive | None = 15_000.0
    """None makes that end rigid."""
    rear_damper_n_s_per_m: NotNegative = 850.0
    front_damper_n_s_per_m: NotNegative = 850.0
    rolling_resistance: NotNegative = 0.008
    bearing_n_m_s: NotNegative = 0.01
    drag_area_m2: NotNegative = 0.8
    rider_n_m: NotNegative = 8.0
    """At the rear wheel, in a planar ride. The rider stops pedalling while a brake is on."""
    most_assist_n_m: NotNegative = 30.0
    """At the wheel. For a mid-drive: its torque at the crank, times the lowest gear's sprocket over
    the chainring."""
    tyre: SlipTyre | None = None
    """If None, a planar ride has Coulomb friction, and all else the bundled bicycle tyre."""
    drive: Drive | None = None
    swingarm: Swingarm | None = None
    centre_of_pressure_m: tuple[Finite, Finite] = (0.0, 0.0)
    """(x, z) from the centre of mass of the frame, the fork and the rider."""

    wheelbase_m: Annotated[float, limits(at_least=0.3, at_most=6), _IN_METRES] = 1.24
    head_angle_deg: Annotated[float, limits(at_least=30, at_most=150), _FROM_LEVEL] = 72.0
    """The steering axis's angle above the horizontal."""
    trail_m: Annotated[float, limits(at_least=-1, at_most=1)] = 0.06
    steer_limit_deg: Annotated[float, limits(at_least=5, at_most=85)] = 60.0
    lean_limit_deg: Annotated[float, limits(at_least=10, at_most=70)] = 45.0
    """The lean at which a pedal or the load touches the road. Beyond it, the bike has fallen."""
    rear_travel_m: Travel = TRAVEL_M[1]
    front_travel_m: Travel = TRAVEL_M[1]
    rear_wheel: BikeWheel = _LONGTAIL_WHEEL
    front_wheel: BikeWheel = _LONGTAIL_WHEEL
    frame: BikePart = _LONGTAIL_FRAME
    fork: BikePart = _LONGTAIL_FORK
    rider: BikePart | None = _LONGTAIL_RIDER
    cargo: Cargo | None = _LONGTAIL_CARGO
    front_tyre: SlipTyre | None = None
    """If it differs from `tyre`."""
    rider_power_w: Annotated[float, limits(at_least=0, at_most=2000)] = 150.0
    """The most that the rider gives on a route."""
    assist_ratio: Annotated[float, limits(at_least=0, at_most=20)] = 2.0
    """On a route, the motor's torque over the rider's, until the motor is at a limit.

    It is measured before the gears' friction. A low ratio (Eco, about 0.5) climbs more slowly and
    gives a longer range than a high one (Turbo, about 3.4).
    """
    assist_limit_kmh: Annotated[float, limits(at_least=6, at_most=60)] = 25.0
    """On a route, the assist fades over the last 2 km/h before this speed."""
    gravity_mps2: Positive = GRAVITY
    motor_peak_power_w: Annotated[float, limits(at_least=50, at_most=20_000)] | None = None
    """The most that the motor gives, before its gears' friction. It is not the rated power."""

    def _check(self) -> None:
        if self.swingarm and not self.rear_spring_n_per_m:
            raise InputError(
                "swingarm needs a spring. Set rear_spring_n_per_m, or leave out swingarm."
            )
        if self.front_tyre and not self.tyre:
            raise InputError("front_tyre needs `tyre` as well, which is then the rear tyre.")
        for fitted in filter(None, (self.tyre, self.front_tyre)):
            real(fitted.crown_radius_m, "crown_radius_m", at_most=self.axles_m[:, 1].min())

    @classmethod
    def full(cls) -> "Bike":
        """With every option. Unloaded, its rear wheel rate and damping equal the plain bike's."""
        arm = Swingarm()
        squared = float(arm.linkage.sweep().motion_ratio[0]) ** 2
        return cls(
            rear_spring_n_per_m=(cls.rear_spring_n_per_m or 0.0) / squared,
            rear_damper_n_s_per_m=cls.rear_damper_n_s_per_m / squared,
            tyre=SlipTyre(),
            drive=Drive(),
            swingarm=arm,
            centre_of_pressure_m=(0.1, 0.2),
        )

    def stance(self, cargo_kg: float = 0.0, *, rigid_tyres: bool = False) -> Stance:
        """The sag, the pitch and the wheel loads at rest, with the rider on."""
        unsprung_kg = np.array([wheel.mass_kg + wheel.carrier_kg for wheel in self.wheels])
        give = [0.0 if rigid_tyres else 1 / one.vertical_stiffness_n_per_m for one in self.tyres]
        sprung = combined(self.bodies(cargo_kg).values())
        paths = self.wheel_paths(self.rake)
        return stance(sprung, unsprung_kg, self.axles_m, paths, self.gravity_mps2, np.array(give))

    def whipple(self, cargo_kg: float = 0.0) -> Whipple:
        """The linear model with no slip, of the bike as it stands: sag changes its geometry."""
        return self._whipple(cargo_kg, self.stance(cargo_kg, rigid_tyres=True))

    def linear_model(self, cargo_kg: float = 0.0, friction: float = DRY_FRICTION) -> SlipBicycle:
        """The linear model on this bike's tyres, on a road of this friction."""
        rest = self.stance(cargo_kg)
        pairs = zip(self.tyres, rest.load_n, strict=True)
        tyres = [
            linear_tyre(tyre, load_n, real(friction, "friction", above=0)) for tyre, load_n in pairs
        ]
        return self._whipple(cargo_kg, rest).with_tyres(*tyres)

    @property
    def rake(self) -> float:
        """The steering axis's angle from the vertical, in rad."""
        return math.radians(90 - self.head_angle_deg)

    @property
    def fork_offset_m(self) -> float:
        """How far the front axle is ahead of the steering axis, measured square to it."""
        return self.front_wheel.radius_m * math.sin(self.rake) - self.trail_m * math.cos(self.rake)

    @property
    def wheels(self) -> tuple[BikeWheel, BikeWheel]:
        """(rear, front)."""
        return self.rear_wheel, self.front_wheel

    @property
    def tyres(self) -> tuple[SlipTyre, SlipTyre]:
        """(rear, front), as on a route."""
        rear = self.tyre or bicycle_tyre()
        return rear, self.front_tyre or rear

    @property
    def axles_m(self) -> np.ndarray:
        """Rows of (x, z), for the rear and the front."""
        return np.array(
            [[0, self.rear_wheel.radius_m], [self.wheelbase_m, self.front_wheel.radius_m]]
        )

    def bodies(self, cargo_kg: float = 0.0) -> dict[str, RigidBody]:
        """The sprung masses: the frame with its rider, the fork, and the cargo."""
        cargo_kg = real(cargo_kg, "cargo_kg", at_least=0, at_most=MAX_CARGO_KG)
        if cargo_kg and not self.cargo:
            raise InputError(
                f"cargo_kg is {cargo_kg:g}, but this bike does not say where cargo goes. Pass"
                " cargo_kg=0, or give the bike a `cargo` with its centre_m and size_m."
            )
        along = _FRAME_GYRATION_PER_WHEELBASE * self.wheelbase_m
        frame = [part_body(self.frame, (_FRAME_GYRATION_M, math.hypot(along, 0.2), along))]
        frame += [part_body(self.rider, _RIDER_GYRATION_M)] if self.rider else []
        fork = part_body(self.fork, _FORK_GYRATION_M, self.rake).moved((self.wheelbase_m, 0))
        bodies = {"frame": combined(frame), "fork": fork}
        if box := self.cargo:
            bodies["cargo"] = RigidBody(cargo_kg, np.array(box.centre_m), cargo_kg * box.inertia_m2)
        return bodies

    def wheel_paths(self, rake: float) -> tuple[WheelPath, WheelPath]:
        """(rear, front), with a fork that slides at this angle from the vertical."""
        rear = self.rear_spring_n_per_m, self.rear_damper_n_s_per_m, self.rear_travel_m
        front = self.front_spring_n_per_m, self.front_damper_n_s_per_m, self.front_travel_m
        return wheel_path(*rear, arm=self.swingarm), wheel_path(*front, rake)

    def _whipple(self, cargo_kg: float, rest: Stance) -> Whipple:
        # The tyres' forces act at their unloaded radius, a little below the ground.
        depth = rest.load_n @ (self.axles_m - rest.axles_m)[:, 1] / rest.load_n.sum()
        offset, axles = rest.offset_m + (0, depth), rest.axles_m + (0, depth)
        bodies = {
            name: one.moved(offset, rest.pitch) for name, one in self.bodies(cargo_kg).items()
        }
        rear, front = (
            carrier_body(one).moved(at) for one, at in zip(self.wheels, axles, strict=True)
        )
        steered, lam = combined([bodies.pop("fork"), front]), self.rake + rest.pitch
        trail = (self.front_wheel.radius_m * math.sin(lam) - self.fork_offset_m) / math.cos(lam)
        p = {"w": axles[1, 0], "c": trail, "lam": lam, "g": self.gravity_mps2}
        for letter, body in (("B", combined([*bodies.values(), rear])), ("H", steered)):
            (x, z), (xx, yy, zz) = body.centre, body.inertia.diagonal()
            p |= {f"m{letter}": body.mass, f"x{letter}": x, f"z{letter}": -z}
            p |= {f"I{letter}xx": xx, f"I{letter}yy": yy, f"I{letter}zz": zz}
            p[f"I{letter}xz"] = -body.inertia[0, 2]
        for letter, wheel in zip("RF", self.wheels, strict=True):
            xx, yy, _ = wheel_body(wheel).inertia.diagonal()
            p |= {f"r{letter}": wheel.radius_m, f"m{letter}": wheel.mass_kg}
            p |= {f"I{letter}xx": xx, f"I{letter}yy": yy}
        return whipple(p)
