"""The chain rule for one row and one parameter of the hand-built network, in real numbers."""

from dataclasses import dataclass

import numpy as np

from bplab.arrays import Array, Forward, Loss, Params
from bplab.gradients.differences import STEP

Parameter = tuple[str, int, int]  # such as ("W1", 2, 0)


@dataclass(frozen=True)
class Link:
    """One factor of the chain."""

    derivative: str
    working: str
    value: float


@dataclass(frozen=True)
class Chain:
    parameter: Parameter
    activations: list[Array]  # of each layer, the inputs first
    onward: Array  # the weights out of the parameter's unit, if it is a hidden one
    links: list[Link]  # from the loss back to the parameter
    measured: float  # the finite difference

    @property
    def product(self) -> float:
        return float(np.prod([link.value for link in self.links]))


def written(parameter: Parameter) -> str:
    name, i, j = parameter
    return f"{name}[{i}, {j}]" if name[0] == "W" else f"{name}[{j}]"


def trace(
    params: Params, x: Array, y: Array, parameter: Parameter, forward: Forward, loss: Loss
) -> Chain:
    """For one hidden layer of sigmoids and cross-entropy. x and y are matrices of one row."""
    name, i, j = parameter
    _, cache = forward(params, x)
    a = [cache[f"a{k}"][0] for k in range(3)]
    delta2, k = a[2] - y[0], int(name[1])
    out = params["W2"][j] if k == 1 else np.empty(0)
    if k == 2:
        links = [Link(f"∂ℓ/∂z2[{j}]", f"a2 − y = {a[2][j]:.4f} − {y[0, j]:g}", delta2[j])]
    else:
        unit = a[1][j]
        terms = [f"({w:.4f})({d:.4f})" for w, d in zip(out, delta2)]
        total = " + ".join(terms if len(terms) <= 3 else [*terms[:2], "…"])
        links = [
            Link(f"∂ℓ/∂a1[{j}]", f"Σ W2·δ2 = {total}", out @ delta2),
            Link(
                f"∂a1[{j}]/∂z1[{j}]", f"a1(1 − a1) = {unit:.4f} × {1 - unit:.4f}", unit * (1 - unit)
            ),
        ]
    source = (f"its input, a{k - 1}[{i}]", a[k - 1][i]) if name[0] == "W" else ("a bias's input", 1)
    links.append(Link(f"∂z{k}[{j}]/∂{written(parameter)}", *source))

    def loss_after(nudge: float) -> float:
        moved = params[name].copy()
        moved[i, j] += nudge
        return loss(forward(params | {name: moved}, x)[1], y)

    return Chain(parameter, a, out, links, (loss_after(STEP) - loss_after(-STEP)) / (2 * STEP))
