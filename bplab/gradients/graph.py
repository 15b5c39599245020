"""One row's way to the loss as a graph of operations, with a local slope on each arrow."""

from dataclasses import dataclass, field
from functools import cached_property

LOSS = "ℓ"


@dataclass(frozen=True)
class Slope:
    """How fast a node's value changes with one of its inputs."""

    value: float
    formula: str


@dataclass(frozen=True)
class Node:
    """A number that is given, or one that an operation makes from its inputs."""

    value: float
    operation: str = ""  # its symbol
    inputs: tuple[str, ...] = ()
    slopes: dict[str, Slope] = field(default_factory=dict)  # none for the data, which stay put
    formula: str = ""  # with {} for each input


@dataclass(frozen=True)
class Graph:
    nodes: dict[str, Node]  # by name, each after its inputs, and the loss last

    def paths(self, name: str) -> dict[str, Slope]:
        """The local slope on each arrow out of a node, by the node at its end."""
        return {end: node.slopes[name] for end, node in self.nodes.items() if name in node.slopes}

    @cached_property
    def gradients(self) -> dict[str, float]:
        """From the loss back: local slope times what arrived, added over the paths."""
        found = {LOSS: 1.0}
        for name in reversed(self.nodes):
            if paths := self.paths(name):
                found[name] = sum(slope.value * found[end] for end, slope in paths.items())
        return found


def written(name: str, i: int, j: int) -> str:
    """An entry of a matrix. All but the weights have one row, which goes unsaid."""
    return f"{name}[{i}, {j}]" if name[0] == "W" else f"{name}[{j}]"


def squashed(z: str, a: str, value: float, slope: float) -> Node:
    """The node `a`, which is the sigmoid of the node `z`."""
    return Node(value, "σ", (z,), {z: Slope(slope, f"{a}(1 − {a})")}, "σ({})")
