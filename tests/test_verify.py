"""`bplab verify`: whose notebook it takes, and what passes."""

import copy
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from bplab.cli import main
from bplab.errors import WorkbookError
from bplab.notebooks import compare
from bplab.notebooks.handed_in import find, folders
from bplab.notebooks.verify import verify

LESSON = """
%% code
import os, time, helpers
open("scratch.txt", "w").close()
print("accuracy", helpers.ACCURACY, "in", os.path.abspath("a.csv"), object())
%% code nbval-ignore-output
print("Python 3")
"""
FIRST = r"accuracy 0.9 in D:\课程 作业\a.csv <object object at 0x01F2A3B4>"
WINDOWS_TIME = "CPU times: total: 0 ns\nWall time: 1min 3s\n"


def printed(text, name="stdout"):
    return [new_output("stream", name=name, text=text)]


def cell(source, text, *tags, name="stdout"):
    outputs = printed(text, name)
    return new_code_cell(source, execution_count=9, outputs=outputs, metadata={"tags": list(tags)})


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def hand_in(tmp_path, write_notebook, monkeypatch):
    """Makes a folder that was run honestly on another computer, with cells added to it."""
    monkeypatch.chdir(tmp_path)

    def make(name, *added, helpers=b"ACCURACY = 0.9", **first_cell):
        notebook = write_notebook(path := Path(name, "lab.ipynb"), LESSON, lesson=True)
        for lesson, text in zip(notebook.cells, [FIRST, "Python 2"]):
            lesson.update(execution_count=1, outputs=printed(text))
        notebook.cells[0].update(first_cell)
        notebook.cells += added
        nbformat.write(notebook, path)
        if helpers:
            path.with_name("helpers.py").write_bytes(helpers)
        return path.parent

    return make


def test_each_folder_of_a_class_is_judged_and_none_is_changed(hand_in, tmp_path, capsys):
    hand_in("class/a", helpers=b"ACCURACY = 0.75")
    hand_in("class/b", helpers=b"raise KeyError('W3')")
    hand_in("class/c")
    before = snapshot(tmp_path)
    assert main(["verify", "absent", "class"]) == 1
    verdicts = capsys.readouterr().out.replace("PASS", "FAIL PASS").split("FAIL ")[1:]
    expected = [
        "does not exist",
        "fresh:  accuracy 0.75",
        "failed. KeyError: 'W3'",
        f"PASS {Path('class/c/lab.ipynb')}: Outputs compared: 2.",
    ]
    for verdict, words in zip(verdicts, expected, strict=True):
        assert words in verdict
    assert "stored: Python 2" in verdicts[-1] and verdicts[-1].endswith("1 of 4 reproduces.\n")
    assert snapshot(tmp_path) == before
    assert main(["verify", "class/c"]) == 0


def test_whatever_happens_there_is_a_verdict(hand_in, monkeypatch):
    assert verify(hand_in("a", execution_count=None)).code == "not_run"
    assert verify(hand_in("b", helpers=None)).code == "no_helpers"
    assert verify(hand_in("c", helpers=b"import time; time.sleep(600)"), 1).code == "timeout"
    Path("c/lab.ipynb").write_bytes(b"{")
    assert verify(Path("c")).code == "damaged"
    monkeypatch.setattr(shutil, "copytree", lambda *_, **__: 1 / 0)
    verdict = verify(hand_in("d"))
    assert (verdict.code, verdict.notebook) == ("error", Path("d/lab.ipynb"))


def test_no_forgery_passes_unseen(hand_in):
    picture = new_output("display_data", {"image/png": "AAAA"})
    forged = [
        cell("", "accuracy 1.0"),
        cell("print(0.9)", "1.0", "nbval-ignore-output"),
        cell("print(0.9)", "1.0", "skip-execution"),
        cell("%%time\nprint(0.9)", f"1.0\n{WINDOWS_TIME}"),
        cell("print(0.9, time.time())", "1.0 17.5"),
        cell("print('train', 0.9, 'test', 0.8)", "train 0.8 test 0.9"),
        cell("print('a /0.9/b.c')", "a /1.0/b.c"),
        cell("print(0.9)", ""),
        new_code_cell("pass", execution_count=9, outputs=[picture]),
    ]
    verdict = verify(hand_in("forger", *forged, cell("pass", "accuracy 1.0", name="stderr")))
    assert verdict.code == "differs"
    codes = [difference.code for difference in verdict.differences]
    assert codes == ["excused", *["differs"] * len(forged), "stderr"]


def test_what_varies_honestly_passes_and_is_shown(hand_in):
    honest = [
        cell("%%time\nprint(0.9)", f"0.9\n{WINDOWS_TIME}"),
        cell(
            "%timeit -n1 -r2 pass",
            "The slowest run took 5.02 times longer than the fastest. This could mean that an "
            "intermediate result is being cached.\n"
            "1.2 μs ± 3 ns per loop (mean ± std. dev. of 2 runs, 1 loop each)",
        ),
        cell("print({'a', 'b'})", "{'b', 'a'}"),
        cell("print({'a', 'b'})", "{'a', 'b'}"),
        cell("t = time.time(); print(f'0.9 in {time.time() - t:.0f} s')", "0.9 in 3 s"),
        cell("import datetime; print(datetime.datetime.now())", "2020-02-03 04:05:06.789"),
        cell("for name in set('abcdefgh'): print(name)", "\n".join("abcdefgh")),
    ]
    verdict = verify(hand_in("honest", *honest))
    assert verdict.reproduces, str(verdict)
    assert [found.index for found in verdict.differences if found.code == "varies"] == [6, 7, 8]
    assert "stored: 0.9 in 3 s" in str(verdict)


def test_an_order_that_varies_excuses_no_other_change():
    runs = [["a 1", "b 2"], ["b 2", "a 1"]]
    assert compare.agrees(["b 2", "a 1"], runs)
    assert not compare.agrees(["b 3", "a 1"], runs)
    assert not compare.agrees(["b 2", "a 1", "c"], runs)
    assert not compare.agrees(["b 2", "a 1"], [runs[0], runs[0]])


def test_a_parent_or_a_pattern_gives_every_student(hand_in):
    for name in ("class/a", "class/b/unzipped", "class/a/.ipynb_checkpoints", "class/env/lib"):
        hand_in(name)
    Path("class/env/pyvenv.cfg").touch()
    Path("class/a/exports").mkdir()
    Path("class/empty/data").mkdir(parents=True)
    students = [Path("class/a"), Path("class/b/unzipped"), Path("class/empty")]
    assert folders([Path("class")]) == folders([Path("class/*")]) == students
    assert folders([Path("none/*")]) == [Path("none/*")]
    hand_in("class")
    assert folders([Path("class")]) == [Path("class"), *students[:2]]


@pytest.mark.parametrize(
    ("original", "saved_as", "scratch", "chosen"),
    [
        ([], ["answer"], [], "mine"),
        ([], [], [], "mine"),
        (["name"], ["name", "answer"], ["1 + 1"], "mine"),
        (["name", "answer"], ["name"], [], "iris_bp_lab"),
        (["one answer"], ["another"], [], None),
        ([], [], ["1 + 1"], None),
    ],
)
def test_the_notebook_with_the_work_is_taken(
    tmp_path, write_notebook, original, saved_as, scratch, chosen
):
    lesson = write_notebook(tmp_path / "iris_bp_lab.ipynb", LESSON, lesson=True)
    blank = nbformat.v4.new_notebook()
    for name, start, texts in [
        ("iris_bp_lab", lesson, original),
        ("mine", lesson, saved_as),
        ("Untitled", blank, scratch),
    ]:
        notebook = copy.deepcopy(start)
        notebook.cells += map(new_markdown_cell, texts)
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    if chosen:
        assert find(tmp_path).stem == chosen
    else:
        with pytest.raises(WorkbookError, match=r"iris_bp_lab\.ipynb and .*mine\.ipynb"):
            find(tmp_path)
