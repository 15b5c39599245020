"""The file of marks: what a spreadsheet makes of it, and that none are lost."""

import csv
import shutil
import subprocess

import pandas as pd
import pytest

from bplab.classroom import sheet, together
from bplab.cli import main

RISKY = ["=1+1", "+86", "-A1", "@x", "007", "202301012345678901", "1E5", "3-4", "TRUE", "MAR1"]
PLAIN = ["张三", "2023010123", "S2023-01", 'Li, "Wei"', "May"]
ROWS = [{"name": name, "steps_right": 12} for name in RISKY + PLAIN]


def test_a_program_reads_each_name_back(tmp_path):
    with sheet.save(ROWS, tmp_path / "m.csv").open(encoding="utf-8-sig", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    assert names == [f"\t{name}" for name in RISKY] + PLAIN
    assert (tmp_path / "m.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.skipif(not shutil.which("localc"), reason="LibreOffice Calc is not installed")
def test_a_spreadsheet_shows_each_name_as_typed(tmp_path):
    sheet.save(ROWS, tmp_path / "m.csv")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    utf8_and_special_numbers = "--infilter=CSV:44,34,76,1,,0,false,true"
    command = ["localc", profile, "--headless", utf8_and_special_numbers, "--convert-to", "xlsx"]
    subprocess.run([*command, "m.csv"], cwd=tmp_path, check=True, capture_output=True)
    shown = pd.read_excel(tmp_path / "m.xlsx", engine="calamine", dtype=object)
    assert [str(name).strip() for name in shown["name"]] == RISKY + PLAIN
    assert set(shown["steps_right"]) == {12}


@pytest.mark.parametrize("name", ["absent/m.csv", "folder", "open.csv"])
def test_an_unwritable_file_is_found_out_first(tmp_path, monkeypatch, capsys, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / ".~lock.open.csv#").touch()
    monkeypatch.setattr(together, "each", lambda *_: pytest.fail("the class was run"))
    assert main(["verify", str(tmp_path), "--csv", str(tmp_path / name)]) == 1
    assert "cannot be written" in capsys.readouterr().err


def test_neither_the_new_marks_nor_the_old_are_lost(tmp_path):
    path = tmp_path / "m.csv"
    path.write_bytes(b"typed in by the instructor")
    assert sheet.save(ROWS, path) == path
    assert (tmp_path / "m-old-1.csv").read_bytes() == b"typed in by the instructor"
    (tmp_path / ".~lock.m.csv#").touch()
    assert sheet.save(ROWS, path) == tmp_path / "m-new-1.csv"
    assert (tmp_path / "m-new-1.csv").read_bytes() == path.read_bytes()
