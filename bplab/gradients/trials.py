"""Try a step's function, and return its faults: on cases, on networks, or on its random draws."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from bplab.arrays import Array, Cache, Params
from bplab.gradients import reference
from bplab.gradients.cases import Case
from bplab.gradients.check import check_gradients
from bplab.gradients.compare import attempt, compare, lacks_keys, malformed
from bplab.gradients.differences import Truth
from bplab.gradients.draws import follows_its_seed, is_drawn_from, uniform
from bplab.gradients.faults import Fault

Unpacked = tuple[dict[str, Any], list[Fault]]


def as_values(result: Any, truth: dict[str, Any]) -> Unpacked:
    """One value, or a tuple in the order of `truth`."""
    if len(truth) == 1:
        return dict.fromkeys(truth, result), []
    form = ", ".join(truth)
    if not isinstance(result, tuple | list) or len(result) != len(truth):
        return {}, [Fault("returns", kind=type(result).__name__, form=form)]
    shapes = [getattr(part, "shape", None) for part in result]
    needed = [value.shape for value in truth.values()]
    if shapes != needed and shapes == needed[::-1]:
        return {}, [Fault("swapped", form=form)]
    return dict(zip(truth, result)), []


def as_dict(result: Any, truth: dict[str, Any]) -> Unpacked:
    return result, lacks_keys(result, truth)


def as_output_and_cache(result: Any, truth: dict[str, Any]) -> Unpacked:
    if not (isinstance(result, tuple | list) and len(result) == 2):
        return {}, [Fault("returns", kind=type(result).__name__, form="a2, cache")]
    output, cache = result
    if isinstance(output, dict):
        return {}, [Fault("swapped", form="a2, cache")]
    if faults := lacks_keys(cache, [name for name in truth if name != "output"]):
        return {}, faults
    return cache | {"output": output}, []


def on_cases(
    cases: Callable[[], Iterable[Case]], function: Callable, unpack: Callable = as_values
) -> list[Fault]:
    for case in cases():
        result, faults = attempt(function, *case.arguments)
        if not faults:
            given, faults = unpack(result, case.truth)
        if not faults:
            truth = {name: Truth.within(due, case.tolerance) for name, due in case.truth.items()}
            faults = compare(given, truth, case.suspects, case.rows)
        if faults:
            return [case.cause] if case.cause else faults
    return []


def on_networks(shapes: list, hidden: Callable, names: Cache, function: Callable) -> list[Fault]:
    """`names` are what the notebook's cache holds besides its arrays."""

    def forward(params: Params, X: Array) -> tuple[Array, Cache]:
        output, cache = reference.forward(params, X, hidden)
        return output, cache | names

    def loss(layers: int, cache: Cache, Y: Array) -> float:
        return reference.cross_entropy(cache[f"a{layers}"], Y)

    for rows, *sizes in shapes:
        example = reference.example(rows, *sizes)
        check = check_gradients(function, *example, forward, partial(loss, len(sizes) - 1))
        if not check.ok:
            return [*check.faults, Fault("on_network", sizes="-".join(map(str, sizes)))]
    return []


def on_draws(function: Callable) -> list[Fault]:
    """Any uniform draw between Xavier's limits is right, in whatever order it fills the matrix."""

    def draw(shape: tuple[int, int], seed: int) -> Any:
        return function(*shape, np.random.default_rng(seed))

    for shape in [(200, 300), (500, 40), (4, 8), (3, 1)]:
        W, faults = attempt(draw, shape, 0)
        if faults:
            return faults
        if fault := malformed("W", W, shape):
            return [fault]
        if not follows_its_seed(partial(draw, shape)):
            return [Fault("not_from_rng")]
        limit, reach = reference.xavier_limit(*shape), abs(W).max()
        if is_drawn_from(W, uniform(limit)):
            continue
        if W.min() >= 0 or W.max() <= 0:
            return [Fault("one_sided")]
        if not is_drawn_from(W, uniform(reach)):
            return [Fault("not_uniform")]
        off = Fault("limit", n_in=shape[0], n_out=shape[1], given=reach, truth=limit)
        return [Fault("no_root"), off] if np.isclose(reach, limit**2, rtol=0.01) else [off]
    return []
