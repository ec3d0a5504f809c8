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


### BEGIN SOLUTION
def bent(x: float, E: float) -> float:
    """The brief's φ: the scaled slip x = B·slip, modified by the curvature factor."""
    return x - E * (x - np.arctan(x))


def load_change(tyre: Tyre, fz: float) -> float:
    """dfz: how far the load is above the nominal one, as a fraction of it."""
    return (fz - tyre["FNOMIN"]) / tyre["FNOMIN"]


def weight(other_slip: float, B: float, C: float, E: float) -> float:
    """G: the fraction of a pure-slip force that remains under the other slip."""
    return np.cos(C * np.arctan(bent(B * other_slip, E)))


### END SOLUTION
def magic_formula(slip: float, B: float, C: float, D: float, E: float) -> float:
    """The force in N at a slip, for the stiffness, shape, peak and curvature factors."""
    ### BEGIN SOLUTION
    return D * np.sin(C * np.arctan(bent(B * slip, E)))
    ### END SOLUTION


def longitudinal_factors(tyre: Tyre, fz: float) -> tuple[float, float, float, float]:
    """(B, C, D, E) of Fx against kappa, under a load of `fz` newtons."""
    ### BEGIN SOLUTION
    dfz = load_change(tyre, fz)
    C = tyre["PCX1"]
    D = (tyre["PDX1"] + tyre["PDX2"] * dfz) * fz
    E = tyre["PEX1"] + tyre["PEX2"] * dfz
    K_x = fz * (tyre["PKX1"] + tyre["PKX2"] * dfz) * np.exp(tyre["PKX3"] * dfz)
    return K_x / (C * D), C, D, E
    ### END SOLUTION


def lateral_factors(tyre: Tyre, fz: float) -> tuple[float, float, float, float]:
    """(B, C, D, E) of Fy against alpha, under a load of `fz` newtons. B has the sign of PKY1."""
    ### BEGIN SOLUTION
    dfz = load_change(tyre, fz)
    C = tyre["PCY1"]
    D = (tyre["PDY1"] + tyre["PDY2"] * dfz) * fz
    E = tyre["PEY1"] + tyre["PEY2"] * dfz
    stiffest_load = tyre["PKY2"] * tyre["FNOMIN"]
    K_y = tyre["PKY1"] * tyre["FNOMIN"] * np.sin(2 * np.arctan(fz / stiffest_load))
    return K_y / (C * D), C, D, E
    ### END SOLUTION


def forces(tyre: Tyre, fz: float, kappa: float, alpha: float) -> tuple[float, float]:
    """(Fx, Fy) in N under combined slip, with `alpha` in rad. Both are zero with no load."""
    ### BEGIN SOLUTION
    if fz <= 0:
        return 0.0, 0.0
    pure_fx = magic_formula(kappa, *longitudinal_factors(tyre, fz))
    pure_fy = magic_formula(alpha, *lateral_factors(tyre, fz))
    B_xa = tyre["RBX1"] * np.cos(np.arctan(tyre["RBX2"] * kappa))
    B_yk = tyre["RBY1"] * np.cos(np.arctan(tyre["RBY2"] * alpha))
    G_xa = weight(alpha, B_xa, tyre["RCX1"], tyre["REX1"])
    G_yk = weight(kappa, B_yk, tyre["RCY1"], tyre["REY1"])
    return G_xa * pure_fx, G_yk * pure_fy
    ### END SOLUTION


def peak_slip(B: float, C: float, E: float) -> float:
    """The positive slip at which the force is largest in size, or `np.inf` if there is no peak."""
    ### BEGIN SOLUTION
    if C <= 1:
        return np.inf
    target = np.tan(np.pi / (2 * C))
    low, high = 0.0, 1.0
    while bent(high, E) < target:
        low, high = high, 2 * high
    for _ in range(50):  # Each pass gains one binary digit.
        middle = (low + high) / 2
        low, high = (middle, high) if bent(middle, E) < target else (low, middle)
    return high / abs(B)
    ### END SOLUTION


def pure_peaks(tyre: Tyre, fz: float) -> tuple[float, float, float, float]:
    """(mu_x, mu_y, kappa_peak, alpha_peak): the peaks of the two pure curves, all positive."""
    ### BEGIN SOLUTION
    B_x, C_x, D_x, E_x = longitudinal_factors(tyre, fz)
    B_y, C_y, D_y, E_y = lateral_factors(tyre, fz)
    return D_x / fz, D_y / fz, peak_slip(B_x, C_x, E_x), peak_slip(B_y, C_y, E_y)
    ### END SOLUTION


def combined_peak(tyre: Tyre, fz: float, direction: float) -> tuple[float, float]:
    """(kappa, alpha) of the largest force on the ray from zero at the angle `direction`."""
    ### BEGIN SOLUTION
    cos, sin = np.cos(direction), np.sin(direction)

    def size(s: float) -> float:
        return np.hypot(*forces(tyre, fz, s * cos, s * sin))

    near, far = 0.0, FURTHEST_SLIP
    while far - near > 1e-8:
        third = (far - near) / 3
        if size(near + third) < size(far - third):
            near += third
        else:
            far -= third
    return near * cos, near * sin
    ### END SOLUTION


def choose_pky(spec: Specification, fnomin: float) -> tuple[float, float]:
    """(PKY1, PKY2) of the one tyre that gives both axles the stiffness that `spec` requires.

    `spec` is feasible. Its "front_load" and "rear_load" in N, and its "front_stiffness" and
    "rear_stiffness" in N/rad, are positive, and belong to whole axles.
    """
    ### BEGIN SOLUTION
    loads = np.array([spec["front_load"], spec["rear_load"]]) / 2
    stiffnesses = np.array([spec["front_stiffness"], spec["rear_stiffness"]]) / 2
    # As sin(2·atan z) = 2z/(1 + z²), Fz/K is a straight line in Fz²:
    # Fz/K = (stiffest_load² + Fz²) / (2·largest_stiffness·stiffest_load).
    slope, intercept = np.polyfit(loads**2, loads / stiffnesses, 1)
    stiffest_load = np.sqrt(intercept / slope)
    largest_stiffness = 1 / (2 * slope * stiffest_load)
    return -largest_stiffness / fnomin, stiffest_load / fnomin
    ### END SOLUTION


def is_feasible(spec: Specification) -> bool:
    """Whether any PKY1 and PKY2 meet `spec`. The two axles' loads differ."""
    ### BEGIN SOLUTION
    # Stiffness varies as Fz far below the stiffest load, and as 1/Fz far above it.
    load_ratio = spec["front_load"] / spec["rear_load"]
    lowest, highest = sorted([1 / load_ratio, load_ratio])
    return lowest < spec["front_stiffness"] / spec["rear_stiffness"] < highest
    ### END SOLUTION


def tir_text(tyre: Tyre) -> str:
    """Extension 1: the text of an MF 6.1 property file that describes the tyre."""
    ### BEGIN SOLUTION
    sections: dict[str, dict[str, object]] = {
        "UNITS": {"LENGTH": "'meter'", "FORCE": "'newton'", "ANGLE": "'radians'"},
        "MODEL": {"FITTYP": 61},
        "VERTICAL": {"FNOMIN": tyre["FNOMIN"]},
        "LONGITUDINAL_COEFFICIENTS": {name: tyre[name] for name in tyre if name[2] == "X"},
        "LATERAL_COEFFICIENTS": {name: tyre[name] for name in tyre if name[2] == "Y"},
    }
    lines = []
    for heading, entries in sections.items():
        lines += [f"[{heading}]", *(f"{name} = {value}" for name, value in entries.items()), ""]
    return "\n".join(lines)
    ### END SOLUTION


### BEGIN SOLUTION
def gauss_newton(misses: Callable[[np.ndarray], np.ndarray], start: list[float]) -> np.ndarray:
    """The unknowns, near `start`, that minimise the sum of the squared residuals, `misses`."""
    unknowns, nudge = np.array(start), 1e-7
    for _ in range(30):
        here = misses(unknowns)
        nudged = [misses(unknowns + nudge * axis) for axis in np.eye(len(start))]
        jacobian = (np.array(nudged) - here).T / nudge
        change = np.linalg.lstsq(jacobian, -here, rcond=None)[0]
        unknowns = unknowns + change
        if np.abs(change).max() < 1e-6:
            break
    return unknowns


### END SOLUTION
def slips_for(tyre: Tyre, fz: float, fx: float, fy: float) -> tuple[float, float]:
    """Extension 2: the (kappa, alpha), below the peak, at which the tyre gives these forces."""
    ### BEGIN SOLUTION
    kappa, alpha = gauss_newton(
        lambda slips: np.subtract(forces(tyre, fz, *slips), (fx, fy)), start=[0.0, 0.0]
    )
    return kappa, alpha
    ### END SOLUTION


def fit_lateral(guess: Tyre, measured: np.ndarray) -> Tyre:
    """Extension 3: `guess`, with its seven pure lateral coefficients fitted to measurements.

    Each row of `measured` is (fz, alpha, fy), at kappa = 0.
    """
    ### BEGIN SOLUTION
    names = ["PCY1", "PDY1", "PDY2", "PEY1", "PEY2", "PKY1", "PKY2"]
    fz, alpha, fy = measured.T

    def tyre_with(values: np.ndarray) -> Tyre:
        return guess | dict(zip(names, values.tolist(), strict=True))

    def misses(values: np.ndarray) -> np.ndarray:
        return magic_formula(alpha, *lateral_factors(tyre_with(values), fz)) - fy

    return tyre_with(gauss_newton(misses, [guess[name] for name in names]))
    ### END SOLUTION


if __name__ == "__main__":
    # Room for your own experiments: `mjc run p02` runs this block, and the tests skip it.
    print(forces(EXAMPLE_TYRE, 5000.0, -0.08, 0.05))
