"""Logs as people record and save them."""

import dataclasses
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.errors import InputError
from mjcourse.servo import Log, ServoWarning, read_log, read_logs, write_log
from mjcourse.servo.log import COLUMNS, CONDITIONS


def ramp(timestamp):
    return Log(
        motor="xl330",
        mass=0.25,
        length=0.1,
        kp=200,
        vin=7.4,
        trajectory="ramp",
        timestamp=timestamp,
        position=0.5 * timestamp,
        goal_position=-timestamp,
        speed=np.zeros_like(timestamp),
        torque_enable=np.arange(len(timestamp)) < 20,
    )


LOG = ramp(np.cumsum(np.random.default_rng(0).uniform(0.003, 0.007, 40)))


def assert_same(read, written=LOG, but=()):
    for name in {*COLUMNS, *CONDITIONS} - {*but}:
        np.testing.assert_array_equal(getattr(read, name), getattr(written, name), name)


@pytest.fixture
def saved(tmp_path):
    """Write the log, edit its text, and give the path."""

    def save(suffix, edit=str, encoding="utf-8"):
        path = tmp_path / f"swing{suffix}"
        write_log(LOG, path)
        path.write_bytes(edit(path.read_text()).encode(encoding))
        return path

    return save


def as_columns(text):
    lines = text.splitlines()
    notes = dict(line[2:].split(": ") for line in lines if line[0] == "#")
    head, *rows = lines[len(notes) :]
    return "\n".join(
        [f"{head},{','.join(notes)}", *(f"{row},{','.join(notes.values())}" for row in rows)]
    )


@pytest.mark.parametrize(
    ("suffix", "edit", "encoding"),
    [
        (".json", str, "utf-8"),
        (".JSON", lambda text: json.dumps(json.loads(text), indent=1), "utf-16"),
        (".csv", str, "utf-8-sig"),
        (".csv", as_columns, "utf-8"),
        (".csv", lambda text: text.replace("vin:", "vin (V):").replace("kp: ", "kp,"), "utf-8"),
        (".csv", lambda text: text.replace("timestamp", "# timestamp"), "utf-8"),
        (".csv", lambda text: "Left knee,,,\nsecond try\n" + text, "utf-8"),
        (".csv", lambda text: "sep=;\n" + text.replace(",", ";").replace(".", ","), "cp1252"),
        (".tsv", lambda text: text.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (".csv", lambda text: text.replace(",", "  "), "utf-8"),
        (".csv", lambda text: text.replace("\n", ",,\n\n").replace("True", "1"), "utf-8"),
        (
            ".csv",
            lambda text: re.sub(r"[^,\n]+", lambda cell: f'"{cell[0].replace(".", ",")}"', text),
            "utf-8",
        ),
        (
            ".csv",
            lambda text: text.replace(
                "timestamp,position,goal_position", "Time (s), Position [rad], Goal Position"
            ),
            "utf-8",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
def test_every_way_of_saving_gives_the_same_log(saved, suffix, edit, encoding):
    source = ".json" if suffix.lower() == ".json" else ".csv"
    path = saved(source, edit, encoding)
    assert_same(read_log(path.rename(path.with_suffix(suffix))))


def test_options_fill_in_only_what_the_file_lacks(saved):
    path = saved(".csv", lambda text: text.replace("# mass: 0.25\n", ""))
    with pytest.raises(InputError, match=r"does not give mass.*--mass"):
        read_log(path)
    with pytest.warns(ServoWarning, match="kp of 999 is not used"):
        assert_same(read_log(path, mass=0.25, kp=999))


def test_a_processed_log_needs_no_timestamps_and_is_not_resampled(tmp_path):
    rows = [{"position": n / 100, "goal_position": 0, "torque_enable": n / 19} for n in range(20)]
    contents = {"motor": "mx64", "mass": 1, "length": 0.1, "kp": 8, "dt": 0.004, "entries": rows}
    (tmp_path / "a.json").write_text(json.dumps(contents))
    with pytest.warns(ServoWarning, match="no vin, 15 V is taken"):
        log = read_log(tmp_path / "a.json")
    assert log.processed() is log and (log.dt, log.vin, log.torque_enable.sum()) == (0.004, 15, 10)


@given(st.integers(0, 1000), st.floats(0, 1))
def test_resampling_interpolates_angles_and_holds_the_switch(seed, start):
    raw = ramp(start + np.cumsum(np.random.default_rng(seed).uniform(0.002, 0.009, 50)))
    even = raw.processed()
    times = even.timestamp + raw.timestamp[0]
    np.testing.assert_allclose(np.diff(times), 0.005)
    np.testing.assert_allclose(even.position, 0.5 * times, atol=1e-8)
    np.testing.assert_array_equal(even.torque_enable, times < raw.timestamp[20])
    assert -1e-8 <= raw.timestamp[-1] - times[-1] < 0.005 and even.processed() is even


def with_entry(**changes):
    def edit(text):
        contents = json.loads(text)
        for name, change in changes.items():
            for entry in contents["entries"][7:]:
                entry[name] = change(entry[name])
        return json.dumps(contents)

    return edit


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (with_entry(position=lambda _: np.nan), "entries[7]: position is NaN, as in 32 more rows"),
        (with_entry(position=lambda _: None), "entries[7]: position is missing"),
        (with_entry(goal_position=lambda _: "up"), "entries[7]: goal_position cannot be 'up'"),
        (with_entry(timestamp=lambda t: t - 0.02), "entries[7]: time runs backwards"),
        (with_entry(timestamp=lambda _: 0.04), "entries[8]: the time 0.04 s is repeated"),
        (with_entry(timestamp=lambda t: t + 0.1), "entries[7]: there is a gap of 10"),
        (with_entry(timestamp=lambda t: t * 1000), "Give them in seconds"),
        (with_entry(position=lambda _: 2048), "entries[7]: position is 2048, which is over two"),
        (with_entry(torque_enable=lambda _: 2), "entries[7]: torque_enable must be true or false"),
        (lambda text: text.replace("0.25", "250", 1), "Give the masses in kg"),
        (lambda text: text.replace("7.4", "74", 1), "Give it in volts"),
        (lambda text: text.replace("speed", "speed (rpm)"), "but no speed"),
        (lambda text: text.replace("torque_enable", "torque_enabled"), "but no torque_enable"),
        (lambda text: text.replace("entries", "rows"), 'a log needs "entries"'),
        (lambda text: text.replace('"kp"', '"mass"'), "'mass' is set twice"),
        (lambda text: text[:500], "end of the file missing"),
        (lambda text: "[" * 100_000, "nested too deeply"),
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
def test_a_bad_log_is_named_with_its_row(saved, edit, message):
    with pytest.raises(InputError, match=r"swing\.json: ") as raised:
        read_log(saved(".json", edit))
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.replace(str(LOG.position[3]), "nan"), ":12: position is NaN"),
        (lambda text: text.replace(str(LOG.position[3]), ""), ":12: position is missing"),
        (lambda text: text.replace(str(LOG.position[3]), '"1,5"'), "Use one decimal mark"),
        (lambda text: text.replace(".", ","), ":9: there are 9 cells under the 5 headings"),
        (
            lambda text: text.replace("speed", "position"),
            ":8: two columns have the heading position",
        ),
        (lambda text: as_columns(text).replace(",200.0,", ",400.0,", 1), ":3: kp changes"),
        (lambda text: text.replace(",position", ",position (deg)"), "but no position"),
        (lambda text: text.replace(str(LOG.timestamp[3]), "#REF!"), ":12: timestamp cannot be"),
        (lambda text: "# mass: 3\n" + text, ":3: mass was given before, as 3"),
        (lambda text: "PK\0\3" + text, "save it as CSV"),
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
def test_a_bad_csv_is_named_with_its_line(saved, edit, message):
    with pytest.raises(InputError, match=r"swing\.csv") as raised:
        read_log(saved(".csv", edit))
    assert message in str(raised.value)


def test_a_folder_gives_each_log_once_and_names_every_bad_one(tmp_path):
    for name in ("a.json", "b.csv"):
        write_log(LOG, tmp_path / name)
    for clutter in ("._a.json", "notes.txt"):
        (tmp_path / clutter).write_text("not a log")
    with pytest.warns(ServoWarning) as heard:
        assert [log.name for log in read_logs([tmp_path, tmp_path / "a.json"])] == ["a", "b"]
    assert "notes.txt" in str(heard[0].message) and "count twice" in str(heard[1].message)
    (tmp_path / "notes.txt").unlink()
    for name in ("c.json", "d.csv"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=r"2 of the 4 logs.*\n.*c\.json.*\n.*d\.csv"):
        read_logs(tmp_path)


def test_a_trajectorys_name_stays_text_in_a_spreadsheet(tmp_path):
    write_log(dataclasses.replace(LOG, trajectory="x,=1+1\n@y"), tmp_path / "a.csv")
    assert "=" not in (tmp_path / "a.csv").read_text()
    assert_same(read_log(tmp_path / "a.csv"), but=["trajectory"])
