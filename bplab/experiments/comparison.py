"""Compare two settings network by network, on the same folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bplab.arrays import Array
from bplab.experiments.scores import Estimate, fold_gain, fold_mean

BETTER = {"accuracy": 1, "test_loss": -1, "epochs": -1}  # which way each measure should go


@dataclass(frozen=True)
class Comparison:
    """Scores with a change and without. Epochs are medians, and differ by a share of the longer."""

    measure: str
    changed: float
    usual: float
    difference: Estimate  # NaN where an overflow left nothing to measure

    @property
    def side(self) -> int:
        """+1 if the change is measurably for the better, −1 if for the worse, else 0."""
        return BETTER[self.measure] * self.difference.side_of(0)


@np.errstate(invalid="ignore")
def compare(changed: pd.DataFrame, usual: pd.DataFrame, measure: str, samples: int) -> Comparison:
    if measure == "epochs":
        return compare_epochs(changed, usual)
    ours, theirs = changed[measure].to_numpy(), usual[measure].to_numpy()
    gain = fold_gain(ours - theirs, samples) if measure == "accuracy" else fold_mean(ours - theirs)
    return Comparison(measure, ours.mean(), theirs.mean(), gain)


def compare_epochs(changed: pd.DataFrame, usual: pd.DataFrame) -> Comparison:
    if changed["diverged"].any() or usual["diverged"].any():
        return Comparison("epochs", np.nan, np.nan, Estimate(np.nan, np.nan, np.nan))
    pairs = zip(changed["loss_curve"], usual["loss_curve"])
    ours, theirs = np.transpose([race(*pair) for pair in pairs])
    shorter, longer = np.minimum(ours, theirs), np.maximum(ours, theirs)
    shares = np.sign(ours - theirs) * (1 - shorter / np.maximum(longer, 1))
    return Comparison("epochs", np.median(ours), np.median(theirs), fold_mean(shares).within(-1, 1))


def race(changed: Array, usual: Array) -> list[float]:
    """The epochs that each curve takes to the lowest loss that both reach."""
    best, goal = sorted([changed.min(), usual.min()])
    start = min(changed[0], usual[0])
    if start - goal < 0.1 * (start - best):  # a goal at the starting line: one run never got going
        goal = best
    return [(c <= goal).argmax() if c.min() <= goal else np.inf for c in (changed, usual)]
