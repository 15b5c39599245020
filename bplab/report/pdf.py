"""The report as a PDF, typeset by Typst."""

import re
from pathlib import Path

import typst

from bplab.report import ReportError
from bplab.report.convert import convert
from bplab.report.document import Document, Passage
from bplab.report.fonts import fonts
from bplab.report.pandoc import TEMPLATES, Node, node, raw, rewrite

ORIGIN = "// origin: "
NO_GLYPH = re.compile(r'the text `"(.*?)"` could not be displayed')


def write(document: Document, folder: Path) -> bytes:
    title = ", ".join(map(_string, [document.title, *document.byline]))
    blocks = [raw("typst", f"#title-block({title})")]
    if document.summary:
        blocks += [raw("typst", "#summary["), *_blocks(document.summary), raw("typst", "]")]
    if document.contents:
        blocks.append(raw("typst", "#contents"))
    blocks += _blocks(document.body)
    text = convert(document, blocks, "typst", folder)
    source = (TEMPLATES / "report.typ").read_bytes() + text
    (folder / "report.typ").write_bytes(source)
    try:
        return _typeset(folder / "report.typ", document.notes)
    except typst.TypstError as error:
        place = re.search(r"report\.typ:(\d+)", error.diagnostic)
        above = source.decode().split("\n")[: int(place[1]) if place else 0]
        origins = [line.removeprefix(ORIGIN) for line in above if line.startswith(ORIGIN)]
        origin = origins[-1] if origins else "The report"
        raise ReportError(f"{origin} cannot be typeset: {error.message}") from error


def _typeset(source: Path, notes: list[str]) -> bytes:
    """Typst keeps quiet about a character that no font has, unless it is asked for PDF/A."""
    compiler = typst.Compiler(source, root=source.parent, font_paths=fonts())
    pdf = source.with_suffix(".pdf")
    try:
        compiler.compile(output=pdf, pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if missing := sorted(set(NO_GLYPH.findall(error.diagnostic))):
            notes.append(f"No font has {' '.join(missing)}, so the PDF shows a box instead.")
        compiler.compile(output=pdf)
    return pdf.read_bytes()


def _blocks(passages: list[Passage]) -> list[Node]:
    """Each passage under a comment that names its cell, for error messages."""
    blocks = []
    for passage in passages:
        blocks += [raw("typst", ORIGIN + " ".join(passage.origin.split())), *passage.blocks]
    return rewrite(blocks, _literal)


def _literal(item: Node) -> list[Node] | None:
    """Text and code as Typst strings: pandoc's escaping lets "= a" in a table become a heading."""
    match item["t"], item.get("c", []):
        case "Str", text:
            return [node("RawInline", ["typst", f"#{_string(text)};"])]
        case "Code", [_, text]:
            return [node("RawInline", ["typst", f"#raw({_string(text)});"])]
        case "CodeBlock", [[_, [language], _], text]:
            return [raw("typst", f'#raw({_string(text)}, block: true, lang: "{language}")')]
    return None


def _string(text: str) -> str:
    return '"' + re.sub(r'["\\\n\r]', lambda sign: f"\\u{{{ord(sign[0]):x}}}", text) + '"'
