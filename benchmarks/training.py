"""`fit` and `sweep` beside scikit-learn and JAX, and their memory."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import joblib
import numpy as np
from sklearn.datasets import load_digits

import helpers
from benchmarks import with_jax
from benchmarks.timing import ROOT, Row, faster, iris, seconds, sooner, synthetic
from bplab.experiments import referee
from bplab.tables.coding import Encoder
from bplab.tables.split import hold_out

CONFIG = helpers.Config(epochs=500)
RATES = [0.03, 0.1, 0.3, 1.0]

PEAK = """
import numpy as np, pandas as pd, helpers
rng = np.random.default_rng(0)
{work}
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
HUNGRY = {
    "784-128-10 on 1,000 rows for 1,000 epochs, with `history` read": (
        1,
        "config = helpers.Config(hidden=(128,));"
        "model = helpers.fit(rng.random((1000, 784)), np.arange(1000) % 10, config);"
        "model.history, model.params_at(567)",
    ),
    "200,000 rows with a text column of 199 values, just under the limit": (
        2,
        "X = pd.DataFrame({'a': rng.random(200_000), 'b': np.arange(200_000) % 199});"
        "X['b'] = 'v' + X['b'].astype(str);"
        "helpers.fit(X, np.arange(200_000) % 2, helpers.Config(epochs=2)).history",
    ),
}


def scikit_learn(X: Any, y: Any, config: helpers.Config = CONFIG) -> Callable:
    """Its fit, on rows that were scaled before the clock starts."""
    scaled = Encoder.of(X, helpers.SCALINGS[config.scaling])(X)
    return partial(referee.train, scaled, np.asarray(y), config)


def measure() -> Iterator[Row]:
    X, y = iris()
    yield from one_network("One 4-8-3 network", *hold_out(X, y, 0.2, 0)[:2], CONFIG, goal=3)
    digits, wide = load_digits(), helpers.Config(hidden=(48,), epochs=50)
    yield from one_network("Digits, 64-48-10", digits.data, digits.target, wide, goal=2)
    yield from study(X, y)

    sweep = partial(helpers.sweep, X, y, CONFIG, lr=RATES)
    more_rows = partial(helpers.sweep, *synthetic(1500, 4), CONFIG, lr=RATES)
    for work, larger in (("rows", more_rows), ("networks", partial(sweep, repeats=100))):
        base, scaled = seconds(sweep, larger, rounds=1)
        yield sooner(f"The study with ten times the {work}", scaled, base, "the study", 13)
    for work, (limit, code) in HUNGRY.items():
        command = [sys.executable, "-c", PEAK.format(work=code)]
        peak = int(subprocess.check_output(command, cwd=ROOT)) * 1024 / 1e9
        yield work, f"under {limit} GB", f"{peak:.2f} GB", peak < limit


def one_network(work: str, X: Any, y: Any, config: helpers.Config, goal: float) -> Iterator[Row]:
    fit = partial(helpers.fit, X, y, config)
    ours, with_history, theirs = seconds(fit, lambda: fit().history, scikit_learn(X, y, config))
    yield faster(f"{work}, against MLPClassifier", ours, theirs, goal)
    yield faster("The same, with its history read too", with_history, theirs, None)


def study(X: Any, y: Any) -> Iterator[Row]:
    seeds = count()

    def sweep() -> Any:
        """With a new seed each time, so that no shuffle is remembered from the call before."""
        return helpers.sweep(X, y, replace(CONFIG, seed=next(seeds)), lr=RATES)

    [first] = seconds(sweep, rounds=1)
    yield "The study's first call, which starts the workers", "", f"{first:.2f} s", None

    folds = [np.delete(np.arange(len(y)), test) for test in sweep()["test_rows"][:50]]
    tables = [(X.iloc[rows], y.iloc[rows]) for rows in folds]
    fits = [scikit_learn(*table, replace(CONFIG, lr=lr)) for lr in RATES for table in tables]

    def fit_quietly(fit: Callable) -> None:
        fit()

    def on_all_cores() -> None:
        joblib.Parallel(-1, max_nbytes=None)(map(joblib.delayed(fit_quietly), fits))

    in_a_loop, parallel = seconds(lambda: [fit() for fit in fits], on_all_cores, rounds=1)
    rivals = with_jax.studies(
        [helpers.fit(*t, helpers.Config(epochs=0)) for t in tables], CONFIG, RATES
    )
    ours, *theirs = seconds(sweep, *rivals.values())
    yield faster("The study, against a loop of MLPClassifier", ours, in_a_loop, 60)
    yield faster("The study, against MLPClassifier on all cores", ours, parallel, None)
    for name, time in zip(rivals, theirs):
        yield faster(f"The study, against {name}", ours, time, 2 if "included" in name else 1.2)
