"""Follow the student's loop epoch by epoch, and stop each network when it should stop."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from bplab.arrays import Array, Params, Rows, flatten, unflatten
from bplab.training.model import Model

OVERFLOW = 1e30  # weights this long are past saving, yet their loss can still be drawn


def watched(model: Model, rows: Rows, params: Params, watch: str) -> Array:
    """The loss, or the share of mistakes: lower is better."""
    if watch == "loss":
        return model.loss(rows, params)
    return (model.run(rows[0], params)[0].argmax(axis=-1) != rows[1].argmax(axis=-1)).mean(axis=-1)


@np.errstate(all="ignore")  # an overflow is reported once, in `diverged_at`
def follow(
    models: Sequence[Model],
    start: Params,
    path: Iterable[Params],
    rows: tuple[Rows, Rows | None],
    on_epoch: Callable[[Params, Array], None],
    watch: str = "loss",
) -> None:
    """Set each model's weights and epochs from `path`, which is one network's or a stack's.

    `rows` are the training and validation rows. A stack runs on until its last network has stopped.
    Patience waits for a better validation `watch`: "loss" or "accuracy".
    """
    first, config, (training, validation) = models[0], models[0].config, rows
    running = np.ones(len(models), dtype=bool)
    kept = np.atleast_2d(flatten(start)).copy()
    kept_epoch, best_loss = np.zeros(len(models), dtype=int), np.full(len(models), np.inf)
    is_plain = config.patience is None and config.target_loss is None

    def keep(which: Array) -> None:
        kept[which], kept_epoch[which] = np.atleast_2d(weights)[which], epoch

    def stop(which: Array, diverged: bool = False) -> None:
        for i in np.flatnonzero(which).tolist():
            models[i].epochs_run, models[i].diverged_at = epoch, epoch if diverged else None
        running[which] = False

    for epoch, params in enumerate(chain([start], path)):
        weights = flatten(params)
        on_epoch(params, weights)
        if is_plain and np.vdot(weights, weights) < OVERFLOW**2:
            continue  # the usual case, kept quick
        stop(running & ~(np.vecdot(weights, weights) < OVERFLOW**2), diverged=True)
        if config.target_loss is not None and epoch > 0:
            arrived = running & (first.loss(training, params) <= config.target_loss)
            keep(arrived)
            stop(arrived)
        if validation and config.patience:
            loss = np.atleast_1d(watched(first, validation, params, watch))
            better = running & (loss < best_loss)
            best_loss[better] = loss[better]
            keep(better)
            stop(running & (epoch - kept_epoch >= config.patience))
        if not running.any():
            break
    if config.patience is None:
        keep(running)
    stop(running)
    for model, own_weights, own_epoch in zip(models, kept, kept_epoch.tolist()):
        model.params, model.kept_epoch = unflatten(np.asarray(own_weights), model.params), own_epoch
