"""A neural network trained by backpropagation, in NumPy. Yours to read, edit and hand in.

Arrays hold one row a sample. To train many networks at once, `sweep` puts one more axis in front,
which is why transposes are written `.mT` and axes are counted from the end. Your own code may use
`.T` and `len(Y)`: it gives the same results, one network at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

Array = np.ndarray
Params = dict[str, Array]  # W1, b1, W2, b2, ...
Cache = dict[str, Any]  # a0, z1, a1, z2, a2, ..., and the names of the activation and the loss


# 1. The choices. A line added to one of these tables works everywhere. ------------------------


def sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))


def softmax(z: Array) -> Array:
    e = np.exp(z - z.max(axis=-1, keepdims=True))  # the shift cancels, and exp cannot overflow
    return e / e.sum(axis=-1, keepdims=True)


def log_softmax(z: Array) -> Array:
    shifted = z - z.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


# name: (a = f(z), the slope f'(z) written in terms of a)
ACTIVATIONS: dict[str, tuple[Callable, Callable]] = {
    "sigmoid": (sigmoid, lambda a: a * (1 - a)),
    "tanh": (np.tanh, lambda a: 1 - a**2),
    "relu": (lambda z: np.maximum(z, 0), lambda a: a > 0),
}

# name: (the output layer's function, each output's part of the loss, the output error δ)
LOSSES: dict[str, tuple[Callable, Callable, Callable]] = {
    "cross_entropy": (softmax, lambda z, a, y: -y * log_softmax(z), lambda a, y: a - y),
    "squared": (sigmoid, lambda z, a, y: 0.5 * (a - y) ** 2, lambda a, y: (a - y) * a * (1 - a)),
}

# name: a weight matrix of the given shape, which is (inputs, outputs)
INITS: dict[str, Callable] = {
    "xavier": lambda rng, shape: rng.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape)),
    "he": lambda rng, shape: rng.normal(0, np.sqrt(2 / shape[0]), shape),
    "zeros": lambda rng, shape: np.zeros(shape),
    "tiny": lambda rng, shape: rng.normal(0, 0.01, shape),
    "huge": lambda rng, shape: rng.normal(0, 10, shape),
}

# name: (what is subtracted from each column, what it is then divided by)
SCALINGS: dict[str, Callable] = {
    "minmax": lambda X: (X.min(axis=0), X.max(axis=0) - X.min(axis=0)),
    "zscore": lambda X: (X.mean(axis=0), X.std(axis=0)),
    "none": lambda X: (0.0, 1.0),
}


def choose(table: dict[str, Any], name: str, setting: str) -> Any:
    if not isinstance(name, str) or name not in table:
        raise ValueError(f"Unknown {setting} {name!r}. Choose one of: {', '.join(table)}.")
    return table[name]


# 2. The network -------------------------------------------------------------------------------


def init_params(sizes: Sequence[int], init: str, rng: np.random.Generator) -> Params:
    """Starting weights for layers of the given sizes, such as (4, 8, 3). Biases start at 0."""
    draw = choose(INITS, init, "init")
    params = {}
    for k, (n_in, n_out) in enumerate(pairwise(sizes), start=1):
        params[f"W{k}"] = draw(rng, (n_in, n_out))
        params[f"b{k}"] = np.zeros((1, n_out))
    return params


def forward(
    params: Params, X: Any, activation: str = "sigmoid", loss: str = "cross_entropy"
) -> tuple[Array, Cache]:
    """From X (rows, inputs) to the outputs (rows, classes), keeping each z and a for `backward`."""
    hidden_function, _ = choose(ACTIVATIONS, activation, "activation")
    output_function, _, _ = choose(LOSSES, loss, "loss")
    a, inputs, layers = np.asarray(X, dtype=float), params["W1"].shape[-2], len(params) // 2
    if a.ndim < 2 or a.shape[-1] != inputs:
        raise ValueError(f"X has shape {a.shape}, not (rows, {inputs}). Give one row a sample.")
    cache: Cache = {"a0": a, "activation": activation, "loss": loss}
    with np.errstate(over="ignore"):  # exp(-z) may reach infinity: the sigmoid is then rightly 0
        for k in range(1, layers + 1):
            W, b = params[f"W{k}"], params[f"b{k}"]
            z = a @ W + b
            a = hidden_function(z) if k < layers else output_function(z)
            cache[f"z{k}"], cache[f"a{k}"] = z, a
    return a, cache


def mean_loss(cache: Cache, Y: Any) -> Any:
    """The loss against the targets Y (rows, classes), averaged over the rows."""
    loss = cache.get("loss", "cross_entropy")  # the notebook's own cache names none
    _, loss_parts, _ = LOSSES[loss]
    layers = sum(name.startswith("z") for name in cache)
    z, a = cache[f"z{layers}"], cache[f"a{layers}"]
    Y = as_targets(Y, a)
    if loss == "cross_entropy" and abs(Y.sum(axis=-1) - 1).max() > 1e-6:
        raise ValueError("For cross-entropy each row of Y must sum to 1. Give one-hot rows.")
    return loss_parts(z, a, Y).sum(axis=-1).mean(axis=-1)


def backward(params: Params, cache: Cache, Y: Any) -> Params:
    """The gradient of `mean_loss`, under the keys and in the shapes of `params`."""
    _, slope = ACTIVATIONS[cache.get("activation", "sigmoid")]
    _, _, output_error = LOSSES[cache.get("loss", "cross_entropy")]
    layers, grads = len(params) // 2, {}
    a = cache[f"a{layers}"]
    delta, m = output_error(a, as_targets(Y, a)), a.shape[-2]
    for k in range(layers, 0, -1):
        a, W = cache[f"a{k - 1}"], params[f"W{k}"]
        grads[f"W{k}"] = a.mT @ delta / m
        grads[f"b{k}"] = delta.sum(axis=-2, keepdims=True) / m
        if k > 1:
            delta = delta @ W.mT * slope(a)
    return {name: grads[name] for name in params}


def as_targets(Y: Any, a: Array) -> Array:
    """NumPy would broadcast a column of class numbers without a word."""
    Y = np.asarray(Y)
    if Y.shape[-2:] != a.shape[-2:]:
        raise ValueError(f"Y has shape {Y.shape}, not {a.shape[-2:]}. Give one-hot rows.")
    return Y


# 3. Update rules. Each returns the new parameters, and may keep notes in `memory`. -------------


def sgd(params: Params, grads: Params, lr: float, config: "Config", memory: dict) -> Params:
    """A step downhill. Momentum adds a share of the step before."""
    if config.momentum == 0:
        return {name: params[name] - lr * grads[name] for name in params}
    for name in params:
        memory[name] = config.momentum * memory.get(name, 0) - lr * grads[name]
    return {name: params[name] + memory[name] for name in params}


def adam(params: Params, grads: Params, lr: float, config: "Config", memory: dict) -> Params:
    """Each parameter steps by its recent mean gradient, over that gradient's recent size."""
    t = memory["steps"] = memory.get("steps", 0) + 1
    stepped = {}
    for name, g in grads.items():
        mean, square = memory.get(name, (0, 0))
        memory[name] = mean, square = 0.9 * mean + 0.1 * g, 0.999 * square + 0.001 * g**2
        mean, square = mean / (1 - 0.9**t), square / (1 - 0.999**t)  # both began at 0
        stepped[name] = params[name] - lr * mean / (np.sqrt(square) + 1e-8)
    return stepped


OPTIMIZERS: dict[str, Callable] = {"sgd": sgd, "adam": adam}


# 4. Training ----------------------------------------------------------------------------------


@dataclass(frozen=True)
class Config:
    """Every choice that goes into a training run. The defaults are the main recipe."""

    hidden: tuple[int, ...] = (8,)
    activation: str = "sigmoid"
    loss: str = "cross_entropy"
    init: str = "xavier"
    scaling: str = "minmax"
    lr: float = 0.1
    batch_size: int = 32
    epochs: int = 1000
    momentum: float = 0.0
    l2: float = 0.0
    patience: int | None = None
    seed: int = 42
    optimizer: str = "sgd"
    lr_decay: float = 0.0
    target_loss: float | None = None

    def __post_init__(self) -> None:
        choose(ACTIVATIONS, self.activation, "activation")
        choose(LOSSES, self.loss, "loss")
        choose(INITS, self.init, "init")
        choose(SCALINGS, self.scaling, "scaling")
        choose(OPTIMIZERS, self.optimizer, "optimizer")
        if not isinstance(self.hidden, tuple | list):
            raise ValueError(f"hidden is {self.hidden!r}. Give layer sizes: (8,), (8, 8) or ().")
        object.__setattr__(self, "hidden", tuple(self.hidden))
        counts = [(f"hidden[{k}]", size, 1) for k, size in enumerate(self.hidden)]
        counts += [("batch_size", self.batch_size, 1), ("epochs", self.epochs, 0)]
        counts += [("seed", self.seed, 0)]
        counts += [] if self.patience is None else [("patience", self.patience, 1)]
        for name, count, least in counts:
            if not isinstance(count, int | np.integer) or count < least:
                raise ValueError(f"{name} is {count!r}. Give a whole number of at least {least}.")
        limits = {"lr": np.inf, "l2": np.inf, "lr_decay": np.inf, "momentum": 1}
        limits |= {} if self.target_loss is None else {"target_loss": np.inf}
        for name, limit in limits.items():
            value = getattr(self, name)
            if not (isinstance(value, int | float | np.number) and 0 <= value < limit):
                raise ValueError(f"{name} is {value!r}. Give a number from 0 to below {limit}.")


def batches(X: Array, Y: Array, size: int, rng: np.random.Generator) -> Iterator[tuple]:
    """All the rows once, in a new order. The last batch may be short."""
    order = rng.random(len(X)).argsort()
    X, Y = X[order], Y[order]
    for first in range(0, len(X), size):
        yield X[first : first + size], Y[first : first + size]


def descend(
    params: Params,
    X: Array,
    Y: Array,
    config: Config,
    backward: Callable = backward,
    batches: Callable = batches,
) -> Iterator[Params]:
    """Gradient descent on scaled rows X and one-hot rows Y. Yields the parameters each epoch."""
    rng = np.random.default_rng([config.seed, 1])  # the seed itself drew the starting weights
    update = OPTIMIZERS[config.optimizer]
    memory: dict = {}
    for epoch in range(config.epochs):
        lr = config.lr / (1 + config.lr_decay * epoch)
        for X_batch, Y_batch in batches(X, Y, config.batch_size, rng):
            _, cache = forward(params, X_batch, config.activation, config.loss)
            grads = backward(params, cache, Y_batch)
            if config.l2:  # the penalty pulls on the weights, not on the biases
                grads |= {W: grads[W] + config.l2 * params[W] for W in params if W[0] == "W"}
            params = update(params, grads, lr, config, memory)
        yield params


# 5. On the bench. These two hand the functions above to the package bplab. ---------------------


def fit(X: Any, y: Any, config: Config | None = None, *args: Any, **options: Any) -> Any:
    """Train one network on raw rows and labels. The options: validation, params and backward."""
    from bplab import training

    return training.fit(training.Math(globals()), X, y, config or Config(), *args, **options)


def sweep(X: Any, y: Any, config: Config | None = None, *args: Any, **options: Any) -> Any:
    """Cross-validate every combination of options such as lr=[0.01, 0.1]: one row a network."""
    from bplab import training

    return training.sweep(training.Math(globals()), X, y, config or Config(), *args, **options)
