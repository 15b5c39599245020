"""Figures of the network itself: its wiring, its start, its activations and its gradients."""

from collections.abc import Callable
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from bplab.arrays import Array, Params, layer_sizes
from bplab.language import listed, tr, trn
from bplab.show.display import joined
from bplab.show.plot.canvas import (
    BLUE,
    FLOOR,
    GREY,
    INK,
    Drawing,
    blank,
    log_scale,
    panels,
    picture,
    side_legend,
)
from bplab.show.plot.names import shortened

MOST_UNITS = 8

Places = list[dict[int, tuple[float, float]]]  # by layer and unit


def draw_wiring(
    ax: Axes,
    sizes: list[int],
    names: list[str],
    classes: list[str],
    keep: dict[int, int],
    area: int,
) -> Places:
    """Units and weights. Of a long layer the first few are drawn, with the one in `keep`."""
    places: Places = []
    for layer, size in enumerate(sizes):
        units = [*range(min(size, MOST_UNITS))]
        units[-1] = max(units[-1], keep.get(layer, 0))
        gap = 1.0 if len(units) > 5 else 1.5
        places.append({u: (layer, gap * ((len(units) - 1) / 2 - n)) for n, u in enumerate(units)})
        for unit, place in places[-1].items():
            ax.text(*place, str(unit), ha="center", va="center_baseline", color="#666666", size=7)
        if size > len(units):
            more = tr("and {count} more", count=size - len(units))
            ax.text(layer, -4.4, more, ha="center", va="center", color="#666666", size=7)
    wires = [pair for a, b in pairwise(places) for pair in product(a.values(), b.values())]
    ax.add_collection(LineCollection(wires, colors="#D0D0D0", linewidths=0.6, zorder=0))
    across, up = np.transpose([place for layer in places for place in layer.values()])
    ax.scatter(across, up, s=area, c="white", edgecolors=INK, linewidths=0.8, zorder=2.5)
    for layer, labels, side, shift in ((0, names, "right", -12), (-1, classes, "left", 12)):
        for unit, place in places[layer].items():
            ax.annotate(
                labels[unit], place, (shift, 0), textcoords="offset points", ha=side, va="center"
            )
    ax.set(ylim=(-4.8, 4.1))
    ax.set_axis_off()
    return places


@picture
def network(params: Params, names: list[str], classes: Array) -> Drawing:
    sizes, figure = layer_sizes(params), blank(3.2)
    ax, last = figure.add_axes((0, 0, 1, 0.92)), len(sizes) - 1
    draw_wiring(ax, sizes, shortened(names, 26), shortened(classes, 26), {}, 260)
    ax.set(xlim=(-0.55 * last, 1.55 * last), ylim=(-6.3, 5.4))
    for layer, size in enumerate(sizes):
        if layer == 0:
            role = trn("{n} input", "{n} inputs", size)
        elif layer == last:
            role = trn("{n} output", "{n} outputs", size)
        else:
            role = trn("{n} hidden unit", "{n} hidden units", size)
        ax.text(layer, 4.2, f"a{layer}\n{role}", ha="center", size=8 if last < 3 else 7)
    for k, (before, size) in enumerate(pairwise(sizes), start=1):
        shapes = f"W{k}: {before} × {size}\nb{k}: 1 × {size}"
        ax.text(k - 0.5, -5.4, shapes, ha="center", va="center", color=BLUE)
    count = sum(p.size for p in params.values())
    shape = "-".join(map(str, sizes))
    figure.suptitle(tr("The {shape} network has {count} parameters", shape=shape, count=count))
    caption = tr("The network. Each line is a weight, and each unit after the inputs has a bias.")
    return Drawing(figure, caption)


@picture
def starts(hidden_outputs: dict[str, Array], slope: Callable) -> Drawing:
    """Where each initialisation puts the hidden units. `slope` is their activation's."""
    figure, axes = panels(len(hidden_outputs), 1.7, sharey=True, squeeze=False)
    edges = np.histogram_bin_edges(np.hstack([a.ravel() for a in hidden_outputs.values()]), 25)
    for ax, (name, a) in zip(axes[0], hidden_outputs.items()):
        ax.stairs(np.histogram(a, edges)[0] / a.size, edges, fill=True)
        title = tr("{init}: mean slope {slope:.2f}", init=name, slope=np.mean(slope(a)))
        ax.set(title=title, xlabel=tr("hidden output a1"))
    axes[0, 0].set_ylabel(tr("share"))
    caption = tr("How often each hidden output occurs on the training rows, before any training.")
    return Drawing(figure, caption)


@picture
def activations(functions: dict[str, tuple[Callable, Callable]]) -> Drawing:
    """Entries of `helpers.ACTIVATIONS`, each with its slope."""
    figure, (left, right) = panels(2, 1.9)
    z = np.linspace(-6, 6, 601)
    for name, (function, slope) in functions.items():
        left.plot(z, function(z), label=name)
        right.plot(z, np.broadcast_to(slope(function(z)), z.shape))
    left.set(title=tr("The activation"), xlabel="z", ylabel="a")
    right.set(title=tr("Its slope"), xlabel="z", ylabel="da/dz")
    right.locator_params(axis="y", nbins=7)  # enough to read off the steepest slope
    if len(functions) > 1:  # one that grows without end would flatten the others
        low, high = left.get_ylim()
        left.set_ylim(max(low, -2), min(high, 2))
    side_legend(figure)
    caption = trn(
        "The activation {names}, and its slope.",
        "The activations {names}, and their slopes.",
        len(functions),
        names=listed(functions),
    )
    return Drawing(figure, joined(caption, tr("Where a curve is flat, its slope is near 0.")))


@picture
def gradient_check(grads: Params, measured: Params) -> Drawing:
    figure, (left, right) = panels(2, 2.2)
    first = 0
    for name, gradient in grads.items():
        ours, theirs = gradient.ravel(), measured[name].ravel()
        left.plot(theirs, ours, "o", ms=3.5, label=name)
        right.plot(first + np.arange(ours.size), np.abs(ours - theirs).clip(FLOOR), "o", ms=2.5)
        first += ours.size
    left.axline((0, 0), slope=1, color=GREY, lw=0.7, zorder=0)
    left.set_title(tr("Right gradients lie on the diagonal"))
    left.set(xlabel=tr("finite difference"), ylabel=tr("backpropagation"))
    right.set_title(tr("Distance from the diagonal"))
    right.set(xlabel=tr("parameter"), ylabel=tr("absolute difference"))
    log_scale(right)
    side_legend(figure)
    return Drawing(
        figure, tr("All {count} gradients against their finite differences.", count=first)
    )
