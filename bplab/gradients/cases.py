"""The examples on which each step is tried, each with its truth and its usual slips."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import special
from sklearn.preprocessing import MinMaxScaler

from bplab.arrays import Array, Params
from bplab.gradients import reference, slips
from bplab.gradients.compare import Suspects
from bplab.gradients.differences import gradient, unit_slopes
from bplab.gradients.faults import Fault

# Rows, inputs, hidden units and classes. Squares come last: they hide a missing transpose.
BATCHES = [(7, 4, 8, 3), (11, 6, 5, 2), (1, 2, 6, 5), (3, 3, 3, 3)]
FLOWERS = [(1, *sizes) for _, *sizes in BATCHES]


@dataclass(frozen=True)
class Case:
    arguments: tuple
    truth: dict[str, Any]
    suspects: Suspects = ()
    rows: int = 1
    tolerance: float = 1e-8
    cause: Fault | None = None  # of any failure here, given that the earlier cases passed


def coded(name: str, **guesses: Any) -> Suspects:
    return [(Fault(code, name=name), {name: guess}) for code, guess in guesses.items()]


def under(name: str, guesses: slips.Guesses) -> Suspects:
    return ((fault, {name: guess}) for fault, guess in guesses)


def examples(shapes: list) -> Iterator[tuple[Params, dict[str, Array], Array]]:
    for shape in shapes:
        params, X, Y = reference.example(*shape)
        yield params, reference.forward(params, X)[1], Y


def scale() -> Iterator[Case]:
    for params, cache, _ in examples(BATCHES):
        units = np.logspace(-3, 1, cache["a0"].shape[1])
        x, seen = (3 + cache["a0"]) * units, (3 + params["W1"].T) * units
        low, high = seen.min(axis=0), seen.max(axis=0)
        suspects = coded(
            "x",
            no_shift=x / (high - low),
            not_span=(x - low) / high,
            no_division=x - low,
            brackets=x - low / (high - low),
            own_range=MinMaxScaler().fit_transform(x),
        )
        suspects = [*suspects, *coded("x", brackets=(x - low) / high - low)]
        suspects += coded("x", brackets=x - low / high - low)
        yield Case((x, low, high), {"x": MinMaxScaler().fit(seen).transform(x)}, suspects)


def sigmoid() -> Iterator[Case]:
    def suspects(z: Array) -> Suspects:
        e = np.exp(-z)
        yield from coded(
            "a", exp_sign=special.expit(-z), brackets=1 + e, denominator_sign=1 / (1 - e)
        )
        for activation, (function, _) in slips.shipped_activations().items():
            yield Fault("other_function", activation=activation), {"a": function(z)}

    for spread, (_, cache, _) in enumerate(examples(BATCHES), start=1):
        z = spread * cache["z1"]
        yield Case((z,), {"a": special.expit(z)}, suspects(z))


def softmax() -> Iterator[Case]:
    scores = [cache["z2"] for _, cache, _ in examples(BATCHES)]
    for z in scores:
        shifted = z - z.max(axis=1, keepdims=True)
        suspects = [*coded("a", exp_sign=reference.softmax(-z), output_sigmoid=special.expit(z))]
        for each in (z, shifted):
            suspects += coded(
                "a",
                by_column=special.softmax(each, axis=0),
                whole_matrix=special.softmax(each),
                no_exp=each / each.sum(axis=1, keepdims=True),
                no_division=np.exp(each),
            )
        yield Case((z,), {"a": reference.softmax(z)}, suspects)
    z = scores[0] + np.resize([1000, 0, -1000], (len(scores[0]), 1))
    z[1, 0] = 1000
    yield Case((z,), {"a": reference.softmax(z)}, cause=Fault("overflow"))


def forward() -> Iterator[Case]:
    for params, cache, _ in examples(BATCHES):
        a0, z1, _, z2, _ = cache.values()
        suspects = [
            *coded("z1", no_bias=z1 - params["b1"]),
            *coded("a1", not_activated=z1),
            (Fault("other_function", activation="softmax"), {"a1": reference.softmax(z1)}),
            *coded("z2", no_bias=z2 - params["b2"], input_is_z=z1 @ params["W2"] + params["b2"]),
            *coded("a2", not_activated=z2, output_sigmoid=special.expit(z2)),
        ]
        yield Case((params, a0), cache | {"output": cache["a2"]}, suspects)


def cross_entropy() -> Iterator[Case]:
    for _, cache, Y in examples(BATCHES):
        a = reference.softmax(cache["z2"] / 2)  # mild, so that log(a + 1e-8) passes
        loss = reference.cross_entropy(a, Y)
        suspects = [
            *coded("loss", every_entry=loss / Y.shape[1], no_log=(a * Y).sum() / len(Y)),
            *coded("loss", every_class=reference.cross_entropy(a, np.ones_like(Y))),
            *coded("loss", binary=loss + reference.cross_entropy(1 - a, 1 - Y)),
            *[(Fault("log_base", base=base), {"loss": loss / np.log(base)}) for base in (2, 10)],
        ]
        yield Case((a, Y), {"loss": loss}, suspects, len(Y), tolerance=1e-6)


def output_error() -> Iterator[Case]:
    def loss(z: Array, y: Array) -> float:
        return reference.cross_entropy(reference.softmax(z), y)

    for _, cache, y in examples(FLOWERS):
        z = cache["z2"]
        suspects = under("delta2", slips.output_slips("delta2", z, reference.softmax, y))
        yield Case((cache["a2"], y), {"delta2": gradient(partial(loss, y=y), z)}, suspects)


def layer_gradients(dW: str, db: str, shapes: list) -> Iterator[Case]:
    def case(a: Array, delta: Array, W: Array, b: Array) -> Case:
        def loss(W: Array, b: Array) -> float:  # one whose error at this layer is delta
            return ((a @ W + b) * delta).sum() / len(a)

        truth = {dW: gradient(partial(loss, b=b), W), db: gradient(partial(loss, W), b)}
        return Case((a, delta), truth, slips.layer_slips(dW, db, a, delta), len(a))

    for params, cache, _ in examples(shapes):
        yield case(cache["a0"], cache["z1"], params["W1"], params["b1"])


def hidden_error(name: str, function: Callable, shapes: list) -> Iterator[Case]:
    def case(above: Array, W: Array, z: Array) -> Case:
        truth = gradient(lambda z: (function(z) @ W * above).sum(), z)
        guesses = slips.hidden_slips(name, above, W, z, function, slips.shipped_activations)
        return Case((above, W, function(z)), {name: truth}, under(name, guesses), len(z))

    for params, cache, _ in examples(shapes):
        yield case(cache["z2"], params["W2"], cache["z1"])


def tanh_slope() -> Iterator[Case]:
    for _, cache, _ in examples(BATCHES):
        z = cache["z1"]
        suspects = under("slope", slips.slope_slips("slope", z, np.tanh, slips.shipped_activations))
        yield Case((np.tanh(z),), {"slope": unit_slopes(np.tanh, z)}, suspects)


def update() -> Iterator[Case]:
    for lr, (params, _, _) in zip([0.3, 0.02, 1.7, 0.1], examples(BATCHES)):
        # In another order, so that gradients must be looked up by name.
        grads = {name: np.cos(3 * params[name]) for name in reversed(params)}
        suspects: list[tuple[Fault, Params]] = []
        for name, p in params.items():
            g = grads[name]
            suspects += coded(
                name, uphill=p + lr * g, no_rate=p - g, step_only=-lr * g, not_updated=p
            )
            for rate in (0.001, 0.01, 0.05, 0.1, 0.5):
                suspects.append((Fault("typed_rate", rate=rate, lr=lr), {name: p - rate * g}))
        truth = {name: p - lr * grads[name] for name, p in params.items()}
        yield Case((params, grads, lr), truth, suspects)
