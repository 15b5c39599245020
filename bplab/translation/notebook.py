"""The lesson in another language: the same cells, ids, code and formulas."""

import ast
import copy

from nbformat import NotebookNode

from bplab import language
from bplab.notebooks import work
from bplab.notebooks.carry.code import parse, span, spliced
from bplab.translation import code, prose
from bplab.translation.code import Words


def translated(notebook: NotebookNode) -> NotebookNode:
    """The English notebook in the language that is being spoken. It is left to be stamped."""
    notebook = copy.deepcopy(notebook)
    if language.current() == language.ENGLISH:
        return notebook
    notebook.metadata.setdefault(work.KEY, NotebookNode())["language"] = language.current()
    for cell in notebook.cells:
        cell.source = reworded(cell, lambda text, _: language.translated(text))
        if cell.cell_type == "code":
            cell.source = _naming_language(cell.source)
    return notebook


def reworded(cell: NotebookNode, words: Words) -> str:
    return (code if cell.cell_type == "code" else prose).reworded(cell.source, words)


def texts(cell: NotebookNode) -> list[tuple[str, str]]:
    """Each text of a cell, and its kind, in reading order."""
    found = []

    def note(text: str, kind: str) -> str:
        found.append((text, kind))
        return text

    reworded(cell, note)
    return found


def _naming_language(source: str) -> str:
    """A kernel cannot see its notebook's metadata, so the first cell tells it."""
    changes = {}
    for statement in parse(source).body:
        match statement:
            case ast.Expr(ast.Call(args=[module]) as call) if code.called(call) == "start":
                _, end = span(source, module)
                changes[end, end] = f", language={code.literal(language.current())}"
    return spliced(source, changes)
