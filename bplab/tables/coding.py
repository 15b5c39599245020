"""Code checked rows as a network's inputs and targets."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bplab.arrays import Array, Rows

Input = tuple[Any, str | None]  # a column's name and, if it holds text, one of its values
Scaling = Callable[[Array], tuple]  # an entry of `helpers.SCALINGS`

MAX_NUMBERS = 40_000_000  # rows times inputs: 320 MB, of which training holds a few copies


def unscaled(_: Array) -> tuple[float, float]:
    return 0.0, 1.0


@dataclass(frozen=True)
class Encoder:
    """Turns raw rows into the network's inputs. All of it is learnt from the training rows."""

    inputs: list[Input]
    fill: Array
    offset: Array
    scale: Array

    @classmethod
    def learn(cls, inputs: list[Input], numbers: Array, scaling: Scaling) -> "Encoder":
        """`numbers` are the training rows as `to_numbers` gives them."""
        missing = np.isnan(numbers)
        mean = np.where(missing, 0.0, numbers).sum(axis=0) / np.maximum((~missing).sum(axis=0), 1)
        filled = np.where(missing, mean, numbers)
        offset, scale = scaling(filled)
        constant = np.ptp(filled, axis=0) <= 1e-12 * np.abs(mean)  # up to the mean's rounding
        return cls(inputs, mean, offset, np.where(constant, 1.0, scale))

    @classmethod
    def of(cls, X: ArrayLike, scaling: Scaling = unscaled) -> "Encoder":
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
    if len(frame) * len(inputs) > MAX_NUMBERS:
        raise ValueError(
            f"{len(frame):,} rows of {len(inputs):,} inputs are over the limit of "
            f"{MAX_NUMBERS:,} numbers. Each value of a text column is an input: leave out a column "
            "that has many, or use fewer rows."
        )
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

    def encoder(self, rows: Array, scaling: Scaling) -> Encoder:
        """Learnt from `rows` alone, so a text value that they lack gets no input."""
        numbers = self.numbers[rows]
        seen = numbers.any(axis=0) | [value is None for _, value in self.inputs]
        return Encoder.learn(list(compress(self.inputs, seen)), numbers[:, seen], scaling)

    def select(self, rows: Array, encoder: Encoder, classes: Array) -> Rows:
        known = set(encoder.inputs)
        numbers = self.numbers[rows][:, [each in known for each in self.inputs]]
        return encoder.rescale(numbers), one_hot(self.classes[self.codes[rows]], classes)
