"""From a notebook to its saved report: what the command and the buttons both do."""

from collections.abc import Iterable
from pathlib import Path

from nbformat import NotebookNode

from bplab.errors import WorkbookError
from bplab.language import language_of, speaking, tr
from bplab.notebooks.handed_in import require_runnable
from bplab.notebooks.run import Options, execute
from bplab.report.render import Report, render
from bplab.report.store import Saved, save


def export(
    notebook: NotebookNode,
    path: Path,
    formats: Iterable[str],
    options: Options | None = None,
    out: Path | None = None,
) -> tuple[Report, Saved]:
    """Run the notebook, as its stored outputs may be stale. `path` is where it lies."""
    with speaking(language_of(notebook)):
        return _export(notebook, path, formats, options or Options(), out)


def _export(
    notebook: NotebookNode, path: Path, formats: Iterable[str], options: Options, out: Path | None
) -> tuple[Report, Saved]:
    require_runnable(notebook, path.parent)
    try:
        executed = execute(notebook, path.parent, options.assignments())
    except WorkbookError as error:
        if error.code != "cell_failed":
            raise
        advice = tr(
            "No report was written. Mend the cell, check it with Kernel > Restart Kernel and Run "
            "All Cells, and export again. If it is meant to fail, give it the tag raises-exception."
        )
        raise WorkbookError(f"{error}\n{advice}", error.code) from error
    report = render(executed, path, formats, options)

    own = path.parent / "exports"
    if out is None or out.resolve() == own.resolve():
        return report, save(report, own)
    # An instructor may unpack one student after another into the same place.
    author = "\n".join([str(path.resolve()), *report.byline])
    return report, save(report, out, author, path.resolve().parent.name)
