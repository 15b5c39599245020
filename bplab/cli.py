"""The `bplab` command."""

import argparse
import io
import shutil
import sys
from pathlib import Path
from textwrap import indent

from bplab.notebooks.files import NOTEBOOK, find, read
from bplab.notebooks.run import Options, execute
from bplab.notebooks.verify import verify
from bplab.report import ReportError
from bplab.report.render import WRITERS, render
from bplab.report.store import save

WORKBOOK = (NOTEBOOK, "helpers.py", "iris.csv", "requirements.txt")

VERIFY = """Rerun each handed-in notebook in a temporary copy of its folder, and compare its stored
text outputs with the fresh ones. Pictures, warnings and cells tagged nbval-ignore-output are not
compared. Outputs that were cleared or never made do not pass. The exit status is 0 only if every
folder reproduces. This runs the students' code with your rights: the copy is not a sandbox."""


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console may be unable to print Chinese
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    given = _parser().parse_args(arguments)
    try:
        return given.command(given)
    except (ReportError, OSError) as error:
        print(f"bplab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _new(given: argparse.Namespace) -> int:
    folder: Path = given.folder
    if taken := [name for name in WORKBOOK if (folder / name).exists()]:
        raise ReportError(f"{folder} already has {', '.join(taken)}. Choose another folder.")
    package = Path(__file__).parent
    # A wheel carries the workbook inside the package. A checkout has it beside the package.
    source = package / "workbook" if (package / "workbook").is_dir() else package.parent
    folder.mkdir(parents=True, exist_ok=True)
    for name in WORKBOOK:
        shutil.copyfile(source / name, folder / name)
    print(f'The workbook is in {folder}. Open it with: jupyter lab "{folder / NOTEBOOK}"')
    return 0


def _report(given: argparse.Namespace) -> int:
    path = find(given.notebook)
    out = given.out or path.parent / "exports"
    options = Options(given.data, given.label, given.full)
    if options.data and not options.data.is_file():
        raise ReportError(f"There is no data file {options.data}.")
    if out.is_file():
        raise ReportError(f"--out takes a folder, and {out} is a file.")
    notebook = read(path)
    print(f"Running {path.name} ...")
    executed = execute(notebook, path.parent, options.assignments())
    print(*save(render(executed, path, given.to, options), out), sep="\n")
    return 0


def _verify(given: argparse.Namespace) -> int:
    passed = 0
    for folder in given.folders:
        try:
            print(f"PASS {folder}: {verify(folder, given.timeout)}")
            passed += 1
        except (ReportError, OSError, RuntimeError) as error:
            print(f"FAIL {folder}:", indent(str(error), "    "), sep="\n")
    print(f"{passed} of {len(given.folders)} reproduce.")
    return int(passed < len(given.folders))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bplab", description="The backpropagation workbook.")
    commands = parser.add_subparsers(required=True, metavar="{new,report,verify}")

    new = commands.add_parser("new", help="make a fresh copy of the workbook")
    new.set_defaults(command=_new)
    new.add_argument("folder", type=Path, metavar="FOLDER", help="nothing in it is overwritten")

    report = commands.add_parser("report", help="run the notebook afresh and write the report")
    report.set_defaults(command=_report)
    add = report.add_argument
    add("notebook", nargs="?", type=Path, default=Path(), metavar="NOTEBOOK", help="default: here")
    add("--to", nargs="+", choices=list(WRITERS), default=list(WRITERS), help="default: all three")
    add("--data", type=Path, metavar="FILE", help="a table to use instead of the setting DATA")
    add("--label", metavar="COLUMN", help="the name of the column that holds the classes")
    add("--out", type=Path, metavar="FOLDER", help="default: exports, beside the notebook")
    add("--full", action="store_true", help="keep all code and asides, and list helpers.py")

    check = commands.add_parser("verify", help="check handed-in folders", description=VERIFY)
    check.set_defaults(command=_verify)
    add = check.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="a folder, or a notebook in one")
    add("--timeout", type=int, default=600, metavar="SECONDS", help="for each folder; default: 600")
    return parser
