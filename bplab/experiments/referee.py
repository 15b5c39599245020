"""scikit-learn's MLPClassifier as an independent referee."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from bplab.arrays import Array, Params, layer_sizes
from bplab.language import listed, tr

THEIR_ACTIVATIONS = {"sigmoid": "logistic", "tanh": "tanh", "relu": "relu", "identity": "identity"}
# What scikit-learn has for each setting. The first stands in for any value that it lacks.
OFFERED: dict[str, list] = {
    "activation": [*THEIR_ACTIVATIONS],
    "loss": ["cross_entropy"],
    "optimizer": ["sgd", "adam"],
    "lr_decay": [0.0],
}


def gaps(config: Any) -> dict[str, Any]:
    """The settings whose steps scikit-learn cannot take, each with what it uses in their place."""
    return {name: has[0] for name, has in OFFERED.items() if getattr(config, name) not in has}


def nearest(config: Any) -> Any:
    """`config`, changed only where scikit-learn cannot follow it."""
    return replace(config, **gaps(config))


def classifier(config: Any, rows: int) -> MLPClassifier:
    """`config`'s layers and steps, but for its `gaps`. It has its own start, and never stops."""
    config, batch_size = nearest(config), min(config.batch_size, rows)
    return MLPClassifier(
        config.hidden,
        THEIR_ACTIVATIONS[config.activation],
        solver=config.optimizer,
        learning_rate_init=max(config.lr, 1e-300) if config.epochs else 1e-300,  # it refuses 0
        momentum=config.momentum,
        nesterovs_momentum=False,
        alpha=config.l2 * batch_size,  # it divides its penalty by the batch size
        batch_size=batch_size,
        max_iter=max(1, config.epochs),
        n_iter_no_change=config.epochs + 1,
        random_state=config.seed % 2**32,
    )


@np.errstate(all="ignore")
def train(
    X: Any, y: Any, config: Any, encoder: Callable = np.asarray, shuffle: bool = True
) -> Callable | None:
    """Train on raw rows, and return the function that predicts: None if the weights overflowed."""
    network = classifier(config, len(y)).set_params(shuffle=shuffle)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # It answers an interrupt with a warning, and would hand back a half-trained network.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            network.fit(encoder(X), np.asarray(y))
        except ValueError:
            if all(np.isfinite(W).all() for W in getattr(network, "coefs_", [])):
                raise
            return None
    return np.errstate(all="ignore")(lambda rows: network.predict(encoder(rows)))


def loss_curve(start: Params, X: Array, Y: Array, config: Any) -> Array:
    """The loss, without the penalty, before each step of full-batch descent from `start`."""
    if lacking := gaps(config):
        raise ValueError(
            tr(
                "scikit-learn cannot follow {settings}. Compare on referee.nearest(config).",
                settings=listed(f"{name}={getattr(config, name)!r}" for name in lacking),
            )
        )
    layers = range(1, len(start) // 2 + 1)
    weights = [start[f"W{k}"].copy() for k in layers]
    biases = [start[f"b{k}"].ravel().copy() for k in layers]
    if layer_sizes(start)[-1] == 2:
        # With two classes it would use one sigmoid. A third that never wins keeps the softmax.
        weights[-1], biases[-1] = np.pad(weights[-1], [(0, 0), (0, 1)]), np.append(biases[-1], -1e3)
    network = classifier(replace(config, batch_size=len(X)), len(X)).set_params(shuffle=False)
    labels = Y.argmax(axis=1)
    network.partial_fit(X, labels, classes=np.arange(len(biases[-1])))  # only to build its layers
    del network._optimizer  # which remembers that step
    for own, ours in zip(network.coefs_ + network.intercepts_, weights + biases):
        own[...] = ours
    losses, epsilon = [], network.epsilon
    for step in range(1, config.epochs + 1):
        # Its Adam adds epsilon before correcting for the start at 0, and the paper's adds it after.
        holder = getattr(network, "_optimizer", network)
        holder.epsilon = epsilon * np.sqrt(1 - network.beta_2**step)
        penalty = config.l2 / 2 * sum((W**2).sum() for W in network.coefs_)
        losses.append(network.partial_fit(X, labels).loss_ - penalty)
    return np.array(losses)
