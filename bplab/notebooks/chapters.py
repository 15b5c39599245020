"""Which chapters a notebook has, and the cells elsewhere that are tagged as needing one."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from bplab.notebooks import work
from bplab.notebooks.files import tags

LAST = range(7, 11)  # those with which a lab can end
# Numbers and heading levels are the same in every language.
HEADING = re.compile(r"^# |^## (\d+)\b", re.MULTILINE)
FENCED = re.compile(r"```.*?```", re.DOTALL)


def numbers(notebook: NotebookNode) -> Iterator[int]:
    """Each cell's chapter, or 0 outside them."""
    chapter = 0
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for number in HEADING.findall(FENCED.sub("", cell.source)):
                chapter = int(number or 0)
        yield chapter


def needs(cell: NotebookNode) -> set[int]:
    return {number for number in LAST if f"chapter-{number}" in tags(cell)}


def orphans(notebook: NotebookNode) -> list[NotebookNode]:
    """The questions on a chapter that was deleted by hand, unless something is written in them."""
    present = set(numbers(notebook))
    following = [*notebook.cells[1:], None]
    return [
        cell
        for cell, below in zip(notebook.cells, following)
        if needs(cell) - present and not work.is_students(cell) and not _is_added(below)
    ]


def _is_added(cell: NotebookNode | None) -> bool:
    return cell is not None and work.is_students(cell) and not work.lesson_id(cell)
