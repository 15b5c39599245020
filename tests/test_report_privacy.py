"""This computer's folders are hidden, and nothing else is touched."""

import sys
import tempfile
from pathlib import Path, PureWindowsPath

import pytest

from bplab.report.privacy import path_hider


class OnWindows(PureWindowsPath):
    def absolute(self):
        return self

    resolve = absolute


@pytest.fixture(autouse=True)
def short_home(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/root"))


@pytest.mark.parametrize("code", [False, True])
@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        (r"C:\Users\Li Ming\lab\helpers.py:3: Warning", r"…\helpers.py:3: Warning"),
        (r"'c:\\users\\li ming\\wine.csv'", r"'…\\wine.csv'"),
        ("C:/Users/Li Ming/wine.csv", "…/wine.csv"),
        ("见/home/ming/lab/a.csv和/home/ming/b.csv", "见…/a.csv和…/b.csv"),
        ("在/home/ming中", "在…中"),
        (r'print("in\n/home/ming/a.csv")', r'print("in\n…/a.csv")'),
        ('open("/root/a.csv")', 'open("…/a.csv")'),
        (f"{sys.prefix}/lib/pandas/frame.py", "…/frame.py"),
    ],
)
def test_our_folders_are_cut_down(text, hidden, code):
    folders = OnWindows(r"C:\Users\Li Ming"), Path("/home/ming")
    assert path_hider(*folders, code=code)(text) == hidden


@pytest.mark.parametrize("code", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "a.T @ delta /m, delta.sum(0)/a.shape[0]",
        "x /= n/np.sqrt(2)",
        "(a)/root/c.sum() + a / b / c.sum() + a /n/ m",
        "train/validation/test.",
        "https://example.org/home/ming/b.html",
        r'print(f"W:\n{W.shape}\n")',
        "data/wine.csv and 训练/验证/测试.csv",
        r"/home/mingming/a.csv, /srv/data/wine.csv, D:\课程\wine.csv",
    ],
)
def test_everything_else_is_left_alone(text, code):
    assert path_hider(Path("/home/ming"), code=code)(text) == text


def test_a_division_is_no_folder(monkeypatch):
    monkeypatch.setattr(tempfile, "gettempdir", lambda: "/tmp")
    typed = "x = y /tmp + z /root/n.sum()"
    assert path_hider(code=True)(typed) == typed
    assert path_hider()("saved in /root/a.csv") == "saved in …/a.csv"
