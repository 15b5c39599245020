"""Formulas, pictures and paths in what students type."""

import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from PIL import Image

from bplab.report import ReportError
from bplab.report.formulas import translate
from bplab.report.render import render


def report_of(folder, *sources, to=("html", "pdf", "docx")):
    notebook = new_notebook(cells=[new_markdown_cell(source) for source in sources])
    return render(notebook, folder / "lab.ipynb", to)


@pytest.mark.parametrize(
    ("typed", "translated"),
    [
        (r"x \tag{1}", r"x \qquad\text{(1)}"),
        (r"{\rm d}x", r"{\mathrm{ d}}x"),
        (r"\bf W_{ij}", r"\mathbf{ W_{ij}}"),
        (r"\left(\cal L\right)", r"\left(\mathcal{ L}\right)"),
        (r"\textcolor{red}{x}\label{a}", "{x}"),
        (r"{a\over b}", r"{\frac{a}{ b}}"),
        (r"a \\ b", r"\begin{gathered}a \\ b\end{gathered}"),
        (r"\|W\|", r"\lVert W\rVert"),
        (r"\left\|W\right\| \overline{a} \iter", r"\left\|W\right\| \overline{a} \iter"),
    ],
)
def test_translation(typed, translated):
    assert translate(typed) == translated


def test_formulas_are_found_where_jupyterlab_finds_them(tmp_path):
    sources = [r"\begin{align}a &= 1\end{align}", "|p|q|\n|-|-|\n|$|x|$|`$y$`|", r"\\(z\\) \$1 \$2"]
    page = report_of(tmp_path, *sources).formats["html"].decode()
    assert page.count("<math") == 3
    assert "<code>$y$</code></td>" in page and "$1 $2" in page


def test_a_markdown_table_takes_the_caption_above_it(tmp_path):
    page = report_of(tmp_path, "Table: The $m$ rows\n\n|a|\n|-|\n|1|").formats["html"].decode()
    assert "<caption>Table 1. The <math" in page and "Table:" not in page


@pytest.mark.parametrize("to", ["html", "pdf", "docx"])
def test_a_bad_formula_names_its_cell(tmp_path, to):
    with pytest.raises(ReportError, match=r'Cell 2 \("Mine"\) has a formula .*: \\oops\{x\}'):
        report_of(tmp_path, "$x$", "Mine\n\n$\\oops{x}$", to=[to])


def test_a_formula_that_only_typst_refuses_names_its_cell(tmp_path):
    with pytest.raises(ReportError, match=r'Cell 2 \("Mine"\) cannot be typeset'):
        report_of(tmp_path, "$x$", "Mine\n\n$\\sqrt{}$", "End")


def test_a_character_without_a_font_is_reported(tmp_path):
    report = report_of(tmp_path, "中文 \U0010fffc", to=["pdf"])
    assert len(report.notes) == 1 and report.notes[0].startswith("No font has")


def test_pictures_beside_the_notebook_become_figures_without_their_metadata(tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "the photographer"
    Image.new("RGB", (40, 20)).save(tmp_path / "照 片.jpg", exif=exif)
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"/>'
    (tmp_path / "net.svg").write_text(svg, encoding="utf-8")
    report = report_of(tmp_path, '<img src="照 片.jpg" width="50%">', "See ![My $x$](net.svg)")
    assert [Image.open(io.BytesIO(png)).width for png in report.figures][0] == 40
    assert b"photographer" not in report.figures[0]
    page = report.formats["html"].decode()
    assert 'width="320"' in page and "Figure 2. My <math" in page
    assert report.notes == []


def test_markdown_reaches_nothing_outside_the_folder(tmp_path):
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    folder, outside = tmp_path / "lab", tmp_path / "outside.png"
    folder.mkdir()
    Image.new("RGB", (9, 9)).save(outside)
    (tmp_path / "notes.html").write_text("<p>confidential</p>", encoding="utf-8")
    (folder / "text.png").write_text("no picture", encoding="utf-8")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        web = f"http://127.0.0.1:{server.server_port}"
        report = report_of(
            folder,
            f'![](../outside.png) <img src="{outside}"> ![]({web}/a.png) ![](no.png) ![](text.png)',
            f'<iframe src="{web}/b"></iframe> <iframe src="{tmp_path / "notes.html"}"></iframe>',
            f'<script src="{web}/c.js"></script>\n\n<video src="{web}/d.mp4"></video>',
            f'<h3 onclick="x()" style="background: url({web}/e.png)" data-src="{web}/f">h</h3>',
            f'[a link]({outside.as_uri()})\n\n```{{=typst}}\n#read("../notes.html")\n```',
        )
        server.shutdown()
    assert asked == [] and report.figures == []
    reasons = ["outside the notebook's", "outside the notebook's", "fetches", "not found", "PNG"]
    assert all(reason in note for reason, note in zip(reasons, report.notes, strict=True))
    page = report.formats["html"].decode()
    for absent in ("confidential", web, tmp_path.name, "<script", "onclick"):
        assert absent not in page
