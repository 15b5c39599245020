"""Part coded rows for cross-validation and for early stopping. Copies of a row go together."""

import numpy as np

from bplab.arrays import Array
from bplab.language import tr
from bplab.tables.coding import Dataset
from bplab.tables.copies import first_rows


def deal(data: Dataset, rows: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Line the samples up class by class, shuffled within each.

    Gives each row's place in that line, and the class at each place.
    """
    groups = np.unique(data.groups[rows], return_inverse=True)[1]
    codes = data.codes[rows][first_rows(groups)]
    order = np.lexsort((rng.random(len(codes)), codes))
    return order.argsort()[groups], codes[order]


def deal_folds(data: Dataset, folds: int, repeats: int, seed: int) -> list[Array]:
    """The test rows of each fold, repeat after repeat."""
    samples = int(data.groups.max()) + 1
    if folds > samples:
        raise ValueError(
            tr("{n} rows cannot fill {folds} folds. Ask for fewer folds.", n=samples, folds=folds)
        )
    rng, rows = np.random.default_rng(seed), np.arange(len(data.codes))
    deals = [deal(data, rows, rng)[0] for _ in range(repeats)]
    return [rows[places % folds == fold] for places in deals for fold in range(folds)]


def hold_out_fifth(data: Dataset, rows: Array, seed: int) -> tuple[Array, Array]:
    """Split `rows` into those kept and every fifth one of each class."""
    places, codes = deal(data, rows, np.random.default_rng([seed, 2]))
    rank_in_class = places - codes.searchsorted(codes[places])
    held = rank_in_class % 5 == 4
    if not held.any():
        raise ValueError(tr("No class has five rows to hold a fifth out. Set patience=None."))
    return rows[~held], rows[held]
