"""Read a notebook, and look into its cells."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bplab.errors import WorkbookError
from bplab.language import tr
from bplab.show.display import WIDGET

NOTEBOOK = "iris_bp_lab.ipynb"
# Colour codes, the part of a line that a progress bar writes over, and control characters.
TERMINAL = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|^.*\r(?=.)|[\x00-\x08\x0b-\x1f]", re.MULTILINE)


def read(path: Path) -> NotebookNode:
    text = path.read_bytes()
    try:
        notebook = nbformat.reads(text.decode("utf-8-sig"), 4, capture_validation_error={})
        nbformat.validate(notebook, relax_add_props=True)
    except Exception as error:  # nbformat raises whatever a malformed file trips over
        message = tr("{name} is not a notebook, or is damaged.", name=path.name)
        raise WorkbookError(message, "damaged") from error
    return notebook


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def cell_name(index: int, cell: NotebookNode) -> str:
    """A cell's place, counting all cells from 1 as JupyterLab does, and its first words."""
    first_line = cell.source.strip().removeprefix("@step\n").partition("\n")[0]
    return tr('Cell {number} ("{words}")', number=index + 1, words=first_line[:50])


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
