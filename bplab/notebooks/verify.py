"""Tell whether the results stored in a handed-in notebook come out again."""

import re
import shutil
import tempfile
from collections.abc import Callable
from itertools import zip_longest
from os.path import commonprefix
from pathlib import Path

from nbformat import NotebookNode

from bplab.notebooks.files import cell_name, find, outputs, read, tags
from bplab.notebooks.run import execute
from bplab.report import ReportError
from bplab.report.privacy import path_hider

TEXT = ("text/plain", "text/markdown", "text/latex", "text/html")
IMPORTS_HELPERS = re.compile(r"^(from |import (.*, *)?)helpers\b", re.MULTILINE)
ADDRESS = re.compile(r"\b0x[0-9a-fA-F]{6,}")
# Styles and attributes hold random ids.
HTML_MARKUP = re.compile(r"<(style|script)\b.*?</\1>|<[^>]*>", re.DOTALL)


def verify(handed_in: Path, seconds: int) -> str:
    """Say what was compared if the results reproduce. Otherwise raise ReportError with why."""
    path = find(handed_in)
    stored = read(path)
    code = {i: c for i, c in enumerate(stored.cells) if c.cell_type == "code" and c.source.strip()}
    for index, cell in code.items():
        if cell.execution_count is None:
            raise ReportError(f"{cell_name(index, cell)} was never run, or its output was cleared.")
    # Otherwise another helpers.py on Python's path could stand in for the student's.
    imports = (IMPORTS_HELPERS.search(cell.source) for cell in code.values())
    if any(imports) and not path.with_name("helpers.py").is_file():
        raise ReportError("helpers.py is missing.")

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        copy = Path(name, "copy")
        shutil.copytree(path.parent, copy, ignore=_not_needed, ignore_dangling_symlinks=True)
        fresh = execute(stored, copy, seconds=seconds)

    hide = path_hider(path.parent, copy)
    pairs = {
        index: (_lines(cell, hide), _lines(fresh.cells[index], hide))
        for index, cell in code.items()
        if "nbval-ignore-output" not in tags(cell)
    }
    if differing := [index for index, (old, new) in pairs.items() if old != new]:
        first = differing[0]
        raise ReportError(
            f"{cell_name(first, code[first])} differs{_difference(*pairs[first])}\n"
            f"Cells that differ: {', '.join(str(index + 1) for index in differing)}."
        )
    compared = sum(bool(old) for old, _ in pairs.values())
    if not compared:
        raise ReportError("The notebook has no stored results to compare.")
    return f"Outputs compared: {compared}. Skipped by their tag: {len(code) - len(pairs)}."


def _not_needed(folder: str, names: list[str]) -> list[str]:
    return [
        name
        for name in names
        if name in (".git", "__pycache__") or Path(folder, name, "pyvenv.cfg").exists()
    ]


def _lines(cell: NotebookNode, hide: Callable[[str], str]) -> list[str]:
    """A cell's text outputs, less what differs between computers: warnings, paths, addresses."""
    texts = []
    for output in outputs(cell):
        if output.output_type == "error":
            texts.append(f"{output.ename}: {output.evalue}")
        elif output.get("name") == "stdout":
            texts.append(output.text)
        data = output.get("data", {})
        for kind in filter(data.__contains__, TEXT):
            texts.append(HTML_MARKUP.sub(" ", data[kind]) if kind == "text/html" else data[kind])
    text = ADDRESS.sub("0x", hide("\n".join(texts)))
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _difference(old: list[str], new: list[str]) -> str:
    was, now = next((a, b) for a, b in zip_longest(old, new, fillvalue="(nothing)") if a != b)
    start = max(0, len(commonprefix([was, now])) - 40)
    return f":\n  stored: {was[start : start + 90]}\n  fresh:  {now[start : start + 90]}"
