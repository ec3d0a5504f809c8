"""Summarise a tyre's stiffnesses and peaks at three loads."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from mjcourse.tyre.base import Tyre
from mjcourse.tyre.tir import TirTyre

LOAD_FACTORS = (0.5, 1.0, 1.5)


@dataclass(frozen=True)
class LoadCase:
    """An upright tyre at one load. The slips are as in `Peaks`."""

    load_n: float
    slip_stiffness_n: float
    cornering_stiffness_n_per_rad: float
    mu_x: float
    mu_y: float
    kappa_drive: float
    kappa_brake: float
    alpha_positive: float
    alpha_negative: float
    locked_share: float
    """The braking force of a locked wheel, over the peak force."""


@dataclass(frozen=True)
class TyreSummary:
    model: str
    nominal_load_n: float
    cases: list[LoadCase]
    notes: list[str]


def summarise(tyre: Tyre, load_n: float) -> TyreSummary:
    """The tyre at 0.5, 1 and 1.5 times a load."""
    cases = [_load_case(tyre, factor * load_n) for factor in LOAD_FACTORS]
    if not isinstance(tyre, TirTyre):
        return TyreSummary("four coefficients an axis", tyre.nominal_load_n, cases, [])
    notes = list(_notes(tyre, cases[-1].load_n))
    return TyreSummary(f"MF {tyre.version}, {tyre.side} side", tyre.nominal_load_n, cases, notes)


def summary_table(summary: TyreSummary) -> str:
    """A column of text for each load."""
    degrees = 180 / math.pi
    rows = [
        ("load (N)", "load_n", 1, ",.0f"),
        ("slip stiffness (N)", "slip_stiffness_n", 1, ",.0f"),
        ("cornering stiffness (N/rad)", "cornering_stiffness_n_per_rad", 1, ",.0f"),
        ("peak friction, along", "mu_x", 1, ".3f"),
        ("peak friction, across", "mu_y", 1, ".3f"),
        ("slip ratio at the peak, driving", "kappa_drive", 1, ".3f"),
        ("slip ratio at the peak, braking", "kappa_brake", 1, ".3f"),
        ("slip angle at the peak, + (degrees)", "alpha_positive", degrees, ".1f"),
        ("slip angle at the peak, - (degrees)", "alpha_negative", degrees, ".1f"),
        ("grip kept when locked", "locked_share", 1, ".0%"),
    ]
    table = ""
    for label, key, scale, form in rows:
        values = (getattr(case, key) * scale for case in summary.cases)
        cells = (format(value, form) if math.isfinite(value) else "no peak" for value in values)
        table += f"{label:<36}" + "".join(f"{cell:>11}" for cell in cells) + "\n"
    return table


def _notes(tyre: TirTyre, heaviest_load_n: float) -> Iterator[str]:
    if not tyre.follows_iso:
        yield (
            "Its side force has the same sign as its slip angle, against ISO 8855. The vehicle"
            " plant converts the sign."
        )
    if tyre.is_mirrored:
        yield f"Its USE_MODE is {tyre.use_mode}, so these are the forces of its mirror image."
    if tyre.is_uncombined:
        yield f"Its USE_MODE is {tyre.use_mode}, so neither slip reduces the other's force."
    elif not tyre.has_combined_slip:
        yield (
            "It has no combined-slip fit for at least one axis, so its forces can leave the"
            " friction ellipse. The vehicle plant uses the simple tyre's normalised combined slip."
        )
    if heaviest_load_n > tyre.coefficients["FZMAX"]:
        yield f"Loads above FZMAX, {tyre.coefficients['FZMAX']:g} N, are extrapolated."
    if tyre.ignored:
        yield f"It sets {', '.join(tyre.ignored)}, which these equations leave out."


def _load_case(tyre: Tyre, load_n: float) -> LoadCase:
    peaks = {name: float(value) for name, value in asdict(tyre.peaks(load_n)).items()}
    return LoadCase(
        load_n,
        float(tyre.slip_stiffness(load_n)),
        float(tyre.cornering_stiffness(load_n)),
        **peaks,
        locked_share=float(abs(tyre.forces(load_n, -1.0, 0.0).fx)) / (peaks["mu_x"] * load_n),
    )
