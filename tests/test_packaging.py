"""From a built wheel, outside the checkout, to the three files of the real workbook."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import nbformat

CHECKOUT = Path(__file__).parent.parent


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True)


def test_wheel_then_new_then_report(tmp_path, report_text):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=CHECKOUT)
    [wheel] = tmp_path.glob("*.whl")
    top_level = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top_level if not name.endswith(".dist-info")} == {"bplab"}

    home = tmp_path / "environment"
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    pip = [sys.executable, "-m", "pip", "--python", home]
    run(*pip, "install", "--no-deps", "--no-index", wheel, cwd=tmp_path)
    # Lends the new environment this one's libraries, but not its link to the checkout.
    Path(paths["purelib"], "lent.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")

    bplab, lab = shutil.which("bplab", path=paths["scripts"]), tmp_path / "我的 lab"
    run(bplab, "new", lab.name, cwd=tmp_path)
    run(bplab, "report", cwd=lab)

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
