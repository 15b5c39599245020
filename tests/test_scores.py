"""Scores and their intervals."""

import numpy as np
import pytest

from benchmarks.intervals import covered, simulate
from bplab.experiments import scores

pytestmark = pytest.mark.filterwarnings("error")


def test_scores_by_class_worked_by_hand():
    truth, predicted, classes = [*"aaab"], [*"aacb"], np.array([*"abc"])
    assert scores.confusion(truth, predicted, classes).tolist() == [[2, 0, 1], [0, 1, 0], [0, 0, 0]]
    expected = [[3, 1, 2 / 3, 0.8], [1, 1, 1, 1], [0, 0, np.nan, np.nan]]
    assert np.allclose(scores.per_class(truth, predicted, classes), expected, equal_nan=True)
    assert [*scores.macro(truth, predicted, classes)] == pytest.approx([1, 5 / 6, 0.9])


def test_wilsons_interval_at_full_marks():
    assert scores.proportion(1, 30).low == pytest.approx(30 / (30 + 1.959964**2))


def test_the_corrected_interval_worked_by_hand():
    # Variance 2.5, t = 2.7764 on four degrees of freedom, and 1/5 + 1/4 = 0.45.
    estimate = scores.fold_mean([1, 2, 3, 4, 5])
    assert estimate.high - 3 == pytest.approx(2.7764 * (2.5 * 0.45) ** 0.5, rel=1e-4)


@pytest.mark.parametrize("accuracy", [0, 1 / 3, 0.5, 1])
def test_folds_that_all_agree_still_leave_doubt(accuracy):
    for estimate in (f([accuracy] * 50, 150) for f in (scores.fold_accuracy, scores.fold_gain)):
        assert estimate.low <= estimate.value <= estimate.high
        assert estimate.high - estimate.low > 0.02


def test_the_interval_holds_the_truth_near_100_percent():
    truth, runs = simulate(rows=150, best=0.993, tables=80, repeats=2)
    assert covered(truth, [scores.fold_mean(each) for each in runs]) < 0.9  # so the case is hard
    intervals = [scores.fold_accuracy(each, 150) for each in runs]
    assert covered(truth, intervals) >= 0.9
    assert np.median([each.high - each.low for each in intervals]) < 0.1  # not by being vague
