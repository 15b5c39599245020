"""scikit-learn's MLPClassifier as an independent referee."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from bplab.arrays import Array, Params, layer_sizes


def classifier(config: Any, rows: int) -> MLPClassifier:
    """Plain SGD on `config`'s layers and steps. It has its own start, and only cross-entropy."""
    batch_size = min(config.batch_size, rows)
    return MLPClassifier(
        config.hidden,
        {"sigmoid": "logistic"}.get(config.activation, config.activation),
        solver="sgd",
        learning_rate_init=config.lr,
        momentum=config.momentum,
        nesterovs_momentum=False,
        alpha=config.l2 * batch_size,  # it divides its penalty by the batch size
        batch_size=batch_size,
        max_iter=max(1, config.epochs),
        n_iter_no_change=config.epochs + 1,  # never stop early
        random_state=config.seed % 2**32,
    )


def train(X: Any, y: Any, config: Any, encoder: Callable = np.asarray) -> Callable:
    """Train on raw rows, and return the function that predicts."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # It answers an interrupt with a warning, and would hand back a half-trained network.
        warnings.filterwarnings("error", "Training interrupted")
        network = classifier(config, len(y)).fit(encoder(X), np.asarray(y))
    return lambda rows: network.predict(encoder(rows))


def loss_curve(start: Params, X: Array, Y: Array, config: Any) -> Array:
    """The loss before each step of full-batch descent from the weights `start`."""
    layers = range(1, len(start) // 2 + 1)
    weights = [start[f"W{k}"].copy() for k in layers]
    biases = [start[f"b{k}"].ravel().copy() for k in layers]
    if layer_sizes(start)[-1] == 2:
        # With two classes it would use one sigmoid. A third that never wins keeps the softmax.
        weights[-1], biases[-1] = np.pad(weights[-1], [(0, 0), (0, 1)]), np.append(biases[-1], -1e3)
    network = classifier(config, len(X)).set_params(batch_size=len(X), shuffle=False)
    labels = Y.argmax(axis=1)
    network.partial_fit(X, labels, classes=np.arange(len(biases[-1])))  # only to build its layers
    for own, ours in zip(network.coefs_ + network.intercepts_, weights + biases):
        own[...] = ours
    for _ in range(config.epochs):
        network.partial_fit(X, labels)
    return np.array(network.loss_curve_[1:])
