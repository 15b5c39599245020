"""What the benchmarks share: the clock, and the rows and the fit that they are measured against."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]
Row = tuple[str, str, str, bool | None]  # work, goal, measured, met (None when there is no goal)


def seconds(*works: Callable[[], Any], rounds: int = 5) -> list[float]:
    """The median time of each work. They take turns, so that a busy spell slows all alike."""
    times = np.empty((rounds, len(works)))
    for turn, i in np.ndindex(times.shape):
        start = time.perf_counter()
        works[i]()
        times[turn, i] = time.perf_counter() - start
    return np.median(times, axis=0).tolist()


def faster(work: str, ours: float, theirs: float, goal: float | None) -> Row:
    measured = f"{theirs / ours:.1f}x ({ours:.3f} s against {theirs:.3f} s)"
    return work, f"{goal}x" if goal else "", measured, theirs / ours >= goal if goal else None


def sooner(work: str, ours: float, unit: float, name: str, limit: float | None) -> Row:
    measured = f"{ours / unit:.2f} x {name} ({ours:.2f} s)"
    return work, f"under {limit}" if limit else "", measured, ours < limit * unit if limit else None


def iris() -> tuple[pd.DataFrame, pd.Series]:
    table = pd.read_csv(ROOT / "iris.csv")
    return table.iloc[:, :-1], table.iloc[:, -1]


def synthetic(rows: int, features: int) -> tuple[pd.DataFrame, pd.Series]:
    """Three classes that a noisy linear rule decides."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features)).round(3)
    scores = X @ rng.normal(size=(features, 3)) + rng.normal(size=(rows, 3))
    return pd.DataFrame(X).add_prefix("x"), pd.Series(scores.argmax(axis=1), name="label")
