"""Compute a ride's energy balance from its recorded rows."""

from dataclasses import dataclass

import numpy as np

from mjcourse.bike.layout import FRONT_SPIN, FRONT_TRAVEL, REAR_SPIN, REAR_TRAVEL

_TRAVELS, _SPINS = [REAR_TRAVEL, FRONT_TRAVEL], [REAR_SPIN, FRONT_SPIN]


@dataclass(frozen=True)
class Ledger:
    """The energy balance: joules since the start, at each time. No entry is a remainder."""

    supplied_j: dict[str, np.ndarray]
    """By the rider, and by the motor at the wheel."""
    stored_j: dict[str, np.ndarray]
    """Kinetic energy, and potential energy of gravity and the springs."""
    lost_j: dict[str, np.ndarray]
    """To drag, rolling, bearings, dampers, brakes, stops, and contact (tyre slip and flex)."""

    @property
    def residual_j(self) -> np.ndarray:
        """What no entry accounts for."""
        supplied, stored, lost = (np.sum([*one.values()], axis=0) for one in vars(self).values())
        return supplied - stored - lost

    def totals_j(self) -> dict[str, float]:
        """Every entry at the end of the ride."""
        entries = self.supplied_j | self.stored_j | self.lost_j | {"residual": self.residual_j}
        return {name: float(joules[-1]) for name, joules in entries.items()}


def energy_balance(
    rows: np.ndarray, step_s: float, radius_m: np.ndarray, bearing_n_m_s: float
) -> Ledger:
    """The energy balance. A force that is constant over a step works at the mean velocity."""
    during = rows[:-1]

    def mean(name: str) -> np.ndarray:
        return (rows[name][:-1] + rows[name][1:]) / 2

    def work(force: np.ndarray, velocity: np.ndarray) -> np.ndarray:
        power = (force * velocity).reshape(len(during), -1).sum(axis=1)
        return step_s * np.concatenate([[0], np.cumsum(power)])

    v, after = mean("v"), rows["v"][1:]  # The integrator treats damping implicitly.
    brakes = work(during["brake_n_m"], v[:, _SPINS])
    stops = work(during["stop"], v[:, _TRAVELS])
    along_road = np.sum(mean("axle_mps") * during["tangent"], axis=2)
    slip = work(during["tyre_n"], radius_m * mean("spin") - along_road)
    potential, kinetic = (rows["energy_j"] - rows["energy_j"][0]).T
    return Ledger(
        supplied_j={
            "rider": work(during["rider_n_m"], v[:, REAR_SPIN]),
            "motor": work(during["assist_n_m"], v[:, REAR_SPIN]),
        },
        stored_j={
            "kinetic": kinetic,
            "potential": potential + rows["shock_j"] - rows["shock_j"][0],
        },
        lost_j={
            "drag": -work(during["drag_n"], mean("pressure_mps")),
            "rolling": -work(during["rolling_n_m"], mean("spin")),
            "bearings": work(bearing_n_m_s * after[:, _SPINS], v[:, _SPINS]),
            "dampers": work(during["damping"] * after[:, _TRAVELS], v[:, _TRAVELS]),
            "brakes": -brakes,
            "stops": -stops,
            "contact": slip - (work(during["constraint"], v) - brakes - stops),
        },
    )
