"""From a built wheel, outside the checkout, to the three files of the real workbook."""

import ast
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat


def python(*arguments, cwd):
    return subprocess.check_output([sys.executable, *arguments], cwd=cwd).decode(errors="replace")


def test_the_wheel_installs_no_helpers_module(wheel):
    top_level = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top_level if not name.endswith((".dist-info", ".data"))} == {"bplab"}


def test_other_processes_import_that_wheel_whatever_is_installed(wheel, tmp_path):
    found = python("-c", "import bplab; print(ascii(bplab.__file__))", cwd=tmp_path)
    assert Path(ast.literal_eval(found)).is_relative_to(wheel.parent)


def test_wheel_then_new_then_report(tmp_path, report_text):
    lab = tmp_path / "我的 lab"
    python("-m", "bplab", "new", lab.name, cwd=tmp_path)
    python("-m", "bplab", "report", cwd=lab)

    cells = nbformat.read(lab / "iris_bp_lab.ipynb", 4).cells
    [summary] = [cell for cell in cells if "summary" in cell.metadata.get("tags", [])]
    stored = " ".join(output.data["text/plain"] for output in summary.outputs)
    accuracy = re.search(r"\d+\.\d%", stored)[0]
    figures = len(list((lab / "exports/figures").glob("*.png")))
    assert figures > 10
    for suffix in ("html", "pdf", "docx"):
        text = report_text(lab / f"exports/iris_bp_lab.{suffix}")
        assert accuracy in text.partition("Contents")[0]
        assert f"Figure {figures}." in text
        assert tmp_path.name not in text and "\\frac" not in text
