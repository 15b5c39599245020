"""Figures of a training run, epoch by epoch."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bplab.arrays import Array
from bplab.experiments.stops import EarlyStop
from bplab.language import tr
from bplab.show.display import joined
from bplab.show.plot.canvas import (
    BLUE,
    FLOOR,
    GREY,
    INK,
    Drawing,
    grid,
    log_scale,
    panels,
    picture,
)
from bplab.training import Model

SMALL: Any = {"fontsize": 7, "handlelength": 1, "handletextpad": 0.4, "labelspacing": 0.15}


def whole_epochs(ax: Axes) -> None:
    ax.locator_params(axis="x", nbins=4, integer=True, min_n_ticks=1)


def overflow(model: Model) -> str:
    """For the caption of any figure of a run that diverged."""
    if model.diverged_at is None:
        return ""
    return tr(
        "The run overflowed at epoch {epoch}, and nothing later is shown.", epoch=model.diverged_at
    )


def draw_curve(ax: Axes, model: Model, column: str) -> None:
    history = model.history
    dots = "o" if len(history) <= 20 else ""
    ax.plot(history[column].to_numpy(), marker=dots, ms=3, lw=1, label=tr("training"))
    if f"val_{column}" in history:
        ax.plot(
            history[f"val_{column}"].to_numpy(), marker=dots, ms=3, lw=1, label=tr("validation")
        )
    ax.set_xlabel(tr("epoch"))
    whole_epochs(ax)
    if column == "accuracy":
        ax.set_ylim(0, 1.03)
    elif history[column].max() > 50:
        log_scale(ax)
    else:
        ax.set_ylim(0, 1.08 * history.filter(like="loss").max(axis=None) or 1)


def mark_early_stop(ax: Axes, stop: EarlyStop) -> str:
    """Returns the words for the marks."""
    best, last = stop.kept_epoch, len(stop.model.history) - 1
    lowest = stop.model.history["val_loss"].iloc[best]
    ax.plot(best, lowest, "o", color=INK, ms=4, clip_on=False, label=tr("would keep"))
    if stop.stop_epoch in (None, last):
        return tr(
            "Early stopping with a patience of {patience} would not have cut this run short, and "
            "would have kept the weights of epoch {best} (the dot).",
            patience=stop.patience,
            best=best,
        )
    ax.axvline(stop.stop_epoch, color=GREY, ls=":", label=tr("would stop"))
    return tr(
        "This run goes on to epoch {last}. Early stopping with a patience of {patience} would "
        "have ended it at epoch {stop} (the dotted line), and kept the weights of epoch {best} "
        "(the dot).",
        last=last,
        patience=stop.patience,
        stop=stop.stop_epoch,
        best=best,
    )


@picture
def curves(model: Model, stop: EarlyStop | None = None) -> Drawing:
    """Loss, accuracy and step sizes. `stop` marks where early stopping would have ended."""
    figure, ((loss, accuracy, sizes),) = grid(1, 3, 2.2)
    draw_curve(loss, model, "loss")
    loss.set(title=tr("Loss"), ylabel=tr("loss"))
    draw_curve(accuracy, model, "accuracy")
    accuracy.set(title=tr("Accuracy"), ylabel=tr("accuracy"))
    caption = [tr("The course of training. An update is how far the weights moved in one epoch.")]
    if stop:
        caption.append(mark_early_stop(loss, stop))
    loss.legend(**SMALL)
    history = model.history
    style: Any = {"lw": 0.6, "marker": "o" if len(history) <= 20 else "", "ms": 3}
    sizes.plot(history["gradient_size"].clip(FLOOR), color=INK, label=tr("gradient"), **style)
    sizes.plot(history["update_size"][1:].clip(FLOOR), color=BLUE, label=tr("update"), **style)
    sizes.set(title=tr("Sizes"), xlabel=tr("epoch"), ylabel=tr("length"))
    whole_epochs(sizes)
    log_scale(sizes)
    low, high = sizes.get_ylim()
    sizes.set_ylim(low, high * (high / low) ** 0.2)  # room for the legend
    sizes.legend(loc="upper right", ncols=2, columnspacing=0.8, borderaxespad=0, **SMALL)
    return Drawing(figure, joined(*caption, overflow(model)))


@picture
def losses(models: dict[str, Model]) -> Drawing:
    """One small loss curve a run."""
    columns = min(len(models), 3)
    figure, axes = grid(-(-len(models) // columns), columns, 1.3)
    for ax, (title, model) in zip(axes.flat, models.items()):
        ax.locator_params(nbins=2, min_n_ticks=2)
        draw_curve(ax, model, "loss")
        ax.set_title(title, size=8)
        if "val_loss" in model.history:
            ax.legend(borderaxespad=0, **SMALL)
    for ax in axes[:, 0]:
        ax.set_ylabel(tr("loss"))
    for ax in axes.flat[len(models) :]:
        ax.remove()
    return Drawing(figure, tr("The loss of each run, epoch by epoch."))


@picture
def referee(ours: Array, theirs: Array) -> Drawing:
    figure, (left, right) = panels(2, 2.0)
    every = max(1, len(ours) // 20)
    left.plot(ours, label=tr("ours"))
    left.plot(range(0, len(ours), every), theirs[::every], "o", mfc="none", label="scikit-learn")
    left.set(title=tr("Same start, same steps"), xlabel=tr("epoch"), ylabel=tr("training loss"))
    left.legend()
    right.plot(np.abs(ours - theirs).clip(FLOOR), ".", color=INK, ms=2)
    right.axhline(1e-9, color=GREY, ls=":")
    right.set_title(tr("The gap, and the limit it must stay under"))
    right.set(xlabel=tr("epoch"), ylabel=tr("difference"))
    log_scale(right)
    return Drawing(
        figure,
        tr("Descent on all the rows at once, by our code and by scikit-learn's MLPClassifier."),
    )
