"""MathJax's MathML as Word's own equations, which stay editable.

Pandoc's way from one to the other leads through its own LaTeX, and loses colours, tags and more.
"""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from lxml import etree

from bplab.report.formulas import is_displayed
from bplab.report.pandoc import Node, raw_inline
from bplab.report.word_runs import Look, ems, gap, m, properties, run, with_operands

LINE_WIDTH = 48  # ems between the margins
SCRIPTS = {
    "msub": ("sSub", "sub"),
    "msup": ("sSup", "sup"),
    "msubsup": ("sSubSup", "sub", "sup"),
}
LIMITS = {"munder": ("sub",), "mover": ("sup",), "munderover": ("sub", "sup")}
SUMS = set("∑∏∐∫∬∭∮")
BRACES = set("⏟⏞")
BARS = set("―‾_")
# Word wants the combining form of an accent.
COMBINING = "\u0302\u0303\u0305\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7"
ACCENTS = dict(zip("^~¯˙¨ˇ˘´`˚→", COMBINING))
ENDS_A_TERM = set("=<>≤≥≠≈∼≡∝∈←→⇒⇔+−±,")
STRIKES = {
    "horizontalstrike": "strikeH",
    "updiagonalstrike": "strikeBLTR",
    "updiagonalarrow": "strikeBLTR",
    "downdiagonalstrike": "strikeTLBR",
}
SIDES = {"top": "hideTop", "bottom": "hideBot", "left": "hideLeft", "right": "hideRight"}


def prepare(item: Node) -> list[Node] | None:
    """For `rewrite`: a Math node as raw OMML."""
    if item["t"] != "Math":
        return None
    formula = item["formula"]
    root = etree.fromstring(formula.mathml)
    for element in root.iter():
        element.tag = etree.QName(element).localname
    # Word breaks a long formula into lines, but not the rows of a matrix.
    widest = max(drawing.width for drawing in formula.drawings)
    is_too_wide = root.find(".//mtable") is not None and widest > LINE_WIDTH
    equation = _part("oMath", root, Look(size=LINE_WIDTH / widest if is_too_wide else 1))
    if is_displayed(item):
        equation = m("oMathPara", equation)
    return [raw_inline("openxml", etree.tostring(equation, encoding="unicode"))]


def _row(elements: Any, look: Look) -> list[Any]:
    """Elements side by side. In Word a sum holds its term, so that is taken from what follows."""
    parts, rest = [], list(elements)
    while rest:
        element = rest.pop(0)
        if _is_sum(element):
            term = list(takewhile(_goes_on_with_term, rest))
            parts.append(_sum(element, term, look.within(element)))
            del rest[: len(term)]
        else:
            parts += _element(element, look.within(element))
    return parts


def _element(element: Any, look: Look) -> list[Any]:
    def part(name: str, *children: Any) -> Any:
        return _part(name, children, look)

    match element.tag, list(element):
        case "mi" | "mn" | "mo" | "mtext" | "ms", _:
            return _token(element, look)
        case "mspace", _:
            return gap(ems(element.get("width", "0")), look)
        case "mrow", [left, *inside, right] if _is_fenced(element):
            signs = properties("dPr", begChr=_sign(left), endChr=_sign(right))
            return [m("d", signs, part("e", *inside))]
        case "mfrac", [top, bottom]:
            kind = "noBar" if ems(element.get("linethickness", "1em")) == 0 else "bar"
            return [m("f", properties("fPr", type=kind), part("num", top), part("den", bottom))]
        case "msqrt", inside:
            return [m("rad", properties("radPr", degHide="1"), m("deg"), part("e", *inside))]
        case "mroot", [base, degree]:
            return [m("rad", part("deg", degree), part("e", base))]
        case tag, [base, *scripts] if tag in SCRIPTS:
            name, *places = SCRIPTS[tag]
            return [m(name, part("e", base), *map(part, places, scripts))]
        case tag, [base, *limits] if tag in LIMITS:
            marked = part("e", base)
            for place, limit in zip(LIMITS[tag], limits):
                marked = m("e", _marked(marked, limit, place == "sup", look))
            return list(marked)
        case "mmultiscripts", [base, *scripts]:
            return _multiscripts(base, scripts, look)
        case "menclose", inside:
            return [m("borderBox", _border(element.get("notation", "")), part("e", *inside))]
        case "mphantom", inside:
            return [m("phant", properties("phantPr", show="0"), part("e", *inside))]
        case "mtable", rows:
            return _table(element, rows, look)
        case "maction", [shown, *_]:
            return _row([shown], look)
    return _row(element, look)


def _part(name: str, elements: Any, look: Look) -> Any:
    return m(name, *with_operands(_row(elements, look)))


def _token(element: Any, look: Look) -> list[Any]:
    text = element.text or ""
    if text == "\u2061":  # follows the name of a function
        following = element.getnext()
        return [] if following is None or _sign(following) == "(" else gap(1 / 6, look)
    if text in ("", "\u2062", "\u2063"):
        return []
    usual = "italic" if element.tag == "mi" and len(text) == 1 else "normal"
    look = replace(look, variant=element.get("mathvariant", usual))
    return [run(text, look, is_text=element.tag == "mtext")]


def _sign(element: Any) -> str:
    """The sign that an element is, however many groups lie around it. Otherwise ""."""
    if element.tag in ("mrow", "mstyle") and len(element) == 1:
        return _sign(element[0])
    return (element.text or "") if element.tag == "mo" else ""


def _is_fenced(row: Any) -> bool:
    classes = [end.get("data-mjx-texclass") for end in (row[0], row[-1])]
    return classes == ["OPEN", "CLOSE"] and all(len(e) == 0 or _sign(e) for e in (row[0], row[-1]))


def _is_sum(element: Any) -> bool:
    has_limits = element.tag in SCRIPTS | LIMITS
    return _sign(element[0] if has_limits else element) in SUMS


def _goes_on_with_term(element: Any) -> bool:
    return _sign(element) not in ENDS_A_TERM and not _is_sum(element)


def _sum(element: Any, term: list[Any], look: Look) -> Any:
    places = SCRIPTS[element.tag][1:] if element.tag in SCRIPTS else LIMITS.get(element.tag, ())
    limits = dict(zip(places, element[1:]))
    settings = properties(
        "naryPr",
        chr=_sign(element[0] if places else element),
        limLoc="undOvr" if element.tag in LIMITS and _has_room(element) else "subSup",
        subHide=str(int("sub" not in limits)),
        supHide=str(int("sup" not in limits)),
    )
    ends = [_part(end, [limits[end]], look) if end in limits else m(end) for end in ("sub", "sup")]
    return m("nary", settings, *ends, _part("e", term, look))


def _has_room(limits: Any) -> bool:
    """Whether they go above and below the sum. Within a line of text they move to its side."""
    return bool(
        limits.xpath("/math[@display] | ancestor::*[@displaystyle = 'true']")
        or limits[0].get("movablelimits") == "false"
    )


def _marked(base: Any, mark: Any, is_above: bool, look: Look) -> Any:
    """`base` with an accent, a bar, a brace or a limit."""
    sign, side = _sign(mark), "top" if is_above else "bot"
    if sign in BARS:
        return m("bar", properties("barPr", pos=side), base)
    if sign in BRACES:
        stands_on = "bot" if is_above else "top"
        return m("groupChr", properties("groupChrPr", chr=sign, pos=side, vertJc=stands_on), base)
    if sign in ACCENTS and is_above:
        return m("acc", properties("accPr", chr=ACCENTS[sign]), base)
    return m("limUpp" if is_above else "limLow", base, _part("lim", [mark], look))


def _multiscripts(base: Any, scripts: list[Any], look: Look) -> list[Any]:
    """Lower and upper scripts take turns: first those on the right, then those on the left."""
    right = list(takewhile(lambda script: script.tag != "mprescripts", scripts))
    left = scripts[len(right) + 1 :]

    def pair(side: list[Any]) -> list[Any]:
        return [_part("sub", side[::2], look), _part("sup", side[1::2], look)]

    scripted = _part("e", [base], look)
    if right:
        scripted = m("e", m("sSubSup", scripted, *pair(right)))
    return [m("sPre", *pair(left), scripted)] if left else list(scripted)


def _border(notation: str) -> Any:
    notations = notation.split()
    is_closed = bool({"box", "roundedbox", "circle"} & set(notations))
    hidden = {hide: "1" for side, hide in SIDES.items() if not is_closed and side not in notations}
    struck = {strike: "1" for name, strike in STRIKES.items() if name in notations}
    return properties("borderBoxPr", **hidden, **struck)


def _table(table: Any, rows: list[Any], look: Look) -> list[Any]:
    """A matrix, also for aligned lines: LibreOffice cannot read Word's marks of alignment."""
    tags = [row[0] if row.tag == "mlabeledtr" else None for row in rows]
    grid = [row[1:] if row.tag == "mlabeledtr" else row[:] for row in rows]
    width = max(map(len, grid), default=0)
    if width == 0:
        return []
    aligns = _for_each(width, table.get("columnalign", "center"))
    rules = _for_each(width - 1, table.get("columnlines", "none"))
    gaps = _for_each(width - 1, table.get("columnspacing", "0.8em"))

    columns = []  # each with its alignment
    for c, align in enumerate(aligns):
        columns.append((align, [_part("e", cells[c : c + 1], look) for cells in grid]))
        if c < width - 1 and rules[c] != "none":
            columns.append(("center", [m("e", run("│", look)) for _ in grid]))
    if any(tag is not None for tag in tags):
        labels = [[] if tag is None else with_operands(_row([tag], look)) for tag in tags]
        columns.append(("right", [m("e", *gap(2, look), *label) for label in labels]))

    settings = m("mPr")
    if gaps and ems(gaps[0]) == 0:  # the two sides of an equation
        settings = properties("mPr", cGpRule="3", cGp="0")
        for _, cells in columns[2:width:2]:
            for cell in cells:
                cell[:0] = gap(2, look)
    settings.append(m("mcs", *(m("mc", properties("mcPr", count="1", mcJc=a)) for a, _ in columns)))
    return [m("m", settings, *(m("mr", *row) for row in zip(*(cells for _, cells in columns))))]


def _for_each(count: int, values: str) -> list[str]:
    """In MathML, the last value of a list stands for the rest."""
    given = values.split() or ["center"]
    return [given[min(n, len(given) - 1)] for n in range(count)]
