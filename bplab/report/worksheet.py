"""Make a worksheet read as the student's lab report, and not as the lesson."""

import copy
import re

from nbformat import NotebookNode
from nbformat.v4 import new_output

from bplab.language import tr
from bplab.notebooks import marked, work
from bplab.notebooks.files import tags
from bplab.notebooks.worksheet import STANDING
from bplab.notebooks.writing import OWN_CONCLUSION, written
from bplab.show import standing
from bplab.show.display import Text

HEADING_OR_FORMULA = re.compile(r"^#+ [^\n]*|\$\$.*?\$\$", re.MULTILINE | re.DOTALL)


def as_report(executed: NotebookNode, full: bool) -> NotebookNode:
    """A copy to be arranged. Any other notebook stays as it is."""
    if not marked.is_worksheet(executed):
        return executed
    notebook = copy.deepcopy(executed)
    writing = written(notebook)
    for cell in notebook.cells:
        if work.lesson_id(cell) == STANDING and cell.cell_type == "code":
            cell.outputs.append(_output(standing.writing(writing)))  # a kernel sees no Markdown
        elif work.lesson_id(cell) == OWN_CONCLUSION:
            missing = "" if writing.conclusion else tr("The conclusion is not written.")
            _reword(cell, work.own_text(cell) or missing)
        elif "outline" in tags(cell) and not (full or work.is_students(cell)):
            _reword(cell, "\n\n".join(HEADING_OR_FORMULA.findall(cell.source)))
        elif "exercise" in tags(cell) and cell.cell_type == "code" and not full:
            cell.outputs = [_without_advice(output) for output in cell.outputs]
    return notebook


def _reword(cell: NotebookNode, text: str) -> None:
    """It stays the student's, or the lesson's."""
    is_ours, cell.source = not work.is_students(cell), text
    if is_ours:
        work.stamp(NotebookNode(cells=[cell]))


def _without_advice(output: NotebookNode) -> NotebookNode:
    text = output.get("data", {}).get("text/plain", "")
    for verdict in standing.verdicts():
        if text.startswith(verdict):
            return _output(Text(verdict))
    return output


def _output(text: Text) -> NotebookNode:
    data, metadata = text._repr_mimebundle_()
    return new_output("display_data", data, metadata=metadata)
