"""`session.start`: saved edits reach the next cell, and no cell runs on from a failure."""

import os
import sys

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat.v4 import new_code_cell, new_notebook

from bplab.notebooks import work
from bplab.notebooks.session import start

FIRST = "from bplab.notebooks.session import start\nstart('helpers')\nimport helpers"
HELPERS = """
from dataclasses import dataclass
ACTIVATIONS = {"tanh": 1}
@dataclass(frozen=True)
class Config:
    lr: float = 0.1
def step(config):
    return config.lr
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("session")


@pytest.fixture(scope="module")
def send(folder):
    """Run code in a kernel, with a request's metadata, and return what the cell shows."""
    (folder / "helpers.py").write_text(HELPERS)
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    environment = os.environ | {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    manager.start_kernel(cwd=str(folder), env=environment)
    client = manager.client()
    client.start_channels()
    client.wait_for_ready()

    def run(code, metadata=None):
        asked = {"code": code, "silent": False}
        request = client.session.msg("execute_request", asked, metadata=metadata)
        client.shell_channel.send(request)
        shown = []
        while True:
            message = client.get_iopub_msg(timeout=120)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            if content.get("execution_state") == "idle":
                return "".join(shown).strip()
            shown += [content.get("text", ""), *content.get("traceback", [])]

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def lesson(send, folder):
    """Run the lesson's cell at a place, as JupyterLab asks for it."""

    def run(place, code, cell_id=None):
        stamp = {"id": str(place), "place": place}
        return send(code, {"cellId": cell_id or str(place), work.KEY: stamp})

    (folder / "helpers.py").write_text(HELPERS)
    assert run(0, FIRST) == ""
    return run


def test_an_edit_reaches_new_objects_and_those_already_held(lesson, folder):
    lesson(1, "from dataclasses import replace\nCONFIG, held = helpers.Config(), helpers.step")
    edited = HELPERS.replace("0.1", '0.5\n    decay: int = 3\n    """学习率"""')
    edited = edited.replace("config.lr", "config.decay") + 'ACTIVATIONS["elu"] = 2'
    (folder / "helpers.py").write_text(edited, encoding="utf-8")
    assert lesson(2, "print(helpers.Config().lr, *helpers.ACTIVATIONS)") == "0.5 tanh elu"
    assert lesson(3, "print(held(CONFIG), replace(CONFIG, decay=4))") == "3 Config(lr=0.1, decay=4)"
    assert lesson(4, "import pickle; print(pickle.loads(pickle.dumps(CONFIG)) == CONFIG)") == "True"


def test_an_imported_class_follows_and_a_deleted_function_goes(lesson, folder):
    lesson(1, "from helpers import Config")
    (folder / "helpers.py").write_text(HELPERS.replace("0.1", "0.6").replace("step", "move"))
    assert lesson(2, "print(Config().lr, hasattr(helpers, 'step'))") == "0.6 False"


def test_edits_of_one_size_in_one_second(lesson, folder):
    for lr in ("0.2", "0.3", "0.4"):
        (folder / "helpers.py").write_text(HELPERS.replace("0.1", lr))
        os.utime(folder / "helpers.py", (1e9, 1e9))
        assert lesson(1, "print(helpers.Config().lr)") == lr


@pytest.mark.parametrize(("slip", "error"), [("def f(:", "SyntaxError"), ("nope", "NameError")])
def test_a_broken_module_stops_every_cell_until_it_is_mended(lesson, send, folder, slip, error):
    (folder / "helpers.py").write_text(HELPERS.replace("0.1", "0.7") + slip)
    for shown in (lesson(1, "print(6 * 7)"), send("print(6 * 7)")):
        assert error in shown and 'helpers.py", line 9' in shown and "42" not in shown
    (folder / "helpers.py").write_text(HELPERS)
    assert lesson(1, "print(helpers.Config().lr)") == "0.1"


@pytest.mark.parametrize("failing", ["rows = int('typo')", "rows = (typo", "assert not 'typo'"])
def test_cells_below_a_failure_show_its_cause_until_it_is_mended(lesson, failing):
    lesson(2, "rows = 150")
    lesson(2, failing)
    assert lesson(1, "print('above')") == "above"
    shown = lesson(3, "print(rows)")
    assert failing in shown and "150" not in shown
    lesson(2, "rows = 90")
    assert lesson(3, "print(rows)") == "90"


def test_a_cell_run_too_early_locks_nothing_that_it_needs(lesson):
    assert "NameError" in lesson(5, "print(late)")
    lesson(4, "late = 1")
    assert lesson(5, "print(late)") == lesson(6, "print(late)") == "1"


def test_a_new_run_forgets_a_failed_cell_that_was_deleted(lesson):
    lesson(1, "1 / 0")
    assert lesson(0, FIRST) == ""
    assert lesson(2, "print(2)") == "2"


def test_the_students_own_cells_lock_nothing(lesson, send):
    send("1 / 0", {"cellId": "scratch"})
    lesson(1, "1 / 0", cell_id="pasted")
    assert lesson(2, "print(2)") == "2"


def test_the_students_cell_below_a_failure_runs_only_when_asked_again(lesson, send):
    lesson(2, "1 / 0")
    assert "ZeroDivisionError" in send("print(7)", {"cellId": "mine"})
    assert send("print(7)", {"cellId": "mine"}) == "7"
    lesson(1, "pass")
    assert send("print(8)", {"cellId": "between"}) == "8"


def test_without_metadata_as_in_other_programs_an_error_locks_nothing(lesson, send):
    send("1 / 0")
    assert send("print(2)") == "2"


def test_outside_a_notebook_it_does_nothing(capsys):
    start(sys)
    assert capsys.readouterr() == ("", "")


def test_run_all_in_jupyterlab(jupyterlab, tmp_path):
    read = "rows = open(open('which').read()).read()"
    cells = [FIRST, read, *["print(rows)"] * 60]
    notebook = new_notebook(cells=[new_code_cell(source) for source in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    work.stamp(notebook)
    notebook.cells.insert(30, new_code_cell("import time; time.sleep(wait)"))  # a NameError
    nbformat.write(notebook, tmp_path / "lab.ipynb")
    (tmp_path / "good.csv").write_text("150 rows")
    page = jupyterlab(tmp_path / "lab.ipynb")
    model = "jupyterapp.shell.currentWidget.content.model"

    def run_all(helpers, name, at_the_bottom):
        (tmp_path / "helpers.py").write_text(helpers)
        (tmp_path / "which").write_text(name)
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        last = page.locator(".jp-Cell[data-windowed-list-index='62']")
        last.get_by_text(at_the_bottom).wait_for()
        return str([cell["outputs"] for cell in page.evaluate(f"{model}.toJSON().cells")])

    run_all("def f(:", "good.csv", "SyntaxError")
    assert run_all(HELPERS, "good.csv", "150 rows").count("150 rows") == 60
    assert "150 rows" not in run_all(HELPERS, "typo.csv", "typo.csv")
    assert "typo.csv" not in run_all(HELPERS, "good.csv", "150 rows")

    # An interrupt still ends the run, even in a cell of the student's.
    page.evaluate(f"{model}.cells.get(30).sharedModel.setSource('print(6 * 7)\\nwhile True: pass')")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    page.wait_for_function(f"JSON.stringify({model}.cells.get(30).outputs.toJSON()).includes('42')")
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    page.wait_for_function(f"{model}.cells.get(62).executionState == 'idle'")
    assert page.evaluate(f"{model}.cells.get(62).outputs.length") == 0


def test_a_cell_that_may_fail_stops_nothing(lesson, send):
    request = {"cellId": "1", work.KEY: {"id": "1", "place": 1}, "tags": ["raises-exception"]}
    assert "ZeroDivisionError" in send("1 / 0", request)
    assert lesson(2, "print('on')") == "on"
