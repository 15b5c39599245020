"""check_gradients catches and names wrong backward passes, and passes right ones."""

from functools import partial

import numpy as np
import pytest

import helpers
from bplab import check_gradients
from bplab.arrays import flatten
from bplab.gradients.reference import example

SLOPES = {name: slope for name, (_, slope) in helpers.ACTIVATIONS.items()}


def backward_with(**slips):
    """A student's backward pass with some of its steps replaced."""

    def backward(params, cache, Y):
        steps = {
            "error": lambda z, a, Y: a - Y,
            "dW": lambda a, delta: a.T @ delta / len(a),
            "db": lambda delta: delta.mean(axis=0, keepdims=True),
            "back": lambda delta, W: delta @ W.T,
            "slope": lambda z, a: SLOPES[cache["activation"]](a),
        } | slips
        layers, grads = len(params) // 2, {}
        delta = steps["error"](cache[f"z{layers}"], cache[f"a{layers}"], Y)
        for k in range(layers, 0, -1):
            a = cache[f"a{k - 1}"]
            grads[f"W{k}"], grads[f"b{k}"] = steps["dW"](a, delta), steps["db"](delta)
            if k > 1:
                delta = steps["back"](delta, params[f"W{k}"]) * steps["slope"](
                    cache[f"z{k - 1}"], a
                )
        return grads

    return backward


def check(backward, sizes=(4, 8, 3), rows=7, init="xavier", **kind):
    rng = np.random.default_rng(0)
    params = helpers.init_params(sizes, init, rng)
    X, Y = rng.normal(size=(rows, sizes[0])), np.eye(sizes[-1])[np.arange(rows) % sizes[-1]]
    forward = partial(helpers.forward, **kind)
    return check_gradients(backward, params, X, Y, forward=forward, loss=helpers.mean_loss)


def unwritten(params, cache, Y):
    raise NotImplementedError


WRONG = [
    (lambda *_: None, {}, "left blank"),
    (lambda *_: ..., {}, "left blank"),
    (unwritten, {}, "left blank"),
    (backward_with(db=lambda delta: None), {}, "left blank"),
    (backward_with(slope=lambda z, a: ...), {}, "left blank"),
    (lambda params, *_: {k: 0 * p for k, p in params.items()}, {}, "left blank"),
    (lambda *_: [1, 2], {}, "of type list"),
    (lambda params, *_: dict.fromkeys(params, "x"), {}, "is a str"),
    (lambda params, cache, Y: cache["hidden"], {}, "KeyError"),
    (backward_with(error=lambda z, a, Y: a * np.nan), {}, "NaN"),
    (backward_with(dW=lambda a, delta: delta.T @ a / len(a)), {}, "transposed"),
    (backward_with(dW=lambda a, delta: a @ delta), {}, "transpose"),
    (backward_with(back=lambda delta, W: delta @ W), {}, "transpose"),
    (backward_with(db=lambda delta: delta.mean(axis=0)), {}, "keepdims"),
    (backward_with(db=lambda delta: delta.mean(axis=1, keepdims=True)), {}, "wrong axis"),
    (backward_with(db=lambda delta: delta.mean()), {}, "wrong axis"),
    (backward_with(db=lambda delta: delta), {}, "not averaged"),
    (backward_with(dW=lambda a, delta: a.T @ delta), {}, "not averaged"),
    (backward_with(db=lambda delta: delta.sum(axis=0, keepdims=True)), {}, "not averaged"),
    (backward_with(error=lambda z, a, Y: (a - Y) / len(Y)), {}, "once too often"),
    (backward_with(error=lambda z, a, Y: Y - a), {}, "sign"),
    (backward_with(back=lambda delta, W: -delta @ W.T), {}, "sign"),
    (backward_with(error=lambda z, a, Y: 1.001 * (a - Y)), {}, "factor of 1.001"),
    (backward_with(error=lambda z, a, Y: (a - Y) * a * (1 - a)), {}, "belongs to squared error"),
    (backward_with(error=lambda z, a, Y: z - Y), {}, "starts from z"),
    (backward_with(error=lambda z, a, Y: (a - Y) ** 3), {}, "output error is wrong"),
    (backward_with(), {"loss": "squared"}, "derivative of the output layer"),
    (backward_with(slope=lambda z, a: 1), {}, "derivative is missing"),
    (backward_with(slope=lambda z, a: 1), {"activation": "relu"}, "derivative is missing"),
    (backward_with(slope=lambda z, a: z * (1 - z)), {}, "from z, not from a"),
    (backward_with(slope=lambda z, a: 1 - a**2), {}, "that of tanh"),
    (backward_with(slope=lambda z, a: a * (1 - a)), {"activation": "tanh"}, "that of sigmoid"),
    (backward_with(slope=lambda z, a: z <= 0), {"activation": "relu"}, "mask is reversed"),
    (backward_with(slope=lambda z, a: SLOPES["sigmoid"](helpers.sigmoid(a))), {}, "second time"),
    (backward_with(slope=lambda z, a: np.cos(a)), {}, "fault lies between δ"),
    (backward_with(dW=lambda a, delta: a.T**2 @ delta / len(a)), {}, "and dW"),
]


@pytest.mark.parametrize("sizes", [(4, 8, 3), (4, 6, 5, 3)])
@pytest.mark.parametrize(("backward", "kind", "named"), WRONG)
def test_a_wrong_backward_pass_is_caught_and_named(backward, kind, named, sizes):
    result = check(backward, sizes, **kind)
    assert not result.ok
    assert named in result.message


@pytest.mark.parametrize(
    ("slip", "named"),
    [
        ({"back": lambda delta, W: delta @ W}, "lack their transpose"),
        ({"dW": lambda a, delta: delta.T @ a / len(a)}, "transposed"),
        ({"db": lambda delta: delta.mean(axis=1)[None]}, "wrong axis"),
    ],
)
def test_square_matrices_hide_nothing(slip, named):
    assert named in check(backward_with(**slip), (3, 3, 3), rows=3).message


def test_only_the_gradients_that_are_off_are_listed():
    assert check(backward_with(slope=lambda z, a: 1), (4, 6, 5, 3)).wrong == [
        "W1",
        "b1",
        "W2",
        "b2",
    ]
    assert check(backward_with(dW=lambda a, delta: a.T @ delta)).wrong == ["W1", "W2"]


@pytest.mark.parametrize("activation", helpers.ACTIVATIONS)
def test_zero_weights_do_not_hide_a_fault(activation):
    result = check(backward_with(slope=lambda z, a: 2), init="zeros", activation=activation)
    assert result.wrong == ["W1", "b1"]


def test_no_false_alarm_in_500_right_passes():
    for seed in range(500):
        rng = np.random.default_rng(seed)
        sizes = (3, *rng.integers(1, 5, size=rng.integers(4)), 3)
        params = helpers.init_params(sizes, [*helpers.INITS][seed % 5], rng)
        rows = rng.choice([1, 4, 12])
        X = rng.normal(size=(rows, 3)) * rng.choice([1e-6, 1, 1, 1000, 1e9])
        X[rng.random(rows) < 0.2] = 0  # with zero biases, exactly on ReLU's kink
        forward = partial(
            helpers.forward,
            activation=[*helpers.ACTIVATIONS][seed % 3],
            loss=[*helpers.LOSSES][seed % 2],
        )
        # Targets that the network already gives leave gradients near zero.
        labels = (
            forward(params, X)[0].argmax(axis=1) if seed % 7 == 0 else rng.integers(3, size=rows)
        )
        result = check_gradients(
            helpers.backward, params, X, np.eye(3)[labels], forward, helpers.mean_loss
        )
        assert result.ok, (seed, result.message)


def test_a_function_that_edits_its_arguments_cannot_change_the_callers():
    params = helpers.init_params((2, 3, 2), "he", np.random.default_rng(0))
    X, Y, kept = np.ones((2, 2)), np.eye(2), flatten(params)

    def in_place(params, cache, Y):
        grads = helpers.backward(params, cache, Y)
        for array in (params["W1"], cache["a0"], Y):
            array *= 0
        return grads

    assert check_gradients(in_place, params, X, Y, helpers.forward, helpers.mean_loss).ok
    assert np.array_equal(flatten(params), kept) and X.all() and Y.any()


def two_layers(slip, activation, loss):
    """A backward pass written out, with one line replaced by `slip`."""
    function, slope = helpers.ACTIVATIONS[activation]
    lines = {
        "d2": f"helpers.LOSSES[{loss!r}][2](a2, Y)",
        "dW2": "a1.T @ d2 / len(Y)",
        "db2": "d2.mean(axis=0).reshape(b2.shape)",
        "d1": "d2 @ W2.T * slope(a1)",
        "dW1": "a0.T @ d1 / len(Y)",
        "db1": "d1.mean(axis=0).reshape(b1.shape)",
    } | slip

    def backward(params, cache, Y):
        names = params | cache | {"Y": Y, "f": function, "slope": slope, "helpers": helpers}
        exec("\n".join(f"{name} = {line}" for name, line in lines.items()), names)
        return {name: names[f"d{name}"] for name in params}

    return backward


@pytest.fixture
def more_activations(monkeypatch):
    softplus = (lambda z: np.logaddexp(0, z), lambda a: 1 - np.exp(-a))
    leaky = (lambda z: np.maximum(z, 0.1 * z), lambda a: np.where(a > 0, 1, 0.1))
    monkeypatch.setitem(helpers.ACTIVATIONS, "softplus", softplus)
    monkeypatch.setitem(helpers.ACTIVATIONS, "leaky", leaky)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "softplus", "leaky"])
@pytest.mark.parametrize(
    ("slip", "loss", "code"),
    [
        ({}, "squared", "right"),
        ({"d1": "d2 @ (W2 - 0.03 * dW2).T * slope(a1)"}, "cross_entropy", "updated_early"),
        ({"d1": "slope(a1) * 1.0"}, "cross_entropy", "slope_overwrites"),
        ({"d1": "d2 @ W2.T"}, "cross_entropy", "no_slope"),
        ({"d1": "f(d2 @ W2.T)"}, "cross_entropy", "error_activated"),
        ({"d1": "(a2 - Y) @ W2.T * slope(a1)"}, "squared", "raw_error"),
        ({"d2": "-Y * (1 - a2)"}, "cross_entropy", "softmax_diagonal"),
        ({"d2": "(a2 - Y).round(2)"}, "cross_entropy", "rounded"),
        ({"d2": "Y - a2"}, "squared", "no_output_slope"),
        ({"dW1": "(a0.T @ d1 / len(Y)).round(4)"}, "cross_entropy", "rounded"),
        ({"db2": "dW2.sum(axis=0, keepdims=True)"}, "cross_entropy", "bias_from_weights"),
        ({"dW2": "d2.mean(axis=0) + 0 * W2"}, "squared", "no_input"),
        ({"dW2": "z1.T @ d2 / len(Y)"}, "squared", "input_is_z"),
    ],
)
def test_a_slip_is_named_whatever_the_activation(more_activations, activation, slip, loss, code):
    result = check(two_layers(slip, activation, loss), activation=activation, loss=loss)
    assert result.code == code, result.message


@pytest.mark.parametrize(
    ("activation", "slope", "code"),
    [
        ("softplus", "slope(z1)", "slope_from_z"),
        ("softplus", "slope(f(a1))", "activated_twice"),
        ("leaky", "(a1 > 0)", "other_slope"),
        ("leaky", "slope(-a1)", "reversed_mask"),
        ("tanh", "helpers.ACTIVATIONS['softplus'][1](a1)", "other_slope"),
    ],
)
def test_a_new_activations_slope_is_named(more_activations, activation, slope, code):
    backward = two_layers({"d1": f"d2 @ W2.T * {slope}"}, activation, "cross_entropy")
    assert check(backward, activation=activation).code == code


def test_a_new_kink_raises_no_false_alarm(more_activations):
    for init in ("zeros", "tiny"):
        assert check(helpers.backward, (3, 4, 4, 3), init=init, activation="leaky").ok


def own_forward(params, a0):
    z1 = a0 @ params["W1"] + params["b1"]
    z2 = helpers.sigmoid(z1) @ params["W2"] + params["b2"]
    a2 = helpers.softmax(z2)
    return a2, {"a0": a0, "z1": z1, "a1": helpers.sigmoid(z1), "z2": z2, "a2": a2}


def own_check(slip, flat_biases=False, total=np.mean, backward=None):
    params, X, Y = example(7, 4, 8, 3)
    if flat_biases:
        params |= {"b1": params["b1"][0], "b2": params["b2"][0]}

    def loss(cache, Y):
        return total(-(Y * np.log(cache["a2"])).sum(axis=1))

    backward = backward or two_layers(slip, "sigmoid", "cross_entropy")
    return check_gradients(backward, params, X, Y, own_forward, loss)


@pytest.mark.parametrize("flat_biases", [False, True])
def test_the_notebooks_own_forward_gets_a_verdict(flat_biases):
    assert own_check({}, flat_biases).message == "All 67 gradients match their finite differences."
    assert own_check({"d1": "d2 @ W2.T * (1 - a1**2)"}, flat_biases).code == "other_slope"
    summed = {"db2": "dW2.sum(axis=0).reshape(b2.shape)"}
    assert own_check(summed, flat_biases).code == "bias_from_weights"


def test_a_flat_bias_needs_a_flat_gradient():
    assert own_check({"db2": "d2.mean(axis=0, keepdims=True)"}, True).code == "extra_axis"


def test_a_summed_loss_is_told_the_batch_size():
    result = own_check({}, total=np.sum)
    assert result.code == "summed_loss" and "7 rows" in result.message
    assert own_check({"d2": "(a2 - Y) * len(Y)"}, total=np.sum).ok


@pytest.mark.parametrize("scale", [1 / 3, 2.5])
def test_a_scaled_loss_is_told_as_a_factor(scale):
    result = own_check({}, total=lambda losses: scale * np.mean(losses))
    assert result.faults[0].facts.get("factor") == pytest.approx(1 / scale)


def test_other_keys_are_named():
    result = own_check({}, backward=lambda params, *_: {f"d{k}": p for k, p in params.items()})
    assert result.code == "keys" and "dW2" in result.message


def test_a_network_with_names_of_its_own_gets_a_verdict():
    def check_line(factor):
        return check_gradients(
            lambda params, cache, Y: {"w": factor * cache[0].T @ (cache[1] - Y)},
            {"w": [[1.0], [2.0], [3.0]]},
            np.arange(12).reshape(4, 3) % 5,
            np.ones((4, 1)),
            lambda params, X: (X @ params["w"], (X, X @ params["w"])),
            lambda cache, Y: ((cache[1] - Y) ** 2).sum(),
        )

    assert check_line(2).ok
    assert check_line(1).code == "factor"


def test_a_function_that_raises_is_not_said_to_have_wrong_gradients():
    result = check(backward_with(dW=lambda a, delta: a @ delta))
    assert not result.ok and "Wrong:" not in result.message and "raised" in result.message


def test_a_bias_on_a_kink_is_not_called_right_unseen():
    def doubled(params, cache, Y):
        grads = helpers.backward(params, cache, Y)
        return grads | {"b1": 2 * grads["b1"], "W2": 2 * grads["W2"]}

    rng = np.random.default_rng(0)
    params = helpers.init_params((4, 8, 3), "xavier", rng)
    rows = np.vstack([np.zeros(4), rng.random((2, 4))])  # at a row of zeros, every z1 is 0
    forward = partial(helpers.forward, activation="relu")
    result = check_gradients(doubled, params, rows, np.eye(3), forward, helpers.mean_loss)
    assert result.wrong == ["b1", "W2"]
