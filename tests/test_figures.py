"""The data behind the figures, which nbval does not compare, and the live controls."""

from io import BytesIO
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import load_iris
from sklearn.metrics import confusion_matrix

import helpers
from bplab.experiments.stops import early_stop
from bplab.show import live, plot
from bplab.show.plot.names import shortened, width
from bplab.show.plot.plane import tints
from bplab.show.plot.results import confusion_and_regions

X, y = load_iris(return_X_y=True, as_frame=True)

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def model():
    return helpers.fit(X, y, helpers.Config(), validation=(X[::3], y[::3]))


def axes(figure_function, *arguments):
    return figure_function.__wrapped__(*arguments).figure.axes


def heatmaps(figure_function, *arguments):
    *maps, _scale = figure_function.__wrapped__(*arguments).figure.artists
    return maps


def test_the_confusion_matrix_has_the_truth_in_its_rows():
    weak = helpers.fit(X, y, helpers.Config(epochs=30))
    expected = confusion_matrix(y, weak.predict(X))
    assert not np.array_equal(expected, expected.T)
    assert np.array_equal(
        axes(confusion_and_regions, weak, X, y)[0].images[0].get_array(), expected
    )


def test_regions_are_in_the_tables_units_and_show_the_prediction():
    two = X.iloc[:, 2:]
    model = helpers.fit(two, y, helpers.Config(scaling="zscore"))
    ax = axes(confusion_and_regions, model, two, y)[1]
    left, right, bottom, top = ax.images[0].get_extent()
    assert ax.get_xlabel() == two.columns[0]
    assert ax.lines[0].get_xydata() == pytest.approx(two[y == 0].to_numpy())
    across, up = np.meshgrid(np.linspace(left, right, 200), np.linspace(bottom, top, 200))
    predicted = model.predict(np.c_[across.ravel(), up.ravel()])
    tints = map(tuple, ax.images[0].get_array().reshape(-1, 3).tolist())
    assert len(set(zip(predicted, tints))) == 3


def test_the_film_shows_every_50th_epoch_on_one_centred_scale(model):
    maps = heatmaps(plot.weight_film, model)
    assert len(maps) == 2 * 21
    assert np.array_equal(maps[2].matrix, model.params_at(50)["W1"])
    assert np.array_equal(maps[-1].matrix, model.params["W2"])
    assert {each.limit for each in maps} == {max(np.abs(each.matrix).max() for each in maps)}


def test_curves_are_the_history(model):
    training, validation = axes(plot.curves, model)[0].lines
    assert np.array_equal(training.get_ydata(), model.history["loss"])
    assert np.array_equal(validation.get_ydata(), model.history["val_loss"])


@pytest.mark.parametrize(
    "settings",
    [
        {"hidden": ()},
        {"hidden": (1,), "epochs": 0},
        {"hidden": (40, 3)},
        {"init": "zeros"},
        {"lr": 1e6, "l2": 1.0},
    ],
)
def test_odd_networks_and_names_are_drawn(settings):
    names = np.array(["<b>$x^$_1|#", "_山鸢尾", "a very long name " * 4])[y]
    table = X.iloc[:, :1].set_axis(["花萼 $\\bad$"], axis=1)
    model = helpers.fit(table, names, helpers.Config(**{"epochs": 5} | settings))
    pictures = [draw(model) for draw in (plot.curves, plot.hidden_view, plot.weight_film)]
    pictures += [confusion_and_regions(model, table, names), live.epoch_slider(model).picture]
    pictures += [plot.features(*model.training, model.encoder.names, model.classes)]
    assert all(picture.png.startswith(b"\x89PNG") for picture in pictures)
    legend = plot.hidden_view.__wrapped__(model).figure.axes[-1].get_legend()
    assert [text.get_text() for text in legend.texts][:2] == ["<b>$x^$_1|#", "_山鸢尾"]


@pytest.mark.parametrize("hidden", [(), (5,), (5, 5), (6, 5, 2)])
def test_every_layer_is_shown_under_its_own_name(hidden):
    model = helpers.fit(X, y, helpers.Config(hidden=hidden, epochs=3))
    names = [f"W{k + 1}" for k in range(len(hidden) + 1)]
    assert len(heatmaps(plot.weight_film, model)) == 4 * len(names)
    drawing = plot.weights.__wrapped__(model, 2)
    titles = [text.get_text() for text in drawing.figure.texts if "epoch" in text.get_text()]
    assert titles == [f"{name} at epoch 2" for name in names]
    for name, shown in zip(names, heatmaps(plot.weights, model, 2), strict=True):
        assert np.array_equal(shown.matrix, model.params_at(2)[name])
    assert names[-1] in drawing.caption
    assert ("votes for" in drawing.caption) == (len(hidden) == 1)


def test_a_weight_is_painted_at_its_row_and_column():
    start = {"W1": np.zeros((4, 3)), "b1": np.zeros((1, 3))}
    start["W1"][0, 2], start["W1"][3, 1] = 1, -1
    model = helpers.fit(X, y, helpers.Config(hidden=(), epochs=0), params=start)
    area, image = (
        heatmaps(plot.weights, model, 0)[0].area,
        Image.open(BytesIO(plot.weights(model, 0).png)),
    )
    for (i, j), weight in np.ndenumerate(start["W1"]):
        across, up = area.left + (j + 0.2) / 3 * area.width, area.top - (i + 0.2) / 4 * area.height
        red, _, blue = image.getpixel((round(150 * across), image.height - round(150 * up)))
        assert np.sign(round((red - blue) / 50)) == weight


def test_a_mistake_lies_on_top_on_the_colour_that_it_was_given(model):
    drawing = confusion_and_regions.__wrapped__(model, X, y, "training")
    ax, wrong = drawing.figure.axes[1], (model.predict(X) != y).to_numpy()
    [rings] = ax.collections
    assert np.allclose(rings.get_offsets(), X[wrong][[ax.get_xlabel(), ax.get_ylabel()]])
    assert np.allclose(rings.get_facecolors()[:, :3], tints(3)[model.predict(X)[wrong]])
    above = [line for line in ax.lines if line.zorder > rings.zorder]
    assert sum(len(line.get_xdata()) for line in above) == wrong.sum() > 0
    assert "only approximate" in drawing.caption
    assert "test" not in drawing.caption


def test_four_rows_of_two_inputs_are_not_called_a_slice():
    xor, labels = pd.DataFrame({"p": [0, 0, 1, 1], "q": [0, 1, 0, 1]}), [0, 1, 1, 0]
    model = helpers.fit(xor, labels, helpers.Config(epochs=2))
    assert "slice" not in plot.predictions(model, xor, labels).caption


def test_the_early_stop_is_marked_on_a_curve_that_runs_on():
    noise = np.random.default_rng(0).permutation(y)
    watched = helpers.fit(X, y, helpers.Config(epochs=80), (X, noise))
    stopped = helpers.fit(X, y, helpers.Config(epochs=80, patience=10), (X, noise))
    drawing = plot.curves.__wrapped__(watched, early_stop(watched, 10))
    *_, dot, line = drawing.figure.axes[0].lines
    assert (dot.get_xdata()[0], line.get_xdata()[0]) == (stopped.kept_epoch, stopped.epochs_run)
    assert f"would have ended it at epoch {stopped.epochs_run} " in drawing.caption
    assert "would not have" in plot.curves(watched, early_stop(watched, 500)).caption


def test_any_activation_is_drawn():
    drawing = plot.activations.__wrapped__({"double": (lambda z: 2 * z, lambda a: 2)})
    assert set(drawing.figure.axes[1].lines[0].get_ydata()) == {2}
    assert "double" in drawing.caption


LONG = [
    [
        f"二〇二四年第{term}学期期末{subject}考试的卷面总成绩"
        for term in "一二"
        for subject in ("化学", "生物")
    ],
    [
        f"Mean reading of the {side} sensor during the night shift"
        for side in ("left", "right", "rear")
    ],
    [f"{'x' * 30}{a}{'y' * 30}{b}{'z' * 30}" for a in "12" for b in "12"],
]


@pytest.mark.parametrize("names", [*LONG, ["same", "same"]])
@pytest.mark.parametrize("most", [12, 20, 28])
def test_shortened_names_fit_and_differ(names, most):
    labels = shortened(names, most)
    assert len(set(labels)) == len(names)
    assert max(map(width, labels)) <= most


def test_shortened_names_keep_the_words_that_differ():
    assert shortened(["petal width", 3]) == ["petal width", "3"]
    for label, word in zip(shortened(LONG[0]), ["一", "一", "二", "二"]):
        assert word in label
    for label, word in zip(shortened(LONG[0]), ["化学", "生物"] * 2):
        assert word in label
    for label, word in zip(shortened(LONG[1]), ["left", "right", "rear"]):
        assert word in label


def test_long_names_neither_overprint_nor_leave_the_heatmaps():
    rng = np.random.default_rng(0)
    table = (
        pd.DataFrame(rng.random((40, 30))).add_prefix("第一学期期末考试中第").add_suffix("题的得分")
    )
    model = helpers.fit(table, np.resize(LONG[1], 40), helpers.Config(hidden=(30, 4), epochs=1))
    figure = plot.weights.__wrapped__(model, 1).figure
    assert sum("得分" in text.get_text() for text in figure.texts) == 30
    level = [
        text.get_window_extent().padded(-2) for text in figure.texts if not text.get_rotation()
    ]
    assert not any(a.overlaps(b) for a, b in combinations(level, 2))
    assert all(figure.bbox.contains(*corner) for box in level for corner in box.corners())
