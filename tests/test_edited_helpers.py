"""helpers.py is the student's to edit, and the bench follows: in stacks, alone and in workers."""

import importlib.util
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from sklearn.datasets import load_iris

import helpers
from bplab.training import Math, cores
from bplab.training.stacks import takes_stacks

X, y = load_iris(return_X_y=True)
SOURCE = Path(helpers.__file__).read_text(encoding="utf-8")
SOFTPLUS = '    "softplus": (lambda z: np.logaddexp(0, z), lambda a: 1 - np.exp(-a)),\n    "tanh"'
UPDATE = "            params = update("
CLIP = """            size = np.sqrt(sum((g**2).sum() for g in grads.values()))
            grads = {name: g / max(1, size / 3) for name, g in grads.items()}
"""


@pytest.fixture
def edited(tmp_path):
    def load(old, new):
        assert old in SOURCE
        (tmp_path / "mine.py").write_text(SOURCE.replace(old, new), encoding="utf-8")
        spec = importlib.util.spec_from_file_location("mine", tmp_path / "mine.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load


@pytest.fixture
def two_workers(monkeypatch):
    monkeypatch.setattr(cores, "WORTH_SHARING", 1e-9)
    monkeypatch.setattr(cores, "workers", lambda: 2)


def losses(module, **settings):
    config = module.Config(**{"epochs": 6} | settings)
    return module.sweep(X, y, config, repeats=2)["test_loss"].to_numpy()


@pytest.mark.parametrize("optimizer", helpers.OPTIMIZERS)
@pytest.mark.parametrize("activation", helpers.ACTIVATIONS)
def test_the_shipped_math_takes_stacks(optimizer, activation):
    config = helpers.Config((8, 8), activation, optimizer=optimizer, momentum=0.9, l2=0.01)
    assert takes_stacks(Math(vars(helpers)), config)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a.mT @ delta", "a.T @ delta"),
        ("a)), a.shape[-2]", "a)), len(Y)"),
        ("delta.sum(axis=-2, keepdims=True)", "delta.sum(axis=0, keepdims=True)"),
        ("e.sum(axis=-1, keepdims=True)", "e.sum(axis=1, keepdims=True)"),
        (".sum(axis=-1).mean(axis=-1)", ".sum() / len(Y)"),
    ],
)
@pytest.mark.parametrize(
    "batch_size", [3, 10]
)  # as many rows as the trial, or the sweep, has networks
def test_code_for_two_dimensions_gives_the_same_results(edited, old, new, batch_size):
    mine = edited(old, new)
    settings = {"epochs": 2, "batch_size": batch_size, "patience": 5}
    assert losses(mine, **settings) == pytest.approx(losses(helpers, **settings), abs=1e-9)
    histories = [m.fit(X, y, m.Config(**settings)).history.to_numpy() for m in (mine, helpers)]
    assert histories[0] == pytest.approx(histories[1], abs=1e-9)


@pytest.mark.parametrize(
    ("old", "new", "settings"),
    [
        ('    "tanh"', SOFTPLUS, {"activation": "softplus"}),
        (UPDATE, CLIP + UPDATE, {"scaling": "none", "activation": "relu"}),
        ("rng.random(len(X)).argsort()", "rng.permutation(len(X))", {}),
    ],
)
def test_a_sweep_of_edited_math_is_its_fits(edited, two_workers, old, new, settings):
    mine = edited(old, new)
    runs = mine.sweep(X, y, mine.Config(epochs=5, **settings), repeats=2, history=True)
    for run in runs.itertuples():
        rows = np.delete(np.arange(150), run.test_rows)
        model = mine.fit(X[rows], y[rows], mine.Config(epochs=5, seed=run.run_seed, **settings))
        assert run.loss_curve == pytest.approx(model.history["loss"].to_numpy(), abs=1e-9)


def test_the_number_of_cores_changes_no_digit(request):
    alone = losses(helpers, lr=30)
    request.getfixturevalue("two_workers")
    assert np.array_equal(losses(helpers, lr=30), alone)


def test_an_edit_reaches_workers_that_are_already_running(two_workers, monkeypatch):
    tanh = losses(helpers, activation="tanh")
    assert not np.allclose(losses(helpers), tanh)
    monkeypatch.setitem(helpers.ACTIVATIONS, "sigmoid", helpers.ACTIVATIONS["tanh"])
    assert np.array_equal(losses(helpers), tanh)


def test_math_that_cannot_be_pickled_stays_in_one_process(two_workers, monkeypatch):
    expected, lock = losses(helpers), threading.Lock()
    monkeypatch.setitem(helpers.SCALINGS, "locked", lambda X: lock)
    assert Math(vars(helpers)).packed() is None
    assert np.array_equal(losses(helpers), expected)


def test_a_config_from_before_an_edit_gets_the_new_field(edited):
    mine = edited("    seed: int = 42\n", "    seed: int = 42\n    noise: float = 0.5\n")
    assert mine.fit(X, y, helpers.Config(epochs=1)).config.noise == 0.5


SCRIPT = """
import multiprocessing, helpers
from bplab.training import cores
multiprocessing.set_start_method("spawn")
cores.workers = lambda: 2
X, y = [[n % 7, n % 2] for n in range(100)], [n % 2 for n in range(100)]
print(len(helpers.sweep(X, y, lr=[0.1, 1])), flush=True)
"""


def script(folder, text):
    (folder / "helpers.py").write_text(SOURCE, encoding="utf-8")
    (folder / "study.py").write_text(text, encoding="utf-8")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "study.py"], cwd=folder, **pipes)


def test_an_unguarded_script_runs_once(tmp_path):
    assert script(tmp_path, SCRIPT).communicate() == ("100\n", "")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send SIGINT to one process")
def test_an_interrupt_stops_the_workers(tmp_path):
    endless = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    helpers.sweep(X, y, epochs=[10**8, 10**8])
except KeyboardInterrupt:
    print(len(helpers.sweep(X, y, lr=[0.1, 1])), flush=True)
"""
    with script(tmp_path, SCRIPT + endless) as process:
        assert process.stdout.readline() == "100\n"
        time.sleep(1)
        workers = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[0] == "100\n"
    assert len(workers) >= 2
    assert not [w for w in psutil.wait_procs(workers, timeout=5)[1] if w.status() != "zombie"]
