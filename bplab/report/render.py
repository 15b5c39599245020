"""Make every format of the report before any file is touched."""

import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from bplab.notebooks.run import Options
from bplab.report import pdf, web, word
from bplab.report.document import arrange

WRITERS = {"html": web.write, "pdf": pdf.write, "docx": word.write}


@dataclass(frozen=True)
class Report:
    name: str
    formats: dict[str, bytes]
    figures: list[bytes]
    notes: list[str]
    byline: tuple[str, ...] = ()


def render(
    executed: NotebookNode,
    path: Path,
    formats: Iterable[str] = tuple(WRITERS),
    options: Options | None = None,
) -> Report:
    """Make the report of an executed notebook, in memory. `path` is where the notebook lies."""
    document = arrange(executed, path, options or Options())
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        for picture, png in document.files.items():
            Path(name, picture).write_bytes(png)
        jobs = {  # the context holds the language
            to: pool.submit(copy_context().run, WRITERS[to], document, Path(name))
            for to in dict.fromkeys(formats)
        }
        written = {to: job.result() for to, job in jobs.items()}
    figures = [document.files[picture] for picture in document.figures]
    return Report(path.stem, written, figures, document.notes, tuple(document.byline))
