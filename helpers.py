"""A neural network trained by backpropagation, in NumPy. Yours to read, edit and hand in.

Four parts: the network, preparing the rows, training, and `sweep`.

Arrays hold one row a sample. Any of them may have one more axis in front that holds many
networks at once, which is why transposes are written `.mT` and axes are counted from the end.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Array = np.ndarray
Params = dict[str, Array]  # W1, b1, W2, b2, ...
Cache = dict[str, Any]  # a0, z1, a1, z2, a2, ..., and the names of the activation and the loss
Rows = tuple[Array, Array]  # scaled inputs X and one-hot targets Y
Backward = Callable[[Params, Cache, Array], Params]


# 1. The network ------------------------------------------------------------------------------

ONE = np.array(1.0)  # NumPy would convert a plain 1 anew at every step


def sigmoid(z: Array) -> Array:
    return ONE / (ONE + np.exp(-z))


def softmax(z: Array) -> Array:
    e = np.exp(z - z.max(axis=-1, keepdims=True))  # the shift cancels, and exp cannot overflow
    return e / e.sum(axis=-1, keepdims=True)


def log_softmax(z: Array) -> Array:
    shifted = z - z.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


# name: (a = f(z), the slope f'(z) written in terms of a)
ACTIVATIONS: dict[str, tuple[Callable, Callable]] = {
    "sigmoid": (sigmoid, lambda a: a * (ONE - a)),
    "tanh": (np.tanh, lambda a: ONE - a * a),
    "relu": (lambda z: np.maximum(z, 0.0), lambda a: a > 0.0),
}

# name: (the output layer's function, each output's part of the loss, the output error δ)
LOSSES: dict[str, tuple[Callable, Callable, Callable]] = {
    "cross_entropy": (softmax, lambda z, a, y: -y * log_softmax(z), lambda a, y: a - y),
    "squared": (sigmoid, lambda z, a, y: 0.5 * (a - y) ** 2, lambda a, y: (a - y) * a * (ONE - a)),
}

# name: a weight matrix of the given shape, which is (fan_in, fan_out)
INITS: dict[str, Callable] = {
    "xavier": lambda rng, shape: rng.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape)),
    "he": lambda rng, shape: rng.normal(0, np.sqrt(2 / shape[0]), shape),
    "zeros": lambda rng, shape: np.zeros(shape),
    "tiny": lambda rng, shape: rng.normal(0, 0.01, shape),
    "huge": lambda rng, shape: rng.normal(0, 10, shape),
}


def init_params(sizes: Sequence[int], init: str, rng: np.random.Generator) -> Params:
    """Starting weights for layers of the given sizes, such as (4, 8, 3). Biases start at 0."""
    draw = look_up(INITS, init, "init")
    params = {}
    for k, (fan_in, fan_out) in enumerate(itertools.pairwise(sizes), start=1):
        params[f"W{k}"] = draw(rng, (fan_in, fan_out))
        params[f"b{k}"] = np.zeros((1, fan_out))
    return params


@np.errstate(over="ignore")  # exp(-z) may reach infinity, and the sigmoid is then rightly 0
def forward(
    params: Params, X: ArrayLike, activation: str = "sigmoid", loss: str = "cross_entropy"
) -> tuple[Array, Cache]:
    """From X (rows, inputs) to the outputs (rows, classes), keeping each z and a for `backward`."""
    hidden_function, _ = look_up(ACTIVATIONS, activation, "activation")
    output_function, _, _ = look_up(LOSSES, loss, "loss")
    a = check_inputs(X, params["W1"])
    cache: Cache = {"a0": a, "activation": activation, "loss": loss}
    layers = len(params) // 2
    for k in range(1, layers + 1):
        z = dot(a, params[f"W{k}"]) + params[f"b{k}"]
        a = hidden_function(z) if k < layers else output_function(z)
        cache[f"z{k}"], cache[f"a{k}"] = z, a
    return a, cache


def mean_loss(cache: Cache, Y: ArrayLike) -> Any:
    """The loss against the targets Y (rows, classes), averaged over the rows: one a network."""
    _, loss_parts, _ = LOSSES[cache["loss"]]
    layers = sum(name.startswith("z") for name in cache)
    z, a = cache[f"z{layers}"], cache[f"a{layers}"]
    Y = check_targets(Y, a)
    if cache["loss"] == "cross_entropy" and np.abs(Y.sum(axis=-1) - 1).max() > 1e-6:
        raise ValueError("For cross-entropy each row of Y must sum to 1. Give one-hot rows.")
    return loss_parts(z, a, Y).sum(axis=-1).mean(axis=-1)


def backward(params: Params, cache: Cache, Y: ArrayLike) -> Params:
    """The gradient of `mean_loss`, under the keys and in the shapes of `params`."""
    _, slope = ACTIVATIONS[cache["activation"]]
    _, _, output_error = LOSSES[cache["loss"]]
    layers = len(params) // 2
    a = cache[f"a{layers}"]
    delta = output_error(a, check_targets(Y, a))
    m, mean = averaging(a.shape[-2])
    grads = dict(params)  # for the order of its keys: every value is replaced
    for k in range(layers, 0, -1):
        a = cache[f"a{k - 1}"]
        grads[f"W{k}"] = a.mT @ delta / m
        grads[f"b{k}"] = dot(mean, delta)
        if k > 1:
            delta = dot(delta, params[f"W{k}"].mT) * slope(a)
    return grads


def dot(A: Array, B: Array) -> Array:
    """A @ B, only sooner: stored column by column, so NumPy then runs along the long side."""
    return B.T.dot(A.T).T if A.ndim == B.ndim == 2 else (B.mT @ A.mT).mT


@lru_cache
def averaging(m: int) -> tuple[Array, Array]:
    """The batch size, and a row of 1/m: times a matrix, it gives the mean of the m rows."""
    return np.array(float(m)), np.full((1, m), 1 / m)


def look_up(choices: dict[str, Any], name: str, setting: str) -> Any:
    if not isinstance(name, str) or name not in choices:
        raise ValueError(f"Unknown {setting} {name!r}. Choose one of: {', '.join(choices)}.")
    return choices[name]


def check_inputs(X: ArrayLike, W1: Array) -> Array:
    X = np.asarray(X, dtype=float)
    if X.ndim < 2 or X.shape[-1] != W1.shape[-2]:
        raise ValueError(
            f"X has shape {X.shape}, but W1 needs (rows, {W1.shape[-2]}). "
            "Give one row a sample; a single sample is X[[i]], not X[i]."
        )
    return X


def check_targets(Y: ArrayLike, outputs: Array) -> Array:
    Y = np.asarray(Y)
    if Y.shape[-2:] != outputs.shape[-2:]:
        raise ValueError(
            f"Y has shape {Y.shape}, but the outputs have {outputs.shape[-2:]}. Give one one-hot "
            f"row a sample: for class numbers y, that is np.eye({outputs.shape[-1]})[y]."
        )
    return Y


# 2. Preparing the rows -----------------------------------------------------------------------

# name: (what is subtracted from each column, what it is then divided by)
SCALINGS: dict[str, Callable] = {
    "minmax": lambda X: (X.min(axis=0), np.ptp(X, axis=0)),
    "zscore": lambda X: (X.mean(axis=0), X.std(axis=0)),
    "none": lambda X: (0.0, 1.0),
}

Input = tuple[Any, str | None]  # a column's name and, if it holds text, one of its values


@dataclass(frozen=True)
class Encoder:
    """Turns raw rows into the network's inputs. All of it is learnt from the training rows."""

    inputs: list[Input]
    fill: Array
    offset: Array
    scale: Array

    @classmethod
    def learn(cls, inputs: list[Input], numbers: Array, scaling: str) -> "Encoder":
        """`numbers` are the training rows as `to_numbers` gives them."""
        missing = np.isnan(numbers)
        mean = np.where(missing, 0.0, numbers).sum(axis=0) / np.maximum((~missing).sum(axis=0), 1)
        filled = np.where(missing, mean, numbers)
        offset, scale = SCALINGS[scaling](filled)
        constant = np.ptp(filled, axis=0) <= 1e-12 * np.abs(mean)  # up to the mean's rounding
        return cls(inputs, mean, offset, np.where(constant, 1.0, scale))

    @classmethod
    def of(cls, X: ArrayLike, scaling: str) -> "Encoder":
        inputs = list_inputs(frame := as_frame(X))
        return cls.learn(inputs, to_numbers(frame, inputs), scaling)

    @property
    def names(self) -> list[str]:
        return [f"{name}" if value is None else f"{name} = {value}" for name, value in self.inputs]

    def rescale(self, numbers: Array) -> Array:
        return (np.where(np.isnan(numbers), self.fill, numbers) - self.offset) / self.scale

    def __call__(self, X: ArrayLike) -> Array:
        columns = list(dict.fromkeys(name for name, _ in self.inputs))
        return self.rescale(to_numbers(as_frame(X, columns), self.inputs))


def as_frame(X: ArrayLike, columns: list | None = None) -> pd.DataFrame:
    """X as a table. Given the training `columns`, match it to them by name, or else by position."""
    if np.ndim(X) != 2 or 0 in np.shape(X):
        raise ValueError(
            f"X has shape {np.shape(X)}. Give a table with one row a sample and one column a "
            "feature; a single sample is [[5.1, 3.5, ...]]."
        )
    frame = pd.DataFrame(X)
    if frame.columns.has_duplicates:
        raise ValueError("Two columns of X have the same name. Rename or drop one of them.")
    if columns is None:
        return frame
    absent = [name for name in columns if name not in frame]
    if isinstance(X, pd.DataFrame) and not absent:
        return frame
    if isinstance(X, pd.DataFrame) and columns != list(range(len(columns))):
        raise ValueError(f"X lacks the columns {absent}. Give it all of {columns}.")
    if frame.shape[1] != len(columns):
        raise ValueError(f"X has {frame.shape[1]} columns. Give the {len(columns)} trained on.")
    return frame.set_axis(columns, axis=1)


def holds_numbers(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column) or column.dtype == "category":
        return column.dtype != "category"
    parsed = pd.to_numeric(pd.Series(column.dropna().unique(), dtype=object), errors="coerce")
    # A few words among many numbers are typos, for `to_numbers` to refuse, and not categories.
    words = parsed.isna().sum()
    return words == 0 or words <= 10 < parsed.count()


def list_inputs(frame: pd.DataFrame) -> list[Input]:
    """One input for a column of numbers, and one for each value in a column of text."""
    return [
        (name, value)
        for name, column in frame.items()
        for value in ([None] if holds_numbers(column) else sorted({*map(str, column.dropna())}))
    ]


def to_numbers(frame: pd.DataFrame, inputs: list[Input]) -> Array:
    """One column an input. A missing number is NaN; missing or unknown text is all zeros."""
    numbers = np.empty((len(frame), len(inputs)), order="F")
    for i, (name, value) in enumerate(inputs):
        column = frame[name] if value is None else frame[name].astype(str) == value
        try:
            numbers[:, i] = column.to_numpy(dtype=float, na_value=np.nan)
        except ValueError as error:
            raise ValueError(f"Column {name!r} holds numbers: {error}. Correct it.") from None
    for row, i in np.argwhere(np.isinf(numbers))[:1]:
        raise ValueError(
            f"Column {inputs[i][0]!r} is infinite in row {row}. Correct it, or make it NaN."
        )
    return numbers


def as_labels(y: ArrayLike, rows: int) -> Array:
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise ValueError(
            f"y has shape {labels.shape}, but X has {rows} rows. Give a flat list of {rows} "
            "labels, one a row (names or class numbers, not one-hot rows)."
        )
    if pd.isna(np.asarray(y, dtype=object)).any():
        raise ValueError("Some labels in y are missing. Drop those rows, or fill the labels in.")
    return labels


def one_hot(labels: Array, classes: Array) -> Array:
    return (labels[:, None] == classes).astype(float)


def deal(labels: Array, rng: np.random.Generator) -> Array:
    """The row positions, class by class, and shuffled within each class."""
    return np.lexsort((rng.random(len(labels)), labels))


@dataclass(frozen=True)
class Dataset:
    """Checked rows, as numbers that are not yet filled or scaled."""

    inputs: list[Input]
    numbers: Array  # (rows, inputs)
    classes: Array
    codes: Array  # each row's position in `classes`

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> "Dataset":
        frame = as_frame(X)
        labels = as_labels(y, len(frame))
        try:
            classes, codes = np.unique(labels, return_inverse=True)
        except TypeError:
            raise ValueError("y mixes text and numbers. Make all the labels one kind.") from None
        if len(classes) < 2:
            raise ValueError(f"y holds only the class {classes[0]}. Give rows of at least two.")
        if classes.dtype.kind == "f" and not all(map(float.is_integer, classes.tolist())):
            raise ValueError("y holds measurements, not classes. Give names or whole numbers.")
        inputs = list_inputs(frame)
        return cls(inputs, to_numbers(frame, inputs), classes, codes)

    def select(self, rows: Array, encoder: Encoder, classes: Array) -> Rows:
        known = set(encoder.inputs)
        numbers = self.numbers[rows][:, [each in known for each in self.inputs]]
        return encoder.rescale(numbers), one_hot(self.classes[self.codes[rows]], classes)

    def hold_out_fifth(self, rows: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """Split `rows` into those kept and every fifth one of each class."""
        dealt = rows[deal(self.codes[rows], rng)]
        rank_in_class = np.arange(len(rows)) - self.codes[dealt].searchsorted(self.codes[dealt])
        held = rank_in_class % 5 == 4
        if not held.any():
            raise ValueError("No class has five rows to hold a fifth out. Set patience=None.")
        return np.sort(dealt[~held]), np.sort(dealt[held])


# 3. Training ---------------------------------------------------------------------------------

OVERFLOW = 1e30  # weights this large are past saving, yet their loss can still be drawn
AT_ONCE = 2**14  # numbers in one layer of a stack: more would not fit the processor's cache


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

    def __post_init__(self) -> None:
        tables: dict[str, dict] = {
            "activation": ACTIVATIONS, "loss": LOSSES, "init": INITS, "scaling": SCALINGS
        }  # fmt: skip
        for name, table in tables.items():
            look_up(table, getattr(self, name), name)
        if not isinstance(self.hidden, tuple | list):
            raise ValueError(f"hidden is {self.hidden!r}. Give layer sizes: (8,), (8, 8) or ().")
        object.__setattr__(self, "hidden", tuple(self.hidden))
        for size in self.hidden:
            check_whole("Each size in hidden", size, 1)
        for name, least in {"batch_size": 1, "epochs": 0, "seed": 0}.items():
            check_whole(name, getattr(self, name), least)
        if self.patience is not None:
            check_whole("patience", self.patience, 1)
        for name, limit in {"lr": np.inf, "l2": np.inf, "momentum": 1}.items():
            value = getattr(self, name)
            if not (isinstance(value, int | float | np.number) and 0 <= value < limit):
                raise ValueError(f"{name} is {value!r}. Give a number from 0 to below {limit}.")


def check_whole(name: str, value: Any, least: int) -> None:
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


@dataclass(eq=False)
class Model:
    """A network, with the rows it learnt from and the path that its weights took."""

    config: Config
    classes: Array
    encoder: Encoder = field(repr=False)
    params: Params = field(repr=False)
    training: Rows = field(repr=False)
    validation: Rows | None = field(repr=False)
    trail: list[Array] = field(repr=False, default_factory=list)  # the flat weights, by epoch
    kept_epoch: int = 0  # the epoch that `params` come from
    diverged_at: int | None = None  # the epoch at which the weights overflowed

    def predict_proba(self, X: ArrayLike) -> Array:
        """For raw rows, the probability of each of `classes`."""
        if self.diverged_at is not None:
            raise ValueError(
                f"Training overflowed at epoch {self.diverged_at}, so this network cannot "
                "predict. Lower lr (or l2) and fit again."
            )
        z = self.run(self.encoder(X))[1][f"z{len(self.params) // 2}"]
        # Sigmoid outputs are scaled to sum to 1 through their logarithms, as all may round to 0.
        return softmax(-np.logaddexp(0, -z) if self.config.loss == "squared" else z)

    def predict(self, X: ArrayLike) -> Array:
        """For raw rows, the likeliest label."""
        return self.classes[self.predict_proba(X).argmax(axis=1)]

    def run(self, scaled: Array, params: Params | None = None) -> tuple[Array, Cache]:
        """`forward` on rows that are already scaled."""
        return forward(params or self.params, scaled, self.config.activation, self.config.loss)

    def params_at(self, epoch: int) -> Params:
        return unflatten(self.trail[epoch], self.params)

    def replay(self, rows: Rows, measure: Callable[[Params, Cache, Array], Array]) -> Array:
        """A mean over the rows, at every epoch. Many epochs go through as one stack."""
        X, Y = rows
        room = max(1, AT_ONCE // max((len(self.classes), *self.config.hidden)))
        means = []
        for thetas in pieces(self.trail, max(1, room // len(X))):
            params = unflatten(np.array(thetas), self.params)
            parts = zip(pieces(X, room), pieces(Y, room))
            means.append(sum(measure(params, self.run(x, params)[1], y) * len(x) for x, y in parts))
        return np.concatenate(means) / len(X)

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def history(self) -> pd.DataFrame:
        """By epoch, 0 being the untrained network. A size is a length over all the parameters."""

        def scores(params: Params, cache: Cache, Y: Array) -> Array:
            right = cache[f"a{len(params) // 2}"].argmax(axis=-1) == Y.argmax(axis=-1)
            return np.column_stack([mean_loss(cache, Y), right.mean(axis=-1)])

        def with_gradient(params: Params, cache: Cache, Y: Array) -> Array:
            return np.hstack([scores(params, cache, Y), flatten(backward(params, cache, Y))])

        means = self.replay(self.training, with_gradient)
        history = pd.DataFrame(means[:, :2], columns=["loss", "accuracy"]).rename_axis("epoch")
        if self.validation:
            history[["val_loss", "val_accuracy"]] = self.replay(self.validation, scores)
        history["gradient_size"] = np.linalg.norm(means[:, 2:], axis=1)
        moves = np.diff(self.trail, axis=0, prepend=self.trail[:1])
        return history.assign(update_size=np.linalg.norm(moves, axis=1))


def pieces(items: Any, size: int) -> list:
    return [items[first : first + size] for first in range(0, len(items), size)]


def stack(arrays: Sequence[Array] | Array) -> Array:
    """Many networks get an axis in front. One alone keeps its plain matrices."""
    return np.array(arrays if len(arrays) > 1 else arrays[0])


def flatten(params: Params) -> Array:
    """Each network's parameters in one row."""
    return np.concatenate([p.reshape(*p.shape[:-2], -1) for p in params.values()], axis=-1)


def unflatten(theta: Array, like: Params) -> Params:
    """Cut `theta` into the shapes of `like`. These are views: they change when it does."""
    params, first = {}, 0
    for name, p in like.items():
        params[name] = theta[..., first : first + p.size].reshape(theta.shape[:-1] + p.shape)
        first += p.size
    return params


def shuffled(models: list[Model]) -> Iterator[Rows]:
    """Epoch after epoch, each network's X and Y in a new order drawn from its own seed."""
    rngs = [np.random.default_rng([model.config.seed, 1]) for model in models]
    n, inputs = models[0].training[0].shape
    # Everyone's rows in one table, stored column by column like the results of `dot`.
    columns = np.vstack([np.hstack(model.training) for model in models]).T.copy()
    starts = stack(n * np.arange(len(models))[:, None, None])
    while True:  # several epochs are drawn in one call, which gives the same orders sooner
        orders = stack([rng.random((1 + 2000 // n, n)) for rng in rngs]).argsort() + starts
        for order in orders.swapaxes(0, -2):
            rows = columns.take(order, axis=1).swapaxes(0, -2).mT
            yield rows[..., :inputs], rows[..., inputs:]


def descend(models: list[Model], backward: Backward) -> Iterator[Array]:
    """Mini-batch gradient descent. Yields the flat weights at the start and after each epoch."""
    config = models[0].config
    start = {name: stack([model.params[name] for model in models]) for name in models[0].params}
    theta = np.concatenate([*start.values()], axis=None)  # one vector, so one line updates all
    params = unflatten(theta, start)
    l2 = np.concatenate([np.full(p.size, config.l2 * (k[0] == "W")) for k, p in start.items()])
    velocity, downhill = np.zeros_like(theta), np.array(-float(config.lr))
    batches = [
        np.s_[..., first : first + config.batch_size, :]
        for first in range(0, len(models[0].training[0]), config.batch_size)
    ]
    yield flatten(params)
    for X, Y in itertools.islice(shuffled(models), config.epochs):
        for batch in batches:
            _, cache = forward(params, X[batch], config.activation, config.loss)
            grads = backward(params, cache, Y[batch])
            gradient = np.concatenate([grads[name] for name in params], axis=None)
            step = downhill * (gradient + l2 * theta if config.l2 else gradient)
            velocity = config.momentum * velocity + step if config.momentum else step
            theta += velocity
        yield flatten(params) if len(models) > 1 else theta.copy()


@np.errstate(all="ignore")  # an overflow is reported once, in `diverged_at`
def train(models: list[Model], backward: Backward, keep_trail: bool, bar: Any = None) -> None:
    """Train same-shaped networks side by side. Each stops when it overflows or stalls."""
    first, patience = models[0], models[0].config.patience
    validation = [stack(part) for part in zip(*(model.validation or () for model in models))]
    running = np.ones(len(models), dtype=bool)
    best = np.array([flatten(model.params) for model in models])
    best_loss, best_epoch = np.full(len(models), np.inf), np.zeros(len(models), dtype=int)
    trail = []
    for epoch, theta in enumerate(descend(models, backward)):
        if keep_trail:
            trail.append(theta)
        if bar is not None:
            bar.update(len(models))
        if not patience and np.vdot(theta, theta) < OVERFLOW**2:
            continue  # the usual case, kept quick
        for i in np.flatnonzero(running & ~(np.vecdot(theta, theta) < OVERFLOW**2)).tolist():
            models[i].diverged_at, running[i] = epoch, False
        if patience:
            _, cache = first.run(validation[0], unflatten(theta, first.params))
            loss = np.atleast_1d(mean_loss(cache, validation[1]))
            better = running & (loss < best_loss)
            best[better], best_loss[better] = np.atleast_2d(theta)[better], loss[better]
            best_epoch[better] = epoch
            running &= epoch - best_epoch < patience
        if not running.any():
            break
    if not patience:
        best[:], best_epoch[:] = theta, epoch
    for i, model in enumerate(models):
        model.params, model.kept_epoch = unflatten(best[i], first.params), int(best_epoch[i])
        # The stack may have run on after this network stopped, so its trail is cut back.
        epochs = model.diverged_at or model.kept_epoch + (patience or 0) + 1
        model.trail = [theta.reshape(best.shape)[i] for theta in trail[:epochs]]
        if model.diverged_at and model.trail:  # the last weights that can still be examined
            model.params, model.kept_epoch = model.params_at(-1), len(model.trail) - 1


def untrained(data: Dataset, rows: Array, config: Config, hold_out: bool) -> Model:
    """A network at its starting weights, with everything about it learnt from `rows` alone."""
    classes = data.classes[np.unique(data.codes[rows])]
    if hold_out:
        rows, held = data.hold_out_fifth(rows, np.random.default_rng([config.seed, 2]))
    numbers = data.numbers[rows]
    seen = numbers.any(axis=0) | [value is None for _, value in data.inputs]
    inputs = list(itertools.compress(data.inputs, seen))
    encoder = Encoder.learn(inputs, numbers[:, seen], config.scaling)
    sizes = (len(inputs), *config.hidden, len(classes))
    params = init_params(sizes, config.init, np.random.default_rng(config.seed))
    validation = data.select(held, encoder, classes) if hold_out else None
    return Model(config, classes, encoder, params, data.select(rows, encoder, classes), validation)


def shaped_like(params: Params, given: Any, what: str) -> Params:
    """`given` as float arrays in the order of `params`, provided that it has the same shapes."""
    shapes = {name: p.shape for name, p in params.items()}
    found = {name: np.shape(p) for name, p in given.items()} if isinstance(given, dict) else given
    if not isinstance(given, dict) or found != shapes:
        raise ValueError(f"{what} must be a dict of arrays with the shapes {shapes}, not {found}.")
    return {name: np.asarray(given[name], dtype=float) for name in params}


def fit(
    X: ArrayLike,
    y: ArrayLike,
    config: Config = Config(),  # noqa: B008 (it is frozen)
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    params: Params | None = None,
    backward: Backward = backward,
) -> Model:
    """Train one network on raw rows X and their labels y.

    `validation` rows are scored each epoch and choose nothing unless `patience` is set.
    `params` replaces the starting weights, and `backward` the gradient.
    """
    data = Dataset.of(X, y)
    hold_out = config.patience is not None and validation is None
    model = untrained(data, np.arange(len(data.codes)), config, hold_out)
    if validation is not None:
        X_val = model.encoder(validation[0])
        Y_val = one_hot(as_labels(validation[1], len(X_val)), model.classes)
        if not Y_val.any(axis=1).all():
            raise ValueError(f"Some validation labels are not in y. Use only {model.classes}.")
        model.validation = X_val, Y_val
    if params is not None:
        model.params = shaped_like(model.params, params, "params")
        if not np.isfinite(flatten(model.params)).all():
            raise ValueError("params holds NaN or infinity. Give finite starting weights.")
    # Checked once, here: the loop would flatten a transposed gradient without noticing.
    X_batch, Y_batch = (part[: config.batch_size].copy() for part in model.training)
    shaped_like(model.params, backward(model.params, model.run(X_batch)[1], Y_batch), "A gradient")
    train([model], backward, keep_trail=True)
    return model


# 4. Many networks at once --------------------------------------------------------------------


def sweep(
    X: ArrayLike,
    y: ArrayLike,
    config: Config = Config(),  # noqa: B008
    folds: int = 5,
    repeats: int = 10,
    history: bool = False,
    progress: Callable | None = None,
    **choices: Iterable,
) -> pd.DataFrame:
    """Cross-validate every combination of `choices`, such as lr=[0.01, 0.1]: one row a network.

    Every combination gets the same folds and seeds, so their differences are paired.
    `history=True` adds each network's training loss by epoch. `progress` is a class like tqdm.
    """
    data, settings = Dataset.of(X, y), combinations(config, choices)
    check_whole("repeats", repeats, 1)
    check_whole("folds", folds, 2)
    if folds > len(data.codes):
        raise ValueError(f"{len(data.codes)} rows cannot fill {folds} folds. Ask for fewer folds.")
    rng = np.random.default_rng(config.seed)
    orders = [deal(data.codes, rng) for _ in range(repeats)]
    tests = [np.sort(order[fold::folds]) for order in orders for fold in range(folds)]
    total = len(tests) * sum(setting.epochs + 1 for setting in settings)
    with progress(total=total) if progress else nullcontext() as bar:
        scores = [run for each in settings for run in validate(data, tests, each, history, bar)]
    runs = pd.DataFrame(itertools.product(range(repeats), range(folds)), columns=["repeat", "fold"])
    swept = pd.DataFrame([vars(each) for each in settings], columns=[*choices], dtype=object)
    swept = swept.apply(lambda column: column if column.hasnans else column.infer_objects())
    return swept.merge(runs, how="cross").join(pd.DataFrame(scores))


def combinations(config: Config, choices: dict[str, Iterable]) -> list[Config]:
    lists = {}
    for name, values in choices.items():
        look_up(vars(config), name, "setting")
        lists[name] = [] if isinstance(values, str) or not np.iterable(values) else list(values)
        if not lists[name]:
            raise ValueError(f"{name} is {values!r}. Give a list of the values to try.")
    return [replace(config, **dict(zip(lists, one))) for one in itertools.product(*lists.values())]


def validate(data: Dataset, tests: list[Array], config: Config, history: bool, bar: Any) -> list:
    """For each set of test rows, train a network on the other rows and score it."""
    seeds = np.random.SeedSequence(config.seed).generate_state(len(tests)).tolist()
    layer = min(config.batch_size, len(data.codes)) * max((len(data.classes), *config.hidden))
    room = max(1, min(AT_ONCE // layer, 2**22 // data.numbers.size))  # and 32 MB of rows
    scores = []
    for some in pieces(list(zip(tests, seeds)), room):
        models, alike = [], defaultdict(list)
        for test, seed in some:
            rows = np.delete(np.arange(len(data.codes)), test)
            model = untrained(data, rows, replace(config, seed=seed), config.patience is not None)
            alike[len(rows), *map(np.shape, model.training)].append(model)  # folds may differ
            models.append(model)
        for group in alike.values():
            train(group, backward, history, bar)
        scores += [score(model, data, test, history) for model, (test, _) in zip(models, some)]
    return scores


@np.errstate(over="ignore", invalid="ignore")
def score(model: Model, data: Dataset, test: Array, history: bool) -> dict[str, Any]:
    """One row of the table that `sweep` returns."""
    X, Y = data.select(test, model.encoder, model.classes)
    guess = model.run(X)[1][f"z{len(model.params) // 2}"].argmax(axis=1)
    known = Y.any(axis=1)  # a class of one row is missing from that fold's training
    run = {
        "run_seed": model.config.seed,
        "test_rows": test,
        "predictions": model.classes[guess],
        "accuracy": Y[np.arange(len(Y)), guess].mean(),
        "test_loss": mean_loss(model.run(X[known])[1], Y[known]) if known.any() else np.inf,
        "diverged": model.diverged_at is not None,
    }
    if run["diverged"]:  # the worst scores, not NaN, which a mean would skip unseen
        run |= {"predictions": None, "accuracy": 0.0, "test_loss": np.inf}
    if history:
        run["loss_curve"] = model.replay(model.training, lambda _, cache, Y: mean_loss(cache, Y))
    return run
