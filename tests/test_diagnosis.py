"""diagnose names the cause, stays silent on healthy runs, and gives advice that works."""

import numpy as np
import pytest

import helpers
from benchmarks.diagnosis import BROKEN, HEALTHY, TABLES, run
from bplab import diagnose


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("kind", BROKEN)
def test_the_cause_comes_first_and_its_advice_mends_the_run(table, kind):
    cause = diagnose(run(table, 0, kind, **BROKEN[kind]))[0]
    assert cause.kind == kind
    if kind != "chance":
        assert all(f"{name}={value!r}" in str(cause) for name, value in cause.change.items())
        assert diagnose(run(table, 0, kind, **BROKEN[kind] | cause.change)) == []


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("settings", HEALTHY)
def test_a_healthy_run_has_no_finding(table, settings):
    assert diagnose(run(table, 0, **settings)) == []


def test_a_hard_table_is_not_a_fault():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 3))
    model = helpers.fit(X, X[:, 0] + 2 * rng.normal(size=600) > 0, helpers.Config(epochs=300))
    assert model.history["accuracy"].iloc[-1] < 0.7
    assert diagnose(model) == []


def test_classes_that_no_plane_parts_are_not_called_chance_once_learnt():
    X = np.random.default_rng(0).normal(size=(200, 2))
    config = helpers.Config(activation="tanh", scaling="zscore", epochs=300)
    assert diagnose(helpers.fit(X, X[:, 0] * X[:, 1] > 0, config)) == []


def test_an_untrained_network_is_told_to_train():
    assert diagnose(run("Iris", 0, epochs=0))[0].change == {"epochs": 1000}
