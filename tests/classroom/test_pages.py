import gc
import math
import re
import sys
import weakref
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mjcourse.classroom.export.pages import ClassPage, feedback_html
from mjcourse.classroom.export.pages.svg_plots import plots
from mjcourse.classroom.marks import Hold, StudentMark
from mjcourse.classroom.similarity.pairs import ExcerptLine, SimilarPair
from mjcourse.classroom.submission_records import UnmatchedFile
from mjcourse.grading.diagnosis.mistakes import patched_solutions
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.results import Hint, Outcome
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.failures import Curves
from mjcourse.units.shell_commands import install_command

MARK = StudentMark("zoe", "Zoë O'Neil", "p01", 7.5, 10, "graded", "Two tests failed.")
PASS = Outcome("test_easy", "An easy test", 2, extension=False, passed=True)
FAIL = Outcome("test_hard", "A hard test", 3, extension=False, passed=False, message="It is off.")
HINT = Hint("a wrong sign", "Which way is up?", "0.2")


class Page(HTMLParser):
    """What a reader sees of a page, and what it is built from."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.ids, self._pieces = [], [], set(), []
        self.feed(html.encode().decode())
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        self.tags.append((tag, *values))
        self.links += [values["href"]] if tag == "a" else []
        self.ids.add(values.get("id"))
        self._pieces.append(" " if tag in ("td", "span") else "")

    def handle_data(self, data):
        if self.lasttag != "style":
            self._pieces.append(data)


@pytest.fixture(scope="module")
def unit(repository):
    return repository.unit("p01")


def class_page(unit, students, pairs=(), strays=(), remarks=()):
    page = ClassPage(unit)
    for mark, outcomes in students:
        page.add(mark, outcomes, f"feedback/{mark.student}.html")
    return page.html(pairs, strays, remarks)


def test_a_real_mistake_is_explained_drawn_and_hinted_at_once(unit):
    mistake, text = next(made for made in patched_solutions(unit) if "point mass" in made[0].name)
    outcomes = check(unit, Settings(text=text, extensions=True)).outcomes
    page = Page(feedback_html(unit, replace(MARK, notes=("Two days late.",)), outcomes))
    for words in ("7.5 out of 10", MARK.reason, "Two days late.", "check p01 --seeds 20"):
        assert words in page.text
    for outcome in outcomes:
        assert outcome.title in page.text
        assert " ".join(outcome.message.split()) in page.text and outcome.call in page.text
    assert sum(bool(outcome.hint) for outcome in outcomes) > 1
    assert page.text.count(mistake.hint) == 1
    panels = sum(len(outcome.curves.columns) + 1 for outcome in outcomes if outcome.curves)
    assert page.tags.count(("figure",)) == panels > 0
    assert {link.removeprefix("#") for link in page.links} <= page.ids


def test_nothing_is_said_twice(unit):
    first = replace(FAIL, printed="chatter", notes=["A cell was skipped."])
    outcomes = [first, first, replace(first, message="It is far off.")]
    text = Page(feedback_html(unit, MARK, outcomes)).text
    for words in ("It is off.", "far off", "chatter", "was skipped", "same reason as test 1"):
        assert text.count(words) == 1


def test_the_page_says_which_seed_its_numbers_come_from(unit):
    assert "use the public seed" in Page(feedback_html(unit, MARK, [FAIL])).text
    assert "public seed" not in Page(feedback_html(unit, MARK, [FAIL], "private")).text


def test_no_score_is_not_shown_as_a_zero(unit):
    text = Page(feedback_html(unit, replace(MARK, score=None, status="error"), [])).text
    assert "No mark yet" in text
    assert "out of" not in text
    assert "Well done" not in text


def test_the_evidence_for_a_hold_comes_first_and_is_the_instructors_alone(unit):
    hold = Hold("Sam's folder is unmatched.", "Add this:", "zoe,p01,0")
    mark = replace(MARK, score=None, status="review", reason=hold.evidence, hold=hold)
    assert "Sam" not in feedback_html(unit, mark, [PASS])
    text = Page(class_page(unit, [(mark, [])], remarks=["A remark."])).text
    assert text.index("Sam's folder") < text.index("zoe,p01,0") < text.index("A remark.")


def both_pages_full_of(unit, text):
    mark = StudentMark(text, text, "p01", 1, 10, "crashed", text, (f"{text}.",), origin=text)
    curves = Curves({text: text}, 0.1, text, 1e-3, [[0], [1]], [[0], [2]])
    hint = Hint(text, text, "0.1")
    outcome = Outcome("t", text, 1, False, False, text, text, text, [f"{text}!"], hint, curves)
    lines = [ExcerptLine(text, matches=True), ExcerptLine(text, matches=False)]
    pairs = [SimilarPair(text, "other", 1, ((text, 1),), ((lines, lines),))]
    held = replace(mark, student="held", team=text, file=text, hold=Hold(text, text, text))
    overview = class_page(
        unit, [(mark, [outcome]), (held, [])], pairs, [UnmatchedFile(text, text)], [text]
    )
    return feedback_html(unit, mark, [outcome]), overview


@given(st.text(st.sampled_from("<>&\"'/=! -bscript{}%\0\x1b\u202e\ud800é")))
@example("</title></pre></svg><script>alert(1)</script>")
@example('" onmouseover="alert(1)')
def test_whatever_a_student_writes_stays_text(unit, text):
    pages = both_pages_full_of(unit, f"x{text}")
    for html, plain in zip(pages, both_pages_full_of(unit, "x"), strict=True):
        assert Page(html).tags == Page(plain).tags
        assert not re.search("[\0\x1b\u202e]", html)
        assert "<script" not in html


@pytest.mark.parametrize("name", ["<b>", "=1+1", "Zoë O'Neil", "李 &amp; 王"])
def test_odd_names_read_as_they_were_written(unit, name):
    for html in both_pages_full_of(unit, name):
        assert name in Page(html).text


def test_a_link_to_feedback_is_always_a_path(unit):
    page = ClassPage(unit)
    for n, href in enumerate(["javascript:x", "feedback/a #1.html", "feedback/Zo%C3%AB.html"]):
        page.add(replace(MARK, student=str(n)), [], href)
    links = Page(page.html([], [], [])).links
    assert links[-3:] == ["javascript%3Ax", "feedback/a%20%231.html", "feedback/Zo%C3%AB.html"]


def read_back(plot):
    """The lines of a plot in the units of its axes, as someone would read them off the ticks."""
    svg = ElementTree.fromstring(str(plot.svg))
    across, up, lines = svg.findall("g")
    digits = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")

    def scale(places, labels):
        values = [float(re.sub("^10(?=[^0-9.])", "1e", text).translate(digits)) for text in labels]
        return np.poly1d(np.polyfit(places, np.log10(values) if is_log(labels) else values, 1))

    def is_log(labels):
        return any("⁻" in text for text in labels)

    x = scale([float(tick.get("x")) for tick in across[:-1]], [tick.text for tick in across[:-1]])
    heights = [float(y) for y in re.findall(r" (\d+)H", svg.find("path").get("d"))]
    y = scale(heights, [tick.text for tick in up])
    points = [np.array(re.findall(r"(\d+),(\d+)", line.get("points")), float) for line in lines]
    return [(x(xy[:, 0]), y(xy[:, 1])) for xy in points]


@pytest.mark.parametrize(("h", "stride", "end"), [(0.04, 1, 2), (None, 6, 300)])
def test_a_plot_can_be_read_off_its_axes(h, stride, end):
    expected = 3 * np.cos(np.linspace(0, 5, 51))
    gap = np.geomspace(1e-6, 1, 51)
    rows = [values[:, None].tolist() for values in (expected + gap, expected)]
    values, gaps = plots(Curves({"x": "m"}, h, "MuJoCo", 1e-5, *rows, stride))
    (time, theirs), (_, yours) = read_back(values)
    assert [name for _, name in values.legend] == ["MuJoCo", "yours"]
    np.testing.assert_allclose(time, np.linspace(0, end, 51), atol=end / 300)
    np.testing.assert_allclose([theirs, yours], [expected, expected + gap], atol=0.03)
    (_, powers), (_, allowed) = read_back(gaps)
    np.testing.assert_allclose([*powers, *allowed], [*np.log10(gap), -5, -5], atol=0.04)


def test_a_small_change_in_a_large_value_keeps_short_labels():
    rows = [[-1234.5], [-1234.500004]]
    plot, _ = plots(Curves({"E": "J"}, 1, "the start", 1e-9, rows, [rows[0]] * 2))
    _, (_, yours) = read_back(plot)
    offset = float(plot.title.removeprefix("E (J), plus "))
    np.testing.assert_allclose(yours - offset, np.ravel(rows), rtol=0, atol=5e-8)


@given(
    st.lists(st.tuples(st.floats(), st.floats(-1e6, 1e6)), min_size=1, max_size=5),
    st.sampled_from([None, 1e-6, 0.002, 50]),
    st.sampled_from([0, 1e-12, 0.1]),
)
@example([(1, 1)] * 3, None, 0)
@example([(math.nan, 0), (math.inf, 0), (-1e308, 0)], 0.002, 0.1)
@example([(5e-324, 0)], None, 0.1)
def test_any_curves_stay_inside_the_picture(rows, h, atol):
    actual, expected = ([[row[side]] for row in rows] for side in (0, 1))
    for plot in plots(Curves({"x": ""}, h, "MuJoCo", atol, actual, expected)):
        svg = ElementTree.fromstring(str(plot.svg))
        _, up, lines = svg.findall("g")
        assert svg.get("aria-label")
        assert 2 <= len({tick.text for tick in up}) == len(up) <= 7
        assert max(len(tick.text) for tick in up) <= 8
        for line in lines:
            points = line.get("points") or f"{line.get('cx')},{line.get('cy')}"
            x, y = np.array([point.split(",") for point in points.split()], float).T
            assert 0 <= x.min() <= x.max() <= 1000
            assert 0 <= y.min() <= y.max() <= 600


def test_the_class_page_counts_what_it_was_given(unit):
    hinted = replace(FAIL, hint=HINT)
    students = [
        (replace(MARK, student="a", score=2.5), [PASS, hinted, replace(hinted, name="other")]),
        (replace(MARK, student="b", score=2), [PASS, hinted]),
        (replace(MARK, student="c", score=11), [PASS, replace(FAIL, passed=True)]),
        (replace(MARK, student="d", score=0, status="missing"), []),
        (replace(MARK, student="e", score=None, status="error"), [replace(FAIL, fault="grader")]),
    ]
    html = class_page(
        unit, students, strays=[UnmatchedFile("x.py", "No name.")], remarks=["No sandbox."]
    )
    page = Page(html)
    in_order = [
        "5 students. Median 2.5 and mean 5.17 out of 10; 1 with full marks.",
        "No sandbox.",
        "Not graded: 1 student.",
        "Missing: 1 student.",
        "x.py No name.",
        "A hard test 33% An easy test 100%",
        "A wrong sign · see Lesson 0.2 Which way is up? 2",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), page.text)
    bars = re.findall(r"From (\d+) points?: ([1-9]) student", html)
    assert bars == [("2", "2"), ("10", "1")]
    assert {f"feedback/{student}.html" for student in "abcde"} <= set(page.links)


@given(st.floats(0, 200), st.lists(st.floats(-5, 250), min_size=1, max_size=20))
def test_every_score_is_in_one_of_a_few_bars(unit, max_score, scores):
    marks = [
        replace(MARK, student=str(n), score=s, max_score=max_score) for n, s in enumerate(scores)
    ]
    counts = re.findall(r": (\d+) students?\"", class_page(unit, [(mark, []) for mark in marks]))
    assert sum(map(int, counts)) == len(scores)
    assert len(counts) <= 13


def test_pairs_are_shown_or_else_how_to_get_them(unit):
    group = SimilarPair(None, "zoe", 0.996, (("sam", 0.7),), (([ExcerptLine("a = 1", True)], []),))
    text = Page(class_page(unit, [(MARK, [])], [group])).text
    assert "99% Zoë O'Neil and the reference, with 1 more student" in text
    assert "sam 70%" in text
    assert "a = 1" in text
    assert install_command("teach") in Page(class_page(unit, [], pairs=None)).text


def test_a_large_class_is_listed_whole_and_its_outcomes_are_not_kept(unit):
    page, outcome = ClassPage(unit), replace(FAIL, hint=HINT)
    for n in range(450):
        page.add(replace(MARK, student=f"s{n}"), [outcome], f"{n}.html")
    alive = weakref.ref(outcome)
    del outcome
    gc.collect()
    assert alive() is None
    assert sum(link.endswith(".html") for link in Page(page.html([], [], [])).links) == 450


def test_the_pages_load_neither_matplotlib_nor_copydetect(run):
    script = "import sys, mjcourse.classroom.export.pages; print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", script).stdout.split())
    assert loaded & {"jinja2", "matplotlib", "copydetect"} == {"jinja2"}


def test_unlisted_slips_are_grouped_by_function_and_kind_commonest_first(unit):
    sign = replace(FAIL, function="simulate", slip="a sign")
    plain = replace(FAIL, function="acceleration")
    left_out = [
        replace(plain, hint=HINT),
        replace(plain, follows="simulate"),
        replace(plain, fault="grader"),
        replace(PASS, function="acceleration"),
    ]
    outcomes = {"bo": [plain, sign, sign], "ann": [sign, *left_out], "cy": [FAIL]}
    students = [(replace(MARK, student=key, name=key), own) for key, own in outcomes.items()]
    html = class_page(unit, students).partition('<section id="slips">')[2].partition("</table>")[0]
    table = Page(html)
    assert table.text.endswith(
        "pages simulate() a sign 2 ann · bo not known no pattern 1 cy"
        " acceleration() no pattern 1 bo"
    )
    assert table.links == [f"feedback/{name}.html" for name in ("ann", "bo", "cy", "bo")]
