"""Find the geoms that tyres roll on, and turn off MuJoCo's own contacts between the two."""

import weakref
from typing import Any, NamedTuple

import mujoco
import numpy as np

from mjcourse.compiled.pointers import address_of
from mjcourse.errors import InputError
from mjcourse.wheels.geometry import name_of
from mjcourse.wheels.layout import BOX, GROUND, HEIGHT_FIELD, MESH, NODE, PLANE

_KINDS = {
    int(mujoco.mjtGeom.mjGEOM_PLANE): PLANE,
    int(mujoco.mjtGeom.mjGEOM_BOX): BOX,
    int(mujoco.mjtGeom.mjGEOM_HFIELD): HEIGHT_FIELD,
    int(mujoco.mjtGeom.mjGEOM_MESH): MESH,
}
_NOT_GROUND = -1.0
_NEVER_IN_CONTACT_M = -1e6
_FILTERS = (
    *("geom_contype", "geom_conaffinity", "body_contype", "body_conaffinity"),
    *("flex_contype", "flex_conaffinity", "pair_margin"),
)


class _Original(NamedTuple):
    bodies: frozenset[int]
    filters: dict[str, np.ndarray]


_originals: weakref.WeakKeyDictionary[Any, _Original] = weakref.WeakKeyDictionary()
"""The collision filters that a model had before it got tyres."""


def ground_frictions(
    model: Any, bodies: list[int], wheel_geoms: list[np.ndarray], named: list[int] | None
) -> tuple[np.ndarray, np.ndarray]:
    """The ground's geoms, and for each wheel their `frictions`, as `gather_touches` reads them."""
    if missing := _original(model).bodies - set(bodies):
        raise InputError(
            f"This model has a tyre on {name_of(model, 'body', min(missing))} already. One"
            " `Wheels` steps the whole model, so name all its wheels in one call."
        )
    welded = model.body_weldid[model.geom_bodyid]
    is_static = (welded == 0) | (model.body_mocapid[model.body_rootid[welded]] >= 0)
    is_static &= model.body_dofnum[welded] == 0
    suits = is_static & np.isin(model.geom_type, list(_KINDS))
    for geom in named or ():
        if not suits[geom]:
            raise InputError(
                f"The geom {name_of(model, 'geom', geom)} cannot be ground. Ground must be a"
                " plane, box, height field or mesh with no joint between it and the world."
            )
    geoms = np.flatnonzero(suits) if named is None else np.unique(named)
    frictions = np.array([_frictions(model, own, geoms, named is not None) for own in wheel_geoms])
    for body, row in zip(bodies, frictions, strict=True):
        if (row == _NOT_GROUND).all():
            raise InputError(
                f"The wheel {name_of(model, 'body', body)} has no ground: no fixed plane, box,"
                " height field or mesh takes part in collisions. Add one, or name it in `ground`."
            )
    used = (frictions != _NOT_GROUND).any(axis=0)
    return geoms[used], np.ascontiguousarray(frictions[:, used])


def _original(model: Any) -> _Original:
    return _originals.get(model) or _Original(
        frozenset(), {name: getattr(model, name).copy() for name in _FILTERS}
    )


def _frictions(model: Any, own: np.ndarray, geoms: np.ndarray, is_named: bool) -> np.ndarray:
    filters = _original(model).filters
    types, affinities = filters["geom_contype"], filters["geom_conaffinity"]
    own_types, own_affinities = (np.bitwise_or.reduce(bits[own]) for bits in (types, affinities))
    collides = ((types[geoms] & own_affinities) | (affinities[geoms] & own_types)) != 0
    frictions = np.where(collides | is_named, np.nan, _NOT_GROUND)
    for pair, other in _pairs(model, own, geoms):
        frictions[geoms == other] = model.pair_friction[pair, 0]
    if (frictions == _NOT_GROUND).all():  # The user has turned the wheel's contacts off.
        return np.where((types[geoms] | affinities[geoms]) != 0, np.nan, _NOT_GROUND)
    return frictions


def _pairs(model: Any, own: np.ndarray, geoms: np.ndarray) -> list[tuple[int, int]]:
    """Each explicit contact pair of one of `own` and one of `geoms`, with the latter."""
    ends = model.pair_geom1, model.pair_geom2
    return [
        (pair, second[pair])
        for first, second in (ends, ends[::-1])
        for pair in np.flatnonzero(np.isin(first, own) & np.isin(second, geoms)).tolist()
    ]


def turn_off_contacts(
    model: Any, bodies: list[int], wheels: np.ndarray, ground: np.ndarray
) -> None:
    """Keep every pair of geoms as it was, but for those of one of `wheels` and one of `ground`.

    For each bit that pairs the two, one group's contype moves to a spare bit, and every geom
    outside the other group that had the old bit in its conaffinity gets the spare one too.
    """
    original = _original(model)
    new = {name: values.copy() for name, values in original.filters.items()}
    types, affinities = new["geom_contype"], new["geom_conaffinity"]
    in_use = np.bitwise_or.reduce(np.concatenate([new[name] for name in _FILTERS[:-1]]))
    spare = [1 << place for place in range(31) if not in_use & 1 << place]
    for group, others in ((wheels, ground), (ground, wheels)):
        shared = np.bitwise_or.reduce(types[group]) & np.bitwise_or.reduce(affinities[others])
        for bit in (np.int32(1) << place for place in range(32) if int(shared) >> place & 1):
            if not spare:
                raise InputError(
                    "The geoms' contype and conaffinity leave too few of their 31 bits free to"
                    " keep the wheels apart from the ground. Use small values, such as 1, 2 and 4."
                )
            stand_in, moved = spare.pop(), group[(types[group] & bit) != 0]
            types[moved] ^= bit | stand_in
            for masks in (affinities, new["flex_conaffinity"]):
                masks[(masks & bit) != 0] |= stand_in
            affinities[others] &= ~stand_in
    for kind in ("contype", "conaffinity"):
        new[f"body_{kind}"][:] = 0
        np.bitwise_or.at(new[f"body_{kind}"], model.geom_bodyid, new[f"geom_{kind}"])
    for pair, _ in _pairs(model, wheels, ground):
        new["pair_margin"][pair] = _NEVER_IN_CONTACT_M
    for name, values in new.items():
        getattr(model, name)[:] = values
    _originals[model] = _Original(frozenset(bodies), original.filters)


def ground_records(model: Any, geoms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A GROUND for each geom, and the NODEs of all their meshes."""
    records, trees, first_nodes = np.zeros(len(geoms), GROUND), [np.zeros(0, NODE)], {}
    records["geom"], records["kind"] = geoms, [_KINDS[kind] for kind in model.geom_type[geoms]]
    # A patch that is laid level with the floor counts, unless the floor has the higher priority.
    order = np.lexsort((geoms, records["kind"] != PLANE, model.geom_priority[geoms]))
    records["rank"][order] = np.linspace(0, 1, len(geoms))
    for record, asset in zip(records, model.geom_dataid[geoms], strict=True):
        if record["kind"] == HEIGHT_FIELD:
            record["rows"], record["columns"] = model.hfield_nrow[asset], model.hfield_ncol[asset]
            record["field_size"] = model.hfield_size[asset, :3]
            record["heights"] = address_of(model.hfield_data[model.hfield_adr[asset] :], np.float32)
        elif record["kind"] == MESH:
            if asset not in first_nodes:
                first_nodes[asset] = sum(map(len, trees))
                trees.append(_tree(model, asset))
            record["first_node"] = first_nodes[asset]
    return records, np.concatenate(trees).astype(NODE)


def _tree(model: Any, mesh: int) -> np.ndarray:
    """The hierarchy that MuJoCo built over the mesh's own triangles, which may be concave."""
    span = slice(model.mesh_bvhadr[mesh], model.mesh_bvhadr[mesh] + model.mesh_bvhnum[mesh])
    nodes = np.zeros(model.mesh_bvhnum[mesh], NODE)
    nodes["centre"], nodes["half"] = np.hsplit(model.bvh_aabb[span], 2)
    nodes["children"] = model.bvh_child[span]
    faces = model.mesh_face[model.mesh_faceadr[mesh] + np.maximum(model.bvh_nodeid[span], 0)]
    nodes["corners"] = model.mesh_vert[model.mesh_vertadr[mesh] + faces]
    return nodes
