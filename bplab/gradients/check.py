"""Check a backward function against finite differences, and say what is wrong with it."""

import traceback
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bplab.arrays import Array, Forward, Loss, Params
from bplab.gradients import slips
from bplab.gradients.differences import Measured, measure_slopes
from bplab.show.display import Bundle, say

BLANK = "The function, or a step in it, was left blank."


@dataclass(frozen=True)
class Check:
    wrong: list[str]  # the keys whose gradient is off
    message: str
    measured: Params = field(default_factory=dict, repr=False)  # the finite differences

    @property
    def ok(self) -> bool:
        return not self.wrong

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.message

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return say(self.message)._repr_mimebundle_()


def check_gradients(
    backward: Callable, params: Params, X: Any, Y: Any, forward: Forward, loss: Loss
) -> Check:
    """Compare `backward(params, cache, Y)` with the measured slopes of `loss(cache, Y)`.

    For another activation or loss, pass `functools.partial(helpers.forward, activation="relu")`.
    """
    X, Y = np.asarray(X, dtype=float), np.asarray(Y, dtype=float)
    if not np.isfinite(loss(forward(params, X)[1], Y)):
        raise ValueError("The loss is not finite here. Remove NaN and infinity from X and params.")
    measured = measure_slopes(params, X, Y, forward, loss)
    check = compare(backward, params, X, Y, forward, measured)
    if check.ok and not all(slopes.is_telling for slopes in measured.values()):
        # On a kink, or where the gradient is about zero, a wrong answer would pass as well.
        params = ordinary_weights(params, X)
        again = compare(
            backward, params, X, Y, forward, measure_slopes(params, X, Y, forward, loss)
        )
        if not again.ok:
            return Check(again.wrong, f"These weights hide a fault that others show. {again}")
    return check


def ordinary_weights(like: Params, X: Array) -> Params:
    """Random weights small enough to saturate nothing, whatever the scale of X."""
    rng = np.random.default_rng(0)
    params = {name: rng.normal(0, 0.5 / np.sqrt(len(p)), p.shape) for name, p in like.items()}
    params["W1"] /= np.maximum(1, np.abs(X).max(axis=0))[:, None]
    return params


def compare(
    backward: Callable,
    params: Params,
    X: Array,
    Y: Array,
    forward: Forward,
    measured: dict[str, Measured],
) -> Check:
    _, cache = forward(params, X)
    try:
        with np.errstate(all="ignore"):
            grads = backward(*deepcopy((params, cache, Y)))
    except Exception as error:
        return Check([*params], explain_error(error))
    if not isinstance(grads, dict):
        got = BLANK if slips.is_blank(grads) else f"The function returned a {type(grads).__name__}."
        return Check([*params], f"{got} Return a dict of {', '.join(params)}.")

    malformed = {name: slips.malformed(name, grads.get(name), params, len(X)) for name in params}
    wrong = [
        name
        for name in params
        if malformed[name] or not measured[name].matches(np.asarray(grads[name]))
    ]
    slopes = {name: each.slope for name, each in measured.items()}
    if not wrong:
        count = sum(p.size for p in params.values())
        return Check([], f"All {count} gradients match their finite differences.", slopes)
    # Errors flow backwards, so the fault is in the last layer that has one.
    layer = max(int(name[1:]) for name in wrong)
    cause = (
        malformed[f"W{layer}"]
        or malformed[f"b{layer}"]
        or slips.name_slip(layer, wrong, grads, params, cache, Y)
    )
    right = [name for name in params if name not in wrong]
    verdict = f"Wrong: {', '.join(wrong)}." + (f" Right: {', '.join(right)}." if right else "")
    return Check(wrong, f"{verdict} {cause}", slopes)


def explain_error(error: Exception) -> str:
    if isinstance(error, NotImplementedError) or "'ellipsis'" in str(error):
        return BLANK
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame.line for frame in frames if "site-packages" not in frame.filename and frame.line]
    where = f" at “{own[-1]}”" if own else ""
    if any(word in str(error) for word in ("matmul", "broadcast", "not aligned")):
        return (
            f"The shapes do not fit{where}. Write each factor's shape beside it, and look for a "
            "missing or misplaced transpose, or * in place of @."
        )
    return f"The function raised {type(error).__name__}{where}: {error}"
