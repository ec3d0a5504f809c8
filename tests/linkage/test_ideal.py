"""The ideal linkage against closed forms, symmetry, and finite differences."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.errors import InputError
from mjcourse.linkage import (
    Linkage,
    LinkageWarning,
    UnreachableError,
    double_wishbone,
    multi_link,
    trailing_arm,
)
from mjcourse.linkage.sweep import CURVES

TRAVEL = np.linspace(-0.07, 0.07, 9)
touchy = pytest.mark.filterwarnings("ignore::mjcourse.linkage.LinkageWarning")


def planar(lower=(0.3, 0.15), upper=(0.3, 0.45), upper_ball=(0.7, 0.45), **changes):
    """A four-bar in front view, with a tie rod behind the lower arm. By default a parallelogram."""
    arms = {"lower": (lower, (0.7, 0.15)), "upper": (upper, upper_ball)}
    points = {"tie_inner": (-0.12, *lower), "tie_outer": (-0.12, 0.7, 0.15)}
    for arm, (pivot, ball) in arms.items():
        points |= {
            f"{arm}_front": (0.2, *pivot),
            f"{arm}_rear": (-0.2, *pivot),
            f"{arm}_ball": (0, *ball),
        }
    return points | {"wheel_centre": (0, 0.8, 0.3), "spindle": (0, 0.65, 0.3)} | changes


def bare(corner):
    return {name: at for name, at in corner.hardpoints_m.items() if not name.startswith("shock")}


def rack_for(corner):
    return np.linspace(0.02, -0.03, len(TRAVEL)) * bool(corner.mechanism.frames["rack"])


def test_a_parallelogram_keeps_its_wheel_upright_on_a_circle():
    corner = double_wishbone(
        planar(),
        shock={"top_m": (0, 0.5, 0.6), "bottom_m": (0, 0.5, 0.15), "bottom_on": "lower_arm"},
    )
    travel = np.array([0.3, -0.3, 0.0, 0.1, 0.1])
    sweep, reach = corner.sweep(travel), np.sqrt(0.16 - travel**2)
    np.testing.assert_allclose(sweep.wheel_centre_m[:, 1], 0.4 + reach, atol=1e-12)
    np.testing.assert_allclose(
        [sweep.toe_deg, sweep.camber_deg, sweep.trail_m, sweep.scrub_m - 0.1], 0, atol=1e-9
    )
    # The instant centre is at infinity, along the arms.
    np.testing.assert_allclose(
        sweep.roll_centre_height_m, -(0.4 + reach) * travel / reach, atol=1e-9
    )
    assert sweep.motion_ratio[2] == pytest.approx(0.5)
    assert corner.reachable_travel_m() == pytest.approx((-0.4, 0.4), abs=2e-5)


def test_the_roll_centre_is_the_textbooks_construction():
    sweep = double_wishbone(planar(upper=(0.3, 0.41))).sweep()
    # The arms' lines meet 2.6 m inboard of the pivots, at the lower arm's height.
    assert sweep.roll_centre_height_m[0] == pytest.approx(0.15 * 0.8 / (0.8 + 2.3))


def test_the_steering_axis_gives_caster_kingpin_scrub_and_trail():
    sweep = double_wishbone(
        planar(upper_ball=(0.64, 0.45)) | {"upper_ball": (-0.03, 0.64, 0.45)}
    ).sweep()
    assert [sweep.caster_deg[0], sweep.kpi_deg[0]] == pytest.approx(
        np.degrees(np.arctan([0.1, 0.2]))
    )
    assert [sweep.trail_m[0], sweep.scrub_m[0]] == pytest.approx([0.015, 0.8 - 0.73])


def test_a_trailing_arm_turns_about_its_hinge():
    points = {
        "pivot_inner": (0.4, 0.3, 0),
        "pivot_outer": (0.4, 0.6, 0),
        "wheel_centre": (0, 0.7, 0),
        "spindle": (0, 0.6, 0),
    }
    sweep = trailing_arm(points, tyre_radius_m=0.3).sweep(TRAVEL)
    np.testing.assert_allclose(
        sweep.wheel_centre_m[:, 0], 0.4 - np.sqrt(0.16 - TRAVEL**2), atol=1e-12
    )
    assert np.isnan([sweep.caster_deg, sweep.scrub_m, sweep.motion_ratio]).all()
    assert "caster_deg" not in sweep.columns()


def test_every_body_stays_rigid_and_every_rod_keeps_its_length(corner):
    sweep = corner.sweep(TRAVEL, rack_for(corner))
    for points in (corner.mechanism.bodies | corner.mechanism.rods).values():
        paths, design = np.array([sweep.position_m(p) for p in points]), corner.mechanism.at(points)
        stretch = (
            np.linalg.norm(paths[:, None] - paths, axis=3)
            - np.linalg.norm(design[:, None] - design, axis=2)[..., None]
        )
        assert np.abs(stretch).max() < 1e-11
    np.testing.assert_allclose(sweep.wheel_centre_m[:, 2] - 0.3, TRAVEL, atol=1e-12)


def test_right_and_left_corners_mirror(corner):
    left, right = (
        corner.sweep(TRAVEL, rack_for(corner)),
        corner.mirrored().sweep(TRAVEL, -rack_for(corner)),
    )
    for name in CURVES[2:]:
        np.testing.assert_allclose(
            getattr(right, name), getattr(left, name), atol=1e-8, err_msg=name
        )
    np.testing.assert_allclose(right.wheel_centre_m, left.wheel_centre_m * [1, -1, 1], atol=1e-11)
    for link, gains in left.conditioning().toe_deg.items():
        np.testing.assert_allclose(right.conditioning().toe_deg[link], gains, atol=1e-6)


@given(offset=st.tuples(*[st.floats(-100, 100)] * 3))
def test_moving_the_origin_changes_nothing(corner, offset):
    points = {name: at + offset for name, at in corner.hardpoints_m.items()}
    shifted = Linkage(points, **corner._declaration() | {"centre_y_m": offset[1]})
    here, there = (one.sweep(TRAVEL, rack_for(corner)) for one in (corner, shifted))
    for name in CURVES:
        np.testing.assert_allclose(
            getattr(there, name), getattr(here, name), atol=1e-8, err_msg=name
        )


def test_five_rods_that_meet_in_pairs_are_two_wishbones(wishbones):
    at = bare(wishbones)
    points = {name: at[name] for name in ("tie_inner", "tie_outer", "wheel_centre", "spindle")}
    for n, pivot in enumerate(("lower_front", "lower_rear", "upper_front", "upper_rear"), 1):
        points |= {f"link{n}_inner": at[pivot], f"link{n}_outer": at[f"{pivot[:5]}_ball"]}
    rods, arms = (one.sweep(TRAVEL, 0.01) for one in (multi_link(points), wishbones))
    for name in CURVES[:-2]:  # The virtual steering axis is the line through the ball joints.
        np.testing.assert_allclose(
            getattr(rods, name), getattr(arms, name), atol=1e-7, err_msg=name
        )
    for angle in ("toe_deg", "camber_deg"):
        by_rods, by_legs = (
            list(getattr(one.conditioning(), angle).values()) for one in (rods, arms)
        )
        np.testing.assert_allclose(by_rods, [*by_legs[1:], by_legs[0]], atol=1e-6)


def test_the_motion_ratio_is_the_slope_of_the_shocks_length(corner):
    longer, shorter = (corner.sweep(TRAVEL + nudge).shock_length_m for nudge in (-1e-5, 1e-5))
    np.testing.assert_allclose(
        corner.sweep(TRAVEL).motion_ratio, (longer - shorter) / 2e-5, atol=1e-6
    )


def test_stretching_the_tie_rod_is_like_moving_the_rack(wishbones):
    sweep, nudge = wishbones.sweep(TRAVEL), 1e-6
    rod = sweep.position_m("tie_outer") - sweep.position_m("tie_inner")
    strain = nudge * rod[:, 1] / np.sum(rod**2, axis=1)
    ahead, behind = (wishbones.sweep(TRAVEL, rack) for rack in (nudge, -nudge))
    for angle in ("toe_deg", "camber_deg"):
        expected = (getattr(ahead, angle) - getattr(behind, angle)) / (2 * strain)
        np.testing.assert_allclose(getattr(sweep.conditioning(), angle)["tie"], expected, rtol=1e-5)


def test_a_short_steering_arm_passes_mobility_and_gets_a_warning():
    corner = double_wishbone(planar(tie_inner=(-0.01, 0.3, 0.15), tie_outer=(-0.01, 0.7, 0.15)))
    assert corner.mobility().is_suspension
    with pytest.warns(LinkageWarning, match=r"near a singularity.*toe by 2\.29°"):  # 0.4 mm / 10 mm
        corner.sweep()


@touchy
@given(
    st.floats(0.25, 0.55), st.floats(-1e-2, 1e-2), st.lists(st.floats(0, 1), min_size=1, max_size=5)
)
def test_a_sweep_stays_on_its_branch_in_any_order_right_up_to_its_ends(pivot_y, skew, shares):
    corner = double_wishbone(planar(upper=(pivot_y, 0.45 + skew)))
    low, high = corner.reachable_travel_m()
    sweep = corner.sweep([high, low, *(low + (high - low) * np.array(shares)).clip(low, high)])
    # The other assembly of the four-bar has its upper ball on the far side of this line.
    lower, upper, pivot = map(sweep.position_m, ("lower_ball", "upper_ball", "upper_front"))
    coupler, to_pivot = (upper - lower)[:, 1:], (pivot - lower)[:, 1:]
    elbow = coupler[:, 0] * to_pivot[:, 1] - coupler[:, 1] * to_pivot[:, 0]
    dense = corner.sweep(np.linspace(low, high, 400))
    assert sweep.camber_deg[:2] == pytest.approx(dense.camber_deg[[-1, 0]], abs=1e-5)
    assert (
        np.abs(np.diff(dense.camber_deg)).max() < 15
        and np.abs(sweep.toe_deg % 180 - 90).min() > 89.99
    )
    assert (elbow[np.abs(sweep.travel_m) < 0.1] > 0).all()


def test_unreachable_travel_is_reported_with_the_range():
    corner = double_wishbone(planar())
    with pytest.raises(
        UnreachableError, match=r"450 mm is out of reach.*-400\.0 to 400\.0"
    ) as raised:
        corner.sweep([0.1, 0.45, 0.2])
    assert raised.value.reachable_m == corner.reachable_travel_m()
    with pytest.raises(UnreachableError, match="A rack of 300 mm"):
        corner.sweep(0.0, 0.3)
    with pytest.raises(UnreachableError, match="Give it in metres"):
        corner.sweep(80)


def redeclared(corner, points=None, **changes):
    return Linkage(dict(corner.hardpoints_m) | (points or {}), **corner._declaration() | changes)


def test_mobility_names_what_is_loose_or_redundant(wishbones):
    assert (wishbones.mobility().motions, wishbones.mobility().rank) == (1, 17)
    rods = wishbones.mechanism.rods
    loose = redeclared(wishbones, rods={}, masses={})
    assert (loose.mobility().motions, loose.mobility().loose[-1]) == (2, "upright")
    locked = redeclared(wishbones, rods=rods | {"prop": ("shock_top", "shock_bottom")})
    assert (locked.mobility().motions, locked.mobility().redundant) == (0, ())
    for faulty, words in ((loose, "upright can still move"), (locked, "is locked")):
        with pytest.raises(InputError, match=words):
            faulty.sweep()

    doubled = redeclared(wishbones, rods=rods | {"twin": rods["tie"]})
    assert doubled.mobility().redundant == ("tie", "twin")
    np.testing.assert_allclose(
        doubled.sweep(TRAVEL).toe_deg, wishbones.sweep(TRAVEL).toe_deg, atol=1e-9
    )


def test_a_tie_rod_that_points_at_the_kingpin_holds_nothing():
    mobility = double_wishbone(planar(tie_inner=(0, 0.3, 0.3), tie_outer=(0, 0.7, 0.3))).mobility()
    assert mobility.motions == 2 and mobility.loose == ("upright",) and "tie" in mobility.redundant


def test_a_moved_strut_keeps_its_seat_on_its_line_and_a_pickle_is_the_same(corner):
    if "strut_top" in corner.hardpoints_m:
        corner = corner.moved(strut_top=(0, 0.55, 0.9))
        ends = corner.mechanism.at(["lower_ball", "strut_top"])
        assert corner.hardpoints_m["strut_seat"] == pytest.approx(ends.mean(axis=0))
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(corner)).sweep(TRAVEL).toe_deg, corner.sweep(TRAVEL).toe_deg
    )


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        (
            {k.replace("tie_outer", "tie_outr"): v for k, v in planar().items()},
            {},
            "lacks tie_outer.*Did you mean",
        ),
        (planar(upper_rear=(0.2, 0.3, 0.45)), {}, "upper_front and upper_rear coincide"),
        (planar(tie_inner=(-0.12, 0.7, 0.15)), {}, "the rod tie has no length"),
        (planar(lower_ball=(0, 0.3, 0.15)), {}, "lower_ball lies on the line"),
        (planar(spindle=(0, 0.8, 0.3)), {}, "the wheel has no axis"),
        (planar(spindle=(0, 0.65, np.nan)), {}, r"spindle\[2\] \(z\) must be a finite"),
        ({k: np.multiply(v, 1000) for k, v in planar().items()}, {}, "Are they in mm"),
        (planar(), {"side": "right"}, "must lie to the right of spindle"),
        (
            planar(),
            {"shock": {"top_m": (0, 0, 1), "bottom_m": (0, 0.5, 0.2), "bottom_on": "lower"}},
            "lower_arm, upper_arm",
        ),
        (planar(), {"masses": {"uprigth": 3}}, "Did you mean upright"),
    ],
)
def test_bad_hardpoints_are_named(points, options, message):
    with pytest.raises(InputError, match=message):
        double_wishbone(points, **options)
