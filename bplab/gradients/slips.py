"""The usual slips of a backward pass, made on purpose so that an answer can be matched to one.

No activation is known here: its slope is measured, and its rivals come from a table.
"""

import runpy
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from bplab.arrays import Array, Params
from bplab.gradients.differences import unit_slopes
from bplab.gradients.faults import Fault

Function = Callable[[Array], Array]
Activations = Callable[[], dict[str, tuple[Function, Function]]]  # fetches such a table
Guesses = Iterator[tuple[Fault, Array]]


@cache
def shipped_activations() -> dict[str, tuple[Function, Function]]:
    """The table in the package's helpers.py. It only names slips, and decides no verdict.

    A checkout keeps that file beside the package, where a student may have edited it.
    """
    from bplab.notebooks.editions import SHIPPED  # slow to import, and seldom needed

    return runpy.run_path(str(SHIPPED / "helpers.py"))["ACTIVATIONS"]


def output_slips(name: str, z: Array, function: Function, Y: Array) -> Guesses:
    """Wrong output errors."""
    a, slope = function(z), unit_slopes(function, z)
    guesses = {
        "no_output_slope": a - Y,
        "extra_output_slope": (a - Y) * slope,
        "softmax_diagonal": -Y / a * slope,
        "activated_twice": (a - Y) * unit_slopes(function, a),
        "slope_along_a": -Y / a,
        "error_from_z": z - Y,
        "no_target": a,
        "class_numbers": a - Y.argmax(axis=1, keepdims=True),
    }
    for code, guess in guesses.items():
        yield Fault(code, name=name), guess


def slope_slips(name: str, z: Array, function: Function, activations: Activations) -> Guesses:
    """Wrong slopes of an activation."""
    a = function(z)
    guesses = {
        "no_slope": np.ones_like(a),
        "activated_twice": unit_slopes(function, a),
        "reversed_mask": unit_slopes(function, -z),
        "slope_is_a": a,
        "slope_is_rest": 1 - a,
        "square_misplaced": (1 - a) ** 2,
    }
    for code, guess in guesses.items():
        yield Fault(code, name=name), guess
    for activation, (other, slope) in activations().items():
        if np.allclose(other(z), a):
            yield Fault("table_slope", name=name, activation=activation), slope(a)
            yield Fault("slope_from_z", name=name), slope(z)
        else:
            yield Fault("other_slope", name=name, activation=activation), slope(a)


def hidden_slips(
    name: str, above: Array, W: Array, z: Array, function: Function, activations: Activations
) -> Guesses:
    """Wrong errors of a hidden layer, whose weights W lead on to the error `above`."""
    back, slope = above @ W.T, unit_slopes(function, z)
    yield Fault("slope_overwrites", name=name), slope
    yield Fault("error_activated", name=name), function(back)
    if W.shape[0] == W.shape[1]:
        yield Fault("no_transpose", name=name), above @ W * slope
    for fault, guess in slope_slips(name, z, function, activations):
        yield fault, back * guess


def layer_slips(dW: str, db: str, a: Array, delta: Array) -> Iterator[tuple[Fault, Params]]:
    """Wrong gradients, under the names dW and db, from a layer's right input and error."""
    weights, bias = layer_gradients(a, delta)
    yield Fault("transposed", name=dW), {dW: weights.T}
    yield Fault("no_input", name=dW), {dW: bias.repeat(len(weights), axis=0)}
    yield Fault("bias_from_weights", name=db), {db: weights.sum(axis=0, keepdims=True)}
    yield Fault("wrong_axis", name=db), {db: delta.mean(axis=1)[None]}
    for row in (0, -1):
        yield Fault("one_row", name=db), {db: delta[[row]]}


def layer_gradients(a: Array, delta: Array) -> tuple[Array, Array]:
    """What an error, right or wrong, makes of a layer's dW and db."""
    return a.T @ delta / len(a), delta.mean(axis=0, keepdims=True)
