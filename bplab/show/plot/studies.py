"""Figures of experiments, with error bars."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from bplab.experiments.lab import Study
from bplab.show.plot.canvas import (
    BLUE,
    FLOOR,
    GREY,
    INK,
    RED,
    Drawing,
    log_scale,
    name_ticks,
    panels,
    picture,
    short,
)


def draw_means(ax: Axes, study: Study, column: str) -> None:
    """Each network as a pale dot, under the mean and its interval."""
    for row, (label, runs) in enumerate(study.runs.items()):
        spread = np.linspace(-0.25, 0.25, len(runs))
        ax.plot(runs[column], row + spread, "o", color=GREY, ms=2, alpha=0.45, mew=0)
        mean, colour = study.mean(label, column), INK if label == study.reference else BLUE
        ax.plot([mean.low, mean.high], [row, row], color=colour, lw=1.8)
        ax.plot(mean.value, row, "D" if label == study.reference else "o", color=colour, ms=4.5)
        if lost := runs["diverged"].sum():
            place = ax.get_yaxis_transform()
            ax.text(0.5, row - 0.15, f"{lost} diverged", transform=place, color=RED, ha="center")
    ax.set_ylim(len(study.runs) - 0.5, -0.5)


def draw_median_curves(ax: Axes, study: Study) -> None:
    shades = colormaps["viridis"](np.linspace(0.85, 0, len(study.runs)))
    for (label, runs), shade in zip(study.runs.items(), shades):
        shared = runs["loss_curve"].map(len).min()  # until the first run stops
        median = np.median([curve[:shared] for curve in runs["loss_curve"]], axis=0)
        ax.plot(median.clip(FLOOR), color=shade, lw=1.1, label=short(label))
    ax.set(title="Training loss, median run", xlabel="epoch", ylabel="loss")
    log_scale(ax)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), handlelength=1.2)


@picture
def study(study: Study) -> Drawing:
    """Accuracy for each value tried, beside the loss curves if they were kept, or the test loss."""
    name = study.title
    figure, (left, right) = panels(2, max(1.6, 0.85 + 0.2 * len(study.runs)))
    draw_means(left, study, "accuracy")
    name_ticks(left.yaxis, [*study.runs])
    left.set(title=f"Accuracy by {name}", xlabel="test accuracy", ylabel=name)
    if study.curves:
        draw_median_curves(right, study)
    else:
        draw_means(right, study, "test_loss")
        right.set(title=f"Loss by {name}", xlabel="test loss", yticks=[])
    networks = len(study.runs[study.reference])
    length = "" if name in ("epochs", "recipe") else f" after {study.epochs} epochs"
    caption = (
        f"Varying the {name}: {networks} networks each{length}, with the mean and its 95% interval."
    )
    return Drawing(figure, caption)
