"""Fixtures for writing small notebooks, reading reports back and driving JupyterLab."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from textwrap import dedent
from urllib.parse import quote

import docx
import nbformat
import pytest
from bs4 import BeautifulSoup
from hatchling.builders.wheel import WheelBuilder
from pypdf import PdfReader

from bplab.notebooks import work

CHECKOUT = Path(__file__).parent.parent
EXTENSION = CHECKOUT / "bplab/report/templates/server.json"

LAB_OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ip=127.0.0.1",
    "--port=0",
    # These three would otherwise go to the network.
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=",
    "--LabApp.extension_manager=readonly",
]


@pytest.fixture(scope="session", autouse=True)
def wheel(tmp_path_factory):
    """The checkout as it stands, which every process that a test starts imports as `bplab`.

    The installed copy may be older. The checkout itself on the path would hide a test's helpers.py.
    """
    folder = tmp_path_factory.mktemp("wheel")
    [built] = WheelBuilder(str(CHECKOUT)).build(directory=str(folder), versions=["standard"])
    shutil.unpack_archive(built, folder / "unpacked", "zip")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder / "unpacked"), prepend=os.pathsep)
        yield Path(built)


@pytest.fixture(scope="session")
def write_notebook():
    """Write a notebook from text in which each cell starts with `%% code|markdown [tags]`.

    With `lesson=True` the cells are stamped as the workbook's own.
    """

    def write(path, text, lesson=False):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        for cell in ("\n" + dedent(text)).split("\n%% ")[1:]:
            first_line, _, source = cell.partition("\n")
            kind, *tags = first_line.split()
            new_cell = getattr(nbformat.v4, f"new_{kind}_cell")
            notebook.cells.append(new_cell(source.strip(), metadata={"tags": tags}))
        if lesson:
            work.stamp(notebook)
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
        return notebook

    return write


@pytest.fixture(scope="session")
def report_text():
    """The words of a report in any of its formats, with single spaces between them."""

    def read(path):
        if path.suffix == ".pdf":
            text = " ".join(page.extract_text() for page in PdfReader(path).pages)
        elif path.suffix == ".docx":
            paragraphs = docx.Document(path).element.xpath("//w:p")
            text = " ".join(paragraph.text for paragraph in paragraphs)
        else:
            page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
            text = page.body.get_text()
        return " ".join(text.split())

    return read


@pytest.fixture
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def jupyterlab(browser, tmp_path_factory):
    """`jupyterlab(path)` serves a notebook's folder and returns a page on it, its kernel idle.

    Run a command with `page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")`.
    """

    def open_notebook(path):
        home = tmp_path_factory.mktemp("jupyter")
        server = stack.enter_context(_serve(path.parent, home))
        page = stack.enter_context(browser.new_context()).new_page()
        page.set_default_timeout(90_000)
        page.goto(f"{server['url']}lab/tree/{quote(path.name)}?token={server['token']}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        return page

    with ExitStack() as stack:
        yield open_notebook


@contextmanager
def _serve(folder, home):
    """JupyterLab on loopback, with none of the user's own settings or kernels."""
    private = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    settings = home / "lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)  # the offer of news would cover a corner of the page
    (settings / "notification.jupyterlab-settings").write_bytes(b'{"fetchNews": "false"}')
    shutil.copyfile(EXTENSION, home / "jupyter_server_config.json")  # as installing does
    command = [sys.executable, "-m", "jupyterlab", *LAB_OPTIONS]
    with (home / "log").open("wb") as log:
        server = subprocess.Popen(
            command, cwd=folder, env=os.environ | private, stdout=log, stderr=log
        )
    try:
        for _ in range(900):
            if list(home.glob("jpserver-*-open.html")) or server.poll() is not None:
                break
            time.sleep(0.1)
        found = list(home.glob("jpserver-*.json"))
        assert found, (home / "log").read_text(encoding="utf-8", errors="replace")
        yield json.loads(found[0].read_bytes())
    finally:
        server.terminate()
        server.wait()
