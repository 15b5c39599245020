"""One weight, the pencil network and the chain: their numbers, their words and their controls."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import helpers
from bplab.gradients.chain import trace
from bplab.gradients.pencil import work_out
from bplab.show import live, plot, steps

pytestmark = pytest.mark.filterwarnings("error")

# The worked example in Matt Mazur's "A Step by Step Backpropagation Example".
MAZUR = {
    "x": [0.05, 0.1],
    "y": [0.01, 0.99],
    "W1": [[0.15, 0.25], [0.2, 0.3]],
    "b1": [0.35, 0.35],
    "W2": [[0.4, 0.5], [0.45, 0.55]],
    "b2": [0.6, 0.6],
}
SMALL = MAZUR | {"x": [1, -2], "y": 1, "W2": [-0.4, 0.45], "b2": 0.6}
WIDE = MAZUR | {"x": [1, 0, -1.5], "W1": [[0.2, -0.3], [0.4, 0.1], [-0.5, 0.2]]}


def words(drawing):
    return [text.get_text() for text in drawing.figure.texts]


def test_the_best_known_exercise_comes_out_as_printed():
    worked = work_out(helpers, **MAZUR, lr=0.5)
    assert worked.agrees
    assert worked.loss == pytest.approx(0.298371109, abs=1e-9)
    assert worked.grads["W2"][0, 0] == pytest.approx(0.082167041, abs=1e-9)
    assert worked.stepped["W1"].T.ravel() == pytest.approx(
        [0.149780716, 0.19956143, 0.24975114, 0.29950229], abs=1e-8
    )


@pytest.mark.parametrize("typed", [MAZUR, SMALL, WIDE])
def test_each_written_step_gives_its_result_on_a_calculator(typed):
    worked = work_out(helpers, **typed)
    rows = steps.table(worked).cells.to_numpy()
    spelling = {"×": "*", "−": "-", "½": "0.5*", "²": "**2", "σ": "sigmoid"}
    for _, finds, _, numbers, result in rows:
        if finds != "∂ℓ/∂ℓ":
            found = eval(numbers.translate(str.maketrans(spelling)), {"sigmoid": helpers.sigmoid})
            assert found == pytest.approx(float(result.replace("−", "-")), rel=1e-4)
    assert {f"∂ℓ/∂{name}" for name in worked.parameters()} < set(rows[:, 1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"W1": [[1, 2], [3]]}, "W1 is .* lists of equal length"),
        ({"W1": [1, 2, 3, 4]}, "W1 is .* 2 in and 2 out"),
        ({"x": [1, 2, 3]}, "W1 is .* 3 in and 2 out"),
        ({"y": [1]}, "W2 is .* 2 in and 1 out"),
        ({"b1": 0.35}, "b1 is 0.35. Give one bias for each unit"),
        ({"x": [[1, 2], [3, 4]]}, "x is .* one list of 1 to 3"),
        ({"y": []}, "y is .* one list of 1 to 2"),
        ({"b2": [None, 1]}, "b2 is .* finite numbers"),
        ({"x": ["a", 1]}, "x is .* finite numbers"),
        ({"lr": -1}, "lr is -1"),
    ],
)
def test_a_mistyped_exercise_is_refused_by_name(change, message):
    with pytest.raises(ValueError, match=message):
        work_out(helpers, **MAZUR | change)


@pytest.mark.parametrize(
    "slip",
    [
        {"ACTIVATIONS": {"sigmoid": (helpers.sigmoid, lambda a: 1 - a)}},
        {"backward": lambda *given: {k: -g for k, g in helpers.backward(*given).items()}},
    ],
)
def test_a_slip_in_helpers_is_not_called_agreement(slip):
    worked = work_out(SimpleNamespace(**vars(helpers) | slip), **SMALL)
    assert not worked.agrees
    assert "do not all agree" in plot.graph(worked).alt


def test_saturated_units_still_agree_with_their_nudges():
    assert work_out(helpers, **SMALL | {"x": [300, -2], "b2": 25, "y": 0}).agrees


def test_the_stepper_shows_no_number_before_its_step():
    worked = work_out(helpers, **SMALL)
    loss, gradient = map(steps.number, (worked.loss, worked.grads["W1"][1, 0]))
    found = [step.finds for step in steps.every_step(worked.graph)]
    for shown, finds in ((loss, "ℓ"), (gradient, "∂ℓ/∂W1[1, 0]")):
        before = found.index(finds)
        assert shown not in words(plot.graph.__wrapped__(worked, before))
        assert shown in words(plot.graph.__wrapped__(worked, before + 1))


def test_the_steppers_buttons_stop_at_the_ends_and_its_still_is_finished():
    stepper = live.stepper(work_out(helpers, **SMALL))
    back, forward, slider = stepper.row.children
    back.click()
    forward.click()
    assert stepper.picture.alt.startswith("Step 1 of 23, forward")
    slider.value = slider.max
    forward.click()
    assert stepper.picture == stepper.still


@pytest.mark.parametrize("sizes", [(4, 8, 3), (1, 1, 2), (12, 20, 11)])
def test_the_chain_of_every_parameter_multiplies_to_its_gradient(sizes):
    rng = np.random.default_rng(0)
    params = helpers.init_params(sizes, "he", rng)
    x, y = rng.random((1, sizes[0])), np.eye(sizes[-1])[[1]]
    for name, gradient in helpers.backward(params, helpers.forward(params, x)[1], y).items():
        for index, expected in np.ndenumerate(gradient):
            chain = trace(helpers, params, x, y, (name, *index))
            assert chain.product == pytest.approx(expected, abs=1e-14)
            assert chain.measured == pytest.approx(expected, abs=1e-9)
        drawing = plot.chain.__wrapped__(chain, [*map(str, x[0])], np.arange(sizes[-1]))
        assert {"loss ℓ", steps.number(expected)} < set(words(drawing))
        assert ("8 smaller paths" in drawing.caption) == (sizes[-1] == 11 and name[1] == "1")


def test_one_weights_titles_say_what_each_step_did():
    def titles(slope, rates):
        figure = plot.one_weight.__wrapped__(lambda w: (w - 1) ** 2, slope, 3.0, rates).figure
        return [re.sub(".*: ", "", ax.get_title()) for ax in figure.axes]

    assert titles(lambda w: 2 * (w - 1), [0.1, 0.5, 0.9, 1, 1.1]) == [
        "the loss falls",
        "the loss falls",
        "past the bottom, but lower",
        "the loss stays as it is",
        "too long, the loss rises",
    ]
    assert titles(lambda w: 2 * (1 - w), [0.1]) == ["uphill, so the slope is wrong"]
    with pytest.raises(ValueError, match="Give a list"):
        titles(lambda w: 1, 0.5)
