"""Find and read a notebook, and look into its cells."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bplab.report import ReportError
from bplab.show.display import WIDGET

NOTEBOOK = "iris_bp_lab.ipynb"
# Colour codes, the part of a line that a progress bar writes over, and control characters.
TERMINAL = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|^.*\r(?=.)|[\x00-\x08\x0b-\x1f]", re.MULTILINE)


def find(path: Path) -> Path:
    """The notebook at `path`, or the one in that folder, which a student may have renamed."""
    if path.is_file():
        return path
    if not path.is_dir():
        raise ReportError(f"{path} does not exist.")
    found = sorted(path.glob(NOTEBOOK)) or sorted(path.glob("*.ipynb"))
    if not found:
        raise ReportError(f"There is no notebook in {path.resolve()}.")
    if len(found) > 1:
        raise ReportError(f"Name one of these notebooks: {', '.join(map(str, found))}.")
    return found[0]


def read(path: Path) -> NotebookNode:
    text = path.read_bytes()
    try:
        notebook = nbformat.reads(text.decode("utf-8-sig"), 4, capture_validation_error={})
        nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:  # nbformat raises whatever a malformed file trips over
        raise ReportError(f"{path.name} is not a notebook, or is damaged.") from error
    return notebook


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def cell_name(index: int, cell: NotebookNode) -> str:
    """A cell's place, counting all cells from 1 as JupyterLab does, and its first words."""
    first_line = cell.source.strip().partition("\n")[0]
    return f'Cell {index + 1} ("{first_line[:50]}")'


def outputs(cell: NotebookNode) -> list[NotebookNode]:
    """What a cell shows on paper: printed text joined up, and no widget that lacks a still."""
    shown: list[NotebookNode] = []
    for output in cell.get("outputs", []):
        if "text" in output and shown and shown[-1].get("name") == output.name:
            shown[-1].text += output.text
        elif WIDGET not in output.get("data", {}) or "image/png" in output.data:
            shown.append(NotebookNode(output))
    for output in shown:
        if "text" in output:
            output.text = TERMINAL.sub("", output.text)
    return [output for output in shown if output.get("text", "data").strip()]
