"""How often the cross-validation interval holds the truth: `python -m benchmarks.intervals`."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

import helpers
from bplab.experiments.lab import Lab
from bplab.experiments.scores import FOLDS, Estimate, fold_accuracy, fold_mean

CONFIG = helpers.Config(hidden=(4,), scaling="zscore", lr=1, epochs=20)


def draw(rng: np.random.Generator, rows: int, best: float) -> tuple[pd.DataFrame, pd.Series]:
    """Two round clouds, so far apart that no accuracy above `best` is possible."""
    y, X = np.arange(rows) % 2, rng.normal(size=(rows, 2))
    X[:, 0] += ndtri(best) * (2 * y - 1)
    return pd.DataFrame(X), pd.Series(y)


def simulate(rows: int, best: float, tables: int, repeats: int = 10) -> tuple[float, list]:
    """The true accuracy, on fresh rows, and each table's cross-validated accuracies."""
    rng = np.random.default_rng(0)
    X, y = draw(rng, 50_000, best)
    models = (
        helpers.fit(*draw(rng, rows - rows // FOLDS, best), replace(CONFIG, seed=seed))
        for seed in range(40)
    )
    truth = np.mean([model.predict(X) == y.to_numpy() for model in models])
    labs = (Lab(helpers, *draw(rng, rows, best), CONFIG, repeats) for _ in range(tables))
    return float(truth), [lab.runs()["accuracy"] for lab in labs]


def covered(truth: float, intervals: list[Estimate]) -> float:
    return float(np.mean([interval.side_of(truth) == 0 for interval in intervals]))


if __name__ == "__main__":
    print("| Rows | True accuracy | Covered | By Nadeau-Bengio alone |\n|---|---|---|---|")
    for rows, best in [(150, 0.7), (150, 0.96), (150, 0.993), (50, 0.993), (1000, 0.993)]:
        truth, runs = simulate(rows, best, tables=200)
        ours = covered(truth, [fold_accuracy(each, rows) for each in runs])
        alone = covered(truth, [fold_mean(each) for each in runs])
        print(f"| {rows:,} | {truth:.1%} | {ours:.1%} | {alone:.1%} |", flush=True)
