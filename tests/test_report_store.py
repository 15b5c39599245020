"""Saving a report loses nothing of the student's."""

from pathlib import Path

from bplab.report.render import Report
from bplab.report.store import save


def export(folder, content, formats=("pdf", "docx"), figures=2):
    report = Report("lab", dict.fromkeys(formats, content), [content] * figures, [])
    return "\n".join(save(report, folder))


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


def test_a_file_that_is_open_in_word_is_kept(tmp_path, monkeypatch):
    export(tmp_path, b"old", figures=0)
    replace = Path.replace

    def as_on_windows(path, target):
        if target.name == "lab.docx":
            raise PermissionError
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    assert "lab.docx is open in another program" in export(tmp_path, b"new", figures=0)
    assert files(tmp_path) == {"lab.docx": b"old", "lab (2).docx": b"new", "lab.pdf": b"new"}


def test_a_format_left_behind_is_pointed_out(tmp_path):
    export(tmp_path, b"old")
    assert "lab.docx is from an earlier export" in export(tmp_path, b"new", formats=["pdf"])
