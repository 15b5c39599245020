"""The playground's challenges are real, and the lesson's measured figures show what it says."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

import helpers
from bplab.experiments import growth
from bplab.show import plot
from bplab.show.playground import playground
from bplab.tables.toys import TOYS, toy

X, y = load_iris(return_X_y=True, as_frame=True)
START = helpers.Config(scaling="zscore", lr=1, epochs=500)
DEEP = {"hidden": (8, 8, 8), "lr": 0.1}

pytestmark = pytest.mark.filterwarnings("error")


def accuracy(table, seed, **changes):
    return (
        helpers.fit(*toy(table), replace(START, seed=seed, **changes)).history["accuracy"].iloc[-1]
    )


@pytest.mark.parametrize("name", TOYS)
def test_no_line_parts_a_toy(name):
    assert LogisticRegression().fit(*toy(name)).score(*toy(name)) < 0.7


@pytest.mark.parametrize("seed", [42, 7, 20230001])
def test_each_challenge_starts_unsolved_and_has_its_answer(seed):
    assert accuracy("rings", seed, hidden=(2,)) < 0.95 < accuracy("rings", seed, hidden=(3,))
    assert accuracy("rings", seed, **DEEP) < 0.7
    assert accuracy("rings", seed, **DEEP, activation="relu") == 1
    assert accuracy("spirals", seed) < 1
    assert accuracy("spirals", seed, hidden=(8, 8), activation="tanh", lr=0.1, momentum=0.9) == 1
    for push in ({"lr": 10}, {"momentum": 0.9}):
        assert accuracy("XOR", seed, init="zeros", **push) < 0.8


def test_every_option_redraws_in_wild_company():
    live = playground(helpers, X, y, replace(START, epochs=20))
    menus = {name: c.options for name, c in live.controls.items() if hasattr(c, "options")}
    rng = np.random.default_rng(0)
    picks = {name: rng.permutation(np.resize(range(len(menu)), 12)) for name, menu in menus.items()}
    for n in range(12):
        values = {name: menus[name][order[n]][1] for name, order in picks.items()}
        picture, note = live.draw(**values, seed=n, epoch=2 * n)
        assert picture.png.startswith(b"\x89PNG")
        assert "nan" not in note.split(), values


def test_playing_through_the_epochs_trains_nothing(monkeypatch):
    live = playground(helpers, X, y, START)
    monkeypatch.setattr(helpers, "fit", None)
    live.controls["epoch"].value = 0
    assert "epoch 0." in live.picture.caption


def test_xor_needs_its_hidden_layer():
    corners = pd.DataFrame({"x0": [0, 0, 1, 1], "x1": [0, 1, 0, 1]})
    flat, bent = (helpers.fit(corners, [0, 1, 1, 0], helpers.Config(h, lr=1)) for h in [(), (4,)])
    worst = bent.predict_proba(corners)[range(4), [0, 1, 1, 0]].min()
    assert worst > 0.9
    assert (
        f"50% without a hidden layer, and {worst:.0%} with" in plot.hidden_layer(flat, bent).caption
    )


@pytest.mark.parametrize("seed", range(3))
def test_gradients_fade_through_sigmoids_and_not_through_relus(seed):
    rows = helpers.fit(X, y, helpers.Config(epochs=0)).training
    sizes = growth.gradient_sizes(helpers, *rows, ["sigmoid", "relu"], 6, seed)
    sigmoid, relu = (np.median(sizes[name], axis=0) for name in ("sigmoid", "relu"))
    assert (sigmoid[1:] > 2 * sigmoid[:-1]).all()
    assert relu.max() < 5 * relu.min()


def test_the_cost_of_nudging_is_two_forward_passes_a_parameter(monkeypatch):
    passes, mean_loss = [], helpers.mean_loss
    monkeypatch.setattr(helpers, "mean_loss", lambda *given: passes.append(1) or mean_loss(*given))
    times = growth.gradient_times(helpers, [8])
    assert len(passes) == 2 * 67
    assert "For 67 parameters, nudging takes 134 forward passes" in plot.cost(times).caption
