"""The playground: pick a table and a network, play through its training, and read the diagnosis."""

from dataclasses import replace
from functools import lru_cache
from types import ModuleType
from typing import Any

import ipywidgets as widgets
import pandas as pd

from bplab.experiments.diagnosis import diagnose
from bplab.language import tr
from bplab.show.display import Picture
from bplab.show.live import Live, menu, standing
from bplab.show.plot import units
from bplab.tables.split import sample
from bplab.tables.toys import ROWS, TOYS, toy
from bplab.training import Model

LAYERS = [(), (1,), (2,), (3,), (4,), (8,), (4, 4), (8, 8), (8, 8, 8)]
RATES = [1e-4, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
MOMENTA = [0, 0.5, 0.9, 0.99]
PENALTIES = [0, 0.001, 0.01, 0.1]
FRAMES = 50


def playground(helpers: ModuleType, X: pd.DataFrame, y: pd.Series, config: Any) -> Live:
    """Starts on the rings with `config`. X and y are the student's own table."""
    tables = {name: toy(name) for name in TOYS} | {"own": sample(X, y, ROWS, config.seed)}

    @lru_cache(maxsize=1)  # moving through the epochs trains nothing
    def trained(table: str, math: Any, **changes: Any) -> tuple[Model, str]:
        model = helpers.fit(*tables[table], replace(config, **changes))
        return model, str(diagnose(model))

    def draw(epoch: int, **choices: Any) -> tuple[Picture, str]:
        # Each save of helpers.py makes a new `forward`, and so trains anew.
        model, diagnosis = trained(math=helpers.forward, **choices)
        epoch = min(epoch, len(model.history) - 1)
        ending = tr("At the end of training: {diagnosis}", diagnosis=diagnosis)
        return units.playground(model, epoch), f"{standing(model, epoch)}\n{ending}"

    names = {tr(name): name for name in TOYS} | {tr("your table"): "own"}
    step = max(1, config.epochs // FRAMES)
    slider = widgets.IntSlider(
        config.epochs, 0, config.epochs, step, description=tr("epoch"), continuous_update=False
    )
    live = Live(
        draw,
        table=widgets.Dropdown(options=[*names.items()], value="rings", description=tr("table")),
        hidden=menu(tr("layers"), LAYERS, config.hidden),
        activation=menu(tr("activation"), helpers.ACTIVATIONS, config.activation),
        init=menu(tr("start"), helpers.INITS, config.init),
        scaling=menu(tr("scaling"), helpers.SCALINGS, config.scaling),
        optimizer=menu(tr("optimizer"), helpers.OPTIMIZERS, config.optimizer),
        lr=menu(tr("rate"), RATES, config.lr),
        momentum=menu(tr("momentum"), MOMENTA, config.momentum),
        l2=menu(tr("L2 penalty"), PENALTIES, config.l2),
        seed=widgets.BoundedIntText(
            config.seed, 0, max(config.seed, 2**32), description=tr("seed")
        ),
        epoch=slider,
    )
    play = widgets.Play(config.epochs, 0, config.epochs, step, interval=200, show_repeat=False)
    widgets.jslink((play, "value"), (slider, "value"))
    live.row.children += (play,)
    return live
