"""The worksheet: the book with a blank for each step, and no solution.

Cells are found by their ids, tags and code, which are the same in every language.
"""

import ast
import copy
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from bplab import gradients  # its STEPS load scikit-learn, which only a worksheet waits for
from bplab.language import later, tr
from bplab.notebooks.files import tags
from bplab.notebooks.writing import CONCLUSION, DISCUSSION

# The ids of the book's cells.
OPENING, IMPORTS, CHAPTER_1, EXERCISES = "9d8a64dc", "e46de68e", "a3221ba4", "69830c54"
SIGMOID, HIDDEN_ERROR, TRAINING_LOOP = "03410ad9", "a6c5147f", "b688c16a"
STANDING = "standing"  # and that of the cell which sums up the marks

ANSWER = ["exercise", "raises-exception"]  # with the second, no editor stops at an error in it
SOLUTION = re.compile(r"\s*<details>(?:(?!<details>).)*```.*?</details>", re.DOTALL)
INSTRUCTIONS = [
    later("**This is a worksheet: you write the network.**"),
    later(
        "Fill in your student number first, because your numbers follow from it. Then run all "
        "cells, and do so again whenever you reopen the notebook."
    ),
    later(
        "Twelve steps in chapters 2 to 6 are blank. In each, replace `return ...` with your own "
        "lines, in NumPy alone (`np`), and press Shift+Enter. The text above a step has its "
        "formula, and a hint is folded below it. A step may call earlier steps, but not `helpers`."
    ),
    later(
        "Use only a step's arguments: the number of rows, `m`, is `len(Y)`, and a weight is "
        '`params["W1"]`. Return two results as `return a, b`, and a dictionary as '
        '`{{"a": a, "b": b}}`. The square root is `np.sqrt`.'
    ),
    later(
        "A line under the cell says whether it is right, or names the slip. Until it is right the "
        "notebook goes on with our version, so results further down do not show that yours works."
    ),
    later("Work two results with a calculator, in chapters 4 and 5, and type them in."),
    later(
        "Answer the Discussion and write your conclusion. Run all cells again, so that your own "
        "code trains the network, then save and export the report. Its first page says which "
        "steps are yours, and what is still unanswered."
    ),
]
TASKS = {
    "a1_by_hand": later(
        "**By hand.** The table gives one hidden unit's inputs, weights and bias, drawn from your "
        "seed. With a calculator, work out its sum $z^{{(1)}}$ and then its output $a^{{(1)}}$. "
        "Type the output in place of the dots, to four decimals, and run that cell."
    ),
    "delta1_by_hand": later(
        "**By hand.** The table gives one hidden unit's output, its weights to three classes and "
        "those classes' errors, drawn from your seed. With a calculator, work out its error "
        "$\\delta^{{(1)}}$. Type it in place of the dots, to four decimals, and run that cell."
    ),
}


def worksheet(notebook: NotebookNode) -> NotebookNode:
    """A copy with no outputs, in the language that is being spoken. It is left to be stamped."""
    notebook = copy.deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    ids = [cell.id for cell in notebook.cells]
    for cell in notebook.cells[ids.index(CHAPTER_1) : ids.index(DISCUSSION)]:
        if cell.cell_type == "markdown" and not tags(cell):
            cell.metadata.tags = ["outline"]
    added = _added()
    notebook.cells = [
        each for cell in notebook.cells for each in [*_converted(cell), *added.get(cell.id, [])]
    ]
    return notebook


def _converted(cell: NotebookNode) -> list[NotebookNode]:
    if cell.cell_type == "code":
        cell.update(outputs=[], execution_count=None)
        cell.source = cell.source.replace("tell.recipe(", "blanks.recipe(")
        if not tags(cell) and cell.id != TRAINING_LOOP:  # the report is for the student's code
            cell.metadata.tags = ["hide-code"]
    if "solution" in tags(cell):
        cell.source = SOLUTION.sub("", cell.source)
        cell.metadata.tags = ["screen-only"]
    elif tags(cell) & {"step", "exercise"}:
        name, cell.source = _blank(cell.source)
        cell.metadata.tags = sorted({*tags(cell), *ANSWER})
        if name in gradients.STEPS:
            return [cell, _hint(name)]
    return [cell]


def _blank(source: str) -> tuple[str, str]:
    """The function's name, and its code down to the docstring."""
    (function,) = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    first = function.body[0]
    kept = first.end_lineno if ast.get_docstring(function) else first.lineno - 1
    return function.name, "\n".join([*source.split("\n")[:kept], "    return ..."])


def _hint(name: str) -> NotebookNode:
    hint = gradients.STEPS[name].hint
    folded = f"<details><summary>{tr('Hint')}</summary>\n\n{hint}\n\n</details>"
    return _on_screen(f"hint-{name}", folded)


def _added() -> dict[str, list[NotebookNode]]:
    """The cells that only the worksheet has, by the cell that they follow."""
    heading, *items = map(tr, INSTRUCTIONS)
    numbered = "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))
    start = "from bplab.notebooks import blanks\n\nblanks.start()"
    return {
        OPENING: [_on_screen("worksheet", f"{heading}\n\n{numbered}")],
        IMPORTS: [_folded("blanks", start, "screen-only")],
        SIGMOID: _by_hand("a1_by_hand"),
        HIDDEN_ERROR: _by_hand("delta1_by_hand"),
        EXERCISES: [_folded("exercise-blanks", "blanks.start_exercises()", "screen-only")],
        CONCLUSION: [_folded(STANDING, "blanks.summary(CONFIG.seed, STUDENT_NUMBER)", "summary")],
    }


def _by_hand(name: str) -> list[NotebookNode]:
    answer = f'{name} = ...\nblanks.check("{name}")'
    return [
        _on_screen(f"task-{name}", tr(TASKS[name])),
        _folded(f"numbers-{name}", f'blanks.numbers("{name}")', "hide-code"),
        new_code_cell(answer, id=name, metadata={"tags": ["by-hand", *ANSWER]}),
    ]


def _on_screen(cell_id: str, text: str) -> NotebookNode:
    return new_markdown_cell(text, id=cell_id, metadata={"tags": ["screen-only"]})


def _folded(cell_id: str, code: str, tag: str) -> NotebookNode:
    metadata = {"tags": [tag], "jupyter": {"source_hidden": True}}
    return new_code_cell(code, id=cell_id, metadata=metadata)
