"""Save a report, replacing only files that its own earlier export wrote and nobody has changed."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from threading import Lock

from bplab.language import later, tr, trn
from bplab.report.render import Report

SAVING = Lock()  # two buttons clicked in a row export at once, in two threads
EDITED = later(
    "{name} has been edited or was not written by an export, so it is kept as it is. "
    "The new one is {new}."
)
LOCKED = later("{name} is open in another program, so it is kept as it is. The new one is {new}.")


@dataclass
class Saved:
    notes: list[str]  # what the student must not miss
    files: list[Path] = field(default_factory=list)
    figures: list[Path] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = self.notes + [tr("Wrote {file}", file=file) for file in self.files]
        if self.figures:
            n, folder = len(self.figures), self.figures[0].parent
            lines.append(
                trn(
                    "Wrote {n} figure in {folder}",
                    "Wrote {n} figures in {folder}",
                    n,
                    folder=folder,
                )
            )
        for name in self.stale:
            lines.append(tr("{name} is from an earlier export and may be out of date.", name=name))
        return lines


def save(report: Report, folder: Path, author: str = "", nickname: str = "2") -> Saved:
    """Write the report and its figures into `folder`.

    `author` tells apart those who share the folder. If another has the report's name, `nickname`
    is added to it.
    """
    (folder / "figures" if report.figures else folder).mkdir(parents=True, exist_ok=True)
    saved = Saved(list(report.notes))
    with SAVING:
        numbered = (f"{report.name} ({nickname} {n})" for n in count(2))
        stems = chain([report.name, f"{report.name} ({nickname})"], numbered)
        ledgers = (_Ledger(folder, stem, author) for stem in stems)
        ledger = next(ledger for ledger in ledgers if ledger.claim())
        if ledger.stem != report.name:
            saved.notes.append(
                tr(
                    "{name} is another notebook's or student's report, so this one is {new}.",
                    name=report.name,
                    new=ledger.stem,
                )
            )
        earlier = set(ledger.hashes)
        for to, content in report.formats.items():
            saved.files.append(ledger.write(f"{ledger.stem}.{to}", content, saved.notes))
        for number, png in enumerate(report.figures, 1):
            name = f"figures/{ledger.stem}_figure_{number:02}.png"
            saved.figures.append(ledger.write(name, png, saved.notes))
        for name in sorted(earlier):
            if folder / name in saved.files + saved.figures or not ledger.is_ours(name):
                continue
            if name.startswith("figures/"):
                with suppress(PermissionError):
                    (folder / name).unlink()
            if (folder / name).exists():
                saved.stale.append(name)
    return saved


class _Ledger:
    """Whose report has this name, and the hashes of its files, in a hidden file beside them."""

    def __init__(self, folder: Path, stem: str, author: str) -> None:
        self.folder, self.stem, self.path = folder, stem, folder / f".{stem}.json"
        self.author = sha256(author.encode(errors="replace")).hexdigest() if author else ""
        self.hashes: dict[str, str] = {}

    def claim(self) -> bool:
        """Take the name, unless another author has it."""
        try:
            with self.path.open("x", encoding="utf-8") as file:  # one of two at once will lose
                json.dump({"author": self.author}, file)
        except FileExistsError:
            with suppress(ValueError):  # if it is damaged, every file is the student's
                self.hashes = json.loads(self.path.read_bytes())
            return self.hashes.pop("author", "") == self.author
        return True

    def is_ours(self, name: str) -> bool:
        path = self.folder / name
        inside = path.resolve().is_relative_to(self.folder.resolve())
        with suppress(OSError):
            return inside and sha256(path.read_bytes()).hexdigest() == self.hashes.get(name)
        return False

    def write(self, wanted: str, content: bytes, notes: list[str]) -> Path:
        """Write under this name, or under the next free one with a note that says why."""
        stem, _, suffix = wanted.rpartition(".")
        names = (wanted if n == 1 else f"{stem} ({n}).{suffix}" for n in count(1))
        obstacles = []
        draft = self.path.with_suffix(".part")  # so that a full disk spoils no earlier export
        try:
            draft.write_bytes(content)
            for name in names:
                if not (obstacle := self._put(draft, name)):
                    break
                obstacles.append(obstacle)
        finally:
            draft.unlink(missing_ok=True)
        if obstacles:
            notes.append(tr(obstacles[0], name=wanted, new=name))
        self.hashes[name] = sha256(content).hexdigest()
        record = json.dumps({"author": self.author} | self.hashes, indent=1)
        self.path.write_text(record, encoding="utf-8")
        return self.folder / name

    def _put(self, draft: Path, name: str) -> str | None:
        """Give the draft this name, or return what stands in the way."""
        path = self.folder / name
        try:
            if path.is_file():
                path.open("r+b").close()  # Word's lock may forbid even the reading for the hash
            if path.exists() and not self.is_ours(name):
                return EDITED
            draft.replace(path)
        except PermissionError:
            if not path.exists():
                raise
            return LOCKED
        return None
