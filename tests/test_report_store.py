"""Saving a report loses nothing of the student's."""

import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from bplab.cli import main
from bplab.report.render import Report
from bplab.report.store import save


def export(folder, content, *whose, formats=("pdf", "docx"), figures=2):
    report = Report("lab", dict.fromkeys(formats, content), [content] * figures, [])
    return "\n".join(save(report, folder, *whose).lines())


def files(folder):
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.name: path.read_bytes() for path in found}


def test_an_export_replaces_the_last_one_and_its_figures(tmp_path):
    export(tmp_path, b"old")
    export(tmp_path, b"new", figures=1)
    assert files(tmp_path) == dict.fromkeys(["lab.pdf", "lab.docx", "lab_figure_01.png"], b"new")


def test_edited_files_are_kept(tmp_path):
    export(tmp_path, b"old")
    (tmp_path / "lab.docx").write_bytes(b"edited")
    (tmp_path / "figures/lab_figure_02.png").write_bytes(b"drawn on")
    for content in (b"newer", b"newest"):
        said = export(tmp_path, content, figures=0)
        assert files(tmp_path) == {
            "lab.docx": b"edited",
            "lab (2).docx": content,
            "lab.pdf": content,
            "lab_figure_02.png": b"drawn on",
        }
        assert "lab.docx has been edited" in said and "The new one is lab (2).docx" in said


def test_a_file_from_elsewhere_is_kept(tmp_path):
    (tmp_path / "lab.pdf").write_bytes(b"mine")
    export(tmp_path, b"new", formats=["pdf"], figures=0)
    assert files(tmp_path) == {"lab.pdf": b"mine", "lab (2).pdf": b"new"}


@contextmanager
def locked(file, monkeypatch, readable):
    """Hold a file as Word does. Only Windows enforces that: elsewhere we stage its refusals."""
    real_open, real_replace = Path.open, Path.replace

    def refusing_open(path, mode="r", *arguments, **options):
        if path == file and not (readable and mode == "rb"):
            raise PermissionError(13, "Permission denied")
        return real_open(path, mode, *arguments, **options)

    def refusing_replace(path, target):
        if target == file:
            raise PermissionError(13, "Access is denied")
        return real_replace(path, target)

    with file.open("rb"), monkeypatch.context() as patch:
        if sys.platform != "win32":
            patch.setattr(Path, "open", refusing_open)
            patch.setattr(Path, "replace", refusing_replace)
        yield


@pytest.mark.parametrize("readable", [True, False])
def test_a_file_that_is_open_in_word_is_kept(tmp_path, monkeypatch, readable):
    export(tmp_path, b"old", figures=0)
    with locked(tmp_path / "lab.docx", monkeypatch, readable):
        assert "lab.docx is open in another program" in export(tmp_path, b"new", figures=0)
    assert files(tmp_path) == {"lab.docx": b"old", "lab (2).docx": b"new", "lab.pdf": b"new"}
    assert "lab (2).docx is from an earlier export" in export(tmp_path, b"newest", figures=0)
    assert files(tmp_path)["lab.docx"] == b"newest"


def test_the_command_goes_on_past_a_locked_file(
    tmp_path, monkeypatch, write_notebook, report_text, capsys
):
    write_notebook(tmp_path / "lab.ipynb", "%% markdown\nFirst")
    assert main(["report", str(tmp_path), "--to", "docx"]) == 0
    write_notebook(tmp_path / "lab.ipynb", "%% markdown\nSecond")
    with locked(tmp_path / "exports/lab.docx", monkeypatch, readable=False):
        assert main(["report", str(tmp_path), "--to", "docx"]) == 0
    assert "is open in another program" in capsys.readouterr().out
    assert "First" in report_text(tmp_path / "exports/lab.docx")
    assert "Second" in report_text(tmp_path / "exports/lab (2).docx")


def test_another_author_gets_other_names_for_figures_too(tmp_path):
    export(tmp_path, b"ann", "Ann", "a", formats=["pdf"], figures=2)
    assert "this one is lab (b)" in export(tmp_path, b"bo", "Bo", "b", formats=["pdf"], figures=1)
    export(tmp_path, b"ann again", "Ann", "a", formats=["pdf"], figures=1)
    assert files(tmp_path) == {
        "lab.pdf": b"ann again",
        "lab_figure_01.png": b"ann again",
        "lab (b).pdf": b"bo",
        "lab (b)_figure_01.png": b"bo",
    }


def test_a_format_left_behind_is_pointed_out(tmp_path):
    export(tmp_path, b"old")
    assert "lab.docx is from an earlier export" in export(tmp_path, b"new", formats=["pdf"])
