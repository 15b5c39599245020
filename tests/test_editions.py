"""`bplab new`: a clean copy, a shorter edition, and earlier work carried into either."""

import ast
import copy
import errno
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from bplab.cli import FORMATS
from bplab.errors import WorkbookError
from bplab.notebooks import editions, work
from bplab.notebooks.chapters import numbers, orphans
from bplab.notebooks.files import NOTEBOOK, read, tags
from bplab.notebooks.handed_in import find
from bplab.notebooks.stamp import stamp_folder
from bplab.notebooks.writing import written
from bplab.report.render import WRITERS

TESTS = Path(__file__).parent
PICTURE = {"a.png": {"image/png": "AAAA"}}
# Ids of the first release.
SETTINGS, SLOPE, BACKWARD = "55472efc", "ac1083f3", "e7a45a80"
QUESTIONS, SCALING, STUDY = "50053d6d", "e2540355", "020f8dd3"
NEW_SETTINGS = """NAME = ""  # 姓名
STUDENT_NUMBER = ""
DATA = "iris.csv"  # any table
ENCODING = None
CONFIG = helpers.Config(
    hidden=(8,),
    lr=0.1,  # the step
    optimizer="sgd",
    seed=bplab.seed_from(STUDENT_NUMBER),
)"""
QUESTION = (
    "2. Why do the test accuracy and the cross-validated accuracy differ, "
    "and which would you quote?"
)
LESSON = {
    "imports": new_code_cell("import numpy as np\nfrom bplab.language import tr as say"),
    "moved": new_code_cell("from bplab.tables.split import hold_out"),
    SETTINGS: new_code_cell(NEW_SETTINGS, metadata={"tags": ["parameters", "aside"]}),
    "seven": new_markdown_cell("# 结果\n\n## 7 测试"),
    SCALING: new_code_cell("X = 1", outputs=[new_output("stream", text="stored")]),
    "eight": new_markdown_cell("## 8 权重"),
    "nine": new_markdown_cell("## 9 实验\n\n```python\n# a comment, not a heading\n```"),
    STUDY: new_code_cell("widths = 2"),
    "ten": new_markdown_cell("## 10 破坏\n\n### 练习"),
    SLOPE: new_code_cell("@step\ndef tanh_slope(a): ...", metadata={"tags": ["exercise"]}),
    BACKWARD: new_code_cell(
        "@step\ndef my_backward(p, c, Y): ...", metadata={"tags": ["exercise"]}
    ),
    "discussion": new_markdown_cell("# 讨论"),
    QUESTIONS: new_markdown_cell(
        f"1. New?\n{QUESTION}\n3. Newer?\n\n*Write your discussion here.*"
    ),
    "summary": new_code_cell("widths", metadata={"tags": ["chapter-9"]}),
}


@pytest.fixture(autouse=True)
def shipped(tmp_path, monkeypatch):
    """A small workbook in place of the one that is installed."""
    (folder := tmp_path / "shipped").mkdir()
    cells = [nbformat.from_dict({**cell, "id": name}) for name, cell in LESSON.items()]
    nbformat.write(new_notebook(cells=cells), folder / NOTEBOOK)
    for name in ("helpers.py", "iris.csv", "requirements.txt"):
        shutil.copy(TESTS.parent / name, folder)
    stamp_folder(folder)
    monkeypatch.setattr(editions, "SHIPPED", folder)
    return folder


@pytest.fixture
def old(tmp_path):
    """A folder of the first release."""
    shutil.unpack_archive(TESTS / "first_release.zip", tmp_path / "旧")
    return Folder(tmp_path / "旧")


class Folder:
    def __init__(self, path, notes=()):
        self.path, self.notes, self.notebook = path, "\n".join(notes), read(path / NOTEBOOK)

    def __getitem__(self, cell_id):
        return next(cell for cell in self.notebook.cells if cell.id == cell_id)

    def after(self, cell_id):
        return self.notebook.cells[self.notebook.cells.index(self[cell_id]) + 1]

    def edit(self, cell_id, before, after):
        assert before in self[cell_id].source
        self[cell_id].source = self[cell_id].source.replace(before, after)

    def add(self, cell_id, *cells):
        below = self.notebook.cells.index(self[cell_id]) + 1
        self.notebook.cells[below:below] = cells

    def write(self, name, content="mine"):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(content, encoding="utf-8")

    def save(self, name=NOTEBOOK):
        nbformat.write(self.notebook, self.path / name)

    def carried(self, saved_as=NOTEBOOK, **options):
        self.save(saved_as)
        before, target = snapshot(self.path), self.path.with_name(f"{self.path.name} 新")
        new = Folder(target, editions.new(target, source=self.path, **options))
        assert snapshot(self.path) == before
        assert not nbformat.validator.normalize(new.notebook)[0]
        return new

    def settings(self):
        names = {
            "helpers": SimpleNamespace(Config=dict),
            "bplab": SimpleNamespace(seed_from=lambda number: f"from {number!r}"),
        }
        exec(self[SETTINGS].source, names)
        return names


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def has_outputs(folder):
    return any(cell.get("outputs") for cell in read(folder / NOTEBOOK).cells)


def test_the_full_edition_is_an_exact_copy(shipped, tmp_path):
    editions.new(tmp_path / "a/lab")
    assert snapshot(tmp_path / "a/lab") == snapshot(shipped)


def test_nothing_is_overwritten(tmp_path, old):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/wine.csv").write_bytes(b"newer")
    old.write("wine.csv")
    with pytest.raises(WorkbookError, match="already has wine.csv"):
        editions.new(tmp_path / "lab", source=old.path)
    assert snapshot(tmp_path / "lab") == {"wine.csv": b"newer"}


@pytest.mark.parametrize("room", [0, 3])
def test_a_full_disk_leaves_nothing_and_allows_a_retry(tmp_path, monkeypatch, room):
    files_that_fit = iter(range(room))

    def write(original, target):
        target.write(original.read(10))
        if next(files_that_fit, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(WorkbookError, match="No space left"):
        patch.setattr(shutil, "copyfileobj", write)
        editions.new(tmp_path / "a/lab")
    assert not (tmp_path / "a").exists()
    editions.new(tmp_path / "a/lab")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda it: it.edit(SETTINGS, 'NAME = ""', 'NAME = "李雷"'), NOTEBOOK),
        (lambda it: it.add("ten", new_markdown_cell("Mine")), NOTEBOOK),
        (lambda it: it.notebook.cells.pop(), NOTEBOOK),
        (lambda it: it[SETTINGS].metadata.tags.pop(), NOTEBOOK),
        (lambda it: it.write("helpers.py"), "helpers.py"),
        (lambda it: it.write("iris.csv"), "iris.csv"),
    ],
)
def test_a_checkout_that_was_worked_in_is_refused(shipped, tmp_path, change, named):
    change(checkout := Folder(shipped))
    checkout.save()
    with pytest.raises(WorkbookError, match=f"worked in {named} in"):
        editions.new(tmp_path / "lab")
    assert not (tmp_path / "lab").exists()


def test_a_checkout_that_was_only_run_gives_a_copy_without_its_outputs(shipped, tmp_path):
    checkout = Folder(shipped)
    checkout[SCALING].outputs[0].text = "李雷"
    checkout.add("summary", new_code_cell(""))
    checkout.save()
    editions.new(tmp_path / "lab")
    assert not has_outputs(tmp_path / "lab")
    assert [cell.id for cell in Folder(tmp_path / "lab").notebook.cells] == list(LESSON)


@pytest.mark.parametrize(
    ("last", "dropped"),
    [
        (9, {"ten", SLOPE, BACKWARD}),
        (8, {"ten", SLOPE, BACKWARD, "nine", STUDY, "summary"}),
        (7, {"ten", SLOPE, BACKWARD, "nine", STUDY, "summary", "eight"}),
    ],
)
def test_fewer_chapters(tmp_path, last, dropped):
    editions.new(tmp_path / "lab", chapters=last)
    cells = Folder(tmp_path / "lab").notebook.cells
    assert [cell.id for cell in cells] == [name for name in LESSON if name not in dropped]
    assert not any(map(work.is_students, cells)) and not has_outputs(tmp_path / "lab")


@pytest.mark.parametrize("last", [6, 11])
def test_other_chapters_are_refused(tmp_path, last):
    with pytest.raises(WorkbookError, match="from 7 to 10"):
        editions.new(tmp_path / "lab", chapters=last)


def test_settings_keep_their_values_code_and_comments(old):
    old.edit(SETTINGS, 'NAME = ""', '# 我的\nNAME = "李雷"; STUDENT_NUMBER = "007"')
    old.edit(SETTINGS, '\nSTUDENT_NUMBER = ""', "")
    old.edit(SETTINGS, 'DATA = "iris.csv"', 'stem = "酒"\nDATA = (stem +\n  ".csv")')
    old.edit(SETTINGS, "(8,),", "(\n 4,  # inner\n 4),")
    old.edit(SETTINGS, "lr=0.1,", "lr=3e-1,  # 更快")
    old.edit(SETTINGS, "momentum=0.0", "momentum=0.9")
    old[SETTINGS].source += '\nCONFIG = dict(CONFIG, hidden=CONFIG["hidden"] * 2)  # deeper'
    new = old.carried()
    values = new.settings()
    assert (values["NAME"], values["STUDENT_NUMBER"], values["DATA"]) == ("李雷", "007", "酒.csv")
    assert values["ENCODING"] is None and "REPEATS" not in values
    config = {"hidden": (4, 4, 4, 4), "lr": 0.3, "momentum": 0.9, "optimizer": "sgd", "seed": 42}
    assert values["CONFIG"] == config
    for typed in ("# 我的", "lr=3e-1,  # 更快\n", "# inner", "# deeper", "# 姓名"):
        assert new[SETTINGS].source.count(typed) == 1


@pytest.mark.parametrize(
    ("number", "line", "seed"),
    [
        ("", "seed=42,", "from ''"),
        ("2023", "seed=42,", 42),
        ("2023", "", 42),
        ("", "seed=7,", 7),
        ("2023", "seed=int(STUDENT_NUMBER),", 2023),
    ],
)
def test_an_old_seed_gives_the_same_numbers(old, number, line, seed):
    old.edit(SETTINGS, 'STUDENT_NUMBER = ""', f'STUDENT_NUMBER = "{number}"')
    old.edit(SETTINGS, "seed=42,", line)
    assert old.carried().settings()["CONFIG"]["seed"] == seed


def test_a_notebook_saved_in_the_older_format_without_ids(old):
    old.edit(SETTINGS, 'NAME = ""', 'NAME = "李雷"')
    old.add(SCALING, new_code_cell("mine = 1"))
    old.notebook.nbformat_minor = 0
    for cell in old.notebook.cells:
        cell.metadata.id = cell.pop("id")
    new = old.carried()
    assert new.settings()["NAME"] == "李雷" and new.after(SCALING).source == "mine = 1"


def test_settings_that_are_not_python_are_kept_as_text(old):
    old.edit(SETTINGS, 'NAME = ""', "NAME = “李雷”")
    new = old.carried()
    assert new[SETTINGS].source == NEW_SETTINGS and "not valid Python" in new.notes
    assert "“李雷”" in new.after(SETTINGS).source


def test_answers_are_decorated_and_lose_their_marking_lines(old):
    old[
        SLOPE
    ].source = "tanh_slope = lambda a: 1 - a**2\nprint(exercises.mark_slope(\n tanh_slope))"
    old.edit(BACKWARD, "def my", "def 辅助(): pass  # 我的\n\n\ndef my")
    old.edit(BACKWARD, "...", "{}")
    new = old.carried()
    assert new[SLOPE].source == "@step\ndef tanh_slope(a):\n    return 1 - a ** 2"
    assert new[BACKWARD].source == (
        "def 辅助(): pass  # 我的\n\n\n@step\ndef my_backward(params, cache, Y):\n    return {}"
    )


def test_words_typed_into_our_cells_stay_with_their_questions(old):
    old.edit(QUESTIONS, "saturated unit?", "saturated unit?\nThe slope.")
    old.edit(QUESTIONS, "quote?", "quote? 交叉验证。")
    old.edit(QUESTIONS, "*Write your discussion here.*", "See ![](attachment:a.png)")
    old[QUESTIONS].attachments = PICTURE
    cell = old.carried()[QUESTIONS]
    first_question = old[QUESTIONS].source.splitlines()[0]
    assert cell.source == (
        f"1. New?\n{QUESTION}\n\n交叉验证。\n\n3. Newer?\n\nSee ![](attachment:a.png)"
        f"\n\n> {first_question}\n\nThe slope."
    )
    assert cell.attachments == PICTURE and work.is_students(cell)


def test_added_cells_and_tags_keep_their_places(old):
    mine = new_code_cell("%time y = X + 1", outputs=[new_output("stream", text="old")])
    note = new_markdown_cell("![](attachment:a.png)", attachments=PICTURE)
    old.add(SCALING, mine, note)
    old.notebook.cells.insert(0, new_markdown_cell("First", metadata={"tags": ["aside"]}))
    old[SCALING].metadata.tags = ["hide-code"]
    old[SETTINGS].metadata.tags.remove("aside")
    new = old.carried()
    assert new.notebook.cells[0] == old.notebook.cells[0]
    assert new.after(SCALING).source == mine.source and new.after(mine.id) == note
    assert (tags(new[SCALING]), tags(new[SETTINGS])) == ({"hide-code"}, {"parameters"})
    assert not has_outputs(new.path)


def test_edited_code_is_kept_as_text_and_named(old):
    old[SCALING].source += "\nspread = 3"
    old.add(SCALING, user := new_code_cell("twice = 2 * spread"), new_code_cell("print(twice)"))
    old.write("helpers.py", "mine = 1")
    new = old.carried()
    start = new.notebook.cells.index(new[SCALING])
    ours, edited, direct, indirect = new.notebook.cells[start : start + 4]
    assert ours.source == "X = 1"
    assert {edited.cell_type, direct.cell_type, indirect.cell_type} == {"raw"}
    assert edited.source.endswith(old[SCALING].source) and direct.source.endswith(user.source)
    assert "Cell 18 (" in new.notes and "It uses spread" in new.notes
    assert (new.path / "helpers_edited_1.txt").read_text() == "mine = 1"
    assert "helpers_edited_1.txt" in new.notes
    assert (new.path / "helpers.py").read_bytes() == (TESTS.parent / "helpers.py").read_bytes()


def test_imports_of_moved_modules_are_mended_or_named(old):
    moved = new_code_cell("import os\nif os:\n    from bplab.split import hold_out as cut  # 切")
    old.add(SCALING, moved, new_code_cell("import bplab.claims"))
    new = old.carried()
    assert new[moved.id].source == moved.source.replace("bplab.split", "bplab.tables.split")
    assert new.after(moved.id).cell_type == "raw" and "imports bplab.claims" in new.notes


def test_work_in_a_dropped_chapter_or_a_cut_cell_is_kept(old):
    old.edit(SLOPE, "...", "1 - a * a")
    old.add(STUDY, new_code_cell("print(widths)"))
    old["8801f569"].source += "\n\n![](attachment:a.png)"
    old["8801f569"].attachments = PICTURE
    cells = old.carried(chapters=8).notebook.cells
    study, picture, answer = [cell for cell in cells if work.is_students(cell)]
    assert study.cell_type == answer.cell_type == "raw"
    assert "print(widths)" in study.source and "return 1 - a * a" in answer.source
    assert picture.source.endswith("![](attachment:a.png)") and picture.attachments == PICTURE


def test_files_come_along_but_not_tooling_nor_the_project(old):
    mine = [
        "数据/酒.csv",
        "docs/my plot.png",
        "exports/report.docx",
        "exports/.report.json",
        "iris.csv",
    ]
    for name in [*mine, ".venv/pyvenv.cfg", ".git/HEAD", "bplab/cli.py", "docs/code.md"]:
        old.write(name)
    old.add(SCALING, new_markdown_cell("![](docs/my%20plot.png)"))
    files = snapshot(old.carried().path)
    assert files.keys() == {*mine, *editions.WORKBOOK}
    assert {files[name] for name in mine} == {b"mine"}


def test_a_lone_notebook_brings_only_what_it_names(old, tmp_path):
    (old.path / "helpers.py").unlink()
    for name in ("wine.csv", "film.mp4", "../far.csv"):
        old.write(name)
    old.edit(SETTINGS, '"iris.csv"', '"wine.csv"')
    old.edit(SETTINGS, "TEST = 0.2", 'TEST = "../far.csv"')
    old.save()
    notes = editions.new(tmp_path / "a/lab", source=old.path / NOTEBOOK)
    assert snapshot(tmp_path / "a/lab").keys() == {"wine.csv", *editions.WORKBOOK}
    assert any("far.csv lies outside" in note for note in notes)


def test_the_save_as_copy_is_the_one_carried(old):
    old.edit(SETTINGS, 'NAME = ""', 'NAME = "李雷"')
    new = old.carried(saved_as="李雷.ipynb")
    assert new.settings()["NAME"] == "李雷" and "李雷.ipynb" in new.notes
    assert find(new.path) == new.path / NOTEBOOK


def test_a_folder_inside_the_old_one_and_a_foreign_notebook_are_refused(old, tmp_path):
    with pytest.raises(WorkbookError, match="outside"):
        editions.new(old.path / "lab", source=old.path)
    nbformat.write(new_notebook(cells=[new_code_cell("1")]), old.path / NOTEBOOK)
    with pytest.raises(WorkbookError, match="not a copy of the workbook"):
        editions.new(tmp_path / "lab", source=old.path)


def test_within_one_release_work_comes_through_as_typed(tmp_path):
    editions.new(tmp_path / "lab")
    lab = Folder(tmp_path / "lab")
    lab.edit(SETTINGS, "bplab.seed_from(STUDENT_NUMBER)", "42")
    lab.edit(SLOPE, "...", "return 1 - (a  # unfinished")
    lab.edit(QUESTIONS, "New?", "New? Yes.")
    pasted = copy.deepcopy(lab[STUDY])
    pasted.update(id="pasted", source="widths = 3")
    lab.add("nine", pasted)
    lab[SCALING].outputs = []
    assert lab.carried().notebook == lab.notebook


@pytest.mark.parametrize("chapters", [8, 10])
def test_a_first_release_folder_comes_through_into_the_real_workbook(old, shipped, chapters):
    shutil.copy(TESTS.parent / NOTEBOOK, shipped)
    stamp_folder(shipped)
    untouched = old.carried(chapters=chapters)
    assert snapshot(untouched.path).keys() == set(editions.WORKBOOK)
    assert not any(map(work.is_students, untouched.notebook.cells))
    shutil.rmtree(untouched.path)

    old.edit(SETTINGS, 'NAME = ""', 'NAME = "李雷"')
    typed = ['"李雷"']
    for number, cell in enumerate(list(old.notebook.cells)):
        cell.source += f"\n# typed {number}."
        old.add(cell.id, new_markdown_cell(f"Added {number}."))
        typed += [f"# typed {number}.", f"Added {number}."]
    new = old.carried(chapters=chapters)
    own = "\n".join(map(work.own_text, new.notebook.cells))
    assert [words for words in typed if own.count(words) != 1] == []
    assert sorted(typed[2:22:2], key=own.index) == typed[2:22:2]
    assert work.is_current(new.notebook) and ast.parse(new[SETTINGS].source).body


def test_calls_that_this_release_does_not_take_are_kept_as_text(old, shipped):
    shutil.copy(TESTS.parent / NOTEBOOK, shipped)
    stamp_folder(shipped)
    kinds = {
        'decay = lab.vary("L2", "l2", [0, 0.01])': "raw",
        "plot.study(decay)": "raw",
        "tell.test_result(model, X_train, y_train)": "raw",
        "lab.runs(l2=0.01), bplab.diagnose(model), tell.recipe(*both), table.X.head()": "code",
    }
    old.add(SCALING, *map(new_code_cell, kinds))
    new = old.carried()
    own = filter(work.is_students, new.notebook.cells)
    assert {cell.source.splitlines()[-1]: cell.cell_type for cell in own} == kinds
    assert "It uses lab.vary(" in new.notes


def test_the_command_to_open_it_works_without_an_active_environment(tmp_path):
    command = editions.new(tmp_path / "my lab")[-1].partition("with: ")[2]
    assert command.endswith(f'"{tmp_path / "my lab" / NOTEBOOK}"')
    python = command.partition(" -m jupyterlab ")[0].strip('"')
    assert Path(python).absolute() == Path(sys.executable)


def test_a_book_is_made_without_loading_the_checks_or_the_report():
    program = "import sys, bplab.cli, bplab.notebooks.editions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"sklearn", "nbclient", "matplotlib"} & set(loaded)


def test_questions_on_chapters_deleted_by_hand_are_not_asked():
    notebook = read(TESTS.parent / NOTEBOOK)
    assert orphans(notebook) == []
    notebook.cells = [c for c, n in zip(notebook.cells, numbers(notebook)) if n < 8]
    eighth, ninth = orphans(notebook)
    assert written(notebook).unanswered == [1, 2, 3]
    notebook.cells.insert(notebook.cells.index(eighth) + 1, new_markdown_cell("My answer."))
    assert orphans(notebook) == [ninth]
    ninth.source += "\n\nMine."
    assert orphans(notebook) == []


def test_the_command_offers_every_format():
    assert list(WRITERS) == FORMATS


def test_a_worksheets_answers_return_from_the_book(shipped, tmp_path):
    shutil.copy(TESTS.parent / NOTEBOOK, shipped)
    stamp_folder(shipped)
    sheet = Folder(tmp_path / "sheet", editions.new(tmp_path / "sheet", worksheet=True))
    sheet.edit("step-scale", "return ...", "return (x - low) / (high - low)")
    sheet.edit("a1_by_hand", "...", "0.25")
    sheet.edit("ac1083f3", "return ...", "return 1 - a * a")
    book = sheet.carried(chapters=8)
    assert '("def scale(x, low, high):")' in book.notes
    back = book.carried(worksheet=True)
    assert [c.source for c in back.notebook.cells] == [c.source for c in sheet.notebook.cells]
