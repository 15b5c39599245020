"""One notebook with all that a student may put into it, read back from each format."""

import base64
import io
import re
import shutil
import subprocess
import zipfile

import docx
import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from pypdf import PdfReader

from bplab.notebooks.run import Options, execute
from bplab.report.render import render
from bplab.report.store import save

AWKWARD = "<b>$x$_1|#"
NOTEBOOK = r"""
%% markdown screen-only
# Instructions on screen
%% code parameters aside
import os, warnings
import ipywidgets, matplotlib.pyplot as plt, pandas as pd
from IPython.display import Latex, Markdown
from bplab.show.display import Picture, Text, say, tabulate
AWKWARD = "<b>$x$" + "_1|#"
%% code title
Text("Iris 实验报告\n张三\n2024001")
%% markdown
# Theory
## 5 Backward
### A section
反向传播 gives $ \delta_2 = a_2 - y $ at a cost of \$5, with `$code$` and H<sub>2</sub>O.
$$
\begin{aligned} g &= {\rm d}W \odot (z)_i \\
- h &= \textcolor{red}{|x|^2} \end{aligned} \tag{7}
$$
%% markdown
<b>Never closed
```
%% markdown
# Results
![image.png](attachment:image.png)
%% markdown aside
An aside.
%% markdown solution
The solution.
%% code hide-code
concealed = pd.DataFrame({AWKWARD: ["= h", "- m", "1. x", "a -- b ~ 山鸢尾"], "share": 0.25})
display(tabulate(concealed, f"Rows of {AWKWARD}"), say("Most are", AWKWARD))
%% code hide-code
wide = pd.DataFrame({f"column{n}": [1000.5 + n] for n in range(30)})
tabulate(wide.assign(long="W" * 150), "Wide")
%% code hide-code
still = Picture(open("teal.png", "rb").read(), "A still", 691, "Teal")
class Live(ipywidgets.VBox):
    def _repr_mimebundle_(self, **_):
        data, about = still._repr_mimebundle_()
        return super()._repr_mimebundle_() | data, about
display(Live(), ipywidgets.IntProgress())
%% code
print("\x1b[31mprinted\x1b[0m", 6 * 7, os.getcwd(), pd.__file__)
warnings.warn("careful")
display(pd.DataFrame({"own": [7.25]}), Markdown("**own words**"), Latex(r"$\gamma$"))
lines = plt.plot([1, 2])
%% code summary
say(f"Test accuracy is {29 / 30:.1%}.")
%% markdown
| a heading |
|---|
| follows |
# End
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory, write_notebook):
    folder = tmp_path_factory.mktemp("private") / "我的 实验 {1}"
    path = folder / "报告 one.ipynb"
    notebook = write_notebook(path, NOTEBOOK)
    Image.new("RGB", (300, 100), "teal").save(folder / "teal.png")
    pasted = base64.b64encode((folder / "teal.png").read_bytes()).decode()
    notebook.cells[5].attachments = nbformat.from_dict({"image.png": {"image/png": pasted}})
    (folder / "helpers.py").write_text("def sigmoid(z): ...  # 激活", encoding="utf-8")
    executed = execute(notebook, folder)
    save(render(executed, path), folder / "exports")
    save(render(executed, path, options=Options(full=True)), folder / "full")
    return folder


@pytest.fixture(params=["html", "pdf", "docx"])
def path(lab, request):
    return lab / "exports" / f"报告 one.{request.param}"


@pytest.fixture
def text(path, report_text):
    return report_text(path)


def test_title_summary_and_contents_come_first(text):
    assert re.match(
        r"Iris 实验报告 张三 2024001 Summary Test accuracy is 96\.7%\. "
        r"Contents Theory\W*\d? 5 Backward\W*\d? Results\W*\d? End\W*\d? "
        r"Theory 5 Backward A section",
        text,
    )
    assert text.count("96.7%") == 1
    assert "Command-line options: none." in text


def test_tags_choose_what_is_shown(text):
    assert "lines = plt.plot([1, 2])" in text
    for absent in ["on screen", "An aside", "The solution", "concealed", "import os", "Progress"]:
        assert absent not in text


def test_full_keeps_all_but_solutions_and_screen_cells(lab, path, report_text):
    text = report_text(lab / "full" / path.name)
    for present in ["An aside", "concealed", "import os", "def sigmoid(z): ... # 激活", "--full"]:
        assert present in text
    assert "The solution" not in text and "on screen" not in text


def test_words_appear_as_typed(text):
    assert f"Table 1. Rows of {AWKWARD} {AWKWARD} share = h 0.250 - m 0.250 1. x 0.250" in text
    for typed in ["a -- b ~ 山鸢尾", f"Most are {AWKWARD}", "反向传播", "cost of $5", "$code$"]:
        assert typed in text


def test_own_outputs_come_through_and_are_numbered(text):
    assert re.findall(r"Figure \d\.", text) == ["Figure 1.", "Figure 2.", "Figure 3."]
    for shown in ["Figure 2. A still", "printed 42", "Table 3. own 0 7.25", "own words"]:
        assert shown in text


def test_a_wide_table_is_split_and_loses_nothing(text):
    assert "Table 2, continued." in text
    assert all(f"{1000.5 + n:.3f}" in text for n in range(30))


def test_no_folder_is_named(lab, path, text):
    assert "printed 42 … …/__init__.py" in text
    assert re.search(r" …[/\\]\d+\.py:2: UserWarning: careful", text)
    content = path.read_bytes()
    if path.suffix == ".docx":
        archive = zipfile.ZipFile(path)
        content = b"".join(map(archive.read, archive.namelist()))
    for folder in (lab.parent.name, "site-packages", "templates", "/tmp"):
        assert folder.encode() not in re.sub(rb"base64,[^\"]*", b"", content)


def test_html_has_mathml_and_its_pictures_inside(lab):
    page = BeautifulSoup((lab / "exports/报告 one.html").read_bytes(), "html.parser")
    formulas = ["".join(sign.text for sign in m.select("mi, mo, mn")) for m in page("math")]
    assert formulas == ["δ2=a2−y", "g=dW⊙(z)i−h=|x|2", "γ"]
    assert [image["src"][:15] for image in page("img")] == ["data:image/png;"] * 3
    assert [image["width"] for image in page("img")][:2] == ["300", "640"]
    assert [page.select_one(a["href"]).text for a in page.select(".contents a")] == [
        "Theory",
        "5 Backward",
        "Results",
        "End",
    ]


def test_pdf_has_typeset_formulas_pictures_and_page_numbers(lab, report_text):
    path = lab / "exports/报告 one.pdf"
    pdf, text = PdfReader(path), report_text(path)
    assert "δ2=a2−y" in text.replace(" ", "")
    assert "⊙" in text and "(7)" in text and "aligned" not in text
    assert sum(len(page.images) for page in pdf.pages) >= 2  # the two teal ones may be shared
    assert pdf.pages[0].extract_text().endswith(f"1 / {len(pdf.pages)}")
    assert (pdf.metadata.title, pdf.metadata.author) == ("Iris 实验报告", None)


def test_word_has_its_own_equations(lab):
    word = docx.Document(lab / "exports/报告 one.docx")
    formulas = ["".join(m.itertext()) for m in word.element.xpath("//m:oMath")]
    assert [formulas[0], formulas[2]] == ["δ2=a2−y", "γ"]
    assert [round(shape.width.inches, 1) for shape in word.inline_shapes][:2] == [3.1, 6.7]
    assert "PAGE" in word.sections[0].footer._element.xml


def test_figures_are_saved(lab):
    figures = sorted((lab / "exports/figures").iterdir())
    assert [figure.name for figure in figures] == [f"报告 one_figure_0{n}.png" for n in (1, 2, 3)]
    assert Image.open(io.BytesIO(figures[1].read_bytes())).getpixel((0, 0)) == (0, 128, 128)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")
def test_nothing_leaves_the_pdf_page(lab):
    command = ["pdftotext", "-bbox", lab / "full/报告 one.pdf", "-"]
    boxes = subprocess.run(command, capture_output=True, check=True).stdout
    assert 530 < max(map(float, re.findall(rb'xMax="([\d.]+)"', boxes))) < 543  # margin: 538.6


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_libreoffice_shows_formulas_and_contents(lab, tmp_path, report_text):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf"]
    subprocess.run([*command, lab / "exports/报告 one.docx"], cwd=tmp_path, check=True)
    text = report_text(tmp_path / "报告 one.pdf")
    assert "¿" not in text
    assert re.search(r"5 Backward\.+1 Results\.+\d End\.+[23]", text)


def test_html_needs_no_network_and_fits_the_window(lab, browser):
    page = browser.new_page(offline=True, viewport={"width": 800, "height": 600})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := (lab / "exports/报告 one.html").as_uri())
    assert requests == [address]
    assert page.evaluate("document.documentElement.scrollWidth") == 800
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
