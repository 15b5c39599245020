"""Judge random numbers, which cannot be compared entry by entry."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from bplab.arrays import Array

BAD_LUCK = 1e-9  # the chance that a right draw fails a test


def uniform(limit: float) -> Any:
    return stats.uniform(-limit, 2 * limit)


def is_drawn_from(W: Array, distribution: Any) -> bool:
    """Whether the numbers follow a SciPy distribution, and go as far out as it does."""
    places = distribution.cdf(W.ravel())
    low, high = distribution.support()
    if W.min() < low * (1 + 1e-12) or W.max() > high * (1 + 1e-12):
        return False
    if abs(W.std() / distribution.std() - 1) > 5 / np.sqrt(W.size):  # seven standard errors
        return False
    reaches_the_ends = max(1 - places.min(), places.max()) ** W.size > BAD_LUCK
    return reaches_the_ends and stats.ks_1samp(places, stats.uniform.cdf).pvalue > BAD_LUCK


def follows_its_seed(draw: Callable[[int], Any]) -> bool:
    """Whether the same seed draws the same, and another seed does not."""
    first, again, other = map(draw, (1, 1, 2))
    return np.array_equal(first, again) and not np.array_equal(first, other)
