"""Figures of the rows, before any network sees them."""

import numpy as np

from bplab.arrays import Array
from bplab.language import tr
from bplab.show.plot.canvas import (
    INK,
    SLATE,
    Drawing,
    class_legend,
    name_ticks,
    panels,
    picture,
    scatter_classes,
    telling_inputs,
)
from bplab.show.plot.names import shortened


@picture
def features(X: Array, Y: Array, names: list[str], classes: Array) -> Drawing:
    """The four most telling inputs, two against two."""
    order, names = np.resize(telling_inputs(X, Y), 4), shortened(names, 32)
    figure, axes = panels(2 if len(names) > 2 else 1, 2.5, squeeze=False)
    titles = [tr("Two features, by class"), tr("Another pair")]
    for ax, pair, title in zip(axes[0], [order[:2], order[:1:-1]], titles):
        points, up = X[:, pair], names[pair[1]]
        if len(names) == 1:
            points, title, up = np.c_[X, Y.argmax(axis=1)], tr("The one input"), tr("class")
            ax.set_yticks([])
        scatter_classes(ax, points, Y.argmax(axis=1), len(classes))
        ax.set(title=title, xlabel=names[pair[0]], ylabel=up)
    class_legend(figure, classes)
    if len(names) <= 4:
        return Drawing(figure, tr("The training rows, by their inputs."))
    return Drawing(figure, tr("The training rows, by four inputs whose class means lie far apart."))


@picture
def scalings(versions: dict[str, Array], names: list[str]) -> Drawing:
    """Each input's spread under each scaling."""
    shown = min(len(names), 14)
    figure, axes = panels(len(versions), max(1.6, 0.7 + 0.17 * shown), squeeze=False)
    for ax, (title, X) in zip(axes[0], versions.items()):
        least, lower, median, upper, most = np.quantile(
            X[:, :shown], [0, 0.25, 0.5, 0.75, 1], axis=0
        )
        ax.hlines(range(shown), least, most, INK, lw=0.8)
        ax.hlines(range(shown), lower, upper, SLATE, lw=7)
        ax.plot(median, range(shown), "|", color="white", ms=7)
        ax.set(title=title, xlabel=tr("value"), ylim=(shown - 0.5, -0.5), yticks=[])
        ax.locator_params(axis="x", nbins=3, min_n_ticks=2)
    name_ticks(axes[0, 0].yaxis, names[:shown])
    if shown == len(names):
        return Drawing(
            figure, tr("The range (line), middle half (bar) and middle value of each input.")
        )
    caption = tr(
        "The range (line), middle half (bar) and middle value of the first {count} inputs.",
        count=shown,
    )
    return Drawing(figure, caption)
