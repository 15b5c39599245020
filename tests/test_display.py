"""What reaches the screen: captions, alt text, sentences and tables."""

import pandas as pd
from bs4 import BeautifulSoup
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_code_cell, new_output

import helpers
from bplab import language
from bplab.report.cells import output_blocks
from bplab.show import plot
from bplab.show.display import say, tabulate

NOTEBOOK = """
%% code
import numpy as np
from bplab.show import live, plot
def draw(n):
    return plot.activations({f"<b>${n}$</script>": (np.tanh, lambda a: 1 - a**2)}), "A note."
draw(7)[0]
%% code
live.Live(draw, n=live.menu("n", [1, 2], 1))
"""


def test_a_figure_is_stored_once_and_reported_once():
    picture = plot.activations(helpers.ACTIVATIONS)
    InteractiveShell.instance()
    with capture_output() as shown:
        picture._ipython_display_()
    InteractiveShell.clear_instance()
    image, caption = shown.outputs
    assert image.data.keys() == {"image/png", "text/plain"}
    assert picture.caption in caption.data["text/html"]
    assert "base64" not in caption.data["text/html"]
    output = new_output("display_data", caption.data, metadata=caption.metadata)
    assert output_blocks(new_code_cell(outputs=[output])) == []


def test_jupyterlab_shows_each_caption_and_alt_text(tmp_path, write_notebook, jupyterlab):
    write_notebook(tmp_path / "figures.ipynb", NOTEBOOK)
    page = jupyterlab(tmp_path / "figures.ipynb")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.locator(".jp-OutputArea select").select_option("2")
    for cell, n in enumerate((7, 2)):
        area = page.locator(".jp-OutputArea").nth(cell)
        caption = area.get_by_text(f"The activation <b>${n}$</script>, and its slope.")
        image = area.get_by_alt_text("The activation: a against z.")
        assert caption.bounding_box()["y"] > image.bounding_box()["y"]


def test_chinese_joins_sentences_without_spaces():
    assert str(say("One {x}.", "", "Two.")) == "One {x}. Two."
    with language.speaking("zh"):
        assert str(say("一。", "二。", "三。")) == "一。二。三。"


def test_words_stand_left_and_numbers_right():
    words = [["山鸢尾", "变色鸢尾"], ["“甲”", "（乙）"], ["3 个单元", "8 个单元"], ["", "∂ℓ/∂z"]]
    numbers = [[0.5, float("nan")], ["−1.2e−05", "+3"], ["96.3%", "1,200"]]
    table = tabulate(pd.DataFrame(dict(enumerate(words + numbers))), "A caption.")
    page = BeautifulSoup(table._repr_mimebundle_()[0]["text/html"], "html.parser")
    assert ["left" in cell.get("style", "") for cell in page("th")] == [True] * 4 + [False] * 3
