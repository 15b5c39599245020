"""Where a worksheet stands: which work is the student's, and what is still to do."""

import pandas as pd

from bplab.gradients import EXERCISES, STEPS, Mark
from bplab.gradients.marking import EVERY_STEP, VERDICTS
from bplab.language import later, listed, tr, trn
from bplab.notebooks.marked import BY_HAND, Unit
from bplab.notebooks.writing import Writing
from bplab.seeds import seed_from
from bplab.show.display import Table, Text, say, tabulate

PARTS: dict[str, dict] = {
    later("Steps that are the student's own and right: {right} of {total}."): STEPS,
    later("Results worked by hand and right: {right} of {total}."): BY_HAND,
    later("Exercises right: {right} of {total}."): EXERCISES,
}
KINDS = {"right": later("right"), "wrong": later("wrong"), "unanswered": later("not answered")}
UNITS = {
    "a1_by_hand": (
        later("A hidden unit with the bias b1 = {own:z.2f}. Its output a1 is worked by hand."),
        later("input"),
        ("a0", "W1"),
    ),
    "delta1_by_hand": (
        later("A hidden unit with the output a1 = {own:.2f}. Its error delta1 is worked by hand."),
        later("class"),
        ("delta2", "W2"),
    ),
}


def tally(marks: dict[str, Mark]) -> Text:
    sentences = [
        tr(heading, right=sum(bool(marks[name]) for name in names), total=len(names))
        for heading, names in PARTS.items()
        if marks.keys() >= names.keys()
    ]
    if not all(marks[name] for name in STEPS):
        stand_ins = tr(
            "The workbook's code stands in for each step that is not right, so the checks and "
            "results are not those of the student's own network."
        )
        sentences.append(stand_ins)
    return say(*sentences)


def table(marks: dict[str, Mark]) -> Table:
    rows = [(title(name), name, tr(KINDS[mark.verdict])) for name, mark in marks.items()]
    cells = pd.DataFrame(rows, columns=[tr("task"), tr("in the code"), tr("verdict")])
    return tabulate(cells, tr("The student's work, as it was marked in this run."))


def shared_seed(seed: int, student_number: object) -> str:
    if seed == seed_from(student_number) != seed_from(""):
        return ""
    return tr(
        "The seed, {seed}, does not follow from a student number, so others may have the same "
        "numbers.",
        seed=seed,
    )


def writing(found: Writing) -> Text:
    discussion, conclusion = len(found.discussion), len(found.conclusion)
    sentences = [tr("The discussion is not written."), tr("The conclusion is not written.")]
    if discussion:
        sentences[0] = trn(
            "The student wrote {n:,} character of discussion.",
            "The student wrote {n:,} characters of discussion.",
            discussion,
        )
    if conclusion:
        sentences[1] = trn(
            "The student wrote {n:,} character of conclusion.",
            "The student wrote {n:,} characters of conclusion.",
            conclusion,
        )
    if discussion and found.unanswered:
        gaps = trn(
            "Nothing stands under question {numbers}.",
            "Nothing stands under questions {numbers}.",
            len(found.unanswered),
            numbers=listed(found.unanswered),
        )
        sentences.insert(1, gaps)
    return say(*sentences)


def trainer(by_notebook: bool, stood_in: list[str]) -> str:
    if not by_notebook:
        return tr("helpers.fit trained it, and not the student's code.")
    if not stood_in:
        return tr("The student's own code trained it.")
    if len(stood_in) == len(STEPS):
        return tr("The workbook's code trained it, and none of the student's.")
    return tr(
        "It was trained while the workbook's code stood in for {names}.", names=listed(stood_in)
    )


def unit(name: str, drawn: Unit) -> Table:
    caption, header, rows = UNITS[name]
    cells = pd.DataFrame([drawn.values, drawn.weights], list(rows)).rename_axis(tr(header))
    return tabulate(cells, tr(caption, own=drawn.own), digits=2)


def title(name: str) -> str:
    return tr("Worked by hand") if name in BY_HAND else EVERY_STEP[name].title


def verdict(name: str, kind: str) -> str:
    """The opening sentence of a mark, without its reasons."""
    return tr(VERDICTS[kind], title=title(name))


def verdicts() -> list[str]:
    return [verdict(name, kind) for name in [*EVERY_STEP, *BY_HAND] for kind in VERDICTS]


def failed(name: str) -> Text:
    return say(verdict(name, "wrong"), tr("Mend the error above, in this cell."), goes_on(name))


def goes_on(name: str) -> str:
    if name in BY_HAND or EVERY_STEP[name].ours is None:
        return ""
    return tr("Until it is right, the notebook goes on with ours.")
