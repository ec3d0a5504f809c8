"""List the tyre coefficients, their defaults, and their record layout for compiled kernels."""

import math

import numpy as np


def _numbered(**counts: int) -> list[str]:
    return [f"{stem}{n}" for stem, count in counts.items() for n in range(1, count + 1)]


_LONGITUDINAL = _numbered(PCX=1, PDX=3, PEX=4, PKX=3, PHX=2, PVX=2, PPX=4)
_LATERAL = _numbered(PCY=1, PDY=3, PEY=5, PKY=7, PHY=3, PVY=4, PPY=5)
_COMBINED = _numbered(RBX=3, RCX=1, REX=2, RHX=1, RBY=4, RCY=1, REY=2, RHY=2, RVY=6)
_ALIGNING = _numbered(QBZ=10, QCZ=1, QDZ=11, QEZ=5, QHZ=4, PPZ=2, SSZ=4)
_SCALING = (
    *("LFZO", "LCX", "LMUX", "LEX", "LKX", "LHX", "LVX", "LGAX"),
    *("LCY", "LMUY", "LEY", "LKY", "LHY", "LVY", "LGAY", "LKYC"),
    *("LTR", "LRES", "LGAZ", "LKZC", "LXAL", "LYKA", "LVYKA", "LS"),
)

DEFAULTS = {
    **dict.fromkeys(["FNOMIN", "UNLOADED_RADIUS", "INFLPRES", "NOMPRES"], 0.0),
    **dict.fromkeys([*_LONGITUDINAL, *_LATERAL, *_COMBINED, *_ALIGNING], 0.0),
    **dict.fromkeys(_SCALING, 1.0),
    "PKY4": 2.0,
    "FZMAX": math.inf,
}

# MF 5.2 is MF 6.1 with these at their defaults, and with another camber shift. A file that was
# converted from one version to the other may still carry them, and they must not count.
ONLY_IN_6_1 = ("PEY5", "PKY4", "PKY5", "RBX3", "RBY4", "QDZ10", "QDZ11", "LKZC")
ONLY_IN_5_2 = ("LGAX", "LGAY", "LGAZ")

POSITIVE = ("FNOMIN", "PCX1", "PKX1", "PCY1", "LFZO", "LCX", "LKX", "LCY", "LMUX", "LMUY")
NOT_ZERO = ("PDX1", "PDY1", "PKY1", "PKY2", "PKY4", "LKY")

CARCASS = (
    *("VERTICAL_STIFFNESS", "LONGITUDINAL_STIFFNESS", "LATERAL_STIFFNESS"),
    *("PTX1", "PTY1", "PTY2", "LSGKP", "LSGAL", "QSY1", "LMY"),
)
"""Entries that play no part in the steady forces. `mjcourse.wheels` uses them."""

SIMPLE = ("B_long", "C_long", "D_long", "E_long", "B_lat", "C_lat", "D_lat", "E_lat")
_LOAD_SENSITIVITY = ("load_sensitivity", "Fz_nominal")

_DERIVED = (
    "is_simple",
    "is_6_1",
    "is_uncombined",
    "lacks_combined_slip",
    "dpi",
    "alpha_sign",  # −1 if the file's side force has the sign of its slip angle, against ISO 8855.
    "side",  # +1 if the coefficients describe a left tyre, and −1 for a right one.
)

TYRE = np.dtype(
    [(name, float) for name in (*_DERIVED, *SIMPLE, *_LOAD_SENSITIVITY, *DEFAULTS)], align=True
)
"""Either kind of tyre, as a kernel reads it."""
