"""Arrange an executed notebook as a report, the same for every format."""

import re
from dataclasses import dataclass, field
from importlib.util import decode_source
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from bplab.language import tr
from bplab.notebooks import chapters, work
from bplab.notebooks.files import cell_name, outputs, tags
from bplab.notebooks.run import Options
from bplab.report import cells, formulas, markup, pandoc, pictures, tables, typography
from bplab.report.pandoc import Node, attributes, node, plain_text, rewrite, words
from bplab.report.privacy import path_hider
from bplab.report.worksheet import as_report

DISPLAYED = node("DisplayMath")
FILE_NAME = re.compile(r".*\.(png|jpe?g|gif|webp|bmp|svg)", re.IGNORECASE)


@dataclass
class Passage:
    """The blocks that came from one cell, and that cell's name for messages."""

    origin: str
    blocks: list[Node]
    attachments: dict[str, str] = field(default_factory=dict)
    is_own: bool = False


@dataclass
class Document:
    title: str
    byline: list[str]
    summary: list[Passage]
    body: list[Passage]
    contents: list[tuple[int, str, list[Node]]]  # level, anchor, heading
    files: dict[str, bytes]  # every picture, by the name that the blocks have for it
    figures: list[str]  # the names of the numbered ones, in order
    notes: list[str]  # what the student should know, though it does not stop the export


def arrange(notebook: NotebookNode, path: Path, options: Options) -> Document:
    notebook, folder = as_report(notebook, options.full), path.parent
    private = [folder, options.data.parent] if options.data else [folder]
    hide, hide_in_code = path_hider(*private), path_hider(*private, code=True)
    has_lesson = any(map(work.lesson_id, notebook.cells))  # or else all of it is the student's
    title: list[str] = []
    summary, body, unseen = [], [], []
    orphans = chapters.orphans(notebook)
    for index, cell in enumerate(notebook.cells):
        if cell in orphans or not cells.is_reported(cell, options.full):
            if cell.cell_type == "markdown":
                unseen.append(cell.source)
            continue
        name = cell_name(index, cell)
        passage = Passage(name, cells.source_blocks(cell, options.full), cells.attachments(cell))
        passage.is_own = has_lesson and cells.is_own(cell)
        if "title" in tags(cell):
            title += [line for shown in outputs(cell) for line in _lines(shown)]
        elif "summary" in tags(cell):
            summary.append(Passage(name, cells.output_blocks(cell)))
        else:
            passage.blocks += cells.output_blocks(cell)
        body.append(passage)
    body.append(Passage(tr("The closing lines"), _closing(folder, options)))

    passages = summary + body
    heading, *byline = [hide(line) for line in title] or [path.stem]
    document = Document(heading, byline, summary, body, [], {}, [], [])
    numbering = _Numbering(document, folder)
    for passage, blocks in zip(passages, markup.parse([p.blocks for p in passages], unseen)):
        document.notes += formulas.notes(blocks, passage.origin)
        for item in pandoc.descendants(blocks):
            if item["t"] == "Str":
                item["c"] = hide(item["c"])
            elif item["t"] in ("Code", "CodeBlock"):
                (_, classes, _), text = item["c"]
                item["c"][1] = hide(text) if "output" in classes else hide_in_code(text)
        passage.blocks = numbering.apply(passage, blocks)
        if passage.is_own and passage.blocks:
            label = node("Para", [node("Emph", words(tr("Written or edited by the student")))])
            passage.blocks = [node("Div", [attributes("own"), [label, *passage.blocks]])]
    return document


def _lines(output: NotebookNode) -> list[str]:
    text = output.get("data", {}).get("text/plain", "")
    return [line for line in text.splitlines() if line.strip()]


def _closing(folder: Path, options: Options) -> list[Node]:
    blocks = [pandoc.paragraph(tr("Command-line options: {options}.", options=options))]
    helpers = folder / "helpers.py"
    if options.full and helpers.is_file():
        listing = pandoc.code(decode_source(helpers.read_bytes()), "python")
        blocks += [pandoc.heading(1, tr("Appendix: helpers.py")), listing]
    return blocks


def _stands_alone(inline: Node) -> bool:
    return inline["t"] == "Image" or (inline["t"] == "Math" and inline["c"][0] == DISPLAYED)


def _trimmed(inlines: list[Node]) -> list[Node]:
    first, *rest = inlines
    return words(first["c"].lstrip()) + rest if first["t"] == "Str" else inlines


class _Numbering:
    """Goes through the report in order, counting its headings, figures and tables."""

    def __init__(self, document: Document, folder: Path) -> None:
        self.document, self.folder, self.tables = document, folder, 0

    def apply(self, passage: Passage, blocks: list[Node]) -> list[Node]:
        loaded = rewrite(blocks, lambda item: self._picture(item, passage))
        return rewrite(loaded, self._numbered)

    def _picture(self, item: Node, passage: Passage) -> list[Node] | None:
        if item["t"] != "Image":
            return None
        (_, _, pairs), legend, (address, _) = item["c"]
        try:
            source = passage.attachments.get(unquote(address), address)
            png, width, height = pictures.load(source, self.folder)
        except pictures.LeftOut as reason:
            note = reason.about(re.split(r"[\\/]", unquote(address))[-1][:60])
            self.document.notes.append(tr("{cell}: {note}", cell=passage.origin, note=note))
            return [node("Emph", words(f"[{note}]"))]
        name = f"picture-{len(self.document.files) + 1}.png"
        self.document.files[name] = png
        size = pictures.fitted_width(dict(pairs).get("width", ""), width, height)
        if FILE_NAME.fullmatch(plain_text(legend)):  # what JupyterLab writes for a pasted picture
            legend = []
        return [node("Image", [attributes(width=str(size)), legend, [name, ""]])]

    def _numbered(self, item: Node) -> list[Node] | None:
        match item["t"], item.get("c", []):
            case "Header", [level, _, inlines]:
                anchor = f"section{len(self.document.contents) + 1}" if level <= 2 else ""
                if anchor:
                    self.document.contents.append((level, anchor, inlines))
                return [node("Header", [level, attributes(identifier=anchor), inlines])]
            case "Table", _:
                head, body, title = tables.unpack(item)
                if not any(head + body):
                    return []
                self.tables += 1
                return tables.lay_out(head, body, self.tables, title)
            case "Para" | "Plain", inlines if any(map(_stands_alone, inlines)):
                blocks = []
                for alone, group in groupby(inlines, _stands_alone):
                    for run in [[inline] for inline in group] if alone else [list(group)]:
                        if run[0]["t"] == "Image":
                            blocks.append(self._figure(run[0]))
                        elif trimmed := _trimmed(run):
                            blocks.append(node("Para", trimmed))
                return blocks
        return None

    def _figure(self, picture: Node) -> Node:
        (_, _, pairs), legend, (name, _) = picture["c"]
        self.document.figures.append(name)
        label = tr("Figure {number}.", number=len(self.document.figures))
        alt = plain_text(legend) or label
        picture = node("Image", [attributes(**dict(pairs), alt=alt), words(alt), [name, ""]])
        legend = words(label + typography.after_label()) + legend
        return node("Figure", [attributes(), pandoc.caption(legend), [node("Plain", [picture])]])
