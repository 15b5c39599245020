"""Find the calls into bplab that an earlier release took and this one does not."""

import ast
import inspect
import pkgutil
from collections.abc import Iterator

from bplab.notebooks.carry import code


def owners(lesson: list[str]) -> dict[str, str]:
    """What the lesson's names stand for in bplab. A variable stands for what made it."""
    imported = {name: f"{module}.{name}" for name, module in code.imports(lesson).items()}
    ours = {name: path for name, path in imported.items() if path.startswith("bplab.")}
    made = {}
    for pair in _assignments(lesson):
        match pair:
            case ast.Name(name), ast.Call(ast.Name(maker)) if maker in ours:
                made[name] = ours[maker]
    return {"bplab": "bplab", **made, **ours}


def outdated(source: str, known: dict[str, str]) -> list[str]:
    """Such as `lab.vary(...)`, if that method is gone or takes other arguments."""
    found = set()
    for node in code.nodes([source]):
        match node:
            case ast.Call(ast.Attribute(ast.Name(owner), name)) if owner in known:
                if not _fits(pkgutil.resolve_name(known[owner]), name, node):
                    found.add(ast.unparse(node))
    return sorted(found)


def _assignments(sources: list[str]) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in code.nodes(sources):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                yield from zip(targets, values)
            case ast.Assign([target], value):
                yield target, value


def _fits(owner: object, name: str, call: ast.Call) -> bool:
    if inspect.isfunction(owner):  # what it returns is not known
        return True
    if not hasattr(owner, name):
        return False
    if not inspect.ismodule(owner) or _is_unpacked(call):
        return True
    keywords = dict.fromkeys(str(keyword.arg) for keyword in call.keywords)
    try:
        inspect.signature(getattr(owner, name)).bind(*call.args, **keywords)
    except TypeError:
        return False
    return True


def _is_unpacked(call: ast.Call) -> bool:
    starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    return starred or any(keyword.arg is None for keyword in call.keywords)
