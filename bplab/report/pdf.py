"""The report as a PDF, typeset by Typst."""

import re
from itertools import accumulate, groupby, zip_longest
from pathlib import Path

import typst

from bplab.errors import WorkbookError
from bplab.language import tr
from bplab.report.convert import fill
from bplab.report.document import Document, Passage
from bplab.report.fonts import fonts
from bplab.report.formulas import is_displayed
from bplab.report.mathjax import Drawing
from bplab.report.pandoc import Node, raw, raw_inline, rewrite

ORIGIN = "// origin: "
NO_GLYPH = re.compile(r'the text `"(.*?)"` could not be displayed')
PIECE = 16_000  # characters of a listing. Twice that may hold more long words than Typst can break
SHORT_LINE = 40  # a shorter one counts as so many


def write(document: Document, folder: Path) -> bytes:
    source = fill(
        "report.typ",
        "typst",
        document,
        folder,
        summary=_blocks(document.summary),
        contents=[raw("typst", "#contents")] if document.contents else [],
        body=_blocks(document.body),
        change=_literal,
    )
    (folder / "report.typ").write_bytes(source)
    try:
        return _typeset(folder / "report.typ", document.notes)
    except typst.TypstError as error:
        place = re.search(r"report\.typ:(\d+)", error.diagnostic)
        above = source.decode().split("\n")[: int(place[1]) if place else 0]
        origins = [line.removeprefix(ORIGIN) for line in above if line.startswith(ORIGIN)]
        if origins:
            message = tr("{cell} cannot be typeset: {why}", cell=origins[-1], why=error.message)
        else:
            message = tr("The report cannot be typeset: {why}", why=error.message)
        raise WorkbookError(message) from error


def _typeset(source: Path, notes: list[str]) -> bytes:
    """Typst keeps quiet about a character that no font has, unless it is asked for PDF/A."""
    compiler = typst.Compiler(source, root=source.parent, font_paths=fonts())
    pdf = source.with_suffix(".pdf")
    try:
        compiler.compile(output=pdf, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if signs := " ".join(sorted(set(NO_GLYPH.findall(error.diagnostic)))):
            notes.append(tr("No font has {signs}, so the PDF shows a box instead.", signs=signs))
        compiler.compile(output=pdf)
    return pdf.read_bytes()


def _blocks(passages: list[Passage]) -> list[Node]:
    """Each passage under a comment that names its cell, for error messages."""
    blocks = []
    for passage in passages:
        blocks.append(raw("typst", ORIGIN + " ".join(passage.origin.split())))
        for block, following in zip_longest(passage.blocks, passage.blocks[1:]):
            if block["t"] == "Para" and _is_formula(following):
                blocks += _within("lead-in", [block])
            else:
                blocks.append(block)
    return blocks


def _is_formula(block: Node | None) -> bool:
    match block:
        case {"t": "Para", "c": [{"t": "Math"} as formula]}:
            return is_displayed(formula)
    return False


def _within(function: str, blocks: list[Node]) -> list[Node]:
    return [raw("typst", f"#{function}["), *blocks, raw("typst", "]")]


def _literal(item: Node) -> list[Node] | None:
    """Text and code as Typst strings: pandoc's escaping lets "= a" in a table become a heading."""
    match item["t"], item.get("c", []):
        case "Str", text:
            return [raw_inline("typst", f"#{_string(text)};")]
        case "Code", [_, text]:
            return [raw_inline("typst", f"#raw({_string(text)});")]
        case "CodeBlock", [[_, [language], _], text]:
            return [raw("typst", _listing(text, language))]
        case "Math", _:
            return [raw_inline("typst", _drawing(d, item)) for d in item["formula"].drawings]
        case "Image", [[_, _, [["width", pixels], ["alt", alt]]], _, [name, _]]:  # pandoc drops alt
            size = f"{pixels}in / 96"
            return [raw_inline("typst", f'#image("{name}", width: {size}, alt: {_string(alt)});')]
        case "Div", [[_, ["own"], _], [label, *blocks]]:
            return _within("own", rewrite([*_within("lead-in", [label]), *blocks], _literal))
    return None


def _listing(text: str, language: str) -> str:
    """In pieces: Typst's time for one paragraph grows with the square of its length."""
    lines = [
        line[start : start + PIECE]
        for line in text.split("\n")
        for start in range(0, len(line) or 1, PIECE)
    ]
    ends = accumulate(max(len(line), SHORT_LINE) for line in lines)
    pieces = groupby(zip(lines, ends), lambda pair: pair[1] // PIECE)
    texts = (_string("\n".join(line for line, _ in piece)) for _, piece in pieces)
    return f'#listing("{language}", {", ".join(texts)})'


def _drawing(drawing: Drawing, item: Node) -> str:
    texts = ", ".join(map(_string, [drawing.svg, item["c"][1], drawing.text]))
    shared = f"{texts}, {drawing.width}, {drawing.height}"
    if is_displayed(item):
        return f"#displayed-formula({shared}, {str(drawing.fills_line).lower()});"
    return f"#inline-formula({shared}, {drawing.depth});"


def _string(text: str) -> str:
    return '"' + re.sub(r'["\\\n\r]', lambda sign: f"\\u{{{ord(sign[0]):x}}}", text) + '"'
