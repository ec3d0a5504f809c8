"""Build a linkage from one corner's points and settings, or say all that they leave open."""

import contextlib
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mjcourse.errors import InputError, UnusedKeysWarning, blamed_on
from mjcourse.io.numbers import unquoted
from mjcourse.linkage.conditioning import LinkageWarning
from mjcourse.linkage.corner import Linkage
from mjcourse.linkage.geometry import Shock
from mjcourse.linkage.hardpoints import axes, slips
from mjcourse.linkage.hardpoints.missing_points import NEXT_SETTINGS, missing_points, point_faults
from mjcourse.linkage.hardpoints.names import identify, recognised
from mjcourse.linkage.hardpoints.settings import MOUNTINGS, OWN_MECHANISM, SHOCK_RATES
from mjcourse.linkage.hardpoints.units import metres_per_unit
from mjcourse.linkage.hardpoints.wheel import diameter_note, place_wheel, wheel_needs
from mjcourse.linkage.hardpoints.words import plain
from mjcourse.linkage.inertia import MassProperties
from mjcourse.linkage.mountings import ROCKER
from mjcourse.linkage.templates import CARRIERS, HARDPOINTS, TEMPLATES
from mjcourse.validation.arguments import real, xyz

Points = dict[str, np.ndarray]
Settings = Mapping[str, Any]

_SHOCK = ("shock_top", "shock_bottom")
_WHEEL = ("wheel_centre", "spindle")


def build_corner(
    written: Points, spelt: Mapping[str, str], settings: Settings, file: str
) -> tuple[Linkage, float]:
    """The linkage, and the size of the file's unit in metres. `spelt` has the names in full.

    The defaults belong to this library's own format. A table under other names comes from
    elsewhere, so it must show or state its axes, its tyre and its mountings.
    """
    to_car = axes.to_car_axes(settings.get("axes", axes.ISO))
    points = {name: to_car @ at for name, at in written.items()}
    is_own, is_foreign, faults = bool(settings.keys() & OWN_MECHANISM), False, []
    called, notes = dict(spelt), []
    if is_own:
        if unused := settings.keys() & {"kind", "names", *MOUNTINGS}:
            raise InputError(f"it declares its own bodies, so remove {min(unused)}.")
        landmarks = {recognised(name) or name: at for name, at in points.items()} | points
    else:
        named = identify(spelt, settings.get("names", {}))
        is_foreign = any(plain(theirs) != ours for ours, theirs in named.written.items())
        landmarks = points = {ours: points[theirs] for ours, theirs in named.written.items()}
        kind = settings.get("kind") or _nearest_kind(points)
        called = {
            ours: spelt[theirs] + f" ({ours})" * (plain(theirs) != ours)
            for ours, theirs in named.written.items()
        }
        faults += point_faults(named, kind, spelt)
        if len(points) < 2 or (named.unknown and missing_points(named, kind)):
            # The few points that are known would give false faults of the units and the axes.
            raise InputError("\n".join([*faults, NEXT_SETTINGS]))
        faults += _mounting_needs(points, kind, settings, is_foreign)
        notes += slips.check_layout(points, called, is_foreign, "centre_y" in settings)
        if is_foreign:
            _turn_spindle_inboard(points)
    faults += wheel_needs(points, settings, is_foreign)
    if len(ends := points.keys() & _SHOCK) == 1:
        faults.append(f"It has {min(ends)}, and a shock needs both shock_top and shock_bottom.")
    if not is_own:
        notes += _outlier_notes(points, called, settings)
    with _collected(faults):
        metre = metres_per_unit(points, settings)
    with _collected(faults):
        axes.check_by_names(landmarks, settings.get("axes"), settings.get("side"))
        if is_foreign and "axes" not in settings:
            axes.require_named_directions(landmarks)
    if faults:
        raise InputError("\n".join(faults))

    points_m = {name: metre * at for name, at in points.items()}
    side = settings.get("side", "left" if axes.outboard(landmarks)[1] >= 0 else "right")
    options = {
        "side": side,
        "centre_y_m": metre * to_car[1].sum() * real(settings.get("centre_y", 0), "centre_y") + 0.0,
        "masses": _masses(settings.get("masses", {}), to_car, metre),
        "tyre_radius_m": place_wheel(points_m, settings, side, metre),
    }
    if is_own:
        if "contact_patch" in points:  # The mechanism may carry it, as any other point.
            points_m["contact_patch"] = metre * points["contact_patch"]
        linkage = _own_mechanism(points_m, settings, options)
    else:
        linkage = _from_template(kind, points_m, settings, options)
        if named.unused:
            unused_names = ", ".join(spelt[name] for name in named.unused)
            message = f"{file}: these points are not used: {unused_names}."
            warnings.warn(message, UnusedKeysWarning, stacklevel=5)
    if "axes" not in settings:
        notes.append(axes.check_by_shape(linkage, landmarks, settings.get("axle")))
    _warn_of_centre_plane(linkage, file)
    for note in filter(None, (*notes, diameter_note(linkage, settings, metre))):
        warnings.warn(f"{file}: {note}", LinkageWarning, stacklevel=5)
    return linkage, metre


@contextlib.contextmanager
def _collected(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        faults.append(str(error))


def _nearest_kind(points: Points) -> str:
    def fit(kind: str) -> tuple[int, int]:
        return len(points.keys() & HARDPOINTS[kind]), -len(HARDPOINTS[kind])

    return max(HARDPOINTS, key=fit)


def _outlier_notes(points: Points, called: Mapping[str, str], settings: Settings) -> list[str]:
    """Refuse an outlier that alone spoils the units or the axes. A long link is only unusual."""

    def fault(some: Points) -> str:
        faults: list[str] = []
        with _collected(faults):
            metres_per_unit(some, settings)
            axes.check_by_names(some, settings.get("axes"), settings.get("side"))
        return "".join(faults)

    if (far := slips.outlier(points, called)) is None:
        return []
    others = {name: at for name, at in points.items() if name != far.point}
    if far.excess > 5:
        raise InputError(far.message)
    if (with_it := fault(points)) and not fault(others):
        raise InputError(f"{far.message}\nOnly if that point is right: {with_it}")
    # A central rack's end really lies somewhat apart, and a swing arm's pivot far apart.
    return [far.message] if far.excess > 1.6 and not far.point.startswith("pivot") else []


def _is_on_strut(points: Points, kind: str) -> bool:
    """Whether the shock's moving end is on a strut's axis, and well above the lower arm."""
    if kind != "macpherson" or not points.keys() >= {"strut_top", "lower_ball", "shock_bottom"}:
        return False
    top, ball, end = points["strut_top"], points["lower_ball"], points["shock_bottom"]
    axis, height = top - points.get("strut_bottom", ball), np.linalg.norm(top - ball)
    is_in_line = np.linalg.norm(np.cross(axis, top - end)) <= 0.05 * height * np.linalg.norm(axis)
    return bool(is_in_line and np.linalg.norm(top - end) < 0.85 * height)


def _mounting_needs(
    points: Points, kind: str, settings: Settings, is_foreign: bool
) -> Iterator[str]:
    choices = CARRIERS[kind]
    if points.keys() & ROCKER:
        if len(choices) > 1 and "pushrod_on" not in settings:
            yield f"State `pushrod_on`, the part that carries the rod: {', '.join(choices)}."
    elif _is_on_strut(points, kind):
        if settings.get("shock_on") == "lower_arm":
            yield "shock_on is lower_arm, but shock_bottom is on the strut. Remove shock_on."
    elif is_foreign and points.keys() & _SHOCK and len(choices) > 1 and "shock_on" not in settings:
        yield f"State `shock_on`, the part that carries the shock: {', '.join(choices)}."


def _turn_spindle_inboard(points: Points) -> None:
    """Other programs take any second point on the wheel's axis."""
    if points.keys() >= set(_WHEEL):
        out = axes.outboard({name: at for name, at in points.items() if name != "spindle"})
        if (points["spindle"] - points["wheel_centre"]) @ out > 0:
            points["spindle"] = 2 * points["wheel_centre"] - points["spindle"]


def _shock_rates(settings: Settings, tyre_radius_m: float | None) -> dict[str, Any]:
    is_scale_model = tyre_radius_m is not None and tyre_radius_m <= 0.1
    softest = 50 if is_scale_model else 500  # A model car's spring is really that soft.
    if 0 < real(settings.get("spring_n_per_m", 0), "spring_n_per_m") < softest:
        raise InputError(
            f"spring_n_per_m is {settings['spring_n_per_m']:g}. Give it in N/m, not N/mm,"
            " with no thousands separator."
        )
    return {name: settings[key] for key, name in SHOCK_RATES.items() if key in settings}


def _from_template(
    kind: str, points_m: Points, settings: Settings, options: dict[str, Any]
) -> Linkage:
    shock = _shock_rates(settings, options["tyre_radius_m"])
    if has_ends := "shock_top" in points_m:
        usual = "upright" if _is_on_strut(points_m, kind) else CARRIERS[kind][0]
        usual = "rocker" if points_m.keys() & ROCKER else usual
        shock |= {"top_m": points_m.pop("shock_top"), "bottom_m": points_m.pop("shock_bottom")}
        shock["bottom_on"] = settings.get("shock_on", usual)
    mountings = {key: settings[key] for key in ("pushrod_on", "tie_on") if key in settings}
    has_shock = has_ends or kind == "macpherson"
    return TEMPLATES[kind](points_m, shock=shock if has_shock else None, **mountings, **options)


def _own_mechanism(points_m: Points, settings: Settings, options: dict[str, Any]) -> Linkage:
    rates = _shock_rates(settings, options["tyre_radius_m"])
    declared: dict[str, Any] = {"chassis": (), "bodies": {}}
    declared |= {key: settings[key] for key in OWN_MECHANISM if key in settings}
    if isinstance(declared["bodies"], Mapping):
        lists = [names for names in declared["bodies"].values() if isinstance(names, list)]
        for names in lists:
            if "wheel_centre" in names and not any("spindle" in other for other in lists):
                names.append("spindle")
        if not any("contact_patch" in names for names in lists):
            points_m.pop("contact_patch", None)
    shock = Shock(*_SHOCK, **rates) if "shock_top" in points_m else None
    return Linkage(points_m, shock=shock, **declared, **options)


def _masses(masses: Any, to_car: np.ndarray, metre: float) -> dict[str, float | MassProperties]:
    if not isinstance(masses, Mapping):
        raise InputError("masses must hold lines of the form `upright: 15`.")
    read: dict[str, float | MassProperties] = {}
    for part, mass in masses.items():
        with blamed_on(f"masses, {part}"):
            if not isinstance(mass, Mapping):
                read[part] = real(unquoted(mass), "the mass")
            elif set(mass) != {"mass_kg", "centre", "inertia_kg_m2"}:
                raise InputError("give a number of kg, or mass_kg, centre and inertia_kg_m2.")
            else:
                centre_m = metre * to_car @ xyz(mass["centre"], "centre")
                body = MassProperties(mass["mass_kg"], centre_m, mass["inertia_kg_m2"])
                read[part] = body.replace(inertia_kg_m2=to_car @ body.inertia_kg_m2 @ to_car.T)
    return read


def _warn_of_centre_plane(linkage: Linkage, file: str) -> None:
    centre, spindle = linkage.mechanism.at(_WHEEL)[:, 1]
    if (centre - spindle) * (centre - linkage.centre_y_m) <= 0:
        warnings.warn(
            f"{file}: the wheel centre is not outboard of y = 0, which is taken as the car's centre"
            " plane. Set centre_y, if you want the roll centre, and check that spindle is inboard.",
            LinkageWarning,
            stacklevel=6,
        )
