"""Experiments: many networks a setting, on shared folds, each setting trained once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from bplab.experiments import referee, scores
from bplab.experiments.folds import Folds
from bplab.experiments.scores import FOLDS
from bplab.experiments.studies import Arm, Choice, Headline, Recipes, Study, Vary, Without
from bplab.language import tr
from bplab.tables.coding import Dataset, Encoder
from bplab.tables.copies import blanked
from bplab.tables.split import cut
from bplab.training import Math, Trial, cross_validate
from bplab.training.sweeping import check_count, check_names

MOST_ROWS = 1000
# Fewer rows make fewer steps an epoch, so the headline would describe a less trained network.
MOST_HEADLINE_ROWS = 10_000

# From X, y and a config to a predict function, or to None if training overflowed.
Trainer = Callable[[pd.DataFrame, pd.Series, Any], Callable | None]


@dataclass(frozen=True)
class Setting:
    """A Config, and three things that no Config describes."""

    config: Any
    without: str | None = None  # a feature to blank out
    sorted_rows: bool = False
    watch: str = "loss"

    @property
    def key(self) -> tuple:
        return *vars(self.config).items(), self.without, self.sorted_rows, self.watch


class Lab:
    """Cross-validates changes to `config` on one table, with the math of the module `helpers`."""

    def __init__(
        self,
        helpers: ModuleType,
        X: pd.DataFrame,
        y: pd.Series,
        config: Any,
        repeats: int = 10,
        progress: Callable | None = None,
    ) -> None:
        check_count("repeats", repeats, 1)
        self.helpers, self.config, self.progress = helpers, config, progress
        self.folds = self.headline_folds = Folds.of(X, y, config.seed, repeats, MOST_ROWS, 2)
        if len(self.folds.y) < len(y):
            self.headline_folds = Folds.of(X, y, config.seed, repeats, MOST_HEADLINE_ROWS, 1)
        self.remembered: dict[tuple, Any] = {}
        self.code: bytes | None = None  # the math that the remembered runs were trained with

    def math(self) -> Math:
        """The math as it stands. After an edit, saved or made in a cell, all runs are forgotten."""
        math = Math(vars(self.helpers))
        code = math.packed()  # if None, nothing can tell whether it has changed
        if code is None or code != self.code:
            self.remembered, self.code = {}, code
        return math

    def setting(
        self,
        without: str | None = None,
        sorted_rows: bool = False,
        watch: str = "loss",
        **changes: Any,
    ) -> Setting:
        config = Math(vars(self.helpers)).renewed(self.config)
        check_names(config, changes)
        if without is not None and without not in self.folds.X:
            raise ValueError(tr("The table has no feature called {name!r}.", name=without))
        if watch not in ("loss", "accuracy"):
            raise ValueError(tr("watch is {value!r}. Give 'loss' or 'accuracy'.", value=watch))
        return Setting(replace(config, **changes), without, sorted_rows, watch)

    def train(
        self, wanted: Sequence[tuple[Setting, bool]], folds: Folds | None = None
    ) -> list[pd.DataFrame]:
        """The runs of each setting, with their loss curves if True stands beside it.

        All that are new train in one call, which keeps the cores busy.
        """
        folds, math = folds or self.folds, self.math()
        if not folds.tests:
            return [pd.DataFrame() for _ in wanted]
        trials: dict[tuple, Trial] = {}
        for setting, curves in sorted(wanted, key=lambda pair: pair[1]):
            known = self.remembered.get((folds, setting.key))
            if known is None or (curves and "loss_curve" not in known):
                data = folds.data
                if setting.without is not None:  # zeros say nothing, and keep the starts paired
                    data = Dataset.of(blanked(folds.X, setting.without), folds.y)
                trial = Trial(data, setting.config, curves, setting.sorted_rows, setting.watch)
                trials[folds, setting.key] = trial
        runs = cross_validate(math, [*trials.values()], folds.tests, self.progress)
        self.remembered |= dict(zip(trials, runs))
        return [self.remembered[folds, setting.key] for setting, _ in wanted]

    def runs(self, curves: bool = False, **changes: Any) -> pd.DataFrame:
        """One row a network, with the columns of `sweep`."""
        return self.train([(self.setting(**changes), curves)])[0]

    def runs_of(
        self, trainer: Trainer, config: Any, paired: pd.DataFrame, folds: Folds
    ) -> pd.DataFrame:
        """Another way of training, one network at a time, on the folds and seeds of `paired`."""
        key, rows = (folds, Setting(config).key, len(paired)), []
        is_referee = trainer == self.scikit_learn  # any other may have been edited since
        if is_referee and key in self.remembered:
            return self.remembered[key]
        for run in paired.itertuples():
            X_train, y_train, X_test, y_test = cut(folds.X, folds.y, run.test_rows)
            predict = trainer(X_train, y_train, replace(config, seed=run.run_seed))
            accuracy = np.mean(predict(X_test) == y_test.to_numpy()) if predict else 0.0
            rows.append({"accuracy": accuracy, "diverged": predict is None})
        if is_referee:
            self.remembered[key] = pd.DataFrame(rows)
        return pd.DataFrame(rows)

    def scikit_learn(self, X: pd.DataFrame, y: pd.Series, config: Any) -> Callable | None:
        """The referee as a trainer. Shuffling only once halves its time."""
        order, classes = np.random.default_rng(config.seed).permutation(len(y)), np.unique(y)
        encoder = Encoder.of(X, self.helpers.SCALINGS[config.scaling])
        codes = scores.positions(y.iloc[order], classes)
        predict = referee.train(X.iloc[order], codes, config, encoder, shuffle=False)
        return None if predict is None else lambda rows: classes[predict(rows)]

    def headline(self, **changes: Any) -> Headline:
        """Cross-validate one setting on as many rows as can be afforded, beside scikit-learn."""
        setting, folds = self.setting(**changes), self.headline_folds
        [runs] = self.train([(setting, False)], folds)
        by_fold = pd.DataFrame([quality(runs[n : n + 1], folds) for n in range(len(runs[:FOLDS]))])
        if folds.tests:
            refereed = runs[: FOLDS if folds is self.folds else 1]  # it cannot stack its networks
            theirs = self.runs_of(self.scikit_learn, setting.config, refereed, folds)
            by_fold["referee"] = theirs["accuracy"]
        return Headline(setting.config, folds, runs, by_fold)

    def studies(self, *plans: Vary | Recipes | Without) -> list[Study]:
        """A study for each plan, all trained at once."""
        own, options = self.setting(), []
        for plan in plans:
            distinct: dict[tuple, tuple[Any, Setting]] = {}
            for value, changes in plan.options(own.config):
                setting = self.setting(**changes)
                distinct.setdefault(setting.key, (value, setting))
            options.append(distinct.values())
        # The lab's own runs keep their curves, or a later study would have to train them again.
        wanted = [
            (s, plan.curves or s == own) for plan, tried in zip(plans, options) for _, s in tried
        ]
        runs, studies = iter(self.train(wanted)), []
        for plan, tried in zip(plans, options):
            arms = [Arm(value, setting.config, next(runs)) for value, setting in tried]
            shown = sorted(arms, key=rank) if self.folds.tests else []
            studies.append(Study(plan.name, shown, arms[0], self.folds, plan.curves))
        return studies

    def ablate(self, features: list[str], most: int = 6) -> Study:
        """Retrain without each feature: from a long list, only those at its two ends."""
        if len(features) > most:
            features = features[: most // 2] + features[-most // 2 :]
        return self.studies(Without(features))[0]

    def choose(self, candidates: list[dict[str, Any]]) -> Choice:
        """The candidate with the highest cross-validated F1."""
        if not self.folds.tests:
            return Choice(candidates, pd.DataFrame(), {}, self.config, self.folds)
        all_runs = self.train([(self.setting(**changes), False) for changes in candidates])
        table = pd.DataFrame([quality(runs, self.folds) for runs in all_runs])
        best = candidates[table["F1"].idxmax()]
        return Choice(candidates, table, best, self.setting(**best).config, self.folds)


def quality(runs: pd.DataFrame, folds: Folds) -> dict[str, float]:
    """Accuracy, precision, recall and F1 over the runs' test rows. An overflow scores 0."""
    macro = dict.fromkeys(["precision", "recall", "F1"], 0.0)
    if not runs["diverged"].any():
        tested, predicted = (np.concatenate([*runs[c]]) for c in ("test_rows", "predictions"))
        classes = folds.data.classes
        macro = dict(scores.macro(classes[folds.data.codes[tested]], predicted, classes))
    return {"accuracy": runs["accuracy"].mean(), **macro}


def rank(arm: Arm) -> tuple:
    """Numbers and layers go from small to large. Anything else stays in the order given."""
    first = next(iter(arm.value.values())) if isinstance(arm.value, dict) else None
    if isinstance(first, tuple):
        return len(first), *first
    return (first,) if isinstance(first, Real) else ()


def label(value: Any) -> str:
    """A setting's value as a table or an axis shows it."""
    if isinstance(value, tuple):
        return "-".join(map(str, value)) or tr("none")
    return f"{value:g}" if isinstance(value, float) else str(value)
