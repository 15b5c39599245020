"""A kernel of this environment, which leaves no process behind."""

import json
import math
import os
import signal
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import psutil
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel
from jupyter_core.utils import ensure_event_loop, run_sync
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from bplab.errors import WorkbookError
from bplab.language import tr
from bplab.notebooks.watchdog import watched

# On Windows pyzmq says that it started a helper thread, which is nothing a student can act on.
warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)

# IPython puts the notebook's folder after PYTHONPATH, where another helpers.py would win.
OWN_HELPERS_FIRST = """
import os, sys
sys.path.sort(key=lambda folder: bool(folder) and os.path.isfile(f"{folder}/helpers.py"))
"""
MOST_PRINTED = 20_000_000  # characters, all of which this process has to hold


class _Client(NotebookClient):
    """A kernel that prints more than `most_printed` is stopped."""

    most_printed, printed = math.inf, 0

    def output(self, outs: list, msg: dict, display_id: str | None, cell_index: int) -> Any:
        self.printed += len(msg["content"].get("text", ""))
        if self.printed <= self.most_printed:
            return super().output(outs, msg, display_id, cell_index)
        with suppress(psutil.Error):
            psutil.Process(self.km.provisioner.pid).kill()  # type: ignore[union-attr]
        return None


class Kernel:
    """Runs the cells of one notebook, and code of ours between them."""

    def __init__(self, notebook: NotebookNode) -> None:
        # With no folders to search, a user's own "python3" kernel cannot win over this one.
        specs = KernelSpecManager(kernel_dirs=[])
        self._manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
        self.client = _Client(
            notebook, self._manager, store_widget_state=False, shutdown_kernel="immediate"
        )
        self._process: psutil.Process | None = None
        self._workers: set[psutil.Process] = set()

    def run_cell(self, index: int) -> None:
        self.client.execute_cell(self.client.nb.cells[index], index)
        self._note_workers()

    def run(self, code: str) -> list[NotebookNode]:
        """The outputs of code that is no cell, and leaves the notebook as it is."""
        cells = self.client.nb.cells
        cells.append(new_code_cell(code))  # nbclient runs nothing else
        try:
            return self.client.execute_cell(cells[-1], len(cells) - 1, store_history=False).outputs
        finally:
            cells.pop()

    def run_apart(self, code: str) -> None:
        """Run code without adding its names to the notebook's."""
        self.run(f"exec({code!r}, {{}})")

    def evaluate(self, expression: str) -> Any:
        """An expression's value, by way of JSON. What JSON cannot hold comes as its `str`."""
        value = f"__import__('json').dumps(({expression}), default=str)"
        publish = "get_ipython().display_pub.publish"
        shown = self.run(f"{publish}({{'text/x-value': {value}}})")
        return json.loads(next(o.data["text/x-value"] for o in shown if _is_value(o)))

    @contextmanager
    def started(self, folder: Path) -> Iterator[None]:
        with tempfile.TemporaryFile() as log:
            try:
                self._start(folder, log)
                self.run_apart(OWN_HELPERS_FIRST)
                yield
            except KeyboardInterrupt:
                # The cell's abandoned task would print a traceback about the kernel's end.
                ensure_event_loop().set_exception_handler(lambda *_: None)
                raise
            finally:
                self._stop()

    def limited(self) -> AbstractContextManager[None]:
        """For a run that nobody watches, of code that may never end."""
        self.client.most_printed = MOST_PRINTED
        return watched(self._process)

    def _start(self, folder: Path, log: IO[bytes]) -> None:
        try:
            self.client.start_new_kernel(cwd=str(folder), stdout=log, stderr=log)
            self._process = psutil.Process(self._manager.provisioner.pid)  # type: ignore[union-attr]
            self.client.start_new_kernel_client()
        except (RuntimeError, OSError, NoSuchKernel, psutil.Error) as error:
            log.seek(0)
            said = log.read().decode(errors="replace").strip().splitlines()
            message = tr(
                "Python's kernel could not start: {cause}",
                cause=" ".join(said[-1:]) or repr(error),
            )
            raise WorkbookError(message, "no_kernel") from error

    def _note_workers(self) -> None:
        """Once the kernel is dead, nothing tells which processes were its own."""
        if self._process is not None:
            with suppress(psutil.Error):
                self._workers.update(self._process.children(recursive=True))

    def _stop(self) -> None:
        if self._process is None:
            return
        self._note_workers()
        with suppress(psutil.Error):
            self._process.kill()
        # Asked first, because joblib's tracker outlives the request to free its shared memory.
        for worker in self._workers:
            with suppress(psutil.Error):
                worker.terminate()
        deadline = time.monotonic() + 1
        while any(map(_is_alive, self._workers)) and time.monotonic() < deadline:
            time.sleep(0.01)
        for worker in self._workers:
            with suppress(psutil.Error):
                worker.kill()
        if sys.platform != "win32":  # those begun by the very cell that the kernel died in
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        if self.client.kc is not None:
            self.client.kc.stop_channels()
            run_sync(self._manager.shutdown_kernel)(now=True)


def _is_alive(process: psutil.Process) -> bool:
    """An ended orphan is listed until the system collects it, and psutil would wait for that."""
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _is_value(output: NotebookNode) -> bool:
    return "text/x-value" in output.get("data", {})
