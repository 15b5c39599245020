"""Figures of the gradient in growing networks."""

import numpy as np
import pandas as pd

from bplab.arrays import Array
from bplab.language import tr
from bplab.show.display import joined
from bplab.show.plot.canvas import FLOOR, Drawing, blank, log_scale, picture

PLACE = (0.1, 0.2, 0.66, 0.68)


@picture
def fading(sizes: dict[str, Array]) -> Drawing:
    """Each layer's gradient, for each activation."""
    figure = blank(2.1)
    ax = figure.add_axes(PLACE)
    ratios = []
    for name, networks in sizes.items():
        lower, median, upper = np.quantile(networks, [0.25, 0.5, 0.75], axis=0).clip(FLOOR)
        layers = np.arange(1, len(median) + 1)
        ax.plot(layers, median, "o-", ms=4, label=name)
        ax.fill_between(layers, lower, upper, alpha=0.2, lw=0)
        ratios.append(
            tr(
                "With {activation}, the last layer's is {ratio:,g} times the first layer's.",
                activation=name,
                ratio=float(f"{median[-1] / median[0]:.2g}"),
            )
        )
    ax.set(
        title=tr("The gradient on its way back, from right to left"),
        xlabel=tr("layer, counted from the input"),
        ylabel=tr("length of dW"),
    )
    log_scale(ax)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    caption = tr(
        "Each layer's gradient before training: the median (middle value) and the middle half of "
        "{networks} networks.",
        networks=len(networks),
    )
    return Drawing(figure, joined(caption, *ratios))


@picture
def cost(times: pd.DataFrame) -> Drawing:
    """The times differ from run to run, so the caption holds none of them."""
    figure = blank(2.1)
    ax = figure.add_axes(PLACE)
    ax.plot(1000 * times["backward"], "o-", ms=4, label=tr("forward and backward"))
    ax.plot(1000 * times["nudging"], "s-", ms=4, label=tr("nudging"))
    for parameters, row in times.iterrows():
        ratio = f"{row['nudging'] / row['backward']:,.0f}×"
        place = parameters, 1000 * row["nudging"]
        ax.annotate(ratio, place, (0, 6), textcoords="offset points", ha="center")
    ax.set(
        title=tr("The time for one whole gradient, and how many times longer nudging takes"),
        xlabel=tr("parameters"),
        ylabel=tr("milliseconds"),
        xscale="log",
        ylim=(500 * times["backward"].min(), 5000 * times["nudging"].max()),
    )
    ax.set_xticks(times.index, map(str, times.index))
    ax.minorticks_off()
    log_scale(ax)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), reverse=True)
    caption = tr(
        "Timed on this computer, on 32 random rows, as the hidden layer widens. For {parameters} "
        "parameters, nudging takes {passes:,} forward passes, and backpropagation one each way.",
        parameters=times.index[-1],
        passes=2 * times.index[-1],
    )
    return Drawing(figure, caption)
