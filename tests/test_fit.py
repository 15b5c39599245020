"""Training one network."""

import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import log_loss
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import helpers
from bplab import read_table
from bplab.arrays import flatten
from bplab.experiments import referee
from bplab.training import trail
from helpers import Config, fit

X, y = load_iris(return_X_y=True)
BRIEF = Config(epochs=20)


def test_iris_csv_holds_fishers_values():
    table = pd.read_csv(helpers.__file__.replace("helpers.py", "iris.csv"))
    assert np.array_equal(table.iloc[:, :4], X)
    assert np.array_equal(table["species"], load_iris().target_names[y])


def test_helpers_works_alone_in_an_empty_folder(tmp_path):
    shutil.copy(helpers.__file__, tmp_path)
    script = (
        "import sys, numpy as np, helpers as h; X = np.eye(2);"
        "start = h.init_params((2, 8, 2), 'xavier', np.random.default_rng(0));"
        "*_, learnt = h.descend(start, X, X, h.Config());"
        "print(*np.array(['a', 'b'])[h.forward(learnt, X)[0].argmax(axis=1)]);"
        "assert not {'bplab', 'pandas', 'sklearn', 'matplotlib', 'scipy'} & set(sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split() == [
        b"a",
        b"b",
    ]


@pytest.mark.parametrize("rows", [slice(None), slice(50, None)], ids=["three classes", "two"])
@pytest.mark.parametrize("activation", helpers.ACTIVATIONS)
def test_scikit_learn_follows_the_full_batch_curve(rows, activation):
    config = Config(hidden=(8, 5), activation=activation, batch_size=150, epochs=60)
    model = fit(X[rows], y[rows], config)
    theirs = referee.loss_curve(model.params_at(0), *model.training, config)
    assert np.abs(model.history["loss"][:-1] - theirs).max() < 1e-9


def test_momentum_l2_and_a_short_last_batch_follow_the_update_rule():
    config = Config(epochs=1, batch_size=64, momentum=0.8, l2=0.1, lr=0.3)
    batches = []

    def spy(params, cache, Y):
        batches.append((cache["a0"].copy(), Y.copy()))
        return helpers.backward(params, cache, Y)

    model = fit(X, y, config, backward=spy)
    params, velocity = model.params_at(0), dict.fromkeys(model.params, 0)
    assert [len(Y) for _, Y in batches[-3:]] == [64, 64, 22]
    for a0, Y in batches[-3:]:
        grads = helpers.backward(params, helpers.forward(params, a0)[1], Y)
        for name, p in params.items():
            velocity[name] = 0.8 * velocity[name] - 0.3 * (grads[name] + 0.1 * p * ("W" in name))
        params = {name: p + velocity[name] for name, p in params.items()}
    assert flatten(model.params) == pytest.approx(flatten(params), abs=1e-14)


def test_adam_with_a_decaying_rate_follows_scikit_learns():
    config = Config(optimizer="adam", lr=0.02, lr_decay=0.5, l2=0.01, batch_size=150, epochs=30)
    model = fit(X, y, config)
    params = model.params_at(0)
    theirs = AdamOptimizer([*params.values()])
    for t in range(30):
        grads = helpers.backward(params, model.run(model.training[0], params)[1], model.training[1])
        theirs.learning_rate_init = 0.02 / (1 + 0.5 * t)
        theirs.epsilon = 1e-8 * np.sqrt(1 - 0.999 ** (t + 1))  # it adds ε before the correction
        penalised = [grads[name] + 0.01 * p * ("W" in name) for name, p in params.items()]
        theirs.update_params([*params.values()], penalised)
    assert flatten(model.params) == pytest.approx(flatten(params), abs=1e-12)


def test_every_epoch_has_an_order_of_its_own():
    seen = []

    def spy(params, cache, Y):
        seen.append(tuple(cache["a0"][:, 0]))
        return helpers.backward(params, cache, Y)

    fit(np.arange(40)[:, None], y[30:70], Config(scaling="none", batch_size=40), backward=spy)
    assert len(set(seen[-1000:])) == 1000
    assert {tuple(sorted(order)) for order in seen} == {tuple(range(40))}


def test_the_same_seed_learns_the_weights_that_the_first_release_learnt():
    model = fit(X, y, Config(hidden=(5, 4), activation="tanh", momentum=0.9, l2=0.01, epochs=200))
    assert model.params["W3"][0].tolist() == pytest.approx(
        [-0.436357520557, -0.956766134064, 1.393137234493], abs=1e-9
    )


@pytest.mark.parametrize("patience", [None, 500])
def test_training_stops_at_the_first_epoch_that_meets_the_target(patience):
    whole = fit(X, y, Config(patience=patience)).history["loss"]
    first = (whole <= 0.3).idxmax()
    model = fit(X, y, Config(patience=patience, target_loss=0.3))
    assert model.epochs_run == model.kept_epoch == len(model.history) - 1 == first > 100
    assert model.loss(model.training) == pytest.approx(whole[first])


def test_history_shows_the_gradient_that_trained_it():
    model = fit(X, y, BRIEF, backward=lambda params, cache, Y: {k: 0 * params[k] for k in params})
    assert not model.history["gradient_size"].any()


def test_a_trail_on_disk_and_a_pickled_model_give_every_epoch(monkeypatch):
    expected = fit(X, y, BRIEF)
    monkeypatch.setattr(trail, "IN_MEMORY", 2000)
    on_disk = fit(X, y, BRIEF)
    for model in (on_disk, pickle.loads(pickle.dumps(on_disk))):
        assert model.history.equals(expected.history)
        assert np.array_equal(flatten(model.params_at(7)), flatten(expected.params_at(7)))


def test_a_table_too_large_to_code_is_refused():
    table = pd.DataFrame({"town": np.resize([f"town {n}" for n in range(1900)], 200_000)})
    with pytest.raises(ValueError, match="limit"):
        fit(table, np.arange(200_000) % 2)


def test_history_describes_the_weights_of_each_epoch():
    rng = np.random.default_rng(0)
    many, labels = rng.normal(size=(700, 3)), rng.integers(3, size=700)  # more than one piece
    config = Config(hidden=(40,), epochs=3)
    history = fit(many, labels, config, validation=(many[:50], labels[:50])).history
    before, model = (fit(many, labels, replace(config, epochs=n)) for n in (1, 2))
    grads = helpers.backward(model.params, model.run(model.training[0])[1], model.training[1])
    assert history.loc[2].to_dict() == pytest.approx(
        {
            "loss": log_loss(labels, model.predict_proba(many)),
            "accuracy": np.mean(model.predict(many) == labels),
            "val_loss": log_loss(labels[:50], model.predict_proba(many[:50])),
            "val_accuracy": np.mean(model.predict(many[:50]) == labels[:50]),
            "gradient_size": np.linalg.norm(flatten(grads)),
            "update_size": np.linalg.norm(flatten(model.params) - flatten(before.params)),
        }
    )


def test_one_seed_decides_everything():
    first, again, other = (fit(X, y, replace(BRIEF, seed=seed)) for seed in (1, 1, 2))
    assert flatten(first.params).tobytes() == flatten(again.params).tobytes()
    assert not np.allclose(flatten(first.params), flatten(other.params))


def test_watched_rows_change_nothing_that_is_learnt():
    models = [fit(X[::2], y[::2], BRIEF, (X[1::2] * scale, y[1::2])) for scale in (1, 100)]
    assert np.array_equal(*(model.predict_proba(X) for model in models))


@pytest.mark.parametrize(
    ("scaling", "scaler"), [("minmax", MinMaxScaler), ("zscore", StandardScaler)]
)
def test_scaling_matches_scikit_learn(scaling, scaler):
    encoder = fit(X[:100], y[:100], Config(scaling=scaling, epochs=0)).encoder
    assert encoder(X) == pytest.approx(scaler().fit(X[:100]).transform(X))


@pytest.mark.parametrize("scaling", helpers.SCALINGS)
def test_constant_and_empty_columns_train(scaling):
    padded = np.c_[X, np.full(150, 0.1), np.full(150, np.nan)]
    padded[3, 4] = np.nan
    model = fit(padded, y, Config(scaling=scaling))
    assert np.abs(model.training[0][:, 4:]).max() < 0.2
    assert np.mean(model.predict(padded) == y) > 0.95


def test_early_stopping_restores_the_best_weights():
    noisy = np.where(np.arange(150) % 4, y, (y + 1) % 3)
    config = Config(hidden=(30,), activation="relu", scaling="zscore", momentum=0.9, patience=7)
    model = fit(X, noisy, config)
    best = model.history["val_loss"].idxmin()
    assert model.validation[1].sum(axis=0).tolist() == (np.bincount(noisy) // 5).tolist()
    assert model.history.index[-1] == best + 7 < 1000
    assert np.array_equal(flatten(model.params), flatten(model.params_at(best)))


def test_given_weights_are_the_start_and_stay_unchanged():
    start = helpers.init_params((4, 8, 3), "he", np.random.default_rng(5))
    kept = flatten(start)
    assert np.array_equal(flatten(fit(X, y, Config(epochs=0), params=start).params), kept)
    assert not np.array_equal(flatten(fit(X, y, BRIEF, params=start).params), kept)
    assert np.array_equal(flatten(start), kept)


def test_an_overflow_stops_and_refuses_to_predict():
    model = fit(X, y, Config(lr=100, l2=0.1))
    assert len(model.history) == model.diverged_at < 20
    assert np.isfinite(model.history).all(axis=None)
    with pytest.raises(ValueError, match=f"epoch {model.diverged_at}"):
        model.predict(X)


def test_squared_error_gives_probabilities_even_when_every_output_rounds_to_zero():
    start = {"W1": np.zeros((4, 3)), "b1": np.array([[-900, -900 + np.log(3), -2000]])}
    model = fit(X, y, Config(hidden=(), loss="squared", epochs=0), params=start)
    assert model.predict_proba(X[:1]) == pytest.approx(np.array([[0.25, 0.75, 0]]))


def test_text_and_gaps_are_learnt_from_the_training_rows():
    table = pd.DataFrame({"size": [1, 3, None, 8], "colour": ["red", "blue", None, "red"]})
    model = fit(table, ["a", "b", "a", "b"], Config(scaling="none", epochs=1))
    new = pd.DataFrame({"extra": [0, 0], "colour": ["green", "blue"], "size": [None, 100]})
    assert model.encoder.names == ["size", "colour = blue", "colour = red"]
    assert model.encoder(new).tolist() == [[4, 0, 0], [100, 1, 0]]
    assert set(model.predict(new)) <= {"a", "b"}
    with pytest.raises(ValueError, match="lacks the columns.*size"):
        model.predict(new[["colour"]])


def test_columns_are_matched_by_name_even_when_the_names_are_numbers():
    model = fit(pd.DataFrame(X), y, BRIEF)
    assert np.array_equal(
        model.predict_proba(pd.DataFrame(X)[[3, 1, 0, 2]]), model.predict_proba(X)
    )


def with_cell(value):
    table = pd.DataFrame(X, columns=[*"abcd"]).astype(object)
    table.iloc[7, 2] = value
    return table


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": X[:, 0]}, "one row a sample"),
        ({"X": X[:0], "y": y[:0]}, "one row a sample"),
        ({"y": y[1:]}, "150 labels"),
        ({"y": np.eye(3)[y]}, "not one-hot"),
        ({"y": y * 0}, "at least two"),
        ({"y": X[:, 0]}, "measurements"),
        ({"y": ["a"] * 75 + ["b"] * 74 + [np.nan]}, "missing"),
        ({"X": with_cell(np.inf)}, "'c' is infinite in row 7"),
        ({"X": with_cell("1.4x")}, "'c' holds numbers.*1.4x"),
        ({"validation": (X, y + 1)}, "validation labels"),
        ({"validation": (X[:, :3], y)}, "3 columns"),
        ({"params": {"W1": np.zeros((8, 4))}}, r"shapes.*\(4, 8\)"),
        ({"backward": lambda params, cache, Y: {k: p.T for k, p in params.items()}}, "shapes"),
        ({"backward": lambda params, cache, Y: None}, "must be a dict"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        fit(**{"X": X, "y": y, "config": BRIEF} | arguments)


@pytest.mark.parametrize(
    "setting",
    [
        {"lr": -0.1}, {"lr": np.nan}, {"lr": "0.1"}, {"momentum": 1}, {"l2": -1}, {"hidden": 8},
        {"hidden": (8, 0)}, {"batch_size": 0}, {"epochs": 1.5}, {"patience": 0}, {"seed": -1},
        {"activation": "ReLU"}, {"loss": "mse"}, {"init": None}, {"scaling": "standard"},
        {"optimizer": "Adam"}, {"lr_decay": -1}, {"target_loss": "0.1"},
    ],
)  # fmt: skip
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Config(**setting)


@pytest.mark.parametrize(
    "values",
    [["2", "4", "more"], [*map(str, range(30, 60)), *(f"kind {c}" for c in ascii_lowercase)]],
)
def test_what_the_reader_calls_text_is_text_for_fit(tmp_path, values):
    frame = pd.DataFrame({"size": np.resize(values, 150), "length": X[:, 0], "label": y})
    frame.to_csv(tmp_path / "sizes.csv", index=False)
    table = read_table(tmp_path / "sizes.csv")
    assert len(fit(table.X, table.y, BRIEF).encoder.names) == len(values) + 1
