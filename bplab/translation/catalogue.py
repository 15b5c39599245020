"""A language's .po file: bring it up to date, merge others into it, and check it."""

from collections.abc import Iterable
from pathlib import Path

from babel.messages import Catalog, pofile

from bplab.translation import faults, table


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def update(path: Path, english: Catalog, parts: Iterable[Path] = ()) -> None:
    """Changed English keeps its old translation, marked fuzzy. A later part wins over the rest."""
    catalogue = read(path) if path.exists() else _empty(path.parents[1].name)
    for part in parts:
        for message in read(part):
            if message.id and any(message.string or "") and not message.fuzzy:
                catalogue.delete(message.id)
                catalogue[message.id] = message
    english.creation_date = catalogue.creation_date  # or every update would change the header
    catalogue.update(english)
    for message in catalogue:  # Babel takes "95% of" and the braces of a formula for fields
        message.flags &= {"fuzzy"}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        pofile.write_po(
            file, catalogue, 0, ignore_obsolete=True, include_previous=True, include_lineno=False
        )


def check(path: Path, english: Catalog, root: Path) -> list[str]:
    catalogue, data = read(path), (root / table.NAME).read_bytes()
    classes = list({row[-1] for row in table.rows(data)[1:]})
    of_table = faults.in_table(table.names(data), classes, catalogue)
    return faults.in_catalogue(catalogue, english) + of_table


def _empty(language: str) -> Catalog:
    return Catalog(
        language,
        header_comment="# Kept in step with the English by: python -m bplab.translation",
        project="iris-bp-lab",
        fuzzy=False,
    )
