"""Part coded rows for cross-validation and for early stopping."""

import numpy as np

from bplab.arrays import Array
from bplab.tables.coding import Dataset


def by_class(codes: Array, rng: np.random.Generator) -> Array:
    """The row positions, class by class, and shuffled within each class."""
    return np.lexsort((rng.random(len(codes)), codes))


def deal_folds(data: Dataset, folds: int, repeats: int, seed: int) -> list[Array]:
    """The test rows of each fold, repeat after repeat."""
    if folds > len(data.codes):
        raise ValueError(f"{len(data.codes)} rows cannot fill {folds} folds. Ask for fewer folds.")
    rng = np.random.default_rng(seed)
    orders = [by_class(data.codes, rng) for _ in range(repeats)]
    return [np.sort(order[fold::folds]) for order in orders for fold in range(folds)]


def hold_out_fifth(data: Dataset, rows: Array, seed: int) -> tuple[Array, Array]:
    """Split `rows` into those kept and every fifth one of each class."""
    dealt = rows[by_class(data.codes[rows], np.random.default_rng([seed, 2]))]
    rank_in_class = np.arange(len(rows)) - data.codes[dealt].searchsorted(data.codes[dealt])
    held = rank_in_class % 5 == 4
    if not held.any():
        raise ValueError("No class has five rows to hold a fifth out. Set patience=None.")
    return np.sort(dealt[~held]), np.sort(dealt[held])
