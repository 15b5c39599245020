"""Many networks at once."""

from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from bplab.tables.coding import one_hot
from helpers import Config, fit, mean_loss, sweep

X, y = load_iris(return_X_y=True)
BRIEF = Config(epochs=15)


@pytest.mark.parametrize(
    "recipe",
    [Config(), Config((10,), "relu", init="he", scaling="zscore", batch_size=16, epochs=500)],
)
def test_both_recipes_average_94_percent(recipe):
    runs = sweep(X, y, recipe)
    assert len(runs) == 50
    assert runs["accuracy"].mean() >= 0.94


@pytest.mark.parametrize("seed", range(12))
def test_any_run_retrained_alone_is_the_same_network(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(40, 90)
    table = pd.DataFrame({"a": rng.normal(size=n), "b": rng.normal(50, 9, size=n)})
    table["text"] = ["rare", *rng.choice(["x", "y", None], n - 1)]
    table.loc[rng.choice(n, 4), "a"] = np.nan
    labels = np.array(["two", "two", *rng.choice(["many", "few"], n - 2, p=[0.8, 0.2])])
    config = Config(
        hidden=tuple(rng.integers(1, 7, size=seed % 4)),
        activation=["sigmoid", "tanh", "relu"][seed % 3],
        loss=["cross_entropy", "squared"][seed % 2],
        scaling=str(rng.choice(["minmax", "zscore"])),
        batch_size=rng.choice([1, 7, 200]),
        epochs=8,
        momentum=rng.choice([0, 0.5]),
        l2=rng.choice([0, 0.01]),
        seed=seed,
        optimizer=["sgd", "adam"][seed % 5 == 0],
        lr_decay=rng.choice([0, 0.3]),
        target_loss=[None, 0.62, 0.2][seed // 4],
    )
    runs = sweep(table, labels, config, folds=3, repeats=2, history=True, patience=[None, 2])
    for run in runs.itertuples():
        rows, test = np.delete(np.arange(n), run.test_rows), table.iloc[run.test_rows]
        own = replace(config, seed=run.run_seed, patience=run.patience)
        model = fit(table.iloc[rows], labels[rows], own)
        targets = one_hot(labels[run.test_rows], model.classes)
        assert run.loss_curve == pytest.approx(model.history["loss"].to_numpy(), abs=1e-9)
        assert abs(run.test_loss - mean_loss(model.run(model.encoder(test))[1], targets)) < 1e-9
        assert run.epochs_run == model.epochs_run
        assert np.array_equal(run.predictions, model.predict(test))
        assert run.accuracy == np.mean(run.predictions == labels[run.test_rows])


def test_folds_are_stratified_and_shared_by_every_setting():
    runs = sweep(X, y, BRIEF, repeats=2, lr=[0.1, 1], seed=[1, 2])
    assert runs[["lr", "seed"]].drop_duplicates().to_numpy().tolist() == [
        [0.1, 1], [0.1, 2], [1, 1], [1, 2],
    ]  # fmt: skip
    for _, same_fold in runs.groupby(["repeat", "fold"]):
        assert len({tuple(rows) for rows in same_fold["test_rows"]}) == 1
        assert np.bincount(y[same_fold["test_rows"].iloc[0]]).tolist() == [10, 10, 10]
        assert same_fold.groupby("seed")["run_seed"].nunique().tolist() == [1, 1]
    assert sorted(np.concatenate(runs["test_rows"][:5])) == list(range(150))
    assert runs["run_seed"].nunique() == 20


def test_a_folds_test_rows_change_nothing_that_it_learns():
    first = sweep(X, y, BRIEF, repeats=1, history=True).iloc[0]
    changed = X.copy()
    changed[first.test_rows] *= 50
    again = sweep(changed, y, BRIEF, repeats=1, history=True).iloc[0]
    assert np.array_equal(first.loss_curve, again.loss_curve)
    assert first.test_loss != again.test_loss


def test_an_overflow_spares_its_neighbours_in_the_stack():
    config = replace(BRIEF, activation="relu", scaling="none", lr=0.01)
    clean = sweep(X, y, config, repeats=1, history=True)
    poisoned = X.copy()
    poisoned[clean["test_rows"][0]] *= 1e200  # only fold 0 does not train on these
    runs = sweep(poisoned, y, config, repeats=1, history=True)
    assert runs["diverged"].tolist() == [False, True, True, True, True]
    assert np.array_equal(runs["loss_curve"][0], clean["loss_curve"][0])
    assert runs["accuracy"][1:].tolist() == [0] * 4
    assert runs["test_loss"][1:].tolist() == [np.inf] * 4


def test_a_class_of_one_row_counts_as_a_mistake_in_its_fold():
    labels = np.r_[7, y[1:] > 0]
    runs = sweep(X, labels, Config(epochs=200), repeats=1, hidden=[(), (3, 2)])
    assert runs["hidden"].tolist() == [()] * 5 + [(3, 2)] * 5
    assert sorted(runs["accuracy"][:5]) == [29 / 30, 1, 1, 1, 1]
    assert np.isfinite(runs["test_loss"]).all()


def test_progress_counts_up_to_its_total_and_closes_on_an_interrupt():
    seen = SimpleNamespace(total=None, done=0, closed=False, limit=np.inf)

    def update(steps):
        seen.done += steps
        if seen.done > seen.limit:
            raise KeyboardInterrupt

    @contextmanager
    def bar(total):
        seen.total, seen.closed = total, False
        try:
            yield SimpleNamespace(update=update)
        finally:
            seen.closed = True

    sweep(X[1:], y[1:], BRIEF, progress=bar, epochs=[3, 5], patience=[9])
    assert seen.done == seen.total == 50 * (4 + 6)
    seen.limit = seen.done + 100
    with pytest.raises(KeyboardInterrupt):
        sweep(X, y, progress=bar)
    assert seen.closed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rate": [1]}, "Unknown setting 'rate'"),
        ({"lr": 0.1}, "list"),
        ({"activation": "relu"}, "list"),
        ({"lr": [-1]}, "lr"),
        ({"folds": 1}, "folds"),
        ({"folds": 151}, "fewer folds"),
        ({"repeats": 0}, "repeats"),
    ],
)
def test_bad_requests_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        sweep(X, y, BRIEF, **arguments)
