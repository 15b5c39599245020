"""How good a set of predictions is, and how sure we can be of that."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from bplab.arrays import Array


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} (95% interval {self.low:{spec}} to {self.high:{spec}})"

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(self.value, max(self.low, least), min(self.high, most))

    def side_of(self, threshold: float) -> int:
        """+1 or −1 when the whole interval is above or below the threshold, else 0."""
        return int(self.low > threshold + 1e-12) - int(self.high < threshold - 1e-12)


def proportion(right: Any) -> Estimate:
    """The share of True, with Wilson's interval, which stays honest at 30 out of 30."""
    n, p, z = len(right), float(np.mean(right)), ndtri(0.975)
    centre, half = p + z**2 / (2 * n), z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
    return Estimate(p, (centre - half) / (1 + z**2 / n), (centre + half) / (1 + z**2 / n))


def fold_mean(values: Any, folds: int) -> Estimate:
    """The mean over repeated cross-validation.

    Folds share training rows, so more repeats cannot shrink the error to nothing. The term
    1 / (folds − 1) is Nadeau and Bengio's correction for that.
    """
    values = np.asarray(values, dtype=float)
    if not np.isfinite(values).all():
        return Estimate(np.nan, np.nan, np.nan)
    n, mean = len(values), values.mean()
    half = stdtrit(n - 1, 0.975) * values.std(ddof=1) * np.sqrt(1 / n + 1 / (folds - 1))
    return Estimate(mean, mean - half, mean + half)


def confusion(truth: Any, predicted: Any, classes: Array) -> Array:
    """Counts: a row for each true class, a column for each predicted one."""
    is_true, is_predicted = (np.asarray(each)[:, None] == classes for each in (truth, predicted))
    return is_true.T.astype(int) @ is_predicted


def per_class(truth: Any, predicted: Any, classes: Array) -> pd.DataFrame:
    """Precision, recall and F1. A score with nothing to count is NaN."""
    counts = confusion(truth, predicted, classes)
    right, rows, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        scores = {
            "precision": right / called,
            "recall": right / rows,
            "F1": 2 * right / (rows + called),
        }
    return pd.DataFrame({"rows": rows, **scores}, index=pd.Index(classes, name="class"))


def macro(truth: Any, predicted: Any, classes: Array) -> pd.Series:
    """Each score averaged over the classes that occur. This recall is the balanced accuracy."""
    return (
        per_class(truth, predicted, classes).query("rows > 0").drop(columns="rows").fillna(0).mean()
    )
