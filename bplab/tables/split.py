"""Decide which rows are for training and which for testing."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bplab.language import tr, trn
from bplab.tables.copies import copy_groups, first_rows, found_in
from bplab.tables.like import read_like
from bplab.tables.table import Table
from bplab.tables.words import listing

Parts = tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]  # X and y to train, X and y to test


@dataclass(frozen=True, eq=False)
class Split:
    """Every part is indexed by its rows' lines in their file. Cross-validation may use X and y."""

    X_train: pd.DataFrame
    y_train: pd.Series
    X_test: pd.DataFrame
    y_test: pd.Series
    X: pd.DataFrame
    y: pd.Series
    notes: list[str]
    test_file: str = ""  # its name, if the test rows come from a second file

    def __iter__(self) -> Iterator[Any]:
        """For `X_train, y_train, X_test, y_test = split(...)`."""
        return iter((self.X_train, self.y_train, self.X_test, self.y_test))


def split(table: Table, test: Any, seed: int) -> Split:
    """`test` is a fraction, row positions, a second file, or None to train on every row."""
    (X, y), test_file = table.by_line(), ""
    if test is None:
        return Split(X, y, X.iloc[:0], y.iloc[:0], X, y, [tr("No row is set aside for testing.")])
    if isinstance(test, str | PathLike):
        parts, notes = _by_file(table, Path(test))
        (X, y), test_file = parts[:2], Path(test).name
    elif isinstance(test, float) and 0 < test < 1:
        parts, notes = hold_out(X, y, test, seed), []
        if _is_truth_table(X):
            notes.append(
                tr(
                    "The table lists every combination of its features once, as a truth table "
                    "does, so the network never sees the cases that are tested. To learn the "
                    "whole table, set TEST = None."
                )
            )
    else:
        parts, notes = _by_position(table, test)

    trained, tested = set(parts[1]), set(parts[3])
    if not trained:
        raise ValueError(
            tr(
                "Every row is a test row, so none is left to train on. "
                "Choose other test rows, or set TEST = None to train on them all."
            )
        )
    if not tested:
        raise ValueError(tr("No row with a label is left to test on. Change TEST, or add rows."))
    if unseen := sorted(tested - trained):
        raise ValueError(
            tr("No training row has the class {name!r}. Choose other test rows.", name=unseen[0])
        )
    if repeats := len(X) - len(set(copy_groups(X))):
        notes.append(
            tr(
                "Of the {rows:,} rows, {repeats:,} repeat another. Copies stay on one side of "
                "every split, so that no score rewards remembering a row.",
                rows=len(X),
                repeats=repeats,
            )
        )
    if untested := sorted(trained - tested):
        notes.append(
            trn(
                "The class {names} has no test row, so the test scores say nothing about it.",
                "The classes {names} have no test row, so the test scores say nothing about them.",
                len(untested),
                names=listing(f"'{name}'" for name in untested),
            )
        )
    return Split(*parts, X, y, notes, test_file)


def _is_truth_table(X: pd.DataFrame) -> bool:
    return len(X) == 2 ** X.shape[1] and (X.nunique() == 2).all() and not X.duplicated().any()


def _by_file(table: Table, path: Path) -> tuple[Parts, list[str]]:
    other = read_like(path, table)
    (X, y), (X_test, y_test) = table.by_line(), other.by_line()
    notes = [tr("{file}: {message}", file=path.name, message=note) for note in other.notes]
    found = found_in(X, y, X_test, y_test)
    if found.any():
        notes.append(
            trn(
                "Held out of training {n:,} row that is also in the test file: line {lines}.",
                "Held out of training {n:,} rows that are also in the test file: lines {lines}.",
                int(found.sum()),
                lines=listing(X.index[found]),
            )
        )
    return (X[~found], y[~found], X_test, y_test), notes


def _by_position(table: Table, test: Any) -> tuple[Parts, list[str]]:
    """Positions count the rows without a label too, so that one of those shifts no other."""
    lines, positions = np.union1d(table.lines, table.unlabelled), np.asarray(test)
    if positions.ndim != 1 or positions.dtype.kind not in "iu":
        raise ValueError(
            tr(
                "The test set is {test!r}. Give a fraction such as 0.2, a list of row positions "
                "such as range(0, 150, 5), the name of a second file, or None.",
                test=test,
            )
        )
    if positions.min() < 0 or positions.max() >= len(lines) or len(set(positions)) < len(positions):
        raise ValueError(
            tr("Test rows are positions from 0 to {n}. Give each at most once.", n=len(lines) - 1)
        )
    X, y = table.by_line()
    asked, groups = lines[positions], copy_groups(X)
    rows = X.index.get_indexer(asked)
    blank, rows = asked[rows < 0], rows[rows >= 0]
    notes = [tr("The test rows are on these lines: {lines}.", lines=listing(X.index[rows]))]
    if blank.size:
        notes.append(tr("Not tested, for lack of a label: line {lines}.", lines=listing(blank)))
    train = ~np.isin(groups, groups[rows])
    if copies := len(X) - len(rows) - int(train.sum()):
        notes.append(
            trn(
                "Held out of training {n:,} copy of a test row.",
                "Held out of training {n:,} copies of test rows.",
                copies,
            )
        )
    return (X[train], y[train], X.iloc[rows], y.iloc[rows]), notes


def hold_out(X: pd.DataFrame, y: pd.Series, fraction: float, seed: int) -> Parts:
    """A stratified split. Every class keeps a row for training, and copies stay together."""
    groups = copy_groups(X)
    labels = y.iloc[first_rows(groups)]
    counts = labels.value_counts(sort=False)
    exact = counts * fraction
    quota = np.floor(exact).astype(int)
    # The rows lost to rounding down go to the classes that lost most.
    spare = max(1, round(len(labels) * fraction)) - quota.sum()
    quota[(exact - quota)[quota < counts - 1].nlargest(spare).index] += 1
    return cut(X, y, np.flatnonzero(_pick(labels, quota, seed)[groups]))


def sample(X: pd.DataFrame, y: pd.Series, most: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """About `most` rows with the classes in proportion, though a rare class keeps up to five."""
    groups = copy_groups(X)
    labels = y.iloc[first_rows(groups)]
    quota = (labels.value_counts(sort=False) * most / len(y)).round().clip(lower=5)
    rows = _pick(labels, quota, seed)[groups]
    return X[rows], y[rows]


def _pick(y: pd.Series, quota: pd.Series, seed: int) -> np.ndarray:
    """True for `quota[c]` random rows of each class c."""
    shuffled = y.reset_index(drop=True).iloc[np.random.default_rng(seed).permutation(len(y))]
    rank = shuffled.groupby(shuffled, observed=True).cumcount()
    return (rank < quota.reindex(shuffled).to_numpy()).sort_index().to_numpy()


def cut(X: pd.DataFrame, y: pd.Series, test_rows: np.ndarray) -> Parts:
    train_rows = np.delete(np.arange(len(y)), test_rows)
    return X.iloc[train_rows], y.iloc[train_rows], X.iloc[test_rows], y.iloc[test_rows]
