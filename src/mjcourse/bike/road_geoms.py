"""Build a planar ride's road from MuJoCo's boxes, or as a height field."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from mjcourse.bike.road import Patch, Road
from mjcourse.errors import InputError, choose
from mjcourse.linkage.mjcf import numbers_text

_HALF_WIDTH_M, _HALF_DEPTH_M = 1.0, 0.1
_FACET_M = 0.1


def road_geoms(root: Element, road: Road, surface: str) -> list[dict[str, Any]]:
    """Each geom's attributes. A height field's asset is added to `root`."""
    return choose(surface, {"boxes": _boxes, "heightfield": _heightfield}, "surface")(root, road)


def _boxes(root: Element, road: Road) -> list[dict[str, Any]]:
    """One box for each straight segment of the profile, with that segment as its top."""
    x, z, friction = road.profile
    run, rise, level = np.diff(x), np.diff(z), np.zeros(len(x) - 1)
    angle = np.arctan2(rise, run)
    ahead = x[:-1] + run / 2 + _HALF_DEPTH_M * np.sin(angle)
    up = z[:-1] + rise / 2 - _HALF_DEPTH_M * np.cos(angle)
    columns = {
        "pos": (ahead, level, up),
        "euler": (level, -angle, level),
        "size": (np.hypot(run, rise) / 2, level + _HALF_WIDTH_M, level + _HALF_DEPTH_M),
        "friction": (friction[:-1],),
    }
    texts = [
        [" ".join(map(repr, row)) for row in np.transpose(one).tolist()] for one in columns.values()
    ]
    return [dict(zip(columns, box, strict=True)) for box in zip(*texts, strict=True)]


def _heightfield(root: Element, road: Road) -> list[dict[str, Any]]:
    if any(isinstance(feature, Patch) for feature in road.features) or road.length_m > 2000:
        raise InputError(
            "A heightfield can have only one friction value, and be at most 2 km long. Use boxes."
        )
    first, last = road.profile[0, [0, -1]]
    heights = road.height_m(np.linspace(first, last, round((last - first) / _FACET_M) + 1))
    size = [(last - first) / 2, _HALF_WIDTH_M, max(np.ptp(heights), 1e-3), _HALF_DEPTH_M]
    field = {"nrow": "2", "ncol": str(len(heights)), "size": numbers_text(size)}
    elevation = numbers_text(np.tile(heights - heights.min(), 2))
    SubElement(SubElement(root, "asset"), "hfield", field, name="road", elevation=elevation)
    place = numbers_text([(first + last) / 2, 0, heights.min()])
    return [{"type": "hfield", "hfield": "road", "pos": place, "friction": repr(road.friction)}]
