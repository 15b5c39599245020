"""What to vary in a study, and what the experiments find."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bplab.arrays import Array
from bplab.experiments.comparison import Comparison, compare
from bplab.experiments.folds import Folds
from bplab.experiments.scores import Estimate, fold_accuracy
from bplab.training.sweeping import check_count, values_to_try

Options = list[tuple[Any, dict[str, Any]]]  # each value tried, and the changes that it stands for


class Vary:
    """Values of a Config field, or of "width" or "depth", to try beside the lab's own.

    A value may be a dict of several changes. `fixed` applies to them all, and `curves` keeps the
    loss curves.
    """

    def __init__(self, name: str, values: Iterable, curves: bool = False, **fixed: Any) -> None:
        self.name, self.curves, self.fixed = name, curves, fixed
        self.values = values_to_try(name, values)

    def options(self, config: Any) -> Options:
        """The reference comes first."""
        config = replace(config, **self.fixed)
        tried = [self.changes(value, config) for value in self.values]
        fixed = self.fixed
        if any("loss" in changes for changes in tried):  # a target suits one loss only
            fixed = {"target_loss": None} | fixed
        own = {name: getattr(config, name, None) for changes in tried for name in changes}
        return [(own | changes, fixed | changes) for changes in [{}, *tried]]

    def changes(self, value: Any, config: Any) -> dict[str, Any]:
        if self.name == "width":
            return {"hidden": (value,) * len(config.hidden)}
        if self.name == "depth":
            check_count("depth", value, 0)
            widths = config.hidden or type(config)().hidden  # a further layer repeats the last
            return {"hidden": (widths + widths[-1:] * value)[:value]}
        return value if isinstance(value, dict) else {self.name: value}


class Recipes:
    """Whole Configs, numbered from 1. The first is the reference."""

    name, curves = "recipe", False

    def __init__(self, *configs: Any) -> None:
        self.configs = configs

    def options(self, _: Any) -> Options:
        return [(n, vars(config)) for n, config in enumerate(self.configs, start=1)]


class Without:
    """Each of the features blanked out in turn. The reference, None, keeps them all."""

    name, curves = "features", False

    def __init__(self, features: list[str]) -> None:
        self.features = features

    def options(self, _: Any) -> Options:
        return [(feature, {"without": feature}) for feature in [None, *self.features]]


@dataclass(frozen=True, eq=False)
class Arm:
    """One value of a study. For `Vary` that is a dict of the fields varied."""

    value: Any
    config: Any
    runs: pd.DataFrame

    @property
    def diverged(self) -> int:
        return int(self.runs["diverged"].sum())

    @cached_property
    def median_curve(self) -> Array:
        """A network that has stopped stays at its last loss, and one that overflowed is lost."""
        curves = self.runs["loss_curve"]
        losses = np.full((len(curves), curves.map(len).max()), np.inf)
        for row, curve, diverged in zip(losses, curves, self.runs["diverged"]):
            row[: len(curve)] = curve
            if not diverged:
                row[len(curve) :] = curve[-1]
        return np.median(losses, axis=0)

    @cached_property
    def is_chaotic(self) -> bool:
        """Most networks' losses leap by more than they began with: rounding decides their fate."""
        if "loss_curve" not in self.runs or self.diverged:
            return False
        return np.mean([(np.diff(c) > c[0]).any() for c in self.runs["loss_curve"]]) > 0.5


@dataclass(frozen=True, eq=False)
class Study:
    """The arms for one thing varied: none, if the table is too small to cross-validate."""

    name: str
    arms: list[Arm]
    reference: Arm
    folds: Folds
    curves: bool  # whether the runs hold their loss curves

    @property
    def epochs(self) -> int | None:
        """None if the arms differ in them."""
        lengths = {arm.config.epochs for arm in self.arms}
        return lengths.pop() if len(lengths) == 1 else None

    @property
    def may_stop_early(self) -> bool:
        return any(a.config.patience or a.config.target_loss is not None for a in self.arms)

    @property
    def others(self) -> list[Arm]:
        return [arm for arm in self.arms if arm is not self.reference]

    @property
    def learns(self) -> bool:
        """Whether the reference measurably beats guessing."""
        return self.folds.over_guessing(self.reference.runs).side_of(0) > 0

    def accuracy(self, arm: Arm) -> Estimate:
        return fold_accuracy(arm.runs["accuracy"], self.folds.samples)

    def compare(self, arm: Arm, measure: str = "accuracy") -> Comparison:
        return compare(arm.runs, self.reference.runs, measure, self.folds.samples)


@dataclass(frozen=True, eq=False)
class Headline:
    """One setting's cross-validation. Its tables are empty if there are no folds."""

    config: Any
    folds: Folds
    runs: pd.DataFrame
    by_fold: pd.DataFrame  # the first repeat's accuracy, precision, recall, F1 and referee

    @property
    def accuracy(self) -> Estimate:
        return fold_accuracy(self.runs["accuracy"], self.folds.samples)


@dataclass(frozen=True, eq=False)
class Choice:
    """Candidates' scores, and the winner. With no folds nothing is chosen, and `config` stays."""

    candidates: list[dict[str, Any]]
    scores: pd.DataFrame
    best: dict[str, Any]
    config: Any
    folds: Folds


@dataclass
class Findings:
    """What the experiments hand to the conclusion. Any of them may never have been run."""

    headline: Headline | None = None
    ablation: Study | None = None
    studies: list[Study] = field(default_factory=list)
    advice: pd.DataFrame | None = None
