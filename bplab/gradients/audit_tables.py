"""Check the tables of helpers.py. Any line must hold together, and a known name must be earned."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import special, stats
from sklearn import preprocessing

from bplab.gradients import reference
from bplab.gradients.agreement import Disagreement, looking_at, require
from bplab.gradients.compare import malformed
from bplab.gradients.differences import gradient, unit_slopes
from bplab.gradients.draws import follows_its_seed, is_drawn_from, uniform
from bplab.gradients.faults import Fault
from bplab.training import Math

# What the notebook's text means by each name. These are no list of the choices: a table may have
# more lines or fewer.
FUNCTIONS: dict[str, Callable] = {
    "sigmoid": special.expit,
    "softmax": reference.softmax,
    "log_softmax": partial(special.log_softmax, axis=-1),
    "tanh": np.tanh,
    "relu": partial(np.clip, a_min=0, a_max=None),
}
LOSSES: dict[str, tuple[Callable, Callable]] = {
    "cross_entropy": (reference.softmax, lambda z, y: -y * special.log_softmax(z, axis=-1)),
    "squared": (
        special.expit,
        lambda z, y: special.huber(1, special.expit(z) - y),
    ),  # half a square
}
SPREADS: dict[str, Callable] = {
    "xavier": lambda shape: uniform(reference.xavier_limit(*shape)),
    "he": lambda shape: stats.norm(0, np.sqrt(2 / shape[0])),
    "tiny": lambda shape: stats.norm(0, 0.01),
    "huge": lambda shape: stats.norm(0, 10),
}
SCALERS: dict[str, Callable] = {
    "minmax": preprocessing.minmax_scale,
    "zscore": preprocessing.scale,
    "none": np.asarray,
}

SCORES = np.random.default_rng(0).normal(0, 2, (12, 4))
EXTREMES = SCORES + np.resize([1000, 0, -1000, 30], (len(SCORES), 1))
TARGETS = np.eye(4)[np.arange(len(SCORES)) % 4]


def check(math: Math) -> None:
    for name in FUNCTIONS:
        if hasattr(math, name):
            with looking_at(f"helpers.{name}") as where:
                check_meaning(name, getattr(math, name), where)
    checks: dict[str, Callable] = {
        "ACTIVATIONS": check_activation,
        "LOSSES": check_loss,
        "INITS": check_init,
        "SCALINGS": check_scaling,
    }
    for table, check_line in checks.items():
        for name, line in getattr(math, table).items():
            with looking_at(f'helpers.{table}["{name}"]') as where:
                check_line(name, line, where)
    check_lookups(math)
    check_init_params(math)


def check_meaning(name: str, function: Callable, where: str) -> None:
    for z in (SCORES, EXTREMES):
        require(
            {"a": function(z.copy())}, {"a": FUNCTIONS[name](z)}, Fault("misnamed", where=where)
        )


def check_activation(name: str, line: tuple[Callable, Callable], where: str) -> None:
    function, slope = line
    if name in FUNCTIONS:
        check_meaning(name, function, where)
    given = slope(function(SCORES.copy())) * np.ones_like(
        SCORES
    )  # a constant slope may be a number
    due = unit_slopes(function, SCORES)
    require({"slope": given}, {"slope": due}, Fault("slope", where=where), tolerance=1e-6)


def check_loss(name: str, line: tuple[Callable, Callable, Callable], where: str) -> None:
    function, parts, error = line
    if name in LOSSES:
        due_function, due_parts = LOSSES[name]
        for z in (SCORES, EXTREMES):
            given = {"a": function(z), "loss": parts(z, function(z), TARGETS)}
            due = {"a": due_function(z), "loss": due_parts(z, TARGETS)}
            require(given, due, Fault("misnamed", where=where))
    measured = gradient(lambda z: parts(z, function(z), TARGETS).sum(), SCORES)
    delta = error(function(SCORES), TARGETS)
    require({"δ": delta}, {"δ": measured}, Fault("loss_error", where=where), tolerance=1e-6)


def check_init(name: str, draw: Callable, where: str) -> None:
    for shape in [(60, 200), (150, 40)]:
        W, again = (draw(np.random.default_rng(0), shape) for _ in range(2))
        if fault := malformed("W", W, shape):
            raise Disagreement(Fault("result", where=where), fault)
        if not np.array_equal(W, again):
            raise Disagreement(Fault("unseeded", where=where))
        if name == "zeros":
            require({"W": W}, {"W": np.zeros(shape)}, Fault("misnamed", where=where))
        if name in SPREADS:
            check_spread(draw, W, SPREADS[name](shape), where)


def check_spread(draw: Callable, W: Any, due: Any, where: str) -> None:
    if not is_drawn_from(W, due):
        facts = {"shape": W.shape, "mean": W.mean(), "given": W.std(), "truth": due.std()}
        raise Disagreement(Fault("spread", where=where, kind=due.dist.name, **facts))
    if not follows_its_seed(lambda seed: draw(np.random.default_rng(seed), W.shape)):
        raise Disagreement(Fault("unseeded", where=where))


def check_scaling(name: str, scaling: Callable, where: str) -> None:
    X = np.exp(SCORES / 2) * [1, 10, 0.1, 5]
    if name in SCALERS:
        X -= [0, 3, 1, 8]  # a line of the student's own need not take negative numbers
    offset, divisor = scaling(X.copy())
    scaled = (X - offset) / divisor
    if fault := malformed("X", scaled, X.shape):
        raise Disagreement(Fault("result", where=where), fault)
    if name in SCALERS:
        require({"X": scaled}, {"X": SCALERS[name](X)}, Fault("misnamed", where=where))


def check_lookups(math: Math) -> None:
    """The two small functions that the others lean on, and would be blamed for."""
    if hasattr(math, "choose"):
        with looking_at("helpers.choose") as where:
            chosen = math.choose({"a": 1, "b": 2, "c": 3}, "b", "letter")
            require(chosen, 2, Fault("result", where=where))
    if hasattr(math, "as_targets"):
        with looking_at("helpers.as_targets") as where:
            require(math.as_targets(TARGETS, SCORES), TARGETS, Fault("result", where=where))


def check_init_params(math: Math) -> None:
    sizes = (4, 6, 5, 3)
    for name, draw in math.INITS.items():
        with looking_at("helpers.init_params") as where:
            rng, due = np.random.default_rng(1), {}
            for k, shape in enumerate(pairwise(sizes), start=1):
                due[f"W{k}"], due[f"b{k}"] = draw(rng, shape), np.zeros((1, shape[1]))
            given = math.init_params(sizes, name, np.random.default_rng(1))
            require(given, due, Fault("result", where=where))
