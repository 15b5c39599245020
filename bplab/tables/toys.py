"""Made-up tables of two features, whose classes no straight line can part."""

import numpy as np
import pandas as pd

from bplab.arrays import Array
from bplab.language import later

ROWS = 128


def xor(rng: np.random.Generator, side: Array) -> Array:
    """Opposite quarters of the plane share a class."""
    across = np.resize([1, 1, -1, -1], ROWS)
    return np.c_[across, across * side] * rng.uniform(0.1, 1, (ROWS, 2))


def rings(rng: np.random.Generator, side: Array) -> Array:
    radius = np.where(side > 0, rng.uniform(0.7, 1, ROWS), rng.uniform(0, 0.45, ROWS))
    return polar(radius, rng.uniform(0, 2 * np.pi, ROWS))


def spirals(rng: np.random.Generator, side: Array) -> Array:
    along = np.linspace(0.1, 1, ROWS)
    return polar(side * along, 2.5 * np.pi * along) + rng.normal(0, 0.02, (ROWS, 2))


def polar(radius: Array, angle: Array) -> Array:
    return np.c_[radius * np.cos(angle), radius * np.sin(angle)]


TOYS = {later("XOR"): xor, later("rings"): rings, later("spirals"): spirals}


def toy(name: str) -> tuple[pd.DataFrame, pd.Series]:
    side = np.resize([1, -1], ROWS)
    points = TOYS[name](np.random.default_rng(0), side)
    return pd.DataFrame(points, columns=["x0", "x1"]), pd.Series(np.where(side > 0, "A", "B"))
