"""What happens to the gradient as a network grows: deeper, it fades; wider, nudging gets dear."""

from collections.abc import Sequence
from functools import partial
from timeit import repeat, timeit
from types import ModuleType

import numpy as np
import pandas as pd

from bplab.arrays import Array, Params
from bplab.gradients.differences import along, derivative

NETWORKS = 30


def gradient_sizes(
    helpers: ModuleType, X: Array, Y: Array, activations: Sequence[str], depth: int, seed: int
) -> dict[str, Array]:
    """The length of each layer's dW before training: a row a network, a column a layer.

    Every activation gets the same Xavier weights, so nothing else differs.
    """
    rng, sizes = np.random.default_rng(seed), (X.shape[1], *[8] * depth, Y.shape[1])
    starts = [helpers.init_params(sizes, "xavier", rng) for _ in range(NETWORKS)]

    def by_layer(params: Params, activation: str) -> list:
        grads = helpers.backward(params, helpers.forward(params, X, activation)[1], Y)
        return [np.linalg.norm(grads[f"W{k}"]) for k in range(1, len(sizes))]

    return {name: np.array([by_layer(params, name) for params in starts]) for name in activations}


def gradient_times(helpers: ModuleType, widths: Sequence[int]) -> pd.DataFrame:
    """Seconds to get a batch's whole gradient each way, by the number of parameters."""
    rng = np.random.default_rng(0)
    X, Y = rng.random((32, 4)), np.eye(3)[np.arange(32) % 3]

    def by_backward(params: Params) -> None:
        helpers.backward(params, helpers.forward(params, X)[1], Y)

    def by_nudging(params: Params) -> list[float]:
        return [
            timeit(partial(derivative, along(partial(loss_with, params, name), p, index)), number=1)
            for name, p in params.items()
            for index in np.ndindex(p.shape)
        ]

    def loss_with(params: Params, name: str, moved: Array) -> float:
        return helpers.mean_loss(helpers.forward(params | {name: moved}, X)[1], Y)

    times = {}
    for width in widths:
        params = helpers.init_params((4, width, 3), "xavier", rng)
        nudges = by_nudging(params)
        passes = repeat(partial(by_backward, params), number=1, repeat=21)
        # Medians, so that a moment in which the computer was busy counts for nothing.
        times[len(nudges)] = {
            "nudging": len(nudges) * np.median(nudges),
            "backward": np.median(passes),
        }
    return pd.DataFrame.from_dict(times, orient="index")
