"""Figures of what a trained network does."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from bplab.arrays import Array
from bplab.experiments import scores
from bplab.show.plot.canvas import (
    INK,
    Drawing,
    class_legend,
    class_styles,
    name_ticks,
    panels,
    picture,
    scatter_classes,
    short,
    telling_inputs,
)
from bplab.training import Model


def draw_regions(ax: Axes, model: Model, rows: Array, codes: Array, grain: int) -> Array:
    """Scaled rows on a plane of two inputs, coloured by the predicted class. Returns their places.

    The other inputs take the values that go with those two in the training rows, by least
    squares: held at their means, they would describe rows that do not exist.
    """
    X, Y = model.training
    pair = np.resize(telling_inputs(X, Y), 2)
    every = np.vstack([X, rows])[:, pair]
    margin = 0.06 * np.ptp(every, axis=0) + 1e-6
    ends = np.array([every.min(axis=0) - margin, every.max(axis=0) + margin])
    grid = np.stack(np.meshgrid(*np.linspace(ends[0], ends[1], grain).T), axis=-1).reshape(-1, 2)
    follow = np.linalg.lstsq(np.c_[X[:, pair], np.ones(len(X))], X, rcond=None)[0]
    winner = model.run(np.c_[grid, np.ones(len(grid))] @ follow)[0].argmax(axis=1)
    tints = 0.75 + 0.25 * np.array([to_rgb(colour) for colour, _ in class_styles(Y.shape[1])])
    extent = tuple(unscaled(model, ends, pair).T.ravel())
    ax.imshow(tints[winner].reshape(grain, grain, 3), origin="lower", extent=extent, aspect="auto")
    across, up = (short(model.encoder.names[column], 28) for column in pair)
    ax.set(title="Decision regions", xlabel=across, ylabel=up)
    points = unscaled(model, rows[:, pair], pair)
    scatter_classes(ax, points, codes, Y.shape[1])
    return points


def unscaled(model: Model, points: Array, pair: Array) -> Array:
    offset = np.broadcast_to(model.encoder.offset, model.encoder.scale.shape)
    return points * model.encoder.scale[pair] + offset[pair]


@picture
def predictions(model: Model, X: Any, y: Any) -> Drawing:
    """The confusion matrix of some test rows, and those rows on the decision regions."""
    predicted, classes = model.predict(X), model.classes
    figure, (left, right) = panels(2, 2.7 if len(classes) <= 5 else 3.3, width_ratios=[1, 1.25])
    counts = scores.confusion(y, predicted, classes)
    left.imshow(counts, cmap="Blues", vmin=0, aspect="auto")
    for (row, column), count in np.ndenumerate(counts if len(classes) <= 12 else counts[:0]):
        colour = "white" if count > counts.max() / 2 else INK
        size = 9 if len(classes) <= 5 else 6
        left.text(column, row, count, ha="center", va="center", color=colour, size=size)
    crowded = len(classes) * max(len(str(name)) for name in classes) > 30
    name_ticks(left.xaxis, classes, rotation=45 * crowded, ha="right" if crowded else "center")
    name_ticks(left.yaxis, classes)
    left.set(title="Confusion matrix", xlabel="predicted class", ylabel="true class")
    left.spines[:].set_visible(False)

    points = draw_regions(right, model, model.encoder(X), classes.searchsorted(y), 250)
    wrong = points[predicted != np.asarray(y)]
    caption = "The test rows. The regions are a slice: other inputs follow the two that are shown."
    if 0 < len(wrong) <= 30:
        right.plot(*wrong.T, "o", mfc="none", mec=INK, ms=9, mew=0.8)
        caption += " Mistakes are ringed."
    class_legend(figure, classes)
    return Drawing(figure, caption)


@picture
def hidden_view(model: Model) -> Drawing:
    """The rows as the output layer receives them, before and after training."""
    X, Y = model.training
    last = f"a{len(model.config.hidden)}"
    figure, axes = panels(2, 2.3, sharex=True, sharey=True)
    for ax, epoch in zip(axes, (0, model.kept_epoch)):
        a = model.run(X, model.params_at(epoch))[1][last]
        centred = np.pad(a - a.mean(axis=0), [(0, 0), (0, 1)])  # a lone unit still gets two axes
        points = centred @ np.linalg.svd(centred, full_matrices=False).Vh[:2].T
        points *= np.where(Y[:, 0] @ points > 0, -1, 1)  # an axis's sign is arbitrary
        scatter_classes(ax, points, Y.argmax(axis=1), Y.shape[1])
        ax.set(title=f"{last} at epoch {epoch}", xlabel="widest direction")
    axes[0].set_ylabel("second widest")
    class_legend(figure, model.classes)
    layer = "the last hidden layer's outputs" if model.config.hidden else "the inputs"
    return Drawing(figure, f"The training rows by {layer}, along two principal components.")
