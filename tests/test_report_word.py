"""Word refuses a file whose elements are out of the schema's order. LibreOffice does not."""

import inspect
import io
import re
import zipfile

import docx
import pytest
from docx.oxml import section, settings, styles, table
from docx.oxml.ns import nsmap, qn
from docx.oxml.text import font, parfmt
from lxml import etree
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from bplab.report import typography
from bplab.report.render import render

TEXT = r"""
# One
Some **bold *italic* `code`**, H<sub>2</sub>O, ~~gone~~, [a link](https://example.org) and $x^2$.

$$\frac{a}{b}$$

> A quotation

1. first
   - inner

| a | b |
|---|--:|
| `x` | 1.5 |
| $y$ | 2.5 |

After it. ![A picture](dot.png)
"""


def sequence(kind):
    """The order of a type's children, from python-docx's transcript of the schema."""
    found = re.search(r"_tag_seq = \((.*?)\)", inspect.getsource(kind), re.DOTALL)
    return re.findall(r'"\w+:(\w+)"', found[1])


SIDES = ["top", "start", "left", "bottom", "end", "right", "insideH", "insideV"]
ORDER = {
    "settings": sequence(settings.CT_Settings),
    "pPr": sequence(parfmt.CT_PPr),
    "rPr": sequence(font.CT_RPr),
    "tblPr": sequence(table.CT_TblPr),
    "trPr": sequence(table.CT_TrPr),
    "tcPr": sequence(table.CT_TcPr),
    "sectPr": ["headerReference", "footerReference", *sequence(section.CT_SectPr)],
    "style": sequence(styles.CT_Style),
    "tbl": ["tblPr", "tblGrid", "tr"],
    "tr": ["tblPrEx", "trPr", "tc"],
    **dict.fromkeys(["pBdr", "tblBorders", "tcBorders", "tblCellMar"], SIDES),
}


@pytest.fixture(scope="module", params=[False, True], ids=["Latin", "East Asian"])
def content(request, tmp_path_factory, write_notebook):
    path = tmp_path_factory.mktemp("word") / "lab.ipynb"
    Image.new("RGB", (9, 9)).save(path.with_name("dot.png"))
    notebook = write_notebook(path, f"%% markdown{TEXT}%% code\nx = 'lesson'", lesson=True)
    printed = [new_output("stream", text="2")]
    notebook.cells += [new_markdown_cell(TEXT), new_code_cell("print(2)", outputs=printed)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typography, "is_east_asian", lambda: request.param)
        return io.BytesIO(render(notebook, path, ["docx"]).formats["docx"])


@pytest.fixture(scope="module")
def parts(content):
    archive = zipfile.ZipFile(content)
    names = filter(re.compile(r"word/\w+\.xml").fullmatch, archive.namelist())
    return [etree.fromstring(archive.read(name)) for name in names]


@pytest.mark.parametrize("name", ORDER)
def test_children_come_in_the_schemas_order(parts, name):
    elements = [element for part in parts for element in part.iter(qn(f"w:{name}"))]
    assert elements
    for element in elements:
        children = [etree.QName(child).localname for child in element]
        assert children == sorted(children, key=ORDER[name].index)
        if name.endswith("Pr"):
            assert len(children) == len(set(children))


def test_properties_come_first_and_nothing_is_foreign(parts):
    late = "//w:p/w:pPr[preceding-sibling::*] | //w:r/w:rPr[preceding-sibling::*]"
    for part in parts:
        assert not part.xpath(f"{late} | //*[namespace-uri() = '']", namespaces=nsmap)


def test_word_is_asked_for_the_page_numbers(content):
    assert docx.Document(content).settings.element.xpath("w:updateFields/@w:val") == ["true"]


def test_tables_are_styled(content):
    tables = [found for found in docx.Document(content).tables if found.style.name != "Cover"]
    assert len(tables) == 2
    for found in tables:
        assert found.style.element.xpath("w:tblPr/w:tblBorders/w:top")
        assert found.alignment.name == "CENTER"
        cells = [cell for row in found.rows for cell in row.cells]
        assert {line.style.name for cell in cells for line in cell.paragraphs} == {"Table Text"}
        assert all(row._tr.xpath("w:trPr/w:cantSplit") for row in found.rows)
        assert found.cell(0, 0).paragraphs[0].paragraph_format.keep_with_next
