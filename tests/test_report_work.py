"""The report keeps the student's work as typed, and shows whose it is."""

import docx
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from bplab.report.render import render
from bplab.report.store import save

LABEL = "Written or edited by the student"
CODE = "g = a.T @ delta /m, delta.sum(0)/a.shape[0] /tmp"
LESSON = """
%% code parameters aside
NAME = ""
%% markdown aside
Question one?
%% markdown screen-only
Question two?
%% markdown solution
Question three?
%% code hide-code
rate = 1
%% markdown aside
An untouched aside.
%% code hide-code
untouched = 1
%% markdown
Question four?
%% markdown
The lesson goes on.
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory, write_notebook):
    path = tmp_path_factory.mktemp("work") / "lab.ipynb"
    notebook = write_notebook(path, LESSON, lesson=True)
    cells = notebook.cells
    cells[0].source = 'NAME = "Ming"'
    for number in (1, 2, 3):
        cells[number].source += f"\n\nAnswer {number}."
    cells[4].source = CODE
    cells[7].source += " Withdrawn."
    cells[7].metadata.tags = ["aside"]
    cells[8:8] = [
        new_markdown_cell("## My heading\n\n- a point\n\n|a|\n|-|\n|1|"),
        new_markdown_cell("Private.", metadata={"tags": ["aside"]}),
        new_code_cell("scratch = 1", metadata={"tags": ["hide-code"]}),
    ]
    save(render(notebook, path), path.parent)
    return path.parent


@pytest.mark.parametrize("to", ["html", "pdf", "docx"])
def test_only_the_student_leaves_their_work_out(folder, report_text, to):
    text = report_text(folder / f"lab.{to}")
    for number, question in enumerate(["one", "two", "three"], 1):
        assert f"{LABEL} Question {question}? Answer {number}." in text
    assert f"{LABEL} {CODE}" in text and f"{LABEL} My heading" in text
    assert text.count(LABEL) == 5
    for absent in ["NAME", "untouched", "Withdrawn", "Private", "scratch"]:
        assert absent not in text


def test_the_bar_runs_beside_the_work_and_no_further(folder):
    page = BeautifulSoup((folder / "lab.html").read_bytes(), "html.parser")
    word = docx.Document(folder / "lab.docx")
    in_html = " ".join(part.get_text() for part in page.select(".own"))
    in_word = " ".join(line.text for line in word.element.xpath("//w:p[w:pPr/w:pBdr/w:left]"))
    for barred in (in_html, in_word):
        assert "Answer 1." in barred and "a point" in barred and "goes on" not in barred


def test_a_question_on_a_deleted_chapter_is_left_out(tmp_path, write_notebook):
    text = """
    %% markdown
    ## 8 Weights
    %% markdown chapter-8
    On the weights?
    %% markdown chapter-9
    On the experiments?
    """
    notebook = write_notebook(path := tmp_path / "lab.ipynb", text, lesson=True)
    page = render(notebook, path, ["html"]).formats["html"].decode()
    assert "On the weights?" in page and "On the experiments?" not in page
