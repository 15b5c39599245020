"""The live figures: controls over a picture that is drawn again when one moves."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

from bplab.arrays import Array, Params
from bplab.experiments.lab import label
from bplab.gradients.chain import Parameter, trace
from bplab.gradients.graph import written
from bplab.gradients.pencil import Worked
from bplab.language import tr
from bplab.show import plot
from bplab.show.display import NO_MATH, WIDGET, Picture
from bplab.show.steps import every_step
from bplab.training import Model


class Live:
    """Controls, a picture, its caption and a note. `draw` is given each control's value.

    The report and other viewers without widgets show `still`: by default the first picture.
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
        note = f'<div class="{NO_MATH}" style="line-height: 1.5">{lines}</div>'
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


def add_buttons(figure: Live, control: widgets.IntSlider) -> None:
    """Back and Next, to move a slider by one."""

    def button(name: str, change: int) -> widgets.Button:
        made = widgets.Button(description=name, layout={"width": "90px"})
        made.on_click(lambda _: setattr(control, "value", control.value + change))
        return made

    figure.row.children = (button(tr("Back"), -1), button(tr("Next"), 1), *figure.row.children)


def stepper(worked: Worked) -> Live:
    """Through a small network's graph: values going forward, then gradients coming back."""

    def draw(step: int) -> tuple[Picture, str]:
        return plot.graph(worked, step), ""

    step = slider(tr("step"), len(every_step(worked.graph)) + 1)
    figure = Live(draw, plot.graph(worked), step=step)
    add_buttons(figure, step)
    return figure


def tracer(
    helpers: Any, params: Params, X: Array, Y: Array, names: list[str], classes: Array
) -> Live:
    """The chain rule for any row and any parameter of a network with one sigmoid layer."""
    every: Any = [(name, *index) for name, p in params.items() for index in np.ndindex(p.shape)]

    def draw(row: int, parameter: Parameter) -> tuple[Picture, str]:
        traced = trace(helpers, params, X[[row]], Y[[row]], parameter)
        name = classes[Y[row].argmax()]
        note = tr("Training row {row} belongs to the class {name}.", row=row, name=name)
        return plot.chain(traced, names, classes), note

    options = [(written(*each), each) for each in every]
    parameter = widgets.Dropdown(options=options, value=("W2", 0, 0), description=tr("parameter"))
    return Live(draw, row=slider(tr("row"), len(X) - 1), parameter=parameter)


def standing(model: Model, epoch: int) -> str:
    X, Y = model.training
    outputs, cache = model.run(X, model.params_at(epoch))
    return tr(
        "Training loss {loss:.3g}, training accuracy {accuracy:.0%}.",
        loss=model.math.mean_loss(cache, Y),
        accuracy=np.mean(outputs.argmax(axis=1) == Y.argmax(axis=1)),
    )


def epoch_slider(model: Model) -> Live:
    def draw(epoch: int) -> tuple[Picture, str]:
        return plot.weights(model, epoch), standing(model, epoch)

    return Live(draw, epoch=slider(tr("epoch"), len(model.trail) - 1, model.kept_epoch))
