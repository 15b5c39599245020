"""The verdicts on common advice."""

from collections import Counter

import pandas as pd

from bplab.experiments.claims import Verdict
from bplab.language import later, tr, trn
from bplab.show.display import Table, Text, say, tabulate

COSTS = {
    "accuracy": later(
        "“{claim}” is refuted, but the change does lower the accuracy from {usual:.1%} to "
        "{changed:.1%}."
    ),
    "test_loss": later(
        "“{claim}” is refuted, but the change does raise the held-out loss from {usual:.3f} to "
        "{changed:.3f}."
    ),
}


def of(judged: pd.DataFrame) -> list[Verdict]:
    return list(judged.iloc[:, -1])


def untested(judged: pd.DataFrame) -> bool:
    return all(verdict.code == "too_small" for verdict in of(judged))


def verdicts(judged: pd.DataFrame) -> Table | Text:
    if untested(judged):
        return say(tr("The table is too small to cross-validate, so no advice was tested."))
    return tabulate(judged, tr("Common advice, measured."))


def costs(judged: pd.DataFrame) -> Text:
    """The refuted warnings whose change still does measurable harm."""
    if untested(judged):
        return say(tr("Nothing follows about what any change costs."))
    sentences = [
        tr(COSTS[cost.measure], claim=verdict.claim.text, usual=cost.usual, changed=cost.changed)
        for verdict in of(judged)
        if (cost := verdict.cost)
    ]
    if sentences:
        sentences.insert(0, tr("Refuted does not mean harmless."))
    else:
        sentences.append(tr("No refuted warning points to a cost that these runs could measure."))
    if sum(verdict.usual_learns for verdict in of(judged)) < len(judged) / 2:
        sentences.append(
            tr(
                "On this table even the unchanged recipe does no measurably better than guessing, "
                "so a failure need not be the fault of the change."
            )
        )
    return say(*sentences)


def tally(judged: pd.DataFrame) -> str:
    codes = Counter(verdict.code for verdict in of(judged))
    return trn(
        "Of {n} piece of common advice, the experiments supported {supported}, refuted {refuted} "
        "and left {open} open.",
        "Of {n} pieces of common advice, the experiments supported {supported}, refuted {refuted} "
        "and left {open} open.",
        len(judged),
        supported=codes["supported"],
        refuted=codes["refuted"],
        open=len(judged) - codes["supported"] - codes["refuted"],
    )
