"""scikit-learn takes the same steps as helpers.py, or says that it cannot."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris

import helpers
from bplab.experiments import referee

X, y = load_iris(return_X_y=True)
FULL_BATCH = helpers.Config(hidden=(8, 5), batch_size=150, epochs=40)

pytestmark = pytest.mark.filterwarnings("error")


def largest_gap(rows=slice(None), **changes):
    config = replace(FULL_BATCH, **changes)
    model = helpers.fit(X[rows], y[rows], config)
    small_batches = replace(config, batch_size=7)  # which the curve must not heed
    theirs = referee.loss_curve(model.params_at(0), *model.training, small_batches)
    return np.abs(model.history["loss"][:-1] - theirs).max()


@pytest.mark.parametrize("rows", [slice(None), slice(50, None)], ids=["three classes", "two"])
@pytest.mark.parametrize(
    "changes",
    [
        {"momentum": 0.9},
        {"momentum": 0.5, "l2": 0.03, "activation": "relu"},
        {"optimizer": "adam", "lr": 0.01},
        {"optimizer": "adam", "lr": 0.01, "l2": 0.01, "activation": "tanh"},
        {"hidden": (), "l2": 0.1},
    ],
)
def test_the_curves_agree(rows, changes):
    assert largest_gap(rows, **changes) < 1e-9


@pytest.mark.parametrize("slip", [{"nesterovs_momentum": True}, {"alpha": 0.03}])
def test_another_rule_would_not_agree(monkeypatch, slip):
    right = referee.classifier
    monkeypatch.setattr(referee, "classifier", lambda *given: right(*given).set_params(**slip))
    assert largest_gap(momentum=0.9, l2=0.03) > 1e-4


def test_the_classifier_follows_the_optimizer_and_the_penalty():
    network = referee.classifier(helpers.Config(optimizer="adam", l2=0.01, batch_size=20), 150)
    assert (network.solver, network.alpha) == ("adam", pytest.approx(0.2))


def test_what_scikit_learn_lacks_is_named_and_replaced(monkeypatch):
    monkeypatch.setitem(helpers.ACTIVATIONS, "mine", helpers.ACTIVATIONS["tanh"])
    config = helpers.Config(activation="mine", lr_decay=0.1, epochs=3)
    assert referee.gaps(config) == {"activation": "sigmoid", "lr_decay": 0}
    assert len(referee.train(X, y, config)(X)) == 150
    with pytest.raises(ValueError, match="activation='mine' and lr_decay=0.1"):
        largest_gap(activation="mine", lr_decay=0.1)


def test_an_overflow_gives_no_network():
    assert referee.train(X, y, helpers.Config(lr=100, l2=0.1, epochs=200)) is None


def test_an_interrupted_referee_gives_no_result(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(referee.MLPClassifier, "_backprop", interrupt)
    with pytest.raises(UserWarning, match="interrupted"):
        referee.train(X, y, helpers.Config())
