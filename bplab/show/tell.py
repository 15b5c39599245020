"""Results as sentences and tables. Every number, and every word that rests on one, is computed."""

import hashlib
import platform
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bplab.arrays import Array, layer_sizes
from bplab.experiments import scores
from bplab.experiments.diagnosis import diagnose
from bplab.experiments.lab import Lab, Study, label
from bplab.show.display import Table, Text, say, settings, tabulate
from bplab.tables.words import counted
from bplab.training import Model


def listed(items: Any) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def cover(title: str, **details: object) -> Text:
    lines = [f"{key.replace('_', ' ').capitalize()}: {v}" for key, v in details.items() if v]
    return Text("\n".join([title, *lines]))


def first_rows(X: pd.DataFrame, y: pd.Series) -> Table:
    """One row of each of the first few classes."""
    rows = y.drop_duplicates().index[:4]
    cells = X.loc[rows].iloc[:, :5].map(lambda value: "–" if pd.isna(value) else label(value))
    cells.insert(cells.shape[1], y.name, y[rows], allow_duplicates=True)
    cut = f", by the first 5 of {X.shape[1]} features" if X.shape[1] > 5 else ""
    return tabulate(cells.rename_axis("row"), f"Some rows of the table{cut}.")


def task(table: Any) -> str:
    rows, features = table.X.shape
    return (
        f"the column “{table.y.name}”: {table.y.nunique()} classes, told apart by "
        f"{counted(features, 'feature')} in {rows:,} rows"
    )


def weighted_sum(a0: Array, W1: Array, b1: Array) -> Text:
    """Hidden unit 0, written out."""
    terms = [f"({a:.3f})({w:.3f})" for a, w in zip(a0[0], W1[:, 0])]
    shown = terms if len(terms) <= 5 else [*terms[:4], "…"]
    return say(f"For unit 0, z1 = {' + '.join(shown)} + {b1[0, 0]:g} = {(a0 @ W1 + b1)[0, 0]:.3f}.")


def units(caption: str, kind: str, names: Any = None, **rows: Array) -> Table:
    """One flower's values at the first eight units of a layer."""
    table = pd.DataFrame(np.vstack([*rows.values()]), [*rows], names)
    cut = f" The first 8 of {table.shape[1]}." if table.shape[1] > 8 else ""
    return tabulate(table.iloc[:, :8].rename_axis(kind), caption + cut, digits=4)


def class_counts(y_train: pd.Series, y_test: pd.Series) -> Table:
    counts = pd.DataFrame({"training": y_train.value_counts(), "test": y_test.value_counts()})
    counts = counts.fillna(0).astype(int).sort_index().rename_axis("class")
    return tabulate(counts, "Rows of each class.")


def recipe(model: Model, main: Any) -> Text:
    differs = {name: v for name, v in asdict(model.config).items() if v != getattr(main, name)}
    shape = "-".join(map(str, layer_sizes(model.params)))
    return say(
        f"The trained network is {shape}, and follows the main recipe",
        f"except for {settings(differs)}." if differs else f"for {main.epochs:,} epochs.",
        f"It overflowed at epoch {model.diverged_at}." if model.diverged_at is not None else "",
    )


def log(model: Model) -> Table:
    """Every 100th epoch of 1,000."""
    history = model.history.iloc[model.milestones(10)]
    table = history[["loss", "gradient_size", "update_size", "val_loss", "val_accuracy"]]
    table.columns = table.columns.str.replace("val_", "validation ").str.replace("_", " ")
    return tabulate(table, "The training log.", digits=4)


def early_stop(stopped: Model) -> Text:
    history, patience = stopped.history, stopped.config.patience
    last = len(history) - 1
    best = f"its lowest, {history['val_loss'].min():.3f}, at epoch {stopped.kept_epoch}"
    if last - stopped.kept_epoch < patience:
        return say(
            f"The validation loss never went {patience} epochs without improving, so training ran "
            f"to epoch {last}. It reached {best}."
        )
    return say(f"Training stopped at epoch {last}: the validation loss had reached {best}.")


def test_result(model: Model, X: Any, y: pd.Series) -> Text:
    predicted = model.predict(X)
    right = predicted == y.to_numpy()
    guessing = np.mean(y == model.classes[model.training[1].sum(axis=0).argmax()])
    balanced = scores.macro(y, predicted, model.classes)["recall"]
    return say(
        f"The network is right on {right.sum():,} of {counted(len(y), 'test row')}:",
        f"a test accuracy of {scores.proportion(right):.1%}.",
        f"Its balanced accuracy, in which every class counts alike, is {balanced:.1%}.",
        f"Always answering with the commonest training class would score {guessing:.1%}.",
    )


def mistakes(model: Model, X: pd.DataFrame, y: pd.Series, most: int = 6) -> Table | Text:
    """The test rows that the network was surest of, and wrong about."""
    chances = model.predict_proba(X)
    rows = X.iloc[:, :0].assign(
        true=y,
        predicted=model.predict(X),
        p_true=chances[np.arange(len(y)), model.classes.searchsorted(y)],
        p_predicted=chances.max(axis=1),
    )
    wrong = rows.query("true != predicted").sort_values("p_true", kind="stable")
    if wrong.empty:
        return say("The network got no test row wrong.")
    wrong.columns = ["true class", "predicted", "P(true class)", "P(predicted)"]
    which = f"The worst {most} of {len(wrong):,}" if len(wrong) > most else "The"
    return tabulate(wrong.head(most).rename_axis("row"), f"{which} mistakes on the test rows.")


def strongest_features(model: Model) -> list[str]:
    """The table's columns, by the length of their rows of W1."""
    columns = [name for name, _ in model.encoder.inputs]
    strength = pd.Series((model.params["W1"] ** 2).sum(axis=1)).groupby(columns).sum()
    return strength.sort_values(ascending=False, kind="stable").index.tolist()


def scale(lab: Lab) -> Text:
    return say(
        f"Each setting is tried on {lab.folds * lab.repeats} networks:",
        f"{counted(lab.repeats, 'repeat')} of {lab.folds} folds on {len(lab.y):,} rows.",
        f"To keep the wait short, the experiments use {listed(lab.savings)}."
        if lab.savings
        else "",
    )


def cross_validation(lab: Lab, runs: pd.DataFrame) -> str:
    accuracy = scores.fold_mean(runs["accuracy"], lab.folds).within(0, 1)
    lost = runs["diverged"].sum()
    return (
        f"Over {len(runs)} networks, the cross-validated accuracy is {accuracy:.1%}"
        + (f", with {listed(lab.savings)}." if lab.savings else ".")
        + (f" {lost} of them diverged and count as 0%." if lost else "")
    )


def folds(ours: pd.DataFrame, theirs: pd.DataFrame) -> Table:
    table = pd.DataFrame([ours["accuracy"][: len(theirs)], theirs["accuracy"]])
    table = table.rename(columns=lambda fold: f"fold {fold + 1}").assign(mean=table.mean(axis=1))
    table.index = pd.Index(["ours", "scikit-learn"], name="network")
    return tabulate(table, "Test accuracy on the folds of the first repeat.")


def study(study: Study, with_loss: bool = True) -> Text:
    """What the study's figure shows: which values differ measurably from the reference."""

    def named(labels: list[str]) -> str:
        return listed(f"“{each}”" for each in labels)

    sound = [each for each, runs in study.runs.items() if not runs["diverged"].any()]

    def compared(column: str) -> str:
        clauses = [
            f"{word} with {named(labels)}"
            for side, word in ((1, "higher"), (-1, "lower"))
            if (labels := [each for each in sound if study.gain(each, column).side_of(0) == side])
        ]
        return f"is {', and '.join(clauses)}" if clauses else "shows no measurable difference"

    def about_loss() -> str:
        if not study.curves:
            return f"The test loss {compared('test_loss')}."
        ends = {each: np.median([c[-1] for c in study.runs[each]["loss_curve"]]) for each in sound}
        lowest = sorted(ends, key=ends.__getitem__)[:1]
        return f"The median training loss ends lowest with {named(lowest)}." if lowest else ""

    lost = [each for each in study.runs if each not in sound]
    return say(
        f"The reference, “{study.reference}”, reaches {study.mean(study.reference).value:.1%}.",
        f"Against it, the accuracy {compared('accuracy')}.",
        about_loss() if with_loss else "",
        f"Runs diverged with {named(lost)}, and count as 0%." if lost else "",
    )


def what_mattered(studies: list[Study]) -> str:
    usual = studies[0].epochs

    def changed(side: int) -> str:
        found = [
            f"{study.title} “{each}”" + f" (at {study.epochs} epochs)" * (study.epochs != usual)
            for study in studies
            for each in study.runs
            if study.gain(each).side_of(0) == side
        ]
        return listed(dict.fromkeys(found)) if found else "none"

    return f"What measurably raised the accuracy: {changed(1)}. What lowered it: {changed(-1)}."


def mends(broken: dict[str, Model], retrain: dict[str, Callable]) -> Table:
    """Each run's first finding, and what is found after following its advice."""
    rows = []
    for title, model in broken.items():
        row = {"run": title, "diagnosis": "healthy", "advice": "–", "afterwards": "–"}
        for cause in diagnose(model)[:1]:
            row |= {"diagnosis": cause.kind, "advice": settings(cause.change) or "check the labels"}
            if cause.change:
                again = diagnose(retrain[title](**cause.change))
                row["afterwards"] = again[0].kind if again else "healthy"
        rows.append(row)
    return tabulate(pd.DataFrame(rows), "Each broken run, diagnosed and mended.")


def tally(verdicts: pd.DataFrame) -> str:
    supported, refuted = (
        verdicts["verdict"].str.startswith(w).sum() for w in ("supported", "refuted")
    )
    return (
        f"Of {len(verdicts)} pieces of common advice, the experiments supported {supported}, "
        f"refuted {refuted} and left {len(verdicts) - supported - refuted} open."
    )


def record(data: str | PathLike, test: Any, config: Any, **others: object) -> Text:
    """All that it takes to repeat the run. Files are named without their folders."""
    files = {"Data": data} | ({"Test data": test} if isinstance(test, str | PathLike) else {})
    hashes = [
        f"{role}: {Path(file).name}, SHA-256 {hashlib.sha256(Path(file).read_bytes()).hexdigest()}"
        for role, file in files.items()
    ]
    others = others if len(files) > 1 else {"test": test} | others
    return Text("\n".join([*hashes, f"Settings: {settings(others | asdict(config))}"]))


def versions() -> Text:
    packages = ["numpy", "pandas", "matplotlib", "scipy", "scikit-learn"]
    installed = [f"{name} {version(name)}" for name in packages]
    return say(f"Versions: Python {platform.python_version()}, {', '.join(installed)}")
