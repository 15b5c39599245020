"""Find the earlier notebook, and choose the files that go with its work."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from bplab.errors import WorkbookError
from bplab.language import listed, tr, trn
from bplab.notebooks import work
from bplab.notebooks.files import NOTEBOOK, read
from bplab.notebooks.handed_in import find, is_tooling

# What a checkout holds besides the workbook. Its bplab/ would hide the installed one.
PROJECT = re.compile(
    r"(bplab|benchmarks|build|dist|docs|tests|\.ci|\.\w+_cache)/.*|exports/sample_report\.pdf"
    r"|(README|CHANGELOG)\.md|LICENSE|pyproject\.toml|requirements-dev\.txt|\.git\w+"
)
QUOTED_OR_LINKED = re.compile(r""""(.+?)"|'(.+?)'|\]\(<(.+?)>|\]\(([^\s)]+)""")


def read_old(source: Path) -> tuple[Path, NotebookNode]:
    path = find(source)
    notebook = _with_fingerprints(path)
    if not _is_workbook(notebook):
        message = tr("{path} is not a copy of the workbook.", path=path)
        raise WorkbookError(message, "not_a_workbook")
    return path, notebook


def carry_files(
    path: Path, notebook: NotebookNode, target: Path, shipped: Path
) -> tuple[dict[str, Path], list[str]]:
    """The files to copy from beside this notebook, by their new names, and what to tell."""
    folder = path.parent
    named, notes = _named_files(notebook, folder, target)
    files = {name: folder / name for name in sorted({*_own_files(folder, target), *named})}
    for ours in (path.name, "requirements.txt"):
        files.pop(ours, None)

    if copies := [name for name in files if _is_another_copy(name, folder)]:
        files = {name: file for name, file in files.items() if name not in copies}
        notes.append(tr("Other copies of the workbook stay behind: {files}.", files=listed(copies)))

    began_as = notebook.metadata.get(work.KEY, {}).get("files", {})
    for name in files.keys() & {"helpers.py", "iris.csv"}:
        if work.file_digest(files[name]) in (began_as.get(name), work.file_digest(shipped / name)):
            del files[name]
    if "iris.csv" in files:
        notes.append(tr("You had edited iris.csv, so the new folder has your version."))
    if "helpers.py" in files:
        kept = next(name for n in count(1) if (name := f"helpers_edited_{n}.txt") not in files)
        files[kept] = files.pop("helpers.py")
        notes.append(
            tr(
                "You had edited helpers.py. Your version is kept as {kept}, which does not run: "
                "make your changes again in the new helpers.py.",
                kept=kept,
            )
        )
    if files:
        notes.append(trn("Copied {n} file of yours.", "Copied {n} files of yours.", len(files)))
    return files, notes


def _own_files(folder: Path, target: Path) -> list[str]:
    if not (folder / "helpers.py").is_file():  # a lone notebook, perhaps among the downloads
        return []
    if target.resolve().is_relative_to(folder.resolve()):
        message = tr("Choose a new folder outside {folder}.", folder=folder.resolve())
        raise WorkbookError(message, "inside_old")
    names = [file.relative_to(folder).as_posix() for file in _walk(folder, ())]
    if (folder / "bplab").is_dir():
        return [name for name in names if not PROJECT.fullmatch(name)]
    return names


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    above = (*above, folder.resolve())
    for path in folder.iterdir():
        leads_back = any(parent.is_relative_to(os.path.realpath(path)) for parent in above)
        if path.is_file():
            yield path
        elif path.is_dir() and not is_tooling(path) and not leads_back:
            yield from _walk(path, above)


def _named_files(notebook: NotebookNode, folder: Path, target: Path) -> tuple[set[str], list[str]]:
    """The files that the student's own text names, and notes on those now out of its reach."""
    text = "\n".join(map(work.own_text, notebook.cells))
    found = {unquote("".join(groups)) for groups in QUOTED_OR_LINKED.findall(text)}
    paths = {Path(os.path.normpath(name.replace("\\", "/"))) for name in found}
    # Unlike Path.is_file, isfile does not raise at a long sentence in quotes.
    files = [path for path in paths if not path.anchor and os.path.isfile(folder / path)]  # noqa: PTH113
    outside = sorted(path for path in files if ".." in path.parts)
    notes = [
        tr("{path} lies outside the old folder and was not copied: correct its path.", path=path)
        for path in outside
        if (folder / path).resolve() != (target / path).resolve()
    ]
    return {path.as_posix() for path in files if path not in outside}, notes


def _is_another_copy(name: str, folder: Path) -> bool:
    """Beside the new notebook, such a copy would be taken for the work."""
    if "/" in name or name.startswith(".") or not name.endswith(".ipynb"):
        return False
    try:
        return name == NOTEBOOK or _is_workbook(_with_fingerprints(folder / name))
    except WorkbookError:  # damaged, so it is copied like any other file
        return False


def _with_fingerprints(path: Path) -> NotebookNode:
    notebook = read(path)
    if not work.is_current(notebook):
        work.stamp_first_release(notebook)
    return notebook


def _is_workbook(notebook: NotebookNode) -> bool:
    return any(map(work.lesson_id, notebook.cells))
