"""The chain rule for one row and one parameter of the hand-built network, in real numbers."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from bplab.arrays import Array, Params, layer_sizes
from bplab.gradients.differences import along, derivative
from bplab.gradients.graph import LOSS, Graph, Node, Slope, squashed, written

Parameter = tuple[str, int, int]  # such as ("W1", 2, 0)


@dataclass(frozen=True)
class Chain:
    parameter: Parameter
    graph: Graph  # only what lies between the parameter and the loss
    sizes: list[int]
    outputs: Array
    targets: Array
    measured: float  # the finite difference

    @property
    def product(self) -> float:
        return self.graph.gradients[written(*self.parameter)]


def trace(helpers: Any, params: Params, x: Array, y: Array, parameter: Parameter) -> Chain:
    """For one hidden layer of sigmoids and cross-entropy. x and y are matrices of one row."""
    forward = partial(helpers.forward, activation="sigmoid", loss="cross_entropy")
    outputs, cache = forward(params, x)
    (name, i, j), start = parameter, written(*parameter)
    k = int(name[1])
    nodes, slope = {start: Node(params[name][i, j])}, Slope(1, "1")
    if name[0] == "W":
        source = f"a{k - 1}[{i}]"
        nodes[source] = Node(cache[f"a{k - 1}"][0, i])
        slope = Slope(nodes[source].value, source)
    nodes[f"z{k}[{j}]"] = Node(cache[f"z{k}"][0, j], "Σ", tuple(nodes), {start: slope})
    reached = [j]
    if k == 1:
        a, value, reached = f"a1[{j}]", cache["a1"][0, j], [*range(y.size)]
        nodes[a] = squashed(f"z1[{j}]", a, value, helpers.ACTIVATIONS["sigmoid"][1](value))
        for c, weight in enumerate(params["W2"][j]):
            onward = {a: Slope(weight, written("W2", j, c))}
            nodes[f"z2[{c}]"] = Node(cache["z2"][0, c], "Σ", (a,), onward)
    errors = helpers.LOSSES["cross_entropy"][2](outputs, y)[0]
    slopes = {f"z2[{c}]": Slope(errors[c], f"(a2[{c}] − y[{c}])") for c in reached}
    nodes[LOSS] = Node(helpers.mean_loss(cache, y), LOSS, tuple(slopes), slopes)

    def loss_with(matrix: Array) -> float:
        return helpers.mean_loss(forward(params | {name: matrix}, x)[1], y)

    measured = derivative(along(loss_with, params[name], (i, j)))
    return Chain(parameter, Graph(nodes), layer_sizes(params), outputs[0], y[0], measured)
