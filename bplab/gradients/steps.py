"""The functions that a student writes: what each is called, how it is tried, and a hint."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from bplab.gradients import cases, reference, slips, stand_ins
from bplab.gradients.cases import BATCHES, FLOWERS
from bplab.gradients.faults import Fault
from bplab.gradients.trials import as_dict, as_output_and_cache, on_cases, on_draws, on_networks
from bplab.language import later, tr

DEPTHS = [(7, 4, 6, 3), (5, 3, 5, 4, 2), (3, 2, 3, 3, 3, 4)]  # rows, then the layers


@dataclass(frozen=True)
class Step:
    arguments: tuple[str, ...]
    title_template: str
    hint_template: str
    faults_of: Callable[[Callable], list[Fault]]
    ours: Callable | None  # None if nothing later calls it

    @property
    def title(self) -> str:
        return tr(self.title_template)

    @property
    def hint(self) -> str:
        return tr(self.hint_template)


STEPS = {
    "scale": Step(
        ("x", "low", "high"),
        later("Scaling"),
        later(
            "How far is x above low, as a share of the way from low to high? low and high hold "
            "one number a column, and NumPy repeats them for every row."
        ),
        partial(on_cases, cases.scale),
        stand_ins.scale,
    ),
    "xavier": Step(
        ("n_in", "n_out", "rng"),
        later("Xavier's starting weights"),
        later(
            "Work out the limit first. rng.uniform takes a lower limit, an upper limit and a "
            "shape, which has a row for each input."
        ),
        on_draws,
        stand_ins.xavier,
    ),
    "sigmoid": Step(
        ("z",),
        later("The sigmoid"),
        later("np.exp works on a whole matrix at once. Mind the sign, and the brackets."),
        partial(on_cases, cases.sigmoid),
        expit,
    ),
    "softmax": Step(
        ("z",),
        later("Softmax"),
        later(
            "Shift each row so that its largest score is 0, and exp cannot overflow. Both max "
            "and sum work along a row with axis=1, keepdims=True."
        ),
        partial(on_cases, cases.softmax),
        reference.softmax,
    ),
    "forward": Step(
        ("params", "a0"),
        later("The forward pass"),
        later(
            "Each layer takes a matrix product, adds its bias and applies its function. The "
            "weights are in params, and the cache is a dict of a0, z1, a1, z2 and a2."
        ),
        partial(on_cases, cases.forward, unpack=as_output_and_cache),
        reference.forward,
    ),
    "cross_entropy": Step(
        ("a2", "Y"),
        later("The loss"),
        later(
            "Multiplying by a one-hot row keeps only the true class. Get one loss for each row, "
            "and then their mean."
        ),
        partial(on_cases, cases.cross_entropy),
        reference.cross_entropy,
    ),
    "output_error": Step(
        ("a2", "y"),
        later("The output error"),
        later(
            "Softmax's derivative and the logarithm's cancel. What is left is negative for the "
            "true class, whose score should rise."
        ),
        partial(on_cases, cases.output_error),
        np.subtract,
    ),
    "output_gradients": Step(
        ("a1", "delta2"),
        later("The output layer's gradients"),
        later(
            "A weight's gradient is its input times its unit's error, and a bias's input is 1. "
            "Which product of a column and a row has the shape of W2?"
        ),
        partial(on_cases, partial(cases.layer_gradients, "dW2", "db2", FLOWERS)),
        stand_ins.flower_gradients,
    ),
    "hidden_error": Step(
        ("delta2", "W2", "a1"),
        later("The hidden error"),
        later(
            "Send the output error back through the weights, so that it has the shape of a1. "
            "Then multiply, entry by entry, by the sigmoid's slope, written in terms of a1."
        ),
        partial(on_cases, partial(cases.hidden_error, "delta1", expit, FLOWERS)),
        partial(stand_ins.pass_back, "logistic"),
    ),
    "hidden_gradients": Step(
        ("a0", "delta1"),
        later("The hidden layer's gradients"),
        later("The output layer's rule holds here too. What are this layer's input and error?"),
        partial(on_cases, partial(cases.layer_gradients, "dW1", "db1", FLOWERS)),
        stand_ins.flower_gradients,
    ),
    "backward": Step(
        ("params", "cache", "Y"),
        later("The backward pass of a batch"),
        later(
            "Take the same four steps, with a row for each flower. A matrix product already sums "
            "over the rows, but the loss is their mean. Use the keys and shapes of params."
        ),
        partial(on_networks, BATCHES, expit, {}),
        stand_ins.backward,
    ),
    "update": Step(
        ("params", "grads", "lr"),
        later("The update"),
        later(
            "The gradient points uphill, and lr sets the length of the step. Build a new dict "
            "with the same keys, and leave params as it is."
        ),
        partial(on_cases, cases.update, unpack=as_dict),
        stand_ins.update,
    ),
}

EXERCISES = {
    "tanh_slope": Step(
        ("a",),
        later("The slope of tanh"),
        later("Differentiate tanh z. Wherever tanh z is left in the result, that is a."),
        partial(on_cases, cases.tanh_slope),
        partial(stand_ins.slope, "tanh"),
    ),
    "layer_gradients": Step(
        ("a", "delta"),
        later("Any layer's gradients"),
        later(
            "Input times error, averaged over the rows. dW has a row for each column of a, and "
            "db is a matrix of one row."
        ),
        partial(on_cases, partial(cases.layer_gradients, "dW", "db", BATCHES)),
        slips.layer_gradients,
    ),
    "pass_back": Step(
        ("delta", "W", "a"),
        later("Passing the error back"),
        later("This is the hidden error with another slope. The result has the shape of a."),
        partial(on_cases, partial(cases.hidden_error, "error", np.tanh, BATCHES)),
        partial(stand_ins.pass_back, "tanh"),
    ),
    "my_backward": Step(
        ("params", "cache", "Y"),
        later("A backward pass of any depth"),
        later(
            "Start with the output error. Then count the layers down: take each one's gradients, "
            "and pass the error back."
        ),
        partial(on_networks, DEPTHS, np.tanh, {"activation": "tanh", "loss": "cross_entropy"}),
        None,
    ),
}
