"""What a student waits for: import, Run All, the live figures and the exports."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import helpers
from benchmarks.timing import ROOT, Row, iris, seconds, sooner, synthetic
from benchmarks.training import scikit_learn
from bplab.notebooks import files, run
from bplab.report import render, store
from bplab.show import live
from bplab.show.playground import playground
from bplab.tables.split import hold_out, sample

NOTEBOOK = ROOT / "iris_bp_lab.ipynb"


def measure() -> Iterator[Row]:
    command = [sys.executable, "-c", "import bplab, helpers"]
    [importing] = seconds(partial(subprocess.run, command, cwd=ROOT, check=True))
    yield "Start Python and import bplab and helpers", "", f"{importing:.2f} s", None
    with tempfile.TemporaryDirectory() as name:
        for title, (X, y) in {"Iris": iris(), "7,000 x 40": synthetic(7000, 40)}.items():
            X.join(y).to_csv(Path(name, "table.csv"), index=False)
            X, y = hold_out(X, y, 0.2, 0)[:2]
            yield from run_and_export(title, Path(name), 120 if title == "Iris" else None)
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


def live_figures(title: str, X: Any, y: Any) -> Iterator[Row]:
    """Each is built as in the notebook, and timed from a control's change to its new picture."""
    config, few = helpers.Config(), sample(X, y, 300, 0)
    model = helpers.fit(X, y, config)
    X, Y = model.training
    tracer = live.tracer(helpers, model.params, X, Y, model.encoder.names, model.classes)
    controls = {
        "Epoch slider": (live.epoch_slider(model).controls["epoch"], 1),
        "Tracer": (tracer.controls["row"], 1),
        "Playground": (playground(helpers, *few, config).controls["seed"], 2),
    }
    values = cycle(range(1, 100))
    for name, (control, limit) in controls.items():
        ours, fit = seconds(
            lambda control=control: setattr(control, "value", next(values)),  # type: ignore[misc]
            scikit_learn(*few, config),
        )
        yield sooner(f"{name}, {title}", ours, fit, "one fit", limit)
