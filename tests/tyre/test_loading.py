import json
import re

import pytest

from mjcourse.errors import InputError
from mjcourse.tyre import SimpleTyre, load_tir, load_tyre

SYNTHETIC = load_tir("synthetic_car")
TEXT = SYNTHETIC.path.read_text(encoding="utf-8")


def edited(text=TEXT, **values):
    for key, value in values.items():
        text, count = re.subn(rf"(?m)^{key} .*", "" if value is None else f"{key} = {value}", text)
        assert count == 1
    return text


def line_of(key):
    return 1 + next(n for n, line in enumerate(TEXT.split("\n")) if line.startswith(f"{key} "))


@pytest.fixture
def load(tmp_path):
    def load(content, name="Zoë's tyre.tir"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_tyre(path)

    return load


AS_SAVED = {
    "CRLF and a BOM": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "Windows-1252": f"$ 20 °C\n{TEXT}\x1a".encode("cp1252"),
    "lower case and tabs": TEXT.lower().replace("   ", "\t"),
    "! comments": TEXT.replace("$", "!"),
    "double quotes": TEXT.replace("'", '"'),
    "typeset": TEXT.replace("= -", "=\N{NO-BREAK SPACE}\N{MINUS SIGN}").replace("'", "’"),
    "Fortran's exponent": edited(FNOMIN="4.0D+03"),
    "a $ in quotes": edited(FILE_TYPE="'a$b' $ it's a comment"),
    "tables and prose": f"[SHAPE]\n{{radial width}}\n1.0 0.0\n(COMMENTS)\n'made by x = y'\n{TEXT}",
    "no sections": re.sub(r"(?m)^\[.*", "", TEXT),
    "only [UNITS]": re.sub(r"(?m)^\[(?!UNITS).*", "", TEXT),
    "a key with no value": f"{TEXT}\nPKY5 =\nPKY4 = 2.0\n[INERTIA]\nMASS = 9.3",
    "no version": edited(FITTYP=None),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_tools_and_editors_save_it_is_the_same_tyre(load, content):
    tyre = load(content)
    assert (tyre.coefficients, tyre.version) == (SYNTHETIC.coefficients, "6.1")


@pytest.mark.parametrize(
    ("length", "m", "force", "newtons", "pressure", "pascals"),
    [
        ("'mm'", 1e-3, "'kN'", 1e3, "", 1e9),
        ("'Inches'", 0.0254, "'pound_force'", 4.4482216152605, "PRESSURE = 'bar'", 1e5),
    ],
)
def test_units_are_converted(load, length, m, force, newtons, pressure, pascals):
    text = edited(
        LENGTH=length,
        FORCE=f"{force}\n{pressure}",
        ANGLE="'degrees'",
        UNLOADED_RADIUS=0.32 / m,
        FNOMIN=4000 / newtons,
        FZMAX=12000 / newtons,
        INFLPRES=230000 / pascals,
        NOMPRES=230000 / pascals,
    )
    assert dict(load(text).coefficients) == pytest.approx(dict(SYNTHETIC.coefficients))


def test_a_5_2_file_ignores_what_only_6_1_has(load):
    old = edited(FITTYP=None, LONGVL="1\nPROPERTY_FILE_FORMAT = 'PAC2002'")
    case = (4000.0, 0.0, 0.05, 0.05)
    assert load(old).version == "5.2"
    assert load(edited(old, PKY4=1.5, PKY6=-3)).forces(*case) == load(old).forces(*case)


@pytest.mark.parametrize(
    ("key", "value", "complaint"),
    [
        ("PCY1", "1,35", "decimal point"),
        ("PCY1", "1.35 shape", "not a number"),
        ("PDX1", "nan", "not a number"),
        ("PDX1", "1e999", "finite number"),
        ("FNOMIN", "0", "must be above 0"),
        ("PKX1", "-20", "must be above 0"),
        ("INFLPRES", "2.2", "in the same unit"),
        ("PKY2", "0", "must not be 0"),
        ("FORCE", "'stone'", "not a known unit"),
        ("FITTYP", "70", "not a supported model"),
    ],
)
def test_a_refusal_names_the_file_the_line_and_the_key(load, key, value, complaint):
    with pytest.raises(InputError, match=rf"tyre\.tir:{line_of(key)}: {key} .*{complaint}"):
        load(edited(**{key: value}))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (
            TEXT.replace("PEY2               =", "PEY2"),
            f":{line_of('PEY2')}: expected `NAME = value`",
        ),
        (f"{TEXT}PDY1 = 0.8\n", f"PDY1 is also set, to 1.0, on line {line_of('PDY1')}"),
        (TEXT[: TEXT.index("[LATERAL")], "lacks PCY1, PDY1, PKY1, PKY2"),
        ("", "Is it a tyre property file"),
        (bytes(range(256)), "Is it a tyre property file"),
        ("\n" * 60_000, "more than 50,000 lines"),
    ],
    ids=["damaged", "repeated", "cut short", "empty", "binary", "long"],
)
def test_a_broken_file_is_explained(load, content, complaint):
    with pytest.raises(InputError, match=complaint):
        load(content)


def test_a_yaml_part_holds_either_kind(load, tmp_path):
    assert load("E_long: 0\nFz_nominal: 3e3\n", "a.yaml") == SimpleTyre(E_long=0, Fz_nominal=3000)
    load(edited(PDY1=0.7), "own.tir")
    assert load("backend: mf2002\ntir_path: own.tir\n", "b.yaml").coefficients["PDY1"] == 0.7
    with pytest.raises(InputError, match=r"c\.yaml:2: backend must be"):
        load("B_lat: 8\nbackend: lugre\n", "c.yaml")
    with pytest.raises(InputError, match=r"d\.yaml:2: tir_path has no effect"):
        load("B_lat: 8\ntir_path: own.tir\n", "d.yaml")


def test_the_command_summarises_and_draws(mjc, tmp_path):
    path = tmp_path / "a $b$ [c].tir"
    path.write_text(edited(PCX1=0.9, PKY1=19, RBY1=0), encoding="utf-8")
    said = " ".join(mjc("tyre", path, cwd=tmp_path).stdout.split())
    assert all(part in said for part in ("MF 6.1", "no peak", "against ISO", "no combined-slip"))
    report = json.loads(mjc("tyre", path, "--json", "--load", 3000, cwd=tmp_path).stdout)
    assert report["cases"][1]["load_n"] == 3000 and report["cases"][1]["kappa_drive"] is None
    assert (tmp_path / "_build" / "a $b$ [c].png").read_bytes().startswith(b"\x89PNG")


def test_the_command_cannot_draw_over_its_input(mjc, tmp_path):
    path = tmp_path / "a.tir"
    path.write_text(TEXT, encoding="utf-8")
    assert mjc("tyre", path, "--out", path).returncode == 2
    assert path.read_text(encoding="utf-8") == TEXT
    assert "synthetic_car" in mjc("tyre", "missing.tir").stdout
