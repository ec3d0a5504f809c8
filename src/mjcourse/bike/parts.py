"""Define the parts of a bike: its masses, wheels, cargo, tyres and electric drive."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from msgspec import Meta

from mjcourse.errors import InputError
from mjcourse.tyre import SimpleTyre
from mjcourse.tyre.base import Tyre
from mjcourse.validation.arguments import real
from mjcourse.validation.schemas import Finite, Fraction, NotNegative, Positive, Validated, limits

MAX_CARGO_KG = 300.0

# The limits are wide enough for any bike, and refuse millimetres and grams.
Kilograms = Annotated[float, limits(above=0, at_most=500)]
Ahead = Annotated[float, limits(at_least=-6, at_most=6)]
Length = Annotated[float, limits(above=0, at_most=3)]
Tensor = Annotated[
    tuple[Finite, ...],
    Meta(min_length=3, max_length=4, description="[xx, yy, zz] or [xx, yy, zz, xz]"),
]


@dataclass(frozen=True)
class BikePart(Validated):
    """A rigid mass: the frame, the rider, or the fork with all that steers but the wheel."""

    mass_kg: Kilograms
    centre_m: tuple[Ahead, Length]
    """(x, height) with the springs unloaded. x is ahead of the rear axle; a fork's, the front."""
    inertia_kg_m2: Tensor | None = None
    """The tensor's xx, yy, zz and, if not zero, xz: about that centre, with x forward and z up.
    If None, it is estimated."""

    def _check(self) -> None:
        if self.inertia_kg_m2 is None:
            return
        xx, yy, zz, xz = (*self.inertia_kg_m2, 0.0)[:4]
        if min(xx, yy, zz) < 0 or xz**2 > xx * zz or max(xx, yy, zz) > 9 * self.mass_kg:
            raise InputError(
                f"inertia_kg_m2 is {list(self.inertia_kg_m2)}, which is not realistic for a part"
                f" of {self.mass_kg:g} kg. Give [xx, yy, zz] or [xx, yy, zz, xz], in kg·m²."
            )


@dataclass(frozen=True)
class BikeWheel(Validated):
    """A wheel with its tyre, and what moves with it on the suspension."""

    radius_m: Annotated[float, limits(at_least=0.05, at_most=1.5)]
    mass_kg: Kilograms
    inertia_kg_m2: tuple[Positive, Positive] | None = None
    """About a diameter, and about the axle. If None, they are estimated."""
    armature_kg_m2: NotNegative = 0.0
    """A geared rotor's inertia, as the wheel feels it."""
    carrier_kg: Annotated[float, limits(at_least=0, at_most=100)] = 0.0
    """The unsprung mass that does not spin, taken to be at the axle."""

    @property
    def moments_kg_m2(self) -> tuple[float, float]:
        """`inertia_kg_m2`, or its estimate."""
        spin = 0.55 * self.mass_kg * self.radius_m**2
        return self.inertia_kg_m2 or (0.55 * spin, spin)

    def _check(self) -> None:
        if max(self.moments_kg_m2) > 1.05 * self.mass_kg * self.radius_m**2:
            raise InputError(
                "inertia_kg_m2 is more than the wheel would have with all its mass at the tread."
                " Give it in kg·m²."
            )


@dataclass(frozen=True)
class Cargo(Validated):
    """Where the load goes: a uniform box that is fixed to the frame. A ride gives its mass."""

    centre_m: tuple[Ahead, Length]
    """(x, height) with the springs unloaded. x is ahead of the rear axle."""
    size_m: tuple[Length, Length, Length]
    """Length, width and height."""
    rated_kg: Annotated[float, limits(at_least=0, at_most=MAX_CARGO_KG)] = 100.0
    """The heaviest load that `mjc bike` tries."""

    @property
    def inertia_m2(self) -> np.ndarray:
        """The tensor for 1 kg."""
        squares = np.square(self.size_m)
        return np.diag(squares.sum() - squares) / 12


@dataclass(frozen=True)
class SlipTyre(Validated):
    """A Magic Formula tyre in place of Coulomb friction. The road's friction scales its peak."""

    tyre: Tyre = field(default_factory=lambda: SimpleTyre(Fz_nominal=1000.0))
    relaxation_length_m: Annotated[float, limits(at_least=0.05, at_most=2)] = 0.1
    crown_radius_m: Annotated[float, limits(at_least=0, at_most=0.2)] = 0.025
    """Of the tread's cross-section: about half the tyre's width."""
    vertical_stiffness_n_per_m: Annotated[float, limits(at_least=1e4)] = 150_000.0
    """On a route. In a planar ride, MuJoCo's contact bears the load."""


@dataclass(frozen=True)
class Drive(Validated):
    """A geared motor under current control, on a battery. Values refer to the wheel.

    The gears have the friction of the servo model m3. A freewheel stops it from braking the wheel.
    The battery's open-circuit voltage falls linearly from `full_v` to `empty_v`.

    `kt` is in N·m/A at the wheel in top gear, and sets the top speed. `current_limit_a` limits the
    winding's current, and `battery_limit_a` the battery's. A mid-drive's gears, with a `gear_range`
    such as 3.8, keep it at an efficient speed on hills. Its chain loses 3%.

    If a bike's file gives no `kt`, the motor is sized to give `most_assist_n_m` in any gear. Its
    `current_limit_a` is then read as `battery_limit_a`, because a data sheet gives the battery's
    current. A file that changes its base's `full_v` or `gear_range` gets a newly sized motor,
    unless it states `kt`. `empty_v` follows `full_v`.
    """

    kt: Positive = 1.1
    resistance_ohm: Positive = 0.25
    current_limit_a: Positive = 30.0
    """In the motor's winding. At low speed that is more than the battery's current."""
    friction_base: NotNegative = 0.4
    load_friction_base: NotNegative = 0.03
    friction_viscous: NotNegative = 0.01
    full_v: Positive = 42.0
    empty_v: Positive = 32.0
    battery_ohm: NotNegative = 0.15
    capacity_wh: Positive = 400.0
    charge: Fraction = 1.0
    gear_range: Annotated[float, limits(at_least=1, at_most=10)] = 1.0
    """For a mid-drive: its top gear's ratio over its lowest's. The rest is then for top gear."""
    battery_limit_a: Positive | None = None
    """The most that the controller draws from the battery."""

    @property
    def open_circuit_v(self) -> float:
        """At the present `charge`."""
        return self.empty_v + (self.full_v - self.empty_v) * self.charge

    def _check(self) -> None:
        real(self.empty_v, "empty_v", at_most=self.full_v)
