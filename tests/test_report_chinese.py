"""A Chinese report follows the conventions of one, and they follow from the language's script."""

import io
import shutil
import subprocess
from pathlib import Path

import docx
import pytest
from babel.messages import Catalog, pofile
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pypdf import PdfReader

from bplab import language
from bplab.report import typography
from bplab.report.render import render
from bplab.report.store import save
from bplab.show import tell

LABELS = {
    "en": "zh",
    "Lab report": "实验报告",
    "Title: {value}": "实验名称：{value}",
    "Course: {value}": "课程名称：{value}",
    "Name: {value}": "姓名：{value}",
    "Summary": "摘要",
    "Contents": "目录",
    "Figure {number}.": "图 {number}",
    "SimSun": "宋体",
    "SimHei": "黑体",
}
NAME = "张三：*甲* <b>#1"
TEXT = """
# 实验目的
段首缩进，*强调*加粗，换行
不留空格。

- 列表不缩进

![网络](dot.png)

```python
x = 1  # 注释
```
"""


@pytest.fixture(scope="module", autouse=True)
def catalogues(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    catalogue = Catalog(fuzzy=False)
    for text, translation in LABELS.items():
        catalogue.add(text, translation)
    for code in ("zh", "zh_TW", "ja", "fr", "pt_PT", "qq"):
        (path := folder / code / language.CATALOGUE).parent.mkdir(parents=True)
        with path.open("wb") as file:
            pofile.write_po(file, catalogue)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(language, "LOCALE", folder)
        yield


@pytest.fixture(scope="module")
def files(tmp_path_factory, catalogues):
    home = tmp_path_factory.mktemp("users") / "王小明"
    (folder := home / "我的 实验").mkdir(parents=True)
    Image.new("RGB", (30, 10)).save(folder / "dot.png")
    with language.speaking("zh"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "home", lambda: home)
        data, _ = tell.cover("反向传播", name=NAME, course="机器学习")._repr_mimebundle_()
        cover = new_code_cell(outputs=[new_output("display_data", data)])
        cover.metadata.tags = ["title"]
        summary = new_code_cell(outputs=[new_output("stream", text="96%")])
        summary.metadata.tags = ["summary"]
        paths = new_markdown_cell(f"数据在`{folder / 'a.csv'}`和`{home / 'b.csv'}`中。")
        notebook = new_notebook(cells=[cover, new_markdown_cell(TEXT), paths, summary])
        saved = save(render(notebook, folder / "lab.ipynb"), folder)
    return {file.suffix[1:]: file for file in saved.files}


@pytest.mark.parametrize("to", ["html", "pdf", "docx"])
def test_the_cover_has_what_is_filled_in_and_no_folder_is_named(files, report_text, to):
    text = report_text(files[to]).replace(" ", "")
    cover = f"实验报告课程名称：机器学习实验名称：反向传播姓名：{NAME}摘要96%目录"
    assert text.startswith(cover.replace(" ", ""))
    assert "图1网络" in text
    assert "a.csv" in text and "王小明" not in text and "我的实验" not in text


def test_the_pdf_counts_its_pages_from_the_one_after_the_cover(files):
    pdf = PdfReader(files["pdf"])
    cover, contents, body = (page.extract_text() for page in pdf.pages)
    assert "/" not in cover and contents.endswith("1 / 2") and body.endswith("2 / 2")
    assert (pdf.metadata.title, pdf.root_object["/Lang"]) == ("反向传播", "zh")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")
def test_the_pdf_indents_by_two_characters(files):
    boxes = subprocess.run(["pdftotext", "-bbox", files["pdf"], "-"], capture_output=True).stdout
    words = BeautifulSoup(io.BytesIO(boxes), "html.parser")("word")
    left = {word.text[:2]: float(word["xmin"]) for word in words}
    margin = 2 / 2.54 * 72
    assert left["段首"] == pytest.approx(margin + 2 * 10.5, abs=0.1)
    assert left["列表"] < margin + 10.5


def test_word_has_the_customary_fonts_and_no_italics(files):
    word = docx.Document(files["docx"])
    styles = word.styles.element
    assert styles.xpath("w:docDefaults//w:rFonts/@w:eastAsia") == ["宋体"]
    assert styles.xpath("w:docDefaults//w:lang/@w:eastAsia") == ["zh-CN"]
    assert word.core_properties.language == "zh-CN"
    for level in range(1, 7):
        assert word.styles[f"Heading {level}"].element.xpath(".//@w:eastAsia") == ["黑体"]
    assert not styles.xpath("//w:i") and not word.element.xpath("//w:i")
    lines = {line.text[:2]: line for line in word.paragraphs}
    assert lines["段首"].text == "段首缩进，强调加粗，换行不留空格。"
    assert [run.text for run in lines["段首"].runs if run.bold] == ["强调"]
    assert lines["段首"].style.base_style.element.xpath(".//@w:firstLineChars") == ["200"]
    assert lines["摘要"].paragraph_format.page_break_before


def test_the_page_is_indented_upright_and_fits_a_telephone(files, browser):
    page = browser.new_page(viewport={"width": 390, "height": 600})
    page.goto(files["html"].as_uri())
    assert page.locator("html").get_attribute("lang") == "zh"
    look = "(element, name) => getComputedStyle(element)[name]"
    assert page.locator("p", has_text="段首").evaluate(look, "textIndent") == "32px"
    assert page.get_by_text("强调", exact=True).evaluate(look, "fontWeight") == "700"
    assert page.get_by_text("# 注释").last.evaluate(look, "fontStyle") == "normal"
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_no_line_of_the_page_starts_with_the_comma_after_a_formula(tmp_path, browser):
    notebook = new_notebook(cells=[new_markdown_cell("文字$x$<b>，</b>" * 30)])
    with language.speaking("zh"):
        [file] = save(render(notebook, tmp_path / "lab.ipynb", ["html"]), tmp_path).files
    page = browser.new_page()
    page.goto(file.as_uri())
    for width in range(300, 360, 5):
        page.set_viewport_size({"width": width, "height": 600})
        commas = page.locator("strong").evaluate_all("all => all.map(comma => comma.offsetLeft)")
        assert len(commas) == 30 and min(commas) > 16  # the margin


@pytest.mark.parametrize(
    ("code", "tag", "is_east_asian"),
    [
        ("en", "en-GB", False),
        ("zh_TW", "zh-TW", True),
        ("ja", "ja-JP", True),
        ("fr", "fr-FR", False),
        ("pt_PT", "pt-PT", False),
        ("qq", "qq", False),
    ],
)
def test_another_language_needs_only_its_code(code, tag, is_east_asian):
    with language.speaking(code):
        assert (typography.language_tag(), typography.is_east_asian()) == (tag, is_east_asian)
