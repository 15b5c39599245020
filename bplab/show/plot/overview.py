"""One run at a glance, for the playground."""

from bplab.show.plot.canvas import Drawing, blank, class_legend, picture, short
from bplab.show.plot.heatmaps import colours, draw_weights, outer_layers
from bplab.show.plot.results import draw_regions
from bplab.show.plot.training import draw_curve
from bplab.training import Model


@picture
def dashboard(model: Model) -> Drawing:
    figure = blank(3.9)
    for column, bottom in (("loss", 0.6), ("accuracy", 0.11)):
        ax = figure.add_axes((0.075, bottom, 0.21, 0.32))
        draw_curve(ax, model, column)
        ax.set(title=f"Training {column}")

    ax = figure.add_axes((0.38, 0.28, 0.29, 0.64))
    X, Y = model.training
    draw_regions(ax, model, X, Y.argmax(axis=1), 120)
    classes = [short(name, 12) for name in model.classes]
    class_legend(
        figure,
        classes,
        loc="center",
        bbox_to_anchor=(0.52, 0.09),
        ncols=3,
        columnspacing=0.3,
        handletextpad=0,
        fontsize=7,
    )

    scale, names = colours(model), [[short(name, 16) for name in model.encoder.names], classes]
    for (name, W), rows, bottom in zip(outer_layers(model, -1).items(), names, (0.6, 0.11)):
        ax = figure.add_axes((0.81, bottom, 0.18, 0.32))
        draw_weights(ax, W, scale, rows, 8)
        ax.tick_params(labelsize=6.5)
        ax.set(title=f"{name}, ±{scale['vmax']:.2g}", xlabel="unit")
    return Drawing(figure, "The playground's run: its curves, decision regions and weights.")
