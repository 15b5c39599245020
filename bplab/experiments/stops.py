"""Where a run stopped and why, and where it could have."""

from dataclasses import dataclass

import numpy as np

from bplab.arrays import flatten
from bplab.language import tr
from bplab.training import Model
from bplab.training.sweeping import check_count


@dataclass(frozen=True)
class EarlyStop:
    """What `patience` would have done to a run that was watched to its end."""

    model: Model
    patience: int
    kept_epoch: int
    stop_epoch: int | None  # None if it would not have stopped


def early_stop(watched: Model, patience: int = 50) -> EarlyStop:
    check_count("patience", patience, 1)
    if watched.validation is None:
        raise ValueError(tr("This run has no validation rows. Give some to fit."))
    losses, kept = watched.history["val_loss"].to_numpy(), 0
    for epoch, loss in enumerate(losses):
        if loss < losses[kept]:
            kept = epoch
        if epoch - kept >= patience:
            return EarlyStop(watched, patience, kept, epoch)
    return EarlyStop(watched, patience, kept, None)


def plateau(model: Model, epochs: int, band: float) -> int | None:
    """The first epoch by which the training loss had stayed within `band` for so many epochs."""
    window = model.history["loss"].rolling(epochs + 1)
    flat = np.flatnonzero(window.max() - window.min() < band)
    return int(flat[0]) if len(flat) else None


def ending(model: Model) -> str:
    """Why it has its weights: diverged, replaced, target, patience, best or finished."""
    config, last = model.config, model.epochs_run
    if model.diverged_at is not None:
        return "diverged"
    if not np.array_equal(flatten(model.params), flatten(model.params_at(model.kept_epoch))):
        return "replaced"
    has_target = config.target_loss is not None and last > 0
    if has_target and model.loss(model.training, model.params_at(last)) <= config.target_loss:
        return "target"
    if config.patience is not None and last - model.kept_epoch >= config.patience:
        return "patience"
    return "best" if model.kept_epoch < last else "finished"
