"""A network small enough for pencil and paper, worked by the student's own functions."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bplab.arrays import Array, Cache, Params
from bplab.gradients.differences import gradient
from bplab.gradients.graph import LOSS, Graph, Node, Slope, squashed, written
from bplab.language import tr

MOST_INPUTS, HIDDEN, MOST_OUTPUTS = 3, 2, 2  # what a page has room for


@dataclass(frozen=True)
class Worked:
    graph: Graph
    lr: float
    params: Params
    grads: Params  # by the graph's arrows
    nudged: Params  # by finite differences
    stepped: Params
    loss_after: float
    agrees: bool  # whether the graph and `helpers.backward` both match the nudges

    @property
    def loss(self) -> float:
        return self.graph.nodes[LOSS].value

    def parameters(self) -> dict[str, tuple[float, ...]]:
        """By name: the value, the gradient, the nudge's answer and the value after the step."""
        parts = self.params, self.grads, self.nudged, self.stepped
        return {
            written(name, *index): tuple(part[name].item(index) for part in parts)
            for name, p in self.params.items()
            for index in np.ndindex(p.shape)
        }


def work_out(
    helpers: Any,
    *,
    x: ArrayLike,
    y: ArrayLike,
    W1: ArrayLike,
    b1: ArrayLike,
    W2: ArrayLike,
    b2: ArrayLike,
    lr: float = 0.5,
) -> Worked:
    """One step of descent for sigmoid units and the loss ½(a − y)². W[i][j] runs from i to j."""
    X, Y = as_row("x", x, MOST_INPUTS), as_row("y", y, MOST_OUTPUTS)
    params = {
        "W1": as_matrix("W1", W1, X.size, HIDDEN),
        "b1": as_matrix("b1", b1, 1, HIDDEN),
        "W2": as_matrix("W2", W2, HIDDEN, Y.size),
        "b2": as_matrix("b2", b2, 1, Y.size),
    }
    plain = helpers.Config(lr=lr, momentum=0.0)
    forward = partial(helpers.forward, activation="sigmoid", loss="squared")
    _, cache = forward(params, X)
    graph = graph_of(helpers, params, cache, Y)
    theirs = helpers.backward(params, cache, Y)

    def loss_with(name: str, matrix: Array) -> float:
        return helpers.mean_loss(forward(params | {name: matrix}, X)[1], Y)

    grads, nudged, agrees = {}, {}, True
    for name, p in params.items():
        found = [graph.gradients[written(name, *index)] for index in np.ndindex(p.shape)]
        grads[name] = np.reshape(found, p.shape)
        nudged[name] = gradient(partial(loss_with, name), p)
        # As far as the figure's four digits show, and the rounding of the loss allows.
        doubt = 1e-9 * (1 + graph.nodes[LOSS].value)
        agrees &= np.allclose([grads[name], theirs[name]], nudged[name], rtol=1e-4, atol=doubt)
    stepped = helpers.sgd({name: p.copy() for name, p in params.items()}, theirs, lr, plain, {})
    loss_after = helpers.mean_loss(forward(stepped, X)[1], Y)
    return Worked(graph, lr, params, grads, nudged, stepped, loss_after, agrees)


def graph_of(helpers: Any, params: Params, cache: Cache, Y: Array) -> Graph:
    _, slope = helpers.ACTIVATIONS["sigmoid"]
    nodes = {f"a0[{i}]": Node(value) for i, value in enumerate(cache["a0"][0])}
    for k in (1, 2):
        for j, column in enumerate(params[f"W{k}"].T):
            z, a, bias = (f"{letter}{k}[{j}]" for letter in "zab")
            nodes[bias] = Node(params[f"b{k}"][0, j])
            inputs: list[str] = []
            slopes = {bias: Slope(1, "1")}
            for i in reversed(range(len(column))):  # so that they come back in their own order
                weight, source = written(f"W{k}", i, j), f"a{k - 1}[{i}]"
                nodes[weight] = Node(column[i])
                inputs[:0] = [weight, source]
                slopes[weight] = Slope(nodes[source].value, source)
                if k > 1:
                    slopes[source] = Slope(column[i], weight)
            formula = " + ".join([*("{} × {}" for _ in column), "{}"])
            nodes[z] = Node(cache[f"z{k}"][0, j], "Σ", (*inputs, bias), slopes, formula)
            output = cache[f"a{k}"][0, j]
            nodes[a] = squashed(z, a, output, slope(output))
    inputs, slopes = [], {}
    for j, target in enumerate(Y[0]):
        a, y = f"a2[{j}]", f"y[{j}]"
        nodes[y] = Node(target)
        inputs += [a, y]
        slopes[a] = Slope(nodes[a].value - target, f"({a} − {y})")
    formula = " + ".join("½({} − {})²" for _ in slopes)
    nodes[LOSS] = Node(helpers.mean_loss(cache, Y), LOSS, tuple(inputs), slopes, formula)
    return Graph(nodes)


def as_numbers(name: str, typed: ArrayLike) -> Array:
    message = tr(
        "{name} is {typed!r}. Give finite numbers only, in lists of equal length.",
        name=name,
        typed=typed,
    )
    try:
        numbers = np.array(typed, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(message) from None
    if not np.isfinite(numbers).all():
        raise ValueError(message)
    return numbers


def as_row(name: str, typed: ArrayLike, most: int) -> Array:
    numbers = as_numbers(name, typed)
    if numbers.squeeze().ndim > 1 or not 1 <= numbers.size <= most:
        raise ValueError(
            tr(
                "{name} is {typed!r}. Give one list of 1 to {most} numbers: the graph has room "
                "for one sample and no more units.",
                name=name,
                typed=typed,
                most=most,
            )
        )
    return numbers.reshape(1, -1)


def as_matrix(name: str, typed: ArrayLike, rows: int, columns: int) -> Array:
    """A single row or column may be typed as a plain list."""
    numbers, like = as_numbers(name, typed), np.full((rows, columns), 0.5)
    if numbers.squeeze().shape == like.squeeze().shape:
        return numbers.reshape(rows, columns)
    if name[0] == "b":
        message = tr(
            "{name} is {typed!r}. Give one bias for each unit of its layer, as in {like}.",
            name=name,
            typed=typed,
            like=like[0].tolist(),
        )
    else:
        message = tr(
            "{name} is {typed!r}, but this layer is {rows} in and {columns} out. Give one list for "
            "each unit that feeds it, with the weights that leave that unit, as in {like}.",
            name=name,
            typed=typed,
            rows=rows,
            columns=columns,
            like=like.tolist(),
        )
    raise ValueError(message)
