"""Run a notebook afresh, in this environment's kernel."""

import copy
import subprocess
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from bplab.notebooks.files import cell_name, tags
from bplab.report import ReportError

# On Windows pyzmq says that it started a helper thread, which is nothing a student can act on.
warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)


@dataclass(frozen=True)
class Options:
    """What the command line may change about a report."""

    data: Path | None = None
    label: str | None = None
    full: bool = False

    def assignments(self) -> str:
        """The code that overrides the settings cell. Another table has another label."""
        if self.data is not None:
            return f"DATA = {str(self.data.resolve())!r}; LABEL = {self.label!r}"
        return "" if self.label is None else f"LABEL = {self.label!r}"

    def __str__(self) -> str:
        given = [
            self.data and f"--data {self.data.name}",
            self.label is not None and f"--label {self.label}",
            self.full and "--full",
        ]
        return " ".join(option for option in given if option) or "none"


def execute(
    notebook: NotebookNode, folder: Path, assignments: str = "", seconds: int | None = None
) -> NotebookNode:
    """Return a copy with fresh outputs. `assignments` runs right after the settings cell."""
    notebook = copy.deepcopy(notebook)
    if assignments and not any("parameters" in tags(cell) for cell in notebook.cells):
        raise ReportError("--data and --label need a settings cell with the tag 'parameters'.")
    # With no folders to search, a user's own "python3" kernel cannot win over this one.
    specs = KernelSpecManager(kernel_dirs=[])
    client = NotebookClient(
        notebook,
        AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs),
        store_widget_state=False,
        shutdown_kernel="immediate",
    )
    if seconds is not None:
        deadline = time.monotonic() + seconds
        client.timeout_func = lambda _: max(1, round(deadline - time.monotonic()))
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with client.setup_kernel(cwd=str(folder), cleanup_kc=True, **quiet):
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type == "code":
                cell.outputs = []  # so that a cell which is skipped keeps no old result
                _run_cell(client, index, cell)
            if assignments and "parameters" in tags(cell):
                client.execute_cell(new_code_cell(assignments), index, store_history=False)
                notebook.cells[index] = cell  # nbclient has put the assignments in its place
    return notebook


def _run_cell(client: NotebookClient, index: int, cell: NotebookNode) -> None:
    name = cell_name(index, cell)
    try:
        client.execute_cell(cell, index)
    except CellExecutionError as error:
        raise ReportError(f"{name} failed. {error.ename}: {error.evalue}") from error
    except CellTimeoutError as error:
        raise ReportError(f"{name} was still running when the time was up.") from error
    except DeadKernelError as error:
        raise ReportError(f"{name} stopped the kernel.") from error
