"""Score the weights of every epoch, after training, so that training itself pays nothing."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bplab.arrays import Array, Rows, flatten, in_blocks, layer_sizes, unflatten
from bplab.training.stacks import CACHED, for_speed, takes_stacks

if TYPE_CHECKING:
    from bplab.training.model import Model


@np.errstate(all="ignore")
def history_of(model: "Model") -> pd.DataFrame:
    rows_at_once = max(256, CACHED // max(layer_sizes(model.params)[1:]))
    # A `backward` given to `fit` is promised 2-D arrays.
    stacks = model.backward is model.math.backward and takes_stacks(model.math, model.config)
    epochs_at_once = min(rows_at_once // len(model.training[0]), 64 * CACHED // model.trail.width)
    blocks, before = [], model.trail.read(range(1))
    for epochs in in_blocks(range(len(model.trail)), max(1, epochs_at_once) if stacks else 1):
        weights = model.trail.read(epochs)
        means = replay(model, weights, model.training, rows_at_once, with_gradient=True)
        columns = [means[:, :2]]
        if model.validation:
            columns.append(replay(model, weights, model.validation, rows_at_once))
        moves = np.diff(weights, axis=0, prepend=before)
        columns += [np.linalg.norm(each, axis=1) for each in (means[:, 2:], moves)]
        blocks.append(np.column_stack(columns))
        before = weights[-1:]
    watched = ["val_loss", "val_accuracy"] if model.validation else []
    names = ["loss", "accuracy", *watched, "gradient_size", "update_size"]
    return pd.DataFrame(np.vstack(blocks), columns=names).rename_axis("epoch")


def replay(
    model: "Model", weights: Array, rows: Rows, rows_at_once: int, with_gradient: bool = False
) -> Array:
    """For each row of `weights`: the loss, the accuracy and then, if asked, the gradient."""
    params = unflatten(weights[0], model.params)
    if len(weights) > 1:
        params = for_speed(unflatten(weights, model.params))
    total = np.zeros(())
    for X, Y in zip(*(in_blocks(part, rows_at_once) for part in rows)):
        share = len(X) / len(rows[0])
        if len(weights) > 1:
            X, Y = (np.broadcast_to(np.asfortranarray(M), (len(weights), *M.shape)) for M in (X, Y))
        outputs, cache = model.run(X, params)
        right = outputs.argmax(axis=-1) == Y.argmax(axis=-1)
        means = [np.column_stack([model.math.mean_loss(cache, Y), right.mean(axis=-1)])]
        if with_gradient:
            means.append(np.atleast_2d(flatten(model.backward(params, cache, Y))))
        total = total + share * np.hstack(means)
    return total
