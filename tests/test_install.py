"""The README's install, in a folder with a Chinese name and under a GBK locale."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import nbformat
import pytest

from bplab.notebooks.editions import WORKBOOK

CHECKOUT = Path(__file__).parent.parent
README = (CHECKOUT / "README.md").read_text(encoding="utf-8")
INSTALLS = re.findall(r"pip install -r requirements\.txt (.+?) &&", README)
NOTEBOOK = '''
    %% markdown
    # 实验报告
    误差是 $\\delta = a - y$。
    %% code
    import bplab, helpers
    from bplab.notebooks import session
    from bplab.training import cores
    session.start("helpers")
    %% code
    with open("helpers.py", "a", encoding="utf-8") as file:
        file.write('def softplus(z):\\n    """平滑的整流"""\\n    return np.logaddexp(0, z)\\n')
        file.write('ACTIVATIONS["平滑"] = (softplus, lambda a: 1 - np.exp(-a))\\n')
    %% code
    cores.WORTH_SHARING = 0
    table = bplab.read_table("iris.csv")
    config = helpers.Config(activation="平滑", epochs=2)
    runs = helpers.sweep(table.X, table.y, config, repeats=1, lr=[0.1, 1])
    print(helpers.softplus.__doc__, len(runs))
    '''
IN_WORKERS = """
import bplab, helpers, psutil
from bplab.training import cores
cores.WORTH_SHARING, cores.workers = 0, lambda: 2
table = bplab.read_table("iris.csv")
runs = helpers.sweep(table.X, table.y, helpers.Config(epochs=2), repeats=1, lr=[0.1, 1])
print(len(runs), len(psutil.Process().children()) >= 2)
"""


@pytest.fixture(scope="module")
def gbk(tmp_path_factory):
    """The environment variables of a computer whose files and file names are in GBK."""
    if not Path("/usr/share/i18n/locales/zh_CN").exists():
        pytest.skip("glibc's locale sources are not installed")
    locales = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "zh_CN", "-f", "GBK", locales / "zh_CN.GBK"], check=True)
    ours = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return ours | {"LOCPATH": str(locales), "LC_ALL": "zh_CN.GBK", "PYTHONUTF8": "0"}


@pytest.fixture(scope="module")
def download(tmp_path_factory, gbk):
    folder = tmp_path_factory.mktemp("download") / os.fsdecode("实验一".encode("gbk"))
    shutil.copytree(CHECKOUT / "bplab", folder / "bplab")
    for name in (*WORKBOOK, "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, folder)
    venv = [sys.executable, "-m", "venv", "--without-pip", ".venv"]
    subprocess.run(venv, cwd=folder, env=gbk, check=True)
    # Lending this environment's libraries saves the network and a minute.
    [libraries] = folder.glob(".venv/lib/*/site-packages")
    (libraries / "lent.pth").write_text(sysconfig.get_path("purelib"), encoding="gbk")
    return folder


@pytest.fixture(scope="module")
def python(download, gbk):
    """Run the download's Python in its folder, on installed code alone as `bplab` does."""

    def run(*arguments):
        command = [".venv/bin/python", "-P", *arguments]
        return subprocess.check_output(command, cwd=download, env=gbk, encoding="gbk").strip()

    install(run)
    return run


def install(python):
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    python("-m", "pip", "install", *offline, *INSTALLS[0].split())


def test_every_line_of_the_readme_installs_alike():
    assert len(INSTALLS) == 4 and len(set(INSTALLS)) == 1


def test_pip_can_read_the_requirements_in_any_locale():
    assert all(path.read_bytes().isascii() for path in CHECKOUT.glob("requirements*.txt"))


def test_python_starts_and_finds_the_installed_copy(python):
    said = python("-c", "import bplab, locale; print(locale.getencoding(), bplab.__file__)")
    assert said.startswith("GBK ") and "/实验一/.venv/" in said


def test_installing_again_takes_in_an_edit(python, download):
    (download / "bplab/added.py").write_text("print('added')")
    install(python)
    assert python("-m", "bplab.added") == "added"


def test_new_is_clean_after_work_in_the_download(python, download):
    with (download / "helpers.py").open("a", encoding="utf-8") as file:
        file.write("# 我的笔记\n")
    try:
        python("-m", "bplab", "new", "clean")
    finally:
        shutil.copy(CHECKOUT / "helpers.py", download)
    assert (download / "clean/helpers.py").read_bytes() == (CHECKOUT / "helpers.py").read_bytes()
    made, shipped = (nbformat.read(f / WORKBOOK[0], 4) for f in (download / "clean", CHECKOUT))
    assert [cell.source for cell in made.cells] == [cell.source for cell in shipped.cells]


def test_an_edit_in_chinese_reaches_a_sweep_and_the_report(
    python, download, write_notebook, report_text
):
    python("-m", "bplab", "new", "lab")
    write_notebook(download / "lab/mine.ipynb", NOTEBOOK)
    python("-m", "bplab", "report", "lab/mine.ipynb")
    for suffix in ("html", "pdf", "docx"):
        text = report_text(download / f"lab/exports/mine.{suffix}").replace(" ", "")
        assert "实验报告" in text and "平滑的整流10" in text and "Warning" not in text


def test_workers_start_in_the_folder_from_an_environment_elsewhere(download, gbk):
    command = [sys.executable, "-c", IN_WORKERS]
    done = subprocess.run(command, cwd=download, env=gbk, capture_output=True)
    assert (done.stdout, done.stderr) == (b"10 True\n", b"")
