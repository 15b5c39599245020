"""Experiments: many networks a setting, on shared folds, compared in pairs."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bplab.experiments import scores
from bplab.experiments.scores import Estimate, fold_mean
from bplab.tables.split import cut, sample

MOST_ROWS = 1000
FULL_ROWS = 200  # beyond these, the repeats fall in proportion
MOST_ROW_EPOCHS = 250_000

Trainer = Callable[[pd.DataFrame, pd.Series, Any], Callable]  # X, y, config -> a predict function


@dataclass(frozen=True)
class Study:
    """The runs for each value of one thing varied. `reference` is the one compared with."""

    title: str
    runs: dict[str, pd.DataFrame]
    reference: str
    folds: int
    epochs: int
    curves: bool  # whether the runs hold their loss curves

    def mean(self, label: str, column: str = "accuracy") -> Estimate:
        most = 1 if column == "accuracy" else np.inf
        return fold_mean(self.runs[label][column], self.folds).within(0, most)

    def gain(self, label: str, column: str = "accuracy") -> Estimate:
        """The paired difference from the reference."""
        return fold_mean(self.runs[label][column] - self.runs[self.reference][column], self.folds)


class Lab:
    """Runs `sweep` on one table, at a size that keeps the wait short, and remembers the runs."""

    def __init__(
        self,
        sweep: Callable,
        X: pd.DataFrame,
        y: pd.Series,
        config: Any,
        repeats: int = 10,
        progress: Callable | None = None,
    ) -> None:
        self.sweep, self.config, self.progress = sweep, config, progress
        self.X, self.y = sample(X, y, MOST_ROWS, config.seed)
        self.folds = min(5, len(self.y))
        self.repeats = min(repeats, max(2, repeats * FULL_ROWS // len(self.y)))
        self.most_epochs = MOST_ROW_EPOCHS // len(self.y) if len(self.y) > 400 else None
        self.savings = [
            *[f"a sample of {len(self.y):,} of the {len(y):,} rows"] * (len(self.y) < len(y)),
            *[f"{self.repeats} repeats in place of {repeats}"] * (self.repeats < repeats),
            *[f"at most {self.most_epochs} epochs"] * (self.most_epochs is not None),
        ]
        self.remembered: dict[tuple, pd.DataFrame] = {}

    def key(self, *request: Any) -> tuple:
        """Runs from before an edit to the file of `sweep` are not reused."""
        return *request, Path(inspect.getfile(self.sweep)).stat().st_mtime_ns

    def setting(self, **changes: Any) -> Any:
        config = replace(self.config, **changes)
        return replace(config, epochs=min(config.epochs, self.most_epochs or config.epochs))

    def runs(
        self, curves: bool = False, without: str | None = None, **changes: Any
    ) -> pd.DataFrame:
        """One row a network. `without` names a feature to blank out."""
        config = self.setting(**changes)
        key = self.key(config, without)
        if key not in self.remembered or (curves and "loss_curve" not in self.remembered[key]):
            X = self.X
            if without is not None:
                X = X.copy()
                X[without] = 0.0  # a constant says nothing, and keeps the starting weights paired
            self.remembered[key] = self.sweep(
                X, self.y, replace(config, seed=self.config.seed), self.folds, self.repeats,
                history=curves, progress=self.progress, seed=[config.seed],
            )  # fmt: skip
        return self.remembered[key]

    def runs_of(self, trainer: Trainer, repeats: int = 1, **changes: Any) -> pd.DataFrame:
        """The same folds for another way of training, one network at a time."""
        config = self.setting(**changes)
        key = self.key(config, trainer, repeats)
        if key not in self.remembered:
            accuracies = []
            for run in self.runs(**changes).head(repeats * self.folds).itertuples():
                X_train, y_train, X_test, y_test = cut(self.X, self.y, run.test_rows)
                predict = trainer(X_train, y_train, replace(config, seed=run.run_seed))
                accuracies.append(np.mean(predict(X_test) == y_test.to_numpy()))
            self.remembered[key] = pd.DataFrame({"accuracy": accuracies, "diverged": False})
        return self.remembered[key]

    def vary(
        self, title: str, name: str, values: Iterable, curves: bool = False, **fixed: Any
    ) -> Study:
        """Try values of one setting beside the lab's own."""
        own = getattr(self.setting(**fixed), name)
        tried = {getattr(self.setting(**fixed | {name: value}), name) for value in values} | {own}
        order = sorted(tried, key=lambda v: (len(v), v) if isinstance(v, tuple) else (v is None, v))
        runs = {label(value): self.runs(curves, **fixed | {name: value}) for value in order}
        return Study(title, runs, label(own), self.folds, self.setting(**fixed).epochs, curves)

    def compare(self, title: str, settings: dict[str, dict]) -> Study:
        """Try named sets of changes. The first is the reference."""
        runs = {name: self.runs(**changes) for name, changes in settings.items()}
        epochs = self.setting(**next(iter(settings.values()))).epochs
        return Study(title, runs, next(iter(runs)), self.folds, epochs, curves=False)

    def ablate(self, features: list[str], most: int = 6) -> Study:
        """Retrain without each feature: from a long list, only those at its two ends."""
        if len(features) > most:
            features = features[: most // 2] + features[-most // 2 :]
        return self.compare(
            "features", {"all features": {}} | {f"no {f}": {"without": f} for f in features}
        )

    def choose(self, candidates: list[dict]) -> tuple[pd.DataFrame, dict]:
        """Cross-validated scores of each candidate, and the one with the highest F1."""
        truth, rows = self.y.to_numpy(), []
        for changes in candidates:
            runs = self.runs(**changes)
            quality = pd.Series(0.0, ["precision", "recall", "F1"])
            if not runs["diverged"].any():
                tested, predicted = (np.concatenate(runs[c]) for c in ("test_rows", "predictions"))
                quality = scores.macro(truth[tested], predicted, np.unique(truth))
            settings = {name: label(value) for name, value in changes.items()}
            rows.append({**settings, "accuracy": runs["accuracy"].mean(), **quality})
        table = pd.DataFrame(rows)
        return table, candidates[table["F1"].idxmax()]


def label(value: Any) -> str:
    """A setting's value as a table or an axis shows it."""
    if isinstance(value, tuple):
        return "-".join(map(str, value)) or "none"
    return f"{value:g}" if isinstance(value, float) else str(value)
