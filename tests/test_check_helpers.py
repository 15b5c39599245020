"""A slip in helpers.py stops the notebook with words that point to it. An addition does not."""

import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from sklearn.datasets import load_iris

import helpers
from bplab.gradients import Disagreement, agree, check_helpers, check_math

SOURCE = Path(helpers.__file__).read_text(encoding="utf-8")
X, y = load_iris(return_X_y=True)


@pytest.fixture
def edited(monkeypatch):
    def edit(*changes):
        source, module = SOURCE, ModuleType("edited_helpers")
        for old, new in changes:
            assert source.count(old) == 1
            source = source.replace(old, new)
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(source, vars(module))
        return module

    return edit


# Where the message must point: (a piece of the file, what is typed in its place)
SLIPS = {
    "sigmoid": [("1 / (1 + np.exp(-z))", "1 / (1 + np.exp(z))")],
    "softmax": [
        ("np.exp(z - z.max(axis=-1, keepdims=True))", "np.exp(z)"),
        ("e / e.sum(axis=-1,", "e / e.sum(axis=0,"),
    ],
    "log_softmax": [("shifted - np.log(", "shifted - np.log10(")],
    'ACTIVATIONS["sigmoid"]': [("lambda a: a * (1 - a)", "lambda a: a * (1 + a)")],
    'ACTIVATIONS["tanh"]': [
        ("1 - a**2", "1 + a**2"),
        ("1 - a**2", "1 - np.tanh(a) ** 2"),
        ("np.tanh, lambda a: 1 - a**2", "sigmoid, lambda a: a * (1 - a)"),
    ],
    'ACTIVATIONS["relu"]': [
        ("a > 0", "a < 0"),
        ("a > 0", "a >= 0"),
        ("np.maximum(z, 0)", "np.minimum(z, 0)"),
        ("np.maximum(z, 0)", "np.max(z, 0)"),
    ],
    'LOSSES["cross_entropy"]': [
        ("y: a - y)", "y: y - a)"),
        ("-y * log_softmax(z)", "y * log_softmax(z)"),
    ],
    'LOSSES["squared"]': [
        ("0.5 * (a - y) ** 2", "(a - y) ** 2"),
        ("(a - y) * a * (1 - a)", "(a - y) * a"),
    ],
    'INITS["xavier"]': [
        ("uniform(-1, 1,", "uniform(0, 1,"),
        ("6 / sum(shape)", "5 / sum(shape)"),
        ("6 / sum(shape)", "6 / shape[0]"),
        ("rng.uniform", "np.random.uniform"),
    ],
    'INITS["he"]': [("2 / shape[0]", "2 / shape[1]"), ("np.sqrt(2 / shape[0])", "2 / shape[0]")],
    'INITS["zeros"]': [("np.zeros(shape)", "np.ones(shape)")],
    'INITS["tiny"]': [("0, 0.01, shape", "0, 0.1, shape"), ("0, 0.01, shape", "0, 0.011, shape")],
    'INITS["huge"]': [("0, 10, shape", "10, 10, shape")],
    'SCALINGS["minmax"]': [("X.max(axis=0) - X.min(axis=0)", "X.max(axis=0)")],
    'SCALINGS["zscore"]': [("X.std(axis=0)", "X.var(axis=0)"), ("X.mean(axis=0)", "X.mean()")],
    'SCALINGS["none"]': [("(0.0, 1.0)", "(1.0, 1.0)")],
    "choose": [("return table[name]", "return [*table.values()][0]")],
    "as_targets": [("Y = np.asarray(Y)\n", "Y = np.asarray(Y)[::-1]\n")],
    "init_params": [
        ("np.zeros((1, n_out))", "np.ones((1, n_out))"),
        ("choose(INITS, init,", "choose(INITS, 'xavier',"),
        ("(n_in, n_out))\n", "(n_out, n_in))\n"),
    ],
    "forward": [
        ("a @ W + b", "a @ W - b"),
        ("a @ W + b", "a @ W"),
        ("if k < layers", "if k < 2"),
        ("= z, a\n", "= a, a\n"),
        ('"activation": activation', '"activation": "sigmoid"'),
    ],
    "mean_loss": [
        (".sum(axis=-1).mean(axis=-1)", ".sum(axis=-1).sum(axis=-1)"),
        (".sum(axis=-1).mean(axis=-1)", ".mean(axis=-1).mean(axis=-1)"),
    ],
    "backward": [
        ("a.mT @ delta / m", "a.mT @ delta"),
        ("keepdims=True) / m", "keepdims=True)"),
        (" * slope(a)", ""),
        ("W.mT", "W"),
        ("if k > 1:", "if k == layers > 1:"),
        ('ACTIVATIONS[cache.get("activation", "sigmoid")]', 'ACTIVATIONS["sigmoid"]'),
        ('LOSSES[cache.get("loss", "cross_entropy")]', 'LOSSES["cross_entropy"]'),
        ("a.shape[-2]\n", "a.shape[-1]\n"),
    ],
    'OPTIMIZERS["sgd"]': [
        ("params[name] - lr * grads[name]", "params[name] + lr * grads[name]"),
        ("= config.momentum *", "= -config.momentum *"),
        ("memory.get(name, 0) - lr", "0 - lr"),
        ("params[name] + memory[name]", "params[name] - memory[name]"),
    ],
    'OPTIMIZERS["adam"]': [
        ("0.999 * square + 0.001", "0.99 * square + 0.01"),
        ("mean / (1 - 0.9**t)", "mean"),
        ("np.sqrt(square) + 1e-8", "np.sqrt(square + 1e-8)"),
        ('t = memory["steps"] =', "t ="),
        ('"adam": adam', '"adam": sgd'),
    ],
    "Config": [("tuple(self.hidden))", "tuple(self.hidden[:1]))")],
    "batches": [
        ("X[order], Y[order]", "X[order], Y"),
        ("rng.random(len(X)).argsort()", "np.arange(len(X))"),
        ("rng.random(len(X)).argsort()", "rng.integers(len(X), size=len(X))"),
        ("rng.random(len(X))", "np.random.random(len(X))"),
        ("range(0, len(X), size)", "range(0, len(X) - size + 1, size)"),
        ("range(0, len(X), size)", "range(1, len(X), size)"),
    ],
    "descend": [
        ("config.batch_size, rng)", "config.batch_size, np.random.default_rng(config.seed))"),
        ("config.batch_size, rng)", "8, rng)"),
        ("[config.seed, 1]", "1"),
        ("[config.seed, 1]", ""),
        ("range(config.epochs)", "range(1, config.epochs)"),
        ("lr_decay * epoch", "lr_decay * (epoch + 1)"),
        ("grads[W] + config.l2", "grads[W] - config.l2"),
        (' if W[0] == "W"', ""),
        ("update(params, grads, lr, config, memory)", "update(params, grads, lr, config, {})"),
        ("update(params, grads, lr,", "update(params, grads, config.lr,"),
        ("X_batch, config.activation, config.loss", "X_batch, config.activation"),
        ("X_batch, config.activation, config.loss", "X_batch, loss=config.loss"),
        ("OPTIMIZERS[config.optimizer]", "sgd"),
        ("        yield params", "            yield params"),
    ],
    "fit": [
        ("fit(training.Math(globals()), X, y, config or", "fit(training.Math(globals()), X, y,")
    ],
    "sweep": [
        ("sweep(training.Math(globals()), X, y, config or", "sweep(training.Math(globals()), X, y,")
    ],
}


@pytest.mark.parametrize(
    ("where", "old", "new"), [(where, *slip) for where in SLIPS for slip in SLIPS[where]]
)
def test_a_slip_is_pointed_to(edited, where, old, new):
    module = edited((old, new))
    with pytest.raises(Disagreement) as stop:
        check_math(module)
    assert stop.value.where == f"helpers.{where}"
    assert f"helpers.{where}" in str(stop.value)


def before(line, added):
    return line, f"{added}\n{line}"


SOFTPLUS = '"softplus": (lambda z: np.logaddexp(0, z), lambda a: 1 - np.exp(-a)),'
LEAKY = '"leaky": (lambda z: np.maximum(z, 0.1 * z), lambda a: np.where(a > 0, 1, 0.1)),'
SIGN_RULE = (
    "OPTIMIZERS['sign'] = lambda params, grads, lr, config, memory: "
    "{name: params[name] - lr * np.sign(grads[name]) for name in params}"
)
ADDITIONS = [
    ({"activation": "softplus"}, [before('    "tanh":', SOFTPLUS)]),
    ({"activation": "leaky", "init": "zeros"}, [before('    "tanh":', LEAKY)]),
    ({"activation": "linear"}, [before('    "tanh":', '"linear": (lambda z: z, lambda a: 1),')]),
    (
        {"loss": "linear"},
        [
            before(
                '    "squared":',
                '"linear": (lambda z: z, lambda z, a, y: (a - y) ** 2, lambda a, y: 2 * (a - y)),',
            )
        ],
    ),
    ({"init": "same"}, [before('    "he":', '"same": lambda rng, shape: np.full(shape, 0.1),')]),
    ({"scaling": "peak"}, [before('    "none":', '"peak": lambda X: (0, abs(X).max(axis=0)),')]),
    ({"optimizer": "sign"}, [before("# 4. Training", SIGN_RULE)]),
    (
        {"clip": 0.01},
        [
            before("    lr_decay: float", "    clip: float = np.inf"),
            before(
                "            if config.l2:",
                "            grads = {k: np.minimum(g, config.clip) for k, g in grads.items()}",
            ),
        ],
    ),
    ({}, [("a.mT @ delta / m", "a.T @ delta / len(Y)"), ("W.mT", "W.T")]),
    ({}, [("rng.random(len(X)).argsort()", "rng.permutation(len(X))")]),
    (
        {},
        [
            ("lr: float = 0.1", "lr: float = 0.5"),
            ("momentum: float = 0.0", "momentum: float = 0.9"),
        ],
    ),
]


@pytest.mark.parametrize(("settings", "changes"), ADDITIONS)
def test_a_right_addition_passes(edited, settings, changes):
    module = edited(*changes)
    assert check_helpers(module, X, y, module.Config(**settings)).count == 67


@pytest.mark.parametrize(
    ("change", "code", "where"),
    [
        (before('    "tanh":', SOFTPLUS.replace("-a", "a")), "slope", 'ACTIVATIONS["softplus"]'),
        (before('    "tanh":', LEAKY.replace("1, 0.1", "1, 0")), "slope", 'ACTIVATIONS["leaky"]'),
        (
            before("# 4. Training", SIGN_RULE.replace("-", "+")),
            "not_downhill",
            'OPTIMIZERS["sign"]',
        ),
        (
            before('    "he":', '"flat": lambda rng, shape: rng.random(8),'),
            "result",
            'INITS["flat"]',
        ),
    ],
)
def test_a_wrong_addition_is_pointed_to(edited, change, code, where):
    with pytest.raises(Disagreement) as stop:
        check_helpers(edited(change), X, y, helpers.Config())
    assert (stop.value.code, stop.value.where) == (code, f"helpers.{where}")


def test_a_slip_that_only_the_configured_network_shows(edited):
    module = edited((" * slope(a)", " * slope(a) * (np.arange(a.shape[-1]) < 10)"))
    check_math(module)
    with pytest.raises(Disagreement, match=r"helpers.backward are wrong for hidden=\(20,\)"):
        check_helpers(module, X, y, module.Config(hidden=(20,)))


def test_the_proof_says_what_was_measured():
    small = check_helpers(helpers, X, y, helpers.Config(hidden=(5, 6), activation="relu"))
    assert "all 82 gradients of the 4-5-6-3 network (activation='relu'" in str(small)
    large = check_helpers(helpers, X, y, helpers.Config(hidden=(50, 50)))
    assert large.count < large.total == 2953
    assert f"a sample of {large.count} of the 2953 gradients" in str(large)
    assert "random weights" not in str(large)
    flat = check_helpers(helpers, X, y, helpers.Config(activation="relu", init="zeros"))
    assert "compared at random weights" in str(flat)


def test_agree_allows_rounding_and_extra_keys():
    agree(0.1 + 0.2, 0.3, "here")
    agree({"a": np.ones(2)}, {"a": [1, 1], "name": "sigmoid"}, "here")
    agree(1.0, 1.000001, "here", tolerance=1e-5)


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        (1.0, 1.000001, "1e-06"),
        ({"W": np.eye(2)}, {"W": np.array([[1, 0], [0.25, 1]])}, "W[1, 0]"),
        (np.ones((1, 3)), np.ones(3), "(3,)"),
        ({"W": 1, "b": 2}, {"W": 1}, "W and b"),
        (1.0, np.nan, "NaN"),
        (np.nan, np.nan, "NaN"),
        (1.0, None, "NaN"),
    ],
)
def test_agree_says_what_differs_and_where(ours, theirs, said):
    with pytest.raises(AssertionError) as stop:
        agree(ours, theirs, "helpers.forward")
    assert said in str(stop.value) and "helpers.forward" in str(stop.value)


def test_a_notebook_shows_the_message_alone(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    result = InteractiveShell().run_cell("from bplab.gradients import agree; agree(1, 2, 'there')")
    assert capsys.readouterr().out.strip() == str(result.error_in_exec)
