"""The real book and the demo page, as a reader's browser finds them."""

import functools
import html
import itertools
import re
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin

import pytest

from mjcourse.display.assets import NpmPackage, fetch
from mjcourse.publishing.book import all_pages, page_name, table_of_contents
from mjcourse.units import Course, derive_starter

PAGES = all_pages(table_of_contents(Course(Path(__file__).resolve().parents[2])))
SAMPLE = ("lessons/l1_3_integrators/README", "projects/p01_pendulum/README", "book/api/tyre")
DESKTOP = {"width": 1280, "height": 800}
AXE = NpmPackage(
    "axe-core",
    "4.14.1",
    "sha512-FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ==",
)
SERIOUS_FAULTS = """async () => (await axe.run({resultTypes: ['violations']}))
    .violations.filter(fault => ['serious', 'critical'].includes(fault.impact))
    .flatMap(fault => fault.nodes.map(node => `${node.html} ${node.failureSummary}`))"""
SCROLLING = """all => all
    .filter(box => box.checkVisibility() && box.scrollWidth > box.clientWidth + 2)
    .map(box => box.textContent.slice(0, 80))"""
AN_ARROW_CROSSES_A_BOX = """svg => [...svg.querySelectorAll('.edge')].some(edge => {
    const boxes = [...svg.querySelectorAll('rect')];
    for (let along = 1; along < edge.getTotalLength() - 1; along += 2)
        if (boxes.some(box => box.isPointInFill(edge.getPointAtLength(along)))) return true;
})"""
TEXT_SIZE_PX = "svg => parseFloat(getComputedStyle(svg).fontSize) * svg.getScreenCTM().a"
OUTSIDE_ITS_BOX = """all => all
    .filter(text => text.getBBox().width > text.parentNode.querySelector('rect').getBBox().width)
    .map(text => text.textContent)"""
OUTSIDE_ITS_CELL = """all => all
    .filter(part => part.checkVisibility()
        && part.getBoundingClientRect().right > part.closest('td').getBoundingClientRect().right)
    .map(part => part.textContent)"""
HEADING_STYLES = """article => ['h1', 'h2', 'h3', 'h4'].map(tag => {
    const style = getComputedStyle(article.appendChild(document.createElement(tag)));
    return [parseFloat(style.fontSize), Number(style.fontWeight)];
})"""


@pytest.fixture
def serious_faults(page):
    """What axe-core finds on the open page."""
    folder = fetch(AXE) or pytest.skip("needs axe-core, which npm fetches")

    def serious_faults():
        page.add_script_tag(path=folder / "axe.min.js")
        return page.evaluate(SERIOUS_FAULTS)

    return serious_faults


@functools.cache
def anchors(path):
    contents = path.read_bytes()
    return {"", *(name.decode() for name in re.findall(rb'\bid="([^"]*)"', contents))}


def assert_whole(page, address, built):
    prose = page.locator("main :is(p, td, th)").all_inner_texts()
    assert [text for text in prose if re.search(r"\$|\\\w+\{|\{eval\}|np\.float", text)] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.eval_on_selector_all("main td :is(math, code)", OUTSIDE_ITS_CELL) == []
    images = page.eval_on_selector_all(
        "main img",
        """all => Promise.all(all.map(async image => {
            image.loading = 'eager';
            await image.decode();
            return image.alt;
        }))""",
    )
    assert all(" " in alt for alt in images), images
    links = page.eval_on_selector_all("a[href]", "all => all.map(a => a.getAttribute('href'))")
    for link in {urljoin(page.url, link) for link in links}:
        if link.startswith(address):
            path, anchor = urldefrag(link.removeprefix(address))
            assert unquote(anchor) in anchors(built / unquote(path)), link


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_whole_and_accessible(page, address, built, name, request):
    page.emulate_media(reduced_motion="reduce")
    responses = []
    page.on("response", lambda response: responses.append(response))
    page.goto(f"{address}html/{name}.html")
    page.evaluate("document.fonts.ready")
    assert sum(int(each.headers.get("content-length", 0)) for each in responses) < 1.5e6
    assert page.locator(":is(.math, .mjc-formula):not(:has(> math)), merror").count() == 0
    assert_whole(page, address, built)
    # Code has the same few colours on every page, and the sample below covers them.
    page.eval_on_selector_all(".highlight pre", "all => all.forEach(pre => pre.textContent += '')")
    assert request.getfixturevalue("serious_faults")() == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", SAMPLE)
def test_an_unfolded_page_suits_a_desktop(page, address, serious_faults, name, scheme):
    page.set_viewport_size(DESKTOP)
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.goto(f"{address}html/{name}.html")
    page.eval_on_selector_all("article details", "all => all.forEach(fold => fold.open = true)")
    assert page.get_attribute("html", "data-theme") == scheme
    assert page.eval_on_selector_all("article :is(pre, .mjc-formula)", SCROLLING) == []
    assert serious_faults() == []


def test_the_demo_page_is_whole_and_accessible(page, address, built, mjc, repository, request):
    assert mjc("demo", "--out", built, cwd=repository.root).returncode == 0
    page.goto(f"{address}demo.html")
    assert_whole(page, address, built)
    assert request.getfixturevalue("serious_faults")() == []


def test_a_wide_formula_shows_that_it_scrolls_and_takes_the_keyboard(page, address, repository):
    page.goto(f"{address}html/{page_name(repository.unit('1.3'))}.html")
    page.evaluate("document.fonts.ready")
    assert page.evaluate("[...document.fonts].some(font => font.family.includes('Book Maths'))")
    formula = page.locator(".mjc-formula.mjc-more-right").first.element_handle()
    assert "gradient" in formula.evaluate("box => getComputedStyle(box).maskImage")
    formula.press("ArrowRight")
    page.wait_for_function("box => box.classList.contains('mjc-more-left')", arg=formula)


def test_a_page_hands_over_its_notebook(page, address, repository):
    page.goto(f"{address}html/{page_name(repository.unit('p01'))}.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="Notebook").press("Enter")
    assert download.value.suggested_filename == "p01_pendulum.ipynb"


def test_an_animation_plays_and_pauses(page, address, repository):
    page.goto(f"{address}html/{page_name(repository.unit('p01'))}.html")
    player = page.locator(".mjc-animation").first
    player.get_by_role("button", name="Pause").click()
    assert player.locator("svg").evaluate("svg => svg.animationsPaused()")
    places = []
    for time_s in ("0", "0.75"):
        player.get_by_role("slider").fill(time_s)
        places.append(player.locator("circle").last.evaluate("bob => bob.getBBox().x"))
    # Half a period takes the bob across by 2·L·sin(1 rad), at 320 px a metre.
    assert places[1] - places[0] == pytest.approx(269, abs=2)


@pytest.mark.parametrize("width", [360, 800, 1280])
def test_the_syllabus_and_its_map_hold_every_unit_legibly(page, address, repository, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{address}html/book/syllabus.html")
    drawing = page.locator(".mjc-map svg:visible")
    names = drawing.locator("title").all_text_contents()
    assert names == [f"{unit.label}: {unit.title}" for unit in repository.units]
    assert page.locator(".mjc-syllabus tbody tr").count() == len(names)
    assert not drawing.evaluate(AN_ARROW_CROSSES_A_BOX)
    assert drawing.evaluate(TEXT_SIZE_PX) >= 11.5
    assert drawing.locator("text").evaluate_all(OUTSIDE_ITS_BOX) == []


def test_a_figure_fits_a_phone_and_can_be_enlarged(page, address, repository):
    page.goto(f"{address}html/{page_name(repository.unit('1.3'))}.html")
    figure = page.locator(".cell_output figure:has(.mjc-enlarge:visible)").first
    image = figure.locator("img")
    width, height = (int(image.get_attribute(name)) for name in ("width", "height"))
    shrunk = image.bounding_box()
    assert shrunk["height"] == pytest.approx(shrunk["width"] * height / width, abs=2)
    figure.get_by_role("button", name="Enlarge").click()
    assert image.bounding_box()["width"] == width > shrunk["width"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    figure.get_by_role("button", name="Fit to page").click()
    assert image.bounding_box()["width"] == shrunk["width"]
    page.set_viewport_size(DESKTOP)
    page.wait_for_selector(".mjc-enlarge:visible", state="detached")


def test_the_contents_close_after_a_tap(page, address):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{address}html/book/setup.html")
    page.locator("button.secondary-toggle").click()
    page.locator("dialog[open]").get_by_role("link", name="Troubleshooting").click()
    page.wait_for_selector("dialog[open]", state="detached")
    assert 0 < page.locator("#troubleshooting h2").bounding_box()["y"] < 400


def test_the_glossary_has_links_from_a_to_z(page, address):
    page.goto(f"{address}html/book/glossary.html")
    terms = page.locator("dl.glossary dt").all_inner_texts()
    initials = sorted({term[0].upper() for term in terms if re.match("[A-Za-z]", term)})
    assert page.locator(".mjc-letters a").all_inner_texts()[: len(initials)] == initials
    page.locator(".mjc-letters").get_by_role("link", name="S", exact=True).click()
    page.mouse.move(0, 0)  # A term under the mouse shows its link, a #.
    found = page.locator(":target + dl dt").all_inner_texts()
    assert found and found == [term for term in terms if term[0] in "Ss"]


def test_kappa_is_set_in_its_own_font(page, address, repository):
    page.goto(f"{address}html/{page_name(repository.unit('2.1'))}.html")
    page.evaluate("document.fonts.ready")
    fonts = page.evaluate("[...document.fonts].map(font => [font.unicodeRange, font.status])")
    assert ["U+1D705", "loaded"] in fonts


def test_a_heading_is_stronger_than_a_subheading(page, address):
    page.goto(f"{address}html/book/syllabus.html")
    styles = page.locator("article").evaluate(HEADING_STYLES)
    for (size, weight), (next_size, next_weight) in itertools.pairwise(styles):
        assert size > 1.1 * next_size and weight >= next_weight


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_linked_api_entry_has_enough_contrast(page, address, serious_faults, scheme):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.goto(f"{address}html/book/api/wheels.html?highlight=model#mjcourse.wheels.attach_tyres")
    page.wait_for_selector("dt:target .highlighted")
    assert serious_faults() == []


def test_the_menu_and_the_search_work_on_a_phone(page, address):
    page.goto(f"{address}html/book/index.html")
    page.locator("button.primary-toggle:visible").click()
    page.get_by_role("link", name="Glossary").click()
    assert page.url.endswith("glossary.html")
    page.goto(f"{address}html/search.html?q=impedance")
    page.locator("#search-results").get_by_role("link", name="1.4 Contact").first.wait_for()


def test_no_solution_is_in_the_site(built, repository):
    files = [path for path in (built / "html").rglob("*") if "_static" not in path.parts]
    assert not any(path.suffix == ".py" for path in files)
    texts = [path.read_text("utf-8") for path in files if path.suffix in {".html", ".md", ".ipynb"}]
    site = html.unescape(re.sub(r"</?span[^>]*>", "", "\n".join(texts)))
    for unit in repository.units:
        starter = derive_starter(unit)
        assert starter.splitlines()[1] in site  # So the search below can find code.
        lines = map(str.strip, unit.solution.read_text("utf-8").splitlines())
        # Short lines, such as a loop's head, are common to all code.
        secret = [line for line in lines if len(line) > 45 and line not in starter]
        assert secret and [line for line in secret if line in site] == [], unit.id


def test_the_api_shows_plain_types_and_every_field_of_a_car(built):
    pages = {path.stem: path.read_text("utf-8") for path in built.glob("html/book/api/*.html")}
    assert not any("msgspec" in page or "Annotated" in page for page in pages.values())
    assert "VehicleParams.track_rear" in pages["vehicle"]
