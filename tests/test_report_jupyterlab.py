"""The buttons and the export menu, clicked in JupyterLab."""

import subprocess
import sys

import nbformat

from bplab.notebooks.run import execute

NOTEBOOK = """
%% code hide-code
RATE = 1
%% code hide-code
import helpers
print("rate", RATE, "depth", helpers.DEPTH)
%% code screen-only
from bplab.report.buttons import export_buttons
export_buttons()
"""


def test_the_buttons_pass_nbval_and_write_nothing(tmp_path, write_notebook):
    path = tmp_path / "lab.ipynb"
    notebook = write_notebook(path, NOTEBOOK)
    del notebook.cells[:2]
    nbformat.write(execute(notebook, tmp_path), path)
    command = ["-m", "pytest", "--nbval", "--nbval-current-env", "-p", "no:cacheprovider"]
    subprocess.run([sys.executable, *command], cwd=tmp_path, check=True)
    assert list(tmp_path.iterdir()) == [path]


def test_buttons_and_menu_export_what_is_on_screen(
    tmp_path, write_notebook, jupyterlab, report_text
):
    path = tmp_path / "my lab" / "张三 lab.ipynb"
    write_notebook(path, NOTEBOOK)
    path.with_name("helpers.py").write_text("DEPTH = 1", encoding="utf-8")
    page = jupyterlab(path)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    def run(command, name):
        page.evaluate(f"jupyterapp.commands.execute('{command}', {{path: '{name}'}}).then(() => 0)")

    def type_without_saving(editor, code):
        page.locator(f"{editor} .cm-content").first.fill(code)

    def download(target):
        with page.expect_download() as started:
            target.click()
        file = started.value
        file.save_as(saved := tmp_path / file.suggested_filename)
        assert saved.read_bytes() == (path.parent / "exports" / saved.name).read_bytes()
        return saved.name, report_text(saved)

    def menu_entry(label):
        page.get_by_role("menuitem", name="File", exact=True).click()
        page.get_by_text("Save and Export Notebook As").click()
        return page.locator(".lm-Menu").get_by_text(label, exact=True)

    run("docmanager:open", "helpers.py")
    type_without_saving(".jp-FileEditor", "DEPTH = 22")
    run("docmanager:open", path.name)
    for rate, (label, suffix) in enumerate([("PDF", "pdf"), ("Word", "docx"), ("HTML", "html")]):
        type_without_saving(".jp-Notebook", f"RATE = 1{rate}")
        name, text = download(page.get_by_role("button", name=f"Export {label} report"))
        assert name == f"张三 lab.{suffix}" and f"rate 1{rate} depth 22" in text
        type_without_saving(".jp-Notebook", f"RATE = 2{rate}")
        name, text = download(menu_entry(f"Report_{suffix}"))
        assert name == f"张三 lab.{suffix}" and f"rate 2{rate} depth 22" in text

    def page_from(label):
        with page.context.expect_page() as tab:
            page.get_by_role("button", name=f"Export {label} report").click()
        return tab.value

    (edited := path.parent / "exports/张三 lab.docx").write_bytes(b"edited")
    type_without_saving(
        ".jp-Notebook", "RATE = 3; display({'text/markdown': '![](gone.png)'}, raw=1)"
    )
    downloads = []
    page.context.on("page", lambda tab: tab.on("download", lambda file: downloads.append(file)))
    tab = page_from("Word")
    said = tab.inner_text("body")
    assert "张三 lab.docx has been edited" in said and "gone.png is left out" in said
    file = downloads[0] if downloads else tab.wait_for_event("download")
    file.save_as(saved := tmp_path / file.suggested_filename)
    assert saved.name == "张三 lab (2).docx" and "rate 3 depth 22" in report_text(saved)
    assert edited.read_bytes() == b"edited"

    type_without_saving(".jp-Notebook", "RATE = 1\nRATE = '<b>' / 0")
    said = page_from("PDF").inner_text("body")
    assert 'Cell 1 ("RATE = 1") failed. TypeError' in said and "500" not in said
    assert "At line 2: RATE = '<b>' / 0" in said and "export again" in said


def test_a_server_without_the_exporters_gets_a_hint(tmp_path, write_notebook, jupyterlab):
    path = tmp_path / "lab.ipynb"
    notebook = write_notebook(path, NOTEBOOK)
    del notebook.cells[:2]
    nbformat.write(execute(notebook, tmp_path), path)
    page = jupyterlab(path)
    hint = page.get_by_text("This editor cannot export the report")
    page.get_by_role("button", name="Export PDF report").wait_for()
    assert not hint.is_visible()  # a stored output is not trusted to ask the server
    # What the server of another environment answers: nbconvert's own formats only.
    formats = {"html": {"output_mimetype": "text/html"}}
    page.route("**/api/nbconvert", lambda route: route.fulfill(json=formats))
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    hint.wait_for(state="visible")
    assert page.get_by_role("button", name="Export PDF report").count() == 0
