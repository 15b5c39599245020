"""Telling the student's work from the lesson."""

import copy
import json
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bplab.notebooks import work
from bplab.notebooks.files import NOTEBOOK, read
from bplab.notebooks.stamp import EDITABLE, stamp_folder

CHECKOUT = Path(__file__).parents[1]
QUESTIONS = "1. Why is the slope small?\n2. Which would you quote?\n\n$$\nx\n$$\n\n*Write here.*"


@pytest.fixture
def cell():
    notebook = new_notebook(cells=[new_markdown_cell(QUESTIONS, metadata={"tags": ["aside"]})])
    work.stamp(notebook)
    return notebook.cells[0]


def test_what_editors_do_on_saving_is_no_work(cell):
    cell.source = QUESTIONS.replace("\n", "  \r\n") + "\r\n\r\n"
    cell.metadata = json.loads(json.dumps(cell.metadata, sort_keys=True)) | {"editable": True}
    cell.id = "another"
    assert not work.is_students(cell)
    assert (work.own_text(cell), work.own_tags(cell)) == ("", set())


@pytest.mark.parametrize(
    ("before", "after", "own"),
    [
        ("small?", "small?\n因为饱和。\n\n    indented", "因为饱和。\n\n    indented"),
        ("small?", "small? It saturates.", "It saturates."),
        ("*Write here.*", "$$\ny\n$$", "$$\ny\n$$"),
        ("*Write here.*", "$$y$$", "$$y$$"),
        ("2. Which would you quote?\n", "", ""),
        (QUESTIONS, "", ""),
    ],
)
def test_an_edited_cell_is_the_students_and_so_are_only_their_words(cell, before, after, own):
    cell.source = QUESTIONS.replace(before, after)
    assert work.is_students(cell)
    assert work.own_text(cell) == own


def test_added_copied_and_retyped_cells(cell):
    assert work.is_students(new_code_cell("x = 1"))
    assert work.own_text(new_code_cell("x = 1\n\ny = 2")) == "x = 1\n\ny = 2"
    assert not work.is_students(new_code_cell(" \n"))
    pasted = copy.deepcopy(cell)
    pasted.update(id="pasted", source=QUESTIONS + "\nMine.")
    assert work.is_students(pasted) and work.lesson_id(pasted) == cell.id
    cell.cell_type = "raw"
    assert work.is_students(cell)


def test_own_tags(cell):
    cell.metadata.tags.append("hide-code")
    assert work.own_tags(cell) == {"hide-code"}
    assert not work.is_students(cell)
    assert work.own_tags(new_code_cell("1", metadata={"tags": ["aside"]})) == {"aside"}


def test_only_a_first_release_notebook_is_not_current():
    record = json.loads((CHECKOUT / "bplab/notebooks/first_release.json").read_bytes())
    notebook = new_notebook(cells=[new_code_cell("1", id=old["id"]) for old in record["cells"]])
    assert not work.is_current(notebook)
    work.stamp(notebook)
    assert work.is_current(notebook)
    assert work.is_current(new_notebook(cells=[new_markdown_cell("# Conclusion")]))
    assert work.is_current(new_notebook())


def test_the_committed_notebook_is_freshly_stamped(tmp_path):
    committed = read(CHECKOUT / NOTEBOOK)
    for name in (NOTEBOOK, *EDITABLE):
        shutil.copy(CHECKOUT / name, tmp_path)
    stamp_folder(tmp_path)
    fresh = read(tmp_path / NOTEBOOK) == committed
    assert fresh, "Run: python -m bplab.notebooks.stamp"
