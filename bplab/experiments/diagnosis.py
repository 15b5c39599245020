"""Say what went wrong in a training run, with the evidence and the setting to change.

A network is judged by its skill: the share of the variation in the one-hot labels that its
outputs explain. A least-squares plane through the same rows shows how much there is to explain,
so a hard table is not mistaken for a broken run.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bplab.arrays import Array
from bplab.show.display import Bundle, say, settings
from bplab.training import Model

SAFE_LR = 0.1  # suits scaled inputs, with or without momentum


@dataclass(frozen=True)
class Finding:
    kind: str
    evidence: str
    advice: str
    change: dict[str, Any] = field(default_factory=dict)  # for `dataclasses.replace` on the Config

    def __str__(self) -> str:
        remedy = f"{self.advice}: try {settings(self.change)}" if self.change else self.advice
        return f"{self.kind.capitalize()}: {self.evidence}. {remedy}."


class Findings(list[Finding]):
    """A list, the likeliest cause first, that a notebook shows as sentences."""

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "The diagnosis finds nothing wrong with this run."

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))  # or IPython would print it as any other list

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return say(str(self))._repr_mimebundle_()


def diagnose(model: Model) -> Findings:
    """What is wrong with a run; empty when it is healthy."""
    if model.diverged_at is not None:
        evidence = f"the weights overflowed at epoch {model.diverged_at}"
        change = gentler(model.config) | ({"l2": 0.0} if model.config.l2 else {})
        return Findings([Finding("diverged", evidence, "Each step overshoots the last", change)])

    X, Y = model.training
    outputs, cache = model.run(X)
    skill, (plane, signal) = explained(outputs, Y), plane_fit(X, Y)
    poor = skill < (0.9 * plane if signal else 0.5)
    hidden = [cache[f"a{k + 1}"] for k in range(len(model.config.hidden))]
    shortfall = f"the network explains {max(skill, 0):.0%} of the variation in the labels"

    stuck = [*stuck_units(model, hidden, shortfall)] if poor else []
    swings = [*unstable(model, poor)]
    # Where only the step is unusual, it is what drove the units into their flat parts.
    step_first = model.config.scaling != "none" and model.config.init != "huge"
    findings = Findings([*symmetric(model), *(swings + stuck if step_first else stuck + swings)])
    if poor and not signal:
        evidence = f"{shortfall}, and a linear fit finds no more than luck would"
        advice = "Check that each label still belongs to its row, and the label setting"
        findings.append(Finding("chance", evidence, advice))
    elif poor and not findings:
        evidence = f"after {model.kept_epoch} epochs {shortfall}; a linear fit explains {plane:.0%}"
        findings.append(Finding("slow", evidence, *faster(model.config)))
    if not poor:
        findings.extend(overfit(model))
    return findings


def explained(outputs: Array, Y: Array) -> float:
    return float(1 - ((outputs - Y) ** 2).sum() / ((Y - Y.mean(axis=0)) ** 2).sum())


def plane_fit(X: Array, Y: Array) -> tuple[float, bool]:
    """The skill of a least-squares plane, less what luck gives, and whether it beats luck."""
    centred = X - X.mean(axis=0)
    weights, _, rank, _ = np.linalg.lstsq(centred, Y - Y.mean(axis=0), rcond=None)
    fitted = centred @ weights
    luck = rank / (len(X) - 1)
    skill = (explained(fitted + Y.mean(axis=0), Y) - luck) / max(1 - luck, 1e-9)
    # Pillai's statistic is about chi-squared when the labels have nothing to do with the inputs.
    pillai, freedom = (fitted**2 / Y.sum(axis=0)).sum() * len(X), rank * (Y.shape[1] - 1)
    return skill, bool(pillai > freedom + 4 * np.sqrt(2 * freedom))


def gentler(config: Any) -> dict[str, Any]:
    """Undo whatever makes this run's steps or signals unusually large."""
    change: dict[str, Any] = {}
    if config.scaling == "none":
        change["scaling"] = "zscore"
    if config.init == "huge":
        change["init"] = "xavier"
    if config.momentum > 0.9:
        change["momentum"] = 0.9
    if config.lr > SAFE_LR:
        change["lr"] = SAFE_LR
    return change or {"lr": float(f"{config.lr / 10:.2g}")}


def faster(config: Any) -> tuple[str, dict[str, Any]]:
    if config.l2 >= 0.003:
        return "The penalty holds the weights near zero", {"l2": 0.0}
    if config.scaling == "none" or config.init == "huge":
        return "Large signals make the descent crawl", gentler(config)
    if config.lr < SAFE_LR:
        return "The steps are too short", {"lr": SAFE_LR}
    if config.init == "tiny":
        return "Tiny weights pass back tiny errors", {"init": "xavier"}
    if config.epochs < 1000:
        return "It has not had time", {"epochs": 1000}
    if config.momentum < 0.9:
        return "The slope is long and gentle", {"momentum": 0.9}
    return "It may need more room and time", {"hidden": (32,), "epochs": 2 * config.epochs}


def symmetric(model: Model) -> Iterator[Finding]:
    start = model.params_at(0)
    for k, units in enumerate(model.config.hidden, start=1):
        roles = np.vstack([start[f"W{k}"], start[f"b{k}"], start[f"W{k + 1}"].T])
        if units > 1 and not np.ptp(roles, axis=1).any():
            evidence = (
                f"all {units} units of hidden layer {k} start with the same weights, so they get "
                "the same gradients and act as one"
            )
            yield Finding("symmetric", evidence, "Start from random weights", {"init": "xavier"})
            return


def stuck_units(model: Model, hidden: list[Array], shortfall: str) -> Iterator[Finding]:
    """Units on the flat part of their activation. Healthy runs have them too, so ask if poor."""
    config = model.config
    if config.activation == "relu":
        kind, what = "dead", "of a hidden layer's outputs are 0"
        shares = [np.mean(a <= 0) if (a > 0).any(axis=0).mean() <= 0.5 else 0 for a in hidden]
    else:
        kind, what = (
            "saturated",
            f"of a hidden layer's outputs are on a flat end of {config.activation}",
        )
        low = 0 if config.activation == "sigmoid" else -1
        shares = [np.mean(np.abs((a - low) / (1 - low) - 0.5) > 0.48) for a in hidden]
    share = max(shares, default=0)
    if share >= 0.5 and config.init != "zeros":
        evidence = f"{share:.0%} {what}, where no gradient passes, and {shortfall}"
        yield Finding(kind, evidence, "Keep the signals and the steps small", gentler(config))


def guessing_loss(model: Model) -> float:
    """The loss of always answering with the classes' shares."""
    shares = model.training[1].mean(axis=0)
    squared = model.config.loss == "squared"
    return float(shares @ ((1 - shares) / 2 if squared else -np.log(shares)))


def unstable(model: Model, poor: bool) -> Iterator[Finding]:
    """A jump or two does a run no harm, unless it is violent or the run never recovers."""
    loss = model.history["loss"].to_numpy()
    rises = np.diff(loss) / guessing_loss(model)
    jumps = int((rises > 0.5).sum())
    if jumps >= (1 if poor else 10) or (rises > 5).any():
        evidence = (
            f"the loss jumped up in {jumps} of {len(rises)} epochs, by as much as "
            f"{np.diff(loss).max():.3g}, where guessing scores {guessing_loss(model):.3g}"
        )
        yield Finding("unstable", evidence, "The steps overshoot", gentler(model.config))


def overfit(model: Model) -> Iterator[Finding]:
    """One confidently wrong row can lift the validation loss, so the accuracies must part too."""
    if "val_loss" not in model.history:
        return
    history = model.history.loc[: model.kept_epoch]
    best, last = history.loc[history["val_loss"].idxmin()], history.iloc[-1]
    rise = (last.val_loss - best.val_loss) / guessing_loss(model)
    parted = last.accuracy - best.accuracy + history["val_accuracy"].max() - last.val_accuracy
    if rise > 0.15 and parted > 0.12:
        evidence = (
            f"the validation loss rose from {best.val_loss:.2f} at epoch {best.name} to "
            f"{last.val_loss:.2f}, while the training loss went from {best.loss:.2f} to "
            f"{last.loss:.2f}"
        )
        yield Finding("overfit", evidence, "Stop before it memorises", {"patience": 50})
