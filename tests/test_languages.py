"""Other languages, tried with a made-up one that puts every text between 【 and 】."""

import os
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from babel.messages import Catalog, pofile
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import helpers
from bplab import cli, language, read_table
from bplab.errors import WorkbookError
from bplab.language import language_of, speaking, tr, trn
from bplab.notebooks import editions, work
from bplab.notebooks.files import NOTEBOOK, read
from bplab.notebooks.stamp import stamp_folder
from bplab.report import export
from bplab.translation import catalogue, code, faults, messages, raised
from bplab.translation.__main__ import main

ROOT = Path(__file__).parent.parent
LESSON = {
    "first": new_code_cell(
        "from bplab.language import tr\nfrom bplab.notebooks import session\n"
        'session.start("helpers")\nimport helpers  # noqa: E402'
    ),
    "settings": new_code_cell(
        'DATA = "iris.csv"\nLABEL = None  # what to predict\nIGNORE = []\nTEST = 0.2',
        metadata={"tags": ["parameters"]},
    ),
    "theory": new_markdown_cell(
        "## 7 Testing\n\nThe 95% of $a_{i}$ in `W1`.\n\n$$\n\\text{rows}\n$$\n\n"
        "| Symbol | $m$ |\n|---|---|\n\n- an item\n\n"
        "<details><summary>Hint</summary>\n\n```python\nx = 1  # one\n```\n\n</details>"
    ),
    "answer": new_code_cell(
        'def slope(a):\n    """Returns "a".\n\n    Any shape.\n    """\n    return ...  # here',
        metadata={"tags": ["exercise"]},
    ),
    "told": new_code_cell('print("δ # kept", tr(\n    "It is " "{n:.1f}.", n=2))  # δ shown'),
    "questions": new_markdown_cell("# Discussion\n\n1. Why?\n2. How sure are you?\n3. And then?"),
}


def made_up(text):
    marks, words = re.fullmatch(r"(#+ (?:\d+ )?)?(.*)", text, re.DOTALL).groups("")
    return f"{marks}【{words}】"


def write_po(path, translations):
    written = Catalog("zh", fuzzy=False)
    for text, translation in translations.items():
        written.add(text, translation)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        pofile.write_po(file, written)
    return path


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the package with a small lesson, to which only a catalogue is added."""
    root = tmp_path_factory.mktemp("project")
    unwanted = shutil.ignore_patterns("locale", "__pycache__")
    shutil.copytree(ROOT / "bplab", root / "bplab", ignore=unwanted)
    for name in editions.WORKBOOK[1:]:
        shutil.copy(ROOT / name, root)
    cells = [nbformat.from_dict({**cell, "id": name}) for name, cell in LESSON.items()]
    nbformat.write(new_notebook(cells=cells), root / NOTEBOOK)
    stamp_folder(root)
    said = {
        m.id: (made_up(m.id[1]),) if m.pluralizable else made_up(m.id)
        for m in messages.extracted(root)
        if m.id
    }
    said["en"] = "zh"  # the code that the report's formats are given
    write_po(root / "bplab/locale/zh" / language.CATALOGUE, said)
    return root


@pytest.fixture(autouse=True)
def installed(project, monkeypatch):
    monkeypatch.setattr(language, "LOCALE", project / "bplab/locale")
    monkeypatch.setattr(editions, "SHIPPED", project)


def sources(folder):
    return {cell.id: cell.source for cell in read(folder / NOTEBOOK).cells}


def edit(folder, *changes, added=None):
    notebook = read(folder / NOTEBOOK)
    for cell_id, before, after in changes:
        [cell] = [cell for cell in notebook.cells if cell.id == cell_id]
        assert before in cell.source
        cell.source = cell.source.replace(before, after)
    if added:
        notebook.cells.append(new_code_cell(added))
    nbformat.write(notebook, folder / NOTEBOOK)


def test_the_languages_are_the_catalogues_present(tmp_path):
    assert language.languages() == ["en", "zh"]
    with pytest.raises(WorkbookError, match="no language 'fr'. Choose one of: en, zh"):
        editions.new(tmp_path, lang="fr")
    assert language_of(new_notebook(metadata={"bplab": {"language": "fr"}})) == "en"


def test_two_threads_speak_two_languages():
    both = threading.Barrier(2)

    def say(name):
        with speaking(name):
            both.wait()
            said = trn("Copied {n} file of yours.", "Copied {n} files of yours.", 1), tr("")
            both.wait()
        return said

    with ThreadPoolExecutor(2) as pool:
        english, other = pool.map(say, ["en", "zh"])
    assert english == ("Copied 1 file of yours.", "")
    assert other == ("【Copied 1 files of yours.】", "")


def test_only_the_words_of_the_lesson_change(tmp_path):
    told = editions.new(tmp_path, lang="zh")
    assert all(line.startswith("【") for line in told)
    cells = sources(tmp_path)
    assert list(cells) == list(LESSON)
    assert cells["first"] == LESSON["first"].source.replace('s")', 's", language="zh")')
    assert cells["theory"] == (
        "## 7 【Testing】\n\n【The 95% of $a_{i}$ in `W1`.】\n\n$$\n\\text{rows}\n$$\n\n"
        "| 【Symbol】 | $m$ |\n|---|---|\n\n- 【an item】\n\n"
        "<details><summary>【Hint】</summary>\n\n```python\nx = 1  # 【one】\n```\n\n</details>"
    )
    assert cells["answer"] == (
        'def slope(a):\n    """【Returns "a".\n\n    Any shape.】\n    """\n'
        "    return ...  # 【here】"
    )
    assert cells["told"] == 'print("δ # kept", tr(\n    "【It is {n:.1f}.】", n=2))  # 【δ shown】'
    notebook = read(tmp_path / NOTEBOOK)
    assert language_of(notebook) == "zh" and not any(map(work.is_students, notebook.cells))
    assert (tmp_path / "helpers.py").read_bytes() == (ROOT / "helpers.py").read_bytes()


@pytest.mark.parametrize("text", ['ends in "', 'has """ in it', "a \\n b"])
def test_any_translation_is_valid_python(text):
    names = {"tr": str}
    exec(code.reworded('def f():\n    """a"""\n    return tr("a")', lambda *_: text), names)
    assert names["f"].__doc__ == names["f"]() == text


def test_the_table_has_the_same_rows_under_other_names(tmp_path):
    editions.new(tmp_path, lang="zh")
    assert (tmp_path / "iris.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    ours, english = read_table(tmp_path / "iris.csv"), pd.read_csv(ROOT / "iris.csv")
    assert list(ours.X.columns) == [made_up(name) for name in english.columns[:4]]
    assert (ours.X.to_numpy() == english.to_numpy()[:, :4]).all()
    assert list(ours.y) == [made_up(name) for name in english.species]


def test_work_goes_to_another_language_and_back(tmp_path):
    first, second, third = (tmp_path / name for name in "abc")
    editions.new(first)
    edit(
        first,
        ("settings", "LABEL = None", 'LABEL = "species"'),
        ("settings", "IGNORE = []", 'IGNORE = ["sepal width"]  # mine'),
        ("answer", "...", "1 - a**2"),
        ("questions", "Why?", "Why?\n\nBecause.\n"),
        ("questions", "you?", "you? Very."),
    )
    told = "\n".join(editions.new(second, lang="zh", source=first))
    assert "new text" not in told and "iris.csv" not in told
    cells = sources(second)
    assert cells["questions"].split("\n\n") == [
        "# 【Discussion】",
        "1. 【Why?】",
        "Because.",
        "2. 【How sure are you?】",
        "Very.",
        "3. 【And then?】",
    ]
    assert cells["answer"].endswith('Any shape.】\n    """\n    return 1 - a**2  # 【here】')
    assert cells["settings"].splitlines()[1:3] == [
        'LABEL = "【species】"  # 【what to predict】',
        'IGNORE = ["【sepal width】"]  # mine',
    ]
    assert read_table(second / "iris.csv", "【species】", ["【sepal width】"]).X.shape == (150, 3)

    editions.new(tmp_path / "same", source=second)
    assert sources(tmp_path / "same") == cells

    assert "iris.csv" not in "\n".join(editions.new(third, lang="en", source=second))
    assert (third / "iris.csv").read_bytes() == (ROOT / "iris.csv").read_bytes()
    assert language_of(read(third / NOTEBOOK)) == "en"
    assert {name: text.split() for name, text in sources(third).items()} == {
        name: text.split() for name, text in sources(first).items()
    }


def test_a_real_worksheets_answers_change_language(tmp_path, monkeypatch):
    (shipped := tmp_path / "shipped").mkdir()
    for name in editions.WORKBOOK:
        shutil.copy(ROOT / name, shipped)
    stamp_folder(shipped)
    monkeypatch.setattr(editions, "SHIPPED", shipped)
    old, new = tmp_path / "old", tmp_path / "new"
    assert cli.main(["new", str(old), "--worksheet", "--lang", "zh"]) == 0
    assert "【Hint】" in sources(old)["hint-scale"]
    edit(old, ("step-scale", "...", "x / high"), ("a1_by_hand", "...", "0.5"))
    editions.new(new, worksheet=True, lang="en", source=old)
    cells = sources(new)
    assert cells["step-scale"].endswith("return x / high") and "= 0.5" in cells["a1_by_hand"]
    assert list(cells) == list(sources(old)) and "【" not in "".join(cells.values())


def test_an_answer_may_follow_a_short_chinese_question_on_its_line():
    notebook = new_notebook(cells=[new_markdown_cell("1. 为什么？")])
    work.stamp(notebook)
    notebook.cells[0].source += "因为。"
    assert work.own_text(notebook.cells[0]) == "因为。"


@pytest.mark.parametrize(
    ("changes", "added"),
    [([("settings", "0.2", '"more.csv"')], None), ([], 'table.X["petal length"].max()')],
)
def test_the_table_keeps_names_that_the_work_needs(tmp_path, changes, added):
    first, second, third = (tmp_path / name for name in "abc")
    editions.new(first)
    edit(first, ("settings", "None", '"species"'), *changes, added=added)
    for old, new in [(first, second), (second, third)]:
        assert "keeps its names" in "\n".join(editions.new(new, lang="zh", source=old))
        assert (new / "iris.csv").read_bytes() == (ROOT / "iris.csv").read_bytes()
        assert 'LABEL = "species"' in sources(new)["settings"]


@pytest.mark.parametrize("own", ["iris.csv", "birds.csv"])
def test_settings_for_the_students_own_table_stay(tmp_path, own):
    old, new = tmp_path / "old", tmp_path / "new"
    editions.new(old)
    (old / own).write_text("wing,species\n1,owl\n")
    edit(old, ("settings", "None", '"species"'), ("settings", "iris.csv", own))
    editions.new(new, lang="zh", source=old)
    assert 'LABEL = "species"' in sources(new)["settings"]
    assert (new / own).read_text() == "wing,species\n1,owl\n"


@pytest.mark.parametrize(
    "setting", [{"activation": "sigmod"}, {"lr": -1}, {"hidden": 8}, {"epochs": "{x}"}]
)
def test_the_errors_of_helpers_are_translated(setting):
    with pytest.raises(ValueError) as caught:
        helpers.Config(**setting)
    source = (ROOT / "helpers.py").read_bytes()
    with speaking("zh"):
        assert raised.translated(str(caught.value), source) == made_up(str(caught.value))
        assert raised.translated("NumPy's own", source) == "NumPy's own"


def test_a_kernel_with_its_threads_and_workers_speaks_the_notebooks_language(project, tmp_path):
    editions.new(tmp_path, lang="zh")
    elsewhere = """
import joblib
for backend in ("threading", "loky"):
    print(*joblib.Parallel(2, backend)([joblib.delayed(tr)(", ")]))
helpers.Config(lr=-1)"""
    edit(tmp_path, added=elsewhere)
    command = [sys.executable, "-m", "nbconvert", "--execute", "--allow-errors", "--inplace"]
    environment = os.environ | {"PYTHONPATH": str(project), "JUPYTER_DATA_DIR": str(tmp_path)}
    subprocess.run([*command, NOTEBOOK], cwd=tmp_path, env=environment, check=True)
    *printed, error = read(tmp_path / NOTEBOOK).cells[-1].outputs
    assert "".join(output.text for output in printed) == "【, 】\n【, 】\n"
    assert error.evalue == "【lr is -1. Give a number from 0 to below inf.】"
    assert error.evalue in error.traceback[-1]


def test_the_command_reports_in_the_notebooks_language(tmp_path, capsys, monkeypatch, report_text):
    monkeypatch.setattr(export, "execute", lambda notebook, *_: notebook)
    assert cli.main(["new", str(tmp_path), "--lang", "zh"]) == 0
    assert cli.main(["report", str(tmp_path)]) == 0
    assert all(line.startswith("【") for line in capsys.readouterr().out.splitlines())
    for suffix in ("html", "pdf", "docx"):
        assert "【Contents】" in report_text(tmp_path / f"exports/iris_bp_lab.{suffix}")
    assert language.current() == "en"


def test_the_command_merges_parts_and_notices_changed_english(project, tmp_path, monkeypatch):
    whole = project / "bplab/locale/zh" / language.CATALOGUE
    monkeypatch.setattr(language, "LOCALE", tmp_path)
    path = tmp_path / "zh" / language.CATALOGUE
    part = write_po(tmp_path / "part.po", {"Hint": "提示", "an item": ""})
    assert main(["zh", str(whole), str(part)], project) == 0
    text, merged = path.read_text(encoding="utf-8"), catalogue.read(path)
    assert (merged["Hint"].string, merged["an item"].string) == ("提示", "【an item】")
    assert f'#: {NOTEBOOK}#theory\nmsgid "an item"' in text
    assert not re.search(r"\.py:\d|-format", text)
    assert text.index("what to predict") < text.index("Hint") < text.index("setosa")
    assert main([], project) == 0 and path.read_text(encoding="utf-8") == text

    english = messages.extracted(project)
    english.delete("How sure are you?")
    english.add("How sure are we?", locations=[("here", None)])
    assert "here: not translated: 'How sure are we?'" in catalogue.check(path, english, project)
    catalogue.update(path, english)
    assert catalogue.read(path)["How sure are we?"].string == "【How sure are you?】"
    [fault] = catalogue.check(path, english, project)
    assert "the English has changed" in fault


@pytest.mark.parametrize(
    ("kind", "text", "translation", "fault"),
    [
        ("template", "{a:.1f} of {b}", "{b} 之 {a:.1f}", None),
        ("template", "{a:.1f} of {b}", "{b} 之 {a}", "fields"),
        ("template", "{a}", "{a", "fields"),
        ("template", ("one row", "{n} rows"), ("一行",), "fields"),
        ("Markdown", "$x_{i}$ in `W`", "`W` 中的 $x_{i}$", None),
        ("Markdown", "$x_{i}$ in `W`", "`W` 中的 $x_{j}$", "formulas"),
        ("Markdown", "$x_{i}$ in `W`", "W 中的 $x_{i}$", "code"),
        ("Markdown", "## 1 Data", "## 一 数据", "marks"),
        ("Markdown", "**Note.** More", "**注意**。还有**这个**词", None),
        ("Markdown", "**Note.** More", "**注意。**还有", "**"),
        ("comment", "one line", "两\n行", "line breaks"),
        ("table cell", "either", "甲|乙", "bar"),
    ],
)
def test_a_translation_keeps_what_is_not_words(kind, text, translation, fault):
    english, other = Catalog(), Catalog("zh")
    english.add(text, locations=[("here", None)], auto_comments=[kind])
    other.add(text, translation)
    found = faults.in_catalogue(other, english)
    assert [fault in line for line in found] == [True] if fault else not found


def test_classes_must_sort_as_in_english():
    other = Catalog("zh")
    other.add("a", "z")
    assert faults.in_table(["a", "b"], ["a", "b"], other)
    assert not faults.in_table(["a", "zz"], ["a", "zz"], other)


def test_text_that_cannot_be_translated_whole_is_found():
    assert len(faults.in_code('tr(f"{x}"); tr("a" + x); tr("a" if x else "b")')) == 3
    assert not faults.in_code('tr("a"); tr(TABLE[x]); tr(ONE if x else OTHER)')
    assert faults.in_prose("A sentence that\ngoes on.")
    assert not faults.in_prose(LESSON["theory"].source + "\n\n" + LESSON["questions"].source)
