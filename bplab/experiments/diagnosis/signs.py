"""The faults that show in a run's gradient, its start, its units and its loss curves."""

import numpy as np

from bplab.arrays import flatten
from bplab.experiments.diagnosis import choices
from bplab.experiments.diagnosis.findings import Finding
from bplab.experiments.diagnosis.yardstick import Score, Yardstick
from bplab.gradients.check import check_gradients, ordinary_weights
from bplab.training import Model


def wrong_gradient(model: Model) -> list[Finding]:
    """At ordinary weights, since a stuck network's gradient is 0 by any formula."""
    X, Y = (part[: min(model.config.batch_size, 64)].copy() for part in model.training)
    params = ordinary_weights(model.params, X)
    check = check_gradients(
        model.backward, params, X, Y, lambda p, X: model.run(X, p), model.math.mean_loss, sample=6
    )
    if check.ok:
        return []
    return [Finding("gradient", {"wrong": check.wrong, "slip": check.faults[0]})]


def bad_start(model: Model) -> list[Finding]:
    start = model.params_at(0)
    for k, units in enumerate(model.config.hidden, start=1):
        roles = np.vstack([start[f"W{k}"], start[f"b{k}"], start[f"W{k + 1}"].T])
        if units > 1 and not np.ptp(roles, axis=1).any():
            return [Finding("symmetric", {"layer": k, "units": units})]
        if model.epochs_run and not roles.any() and not model.params_at(-1)[f"W{k}"].any():
            return [Finding("dead.zeros", {"layer": k})]
    return []


def stuck_units(model: Model) -> list[Finding]:
    """Units on a flat part of their activation. Healthy runs have them too, so ask if it is poor.

    An activation that is flat at both ends saturates, and one that is flat at one end dies.
    """
    math, activation = model.math, model.config.activation
    saturates = choices.is_flat(math, activation, choices.FAR_Z).all()
    usual = choices.is_flat(math, activation, choices.ORDINARY_Z).mean()
    _, cache = model.run(model.training[0])
    for k in range(1, len(model.config.hidden) + 1):
        flat = choices.is_flat(math, activation, cache[f"z{k}"])
        if saturates and flat.mean() >= (1 + usual) / 2:
            return [Finding("saturated", {"layer": k, "share": float(flat.mean())})]
        if not saturates and (off := flat.all(axis=0).mean()) >= 0.5:
            return [Finding("dead", {"layer": k, "share": float(off)})]
    return []


def guessing_loss(model: Model) -> float:
    """The loss of the best answer that ignores the inputs: the classes' shares."""
    Y, last = model.training[1], len(model.params) // 2
    shares = Y.mean(axis=0)
    output_function, _, _ = model.math.LOSSES[model.config.loss]
    # The first scores give the shares through a softmax, and the second through sigmoids.
    scores = (np.broadcast_to(z, Y.shape) for z in np.log([shares, shares / (1 - shares)]))
    cache = model.run(model.training[0])[1]
    caches = (cache | {f"z{last}": z, f"a{last}": output_function(z)} for z in scores)
    return float(min(model.math.mean_loss(each, Y) for each in caches))


def unstable(model: Model, poor: bool) -> list[Finding]:
    """A jump or two does a run no harm, unless it is violent or the run never recovers."""
    rises = np.diff(model.history["loss"].to_numpy()) / guessing_loss(model)
    jumps = int((rises > 0.5).sum())
    if jumps >= (1 if poor else 10) or (rises > 5).any():
        return [Finding("unstable", {"jumps": jumps, "largest": float(rises.max())})]
    return []


def overfit(model: Model, yardstick: Yardstick) -> list[Finding]:
    """One confidently wrong row can lift the validation loss, so the accuracies must part too."""
    if not model.validation:
        return []
    history = model.history.loc[: model.kept_epoch]
    epoch = int(history["val_loss"].idxmin())
    best, last = history.loc[epoch], history.iloc[-1]
    rise = (last.val_loss - best.val_loss) / guessing_loss(model)
    parted = last.accuracy - best.accuracy + history["val_accuracy"].max() - last.val_accuracy
    if rise <= 0.15 or parted <= 0.12 or last.loss >= best.loss:
        return []
    evidence = {"epoch": epoch, "lowest": float(best.val_loss), "last": float(last.val_loss)}
    if yardstick.dwarfs(Score.of_network(model, model.training, model.params_at(epoch))):
        return [Finding("overfit.at_once", evidence)]  # stopping there would leave nothing learnt
    return [Finding("overfit", evidence, {"patience": 50})]


def has_learnt(model: Model, score: Score) -> bool:
    """Whether the network itself shows that there is a pattern, which simple rules may miss."""
    held_out = model.validation
    if held_out and Score.of_network(model, held_out).skill > 10 / len(held_out[0]):
        return True
    rows, classes = model.training[1].shape
    by_heart = 3 * flatten(model.params).size / (rows * (classes - 1))  # of the variation
    return score.skill > by_heart
