"""What a student waits for: import, Run All, the live figures and the exports."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

import helpers
from benchmarks.timing import ROOT, Row, iris, seconds, sooner, synthetic
from benchmarks.training import scikit_learn
from bplab.gradients.pencil import work_out
from bplab.notebooks import files, run
from bplab.report import render, store
from bplab.show import live
from bplab.show.playground import playground
from bplab.tables.split import hold_out

NOTEBOOK = ROOT / "iris_bp_lab.ipynb"


def measure() -> Iterator[Row]:
    command = [sys.executable, "-c", "import bplab, helpers"]
    [importing] = seconds(partial(subprocess.run, command, cwd=ROOT, check=True))
    yield "Start Python and import bplab and helpers", "", f"{importing:.2f} s", None
    with tempfile.TemporaryDirectory() as name:
        yield from commands(Path(name))
        for title, (X, y) in {"Iris": iris(), "7,000 x 40": synthetic(7000, 40)}.items():
            X.join(y).to_csv(Path(name, "table.csv"), index=False)
            X, y = hold_out(X, y, 0.2, 0)[:2]
            yield from run_and_export(title, Path(name), 80 if title == "Iris" else None)
            yield from live_figures(title, X, y)


def run_and_export(title: str, folder: Path, limit: float | None) -> Iterator[Row]:
    stored, ran = files.read(NOTEBOOK), []
    data = run.Options(folder / "table.csv").assignments()
    [fit] = seconds(scikit_learn(*hold_out(*iris(), 0.2, 0)[:2]), rounds=15)
    [run_all] = seconds(
        lambda: ran.append(run.execute(stored, ROOT, data)), rounds=3 if limit else 1
    )
    yield sooner(f"Run All, {title}", run_all, fit, "one Iris fit", limit)

    def export(*formats: str) -> None:
        store.save(render.render(ran[0], NOTEBOOK, formats), folder / "exports")

    each = [partial(export, to) for to in render.WRITERS]
    together, *alone = seconds(partial(export, *render.WRITERS), *each, rounds=3)
    yield sooner(f"Write all three reports, {title}", together, run_all, "Run All", 0.5)
    times = ", ".join(f"{to} {time:.2f} s" for to, time in zip(render.WRITERS, alone))
    yield f"Write one report, {title}", "", times, None


def commands(folder: Path) -> Iterator[Row]:
    for n, options in enumerate(["", "--worksheet --lang zh", f"--from {folder.name}/0"]):
        command = [sys.executable, "-m", "bplab", "new", f"{folder.name}/{n}", *options.split()]
        new = partial(subprocess.run, command, cwd=folder.parent, check=True, capture_output=True)
        work = f"bplab new {options.replace(f'{folder.name}/0', 'OLD')}".strip()
        yield f"`{work}`", "", f"{seconds(new, rounds=1)[0]:.2f} s", None


def live_figures(title: str, X: Any, y: Any) -> Iterator[Row]:
    """Each is built as in the notebook, and timed from a control's change to its new picture."""
    model = helpers.fit(X, y)
    (X_scaled, Y), names = model.training, model.encoder.names
    tracer = live.tracer(helpers, model.params, X_scaled, Y, names, model.classes)
    weights = np.random.default_rng(0).normal
    pencil = work_out(
        helpers,
        x=[1, 0.5],
        y=[1],
        W1=weights(size=(2, 2)),
        b1=[0, 0],
        W2=weights(size=(2, 1)),
        b2=[0],
    )

    def playing(table: str, **changes: Any) -> dict[str, Any]:
        config = replace(helpers.Config(scaling="zscore", lr=1, epochs=500), **changes)
        controls = playground(helpers, X, y, config).controls
        controls["table"].value = table
        return controls

    deep = {"hidden": (8, 8, 8), "lr": 0.1}
    controls = {
        "Stepper": next(iter(live.stepper(pencil).controls.values())),
        "Tracer": tracer.controls["row"],
        "Epoch slider": live.epoch_slider(model).controls["epoch"],
        "Playground, a frame": playing("own", **deep)["epoch"],
        "Playground, a change": playing("own")["seed"],
        "Playground, 8-8-8 with Adam": playing("own", **deep, optimizer="adam")["seed"],
        "Playground, 8-8-8 failing on the spirals": playing("spirals", **deep)["seed"],
    }
    for name, control in controls.items():
        values = count(1)
        [time] = seconds(partial(lambda c, v: setattr(c, "value", next(v)), control, values))
        yield f"{name}, {title}", "under 0.5 s", f"{time:.2f} s", time < 0.5
