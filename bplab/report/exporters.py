"""The report as entries in JupyterLab's export menu and formats of `jupyter nbconvert`."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode

from bplab.language import language_of, speaking
from bplab.report.export import export

MEDIA_TYPES = {
    "html": "text/html",
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


class ReportExporter(Exporter):
    to: str

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Any = None, **_: Any
    ) -> tuple[bytes, dict[str, Any]]:
        """A copy goes into exports/."""
        resources = self._init_resources(resources)
        about = resources["metadata"]
        report, saved = export(
            nb, Path(about.get("path") or "", f"{about['name']}.ipynb"), [self.to]
        )
        with speaking(language_of(nb)):
            self.log.info("\n".join(saved.lines()))
        resources["output_extension"] = f".{self.to}"
        return report.formats[self.to], resources


class HtmlExporter(ReportExporter):
    to = "html"
    output_mimetype = MEDIA_TYPES[to]


class PdfExporter(ReportExporter):
    to = "pdf"
    output_mimetype = MEDIA_TYPES[to]


class WordExporter(ReportExporter):
    to = "docx"
    output_mimetype = MEDIA_TYPES[to]
