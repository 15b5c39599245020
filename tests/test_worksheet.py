"""The worksheet: its blanks, the results worked by hand, a run with slips in it, and its report."""

import math
import shutil
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_markdown_cell

from bplab.gradients import EXERCISES, STEPS
from bplab.notebooks import editions, marked, work
from bplab.notebooks.files import NOTEBOOK, outputs, read, tags
from bplab.notebooks.run import execute
from bplab.notebooks.worksheet import worksheet
from bplab.notebooks.writing import QUESTIONS, written
from bplab.report.render import render
from bplab.show import standing

BOOK = read(editions.SHIPPED / NOTEBOOK)
TRAINING = "235715f7"


def sheet(chapters=10):
    notebook = worksheet(editions.shortened(BOOK, chapters))
    work.stamp(notebook)
    return notebook


def cell(notebook, cell_id):
    return next(each for each in notebook.cells if each.id == cell_id)


def step(notebook, name):
    """The cell of that step's id in the book."""
    (ours,) = (c for c in BOOK.cells if "step" in tags(c) and f"def {name}(" in c.source)
    return cell(notebook, ours.id)


def shown(found):
    return " ".join(output.get("data", {}).get("text/plain", "") for output in outputs(found))


def calculated(name, seed):
    """As a student would, from the words and digits of the printed table."""
    table = standing.unit(name, marked.unit(name, seed))
    values, weights = table.cells.iloc[:, 1:].astype(float).to_numpy()
    own = float(table.caption.split("= ")[1].split(". ")[0])
    total = sum(value * weight for value, weight in zip(values, weights))
    answer = 1 / (1 + math.exp(-total - own)) if name == "a1_by_hand" else own * (1 - own) * total
    return round(answer, 4)


def completed():
    notebook = sheet(7)
    for name in STEPS:
        step(notebook, name).source = step(BOOK, name).source
    for name in marked.BY_HAND:
        answer = cell(notebook, name)
        answer.source = answer.source.replace("...", str(calculated(name, 42)))
    return notebook


def run(notebook, folder):
    for name in ("helpers.py", "iris.csv"):
        shutil.copy(editions.SHIPPED / name, folder)
    return execute(notebook, folder, "CONFIG = replace(CONFIG, epochs=20)")


def report(notebook, folder, report_text):
    path = folder / "report.html"
    path.write_bytes(render(notebook, folder / NOTEBOOK, ["html"]).formats["html"])
    return report_text(path)


def test_it_keeps_the_books_cells_and_none_of_its_answers():
    notebook = sheet()
    nbformat.validate(notebook)
    ours = [each.id for each in BOOK.cells]
    assert [each.id for each in notebook.cells if each.id in ours] == ours
    assert not any(each.get("outputs") for each in notebook.cells)
    text = "\n".join(each.source for each in notebook.cells)
    for name in STEPS:
        blank, (head, _, body) = step(notebook, name), step(BOOK, name).source.rpartition('"""')
        assert blank.source == f'{head}"""\n    return ...'
        assert "exercise" in tags(blank)
        assert STEPS[name].hint in notebook.cells[notebook.cells.index(blank) + 1].source
        assert body.strip() not in text
    assert all(text.count(f"def {name}(") == 1 for name in EXERCISES)
    assert text.count("<summary>Hint") == text.count("</details>") == 16


def test_the_list_of_what_is_marked_follows_the_edition():
    assert marked.names_in(sheet(8)) == [*STEPS, "a1_by_hand", "delta1_by_hand"]
    assert marked.names_in(sheet()) == [*marked.names_in(sheet(8)), *EXERCISES]
    assert marked.names_in(BOOK) == list(EXERCISES)
    assert marked.names_in(editions.shortened(BOOK, 9)) == []


@pytest.mark.parametrize("name", marked.BY_HAND)
def test_ones_own_result_fits_and_a_neighbours_does_not(name):
    def fits(typed, seed):
        return bool(marked.marks({name: typed, "CONFIG": SimpleNamespace(seed=seed)}, [name])[name])

    answers = [calculated(name, seed) for seed in range(120)]
    assert all(fits(answer, seed) for seed, answer in enumerate(answers))
    gaps = abs(np.subtract.outer(answers, answers))[np.triu_indices(len(answers), 1)]
    assert np.mean(gaps < 3.5e-4) < 0.003
    assert not fits(answers[0], 1)


def test_the_questions_are_numbered_as_in_the_book():
    for cell_id, numbers in QUESTIONS.items():
        lines = cell(BOOK, cell_id).source.splitlines()
        assert [int(line.partition(".")[0]) for line in lines] == numbers


def test_text_counts_for_the_question_above_it():
    notebook = sheet()
    assert written(notebook).unanswered == [1, 2, 3, 4, 5, 6, 7]
    first = cell(notebook, "50053d6d")
    one, two, three = first.source.splitlines()
    first.source = f"{one} On its line.\n{two}\n{three}\n\n下面。"
    place = notebook.cells.index(cell(notebook, "question-8")) + 1
    notebook.cells.insert(place, new_markdown_cell("Added."))
    notebook.cells.insert(place + 2, new_markdown_cell("Private.", metadata={"tags": ["aside"]}))
    cell(notebook, "49a3cd1a").source += "\n\nDone."
    found = written(notebook)
    assert found.unanswered == [2, 5, 6, 7]
    assert (found.discussion, found.conclusion) == ("On its line.\n下面。\nAdded.", "Done.")


def test_the_books_cells_are_right_and_train_the_network(tmp_path, report_text):
    notebook = completed()
    cell(notebook, "49a3cd1a").source += "\nIt works."
    text = report(run(notebook, tmp_path), tmp_path, report_text)
    assert "own and right: 12 of 12. Results worked by hand and right: 2 of 2." in text
    assert text.count("The student's own code trained it.") == 2
    assert "return a2 - y The output error: right." in text
    assert "The discussion is not written. The student wrote 9 characters of conclusion." in text
    for lesson in ("Hint", "With a calculator", "Write your", "stands in", "Now differentiate"):
        assert lesson not in text


def test_a_run_goes_on_past_every_slip_and_the_report_says_so(tmp_path, report_text):
    notebook = completed()
    slips = {
        "scale": "",
        "xavier": step(sheet(), "xavier").source + "\n    return 1",
        "sigmoid": "@step\ndef sigmoid(z)\n    return z",
        "softmax": "def softmax(z):\n    return z",
        "forward": "1 / 0\n" + step(BOOK, "forward").source,
        "cross_entropy": "@step\ndef cross_entopy(a2, Y):\n    return 0",
        "output_error": "output_error = lambda a2, y: a2 - y",
        "output_gradients": "@step\ndef output_gradients(a1, delta2):\n    return a1 @ delta2, 0",
        "update": step(BOOK, "update").source + "\n1 / 0",
    }
    for name, source in slips.items():
        step(notebook, name).source = source
    cell(notebook, "a1_by_hand").source = "a1_by_hand = 0.5.3"
    step(notebook, "backward").source += "\nhidden_error = 3"
    # Mended after the training, and so too late for it.
    late = nbformat.v4.new_code_cell(step(BOOK, "scale").source)
    notebook.cells.insert(notebook.cells.index(cell(notebook, TRAINING)) + 1, late)
    notebook = run(notebook, tmp_path)

    assert "Mend the error above" in shown(step(notebook, "sigmoid"))
    assert "goes on with ours" in shown(step(notebook, "softmax"))
    assert "Delete the line" in shown(step(notebook, "xavier"))
    assert "Rename your variable" in shown(step(notebook, "backward"))
    rows = cell(notebook, "standing").outputs[1].metadata.bplab.rows
    assert {name: verdict for _, name, verdict in rows if verdict != "right"} == {
        "xavier": "not answered",
        "cross_entropy": "not answered",
        **dict.fromkeys(["sigmoid", "softmax", "forward", "output_gradients"], "wrong"),
        "a1_by_hand": "wrong",
    }
    text = report(notebook, tmp_path, report_text)
    stood_in = "scale, xavier, sigmoid, softmax, forward, cross_entropy and output_gradients."
    assert text.count(f"stood in for {stood_in}") == 2
    assert "own and right: 6 of 12." in text
    assert "look for" in shown(step(notebook, "output_gradients"))
    assert "look for" not in text


def test_pasting_the_books_cells_over_every_blank_leaves_a_worksheet():
    notebook = sheet(7)
    notebook.cells = [cell(BOOK, c.id) if "step" in tags(c) else c for c in notebook.cells]
    assert marked.names_in(notebook) == marked.names_in(sheet(7))


@pytest.mark.parametrize("name", ["output_gradients", "hidden_gradients"])
def test_backward_gets_the_same_of_a_stand_in_as_of_the_books_step(name):
    variables = {"step": lambda function: function}
    exec(step(BOOK, name).source, variables)
    a, delta = np.arange(6.0).reshape(3, 2), np.arange(12.0).reshape(3, 4)
    np.testing.assert_equal(STEPS[name].ours(a, delta), variables[name](a, delta))


def test_the_network_of_other_settings_is_not_called_the_students():
    assert "not the student's" in standing.trainer(by_notebook=False, stood_in=[])


def test_a_seed_that_others_may_share_is_named():
    assert standing.shared_seed(0xBA7816BF, "abc") == ""
    assert "42" in standing.shared_seed(42, "")
    assert "7" in standing.shared_seed(7, "abc")
