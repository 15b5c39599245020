"""The report as one HTML file that needs no network."""

from pathlib import Path

from bplab.report.convert import convert
from bplab.report.document import Document
from bplab.report.pandoc import TEMPLATES, Node, attributes, node, raw


def write(document: Document, folder: Path) -> bytes:
    summary = [block for passage in document.summary for block in passage.blocks]
    entries = [
        _div(
            f"level-{level}", [node("Plain", [node("Link", [attributes(), text, [f"#{to}", ""]])])]
        )
        for level, to, text in document.contents
    ]
    blocks = [
        *_front("Summary", summary),
        *_front("Contents", entries),
        *(block for passage in document.body for block in passage.blocks),
    ]
    template = f"--template={TEMPLATES / 'report.html'}"
    return convert(document, blocks, "html", folder, template, "--mathml", "--embed-resources")


def _front(title: str, blocks: list[Node]) -> list[Node]:
    label = raw("html", f'<p class="front">{title}</p>')
    return [label, _div(title.lower(), blocks)] if blocks else []


def _div(name: str, blocks: list[Node]) -> Node:
    return node("Div", [attributes(name), blocks])
