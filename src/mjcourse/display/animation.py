"""Write animations as self-contained SVG, which needs no OpenGL and no video encoder."""

from html import escape

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.display.style import INK
from mjcourse.errors import InputError

WIDTH_PX = 640
_TOLERANCE_PX = 0.25

# The player starts paused if the reader's system sets prefers-reduced-motion.
_PLAYER_SCRIPT = """{
  const player = document.currentScript.parentElement;
  const [svg, button, slider] = ["svg", "button", "input"].map((tag) => player.querySelector(tag));
  const play = (on) => {
    on ? svg.unpauseAnimations() : svg.pauseAnimations();
    button.textContent = on ? "Pause" : "Play";
  };
  button.onclick = () => play(svg.animationsPaused());
  slider.oninput = () => { play(false); svg.setCurrentTime(slider.valueAsNumber); };
  setInterval(() => {
    if (!svg.animationsPaused()) slider.value = svg.getCurrentTime() % slider.max;
  }, 100);
  play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}"""


class Animation:
    """A looping 2-D scene. As the last line of a notebook cell, it plays.

    Points are (x, y) in the units of `xlim` and `ylim`. A shape given one set of points is
    static. With an extra leading axis of evenly spaced frames, it moves: the browser
    interpolates, so 25 frames a second are enough. `description` is the alt text.
    """

    def __init__(
        self,
        xlim: tuple[float, float],
        ylim: tuple[float, float],
        duration_s: float,
        description: str,
    ) -> None:
        self._top_left = np.array([xlim[0], ylim[1]])
        self._px_per_unit = WIDTH_PX / (xlim[1] - xlim[0])
        self._height_px = round((ylim[1] - ylim[0]) * self._px_per_unit)
        self._duration_s = duration_s
        self._description = description
        self._shapes: list[str] = []

    def line(
        self,
        points: ArrayLike,
        color: str = INK,
        width_px: float = 2.5,
        dashed: bool = False,
        fill: str = "",
    ) -> None:
        """A line through `points`, (n, 2) or (frames, n, 2). With a `fill`, a closed polygon."""
        style = _paint(color, fill or "none", width_px, dashed)
        self._add("polygon" if fill else "polyline", style, points=self._pixels(points, ndim=3))

    def disc(
        self,
        centre: ArrayLike,
        radius: float,
        color: str = INK,
        fill: str = "",
        dashed: bool = False,
    ) -> None:
        """A disc at `centre`, (2,) or (frames, 2). With `fill="none"`, a ring."""
        across, down = self._pixels(centre, ndim=2).T
        style = f'r="{radius * self._px_per_unit:.1f}" {_paint(color, fill or color, 2, dashed)}'
        self._add("circle", style, cx=across, cy=down)

    def text(self, centre: ArrayLike, text: str, color: str = INK) -> None:
        """Plain text centred on `centre`, (2,) or (frames, 2)."""
        across, down = self._pixels(centre, ndim=2).T
        style = f'fill="{escape(color)}" text-anchor="middle" dominant-baseline="middle"'
        self._add("text", style, escape(text), x=across, y=down)

    def svg(self) -> str:
        """The scene as the text of an SVG file."""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH_PX} {self._height_px}"'
            f' role="img" aria-label="{escape(self._description)}" style="background:white"'
            ' font-family="sans-serif" font-size="15" stroke-linejoin="round"'
            f' stroke-linecap="round">{"".join(self._shapes)}</svg>'
        )

    def _repr_html_(self) -> str:
        return (
            f'<div class="mjc-animation" style="max-width:{WIDTH_PX}px;margin:auto">{self.svg()}'
            '<div style="display:flex;gap:1em"><button type="button" style="width:5em">Pause'
            f'</button><input type="range" aria-label="Time" min="0" max="{self._duration_s}"'
            ' step="any" value="0" style="flex:1"></div>'
            f"<script>{_PLAYER_SCRIPT}</script></div>"
        )

    def _pixels(self, points: ArrayLike, ndim: int) -> np.ndarray:
        frames = np.array(points, dtype=float, ndmin=ndim)
        if frames.ndim != ndim or frames.shape[-1] != 2 or not np.isfinite(frames).all():
            raise InputError(
                f"Cannot draw points of shape {np.shape(points)}: give finite (x, y) pairs along"
                " the last axis, and frames along the first."
            )
        return (frames - self._top_left) * [self._px_per_unit, -self._px_per_unit]

    def _add(self, tag: str, style: str, content: str = "", **attributes: np.ndarray) -> None:
        first_frame = " ".join(
            f'{name}="{_text(frames[0])}"' for name, frames in attributes.items()
        )
        motion = "".join(self._motion(name, frames) for name, frames in attributes.items())
        self._shapes.append(f"<{tag} {first_frame} {style}>{content}{motion}</{tag}>")

    def _motion(self, name: str, frames: np.ndarray) -> str:
        keys = _key_frames(frames)
        values = [_text(frames[key]) for key in keys]
        if len(set(values)) == 1:
            return ""
        times = ";".join(f"{key / keys[-1]:.5g}" for key in keys)
        return (
            f'<animate attributeName="{name}" values="{";".join(values)}" keyTimes="{times}"'
            f' dur="{self._duration_s}s" repeatCount="indefinite"/>'
        )


def _key_frames(frames: np.ndarray) -> list[int]:
    """Choose key frames from which interpolation gives the rest (Ramer-Douglas-Peucker)."""
    keys, spans = {0, len(frames) - 1}, [(0, len(frames) - 1)]
    while spans:
        first, last = spans.pop()
        span = frames[first : last + 1].reshape(last + 1 - first, -1)
        error_px = np.abs(span - np.linspace(span[0], span[-1], len(span))).max(axis=1, initial=0)
        if error_px.max() > _TOLERANCE_PX:
            worst = first + int(error_px.argmax())
            keys.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(keys)


def _text(frame: np.ndarray) -> str:
    """Format one coordinate, or the points of a line, as an SVG attribute value."""
    return " ".join(",".join(f"{value:.1f}" for value in row) for row in np.atleast_2d(frame))


def _paint(stroke: str, fill: str, width_px: float, dashed: bool) -> str:
    dashes = ' stroke-dasharray="5 5"' if dashed else ""
    return f'stroke="{escape(stroke)}" fill="{escape(fill)}" stroke-width="{width_px}"{dashes}'
