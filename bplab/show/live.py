"""The live figures: controls over a picture that is drawn again when one moves."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

from bplab.arrays import Array, Forward, Loss, Params
from bplab.experiments.lab import label
from bplab.gradients.chain import trace, written
from bplab.show import plot
from bplab.show.display import NO_MATH, WIDGET, Picture
from bplab.training import Model


class Live:
    """Controls, a picture, its caption and a note. `draw` is given each control's value.

    Where there is no kernel, as in the report, `still` is shown: by default the first picture.
    """

    def __init__(
        self,
        draw: Callable[..., tuple[Picture, str]],
        still: Picture | None = None,
        **controls: Any,
    ) -> None:
        self.draw, self.controls = draw, controls
        self.image, self.words = widgets.HTML(), widgets.HTML()
        self.redraw()
        self.still = still or self.picture
        for control in controls.values():
            control.layout.width = "440px" if isinstance(control, widgets.IntSlider) else "250px"
            control.observe(self.redraw, "value")
        self.row = widgets.Box([*controls.values()], layout={"flex_flow": "row wrap"})

    def redraw(self, _: object = None) -> None:
        self.picture, self.note = self.draw(**{name: c.value for name, c in self.controls.items()})
        self.image.value = (
            f'<img src="data:image/png;base64,{b64encode(self.picture.png).decode()}" '
            f'alt="{escape(self.picture.alt)}" width="{self.picture.width}" '
            'style="max-width: 100%; display: block">'
        )
        lines = "<br>".join(map(escape, self.note.splitlines()))
        note = f'<div class="{NO_MATH}" style="line-height: 1.5; margin-top: 0.5em">{lines}</div>'
        self.words.value = self.picture.caption_html() + note

    def _ipython_display_(self) -> None:
        """The two outputs of the still, each with the widget that stands in for it."""
        parts = widgets.VBox([self.row, self.image]), self.words
        bundles = self.still._repr_mimebundle_(), self.still.caption_bundle()
        for part, (data, metadata) in zip(parts, bundles):
            display(data | {WIDGET: part._repr_mimebundle_()[WIDGET]}, metadata=metadata, raw=True)


def slider(name: str, last: int, value: int = 0) -> widgets.IntSlider:
    return widgets.IntSlider(value, 0, last, description=name, continuous_update=False)


def menu(name: str, values: Any, value: Any) -> widgets.Dropdown:
    options = {label(each): each for each in [*values, value]}
    return widgets.Dropdown(options=[*options.items()], value=value, description=name)


def standing(model: Model, epoch: int) -> str:
    row = model.history.iloc[epoch]
    return f"Training loss {row['loss']:.3g}, training accuracy {row['accuracy']:.0%}."


def epoch_slider(model: Model) -> Live:
    last = len(model.history) - 1

    def draw(epoch: int) -> tuple[Picture, str]:
        return plot.weights(model, epoch), standing(model, epoch)

    return Live(draw, epoch=slider("epoch", last, model.kept_epoch))


def tracer(
    params: Params,
    X: Array,
    Y: Array,
    names: list[str],
    classes: Array,
    forward: Forward,
    loss: Loss,
) -> Live:
    """The chain rule for any row and any parameter of a network with one sigmoid layer."""
    every = [(name, *index) for name, p in params.items() for index in np.ndindex(p.shape)]

    def draw(row: int, parameter: Any) -> tuple[Picture, str]:
        traced = trace(params, X[[row]], Y[[row]], parameter, forward, loss)
        note = f"Training row {row} belongs to the class {classes[Y[row].argmax()]}."
        return plot.chain(traced, names, classes), note

    options = [(written(each), each) for each in every]  # type: ignore[arg-type]
    parameter = widgets.Dropdown(options=options, value=("W2", 0, 0), description="parameter")
    return Live(draw, row=slider("row", len(X) - 1), parameter=parameter)
