"""Running a notebook: its kernel, and the processes that the kernel starts."""

import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from bplab.errors import WorkbookError
from bplab.notebooks.run import execute

WORKERS = """
%% code
import os, pathlib, subprocess, sys, time
import joblib, psutil
joblib.Parallel(2)(joblib.delayed(abs)(n) for n in range(4))
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], start_new_session=True)
family = [psutil.Process(), *psutil.Process().children(recursive=True)]
pathlib.Path("draft").write_text(" ".join(str(process.pid) for process in family))
%% code
os.rename("draft", "pids")
"""
BUSY = "joblib.Parallel(2)(joblib.delayed(time.sleep)(60) for _ in range(2))"


def survivors(folder):
    pids, alive = (folder / "pids").read_text().split(), []
    assert len(pids) >= 4
    for pid in map(int, pids):
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                alive.append(pid)
    return alive


def test_a_finished_run_leaves_no_process(tmp_path, write_notebook):
    execute(write_notebook(tmp_path / "lab.ipynb", WORKERS), tmp_path)
    assert survivors(tmp_path) == []


@pytest.mark.parametrize(
    ("ending", "code"), [(BUSY, "timeout"), ("os._exit(1)", "kernel_died"), ("1/0", "cell_failed")]
)
def test_a_stopped_run_leaves_no_process(tmp_path, write_notebook, ending, code):
    def hurry(cell, kernel):  # however long the workers took to start
        kernel.client.timeout_func = lambda _: 1 if ending == BUSY else 60

    notebook = write_notebook(tmp_path / "lab.ipynb", WORKERS + ending)
    with pytest.raises(WorkbookError) as stop:
        execute(notebook, tmp_path, after=hurry)
    assert (stop.value.code, survivors(tmp_path)) == (code, [])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_command_leaves_no_process(tmp_path, write_notebook, sent):
    write_notebook(tmp_path / "lab.ipynb", WORKERS + BUSY)
    with subprocess.Popen(
        [sys.executable, "-m", "bplab", "report", tmp_path],
        stderr=subprocess.PIPE,
        # A test run in the background would hand down its deafness to Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        while not (tmp_path / "pids").exists() and command.poll() is None:
            time.sleep(0.05)
        command.send_signal(sent)
        said = command.stderr.read()
    assert (command.returncode, said, survivors(tmp_path)) == (130, b"", [])


def test_the_kernel_can_be_asked_after_a_cell(tmp_path, write_notebook):
    notebook = write_notebook(tmp_path / "lab.ipynb", "%% code\nx = 1\nx\n%% code\nx = '二'\n_")
    seen = []
    ran = execute(notebook, tmp_path, after=lambda _, kernel: seen.append(kernel.evaluate("[x]")))
    assert seen == [[1], ["二"]]
    assert [cell.execution_count for cell in ran.cells] == [1, 2]
    assert ran.cells[1].outputs[0].data["text/plain"] == "1"


def test_a_kernel_that_cannot_start_says_why(tmp_path, write_notebook, monkeypatch):
    (tmp_path / "zmq.py").write_bytes(b"raise ImportError('DLL load failed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(WorkbookError, match="could not start: ImportError: DLL load") as stop:
        execute(write_notebook(tmp_path / "lab.ipynb", "%% code\n1"), tmp_path)
    assert stop.value.code == "no_kernel"


def test_the_folders_own_helpers_win(tmp_path, write_notebook, monkeypatch):
    cells = "%% code\nimport helpers, extra\nhelpers.WHOSE"
    notebook = write_notebook(tmp_path / "ming/lab.ipynb", cells)
    (tmp_path / "ming/helpers.py").write_bytes(b"WHOSE = 'student'")
    (tmp_path / "helpers.py").write_bytes(b"WHOSE = 'instructor'")
    (tmp_path / "extra.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    ran = execute(notebook, tmp_path / "ming")
    assert ran.cells[0].outputs[0].data["text/plain"] == "'student'"
