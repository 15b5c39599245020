"""Decide which rows are for training and which for testing."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bplab.tables import Table, read_like

Split = tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]


def split(table: Table, test: Any, seed: int) -> Split:
    """X_train, y_train, X_test, y_test. `test` is a fraction, row positions or a second file."""
    if isinstance(test, str | PathLike):
        other = read_like(Path(test), table)
        parts = table.X, table.y, other.X, other.y
    elif isinstance(test, float) and 0 < test < 1:
        parts = hold_out(table.X, table.y, test, seed)
    else:
        parts = cut(table.X, table.y, as_positions(test, len(table.y)))
    if unseen := sorted(set(parts[3]) - set(parts[1])):
        raise ValueError(f"No training row has the class {unseen[0]!r}. Choose other test rows.")
    return parts


def as_positions(test: Any, rows: int) -> np.ndarray:
    positions = np.asarray(test)
    if positions.ndim != 1 or positions.dtype.kind not in "iu":
        raise ValueError(
            f"The test set is {test!r}. Give a fraction such as 0.2, a list of row positions such "
            "as range(0, 150, 5), or the name of a second file."
        )
    if positions.min() < 0 or positions.max() >= rows or len(set(positions)) < len(positions):
        raise ValueError(f"Test rows are positions from 0 to {rows - 1}. Give each at most once.")
    return positions


def hold_out(X: pd.DataFrame, y: pd.Series, fraction: float, seed: int) -> Split:
    """A stratified split. Every class keeps a row for training."""
    counts = y.value_counts(sort=False)
    exact = counts * fraction
    quota = np.floor(exact).astype(int)
    # The rows lost to rounding down go to the classes that lost most.
    spare = max(1, round(len(y) * fraction)) - quota.sum()
    quota[(exact - quota)[quota < counts - 1].nlargest(spare).index] += 1
    return cut(X, y, pick(y, quota, seed))


def sample(X: pd.DataFrame, y: pd.Series, most: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """About `most` rows with the classes in proportion, though a rare class keeps up to five."""
    quota = (y.value_counts(sort=False) * most / len(y)).round().clip(lower=5)
    rows = pick(y, quota, seed)
    return X.iloc[rows], y.iloc[rows]


def pick(y: pd.Series, quota: pd.Series, seed: int) -> np.ndarray:
    """The positions of `quota[c]` random rows of each class c."""
    shuffled = y.reset_index(drop=True).iloc[np.random.default_rng(seed).permutation(len(y))]
    return np.sort(shuffled.index[shuffled.groupby(shuffled).cumcount() < shuffled.map(quota)])


def cut(X: pd.DataFrame, y: pd.Series, test_rows: np.ndarray) -> Split:
    train_rows = np.delete(np.arange(len(y)), test_rows)
    return X.iloc[train_rows], y.iloc[train_rows], X.iloc[test_rows], y.iloc[test_rows]
