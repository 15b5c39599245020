"""The report as entries in JupyterLab's export menu and formats of `jupyter nbconvert`."""

from pathlib import Path
from threading import Lock
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode

from bplab.notebooks.run import execute
from bplab.report.render import render
from bplab.report.store import save

SAVING = Lock()  # two buttons clicked in a row export at once, in two threads


class ReportExporter(Exporter):
    to: str

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Any = None, **_: Any
    ) -> tuple[bytes, dict[str, Any]]:
        """Run the notebook, as its stored outputs may be stale. A copy goes into exports/."""
        resources = self._init_resources(resources)
        about = resources["metadata"]
        folder = Path(about.get("path") or ".")
        report = render(execute(nb, folder), folder / f"{about['name']}.ipynb", [self.to])
        with SAVING:
            self.log.info("\n".join(save(report, folder / "exports")))
        resources["output_extension"] = f".{self.to}"
        return report.formats[self.to], resources


class HtmlExporter(ReportExporter):
    to = "html"
    output_mimetype = "text/html"


class PdfExporter(ReportExporter):
    to = "pdf"
    output_mimetype = "application/pdf"


class WordExporter(ReportExporter):
    to = "docx"
    output_mimetype = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
