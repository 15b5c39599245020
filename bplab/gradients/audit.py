"""Check all of a student's helpers.py, each piece before the pieces that are built on it."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from types import ModuleType
from typing import Any

import numpy as np

from bplab.arrays import Array, Params, layer_sizes
from bplab.gradients import audit_tables, audit_training, reference
from bplab.gradients.agreement import Disagreement, looking_at, require
from bplab.gradients.check import RETRIED, Check, check_gradients
from bplab.gradients.faults import Fault
from bplab.language import later, tr
from bplab.show.display import Bundle, joined, say, settings
from bplab.tables.coding import Dataset
from bplab.training import Math, Model

DEPTHS = [(5, 4, 3), (7, 4, 5, 3), (1, 2, 3, 3, 4, 2)]  # rows, then the layers
ROWS = 8
MOST_GRADIENTS = 400

ALL = later(
    "Before training, all {count} gradients of the {sizes} network (activation={activation!r}, "
    "loss={loss!r}) matched their finite differences on {rows} training rows."
)
SAMPLED = later(
    "Before training, a sample of {count} of the {total} gradients of the {sizes} network "
    "(activation={activation!r}, loss={loss!r}) matched their finite differences on {rows} "
    "training rows."
)


@dataclass(frozen=True)
class Proof:
    """`count` of the configured network's `total` gradients were measured, and matched."""

    sizes: list[int]
    activation: str
    loss: str
    rows: int
    count: int
    total: int
    retried: bool  # at random weights, as in `Check`

    def __str__(self) -> str:
        facts = vars(self) | {"sizes": "-".join(map(str, self.sizes))}
        matched = tr(ALL if self.count == self.total else SAMPLED, **facts)
        return joined(matched, tr(RETRIED)) if self.retried else matched

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return say(self)._repr_mimebundle_()


def check_math(helpers: ModuleType) -> None:
    """Stop at any slip in `helpers` that small examples show."""
    math = Math(vars(helpers))
    audit_tables.check(math)
    for activation, loss, shape in product(math.ACTIVATIONS, math.LOSSES, DEPTHS):
        check_network(math, *reference.example(*shape), activation, loss, sample=3)
    audit_training.check(math)


def check_helpers(helpers: ModuleType, X: Any, y: Any, config: Any) -> Proof:
    """Stop unless the gradients of `config`'s untrained network are right, on raw rows X."""
    check_math(helpers)  # these gradients lean on the tables, and the file may have been edited
    math = Math(vars(helpers))
    data, config = Dataset.of(X, y), math.renewed(config)
    model = Model.untrained(math, data, np.arange(len(data.codes)), config, hold_out=False)
    rows = np.random.default_rng(0).permutation(len(data.codes))[:ROWS]
    params, (inputs, targets) = model.params, model.training
    is_large = sum(p.size for p in params.values()) > MOST_GRADIENTS
    sample = max(1, MOST_GRADIENTS // len(params)) if is_large else None
    kind = config.activation, config.loss
    check = check_network(math, params, inputs[rows], targets[rows], *kind, sample)
    return Proof(layer_sizes(params), *kind, len(rows), check.count, check.total, check.retried)


def check_network(
    math: Math, params: Params, X: Array, Y: Array, activation: str, loss: str, sample: int | None
) -> Check:
    forward = partial(math.forward, activation=activation, loss=loss)
    hidden_function, _ = math.ACTIVATIONS[activation]
    output_function, loss_parts, _ = math.LOSSES[loss]
    with looking_at("helpers.forward") as where:
        due_output, due = reference.forward(params, X, hidden_function, output_function)
        output, cache = forward(params, X.copy())
        require(
            cache | {"output": output}, due | {"output": due_output}, Fault("result", where=where)
        )
        for key, name in {"activation": activation, "loss": loss}.items():
            if cache.get(key, name) != name:
                raise Disagreement(Fault("not_passed_on", where=where))
    with looking_at("helpers.mean_loss") as where:
        parts = loss_parts(due[f"z{len(params) // 2}"], due_output, Y)
        require(math.mean_loss(cache, Y), parts.sum() / len(Y), Fault("result", where=where))
    with looking_at("helpers.backward") as where:
        check = check_gradients(math.backward, params, X, Y, forward, math.mean_loss, sample)
    if not check.ok:
        hidden = tuple(layer_sizes(params)[1:-1])
        kind = settings({"hidden": hidden, "activation": activation, "loss": loss})
        raise Disagreement(Fault("gradients", where=where, settings=kind), *check.faults)
    return check
