"""Weights as heatmaps. Hidden units run across, so the last matrix is shown transposed."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bplab.arrays import Array
from bplab.show.plot.canvas import INK, SIGNED, Drawing, blank, name_ticks, picture
from bplab.training import Model


def outer_layers(model: Model, epoch: int) -> dict[str, Array]:
    """The matrices that touch the inputs and the classes, whose rows have names."""
    params = model.params_at(epoch)
    last = f"W{len(params) // 2}"
    return {"W1": params["W1"]} | ({f"{last}ᵀ": params[last].T} if last != "W1" else {})


def colours(model: Model) -> dict[str, Any]:
    """One scale for the whole run, centred on 0."""
    layers = [W for epoch in model.milestones(20) for W in outer_layers(model, epoch).values()]
    limit = max(np.abs(W).max() for W in layers) or 1
    return {
        "cmap": SIGNED,
        "vmin": -limit,
        "vmax": limit,
        "aspect": "auto",
        "interpolation": "none",
    }


def draw_weights(ax: Axes, W: Array, scale: dict[str, Any], rows: Any, most: int) -> Any:
    name_ticks(ax.yaxis, rows, most)
    name_ticks(ax.xaxis, range(W.shape[1]), 8)
    ax.spines[:].set_visible(False)
    return ax.imshow(W, **scale)


def add_scale(figure: Figure, image: Any) -> None:
    bar = figure.colorbar(image, figure.add_axes((0.915, 0.2, 0.012, 0.6)), label="weight")
    bar.outline.set_visible(False)


@picture
def weight_film(model: Model) -> Drawing:
    """The first and the last matrix at about twenty epochs."""
    epochs, scale, columns = model.milestones(20), colours(model), 7
    rows = -(-len(epochs) // columns)
    figure = blank(0.35 + 1.0 * rows)
    ax = figure.add_axes((0.06, 0.01, 0.84, 0.98 - 0.3 / figure.get_figheight()))
    for n, epoch in enumerate(epochs):
        row, column = divmod(n, columns)
        ax.text(column + 0.45, row + 0.14, f"epoch {epoch}", ha="center", size=7)
        for (name, W), (top, bottom) in zip(
            outer_layers(model, epoch).items(), [(0.18, 0.6), (0.64, 0.95)]
        ):
            image = ax.imshow(W, extent=(column, column + 0.9, row + bottom, row + top), **scale)
            if column == 0:
                ax.text(-0.05, row + (top + bottom) / 2, name, ha="right", va="center")
    ax.set(xlim=(0, columns), ylim=(rows, 0), title="The weights as they are learnt")
    ax.set_axis_off()
    add_scale(figure, image)
    layout = "A column is a hidden unit; a row is an input (above) or a class (below)."
    if not model.config.hidden:
        layout = "A column is a class, and a row an input."
    return Drawing(figure, f"The weights during training, on one scale. {layout}")


@picture
def weights(model: Model, epoch: int) -> Drawing:
    """The first and the last matrix at one epoch, with names and numbers."""
    scale, names = colours(model), [model.encoder.names, model.classes]
    tallest = min(max(len(model.encoder.names), len(model.classes)), 16)
    figure = blank(height := 1.3 + 0.17 * tallest)
    for (name, W), rows, left in zip(outer_layers(model, epoch).items(), names, (0.17, 0.62)):
        ax = figure.add_axes((left, 0.4 / height, 0.28, 1 - 0.7 / height))
        image = draw_weights(ax, W, scale, rows, 16)
        ax.set(
            title=f"{name} at epoch {epoch}",
            xlabel="hidden unit" if model.config.hidden else "class",
        )
        legible = W.size <= 48 and W.shape[1] <= 8 and scale["vmax"] < 100
        for (row, column), w in np.ndenumerate(W if legible else W[:0]):
            colour = "white" if abs(w) > 0.6 * scale["vmax"] else INK
            ax.text(column, row, f"{w:z.1f}", ha="center", va="center", size=6, color=colour)
    add_scale(figure, image)
    return Drawing(figure, f"The weights at epoch {epoch}. Red is positive and blue negative.")
