"""Define a road's height and friction profile, for the boxes, the heightfield and the slopes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.errors import InputError
from mjcourse.validation.arguments import real
from mjcourse.validation.schemas import Finite, Positive, Validated, limits

_FACETS_IN_A_HUMP = 40
_BEHIND_M = 20.0
MAX_FEATURES = 100
DRY_FRICTION = 1.3


class RoadFeature(Validated, ABC):
    """A Hump, a Grade or a Patch."""

    @property
    @abstractmethod
    def knots_m(self) -> np.ndarray: ...

    def rise_m(self, x_m: np.ndarray) -> np.ndarray:
        return np.zeros_like(x_m)


@dataclass(frozen=True)
class Hump(RoadFeature):
    """An arc of a circle, centred on `centre_m`."""

    centre_m: Finite
    length_m: Positive
    height_m: Positive

    def _check(self) -> None:
        real(self.height_m, "height_m", at_most=self.length_m / 4)

    @property
    def knots_m(self) -> np.ndarray:
        """The x coordinates of the ends of the hump's straight segments."""
        return self.centre_m + self.length_m * np.linspace(-0.5, 0.5, _FACETS_IN_A_HUMP + 1)

    def rise_m(self, x_m: np.ndarray) -> np.ndarray:
        """The height that the hump adds to the road at `x_m`."""
        radius = self.length_m**2 / (8 * self.height_m) + self.height_m / 2
        arc = np.sqrt(np.maximum(radius**2 - (x_m - self.centre_m) ** 2, 0))
        return np.maximum(arc - radius + self.height_m, 0)


@dataclass(frozen=True)
class _RoadSection(RoadFeature):
    start_m: Finite
    end_m: Finite

    def _check(self) -> None:
        real(self.end_m, "end_m", above=self.start_m)

    @property
    def knots_m(self) -> np.ndarray:
        return np.array([self.start_m, self.end_m])


@dataclass(frozen=True)
class Grade(_RoadSection):
    """A `slope` of 0.06 climbs 6%."""

    slope: Annotated[float, limits(at_least=-0.5, at_most=0.5)]

    def rise_m(self, x_m: np.ndarray) -> np.ndarray:
        """The height that the grade adds to the road at `x_m`."""
        return self.slope * (np.clip(x_m, self.start_m, self.end_m) - self.start_m)


@dataclass(frozen=True)
class Patch(_RoadSection):
    """A section of road with a different coefficient of `friction`."""

    friction: Positive


@dataclass(frozen=True)
class Road(Validated):
    """A level road from 20 m behind the start to `length_m`, plus the sum of its features."""

    features: tuple[RoadFeature, ...] = ()
    length_m: Annotated[float, limits(at_least=5, at_most=1e5)] = 400.0
    friction: Positive = DRY_FRICTION

    def _check(self) -> None:
        if len(self.features) > MAX_FEATURES:
            raise InputError(f"A road has at most {MAX_FEATURES} features.")
        for feature in self.features:
            if feature.knots_m[-1] > self.length_m:
                raise InputError(f"{feature} ends beyond the road. Increase length_m.")
            if feature.knots_m[0] < 1 and not isinstance(feature, Patch):
                raise InputError(
                    f"{feature} is under the bike while it settles at the start."
                    " Begin it after 1 m."
                )

    @cached_property
    def profile(self) -> np.ndarray:
        """Rows of x, of the height there, and of the friction from there to the next knot."""
        knots: list[ArrayLike] = [
            [-_BEHIND_M, self.length_m],
            *(feature.knots_m for feature in self.features),
        ]
        x = np.unique(np.concatenate(knots).round(6))
        friction = np.full_like(x, self.friction)
        for patch in (one for one in self.features if isinstance(one, Patch)):
            friction[(x > patch.start_m - 1e-6) & (x < patch.end_m - 1e-6)] = patch.friction
        return np.array([x, sum((one.rise_m(x) for one in self.features), 0 * x), friction])

    def height_m(self, x_m: ArrayLike) -> np.ndarray:
        """The surface's height at `x_m`."""
        return np.interp(np.asarray(x_m, float), self.profile[0], self.profile[1])


FLAT = Road()
TERRAIN = Road((Hump(11.0, 3.0, 0.09), Grade(23.0, 48.0, -0.06), Grade(55.0, 70.0, 0.06)))


def road_of(terrain: bool | Road) -> Road:
    if not isinstance(terrain, bool | Road):
        raise InputError(f"terrain must be True, False or a Road, not {terrain!r}.")
    return terrain if isinstance(terrain, Road) else TERRAIN if terrain else FLAT
