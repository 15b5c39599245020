"""Run a notebook afresh, in this environment's kernel."""

import copy
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from bplab.errors import WorkbookError
from bplab.language import tr
from bplab.notebooks.files import TERMINAL, cell_name, tags
from bplab.notebooks.kernel import Kernel

AfterCell = Callable[[NotebookNode, Kernel], None]

# A frame of IPython's traceback that lies in a cell or in helpers.py, down to its line of code.
FRAME = re.compile(
    r"^ *(?:Cell In ?\[\d+\], line |File <(?P<timed>timed) \w+>:|File .*\b(?P<file>helpers\.py):)"
    r"(?P<number>\d+).*\n(?:(?: +\d+.*\n| +\(\.\.\.\).*\n)*-*> *\d+)? *(?P<code>.*)",
    re.MULTILINE,
)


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
        return " ".join(option for option in given if option) or tr("none")


def execute(
    notebook: NotebookNode,
    folder: Path,
    assignments: str = "",
    seconds: int | None = None,
    after: AfterCell | None = None,
    first: str = "",
) -> NotebookNode:
    """Return a copy with fresh outputs.

    Given `seconds`, the run's memory and printing are limited as well as its time.
    The code `first` runs before any cell, and `assignments` right after the settings cell.
    `after(cell, kernel)` is called after each code cell, and may ask `kernel.evaluate("x + 1")`.
    """
    notebook = copy.deepcopy(notebook)
    if assignments and not any("parameters" in tags(cell) for cell in notebook.cells):
        message = tr("--data and --label need a settings cell with the tag 'parameters'.")
        raise WorkbookError(message)
    kernel = Kernel(notebook)
    with kernel.started(folder), nullcontext() if seconds is None else kernel.limited():
        if first:
            kernel.run_apart(first)
        if seconds is not None:
            deadline = time.monotonic() + seconds
            kernel.client.timeout_func = lambda _: max(1, round(deadline - time.monotonic()))
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type != "code":
                continue
            cell.outputs = []  # so that a cell which is skipped keeps no old result
            with _explained(index, cell):
                kernel.run_cell(index)
                if assignments and "parameters" in tags(cell):
                    kernel.run(assignments)
                if after is not None:
                    after(cell, kernel)
    return notebook


@contextmanager
def _explained(index: int, cell: NotebookNode) -> Iterator[None]:
    name = cell_name(index, cell)
    try:
        yield
    except CellExecutionError as error:
        failure = tr("{cell} failed. {kind}: {why}", cell=name, kind=error.ename, why=error.evalue)
        lines = [failure, *_failing_lines(cell.source, error.traceback)]
        raise WorkbookError("\n".join(lines), "cell_failed") from error
    except CellTimeoutError as error:
        message = tr("{cell} was still running when the time was up.", cell=name)
        raise WorkbookError(message, "timeout") from error
    except DeadKernelError as error:
        raise WorkbookError(tr("{cell} stopped the kernel.", cell=name), "kernel_died") from error


def _failing_lines(source: str, traceback: str) -> list[str]:
    """The cell's own line, and the last line of the student's that it led to."""
    last_error = TERMINAL.sub("", traceback).rpartition("Traceback (most recent call last)")[2]
    frames = list(FRAME.finditer(last_error))
    # IPython counts from the first line that is not blank, and under %%time from the one below.
    start = re.match(r"\s*(?P<magic>%%time\b.*\s*)?", source)
    if not start or not frames:
        return []
    timed = [frame for frame in frames if frame["timed"] and start["magic"]]
    number = start[0].count("\n") + int((timed or frames)[0]["number"])
    typed = dict(enumerate(source.split("\n"), 1)).get(number, frames[0]["code"])
    lines = [tr("At line {number}: {code}", number=number, code=typed.strip())]
    deeper = [frame.groupdict() for frame in frames[1:] if not frame["timed"]]
    if deeper and deeper[-1]["file"]:
        lines.append(tr("In {file}, line {number}: {code}", **deeper[-1]))
    elif deeper:
        lines.append(tr("It led to: {code}", **deeper[-1]))
    return lines
