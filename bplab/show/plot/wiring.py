"""Figures of the network itself: its wiring, its start, and one parameter's chain."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from bplab.arrays import Array, Params, layer_sizes
from bplab.gradients.chain import Chain, written
from bplab.show.plot.canvas import (
    BLUE,
    FLOOR,
    GREY,
    INK,
    RED,
    Drawing,
    blank,
    log_scale,
    panels,
    picture,
    short,
    side_legend,
)

MOST_UNITS = 8
ON_WIRE: Any = {
    "color": BLUE,
    "size": 6.5,
    "ha": "center",
    "va": "center",
    "bbox": {"fc": "white", "ec": "none", "pad": 1.5},
}

Places = list[dict[int, tuple[float, float]]]  # by layer and unit


def draw_wiring(
    ax: Axes, sizes: list[int], names: list[str], classes: Array, keep: dict[int, int]
) -> Places:
    """Units and weights. Of a long layer the first few are drawn, with the one in `keep`."""
    places: Places = []
    for layer, size in enumerate(sizes):
        units = [*range(min(size, MOST_UNITS))]
        units[-1] = max(units[-1], keep.get(layer, 0))
        gap = 1.0 if len(units) > 5 else 1.5
        places.append({u: (layer, gap * ((len(units) - 1) / 2 - n)) for n, u in enumerate(units)})
        if size > len(units):
            aside = 0.25 if layer else -0.25
            ax.text(layer + aside, -4.3, f"and {size - len(units)} more", ha="center", color=GREY)
    wires = [pair for a, b in pairwise(places) for pair in product(a.values(), b.values())]
    ax.add_collection(LineCollection(wires, colors="#D0D0D0", linewidths=0.6, zorder=0))
    centres = np.array([place for layer in places for place in layer.values()])
    ax.scatter(
        centres[:, 0], centres[:, 1], s=330, c="white", edgecolors=INK, linewidths=0.8, zorder=3
    )
    for unit, (x, y) in places[0].items():
        ax.text(x - 0.13, y, short(names[unit], 18), ha="right", va="center")
    for unit, (x, y) in places[-1].items():
        ax.text(x + 0.13, y, short(classes[unit], 18), va="center")
    ax.set(xlim=(-0.9, len(sizes) - 0.1), ylim=(-4.6, 4.9))
    ax.set_axis_off()
    return places


@picture
def network(params: Params, names: list[str], classes: Array) -> Drawing:
    sizes = layer_sizes(params)
    figure = blank(2.9)
    ax = figure.add_axes((0, 0, 1, 0.92))
    places = draw_wiring(ax, sizes, names, classes, {})
    for layer, units in enumerate(places):
        role = "inputs" if layer == 0 else "outputs" if layer == len(sizes) - 1 else "hidden units"
        ax.text(layer, 4.3, f"a{layer}: {sizes[layer]} {role}", ha="center")
        for unit, place in units.items():
            ax.text(*place, str(unit), ha="center", va="center", color=GREY)
        if layer:
            shapes = (
                f"W{layer}: {sizes[layer - 1]} × {sizes[layer]}    b{layer}: 1 × {sizes[layer]}"
            )
            ax.text(layer - 0.5, -4.3, shapes, ha="center", color=BLUE)
    count = sum(p.size for p in params.values())
    figure.suptitle(f"A {'-'.join(map(str, sizes))} network has {count} parameters")
    return Drawing(
        figure, "The network. Each line is a weight, and each unit after the inputs has a bias."
    )


@picture
def starts(hidden_outputs: dict[str, Array]) -> Drawing:
    """Where each initialisation puts the hidden units on the sigmoid."""
    figure, axes = panels(len(hidden_outputs), 1.7, sharey=True)
    for ax, (name, a) in zip(axes, hidden_outputs.items()):
        counts, edges = np.histogram(a, bins=25, range=(0, 1))
        ax.stairs(counts / a.size, edges, fill=True)
        ax.set(title=f"{name}: mean slope {np.mean(a * (1 - a)):.2f}", xlabel="hidden output a1")
    axes[0].set_ylabel("share")
    return Drawing(figure, "The hidden units' outputs on the training rows, before any training.")


@picture
def activations(functions: dict[str, tuple[Callable, Callable]]) -> Drawing:
    figure, (left, right) = panels(2, 1.8)
    z = np.linspace(-6, 6, 601)
    for name, (function, slope) in functions.items():
        left.plot(z, function(z), label=name)
        right.plot(z, slope(function(z)))
    left.set(title="Activation functions", xlabel="z", ylabel="a", ylim=(-1.2, 2))
    right.set(title="Their slopes", xlabel="z", ylabel="da/dz")
    side_legend(figure)
    return Drawing(figure, "Three activations. Where one is flat, no gradient passes back.")


@picture
def chain(traced: Chain, names: list[str], classes: Array) -> Drawing:
    """The paths from one parameter to the loss, over the factors that they contribute."""
    name, i, j = traced.parameter
    layer, is_weight = int(name[1]), name[0] == "W"
    figure = blank(3.9)
    ax = figure.add_axes((0, 0.3, 1, 0.68))
    sizes = [len(a) for a in traced.activations]
    places = draw_wiring(ax, sizes, names, classes, {layer - 1: i, layer: j})
    for a, units in zip(traced.activations, places):
        for unit, place in units.items():
            ax.text(*place, f"{a[unit]:.2f}", ha="center", va="center", size=6.5)
    here = places[layer][j]
    if layer == 1:
        ax.add_collection(LineCollection([(here, out) for out in places[2].values()], colors=BLUE))
        for k, out in places[2].items():
            middle = np.average([here, out], axis=0, weights=[3, 7])
            ax.text(middle[0], middle[1], f"{traced.onward[k]:+.2f}".replace("-", "−"), **ON_WIRE)
    if is_weight:
        ax.plot(*zip(places[layer - 1][i], here), color=RED, lw=2.5)
    ax.scatter(here[0], here[1], s=330, c="none", edgecolors=RED, linewidths=2, zorder=4)
    figure.suptitle(f"How {written(traced.parameter)} reaches the loss", y=0.99)

    gradient = f"∂ℓ/∂{written(traced.parameter)}"
    lines = [(link.derivative, link.working, link.value, INK) for link in traced.links]
    lines += [(gradient, "the product of the lines above", traced.product, RED)]
    lines += [("", "measured by nudging it up and down", traced.measured, INK)]
    for row, (derivative, working, value, colour) in enumerate(lines):
        y = 0.25 - 0.055 * row
        figure.text(0.02, y, derivative, color=colour)
        figure.text(0.21, y, working.replace("-", "−"), color=colour)
        figure.text(0.98, y, f"{value:+z.6f}".replace("-", "−"), color=colour, ha="right")
    caption = (
        f"The chain rule for {written(traced.parameter)} on one row. Units show their outputs."
    )
    return Drawing(figure, caption)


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
    left.set(
        title="Right gradients lie on the diagonal",
        xlabel="finite difference",
        ylabel="backpropagation",
    )
    right.set(title="Distance from the diagonal", xlabel="parameter", ylabel="absolute difference")
    log_scale(right)
    side_legend(figure)
    return Drawing(figure, f"All {first} gradients against their finite differences.")
