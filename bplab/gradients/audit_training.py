"""Check the batches, the update rules and the loop of helpers.py, against scikit-learn's steps."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import default_rng
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from bplab.arrays import Array, Cache, Params, Rows, flatten, in_blocks
from bplab.gradients import reference
from bplab.gradients.agreement import Disagreement, looking_at, require
from bplab.gradients.draws import follows_its_seed
from bplab.gradients.faults import Fault
from bplab.show.display import settings
from bplab.training import Math

START, X, Y = reference.example(23, 4, 5, 3, 3)
PLAIN = {
    "hidden": (5, 3),
    "lr": 0.3,
    "batch_size": 5,
    "epochs": 3,
    "momentum": 0.0,
    "l2": 0.0,
    "patience": None,
    "seed": 7,
    "optimizer": "sgd",
    "lr_decay": 0.0,
    "target_loss": None,
}
RULES: list[dict[str, Any]] = [{"optimizer": "sgd"}, {"momentum": 0.8}, {"optimizer": "adam"}]
LOOPS: list[dict[str, Any]] = [{"l2": 0.05}, {"lr_decay": 0.4}]


class Referee:
    """scikit-learn's optimizer for a Config, on a copy of the parameters."""

    def __init__(self, config: Any) -> None:
        self.params = deepcopy(START)
        arrays = [*self.params.values()]
        if config.optimizer == "adam":
            self.optimizer = AdamOptimizer(arrays)
        else:
            self.optimizer = SGDOptimizer(arrays, momentum=config.momentum, nesterov=False)

    def step(self, grads: Params, lr: float) -> None:
        optimizer = self.optimizer
        optimizer.learning_rate = optimizer.learning_rate_init = lr
        if isinstance(optimizer, AdamOptimizer):  # it adds ε before the bias correction, not after
            optimizer.epsilon = 1e-8 * np.sqrt(1 - optimizer.beta_2 ** (optimizer.t + 1))
        optimizer.update_params([*self.params.values()], [grads[name] for name in self.params])


def check(math: Math) -> None:
    with looking_at("helpers.Config") as where:
        # The tables' last lines, since a setting that is dropped falls back on their first.
        chosen = PLAIN | {"activation": [*math.ACTIVATIONS][-1], "loss": [*math.LOSSES][-1]}
        plain = math.Config(**chosen)
        if any(getattr(plain, name) != value for name, value in chosen.items()):
            raise Disagreement(Fault("not_passed_on", where=where))
    with looking_at("helpers.batches") as where:
        check_batches(math.batches, where)
    rules = [rule for rule in RULES if rule.get("optimizer", "sgd") in math.OPTIMIZERS]
    for name, update in math.OPTIMIZERS.items():
        with looking_at(f'helpers.OPTIMIZERS["{name}"]') as where:
            for rule in rules:
                if rule.get("optimizer", "sgd") == name:
                    check_rule(update, plain, rule, where)
            check_downhill(update, replace(plain, optimizer=name), where)
    with looking_at("helpers.descend") as where:
        for change in rules + LOOPS + [rule | LOOPS[0] | LOOPS[1] for rule in rules]:
            check_loop(math, plain, change, where)
        if not follows_its_seed(lambda seed: flatten(run(math, replace(plain, seed=seed))[0][-1])):
            raise Disagreement(Fault("unseeded", where=where))
    check_bench(math, plain)


def check_batches(batches: Callable, where: str) -> None:
    for size in (5, 1, len(X), 100):
        rng = default_rng(0)
        check_epochs([[*batches(X.copy(), Y.copy(), size, rng)] for _ in range(3)], size, where)
    if not follows_its_seed(lambda seed: [*batches(X, Y, 5, default_rng(seed))][0][0]):
        raise Disagreement(Fault("unseeded", where=where))


def check_epochs(epochs: Iterable[list[Rows]], size: int, where: str) -> None:
    deals, due_sizes = [], [len(block) for block in in_blocks(X, size)]
    for batches in epochs:
        sizes = [len(X_batch) for X_batch, _ in batches]
        if sum(sizes) != len(X):
            raise Disagreement(Fault("rows_lost", where=where, count=sum(sizes), rows=len(X)))
        inputs, targets = (np.vstack(part) for part in zip(*batches))
        order = abs(inputs[:, None] - X).sum(axis=2).argmin(axis=1)
        if len(set(order)) < len(X):
            raise Disagreement(Fault("rows_repeated", where=where))
        if not (np.array_equal(inputs, X[order]) and np.array_equal(targets, Y[order])):
            raise Disagreement(Fault("unpaired", where=where))
        if sizes != due_sizes:
            raise Disagreement(Fault("batch_sizes", where=where, given=sizes, truth=due_sizes))
        if 1 < size < len(X):
            deal = {frozenset(block) for block in in_blocks(order, size)}
            if deal in deals:
                raise Disagreement(Fault("same_order", where=where))
            deals.append(deal)


def check_rule(update: Callable, plain: Any, rule: dict[str, Any], where: str) -> None:
    config, rng = replace(plain, **rule), default_rng(0)
    params, referee, memory = deepcopy(START), Referee(config), dict[str, Any]()
    fault = Fault("steps", where=where, settings=settings(rule))
    for lr in (0.1, 0.2, 0.05, 0.4):
        # Down to where Adam's ε matters.
        sizes = np.logspace(0, -8, len(START))
        grads = {name: rng.normal(0, size, START[name].shape) for name, size in zip(START, sizes)}
        referee.step(grads, lr)
        before, kept = params, flatten(params)
        params = update(params, grads, lr, config, memory)
        require(params, referee.params, fault)
        if not np.array_equal(flatten(before), kept):
            raise Disagreement(Fault("result", where=where), Fault("changed", names=["params"]))


def check_downhill(update: Callable, config: Any, where: str) -> None:
    """In a bowl, whose gradient is the parameters themselves."""
    params, memory = deepcopy(START), dict[str, Any]()
    for _ in range(10):
        params = update(params, deepcopy(params), 0.01, config, memory)
    before, after = ((flatten(each) ** 2).sum() / 2 for each in (START, params))
    if not after < before:
        raise Disagreement(Fault("not_downhill", where=where, before=before, after=after))
    for name, start in START.items():
        if not np.linalg.norm(params[name]) < np.linalg.norm(start):
            raise Disagreement(Fault("result", where=where), Fault("not_updated", name=name))


def run(math: Math, config: Any) -> tuple[list[Params], list[list[Rows]]]:
    """What the loop yields, and the batches that it took before each yield."""
    path: list[Params] = []
    epochs: list[list[Rows]] = [[]]

    def backward(params: Params, cache: Cache, Y_batch: Array) -> Params:
        epochs[-1].append((cache["a0"], Y_batch))
        return math.backward(params, cache, Y_batch)

    for params in math.descend(deepcopy(START), X.copy(), Y.copy(), config, backward):
        path.append(deepcopy(params))
        epochs.append([])
    return path, epochs[:-1]


def check_loop(math: Math, plain: Any, change: dict[str, Any], where: str) -> None:
    config = replace(plain, **change)
    (path, epochs), referee = run(math, config), Referee(config)
    if len(path) != config.epochs:
        raise Disagreement(Fault("epochs", where=where, count=len(path), epochs=config.epochs))
    check_epochs(epochs, config.batch_size, where)
    for epoch, (params, batches) in enumerate(zip(path, epochs)):
        for X_batch, Y_batch in batches:
            _, cache = math.forward(referee.params, X_batch, config.activation, config.loss)
            grads = math.backward(referee.params, cache, Y_batch)
            for name, p in referee.params.items():
                if name.startswith("W"):
                    grads[name] = grads[name] + config.l2 * p
            referee.step(grads, config.lr / (1 + config.lr_decay * epoch))
        require(params, referee.params, Fault("steps", where=where, settings=settings(change)))


def check_bench(math: Math, plain: Any) -> None:
    """`fit` and `sweep` only hand things on."""
    labels, brief = Y.argmax(axis=1), replace(plain, epochs=1)
    with looking_at("helpers.fit") as where:
        model = math.fit(X, labels, brief, (X, labels), params=START)
        same_start = np.array_equal(flatten(model.params_at(0)), flatten(START))
        if not (model.config == brief and model.validation and same_start):
            raise Disagreement(Fault("not_passed_on", where=where))
    with looking_at("helpers.sweep") as where:
        runs = math.sweep(X, labels, brief, folds=2, repeats=1)
        if runs["epochs_run"].tolist() != [1, 1]:
            raise Disagreement(Fault("not_passed_on", where=where))
