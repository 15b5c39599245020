"""How often `diagnose` is right, on runs that are broken on purpose and on healthy ones."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import train_test_split

import helpers
from benchmarks.timing import Row
from bplab import diagnose
from bplab.training import Model

TABLES = {"Iris": load_iris(return_X_y=True), "Wine": load_wine(return_X_y=True)}
BROKEN: dict[str, dict[str, Any]] = {
    "diverged": {"lr": 100, "l2": 0.1},
    "unstable": {"lr": 30},
    "slow": {"lr": 1e-6},
    "symmetric": {"init": "zeros"},
    "dead": {"activation": "relu", "init": "he", "scaling": "none", "lr": 1},
    "saturated": {"scaling": "none", "lr": 10},
    "overfit": {"hidden": (64,), "activation": "relu", "scaling": "zscore", "momentum": 0.9},
    "chance": {},
}
SECOND = {"activation": "relu", "init": "he", "scaling": "zscore", "batch_size": 16, "epochs": 500}
HEALTHY: list[dict[str, Any]] = [
    {},
    {"hidden": (10,), **SECOND},
    {"activation": "tanh"},
    {"activation": "relu"},
    {"momentum": 0.9},
    {"lr": 1},
    {"loss": "squared"},
    {"hidden": (8, 8)},
]


def run(table: str, seed: int, kind: str = "healthy", **settings: Any) -> Model:
    """Train on four fifths of a table. Two kinds of fault need some labels shuffled."""
    (X, y), rng = TABLES[table], np.random.default_rng(seed)
    y = y.copy()
    rows = rng.permutation(len(y))[: {"chance": len(y), "overfit": len(y) // 4}.get(kind, 0)]
    y[rows] = rng.permutation(y[rows])
    X_fit, X_val, y_fit, y_val = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    return helpers.fit(X_fit, y_fit, helpers.Config(seed=seed, **settings), (X_val, y_val))


def measure(seeds: range = range(1000, 1040)) -> Iterator[Row]:
    for table in TABLES:
        found, mended = [], []
        for (kind, settings), seed in product(BROKEN.items(), seeds):
            findings = diagnose(run(table, seed, kind, **settings))
            found.append(kind in [finding.kind for finding in findings])
            if findings and findings[0].change:
                mended.append(not diagnose(run(table, seed, kind, **settings | findings[0].change)))
        silent = [not diagnose(run(table, seed, **each)) for each in HEALTHY for seed in seeds]
        rates = {
            "finds the fault": found,
            "is silent when healthy": silent,
            "mends by its advice": mended,
        }
        for work, right in rates.items():
            measured = f"{np.mean(right):.1%} of {len(right)} runs"
            yield f"Diagnosis {work}, {table}", "98%", measured, bool(np.mean(right) >= 0.98)
