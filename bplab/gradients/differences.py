"""Slopes measured by nudging, with no calculus: the yardstick for `backward`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from bplab.arrays import Array

STEP = 1e-5  # near the cube root of float64's precision, where the two kinds of error balance


def derivative(after: Callable[[float], Any], step: float = STEP) -> Any:
    """The slope of `after(nudge)` at a nudge of 0, by a central difference."""
    return (after(step) - after(-step)) / (2 * step)


def along(function: Callable[[Array], Any], at: Array, index: Any) -> Callable[[float], Any]:
    """`function(at)` as a function of a nudge to `at[index]`."""

    def after(nudge: float) -> Any:
        moved = np.array(at, dtype=float)
        moved[index] += nudge
        return function(moved)

    return after


def gradient(function: Callable[[Array], Any], at: Array) -> Array:
    """The slope of one number along each entry of `at`."""
    slopes = [derivative(along(function, at, index)) for index in np.ndindex(at.shape)]
    return np.reshape(slopes, at.shape)


def unit_slopes(function: Callable[[Array], Array], z: Array) -> Array:
    """The slope of each unit's output along its own score."""
    columns = [derivative(along(function, z, np.s_[:, j]))[:, j] for j in range(z.shape[1])]
    return np.column_stack(columns)


def relative_error(a: Array, b: Array) -> float:
    """‖a − b‖ / (‖a‖ + ‖b‖): 0 when equal, 1 when opposite."""
    return float(np.linalg.norm(a - b) / (np.linalg.norm(a) + np.linalg.norm(b) or 1.0))


@dataclass(frozen=True)
class Truth:
    """What an array should hold. An entry that was not measured is NaN."""

    value: Array
    doubt: Array  # how far from it each entry may lie

    @classmethod
    def within(cls, value: Any, tolerance: float) -> "Truth":
        """The tolerance is a share of the largest entry."""
        value = np.asarray(value, dtype=float)
        return cls(value, np.full(value.shape, tolerance * largest(value) + 1e-12))

    def excess(self, given: Array) -> Array:
        """How far each entry lies beyond the doubt."""
        return np.fmax(abs(given - self.value) - self.doubt, 0)

    @property
    def sharp(self) -> Array:
        """The entries at which a wrong answer would stand out from the doubt."""
        return self.doubt < 1e-3 * largest(self.value)


def largest(values: Array) -> float:
    return float(abs(values[np.isfinite(values)]).max(initial=0))


def measure(function: Callable[[Array], Array], at: Array, entries: Iterable[int]) -> Truth:
    """`gradient` at some entries, with its error.

    `function` returns the number first, and then the inner values that it was worked out from.
    """
    slope, doubt = np.full((2, *at.shape), np.nan)
    here = function(at)
    rounding = 8 * np.finfo(float).eps * (1 + abs(here))
    blur = largest(rounding) / STEP
    for entry in entries:
        index = np.unravel_index(entry, at.shape)
        after = cache(along(function, at, index))
        near, far = derivative(after)[0], derivative(after, 2 * STEP)[0]
        values = np.array([after(-2 * STEP), after(-STEP), here, after(STEP), after(2 * STEP)])
        # A fourth difference is next to nothing on a smooth curve, but not across a kink.
        roughness = abs(np.diff(values, 4, axis=0)[0])
        is_kinked = (roughness > 1e-4 * np.ptp(values, axis=0) + 16 * rounding).any()
        slope[index] = near
        doubt[index] = np.inf if is_kinked else 2 * abs(near - far) + blur
    return Truth(slope, doubt + 1e-6 * largest(slope))
