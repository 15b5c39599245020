"""All that is found out about one student's folder."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from bplab.classroom import prose
from bplab.classroom.examiner import examine
from bplab.classroom.likeness import Work
from bplab.gradients import EXERCISES, STEPS
from bplab.notebooks import marked, work
from bplab.notebooks.files import read
from bplab.notebooks.kernel import Kernel
from bplab.notebooks.verify import Verdict, explained, verify
from bplab.notebooks.writing import written
from bplab.seeds import seed_from

TESTING = "136719ca"  # the id of the lesson's cell that scores the network
ACCURACY = "__import__('bplab.experiments.scores').experiments.scores.accuracy(model, rows)"
QUOTES = "\"'“”‘’"


@dataclass
class Student:
    verdict: Verdict
    name: str = ""
    number: str = ""
    edition: str = ""  # worksheet or book
    verdicts: dict[str, str] = field(default_factory=dict)
    accuracy: float | None = None
    scored_on: str = ""  # test or training
    discussion: list[str] = field(default_factory=list)  # their own words
    conclusion: list[str] = field(default_factory=list)
    work: Work = field(default_factory=Work)
    trouble: str = ""  # why the marking is incomplete


def look_at(handed_in: Path, seconds: int) -> Student:
    """Whatever is in the folder, there is a result."""
    scores = []

    def note_accuracy(cell: NotebookNode, kernel: Kernel) -> None:
        if work.lesson_id(cell) == TESTING:
            with suppress(CellExecutionError):  # the student may have renamed the variables
                scores.append(kernel.evaluate(ACCURACY))

    student = Student(verify(handed_in, seconds, note_accuracy))
    if scores:
        student.accuracy, student.scored_on = scores[0]
    if (path := student.verdict.notebook) and student.verdict.code != "damaged":
        try:
            notebook = read(path)
            _read(student, notebook)
            _mark(student, notebook, path.parent)
        except Exception as error:  # one odd folder must not cost a class its results
            student.trouble = explained(error)
    return student


def setting(notebook: NotebookNode, name: str) -> str:
    """As it was typed, even where Python refuses it, as it does 007 and Chinese quotes."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    for typed in re.findall(rf"^[ \t]*{name}\s*[=＝](?!=)(.*)", code, re.MULTILINE):
        try:
            value = str(ast.literal_eval(typed.strip()))
        except (SyntaxError, ValueError, TypeError):
            value = typed.partition("#")[0].strip().strip(QUOTES)
        if value.strip():
            return value.strip()
    return ""


def _read(student: Student, notebook: NotebookNode) -> None:
    if not work.is_current(notebook):
        work.stamp_first_release(notebook)
    student.name, student.number = setting(notebook, "NAME"), setting(notebook, "STUDENT_NUMBER")
    student.edition = "worksheet" if marked.is_worksheet(notebook) else "book"
    writing, ours = written(notebook), prose.ours(notebook)
    student.discussion = prose.without(prose.tokens(writing.discussion), ours)
    student.conclusion = prose.without(prose.tokens(writing.conclusion), ours)
    student.work = Work.of(notebook, signed=bool(student.name or student.number))


def _mark(student: Student, notebook: NotebookNode, folder: Path) -> None:
    own_seed = seed_from(student.number)
    answers = examine(notebook, folder, own_seed)
    asked = marked.names_in(notebook)
    student.verdicts = {
        name: verdict
        for name, verdict in answers.verdicts.items()
        if name in asked or (name in EXERCISES and verdict != "unanswered")
    }
    if student.edition == "book":
        student.verdicts |= dict.fromkeys(STEPS, "given")
    student.work = replace(
        student.work,
        typed=answers.typed,
        fitting=any(answers.verdicts[name] == "right" for name in marked.BY_HAND),
        seed=answers.seed,
        own_seed=own_seed if student.number else None,
    )
