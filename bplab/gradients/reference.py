"""What answers are held against. A verdict rests on SciPy alone, which no student has edited."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import special

from bplab.arrays import Array, Cache, Params


def softmax(z: Array) -> Array:
    return special.softmax(z, axis=-1)


def cross_entropy(a: Array, Y: Array) -> float:
    return -special.xlogy(Y, a).sum() / len(Y)


def xavier_limit(n_in: int, n_out: int) -> float:
    return np.sqrt(6 / (n_in + n_out))


def forward(
    params: Params, a0: Array, hidden: Callable = special.expit, output: Callable = softmax
) -> tuple[Array, Cache]:
    layers, cache = len(params) // 2, {"a0": a0}
    for k in range(1, layers + 1):
        z = cache[f"z{k}"] = cache[f"a{k - 1}"] @ params[f"W{k}"] + params[f"b{k}"]
        cache[f"a{k}"] = hidden(z) if k < layers else output(z)
    return cache[f"a{layers}"], cache


def example(rows: int, *sizes: int) -> tuple[Params, Array, Array]:
    """A network with these layers, its inputs and its one-hot targets. No bias is 0."""
    rng, params = np.random.default_rng([rows, *sizes]), {}
    for k, (n_in, n_out) in enumerate(pairwise(sizes), start=1):
        params[f"W{k}"] = rng.normal(0, 0.7, (n_in, n_out))
        params[f"b{k}"] = rng.normal(0, 0.3, (1, n_out))
    labels = (1 + np.arange(rows)) % sizes[-1]
    return params, rng.normal(size=(rows, sizes[0])), np.eye(sizes[-1])[labels]
