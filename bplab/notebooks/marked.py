"""All that is marked in a notebook: the steps, two results worked by hand, and the exercises."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from nbformat import NotebookNode
from scipy.special import expit

from bplab.arrays import Array
from bplab.gradients import EXERCISES, STEPS, Mark, by_hand, mark
from bplab.gradients.faults import Fault
from bplab.gradients.sources import StandIn
from bplab.notebooks import work


@dataclass(frozen=True)
class Unit:
    """One unit, with numbers of two decimals that a student works through with a calculator."""

    values: Array  # its inputs, or the errors of the units that it feeds
    weights: Array
    own: float  # its bias, or its output
    answer: float


def _forward(rng: np.random.Generator) -> Unit:
    inputs, weights = rng.uniform(0.1, 1, 3).round(2), rng.uniform(-2, 2, 3).round(2)
    bias = round(rng.uniform(-1, 1), 2)
    return Unit(inputs, weights, bias, float(expit(inputs @ weights + bias)))


def _backward(rng: np.random.Generator) -> Unit:
    others = rng.uniform(0.1, 0.45, 2).round(2)
    errors = rng.permutation([*others, -others.sum()]).round(2)  # a2 - y sums to 0
    weights, a = rng.uniform(-5, 5, 3).round(2), round(rng.uniform(0.2, 0.8), 2)
    return Unit(errors, weights, a, float(a * (1 - a) * (weights @ errors)))


# By the variable in which the student types the answer.
BY_HAND: dict[str, Callable[[np.random.Generator], Unit]] = {
    "a1_by_hand": _forward,
    "delta1_by_hand": _backward,
}


def unit(name: str, seed: int) -> Unit:
    """It rests on the seed alone, so an answer outlasts a change of table, width or code."""
    rng = np.random.default_rng([seed, *name.encode()])
    while True:
        drawn = BY_HAND[name](rng)
        printed = np.abs([*drawn.values, *drawn.weights, drawn.own])
        # Answers crowd together near 0 and 1, where a neighbour's would more often fit.
        if 0.1 < abs(drawn.answer) < 0.9 and min(abs(printed - abs(drawn.answer))) > 0.001:
            return drawn


def is_worksheet(notebook: NotebookNode) -> bool:
    """Any one of its own cells tells, as the blanks may all be replaced by the book's cells."""
    own = {"worksheet", "blanks", "standing", *BY_HAND}
    return any(
        work.lesson_id(cell) in own or work.lesson_tags(cell) >= {"step", "exercise"}
        for cell in notebook.cells
    )


def names_in(notebook: NotebookNode) -> list[str]:
    """What this notebook asks of the student. The book's steps are ours, and do not count."""
    names = [*STEPS, *BY_HAND] if is_worksheet(notebook) else []
    kinds = [work.lesson_tags(cell) & {"exercise", "step", "by-hand"} for cell in notebook.cells]
    return [*names, *EXERCISES] if {"exercise"} in kinds else names


def marks(variables: dict[str, Any], names: Iterable[str]) -> dict[str, Mark]:
    """Mark a kernel's variables as they stand. It shows nothing and changes nothing."""
    return {name: _mark(name, variables) for name in names}


def _mark(name: str, variables: dict[str, Any]) -> Mark:
    answer = variables.get(name)
    if isinstance(answer, StandIn):
        answer = answer.answer
    if isinstance(answer, BaseException):  # what the cell gave in place of an answer
        fault = Fault("raised", error=f"{type(answer).__name__}: {answer}")
        return Mark(None if name in BY_HAND else name, [fault])
    if name not in BY_HAND:
        return mark(name, answer)
    if answer is None:  # the run may not have come as far as the settings
        return Mark(None, [Fault("no_number")])
    return by_hand(answer, unit(name, variables["CONFIG"].seed).answer)
