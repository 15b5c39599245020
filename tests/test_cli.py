"""`bplab new`, `bplab report` and `bplab verify`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from bplab.cli import WORKBOOK, main
from bplab.notebooks.run import execute

CHECKOUT = Path(__file__).parent.parent
SETTINGS = """
%% code parameters aside
DATA, LABEL = "own.csv", "species"
%% code hide-code
print(open(DATA, encoding="utf-8").read(), "by", repr(LABEL))
"""


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def lab(tmp_path, write_notebook, monkeypatch):
    folder = tmp_path / "实验 一"
    write_notebook(folder / "mine.ipynb", SETTINGS)
    (folder / "own.csv").write_text("own rows", encoding="utf-8")
    (tmp_path / "酒's.csv").write_text("other rows", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return folder


def test_new_copies_the_workbook(tmp_path):
    assert main(["new", str(tmp_path / "a/lab")]) == 0
    assert snapshot(tmp_path) == {
        tmp_path / "a/lab" / name: (CHECKOUT / name).read_bytes() for name in WORKBOOK
    }


def test_new_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "helpers.py").write_bytes(b"mine")
    assert main(["new", str(tmp_path)]) == 1
    assert snapshot(tmp_path) == {tmp_path / "helpers.py": b"mine"}
    assert "already has helpers.py" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "printed", "closing"),
    [
        (["--data", "酒's.csv"], "other rows by None", "--data 酒's.csv"),
        (["--data", "酒's.csv", "--label", "0"], "other rows by '0'", "--data 酒's.csv --label 0"),
        (["--label", "类别"], "own rows by '类别'", "--label 类别"),
    ],
)
def test_options_override_the_settings(lab, report_text, options, printed, closing):
    before = snapshot(lab)
    assert main(["report", str(lab / "mine.ipynb"), "--to", "html", "--out", "out", *options]) == 0
    assert report_text(Path("out/mine.html")) == f"mine {printed} Command-line options: {closing}."
    assert snapshot(lab) == before


def test_report_runs_afresh_in_this_environment_on_an_ascii_console(lab, tmp_path, report_text):
    notebook = nbformat.read(lab / "mine.ipynb", 4)
    notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="stale")]
    nbformat.write(notebook, lab / "mine.ipynb")
    (kernel := tmp_path / "jupyter/kernels/python3").mkdir(parents=True)
    (kernel / "kernel.json").write_bytes(b'{"argv": ["absent"], "display_name": "Another"}')
    done = subprocess.run(
        [sys.executable, "-m", "bplab", "report", lab],
        env=os.environ | {"PYTHONIOENCODING": "ascii", "JUPYTER_PATH": str(tmp_path / "jupyter")},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    for suffix in ("html", "pdf", "docx"):
        text = report_text(lab / f"exports/mine.{suffix}")
        assert "own rows by 'species'" in text and "stale" not in text


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("code aside\n1 / 0", 'Cell 3 ("1 / 0") failed. ZeroDivisionError: division by zero'),
        ("code\nimport os; os._exit(1)", 'Cell 3 ("import os; os._exit(1)") stopped the kernel'),
        ("markdown\n$x^{2$", 'Cell 3 ("$x^{2$") has a formula that cannot be typeset'),
    ],
)
def test_a_failure_names_the_cell_and_touches_nothing(lab, write_notebook, capsys, cell, message):
    write_notebook(lab / "mine.ipynb", f"{SETTINGS}%% {cell}")
    (lab / "exports").mkdir()
    (lab / "exports/mine.html").write_bytes(b"earlier")
    before = snapshot(lab)
    assert main(["report", str(lab)]) == 1
    assert message in capsys.readouterr().err
    assert snapshot(lab) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "There is no notebook in"),
        (["absent.ipynb"], "absent.ipynb does not exist"),
        (["酒's.csv"], "is not a notebook"),
        (["实验 一", "--data", "own.csv"], "There is no data file own.csv"),
        (["实验 一", "--out", "酒's.csv"], "--out takes a folder"),
    ],
)
def test_bad_input_gets_a_message(lab, capsys, arguments, message):
    assert main(["report", *arguments]) == 1
    assert message in capsys.readouterr().err


def test_options_need_a_settings_cell(tmp_path, write_notebook, capsys):
    write_notebook(tmp_path / "lab.ipynb", "%% code\n1")
    assert main(["report", str(tmp_path), "--label", "a"]) == 1
    assert "'parameters'" in capsys.readouterr().err


HANDED_IN = """
%% code
import os, helpers
open("scratch.txt", "w").close()
print("accuracy", helpers.ACCURACY, os.getcwd(), object())
%% code nbval-ignore-output
os.getpid()
"""


@pytest.fixture
def handed_in(tmp_path, write_notebook, monkeypatch):
    """Makes copies of a folder whose stored results are honest."""
    monkeypatch.chdir(tmp_path)
    original = tmp_path / "original"
    notebook = write_notebook(original / "lab.ipynb", HANDED_IN)
    (original / "helpers.py").write_bytes(b"ACCURACY = 0.9")
    executed = execute(notebook, original)
    executed.cells[0].outputs[0].text = r"accuracy 0.9 C:\Users\ming <object object at 0x01F2A3B4>"
    (original / "scratch.txt").unlink()

    def copy(name, helpers=None, **first_cell):
        folder = shutil.copytree(original, tmp_path / name)
        changed = nbformat.from_dict(executed)
        changed.cells[0].update(first_cell)
        nbformat.write(changed, folder / "lab.ipynb")
        if helpers:
            (folder / "helpers.py").write_bytes(helpers)
        return name

    return copy


def test_verify_judges_each_folder_and_changes_none(handed_in, tmp_path, capsys):
    folders = [
        handed_in("changed", helpers=b"ACCURACY = 0.75"),
        handed_in("cleared", outputs=[]),
        handed_in("unrun", execution_count=None),
        handed_in("broken", helpers=b"raise KeyError('W3')"),
        handed_in("incomplete"),
        "absent",
        handed_in("honest"),
    ]
    (tmp_path / "incomplete/helpers.py").unlink()
    before = snapshot(tmp_path)
    assert main(["verify", *folders]) == 1
    verdicts = capsys.readouterr().out.replace("PASS", "FAIL PASS").split("FAIL ")[1:]
    expected = [
        "fresh:  accuracy 0.75",
        "stored: (nothing)",
        "was never run",
        "failed. KeyError: 'W3'",
        "helpers.py is missing",
        "does not exist",
        "PASS honest: Outputs compared: 1. Skipped by their tag: 1.\n1 of 7 reproduce.",
    ]
    for verdict, words in zip(verdicts, expected, strict=True):
        assert words in verdict
    assert snapshot(tmp_path) == before
    assert main(["verify", "honest"]) == 0


def test_verify_goes_on_after_a_folder_that_hangs(handed_in, capsys):
    hanging = handed_in("hanging", helpers=b"import time; time.sleep(600)")
    assert main(["verify", hanging, "absent", "--timeout", "1"]) == 1
    said = capsys.readouterr().out
    assert "still running when the time was up" in said and "FAIL absent" in said
