"""Train one network."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bplab.arrays import Array, Backward, Cache, Params, flatten
from bplab.language import listed, tr
from bplab.tables.coding import Dataset, one_hot
from bplab.tables.frames import as_labels
from bplab.training.model import Model
from bplab.training.stopping import follow
from bplab.training.student import Math
from bplab.training.trail import Trail


def fit(
    math: Math,
    X: ArrayLike,
    y: ArrayLike,
    config: Any,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    params: Params | None = None,
    backward: Backward | None = None,
) -> Model:
    """Train on raw rows X and their labels y.

    `validation` rows are scored each epoch and choose nothing unless `patience` is set.
    `params` replaces the starting weights, and `backward` the gradient.
    """
    data, config = Dataset.of(X, y), math.renewed(config)
    hold_out = config.patience is not None and validation is None
    model = Model.untrained(math, data, np.arange(len(data.codes)), config, hold_out)
    if isinstance(X, pd.DataFrame):
        model.index = X.index[model.index]
    if validation is not None:
        X_val = model.encoder(validation[0])
        Y_val = one_hot(as_labels(validation[1], len(X_val)), model.classes)
        if not Y_val.any(axis=1).all():
            raise ValueError(
                tr(
                    "Some validation labels are not in y, which has only {classes}.",
                    classes=listed(model.classes),
                )
            )
        model.validation = X_val, Y_val
    if params is not None:
        model.params = shaped_like(model.params, params, "params")
        if not np.isfinite(flatten(model.params)).all():
            raise ValueError(tr("params holds NaN or infinity. Give finite starting weights."))
    if backward is not None:
        model.backward = partial(in_order, backward)
    # Checked once, here: the update would broadcast a gradient of the wrong shape without a word.
    X_batch, Y_batch = (part[: config.batch_size].copy() for part in model.training)
    grads = (backward or math.backward)(model.params, model.run(X_batch)[1], Y_batch)
    shaped_like(model.params, grads, "backward(...)")
    return record(model, math.descend(model.params, *model.training, config, model.backward))


def adopt(
    helpers: ModuleType,
    X: ArrayLike,
    y: ArrayLike,
    config: Any,
    start: Params,
    path: Iterable[Params],
) -> Model:
    """The model that the notebook's own loop trains: `path` yields its weights after each epoch."""
    model = helpers.fit(X, y, replace(config, epochs=0), params=start)
    model.config, model.by_notebook = replace(model.config, epochs=config.epochs), True
    return record(model, ({name: params[name] for name in model.params} for params in path))


def record(model: Model, path: Iterable[Params]) -> Model:
    """Let `model` follow `path` from its present weights, and keep the trail."""
    trail = model.trail = Trail(flatten(model.params).size)
    rows = model.training, model.validation
    follow([model], model.params, path, rows, lambda _, weights: trail.append(weights))
    if model.diverged_at:  # keep the last weights that can still be examined
        trail.length = model.diverged_at
        model.params, model.kept_epoch = model.params_at(-1), model.diverged_at - 1
    return model


def in_order(backward: Backward, params: Params, cache: Cache, Y: Array) -> Params:
    grads = backward(params, cache, Y)
    return {name: np.asarray(grads[name], dtype=float) for name in params}


def shaped_like(params: Params, given: Any, what: str) -> Params:
    """A copy of `given` in the order of `params`, provided that it has the same shapes."""
    shapes = {name: p.shape for name, p in params.items()}
    found = {name: np.shape(p) for name, p in given.items()} if isinstance(given, dict) else given
    if not isinstance(given, dict) or found != shapes:
        raise ValueError(
            tr(
                "{what} must be a dict of arrays with the shapes {shapes}, not {found}.",
                what=what,
                shapes=shapes,
                found=found,
            )
        )
    return {name: np.array(given[name], dtype=float) for name in params}
