"""The steps that a student writes are marked, their slips named, and ours stand in for them."""

import numpy as np
import pytest

import helpers
from bplab.gradients import EXERCISES, STEPS, by_hand, mark, marks, reference, slips, step
from bplab.gradients.faults import WORDS

EVERY_STEP = STEPS | EXERCISES
BOOK = {
    "scale": "return (x - low) / (high - low)",
    "xavier": "r = np.sqrt(6 / (n_in + n_out)); return rng.uniform(-r, r, (n_in, n_out))",
    "sigmoid": "return 1 / (1 + np.exp(-z))",
    "softmax": "e = np.exp(z - z.max(axis=1, keepdims=True)); return e / e.sum(1, keepdims=True)",
    "forward": """z1 = a0 @ params["W1"] + params["b1"]; a1 = sigmoid(z1)
    z2 = a1 @ params["W2"] + params["b2"]; a2 = softmax(z2)
    return a2, {"a0": a0, "z1": z1, "a1": a1, "z2": z2, "a2": a2}""",
    "cross_entropy": "return -(Y * np.log(a2)).sum(axis=1).mean()",
    "output_error": "return a2 - y",
    "output_gradients": "return a1.T @ delta2, delta2",
    "hidden_error": "return delta2 @ W2.T * a1 * (1 - a1)",
    "hidden_gradients": "return a0.T @ delta1, delta1",
    "backward": """a0, a1, m = cache["a0"], cache["a1"], len(Y)
    d2 = output_error(cache["a2"], Y); d1 = hidden_error(d2, params["W2"], a1)
    return {"W1": a0.T @ d1 / m, "b1": d1.mean(0, keepdims=True),
            "W2": a1.T @ d2 / m, "b2": d2.mean(0, keepdims=True)}""",
    "update": "return {name: params[name] - lr * grads[name] for name in params}",
    "tanh_slope": "return 1 - a**2",
    "layer_gradients": "return a.T @ delta / len(a), delta.mean(axis=0, keepdims=True)",
    "pass_back": "return delta @ W.T * tanh_slope(a)",
    "my_backward": """layers, grads = len(params) // 2, {}
    delta = cache[f"a{layers}"] - Y
    for n in range(layers, 0, -1):
        a = cache[f"a{n - 1}"]
        grads[f"W{n}"], grads[f"b{n}"] = layer_gradients(a, delta)
        delta = pass_back(delta, params[f"W{n}"], a)
    return grads""",
}


def write(notebook, name, body, decorator="@step"):
    exec(f"{decorator}\ndef {name}({', '.join(EVERY_STEP[name].arguments)}):\n    {body}", notebook)
    return mark(name, notebook[name])


def filled(bodies):
    notebook = {"__name__": "__main__", "np": np, "helpers": helpers, "step": step}
    for name, body in bodies.items():
        write(notebook, name, body)
    return notebook


@pytest.fixture(scope="module")
def blank_worksheet():
    return filled(dict.fromkeys(BOOK, "return ..."))


@pytest.fixture
def worksheet(blank_worksheet):
    return dict(blank_worksheet)


def test_the_book_is_right_and_keeps_its_own_functions(capsys):
    notebook = filled(BOOK)
    assert [*marks(notebook)] == [*BOOK][:12]
    assert {each.code for each in marks(notebook, BOOK).values()} == {"right"}
    assert all(notebook[name].__globals__ is notebook for name in BOOK)
    assert len(capsys.readouterr().out.splitlines()) == len(BOOK)


def test_a_blank_or_missing_step_is_not_answered(worksheet):
    assert {each.verdict for each in marks(worksheet, BOOK).values()} == {"unanswered"}
    assert {each.verdict for each in marks({}).values()} == {"unanswered"}
    for body in ("pass", "raise NotImplementedError", "return ..., ...", "return a * ..."):
        assert write(worksheet, "layer_gradients", body).verdict == "unanswered"


def test_the_verdict_says_when_ours_stands_in(worksheet, monkeypatch):
    shown = []
    monkeypatch.setattr("bplab.gradients.marking.display", lambda line: shown.append(str(line)))
    for body in (BOOK["sigmoid"], "return ...", "return 1 / (1 + np.exp(z))"):
        write(worksheet, "sigmoid", body)
    right, blank, wrong = shown
    assert right == "The sigmoid: right."
    assert "not answered" in blank and "goes on with ours" in blank
    assert "not right yet. The sign inside exp" in wrong and "Furthest off is a[" in wrong
    assert "goes on with ours" in wrong and "\n" not in wrong


def test_stand_ins_train_as_helpers_does(worksheet):
    ours, sizes = type("Names", (), worksheet), (4, 8, 3)
    rng, (_, X, Y) = np.random.default_rng(3), reference.example(9, *sizes)
    params = helpers.init_params(sizes, "xavier", np.random.default_rng(3))
    assert np.allclose(ours.xavier(4, 8, rng), params["W1"])
    assert np.ptp(ours.scale(X, high=X.max(0), low=X.min(0)), axis=0) == pytest.approx(1)
    a2, cache = ours.forward(params, X)
    stepped = ours.update(params, ours.backward(params, cache, Y), 0.1)
    (due,) = helpers.descend(params, X, Y, helpers.Config(epochs=1))
    assert all(np.allclose(stepped[name], due[name], rtol=1e-12) for name in due)
    loss = helpers.mean_loss(helpers.forward(params, X)[1], Y)
    assert ours.cross_entropy(a2, Y) == pytest.approx(loss)


@pytest.mark.parametrize("name", [*BOOK][:-1])
def test_each_stand_in_would_pass_its_own_trial(name):
    assert EVERY_STEP[name].faults_of(EVERY_STEP[name].ours) == []


@pytest.mark.parametrize("name", BOOK)
def test_a_step_is_right_though_ours_stand_in_for_the_earlier_ones(worksheet, name):
    assert write(worksheet, name, BOOK[name]).verdict == "right"
    assert EVERY_STEP[name].title and BOOK[name].split("return ")[-1] not in EVERY_STEP[name].hint


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("xavier", "return (2 * rng.random((n_out, n_in)).T - 1) * (6 / (n_in + n_out)) ** 0.5"),
        ("sigmoid", "return (1 + np.tanh(z / 2)) / 2"),
        ("sigmoid", "import math; return np.vectorize(lambda v: 1 / (1 + math.exp(-v)))(z)"),
        ("softmax", "return np.exp(z - np.logaddexp.reduce(z, axis=1)[:, None])"),
        ("cross_entropy", "return float(-np.sum(Y * np.log(a2 + 1e-8)) / len(Y))"),
        ("cross_entropy", "return -np.log(np.clip(a2[Y == 1], TINY, 1)).mean()"),
        ("output_gradients", "return [np.outer(a1, delta2), delta2.sum(0, keepdims=True)]"),
        ("hidden_gradients", "return output_gradients(a1=a0, delta2=delta1)"),
        ("tanh_slope", "return 1 / np.cosh(np.arctanh(a)) ** 2"),
    ],
)
def test_other_right_answers(worksheet, name, body):
    assert write(worksheet | {"TINY": 1e-15}, name, body).code == "right"


# The step, a piece of the book's answer, what is typed in its place, and the slip.
SLIPS = [
    ("scale", "(x - low)", "x", "no_shift"),
    ("scale", "(high - low)", "high", "not_span"),
    ("scale", "(x - low)", "x - low", "brackets"),
    ("scale", "(high - low)", "high - low", "brackets"),
    ("scale", "(high - low)", "(low - high)", "sign"),
    ("scale", "(x - low) / (high - low)", "(x - x.min(0)) / np.ptp(x, axis=0)", "own_range"),
    ("scale", "(high - low)", "(high - low + 1e-8)", "close"),
    ("xavier", "-r, r", "0, r", "one_sided"),
    ("xavier", "uniform(-r", "normal(0", "not_uniform"),
    ("xavier", "np.sqrt", "", "no_root"),
    ("xavier", "6 /", "2 /", "limit"),
    ("xavier", "n_in + n_out", "n_in + n_out + 1", "limit"),
    ("xavier", "(n_in, n_out)", "(n_out, n_in)", "transposed_shape"),
    ("xavier", "rng.", "np.random.", "not_from_rng"),
    ("xavier", "rng.", "np.random.default_rng(42).", "not_from_rng"),
    ("xavier", "(n_in, n_out)", "(4, 8)", "shape"),
    ("sigmoid", "-z", "z", "exp_sign"),
    ("sigmoid", "(1 + np.exp(-z))", "1 + np.exp(-z)", "brackets"),
    ("sigmoid", "1 +", "1 -", "denominator_sign"),
    ("sigmoid", "1 / (1 + np.exp(-z))", "np.tanh(z)", "other_function"),
    ("sigmoid", "np.exp", "exp", "raised"),
    ("softmax", " - z.max(axis=1, keepdims=True)", "", "overflow"),
    ("softmax", "z.max(axis=1, keepdims=True)", "z.max()", "overflow"),
    ("softmax", "sum(1,", "sum(0,", "by_column"),
    ("softmax", "sum(1, keepdims=True)", "sum()", "whole_matrix"),
    ("softmax", "sum(1, keepdims=True)", "sum(1)", "misfit"),
    ("softmax", "e = np.exp(z -", "z -= 1; e = np.exp(z -", "changed"),
    ("forward", ' + params["b1"]', "", "no_bias"),
    ("forward", ' + params["b2"]', "", "no_bias"),
    ("forward", "sigmoid(z1)", "z1", "not_activated"),
    ("forward", "softmax(z2)", "sigmoid(z2)", "output_sigmoid"),
    ("forward", "z2 = a1", "z2 = z1", "input_is_z"),
    ("forward", "return a2, ", "return ", "returns"),
    ("forward", '"a0": a0, ', "", "keys"),
    ("forward", "return a2", "return z2", "entry"),
    ("cross_entropy", "-(Y", "(Y", "sign"),
    ("cross_entropy", ".mean()", ".sum()", "summed"),
    ("cross_entropy", ".sum(axis=1)", "", "every_entry"),
    ("cross_entropy", ".mean()", "", "by_row"),
    ("cross_entropy", "log", "log10", "log_base"),
    ("cross_entropy", "Y * ", "", "every_class"),
    ("output_error", "a2 - y", "y - a2", "sign"),
    ("output_error", "a2 - y", "(a2 - y) * a2 * (1 - a2)", "extra_output_slope"),
    ("output_error", "a2 - y", "-y / a2", "slope_along_a"),
    ("output_error", "return a2 - y", "a2 -= y; return a2", "changed"),
    ("output_gradients", "a1.T @ delta2", "delta2.T @ a1", "transposed_shape"),
    ("output_gradients", "a1.T", "a1", "misfit"),
    ("output_gradients", ", delta2", ", delta2.sum(axis=0)", "keepdims"),
    ("output_gradients", "a1.T @ delta2, delta2", "delta2, a1.T @ delta2", "swapped"),
    ("output_gradients", ", delta2", "", "returns"),
    ("hidden_error", " * a1 * (1 - a1)", "", "no_slope"),
    ("hidden_error", "a1 * (1 - a1)", "sigmoid(a1) * (1 - sigmoid(a1))", "activated_twice"),
    ("hidden_error", "a1 * (1 - a1)", "(1 - a1**2)", "other_slope"),
    ("hidden_error", " * (1 - a1)", "", "slope_is_a"),
    ("hidden_gradients", ", delta1", ", (a0.T @ delta1).sum(0)[None]", "bias_from_weights"),
    ("hidden_gradients", ", delta1", ", ...", "blank_part"),
    ("backward", "len(Y)", "1", "summed"),
    ("backward", "len(Y)", "32", "typed_rows"),
    ("backward", "len(Y)", "7", "typed_rows"),
    ("backward", '"W1":', '"dW1":', "keys"),
    ("backward", 'params["W2"], a1', 'params["W2"], cache["z1"]', "slope_from_z"),
    ("update", " - ", " + ", "uphill"),
    ("update", "lr * ", "", "no_rate"),
    ("update", "params[name] - ", "-", "step_only"),
    ("update", "lr", "0.1", "typed_rate"),
    ("update", "in params", "in ('W1', 'W2')", "keys"),
    ("update", "return {", "params |= {", "changed"),
    ("tanh_slope", "a**2", "np.tanh(a) ** 2", "activated_twice"),
    ("tanh_slope", "1 - a**2", "a * (1 - a)", "other_slope"),
    ("tanh_slope", "1 - a**2", "(1 - a) ** 2", "square_misplaced"),
    ("layer_gradients", "len(a)", "5", "typed_rows"),
    ("layer_gradients", " / len(a)", "", "summed"),
    ("layer_gradients", "axis=0", "axis=1", "wrong_axis"),
    ("pass_back", " * tanh_slope(a)", "", "no_slope"),
    ("pass_back", "tanh_slope(a)", "a * (1 - a)", "other_slope"),
    ("pass_back", "tanh_slope(a)", "tanh_slope(a) / len(a)", "divided"),
    ("my_backward", "len(params) // 2", "2", "misfit"),
    (
        "my_backward",
        'pass_back(delta, params[f"W{n}"], a)',
        'delta @ params[f"W{n}"].T',
        "no_slope",
    ),
]


@pytest.mark.parametrize(("name", "old", "new", "code"), SLIPS)
def test_a_slip_is_named(worksheet, name, old, new, code):
    assert old in BOOK[name]
    result = write(worksheet, name, BOOK[name].replace(old, new), decorator="")
    assert (result.verdict, result.code) == ("wrong", code), str(result)
    assert WORDS[code].split("{")[0] in str(result)


@pytest.mark.parametrize(
    ("setup", "body"),
    [
        ("", "return helpers.sigmoid(z)"),
        ("import helpers as h", "return h.ACTIVATIONS['sigmoid'][0](z)"),
        ("from helpers import ACTIVATIONS as table", "return table['sigmoid'][0](z)"),
        ("from scipy.special import expit as f", "return f(z)"),
        ("from scipy import stats", "return stats.logistic.cdf(z)"),
        ("from scipy import stats; f = stats.logistic().cdf", "return f(z)"),
        ("", "from scipy.special import expit; return expit(z)"),
        ("", "return __import__('helpers').sigmoid(z)"),
        ("import sys", "return sys.modules['helpers'].sigmoid(z)"),
        ("from bplab.gradients import STEPS", "return STEPS['sigmoid'].ours(z)"),
        ("from sklearn.neural_network import _base", "z = +z; _base.inplace_logistic(z); return z"),
        ("def g(z): return helpers.sigmoid(z)\ndef f(z): return g(z)", "return f(z)"),
        ("f = (lambda g: lambda z: g(z))(helpers.sigmoid)", "return f(z)"),
        ("def f(z, g=helpers.sigmoid): return g(z)", "return f(z)"),
        ("from functools import partial; f = partial(helpers.sigmoid)", "return f(z)"),
        ("f = np.vectorize(helpers.sigmoid)", "return f(z)"),
        ("class Mine:\n  def f(self, z): return helpers.sigmoid(z)", "return Mine().f(z)"),
        ("class Mine:\n  def __call__(_, z): return helpers.sigmoid(z)", "return Mine()(z)"),
        ("ours = sigmoid", "return ours(z)"),
        ("", "return softmax(np.stack([z, 0 * z], axis=-1))[..., 0]"),  # ours, for a later step
    ],
)
def test_a_borrowed_answer_is_not_right(worksheet, setup, body):
    exec(setup, worksheet)
    result = write(worksheet, "sigmoid", body)
    assert (result.verdict, result.code) == ("wrong", "borrowed")


def test_a_borrowed_backward_is_told_so(worksheet):
    for name in ("backward", "my_backward"):
        assert (
            write(worksheet, name, "return helpers.backward(params, cache, Y)").code == "borrowed"
        )


def test_a_step_cannot_lean_on_its_own_last_attempt(worksheet):
    write(worksheet, "sigmoid", BOOK["sigmoid"])
    assert write(worksheet, "sigmoid", "return sigmoid(z)").verdict == "wrong"
    assert worksheet["sigmoid"](np.zeros(1)) == 0.5


def test_the_notebooks_variables_and_typed_numbers_are_not_right(worksheet):
    worksheet["W1"], worksheet["y0"] = np.ones((4, 8)), np.eye(3)[[1]]
    result = write(worksheet, "forward", BOOK["forward"].replace('params["W1"]', "W1"))
    assert result.code == "global" and "reads W1 from the notebook" in str(result)
    assert write(worksheet, "output_error", "return a2 - y0").code == "global"
    result = write(worksheet, "output_error", "return a2 - np.array([[0, 1, 0]])")
    assert not result and "never uses y." in str(result)


def test_no_verdict_rests_on_the_shipped_helpers(worksheet, monkeypatch):
    for table in (lambda: 1 / 0, lambda: {"tanh": (np.tanh, lambda a: 1 + a**2)}):
        monkeypatch.setattr(slips, "shipped_activations", table)
        assert write(worksheet, "pass_back", BOOK["pass_back"])
        assert write(worksheet, "tanh_slope", "return 1 + a**2").verdict == "wrong"


def test_an_unknown_name_is_refused():
    with pytest.raises(ValueError, match="No step is called sigmod. The steps are scale, "):
        mark("sigmod", np.tanh)


def worked(seed):
    """A first score, and what a calculator makes of it from four decimals."""
    rng = np.random.default_rng(seed)
    a0, w = rng.random(4), helpers.init_params((4, 8), "xavier", rng)["W1"][:, 0]
    return round(float(a0.round(4) @ w.round(4)), 4), a0 @ w


def test_a_number_worked_by_hand_fits_its_own_seed_only():
    typed, truths = zip(*map(worked, range(1000)))
    assert all(map(by_hand, typed, truths))
    assert sum(map(bool, map(by_hand, typed[1:], truths))) <= 3


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        (..., "no_number"),
        ("0.4321", "type_number"),
        ((0, 4321), "type_number"),
        (0.43214321432143, "copied"),
        (-0.4321, "hand_sign"),
        (0.43, "hand_close"),
        (0.7, "hand_off"),
        (np.nan, "hand_off"),
    ],
)
def test_a_wrong_number_is_not_told_the_right_one(typed, code):
    result = by_hand(typed, 0.43214321432143)
    assert result.code == code and not any(map(str.isdigit, str(result)))
    assert result.verdict == ("unanswered" if typed is ... else "wrong")
