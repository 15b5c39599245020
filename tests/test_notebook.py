"""The workbook as a whole. nbval runs it as it is stored; here it is changed first."""

import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

import helpers
from bplab.errors import WorkbookError
from bplab.gradients import STEPS
from bplab.notebooks.editions import shortened
from bplab.notebooks.run import execute

ROOT = Path(__file__).parents[1]
NAME = "iris_bp_lab.ipynb"


@pytest.fixture
def notebook():
    return nbformat.read(ROOT / NAME, 4)


@pytest.fixture
def folder(tmp_path):
    for name in (NAME, "helpers.py", "iris.csv"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def words_after_running(notebook, folder, settings):
    for cell in tagged(notebook, "parameters"):
        cell.source += f"\nREPEATS = 1\n{settings}"
    before = set(folder.iterdir())
    ran = execute(notebook, folder)
    assert {output.output_type for output in outputs(ran)} <= {"display_data", "execute_result"}
    assert {path.name for path in set(folder.iterdir()) - before} <= {"__pycache__"}
    return "\n".join(output.data.get("text/plain", "") for output in outputs(ran))


def nbval(folder):
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", NAME]
    return subprocess.run(command, cwd=folder, capture_output=True)


def test_it_is_stored_from_one_clean_run(notebook):
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert {output.output_type for output in outputs(notebook)} == {
        "display_data",
        "execute_result",
    }
    assert sum("image/png" in output.data for output in outputs(notebook)) > 20


def test_it_keeps_its_shape(notebook):
    assert len(notebook.cells) < 165
    assert [cell.source.split()[2].partition("(")[0] for cell in tagged(notebook, "step")] == [
        *STEPS
    ]
    for cell in tagged(notebook, "hide-code"):
        shows = any(output.data for output in cell.outputs)
        assert cell.metadata.get("jupyter") == {"source_hidden": True} or not shows


@pytest.mark.parametrize(
    ("right", "slip", "named"),
    [
        ("lambda a: a > 0", "lambda a: a < 0", 'ACTIVATIONS["relu"]'),
        ("lambda a, y: a - y", "lambda a, y: y - a", 'LOSSES["cross_entropy"]'),
        ("= config.momentum * memory", "= -config.momentum * memory", "sgd"),
    ],
)
def test_a_slip_in_helpers_stops_it_with_words_that_point_there(
    notebook, folder, right, slip, named
):
    source = (folder / "helpers.py").read_text(encoding="utf-8")
    (folder / "helpers.py").write_text(source.replace(right, slip), encoding="utf-8")
    with pytest.raises(WorkbookError, match=re.escape(named)):
        execute(notebook, folder)


def test_the_hand_built_network_may_have_another_width_and_the_lab_may_end_early(notebook, folder):
    notebook = shortened(notebook, 7)
    [cell] = [cell for cell in notebook.cells if "X.shape[1], 8," in cell.source]
    cell.source = cell.source.replace("X.shape[1], 8,", "X.shape[1], 5,")
    words = words_after_running(notebook, folder, "TEST = None")
    assert "All 43 gradients match" in words
    assert "The trained network is 4-8-3" in words
    assert "training accuracy" in words and "test accuracy" not in words


def test_a_progress_bar_on_a_slower_computer_does_not_fail_nbval(tmp_path, write_notebook):
    cell = """
        %% code
        from bplab.show.progress import ProgressBar
        with ProgressBar(total=2) as progress:
            progress.next_draw = 0
            progress.update(1)
            assert progress.bar.value == 1
        """
    stored = write_notebook(tmp_path / NAME, cell)
    stored.cells[0].execution_count = 1  # run, and too quickly for a bar
    nbformat.write(stored, tmp_path / NAME)
    assert nbval(tmp_path).returncode == 0


def test_the_solutions_are_marked_right_under_other_settings(notebook, folder):
    for exercise, solution in zip(
        tagged(notebook, "exercise"), tagged(notebook, "solution"), strict=True
    ):
        code = re.search(r"```python\n(.*)```", solution.source, re.S)[1]
        exercise.source = f"@step\n{code}"
    config = helpers.Config((16, 5), "relu", "squared", epochs=5, patience=2, seed=202700012345)
    words = words_after_running(notebook, folder, f"CONFIG = helpers.{config}")
    assert words.count(": right.") == 12 + 4
    assert "Trained with my_backward" in words
    assert "The trained network is 4-16-5-3" in words


def test_running_all_cells_a_second_time_changes_no_output(notebook, folder):
    notebook.cells += deepcopy(notebook.cells)
    lines = words_after_running(notebook, folder, "").splitlines()
    assert lines[: len(lines) // 2] == lines[len(lines) // 2 :]


def test_every_chapter_follows_another_table(notebook, folder):
    rng = np.random.default_rng(0)
    grade = np.repeat(["好", "<b>$x$_1|#"], [45, 15])
    table = pd.DataFrame({"重量": rng.normal(size=60) + 2 * (grade == "好"), "same": 0.1})
    table = table.assign(colour=rng.choice(["red", "blue", ""], 60), label=grade)
    table.loc[::9, "重量"] = np.nan
    table.to_csv(folder / "mine.csv", index=False)
    words = words_after_running(notebook, folder, "DATA = 'mine.csv'\nCONFIG = helpers.Config(())")
    assert "commonest training class would score 75.0%" in words
    assert not re.search(r"setosa|petal|iris|\bnan\b", words.replace("[nan nan]", ""), re.I)


def test_the_live_figures_in_jupyterlab(folder, jupyterlab, write_notebook):
    write_notebook(
        folder / "live.ipynb",
        """
        %% code
        import bplab, helpers
        from bplab.show import live
        table = bplab.read_table("iris.csv")
        model = helpers.fit(table.X, table.y)
        live.epoch_slider(model)
        %% code
        live.tracer(helpers, model.params, *model.training, model.encoder.names, model.classes)
        %% code
        from bplab.show.playground import playground
        playground(helpers, table.X, table.y, helpers.Config(scaling="zscore", lr=1, epochs=500))
        """,
    )
    page = jupyterlab(folder / "live.ipynb")
    page.set_viewport_size({"width": 1300, "height": 2400})
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    slider, tracer, playground = (page.locator(".jp-OutputArea").nth(n) for n in range(3))
    playground.get_by_text("finds no fault").wait_for()

    def redrawn(box, action):
        before = box.locator("img").get_attribute("src")
        action()
        box.locator(f"img:not([src='{before}'])").wait_for()

    def type_in_slider(box, value):
        box.locator(".widget-readout").fill(value)
        box.locator(".widget-readout").press("Enter")

    redrawn(slider, lambda: type_in_slider(slider, "0"))
    slider.get_by_text("training accuracy 33%").wait_for()
    redrawn(tracer, lambda: type_in_slider(tracer, "149"))
    tracer.get_by_text("row 149 belongs to the class virginica").wait_for()
    assert tracer.locator("option").count() == 67
    redrawn(tracer, lambda: tracer.get_by_label("parameter").select_option("b1[3]"))
    redrawn(playground, lambda: playground.get_by_label("start").select_option("zeros"))
    playground.get_by_text("Symmetric:").wait_for()
    redrawn(playground, playground.locator(".widget-play button").first.click)
    playground.get_by_text(re.compile("The playground at epoch [1-9]0[.]")).wait_for()
    assert page.locator(".jp-RenderedText[data-mime-type$='stderr']").count() == 0


def test_a_users_words_stay_words_in_jupyterlab(tmp_path, jupyterlab, write_notebook):
    write_notebook(
        tmp_path / "words.ipynb",
        """
        %% code
        import pandas as pd
        from IPython.display import Markdown, display
        from bplab.show.display import say, tabulate
        name = "<b>$x$_1|#"
        display(say(name), tabulate(pd.DataFrame({name: [name]}), name), Markdown("$y$"))
        """,
    )
    page = jupyterlab(tmp_path / "words.ipynb")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.locator(".jp-RenderedMarkdown mjx-container").wait_for()  # so MathJax has had its turn
    assert page.locator(".jp-OutputArea").get_by_text("<b>$x$_1|#", exact=True).count() == 4
