"""The table, and one row's way through the network."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from bplab.arrays import Array
from bplab.experiments.lab import label
from bplab.language import later, tr, trn
from bplab.show.display import Table, Text, joined, say, tabulate
from bplab.tables.words import spell

KINDS = {"input": later("input"), "unit": later("unit"), "class": later("class")}


def first_rows(X: pd.DataFrame, y: pd.Series) -> Table:
    """One row of each of the first few classes."""
    rows = np.flatnonzero(~y.duplicated())[:4]
    cells = X.iloc[rows, :5].map(as_typed)
    cells.insert(cells.shape[1], y.name, y.iloc[rows].map(as_typed), allow_duplicates=True)
    caption = tr("Some rows of the table.")
    if X.shape[1] > 5:
        caption = tr("Some rows of the table, by the first 5 of {n:,} features.", n=X.shape[1])
    return tabulate(by_line(cells), caption)


def as_typed(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return spell(float(f"{value:.10g}")) if isinstance(value, float) else str(value)


def by_line(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows that came from a file are named by their line in it."""
    return rows.rename_axis(tr("line") if rows.index.name == "line" else tr("row"))


def class_counts(y_train: pd.Series, y_test: pd.Series) -> Table:
    parts = {tr("training"): y_train, tr("test"): y_test}
    counts = pd.DataFrame({name: y.value_counts() for name, y in parts.items() if len(y)})
    counts = counts.fillna(0).astype(int).sort_index().rename(index=as_typed)
    return tabulate(counts.rename_axis(tr("class")), tr("Rows of each class."))


def task(table: Any, sizes: Sequence[int]) -> str:
    rows, features = table.X.shape
    return trn(
        "The network built by hand is {shape}, and predicts the column “{label}”: {classes} "
        "classes, told apart by {n:,} feature in {rows:,} rows.",
        "The network built by hand is {shape}, and predicts the column “{label}”: {classes} "
        "classes, told apart by {n:,} features in {rows:,} rows.",
        features,
        shape=label(tuple(sizes)),
        label=table.y.name,
        classes=table.y.nunique(),
        rows=rows,
    )


def weighted_sum(a0: Array, W1: Array, b1: Array) -> Text:
    """Hidden unit 0, written out."""
    terms = [f"({a:.3f})({w:.3f})" for a, w in zip(a0[0], W1[:, 0])]
    shown = terms if len(terms) <= 5 else [*terms[:4], "…"]
    total, z = " + ".join([*shown, f"{b1[0, 0]:g}"]), (a0 @ W1 + b1)[0, 0]
    return say(tr("For unit 0, z1 = {total} = {z:.3f}.", total=total, z=z))


def units(caption: str, kind: str, names: Any = None, **rows: Array) -> Table:
    """One flower's values at the first eight units of a layer."""
    table = pd.DataFrame(np.vstack([*rows.values()]), [*rows], names)
    if table.shape[1] > 8:
        caption = joined(caption, tr("The first 8 of {n:,}.", n=table.shape[1]))
    header = tr(KINDS[kind]) if kind in KINDS else kind
    return tabulate(table.iloc[:, :8].rename_axis(header), caption, digits=4)
