"""Formulas come out as JupyterLab shows them, in all three formats."""

import io
import shutil
import subprocess
import unicodedata
from pathlib import Path

import docx
import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pypdf import PdfReader

from bplab.report.render import render

HUNDRED = (Path(__file__).parent / "inputs/formulas.md").read_text(encoding="utf-8")
RED, GREEN, BLUE = range(3)
FORMATS = ("html", "pdf", "docx")


def report_of(folder, *cells, to=FORMATS):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    report = render(new_notebook(cells=cells), folder / "lab.ipynb", to)
    for suffix, content in report.formats.items():
        (folder / f"lab.{suffix}").write_bytes(content)
    return report


def equations(report):
    return docx.Document(io.BytesIO(report.formats["docx"])).element.xpath("//m:oMath")


def signs(text):
    """Letters and digits, whatever their alphabet."""
    return "".join(sign for sign in unicodedata.normalize("NFKC", text) if sign.isalnum())


def pages(path):
    """Each page of a PDF as rows of RGB pixels, 20 to the em."""
    if not shutil.which("pdftoppm"):
        pytest.skip("pdftoppm is not on PATH")
    subprocess.run(["pdftoppm", "-r", "144", "-png", path, path.with_name("page")], check=True)
    return [np.asarray(Image.open(png)) for png in sorted(path.parent.glob("page-*.png"))]


def ink(page, colour):
    """The top, bottom, left and right of what is drawn in red, green or blue."""
    rows, columns = np.nonzero(page[:, :, colour] - page.min(axis=2) > 60)
    return rows.min(), rows.max(), columns.min(), columns.max()


@pytest.fixture(scope="module")
def hundred(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hundred")
    return folder, report_of(folder, HUNDRED)


def test_a_hundred_formulas_are_typeset_with_the_same_signs_in_each_format(hundred, report_text):
    folder, report = hundred
    assert report.notes == []
    page = BeautifulSoup(report.formats["html"], "html.parser")
    in_html = [signs(math.text) for math in page("math")]
    in_word = [
        signs("".join(e.xpath(".//*[local-name() = 't']/text()"))) for e in equations(report)
    ]
    assert len(in_html) == 102  # one line has three
    assert list(map(sorted, in_word)) == [sorted(text.replace("ˇ", "")) for text in in_html]
    in_pdf = signs(report_text(folder / "lab.pdf"))
    assert [text for text in in_html if text not in in_pdf] == []


def test_they_have_the_signs_and_sizes_that_jupyterlab_gives_them(hundred, browser, jupyterlab):
    folder, _ = hundred
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = new_notebook(cells=[new_markdown_cell(HUNDRED)], metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "lab.ipynb")
    lab = jupyterlab(folder / "lab.ipynb")
    lab.wait_for_function("document.querySelectorAll('mjx-assistive-mml').length == 102")
    ours = browser.new_page(offline=True)
    ours.goto((folder / "lab.html").as_uri())

    shown = lab.locator("mjx-assistive-mml math").all_text_contents()
    written = ours.locator(".formula math").all_text_contents()
    assert signs("".join(written)) == signs("".join(shown)).replace("ξξ", "ξ")  # \pmb overprints

    ems = """boxes => boxes.map(box => [box.offsetWidth, box.offsetHeight].map(
        pixels => pixels / parseFloat(getComputedStyle(box).fontSize)))"""
    theirs = np.array(lab.locator("mjx-container[display] > mjx-math").evaluate_all(ems))
    sizes = np.array(ours.locator(".displayed > span").evaluate_all(ems))
    tagged = ours.locator(".displayed > span").evaluate_all("s => s.map(e => !!e.style.minWidth)")
    sizes[tagged, 0] = theirs[tagged, 0]  # each is as wide as its window
    # JupyterLab pads an array, and has a smaller font for Chinese.
    differences = np.abs(sizes - theirs).max(axis=1)
    assert differences.max() < 2 and np.mean(differences < 0.5) > 0.85


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_libreoffice_can_read_them_all(hundred, tmp_path, report_text):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", hundred[0] / "lab.docx"]
    subprocess.run(command, cwd=tmp_path, check=True)
    text = report_text(tmp_path / "lab.pdf")
    assert "softmax" in text and not set("¿❑\\") & set(text)


@pytest.mark.parametrize(
    ("tex", "path", "expected"),
    [
        (r"{a \over b}", "m:f/m:den//m:t/text()", ["b"]),
        (r"\sum_{i}^{n} x + y", "m:nary/*//m:t/text()", ["i", "n", "x"]),
        (r"\left\{ x \right.", "m:d/m:dPr/*/@m:val", ["{", ""]),
        (r"\vec{dW}", "m:acc/m:accPr/m:chr/@m:val", ["\u20d7"]),
        (r"\begin{matrix} 1 & 2 \\ 3 & 4 \end{matrix}", "m:m/m:mr[2]/m:e[1]//m:t/text()", ["3"]),
        (r"\begin{aligned} a &= 1 \end{aligned}", ".//m:mcJc/@m:val", ["right", "left"]),
        (r"x \tag{7}", "m:m/m:mr/m:e[2]/m:r[last()]/m:t/text()", ["(7)"]),
        (r"\boxed{x}", "m:borderBox[not(m:borderBoxPr/*)]//m:t/text()", ["x"]),
        (r"\textcolor{teal}{x} y", "m:r/w:rPr/w:color/@w:val", ["008080"]),
        (r"\mathbf{W} \mathbb{R} \boldsymbol{\delta}", "m:r/m:t/text()", ["𝐖", "ℝ", "𝜹"]),
    ],
)
def test_word_gets_the_structure(tmp_path, tex, path, expected):
    [equation] = equations(report_of(tmp_path, f"$${tex}$$", to=["docx"]))
    assert equation.xpath(path, namespaces=equation.nsmap) == expected


def test_macros_and_labels_hold_across_cells_even_from_one_that_is_left_out(tmp_path):
    aside = new_markdown_cell(r"$\newcommand{\rate}{\eta}$", metadata={"tags": ["aside"]})
    cells = [aside, r"See \eqref{step}", r"$$\rate g \tag{4}\label{step}$$"]
    page = BeautifulSoup(report_of(tmp_path, *cells, to=["html"]).formats["html"], "html.parser")
    assert [math.text for math in page("math")] == ["(4)", "(4)ηg"]


def test_a_deeply_nested_formula_is_typeset(tmp_path):
    tex = r"\underbrace{\sigma\left(W" * 8 + "x" + r"\right)}_{a}" * 8
    report = report_of(tmp_path, f"$${tex}$$")
    assert report.notes == [] and len(equations(report)[0].findall(".//{*}groupChr")) == 8


def test_formulas_in_the_html_of_an_output_are_typeset(tmp_path):
    table = (
        "<table><tr><th>$\\eta$</th><th>\\(b\\)</th></tr><tr><td>$5</td><td>$6</td></tr></table>"
    )
    cell = new_code_cell("frame", outputs=[new_output("display_data", {"text/html": table})])
    page = BeautifulSoup(report_of(tmp_path, cell, to=["html"]).formats["html"], "html.parser")
    assert [cell.text for cell in page.select("th, td")] == ["η", "b", "$5", "$6"]


@pytest.mark.parametrize(
    ("tex", "reason"),
    [
        (r"\oops{x}", r"Undefined control sequence \oops"),
        (r"x^{2", "missing close brace"),
        (r"\def\again{\again}\again", "recursive macro"),
        (r"\require{nothing}", "not allowed"),
        (r"\unicode{1}", "invalid Char"),
        ("˵", "fonts for formulas have no"),
    ],
)
def test_a_bad_formula_appears_as_its_source_with_a_note(tmp_path, report_text, tex, reason):
    report = report_of(tmp_path, "$x$", f"Mine\n\n${tex}$ and $y$")
    assert report.notes[0].startswith('Cell 2 ("Mine") has a formula') and reason in report.notes[0]
    assert len(equations(report)) == 2
    for suffix in FORMATS:
        text = report_text(tmp_path / f"lab.{suffix}")
        assert f"{tex} [This formula cannot be typeset" in text


def test_a_formula_carries_no_link_or_picture_into_the_page(tmp_path):
    tex = r"$\href{https://example.org}{a} \style{background: url(b.png)}{b}$"
    page = report_of(tmp_path, tex, to=["html"]).formats["html"].decode()
    assert "<math" in page and "example.org" not in page and "b.png" not in page


def test_an_inline_formula_sits_on_the_baseline(tmp_path):
    report_of(tmp_path, r"[HH](https://example.org) $\color{red}H \color{lime}_{j_j}$", to=["pdf"])
    [page] = pages(tmp_path / "lab.pdf")
    _, baseline, _, _ = ink(page, BLUE)  # the link
    assert abs(ink(page, RED)[1] - baseline) <= 1
    assert ink(page, GREEN)[1] > baseline + 4


@pytest.mark.parametrize("dollars", ["$", "$$"])
def test_a_wide_formula_stays_between_the_margins(tmp_path, dollars):
    tex = r"\color{red} \left(" + " + ".join(["w x"] * 40) + r"\right)"
    report_of(tmp_path, f"Here {dollars}{tex}{dollars}", to=["pdf"])
    [page] = pages(tmp_path / "lab.pdf")
    _, _, left, right = ink(page, RED)
    margin = 2 / 2.54 * 144
    assert margin <= left < margin + 20 and margin <= page.shape[1] - right < margin + 20


def test_a_long_inline_formula_breaks_at_its_operators(tmp_path):
    report_of(tmp_path, "$" + " + ".join([r"{\color{red} H}"] * 40) + "$", to=["pdf"])
    top, bottom, _, _ = ink(pages(tmp_path / "lab.pdf")[0], RED)
    assert 35 < bottom - top < 45  # two lines of capitals at their full size


def test_chinese_and_rare_signs_are_drawn_in_the_pdf(tmp_path):
    report = report_of(tmp_path, r"$$\color{red}\text{国国国} \color{lime} ∯ é$$", to=["pdf"])
    top, bottom, left, right = ink(pages(tmp_path / "lab.pdf")[0], RED)
    assert report.notes == [] and 16 <= bottom - top <= 20 and 52 <= right - left <= 60
    assert "国国国" in PdfReader(tmp_path / "lab.pdf").pages[0].extract_text()


def test_on_a_phone_numbers_stay_whole_and_wide_things_scroll(tmp_path, browser):
    table = "|" + "accuracy|" * 9 + "\n|" + "-|" * 9 + "\n|" + "-0.946|" * 9
    wide = " + ".join(["w x"] * 20)
    report_of(tmp_path, table, f"$${wide}$$", rf"$\left({wide}\right)$", f"${wide}$", to=["html"])
    page = browser.new_page(offline=True, viewport={"width": 390, "height": 800})
    page.goto((tmp_path / "lab.html").as_uri())
    lines = """cells => cells.map(cell => {
        const range = document.createRange();
        range.selectNodeContents(cell);
        return range.getClientRects().length })"""
    assert page.locator("td").evaluate_all(lines) == [1] * 9
    scrolls = "boxes => boxes.map(box => (box.scrollLeft = 50, box.scrollLeft))"
    assert page.locator(".scroll, .displayed, .long").evaluate_all(scrolls) == [50] * 3
    assert page.evaluate("document.documentElement.scrollWidth") == 390
