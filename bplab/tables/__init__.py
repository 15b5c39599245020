"""Read a classification table from a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Table:
    """Features, labels, and sentences on what the reader decided."""

    X: pd.DataFrame
    y: pd.Series
    notes: list[str]


def read_table(
    path: str | Path, label: str | int | None = None, ignore: Iterable[str | int] = ()
) -> Table:
    """Read a CSV file with a header; the label is the last column unless given."""
    frame = pd.read_csv(path)
    chosen = [-1 if label is None else label, *ignore]
    names = [frame.columns[key] if isinstance(key, int) else key for key in chosen]
    return Table(frame.drop(columns=names), frame[names[0]], [f"The label is '{names[0]}'."])


def read_like(path: str | Path, table: Table) -> Table:
    """Read a second file with the columns of `table`."""
    frame = pd.read_csv(path)
    return Table(frame[table.X.columns], frame[table.y.name], [])
