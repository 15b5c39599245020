"""Mark what a student writes: a step's function, or a number worked by hand."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from types import FunctionType
from typing import Any

import numpy as np
from IPython.display import display

from bplab.gradients import sources
from bplab.gradients.faults import Fault
from bplab.gradients.sources import StandIn
from bplab.gradients.steps import EXERCISES, STEPS, Step
from bplab.language import later, listed, tr
from bplab.show.display import Bundle, joined, say

EVERY_STEP = STEPS | EXERCISES
BLANKS = {"blank", "no_return", "no_number"}
BY_HAND = 3e-4  # what rounding a dozen numbers to four decimals can add up to
VERDICTS = {
    "right": later("{title}: right."),
    "wrong": later("{title}: not right yet."),
    "unanswered": later("{title}: not answered."),
}


@dataclass(frozen=True)
class Mark:
    name: str | None  # of the step; None for a number worked by hand
    faults: list[Fault]  # the cause comes first

    @property
    def code(self) -> str:
        return self.faults[0].code if self.faults else "right"

    @property
    def verdict(self) -> str:
        if self.code in BLANKS:
            return "unanswered"
        return "wrong" if self.faults else "right"

    def __bool__(self) -> bool:
        return not self.faults

    def __str__(self) -> str:
        title = EVERY_STEP[self.name].title if self.name else tr("Worked by hand")
        reasons = [] if self.code == "blank" else self.faults
        return joined(tr(VERDICTS[self.verdict], title=title), *reasons)

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return say(self)._repr_mimebundle_()


def step(function: Callable) -> Callable:
    """Mark the function by its name, and show the verdict. Until it is right, ours stands in."""
    name = function.__name__
    verdict, task = mark(name, function), EVERY_STEP[name]
    if verdict or task.ours is None:
        display(verdict)
        return function
    display(say(verdict, tr("Until it is right, the notebook goes on with ours.")))
    return StandIn(name, task.arguments, task.ours, function)


def marks(namespace: dict[str, Any], names: Iterable[str] = STEPS) -> dict[str, Mark]:
    """The marks of a notebook's functions as they stand now: `marks(globals())`."""
    return {name: mark(name, namespace.get(name)) for name in names}


def mark(name: str, function: Any) -> Mark:
    """The mark of the student's own function, even if a stand-in has taken its name."""
    if name not in EVERY_STEP:
        raise ValueError(
            tr(
                "No step is called {name}. The steps are {names}.",
                name=name,
                names=listed(EVERY_STEP),
            )
        )
    if isinstance(function, StandIn):
        function = function.answer
    if not callable(function):
        return Mark(name, [Fault("blank")])
    if isinstance(function, FunctionType):
        function = as_defined(name, function)
    faults = try_out(EVERY_STEP[name], function)
    if faults and faults[0].code in BLANKS:
        return Mark(name, faults[:1])
    order = [*EVERY_STEP]
    library = sources.borrowed_from(function, order[: order.index(name)])
    if faults and isinstance(function, FunctionType):
        if names := sources.variables(function):
            return Mark(name, [Fault("global", names=names), *faults])
        if names := sources.unused_arguments(function):
            faults.append(Fault("unused", names=names))
    return Mark(name, [Fault("borrowed", library=library)] if library else faults)


def as_defined(name: str, function: FunctionType) -> FunctionType:
    """A copy whose name means itself. To a decorator, the name still means the last attempt."""
    if function.__name__ != name:
        return function
    names = dict(function.__globals__)
    copy = FunctionType(function.__code__, names, name, function.__defaults__, function.__closure__)
    copy.__kwdefaults__, copy.__module__ = function.__kwdefaults__, function.__module__
    names[name] = copy
    return copy


def try_out(task: Step, function: Callable) -> list[Fault]:
    changed = set()

    def watched(*arguments: Any) -> Any:
        before = deepcopy(arguments)
        result = function(*arguments)
        for name, old, new in zip(task.arguments, before, arguments):
            if not is_unchanged(old, new):
                changed.add(name)
        return result

    faults = task.faults_of(watched)
    return [Fault("changed", names=sorted(changed))] if changed else faults


def is_unchanged(old: Any, new: Any) -> bool:
    if isinstance(old, dict):
        return all(key in new and is_unchanged(old[key], new[key]) for key in old)
    return not isinstance(old, np.ndarray) or np.array_equal(old, new)


def by_hand(typed: Any, truth: float) -> Mark:
    """Mark a number that was worked from values printed to four decimals."""
    allowed = BY_HAND * max(1, abs(truth))
    if typed is ... or typed is None:
        code = "no_number"
    elif not isinstance(typed, Real) or isinstance(typed, bool):
        code = "type_number"
    elif typed == truth and abs(truth - round(truth, 10)) > 1e-14:
        code = "copied"
    elif abs(float(typed) - truth) <= allowed:
        return Mark(None, [])
    elif abs(float(typed) + truth) <= allowed:
        code = "hand_sign"
    elif abs(float(typed) - truth) <= 20 * allowed:
        code = "hand_close"
    else:
        code = "hand_off"
    return Mark(None, [Fault(code)])
