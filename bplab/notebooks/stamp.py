"""For maintainers: `python -m bplab.notebooks.stamp` declares the workbook here to be the lesson.

Run it last, after any change to the notebook, its outputs, helpers.py or iris.csv.
"""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode, from_dict

from bplab.notebooks import work
from bplab.notebooks.files import NOTEBOOK, read

EDITABLE = ("helpers.py", "iris.csv")


def record(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """What no cell's own fingerprint can tell: their order, their outputs and the other files."""
    outputs = [cell.get("outputs") for cell in notebook.cells]
    return from_dict(
        {
            "files": {name: work.file_digest(folder / name) for name in EDITABLE},
            "order": work.digest(str([work.lesson_id(c) for c in notebook.cells if c.source])),
            "outputs": work.digest(json.dumps(outputs, sort_keys=True)),
        }
    )


def stamp_folder(folder: Path) -> None:
    notebook = read(folder / NOTEBOOK)
    work.stamp(notebook)
    notebook.metadata[work.KEY] = record(notebook, folder)
    (folder / NOTEBOOK).write_bytes(f"{nbformat.writes(notebook)}\n".encode())


if __name__ == "__main__":
    stamp_folder(Path())
