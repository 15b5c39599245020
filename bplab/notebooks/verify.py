"""Tell whether the results stored in a handed-in notebook come out again."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import zip_longest
from os.path import commonprefix
from pathlib import Path
from textwrap import indent

from nbformat import NotebookNode

from bplab.errors import WorkbookError
from bplab.language import current, language_of, later, listed, speaking, tr, trn
from bplab.notebooks import compare, work
from bplab.notebooks.compare import FOLDER, Lines
from bplab.notebooks.files import cell_name, read
from bplab.notebooks.handed_in import copied, find, require_runnable
from bplab.notebooks.run import AfterCell, execute
from bplab.report.privacy import path_hider
from bplab.show.display import UNSEEN

MOST_RUNS = 8  # a set of two keeps one wrong order through them all once in 256 times
LINES_SHOWN = 5
DIFFERENCES = {
    "differs": later("{cell} differs:"),
    "varies": later("{cell} varies from run to run, and what varies is not checked:"),
    "excused": later("{cell} depends on the computer, and is not checked:"),
    "stderr": later("{cell} wrote other text to the error stream, which is not checked:"),
}
NO_PICTURES = f"import os; os.environ[{UNSEEN!r}] = '1'"  # what they show is not compared
# Two runs on one computer may take equally long, so in later ones the notebook's clock jumps.
JUMPING_CLOCK = """
import itertools, sys, time
def jumping(clock, step, jumps=itertools.count(1)):
    def read():
        is_notebooks = sys._getframe(1).f_globals.get("__name__") in ("__main__", "helpers")
        return clock() + (step * next(jumps) if is_notebooks else 0)
    return read
for name in ("time", "perf_counter", "process_time", "monotonic"):
    setattr(time, name, jumping(getattr(time, name), 61.2345))
    setattr(time, name + "_ns", jumping(getattr(time, name + "_ns"), 61_234_500_000))
"""


@dataclass(frozen=True)
class Difference:
    """A cell whose stored output is not the fresh one. Only the code "differs" fails."""

    code: str  # a key of DIFFERENCES
    index: int
    cell: NotebookNode
    stored: Lines
    fresh: Lines

    def __str__(self) -> str:
        pairs = zip_longest(self.stored, self.fresh, fillvalue=tr("(nothing)"))
        unlike = [(was, now) for was, now in dict.fromkeys(pairs) if was != now]
        lines = [tr(DIFFERENCES[self.code], cell=cell_name(self.index, self.cell))]
        for was, now in unlike[:LINES_SHOWN]:
            start = max(0, len(commonprefix([was, now])) - 40)
            lines.append(tr("  stored: {text}", text=was[start : start + 120]))
            lines.append(tr("  fresh:  {text}", text=now[start : start + 120]))
        if more := len(unlike[LINES_SHOWN:]):
            lines.append(trn("  and {n} more line", "  and {n} more lines", more))
        return "\n".join(lines).replace(FOLDER, "…")


@dataclass(frozen=True)
class Verdict:
    """What came of one folder.

    `code` is "reproduces" or "differs" if the outputs were compared. Otherwise `reason` goes with
    it, and it is no_notebook, several_notebooks, damaged, outdated, no_helpers, not_run,
    no_results, no_kernel, cell_failed, kernel_died, timeout or error.
    """

    folder: Path
    notebook: Path | None
    code: str
    compared: int = 0
    differences: tuple[Difference, ...] = ()
    reason: str = ""
    language: str = field(default_factory=current)  # the notebook's

    @property
    def reproduces(self) -> bool:
        return self.code == "reproduces"

    def failure(self) -> str:
        """Why it does not reproduce."""
        if not (failing := [found for found in self.differences if found.code == "differs"]):
            return self.reason
        with speaking(self.language):
            numbers = listed(found.index + 1 for found in failing)
            return "\n".join(
                [str(failing[0]), tr("Cells that differ: {numbers}.", numbers=numbers)]
            )

    def __str__(self) -> str:
        name = self.notebook or self.folder
        with speaking(self.language):
            if self.reproduces:
                heading = tr("PASS {name}: Outputs compared: {n}.", name=name, n=self.compared)
                details = [str(difference) for difference in self.differences]
            else:
                heading, details = tr("FAIL {name}:", name=name), [self.failure()]
        return "\n".join([heading, *(indent(detail, "    ") for detail in details)])


def verify(handed_in: Path, seconds: int = 600, after: AfterCell | None = None) -> Verdict:
    """Judge a folder, or a notebook in one, whatever is in it. `after` sees the first run."""
    folder, path = handed_in, None
    with ExitStack() as language:
        try:
            path = find(handed_in)
            folder = path.parent
            stored = read(path)
            language.enter_context(speaking(language_of(stored)))
            return _judged(stored, path, seconds, after)
        except Exception as error:  # one odd folder must not cost a class its results
            code = error.code if isinstance(error, WorkbookError) else "error"
            return Verdict(folder, path, code, reason=explained(error))


def explained(error: Exception) -> str:
    if isinstance(error, WorkbookError):
        return str(error)
    return tr("It could not be checked. {kind}: {why}", kind=type(error).__name__, why=error)


def _judged(stored: NotebookNode, path: Path, seconds: int, after: AfterCell | None) -> Verdict:
    folder = path.parent
    require_runnable(stored, folder)
    _require_run(stored)
    differences = _differences(stored, folder, seconds, after)
    compared = sum(bool(compare.results(cell)) for cell in stored.cells)
    if any(difference.code == "differs" for difference in differences):
        return Verdict(folder, path, "differs", compared, differences)
    if not compared:
        reason = tr("The notebook has no stored results to compare.")
        return Verdict(folder, path, "no_results", reason=reason)
    return Verdict(folder, path, "reproduces", compared, differences)


def _require_run(notebook: NotebookNode) -> None:
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type == "code" and cell.source.strip() and cell.execution_count is None:
            name = cell_name(index, cell)
            message = tr("{cell} was never run, or its output was cleared.", cell=name)
            raise WorkbookError(message, "not_run")


def _differences(
    stored: NotebookNode, folder: Path, seconds: int, after: AfterCell | None
) -> tuple[Difference, ...]:
    found, suspects = [], {}
    for index, (results, remarks) in enumerate(_rerun(stored, folder, seconds, after)):
        cell = stored.cells[index]
        if (old := compare.moved_here(compare.remarks(cell), remarks)) and old != remarks:
            found.append(Difference("stderr", index, cell, old, remarks))
        if (old := compare.moved_here(compare.results(cell), results)) == results:
            continue
        if "nbval-ignore-output" in work.lesson_tags(cell) and not work.is_students(cell):
            found.append(Difference("excused", index, cell, old, results))
        else:
            suspects[index] = old, [results]

    # A second run shows what varies. A set may need more before it shows another order.
    doubtful = list(suspects)
    for _ in range(MOST_RUNS - 1):
        if not doubtful:
            break
        beginning = NotebookNode(stored, cells=stored.cells[: max(doubtful) + 1])
        again = _rerun(beginning, folder, seconds, first=JUMPING_CLOCK)
        for index in doubtful:
            suspects[index][1].append(again[index][0])
        doubtful = [index for index in doubtful if _may_be_a_set(*suspects[index])]

    for index, (old, runs) in suspects.items():
        code = "varies" if compare.agrees(old, runs) else "differs"
        found.append(Difference(code, index, stored.cells[index], old, runs[0]))
    return tuple(sorted(found, key=lambda difference: difference.index))


def _may_be_a_set(stored: Lines, runs: list[Lines]) -> bool:
    return compare.is_reordered(stored, runs[0]) and not compare.agrees(stored, runs)


def _rerun(
    notebook: NotebookNode,
    folder: Path,
    seconds: int,
    after: AfterCell | None = None,
    first: str = "",
) -> list[tuple[Lines, Lines]]:
    """Each cell's results and remarks, from a run in a fresh copy of the folder."""
    with copied(folder) as copy:
        fresh = execute(notebook, copy, seconds=seconds, after=after, first=NO_PICTURES + first)
        hide = path_hider(copy, mark=FOLDER)
    return [(compare.results(cell, hide), compare.remarks(cell, hide)) for cell in fresh.cells]
