"""A figure's caption stands under it once, and is its alt text."""

import base64

import docx
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pypdf import PdfReader

from bplab.report.render import render
from bplab.report.store import save

CAPTION = 'The "损失" of <b> & $x$.'


def pdf_alts(element):
    element = element.get_object()
    if isinstance(element, list):
        return [alt for child in element for alt in pdf_alts(child)]
    if not isinstance(element, dict):
        return []
    if element.get("/S") == "/Figure" and "/Alt" in element:
        return [element["/Alt"]]
    return pdf_alts(element["/K"]) if "/K" in element else []


ALTS = {
    "html": lambda file: [img["alt"] for img in BeautifulSoup(file.read_bytes(), "lxml")("img")],
    "docx": lambda file: docx.Document(file).element.xpath("//wp:docPr/@descr"),
    "pdf": lambda file: pdf_alts(PdfReader(file).root_object["/StructTreeRoot"]),
}


@pytest.mark.parametrize("to", ALTS)
def test_the_caption_is_the_alt_text(tmp_path, report_text, to):
    Image.new("RGB", (30, 10)).save(tmp_path / "dot.png")
    png = base64.b64encode((tmp_path / "dot.png").read_bytes()).decode()
    about = {"bplab": {"kind": "figure", "caption": CAPTION}}
    shown = [
        new_output("display_data", {"image/png": png}, metadata=about),
        new_output("display_data", {"text/html": "Again"}, metadata={"bplab": {"kind": "caption"}}),
    ]
    cells = [new_code_cell("draw()", outputs=shown), new_markdown_cell("![](dot.png)")]
    [file] = save(render(new_notebook(cells=cells), tmp_path / "lab.ipynb", [to]), tmp_path).files
    assert ALTS[to](file) == [CAPTION, "Figure 2."]
    assert "Again" not in report_text(file)
