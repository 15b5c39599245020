"""How often `diagnose` is right on the held-out kinds of table.

The truth about a run never comes from `diagnose`. It comes from fresh rows, on which the network
is compared with the better of scikit-learn's support vector machine and random forest.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC

import helpers
from benchmarks.held_out import KINDS
from benchmarks.timing import Row
from bplab import diagnose
from bplab.arrays import Cache, Params
from bplab.experiments.broken import with_shuffled
from bplab.experiments.diagnosis import Findings
from bplab.tables.coding import Encoder
from bplab.training import Model

TRAINING, VALIDATION, FRESH = 240, 60, 1000  # rows
NEAR, FAR = 0.05, 0.10  # below the reference's accuracy: a healthy run, and a failed one
GOAL = 0.98

SECOND = {"activation": "relu", "init": "he", "scaling": "zscore", "batch_size": 16, "epochs": 500}
MEMORISER = {"hidden": (64,), "activation": "relu", "scaling": "zscore", "momentum": 0.9}
SOUND: list[dict[str, Any]] = [
    {},
    {"hidden": (10,), **SECOND},
    {"activation": "tanh", "momentum": 0.9, "patience": 50},
    {"loss": "squared", "lr": 1},
    {"optimizer": "adam", "lr": 0.01, "scaling": "zscore", "epochs": 200},
]
STUCK, UNDERFIT = {"unstable", "saturated", "dead", "diverged"}, {"slow", "small", "stopped"}
# The settings, and the kinds that would name their fault. Each counts only if it spoils the run.
SPOILERS: list[tuple[dict[str, Any], set[str]]] = [
    ({"lr": 100, "l2": 0.1}, {"diverged"}),
    ({"lr": 100}, STUCK),
    ({"activation": "relu", "init": "he", "scaling": "none", "lr": 10}, STUCK),
    ({"lr": 1e-6}, UNDERFIT),
    ({"hidden": (1,)}, UNDERFIT),
    ({"init": "zeros"}, {"symmetric"}),
]


def uphill(params: Params, cache: Cache, Y: np.ndarray) -> Params:
    grads = helpers.backward(params, cache, Y)
    return grads | {"W1": -grads["W1"]}


@dataclass
class Case:
    """One table and seed, and the tallies that all the cases share."""

    X: pd.DataFrame
    y: pd.Series
    seed: int
    tallies: dict[str, list[bool]]
    seconds: dict[bool, list[float]] = field(repr=False)

    def fit(self, settings: dict[str, Any], **options: Any) -> Model:
        held = slice(TRAINING, TRAINING + VALIDATION)
        config = helpers.Config(seed=self.seed, **settings)
        X, y = self.X[:TRAINING], self.y[:TRAINING]
        return helpers.fit(X, options.pop("y", y), config, (self.X[held], self.y[held]), **options)

    @cached_property
    def reference(self) -> float:
        X = Encoder.of(self.X[:TRAINING], helpers.SCALINGS["zscore"])(self.X)
        rivals = SVC(C=10), RandomForestClassifier(random_state=self.seed)
        fitted = (rival.fit(X[:TRAINING], self.y[:TRAINING]) for rival in rivals)
        return max(rival.score(X[-FRESH:], self.y[-FRESH:]) for rival in fitted)

    def shortfall(self, model: Model) -> float:
        if model.diverged_at is not None:
            return self.reference
        return self.reference - np.mean(model.predict(self.X[-FRESH:]) == self.y[-FRESH:])

    def diagnosis(self, model: Model) -> Findings:
        _ = model.history  # the playground has drawn it by then
        start = process_time()
        findings = diagnose(model)
        self.seconds[bool(findings)].append(process_time() - start)
        return findings

    def expect(self, model: Model, kinds: set[str], **options: Any) -> None:
        findings = self.diagnosis(model)
        self.tallies["names the fault first"].append(bool(findings) and findings[0].kind in kinds)
        if findings and findings[0].change:
            mended = self.fit(
                {k: v for k, v in vars(model.config).items() if k != "seed"} | findings[0].change,
                **options,
            )
            shortfall = self.shortfall(mended)
            self.tallies["mends to within 5 points"].append(shortfall <= NEAR)
            self.tallies["mends to within 10 points"].append(shortfall <= FAR)

    def run(self) -> None:
        for model in map(self.fit, SOUND):
            if self.shortfall(model) <= NEAR:
                self.tallies["is silent when healthy"].append(not self.diagnosis(model))
            elif self.shortfall(model) > FAR:
                self.expect(model, UNDERFIT | {"overfit"})
        for settings, kinds in SPOILERS:
            if self.shortfall(model := self.fit(settings)) > FAR:
                self.expect(model, kinds)

        noisy = with_shuffled(self.y[:TRAINING], 0.25, self.seed)
        if self.shortfall(model := self.fit(MEMORISER, y=noisy)) > FAR:
            self.expect(model, {"overfit"}, y=noisy)
        self.expect(self.fit({}, y=with_shuffled(self.y[:TRAINING], 1, self.seed)), {"chance"})
        self.expect(self.fit({}, backward=uphill), {"gradient"})
        if pd.api.types.is_numeric_dtype(self.X[0]):
            X = self.X.copy()
            X.iloc[self.seed % TRAINING] = -999 * X.abs().max()
            slipped = replace(self, X=X)
            slipped.expect(slipped.fit({}), {"outlier"})


def measure(seeds: range = range(1000, 1005)) -> Iterator[Row]:
    tallies: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    seconds: dict[bool, list[float]] = defaultdict(list)
    for kind, seed in product(KINDS, seeds):
        X, y = kind(np.random.default_rng(seed), TRAINING + VALIDATION + FRESH)
        Case(X, pd.Series(y), seed, tallies[kind.__name__], seconds).run()

    for work in sorted({work for each in tallies.values() for work in each}, reverse=True):
        right = [one for each in tallies.values() for one in each[work]]
        measured = f"{np.mean(right):.1%} of {len(right)} runs"
        yield f"Diagnosis {work}", f"{GOAL:.0%}", measured, bool(np.mean(right) >= GOAL)
        counts = [f"{name} {sum(each[work])}/{len(each[work])}" for name, each in tallies.items()]
        yield "by kind of table", "", ", ".join(counts), None
    for found, work in ((False, "with no finding"), (True, "with a finding")):
        measured = f"median {np.median(seconds[found]):.3f} s, longest {max(seconds[found]):.3f} s"
        yield f"Diagnosis of {TRAINING} rows {work}", "", measured, None
