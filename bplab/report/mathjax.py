"""Run MathJax, which typesets JupyterLab's formulas, in an embedded JavaScript engine."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from lxml import etree
from py_mini_racer import MiniRacer

from bplab.report.fonts import outline
from bplab.report.pandoc import TEMPLATES

PARTS = "loader core adaptors/liteDOM input/tex-full output/svg output/svg/fonts/tex ui/safe"
SVG = "{http://www.w3.org/2000/svg}"
EM = 16  # pixels, as in the templates
EX = 0.442  # of an em, in MathJax's font
MULTLINE = 36  # ems over which the environment of that name spreads its lines
LONG = 10  # ems: a longer formula may break within a line of text
# What MathJax leaves to a style sheet.
LOOKS = {
    "/* | //*[@data-table or @data-labels]": {"overflow": "visible"},
    "//*[@data-line or @data-frame]": {"stroke-width": "70", "fill": "none"},
    "//*[@class = 'mjx-dashed']": {"stroke-dasharray": "140"},
}


@dataclass(frozen=True)
class Drawing:
    """Its lengths are in ems, and the SVG fills a box of that size."""

    svg: str
    text: str  # its signs in a row, for searching
    width: float
    height: float
    depth: float  # how much of the height lies below the baseline
    fills_line: bool  # a \tag goes to the margin, so `width` is only the least that it needs


@dataclass(frozen=True)
class Formula:
    mathml: str
    drawings: list[Drawing]  # side by side, and a line may break between them
    is_empty: bool  # it only defines a macro, say


@dataclass(frozen=True)
class Problem:
    reason: str


def typeset(sources: list[tuple[str, bool]]) -> list[list[Formula] | Problem]:
    """The lines of each (TeX, is it displayed). A macro holds for the formulas after it."""
    if not sources:
        return []
    library = files("mathjax") / "static/mathjax/es5"
    scripts = [*(library / f"{part}.js" for part in PARTS.split()), TEMPLATES / "mathjax.js"]
    sizes = {"em": EM, "ex": EX, "multlineWidth": MULTLINE, "longest": LONG}
    with MiniRacer() as engine:
        for script in scripts:
            engine.eval(script.read_text(encoding="utf-8"))
        return [_read(result) for result in engine.call("typeset", sources, sizes)]


def _read(result: dict[str, Any]) -> list[Formula] | Problem:
    if "problem" in result:
        return Problem(result["problem"])
    try:
        return [_formula(**line) for line in result["lines"]]
    except (etree.XMLSyntaxError, ValueError) as error:  # such as a control character
        return Problem(str(error))


def _formula(mathml: str, pieces: list[dict[str, str]]) -> Formula:
    tree = _parsed(mathml)
    drawings = [_drawing(**piece) for piece in pieces]
    return Formula(etree.tostring(tree, encoding="unicode"), drawings, is_empty=len(tree) == 0)


def _drawing(svg: str, mathml: str) -> Drawing:
    root = _parsed(svg)
    for path, look in LOOKS.items():
        for element in root.xpath(path):
            element.attrib.update(look)
    for letters in list(root.iter(f"{SVG}text")):
        size = float(letters.get("font-size", "1000").removesuffix("px"))
        letters.set("d", outline(letters.text or "", size, letters.get("font-weight") == "bold"))
        letters.tag, letters.text = f"{SVG}path", None
    rules = (rule.partition(":") for rule in root.attrib.pop("style").split(";"))
    style = {name.strip(): value for name, _, value in rules}
    fills_line = "min-width" in style
    width = _ems(style["min-width"] if fills_line else root.get("width"))
    height, depth = _ems(root.get("height")), -_ems(style["vertical-align"])
    root.attrib.update({"width": "100%", "height": "100%", "aria-hidden": "true"})
    signs = _parsed(mathml).xpath("string()")
    text = "".join(sign for sign in signs if sign.isprintable() or sign.isspace())
    return Drawing(etree.tostring(root, encoding="unicode"), text, width, height, depth, fills_line)


def _parsed(xml: str) -> Any:
    return etree.fromstring(xml, etree.XMLParser(remove_blank_text=True))


def _ems(length: str) -> float:
    return round(float(length.removesuffix("ex")) * EX, 3)
