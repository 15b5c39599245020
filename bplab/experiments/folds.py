"""The rows and folds that experiments share, at a size that keeps the wait short."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bplab.arrays import Array
from bplab.experiments.scores import FOLDS, Estimate, fold_gain
from bplab.tables.coding import Dataset
from bplab.tables.copies import first_rows
from bplab.tables.folds import deal_folds
from bplab.tables.split import cut, sample

FULL_ROWS = 200  # beyond these, the repeats fall in proportion
# Of the two commonest classes. Every fold then trains on both, and can hold a fifth out.
FEWEST_ROWS = (7, 2)


@dataclass(frozen=True, eq=False)
class Folds:
    X: pd.DataFrame
    y: pd.Series
    data: Dataset
    tests: list[Array]  # each network's test rows: none, if the table is too small
    table_rows: int
    repeats_asked: int

    @classmethod
    def of(
        cls, X: pd.DataFrame, y: pd.Series, seed: int, repeats: int, most_rows: int, fewest: int
    ) -> "Folds":
        """On a sample of about `most_rows`, with no fewer than `fewest` of the repeats."""
        X_used, y_used = sample(X, y, max(most_rows, sum(FEWEST_ROWS) * y.nunique()), seed)
        if len(y_used) < len(y):  # folds of one size train as one stack, in half the time
            spare = np.flatnonzero(y_used == y_used.mode()[0])[: len(y_used) % FOLDS]
            X_used, y_used, _, _ = cut(X_used, y_used, spare)
        data, tests = Dataset.of(X_used, y_used), []
        commonest = np.sort(np.bincount(data.codes[first_rows(data.groups)], minlength=2))[::-1]
        if (commonest[:2] >= FEWEST_ROWS).all():
            affordable = max(fewest, repeats * FULL_ROWS // len(y_used))
            tests = deal_folds(data, FOLDS, min(repeats, affordable), seed)
        return cls(X_used, y_used, data, tests, len(y), repeats)

    @property
    def repeats(self) -> int:
        return len(self.tests) // FOLDS

    @property
    def samples(self) -> int:
        """The independent rows: copies count once."""
        return len(np.unique(self.data.groups))

    def guessing(self) -> Array:
        """For each fold, the best accuracy that one answer for all its test rows can reach."""
        return np.array(
            [np.bincount(self.data.codes[test]).max() / len(test) for test in self.tests]
        )

    def over_guessing(self, runs: pd.DataFrame) -> Estimate:
        """For runs on the first so many folds."""
        return fold_gain(runs["accuracy"] - self.guessing()[: len(runs)], self.samples)
