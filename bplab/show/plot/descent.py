"""Gradient descent on one weight."""

from collections.abc import Callable, Sequence

import numpy as np

from bplab.language import later, tr
from bplab.show.plot.canvas import GREY, INK, SLATE, Drawing, panels, picture
from bplab.show.plot.sheet import COLOUR
from bplab.show.steps import number

Function = Callable[[float], float]

OUTCOMES = {
    "level": later("lr = {lr:g}: the loss stays as it is"),
    "falls": later("lr = {lr:g}: the loss falls"),
    "overshoots": later("lr = {lr:g}: past the bottom, but lower"),
    "too long": later("lr = {lr:g}: too long, the loss rises"),
    "uphill": later("lr = {lr:g}: uphill, so the slope is wrong"),
}


def outcome(loss: Function, slope: Function, w: float, new: float) -> str:
    if np.isclose(loss(new), loss(w), rtol=1e-12, atol=0):
        return "level"
    if loss(new) < loss(w):
        is_past = slope(new) * slope(w) < -1e-9 * slope(w) ** 2  # by more than rounding
        return "overshoots" if is_past else "falls"
    sets_off_down = loss(w - 1e-6 * np.sign(slope(w))) <= loss(w)
    return "too long" if sets_off_down else "uphill"


@picture
@np.errstate(over="ignore")  # a long step may take a sigmoid's exp to infinity
def one_weight(loss: Function, slope: Function, w: float, rates: Sequence[float]) -> Drawing:
    """The loss as a curve, its tangent at w, and one step for each learning rate."""
    if np.ndim(rates) != 1 or len(rates) == 0 or not all(0 <= lr < np.inf for lr in rates):
        raise ValueError(
            tr(
                "rates is {rates!r}. Give a list of numbers from 0 up, such as [0.5, 5].",
                rates=rates,
            )
        )
    height, steepness = float(loss(w)), float(slope(w))
    if not np.isfinite([w, height, steepness]).all():
        raise ValueError(tr("The loss or its slope is not a finite number at w = {w}.", w=w))
    landings = [w - lr * steepness for lr in rates]
    margin = 0.2 * np.ptp([w, *landings]) or 1.0
    across = np.linspace(min(w, *landings) - margin, max(w, *landings) + margin, 200)
    curve = [loss(each) for each in across]
    near = w + margin * np.array([-1.2, 1.2])
    figure, axes = panels(len(rates), 2.4, sharex=True, sharey=True, squeeze=False)
    for ax, lr, new in zip(axes[0], rates, landings):
        ax.plot(across, curve, color=SLATE, label=tr("the loss"))
        ax.set_ylim(ax.get_ylim())  # the tangent may run off
        tangent = tr("tangent, slope {slope}", slope=number(steepness, 3))
        ax.plot(near, height + steepness * (near - w), color=COLOUR["gradient"], label=tangent)
        ax.plot(w, height, "o", color=INK, ms=5)
        ax.plot([new, new], [height, loss(new)], ":", color=GREY)
        ax.plot(new, loss(new), "o", color=INK, mfc="white", ms=5)
        arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", (new, height), (w, height), arrowprops=arrow)
        numbers = tr(
            "w: {w} → {new},  loss: {before} → {after}",
            w=number(w, 3),
            new=number(new, 3),
            before=number(height, 3),
            after=number(loss(new), 3),
        )
        ax.set_title(tr(OUTCOMES[outcome(loss, slope, w, new)], lr=lr), pad=16, size=8.5)
        ax.text(0, 1.03, numbers, transform=ax.transAxes, size=7)
        ax.set(xlabel=tr("the weight w"))
    axes[0, 0].set(ylabel=tr("loss"))
    axes[0, 0].legend(loc="best", handlelength=1.2, fontsize=7)
    caption = tr(
        "One step. The arrow moves w by −lr × slope, from the filled dot to "
        "the open one. The tangent is a good guide to the loss only near the filled dot."
    )
    return Drawing(figure, caption)
