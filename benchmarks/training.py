"""`fit` and `sweep` beside scikit-learn and JAX."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import helpers
from benchmarks import with_jax
from benchmarks.timing import Row, faster, iris, seconds, sooner, synthetic
from bplab.experiments import referee
from bplab.tables.coding import Encoder
from bplab.tables.split import hold_out

CONFIG = helpers.Config(epochs=500)


def scikit_learn(X: Any, y: Any, config: helpers.Config = CONFIG) -> Callable:
    """Its fit, on rows that were scaled before the clock starts."""
    return partial(
        referee.train, Encoder.of(X, helpers.SCALINGS[config.scaling])(X), np.asarray(y), config
    )


def measure() -> Iterator[Row]:
    X, y = iris()
    yield from one_network("One 4-8-3 network", *hold_out(X, y, 0.2, 0)[:2], CONFIG, goal=4)
    wide = helpers.Config(hidden=(64,), epochs=30)
    yield from one_network("One 40-64-3 network, 5,000 rows", *synthetic(5000, 40), wide, goal=2)

    sweep = partial(helpers.sweep, X, y, CONFIG)
    folds = [np.delete(np.arange(len(y)), test) for test in sweep()["test_rows"]]
    fits = [scikit_learn(X.iloc[rows], y.iloc[rows]) for rows in folds]
    ours, theirs = seconds(sweep, lambda: [fit() for fit in fits], rounds=3)
    yield faster("50 networks, against a loop of MLPClassifier", ours, theirs, 50)

    untrained = [helpers.fit(X.iloc[f], y.iloc[f], helpers.Config(epochs=0)) for f in folds]
    cold, warm = with_jax.trainers(untrained, CONFIG)
    ours, compiling, compiled = seconds(sweep, cold, warm)
    yield faster("50 networks, against JAX with its compile time", ours, compiling, 2)
    yield faster("50 networks, against JAX already compiled", ours, compiled, None)

    more_rows = partial(helpers.sweep, *synthetic(1500, 4), CONFIG)
    for work, larger in (("rows", more_rows), ("networks", partial(sweep, repeats=100))):
        base, scaled = seconds(sweep, larger, rounds=3)
        yield sooner(f"Ten times the {work}: time", scaled, base, "the 50 networks", 13)
        tracemalloc.start()
        larger()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield f"Ten times the {work}: memory", "under 1 GB", f"{peak:.0f} MB", peak < 1000


def one_network(work: str, X: Any, y: Any, config: helpers.Config, goal: float) -> Iterator[Row]:
    fit = partial(helpers.fit, X, y, config)
    ours, with_history, theirs = seconds(fit, lambda: fit().history, scikit_learn(X, y, config))
    yield faster(f"{work}, against MLPClassifier", ours, theirs, goal)
    yield faster("The same, with its history read too", with_history, theirs, None)
