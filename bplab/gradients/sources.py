"""Where a function gets things from, besides its arguments. Its code is read, not run."""

import dis
import gc
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, Signature, getattr_static
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

LIBRARIES = {"helpers", "bplab", "scipy", "sklearn"}  # these have the answers
TOOLS = {"numpy", "pandas", "matplotlib", "IPython", *sys.stdlib_module_names}


@dataclass(frozen=True)
class StandIn:
    """Our function, under the name of the student's."""

    name: str
    arguments: tuple[str, ...]
    ours: Callable
    answer: Callable

    def __call__(self, *values: Any, **named: Any) -> Any:
        parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in self.arguments]
        return self.ours(*Signature(parameters).bind(*values, **named).args)


def borrowed_from(function: Callable, earlier: Collection[str]) -> str | None:
    """The library that the function can reach, if any. `earlier` steps may be stand-ins."""
    waiting: list[Any] = [function]
    seen, attributes = {}, {"__init__", "__call__"}
    while waiting:
        value = waiting.pop()
        if id(value) in seen or (isinstance(value, StandIn) and value.name in earlier):
            continue
        seen[id(value)] = value
        package = package_of(value)
        if package in LIBRARIES:
            return package
        if isinstance(value, FunctionType) and package not in TOOLS:
            for each in instructions(value.__code__):
                if each.opname == "IMPORT_NAME":
                    if (imported := each.argval.partition(".")[0]) in LIBRARIES:
                        return imported
                    waiting.append(sys.modules.get(each.argval))
                elif each.opname == "LOAD_CONST" and isinstance(each.argval, str):
                    waiting.append(sys.modules.get(each.argval))  # a module fetched by its name
                elif each.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
                    attributes.add(each.argval)
            waiting += [*outside(value).values(), value.__defaults__, value.__kwdefaults__]
        elif isinstance(value, dict | list | tuple | partial | MethodType | staticmethod):
            waiting += gc.get_referents(value)
        elif package not in TOOLS:  # the student's own module, class or object
            waiting += [getattr_static(value, name, None) for name in attributes]
        waiting += [getattr_static(value, name, None) for name in ("__wrapped__", "pyfunc")]
    return None


def package_of(value: Any) -> str:
    if isinstance(value, np.ufunc):  # these may not say where they come from
        special = sys.modules["scipy.special"]
        return "scipy" if getattr(special, value.__name__, None) is value else "numpy"
    if isinstance(value, ModuleType):
        module = value.__name__
    else:
        module = getattr(value, "__module__", None) or type(value).__module__
    return module.partition(".")[0]


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def outside(function: FunctionType) -> dict[str, Any]:
    """The global and enclosed values that it reads, by name."""
    names = [
        each.argval for each in instructions(function.__code__) if each.opname == "LOAD_GLOBAL"
    ]
    values = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # it has no value yet
            values[name] = cell.cell_contents
    return values


def variables(function: FunctionType) -> list[str]:
    """The names of the notebook's data that it reads."""
    values = outside(function).items()
    return [name for name, v in values if not (callable(v) or isinstance(v, ModuleType))]


def unused_arguments(function: FunctionType) -> list[str]:
    code = function.__code__
    read: set[str] = set()
    for each in instructions(code):
        if "LOAD_FAST" in each.opname or each.opname == "LOAD_DEREF":
            read.update(each.argval if isinstance(each.argval, tuple) else [each.argval])
    return [name for name in code.co_varnames[: code.co_argcount] if name not in read]
