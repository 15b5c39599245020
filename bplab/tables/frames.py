"""Check the rows and labels that `fit` and `predict` are handed, and turn the rows into numbers."""

from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bplab.arrays import Array
from bplab.language import tr
from bplab.tables.cells import Kind, kind_of, respell
from bplab.tables.limits import MAX_NUMBERS, TooLarge

Input = tuple[Any, str | None]  # a column's name and, if it holds text, one of its values


def as_frame(X: ArrayLike, columns: list | None = None) -> pd.DataFrame:
    """X as a table. Given the training `columns`, match it to them by name, or else by position."""
    if np.ndim(X) != 2 or 0 in np.shape(X):
        raise ValueError(
            tr(
                "X has shape {shape}. Give a table with one row a sample and one column a "
                "feature; a single sample is [[5.1, 3.5, ...]].",
                shape=np.shape(X),
            )
        )
    frame = pd.DataFrame(X)
    if frame.columns.has_duplicates:
        raise ValueError(tr("Two columns of X have the same name. Rename or drop one of them."))
    if columns is None:
        return frame
    absent = [name for name in columns if name not in frame]
    if isinstance(X, pd.DataFrame) and not absent:
        return frame
    if isinstance(X, pd.DataFrame) and columns != list(range(len(columns))):
        raise ValueError(
            tr("X lacks the columns {absent}. Give it all of {all}.", absent=absent, all=columns)
        )
    if frame.shape[1] != len(columns):
        raise ValueError(
            tr("X has {n} columns. Give the {m} trained on.", n=frame.shape[1], m=len(columns))
        )
    return frame.set_axis(columns, axis=1)


def as_labels(y: ArrayLike, rows: int) -> Array:
    labels = np.asarray(y)
    if labels.shape != (rows,):
        raise ValueError(
            tr(
                "y has shape {shape}, but X has {n} rows. Give a flat list of {n} "
                "labels, one a row (names or class numbers, not one-hot rows).",
                shape=labels.shape,
                n=rows,
            )
        )
    if pd.isna(np.asarray(y, dtype=object)).any():
        raise ValueError(tr("Some labels in y are missing. Drop those rows, or fill them in."))
    return labels


def list_inputs(frame: pd.DataFrame) -> list[Input]:
    """One input for a column of numbers, and one for each value in a column of text."""
    return [(name, value) for name, column in frame.items() for value in _values(column)]


def _values(column: pd.Series) -> list[str] | list[None]:
    if pd.api.types.is_numeric_dtype(column):
        return [None]
    codes, distinct = pd.factorize(column)
    words = [*map(str, distinct)]
    if column.dtype != "category":
        # Gaps are NaN by now, so any word is odd. Among numbers, `to_matrix` will refuse it.
        numbers = pd.to_numeric(pd.Series(distinct, dtype=object), errors="coerce").to_numpy(float)
        counts = np.bincount(codes + 1)[1:]
        if not words or kind_of(words, counts, numbers, np.isnan(numbers)) is Kind.NUMBERS:
            return [None]
    return sorted(set(words))


def to_matrix(frame: pd.DataFrame, inputs: list[Input]) -> Array:
    """One column an input. A missing number is NaN; missing or unknown text is all zeros."""
    if len(frame) * len(inputs) > MAX_NUMBERS:
        raise TooLarge(
            tr(
                "{rows:,} rows of {n:,} inputs are over the limit of {limit:,} numbers. Each "
                "value of a text column is an input: leave out one with many, or use fewer rows.",
                rows=len(frame),
                n=len(inputs),
                limit=MAX_NUMBERS,
            )
        )
    numbers = np.zeros((len(frame), len(inputs)), order="F")
    for name, positions in groupby(range(len(inputs)), key=lambda i: inputs[i][0]):
        places = {inputs[i][1]: i for i in positions}
        if None in places:
            numbers[:, places[None]] = _finite(frame[name])
            continue
        codes, distinct = pd.factorize(frame[name])
        words = respell(map(str, distinct), map(str, places))
        place = np.array([*(places.get(word, -1) for word in words), -1])[codes]
        numbers[place >= 0, place[place >= 0]] = 1.0
    return numbers


def _finite(column: pd.Series) -> Array:
    try:
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
    except ValueError as error:
        raise ValueError(
            tr(
                "Column {name!r} holds numbers: {cause}. Correct it, or give the column the "
                "dtype 'category'.",
                name=column.name,
                cause=error,
            )
        ) from None
    if np.isinf(numbers).any():
        raise ValueError(
            tr(
                "Column {name!r} is infinite in row {row}. Correct it, or make it NaN.",
                name=column.name,
                row=np.isinf(numbers).argmax(),
            )
        )
    return numbers
