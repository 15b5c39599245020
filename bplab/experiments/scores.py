"""How good a set of predictions is, and how sure we can be of that.

scikit-learn and SciPy are imported where they are called: every worker process imports bplab.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bplab.arrays import Array
from bplab.tables.coding import one_hot
from bplab.tables.split import Split
from bplab.training import Model

FOLDS = 5


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(self.value, max(self.low, least), min(self.high, most))

    def side_of(self, threshold: float) -> int:
        """+1 or −1 when the whole interval is above or below the threshold, else 0."""
        return int(self.low > threshold + 1e-12) - int(self.high < threshold - 1e-12)


def proportion(share: float, samples: int) -> Estimate:
    """A share of so many independent rows, with Wilson's interval: honest at 30 out of 30."""
    from scipy.stats import binomtest

    low, high = binomtest(round(share * samples), samples).proportion_ci(method="wilson")
    return Estimate(share, low, high)


def fold_mean(values: Any) -> Estimate:
    """The mean over repeated cross-validation.

    Folds share training rows, so more repeats cannot shrink the error to nothing. The term
    1 / (FOLDS − 1) is Nadeau and Bengio's correction for that.
    """
    from scipy.special import stdtrit

    values = np.asarray(values, dtype=float)
    if not np.isfinite(values).all():
        return Estimate(np.nan, np.nan, np.nan)
    n, mean = len(values), values.mean()
    half = stdtrit(n - 1, 0.975) * values.std(ddof=1) * np.sqrt(1 / n + 1 / (FOLDS - 1))
    return Estimate(mean, mean - half, mean + half)


def fold_accuracy(accuracies: Any, samples: int) -> Estimate:
    """Wilson's interval, for as many rows as the corrected spread of the folds is worth.

    Near 100% the folds hardly differ, but they are never worth more rows than there are.
    """
    mean = fold_mean(accuracies)
    share, half = mean.value, max(mean.high - mean.value, 1e-9)
    worth = round(1.96**2 * share * (1 - share) / half**2) if 0 < share < 1 else samples
    return proportion(share, min(max(worth, 1), samples))


def fold_gain(differences: Any, samples: int) -> Estimate:
    """Paired differences in accuracy. Networks that agree on these rows may differ on others."""
    mean = fold_mean(differences)
    half = max(mean.high - mean.value, proportion(0, samples).high)
    return Estimate(mean.value, mean.value - half, mean.value + half).within(-1, 1)


def positions(labels: Any, classes: Array) -> Array:
    """Each label's place in `classes`. scikit-learn refuses some kinds of label."""
    return one_hot(np.asarray(labels), classes).argmax(axis=1)


def confusion(truth: Any, predicted: Any, classes: Array) -> Array:
    """Counts: a row for each true class, a column for each predicted one."""
    from sklearn.metrics import confusion_matrix

    pairs = positions(truth, classes), positions(predicted, classes)
    return confusion_matrix(*pairs, labels=np.arange(len(classes)))


def per_class(truth: Any, predicted: Any, classes: Array) -> pd.DataFrame:
    """Precision, recall and F1. A score with nothing to count is NaN."""
    from sklearn.metrics import precision_recall_fscore_support

    pairs = positions(truth, classes), positions(predicted, classes)
    precision, recall, f1, rows = precision_recall_fscore_support(
        *pairs, labels=np.arange(len(classes)), zero_division=np.nan
    )
    f1[rows == 0] = np.nan
    scores = {"rows": rows.astype(int), "precision": precision, "recall": recall, "F1": f1}
    return pd.DataFrame(scores, pd.Index(classes, name="class"))


def macro(truth: Any, predicted: Any, classes: Array) -> pd.Series:
    """Each score averaged over the classes that occur in `truth`."""
    table = per_class(truth, predicted, classes)
    return table[table["rows"] > 0].drop(columns="rows").fillna(0).mean()


def overall(model: Model, X: Any, y: Any) -> tuple[float, float, float]:
    """The accuracy, the model's own loss, and the mean squared error over rows and outputs."""
    from sklearn.metrics import accuracy_score, mean_squared_error

    scaled, Y = model.encoder(X), one_hot(np.asarray(y), model.classes)
    accuracy = accuracy_score(Y.argmax(axis=1), positions(model.predict(X), model.classes))
    return accuracy, model.loss((scaled, Y)), mean_squared_error(Y, model.run(scaled)[0])


def scored(rows: Split) -> tuple[pd.DataFrame, pd.Series]:
    """The test rows or, if there are none, the training rows."""
    return (rows.X_test, rows.y_test) if len(rows.y_test) else (rows.X_train, rows.y_train)


def accuracy(model: Model, rows: Split) -> tuple[float | None, str]:
    """On the rows that are scored, and which those are. A network that overflowed has none."""
    if model.diverged_at is not None:
        return None, ""
    return float(overall(model, *scored(rows))[0]), "test" if len(rows.y_test) else "training"
