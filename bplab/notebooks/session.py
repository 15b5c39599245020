"""Keep a live notebook honest: no cell runs on an old helpers.py, or on from a failed lesson cell.

After an error a kernel drops the requests that have reached it, so the end of a long notebook is
either blank or, if its requests came late, computed from the previous run's variables. Here every
request is answered instead, and a cell below the failure answers with the cause.
"""

import ast
import traceback
from functools import cache
from types import ModuleType
from typing import Any

from IPython import get_ipython
from IPython.core.error import InputRejected
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult

from bplab.language import ENGLISH, current, speak, tr
from bplab.notebooks import KEY
from bplab.notebooks.reloading import Watcher
from bplab.translation import raised


def start(module: ModuleType | str, language: str = ENGLISH) -> None:
    """Begin a run of the notebook, in which a saved edit to `module` reaches the next cell.

    Given the module's name before it is imported, this covers an error in that import too.
    """
    speak(language)
    if shell := get_ipython():
        name = module if isinstance(module, str) else module.__name__
        _session(shell, name).failures.clear()


class NotRun(InputRejected):
    """Shown as its message alone."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class _Session:
    def __init__(self, shell: Any, name: str) -> None:
        self.shell, self.watcher = shell, Watcher(name)
        self.failures: dict[int, str] = {}  # by the lesson cell's place
        self.place = 0  # of the latest lesson cell: the student's own cells are taken to follow it
        self.held_back: set[str] = set()  # the student's cells, each only once
        self.refusal: str | None = None
        self.interrupted = False
        shell.events.register("pre_run_cell", self.before)
        shell.events.register("post_run_cell", self.after)
        shell.ast_transformers.append(self)
        shell.set_custom_exc((ValueError,), self.show_error)
        # Only JupyterLab sends a cell's metadata. Other programs end a run at an error themselves.
        if self._lesson_place() is not None:
            self._answer_every_request()

    def before(self, _: ExecutionInfo) -> None:
        self.refusal = self._broken_module() or self._failure_above()

    def visit(self, code: ast.AST) -> ast.AST:
        """IPython offers each cell's code here, the one place where it can be refused."""
        if self.refusal:
            raise NotRun(self.refusal)
        return code

    def after(self, result: ExecutionResult | None) -> None:
        self.watcher.notice_import()
        refused, self.refusal = self.refusal, None
        error = result and (result.error_before_exec or result.error_in_exec)
        self.interrupted = isinstance(error, KeyboardInterrupt)
        if refused or self.interrupted or (place := self._lesson_place()) is None:
            return
        if result and error and "raises-exception" not in self._request().get("tags", []):
            self.failures[place] = _cause(result, error)
        else:
            self.failures.pop(place, None)

    def show_error(self, _: Any, kind: type, error: ValueError, trace: Any, **options: Any) -> None:
        """The module's own errors are English until they are shown."""
        if current() != ENGLISH and self.watcher.loaded:
            said = raised.translated(str(error), self.watcher.loaded)
            if said != str(error):
                error.args = (said,)
        self.shell.showtraceback((kind, error, trace), running_compiled_code=True, **options)

    def _broken_module(self) -> str | None:
        try:
            self.watcher.refresh()
        except Exception as error:  # the student's file may raise anything
            file = f"{self.watcher.name}.py"
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename.endswith(file)]
            lines = traceback.format_list(own) + traceback.format_exception_only(error)
            return tr(
                "Not run, because {file} has an error. Mend it, save it and run again.\n{error}",
                file=file,
                error="".join(lines).rstrip(),
            )
        return None

    def _failure_above(self) -> str | None:
        first = min(self.failures, default=None)
        if (place := self._lesson_place()) is not None:
            self.place = place
            self.held_back.clear()
            if first is not None and first < place:
                return self.failures[first]
        elif first is not None and first <= self.place:
            cell = self._request().get("cellId", "")
            if cell not in self.held_back:
                self.held_back.add(cell)
                return tr(
                    "{cause}\nThis cell is your own. To look at the variables, which may be left"
                    " from an earlier run, run it once more.",
                    cause=self.failures[first],
                )
        return None

    def _lesson_place(self) -> int | None:
        """Where the running cell stands in the lesson. A pasted copy is the student's own."""
        request = self._request()
        stamp = request.get(KEY, {})
        return stamp.get("place") if stamp.get("id") == request.get("cellId") else None

    def _request(self) -> dict[str, Any]:
        return getattr(self.shell, "parent_header", {}).get("metadata", {})

    def _answer_every_request(self) -> None:
        drop_requests = self.shell.kernel._abort_queues  # ipykernel has no setting for this

        def drop_if_interrupted(*arguments: Any) -> None:
            if self.interrupted:
                drop_requests(*arguments)

        self.shell.kernel._abort_queues = drop_if_interrupted


@cache
def _session(shell: Any, name: str) -> _Session:
    return _Session(shell, name)


def _cause(result: ExecutionResult, error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__) if result.error_in_exec else []
    in_cell = frames[1:2]  # the first frame is IPython's own
    lines = [f"    {frame.line}\n" for frame in in_cell] + traceback.format_exception_only(error)
    return tr(
        "Not run, because cell [{count}] above failed. Mend it, then run all cells again.\n{error}",
        count=result.execution_count,
        error="".join(lines).rstrip(),
    )
