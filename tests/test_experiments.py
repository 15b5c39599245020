"""Splits, scores, intervals and verdicts."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.datasets import load_iris

import helpers
from bplab import read_table
from bplab.experiments import referee, scores
from bplab.experiments.claims import Claim, judge, race
from bplab.experiments.lab import Lab
from bplab.show import tell
from bplab.tables.split import hold_out, split

X, y = load_iris(return_X_y=True, as_frame=True)


@pytest.fixture(scope="module")
def lab():
    return Lab(helpers.sweep, X, y, helpers.Config(epochs=150))


@pytest.mark.parametrize("seed", range(20))
def test_a_split_is_stratified_and_keeps_every_class_for_training(seed):
    rng = np.random.default_rng(seed)
    labels = pd.Series(np.repeat([*"abcd"], rng.integers(2, 40, size=4)))
    fraction = rng.uniform(0.05, 0.6)
    _, kept, rows, held = hold_out(labels.to_frame(), labels, fraction, seed)
    assert sorted([*kept.index, *rows.index]) == [*labels.index]
    assert set(kept) == set("abcd")
    assert all(abs((held == c).sum() - fraction * (labels == c).sum()) < 1 for c in "abcd")


def test_the_test_set_can_be_positions_or_a_file(tmp_path):
    frame = X.assign(label=y)
    frame[::2].to_csv(tmp_path / "train.csv", index=False)
    frame[1::10].to_csv(tmp_path / "test.csv", index=False)
    table = read_table(tmp_path / "train.csv")
    assert split(table, [3, 70], 0)[3].to_dict() == {3: 0, 70: 2}
    assert np.array_equal(split(table, tmp_path / "test.csv", 0)[2], X[1::10])
    for bad, message in [
        (20, "fraction"),
        ([], "fraction"),
        ([75], "0 to 74"),
        (range(25), "class 0"),
    ]:
        with pytest.raises(ValueError, match=message):
            split(table, bad, 0)


@pytest.mark.parametrize("seed", range(5))
def test_scores_match_scikit_learn(seed):
    truth, predicted = np.random.default_rng(seed).choice([*"abc"], (2, 40))
    classes = np.array([*"abc"])
    expected = metrics.precision_recall_fscore_support(truth, predicted, average="macro")[:3]
    assert scores.macro(truth, predicted, classes).tolist() == pytest.approx(expected)
    counts = scores.confusion(truth, predicted, classes)
    assert np.array_equal(counts, metrics.confusion_matrix(truth, predicted))


@pytest.mark.parametrize("right", [0, 17, 30])
def test_the_accuracy_interval_is_wilsons(right):
    estimate = scores.proportion(np.arange(30) < right)
    expected = binomtest(right, 30).proportion_ci(method="wilson")
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


def test_the_corrected_interval_worked_by_hand():
    # Variance 2.5, t = 2.7764 on four degrees of freedom, and 1/5 + 1/4 = 0.45.
    estimate = scores.fold_mean([1, 2, 3, 4, 5], folds=5)
    assert estimate.high - 3 == pytest.approx(2.7764 * (2.5 * 0.45) ** 0.5, rel=1e-4)


def test_a_race_ends_at_the_lowest_loss_that_both_reach():
    quick, slow = np.array([9, 3, 2, 1, 0]), np.array([9, 7, 5, 4, 3])
    assert (race(quick, slow), race(slow, quick), race(slow, slow)) == (-0.75, 0.75, 0)


def test_a_run_that_never_gets_going_loses_the_race():
    learning, stuck = np.array([9, 7, 5, 4, 3]), np.array([8, 8, 7.9, 8, 8])
    assert (race(stuck, learning), race(learning, stuck), race(stuck, stuck)) == (1, -1, 0)


def test_other_seeds_make_no_measurable_difference(lab):
    claims = [Claim("", {"seed": seed}, "higher") for seed in range(6)]
    assert set(judge(lab, claims)["verdict"]) == {"no measurable difference"}


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (Claim("", {"lr": 1e-4}, "lower"), "supported"),
        (Claim("", {"lr": 1e-4}, "higher"), "refuted"),
        (Claim("", {"lr": 1}, "lower", "test_loss"), "supported"),
        (Claim("", {"lr": 0.2}, "lower", "epochs", by=0.3), "supported"),
        (Claim("", {"lr": 0.2}, "lower", "epochs", by=0.7), "refuted"),
        (Claim("", {"lr": 100}, "higher", "epochs"), "supported"),
        (Claim("", {"init": "zeros", "activation": "relu"}, "lower", "epochs"), "refuted"),
        (Claim("", {}, "no higher", against="guessing"), "refuted"),
        (Claim("", {}, "lower", trainer=lambda X, y, config: lambda rows: 0), "supported"),
        (Claim("", {"lr": 100, "l2": 0.1}, "lower"), "supported; 50 diverged"),
        (Claim("", {"lr": 100, "l2": 0.1}, "lower", "test_loss"), "50 diverged"),
    ],
)
def test_verdicts(lab, claim, verdict):
    assert judge(lab, [claim])["verdict"][0] == verdict


def test_sentences_follow_the_results(lab):
    words = str(tell.study(lab.vary("rate", "lr", [1e-4, 1, 300], l2=0.01)))
    assert "lower with “0.0001”" in words
    assert "loss is higher with “0.0001”, and lower with “1”" in words
    assert "diverged with “300”" in words


def test_ablation_finds_the_only_useful_feature():
    table = pd.DataFrame({"noise": np.random.default_rng(0).random(150), "signal": y})
    study = Lab(helpers.sweep, table, y, helpers.Config(epochs=100, lr=1)).ablate([*table])
    assert study.gain("no signal").high < -0.4
    assert study.gain("no noise").side_of(0) == 0


def test_the_choice_is_the_best_candidate(lab):
    table, best = lab.choose([{"lr": 100, "l2": 0.1}, {"lr": 1, "l2": 0}, {"lr": 1e-4, "l2": 0}])
    assert best == {"lr": 1, "l2": 0}
    assert table["recall"].tolist() == pytest.approx(table["accuracy"].tolist())  # equal classes


def test_an_interrupted_referee_gives_no_result(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(referee.MLPClassifier, "_backprop", interrupt)
    with pytest.raises(UserWarning, match="interrupted"):
        referee.train(X, y, helpers.Config())


def test_a_large_table_is_scaled_down_and_says_so():
    labels = pd.Series(["rare"] * 3 + ["a", "b"] * 3500)
    large = Lab(helpers.sweep, labels.to_frame(), labels, helpers.Config())
    assert large.y.value_counts().to_dict() == {"a": 500, "b": 500, "rare": 3}
    assert "1,003 of the 7,003 rows, 2 repeats in place of 10" in str(tell.scale(large))
