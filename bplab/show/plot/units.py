"""What each hidden unit answers over a plane of inputs, and how the units combine."""

from itertools import pairwise, product

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from bplab.arrays import Array, layer_sizes
from bplab.language import tr
from bplab.show.display import joined
from bplab.show.plot.canvas import (
    INK,
    SIGNED,
    Drawing,
    blank,
    class_legend,
    class_styles,
    few_ticks,
    picture,
    scatter_classes,
)
from bplab.show.plot.names import shortened
from bplab.show.plot.plane import Plane
from bplab.training import Model

SHADES = "Purples"  # neither a class's colour nor a weight's
GRAIN = 48  # of a unit's small map


def shaded(a: Array) -> Array:
    """A unit's outputs over a square grid as colours, from pale at its lowest to dark."""
    shares = (a - a.min()) / (np.ptp(a) or 1)
    return colormaps[SHADES](0.1 + 0.7 * shares, bytes=True).reshape(GRAIN, GRAIN, 4)


def draw_answer(ax: Axes, model: Model, plane: Plane, epoch: int) -> None:
    """The class that the network gives each point of the plane, under the training rows."""
    Y = model.training[1]
    plane.paint_classes(ax, model.run(plane.inputs, model.params_at(epoch))[0])
    scatter_classes(ax, plane.points, Y.argmax(axis=1), Y.shape[1])


@picture
def hidden_layer(without: Model, model: Model) -> Drawing:
    """Two networks for one table of two inputs and two classes: `without` has no hidden layer."""
    (X, Y), units = model.training, model.config.hidden[0]
    around = np.vstack([X, 1.4 * X - 0.4 * X.mean(axis=0)])  # leaves room round the corners
    plane, figure = Plane.of(model, around, 120), blank(2.6)
    _, cache = model.run(plane.inputs)
    votes = np.diff(model.params["W2"], axis=1)[:, 0]
    columns = -(-units // 2)
    grid = figure.add_gridspec(
        2, columns + 2, left=0.05, right=0.99, bottom=0.15, top=0.88, wspace=0.25, hspace=0.4,
        width_ratios=[columns, *[1] * columns, columns],
    )  # fmt: skip

    def draw(ax: Axes, shares: Array, title: str) -> None:
        plane.paint(ax, shares, cmap=SHADES, vmin=-0.05, vmax=1.5)
        for (across, up), label in zip(plane.points, model.classes[Y.argmax(axis=1)]):
            ax.text(across, up, str(label), ha="center", va="center", size=9)
        ax.set(xticks=[], yticks=[])
        ax.set_title(title, size=8)
        ax.spines[:].set_visible(False)

    for unit in range(units):
        ax = figure.add_subplot(grid[unit // columns, 1 + unit % columns])
        title = tr("Unit {unit}: vote {vote:+.1f}", unit=unit, vote=votes[unit])
        draw(ax, cache["a1"][:, unit], title)
        z = cache["z1"][:, unit].reshape(120, 120)
        if z.min() < 0 < z.max():
            ax.contour(z, [0], colors=INK, linewidths=1, extent=plane.extent)
    ends = {0: (without, tr("No hidden layer")), -1: (model, tr("The votes added up"))}
    for column, (network, title) in ends.items():
        ax = figure.add_subplot(grid[:, column])
        draw(ax, network.run(plane.inputs)[0][:, 1], title)
        ax.set(xticks=[0, 1], yticks=[0, 1], xlabel=plane.names[0])
        ax.set_ylabel(plane.names[1], labelpad=-6)
    least = [(network.run(X)[0] * Y).sum(axis=1).min() for network in (without, model)]
    caption = tr(
        "The digits are the true classes. Darker is a higher output: in the large panels, the "
        "probability of class 1. A unit's line is where its z is 0, and its vote is its weight "
        "to class 1 minus its weight to class 0. At "
        "its worst corner, the network gives the true class {without:.0%} without a hidden layer, "
        "and {hidden:.0%} with one.",
        without=least[0],
        hidden=least[1],
    )
    return Drawing(figure, caption)


def draw_units(ax: Axes, model: Model, epoch: int) -> None:
    """Each hidden unit as its own map, joined to the next layer by its weights."""
    params = model.params_at(epoch)
    sizes, plane = layer_sizes(params), Plane.of(model, model.training[0], GRAIN)
    _, cache = model.run(plane.inputs, params)
    across = np.linspace(0.3, 8.7, len(sizes))
    heights = [np.arange(min(size, 8)) - (min(size, 8) - 1) / 2 for size in sizes]
    for k, ((x0, y0), (x1, y1)) in enumerate(pairwise(zip(across, heights)), start=1):
        W = params[f"W{k}"][: len(y0), : len(y1)].ravel()
        strength = W / (np.abs(W).max() or 1)
        wires = [[(x0 + 0.3, start), (x1 - 0.3, end)] for start, end in product(y0, y1)]
        colours = colormaps[SIGNED](0.5 + 0.4 * np.sign(W))
        widths = 0.15 + 1.6 * np.abs(strength)
        ax.add_collection(LineCollection(wires, colors=colours, lw=widths, alpha=0.6, zorder=0))
    for k in range(1, len(sizes) - 1):
        for unit, y in enumerate(heights[k]):
            place = across[k] - 0.45, across[k] + 0.45, y + 0.45, y - 0.45
            image = shaded(cache[f"a{k}"][:, unit])
            ax.imshow(image, extent=place, origin="lower", interpolation="nearest", aspect="auto")
    for y, name in zip(heights[0], shortened(model.encoder.names, 14)):
        ax.plot(across[0], y, "o", ms=9, mfc="white", mec=INK)
        ax.text(0, y - 0.25, name, size=6.5, bbox={"fc": "white", "ec": "none", "pad": 0.5})
    for y, (colour, marker) in zip(heights[-1], class_styles(sizes[-1])):
        ax.plot(across[-1], y, marker, ms=10, color=colour)
    ax.set(xlim=(-0.1, 9.1), ylim=(4, -4), title=tr("Inputs, hidden units and classes"))
    ax.set_axis_off()


@picture
def playground(model: Model, epoch: int) -> Drawing:
    figure, loss = blank(3.9), model.history["loss"].to_numpy()
    draw_units(figure.add_axes((0.005, 0.02, 0.54, 0.9)), model, epoch)

    plane, ax = Plane.of(model, model.training[0], 110), figure.add_axes((0.62, 0.44, 0.26, 0.48))
    draw_answer(ax, model, plane, epoch)
    ax.set(title=tr("The network's answer"), xlabel=plane.names[0], ylabel=plane.names[1])
    class_legend(figure, model.classes, loc="upper left", bbox_to_anchor=(0.87, 0.93), fontsize=7,
                 handlelength=0.8, handletextpad=0.3)  # fmt: skip
    few_ticks(ax)

    ax = figure.add_axes((0.62, 0.1, 0.35, 0.17))
    ax.plot(loss, lw=1)
    ax.plot(epoch, loss[epoch], "o", ms=4)
    ax.set(title=tr("Training loss"), xlabel=tr("epoch"), ylabel=tr("loss"), ylim=(0, None))
    few_ticks(ax)
    caption = tr(
        "The playground at epoch {epoch}. Each square is one hidden unit's output over the same "
        "plane as the answer, darker where it is higher. Red weights are positive, and blue ones "
        "negative.",
        epoch=epoch,
    )
    if plane.is_slice:
        caption = joined(caption, tr("The plane is a slice: other inputs follow the two shown."))
    if max(layer_sizes(model.params)) > 8:
        caption = joined(caption, tr("Of a longer layer, the first 8 units are drawn."))
    return Drawing(figure, caption)
