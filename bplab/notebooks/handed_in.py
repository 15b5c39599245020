"""Find the students' folders, and the student's own notebook in each."""

import glob
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from nbformat import NotebookNode

from bplab.errors import WorkbookError
from bplab.language import listed, tr
from bplab.notebooks import work
from bplab.notebooks.files import NOTEBOOK, read

IMPORTS_HELPERS = re.compile(r"^\s*(from |import (.*, *)?)helpers\b", re.MULTILINE)


def folders(paths: Iterable[Path]) -> list[Path]:
    """One path a student. A parent folder, or a pattern that Windows left as typed, gives many."""
    found: list[Path] = []
    for path in paths:
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        found += [Path(match) for match in matches] or [path]
    found = [path for path in found if not is_tooling(path)] or found
    return list(dict.fromkeys(chain.from_iterable(map(_students, found))))


def find(path: Path) -> Path:
    """The notebook at `path`, or the one in that folder which holds the student's work."""
    if path.is_file():
        return path
    if not path.is_dir():
        raise WorkbookError(tr("{path} does not exist.", path=path), "no_notebook")
    found = _notebooks(path)
    if not found:
        message = tr("There is no notebook in {folder}.", folder=path.resolve())
        raise WorkbookError(message, "no_notebook")
    if len(found) > 1:
        found = _most_worked_in({file: read(file) for file in found})
    if len(found) > 1:
        message = tr("Which notebook holds the work? Name one of {files}.", files=listed(found))
        raise WorkbookError(message, "several_notebooks")
    return found[0]


def require_runnable(notebook: NotebookNode, folder: Path) -> None:
    if not work.is_current(notebook):
        message = tr(
            "This notebook is from the first release, and cannot run on this one. Carry the work "
            'over to a new folder with: bplab new FOLDER --from "{old}"',
            old=folder.resolve(),
        )
        raise WorkbookError(message, "outdated")
    # Otherwise another helpers.py on Python's path would stand in for the student's.
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    if IMPORTS_HELPERS.search(code) and not (folder / "helpers.py").is_file():
        message = tr("helpers.py is missing: it must lie beside the notebook.")
        raise WorkbookError(message, "no_helpers")


@contextmanager
def copied(folder: Path) -> Iterator[Path]:
    """A copy to run in, without any `bplab` that would be imported in place of this one."""

    def not_needed(parent: str, names: list[str]) -> list[str]:
        ours = ("bplab", "bplab.py", "bplab.pyc") if Path(parent) == folder else ()
        return [name for name in names if name in ours or is_tooling(Path(parent, name))]

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        copy = Path(name, folder.resolve().name)
        shutil.copytree(folder, copy, ignore=not_needed, ignore_dangling_symlinks=True)
        yield copy


def is_tooling(path: Path) -> bool:
    """Whether a program made this for itself, so that it holds nothing of the student's."""
    made = (".git", ".ipynb_checkpoints", "__pycache__", "__MACOSX")
    signs = (path / "pyvenv.cfg", path / "conda-meta")
    return path.name in made or any(map(os.path.exists, signs))  # Path.exists may raise


def _students(folder: Path) -> list[Path]:
    """The folders in this one with a notebook, however deep, and those beside them with none."""
    inside = {child: _with_notebooks(child) for child in _subfolders(folder)}
    if _notebooks(folder):  # an instructor's own copy may lie among the students' folders
        nested = chain.from_iterable(inside.values())
        return [folder, *(child for child in nested if (child / "helpers.py").is_file())]
    if not any(inside.values()):
        return [folder]
    return [student for child, found in inside.items() for student in found or [child]]


def _with_notebooks(folder: Path) -> list[Path]:
    if _notebooks(folder):
        return [folder]
    return [found for child in _subfolders(folder) for found in _with_notebooks(child)]


def _subfolders(folder: Path) -> list[Path]:
    children = (child for child in sorted(folder.glob("[!.]*/")) if not is_tooling(child))
    # A link to a folder further up would lead round in a circle.
    return [child for child in children if not folder.resolve().is_relative_to(child.resolve())]


def _notebooks(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def _most_worked_in(notebooks: dict[Path, NotebookNode]) -> list[Path]:
    """The copy that has all the work of the others. Failing that, all that it might be."""
    for notebook in notebooks.values():
        if not work.is_current(notebook):
            work.stamp_first_release(notebook)
    lines = {path: _own_lines(notebook) for path, notebook in notebooks.items()}
    workbooks = [path for path in notebooks if any(map(work.lesson_id, notebooks[path].cells))]
    if any(lines[path] for path in workbooks) or not any(lines.values()):
        lines = {path: lines[path] for path in workbooks or lines}  # the rest are scratch paper
    elif workbooks:
        return list(notebooks)
    fullest = [path for path in lines if all(lines[path] >= other for other in lines.values())]
    if len(fullest) > 1:  # a copy was saved in order to be used
        return [path for path in fullest if path.name != NOTEBOOK]
    return fullest or [path for path in lines if lines[path]]


def _own_lines(notebook: NotebookNode) -> set[str]:
    return {line for cell in notebook.cells for line in work.own_text(cell).splitlines()}
