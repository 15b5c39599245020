"""diagnose names the cause, claims no more than it looked at, and gives advice that works."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine, make_circles

import helpers
from bplab import diagnose, read_table
from bplab.experiments.broken import break_and_mend, with_shuffled
from bplab.tables.split import hold_out, split
from helpers import Config, fit

IRIS, WINE = (load(return_X_y=True, as_frame=True) for load in (load_iris, load_wine))
XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
ROUGH = {"activation": "relu", "init": "he", "scaling": "none", "lr": 1}
MEMORISER = {"hidden": (64,), "activation": "relu", "scaling": "zscore", "momentum": 0.9}
FAULTS = {
    "diverged": {"lr": 100, "l2": 0.1},
    "unstable": {"lr": 30},
    "slow": {"lr": 1e-6},
    "symmetric": {"init": "zeros"},
    "dead": ROUGH,
    "saturated": {"scaling": "none", "lr": 10},
    "overfit": MEMORISER | {"epochs": 1000, "shuffled": 0.25},
    "chance": {"shuffled": 1},
}


def clouds(rows=160, idle_columns=0):
    rng = np.random.default_rng(0)
    corners = rng.integers(2, size=(rows, 2))
    X = np.c_[corners + rng.normal(0, 0.15, (rows, 2)), rng.normal(size=(rows, idle_columns))]
    return X, corners.sum(axis=1) % 2


def spirals(rows=200):
    radius, y = np.sqrt(np.random.default_rng(0).uniform(0.02, 1, rows)), np.arange(rows) % 2
    angle = 11 * radius + np.pi * y
    return np.c_[radius * np.cos(angle), radius * np.sin(angle)], y


def parity(bits):
    X = np.arange(2**bits)[:, None] >> np.arange(bits) & 1
    return X, X.sum(axis=1) % 2


def accuracy(model, X, y):
    return np.mean(model.predict(X) == y)


def kinds(model):
    return [finding.kind for finding in diagnose(model)]


def advised(X, y, config):
    """The first finding, and the run that follows its advice."""
    cause = diagnose(fit(X, y, config))[0]
    assert all(f"{name}={value!r}" in str(cause) for name, value in cause.change.items())
    return cause, fit(X, y, replace(config, **cause.change))


@pytest.mark.parametrize("kind", [kind for kind in FAULTS if "shuffled" not in FAULTS[kind]])
def test_the_cause_comes_first_and_its_advice_mends_the_run(kind):
    cause, mended = advised(*WINE, Config(epochs=400, **FAULTS[kind]))
    assert cause.kind == kind and cause.confirmed
    assert accuracy(mended, *WINE) > 0.95
    assert diagnose(mended) == []


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"hidden": ()},
        {"hidden": (8, 8)},
        {"loss": "squared"},
        {"lr": 1, "lr_decay": 0.01, "epochs": 300},
        {"optimizer": "adam", "lr": 0.003, "epochs": 300},
        {"activation": "relu", "init": "he", "scaling": "zscore", "epochs": 300},
    ],
)
def test_a_healthy_run_has_no_finding(settings):
    X, y, *validation = hold_out(*IRIS, 0.2, 1)
    assert diagnose(fit(X, y, Config(**settings), validation)) == []


@pytest.mark.parametrize(
    "table",
    [
        XOR,
        (np.tile(XOR[0], (10, 1)), np.tile(XOR[1], 10)),
        clouds(),
        make_circles(160, noise=0.08, factor=0.5, random_state=0),
        spirals(),
        parity(5),
    ],
    ids=["xor", "xor ten times", "clouds", "rings", "spirals", "parity"],
)
def test_a_table_that_no_plane_parts_is_slow_and_the_advice_solves_it(table):
    cause, mended = advised(*table, Config(epochs=500))
    assert cause.kind == "slow"
    assert accuracy(mended, *table) > 0.97
    assert diagnose(mended) == []


def test_xor_is_found_among_columns_that_say_nothing():
    assert kinds(fit(*clouds(120, idle_columns=20), Config(epochs=5))) == ["slow"]


@pytest.mark.parametrize("hidden", [(), (1,)])
def test_a_network_that_cannot_hold_xor_is_too_small(hidden):
    cause, mended = advised(*XOR, Config(hidden=hidden))
    assert cause.kind == "small"
    assert accuracy(mended, *XOR) == 1


def test_a_hard_table_is_no_fault_and_its_score_is_told():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 3))
    y = X[:, 0] + 2 * rng.normal(size=600) > 0
    model = fit(X, y, Config(epochs=200))
    assert accuracy(model, X, y) < 0.7
    assert diagnose(model) == []
    assert f"On 600 training rows the network gets {accuracy(model, X, y):.0%}" in str(
        diagnose(model)
    )


@pytest.mark.parametrize("copies", [1, 3])
def test_noise_is_chance_even_when_it_is_learnt_by_heart(copies):
    rng = np.random.default_rng(0)
    X, y = (part.repeat(copies, axis=0) for part in (rng.normal(size=(60, 8)), np.arange(60) % 2))
    model = fit(X, y, Config(epochs=100, **MEMORISER))
    assert accuracy(model, X, y) == 1
    assert kinds(model) == ["chance"]


def test_a_tiny_table_is_never_chance_and_vouches_for_nothing():
    X, y = np.random.default_rng(0).normal(size=(17, 6)), np.arange(17) % 2
    config = Config(epochs=200, **MEMORISER)
    words = str(diagnose(fit(X, y, config)))
    assert "by heart" in words and "new rows was not looked at" in words
    (finding,) = diagnose(fit(X, y, config, validation=(X[:3], 1 - y[:3])))
    assert finding.code == "overfit.at_once" and finding.change == {}


@pytest.mark.parametrize("scaling", helpers.SCALINGS)
def test_an_outlying_cell_is_named_by_its_line_in_the_file(tmp_path, scaling):
    table = IRIS[0].assign(species=IRIS[1].map("kind {}".format))
    table.iloc[70, 2], table.iloc[5, 2] = 99999.9, np.nan
    table.to_csv(tmp_path / "slip.csv", index=False)
    rows = split(read_table(tmp_path / "slip.csv"), [0, 1, 2], 0)
    model = fit(rows.X_train, rows.y_train, Config(scaling=scaling, epochs=50))
    (outlier,) = (finding for finding in diagnose(model) if finding.kind == "outlier")
    cell = {"column": "petal length (cm)", "row": 72, "value": 99999.9}
    assert outlier.evidence == cell | {"low": 1, "high": 6.9, "cells": 1}
    assert "99999.9 on line 72" in str(outlier)


def test_a_row_of_sentinels_is_the_cause_of_a_poor_run():
    X = IRIS[0].to_numpy(copy=True)
    X[9] = -999
    cause = diagnose(fit(X, IRIS[1], Config(epochs=300)))[0]
    assert (cause.kind, cause.evidence["row"], cause.evidence["cells"]) == ("outlier", 9, 4)


def test_long_tails_and_columns_of_mostly_zeros_hold_no_outlier():
    rng = np.random.default_rng(0)
    X = np.c_[
        rng.exponential(size=(200, 5)) ** 2, rng.random((200, 20)) * (rng.random((200, 20)) < 0.1)
    ]
    assert kinds(fit(X, X[:, 0] > 0.5, Config(epochs=1))) == ["slow"]


def test_a_large_table_is_judged_on_a_sample_but_searched_whole():
    X = np.random.default_rng(0).normal(size=(30_000, 3))
    y = np.where(np.arange(len(X)) == 7, 2, X[:, 0] > 0)  # with a class of one row
    config = Config(scaling="zscore", epochs=2)
    model = fit(X, y, config)
    assert diagnose(model) == [] and "history" not in vars(model)
    X[12_345, 0] = -1e6
    assert diagnose(fit(X, y, config))[0].evidence["row"] == 12_345


@pytest.mark.parametrize(
    "spoil, wrong",
    [
        (lambda grads: {name: -g for name, g in grads.items()}, "W1 b1 W2 b2"),
        (lambda grads: {name: 0 * g for name, g in grads.items()}, "W1 b1 W2 b2"),
        (lambda grads: grads | {"b1": 1.01 * grads["b1"]}, "b1"),
    ],
)
def test_a_wrong_backward_is_the_only_finding(spoil, wrong):
    model = fit(*IRIS, Config(epochs=50), backward=lambda *args: spoil(helpers.backward(*args)))
    (finding,) = diagnose(model)
    assert (finding.code, finding.evidence["wrong"], finding.change) == (
        "gradient",
        wrong.split(),
        {},
    )
    assert str(finding.evidence["slip"]) in str(finding)


def test_a_wrong_slope_in_the_table_is_found_though_the_run_learns(monkeypatch):
    monkeypatch.setitem(helpers.ACTIVATIONS, "tanh", (np.tanh, lambda a: 1 - a))
    assert kinds(fit(*IRIS, Config(activation="tanh", epochs=100))) == ["gradient"]


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_one_unit_with_zero_weights_needs_a_random_start(activation):
    cause, mended = advised(*IRIS, Config(hidden=(1,), activation=activation, init="zeros"))
    assert (cause.code, cause.change) == ("dead.zeros", {"init": "xavier"})
    assert accuracy(mended, *IRIS) > 0.9


@pytest.mark.parametrize(
    "settings, code, change",
    [
        ({"epochs": 0}, "slow.epochs", {"epochs": 1000}),
        ({"lr_decay": 1}, "slow.decay", {"lr_decay": 0}),
        ({"l2": 0.1}, "slow.penalty", {"l2": 0}),
        ({"optimizer": "adam", "lr": 1e-5}, "slow.lr", {"lr": 0.01}),
        ({"optimizer": "adam", "lr": 10}, "unstable", {"lr": 0.01}),
    ],
)
def test_the_setting_to_blame_is_the_one_changed(settings, code, change):
    cause = diagnose(fit(*IRIS, Config(**{"epochs": 500} | settings)))[0]
    assert (cause.code, cause.change) == (code, change)


def test_a_run_that_met_its_target_is_not_slow_and_one_that_missed_it_is():
    model = fit(*IRIS, Config(target_loss=0.95))
    assert accuracy(model, *IRIS) < 0.8
    assert diagnose(model) == [] and f"at epoch {model.epochs_run}" in str(diagnose(model))
    assert kinds(fit(*IRIS, Config(target_loss=0.1, epochs=10))) == ["slow"]


def test_patience_that_runs_out_on_a_plateau_is_named():
    cause, mended = advised(*clouds(), Config(patience=5, epochs=500))
    assert cause.kind == "stopped"
    assert accuracy(mended, *clouds()) > 0.97


@pytest.mark.parametrize(
    "entry, settings, kind",
    [
        ((lambda z: np.maximum(z, z / 1e4), lambda a: np.where(a > 0, 1, 1e-4)), ROUGH, "dead"),
        ((np.arctan, lambda a: np.cos(a) ** 2), {"scaling": "none"}, "saturated"),
        ((lambda z: z, lambda a: 1), {"lr": 1e-6}, "slow"),
    ],
    ids=["leaky", "arctan", "identity"],
)
def test_a_new_activation_is_diagnosed_by_its_slope(monkeypatch, entry, settings, kind):
    monkeypatch.setitem(helpers.ACTIVATIONS, "mine", entry)
    assert kinds(fit(*WINE, Config(**settings | {"activation": "mine", "epochs": 100})))[0] == kind


def test_advice_names_only_what_the_tables_hold(monkeypatch):
    monkeypatch.setitem(helpers.INITS, "glorot", helpers.INITS["xavier"])
    monkeypatch.setitem(helpers.SCALINGS, "standard", helpers.SCALINGS["zscore"])
    monkeypatch.delitem(helpers.INITS, "xavier")
    monkeypatch.delitem(helpers.SCALINGS, "zscore")
    monkeypatch.delitem(helpers.OPTIMIZERS, "adam")
    cause, mended = advised(*XOR, Config(init="zeros"))
    assert cause.change == {"init": "glorot", "scaling": "standard", "momentum": 0.9}
    assert accuracy(mended, *XOR) == 1


def test_importing_it_loads_neither_scikit_learn_nor_scipy():
    code = "import sys, bplab; bplab.diagnose; print({'sklearn', 'scipy'} & set(sys.modules))"
    root = Path(helpers.__file__).parent
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"set()"


@pytest.mark.parametrize("seed", [42, 20230001, 20230002])
def test_each_broken_run_is_named_and_mended(seed):
    X, y, X_test, y_test = hold_out(*IRIS, 0.2, seed)
    fits = []

    def recorded(*args):
        fits.append(fit(*args))
        return fits[-1]

    table = break_and_mend(recorded, X, y, Config(seed=seed, epochs=500), FAULTS).table()
    assert list(table.cells["diagnosis"]) == list(FAULTS)
    assert set(table.cells["afterwards"]) == {"no fault found"}
    assert "8 of 8 runs" in table.caption and "no fault in 8 of 8" in table.caption
    assert len(fits) < 2 * len(FAULTS) - 3  # runs that are mended alike share one fit
    assert min(accuracy(model, X_test, y_test) for model in fits if not diagnose(model)) >= 0.8


def test_the_caption_counts_what_was_not_broken_or_not_mended():
    noise = IRIS[0], with_shuffled(IRIS[1], 1, 0)
    table = break_and_mend(fit, *noise, Config(epochs=20), {"zeros": {"init": "zeros"}}).table()
    assert table.cells["afterwards"][0] == "chance" and "no fault in 0 of 1" in table.caption
    table = break_and_mend(fit, *IRIS, Config(epochs=300), {"harmless": {"lr": 1}}).table()
    assert table.caption == "The diagnosis finds a fault in 0 of 1 run."


def test_advice_is_followed_round_after_round():
    X, y = clouds()
    faults = {"shuffled": {"shuffled": 1}}
    broken = break_and_mend(fit, pd.DataFrame(X), pd.Series(y), Config(epochs=300), faults)
    case = broken.cases["shuffled"]
    assert [finding.kind for finding in case.followed] == ["chance", "slow"] and case.is_mended


@pytest.mark.parametrize("kind", ["unstable", "dead", "saturated"])
def test_a_chaotic_run_reads_the_same_after_a_rounding_error(kind):
    config = Config(epochs=400, **FAULTS[kind])
    first, second = (fit(IRIS[0] * factor, IRIS[1], config) for factor in (1, 1 + 1e-12))
    assert str(diagnose(first)) == str(diagnose(second))


def survey(seed):
    """Two marks decide an uneven label, beside twenty idle answers."""
    rng = np.random.default_rng(seed)
    marks, answers = rng.normal(size=(100, 2)), rng.integers(2, size=(100, 20))
    return np.c_[marks, answers], marks.sum(axis=1) + rng.normal(0, 0.7, 100) > -1.5


def test_two_telling_columns_among_many_idle_ones_are_not_chance():
    tables = [survey(seed) for seed in range(10)]
    real = [kinds(fit(X, y, Config(epochs=100))) for X, y in tables]
    noise = [kinds(fit(X, y[::-1], Config(epochs=100))) for X, y in tables]
    assert sum("chance" in found for found in real) <= 1
    assert sum("chance" in found for found in noise) >= 9


def test_two_rows_of_a_class_are_too_few_to_blame_the_labels():
    X = np.random.default_rng(0).normal(size=(60, 3))
    [finding] = diagnose(fit(X, np.arange(60) < 2, Config(epochs=100)))
    assert finding.code == "chance.rare" and "all but 2 of the 60" in str(finding)
