"""Verdicts on advice."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import helpers
from bplab.experiments.claims import Claim, judge
from bplab.experiments.comparison import race
from bplab.experiments.lab import Lab
from bplab.show import tell
from bplab.show.display import tabulate

X, y = load_iris(return_X_y=True, as_frame=True)
FAILS = {"expect": "no higher", "against": "guessing"}
OVERFLOW = {"lr": 100, "l2": 0.1}

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def lab():
    return Lab(helpers, X, y, helpers.Config(epochs=150), repeats=4)


def test_a_race_ends_at_the_lowest_loss_that_both_reach():
    quick, slow = np.array([9, 3, 2, 1, 0]), np.array([9, 7, 5, 4, 3])
    assert (race(quick, slow), race(slow, quick), race(slow, slow)) == ([1, 4], [4, 1], [4, 4])


def test_a_run_that_never_gets_going_loses_the_race():
    learning, stuck = np.array([9, 7, 5, 4, 3]), np.array([8, 8, 7.9, 8, 8])
    assert race(stuck, learning) == [np.inf, 4]


def test_other_seeds_make_no_measurable_difference(lab):
    claims = [Claim("", {"seed": seed}, "higher") for seed in range(6)]
    assert {verdict.code for verdict in judge(lab, claims)["verdict"]} == {"no_difference"}


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        (Claim("", {"lr": 1e-4}, "lower"), "supported"),
        (Claim("", {"lr": 1e-4}, "higher"), "refuted"),
        (Claim("", {"lr": 1}, "lower", "test_loss"), "supported"),
        (Claim("", {"lr": 1}, "higher", against={"lr": 1e-4}), "supported"),
        (Claim("", {"lr": 0.2}, "lower", "epochs", by=0.3), "supported"),
        (Claim("", {"lr": 0.2}, "lower", "epochs", by=0.7), "refuted"),
        (Claim("", {"lr": 100}, "higher", "epochs"), "supported"),
        (Claim("", {"init": "zeros", "activation": "relu"}, "lower", "epochs"), "refuted"),
        (Claim("", {}, **FAILS), "refuted"),
        (Claim("", {}, "no lower"), "supported"),
        (Claim("", {}, "no lower", against=0.6), "supported"),
        (Claim("", {"lr": 1}, "no lower", against=0.96), "undecided"),
        (Claim("", {}, "lower", trainer=lambda X, y, config: lambda rows: 0), "supported"),
        (Claim("", OVERFLOW, "lower"), "supported"),
        (Claim("", OVERFLOW, "lower", "test_loss"), "diverged"),
        (Claim("", OVERFLOW, "lower", "epochs"), "diverged"),
    ],
)
def test_verdicts(lab, claim, code):
    judged = judge(lab, [claim])
    assert judged["verdict"][0].code == code
    cells = " ".join(tabulate(judged, "").cells.iloc[0])
    assert "nan" not in cells and "inf" not in cells
    assert ("20 diverged" in cells) == (claim.change == OVERFLOW)


@pytest.mark.parametrize("counts", [(47, 31, 9), (21, 20, 20), (58, 4)])
def test_a_network_that_only_guesses_is_no_better_than_guessing(counts):
    labels = pd.Series(np.repeat(range(len(counts)), counts))
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(len(labels), 2)))
    dead = Claim("", {"init": "zeros", "activation": "relu"}, **FAILS)
    judged = judge(Lab(helpers, table, labels, helpers.Config(epochs=30), 2), [dead])
    assert judged["verdict"][0].code == "supported"
    assert "even the unchanged recipe does no measurably better" in str(tell.costs(judged))


def test_a_refuted_warning_shows_both_scores_and_its_cost(lab):
    claims = [Claim("Slow never learns", {"lr": 0.1}, **FAILS), Claim("Same", {}, **FAILS)]
    judged = judge(lab, claims, lr=1, epochs=60)
    slow, usual = (f"{lab.runs(lr=lr, epochs=60)['accuracy'].mean():.1%}" for lr in (0.1, 1))
    assert judged.iloc[0, 2:4].tolist() == [slow, usual]
    assert [*map(str, judged["verdict"])] == ["refuted, but has a cost", "refuted"]
    words = str(tell.costs(judged))
    assert "“Slow never learns”" in words and f"from {usual} to {slow}" in words
    assert "Same" not in words


def test_losses_of_two_kinds_are_not_a_cost(lab):
    claim = Claim("", {"loss": "cross_entropy"}, **FAILS)
    assert judge(lab, [claim], loss="squared", lr=1)["verdict"][0].cost is None


def test_a_trainer_that_was_edited_is_run_again(lab):
    answers = [0]
    claim = Claim("", {}, "lower", trainer=lambda X, y, config: lambda rows: answers[0], repeats=1)
    assert judge(lab, [claim])["with the change"][0] == "33.3%"
    answers[0] = 7
    assert judge(lab, [claim])["with the change"][0] == "0.0%"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"expect": "better"}, "expect is 'better'"),
        ({"measure": "loss"}, "measure is 'loss'"),
        ({"against": 96}, "from 0 to 1"),
        ({"against": 0.9, "measure": "epochs"}, "accuracy"),
        ({"repeats": 0}, "repeats"),
    ],
)
def test_a_bad_claim_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Claim("", {}, **{"expect": "higher"} | arguments)


@pytest.mark.parametrize(("against", "level"), [(0.9, 0.9), ("guessing", 1 / 3)])
def test_the_difference_shown_is_the_one_that_was_judged(lab, against, level):
    judged = judge(lab, [Claim("", {"lr": 1}, "higher", against=against)])
    gain = 100 * (lab.runs(lr=1)["accuracy"].mean() - level)
    whence = "over guessing" if against == "guessing" else "from the claim"
    assert judged["difference (95% interval)"][0].startswith(f"{gain:+.1f} points {whence} (")
