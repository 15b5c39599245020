"""Make a student's folder: an edition derived from the one notebook, with any earlier work."""

import io
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bplab.errors import WorkbookError
from bplab.language import ENGLISH, language_of, listed, speaking, tr
from bplab.notebooks import work
from bplab.notebooks.carry import names
from bplab.notebooks.carry.cells import carry_cells
from bplab.notebooks.carry.folder import carry_files, read_old
from bplab.notebooks.chapters import LAST, needs, numbers
from bplab.notebooks.files import NOTEBOOK, read, tags
from bplab.notebooks.stamp import record
from bplab.notebooks.worksheet import worksheet as as_worksheet
from bplab.translation import table
from bplab.translation.notebook import translated

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workbook inside the package. A checkout has it beside the package.
SHIPPED = PACKAGE / "workbook" if (PACKAGE / "workbook").is_dir() else PACKAGE.parent
WORKBOOK = (NOTEBOOK, "helpers.py", "iris.csv", "requirements.txt")


def new(
    folder: Path,
    *,
    worksheet: bool = False,
    chapters: int = 10,
    lang: str | None = None,
    source: Path | None = None,
) -> list[str]:
    """Write the workbook into `folder`, with the work in `source`. Returns what to tell.

    Without `lang`, the work keeps its language.
    """
    with speaking(lang or ENGLISH):
        earlier = None if source is None else read_old(source)
    if earlier and not lang:
        lang = language_of(earlier[1])
    with speaking(lang or ENGLISH):
        return _new(folder, worksheet, chapters, earlier)


def derived(book: NotebookNode, worksheet: bool, chapters: int) -> NotebookNode:
    """An edition in the language that is being spoken."""
    notebook = translated(shortened(book, chapters))
    if worksheet:
        notebook = as_worksheet(notebook)
    work.stamp(notebook)
    return notebook


def _new(
    folder: Path, worksheet: bool, chapters: int, earlier: tuple[Path, NotebookNode] | None
) -> list[str]:
    book = _book()
    notebook = derived(book, worksheet, chapters)
    files: dict[str, Path | bytes] = {name: SHIPPED / name for name in WORKBOOK}
    english = (SHIPPED / table.NAME).read_bytes()
    data = table.translated(english)
    carried: dict[str, Path] = {}
    notes: list[str] = []
    if earlier:
        path, old = earlier
        with speaking(language_of(old)):
            twin = derived(book, worksheet, chapters)
        notebook, cell_notes = carry_cells(old, notebook, twin)
        carried, file_notes = carry_files(path, old, folder, SHIPPED)
        notes = [tr("Carried over the work in {path}.", path=path), *cell_notes, *file_notes]
        if table.NAME not in carried:
            data, table_notes = names.table_for(notebook, earlier, english)
            notes += table_notes
    notebook.metadata[work.KEY].files[table.NAME] = work.bytes_digest(data)
    if notebook != book or table.NAME in carried:
        _clear_outputs(notebook)
        notes.append(tr("The notebook has no results yet: choose Run > Run All Cells."))
    files |= {table.NAME: data, **carried, NOTEBOOK: f"{nbformat.writes(notebook)}\n".encode()}
    _write_all(folder, files)
    where = tr(
        "The workbook is in {folder}. Open it with: {command}",
        folder=folder,
        command=_opening_command(folder / NOTEBOOK),
    )
    return [*notes, where]


def _opening_command(notebook: Path) -> str:
    """A bare `jupyter` is not on the PATH, or is that of another environment."""
    python = Path(sys.executable)
    if python.parent.parent.is_relative_to(Path.cwd()):
        python = python.relative_to(Path.cwd())
    typed = f'"{python}"' if " " in str(python) else python  # PowerShell would not run it quoted
    return f'{typed} -m jupyterlab "{notebook}"'


def shortened(notebook: NotebookNode, last: int) -> NotebookNode:
    """Without the later chapters, and the cells elsewhere that are tagged as needing them."""
    if last not in LAST:
        raise WorkbookError(tr("--chapters is {last}. Give a number from 7 to 10.", last=last))
    cells = [
        cell
        for cell, chapter in zip(notebook.cells, numbers(notebook))
        if max({chapter, *needs(cell)}) <= last
    ]
    return nbformat.from_dict({**notebook, "cells": cells})


def _book() -> NotebookNode:
    """The notebook as it was released. In a checkout, someone may have worked in it since."""
    notebook = read(SHIPPED / NOTEBOOK)
    released, now = notebook.metadata.get(work.KEY, {}), record(notebook, SHIPPED)
    changed = [name for name in now.files if now.files[name] != released.get("files", {}).get(name)]
    edited = any(work.is_students(c) or tags(c) != work.lesson_tags(c) for c in notebook.cells)
    if edited or now.order != released.get("order"):
        changed.insert(0, NOTEBOOK)
    if changed:
        message = tr(
            "A clean workbook cannot be made, because someone has worked in {files} in {folder}, "
            "from which it is copied. Keep that work where it is, and install bplab again from "
            "an untouched copy of the project.",
            files=listed(changed),
            folder=SHIPPED,
        )
        raise WorkbookError(message, "worked_in")
    notebook.cells = [cell for cell in notebook.cells if work.lesson_id(cell)]
    if now.outputs != released.outputs:  # they may show a name that has since been deleted
        _clear_outputs(notebook)
    return notebook


def _clear_outputs(notebook: NotebookNode) -> None:
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)


def _write_all(folder: Path, files: dict[str, Path | bytes]) -> None:
    """Write every file or, after a full disk or an interrupt, leave nothing behind."""
    if taken := [name for name in files if (folder / name).exists()]:
        message = tr(
            "{folder} already has {files}. Choose another folder.",
            folder=folder,
            files=listed(taken),
        )
        raise WorkbookError(message, "taken")
    try:
        with ExitStack() as undo:
            for name, content in files.items():
                _write(folder / name, content, undo)
            undo.pop_all()
    except OSError as error:
        message = tr("Nothing was written to {folder}. {error}", folder=folder, error=error)
        raise WorkbookError(message, "not_written") from error


def _write(path: Path, content: Path | bytes, undo: ExitStack) -> None:
    for parent in reversed(path.parents):
        if not parent.is_dir():
            parent.mkdir()
            undo.callback(parent.rmdir)
    original = io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
    with original, path.open("xb") as copy:
        undo.callback(path.unlink)
        shutil.copyfileobj(original, copy)
