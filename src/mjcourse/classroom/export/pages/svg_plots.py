"""Draw a failed trajectory as SVG by hand: matplotlib is too slow for thousands of plots."""

import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from markupsafe import Markup, escape

from mjcourse.display import BLUE, GREEN, GREY, INK, PALE, PURPLE, RED, number
from mjcourse.grading.failures import Curves

_Values = TypeVar("_Values", float, np.ndarray)

_MOST_COLUMNS = 3
_LARGEST_DRAWN = 1e30
_WIDTH, _HEIGHT = 1000, 600  # Large enough for integer coordinates.
_LEFT, _RIGHT, _TOP, _BOTTOM = 160, 965, 25, 480
_LONGEST_TICK = 7
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# Each colour has its own dash or width, so lines can be told apart without colour.
_EXPECTED = f'stroke="{BLUE}" stroke-width="12" opacity=".55"'
_YOURS = f'stroke="{RED}" stroke-width="5" stroke-dasharray="18 11"'
_ALLOWED = f'stroke="{GREY}" stroke-width="6" stroke-dasharray="1 13"'
_GAPS = (
    f'stroke="{GREEN}" stroke-width="5"',
    f'stroke="{PURPLE}" stroke-width="5" stroke-dasharray="18 11"',
    f'stroke="{INK}" stroke-width="4" stroke-dasharray="26 10 2 10"',
)


@dataclass(frozen=True)
class SvgPlot:
    """One panel: its y-axis title, a sample and a name for each line, and the SVG."""

    title: str
    legend: list[tuple[Markup, str]]
    svg: Markup


@dataclass(frozen=True)
class _SvgAxis:
    low: float
    high: float
    ticks: dict[float, str]

    def place(self, values: _Values, start: int, end: int) -> _Values:
        return start + (end - start) / (self.high - self.low) * (values - self.low)


def plots(curves: Curves) -> list[SvgPlot]:
    """Actual and expected curves of the worst columns, then their differences on a log scale."""
    actual, expected = _drawable(curves.actual), _drawable(curves.expected)
    if not actual.size:
        return []
    gap = np.abs(actual - expected)
    widest = gap.max(axis=0)
    worst = sorted(np.argsort(-widest, kind="stable")[:_MOST_COLUMNS].tolist())
    names, units = list(curves.columns), list(curves.columns.values())
    labels = [f"{name} ({unit})" if unit else name for name, unit in curves.columns.items()]
    frame = _TimeAxis(len(actual), curves)

    panels = []
    for column in worst:
        lines = [(_EXPECTED, curves.source, expected[:, column])]
        lines.append((_YOURS, "yours", actual[:, column]))
        axis, offset = _value_axis(np.concatenate([expected[:, column], actual[:, column]]))
        title = f"{labels[column]}, minus {offset:.12g}" if offset else labels[column]
        apart = f"{number(widest[column], 2)} {units[column]}".rstrip()
        description = f"Your {names[column]} and {curves.source} differ by up to {apart}."
        panels.append(frame.plot(title.replace("minus -", "plus "), description, axis, lines))

    floor = curves.atol / 1e3 or 1e-18
    powers = np.log10(np.maximum(gap[:, worst], floor))
    lines = [(_GAPS[n], labels[column], powers[:, n]) for n, column in enumerate(worst)]
    allowed = math.log10(curves.atol or floor)
    lines.append((_ALLOWED, "allowed", np.full(2, allowed)))
    axis = _log_axis(min(powers.min(), allowed), max(powers.max(), allowed))
    description = (
        f"The difference on a log scale. It reaches {number(widest.max(), 2)},"
        f" where {number(curves.atol, 2)} is allowed."
    )
    return [*panels, frame.plot("difference", description, axis, lines)]


class _TimeAxis:
    """The time axis, shared by all the panels of one failure."""

    def __init__(self, rows: int, curves: Curves) -> None:
        duration = max(rows - 1, 1) * (curves.h or curves.stride)
        axis = _linear_axis(0, duration, least_step=0 if curves.h else 1)
        self._x = np.linspace(_LEFT, _RIGHT, max(rows, 2))[:rows]
        marks = [(axis.place(at, _LEFT, _RIGHT), label) for at, label in axis.ticks.items()]
        self._svg = (
            f'<path stroke="{GREY}" stroke-width="3" fill="none" d="M{_LEFT} {_TOP}V{_BOTTOM}'
            + f'H{_RIGHT}{"".join(f"M{x:.0f} {_BOTTOM}v12" for x, _ in marks)}"/>'
            + '<g text-anchor="middle">'
            + "".join(f'<text x="{x:.0f}" y="{_BOTTOM + 54}">{text}</text>' for x, text in marks)
            + f'<text x="{(_LEFT + _RIGHT) // 2}" y="{_HEIGHT - 12}">'
            + f"{'time (s)' if curves.h else 'step'}</text></g>"
        )

    def plot(
        self, title: str, description: str, axis: _SvgAxis, lines: list[tuple[str, str, np.ndarray]]
    ) -> SvgPlot:
        marks = [(axis.place(at, _BOTTOM, _TOP), label) for at, label in axis.ticks.items()]
        grid = "".join(f"M{_LEFT} {y:.0f}H{_RIGHT}" for y, _ in marks)
        svg = (
            f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(description)}"'
            f' font-size="38" fill="{INK}"><path stroke="{PALE}" stroke-width="3" d="{grid}"/>'
            f'{self._svg}<g text-anchor="end">'
            + "".join(f'<text x="{_LEFT - 14}" y="{y + 13:.0f}">{text}</text>' for y, text in marks)
            + '</g><g fill="none" stroke-linecap="round" stroke-linejoin="round">'
            + "".join(self._line(style, axis.place(ys, _BOTTOM, _TOP)) for style, _, ys in lines)
            + "</g></svg>"
        )
        return SvgPlot(title, [(_sample(style), name) for style, name, _ in lines], Markup(svg))

    def _line(self, style: str, ys: np.ndarray) -> str:
        if len(ys) == 1:
            return f'<circle {style} cx="{_LEFT}" cy="{ys[0]:.0f}" r="14"/>'
        points = np.empty((len(ys), 2), dtype=int)
        points[:, 0] = self._x if len(ys) > 2 else (_LEFT, _RIGHT)
        points[:, 1] = ys + 0.5
        return f'<polyline {style} points="{"%d,%d " * len(ys) % tuple(points.ravel().tolist())}"/>'


def _sample(style: str) -> Markup:
    line = f'<path {style} stroke-linecap="round" d="M6 15H74"/>'
    return Markup(f'<svg viewBox="0 0 80 30" aria-hidden="true">{line}</svg>')


def _drawable(rows: list[list[float]]) -> np.ndarray:
    """The rows, with NaN and diverged values clipped to the plot's limits."""
    return np.fmax(np.fmin(np.array(rows, dtype=float), _LARGEST_DRAWN), -_LARGEST_DRAWN)


def _value_axis(values: np.ndarray) -> tuple[_SvgAxis, float]:
    """An axis for the values, and the offset subtracted from its labels to keep them short."""
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    is_flat = high - low <= max(1e-10 * size, 1 / _LARGEST_DRAWN)
    margin = (0.1 * size if size > 1 / _LARGEST_DRAWN else 1) if is_flat else 0.05 * (high - low)
    axis = _linear_axis(low - margin, high + margin)
    if max(map(len, axis.ticks.values())) <= _LONGEST_TICK or low <= 0 <= high:
        return axis, 0
    offset = min(axis.ticks)
    ticks = {at: _tick(float(f"{at - offset:.3g}")) for at in axis.ticks}
    return _SvgAxis(axis.low, axis.high, ticks), offset


def _linear_axis(low: float, high: float, least_step: float = 0) -> _SvgAxis:
    rough = (high - low) / 5
    decade = 10.0 ** math.floor(math.log10(rough))
    step = max(least_step, next(m * decade for m in (1, 2, 5, 10) if m * decade >= 0.999 * rough))
    multiples = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    return _SvgAxis(low, high, {n * step: _tick(n * step) for n in multiples})


def _log_axis(low: float, high: float) -> _SvgAxis:
    """An axis for values that are base-10 logarithms."""
    low, high = math.floor(low - 0.1), math.ceil(high + 0.1)
    step = math.ceil((high - low) / 5)
    powers = range(math.ceil(low / step) * step, high + 1, step)
    return _SvgAxis(
        low, high, {n: "10" + str(n).translate(_SUPERSCRIPTS) if n else "1" for n in powers}
    )


def _tick(value: float) -> str:
    text = f"{value:.12g}"
    if abs(value) >= 1e5:
        mantissa, power = f"{value:.11e}".split("e")
        text = f"{float(mantissa):.12g}e{int(power)}"
    return text.replace("e-0", "e-").replace("-", "−")
