"""The steps through a graph of operations, each written out in symbols and in numbers."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from bplab.gradients.graph import LOSS, Graph
from bplab.gradients.pencil import Worked
from bplab.language import tr
from bplab.show.display import Table, joined, tabulate

Piece = tuple[str, str]  # some text, and its role: "value", "slope", "gradient" or "sign"


@dataclass(frozen=True)
class Step:
    """It finds a node's value or, on the way back, its gradient."""

    node: str
    is_back: bool
    rule: list[Piece]
    numbers: list[Piece]
    result: str

    @property
    def finds(self) -> str:
        return gradient_of(self.node) if self.is_back else self.node

    def equation(self, *sides: list[Piece]) -> list[Piece]:
        role = "gradient" if self.is_back else "value"
        pieces = [(self.finds, role)]
        for side in (*sides, [(self.result, role)]):
            pieces += [(" = ", "sign"), *side]
        return pieces


def number(value: float, digits: int = 4) -> str:
    """To so many significant digits, with a true minus sign."""
    return f"{value:z.{digits}g}".replace("-", "−")


def factor(value: float, digits: int) -> str:
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def gradient_of(name: str) -> str:
    return f"∂{LOSS}/∂{name}"


def plain(pieces: list[Piece]) -> str:
    return "".join(text for text, _ in pieces)


def step_forward(graph: Graph, name: str, digits: int) -> Step:
    node = graph.nodes[name]
    write = factor if len(node.inputs) > 1 else number
    numbers = node.formula.format(*(write(graph.nodes[each].value, digits) for each in node.inputs))
    rule = node.formula.format(*node.inputs)
    return Step(name, False, [(rule, "value")], [(numbers, "value")], number(node.value, digits))


def step_back(graph: Graph, name: str, digits: int, drawn: Collection[str]) -> Step:
    """Paths to nodes that are not `drawn` count in the result, and are written as dots."""
    rule: list[Piece] = []
    numbers: list[Piece] = []
    paths, times, plus = graph.paths(name), (" × ", "sign"), (" + ", "sign")
    for end in filter(drawn.__contains__, paths):
        slope, arrived = paths[end], factor(graph.gradients[end], digits)
        rule += [plus, (slope.formula, "slope"), times, (gradient_of(end), "gradient")]
        numbers += [plus, (factor(slope.value, digits), "slope"), times, (arrived, "gradient")]
    rest = [] if all(end in drawn for end in paths) else [(" + …", "sign")]
    result = number(graph.gradients[name], digits)
    return Step(name, True, rule[1:] + rest, numbers[1:] + rest, result)


def every_step(graph: Graph, digits: int = 4) -> list[Step]:
    made = [name for name, node in graph.nodes.items() if node.inputs]
    return [
        *(step_forward(graph, name, digits) for name in made),
        *(step_back(graph, name, digits, graph.nodes) for name in graph.gradients),
    ]


def table(worked: Worked) -> Table:
    """Every step, to check a pencil answer against."""
    header = [tr("step"), tr("finds"), tr("rule"), tr("in numbers"), tr("result")]
    rows = [
        [
            n,
            step.finds,
            plain(step.rule) or tr("the way back starts here"),
            plain(step.numbers),
            step.result,
        ]
        for n, step in enumerate(every_step(worked.graph, 6), start=1)
    ]
    caption = tr(
        "Every step, to six digits: values going forward, then gradients coming back, each as "
        "local slope × what arrived."
    )
    return tabulate(pd.DataFrame(rows, columns=header), caption)


def updates(worked: Worked) -> Table:
    header = [tr("parameter"), tr("value"), tr("gradient"), tr("by nudging"), tr("after one step")]
    rows = [
        [name, *(number(value, 6) for value in values)]
        for name, values in worked.parameters().items()
    ]
    return tabulate(pd.DataFrame(rows, columns=header), joined(agreement(worked), outcome(worked)))


def agreement(worked: Worked) -> str:
    if worked.agrees:
        return tr("Every gradient agrees with its nudge.")
    return tr(
        "Gradients and nudges do not all agree: a slip in helpers.py, or inputs far too large."
    )


def outcome(worked: Worked) -> str:
    return tr(
        "One step at lr = {lr:g} takes the loss from {before} to {after}.",
        lr=worked.lr,
        before=number(worked.loss),
        after=number(worked.loss_after),
    )
