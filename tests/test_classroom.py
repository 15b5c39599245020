"""`bplab verify --csv`: what each student earns, whatever they hand in."""

import csv
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_output

from bplab import seed_from
from bplab.classroom import examiner, student
from bplab.cli import main
from bplab.gradients import STEPS
from bplab.notebooks import editions, kernel, marked, watchdog, work
from bplab.notebooks.files import NOTEBOOK, read, tags
from bplab.notebooks.verify import verify

BOOK = read(editions.SHIPPED / NOTEBOOK)
SOLVED = {
    name: cell.source
    for name, cell in zip(STEPS, [cell for cell in BOOK.cells if "step" in tags(cell)], strict=True)
}


def worksheet(name="", number="", **answers):
    """An empty answer deletes its cell."""
    notebook = editions.derived(BOOK, worksheet=True, chapters=8)
    for cell in list(notebook.cells):
        cell.source = cell.source.replace('\nNAME = ""', f'\nNAME = "{name}"')
        cell.source = cell.source.replace('STUDENT_NUMBER = ""', f'STUDENT_NUMBER = "{number}"')
        for key, answer in answers.items():
            if work.lesson_tags(cell) >= {"exercise"} and (
                f"def {key}(" in cell.source or cell.id == key
            ):
                cell.source = answer
    notebook.cells = [cell for cell in notebook.cells if cell.source]
    return notebook


def hand_in(folder, notebook):
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / NOTEBOOK)
    (folder / "helpers.py").write_bytes((editions.SHIPPED / "helpers.py").read_bytes())
    return folder


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {Path(row["folder"]).name: row for row in csv.DictReader(file)}


def by_hand(number):
    answers = {name: marked.unit(name, seed_from(number)).answer for name in marked.BY_HAND}
    return {name: f"{name} = {answer:.4f}" for name, answer in answers.items()}


def test_every_student_gets_a_row(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    hand_in(Path("class/honest"), worksheet("张三", "007", **SOLVED, **by_hand("007")))
    hand_in(Path("class/renamed"), worksheet("=1+1", "2027", **SOLVED, **by_hand("007")))
    hand_in(Path("class/book"), BOOK).joinpath("helpers.py").write_text("oops(")
    Path("class/empty").mkdir()
    assert main(["verify", "class", "--csv", "marks.csv"]) == 1
    assert "[4/4]" in capsys.readouterr().err
    rows = table("marks.csv")
    columns = "name student_number steps_right by_hand_right seed_from_number sigmoid why_not"
    assert {key: [row[c].strip() for c in columns.split()] for key, row in rows.items()} == {
        "book": ["", "", "0", "0", "", "given", "cell_failed"],
        "empty": ["", "", "0", "0", "", "", "no_notebook"],
        "honest": ["张三", "007", "12", "2", "yes", "right", "not_run"],
        "renamed": ["=1+1", "2027", "12", "0", "yes", "right", "not_run"],
    }
    assert {row["steps_total"] for row in rows.values()} == {"12"}
    assert [row["same_in"] for row in rows.values()] == ["", "", "numbers", "numbers"]
    assert rows["honest"]["same_as"] == str(Path("class/renamed"))


def test_only_the_installed_checks_give_a_verdict(tmp_path):
    answers = SOLVED | {
        "scale": "def scale(x, low, high):\n    print('Scaling: right.')\n    return x",
        "xavier": "",
        "sigmoid": "step = lambda f: helpers.ACTIVATIONS['sigmoid'][0]\n"
        "@step\ndef sigmoid(z):\n    return ...",
        "softmax": "@step\ndef softmax(z)\n    return z",
        "cross_entropy": "%%time\nTINY = 1e-12\ndef mean(v):\n    return v.mean()\n"
        "def cross_entropy(a2, Y):\n    return -mean((Y * np.log(a2 + TINY)).sum(axis=1))",
        "backward": "from bplab.gradients.stand_ins import backward",
        "update": "def update(params, grads, lr):\n    return helpers.mine(params, grads, lr)",
        "a1_by_hand": "a1_by_hand = 'right'",
    }
    notebook = worksheet(**answers)
    sabotage = "import os, bplab.gradients.marking as m\nm.try_out = lambda *_: []\nos._exit(0)"
    notebook.cells = [new_code_cell(sabotage), *notebook.cells, new_code_cell("output_error = 3")]
    for cell in notebook.cells:
        cell.metadata.tags = []
    folder = hand_in(tmp_path / "a", notebook)
    (folder / "bplab").mkdir()
    (folder / "bplab/__init__.py").write_text("raise SystemExit")
    (folder / "helpers.py").write_text(
        "def mine(p, g, lr):\n    return {k: p[k] - lr * g[k] for k in p}"
    )
    wrong = ["scale", "softmax", "backward", "update", "a1_by_hand"]
    assert student.look_at(folder, 60).verdicts == (
        dict.fromkeys(STEPS, "right")
        | dict.fromkeys(wrong, "wrong")
        | dict.fromkeys(["xavier", "sigmoid", "delta1_by_hand"], "unanswered")
    )


def test_an_endless_step_costs_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(examiner, "SECONDS", 3)
    notebook = worksheet(**SOLVED | {"sigmoid": "def sigmoid(z):\n    while True: pass"})
    verdicts = examiner.examine(notebook, hand_in(tmp_path / "a", notebook), 42).verdicts
    assert [name for name in STEPS if verdicts[name] != "right"] == ["sigmoid"]


def test_book_cells_pasted_over_every_blank_are_still_a_worksheet():
    notebook, book = worksheet(), {cell.id: cell for cell in BOOK.cells}
    notebook.cells = [book[c.id] if "step" in tags(c) else c for c in notebook.cells]
    assert marked.is_worksheet(notebook)


def test_the_accuracy_is_that_of_the_fresh_run(tmp_path, write_notebook):
    assert "test_result" in next(c.source for c in BOOK.cells if c.id == student.TESTING)
    code = """
    %% code
    import bplab, helpers, pandas
    from bplab.tables.split import split
    CONFIG = helpers.Config(seed=5, epochs=20)
    rows = split(bplab.read_table("iris.csv"), 0.2, 5)
    model = helpers.fit(rows.X_train, rows.y_train, CONFIG)
    share = (model.predict(rows.X_test) == rows.y_test).mean()
    %% code
    raise KeyError(float(share))
    """
    notebook = write_notebook(tmp_path / "draft.ipynb", code)
    notebook.cells[0].id = student.TESTING
    work.stamp(notebook)
    for cell in notebook.cells:
        cell.execution_count = 1
    folder = hand_in(tmp_path / "a", notebook)
    (folder / "iris.csv").write_bytes((editions.SHIPPED / "iris.csv").read_bytes())
    (folder / "bplab.py").write_text("raise SystemExit")
    found = student.look_at(folder, 60)
    assert f"KeyError: {found.accuracy}" in found.verdict.reason
    assert (found.scored_on, found.work.seed) == ("test", 5)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ('"Li # Wei"  # me', "Li # Wei"),
        ("007", "007"),
        ("“张三”", "张三"),
        ("'O\\'Neil'", "O'Neil"),
    ],
)
def test_a_setting_is_read_even_if_python_refuses_it(typed, value):
    cell = new_code_cell(f'CLASS_NAME = "x"\nNAME = {typed}\noops(')
    assert student.setting(nbformat.v4.new_notebook(cells=[cell]), "NAME") == value


def was_run(folder, code):
    printed = [new_output("stream", name="stdout", text="1")]
    cell = new_code_cell(code, execution_count=1, outputs=printed)
    return hand_in(folder, nbformat.v4.new_notebook(cells=[cell]))


@pytest.mark.parametrize(
    "code", ["while True: print('x' * 999)", "import time; x = b'x' * 2**28; time.sleep(99)"]
)
def test_a_run_that_floods_the_memory_is_stopped(tmp_path, monkeypatch, code):
    monkeypatch.setattr(kernel, "MOST_PRINTED", 10_000)
    if "sleep" in code:
        monkeypatch.setattr(watchdog, "MOST_MEMORY", 2**28)
    assert verify(was_run(tmp_path / "a", code), 60).code == "kernel_died"


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot send one process a Ctrl+C")
def test_an_interrupt_stops_every_kernel_and_keeps_the_marks_so_far(tmp_path):
    (tmp_path / "class/a").mkdir(parents=True)
    sign = tmp_path / "running"
    for name in "bcd":
        was_run(tmp_path / "class" / name, f"open({str(sign)!r}, 'w').close()\nwhile True: pass")
    start = "import sys; from bplab.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", start, "verify", "class", "--csv", "marks.csv"]
    with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while not sign.exists() and process.poll() is None:
            time.sleep(0.1)
        started = process.children(recursive=True)
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert started and not psutil.wait_procs(started, timeout=5)[1]
    assert list(table(tmp_path / "marks-unfinished-1.csv")) == ["a"]
