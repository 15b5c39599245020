"""Where a worksheet stands: which work is the student's, and what is still to do."""

from collections.abc import Collection
from copy import copy
from typing import Any

import pandas as pd

from bplab.gradients import EXERCISES, STEPS, Mark
from bplab.gradients.marking import EVERY_STEP, VERDICTS
from bplab.language import later, listed, tr
from bplab.notebooks.marked import BY_HAND, Unit
from bplab.show import tell
from bplab.show.display import Table, Text, joined, say, tabulate
from bplab.training import Model

LISTS = {
    "right": later("Right: {names}."),
    "wrong": later("Wrong: {names}."),
    "unanswered": later("Not answered: {names}."),
}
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


def summary(marks: dict[str, Mark]) -> Text:
    steps = _tally(
        later("Steps written by the student and right: {right} of {total}."), marks, STEPS
    )
    lines = [steps]
    if not all(marks[name] for name in STEPS):
        lines.append(
            tr(
                "The workbook's code stands in for each step that is not right. The checks and "
                "results in this report say nothing for the student's version of such a step."
            )
        )
    lines.append(
        _tally(later("Results worked by hand and right: {right} of {total}."), marks, BY_HAND)
    )
    if marks.keys() >= EXERCISES.keys():
        lines.append(_tally(later("Exercises right: {right} of {total}."), marks, EXERCISES))
    return Text("\n".join(lines))


def _tally(heading: str, marks: dict[str, Mark], names: Collection[str]) -> str:
    groups = {kind: [name for name in names if marks[name].verdict == kind] for kind in LISTS}
    lists = [tr(LISTS[kind], names=listed(group)) for kind, group in groups.items() if group]
    return joined(tr(heading, right=len(groups["right"]), total=len(names)), *lists)


def recipe(model: Model, main: Any, stood_in: list[str]) -> Text:
    if not model.by_notebook:
        whose = tr("helpers.fit trained it, and not the student's code.")
    elif not stood_in:
        whose = tr("The student's own code trained it.")
    elif len(stood_in) == len(STEPS):
        whose = tr("The workbook's code trained it, and none of the student's.")
    else:
        whose = tr(
            "It was trained while the workbook's code stood in for {names}.", names=listed(stood_in)
        )
    unsigned = copy(model)
    unsigned.by_notebook = False  # or it would say "the code in this notebook"
    return say(tell.recipe(unsigned, main), whose)


def unit(name: str, drawn: Unit) -> Table:
    caption, header, rows = UNITS[name]
    table = pd.DataFrame([drawn.values, drawn.weights], list(rows)).rename_axis(tr(header))
    return tabulate(table, tr(caption, own=drawn.own), digits=2)


def verdict(name: str, kind: str) -> str:
    """The opening sentence of a mark, without its reasons."""
    title = tr("Worked by hand") if name in BY_HAND else EVERY_STEP[name].title
    return tr(VERDICTS[kind], title=title)


def failed(name: str) -> Text:
    return say(verdict(name, "wrong"), tr("Mend the error above, in this cell."), goes_on(name))


def goes_on(name: str) -> str:
    if name in BY_HAND or EVERY_STEP[name].ours is None:
        return ""
    return tr("Until it is right, the notebook goes on with ours.")
