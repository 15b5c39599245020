"""Find the slip in one layer of a network, of which only `forward` and the loss are known."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bplab.arrays import Array, Forward, Loss, Params
from bplab.gradients import slips
from bplab.gradients.compare import best_factor, compare, is_off
from bplab.gradients.differences import Truth, gradient, unit_slopes
from bplab.gradients.faults import Fault


@dataclass(frozen=True)
class Network:
    """At these weights, on these rows."""

    params: Params
    X: Array
    Y: Array
    forward: Forward
    loss: Loss

    def loss_with(self, name: str, value: Array, rows: Any = np.s_[:]) -> Any:
        return self.loss(self.forward(self.params | {name: value}, self.X[rows])[1], self.Y[rows])

    def error(self, k: int) -> Array:
        """Layer k's δ, measured row by row: nudging a bias nudges its score."""
        bias = f"b{k}"
        by_row = [partial(self.loss_with, bias, rows=[row]) for row in range(len(self.X))]
        return np.vstack([gradient(loss, self.params[bias]) for loss in by_row])

    def activate(self, k: int, z: Array) -> Array:
        """Layer k's function of any scores, which are slipped in as its biases."""
        silent = self.params | {f"W{k}": np.zeros_like(self.params[f"W{k}"])}
        biases = z.reshape(len(z), *self.params[f"b{k}"].shape)
        caches = [self.forward(silent | {f"b{k}": b}, self.X[:1])[1] for b in biases]
        return np.vstack([cache[f"a{k}"] for cache in caches])

    def activations(self) -> dict:
        """The table beside `forward`, or else the workbook's."""
        function = self.forward.func if isinstance(self.forward, partial) else self.forward
        beside = getattr(function, "__globals__", {})
        return beside.get("ACTIVATIONS") or slips.shipped_activations()

    def sums_its_loss(self) -> bool:
        name, value = next(iter(self.params.items()))
        each = [self.loss_with(name, value, [row]) for row in range(len(self.X))]
        return bool(np.isclose(self.loss_with(name, value), sum(each)))


def blame(
    network: Network, wrong: list[str], grads: Params, truth: dict[str, Truth]
) -> list[Fault]:
    """Errors flow backwards, so the fault is in the last layer that has one."""
    layers, rows = len(truth) // 2, len(network.X)
    given = {f"d{name}": grads[name] for name in truth}
    if set(truth) != {f"{kind}{k + 1}" for kind in "Wb" for k in range(layers)}:
        return compare(given, {f"d{name}": truth[name] for name in wrong}, rows=rows)
    k = max(int(name[1:]) for name in wrong)
    layer = {f"d{name}": truth[name] for name in (f"W{k}", f"b{k}")}
    off = [name for name in layer if is_off(given[name], layer[name])]
    if len(off) == 1:
        between = Fault("layer_gradient", error=f"δ{k}", name=off[0])
    elif k == layers:
        between = Fault("output_error", name=f"δ{k}")
    else:
        between = Fault("hidden_error", name=f"δ{k}", above=f"δ{k + 1}", weights=f"W{k + 1}")
    bias_shape = network.params[f"b{k}"].shape
    suspects = (
        (fault, {name: as_bias(guess, name, bias_shape) for name, guess in guesses.items()})
        for fault, guesses in layer_suspects(network, k, given[f"dW{k}"])
    )
    faults = compare(given, layer, suspects, rows, between)
    if faults[0].code == "divided" and network.sums_its_loss():
        faults[0] = Fault("summed_loss", rows=rows)
    return faults


def as_bias(guess: Array, name: str, shape: tuple[int, ...]) -> Array:
    return guess.ravel() if name.startswith("db") and len(shape) == 1 else guess


def layer_suspects(network: Network, k: int, given_dW: Array) -> Iterator[tuple[Fault, Params]]:
    _, cache = network.forward(network.params, network.X)
    layers, names, error = len(network.params) // 2, (f"dW{k}", f"db{k}"), f"δ{k}"
    a, z, delta = cache[f"a{k - 1}"], cache[f"z{k}"], network.error(k)
    function = partial(network.activate, k)
    share = len(a) if network.sums_its_loss() else 1

    def gradients(delta: Array, a: Array = a) -> Params:
        return dict(zip(names, slips.layer_gradients(a, share * delta)))

    yield from slips.layer_slips(*names, a, share * delta)
    if k > 1:
        yield Fault("input_is_z", name=names[0]), gradients(delta, cache[f"z{k - 1}"])
    for digits in range(2, 7):
        yield Fault("rounded", name=error, digits=digits), gradients(delta.round(digits))
    if k == layers:
        guesses = slips.output_slips(error, z, function, network.Y)
    else:
        above, W = network.error(k + 1), network.params[f"W{k + 1}"]
        slope, facts = unit_slopes(function, z), {"above": f"δ{k + 1}", "weights": f"W{k + 1}"}
        if k + 1 == layers:
            raw = (cache[f"a{layers}"] - network.Y) @ W.T * slope
            yield Fault("raw_error", name=error, **facts), gradients(raw)
        # An early update shifts the error along this direction, by a learning rate that we fit.
        shift = above @ slips.layer_gradients(cache[f"a{k}"], above)[0].T * slope
        rate = best_factor(gradients(delta)[names[0]] - given_dW, gradients(shift)[names[0]])
        if rate > 0 and given_dW.size > 2:
            yield Fault("updated_early", name=error, **facts), gradients(delta - rate * shift)
        guesses = slips.hidden_slips(error, above, W, z, function, network.activations)
    for fault, guess in guesses:
        # A multiple of the right error, as when the loss is scaled, is told as a factor.
        if not np.allclose(best_factor(delta, guess) * guess, delta, rtol=1e-5, atol=1e-9):
            yield fault, gradients(guess)
