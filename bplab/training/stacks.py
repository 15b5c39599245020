"""Train many networks as one stack of matrices, if the student's code can take one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from bplab.arrays import Array, Params, Rows, flatten
from bplab.training.student import Math

CACHED = 2**14  # numbers in one layer of a stack: more would not fit the processor's cache


class StackedWeights(np.ndarray):
    """`a @ W` is stored column by column, so that NumPy then runs along the batch's long side."""

    def __rmatmul__(self, a: Array) -> Array:  # type: ignore[override]
        return (np.asarray(self).mT @ a.mT).mT


def for_speed(params: Params) -> Params:
    return {name: p.view(StackedWeights) if name[0] == "W" else p for name, p in params.items()}


def stack_params(each: Sequence[Params]) -> Params:
    return for_speed({name: np.array([params[name] for params in each]) for name in each[0]})


def stack_rows(each: Sequence[Rows]) -> Rows:
    X, Y = (np.array([rows.T for rows in part]).mT for part in zip(*each))
    return X, Y


@lru_cache(maxsize=16)
def orders(seeds: tuple[int, ...], rows: int, epochs: range) -> Array:
    """By epoch and network, the order that it would have had alone, as rows of the whole stack.

    The settings of a study share their seeds, and so their orders.
    """
    each = []
    for n, seed in enumerate(seeds):
        rng = np.random.Generator(np.random.PCG64([seed, 1]).advance(epochs.start * rows))
        each.append(rng.random((len(epochs), rows)).argsort() + n * rows)
    return np.stack(each, axis=1, dtype=np.int32, casting="unsafe")


def shuffles(X: Array, Y: Array, seeds: Sequence[int], epochs: int) -> Iterator[Array]:
    """Epoch after epoch, each network's X beside its Y, shuffled."""
    networks, rows, _ = X.shape
    columns = np.concatenate([X, Y], axis=-1).reshape(networks * rows, -1).T.copy()
    at_once = max(1, min(epochs, 100, 64 * CACHED // (networks * rows)))
    for first in count(0, at_once):
        for order in orders(tuple(seeds), rows, range(first, first + at_once)):
            yield columns.take(order, axis=1).transpose(1, 2, 0)


def descend_together(
    math: Math, params: Params, rows: Rows, config: Any, seeds: Sequence[int]
) -> Iterator[Params]:
    """The student's loop, handed batches that hold every network's rows."""
    epochs = shuffles(*rows, seeds, config.epochs)

    def batches(X: Array, _: Array, size: int, __: object) -> Iterator[Rows]:
        shuffled, inputs = next(epochs), X.shape[-1]
        for first in range(0, X.shape[-2], size):
            batch = shuffled[:, first : first + size]
            yield batch[..., :inputs], batch[..., inputs:]

    return math.descend(params, *rows, config, math.backward, batches)


@np.errstate(all="ignore")
def takes_stacks(math: Math, config: Any) -> bool:
    """Whether a small stack learns what its networks learn alone.

    Code for 2-D arrays may raise an error on a stack, but `len(Y)` is just wrong. The last network
    gets huge inputs, to show up code that mixes the networks, as clipping by a norm does.
    """
    rng, seeds = np.random.default_rng(0), [0, 1, 2]
    trial = replace(config, epochs=2, batch_size=5, lr=0.1, l2=min(config.l2, 0.1))
    sizes = (6, *(min(units, 7) for units in config.hidden), 4)
    starts, tables = [], []
    for scale in (1, 1, 1e4):
        params = math.init_params(sizes, config.init, rng)
        starts.append({name: rng.normal(0, 0.5, p.shape) for name, p in params.items()})
        tables.append((scale * rng.normal(size=(7, 6)), np.eye(4)[np.arange(7) % 4]))

    def outcome(path: Iterator[Params], X: Array, Y: Array) -> Array:
        *_, params = path
        _, cache = math.forward(params, X, config.activation, config.loss)
        return np.append(flatten(params), np.asarray(math.mean_loss(cache, Y))[..., None], axis=-1)

    try:
        rows = stack_rows(tables)
        together = outcome(descend_together(math, stack_params(starts), rows, trial, seeds), *rows)
        alone = [
            outcome(math.descend(start, *table, replace(trial, seed=seed), math.backward), *table)
            for start, table, seed in zip(starts, tables, seeds[:2])
        ]
        return np.allclose(together[:2], alone, rtol=1e-9, atol=1e-12)
    except Exception:  # if it fails alone too, it will do so again, with the student's own rows
        return False
