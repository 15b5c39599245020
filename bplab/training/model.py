"""A network, with the rows that it learnt from and the path that its weights took."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bplab.arrays import Array, Backward, Cache, Params, Rows, unflatten
from bplab.language import tr
from bplab.tables.coding import Dataset, Encoder
from bplab.tables.folds import hold_out_fifth
from bplab.training.history import history_of
from bplab.training.student import Math
from bplab.training.trail import Trail


@dataclass(eq=False)
class Model:
    config: Any  # a `helpers.Config`
    classes: Array
    math: Math = field(repr=False)
    backward: Backward = field(repr=False)  # the gradient that trained it
    encoder: Encoder = field(repr=False)
    params: Params = field(repr=False)
    training: Rows = field(repr=False)
    validation: Rows | None = field(repr=False)
    index: pd.Index = field(repr=False)  # what X called the training rows
    trail: Trail = field(repr=False, init=False)  # `fit` keeps one, and `sweep` does not
    kept_epoch: int = 0  # the epoch that `params` come from
    epochs_run: int = 0
    by_notebook: bool = False  # trained by the loop in the notebook, not by that in helpers.py
    diverged_at: int | None = None  # the epoch at which the weights overflowed

    @classmethod
    def untrained(
        cls, math: Math, data: Dataset, rows: Array, config: Any, hold_out: bool
    ) -> "Model":
        """At its starting weights, with everything about it learnt from `rows` alone."""
        classes = data.classes[np.unique(data.codes[rows])]
        if hold_out:
            rows, held = hold_out_fifth(data, rows, config.seed)
        encoder = data.encoder(rows, math.SCALINGS[config.scaling])
        sizes = (len(encoder.inputs), *config.hidden, len(classes))
        params = math.init_params(sizes, config.init, np.random.default_rng(config.seed))
        training = data.select(rows, encoder, classes)
        validation = data.select(held, encoder, classes) if hold_out else None
        parts = encoder, params, training, validation, pd.Index(rows)
        return cls(config, classes, math, math.backward, *parts)

    def predict_proba(self, X: ArrayLike) -> Array:
        """For raw rows, the probability of each of `classes`."""
        if self.diverged_at is not None:
            raise ValueError(
                tr(
                    "Training overflowed at epoch {epoch}, so this network cannot predict. Lower "
                    "lr (or l2) and fit again.",
                    epoch=self.diverged_at,
                )
            )
        z = self.run(self.encoder(X))[1][f"z{len(self.params) // 2}"]
        # Sigmoid outputs may all round to 0. That far down, only the scores' differences matter.
        lifted = z + np.maximum(0, -100 - z.max(axis=1, keepdims=True))
        output_function, _, _ = self.math.LOSSES[self.config.loss]
        with np.errstate(over="ignore"):
            outputs = output_function(lifted)
        return outputs / outputs.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> Array:
        """For raw rows, the likeliest label."""
        return self.classes[self.predict_proba(X).argmax(axis=1)]

    def run(self, scaled: Array, params: Params | None = None) -> tuple[Array, Cache]:
        """`forward` on rows that are already scaled."""
        config = self.config
        return self.math.forward(params or self.params, scaled, config.activation, config.loss)

    def loss(self, rows: Rows, params: Params | None = None) -> Any:
        return self.math.mean_loss(self.run(rows[0], params)[1], rows[1])

    def params_at(self, epoch: int) -> Params:
        epoch = range(len(self.trail))[epoch]
        return unflatten(self.trail.read(range(epoch, epoch + 1))[0], self.params)

    def milestones(self, count: int) -> list[int]:
        """About `count` round epochs after 0, and the last one: every 50th of 1,000 for 20."""
        last = len(self.trail) - 1
        steps = (unit * 10**power for power in range(9) for unit in (1, 2, 5))
        return [*range(0, last, next(step for step in steps if step * count >= last)), last]

    @cached_property
    def history(self) -> pd.DataFrame:
        """By epoch, 0 being the untrained network. A size is a length over all the parameters."""
        return history_of(self)
