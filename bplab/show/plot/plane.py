"""A plane through a network's inputs, on which its answers can be painted."""

from dataclasses import dataclass
from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.image import AxesImage

from bplab.arrays import Array
from bplab.show.plot.canvas import class_styles, telling_inputs
from bplab.show.plot.names import shortened
from bplab.training import Model


def tints(count: int) -> Array:
    """Each class's colour, pale enough to lie behind its points."""
    return 0.75 + 0.25 * np.array([to_rgb(colour) for colour, _ in class_styles(count)])


@dataclass(frozen=True)
class Plane:
    """Two telling inputs. The others take the values that go with those two in the training rows,
    by least squares: held at their means, they would describe rows that do not exist.
    """

    inputs: Array  # a square grid of scaled rows, line by line from the bottom
    extent: tuple[float, float, float, float]  # left, right, bottom, top, in the table's units
    names: list[str]  # across and up
    points: Array  # where the given rows lie, in the table's units

    @classmethod
    def of(cls, model: Model, rows: Array, grain: int) -> "Plane":
        """Wide enough for the training rows and for `rows`, which are scaled."""
        (X, Y), encoder = model.training, model.encoder
        pair = np.resize(telling_inputs(X, Y), 2)
        every = np.vstack([X[:, pair], rows[:, pair]])
        margin = 0.06 * np.ptp(every, axis=0) + 1e-6
        ends = np.array([every.min(axis=0) - margin, every.max(axis=0) + margin])
        grid = np.stack(np.meshgrid(*np.linspace(ends[0], ends[1], grain).T), axis=-1).reshape(
            -1, 2
        )
        follow = np.linalg.lstsq(np.c_[X[:, pair], np.ones(len(X))], X, rcond=None)[0]
        # Exactly, even if the two move together in the rows. A lone input runs across.
        follow[:, pair[1]], follow[:, pair[0]] = (0, 1, 0), (1, 0, 0)
        scale, offset = encoder.scale[pair], np.broadcast_to(encoder.offset, X.shape[1])[pair]
        names = shortened(encoder.names, 32)
        return cls(
            np.c_[grid, np.ones(len(grid))] @ follow,
            tuple((ends * scale + offset).T.ravel()),
            [names[column] for column in pair],
            rows[:, pair] * scale + offset,
        )

    @property
    def is_slice(self) -> bool:
        """Whether the network has inputs that the plane does not show."""
        return self.inputs.shape[1] > 2

    def paint(self, ax: Axes, values: Array, **options: Any) -> AxesImage:
        """One number, or one colour, for each of `inputs`."""
        grain = isqrt(len(self.inputs))
        square = values.reshape(grain, grain, *values.shape[1:])
        style: Any = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"} | options
        return ax.imshow(square, extent=self.extent, **style)

    def paint_classes(self, ax: Axes, outputs: Array) -> AxesImage:
        """The tint of the winning class, given the network's outputs for `inputs`."""
        colours = (255 * tints(outputs.shape[1])).astype(np.uint8)  # bytes are drawn sooner
        return self.paint(ax, colours[outputs.argmax(axis=1)])
