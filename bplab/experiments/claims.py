"""Put a piece of advice to the test, and compute the verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from bplab.experiments.comparison import BETTER, Comparison, compare
from bplab.experiments.folds import Folds
from bplab.experiments.lab import Lab, Trainer
from bplab.experiments.scores import FOLDS, Estimate, fold_accuracy
from bplab.language import later, listed, tr
from bplab.training.sweeping import check_count

DIRECTIONS = {"higher": 1, "no lower": 1, "lower": -1, "no higher": -1}
VERDICTS = {
    "supported": later("supported"),
    "refuted": later("refuted"),
    "undecided": later("undecided"),
    "no_difference": later("no measurable difference"),
    "diverged": later("not measured"),
    "too_small": later("too few rows to test"),
}
# measure: (its name, how a score is written, how a difference is written)
MEASURES = {
    "accuracy": (later("accuracy"), ".1%", "+z.1%"),
    "test_loss": (later("held-out loss"), ".3f", "+z.3f"),
    "epochs": (later("epochs needed"), ",.0f", "+z.0%"),
}


@dataclass(frozen=True)
class Claim:
    """“With `change`, the `measure` is `expect` than it is `against`, by at least `by`.”"""

    text: str
    change: dict[str, Any]
    expect: str
    measure: str = "accuracy"
    against: dict[str, Any] | float | str = field(default_factory=dict)  # or a level, or "guessing"
    by: float = 0.0
    trainer: Trainer | None = None  # a way of training that no Config describes
    repeats: int = 4  # for a trainer, whose networks cannot be stacked

    def __post_init__(self) -> None:
        for name, choices in (("expect", DIRECTIONS), ("measure", MEASURES)):
            if getattr(self, name) not in choices:
                raise ValueError(
                    tr(
                        "{name} is {value!r}. The choices are {choices}.",
                        name=name,
                        value=getattr(self, name),
                        choices=listed(map(repr, choices)),
                    )
                )
        is_level = isinstance(self.against, int | float) and 0 <= self.against <= 1
        if not (is_level or isinstance(self.against, dict) or self.against == "guessing"):
            raise ValueError(
                tr(
                    "against is {value!r}. Give settings, a level from 0 to 1 or 'guessing'.",
                    value=self.against,
                )
            )
        if self.measure != "accuracy" and (self.trainer or not isinstance(self.against, dict)):
            raise ValueError(
                tr("A trainer, a level or guessing goes with measure='accuracy' only.")
            )
        check_count("repeats", self.repeats, 1)

    @property
    def usual(self) -> dict[str, Any]:
        """The settings that stand for “without the change”."""
        return self.against if isinstance(self.against, dict) else {}

    @property
    def warns(self) -> bool:
        return DIRECTIONS[self.expect] != BETTER[self.measure]


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    code: str  # a key of VERDICTS
    comparison: Comparison | None = None
    difference: Estimate | None = None  # what the verdict rests on: from `level`, if there is one
    level: float | None = None  # the accuracy that it was held against, if not another setting's
    diverged: int = 0  # networks
    cost: Comparison | None = None  # the harm that a refuted warning's change still does
    usual_learns: bool = True  # without the change, the networks measurably beat guessing

    def __str__(self) -> str:
        words = tr("refuted, but has a cost") if self.cost else tr(VERDICTS[self.code])
        if self.diverged:
            return tr("{verdict}; {n} diverged", verdict=words, n=self.diverged)
        return words


def judge(lab: Lab, claims: Iterable[Claim], **recipe: Any) -> pd.DataFrame:
    """A row for each claim, which ends in its `Verdict`. All of them start from `recipe`."""
    claims = list(claims)
    wanted = [
        (lab.setting(**recipe | changes), claim.measure == "epochs")
        for claim in claims
        for changes in (claim.change, claim.usual)
    ]
    runs, verdicts = lab.train(wanted), []
    for n, claim in enumerate(claims):
        (ours, _), (theirs, _) = wanted[2 * n : 2 * n + 2]
        changed, usual = runs[2 * n : 2 * n + 2]
        if claim.trainer and lab.folds.tests:
            paired = changed[: claim.repeats * FOLDS]
            changed = lab.runs_of(claim.trainer, ours.config, paired, lab.folds)
        elif claim.measure != "test_loss" and ours.config.loss != theirs.config.loss:
            changed = changed.drop(columns="test_loss", errors="ignore")  # on another scale
        verdicts.append(weigh(claim, changed, usual[: len(changed)], lab.folds))
    header = [tr("claim"), tr("measure"), tr("with the change"), tr("without")]
    header += [tr("difference (95% interval)"), tr("verdict")]
    return pd.DataFrame(map(row, verdicts), columns=header)


def weigh(claim: Claim, changed: pd.DataFrame, usual: pd.DataFrame, folds: Folds) -> Verdict:
    if changed.empty:
        return Verdict(claim, "too_small")
    comparison, level = compare(changed, usual, claim.measure, folds.samples), None
    accuracy, direction = changed["accuracy"].to_numpy(), DIRECTIONS[claim.expect]
    if isinstance(claim.against, dict):
        difference = comparison.difference
        never_against = claim.measure == "accuracy" and (accuracy == usual["accuracy"]).all()
        never_against |= comparison.difference == Estimate(0, 0, 0)
    elif isinstance(claim.against, str):
        guessing = folds.guessing()[: len(accuracy)]
        difference = folds.over_guessing(changed)
        level, never_against = guessing.mean(), (direction * (accuracy - guessing) > -1e-12).all()
    else:
        level, never_against = claim.against, False
        score = fold_accuracy(accuracy, folds.samples)
        difference = Estimate(score.value - level, score.low - level, score.high - level)

    side = difference.side_of(direction * claim.by)
    allows_ties = claim.expect in ("no higher", "no lower") and claim.by <= 0
    cost = None
    if np.isnan(comparison.difference.value):
        code = "diverged"
    elif side == direction or (allows_ties and never_against):
        code = "supported"
    elif side == 0:
        code = "no_difference" if level is None and not claim.by else "undecided"
    else:
        code, cost = "refuted", harm(changed, usual, folds) if claim.warns else None
    diverged = changed["diverged"].sum() + usual["diverged"].sum()
    usual_learns = folds.over_guessing(usual).side_of(0) > 0
    return Verdict(claim, code, comparison, difference, level, int(diverged), cost, usual_learns)


def harm(changed: pd.DataFrame, usual: pd.DataFrame, folds: Folds) -> Comparison | None:
    """A measurably lower accuracy or, failing that, a measurably higher held-out loss."""
    for measure in ("accuracy", "test_loss"):
        if measure in changed:
            comparison = compare(changed, usual, measure, folds.samples)
            if comparison.side < 0:
                return comparison
    return None


def row(verdict: Verdict) -> list[object]:
    claim, comparison = verdict.claim, verdict.comparison
    name, score_format, difference_format = MEASURES[claim.measure]
    measure, cells = tr(name), ["–", "–", "–"]
    if claim.against == "guessing" and verdict.level is not None:
        measure = tr("accuracy (guessing: {level:.1%})", level=verdict.level)
    elif verdict.level is not None:
        measure = tr("accuracy (claimed: {level:.1%})", level=verdict.level)
    if comparison and verdict.code != "diverged":
        scores = comparison.changed, comparison.usual
        cells = [f"{s:{score_format}}" if np.isfinite(s) else tr("not reached") for s in scores]
        ends = {key: f"{v:{difference_format}}" for key, v in vars(verdict.difference).items()}
        points = {key: end.removesuffix("%") for key, end in ends.items()}
        if claim.against == "guessing":
            cells.append(tr("{value} points over guessing ({low} to {high})", **points))
        elif verdict.level is not None:
            cells.append(tr("{value} points from the claim ({low} to {high})", **points))
        elif claim.measure == "accuracy":
            cells.append(tr("{value} points ({low} to {high})", **points))
        else:
            cells.append(tr("{value} ({low} to {high})", **ends))
    return [claim.text, measure, *cells, verdict]
