"""A notebook's code as statements, of which only those that an answer needs are run.

So an answer is reached whatever the rest of the notebook does: crash, hang, or change the checks.
"""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from bplab.gradients.marking import EVERY_STEP
from bplab.gradients.sources import instructions

AROUND_PYTHON = re.compile(r"\A\s*%%(time|capture)\b.*")
DEFINES = re.compile(r"^\s*def\s+(\w+)|^(\w+)\s*=", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    code: CodeType | None  # None for a whole cell that has a syntax error
    sets: set[str]
    reads: set[str]


class Program:
    def __init__(self, cells: list[str]) -> None:
        self.waiting = [statement for cell in cells for statement in _statements(cell)]
        self.variables: dict[str, Any] = {"__name__": "__main__"}

    def run_for(self, name: str) -> None:
        """Give `name` the value that the notebook leaves it with, or else the error in its way."""
        needed, chosen = {name, "*"}, set[Statement]()
        while more := {each for each in self.waiting if each.sets & needed} - chosen:
            chosen |= more
            needed.update(*(each.reads for each in more))
            needed.discard("step")
        for statement in [each for each in self.waiting if each in chosen]:
            self.waiting.remove(statement)
            self._run(statement)

    def drop(self, name: str) -> None:
        self.waiting = [each for each in self.waiting if name not in each.sets]

    def _run(self, statement: Statement) -> None:
        before = {name: self.variables.get(name) for name in statement.sets & set(EVERY_STEP)}
        self.variables["step"] = lambda function: function
        try:
            exec(statement.code or "raise SyntaxError", self.variables)
        except BaseException as error:  # a student's code may even exit
            for name in statement.sets:
                self.variables.setdefault(name, error)
        for name, function in before.items():
            if callable(function) and not callable(self.variables.get(name)):
                self.variables[name] = function  # a variable called `scale` undoes no step


def parsed(cell: str) -> list[ast.stmt]:
    return ast.parse(TransformerManager().transform_cell(AROUND_PYTHON.sub("", cell))).body


def _statements(cell: str) -> list[Statement]:
    with suppress(SyntaxError, ValueError, RecursionError):
        return [_statement(node) for node in parsed(cell)]
    names = {function or variable for function, variable in DEFINES.findall(cell)}
    return [Statement(None, names, set())]


def _statement(node: ast.stmt) -> Statement:
    code = compile(ast.Module([node], []), "<cell>", "exec")
    sets = {each.argval for each in instructions(code) if each.opname == "STORE_NAME"}
    loads = ("LOAD_NAME", "LOAD_GLOBAL")
    reads = {each.argval for each in instructions(code) if each.opname in loads}
    match node:
        case ast.ImportFrom(names=[ast.alias("*")]):
            sets.add("*")
        case ast.Assign([ast.Subscript(ast.Name(table))]):
            sets.add(table)
    return Statement(code, sets, reads)
