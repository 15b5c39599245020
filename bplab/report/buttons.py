"""The export buttons of the notebook's last cell."""

import json
from html import escape

from IPython.display import HTML

FORMATS = {"PDF": "report_pdf", "Word": "report_docx", "HTML": "report_html"}
HINT = (
    "In JupyterLab, each button saves your open files, runs the whole notebook afresh, and then "
    "downloads the report and puts a copy in <code>exports/</code>. A blank tab stays open "
    "meanwhile; allow pop-ups if none appears. In any other editor, save and run "
    "<code>bplab report</code> in a terminal."
)


def export_buttons() -> HTML:
    """Buttons that JupyterLab acts on. The kernel could not: it cannot see unsaved edits."""
    buttons = " ".join(_button(label, exporter) for label, exporter in FORMATS.items())
    return HTML(f"<p>{buttons}</p><p>{HINT}</p>")


def _button(label: str, exporter: str) -> str:
    steps = {
        "commands": ["docmanager:save-all", "notebook:export-to-format"],
        "args": {"format": exporter},
    }
    return (
        '<button class="jp-mod-styled jp-mod-accept"'
        ' data-commandlinker-command="apputils:run-all-enabled"'
        f' data-commandlinker-args="{escape(json.dumps(steps))}">Export {label} report</button>'
    )
