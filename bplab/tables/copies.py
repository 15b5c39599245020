"""Tell copies of one sample from different samples that happen to be equal."""

import numpy as np
import pandas as pd

COMMON = 0.05  # fewer repeats than this share of the rows cannot lift a score by much
BEYOND_CHANCE = 8  # a wide margin, since columns that go together make rows meet more often
GROUP = "copy group"  # the name of an index that holds the groups


def equal_rows(X: pd.DataFrame) -> np.ndarray:
    """A number for each row, counted from 0 as they appear, which equal rows share."""
    return pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]


def first_rows(groups: np.ndarray) -> np.ndarray:
    """The position of each group's first row."""
    return np.unique(groups, return_index=True)[1]


def copy_groups(X: pd.DataFrame) -> np.ndarray:
    """A number for each row. Rows share one only if they are copies, and copies are common."""
    if X.index.name == GROUP:
        return pd.factorize(X.index)[0]
    groups = equal_rows(X)
    sizes = np.bincount(groups)
    if len(sizes) < (1 - COMMON) * len(X):
        # The chance that a new sample equals one of these, were the columns independent.
        chance = float(len(sizes))
        for _, column in X.iloc[first_rows(groups)].items():
            chance *= (column.value_counts(normalize=True, dropna=False) ** 2).sum()
        if (sizes > 1).mean() > BEYOND_CHANCE * chance:
            return groups
    return np.arange(len(X))


def blanked(X: pd.DataFrame, name: str) -> pd.DataFrame:
    """X with zeros in one column. It gets the folds of X, though more of its rows are equal."""
    X = X.set_axis(pd.Index(copy_groups(X), name=GROUP)).copy()
    X[name] = 0.0
    return X


def found_in(X: pd.DataFrame, y: pd.Series, X_test: pd.DataFrame, y_test: pd.Series) -> np.ndarray:
    """Which rows of `X` are test samples over again."""
    both = pd.concat([X, X_test])
    # Programs differ in the last digits that they save.
    keys = equal_rows(both.astype(dict.fromkeys(both.select_dtypes(float), np.float32)))
    own, tested = np.split(keys, [len(X)])
    if _share_with_an_equal(own) <= 2 * COMMON or copy_groups(X).max() + 1 < len(X):
        return np.isin(own, tested)

    # Equal rows are different samples here, so only a pattern shows that some were taken from X.
    keys = equal_rows(pd.DataFrame({"row": keys, "label": [*y, *y_test]}))
    own, tested = np.split(keys, [len(X)])
    found = np.zeros(len(X), dtype=bool)
    before, run, _ = own.tobytes().partition(tested.tobytes())
    chance = _share_with_an_equal(own)  # which is about how often a new sample has one in X
    luck = 3 * np.sqrt(chance * (1 - chance) * (1 / len(tested) + 2 / len(own)))
    if run and len(tested) >= min(20, len(own)):  # a whole stretch, in the same order
        found[len(before) // own.itemsize :][: len(tested)] = True
    elif np.isin(tested, own).mean() > chance + luck:  # each test row then stands for one row
        rank = pd.Series(own).groupby(own).cumcount().to_numpy()
        found = rank < np.bincount(tested, minlength=len(keys))[own]
    return found


def _share_with_an_equal(keys: np.ndarray) -> float:
    return pd.Series(keys).duplicated(keep=False).mean()
