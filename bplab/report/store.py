"""Save a report, replacing only files that an earlier export wrote and nobody has changed."""

import json
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from bplab.report.render import Report


def save(report: Report, folder: Path) -> list[str]:
    """Write the report and its figures into `folder`, and return what to tell the user."""
    (folder / "figures" if report.figures else folder).mkdir(parents=True, exist_ok=True)
    ledger = _Ledger(folder, report.name)
    earlier = set(ledger.hashes)
    messages = list(report.notes)
    written = set()
    files = {f"{report.name}.{to}": content for to, content in report.formats.items()}
    for number, png in enumerate(report.figures, 1):
        files[f"figures/{report.name}_figure_{number:02}.png"] = png
    for name, content in files.items():
        used, obstacle = ledger.write(name, content)
        written.add(used)
        if obstacle:
            messages.append(f"{name} {obstacle}, so it is kept as it is. The new one is {used}.")
        if not name.startswith("figures/"):
            messages.append(f"Wrote {folder / used}")
    if report.figures:
        messages.append(f"Wrote {len(report.figures)} figure files in {folder / 'figures'}")
    for name in sorted(filter(ledger.is_ours, earlier - written)):
        if name.startswith("figures/"):
            with suppress(PermissionError):
                (folder / name).unlink()
        if (folder / name).exists():
            messages.append(f"{name} is from an earlier export and may be out of date.")
    return messages


class _Ledger:
    """The hashes of the files that exports wrote, kept in a hidden file beside them."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.path = folder, folder / f".{name}.json"
        self.hashes: dict[str, str] = {}
        with suppress(FileNotFoundError, ValueError):  # without it, every file is the student's
            self.hashes = json.loads(self.path.read_bytes())

    def is_ours(self, name: str) -> bool:
        path = self.folder / name
        inside = path.resolve().is_relative_to(self.folder.resolve())
        with suppress(OSError):
            return inside and sha256(path.read_bytes()).hexdigest() == self.hashes.get(name)
        return False

    def write(self, wanted: str, content: bytes) -> tuple[str, str]:
        """Write under this name or the next free one. Returns the name, and why if it differs."""
        stem, _, suffix = wanted.rpartition(".")
        names = (wanted if n == 1 else f"{stem} ({n}).{suffix}" for n in count(1))
        obstacle = ""
        draft = self.path.with_suffix(".part")  # so that a full disk spoils no earlier export
        try:
            draft.write_bytes(content)
            for name in names:
                path = self.folder / name
                if path.exists() and not self.is_ours(name):
                    obstacle = obstacle or "has been edited or was not written by an export"
                    continue
                try:
                    draft.replace(path)
                    break
                except PermissionError:
                    if not path.exists():
                        raise
                    obstacle = obstacle or "is open in another program"
        finally:
            draft.unlink(missing_ok=True)
        self.hashes[name] = sha256(content).hexdigest()
        self.path.write_text(json.dumps(self.hashes, indent=1), encoding="utf-8")
        return name, obstacle
