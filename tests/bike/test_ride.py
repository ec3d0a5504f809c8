"""The cargo bike against statics, the published table, its own ledger, and the lumped model."""

import json
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mjcourse.bike import (
    SENSORS,
    Bike,
    Drive,
    Grade,
    Hump,
    Patch,
    RideEndedWarning,
    Road,
    SlipTyre,
    Swingarm,
    assist_law,
    coast_down,
    load_bike,
    planar_ride,
    ride,
    ride_each,
)
from mjcourse.bike.drawing import animate, save_video
from mjcourse.errors import InputError

G, RADIUS = 9.81, 0.29


def rear_share_n(cargo_kg):
    return G * (115 * 0.69 + cargo_kg * 1.22) / 1.24


@pytest.mark.parametrize(
    ("cargo_kg", "rear_mm", "front_mm", "squat_deg", "speed_kmh"),
    [
        (0, 24.0, 33.6, 0.03, 24.37),
        (30, 35.3, 33.6, 0.56, 20.71),
        (60, 46.7, 33.5, 1.05, 17.31),
        (90, 50.9, 33.6, 1.10, 14.81),
    ],
)
def test_the_payload_table_is_the_tutorials(cargo_kg, rear_mm, front_mm, squat_deg, speed_kmh):
    trace = ride(8, cargo_kg, terrain=False)
    assert [1e3 * trace.rear_sag_m, 1e3 * trace.front_sag_m] == pytest.approx(
        [rear_mm, front_mm], abs=1
    )
    assert trace.chassis_pitch_deg.max() == pytest.approx(squat_deg, abs=0.1)
    assert 3.6 * trace.speed_mps[-1] == pytest.approx(speed_kmh, abs=0.3)
    assert (trace.bottomed_s[0] > 7) == (cargo_kg == 90) and trace.airborne_s == (0, 0)
    assert (trace.rear_load_n + trace.front_load_n).mean() == pytest.approx(
        (122 + cargo_kg) * G, rel=1e-4
    )


def test_the_pitch_ranges_are_the_tutorials():
    trace = ride()
    ranges = [
        [one.min(), one.max()]
        for one in (trace.pitch_deg, trace.road_pitch_deg, trace.chassis_pitch_deg)
    ]
    np.testing.assert_allclose(ranges, [[-3.5, 5.2], [-4.0, 4.0], [0.2, 1.4]], atol=0.3)


@settings(max_examples=8)
@given(
    st.booleans(),
    st.floats(0, 100),
    st.floats(0.02, 0.12),
    st.floats(-0.08, 0.05),
    st.floats(0.1, 1),
)
def test_the_ledger_closes_over_humps_patches_and_braking(
    full, cargo_kg, height_m, slope, friction
):
    road = Road((Hump(5, 2, height_m), Grade(8, 30, slope), Patch(7, 12, friction)))
    trace = ride(
        7,
        cargo_kg,
        road,
        bike=Bike.full() if full else None,
        speed_mps=2,
        brakes=lambda s: (30, 50) if s["time_s"] > 5 else (0, 0),
    )
    totals = trace.ledger.totals_j()
    assert np.abs(trace.ledger.residual_j).max() < 0.01 * (totals["rider"] + totals["motor"])
    assert min(totals[name] for name in ("drag", "rolling", "bearings", "dampers", "brakes")) > 0


def test_the_ledgers_entries_are_their_closed_forms():
    trace = ride(8, terrain=False)
    totals, v = trace.ledger.totals_j(), trace.speed_mps
    distance = trace.distance_m[-1] - trace.distance_m[0]
    expected = {
        "motor": 30 * distance / RADIUS,
        "kinetic": (180 + 2 * 0.165 / RADIUS**2) * v[-1] ** 2 / 2,
        "drag": np.trapezoid(0.48 * v**3, trace.t_s),
        "rolling": 0.008 * 180 * G * distance,
        "bearings": np.trapezoid(0.02 * (v / RADIUS) ** 2, trace.t_s),
    }
    assert {name: totals[name] for name in expected} == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("speed_mps", [1.0, 25 / 3.6])
@pytest.mark.parametrize("bike", [Bike(), Bike.full().replace(rolling_resistance=0.012)])
def test_a_coast_down_on_boxes_reads_what_was_configured(bike, speed_mps):
    audit = coast_down(speed_mps, bike=bike)
    assert audit.measured == pytest.approx(bike.rolling_resistance + audit.bearings, rel=0.01)


def test_a_heightfield_has_the_shape_of_the_boxes():
    boxes, field = (ride(10, surface=surface) for surface in ("boxes", "heightfield"))
    for trace in (boxes, field):
        x, z = trace.rows["axle_m"][:, 0].T
        assert np.abs(z - RADIUS - trace.road.height_m(x)).max() < 0.02 and x[-1] > 25


def test_the_planar_model_agrees():
    ours, lumped = ride(terrain=False), planar_ride(terrain=False)
    assert 3.6 * np.sqrt(np.mean((ours.speed_mps - lumped.speed_mps) ** 2)) < 0.2
    assert np.abs(ours.pitch_deg - lumped.pitch_deg).max() < 0.1


@pytest.mark.parametrize("bike", [Bike.full(), load_bike("long_john")], ids=["full", "long John"])
def test_any_bike_rides_alike_in_mujoco_in_the_lumped_model_and_in_statics(bike):
    ours, lumped = ride(terrain=False, bike=bike), planar_ride(terrain=False, bike=bike)
    assert 3.6 * np.sqrt(np.mean((ours.speed_mps - lumped.speed_mps) ** 2)) < 0.2
    assert np.abs(ours.ledger.residual_j).max() < 0.001 * ours.ledger.totals_j()["motor"]
    for trace in (ours, lumped):  # They differ in how the axles move along the frame.
        sag_m = [trace.rear_travel_m[0], trace.front_travel_m[0]]
        assert sag_m == pytest.approx(bike.stance(58).sag_m, abs=0.001)


def test_a_longer_wheelbase_moves_the_load_as_statics_says():
    trace = ride(0.1, 0, False, bike=Bike(wheelbase_m=1.6))
    front_n = G * (112 * 0.535 + 3 * 1.47) / 1.6
    assert trace.front_sag_m == pytest.approx(front_n / 15_000, rel=0.01)


@pytest.mark.parametrize("bike", [Bike(), Bike.full()], ids=["plain", "full"])
def test_the_brakes_hold_on_a_hill_and_cut_the_assist(bike):
    def brakes(sensors):
        return (200.0, 200.0) if sensors["time_s"] > 2 else (0.0, 0.0)

    trace = ride(12, 58, Road((Grade(2, 200, 0.1),)), bike=bike, speed_mps=5, brakes=brakes)
    assert abs(trace.distance_m[-1] - trace.distance_m[-2500]) < 0.0005
    assert not trace.assist_n_m[1002:].any() and np.ptp(trace.charge[1003:]) == 0


def test_a_pitch_over_ends_the_ride_above_the_road():
    with pytest.warns(RideEndedWarning, match="pitched over"):
        trace = ride(5, 0, False, speed_mps=7, brakes=lambda sensors: (0.0, 600.0))
    assert trace.fell and trace.t_s[-1] < 2 and trace.pitch_deg[-1] == pytest.approx(-60, abs=1)
    assert not ride(1).fell


def test_the_built_in_assist_is_the_assist_law_and_a_controller_has_its_own_period():
    times = []

    def own(sensors):
        times.append(sensors["time_s"])
        return assist_law(sensors)

    fast = {"duration_s": 2, "terrain": False, "speed_mps": 6.3}
    np.testing.assert_array_equal(ride(**fast, controller=own).qpos, ride(**fast).qpos)
    times.clear()
    ride(0.2, controller=own, period_s=0.05)
    assert times == pytest.approx([0, 0.05, 0.1, 0.15, 0.2])


def test_a_controller_sees_only_the_sensors_one_step_late():
    seen = []
    trace = ride(1, controller=lambda sensors: seen.append(sensors) or 99)
    assert set(seen[0]) == set(SENSORS) and trace.assist_n_m.max() == 30
    np.testing.assert_allclose([one["time_s"] for one in seen], trace.t_s, atol=1e-12)
    np.testing.assert_array_equal(
        [one["rear_travel_m"] for one in seen[1:]], trace.rear_travel_m[:-1]
    )


def test_brakes_stop_the_bike_at_the_rate_of_their_torque_and_hold_it():
    trace = ride(
        5,
        terrain=False,
        speed_mps=5,
        controller=lambda s: 0,
        brakes=lambda s: (40, 60),
        bike=Bike(drag_area_m2=0, bearing_n_m_s=0),
    )
    slowing = (100 / RADIUS + 0.008 * 180 * G) / (180 + 2 * 0.165 / RADIUS**2)
    assert trace.speed_mps[1000] == pytest.approx(5 - 2 * slowing, abs=0.02)
    assert abs(trace.speed_mps[-1]) < 0.01 and trace.front_travel_m.max() > trace.front_sag_m + 0.01


def test_a_slip_tyre_runs_at_the_slip_that_its_curve_asks_for_and_spins_on_ice():
    tyre = SlipTyre()
    trace = ride(6, terrain=Road(friction=1.0), bike=Bike(tyre=tyre))
    force = tyre.tyre.forces(trace.rear_load_n[-1], trace.rear_slip[-1], 0.0).fx
    pushing = (38 - 0.008 * RADIUS * trace.rear_load_n[-1]) / RADIUS
    assert force == pytest.approx(pushing, rel=0.03)  # The rest spins the wheel up.
    assert ride(3, terrain=Road(friction=0.06), bike=Bike(tyre=tyre)).rear_slip.max() > 1


def test_a_swingarm_sags_by_its_linkages_motion_ratio():
    bike = Bike(swingarm=Swingarm(), rear_spring_n_per_m=70_000)
    sweep = bike.swingarm.linkage.sweep([0, ride(0.1, 40, bike=bike).rear_sag_m])
    force = 70_000 * -np.diff(sweep.shock_length_m)[0] * sweep.motion_ratio[1]
    assert force == pytest.approx(rear_share_n(40), rel=0.01)  # The frame pitches a little.


def test_a_drive_pays_for_its_torque_and_a_weak_battery_gives_less():
    fresh = ride(10, terrain=False, bike=Bike(drive=Drive()))
    amps = 30 / 1.1
    heat_j = 10 * 0.25 * amps**2 + np.trapezoid(0.15 * fresh.battery_a**2, fresh.t_s)
    turned = (fresh.distance_m[-1] - fresh.distance_m[0]) / RADIUS
    assert fresh.battery_energy_j == pytest.approx(30 * turned + heat_j, rel=0.01)
    assert 0.9 < fresh.ledger.totals_j()["motor"] / (30 * turned) < 0.97

    weak = ride(10, terrain=False, bike=Bike(drive=Drive(charge=0.1, battery_ohm=0.8)))
    assert weak.speed_mps[-1] < fresh.speed_mps[-1] - 0.1
    assert np.abs(np.diff(weak.battery_v[100:])).max() < 0.1
    empty = ride(5, terrain=False, bike=Bike(drive=Drive(capacity_wh=0.1)))
    assert empty.charge[-1] == 0 == empty.assist_n_m[-1] and empty.assist_n_m[0] > 20


def test_drag_above_the_centre_of_mass_loads_the_rear_wheel():
    low, high = (
        ride(3, terrain=False, speed_mps=7, bike=Bike(centre_of_pressure_m=(0, z)))
        for z in (0, 0.5)
    )
    moved_n = 0.48 * high.speed_mps[-1] ** 2 * 0.5 / 1.24
    # The moment also pitches the bike, which moves its weight back by a further few per cent.
    assert 1 < (high.rear_load_n[-1] - low.rear_load_n[-1]) / moved_n < 1.1


def test_rides_on_threads_are_the_rides_alone():
    cases, done = [{"duration_s": 1, "cargo_kg": kg} for kg in (0, 50, 90)], []
    for case, trace in zip(
        cases, ride_each(cases, 3, lambda _, count: done.append(count)), strict=True
    ):
        np.testing.assert_array_equal(trace.qpos, ride(**case).qpos)
    assert done == [1, 2, 3]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: ride(cargo_kg=-1), "cargo_kg must be from 0 to 300"),
        (lambda: ride(controller=lambda s: None), "torque at 0.000 s must be a number"),
        (lambda: ride(brakes=lambda s: (-1.0, 0.0)), r"\(rear\) must be at least 0"),
        (lambda: ride(terrain=Road(length_m=10)), "leaves the road after"),
        (lambda: ride(surface="mesh"), "boxes, heightfield"),
        (lambda: Road((Hump(0, 2, 0.1),)), "under the bike"),
        (lambda: Bike(rear_spring_n_per_m=0), "must be above 0"),
        (lambda: Swingarm(shock_top_m=(0.3, -0.3)), "must keep shortening"),
        (lambda: ride(period_s=0.003), "multiple of the time step"),
        (lambda: ride(rider=lambda s: 0.0), "needs a route"),
        (lambda: ride(bike="long_john"), "load_bike"),
        (lambda: ride_each([{}, {"duration_s": 1e9}]), r"cases\[1\]: duration_s"),
        (lambda: save_video(ride(0.1), "ride.mp4"), r"\.gif or \.webp"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse()


def test_the_command_writes_a_report_with_the_animation(mjc, tmp_path):
    page = tmp_path / "ride.html"
    words = ["bike", "--duration", "2", "--cargo", "30", "--out", page]
    figures = json.loads(mjc(*words, "--json", stderr=subprocess.PIPE).stdout)
    assert figures["rear sag (mm)"] == pytest.approx(1e3 * rear_share_n(30) / 26_000, abs=0.3)
    assert animate(ride(2, 30)).svg() in page.read_text(encoding="utf-8")
    page.write_text("mine")
    assert "exists already" in mjc(*words).stdout


def test_a_spinning_wheel_that_finds_grip_is_not_flung_backwards():
    trace = ride(8, 0, Road((Patch(3, 8, 0.12),)), bike=Bike.full())
    assert trace.rear_slip.max() > 0.5 and trace.rear_slip[trace.t_s > 3].min() > -0.7


def test_airborne_time_counts_a_jump_but_not_the_edges_of_the_roads_boxes():
    gentle = ride(4, 30, Road((Hump(centre_m=8, length_m=3, height_m=0.06),)), speed_mps=4)
    assert (gentle.front_load_n == 0).any() and gentle.airborne_s == (0, 0)

    jump = ride(3, 0, Road((Hump(centre_m=8, length_m=1, height_m=0.12),)), speed_mps=7)
    x, z = jump.rows["axle_m"][:, 1].T
    is_clear = z - RADIUS - jump.road.height_m(x) > 0.01
    # Near take-off and landing, the gap is under 1 cm.
    assert jump.airborne_s[1] == pytest.approx(jump.step_s * is_clear.sum(), abs=0.03)
