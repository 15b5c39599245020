"""Whose report this is, and how to repeat its run."""

import hashlib
import platform
from dataclasses import asdict
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from bplab.language import later, listed, tr
from bplab.show.display import Text, say, settings

COVER = {
    "course": later("Course: {value}"),
    "college": later("College: {value}"),
    "class_name": later("Class: {value}"),
    "name": later("Name: {value}"),
    "student_number": later("Student number: {value}"),
    "instructor": later("Instructor: {value}"),
    "date": later("Date: {value}"),
}


def cover(title: str | None = None, **details: object) -> Text:
    """The lab's title, and a line for each detail that is filled in, as it was typed."""
    if unknown := details.keys() - COVER.keys():
        raise ValueError(
            tr("The cover has no {name}. It has {names}.", name=min(unknown), names=listed(COVER))
        )
    typed = {key: one_line(details.get(key)) for key in COVER}
    lines = [tr(COVER[key], value=value) for key, value in typed.items() if value]
    return Text("\n".join([one_line(title) or tr("Backpropagation by hand"), *lines]))


def one_line(value: object) -> str:
    return "" if value is None else " ".join(str(value).splitlines()).strip()


def record(data: str | PathLike, test: Any, config: Any, **others: object) -> Text:
    """All that it takes to repeat the run. Files are named without their folders."""
    lines = [tr("Data: {name}, SHA-256 {digest}", **fingerprint(data))]
    if isinstance(test, str | PathLike):
        lines.append(tr("Test data: {name}, SHA-256 {digest}", **fingerprint(test)))
    else:
        others = {"test": test} | others
    lines.append(tr("Settings: {settings}", settings=settings(others | asdict(config))))
    return Text("\n".join(lines))


def fingerprint(file: str | PathLike) -> dict[str, str]:
    return {"name": Path(file).name, "digest": hashlib.sha256(Path(file).read_bytes()).hexdigest()}


def versions() -> Text:
    packages = ["numpy", "pandas", "matplotlib", "scipy", "scikit-learn"]
    installed = [f"Python {platform.python_version()}", *(f"{p} {version(p)}" for p in packages)]
    return say(tr("Versions: {versions}", versions=", ".join(installed)))
