"""What a Word file in an East Asian script needs besides its styles."""

from typing import Any

from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm

from bplab.language import tr
from bplab.report import typography
from bplab.report.document import Document

HEADINGS = 'w:style[starts-with(@w:styleId, "Heading")]'
COLUMNS = {"Cover Label": Cm(3.5), "Cover Value": Cm(9)}


def restyle(word: Any, document: Document) -> None:
    for unwanted in word.styles.element.xpath(f"//w:i | //w:iCs | {HEADINGS}//w:color"):
        unwanted.getparent().remove(unwanted)
    for fonts in word.styles.element.xpath(f"{HEADINGS}//w:rFonts"):
        fonts.attrib.clear()  # pandoc's lower headings name a theme's fonts
        fonts.set(qn("w:eastAsia"), tr("SimHei"))
    for line in word.element.xpath("//w:p[m:oMathPara or w:pPr/w:numPr]"):
        line.style = "Compact"  # which is not indented
    for last in word.element.xpath('(//w:p[starts-with(w:pPr/w:pStyle/@w:val, "toc")])[last()]'):
        _new_page_after(last)
    spacing = word.settings.element.find(qn("w:characterSpacingControl"))
    spacing.set(qn("w:val"), "compressPunctuation")
    word.settings.element.find(qn("w:themeFontLang")).set(
        qn("w:eastAsia"), typography.language_tag()
    )
    _set_cover(word, document)


def _set_cover(word: Any, document: Document) -> None:
    """In place of pandoc's title and byline. It has no page number."""
    title, *byline = word.paragraphs[: 1 + len(document.byline)]
    title.text = tr("Lab report")
    for line in byline:
        word.element.body.remove(line._p)
    table = word.add_table(rows=0, cols=0, style="Cover")
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for width in COLUMNS.values():
        table.add_column(width)
    for texts in typography.cover(document.title, document.byline):
        for cell, text, style in zip(table.add_row().cells, texts, COLUMNS):
            cell.text = text
            cell.paragraphs[0].style = style
    title._p.addnext(table._tbl)
    _new_page_after(table._tbl)
    page = word.sections[0]
    page._sectPr.find(qn("w:pgMar")).addnext(OxmlElement("w:pgNumType", {qn("w:start"): "0"}))
    page.different_first_page_header_footer = True


def _new_page_after(element: Any) -> None:
    next(element.itersiblings(qn("w:p"))).get_or_add_pPr().pageBreakBefore_val = True
