"""Every weight matrix as a heatmap, as it is stored: from a row's unit to a column's.

They are placed by hand, in inches. Axes and `imshow` took several times as long.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from bplab.arrays import Array, Params, in_blocks
from bplab.language import tr
from bplab.show.display import joined
from bplab.show.plot.canvas import DPI, INK, SIGNED, WIDTH, Drawing, blank, inches, picture, write
from bplab.show.plot.names import shortened
from bplab.show.steps import number
from bplab.training import Model

RIGHT = WIDTH - 0.85  # the scale stands beyond this
GAP = 0.06  # between two labels side by side
ROW, MOST_NAMES = 0.125, 48  # the height that a row needs for its name; the rows that get it


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    width: float
    height: float


class Heatmap(Artist):
    """A matrix that fills an area, coloured from −limit to limit."""

    def __init__(self, matrix: Array, limit: float, area: Area) -> None:
        super().__init__()
        self.matrix, self.limit, self.area = matrix, limit, area

    def draw(self, renderer: Any) -> None:
        area = self.area
        rows, columns = (
            np.linspace(0, count, round(DPI * length), endpoint=False).astype(int)
            for count, length in zip(self.matrix.shape, (area.height, area.width))
        )
        colours = colormaps[SIGNED](0.5 + self.matrix / (2 * self.limit), bytes=True)
        pixels = np.ascontiguousarray(colours[rows[::-1]][:, columns])
        corner = round(DPI * area.left), round(DPI * (area.top - area.height))
        renderer.draw_image(renderer.new_gc(), *corner, pixels)


def matrices(params: Params) -> dict[str, Array]:
    return {name: p for name, p in params.items() if name[0] == "W"}


def largest(model: Model, *epochs: int) -> float:
    """The end of one scale for the whole run."""
    every = (model.params_at(epoch) for epoch in [*model.milestones(20), *epochs])
    return max(np.abs(W).max() for params in every for W in matrices(params).values()) or 1


def add_scale(figure: Figure, limit: float) -> None:
    middle = figure.get_figheight() / 2
    ramp = np.linspace(limit, -limit, 100)[:, None]
    figure.add_artist(Heatmap(ramp, limit, Area(RIGHT + 0.12, middle + 0.45, 0.08, 0.9)))
    write(figure, RIGHT + 0.1, middle + 0.6, tr("weight"), ha="left")
    for share in (-1, 0, 1):
        write(
            figure, RIGHT + 0.24, middle + 0.45 * share, number(share * limit, 2), ha="left", size=7
        )


def reading(model: Model) -> str:
    """How to follow this network's matrices from the inputs to the classes."""
    depth = len(model.config.hidden)
    if depth == 0:
        return tr(
            "With no hidden layer, a row of W1 is an input and a column is a class: red means "
            "that a larger input raises that class's score."
        )
    if depth == 1:
        return tr(
            "A hidden unit is a column of W1 and the row of W2 with the same number: the column "
            "shows which inputs drive it, and the row which classes it votes for (red) or against."
        )
    return tr(
        "A hidden unit is a column of one matrix and the row with the same number in the next. "
        "The rows of W1 are the inputs and the columns of {last} the classes, but no unit touches "
        "both: a path from one to the other takes a weight from each of the {count} matrices.",
        last=f"W{depth + 1}",
        count=depth + 1,
    )


@picture
def weight_film(model: Model) -> Drawing:
    """Every matrix at about twenty epochs."""
    strips, limit = in_blocks(model.milestones(20), 7), largest(model)
    heights = [min(max(0.045 * len(W), 0.2), 0.5) for W in matrices(model.params).values()]
    strip_height, pitch = 0.22 + sum(heights) + 0.04 * len(heights), (RIGHT - 0.35) / 7
    figure = blank(max(0.28 + strip_height * len(strips), 1.5))
    figure.suptitle(tr("The weights as they are learnt"), x=0.35 / WIDTH, y=0.99, ha="left")
    for row, epochs in enumerate(strips):
        for column, epoch in enumerate(epochs):
            left, top = 0.35 + pitch * column, figure.get_figheight() - 0.45 - strip_height * row
            write(figure, left, top + 0.08, tr("epoch {epoch}", epoch=epoch), ha="left", size=7)
            for (name, W), height in zip(matrices(model.params_at(epoch)).items(), heights):
                figure.add_artist(Heatmap(W, limit, Area(left, top, pitch - 0.08, height)))
                if column == 0:
                    write(figure, left - 0.05, top - height / 2, name, ha="right")
                top -= height + 0.04
    add_scale(figure, limit)
    return Drawing(figure, joined(tr("The weights during training, on one scale."), reading(model)))


@dataclass(frozen=True)
class Side:
    """A layer, as the rows or the columns of a matrix."""

    title: str
    labels: list[str]
    is_named: bool = True  # of mere numbers, some may be left out

    @property
    def widest(self) -> float:
        return max(inches(label, 7) for _, label in self.spaced(MOST_NAMES))

    def spaced(self, most: float) -> list[tuple[float, str]]:
        """At most so many labels, each with the share of the side that comes before it."""
        count = len(self.labels)
        step = int(np.ceil(count / most))
        return [((n + 0.5) / count, self.labels[n]) for n in range(0, count, step)]

    def is_slanted(self, width: float) -> bool:
        return self.is_named and self.widest + GAP > width / len(self.labels)

    def depth(self, width: float) -> float:
        """The room that its labels take under columns of this width in all."""
        return 0.15 + 0.71 * self.widest if self.is_slanted(width) else 0.18


def sides(model: Model) -> list[Side]:
    hidden = [
        Side(tr("unit of hidden layer {k}", k=k), [*map(str, range(size))], False)
        for k, size in enumerate(model.config.hidden, start=1)
    ]
    inputs = Side(tr("input"), shortened(model.encoder.names, 28))
    return [inputs, *hidden, Side(tr("class"), shortened(model.classes))]


def label_heatmap(figure: Figure, heatmap: Heatmap, rows: Side, columns: Side) -> None:
    area, W = heatmap.area, heatmap.matrix
    bottom = area.top - area.height
    for share, label in rows.spaced(area.height / ROW + 0.01):
        write(figure, area.left - 0.05, area.top - share * area.height, label, ha="right", size=7)
    style: Any = {"va": "top", "size": 7}
    most = area.width / (columns.widest + GAP)
    if columns.is_slanted(area.width):
        style, most = (
            style | {"ha": "right", "rotation": 45, "rotation_mode": "anchor"},
            area.width / 0.15,
        )
    for share, label in columns.spaced(most):
        write(figure, area.left + share * area.width, bottom - 0.04, label, **style)
    across = tr("to: {layer}", layer=columns.title)
    write(figure, area.left + area.width / 2, bottom - columns.depth(area.width) - 0.07, across)
    up = tr("from: {layer}", layer=rows.title)
    write(figure, area.left, area.top + 0.08, up, ha="left", size=7, color="#555555")
    cell_width, cell_height = area.width / W.shape[1], area.height / len(W)
    if W.size <= 64 and cell_width >= 0.24 and heatmap.limit < 100:
        for (i, j), w in np.ndenumerate(W):
            x, y = area.left + (j + 0.5) * cell_width, area.top - (i + 0.5) * cell_height
            colour = "white" if abs(w) > 0.6 * heatmap.limit else INK
            write(figure, x, y, f"{w:z.1f}", size=6, color=colour)


@picture
def weights(model: Model, epoch: int) -> Drawing:
    """Every matrix at one epoch, with names and numbers, two to a line."""
    layers, limit = sides(model), largest(model, epoch)
    lines = in_blocks([*enumerate(matrices(model.params_at(epoch)).items())], 2)
    margin = max(layers[0].widest + 0.1, 0.35)
    width = (RIGHT - margin - 0.45) / 2 if model.config.hidden else min(RIGHT - margin, 4)
    heights, depths = [], []
    for line in lines:
        named = min(len(layers[0].labels), MOST_NAMES) if line is lines[0] else 0
        heights.append(max(ROW * named, 1.3))
        depths.append(max(layers[k + 1].depth(width) for k, _ in line) + 0.2)
    figure = blank(top := sum(heights) + sum(depths) + 0.38 * len(lines))
    for line, height, depth in zip(lines, heights, depths):
        top -= 0.38
        for k, (name, W) in line:
            heatmap = Heatmap(W, limit, Area(margin + (width + 0.45) * (k % 2), top, width, height))
            figure.add_artist(heatmap)
            title = tr("{name} at epoch {epoch}", name=name, epoch=epoch)
            write(figure, heatmap.area.left, top + 0.25, title, ha="left", size=9)
            label_heatmap(figure, heatmap, layers[k], layers[k + 1])
        top -= height + depth
    add_scale(figure, limit)
    about = tr("The weights at epoch {epoch}: red is positive and blue negative.", epoch=epoch)
    return Drawing(figure, joined(about, reading(model)), about)
