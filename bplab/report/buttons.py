"""The export buttons of the notebook's last cell."""

import json
from html import escape

from IPython.display import HTML

from bplab.language import tr

FORMATS = {"PDF": "report_pdf", "Word": "report_docx", "HTML": "report_html"}
# Only the browser can ask the server: JupyterLab may come from another environment than the kernel.
ASK_THE_SERVER = """(async () => {
  const config = document.getElementById("jupyter-config-data");
  const answer = config && await fetch(JSON.parse(config.textContent).baseUrl + "api/nbconvert");
  const served = Boolean(answer?.ok) && "report_pdf" in await answer.json();
  const show = (name, shown) =>
    document.querySelectorAll(name).forEach(part => part.style.display = shown ? "" : "none");
  show(".bplab-buttons", served);
  show(".bplab-no-buttons", !served);
})()"""


def export_buttons() -> HTML:
    """Buttons that JupyterLab acts on. The kernel could not: it cannot see unsaved edits."""
    buttons = " ".join(_button(label, exporter) for label, exporter in FORMATS.items())
    manual = tr(
        "In JupyterLab, each button saves your open files, runs the whole notebook afresh, and "
        "then downloads the report and puts a copy in <code>exports/</code>. A blank tab stays "
        "open meanwhile; allow pop-ups if none appears. In any other editor, save and run "
        "<code>bplab report</code> in a terminal."
    )
    hint = tr(
        "This editor cannot export the report, as it was not started from the environment in which "
        "the workbook is installed. Save your files, activate that environment in a terminal, and "
        "run <code>bplab report</code> in this folder. Or run <code>jupyter lab</code> there, and "
        "buttons will appear here."
    )
    return HTML(
        f'<div class="bplab-buttons"><p>{buttons}</p><p>{manual}</p></div>'
        f'<div class="bplab-no-buttons" style="display: none"><p>{hint}</p></div>'
        f"<script>{ASK_THE_SERVER}</script>"
    )


def _button(label: str, exporter: str) -> str:
    steps = {
        "commands": ["docmanager:save-all", "notebook:export-to-format"],
        "args": {"format": exporter},
    }
    text = tr("Export {format} report", format=label)
    return (
        '<button class="jp-mod-styled jp-mod-accept"'
        ' data-commandlinker-command="apputils:run-all-enabled"'
        f' data-commandlinker-args="{escape(json.dumps(steps))}">{text}</button>'
    )
