"""Hand a document to one of pandoc's writers."""

import json
from pathlib import Path

from bplab.report import ReportError, pandoc
from bplab.report.document import Document
from bplab.report.pandoc import Node, node, words


def convert(document: Document, blocks: list[Node], to: str, folder: Path, *options: str) -> bytes:
    """Write `blocks` under the document's title. Its pictures must lie in `folder`."""
    meta = {
        "title": node("MetaInlines", words(document.title)),
        "author": node("MetaList", [node("MetaInlines", words(line)) for line in document.byline]),
    }
    tree = {"pandoc-api-version": pandoc.API_VERSION, "meta": meta, "blocks": blocks}
    log = folder / f"{to}.log"
    common = ["--from=json", f"--to={to}", "--output=-", "--wrap=none", f"--log={log.name}"]
    written = pandoc.call(*common, *options, given=tree, folder=folder)
    # Pandoc only warns of a formula that it cannot read, and leaves the TeX on the page.
    for event in json.loads(log.read_bytes()):
        if event["type"] == "CouldNotConvertTeXMath":
            tex = event["contents"]
            reason = next((s for s in event["message"].splitlines() if "unexpected" in s), "")
            raise ReportError(
                f"{_origin(document, tex)} has a formula that cannot be typeset: {tex}\n{reason}"
            )
    return written


def _origin(document: Document, tex: str) -> str:
    return next(
        passage.origin
        for passage in document.summary + document.body
        for item in pandoc.descendants(passage.blocks)
        if item["t"] == "Math" and item["c"][1] == tex
    )
