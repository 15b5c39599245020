"""Figures of experiments, with error bars."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bplab.experiments.scores import Estimate, fold_mean
from bplab.experiments.studies import Study
from bplab.language import tr
from bplab.show import naming
from bplab.show.display import Picture, Text, joined, say
from bplab.show.plot.canvas import (
    BLUE,
    FLOOR,
    GREY,
    INK,
    RED,
    Drawing,
    grid,
    log_scale,
    name_ticks,
    panels,
    picture,
)
from bplab.show.plot.names import shortened

CEILING = 1e4  # a loss on its way to overflow would flatten the others


def study(*studies: Study) -> Picture | Text:
    """The accuracy in each study. A lone one has its loss beside it."""
    if not all(each.arms for each in studies):
        return say(tr("There is no figure, since the table is too small to cross-validate."))
    return lone_study(*studies) if len(studies) == 1 else accuracies(studies)


def study_curves(*studies: Study) -> Picture | Text:
    """The loss curves of those studies that kept them."""
    kept = [each for each in studies if each.curves and each.arms]
    return median_curves(kept) if kept else say(tr("There are no loss curves to draw."))


@picture
def lone_study(study: Study) -> Drawing:
    figure, (left, right) = panels(2, max(1.6, 0.85 + 0.2 * len(study.arms)))
    draw_accuracy(left, study)
    left.set(xlabel=tr("cross-validated accuracy, %"))
    if study.curves:
        draw_curves(right, study)
        right.set(title=tr("Median training loss"), xlabel=tr("epoch"), ylabel=tr("loss"))
    else:
        means = [fold_mean(arm.runs["test_loss"]).within(0, np.inf) for arm in study.arms]
        draw_means(right, study, "test_loss", means)
        right.set(title=tr("Loss on the held-out rows"), xlabel=tr("loss"), yticks=[])
    return Drawing(figure, joined(tr("{title}.", title=naming.heading(study)), key(study)))


@picture
def accuracies(studies: Sequence[Study]) -> Drawing:
    figure, axes = three_a_row(len(studies), 0.66 + 0.16 * max(4, *(len(s.arms) for s in studies)))
    for ax, each in zip(axes, studies):
        left, bottom, width, height = ax.get_position().bounds
        ax.set_position((left + 0.035, bottom, width - 0.035, height))  # room for names
        if ax is not axes[0]:
            ax.sharex(axes[0])
        draw_accuracy(ax, each, widest=14, title_at=-0.5)
        ax.grid(axis="x", lw=0.4, color="#E4E4E4")
    for ax in axes[-3:]:
        ax.set(xlabel=tr("accuracy, %"))
    return Drawing(
        figure,
        joined(tr("The cross-validated accuracy in each study, on one scale."), key(studies[0])),
    )


@picture
def median_curves(studies: Sequence[Study]) -> Drawing:
    figure, axes = three_a_row(len(studies), 1.9)
    for ax, each in zip(axes, studies):
        draw_curves(ax, each)
        ax.set(title=naming.title(each), xlabel=tr("epoch"))
    for ax in axes[::3]:
        ax.set(ylabel=tr("training loss"))
    caption = tr("The median of the networks' training losses, epoch by epoch.")
    if any(arm.median_curve.max() > CEILING for each in studies for arm in each.arms):
        caption = joined(
            caption, tr("Losses above {most:,.0f} are drawn at that height.", most=CEILING)
        )
    return Drawing(figure, caption)


def three_a_row(count: int, height: float) -> tuple[Figure, list[Axes]]:
    figure, _ = grid(ceil(count / 3), min(count, 3), height)
    for spare in figure.axes[count:]:
        spare.remove()
    return figure, figure.axes


def key(study: Study) -> str:
    return tr(
        "A dot is one of {n} networks, and a bar the 95% interval of their mean. The black "
        "diamond marks the setting that the others are compared with.",
        n=len(study.folds.tests),
    )


def draw_accuracy(ax: Axes, study: Study, widest: int = 28, title_at: float = 0) -> None:
    draw_means(ax, study, "accuracy", [study.accuracy(arm) for arm in study.arms])
    names = shortened([naming.tick(study, arm) for arm in study.arms], widest)
    name_ticks(ax.yaxis, names, most=len(names))
    ax.xaxis.set_major_formatter(lambda x, _: f"{100 * x:.4g}" if 0 <= x <= 1.0001 else "")
    ax.set_title(naming.heading(study), size=8.5, x=title_at)


def draw_means(ax: Axes, study: Study, column: str, means: list[Estimate]) -> None:
    """Each network as a pale dot, under the mean and its interval."""
    for row, (arm, mean) in enumerate(zip(study.arms, means)):
        spread = np.linspace(-0.25, 0.25, len(arm.runs))
        ax.plot(arm.runs[column], row + spread, "o", color=GREY, ms=2, alpha=0.45, mew=0)
        colour, marker = (INK, "D") if arm is study.reference else (BLUE, "o")
        ax.plot([mean.low, mean.high], [row, row], "-", color=colour, lw=1.8)
        ax.plot(mean.value, row, marker, color=colour, ms=4.5)
        if arm.diverged:
            words, place = tr("{n} diverged", n=arm.diverged), ax.get_yaxis_transform()
            look: Any = {"color": RED, "bbox": {"fc": "white", "lw": 0, "pad": 1}}
            ax.text(0.5, row, words, transform=place, ha="center", va="center", **look)
    ax.set_ylim(len(study.arms) - 0.5, -0.5)


def draw_curves(ax: Axes, study: Study) -> None:
    """The reference in black, as in the figure of accuracy."""
    shades = iter(colormaps["plasma"](np.linspace(0.8, 0.15, len(study.others))))
    names = shortened([naming.tick(study, arm) for arm in study.arms], 14)
    for arm, name in zip(study.arms, names):
        colour = INK if arm is study.reference else next(shades)
        curve = arm.median_curve.clip(FLOOR, CEILING)
        ax.plot(curve, "-", color=colour, lw=1.1, label=name)
    log_scale(ax)
    (low, high), columns = ax.get_ylim(), 2 if max(map(len, names)) < 8 else 1
    ax.set_ylim(
        low, high * (high / low) ** (0.16 * ceil(len(names) / columns))
    )  # room for the legend
    log_scale(ax)
    spacing = {"handlelength": 1, "columnspacing": 0.8, "handletextpad": 0.4, "labelspacing": 0.2}
    ax.legend(loc="upper right", ncols=columns, fontsize=7, borderaxespad=0, borderpad=0, **spacing)
