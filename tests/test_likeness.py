"""Whose work is the same as whose, and how much of the writing is a student's own."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from test_classroom import BOOK, SOLVED, worksheet

from benchmarks.marking import DISCUSSIONS, are_alike, reworded
from bplab.classroom import prose, student
from bplab.classroom.likeness import Work, alike
from bplab.classroom.rows import rows
from bplab.notebooks.verify import Verdict

ENGLISH = DISCUSSIONS["English"]
PECULIAR = {
    "scale": "def scale(x, low, high):\n    fenzi = x - low\n    fenmu = high - low\n"
    "    jieguo = fenzi / fenmu\n    return jieguo",
    "softmax": "def softmax(z):\n    zuida = z.max(1)[:, None]\n    zhishu = np.exp(z - zuida)\n"
    "    zonghe = zhishu.sum(1)[:, None]\n    return zhishu / zonghe",
    "hidden_error": "def hidden_error(delta2, W2, a1):\n    xielv = a1 * (1 - a1)\n"
    "    huichuan = delta2 @ W2.T\n    return huichuan * xielv",
}


def marked_class(*notebooks):
    students = [student.Student(Verdict(Path(str(n)), None, "")) for n in range(len(notebooks))]
    for each, notebook in zip(students, notebooks):
        student._read(each, notebook)
    return rows(students)


def same_as(*notebooks):
    return [row["same_as"] for row in marked_class(*notebooks)]


def discussing(*texts, name="", **answers):
    notebook = worksheet(name, **answers)
    place = [cell.id for cell in notebook.cells].index("50053d6d") + 1
    notebook.cells[place:place] = map(new_markdown_cell, texts)
    return notebook


@pytest.mark.parametrize("texts", DISCUSSIONS.values(), ids=DISCUSSIONS)
def test_a_reworded_copy_counts_and_an_answer_to_the_same_question_does_not(texts):
    assert not any(are_alike(*pair) for pair in combinations(texts, 2))
    assert all(are_alike(text, reworded(text, 0.1, seed)) for seed, text in enumerate(texts))


def test_being_blank_or_right_alike_is_no_evidence():
    line = "XOR is not linearly separable, so one straight line cannot do it without hidden units."
    quoted = max((cell.source for cell in BOOK.cells if cell.cell_type == "markdown"), key=len)
    right = [discussing(line, quoted, name=name, **SOLVED) for name in "ab"]
    assert same_as(worksheet(), worksheet()) == same_as(*right) == ["", ""]


def test_one_copied_answer_counts_among_others_of_ones_own():
    padded = discussing(*ENGLISH[1:4], ENGLISH[0], name="b")
    source = discussing(ENGLISH[0], *ENGLISH[4:7], name="a")
    assert same_as(source, discussing(ENGLISH[7]), padded) == ["2", "", "0"]


def test_copied_code_counts_where_it_is_peculiar():
    assert same_as(worksheet("a", **PECULIAR), worksheet("b", **PECULIAR)) == ["1", "0"]
    extra = "\n".join(f"run{n} = helpers.fit(A[:{n}0], B[:{n}0]).history[{n}]" for n in range(6))
    notebooks = [worksheet(name) for name in "ab"]
    for notebook in notebooks:
        notebook.cells.append(new_code_cell(extra))
    assert same_as(*notebooks) == ["1", "0"]


def test_a_folder_handed_in_twice_counts():
    assert same_as(worksheet("a", "1", **SOLVED), worksheet("a", "1", **SOLVED)) == ["1", "0"]


def test_anothers_seed_counts_and_one_that_all_were_given_does_not():
    own, taken = Work(seed=1, own_seed=1), Work(seed=1, own_seed=2)
    assert alike([own, taken]) == [{1: ["numbers"]}, {0: ["numbers"]}]
    given = Work(typed=(0.25, 0.5), fitting=True, seed=42, own_seed=1)
    assert alike([given, replace(given, own_seed=2)]) == [{}, {}]


def test_the_instructors_own_question_is_nobodys_work():
    found = marked_class(
        *(discussing(ENGLISH[7], text) for text in [*ENGLISH[:7], "", "", "Not sure."])
    )
    assert [row["same_as"] for row in found] == [""] * 10
    assert found[-1]["discussion_words"] == 2


def test_only_ones_own_words_are_counted_and_chinese_counts_alike():
    pasted = next(cell.source for cell in BOOK.cells if cell.id == "50053d6d")
    notebook = discussing(pasted, "1. It doesn't vanish. ![a picture](attachment:image.png)")
    assert [row["discussion_words"] for row in marked_class(notebook, worksheet())] == [3, 0]
    english, chinese = (prose.length(prose.tokens(" ".join(t))) for t in DISCUSSIONS.values())
    assert chinese == pytest.approx(english, rel=0.15)
