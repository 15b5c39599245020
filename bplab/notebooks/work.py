"""Tell the student's work from the lesson, by a fingerprint in each lesson cell's metadata."""

import json
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from bplab.notebooks import KEY

# A notebook of one's own may share a few cells with ours by chance, such as a bare heading.
SHARED_BY_CHANCE = 10


@dataclass(frozen=True)
class Edit:
    """The student put `text` in place of our lines start:stop, counting no blank ones."""

    start: int
    stop: int
    text: str


def stamp(notebook: NotebookNode) -> None:
    """Declare every cell, as it stands, to be the lesson's."""
    for place, cell in enumerate(notebook.cells):
        cell.metadata[KEY] = NotebookNode(
            id=cell.id,  # editors give a pasted cell a new id, but keep its metadata
            lines=" ".join(line_marks(cell.source)),
            place=place,  # a kernel is told a cell's metadata, but not where it stands
            tags=" ".join(sorted(cell.metadata.get("tags", []))),
            type=cell.cell_type,
        )


def lesson_id(cell: NotebookNode) -> str | None:
    """The id of the lesson cell that this one is, or began as."""
    return cell.metadata.get(KEY, {}).get("id")


def lesson_lines(cell: NotebookNode) -> list[str]:
    """The marks of the lines that the lesson put in this cell."""
    return cell.metadata.get(KEY, {}).get("lines", "").split()


def lesson_tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get(KEY, {}).get("tags", "").split())


def is_students(cell: NotebookNode) -> bool:
    """Whether the student wrote or edited this cell. An empty cell that they added is no work."""
    retyped = cell.metadata.get(KEY, {}).get("type", cell.cell_type) != cell.cell_type
    return retyped or line_marks(cell.source) != lesson_lines(cell)


def own_tags(cell: NotebookNode) -> set[str]:
    """The tags that the student added."""
    return set(cell.metadata.get("tags", [])) - lesson_tags(cell)


def own_text(cell: NotebookNode) -> str:
    """What the student typed in a cell, without the lesson's lines."""
    return "\n".join(edit.text for edit in edits(cell) if edit.text)


def edits(cell: NotebookNode) -> list[Edit]:
    """What the student changed in a cell, from top to bottom."""
    ours, lines = lesson_lines(cell), cell.source.splitlines()
    filled = [number for number, line in enumerate(lines) if line.strip()]
    starts = [_opening(lines[number], ours) for number in filled]
    found = []
    for kind, start, stop, first, last in SequenceMatcher(None, ours, starts, False).get_opcodes():
        if kind == "equal":
            for after, number in enumerate(filled[first:last], start + 1):
                if typed_after := lines[number][length(ours[after - 1]) :].strip():
                    found.append(Edit(after, after, typed_after))
        elif kind == "delete":
            found.append(Edit(start, stop, ""))
        else:
            found.append(Edit(start, stop, "\n".join(lines[filled[first] : filled[last - 1] + 1])))
    return found


def is_current(notebook: NotebookNode) -> bool:
    """False for a notebook of the first release, whose cells had no fingerprints."""
    stamped = [cell for cell in notebook.cells if KEY in cell.metadata]
    early = [cell for cell in notebook.cells if _first_release_stamp(cell)]
    return len(early) <= max(SHARED_BY_CHANCE, len(stamped))


def stamp_first_release(notebook: NotebookNode) -> None:
    """Give a notebook of the first release the fingerprints that it would have had."""
    notebook.metadata[KEY] = from_dict({"files": _first_release()["files"]})
    for cell in notebook.cells:
        if found := _first_release_stamp(cell):
            cell.metadata[KEY] = from_dict(found)


def line_marks(text: str) -> list[str]:
    """A mark for each line, blind to blank lines, line ends and trailing space."""
    return [_mark(line.rstrip()) for line in text.splitlines() if line.strip()]


def length(mark: str) -> int:
    """That of the line which the mark stands for."""
    return int(mark.partition(":")[0])


def digest(text: str) -> str:
    """One mark for a whole text, blind to the same."""
    return sha256(" ".join(line_marks(text)).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    return bytes_digest(path.read_bytes())


def bytes_digest(content: bytes) -> str:
    return digest(content.decode("utf-8-sig", errors="replace"))


def _mark(line: str) -> str:
    return f"{len(line)}:{sha256(line.encode(errors='replace')).hexdigest()[:6]}"


def _opening(line: str, ours: list[str]) -> str:
    """The mark of our longest line that opens this one, as a question opens its answer."""
    whole = _mark(line.rstrip())
    lengths = sorted(set(map(length, ours)), reverse=True)
    # A short line, such as $$, opens many that have nothing to do with it.
    # Bytes are counted, so that a Chinese character weighs as much as three letters.
    heads = [line[:size] for size in lengths]
    openings = [_mark(head) for head in heads if len(head.encode(errors="replace")) >= 10]
    return next((mark for mark in [whole, *openings] if mark in ours), whole)


def _first_release_stamp(cell: NotebookNode) -> dict[str, str] | None:
    """Known by its id or, where an editor has changed the ids, by its text."""
    if KEY in cell.metadata:
        return None
    stamps, lines = _first_release()["cells"], " ".join(line_marks(cell.source))
    ids = (cell.get("id"), cell.metadata.get("id"))  # Colab keeps it in the metadata
    by_id = [found for found in stamps if found["id"] in ids]
    by_text = [found for found in stamps if found["lines"] == lines]
    return next(iter(by_id + by_text), None)


@cache
def _first_release() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("first_release.json").read_bytes())
