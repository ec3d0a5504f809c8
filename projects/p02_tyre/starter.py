# Issued as 6b7086c3fe34. Leave this line: it lets mjc tell your work from a fresh starter.
"""Project 2: a Magic Formula tyre, its peaks, and the tyre that meets a specification.

The brief is in the book, and in README.md beside this file.
"""

from collections.abc import Callable

import numpy as np

Tyre = dict[str, float]
Specification = dict[str, float]

# For your own experiments. The tests use other tyres, with the same keys.
# fmt: off
EXAMPLE_TYRE: Tyre = {
    "FNOMIN": 4000.0,
    "PCX1": 1.6, "PDX1": 1.05, "PDX2": -0.1, "PEX1": 0.3, "PEX2": 0.1,
    "PKX1": 21.0, "PKX2": 2.0, "PKX3": -0.2,
    "PCY1": 1.35, "PDY1": 1.0, "PDY2": -0.13, "PEY1": -0.6, "PEY2": -0.3,
    "PKY1": -19.0, "PKY2": 1.7,
    "RBX1": 12.0, "RBX2": 11.0, "RCX1": 1.0, "REX1": -0.3,
    "RBY1": 11.0, "RBY2": 9.0, "RCY1": 1.0, "REY1": 0.1,
}
# fmt: on

FURTHEST_SLIP = 0.5  # Every combined peak lies nearer to zero slip than this.


def magic_formula(slip: float, B: float, C: float, D: float, E: float) -> float:
    """The force in N at a slip, for the stiffness, shape, peak and curvature factors."""
    raise NotImplementedError  # Replace this line with your code.


def longitudinal_factors(tyre: Tyre, fz: float) -> tuple[float, float, float, float]:
    """(B, C, D, E) of Fx against kappa, under a load of `fz` newtons."""
    raise NotImplementedError  # Replace this line with your code.


def lateral_factors(tyre: Tyre, fz: float) -> tuple[float, float, float, float]:
    """(B, C, D, E) of Fy against alpha, under a load of `fz` newtons. B has the sign of PKY1."""
    raise NotImplementedError  # Replace this line with your code.


def forces(tyre: Tyre, fz: float, kappa: float, alpha: float) -> tuple[float, float]:
    """(Fx, Fy) in N under combined slip, with `alpha` in rad. Both are zero with no load."""
    raise NotImplementedError  # Replace this line with your code.


def peak_slip(B: float, C: float, E: float) -> float:
    """The positive slip at which the force is largest in size, or `np.inf` if there is no peak."""
    raise NotImplementedError  # Replace this line with your code.


def pure_peaks(tyre: Tyre, fz: float) -> tuple[float, float, float, float]:
    """(mu_x, mu_y, kappa_peak, alpha_peak): the peaks of the two pure curves, all positive."""
    raise NotImplementedError  # Replace this line with your code.


def combined_peak(tyre: Tyre, fz: float, direction: float) -> tuple[float, float]:
    """(kappa, alpha) of the largest force on the ray from zero at the angle `direction`."""
    raise NotImplementedError  # Replace this line with your code.


def choose_pky(spec: Specification, fnomin: float) -> tuple[float, float]:
    """(PKY1, PKY2) of the one tyre that gives both axles the stiffness that `spec` requires.

    `spec` is feasible. Its "front_load" and "rear_load" in N, and its "front_stiffness" and
    "rear_stiffness" in N/rad, are positive, and belong to whole axles.
    """
    raise NotImplementedError  # Replace this line with your code.


def is_feasible(spec: Specification) -> bool:
    """Whether any PKY1 and PKY2 meet `spec`. The two axles' loads differ."""
    raise NotImplementedError  # Replace this line with your code.


def tir_text(tyre: Tyre) -> str:
    """Extension 1: the text of an MF 6.1 property file that describes the tyre."""
    raise NotImplementedError  # Replace this line with your code.


def slips_for(tyre: Tyre, fz: float, fx: float, fy: float) -> tuple[float, float]:
    """Extension 2: the (kappa, alpha), below the peak, at which the tyre gives these forces."""
    raise NotImplementedError  # Replace this line with your code.


def fit_lateral(guess: Tyre, measured: np.ndarray) -> Tyre:
    """Extension 3: `guess`, with its seven pure lateral coefficients fitted to measurements.

    Each row of `measured` is (fz, alpha, fy), at kappa = 0.
    """
    raise NotImplementedError  # Replace this line with your code.


if __name__ == "__main__":
    # Room for your own experiments: `mjc run p02` runs this block, and the tests skip it.
    print(forces(EXAMPLE_TYRE, 5000.0, -0.08, 0.05))
