"""What runs in place of a step that is not right yet.

None of it comes from helpers.py: a later step may call these, and its mark must not rest on a file
that the student can edit.
"""

import numpy as np
from sklearn.neural_network._base import DERIVATIVES

from bplab.arrays import Array, Cache, Params
from bplab.gradients.draws import uniform
from bplab.gradients.reference import xavier_limit
from bplab.gradients.slips import layer_gradients


def scale(x: Array, low: Array, high: Array) -> Array:
    return (x - low) / (high - low)


def xavier(n_in: int, n_out: int, rng: np.random.Generator) -> Array:
    return uniform(xavier_limit(n_in, n_out)).rvs((n_in, n_out), rng)


def slope(activation: str, a: Array) -> Array:
    """`activation` is scikit-learn's name for it."""
    slopes = np.ones(np.shape(a))
    DERIVATIVES[activation](a, slopes)
    return slopes


def pass_back(activation: str, delta: Array, W: Array, a: Array) -> Array:
    return delta @ W.T * slope(activation, a)


def flower_gradients(a: Array, delta: Array) -> tuple[Array, Array]:
    """Like a right answer, it takes no mean: a `backward` that hands it a batch must do that."""
    return a.T @ delta, delta


def backward(params: Params, cache: Cache, Y: Array) -> Params:
    delta2 = cache["a2"] - Y
    delta1 = pass_back("logistic", delta2, params["W2"], cache["a1"])
    grads = *layer_gradients(cache["a0"], delta1), *layer_gradients(cache["a1"], delta2)
    return dict(zip(["W1", "b1", "W2", "b2"], grads))


def update(params: Params, grads: Params, lr: float) -> Params:
    return {name: params[name] - lr * grads[name] for name in params}
