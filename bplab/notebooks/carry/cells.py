"""Put the work in an earlier notebook's cells into the cells of a new edition."""

import copy
import re
from contextlib import suppress

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_raw_cell

from bplab.language import listed, tr
from bplab.notebooks import work
from bplab.notebooks.carry import calls, code, prose, settings
from bplab.notebooks.files import cell_name, tags
from bplab.translation.code import reworded
from bplab.translation.notebook import texts

ANSWER_TO = "bplab_answer_to"  # in a raw cell's metadata: the id of the blank that it answered


def carry_cells(
    old: NotebookNode, edition: NotebookNode, twin: NotebookNode
) -> tuple[NotebookNode, list[str]]:
    """The edition with the work in it, and what to tell. Notes count the old notebook's cells.

    `twin` is the same edition in the old notebook's language.
    """
    carrier = _Carrier(old, edition, twin)
    following: dict[str | None, list[NotebookNode]] = {}
    above = None  # the nearest lesson cell that the edition still has
    for index, cell in enumerate(copy.deepcopy(old.cells)):
        name, origin = cell_name(index, cell), work.lesson_id(cell)
        if origin and _original(old, origin) is old.cells[index]:
            above = origin if origin in carrier.lesson else above
            beside = carrier.lesson_cell(cell, name)
        else:
            beside = carrier.added_cell(cell, name)
        if beside:
            following.setdefault(above, []).append(beside)
    cells = following.get(None, [])
    for cell in carrier.lesson.values():
        cells += [cell, *following.get(cell.id, [])]
    return from_dict({**edition, "cells": cells}), carrier.notes


class _Carrier:
    """Each method changes the lesson in place, and returns any cell that is to stand beside it."""

    def __init__(self, old: NotebookNode, edition: NotebookNode, twin: NotebookNode) -> None:
        self.twins = {cell.id: cell for cell in twin.cells}
        self.lesson = {cell.id: cell for cell in copy.deepcopy(edition.cells)}
        self.imports = code.imports(_programs(edition))
        self.lost = code.defined(_programs(old)) - code.defined(_programs(edition))
        theirs = code.defined(cell.source for cell in old.cells if not work.lesson_id(cell))
        self.owners = {
            name: path
            for name, path in calls.owners(_programs(edition)).items()
            if name == "bplab" or name not in theirs
        }
        self.notes: list[str] = []

    def lesson_cell(self, cell: NotebookNode, name: str) -> NotebookNode | None:
        ours = self.lesson.get(work.lesson_id(cell))
        if ours:
            _carry_tags(cell, ours)
        if ours and ours.cell_type == cell.cell_type:
            if cell.cell_type == "markdown":
                self._text(cell, ours, name)
                return None
            if "parameters" in work.lesson_tags(ours) or "exercise" in work.lesson_tags(ours):
                return self._settings_or_answer(cell, ours, name)
        if not work.is_students(cell) or not cell.source.strip():
            return None
        if cell.cell_type == "markdown" and not ours:
            if not work.own_text(cell):
                return None
            note = tr("{cell} is not in this edition. What you wrote in it is kept.", cell=name)
            self.notes.append(note)
            kept = new_markdown_cell(prose.merged(cell, "", ""))
            _carry_tags(cell, kept)
            return _with_pictures(cell, kept)
        why = tr("You had edited it.") if ours else tr("It is not in this edition.")
        kept = self._as_text(cell, name, why)
        if "exercise" in work.lesson_tags(cell):
            kept.metadata[ANSWER_TO] = work.lesson_id(cell)
        return kept

    def added_cell(self, cell: NotebookNode, name: str) -> NotebookNode | None:
        blank = self.lesson.get(cell.metadata.get(ANSWER_TO))
        if blank and "exercise" in work.lesson_tags(blank) and not work.is_students(blank):
            blank.source = re.sub(r"\A#.*\n", "", cell.source)  # less our heading
            return None
        if cell.cell_type == "code":
            try:
                cell.source = self._runnable(cell.source)
            except code.CannotRun as error:
                return self._as_text(cell, name, str(error))
            except SyntaxError:
                pass  # it is theirs to finish, as it was before
        if "id" not in cell or cell.id in self.lesson:
            cell.id = new_raw_cell().id
        return cell if cell.source.strip() else None

    def _text(self, cell: NotebookNode, ours: NotebookNode, name: str) -> None:
        if not work.is_students(cell):
            return
        _with_pictures(cell, ours)
        if work.lesson_lines(cell) == work.lesson_lines(ours):
            ours.source = cell.source
            return
        twin = self.twins[ours.id]
        ours.source = prose.merged(cell, ours.source, twin.source)
        if work.lesson_lines(cell) != work.lesson_lines(twin):
            note = tr("{cell} has new text. Check that your words still fit it.", cell=name)
            self.notes.append(note)

    def _settings_or_answer(
        self, cell: NotebookNode, ours: NotebookNode, name: str
    ) -> NotebookNode | None:
        twin = self.twins[ours.id]
        try:
            if work.lesson_lines(cell) == work.lesson_lines(twin):
                source = cell.source
            elif "parameters" in work.lesson_tags(ours):
                source = code.with_imports(settings.merged(cell, twin.source), self.imports)
            elif work.is_students(cell):
                source = code.as_answer(self._runnable(cell.source), ours.source)
            else:
                return None
        except code.CannotRun as error:
            return self._as_text(cell, name, str(error))
        except SyntaxError:
            return self._as_text(cell, name, tr("It is not valid Python."))
        ours.source = _in_language(source, twin, ours)
        self.lost -= code.defined([source])
        return None

    def _runnable(self, source: str) -> str:
        source = code.with_imports(code.without_marking(source), self.imports)
        gone = sorted(code.needed(source) & self.lost)
        if missing := calls.outdated(source, self.owners) + gone:
            why = tr("It uses {names}, which this edition lacks.", names=listed(missing))
            raise code.CannotRun(why)
        self.lost -= code.defined([source])
        return source

    def _as_text(self, cell: NotebookNode, name: str, why: str) -> NotebookNode:
        note = tr("{cell} is kept as text that does not run. {why}", cell=name, why=why)
        self.notes.append(note)
        heading = tr("# Your earlier cell, kept as text that does not run. {why}", why=why)
        kept = new_raw_cell(f"{heading}\n{cell.source}")
        _carry_tags(cell, kept)
        return kept


def _in_language(source: str, twin: NotebookNode, ours: NotebookNode) -> str:
    """Our comments and docstrings follow the new language. The student's own stay."""
    said = {old: new for old, (new, _) in zip(texts(twin), texts(ours))}
    with suppress(SyntaxError):
        source = reworded(source, lambda text, kind: said.get((text, kind), text))
    return source


def _original(notebook: NotebookNode, origin: str) -> NotebookNode:
    """Of the cells that began as one lesson cell, the one that is not a pasted copy."""
    alike = [cell for cell in notebook.cells if work.lesson_id(cell) == origin]
    return next((cell for cell in alike if cell.get("id") == origin), alike[0])


def _programs(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def _carry_tags(cell: NotebookNode, onto: NotebookNode) -> None:
    removed = work.lesson_tags(cell) - tags(cell)
    wanted = (tags(onto) - removed) | work.own_tags(cell)
    if wanted != tags(onto):
        onto.metadata.tags = sorted(wanted)


def _with_pictures(cell: NotebookNode, onto: NotebookNode) -> NotebookNode:
    if cell.get("attachments"):
        onto.attachments = from_dict(onto.get("attachments", {}) | cell.attachments)
    return onto
