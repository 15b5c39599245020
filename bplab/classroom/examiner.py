"""Mark a notebook's answers under the installed checks, in a process of their own."""

import faulthandler
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import psutil
from nbformat import NotebookNode

from bplab.classroom.program import Program
from bplab.errors import WorkbookError
from bplab.gradients.marking import EVERY_STEP
from bplab.gradients.sources import StandIn
from bplab.language import tr
from bplab.notebooks import marked
from bplab.notebooks.handed_in import copied
from bplab.notebooks.watchdog import interrupted, watched

SECONDS = 10  # for one answer, which takes some hundredths of a second
# The seed needs the student's helpers.py, which is not loaded until the steps have their marks.
QUESTIONS = [*EVERY_STEP, "CONFIG", *marked.BY_HAND]


@dataclass(frozen=True)
class Answers:
    verdicts: dict[str, str]  # right, wrong or unanswered
    seed: int | None  # None if the settings do not run
    typed: tuple[float | None, ...]  # the results worked by hand


def examine(notebook: NotebookNode, folder: Path, usual_seed: int) -> Answers:
    """An answer that hangs or kills the process is wrong, and a new process goes on without it."""
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    fatal: list[str] = []
    with copied(folder) as copy:
        while True:
            task = {"cells": cells, "fatal": fatal, "usual_seed": usual_seed, "seconds": SECONDS}
            found = _in_a_new_process(task, copy)
            if len(found) == len(QUESTIONS):
                break
            if QUESTIONS[len(found)] in fatal or interrupted.is_set():
                raise WorkbookError(tr("The answers could not be marked."))
            fatal.append(QUESTIONS[len(found)])
    results = dict(zip(QUESTIONS, found))
    seed = results.pop("CONFIG")["number"]
    verdicts = {name: result["verdict"] for name, result in results.items()}
    return Answers(verdicts, seed, tuple(results[name]["number"] for name in marked.BY_HAND))


def _in_a_new_process(task: dict[str, Any], folder: Path) -> list[dict[str, Any]]:
    command = [sys.executable, "-P", "-m", __name__]  # -P: import nothing from the student's folder
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    process = psutil.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=nowhere)
    with process, watched(process):
        lines, _ = process.communicate(json.dumps(task).encode())
    return [json.loads(line) for line in lines.splitlines()]


def _answer(cells: list[str], fatal: list[str], usual_seed: int, seconds: int) -> None:
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what the student prints goes nowhere
    sys.path.insert(0, "")
    program = Program(cells)
    for name in fatal:
        program.drop(name)
        program.variables[name] = TimeoutError()
    for name in QUESTIONS:
        faulthandler.dump_traceback_later(seconds, exit=True)
        if name not in fatal:
            program.run_for(name)
        print(json.dumps(_result(name, program.variables, usual_seed)), file=results, flush=True)
    os._exit(0)  # without waiting for any thread of the student's


def _result(name: str, variables: dict[str, Any], usual_seed: int) -> dict[str, Any]:
    answer: Any = variables.get(name)
    seed = getattr(variables.get("CONFIG"), "seed", None)
    if name == "CONFIG":
        return {"number": None if seed is None else int(seed)}
    config = SimpleNamespace(seed=usual_seed if seed is None else seed)
    mark = marked.marks({name: answer, "CONFIG": config}, [name])[name]
    if not mark and (step := EVERY_STEP.get(name)) and step.ours:
        variables[name] = StandIn(name, step.arguments, step.ours, answer)
    return {"verdict": mark.verdict, "number": answer if isinstance(answer, float) else None}


if __name__ == "__main__":
    _answer(**json.load(sys.stdin))
