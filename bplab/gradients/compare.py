"""The one checker: hold an answer against the truth, and see which slip would give that answer."""

import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from bplab.arrays import Array, Params
from bplab.gradients.differences import Truth, relative_error
from bplab.gradients.faults import Fault

Suspects = Iterable[tuple[Fault, Params]]  # a slip, and the arrays that it would give


def attempt(function: Callable, *arguments: Any) -> tuple[Any, list[Fault]]:
    """The function's result on copies of the arguments, or why there is none."""
    try:
        with np.errstate(all="ignore"):
            result = function(*deepcopy(arguments))
    except Exception as error:
        return None, explain_error(error)
    if result is None:
        return None, [Fault("no_return")]
    if result is ... or (isinstance(result, tuple) and all(part is ... for part in result)):
        return None, [Fault("blank")]
    return result, []


def explain_error(error: Exception) -> list[Fault]:
    # NumPy and Python tell these errors apart by their text alone, which is never translated.
    if isinstance(error, NotImplementedError) or "'ellipsis'" in str(error):
        return [Fault("blank")]
    lines = [
        frame.line
        for frame in traceback.extract_tb(error.__traceback__)
        if "site-packages" not in frame.filename
        and Path(frame.filename).parent != Path(__file__).parent
        and frame.line
    ]
    text = f"{type(error).__name__}: {error}".strip()
    raised = (
        Fault("raised_at", line=lines[-1], error=text) if lines else Fault("raised", error=text)
    )
    if any(word in str(error) for word in ("matmul", "broadcast", "not aligned")):
        return [Fault("misfit"), raised]
    return [raised]


def lacks_keys(result: Any, keys: Iterable[str]) -> list[Fault]:
    keys = [*keys]
    if not isinstance(result, dict):
        return [Fault("not_dict", kind=type(result).__name__, keys=keys)]
    if not result:
        return [Fault("blank")]
    if not set(keys) <= set(result):
        return [Fault("keys", found=[*result], keys=keys)]
    return []


def malformed(name: str, given: Any, needed: tuple[int, ...], rows: int = 1) -> Fault | None:
    """What is wrong with an array before its values are even looked at."""
    if given is None or given is ...:
        return Fault("blank_part", name=name)
    numeric = np.ndarray | np.number | float | int
    if not isinstance(given, numeric) or np.asarray(given).dtype.kind not in "fiu":
        return Fault("not_array" if needed else "not_number", name=name, kind=type(given).__name__)
    shape = np.shape(given)
    if shape == needed:
        return None if np.isfinite(given).all() else Fault("not_finite", name=name)
    codes = {needed[::-1]: "transposed_shape"}
    if not needed:
        codes |= {shape: "not_number", (rows,): "by_row"}
    elif name.startswith("db"):
        codes |= dict.fromkeys([(), (1, 1), (rows,), (rows, 1), (1, rows)], "wrong_axis")
        codes[rows, needed[-1]] = "by_row"
        codes |= {needed[-1:]: "keepdims", (1, *needed): "extra_axis"}
    return Fault(codes.get(shape, "shape"), name=name, shape=shape, needed=needed)


def is_off(given: Any, truth: Truth) -> bool:
    return bool(malformed("", given, truth.value.shape) or truth.excess(given).any())


def compare(
    given: dict[str, Any],
    truth: dict[str, Truth],
    suspects: Suspects = (),
    rows: int = 1,
    otherwise: Fault | None = None,
) -> list[Fault]:
    """Nothing if all is right. Or else the slip, `otherwise` if none fits, and the worst entry."""
    off = [name for name in truth if is_off(given.get(name), truth[name])]
    if not off:
        return []
    first = off[0]
    for name in off:
        if fault := malformed(name, given.get(name), truth[name].value.shape, rows):
            return [fault]
    known = []
    with suppress(Exception), np.errstate(all="ignore"):  # making a slip runs the student's code
        for suspect in suspects:
            known.append(suspect)
    slip = name_slip(off, given, truth, known, rows) or name_slip(
        [first], given, truth, known, rows
    )
    if not slip and otherwise:
        slip = [otherwise]
    return [*slip, worst_entry(first, np.asarray(given[first]), truth[first])]


def worst_entry(name: str, given: Array, truth: Truth) -> Fault:
    index = np.unravel_index(truth.excess(given).argmax(), given.shape)
    found, due = float(given[index]), float(truth.value[index])
    facts = {"given": found, "truth": due, "gap": abs(found - due)}
    if not index:
        return Fault("value", **facts)
    return Fault("entry", entry=f"{name}{[int(i) for i in index]}", **facts)


@np.errstate(all="ignore")
def name_slip(
    names: list[str], given: Params, truth: dict[str, Truth], suspects: Suspects, rows: int
) -> list[Fault]:
    """The one slip that explains all these arrays, perhaps along with a factor."""

    def joined(arrays: Params) -> Array:
        return np.concatenate([np.asarray(arrays[name])[truth[name].sharp] for name in names])

    def fits(guess: Params) -> bool:
        return all(
            name in guess and np.shape(guess[name]) == np.shape(given[name]) for name in names
        )

    if not any(np.any(given[name]) for name in names):
        return [Fault("zeros", names=names)]
    found, right = joined(given), {name: truth[name].value for name in names}
    if not found.size:
        return []
    candidates: list[tuple[list[Fault], Array]] = [([], joined(right))]
    for slip, guess in chain(suspects, roundings(right)):
        # A slip that would do no harm on this example cannot be the cause.
        if fits(guess) and relative_error(joined(guess), joined(right)) > 1e-6:
            candidates.append(([slip], joined(guess)))
    # A slip alone is likelier than one with a sign or the batch size, and that than any factor.
    for usual in ([1], [-1, rows, -rows, 1 / rows, -1 / rows], None):
        for slips, array in candidates:
            factor = best_factor(found, array)
            # Between one or two numbers there is always some factor.
            is_likely = np.isclose(factor, usual).any() if usual else found.size > 2
            if is_likely and relative_error(found, factor * array) < 1e-6:
                return slips + explain_factor(factor, rows, names) or [Fault("close", names=names)]
    return [Fault("close", names=names)] if relative_error(found, joined(right)) < 1e-4 else []


def roundings(right: Params) -> Iterator[tuple[Fault, Params]]:
    for digits in range(2, 7):
        for name, value in right.items():
            yield Fault("rounded", name=name, digits=digits), {name: value.round(digits)}


def best_factor(given: Array, guess: Array) -> float:
    return float(np.vdot(given, guess) / (np.vdot(guess, guess) or np.inf))


def explain_factor(factor: float, rows: int, names: list[str]) -> list[Fault]:
    sign = [Fault("sign", names=names)] if factor < 0 else []
    size = abs(factor)
    if np.isclose(size, 1):
        return sign
    if np.isclose(size, rows):
        return [*sign, Fault("summed", names=names, rows=rows)]
    if np.isclose(size, 1 / rows):
        return [*sign, Fault("divided", names=names, rows=rows)]
    if is_whole(rows / size) and not is_whole(size) and not is_whole(1 / size):
        return [*sign, Fault("typed_rows", names=names, rows=rows, typed=round(rows / size))]
    return [*sign, Fault("factor", names=names, factor=size)]


def is_whole(number: float) -> bool:
    return bool(np.isclose(number, round(number)))
