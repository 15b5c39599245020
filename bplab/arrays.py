"""The shapes in which a network is passed around."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray
Params = dict[str, Array]  # W1, b1, W2, b2, ...
Cache = dict[str, Any]  # a0, z1, a1, z2, a2, ...
Rows = tuple[Array, Array]  # scaled inputs X and one-hot targets Y
Forward = Callable[[Params, Array], tuple[Array, Cache]]
Loss = Callable[[Cache, Array], Any]
Backward = Callable[[Params, Cache, Array], Params]


def layer_sizes(params: Params) -> list[int]:
    """Such as [4, 8, 3]."""
    weights = [params[f"W{k + 1}"] for k in range(len(params) // 2)]
    return [len(weights[0]), *(W.shape[1] for W in weights)]


def flatten(params: Params) -> Array:
    """Each network's parameters in one row."""
    return np.concatenate([p.reshape(*p.shape[:-2], -1) for p in params.values()], axis=-1)


def unflatten(flat: Array, like: Params) -> Params:
    """Cut each row of `flat` into the shapes of the one network `like`."""
    params, first = {}, 0
    for name, p in like.items():
        params[name] = flat[..., first : first + p.size].reshape(flat.shape[:-1] + p.shape)
        first += p.size
    return params


def in_blocks(items: Any, size: int) -> list:
    return [items[first : first + size] for first in range(0, len(items), size)]
