"""Tell whether a cell's stored output is what fresh runs of it give."""

import re
from collections import Counter
from collections.abc import Callable
from functools import reduce
from html import unescape
from operator import and_

from nbformat import NotebookNode

from bplab.notebooks.files import outputs

Lines = list[str]

FOLDER = "\ue000"  # stands for one of this computer's folders in a fresh output
TEXT = ("text/plain", "text/markdown", "text/latex", "text/html")
# Styles and attributes hold random ids.
HTML_MARKUP = re.compile(r"<(style|script)\b.*?</\1>|<[^>]*>", re.DOTALL)
PYTHON_WARNING = re.compile(r"^.+:\d+: \w*Warning: .*\n(  .*\n)?", re.MULTILINE)
DURATION = r"(?:[\d.e+]+ ?(?:[nuµμm]?s|min|h|d)\b ?)+"
# What IPython's %time and %timeit print, whose very words differ between computers.
TIMING = re.compile(
    rf"(?:CPU times:|Wall time:|Compiler +:|Parser +:)(?:,? (?:user |sys: |total: )?{DURATION})+"
    rf"|{DURATION}(?:±|\+-) {DURATION}per loop \(mean .{{1,2}} std\. dev\. of [\w, ]+ each\)"
    r"|The slowest run took [\d.]+ times longer than the fastest\. This could mean .* cached\."
)
SPELLINGS = {
    r"\(\d+\.py, line": "(line",  # a syntax error names the kernel's file for the cell
    r"\b0x[0-9a-fA-F]{6,}": "0x",
    r"\b(Windows|Posix)Path\(": "Path(",
    r"[\\/]+": "/",
}
SET_OF_WORDS = re.compile(r"(?<=\{)'[^'{}]*'(?:, '[^'{}]*')+(?=\})")
NUMBER = r"\d{4}-\d\d-\d\d[ T]\d[\d:.]*|[-+]?\d+(?:[.:]\d+)*(?:e[-+]?\d+)?"


def results(cell: NotebookNode, hide: Callable[[str], str] = str) -> Lines:
    """A cell's output as text, less what differs between computers."""
    texts = []
    for output in outputs(cell):
        if output.output_type == "error":
            texts.append(f"{output.ename}: {output.evalue}")
        elif output.get("name") == "stdout":
            texts.append(output.text)
        data = output.get("data", {})
        for kind in filter(data.__contains__, TEXT):
            is_html = kind == "text/html"
            texts.append(unescape(HTML_MARKUP.sub(" ", data[kind])) if is_html else data[kind])
        if any(kind.startswith("image/") for kind in data):
            texts.append("[image]")
    return _lines(hide("\n".join(texts)))


def remarks(cell: NotebookNode, hide: Callable[[str], str] = str) -> Lines:
    """What a cell wrote to the error stream, other than Python's warnings."""
    text = "".join(output.text for output in outputs(cell) if output.get("name") == "stderr")
    return _lines(hide(PYTHON_WARNING.sub("", text)))


def moved_here(stored: Lines, fresh: Lines) -> Lines:
    """The stored lines with FOLDER for another computer's, only where a fresh line has ours."""
    for line in {line for line in fresh if FOLDER in line}:
        pieces = (re.split(NUMBER, piece) for piece in line.split(FOLDER))
        around = ["(" + f"(?:{NUMBER})".join(map(re.escape, words)) + ")" for words in pieces]
        pattern = re.compile(r"(?:[A-Za-z]:|~)?/.*?".join(around))
        stored = [FOLDER.join(m.groups()) if (m := pattern.fullmatch(s)) else s for s in stored]
    return stored


def agrees(stored: Lines, runs: list[Lines]) -> bool:
    """Whether the stored output has all that stays the same from run to run, and no more."""
    old, fresh = _tokens(stored), [_tokens(run) for run in runs]
    if len({_wording(run) for run in runs}) > 1:  # words come and go, or change places
        steady = reduce(and_, map(Counter, fresh))
        return Counter(old) >= steady and len(old) <= max(map(len, fresh))
    columns = zip(old, zip(*fresh))
    same = all(was == now[0] for was, now in columns if len(set(now)) == 1)
    return same and _wording(stored) == _wording(runs[0])


def is_reordered(stored: Lines, fresh: Lines) -> bool:
    """Whether the same words come in another order, as those of a set may."""
    old, new = _wording(stored), _wording(fresh)
    return old != new and sorted(old) == sorted(new)


def _lines(text: str) -> Lines:
    text = TIMING.sub("", text)
    for pattern, spelling in SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    text = SET_OF_WORDS.sub(lambda found: ", ".join(sorted(found[0].split(", "))), text)
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _tokens(lines: Lines) -> list[str]:
    return re.findall(rf"{NUMBER}|[^\W\d]+|\S", "\n".join(lines))


def _wording(lines: Lines) -> tuple[str, ...]:
    return tuple("0" if re.fullmatch(NUMBER, token) else token for token in _tokens(lines))
