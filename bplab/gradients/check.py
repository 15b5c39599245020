"""Check a backward function against finite differences, and say what is wrong with it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from bplab.arrays import Array, Forward, Loss, Params
from bplab.gradients.blame import Network, blame
from bplab.gradients.compare import attempt, is_off, lacks_keys
from bplab.gradients.differences import Truth, measure
from bplab.gradients.faults import Fault
from bplab.language import later, listed, tr
from bplab.show.display import Bundle, joined, say

RETRIED = later(
    "Those that these weights put on a kink, or too near 0 to measure, were compared at random "
    "weights."
)


@dataclass(frozen=True)
class Check:
    wrong: list[str]  # the keys whose gradient is off: all, if none could be compared
    faults: list[Fault]  # the cause comes first
    measured: Params = field(repr=False)  # the finite differences; NaN where not sampled
    retried: bool = False  # at random weights, since those given could hide a fault
    answered: bool = True  # the function gave a result to compare

    @property
    def ok(self) -> bool:
        return not self.wrong

    @property
    def code(self) -> str:
        return self.faults[0].code if self.faults else "right"

    @property
    def count(self) -> int:
        return sum(int(np.isfinite(slopes).sum()) for slopes in self.measured.values())

    @property
    def total(self) -> int:
        return sum(slopes.size for slopes in self.measured.values())

    @property
    def message(self) -> str:
        if not self.answered:
            return joined(*self.faults)
        if not self.ok:
            right = [name for name in self.measured if name not in self.wrong]
            parts = [tr("These weights hide a fault that others show.")] if self.retried else []
            parts.append(tr("Wrong: {names}.", names=listed(self.wrong)))
            if right:
                parts.append(tr("Right: {names}.", names=listed(right)))
            return joined(*parts, *self.faults)
        if self.count == self.total:
            matched = tr("All {count} gradients match their finite differences.", count=self.count)
        else:
            matched = tr(
                "A sample of {count} of the {total} gradients match their finite differences.",
                count=self.count,
                total=self.total,
            )
        return joined(matched, tr(RETRIED)) if self.retried else matched

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.message

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return say(self.message)._repr_mimebundle_()


def check_gradients(
    backward: Callable,
    params: Params,
    X: Any,
    Y: Any,
    forward: Forward,
    loss: Loss,
    sample: int | None = None,
) -> Check:
    """Compare `backward(params, cache, Y)` with the measured slopes of `loss(cache, Y)`.

    For another activation or loss, pass `functools.partial(helpers.forward, activation="relu")`.
    `sample` is the most entries to measure in each matrix.
    """
    if sample is not None and sample < 1:
        raise ValueError(tr("sample is {sample}. Give at least 1, or None.", sample=sample))
    params = {name: np.array(p, dtype=float) for name, p in params.items()}
    network = Network(params, np.asarray(X, dtype=float), np.asarray(Y, dtype=float), forward, loss)
    truth = measure_network(network, sample)
    check = judge(backward, network, truth)
    passed = [each for name, each in truth.items() if name not in check.wrong]
    if all(each.sharp[np.isfinite(each.value)].all() for each in passed):
        return check
    # On a kink, or where the gradient is about zero, a wrong answer would pass as well.
    network = replace(network, params=ordinary_weights(params, network.X))
    again = judge(backward, network, measure_network(network, sample))
    if check.ok:
        return replace(check if again.ok else again, retried=True)
    return replace(check, wrong=[name for name in params if name in check.wrong + again.wrong])


def ordinary_weights(like: Params, X: Array) -> Params:
    """Random weights small enough to saturate nothing, whatever the scale of X."""
    rng = np.random.default_rng(0)
    params = {name: rng.normal(0, 0.5 / np.sqrt(len(p)), p.shape) for name, p in like.items()}
    if "W1" in params and len(params["W1"]) == X.shape[1]:
        params["W1"] /= np.maximum(1, np.abs(X).max(axis=0))[:, None]
    return params


def measure_network(network: Network, sample: int | None) -> dict[str, Truth]:
    _, cache = network.forward(network.params, network.X)
    loss = network.loss(cache, network.Y)
    if np.ndim(loss) or not np.isfinite(loss):
        raise ValueError(
            tr("The loss must be one finite number. Look for NaN and infinity in X and params.")
        )

    def loss_and_cache(name: str, value: Array) -> Array:
        _, cache = network.forward(network.params | {name: value}, network.X)
        kept = cache.values() if isinstance(cache, dict) else []
        arrays = [each for each in kept if isinstance(each, np.ndarray)]
        return np.concatenate([network.loss(cache, network.Y), *arrays], axis=None)

    rng = np.random.default_rng(0)
    return {
        name: measure(partial(loss_and_cache, name), p, rng.permutation(p.size)[:sample])
        for name, p in network.params.items()
    }


def judge(backward: Callable, network: Network, truth: dict[str, Truth]) -> Check:
    params, measured = network.params, {name: each.value for name, each in truth.items()}
    grads, faults = attempt(backward, params, network.forward(params, network.X)[1], network.Y)
    if faults := faults or lacks_keys(grads, params):
        return Check([*params], faults, measured, answered=False)
    wrong = [name for name in params if is_off(grads[name], truth[name])]
    if wrong:
        faults = blame(network, wrong, grads, truth)
    return Check(wrong, faults, measured)
