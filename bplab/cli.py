"""The `bplab` command. Each subcommand imports what it needs, since all of it takes seconds."""

import argparse
import io
import signal
import sys
from pathlib import Path

from bplab.errors import WorkbookError
from bplab.language import language_of, languages, speaking, tr

FORMATS = ["html", "pdf", "docx"]
VERIFY = """Rerun each handed-in notebook in a temporary copy of its folder, and compare its stored
text outputs with the fresh ones. What varies from run to run, such as a timing, does not fail.
Outputs that were cleared or never made do. The exit status is 0 only if every folder reproduces.
This runs the students' code with your rights: the copy is not a sandbox."""


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console may be unable to print Chinese
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    given = _parser().parse_args(arguments)
    # Being told to end is treated as Ctrl+C, so that the kernel and its workers end too.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return given.command(given)
    except (WorkbookError, OSError) as error:
        print(f"bplab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        signal.signal(signal.SIGTERM, before)


def _new(given: argparse.Namespace) -> int:
    from bplab.notebooks import editions

    lines = editions.new(
        given.folder,
        worksheet=given.worksheet,
        chapters=given.chapters,
        lang=given.lang,
        source=given.source,
    )
    print(*lines, sep="\n")
    return 0


def _report(given: argparse.Namespace) -> int:
    from bplab.notebooks.files import read
    from bplab.notebooks.handed_in import find
    from bplab.notebooks.run import Options
    from bplab.report.export import export

    path = find(given.notebook)
    notebook = read(path)
    with speaking(language_of(notebook)):
        if given.data and not given.data.is_file():
            raise WorkbookError(tr("There is no data file {file}.", file=given.data))
        if given.out and given.out.is_file():
            raise WorkbookError(tr("--out takes a folder, and {file} is a file.", file=given.out))
        print(tr("Running {notebook} ...", notebook=path))
        options = Options(given.data, given.label, given.full)
        _, saved = export(notebook, path, given.to, options, given.out)
        print(*saved.lines(), sep="\n")
    return 0


def _verify(given: argparse.Namespace) -> int:
    from bplab.classroom.command import verify_class
    from bplab.notebooks.handed_in import folders

    return 0 if verify_class(folders(given.folders), given.timeout, given.csv) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bplab", description="The backpropagation workbook.")
    commands = parser.add_subparsers(required=True, metavar="{new,report,verify}")

    new = commands.add_parser("new", help="make a fresh copy of the workbook")
    new.set_defaults(command=_new)
    add = new.add_argument
    add("folder", type=Path, metavar="FOLDER", help="nothing in it is overwritten")
    add("--worksheet", action="store_true", help="leave the steps blank for the student to write")
    add("--chapters", type=int, default=10, metavar="N", help="the last one to keep; default: 10")
    add("--lang", choices=languages(), help="default: that of OLD, or else en")
    add("--from", dest="source", type=Path, metavar="OLD", help="a folder with work to carry over")

    report = commands.add_parser("report", help="run the notebook afresh and write the report")
    report.set_defaults(command=_report)
    add = report.add_argument
    add("notebook", nargs="?", type=Path, default=Path(), metavar="NOTEBOOK", help="default: here")
    add("--to", nargs="+", choices=FORMATS, default=FORMATS, help="default: all three")
    add("--data", type=Path, metavar="FILE", help="a table to use instead of the setting DATA")
    add("--label", metavar="COLUMN", help="the name of the column that holds the classes")
    add("--out", type=Path, metavar="FOLDER", help="default: exports, beside the notebook")
    add("--full", action="store_true", help="keep all code and asides, and list helpers.py")

    check = commands.add_parser("verify", help="check handed-in folders", description=VERIFY)
    check.set_defaults(command=_verify)
    add = check.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="one, or a parent of many")
    add("--csv", type=Path, metavar="FILE", help="also mark the work, in one row a student")
    add("--timeout", type=int, default=600, metavar="SECONDS", help="for each run; default: 600")
    return parser
