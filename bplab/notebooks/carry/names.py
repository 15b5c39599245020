"""Let the bundled table follow the new language, unless the work depends on its old names."""

import ast
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode

from bplab import language
from bplab.language import tr
from bplab.notebooks import work
from bplab.notebooks.carry.code import parse, span, spliced
from bplab.notebooks.carry.settings import values
from bplab.translation import table
from bplab.translation.code import literal, text_of

NAME_COLUMNS = ("LABEL", "IGNORE", "KEEP")


def table_for(
    notebook: NotebookNode, earlier: tuple[Path, NotebookNode], shipped: bytes
) -> tuple[bytes, list[str]]:
    """The table to go with the carried `notebook`, in place of an untouched one, and any note."""
    path, old = earlier
    now = table.translated(shipped)
    if (beside := path.with_name(table.NAME)).is_file():
        before = beside.read_bytes()
    else:
        with language.speaking(language.language_of(old)):
            before = table.translated(shipped)
    renamed = {a: b for a, b in zip(table.names(before), table.names(now)) if a != b}
    if not renamed or _follow(notebook, renamed):
        return now, []
    return before, [tr("iris.csv keeps its names, as your own code or test file uses them.")]


def _follow(notebook: NotebookNode, renamed: dict[str, str]) -> bool:
    """Rename the columns in the settings. False, with nothing changed, if that is not enough."""
    sources = []
    for cell in notebook.cells:
        if cell.cell_type != "code" or not work.is_students(cell):
            continue
        with suppress(SyntaxError):  # it does not run with either table
            program = parse(cell.source)
            stale = [node for node in _strings(program) if node.value in renamed]
            if "parameters" in work.lesson_tags(cell):
                settings = values(program.body)
                if Path(table.NAME) not in [Path(name) for name in _texts(settings.get("DATA"))]:
                    continue  # these settings speak of another table
                if _texts(settings.get("TEST")):  # a second file has the old names too
                    return False
                columns = [node for name in NAME_COLUMNS for node in _strings(settings.get(name))]
                changes = {span(cell.source, node): node for node in columns if node in stale}
                stale = [node for node in stale if node not in columns]
                new = {where: literal(renamed[str(node.value)]) for where, node in changes.items()}
                sources.append((cell, spliced(cell.source, new)))
            if stale:
                return False
    for cell, source in sources:
        cell.source = source
    return True


def _strings(node: ast.AST | None) -> list[ast.Constant]:
    parts = ast.walk(node) if node else []
    return [part for part in parts if isinstance(part, ast.Constant) and text_of(part)]


def _texts(node: ast.AST | None) -> list[str]:
    return [str(part.value) for part in _strings(node)]
