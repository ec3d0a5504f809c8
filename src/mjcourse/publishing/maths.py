"""Convert TeX to MathML at build time, so that pages need no JavaScript for maths."""

import html
import re
from importlib.metadata import distribution
from pathlib import Path

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

from mjcourse.publishing.fonts import built_pages, write_font

_CONVERTER = LatexToMathML(fancy_error=False)
_TEXT = re.compile(r"\\text(?:tt)?\{[^{}]*\}")
_CONTINUED_SUM = re.compile(r"(&\s*(?:\\q?quad\s*)?)([+-])")
_OPENING, _CLOSING = re.compile(r"\($"), re.compile(r"^[.,;:?!)]+")
_FORMULA = re.compile(r"<math\b.*?</math>", re.DOTALL)
# Browsers insert these characters themselves: italic Latin and Greek letters, and the radical.
_IMPLIED = {*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), ord("ℎ"), ord("√")}
_ITALIC_KAPPA = 0x1D705
_FIRST_STIX = "matplotlib/mpl-data/fonts/ttf/STIXGeneralItalic.ttf"


def connect(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_visit_inline, None), (_visit_display, None))
    app.connect("doctree-resolved", _attach_punctuation)
    app.connect("build-finished", _write_font)


def mathml(tex: str, display: bool) -> str:
    """Convert one formula to MathML. It also accepts the loose TeX that MathJax accepts."""
    tex = _TEXT.sub(lambda text: re.sub(r"(?<!\\)_", r"\\_", text[0]), tex.replace("\\\n", "\\ "))
    if r"\begin{aligned}" in tex and "matrix}" not in tex:
        tex = _CONTINUED_SUM.sub(r"\1{}\2", tex)  # TeX spaces this sign as a binary operator.
    formula = _CONVERTER.convert_with_local_state(tex, displaystyle=display)
    return re.sub("<mo(?=>[′″‴]<)", '<mo class="mjc-prime"', formula)


def _html(node: nodes.Element, display: bool) -> str:
    try:
        return mathml(node.astext(), display)
    except LatexError as error:
        message = "Cannot set the formula %s: %s"
        logging.getLogger(__name__).warning(message, node.astext(), error, location=node)
        return html.escape(node.astext())


def _attach_punctuation(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Move adjacent punctuation into each formula's span, or it could wrap to a line of its own."""
    for node in list(tree.findall(nodes.math)):
        siblings, place = node.parent, node.parent.index(node)
        for side, index, pattern in (
            ("before", place - 1, _OPENING),
            ("after", place + 1, _CLOSING),
        ):
            text = siblings[index] if 0 <= index < len(siblings) else None
            if isinstance(text, nodes.Text) and (marks := pattern.search(text)):
                node[side], siblings[index] = marks[0], nodes.Text(pattern.sub("", text))


def _visit_inline(writer: HTML5Translator, node: nodes.math) -> None:
    contents = node.get("before", "") + _html(node, False) + node.get("after", "")
    writer.body += [writer.starttag(node, "span", "", CLASS="math"), contents, "</span>"]
    raise nodes.SkipNode


def _visit_display(writer: HTML5Translator, node: nodes.math_block) -> None:
    """Write a display equation, with its number outside the part that scrolls."""
    writer.body.append(writer.starttag(node, "div", CLASS="mjc-equation"))
    writer.body.append(f'<div class="mjc-formula">{_html(node, True)}</div>')
    if node.get("number"):
        number = get_node_equation_number(writer, node)
        writer.body.append(f'<a class="mjc-number" href="#{node["ids"][0]}">({number})</a>')
    writer.body.append("</div>\n")
    raise nodes.SkipNode


def _write_font(app: Sphinx, error: Exception | None) -> None:
    """Ship a subset of STIX Two Math, because many systems have no maths font."""
    pages = [] if error else built_pages(app)
    if formulas := "".join(formula for page in pages for formula in _FORMULA.findall(page)):
        source = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
        write_font(app, Path(str(source)), "maths", {*_IMPLIED, *map(ord, html.unescape(formulas))})
        # STIX Two's kappa looks like its x. Matplotlib has the first STIX, whose kappa does not.
        older = distribution("matplotlib").locate_file(_FIRST_STIX)
        write_font(app, Path(str(older)), "kappa", {_ITALIC_KAPPA})
