"""A worksheet's kernel: whatever becomes of a blank's cell, the notebook can go on.

`@step` covers a function that is wrong. This covers a cell that is empty, fails, or lacks `@step`.
"""

import re
from collections.abc import Iterable
from copy import copy
from functools import cache
from typing import Any

from IPython import get_ipython
from IPython.core.error import InputRejected
from IPython.display import display

from bplab.gradients import EXERCISES, STEPS, Mark
from bplab.gradients.marking import EVERY_STEP
from bplab.gradients.sources import StandIn
from bplab.language import tr
from bplab.notebooks import marked
from bplab.notebooks.marked import BY_HAND
from bplab.show import standing, tell
from bplab.show.display import Table, Text, say
from bplab.training import Model

DOTS_LEFT = re.compile(r"^( +)return \.\.\. *\n\s*^\1[^\s#]", re.MULTILINE)


def start() -> None:
    """Forget the last run's answers. Ours stands in for each step until its cell has run."""
    blanks = _blanks()
    for name in blanks.held:
        blanks.variables.pop(name, None)
    blanks.held.clear()
    blanks.expect([*STEPS, *BY_HAND])


def start_exercises() -> None:
    _blanks().expect(EXERCISES)


def numbers(name: str) -> Table:
    """What a result is to be worked from."""
    return standing.unit(name, marked.unit(name, _blanks().variables["CONFIG"].seed))


def check(name: str) -> Text:
    """The verdict on a result worked by hand."""
    return say(_blanks().marks([name])[name])


def recipe(model: Model, main: Any) -> Text:
    """`tell.recipe`, and whose code it was. A step that is mended later has trained nothing."""
    blanks = _blanks()
    if model is not blanks.model:
        blanks.model = model
        blanks.stood_in = [name for name in STEPS if isinstance(blanks.held[name], StandIn)]
    unsigned = copy(model)
    unsigned.by_notebook = False  # or it would credit "the code in this notebook"
    return say(tell.recipe(unsigned, main), standing.trainer(model.by_notebook, blanks.stood_in))


def summary(seed: int, student_number: object) -> None:
    marks = _blanks().marks(_blanks().held)
    tally = say(standing.tally(marks), standing.shared_seed(seed, student_number))
    display(tally, standing.table(marks))


class _Blanks:
    def __init__(self, shell: Any) -> None:
        self.variables: dict[str, Any] = shell.user_ns
        self.held: dict[str, Any] = {}  # what each blank's name meant after the last cell
        self.model: Model | None = None
        self.stood_in: list[str] = []  # when that model was trained
        shell.events.register("post_run_cell", self.after)

    def expect(self, names: Iterable[str]) -> None:
        for name in names:
            self._set_aside(name, None)

    def marks(self, names: Iterable[str]) -> dict[str, Mark]:
        return marked.marks(self.variables, names)

    def after(self, result: Any) -> None:
        if result is None or isinstance(result.error_before_exec, InputRejected):
            return
        if DOTS_LEFT.search(result.info.raw_cell):
            display(say(tr("Delete the line “return ...”: the lines after it never run.")))
        source, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
        for name, before in self.held.items():
            if name not in self.variables:  # as after %reset
                self._set_aside(name, None)
            elif self.variables[name] is not before:
                self._take(name, source)
            elif error and re.search(rf"^\s*(def\s+{name}\b|{name}\s*=)", source, re.MULTILINE):
                self._set_aside(name, error)
                display(standing.failed(name))

    def _take(self, name: str, source: str) -> None:
        answer = self.variables[name]
        if name in BY_HAND or isinstance(answer, StandIn):
            self.held[name] = answer
        elif not callable(answer):
            self.variables[name] = self.held[name]
            display(say(tr("{name} is a step, and stays one. Rename your variable.", name=name)))
        elif re.search(rf"^@step\s+def\s+{name}\b", source, re.MULTILINE):
            self.held[name] = answer
        elif verdict := self.marks([name])[name]:
            self.held[name] = answer
            display(verdict)
        else:
            self._set_aside(name, answer)
            display(say(verdict, standing.goes_on(name)))

    def _set_aside(self, name: str, answer: Any) -> None:
        """Keep the answer to be marked, behind our function if later cells need one."""
        if (task := EVERY_STEP.get(name)) and task.ours:
            answer = StandIn(name, task.arguments, task.ours, answer)
        self.variables[name] = self.held[name] = answer


@cache
def _blanks() -> _Blanks:
    return _Blanks(get_ipython())
