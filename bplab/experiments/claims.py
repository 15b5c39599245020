"""Put a piece of advice to the test, and compute the verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from bplab.experiments.lab import Lab, Trainer
from bplab.experiments.scores import fold_mean

DIRECTIONS = {"higher": 1, "no lower": 1, "lower": -1, "no higher": -1}
# measure: (its name in the table, how an effect is written)
MEASURES = {
    "accuracy": ("accuracy", "+z.3f"),
    "test_loss": ("test loss", "+z.3f"),
    "epochs": ("epochs needed", "+z.0%"),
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
        if self.expect not in DIRECTIONS:
            raise ValueError(f"expect is {self.expect!r}. Choose from: {', '.join(DIRECTIONS)}.")
        if self.measure not in MEASURES:
            raise ValueError(f"measure is {self.measure!r}. Choose from: {', '.join(MEASURES)}.")
        if isinstance(self.against, str) and self.against != "guessing":
            raise ValueError(f"against is {self.against!r}. Give settings, a level or 'guessing'.")
        if self.measure != "accuracy" and (self.trainer or not isinstance(self.against, dict)):
            raise ValueError("A trainer, a level or guessing goes with measure='accuracy' only.")


def judge(lab: Lab, claims: Iterable[Claim], **recipe: Any) -> pd.DataFrame:
    """A row for each claim. `recipe` holds the settings that all of them start from."""
    return pd.DataFrame([verdict(lab, claim, recipe) for claim in claims])


def verdict(lab: Lab, claim: Claim, recipe: dict[str, Any]) -> dict[str, Any]:
    differences, diverged = paired_differences(lab, claim, recipe)
    effect, direction = fold_mean(differences, lab.folds), DIRECTIONS[claim.expect]
    side = direction * effect.side_of(direction * claim.by)
    if claim.expect.startswith("no ") and effect.low == effect.high == direction * claim.by:
        side = 1  # every pair ties, which is all that "no higher" asks
    undecided = "undecided" if claim.by else "no measurable difference"
    word = {1: "supported", -1: "refuted", 0: undecided}[side]
    name, spec = MEASURES[claim.measure]
    if not isinstance(claim.against, dict):
        name += f" less {claim.against}"
    measured = np.isfinite(effect.value)
    if diverged:
        word = f"{word}; {diverged} diverged" if measured else f"{diverged} diverged"
    return {
        "claim": claim.text,
        "measure": name,
        "effect": f"{effect.value:{spec}}" if measured else "–",
        "95% interval": f"{effect.low:{spec}} to {effect.high:{spec}}" if measured else "–",
        "pairs": len(differences),
        "verdict": word,
    }


def paired_differences(lab: Lab, claim: Claim, recipe: dict[str, Any]) -> tuple[np.ndarray, int]:
    """Changed less unchanged, network by network, and how many networks diverged."""
    curves, change = claim.measure == "epochs", recipe | claim.change
    changed = (
        lab.runs_of(claim.trainer, claim.repeats, **change)
        if claim.trainer
        else lab.runs(curves, **change)
    )
    if not isinstance(claim.against, dict):
        guessing = lab.y.value_counts(normalize=True).max()
        level = guessing if claim.against == "guessing" else claim.against
        return changed["accuracy"].to_numpy() - level, changed["diverged"].sum()
    usual = lab.runs(curves, **recipe | claim.against).head(len(changed))
    diverged = changed["diverged"].sum() + usual["diverged"].sum()
    if not curves:
        return (changed[claim.measure] - usual[claim.measure]).to_numpy(), diverged
    races = [race(*pair) for pair in zip(changed["loss_curve"], usual["loss_curve"])]
    return np.where(changed["diverged"] | usual["diverged"], np.nan, races), diverged


def race(changed: np.ndarray, usual: np.ndarray) -> float:
    """The change in epochs to the lowest loss that both curves reach, as a share of the longer."""
    best, goal = sorted([changed.min(), usual.min()])
    start = min(changed[0], usual[0])
    if start - goal < 0.1 * (start - best):  # a goal at the starting line: one run never got going
        return float(np.sign(changed.min() - usual.min()))
    ours, theirs = ((curve <= goal).argmax() for curve in (changed, usual))
    return (ours - theirs) / max(ours, theirs, 1)
