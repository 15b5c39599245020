"""Figures of a training run, epoch by epoch."""

import numpy as np
from matplotlib.axes import Axes

from bplab.arrays import Array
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
)
from bplab.training import Model


def draw_curve(ax: Axes, model: Model, column: str) -> None:
    history = model.history
    dots = "o" if len(history) <= 20 else ""
    ax.plot(history[column], marker=dots, ms=3, lw=1, label="training")
    if f"val_{column}" in history:
        ax.plot(history[f"val_{column}"], marker=dots, ms=3, lw=1, label="validation")
    ax.set(xlabel="epoch")
    ax.locator_params(axis="x", nbins=4, integer=True)
    if column == "accuracy":
        ax.set_ylim(0, 1.03)
    elif history[column].max() > 50:
        log_scale(ax)
    else:
        ax.set_ylim(0, 1.08 * history.filter(like="loss").max(axis=None))


@picture
def curves(model: Model, stopped: Model | None = None) -> Drawing:
    """Loss, accuracy and step sizes. `stopped` marks where early stopping would have ended."""
    figure, (loss, accuracy, sizes) = panels(3)
    for ax, column in ((loss, "loss"), (accuracy, "accuracy")):
        draw_curve(ax, model, column)
        ax.set(title=column.capitalize(), ylabel=column)
    if stopped:
        loss.axvline(stopped.kept_epoch, color=GREY, ls=":", label="best epoch")
    loss.legend()
    sizes.plot(model.history["gradient_size"].clip(FLOOR), color=INK, lw=0.6, label="gradient")
    sizes.plot(model.history["update_size"][1:].clip(FLOOR), color=BLUE, lw=0.6, label="update")
    sizes.set(title="Sizes", xlabel="epoch", ylabel="length")
    sizes.locator_params(axis="x", nbins=4, integer=True)
    log_scale(sizes)
    sizes.legend()
    caption = "The course of training. An update is how far the weights moved in one epoch."
    if model.diverged_at is not None:
        caption += f" The run overflowed at epoch {model.diverged_at}."
    return Drawing(figure, caption)


@picture
def losses(models: dict[str, Model]) -> Drawing:
    """One small loss curve a run."""
    columns = min(len(models), 3)
    rows = -(-len(models) // columns)
    figure = blank(0.2 + 1.15 * rows, "constrained")
    for n, (title, model) in enumerate(models.items()):
        ax = figure.add_subplot(rows, columns, n + 1)
        draw_curve(ax, model, "loss")
        ax.set(title=title, ylabel="loss" if n % columns == 0 else "")
        if "val_loss" in model.history:
            ax.legend(
                loc="upper left", fontsize=6.5, handlelength=1, borderaxespad=0, labelspacing=0.1
            )
    return Drawing(figure, "The loss of each run, epoch by epoch.")


@picture
def referee(ours: Array, theirs: Array) -> Drawing:
    figure, (left, right) = panels(2, 2.0)
    every = max(1, len(ours) // 20)
    left.plot(ours, label="ours")
    left.plot(range(0, len(ours), every), theirs[::every], "o", mfc="none", label="scikit-learn")
    left.set(title="Same start, same steps", xlabel="epoch", ylabel="training loss")
    left.legend()
    right.plot(np.abs(ours - theirs).clip(FLOOR), ".", color=INK, ms=2)
    right.axhline(1e-9, color=GREY, ls=":")
    right.set(
        title="The gap, and the limit it must stay under", xlabel="epoch", ylabel="difference"
    )
    log_scale(right)
    return Drawing(figure, "Full-batch descent by our code and by scikit-learn's MLPClassifier.")
