"""One job of a sweep: train a setting's networks on some folds, and score them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bplab.arrays import Array, Params
from bplab.tables.coding import Dataset
from bplab.training.model import Model
from bplab.training.stacks import descend_together, stack_params, stack_rows
from bplab.training.stopping import follow
from bplab.training.student import Math

Run = dict[str, Any]  # one row of the table that `sweep` returns
Tick = Callable[[int], object]  # told how many epochs have been trained, summed over the networks


@dataclass(frozen=True)
class Job:
    data: Dataset
    settings: dict[str, Any]  # the Config's fields, since a worker gets its class with the math
    folds: list[tuple[Array, int]]  # each network's test rows and seed
    history: bool
    stacked: bool

    @property
    def epochs(self) -> int:
        return len(self.folds) * (self.settings["epochs"] + 1)

    def run(self, math: Math, tick: Tick = lambda _: None) -> list[Run]:
        config, every_row = math.Config(**self.settings), np.arange(len(self.data.codes))
        models, alike = [], defaultdict(list)
        for n, (test, seed) in enumerate(self.folds):
            rows, own = np.delete(every_row, test), replace(config, seed=seed)
            model = Model.untrained(math, self.data, rows, own, config.patience is not None)
            models.append(model)
            shapes = len(rows), *map(np.shape, model.training)  # folds may differ in size
            alike[shapes if self.stacked else n].append(model)
        curves: dict[Model, Array] = {}
        for group in alike.values():
            curves |= dict(zip(group, self.train(group, tick)))
        return [
            self.score(model, test) | ({"loss_curve": curves[model]} if self.history else {})
            for model, (test, _) in zip(models, self.folds)
        ]

    def train(self, models: list[Model], tick: Tick) -> list[Array]:
        """Returns their loss curves, if those are wanted."""
        first = models[0]
        math, config = first.math, first.config
        if self.stacked:
            start = stack_params([model.params for model in models])
            training = stack_rows([model.training for model in models])
            watched = [model.validation for model in models if model.validation]
            validation = stack_rows(watched) if watched else None
            seeds = [model.config.seed for model in models]
            path = descend_together(math, start, training, config, seeds)
        else:
            start, training, validation = first.params, first.training, first.validation
            path = math.descend(start, *training, config)
        losses = []

        def on_epoch(params: Params, _: Array) -> None:
            tick(len(models))
            if self.history:
                losses.append(first.loss(training, params))

        follow(models, start, path, (training, validation), on_epoch)
        tick(len(models) * (config.epochs - max(model.epochs_run for model in models)))
        curves = np.reshape(losses, (-1, len(models))).T
        return [
            curve[: model.diverged_at or model.epochs_run + 1].copy()
            for model, curve in zip(models, curves)
        ]

    @np.errstate(all="ignore")
    def score(self, model: Model, test: Array) -> Run:
        run = {"run_seed": model.config.seed, "test_rows": test}
        if model.diverged_at is not None:  # the worst scores, not NaN, which a mean would skip
            run |= {"predictions": None, "accuracy": 0.0, "test_loss": np.inf}
        else:
            X, Y = self.data.select(test, model.encoder, model.classes)
            guess = model.run(X)[1][f"z{len(model.params) // 2}"].argmax(axis=1)
            known = Y.any(axis=1)  # a class of one row is missing from that fold's training
            run |= {
                "predictions": model.classes[guess],
                "accuracy": Y[np.arange(len(Y)), guess].mean(),
                "test_loss": model.loss((X[known], Y[known])) if known.any() else np.inf,
            }
        return run | {"diverged": model.diverged_at is not None, "epochs_run": model.epochs_run}
