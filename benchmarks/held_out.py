"""Kinds of table kept for measuring `diagnose`. No test or threshold may depend on them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn import datasets

Table = tuple[pd.DataFrame, np.ndarray]
Maker = Callable[[np.random.Generator, int], Table]
SEGMENTS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"


def moons(rng: np.random.Generator, n: int) -> Table:
    X, y = datasets.make_moons(n, noise=0.15, random_state=rng.integers(2**31))
    return pd.DataFrame(X), y


def checkerboard(rng: np.random.Generator, n: int) -> Table:
    X = rng.uniform(0, 3, (n, 2))
    return pd.DataFrame(X), X.astype(int).sum(axis=1) % 2


def wave(rng: np.random.Generator, n: int) -> Table:
    """Above or below a sine, beside two columns that say nothing."""
    X = rng.uniform(-1, 1, (n, 4))
    return pd.DataFrame(X), (X[:, 1] > 0.8 * np.sin(5 * X[:, 0])).astype(int)


def digits(rng: np.random.Generator, n: int) -> Table:
    X, y = datasets.load_digits(return_X_y=True)
    rows = rng.permutation(len(y))[:n]
    return pd.DataFrame(X[rows]), y[rows]


def uneven(rng: np.random.Generator, n: int) -> Table:
    """Classes of 80%, 15% and 5%, in eight columns of unlike units."""
    X, y = datasets.make_classification(
        n, 8, n_informative=4, n_classes=3, n_clusters_per_class=1, weights=[0.8, 0.15],
        class_sep=1.5, shift=None, scale=None, random_state=rng.integers(2**31),
    )  # fmt: skip
    return pd.DataFrame(X), y


def words(rng: np.random.Generator, n: int) -> Table:
    """Five columns of text: the first two are equal, or the third is "a"."""
    X = pd.DataFrame(rng.choice(list("abc"), (n, 5)))
    return X, ((X[0] == X[1]) | (X[2] == "a")).to_numpy(int)


def incomes(rng: np.random.Generator, n: int) -> Table:
    """Log-normal columns, whose long tails are no mistake."""
    logs = rng.normal(size=(n, 4))
    score = logs[:, 0] - logs[:, 1] + 0.3 * rng.normal(size=n)
    return pd.DataFrame(100 * np.exp(logs)), (score > 0).astype(int)


def display(rng: np.random.Generator, n: int) -> Table:
    """A seven-segment digit, each segment of which fails one time in ten."""
    y = rng.integers(10, size=n)
    lit = np.array([[int(bit) for bit in digit] for digit in SEGMENTS.split()])[y]
    return pd.DataFrame(lit ^ (rng.random(lit.shape) < 0.1), dtype=float), y


KINDS: list[Maker] = [moons, checkerboard, wave, digits, uneven, words, incomes, display]
