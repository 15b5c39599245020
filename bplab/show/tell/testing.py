"""How good one trained network is. With no test rows, all of it is about the training rows."""

import numpy as np
import pandas as pd

from bplab.experiments.scores import overall, per_class, positions, proportion, scored
from bplab.language import later, tr, trn
from bplab.show.display import Table, Text, joined, say, tabulate
from bplab.show.tell.data import as_typed, by_line
from bplab.tables.copies import copy_groups
from bplab.tables.split import Split
from bplab.tables.words import listing
from bplab.training import Model

SCORES = {
    "rows": later("rows"),
    "accuracy": later("accuracy"),
    "precision": later("precision"),
    "recall": later("recall"),
    "F1": later("F1"),
    "referee": later("scikit-learn's accuracy"),
}


def headed(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda name: tr(SCORES[name]))


def overflowed(model: Model) -> Text:
    return say(
        tr(
            "The network overflowed at epoch {epoch:,}, so it cannot predict and has no score.",
            epoch=model.diverged_at,
        )
    )


def test_result(model: Model, rows: Split) -> Text:
    if model.diverged_at is not None:
        return overflowed(model)
    X, y = scored(rows)
    predicted = model.predict(X)
    right = int((predicted == y.to_numpy()).sum())
    if rows.y_test.empty:
        accuracy = tr(
            "The network is right on {right:,} of its {n:,} training rows: a training accuracy of "
            "{share:.1%}. That flatters it, since it has learnt from these very rows.",
            right=right,
            n=len(y),
            share=right / len(y),
        )
    else:
        accuracy = trn(
            "The network is right on {right:,} of {n:,} test row: a test accuracy of {value:.1%} "
            "(95% interval {low:.1%} to {high:.1%}).",
            "The network is right on {right:,} of {n:,} test rows: a test accuracy of {value:.1%} "
            "(95% interval {low:.1%} to {high:.1%}).",
            len(y),
            right=right,
            **vars(proportion(right / len(y), len(set(copy_groups(X))))),
        )
    guessing = np.mean(y == model.classes[model.training[1].sum(axis=0).argmax()])
    return say(
        accuracy,
        balance(per_class(y, predicted, model.classes)["recall"]),
        tr(
            "Always answering with the commonest training class would score {share:.1%}.",
            share=guessing,
        ),
    )


def balance(recalls: pd.Series) -> str:
    if untested := [f"“{as_typed(name)}”" for name in recalls.index[recalls.isna()]]:
        return trn(
            "The class {names} has no test row, so this says nothing about it.",
            "The classes {names} have no test row, so this says nothing about them.",
            len(untested),
            names=listing(untested),
        )
    return tr(
        "On the same rows its balanced accuracy, in which every class counts alike, is "
        "{share:.1%}.",
        share=recalls.mean(),
    )


def scores(model: Model, rows: Split) -> Table | Text:
    """Accuracy, loss and mean squared error, in training and in test."""
    if model.diverged_at is not None:
        return overflowed(model)
    parts = {tr("training"): (rows.X_train, rows.y_train), tr("test"): (rows.X_test, rows.y_test)}
    table = pd.DataFrame(
        [(name, len(y), *overall(model, X, y)) for name, (X, y) in parts.items() if len(y)],
        columns=[tr("set"), tr("rows"), tr("accuracy"), tr("loss"), tr("mean squared error")],
    )
    caption = tr("The network's scores. The squared error is averaged over rows and outputs.")
    if rows.y_test.empty:
        caption = joined(caption, tr("Scores on the training rows flatter."))
    return tabulate(table, caption, digits=4)


def by_class(model: Model, rows: Split) -> Table | Text:
    if model.diverged_at is not None:
        return overflowed(model)
    X, y = scored(rows)
    table = headed(per_class(y, model.predict(X), model.classes)).rename(index=as_typed)
    caption = tr("Test scores by class.")
    if rows.y_test.empty:
        caption = tr("Training scores by class, which flatter.")
    return tabulate(table.rename_axis(tr("class")), caption)


def mistakes(model: Model, rows: Split, most: int = 6) -> Table | Text:
    """The rows that the network was surest of, and wrong about."""
    if model.diverged_at is not None:
        return overflowed(model)
    X, y = scored(rows)
    chances, truth = model.predict_proba(X), positions(y, model.classes)
    guess, of_truth = chances.argmax(axis=1), chances[np.arange(len(y)), truth]
    wrong = [row for row in of_truth.argsort(stable=True) if guess[row] != truth[row]]
    is_test = not rows.y_test.empty
    if not wrong and is_test:
        return say(tr("The network got no test row wrong."))
    if not wrong:
        return say(tr("The network got no training row wrong."))
    names = np.array([as_typed(name) for name in model.classes])
    columns = {
        tr("true class"): names[truth],
        tr("predicted"): names[guess],
        tr("probability of the true class"): of_truth,
        tr("probability of the predicted"): chances.max(axis=1),
    }
    caption = tr("The mistakes on the test rows.")
    if not is_test:
        caption = tr("The mistakes on the training rows.")
    if rows.test_file:
        caption = joined(caption, tr("The lines are those of {file}.", file=rows.test_file))
    if len(wrong) > most:
        caption = joined(caption, tr("The worst {most} of {n:,}.", most=most, n=len(wrong)))
    return tabulate(by_line(pd.DataFrame(columns, X.index).iloc[wrong[:most]]), caption)
