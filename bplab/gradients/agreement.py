"""Checks that stop the notebook, and say what differs, by how much and where to look."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from bplab.gradients.compare import compare, explain_error, lacks_keys
from bplab.gradients.differences import Truth
from bplab.gradients.faults import Fault
from bplab.show.display import joined


class Disagreement(AssertionError):
    """`where` is the code to look at. The first fault says what was being checked."""

    def __init__(self, fault: Fault, *details: Fault) -> None:
        super().__init__(fault, *details)
        self.code, self.where = fault.code, fault.facts["where"]

    def __str__(self) -> str:
        return joined(*self.args)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would only lead into the checker."""
        return [str(self)]


def agree(ours: Any, theirs: Any, where: str, tolerance: float = 1e-9) -> None:
    """Stop unless two numbers, arrays or dicts of arrays are equal. `theirs` may have more keys.

    The tolerance is a share of an array's largest entry: give 1e-5 for finite differences.
    """
    if not isinstance(ours, dict):
        ours, theirs = {"result": ours}, {"result": theirs}
    for name, value in ours.items():
        if not np.isfinite(np.asarray(value, dtype=float)).all():
            raise Disagreement(Fault("differs", where=where), Fault("not_finite", name=name))
    require(theirs, ours, Fault("differs", where=where), tolerance)


def require(given: Any, due: Any, fault: Fault, tolerance: float = 1e-9) -> None:
    if not isinstance(due, dict):
        given, due = {"result": given}, {"result": due}
    truth = {name: Truth.within(value, tolerance) for name, value in due.items()}
    details = lacks_keys(given, due) or compare(
        {name: as_array(given[name]) for name in due}, truth
    )
    if details:
        raise Disagreement(fault, *details)


def as_array(value: Any) -> Any:
    """Lists, frames and masks count as their numbers."""
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return value


@contextmanager
def looking_at(where: str) -> Iterator[str]:
    """An error in the code under test becomes a stop that points to it."""
    try:
        with np.errstate(all="ignore"):
            yield where
    except Disagreement:
        raise
    except Exception as error:
        raise Disagreement(Fault("fails", where=where), *explain_error(error)) from error
