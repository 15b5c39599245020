"""What the student has written under the Discussion's questions, and as their conclusion."""

from dataclasses import dataclass, field

from nbformat import NotebookNode

from bplab.notebooks import chapters, work

# The ids of the book's cells.
DISCUSSION, CONCLUSION, OWN_CONCLUSION = "f493344c", "8ceae6c9", "49a3cd1a"
QUESTIONS = {"50053d6d": [1, 2, 3], "question-8": [4], "question-9": [5, 6, 7]}  # one a line


@dataclass
class Writing:
    discussion: str = ""
    conclusion: str = ""
    unanswered: list[int] = field(default_factory=list)  # the questions with nothing under them


def written(notebook: NotebookNode) -> Writing:
    """Text counts for the question above it, in the same cell or in one that was added."""
    texts: dict[str, list[str]] = {DISCUSSION: [], CONCLUSION: []}
    asked: list[int] = []
    answered: set[int] = set()
    part, orphans = None, chapters.orphans(notebook)
    for cell in notebook.cells:
        origin = work.lesson_id(cell) or ""
        if origin == DISCUSSION or origin in QUESTIONS:
            part = DISCUSSION
        elif origin in (CONCLUSION, OWN_CONCLUSION):
            part = CONCLUSION
        numbers = [] if cell in orphans else QUESTIONS.get(origin, [])
        if part and cell.cell_type != "code" and "aside" not in work.own_tags(cell):
            for edit in work.edits(cell):
                if edit.text:
                    texts[part].append(edit.text)
                if edit.text and part == DISCUSSION:
                    above = asked + numbers[: edit.stop]
                    answered.update(numbers[edit.start : edit.stop] or above[-1:])
        asked += numbers
    unanswered = sorted(set(asked) - answered)
    return Writing("\n".join(texts[DISCUSSION]), "\n".join(texts[CONCLUSION]), unanswered)
