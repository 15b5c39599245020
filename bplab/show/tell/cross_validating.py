"""The size of the experiments, the headline result and the choice of settings."""

from typing import Any

import pandas as pd

from bplab.experiments.folds import FEWEST_ROWS, Folds
from bplab.experiments.lab import Lab, label
from bplab.experiments.referee import gaps
from bplab.experiments.scores import FOLDS
from bplab.experiments.studies import Choice, Headline
from bplab.language import tr, trn
from bplab.show.display import Table, Text, joined, say, settings, tabulate
from bplab.show.tell.testing import headed, test_result
from bplab.tables.split import Split
from bplab.training import Model


def too_small(folds: Folds) -> Text:
    return say(
        tr(
            "These {n:,} rows are too few to cross-validate, which takes {most} different rows of "
            "one class and {next} of another.",
            n=folds.table_rows,
            most=FEWEST_ROWS[0],
            next=FEWEST_ROWS[1],
        )
    )


def savings(folds: Folds) -> str:
    sentences = []
    if len(folds.y) < folds.table_rows:
        sentences.append(
            tr(
                "To keep the wait short, this uses a sample of {used:,} of the {rows:,} rows. An "
                "epoch then has fewer steps, so these networks may score less than one trained on "
                "every row.",
                used=len(folds.y),
                rows=folds.table_rows,
            )
        )
    if folds.repeats < folds.repeats_asked:
        sentences.append(
            tr(
                "For so many rows, the repeats are cut from {asked} to {repeats}.",
                asked=folds.repeats_asked,
                repeats=folds.repeats,
            )
        )
    return joined(*sentences)


def size(folds: Folds) -> Text:
    if not folds.tests:
        return too_small(folds)
    networks = trn(
        "Each setting is tried on {networks} networks: {n} repeat of {folds} folds on {rows:,} "
        "rows.",
        "Each setting is tried on {networks} networks: {n} repeats of {folds} folds on {rows:,} "
        "rows.",
        folds.repeats,
        networks=len(folds.tests),
        folds=FOLDS,
        rows=len(folds.y),
    )
    return say(networks, savings(folds))


def scale(lab: Lab) -> Text:
    return size(lab.folds)


def cross_validation(headline: Headline) -> Text:
    if headline.runs.empty:
        return too_small(headline.folds)
    accuracy = tr(
        "Over {n} networks, the cross-validated accuracy is {value:.1%} (95% interval "
        "{low:.1%} to {high:.1%}).",
        n=len(headline.runs),
        **vars(headline.accuracy),
    )
    return say(accuracy, overflows(headline.runs), savings(headline.folds))


def overflows(runs: pd.DataFrame) -> str:
    if lost := int(runs["diverged"].sum()):
        return trn(
            "Of these, {n} overflowed and counts as 0%.",
            "Of these, {n} overflowed and count as 0%.",
            lost,
        )
    return ""


def folds(headline: Headline) -> Table | Text:
    """The first repeat, fold by fold, beside scikit-learn."""
    table = headline.by_fold
    if table.empty:
        return say(tr("So there are no scores by fold."))
    table = table.rename(index=lambda fold: str(fold + 1))
    table.loc[tr("mean")] = table.mean(skipna=False)
    caption = tr(
        "Scores on the folds of the first repeat. Precision, recall and F1 are averaged over the "
        "classes in the fold."
    )
    if headline.runs["diverged"][:FOLDS].any() or table["referee"].max() == 0:
        caption = joined(caption, tr("A network that overflows scores 0."))
    if table["referee"].hasnans:
        caption = joined(
            caption, tr("On so many rows, scikit-learn trains on the first fold only.")
        )
    return tabulate(headed(table).rename_axis(tr("fold")), caption)


def referee(headline: Headline) -> Text:
    """How far scikit-learn followed the settings."""
    if headline.runs.empty:
        return say(tr("Nor is there a comparison with scikit-learn."))
    config = headline.config
    sentences = [
        tr(
            "scikit-learn trains on the same folds. It draws its own starting weights, and "
            "shuffles the rows only once."
        )
    ]
    if instead := gaps(config):
        sentences.append(
            tr(
                "It cannot follow {ours}, and uses {theirs}.",
                ours=settings({name: getattr(config, name) for name in instead}),
                theirs=settings(instead),
            )
        )
    if config.patience is not None or config.target_loss is not None:
        sentences.append(tr("It trains for all the epochs, while our networks may stop early."))
    if len(headline.folds.data.classes) == 2:
        sentences.append(tr("For two classes it has one output, where we have two."))
    return say(*sentences)


def spread(lab: Lab, **changes: Any) -> Text:
    """How far single runs of one setting lie apart."""
    runs = lab.runs(**changes)
    if runs.empty:
        return too_small(lab.folds)
    return say(
        tr(
            "With the same settings, {n} networks on other splits and seeds scored from {low:.0%} "
            "to {high:.0%}. Fix the seed so that a run can be repeated, and report a mean with its "
            "interval.",
            n=len(runs),
            low=runs["accuracy"].min(),
            high=runs["accuracy"].max(),
        ),
        overflows(runs),
    )


def candidates(choice: Choice) -> Table | Text:
    if choice.scores.empty:
        return too_small(choice.folds)
    tried = pd.DataFrame([{n: label(v) for n, v in one.items()} for one in choice.candidates])
    caption = tr("Cross-validated scores of the candidates, on the training rows.")
    table = pd.concat([tried, headed(choice.scores)], axis=1)
    return tabulate(table, joined(caption, savings(choice.folds)))


def choice(choice: Choice, chosen: Model, rows: Split) -> Text:
    if choice.scores.empty:
        return say(tr("So nothing is chosen, and the settings stay as they are."))
    sentences = [
        tr(
            "The highest F1 is that of {best}, with epochs={epochs}.",
            best=settings(choice.best),
            epochs=choice.config.epochs,
        )
    ]
    printed = choice.scores["F1"].round(3)
    if (printed == printed.max()).sum() > 1:
        sentences.append(tr("To three decimals it is a tie, so another would do as well."))
    return say(*sentences, test_result(chosen, rows))
