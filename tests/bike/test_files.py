"""Bikes and routes from files, as people write them."""

import json
import math
import subprocess

import mujoco
import numpy as np
import pytest

from mjcourse.bike import (
    BENCHMARK,
    Bike,
    Route,
    bike_xml,
    load_bike,
    load_route,
    route_range,
    whipple,
)
from mjcourse.errors import DerivedParametersWarning, InputError, UnusedKeysWarning

MINE = """\
wheelbase_m: 1.8
head_angle_deg: 70
fork_offset_m: 0.04
rear_wheel: {radius_m: 0.33, mass_kg: 3}
front_wheel: {radius_m: 0.25, mass_kg: 2}
frame:
  mass_kg: 30
  centre_m: [0.9, 0.5]
fork: {mass_kg: 3, centre_m: [-0.1, 0.6]}
rider: {mass_kg: 70, centre_m: [0.35, 1.1]}
cargo: {centre_m: [1.1, 0.5], size_m: [0.6, 0.5, 0.4], rated_kg: 80}
"""
pytestmark = pytest.mark.filterwarnings("ignore::mjcourse.errors.DerivedParametersWarning")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="bike.yaml"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return save


@pytest.mark.filterwarnings("error")
def test_the_longtail_preset_is_the_default_bike_and_the_tutorials_frame():
    assert load_bike("longtail") == Bike() and load_bike("long_john").rear_spring_n_per_m is None

    frame = mujoco.MjModel.from_xml_string(bike_xml()).body("frame")
    assert [*frame.mass, frame.inertia[1], *frame.pos] == pytest.approx([115, 22, -0.07, 0, 0.84])


def test_a_file_gives_a_rigid_bike_with_no_motor_and_says_what_was_estimated(saved):
    with pytest.warns(DerivedParametersWarning, match="inertia of frame, fork.*drag_area_m2 = 0.8"):
        bike = load_bike(saved(MINE))
    angle = math.radians(70)
    assert bike.trail_m == pytest.approx((0.25 * math.cos(angle) - 0.04) / math.sin(angle))
    assert bike.front_spring_n_per_m is None and bike.most_assist_n_m == 0
    front_kg = (30 * 0.9 + 3 * 1.7 + 70 * 0.35 + 50 * 1.1) / 1.8 + 2
    assert bike.stance(50, rigid_tyres=True).load_n[1] == pytest.approx(9.81 * front_kg)


def test_a_motor_is_sized_from_a_spec_sheet_and_a_mid_drives_gears_help_it_climb(saved):
    hill, efficiencies = Route([(0, 0, 0), (1000, 0, 120)], 5.0), []
    for gears in (1, 3.5):
        bike = load_bike(
            saved(f"{MINE}most_assist_n_m: 85\ndrive: {{gear_range: {gears}, full_v: 54}}")
        )
        trip = route_range(bike, hill, 80)
        assert trip.pushed_m == 0 and trip.motor_wh > 0.65 * 188 * 9.81 * 120 / 3600
        efficiencies.append(trip.motor_wh / trip.battery_wh)
    assert 0.6 < min(efficiencies) <= max(efficiencies) < 0.85
    ungeared = route_range(bike.replace(drive=bike.drive.replace(gear_range=1)), hill, 80)
    assert ungeared.battery_wh > 1.15 * trip.battery_wh


def test_a_mid_drive_climbs_further_than_a_hub_motor_of_its_torque(saved):
    hill, motor = Route([(0, 0, 0), (1000, 0, 120)], 5.5), "most_assist_n_m: 100\nassist_ratio: 3.4"
    mid, hub = (
        route_range(load_bike(saved(f"{MINE}{motor}\ndrive: {{gear_range: {gears}}}")), hill, 50)
        for gears in (3.8, 1)
    )
    assert mid.range_m > hub.range_m and mid.time_s == pytest.approx(hub.time_s, rel=0.05)


def test_a_spec_sheets_amps_are_the_batterys(saved):
    text = f"{MINE}most_assist_n_m: 65\ndrive: {{full_v: 54.6, current_limit_a: 25}}"
    drive = load_bike(saved(text)).drive
    assert drive.battery_limit_a == 25 and drive.kt * drive.current_limit_a >= 65


def test_a_base_does_not_lend_its_motor_to_another_voltage_or_to_gears(saved):
    drive = "most_assist_n_m: 50\ndrive: {capacity_wh: 725, full_v: 42, gear_range: 3.8}"
    with pytest.warns(DerivedParametersWarning, match="kt = .*empty_v = 32.3"):
        based = load_bike(saved(f"base: long_john\n{drive}")).drive
    own = load_bike(saved(MINE.replace("0.33", "0.335") + drive)).drive
    assert (based.kt, based.empty_v) == pytest.approx((own.kt, own.empty_v), rel=0.02)


def test_a_base_lends_what_is_left_out(saved):
    saved("base: long_john\nrider:\n  mass_kg: 100\n", "heavy.yaml")
    bike = load_bike(
        saved("base: heavy.yaml\nfront_spring_n_per_m: none\ndrive: {capacity_wh: '750'}")
    )
    assert bike.rider.inertia_kg_m2[1] == pytest.approx(12) and bike.rider.centre_m == (0.33, 1.08)
    assert (bike.drive.capacity_wh, bike.drive.kt, bike.front_spring_n_per_m) == (750, 1.6, None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.8", "1800", r"bike.yaml:1: wheelbase_m must be from 0.3 to 6 metres"),
        ("deg: 70", "deg: 20", r":2: head_angle_deg must be from 30 .* horizontal"),
        ("mass_kg: 30", "mass: 30", r":7: there is no key 'mass' here. Did you mean mass_kg"),
        ("mass_kg: 30", "mass_kg: 30,5", r":7: in frame, mass_kg must be a number"),
        ("[0.9, 0.5]", "[900, 500]", r":8: in frame, centre_m\[0\] must be"),
        ("  centre_m: [0.9, 0.5]\n", "", r":6: frame lacks centre_m"),
        ("[-0.1, 0.6]", "[1.7, 0.6]", r":9: fork .* Measure it from that axle"),
        ("radius_m: 0.33", "radius_m: 0.66", r":4: .* the diameter"),
        ("rider: {mass_kg: 70, centre_m: [0.35, 1.1]}\n", "", "also needs rider"),
        ("cargo:", "trail_m: 0.05\ncargo:", "Keep one"),
        ("cargo:", "front_travel_m: 0.08\ncargo:", "also needs front_spring_n_per_m"),
        ("cargo:", "front_spring_n_per_m: 9000\ncargo:", "front_damper_n_s_per_m, front_travel_m"),
        ("cargo:", "base: longtail\nrear_spring_n_per_m: 26\ncargo:", r":12: .* 1 N/mm is 1000"),
        ("cargo:", "drive: {capacity_wh: 500}\ncargo:", "also needs most_assist_n_m"),
        ("cargo:", "most_assist_n_m: 60\ndrive: {kt: 2}\ncargo:", ":12: .* back-EMF"),
        ("cargo:", "base: long_john\nmost_assist_n_m: 85\ncargo:", ":12: .* at most 51.2"),
        ("cargo:", "most_assist_n_m: 60\ndrive: {capacity_wh: 14}\ncargo:", "V × Ah"),
        ("cargo:", "base: longtail\nfront_damper_n_s_per_m: 0.9\ncargo:", "in N·s/m"),
        ("[0.35, 1.1]", "[1.1, 0.35]", "only 0.35 m high"),
        ("cargo:", "tyre: nope.tir\ncargo:", r":11: tyre is 'nope.tir', and there is no such"),
        ("cargo:", "base: bike.yaml\ncargo:", "leads back"),
        ("cargo:", "motor_power_w: 250\ncargo:", ":11: .* write motor_peak_power_w"),
        ("cargo:", "most_assist_n_m: 65\ndrive: {kt: 0.12}\ncargo:", ":12: .* at the wheel"),
        ("cargo:", "rolling_resistance: 0.08\ncargo:", ":11: .* 0.008 on asphalt"),
        ("cargo:", "rear_spring_n_per_m: 450\ncargo:", ":11: .* 1 lb/in is 175"),
        ("cargo:", "rear_spring_n_per_m: 28000\ncargo:", "try rear_damper_n_s_per_m: 980"),
        ("[1.1, 0.5]", "[1.1, 0.16]", ":11: cargo reaches 0.04 m below the ground"),
        (MINE, "base: long_john\nwheelbase_m: 1.3", ":2: .* front wheel inside the cargo"),
        ("[0.35, 1.1]", "[-0.9, 1.1]", "front wheel lifts"),
    ],
)
def test_a_slip_in_a_bikes_file_is_named(saved, old, new, message):
    with pytest.raises(InputError, match=message):
        load_bike(saved(MINE.replace(old, new)))


def test_bicycle_parameters_files_load_in_each_of_their_forms(saved):
    text = "".join(f"{name} = {value}+/-0.01\n" for name, value in BENCHMARK.items())
    flat = "".join(f"{name}: {value}\n" for name, value in (BENCHMARK | {"v": 3, "yB": 0}).items())
    nested = "description: ours\nvalues:\n" + "".join(f"  {line}\n" for line in flat.splitlines())
    for path in (saved(text, "OursBenchmark.txt"), saved(flat, "a.yml"), saved(nested, "b.yml")):
        assert whipple(path).parameters == BENCHMARK
        assert load_bike(path).whipple().stable_speeds() == [pytest.approx((4.292383, 6.024262))]
    with pytest.raises(InputError, match=r"a.yml:\d+: The model is symmetric"):
        whipple(saved(flat.replace("yB: 0", "yB: 0.1"), "a.yml"))
    with pytest.raises(InputError, match="where cargo goes"):
        load_bike(BENCHMARK).whipple(10)


def test_a_riders_file_is_added_to_the_bicycle_that_its_name_gives(saved):
    rider = "mB = 15\nxB = 0.3\nyB = 0\nzB = -1.9\nIBxx = 1\nIByy = 1\nIBzz = 1\nIBxz = 0\n"
    path = saved(rider, "riders/Some/Parameters/SomeOursBenchmark.txt")
    with pytest.raises(InputError, match="describes a rider, but no bicycle"):
        whipple(path)
    text = "".join(f"{name} = {value}\n" for name, value in BENCHMARK.items())
    saved(text, "bicycles/Ours/Parameters/OursBenchmark.txt")
    expected = BENCHMARK | {"mB": 100, "zB": -1.05, "IBxx": 22.95, "IByy": 24.75, "IBzz": 3.8}
    assert whipple(path).parameters == pytest.approx(expected)


def gpx(points, tag="trkpt"):
    listed = "".join(
        f'<{tag} lat="{lat:.7f}" lon="{lon:.7f}">{"" if z is None else f"<ele>{z}</ele>"}</{tag}>'
        for lat, lon, z in points
    )
    return f'<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1">{listed}</gpx>'


def test_a_gpx_track_has_its_true_length_and_its_jitter_adds_no_hills(saved):
    rng, share = np.random.default_rng(1), np.linspace(0, 1, 3000)
    heights = 100 * share + rng.normal(0, 1, len(share))
    north = zip(45 + 0.1 * share + rng.normal(0, 2e-6, len(share)), 0 * share, heights, strict=True)
    route = load_route(saved(gpx(north), "north.gpx"))
    assert route.length_m == pytest.approx(11_113, rel=0.001)  # A degree at 45° is 111.13 km.
    assert (
        np.maximum(np.diff(route.points_m[:, 2]), 0).sum()
        < 0.12 * np.maximum(np.diff(heights), 0).sum()
    )

    across = [(60, 179.95, None), (60, -179.95, None)]
    with pytest.raises(InputError, match="no height"):
        load_route(saved(gpx(across, "rtept"), "east.gpx"))
    east = load_route(saved(gpx(across, "rtept"), "east.gpx"), level=True)
    assert east.points_m[-1, 0] == pytest.approx(5580, rel=0.001)  # And 55.80 km east at 60°.


def test_a_gap_between_a_tracks_parts_is_not_ridden(saved):
    point = '<trkpt lat="{}" lon="0"><ele>{}</ele></trkpt>'.format
    parts = (
        f"<trkseg>{point(at, z)}{point(at + 0.01, z)}</trkseg>" for at, z in ((45, 0), (46, 500))
    )
    with pytest.warns(UnusedKeysWarning, match="110.0. km of gaps"):
        route = load_route(saved(f"<gpx><trk>{''.join(parts)}</trk></gpx>", "two.gpx"))
    assert route.length_m == pytest.approx(2223, abs=2) and not np.ptp(route.points_m[:, 2])


@pytest.mark.parametrize(
    "text",
    [
        "x_m,y_m,z_m\n0,0,10\n1500,0,40.48",
        "X;Y;Height\n0;0;10\n1500;0;40,48",
        "Distance (km),Elevation (ft)\n0,0\n1.5,100",
    ],
)
def test_a_table_of_any_kind_gives_the_same_hill(saved, text):
    route = load_route(saved(text, "route.csv"))
    assert (route.length_m, np.ptp(route.points_m[:, 2])) == pytest.approx((1500, 30.48))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "distance,elevation\n0,0\n2,10", "unit of distance is not clear"),
        ("a.csv", "x,y,height (yd)\n0,0,0\n90,0,1", r"unit of height \(yd\)"),
        ("a.csv", "x,y,z\n0,0,0\n90,0,", "a.csv:3: height is ''"),
        ("a.csv", "lat,lon,ele\n52,4,0\n520,4,0", "a.csv:3: lat is '520'"),
        ("a.csv", "distance_m,ele\n0,0\n50,1\n20,1", "a.csv:4: the distance falls"),
        ("a.csv", "x,y\n0,0\n90,0", "no height"),
        ("a.csv", "a,b\n0,0\n1,1", "under the headings x_m"),
        ("a.gpx", "<gpx><trk>", "not valid GPX"),
        ("a.gpx", "<gpx><wpt lat='1' lon='1'/></gpx>", "no track or route"),
        ("a.gpx", gpx([(0, 0, 0), (50, 5, 0)]), "length"),
    ],
)
def test_a_slip_in_a_routes_file_is_named(saved, name, text, message):
    with pytest.raises(InputError, match=message):
        load_route(saved(text, name))


@pytest.mark.integration
def test_the_command_answers_a_designers_questions(mjc, saved, tmp_path):
    bike = saved(MINE + "most_assist_n_m: 40\ndrive: {capacity_wh: 500}\n", "<b>.yaml")
    route, page = saved("distance_km,elevation_m\n0,0\n2,40\n4,0", "hill.csv"), tmp_path / "a.html"
    words = ["bike", bike, "--route", route, "--out", page, "--json"]
    answers = json.loads(mjc(*words, stderr=subprocess.PIPE).stdout)
    assert [row["cargo (kg)"] for row in answers["Sag"]] == [0, 20, 40, 60, 80]
    assert answers["Range"][0]["range (km)"] > answers["Range"][-1]["range (km)"] > 10
    assert len(answers["Braking"]) == 4 and "estimates" in answers["notes"][0]
    assert "&lt;b&gt;" in page.read_text(encoding="utf-8")
    assert "from 8 to 70 km/h" in mjc("bike", bike, "--speed", "5.5", "--out", page).stdout
    assert "no effect without a FILE" in mjc("bike", "--route", route).stdout
