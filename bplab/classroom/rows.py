"""One row a student. Column names and codes are the same in every language."""

from collections.abc import Iterable

from bplab.classroom import likeness, prose
from bplab.classroom.student import Student
from bplab.gradients import EXERCISES, STEPS
from bplab.notebooks.marked import BY_HAND

Row = dict[str, str | int | float | None]

LONGEST_DETAIL = 500  # an error's message can outgrow what a cell of Excel holds


def rows(students: list[Student]) -> list[Row]:
    works = [student.work for student in students]
    handed_out = likeness.handed_out(works)
    found = []
    for student, others in zip(students, likeness.alike(works)):
        same = {str(students[place].verdict.folder): kinds for place, kinds in others.items()}
        found.append(_row(student, same, handed_out))
    return found


def _row(student: Student, same: dict[str, list[str]], handed_out: set[prose.Phrase]) -> Row:
    def right(names: Iterable[str]) -> int:
        return sum(student.verdicts.get(name) == "right" for name in names)

    def count(words: list[str]) -> int:
        return round(prose.length(prose.without(words, handed_out)))

    verdict, seed = student.verdict, student.work.seed
    detail = " ".join(f"{student.trouble} {verdict.failure()}".split())
    return {
        "folder": str(verdict.folder),
        "notebook": verdict.notebook.name if verdict.notebook else "",
        "name": student.name,
        "student_number": student.number,
        "reproduces": _yes_or_no(verdict.reproduces),
        "steps_right": right(STEPS),
        "steps_total": len(STEPS),
        "same_as": "; ".join(same),
        "same_in": "; ".join(" ".join(kinds) for kinds in same.values()),
        "by_hand_right": right(BY_HAND),
        "exercises_right": right(EXERCISES),
        "discussion_words": count(student.discussion),
        "conclusion_words": count(student.conclusion),
        "accuracy": None if student.accuracy is None else round(student.accuracy, 4),
        "scored_on": student.scored_on,
        "seed": seed,
        "seed_from_number": "" if seed is None else _yes_or_no(seed == student.work.own_seed),
        "edition": student.edition,
        **{name: student.verdicts.get(name, "") for name in [*STEPS, *BY_HAND, *EXERCISES]},
        "why_not": "" if verdict.reproduces else verdict.code,
        "detail": detail[:LONGEST_DETAIL],
    }


def _yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"
