"""Hand a document to one of pandoc's writers."""

import shutil
from collections.abc import Callable
from pathlib import Path

from bplab.language import tr
from bplab.report import pandoc, typography
from bplab.report.document import Document
from bplab.report.pandoc import TEMPLATES, Node, node, rewrite, words

EMPHASES = ("Emph", "Strong")


def convert(document: Document, blocks: list[Node], to: str, folder: Path) -> bytes:
    """Write `blocks` under the document's title. Its pictures must lie in `folder`."""
    return _write(_titles(document), blocks, folder, f"--to={to}")


def fill(
    template: str,
    to: str,
    document: Document,
    folder: Path,
    *,
    summary: list[Node],
    contents: list[Node],
    body: list[Node],
    change: Callable[[Node], list[Node] | None],
) -> bytes:
    """Fill one of our templates in, after a `change` to each node. They hold no words."""
    cover = [
        node("MetaMap", {"label": _text(label), "value": _text(value)})
        for label, value in typography.cover(document.title, document.byline)
    ]
    variables = _titles(document) | {
        "lang": _text(tr("en")),  # a translation gives its own code here
        "east-asian": node("MetaBool", typography.is_east_asian()),
        "cover-title": _text(tr("Lab report")),
        "cover": node("MetaList", cover),
        "summary-title": _text(tr("Summary")),
        "contents-title": _text(tr("Contents")),
        "summary": node("MetaBlocks", summary),
        "contents": node("MetaBlocks", contents),
    }
    # Pandoc reads a path as UTF-8 whatever the locale, so it is given no folder's name.
    beside = shutil.copyfile(TEMPLATES / template, folder / f"template-{template}")
    options = [f"--to={to}", f"--template={beside.name}"]
    return _write(rewrite(variables, change), rewrite(body, change), folder, *options)


def _titles(document: Document) -> dict[str, Node]:
    authors = node("MetaList", [_text(line) for line in document.byline])
    return {"title": _text(document.title), "author": authors}


def _text(text: str) -> Node:
    return node("MetaInlines", words(text))


def _bold(item: Node) -> list[Node] | None:
    """Once only: Word's schema allows no bold within bold."""
    return [node("Strong", rewrite(item["c"], _plain))] if item["t"] in EMPHASES else None


def _plain(item: Node) -> list[Node] | None:
    return rewrite(item["c"], _plain) if item["t"] in EMPHASES else None


def _write(meta: dict[str, Node], blocks: list[Node], folder: Path, *options: str) -> bytes:
    tree = {"pandoc-api-version": pandoc.API_VERSION, "meta": meta, "blocks": blocks}
    if typography.is_east_asian():
        tree = rewrite(tree, _bold)
    common = ["--from=json", "--output=-", "--wrap=none"]
    return pandoc.call(*common, *options, given=tree, folder=folder)
