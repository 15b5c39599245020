"""The data behind the figures, which nbval does not compare, and the live controls."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import confusion_matrix

import helpers
from bplab.gradients.chain import trace
from bplab.show import plot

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
    assert np.array_equal(axes(plot.predictions, weak, X, y)[0].images[0].get_array(), expected)


def test_regions_are_in_the_tables_units_and_show_the_prediction():
    two = X.iloc[:, 2:]
    model = helpers.fit(two, y, helpers.Config(scaling="zscore"))
    ax = axes(plot.predictions, model, two, y)[1]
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


def test_the_chain_of_every_parameter_multiplies_to_its_gradient(model):
    x, target = (part[[77]] for part in model.training)
    grads = helpers.backward(model.params, model.run(x)[1], target)
    for name, gradient in grads.items():
        for index, expected in np.ndenumerate(gradient):
            chain = trace(helpers, model.params, x, target, (name, *index))
            assert chain.product == pytest.approx(expected, abs=1e-14)
            assert chain.measured == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "settings",
    [{"hidden": ()}, {"hidden": (1,), "epochs": 0}, {"hidden": (40, 3)}, {"init": "zeros"}],
)
def test_odd_networks_and_names_are_drawn(settings):
    names = np.array(["<b>$x^$_1|#", "_山鸢尾", "a very long name " * 4])[y]
    table = X.iloc[:, :1].set_axis(["花萼 $\\bad$"], axis=1)
    model = helpers.fit(table, names, helpers.Config(**{"epochs": 5} | settings))
    pictures = [draw(model) for draw in (plot.curves, plot.hidden_view, plot.weight_film)]
    pictures += [plot.predictions(model, table, names), plot.weights(model, 0)]
    assert all(picture.png.startswith(b"\x89PNG") for picture in pictures)
    legend = plot.hidden_view.__wrapped__(model).figure.axes[-1].get_legend()
    assert [text.get_text() for text in legend.texts][:2] == ["<b>$x^$_1|#", "_山鸢尾"]
