import csv
import io
import warnings
from datetime import date, datetime

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.errors import InputError, UnusedKeysWarning
from mjcourse.io.csv_writer import csv_text
from mjcourse.io.tables import parse_sheet, read_sheet

TABLE = [["Student ID", "name"], ["007", "O'Neil, Zoë"], ["8", 'two\n"lines"'], ["9", ""]]
TEXT = st.text(st.sampled_from("=+-@'\",;|\t\n a1é"), max_size=6)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_a_table_as_spreadsheets_save_it(tmp_path, separator, encoding):
    path = tmp_path / "class.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(TABLE)
    sheet = read_sheet(path)
    assert [[*row.values()] for _, row in sheet.rows] == TABLE[1:]
    assert [line for line, _ in sheet.rows] == [2, 3, 5]
    assert sheet.column("email", "student_id") == "Student ID"
    assert sheet.column("email") is None


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nid;name\n007;Ann\n",
        "Physics 101,\n,\nid,name\n\n007,Ann\n,\n",
        "Physics 101, autumn\n\nid;name\n007;Ann\n",
        'id, name\r="007", Ann\xa0',
        "id,name\n007,Ann,,\n",
        "```csv\nid,name\n007,Ann\n```\n",
    ],
)
def test_titles_blank_rows_and_padding_change_nothing(text):
    assert [row for _, row in parse_sheet(text, "a").rows] == [{"id": "007", "name": "Ann"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n", "a.csv is empty"),
        ("PK\x03\x04\0\0x", "save it as CSV"),
        ("id,name\n1,Lee, Ann\n", "a.csv:2: there are 3 cells"),
        ('id,name\n1,"Ann\n2,Bob\n', "a.csv:2: a double quote"),
        ("id,ID\n1,2\n", "a.csv:1: two columns"),
    ],
)
def test_a_bad_file_names_the_place(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_sheet(text, "a.csv").column("id")


def test_text_is_protected_and_numbers_are_not():
    row = ["=1+1", "-x", "\rx", "O'Neil", -1.5, 0.1 + 0.2, 3.0, None]
    assert csv_text([row]) == "'=1+1,'-x,\"'\rx\",O'Neil,-1.5,0.3,3,\n"


@given(st.lists(TEXT, min_size=1, max_size=4))
def test_no_cell_is_a_formula_and_reading_gives_it_back(texts):
    text = csv_text([["id", "text"], *enumerate(texts)])
    cells = [row[1] for row in csv.reader(io.StringIO(text))][1:]
    assert len(cells) == len(texts)
    assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in cells)
    read = [row["text"] for _, row in parse_sheet(text, "a").rows]
    assert read == [text.strip() for text in texts]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Łukasz", "cp1250"), ("Иван", "cp1251"), ("Zoë", "cp1252"), ("李明", "gbk")],
)
def test_a_name_is_never_garbled(tmp_path, name, encoding):
    (tmp_path / "a.csv").write_bytes(f"id,name\n1,{name}\n".encode(encoding))
    with pytest.raises(InputError, match=r"a\.csv:2: .*CSV UTF-8"):
        read_sheet(tmp_path / "a.csv")


def workbook(path, rows, formats=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, form in dict(formats).items():
        book.active[cell].number_format = form
    book.create_sheet("empty")
    book.save(path)
    return book


def test_a_workbook_reads_as_its_cells_show(tmp_path):
    rows = [
        ["Physics 101"],
        [],
        ["id", "name", "day", "time", "share", "x"],
        [7, "O'Neil; Zoë", date(2027, 3, 4), datetime(2027, 3, 4), 0.85, -0.125],
        [20271234567, "-"],
    ]
    workbook(tmp_path / "a.xlsx", rows, {"A4": "000", "E4": "0%"})
    sheet = read_sheet(tmp_path / "a.xlsx")
    assert sheet.titles == {1: "Physics 101"}
    assert sheet.records == [
        (4, ["007", "O'Neil; Zoë", "2027-03-04", "2027-03-04 00:00:00", "85%", "-0.125"]),
        (5, ["20271234567", "-", "", "", "", ""]),
    ]


def test_a_workbook_that_is_not_one_plain_table_is_refused(tmp_path):
    path = tmp_path / "a.xlsx"
    book = workbook(path, [["x", "y"], [1, "=A2+1"]])
    with pytest.raises(InputError, match="formula in B2 has no saved result"):
        read_sheet(path)
    book.active["B2"], book["empty"]["A1"] = 2, "notes"
    book.save(path)
    with pytest.warns(UnusedKeysWarning, match="no table, and are not used: empty"):
        assert read_sheet(path).headings == ["x", "y"]
    book["empty"].append(["x", "y"])
    book["empty"].append([3, 4])
    book.save(path)
    with pytest.raises(InputError, match="one sheet with a table, and has Sheet, empty"):
        read_sheet(path)
    book["empty"].sheet_state = "hidden"
    book.save(path)
    assert read_sheet(path, numeric=True).numeric_columns() == {"x": [1], "y": [2]}
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="damaged"):
        read_sheet(path)


@given(
    st.lists(st.tuples(*[st.floats(-1e9, 1e9)] * 3), min_size=1, max_size=30),
    st.sampled_from([", ", ",", ";", "\t", " ", "|"]),
)
def test_what_numpy_saves_is_read_back(rows, separator):
    text = io.StringIO()
    np.savetxt(text, rows, delimiter=separator, header=separator.join("xyz"))
    columns = parse_sheet(text.getvalue(), "a", numeric=True).numeric_columns()
    assert list(zip(*(columns[name] for name in "xyz"), strict=True)) == rows


def settings_above(line):
    sheet = parse_sheet(f"{line}\nx;y\n1;2\n", "a", numeric=True)
    return sheet.settings(["arm_mass"], lambda key: key.lower().replace(" ", "_"))


@pytest.mark.parametrize(
    "line",
    [
        "# arm_mass: 0.2",
        "arm_mass: 0.2",
        "Arm mass = 0,2;;",
        '#arm_mass: 0.2 # a 10" arm',
        "# arm_mass;0,2",
    ],
)
def test_a_setting_above_the_headings_is_read(line):
    assert settings_above(line) == {"arm_mass": 0.2}


@pytest.mark.parametrize("line", ["arm mass 0.2", "# arm mass 0.2 kg", "# arm_mas: 0.2"])
def test_what_is_nearly_a_setting_is_refused(line):
    with pytest.raises(InputError, match=r"a:1: .*Did you mean arm_mass"):
        settings_above(line)


def test_what_is_not_used_is_reported():
    for line in ("Run of Tuesday", "# colour: 3"):
        with pytest.warns(UnusedKeysWarning, match=f"a:1: '{line}' is not used"):
            assert settings_above(line) == {}
    with warnings.catch_warnings(action="error"):
        assert settings_above("# Recorded by Ann, on the second bench") == {}
    sheet = parse_sheet("Physics\nid,,note,blank\n1,2,3,\n", "a")
    with pytest.warns(UnusedKeysWarning, match="a:1: 'Physics' is read as a title"):
        sheet.report_titles()
    with pytest.warns(UnusedKeysWarning, match=r"not used: column 2, note\.$"):
        sheet.report_unused_columns(["id"])
