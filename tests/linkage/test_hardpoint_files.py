"""Hardpoints as teams really save them, and the command that reads them."""

import csv
import json
import re
import subprocess

import mujoco
import numpy as np
import pytest

from mjcourse.errors import InputError
from mjcourse.linkage import Axle, LinkageWarning, attach_corner, double_wishbone, load_linkage
from mjcourse.models import models_folder

YAML = (models_folder() / "linkages" / "double_wishbone.yaml").read_text()


def sheet(corner, header="name,x,y,z", scale=1000, flip=(1, 1, 1)):
    rows = [
        ",".join([name, *(f"{x:.6g}" for x in at * scale * flip)])
        for name, at in corner.hardpoints_m.items()
        if name != "strut_seat"
    ]
    return "\n".join([header, *rows]) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="front.csv", encoding="utf-8", **settings):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load_linkage(tmp_path / name, **settings)

    return read


def assert_same(first, second):
    travel = [-0.05, 0.05]
    for name in ("toe_deg", "camber_deg", "motion_ratio", "roll_centre_height_m"):
        np.testing.assert_allclose(
            *(getattr(one.sweep(travel), name) for one in (first, second)), atol=1e-9
        )


def test_the_kind_the_units_and_the_side_are_found_from_the_points(corner, read):
    assert_same(read(sheet(corner)), corner)
    right = read(sheet(corner, scale=1, flip=(1, -1, 1)))
    assert right.side == "right"
    assert_same(right, corner)


@pytest.mark.parametrize(
    "save",
    [
        lambda c: sheet(c, scale=1).replace(",", ";").replace(".", ","),
        lambda c: sheet(c, "Point,X (cm),Y (cm),Z [cm]", 100).replace(",", "\t"),
        lambda c: sheet(c, "name,x,y,z\n,[cm],[cm],[cm]", 100),
        lambda c: "# units: cm\n" + sheet(c, scale=100).replace("\n", "\r\n"),
        lambda c: (
            "Front corner v3,,,\n\n" + sheet(c).replace("tie_inner", "Steering,,,\ntie_inner")
        ),
        lambda c: sheet(c).replace("_", " ").title().replace("Centre", "Center").replace("-", "−"),
        lambda c: "".join(
            f"{n or 'no'},{row},{'ok' if n else 'remark'}\n"
            for n, row in enumerate(sheet(c).split())
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
def test_every_way_of_saving_a_sheet_gives_the_same_corner(wishbones, read, save):
    assert_same(read(save(wishbones), encoding="utf-16"), wishbones)


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (
            lambda c: sheet(c).replace("upper_ball", "uper_ball"),
            "lacks upper_ball.\n.* Did you mean",
        ),
        (lambda c: sheet(c).replace("shock_top,20,500,620\n", ""), "needs both shock_top and"),
        (
            lambda c: sheet(c).replace("-200,390,195", "180,380,190"),
            "lower_front and lower_rear coincide",
        ),
        (lambda c: sheet(c, scale=1 / 0.0254), "units are doubtful: the points span 17"),
        (lambda c: sheet(c, "name,x (m),y (m),z (m)"), "span 450 m.*Are they in mm"),
        (lambda c: sheet(c, "name,x (m),y (mm),z (mm)"), "mixes the units"),
        (lambda c: sheet(c).replace("760", '"1,060"'), "has 1,060 on line 10"),
        (
            lambda c: sheet(c).replace("720", "7two0"),
            r"csv:4: lower_ball\[1\] \(y\) must be a number",
        ),
        (lambda c: sheet(c) + "Tie Inner,1,400,200\n", "tie_inner is listed twice"),
        (lambda c: sheet(c, flip=(-1, 1, 1)), "x points forward"),
        (lambda c: sheet(c, flip=(1, 1, -1)), "z points up"),
        (lambda c: sheet(c, "name,long,lat,vert"), "needs the headings"),
        (lambda c: "# tyre_radius: 0.3\n" + sheet(c), "same units as the hardpoints"),
        (lambda c: "# spring_n_per_m: 35,000\n" + sheet(c), "no thousands separator"),
        (lambda c: sheet(c, "name,y,x,z"), "does not run along y"),
        (lambda c: "# tyre_radus: 300\n" + sheet(c), "Did you mean tyre_radius"),
    ],
)
def test_a_bad_sheet_is_named_with_its_fault(wishbones, read, save, message):
    with pytest.raises(InputError, match=rf"(?s)front\.(?=csv).*{message}"):
        read(save(wishbones))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[180, 380, 190]", "[180, 380,5, 190]", "write decimal points"),
        ("shock_on", "shock_onn", "Did you mean shock_on"),
        ("  upper_ball", "  lower_ball", "lower_ball is also set"),
        ("upright: 14.0", "upright: {mass_kg: 14}", "masses, upright: give a number"),
        ("14.0", "{mass_kg: 9, centre: [0, 0.7, 0.3], inertia_kg_m2: [1, 1, 1]}", "their units"),
        ("14.0", "{mass_kg: 9, centre: [0, 700, 300], inertia_kg_m2: [1e5, 1e5, 1e5]}", "kg·mm²"),
        ("units: mm", "units: furlongs", "no unit 'furlongs'"),
    ],
)
def test_a_bad_yaml_file_is_named_with_its_fault(read, old, new, message):
    with pytest.raises(InputError, match=rf"front\.yaml.*{message}"):
        read(YAML.replace(old, new), "front.yaml")


def test_yaml_declares_a_mechanism_of_ones_own_and_cad_masses(wishbones, read):
    frames = wishbones.mechanism.frames
    own = {
        "chassis": frames["chassis"],
        "rack": frames["rack"],
        "bodies": wishbones.mechanism.bodies,
        "rods": wishbones.mechanism.rods,
    }
    text = YAML.replace("shock_on: lower_arm", "").replace(
        "14.0", "{mass_kg: 9, centre: [0, 700, 300], inertia_kg_m2: [0.1, 0.1, 0.05]}"
    )
    corner = read(
        text + "".join(f"{key}: {json.dumps(value)}\n" for key, value in own.items()), "a.yaml"
    )
    assert_same(corner, wishbones)
    assert corner.mirrored().mass_properties("upright").centre_m == pytest.approx([0, -0.7, 0.3])


def test_an_origin_at_the_wheel_gets_a_warning_about_the_roll_centre(wishbones, read):
    shifted = wishbones.moved(
        **{name: at - (0, 0.76, 0.3) for name, at in wishbones.hardpoints_m.items()}
    )
    with pytest.warns(LinkageWarning, match="Set centre_y"):
        read(sheet(shifted))
    assert_same(read(sheet(shifted), centre_y=-760, tyre_radius=300), wishbones)


@pytest.mark.filterwarnings("error")
def test_what_depends_on_an_unknown_tyre_radius_is_withheld(wishbones, read):
    text = sheet(wishbones, scale=750)  # The wheel centre is 225 mm above z = 0.
    corner, expected = read(text).mirrored().mirrored(), wishbones.sweep(0.04)
    assert corner.sweep(0.03).toe_deg == pytest.approx(expected.toe_deg)
    for name in ("scrub_m", "trail_m", "roll_centre_height_m"):
        with pytest.warns(LinkageWarning, match="State `tyre_radius`"):
            assert np.isnan(getattr(corner.sweep(0.03), name)).all()
        assert name not in corner.sweep(0.03).columns()
        stated = getattr(read(text, tyre_radius=225).sweep(0.03), name)
        assert stated == pytest.approx(0.75 * getattr(expected, name))
    assert not double_wishbone(
        {name: at for name, at in corner.hardpoints_m.items() if "shock" not in name}
    ).has_tyre

    raised = {name: at + (0, 0, 0.075) for name, at in corner.hardpoints_m.items()}
    assert not corner.moved(**raised).has_tyre

    axle = Axle(corner, "front", 2.0, 0.4, brake_share=0.7, drive_share=1.0)
    assert np.isfinite(axle.anti_squat_percent())  # Half-shafts act at the wheel centre.
    spec = mujoco.MjSpec.from_string('<mujoco><worldbody><body name="car"/></worldbody></mujoco>')
    for needs_it in (
        axle.anti_dive_percent,
        lambda: axle.ackermann_percent(0.01),
        lambda: attach_corner(spec, "car", corner, "fl", wheel_mass_kg=10),
    ):
        with pytest.raises(InputError, match="needs the tyre's radius"):
            needs_it()


def test_the_command_gives_the_other_curves_without_a_tyre_radius(mjc, wishbones, tmp_path):
    (tmp_path / "front.csv").write_text(sheet(wishbones, scale=750))
    car = ("--axle", "front", "--wheelbase", "2000", "--cg-height", "400", "--brake-share", "0.7")
    out = ("--out", str(tmp_path / "out"), "--json")
    found = json.loads(mjc("linkage", str(tmp_path / "front.csv"), *car, *out).stdout)
    assert found["design"]["kpi_deg"] == pytest.approx(wishbones.sweep().kpi_deg[0])
    assert "scrub_m" not in found["design"] and not found["axle"]
    assert sum("tyre_radius" in note for note in found["notes"]) == 3
    assert not re.search(r"\bnan\b", (tmp_path / "out" / "animation.svg").read_text())


def test_a_front_multi_link_with_x_reversed_is_refused(read):
    rear = load_linkage("multi_link")
    leading = {name: at * (-1, 1, 1) for name, at in rear.hardpoints_m.items()}
    front = rear.moved(**{name: at - (0.1 * (at[2] - 0.3), 0, 0) for name, at in leading.items()})
    assert front.sweep().caster_deg[0] > 4
    assert_same(read(sheet(front), axle="front"), front)
    reversed_x = sheet(front, flip=(-1, 1, 1))
    with pytest.raises(InputError, match=r"caster is negative.*`axes: rearward left up`"):
        read(reversed_x, axle="front")
    with pytest.raises(InputError, match="suggest `axes: rearward left up`"):
        read(reversed_x, axes="rearward right up", side="left")
    assert_same(read(reversed_x, axes="rearward left up"), front)
    # The same file is a valid rear corner, so without an axle it still opens.
    assert read(reversed_x, axle="rear").sweep().caster_deg[0] < -4
    with pytest.warns(LinkageWarning, match="State `axle`"):
        read(reversed_x)


def test_the_command_writes_its_files_and_spares_the_users(mjc, wishbones, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a&b.csv").write_text(sheet(wishbones))
    result = mjc(
        "linkage",
        "a&b.csv",
        "--travel",
        "-30",
        "50",
        "--clearance",
        "5",
        "--json",
        stderr=subprocess.PIPE,
    )
    report, folder = json.loads(result.stdout), tmp_path / "_build" / "a&b_csv"
    assert [check["status"] for check in report["checks"]] == ["passed"] * 3 + ["not made"]
    rows = list(csv.DictReader((folder / "curves.csv").read_text().splitlines()))
    assert float(rows[0]["toe_deg"]) == pytest.approx(wishbones.sweep(-0.03).toe_deg[0])
    assert (
        float(rows[-1]["rack_m"]) == 0.04 and "<animate" in (folder / "animation.svg").read_text()
    )
    assert "<h1>a&amp;b.csv" in (folder / "report.html").read_text(encoding="utf-8")

    (tmp_path / "curves.csv").write_text("mine")
    assert "curves.csv exists already" in mjc("linkage", "a&b.csv", "--out", ".").stdout
    too_far = mjc("linkage", "a&b.csv", "--travel", "-300", "50")
    assert too_far.returncode == 2 and "-220.9 to 273.4 mm" in too_far.stdout
