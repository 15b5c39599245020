"""The report as a Word file, with Word's own equations, styles and page numbers."""

import io
from pathlib import Path
from typing import Any

import docx
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Inches, Pt
from lxml.etree import strip_tags

from bplab.language import tr
from bplab.report import typography, word_east_asian, word_math
from bplab.report.convert import convert
from bplab.report.document import Document
from bplab.report.pandoc import (
    TEMPLATES,
    Node,
    attributes,
    descendants,
    node,
    paragraph,
    raw,
    rewrite,
)

SHORT_TABLE = 15  # up to so many rows stay on one page
OWN_BAR = (
    f"<w:pBdr {nsdecls('w')}>"
    '<w:left w:val="single" w:sz="12" w:space="6" w:color="B35900"/></w:pBdr>'
)


def write(document: Document, folder: Path) -> bytes:
    summary = [block for passage in document.summary for block in passage.blocks]
    blocks = [
        *_front(tr("Summary"), summary),
        *_front(tr("Contents"), _contents(document)),
        *(block for passage in document.body for block in passage.blocks),
    ]
    blocks = rewrite(blocks, _fenced)
    written = convert(document, rewrite(blocks, word_math.prepare), "docx", folder)
    word = docx.Document(io.BytesIO(written))
    _set_own_work(word)
    _set_styles(word, "styles.xml")
    _set_page(word)
    _set_tables(word)
    _set_pictures(word, blocks)
    _set_bookmarks(word)
    _set_formulas(word)
    if typography.is_east_asian():
        _set_styles(word, "styles-east-asian.xml")
        word_east_asian.restyle(word, document)
    word.core_properties.language = typography.language_tag()
    word.save(saved := io.BytesIO())
    return saved.getvalue()


def _front(title: str, blocks: list[Node]) -> list[Node]:
    return [_styled("TOC Heading", paragraph(title)), *blocks] if blocks else []


def _styled(style: str, block: Node) -> Node:
    return node("Div", [attributes(**{"custom-style": style}), [block]])


def _fenced(item: Node) -> list[Node] | None:
    """Put the student's cell in an element by which `_set_own_work` finds it."""
    match item["t"], item.get("c"):
        case "Div", [[_, ["own"], _], [label, *blocks]]:
            inside = [_styled("Own Work", label), *blocks]
            return [raw("openxml", "<own>"), *inside, raw("openxml", "</own>")]
    return None


def _contents(document: Document) -> list[Node]:
    """Links with page references. Pandoc's contents field would be empty until updated."""
    lines = []
    for level, anchor, text in document.contents:
        link = node("Link", [attributes(), text, [f"#{anchor}", ""]])
        page = node("RawInline", ["openxml", "<w:r><w:tab/></w:r>" + _field(f"PAGEREF {anchor}")])
        lines.append(_styled(f"toc {level}", node("Para", [link, page])))
    return lines


def _field(instruction: str) -> str:
    text = f'<w:r><w:instrText xml:space="preserve"> {instruction} </w:instrText></w:r>'
    return _mark("begin") + text + _mark("separate") + _mark("end")


def _mark(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def _set_own_work(word: Any) -> None:
    for line in word.element.xpath("//own/w:p"):
        look = line.get_or_add_pPr()
        look.insert(len(look.xpath("w:pStyle | w:numPr")), parse_xml(OWN_BAR))
    strip_tags(word.element, "own")


def _set_styles(word: Any, template: str) -> None:
    """Put a template's styles in place of those of the same name."""
    names = {"language": typography.language_tag(), "body": tr("SimSun"), "heading": tr("SimHei")}
    filled = (TEMPLATES / template).read_text(encoding="utf-8").format(**names)
    styles = word.styles.element
    defaults, *ours = parse_xml(filled.encode())
    styles.replace(styles.find(qn("w:docDefaults")), defaults)
    for style in ours:
        for old in styles.xpath(f'w:style[@w:styleId="{style.styleId}"]'):
            styles.remove(old)
        styles.append(style)


def _set_tables(word: Any) -> None:
    for table in word.tables:
        table.alignment = WD_TABLE_ALIGNMENT.CENTER
        if len(table.rows) <= SHORT_TABLE:
            for line in table._tbl.xpath("w:tr[position() < last()]//w:p"):
                line.get_or_add_pPr().keepNext_val = True
    for row in word.element.xpath("//w:tr"):
        row.get_or_add_trPr().insert(0, parse_xml(f"<w:cantSplit {nsdecls('w')}/>"))
    for style in word.element.xpath('//w:tc//w:pStyle[@w:val="Compact"]'):
        style.val = "TableText"
    for line in word.element.xpath("//w:tbl/following-sibling::*[1][self::w:p][w:r]"):
        line.get_or_add_pPr().spacing_before = Pt(9)


def _set_pictures(word: Any, blocks: list[Node]) -> None:
    """Pandoc shrinks pictures to its own page, which is narrower."""
    pictures = (item for item in descendants(blocks) if item["t"] == "Image")
    for shape, picture in zip(word.inline_shapes, pictures):
        width = Inches(int(dict(picture["c"][0][2])["width"]) / 96)
        shape.width, shape.height = width, round(shape.height * width / shape.width)
        shape._inline.attrib.update({"distL": "0", "distR": "0"})  # LibreOffice would add a gap


def _set_formulas(word: Any) -> None:
    """A displayed one stays on the page of the words that lead to it."""
    for line in word.element.xpath("w:body/w:p[following-sibling::*[1]/m:oMathPara][w:r]"):
        line.get_or_add_pPr().keepNext_val = True


def _set_bookmarks(word: Any) -> None:
    """Move each into its heading. LibreOffice loses one that lies between a table and a heading."""
    for start in word.element.xpath("w:body/w:bookmarkStart"):
        [end] = word.element.xpath(f'//w:bookmarkEnd[@w:id="{start.get(qn("w:id"))}"]')
        next(start.itersiblings(qn("w:p"))).extend([start, end])


def _set_page(word: Any) -> None:
    page = word.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    page.header_distance = page.footer_distance = Cm(1)
    page.gutter = 0
    footer = page.footer.paragraphs[0]
    footer._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{_field('PAGE')}</w:p>"))
    # Only Word knows on which page a heading falls, so it is asked to fill the numbers in.
    later = word.settings.element.xpath("w:footnotePr | w:compat | w:rsids | m:mathPr")
    later[0].addprevious(parse_xml(f'<w:updateFields {nsdecls("w")} w:val="true"/>'))
