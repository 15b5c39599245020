"""Mark the student's steps towards a backward pass. No answer is stored: slopes are measured."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bplab.arrays import Array, Forward, Loss
from bplab.gradients.check import BLANK, check_gradients, explain_error
from bplab.gradients.differences import STEP, relative_error
from bplab.gradients.slips import common_factor, explain_factor, is_blank
from bplab.show.display import Bundle, say

RIGHT, WRONG, UNANSWERED = "right", "not right yet", "not answered"


@dataclass(frozen=True)
class Mark:
    verdict: str
    reason: str = ""

    def __bool__(self) -> bool:
        return self.verdict == RIGHT

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return say(f"Verdict: {self.verdict}.", self.reason)._repr_mimebundle_()


def slope_of(total: Callable[[Array], float], at: Array) -> Array:
    nudges = STEP * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([total(at + e) - total(at - e) for e in nudges], at.shape) / (2 * STEP)


def random_matrices(*shapes: tuple[int, int]) -> list[Array]:
    rng = np.random.default_rng(0)
    return [rng.normal(size=shape) for shape in shapes]


def mark(answer: Callable, arguments: list[Array], expected: dict[str, Array]) -> Mark:
    try:
        given = answer(*deepcopy(arguments))
    except NotImplementedError:
        given = None
    except Exception as error:
        return Mark(WRONG, explain_error(error))
    if is_blank(given):
        return Mark(UNANSWERED)
    parts = given if isinstance(given, tuple | list) and len(expected) > 1 else [given]
    if len(parts) != len(expected) or not all(isinstance(part, np.ndarray) for part in parts):
        return Mark(WRONG, f"Return {' and '.join(expected)}, as NumPy arrays.")
    for part, (name, truth) in zip(parts, expected.items()):
        if part.shape != truth.shape:
            return Mark(WRONG, f"Your {name} has shape {part.shape}; it needs {truth.shape}.")
        if not relative_error(part, truth) < 1e-7:
            if factor := common_factor(part, truth, tolerance=1e-7):
                return Mark(WRONG, explain_factor(factor, len(arguments[0]), f"your {name}"))
            found = f"{part.flat[0]:.4f}, and nudging measures {truth.flat[0]:.4f}"
            return Mark(WRONG, f"Your {name} is off. On a random example it starts with {found}.")
    return Mark(RIGHT, "It matches the finite differences.")


def mark_slope(answer: Callable) -> Mark:
    (z,) = random_matrices((5, 4))
    return mark(answer, [np.tanh(z)], {"slope": slope_of(lambda z: np.tanh(z).sum(), z)})


def mark_layer_gradients(answer: Callable) -> Mark:
    a, delta, W, b = random_matrices((5, 4), (5, 3), (4, 3), (1, 3))

    def loss(W: Array, b: Array) -> float:  # one whose error at this layer is delta
        return ((a @ W + b) * delta).sum() / len(a)

    measured = {"dW": slope_of(lambda W: loss(W, b), W), "db": slope_of(lambda b: loss(W, b), b)}
    return mark(answer, [a, delta], measured)


def mark_pass_back(answer: Callable) -> Mark:
    delta, W, z = random_matrices((5, 3), (4, 3), (5, 4))
    measured = slope_of(lambda z: (np.tanh(z) @ W * delta).sum(), z)
    return mark(answer, [delta, W, np.tanh(z)], {"error": measured})


def mark_backward(answer: Callable, forward: Callable, loss: Loss) -> Mark:
    """On tanh networks with one, two and three hidden layers."""
    tanh_forward: Forward = partial(forward, activation="tanh")
    for hidden in [(6,), (6, 5), (6, 5, 2)]:
        sizes, params = (4, *hidden, 3), {}
        for k in range(1, len(sizes)):
            params[f"W{k}"], params[f"b{k}"] = random_matrices(
                (sizes[k - 1], sizes[k]), (1, sizes[k])
            )
        (X,), Y = random_matrices((7, 4)), np.eye(3)[np.arange(7) % 3]
        check = check_gradients(answer, params, X, Y, tanh_forward, loss)
        if check.message.startswith(BLANK):
            return Mark(UNANSWERED)
        if not check.ok:
            return Mark(WRONG, f"On a {'-'.join(map(str, sizes))} network: {check}")
    return Mark(RIGHT, "Every gradient matches, with one, two and three hidden layers.")
