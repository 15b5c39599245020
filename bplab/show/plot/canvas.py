"""The look that all the figures share, and the step from a drawing to a picture."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, wraps
from io import BytesIO
from itertools import cycle, islice
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.layout_engine import TightLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from PIL import Image
from pylopdf_fonts_zh_cn import sans_path

from bplab.arrays import Array
from bplab.language import tr
from bplab.show.display import UNSEEN, Picture, joined
from bplab.show.plot.names import short as short
from bplab.show.plot.names import shortened

WIDTH, DPI = 7.2, 150
BLUE, RED, GREY, INK = "#0072B2", "#D55E00", "#999999", "#222222"
# Okabe and Ito's colour-blind-safe set, then three of Tol's. Markers differ too.
COLOURS = "#0072B2 #E69F00 #009E73 #CC79A7 #56B4E9 #D55E00 #332288 #999933 #882255 #555555"
MARKERS = "o^sDvPX<>*h"
SLATE = "#3B4A6B"
SIGNED = "RdBu_r"
FLOOR = 1e-16  # where a logarithmic axis draws an exact zero

# Set for the whole session, so that a student's own figures can be labelled in Chinese too.
fontManager.addfont(sans_path())
mpl.rcParams["font.family"] = ["DejaVu Sans", "Noto Sans SC"]

STYLE: Any = {
    "font.size": 8,
    "text.parse_math": False,  # a class may be called $x$
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#666666",
    "axes.linewidth": 0.6,
    # Not the first classes' colours. Past the fourth line, the dashes tell them apart.
    "axes.prop_cycle": cycler(ls=["-", "--", ":"])
    * cycler(color=[SLATE, RED, "#56B4E9", "#CC79A7"]),
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "figure.facecolor": "white",
    "figure.titlesize": 9,
}

P = ParamSpec("P")


@dataclass(frozen=True)
class Drawing:
    figure: Figure
    caption: str
    alt: str = ""  # by default, made of the titles and axis labels


def picture(draw: Callable[P, Drawing]) -> Callable[P, Picture]:
    """Draw in the shared style and render. `__wrapped__` gives the matplotlib figure itself."""

    @wraps(draw)
    def render(*args: P.args, **kwargs: P.kwargs) -> Picture:
        with mpl.rc_context(STYLE):
            drawing = draw(*args, **kwargs)
            image = _rendered(drawing.figure)
        png = BytesIO()
        image.save(png, "PNG", dpi=(DPI, DPI), compress_level=3)
        alt = drawing.alt or described(drawing.figure) or drawing.caption
        width = round(drawing.figure.get_figwidth() * 110)
        return Picture(png.getvalue(), drawing.caption, width, alt)

    return render


def _rendered(figure: Figure) -> Image.Image:
    if UNSEEN in os.environ:
        return Image.new("RGB", (1, 1))
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def described(figure: Figure) -> str:
    """What is drawn, panel by panel."""
    sentences = [tr("{title}.", title=figure.get_suptitle())] if figure.get_suptitle() else []
    for ax in figure.axes:
        title = " ".join(ax.get_title("left").split())
        across, up = ax.get_xlabel(), ax.get_ylabel()
        if title and across and up:
            sentences.append(
                tr("{title}: {up} against {across}.", title=title, up=up, across=across)
            )
        elif title:
            sentences.append(tr("{title}.", title=title))
    return joined(*sentences)


def blank(height: float, layout: Any = None) -> Figure:
    return Figure((WIDTH, height), DPI, layout=layout)


def panels(count: int, height: float = 2.3, **options: Any) -> tuple[Figure, Any]:
    """A row of axes with automatic margins. Placing them by hand is quicker still."""
    figure = blank(height, TightLayoutEngine(pad=0.5, w_pad=1.2))
    axes = figure.subplots(1, count, **options)
    for ax in figure.axes:
        few_ticks(ax)
    return figure, axes


def grid(rows: int, columns: int, height: float) -> tuple[Figure, Any]:
    """Rows of axes, each row so high, with margins that suit numbers on the ticks."""
    figure = blank(rows * height)
    left, right, above, below = 0.68, 0.12, 0.24, 0.4  # inches around each
    place = {
        "left": left / WIDTH,
        "right": 1 - right / WIDTH,
        "top": 1 - above / (rows * height),
        "bottom": below / (rows * height),
        "wspace": (left + right) / (WIDTH / columns - left - right),
        "hspace": (above + below) / (height - above - below),
    }
    axes = figure.subplots(rows, columns, squeeze=False, gridspec_kw=place)
    for ax in figure.axes:
        few_ticks(ax)
    return figure, axes


def write(figure: Figure, x: float, y: float, text: str, **style: Any) -> None:
    """Text at so many inches from the lower left corner."""
    centred: Any = {"ha": "center", "va": "center_baseline"}
    figure.text(x, y, text, transform=figure.dpi_scale_trans, **centred | style)


@lru_cache(maxsize=1024)
def inches(text: str, size: float) -> float:
    """The width of some text."""
    return (
        text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)[0] / 72
    )


def few_ticks(ax: Axes) -> None:
    """Making ticks is most of the time that a figure takes."""
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10], min_n_ticks=3)


def side_legend(figure: Figure, *entries: Any, **options: Any) -> None:
    """A legend to the right of the last panel. By default it lists the first panel's lines."""
    entries = entries or figure.axes[0].get_legend_handles_labels()
    place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "handletextpad": 0.4}
    figure.axes[-1].legend(*entries, **place | options)


def class_styles(count: int) -> list[tuple[str, str]]:
    """One colour and marker for each class, the same in every figure."""
    return list(islice(zip(cycle(COLOURS.split()), cycle(MARKERS)), count))


def scatter_classes(ax: Axes, points: Array, codes: Array, count: int) -> None:
    for code, (colour, marker) in enumerate(class_styles(count)):
        own = points[codes == code]
        step = max(1, len(own) * count // 1500)  # more points would only hide one another
        ax.plot(*own[::step].T, marker, color=colour, ms=4.2, mec="white", mew=0.3)


def class_legend(figure: Figure, classes: Sequence | Array, **place: Any) -> None:
    """Beside the last panel, unless `place` gives `Figure.legend` another."""
    names = shortened(classes)[:12]
    marks = [Line2D([], [], color=c, marker=m, ls="") for c, m in class_styles(len(names))]
    title = None
    if len(names) < len(classes):
        title = tr("{shown} of {count}", shown=len(names), count=len(classes))
    if place:
        figure.legend(marks, names, title=title, **place)
    else:
        side_legend(figure, marks, names, title=title, handlelength=1, labelspacing=0.3)


def log_scale(ax: Axes) -> None:
    """A logarithmic y axis, labelled without TeX."""
    ax.set_yscale("log")
    ax.yaxis.set_major_formatter("{x:.3g}")
    low, high = ax.get_ylim()
    steps = (1, 2, 5) if high < 100 * low else (1,)
    ax.yaxis.set_major_locator(mpl.ticker.LogLocator(subs=steps, numticks=5))
    if high < 4 * low:
        ax.yaxis.set_major_locator(mpl.ticker.MaxNLocator(4))
    ax.yaxis.set_minor_locator(mpl.ticker.NullLocator())


def name_ticks(axis: Any, names: Sequence | Array, most: int = 16, **text: Any) -> None:
    """Label positions 0, 1, ... with names, skipping some when they would collide."""
    step = -(-len(names) // most)
    axis.set_ticks(range(0, len(names), step), shortened(names, 28)[::step], **text)
    axis.set_tick_params(length=0)


def telling_inputs(X: Array, Y: Array) -> Array:
    """The columns of X, first those whose class means lie furthest apart."""
    centred = X - X.mean(axis=0)
    between = ((Y.T @ centred) ** 2 / np.maximum(Y.sum(axis=0), 1)[:, None]).sum(axis=0)
    share = between / np.maximum((centred**2).sum(axis=0), 1e-300)
    is_switch = ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0)  # makes a poor axis
    return np.lexsort((-share.round(9), is_switch))
