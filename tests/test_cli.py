"""`bplab new` and `bplab report`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from bplab.cli import main
from bplab.notebooks.editions import WORKBOOK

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


def test_new_carries_work_into_a_shorter_edition(tmp_path):
    assert main(["new", str(tmp_path / "old")]) == 0
    notebook = nbformat.read(tmp_path / "old" / WORKBOOK[0], 4)
    notebook.cells.insert(9, nbformat.v4.new_markdown_cell("My own remark."))
    nbformat.write(notebook, tmp_path / "old/mine.ipynb")
    options = ["--chapters", "8", "--from", str(tmp_path / "old")]
    assert main(["new", str(tmp_path / "new"), *options]) == 0
    text = (tmp_path / "new" / WORKBOOK[0]).read_text(encoding="utf-8")
    assert "My own remark." in text and "## 8 " in text and "## 9 " not in text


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
        ("code\n%%time\n\nx = 1\ny = x / 0", "At line 4: y = x / 0\nNo report"),
        ("code\nx = 1\ny = (2 3)", "At line 2: y = (2 3)"),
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


def test_a_failure_gives_its_line_and_the_next_step(lab, write_notebook, capsys):
    write_notebook(lab / "mine.ipynb", "%% code\nimport helpers\nx = 2\ny = helpers.half(x)\nx")
    (lab / "helpers.py").write_bytes(b"def half(x):\n    y = x\n    return y / 0\n")
    assert main(["report", str(lab)]) == 1
    said = capsys.readouterr().err
    assert "At line 3: y = helpers.half(x)\nIn helpers.py, line 3: return y / 0\n" in said
    assert "export again" in said


def test_full_lists_a_helpers_file_in_gbk(lab, report_text):
    (lab / "helpers.py").write_bytes("# coding: gbk\nRATE = 1  # 学习率\n".encode("gbk"))
    assert main(["report", str(lab), "--full", "--to", "html"]) == 0
    assert "RATE = 1 # 学习率" in report_text(lab / "exports/mine.html")


def test_students_who_share_an_out_folder_keep_their_reports(tmp_path, write_notebook, report_text):
    def export(folder, student):
        cells = f"%% code title\ndisplay({{'text/plain': 'Lab\\n{student}'}}, raw=True)"
        write_notebook(tmp_path / folder / "lab.ipynb", cells)
        options = ["--to", "html", "--out", str(tmp_path / "all")]
        assert main(["report", str(tmp_path / folder), *options]) == 0

    for folder, student in [("a", "Ann"), ("b", "Bo"), ("b", "Cy"), ("b", "Bo")]:
        export(folder, student)
    found = {file.name: report_text(file).split()[1] for file in tmp_path.glob("all/*.html")}
    assert found == {"lab.html": "Ann", "lab (b).html": "Bo", "lab (b 2).html": "Cy"}


def test_report_takes_the_copy_that_was_worked_in(tmp_path, write_notebook, report_text, capsys):
    notebook = write_notebook(tmp_path / "iris_bp_lab.ipynb", "%% markdown\nWhy?", lesson=True)
    notebook.cells[0].source += "\n\nBecause."
    nbformat.write(notebook, tmp_path / "ming.ipynb")
    assert main(["report", str(tmp_path), "--to", "html"]) == 0
    assert "ming.ipynb" in capsys.readouterr().out
    assert "Because." in report_text(tmp_path / "exports/ming.html")


@pytest.mark.parametrize("command", ["report", "verify"])
def test_a_folder_of_the_first_release_is_told_how_to_move(tmp_path, capsys, command):
    known = json.loads((CHECKOUT / "bplab/notebooks/first_release.json").read_bytes())["cells"]
    cells = [nbformat.v4.new_code_cell("import bplab.tell", id=cell["id"]) for cell in known]
    for name in ("iris_bp_lab.ipynb", "copy.ipynb"):
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / name)
    assert main([command, str(tmp_path)]) == 1
    assert f'bplab new FOLDER --from "{tmp_path}"' in "".join(capsys.readouterr())
