"""Code checked rows as a network's inputs and targets."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from bplab.arrays import Array, Rows
from bplab.language import tr
from bplab.tables.copies import copy_groups
from bplab.tables.frames import Input, as_frame, as_labels, list_inputs, to_matrix

Scaling = Callable[[Array], tuple]  # an entry of `helpers.SCALINGS`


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
        """`numbers` are the training rows as `to_matrix` gives them."""
        missing = np.isnan(numbers)
        mean = np.where(missing, 0.0, numbers).sum(axis=0) / np.maximum((~missing).sum(axis=0), 1)
        filled = np.where(missing, mean, numbers)
        offset, scale = scaling(filled)
        constant = np.ptp(filled, axis=0) <= 1e-12 * np.abs(mean)  # up to the mean's rounding
        return cls(inputs, mean, offset, np.where(constant, 1.0, scale))

    @classmethod
    def of(cls, X: ArrayLike, scaling: Scaling = unscaled) -> "Encoder":
        inputs = list_inputs(frame := as_frame(X))
        return cls.learn(inputs, to_matrix(frame, inputs), scaling)

    @property
    def names(self) -> list[str]:
        return [f"{name}" if value is None else f"{name} = {value}" for name, value in self.inputs]

    def rescale(self, numbers: Array) -> Array:
        return (np.where(np.isnan(numbers), self.fill, numbers) - self.offset) / self.scale

    def __call__(self, X: ArrayLike) -> Array:
        columns = list(dict.fromkeys(name for name, _ in self.inputs))
        return self.rescale(to_matrix(as_frame(X, columns), self.inputs))


def one_hot(labels: Array, classes: Array) -> Array:
    return (labels[:, None] == classes).astype(float)


@dataclass(frozen=True)
class Dataset:
    """Checked rows, as numbers that are not yet filled or scaled."""

    inputs: list[Input]
    numbers: Array  # (rows, inputs)
    classes: Array
    codes: Array  # each row's position in `classes`
    groups: Array  # a number that only copies of a row share

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> "Dataset":
        frame = as_frame(X)
        labels = as_labels(y, len(frame))
        try:
            classes, codes = np.unique(labels, return_inverse=True)
        except TypeError:
            raise ValueError(tr("y mixes text and numbers. Make the labels one kind.")) from None
        if len(classes) < 2:
            raise ValueError(
                tr("y holds only the class {name}. Give rows of at least two.", name=classes[0])
            )
        if classes.dtype.kind == "f" and not all(map(float.is_integer, classes.tolist())):
            raise ValueError(tr("y holds measurements, not classes. Give names or whole numbers."))
        inputs = list_inputs(frame)
        return cls(inputs, to_matrix(frame, inputs), classes, codes, copy_groups(frame))

    def encoder(self, rows: Array, scaling: Scaling) -> Encoder:
        """Learnt from `rows` alone, so a text value that they lack gets no input."""
        numbers = self.numbers[rows]
        seen = numbers.any(axis=0) | [value is None for _, value in self.inputs]
        return Encoder.learn(list(compress(self.inputs, seen)), numbers[:, seen], scaling)

    def select(self, rows: Array, encoder: Encoder, classes: Array) -> Rows:
        known = set(encoder.inputs)
        numbers = self.numbers[rows][:, [each in known for each in self.inputs]]
        return encoder.rescale(numbers), one_hot(self.classes[self.codes[rows]], classes)
