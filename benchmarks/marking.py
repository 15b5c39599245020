"""How long a class takes to mark, and how well copies are told from honest work."""

import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import joblib
import nbformat
import pandas as pd

from benchmarks.timing import ROOT, Row, seconds
from bplab import seed_from
from bplab.classroom import prose
from bplab.classroom.likeness import Work, alike
from bplab.notebooks import editions, marked
from bplab.notebooks.files import NOTEBOOK, read, tags
from bplab.notebooks.run import execute

CLASS, MINUTES, FOLDERS = 120, 10, 8
# Eight model-written discussions of the same three questions, in each language.
_blocks = Path(__file__).with_name("discussions.txt").read_text(encoding="utf-8").split("\n\n")
DISCUSSIONS = dict(zip(["English", "Chinese"], map(str.splitlines, _blocks)))


def measure() -> Iterator[Row]:
    yield _marking()
    for language, texts in DISCUSSIONS.items():
        pairs = list(combinations(texts, 2))
        alarms = sum(are_alike(*pair) for pair in pairs)
        yield f"{language}: honest pairs flagged", "0", f"{alarms} of {len(pairs)}", not alarms
        for share in (0.1, 0.2, 0.3):
            copies = [(text, reworded(text, share, seed)) for text in texts for seed in range(10)]
            missed = sum(not are_alike(*pair) for pair in copies)
            goal, met = ("0", not missed) if share == 0.1 else ("", None)
            work = f"{language}: copies missed, {share:.0%} of the words changed"
            yield work, goal, f"{missed} of {len(copies)}", met
    texts = DISCUSSIONS["Chinese"]
    class_ = [_work(*(reworded(text, 0.5, seed) for text in texts)) for seed in range(CLASS)]
    [ours] = seconds(partial(alike, class_), rounds=1)
    yield f"Compare {CLASS} students, of 1,000 characters each", "", f"{ours:.1f} s", None


def are_alike(one: str, other: str) -> bool:
    return bool(alike([_work(one), _work(other)])[0])


def reworded(text: str, share: float, seed: int) -> str:
    """With so many of its words replaced. Two Chinese characters count as a word."""
    rng, words = random.Random(seed), re.findall(r"[\u4e00-\u9fff]{1,2}|[!-~]+ ?|.", text)
    for place in rng.sample(range(len(words)), round(share * len(words))):
        other = "".join(chr(rng.randrange(0x4E00, 0x9FFF)) for _ in words[place])
        words[place] = f"word{rng.randrange(999)} " if words[place].isascii() else other
    return "".join(words)


def hand_in(folder: Path, number: str, discussion: str) -> None:
    """An eight-chapter worksheet, with every answer right, run from the top and saved."""
    editions.new(folder, worksheet=True, chapters=8)
    notebook = read(folder / NOTEBOOK)
    book = {cell.id: cell.source for cell in read(ROOT / NOTEBOOK).cells}
    for cell in notebook.cells:
        if "step" in tags(cell):
            cell.source = book[cell.id]
        elif cell.id in marked.BY_HAND:
            answer = marked.unit(cell.id, seed_from(number)).answer
            cell.source = cell.source.replace("...", f"{answer:.4f}")
        elif cell.id == "50053d6d":
            cell.source += f"\n\n{discussion}"
        cell.source = cell.source.replace('STUDENT_NUMBER = ""', f'STUDENT_NUMBER = "{number}"')
    ran = execute(notebook, folder)
    (folder / NOTEBOOK).write_bytes(nbformat.writes(ran).encode())


def _marking() -> Row:
    with tempfile.TemporaryDirectory() as name:
        for n in range(FOLDERS):
            hand_in(Path(name, "class", str(n)), f"2027{n:04}", DISCUSSIONS["English"][n])
        start = "import sys; from bplab.cli import main; sys.exit(main())"
        command = [sys.executable, "-c", start, "verify", "class", "--csv", "marks.csv"]
        run = partial(subprocess.run, command, cwd=name, capture_output=True, check=True)
        [ours] = seconds(run, rounds=1)
        marks = pd.read_csv(Path(name, "marks.csv"))
    assert (marks.steps_right == marks.steps_total).all() and marks.same_as.isna().all()
    minutes = ours * CLASS / FOLDERS / 60
    work = f"Mark {CLASS} eight-chapter worksheets on {joblib.cpu_count()} cores"
    measured = f"{minutes:.1f} min, scaled up from {FOLDERS} in {ours:.1f} s"
    return work, f"{MINUTES} min", measured, minutes <= MINUTES


def _work(*texts: str) -> Work:
    return Work([prose.tokens(text) for text in texts])
