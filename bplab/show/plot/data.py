"""Figures of the rows, before any network sees them."""

import numpy as np

from bplab.arrays import Array
from bplab.show.plot.canvas import (
    INK,
    SLATE,
    Drawing,
    class_legend,
    name_ticks,
    panels,
    picture,
    scatter_classes,
    short,
    telling_inputs,
)


@picture
def features(X: Array, Y: Array, names: list[str], classes: Array) -> Drawing:
    """The four most telling inputs, two against two."""
    order = np.resize(telling_inputs(X, Y), 4)
    figure, axes = panels(2, 2.5)
    titles = ["Two telling inputs", "Two more" if len(names) > 2 else "The same, turned"]
    for ax, pair, title in zip(axes, [order[:2], order[:1:-1]], titles):
        scatter_classes(ax, X[:, pair], Y.argmax(axis=1), len(classes))
        ax.set(title=title, xlabel=short(names[pair[0]], 36), ylabel=short(names[pair[1]], 30))
    class_legend(figure, classes)
    return Drawing(figure, "The training rows, by inputs whose class means lie far apart.")


@picture
def scalings(versions: dict[str, Array], names: list[str]) -> Drawing:
    """Each input's spread under each scaling."""
    shown = min(len(names), 14)
    figure, axes = panels(len(versions), max(1.6, 0.7 + 0.17 * shown), sharey=True)
    for ax, (title, X) in zip(axes, versions.items()):
        least, lower, median, upper, most = np.quantile(
            X[:, :shown], [0, 0.25, 0.5, 0.75, 1], axis=0
        )
        ax.hlines(range(shown), least, most, INK, lw=0.8)
        ax.hlines(range(shown), lower, upper, SLATE, lw=7)
        ax.plot(median, range(shown), "|", color="white", ms=7)
        ax.set(title=title, xlabel="value", ylim=(shown - 0.5, -0.5))
    name_ticks(axes[0].yaxis, names[:shown])
    which = "each input" if shown == len(names) else f"the first {shown} inputs"
    return Drawing(figure, f"The range (line), middle half (bar) and median of {which}.")
