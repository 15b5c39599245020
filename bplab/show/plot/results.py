"""Figures of what a trained network does."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bplab.arrays import Array
from bplab.experiments import scores
from bplab.language import later, listed, tr, trn
from bplab.show.display import Picture, Text, joined
from bplab.show.plot.canvas import (
    INK,
    Drawing,
    class_legend,
    class_styles,
    inches,
    name_ticks,
    panels,
    picture,
    scatter_classes,
)
from bplab.show.plot.names import shortened
from bplab.show.plot.plane import Plane, tints
from bplab.show.plot.training import overflow
from bplab.show.tell.testing import overflowed
from bplab.training import Model

MOST_RINGS, MOST_CLASSES = 30, 26
WHICH_ROWS = {
    "test": later("The test rows: how they are classed, and where they lie."),
    "training": later("The training rows: how they are classed, and where they lie."),
}


def draw_confusion(ax: Axes, counts: Array, names: list[str], is_slanted: bool) -> None:
    ax.imshow(counts, cmap="Blues", vmin=0, aspect="auto", interpolation="nearest")
    size = 8 if len(names) <= 5 else 6
    if len(names) <= 12:
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if count > counts.max() / 2 else INK
            style: Any = {"ha": "center", "va": "center", "size": size, "in_layout": False}
            ax.text(column, row, count, color=colour, **style)
    slant: Any = {}
    if is_slanted:
        slant = {"rotation": 45 if len(names) <= 12 else 90, "rotation_mode": "anchor"}
        slant |= {"ha": "right", "va": "center"}
    name_ticks(ax.xaxis, names, MOST_CLASSES, size=size, **slant)
    name_ticks(ax.yaxis, names, MOST_CLASSES, size=size)
    ax.set(title=tr("Confusion matrix"), xlabel=tr("predicted class"), ylabel=tr("true class"))
    ax.spines[:].set_visible(False)


def ring(ax: Axes, points: Array, truth: Array, given: Array, count: int) -> None:
    """Mistakes, on top of the other rows, each on a disc of the class that it was given."""
    styles, colours = class_styles(count), tints(count)
    across, up = points.T
    ax.scatter(across, up, s=85, c=colours[given], edgecolors=INK, linewidths=0.9, zorder=3)
    for code in np.unique(truth):
        colour, marker = styles[code] if code >= 0 else (INK, "x")
        ax.plot(*points[truth == code].T, marker, color=colour, ms=4.5, mec=INK, mew=0.4, zorder=4)


def predictions(model: Model, X: Any, y: Any, rows: str = "test") -> Picture | Text:
    """The confusion matrix of some "test" or "training" rows, and the decision regions."""
    if rows not in WHICH_ROWS:
        choices = listed(map(repr, WHICH_ROWS))
        raise ValueError(
            tr("rows is {rows!r}. The choices are {choices}.", rows=rows, choices=choices)
        )
    if model.diverged_at is not None:
        return overflowed(model)
    return confusion_and_regions(model, X, y, rows)


@picture
def confusion_and_regions(model: Model, X: Any, y: Any, rows: str = "test") -> Drawing:
    scaled, classes, names = model.encoder(X), model.classes, shortened(model.classes)
    last = f"z{len(model.params) // 2}"  # the scores still differ where the outputs round alike
    given = model.run(scaled)[1][last].argmax(axis=1)
    is_class = np.asarray(y)[:, None] == classes
    truth = np.where(is_class.any(axis=1), is_class.argmax(axis=1), -1)

    widest = max(inches(name, 8) for name in names)
    is_slanted = len(names) * widest > 2.1 - widest / 2
    height = (2.7 if len(names) <= 5 else 3.3) + (0.6 * widest if is_slanted else 0)
    figure, (left, right) = panels(2, height, width_ratios=[1, 1.25 if len(names) <= 5 else 0.9])
    draw_confusion(left, scores.confusion(y, classes[given], classes), names, is_slanted)

    plane = Plane.of(model, scaled, 200)
    plane.paint_classes(right, model.run(plane.inputs)[1][last])
    right.set(title=tr("Decision regions"), xlabel=plane.names[0], ylabel=plane.names[1])
    scatter_classes(right, plane.points, truth, len(classes))
    class_legend(figure, classes)

    caption, wrong = [tr(WHICH_ROWS[rows])], given != truth
    if wrong.sum() > MOST_RINGS:
        caption.append(tr("The {count:,} mistakes are too many to ring.", count=wrong.sum()))
    elif wrong.any():
        ring(right, plane.points[wrong], truth[wrong], given[wrong], len(classes))
        caption.append(
            trn(
                "The {n} mistake is on top, in a ring that is filled with the predicted colour.",
                "The {n} mistakes are on top, in rings that are filled with the predicted colour.",
                int(wrong.sum()),
            )
        )
    if plane.is_slice:
        caption.append(
            tr(
                "The inputs that are not shown are set to typical values, so the regions are only "
                "approximate."
            )
        )
    return Drawing(figure, joined(*caption))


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
        ax.set_title(tr("{name} at epoch {epoch}", name=last, epoch=epoch))
        ax.set_xlabel(tr("widest direction"))
    axes[0].set_ylabel(tr("second widest"))
    class_legend(figure, model.classes)
    if model.config.hidden:
        caption = tr(
            "The training rows by the last hidden layer's outputs, along the two directions in "
            "which they spread most."
        )
    else:
        caption = tr(
            "The training rows by their inputs, along the two directions in which they spread "
            "most. With no hidden layer, training cannot move them."
        )
    return Drawing(figure, joined(caption, overflow(model)))
