"""Name the slip behind a wrong gradient, by making the usual slips and seeing which one fits."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from bplab.arrays import Array, Cache, Params
from bplab.gradients.differences import relative_error

SLOPES: dict[str, Callable[[Array], Array]] = {
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 - a**2,
    "relu": lambda a: a > 0,
}
FORMULAS = {"sigmoid": "a(1 − a)", "tanh": "1 − a²", "relu": "1 where z > 0, else 0"}


def is_blank(answer: object) -> bool:
    return answer is None or answer is Ellipsis


def malformed(name: str, gradient: Any, params: Params, rows: int) -> str | None:
    """What is wrong with a gradient before its values are even looked at."""
    if is_blank(gradient):
        return f"d{name} was left blank: return it under the key '{name}'."
    if not isinstance(gradient, np.ndarray | np.number) or gradient.dtype.kind not in "fiu":
        return f"d{name} is a {type(gradient).__name__}. It must be a NumPy array of numbers."
    shape, needed = gradient.shape, params[name].shape
    if shape == needed:
        return None if np.isfinite(gradient).all() else f"d{name} holds NaN or infinity."
    if name[0] == "W":
        hints = {needed[::-1]: "It is transposed: the layer's input comes first, as in a.T @ δ."}
    else:
        wrong_axis = "The bias is summed over the wrong axis: the rows are axis 0."
        hints = {
            needed[::-1]: "It is transposed.",
            (rows, needed[1]): "It was not averaged over the batch's rows.",
            **dict.fromkeys([(), (1, 1), (rows,), (rows, 1), (1, rows)], wrong_axis),
            needed[1:]: "Keep the summed axis with keepdims=True.",
        }
    return f"d{name} has the wrong shape, {shape} and not {needed}. {hints.get(shape, '')}".strip()


def name_slip(
    k: int, wrong: list[str], grads: Params, params: Params, cache: Cache, Y: Array
) -> str:
    """Explain layer k's wrong gradients, given that every later layer is right."""
    layers, rows = len(params) // 2, len(Y)
    output = cache[f"a{layers}"]
    delta = (output - Y) * (SLOPES["sigmoid"](output) if cache["loss"] == "squared" else 1)
    above = delta
    for layer in range(layers, k, -1):
        above = delta
        delta = above @ params[f"W{layer}"].T * SLOPES[cache["activation"]](cache[f"a{layer - 1}"])

    off = [name for name in (f"W{k}", f"b{k}") if name in wrong]
    subject = " and ".join(f"d{name}" for name in off)
    given = np.concatenate([grads[name] for name in off], axis=None)

    def gradients_from(delta: Array, a: Array = cache[f"a{k - 1}"]) -> Array:
        both = {f"W{k}": a.T @ delta / rows, f"b{k}": delta.mean(axis=0)}
        return np.concatenate([both[name] for name in off], axis=None)

    def suspects() -> Iterator[tuple[Array, str]]:
        yield gradients_from(delta), ""
        if k == layers:
            for guess, slip in output_slips(output, cache[f"z{k}"], Y, cache["loss"]):
                yield gradients_from(guess), f"The output error δ{k} is wrong: {slip}."
        else:
            for guess, slip in hidden_slips(k, above, params[f"W{k + 1}"], cache):
                yield gradients_from(guess), slip
        if off == [f"b{k}"]:
            yield delta.sum(axis=1), f"db{k} is summed over the wrong axis: the rows are axis 0."
        if off == [f"W{k}"]:
            yield (delta.T @ cache[f"a{k - 1}"]).ravel(), f"dW{k} is transposed: use a.T @ δ."
            if k > 1:
                yield (
                    gradients_from(delta, cache[f"z{k - 1}"]),
                    f"dW{k} uses z{k - 1}, not a{k - 1}.",
                )

    if not given.any():
        return f"Only zeros in {subject}, as if left blank."
    for guess, slip in suspects():
        if factor := common_factor(given, guess, tolerance=1e-6):
            return slip or explain_factor(factor, rows, subject)

    if len(off) == 1:
        return f"δ{k} seems right, so the fault lies between δ{k} and {subject}."
    if k == layers:
        return f"The fault lies between the loss and δ{k}: the output error is wrong."
    return (
        f"δ{k + 1} is right, so the fault lies between δ{k + 1} and δ{k}: in the product with "
        f"W{k + 1}.T, or in the activation's derivative."
    )


def common_factor(given: Array, guess: Array, tolerance: float) -> float | None:
    """The one number that turns `guess` into `given`, if there is one."""
    if guess.shape != given.shape or not guess.any():
        return None
    factor = float(np.vdot(given, guess) / np.vdot(guess, guess))
    return factor if relative_error(given, factor * guess) < tolerance else None


def explain_factor(factor: float, rows: int, subject: str) -> str:
    causes = [f"The sign of {subject} is flipped: the gradient points uphill."] * (factor < 0)
    size = abs(factor)
    if rows > 1 and np.isclose(size, rows):
        causes.append(f"Summed, not averaged over the batch: divide {subject} by its {rows} rows.")
    elif rows > 1 and np.isclose(size, 1 / rows):
        causes.append(f"Averaged over the batch twice: divide {subject} by {rows} only once.")
    elif not (causes and np.isclose(size, 1)):
        causes.append(f"A constant factor of {size:.6g} has crept into {subject}: remove it.")
    return " ".join(causes)


def output_slips(a: Array, z: Array, Y: Array, loss: str) -> Iterator[tuple[Array, str]]:
    if loss == "squared":
        yield a - Y, "squared error also needs the sigmoid's derivative, a(1 − a)"
    else:
        yield (a - Y) * a * (1 - a), "the factor a(1 − a) belongs to squared error; use a − y"
    yield z - Y, "it starts from z, not from the output a"
    yield a, "the target y was never subtracted"
    yield a - Y.argmax(axis=1, keepdims=True), "it subtracts class numbers, not one-hot rows"


def hidden_slips(k: int, above: Array, W: Array, cache: Cache) -> Iterator[tuple[Array, str]]:
    a, z, activation = cache[f"a{k}"], cache[f"z{k}"], cache["activation"]
    back, slope = above @ W.T, SLOPES[activation]
    remedy = f"For {activation} it is {FORMULAS[activation]}."
    yield back, f"The activation's derivative is missing from δ{k}. {remedy}"
    mistaken = [(other(a), f"it is that of {name}") for name, other in SLOPES.items()]
    mistaken += [
        (slope(z), "it is computed from z, not from a"),
        (z <= 0, "the mask is reversed"),
        (z < 0, "the mask is reversed"),
        (a, "it is the activation itself"),
        (1 - a, "it is 1 − a"),
        (SLOPES["sigmoid"](0.5 + np.tanh(a / 2) / 2), "the sigmoid is applied to a a second time"),
        (SLOPES["tanh"](np.tanh(a)), "tanh is applied to a a second time"),
    ]
    for guess, slip in mistaken:
        yield back * guess, f"The activation's derivative in δ{k} is wrong: {slip}. {remedy}"
    if W.shape[0] == W.shape[1]:
        yield (
            above @ W * slope(a),
            f"W{k + 1} lacks its transpose in δ{k}. It is square, so no error.",
        )
