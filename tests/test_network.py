"""forward, mean_loss and backward, against hand-worked values and finite differences."""

import itertools

import numpy as np
import pytest

import helpers
from bplab.arrays import flatten


def problem(hidden, rows, seed=0):
    rng = np.random.default_rng(seed)
    params = helpers.init_params((4, *hidden, 3), "xavier", rng)
    params = {name: p + rng.normal(0, 0.3, p.shape) for name, p in params.items()}
    return params, rng.normal(size=(rows, 4)), np.eye(3)[rng.integers(3, size=rows)]


def test_a_tiny_network_worked_by_hand():
    # z1 = 0, so a1 = 1/2; z2 = (ln 3, 0), so a2 = (3/4, 1/4); the truth is class 1.
    params = {"W1": [[1], [-0.5]], "b1": [[0]], "W2": [[2 * np.log(3), 0]], "b2": [[0, 0]]}
    params = {name: np.array(p, dtype=float) for name, p in params.items()}
    outputs, cache = helpers.forward(params, [[1, 2]])
    grads = helpers.backward(params, cache, [[0, 1]])
    delta1 = 0.75 * 2 * np.log(3) * 0.25
    assert outputs == pytest.approx(np.array([[0.75, 0.25]]))
    assert helpers.mean_loss(cache, [[0, 1]]) == pytest.approx(np.log(4))
    assert grads["W2"] == pytest.approx(np.array([[0.375, -0.375]]))
    assert grads["W1"] == pytest.approx(np.array([[delta1], [2 * delta1]]))


@pytest.mark.parametrize("activation", helpers.ACTIVATIONS)
@pytest.mark.parametrize("loss", helpers.LOSSES)
@pytest.mark.parametrize("hidden", [(), (8,), (5, 6), (5, 4, 4)])
@pytest.mark.parametrize("rows", [1, 9])
def test_gradients_match_finite_differences(activation, loss, hidden, rows):
    params, X, Y = problem(hidden, rows)
    grads = helpers.backward(params, helpers.forward(params, X, activation, loss)[1], Y)

    def loss_with(name, index, nudge):
        moved = params[name].copy()
        moved[index] += nudge
        return helpers.mean_loss(helpers.forward(params | {name: moved}, X, activation, loss)[1], Y)

    assert list(grads) == list(params)
    for name, p in params.items():
        slopes = [loss_with(name, i, 1e-5) - loss_with(name, i, -1e-5) for i in np.ndindex(p.shape)]
        a, b = grads[name], np.reshape(slopes, p.shape) / 2e-5
        assert a.shape == b.shape
        assert np.linalg.norm(a - b) <= 1e-7 * (np.linalg.norm(a) + np.linalg.norm(b))


@pytest.mark.parametrize(("loss", "expected"), [("cross_entropy", 2000), ("squared", 1)])
def test_logits_of_a_thousand_stay_finite(loss, expected):
    params = {"W1": np.array([[1000.0, -1000.0]]), "b1": np.zeros((1, 2))}
    _, cache = helpers.forward(params, [[1.0]], loss=loss)
    assert helpers.mean_loss(cache, [[0, 1]]) == expected
    assert np.isfinite(flatten(helpers.backward(params, cache, [[0, 1]]))).all()


def test_a_cache_that_names_nothing_is_the_main_recipes():
    params, X, Y = problem((8,), 5)
    _, cache = helpers.forward(params, X)
    bare = {name: value for name, value in cache.items() if name not in ("activation", "loss")}
    assert helpers.mean_loss(bare, Y) == helpers.mean_loss(cache, Y)
    assert np.array_equal(*(flatten(helpers.backward(params, c, Y)) for c in (bare, cache)))


def test_a_stack_of_networks_equals_each_alone():
    alone = [problem((5, 6), 7, seed) for seed in range(3)]
    params = {name: np.stack([p[name] for p, _, _ in alone]) for name in alone[0][0]}
    X, Y = (np.stack([each[i] for each in alone]) for i in (1, 2))
    _, cache = helpers.forward(params, X)
    grads = helpers.backward(params, cache, Y)
    for (i, (own, x, y)), name in itertools.product(enumerate(alone), params):
        _, own_cache = helpers.forward(own, x)
        assert helpers.mean_loss(cache, Y)[i] == pytest.approx(helpers.mean_loss(own_cache, y))
        assert grads[name][i] == pytest.approx(helpers.backward(own, own_cache, y)[name])


@pytest.mark.parametrize(
    ("init", "deviation"),
    [("xavier", (2 / 500) ** 0.5), ("he", 0.1), ("tiny", 0.01), ("huge", 10), ("zeros", 0)],
)
def test_starting_weights_have_their_stated_spread(init, deviation):
    params = helpers.init_params((200, 300), init, np.random.default_rng(0))
    assert params["W1"].std() == pytest.approx(deviation, rel=0.01)
    assert np.array_equal(params["b1"], np.zeros((1, 300)))


def test_wrong_shapes_and_names_say_what_to_do():
    params, X, Y = problem((8,), 5)
    _, cache = helpers.forward(params, X)
    for bad in (X.T, X[0]):
        with pytest.raises(ValueError, match="one row a sample"):
            helpers.forward(params, bad)
    for bad in (Y.argmax(axis=1), Y.argmax(axis=1, keepdims=True), Y[:4]):
        with pytest.raises(ValueError, match="one-hot"):
            helpers.backward(params, cache, bad)
        with pytest.raises(ValueError, match="one-hot"):
            helpers.mean_loss(cache, bad)
    with pytest.raises(ValueError, match="sum to 1"):
        helpers.mean_loss(cache, 0.1 + 0.8 * Y)
    with pytest.raises(ValueError, match="sigmoid, tanh, relu"):
        helpers.forward(params, X, "swish")
