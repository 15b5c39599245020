"""Move what a student typed in one of our Markdown cells into that cell's new text."""

from difflib import SequenceMatcher

from nbformat import NotebookNode

from bplab.notebooks import work


def merged(cell: NotebookNode, text: str, twin: str) -> str:
    """An answer follows its question. If that is gone, both go to the end, the question quoted.

    `twin` is `text` in the language of `cell`, line for line.
    """
    lines = text.splitlines()
    filled = [number for number, line in enumerate(lines) if line.strip()]
    marks = work.line_marks(twin)[: len(filled)]
    matcher = SequenceMatcher(None, work.lesson_lines(cell), marks, False)
    now_at = {
        old + step: filled[new + step]
        for old, new, size in matcher.get_matching_blocks()
        for step in range(size)
    }
    rows = [[line] for line in lines]
    top, end = [], []
    for edit in work.edits(cell):
        replaced = [now_at[old] for old in range(edit.start, edit.stop) if old in now_at]
        for number in replaced:
            del rows[number][0]
        if not edit.text:
            continue
        if replaced:
            rows[replaced[0]].insert(0, edit.text)
        elif edit.start - 1 in now_at:
            rows[now_at[edit.start - 1]] += ["", edit.text, ""]
        elif edit.stop == 0:
            top.append(edit.text)
        elif edit.start == edit.stop:
            end += [f"> {_our_line(cell, edit.start - 1)}", edit.text]
        else:
            end.append(edit.text)
    body = "\n".join(line for row in rows for line in row).strip("\n")
    return "\n\n".join(filter(None, [*top, body, *end]))


def _our_line(cell: NotebookNode, index: int) -> str:
    mark = work.lesson_lines(cell)[index]
    openings = (line[: work.length(mark)] for line in cell.source.splitlines())
    return next(opening for opening in openings if work.line_marks(opening) == [mark])
