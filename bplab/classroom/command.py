"""`bplab verify`, with or without `--csv`."""

import sys
from pathlib import Path

from bplab.classroom import sheet, together
from bplab.classroom.rows import rows
from bplab.classroom.student import Student, look_at
from bplab.language import tr, trn
from bplab.notebooks.verify import verify


def verify_class(folders: list[Path], seconds: int, csv: Path | None) -> bool:
    """Tell of each folder, and whether they all reproduce."""
    finished: dict[Path, Student] = {}

    def job(folder: Path) -> Student:
        return look_at(folder, seconds) if csv else Student(verify(folder, seconds))

    def done(folder: Path, student: Student) -> None:
        finished[folder] = student
        progress(f"[{len(finished)}/{len(folders)}] {folder}: {student.verdict.code}")

    def in_order() -> list[Student]:
        return [finished[folder] for folder in folders if folder in finished]

    if csv:
        sheet.require_writable(csv)
    progress(trn("Running {n} folder ...", "Running {n} folders ...", len(folders)))
    try:
        together.each(job, folders, done)
    except KeyboardInterrupt:
        if csv and finished:
            saved = sheet.save_beside(rows(in_order()), csv, "unfinished")
            progress(tr("Stopped. The marks so far are in {file}.", file=saved))
        raise
    written = csv and sheet.save(rows(in_order()), csv)
    print(*(student.verdict for student in in_order()), sep="\n")
    passed, total = sum(student.verdict.reproduces for student in in_order()), len(folders)
    print(trn("{n} of {total} reproduces.", "{n} of {total} reproduce.", passed, total=total))
    if written != csv:
        print(tr("{file} could no longer be written.", file=csv))
    if written:
        print(tr("The marks are in {file}.", file=written))
    return passed == total


def progress(line: str) -> None:
    print(line, file=sys.stderr)
