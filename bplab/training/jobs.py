"""One job of a sweep: train a setting's networks on some folds, and score them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from bplab.arrays import Array, Params, Rows, unflatten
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
    sorted_rows: bool = False
    watch: str = "loss"
    shorter: tuple[int, ...] = ()  # epochs at which the networks are also scored, on the way

    @property
    def epochs(self) -> int:
        return len(self.folds) * (self.settings["epochs"] + 1)

    def run(self, math: Math, tick: Tick = lambda _: None) -> list[Run]:
        """Fold by fold: a run for each of the `shorter` lengths, then the whole one."""
        config, every_row = math.Config(**self.settings), np.arange(len(self.data.codes))
        models, alike = [], defaultdict(list)
        for n, (test, seed) in enumerate(self.folds):
            rows, own = np.delete(every_row, test), replace(config, seed=seed)
            model = Model.untrained(math, self.data, rows, own, config.patience is not None)
            if self.sorted_rows:
                order = model.training[1].argmax(axis=1).argsort(stable=True)
                model.training = model.training[0][order], model.training[1][order]
            models.append(model)
            shapes = len(rows), *map(np.shape, model.training)  # folds may differ in size
            alike[shapes if self.stacked else n].append(model)
        stages: dict[Model, list[tuple[Model, Array]]] = {}
        for group in alike.values():
            stages |= dict(zip(group, self.train(group, tick)))
        return [
            self.score(stage, test) | ({"loss_curve": curve} if self.history else {})
            for model, (test, _) in zip(models, self.folds)
            for stage, curve in stages[model]
        ]

    def train(self, models: list[Model], tick: Tick) -> list[list[tuple[Model, Array]]]:
        """Each network at each length, with its loss curve if that is wanted."""
        first = models[0]
        math, config = first.math, first.config
        start, training, validation = first.params, first.training, first.validation
        if self.stacked:
            start = stack_params([model.params for model in models])
            training = stack_rows([model.training for model in models])
            watched = [model.validation for model in models if model.validation]
            validation = stack_rows(watched) if watched else None
        if self.sorted_rows:
            path = math.descend(start, *training, config, math.backward, unshuffled)
        elif self.stacked:
            seeds = [model.config.seed for model in models]
            path = descend_together(math, start, training, config, seeds)
        else:
            path = math.descend(start, *training, config, math.backward)
        losses, passed, epochs = [], {}, count()

        def on_epoch(params: Params, weights: Array) -> None:
            tick(len(models))
            if self.history:
                losses.append(first.loss(training, params))
            if (epoch := next(epochs)) in self.shorter:
                passed[epoch] = np.array(weights, ndmin=2)

        def at(epoch: int, n: int, model: Model) -> Model:
            if epoch >= model.epochs_run:  # it had overflowed by then
                return model
            params = unflatten(passed[epoch][n], model.params)
            return replace(model, params=params, epochs_run=epoch, diverged_at=None)

        follow(models, start, path, (training, validation), on_epoch, self.watch)
        tick(len(models) * (config.epochs - max(model.epochs_run for model in models)))
        curves = np.reshape(losses, (-1, len(models))).T
        return [
            [
                (stage, curves[n, : stage.diverged_at or stage.epochs_run + 1].copy())
                for stage in [*(at(epoch, n, model) for epoch in self.shorter), model]
            ]
            for n, model in enumerate(models)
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


def unshuffled(X: Array, Y: Array, size: int, _: object) -> Iterator[Rows]:
    for first in range(0, X.shape[-2], size):
        yield X[..., first : first + size, :], Y[..., first : first + size, :]
