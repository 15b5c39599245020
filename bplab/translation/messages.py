"""Every English text that needs a translation, in reading order: the lesson, then the package."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog

from bplab.notebooks.files import NOTEBOOK, read
from bplab.translation import code, notebook, raised, table

Id = str | tuple[str, ...]  # a sentence that counts has a singular and a plural


def extracted(root: Path) -> Catalog:
    """From the project in `root`. Each message names its places and its kinds."""
    found = Catalog()
    for text, kind, place in _texts(root):
        found.add(text, locations=[(place, None)], auto_comments=[kind])  # type: ignore[list-item]
    return found


def programs(root: Path) -> Iterator[tuple[str, str]]:
    """The source of each file of the package, and its name."""
    for name in sorted(path.relative_to(root).as_posix() for path in root.glob("bplab/**/*.py")):
        yield (root / name).read_text(encoding="utf-8"), name


def _texts(root: Path) -> Iterator[tuple[Id, str, str]]:
    for cell in read(root / NOTEBOOK).cells:
        place = f"{NOTEBOOK}#{cell.id}"
        yield from ((text, kind, place) for text, kind in notebook.texts(cell))
        if cell.cell_type == "code":
            yield from _templates(cell.source, place)
    for name in table.names((root / table.NAME).read_bytes()):
        yield name, "name in the table", table.NAME
    for template in raised.templates((root / "helpers.py").read_bytes()):
        yield template, "template", "helpers.py"
    for source, name in programs(root):
        yield from _templates(source, name)


def _templates(source: str, place: str) -> Iterator[tuple[Id, str, str]]:
    for arguments in code.calls(source):
        if texts := tuple(filter(None, map(code.text_of, arguments))):
            yield (texts[0] if len(texts) == 1 else texts), "template", place
