"""Formulas, pictures and paths in what students type."""

import io
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pypdf import PdfReader

from bplab.report import pictures
from bplab.report.render import render


def report_of(folder, *sources, to=("html", "pdf", "docx")):
    notebook = new_notebook(cells=[new_markdown_cell(source) for source in sources])
    return render(notebook, folder / "lab.ipynb", to)


def test_formulas_are_found_where_jupyterlab_finds_them(tmp_path):
    sources = [r"\begin{align}a &= 1\end{align}", "|p|q|\n|-|-|\n|$|x|$|`$y$`|", r"\\(z\\) \$1 \$2"]
    page = report_of(tmp_path, *sources).formats["html"].decode()
    assert page.count("<math") == 3
    assert "<code>$y$</code></td>" in page and "$1 $2" in page


def test_a_markdown_table_takes_the_caption_above_it(tmp_path):
    page = report_of(tmp_path, "Table: The $m$ rows\n\n|a|\n|-|\n|1|").formats["html"].decode()
    assert '<caption>Table 1. The <span class="formula">' in page and "Table:" not in page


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
    assert 'width="320"' in page and 'Figure 2. My <span class="formula">' in page
    assert report.notes == []


def test_a_drawing_that_takes_too_long_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "DRAWING_SECONDS", 0.001)
    text = '<text y="20" font-family="Noto Sans SC">a\u02f5b</text>'  # Typst may never finish it
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">{text}</svg>'
    (tmp_path / "net.svg").write_text(svg, encoding="utf-8")
    report = report_of(tmp_path, "![](net.svg)")
    assert not report.figures
    assert "net.svg is left out: drawing it took too long" in report.notes[0]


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


def printing(text):
    return new_notebook(cells=[new_code_cell("run()", outputs=[new_output("stream", text=text)])])


def test_pdf_time_is_in_proportion_to_the_printed_lines(tmp_path):
    def seconds(count):
        notebook = printing("".join(f"epoch {n}: 损失 {1 / n:.6f}\n" for n in range(1, count)))
        start = time.process_time()
        render(notebook, tmp_path / "lab.ipynb", ["pdf"])
        return time.process_time() - start

    seconds(2)  # loads the fonts
    assert seconds(16_000) < 16 * seconds(2_000)  # 8 times in proportion, and 64 as the square


def test_a_long_output_keeps_every_line_and_may_hold_many_long_words(tmp_path):
    lines = [f"{n:070}" for n in range(600)]
    report = render(printing("\n".join(lines)), tmp_path / "lab.ipynb", ["pdf"])
    pages = PdfReader(io.BytesIO(report.formats["pdf"])).pages
    assert re.findall(r"\d{70}", "\n".join(page.extract_text() for page in pages)) == lines


def test_a_figure_has_its_caption_as_alt_text(tmp_path):
    Image.new("RGB", (40, 20)).save(tmp_path / "net.png")
    report = report_of(tmp_path, "![My network](net.png)", to=["html", "pdf"])
    assert b'alt="My network"' in report.formats["html"]
    assert b"/Alt (My network)" in report.formats["pdf"]
