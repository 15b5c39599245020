"""The live figures: the epoch slider, the tracer and the playground."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np

from bplab.arrays import Array, Forward, Loss, Params
from bplab.experiments.diagnosis import diagnose
from bplab.experiments.lab import label
from bplab.gradients.chain import trace, written
from bplab.show import plot
from bplab.show.display import Bundle, Picture
from bplab.training import Model

LAYERS = [(), (1,), (2,), (4,), (8,), (16,), (32,), (8, 8), (8, 8, 8)]
RATES = [1e-6, 1e-4, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
MOMENTA = [0, 0.5, 0.9, 0.99]


class Live(widgets.VBox):
    """Controls over a picture and a note. Exports show the first picture as a still."""

    def __init__(self, draw: Callable[..., tuple[Picture, str]], **controls: Any) -> None:
        self.draw, self.controls = draw, controls
        self.image, self.note = widgets.Image(format="png"), widgets.HTML()
        self.redraw()
        self.still = self.picture
        for control in controls.values():
            control.layout.width = "440px" if isinstance(control, widgets.IntSlider) else "250px"
            control.observe(self.redraw, "value")
        row = widgets.Box([*controls.values()], layout={"flex_flow": "row wrap"})
        super().__init__([row, self.image, self.note])

    def redraw(self, _: object = None) -> None:
        self.picture, note = self.draw(**{name: c.value for name, c in self.controls.items()})
        self.image.value, self.image.layout.width = self.picture.png, f"{self.picture.width}px"
        lines = "<br>".join(map(escape, note.splitlines()))
        self.note.value = f'<div style="line-height: 1.5">{lines}</div>'

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        data, metadata = self.still._repr_mimebundle_()
        return super()._repr_mimebundle_(**options) | data, metadata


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


def playground(
    fit: Callable, X: Any, y: Any, config: Any, activations: Any, inits: Any, scalings: Any
) -> Live:
    """Retrain from `config` whenever a control moves. The last three list the names to offer."""

    def draw(**changes: Any) -> tuple[Picture, str]:
        model = fit(X, y, replace(config, **changes))
        return plot.dashboard(model), f"{standing(model, -1)}\n{diagnose(model)}"

    return Live(
        draw,
        hidden=menu("layers", LAYERS, config.hidden),
        activation=menu("activation", activations, config.activation),
        init=menu("init", inits, config.init),
        scaling=menu("scaling", scalings, config.scaling),
        lr=menu("lr", RATES, config.lr),
        momentum=menu("momentum", MOMENTA, config.momentum),
        seed=widgets.BoundedIntText(config.seed, 0, max(config.seed, 10**9), description="seed"),
    )
