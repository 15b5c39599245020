"""The lab: what it trains, what it shares and what it forgets."""

from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_circles
from sklearn.metrics import precision_recall_fscore_support

import helpers
from bplab.experiments import lab as lab_module
from bplab.experiments.lab import Lab
from bplab.experiments.studies import Recipes, Vary
from bplab.show import naming, plot, tell
from bplab.show.plot import studies as figures
from bplab.tables.coding import Dataset
from bplab.tables.folds import hold_out_fifth
from bplab.training import cores

X, y = load_iris(return_X_y=True, as_frame=True)
BRIEF = helpers.Config(epochs=20)
SOURCE = Path(helpers.__file__).read_text(encoding="utf-8")

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(cores, "workers", lambda: 1)


@pytest.fixture
def calls(monkeypatch):
    """How many trials each call that trained anything was given."""
    seen, real = [], lab_module.cross_validate

    def counting(math, trials, *others):
        if trials:
            seen.append(len(trials))
        return real(math, trials, *others)

    monkeypatch.setattr(lab_module, "cross_validate", counting)
    return seen


def save(module, old="", new=""):
    assert old in SOURCE
    exec(SOURCE.replace(old, new), vars(module))
    return module


def test_its_runs_are_those_of_sweep():
    ours, swept = Lab(helpers, X, y, BRIEF, 2).runs(lr=1), helpers.sweep(X, y, BRIEF, 5, 2, lr=[1])
    assert ours["test_loss"].tolist() == swept["test_loss"].tolist()


def test_all_studies_train_in_one_call_and_no_setting_twice(calls):
    lab = Lab(helpers, X, y, BRIEF, 1)
    plans = Vary("width", [2, 8]), Vary("lr", [0.1, 1], curves=True), Vary("depth", [0, 1])
    lab.studies(*plans)
    lab.studies(*plans)
    lab.runs(lr=1.0)
    assert calls == [4]


def test_an_edit_made_in_a_cell_is_trained_afresh(monkeypatch):
    lab = Lab(helpers, X, y, BRIEF, 1)
    before, tanh = lab.runs()["test_loss"], lab.runs(activation="tanh")["test_loss"]
    monkeypatch.setitem(helpers.ACTIVATIONS, "sigmoid", helpers.ACTIVATIONS["tanh"])
    assert lab.runs()["test_loss"].equals(tanh)
    monkeypatch.undo()
    assert lab.runs()["test_loss"].equals(before)
    monkeypatch.setattr(helpers, "backward", lambda params, *_: {n: 0 * params[n] for n in params})
    assert lab.runs()["test_loss"].equals(lab.runs(epochs=0)["test_loss"])


def test_a_saved_edit_is_trained_afresh():
    mine = save(ModuleType("helpers"))
    lab = Lab(mine, X, y, mine.Config(epochs=20), 1)
    _, doubled = lab.runs(), lab.runs(lr=0.2)
    save(mine, "lr = config.lr /", "lr = 2 * config.lr /")
    assert lab.runs()["test_loss"].equals(doubled["test_loss"])


@pytest.mark.parametrize(
    ("schedule", "changes"),
    [
        ("config.lr", {}),
        ("config.lr", {"lr": 100, "l2": 0.1}),
        ("config.lr", {"target_loss": 0.9, "lr": 1}),
        ("config.lr * (1 - epoch / config.epochs)", {}),
    ],
)
def test_a_shorter_run_is_what_it_would_be_alone(schedule, changes):
    mine = save(ModuleType("helpers"), "lr = config.lr /", f"lr = {schedule} /")
    config = mine.Config(epochs=20, **changes)
    [study] = Lab(mine, X, y, config, 1).studies(Vary("epochs", [0, 3, 12], curves=True))
    for arm in study.arms:
        alone = mine.sweep(X, y, arm.config, repeats=1, history=True)
        for column in ("test_loss", "accuracy", "diverged", "epochs_run"):
            assert arm.runs[column].tolist() == alone[column].tolist()
        assert all(map(np.array_equal, arm.runs["loss_curve"], alone["loss_curve"]))


def test_shorter_runs_cost_no_training(monkeypatch):
    jobs, real = [], cores.run_all
    monkeypatch.setattr(cores, "run_all", lambda m, j, t: jobs.extend(j) or real(m, j, t))
    Lab(helpers, X, y, BRIEF, 1).studies(Vary("epochs", [3, 12]))
    assert [job.settings["epochs"] for job in jobs] == [20]


def test_sorted_rows_are_trained_on_in_order():
    mixed = np.random.default_rng(0).permutation(150)
    lab = Lab(helpers, X.iloc[mixed], y.iloc[mixed], BRIEF, 1)
    for run in lab.runs(True, sorted_rows=True).itertuples():
        rows = np.delete(mixed, run.test_rows)
        rows = rows[y.to_numpy()[rows].argsort(stable=True)]
        model = helpers.fit(X.iloc[rows], y.iloc[rows], replace(BRIEF, epochs=0, seed=run.run_seed))
        params, (A, Y) = model.params, model.training
        for first in [0, 32, 64, 96] * 20:
            _, cache = helpers.forward(params, A[first : first + 32])
            grads = helpers.backward(params, cache, Y[first : first + 32])
            params = {name: params[name] - 0.1 * grads[name] for name in params}
        assert run.loss_curve[-1] == pytest.approx(model.loss((A, Y), params), abs=1e-9)


def test_patience_can_wait_for_a_better_accuracy():
    config = replace(BRIEF, epochs=80)
    for run in Lab(helpers, X, y, config, 1).runs(patience=8, watch="accuracy").itertuples():
        rows = np.delete(np.arange(150), run.test_rows)
        kept, held = hold_out_fifth(Dataset.of(X, y), rows, run.run_seed)
        own = replace(config, seed=run.run_seed)
        model = helpers.fit(X.iloc[kept], y[kept], own, (X.iloc[held], y[held]))
        record = model.history["val_accuracy"].round(9).cummax()
        assert run.epochs_run == record.index[record.diff(8) == 0][0]


@pytest.mark.parametrize(
    ("hidden", "widths", "depths"),
    [
        ((5, 5), [(2, 2), (5, 5)], [(), (5, 5), (5, 5, 5)]),
        ((6, 3), [(2, 2), (6, 3)], [(), (6, 3), (6, 3, 3)]),
        ((), [()], [(), (8, 8, 8)]),
    ],
)
def test_width_and_depth_each_leave_the_other_alone(hidden, widths, depths):
    lab = Lab(helpers, X, y, replace(BRIEF, hidden=hidden, epochs=1), 1)
    studies = lab.studies(Vary("width", [2]), Vary("depth", [3, 0]))
    assert [[arm.config.hidden for arm in study.arms] for study in studies] == [widths, depths]
    assert all(study.reference.config.hidden == hidden for study in studies)


def test_a_study_knows_its_own_epochs():
    plans = Vary("lr", [1]), Vary("lr", [1], epochs=3), Vary("epochs", [3]), Recipes(BRIEF)
    assert [study.epochs for study in Lab(helpers, X, y, BRIEF, 1).studies(*plans)] == [
        20, 3, None, 20,
    ]  # fmt: skip


def test_ablation_finds_the_only_useful_feature():
    table = pd.DataFrame({"noise": np.random.default_rng(0).random(150), "signal": y})
    study = Lab(helpers, table, y, helpers.Config(epochs=100, lr=1), 4).ablate([*table])
    noise, signal = map(study.compare, study.others)
    assert (noise.side, signal.side) == (0, -1)
    assert "needs “signal”" in str(tell.study(study))


def test_the_choice_is_the_best_candidate():
    candidates = [{"lr": 100, "l2": 0.1}, {"lr": 1, "l2": 0}, {"lr": 1e-4, "l2": 0}]
    choice = Lab(helpers, X, y, BRIEF, 2).choose(candidates)
    assert (choice.best, choice.config.lr) == ({"lr": 1, "l2": 0}, 1)
    assert [*choice.scores["recall"]] == pytest.approx([*choice.scores["accuracy"]])  # even classes


def test_the_headline_scores_each_fold_beside_scikit_learn():
    headline = Lab(helpers, X, y, replace(BRIEF, lr=0.5), 1).headline(epochs=60)
    for fold, run in enumerate(headline.runs.itertuples()):
        truth = y[run.test_rows]
        expected = precision_recall_fscore_support(truth, run.predictions, average="macro")[:3]
        assert [*headline.by_fold.iloc[fold, :4]] == pytest.approx([run.accuracy, *expected])
    assert headline.by_fold["referee"].mean() > 0.85


def test_a_large_table_saves_on_rows_and_repeats_and_says_so():
    labels = pd.Series(["rare"] * 3 + ["a", "b"] * 3500)
    large = Lab(helpers, pd.DataFrame({"x": range(7003)}), labels, helpers.Config())
    assert large.folds.y.value_counts().to_dict() == {"a": 497, "b": 500, "rare": 3}
    assert "1,000 of the 7,003 rows" in str(tell.scale(large))
    assert "repeats are cut from 10 to 2" in str(tell.scale(large))
    headline = large.headline(epochs=1)
    assert sum(map(len, headline.runs["test_rows"])) == 7003
    assert "first fold only" in tell.folds(headline).caption


def test_epochs_are_never_cut():
    points, ring = make_circles(1000, noise=0.05, factor=0.5, random_state=0)
    config = helpers.Config(batch_size=800, epochs=400)
    runs = Lab(helpers, pd.DataFrame(points), pd.Series(ring), config, 1).runs()
    assert set(runs["epochs_run"]) == {400}


def test_copies_of_a_row_share_a_fold_and_count_once():
    rng = np.random.default_rng(0)
    rows = np.tile(np.arange(40), 3)
    table, labels = pd.DataFrame(rng.normal(size=(40, 3))[rows]), pd.Series(rows % 2)
    folds = Lab(helpers, table, labels, BRIEF).folds
    assert folds.samples == 40
    assert all(set(np.bincount(rows[test])) <= {0, 3} for test in folds.tests)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda lab: lab.studies(Vary("rate", [1])), "Unknown setting 'rate'"),
        (lambda lab: lab.studies(Vary("lr", 0.1)), "list"),
        (lambda lab: lab.studies(Vary("depth", [-1])), "depth is -1"),
        (lambda lab: lab.ablate(["stem"]), "no feature called 'stem'"),
        (lambda lab: lab.runs(watch="f1"), "watch is 'f1'"),
        (lambda _: Lab(helpers, X, y, BRIEF, 0), "repeats is 0"),
    ],
)
def test_bad_requests_are_refused(request_, message):
    with pytest.raises(ValueError, match=message):
        request_(Lab(helpers, X, y, BRIEF, 1))


def test_the_figures_show_the_studys_runs_and_intervals():
    studies = Lab(helpers, X, y, BRIEF, 2).studies(Vary("lr", [1], True), Vary("width", [2]))
    for ax, study in zip(figures.accuracies.__wrapped__(studies).figure.axes, studies):
        assert ax.get_title() == naming.heading(study)
        for row, arm in enumerate(study.arms):
            dots, bar, mean = ax.lines[3 * row : 3 * row + 3]
            assert np.array_equal(dots.get_xdata(), arm.runs["accuracy"])
            assert [*bar.get_xdata()] == [study.accuracy(arm).low, study.accuracy(arm).high]
            assert mean.get_xdata() == pytest.approx(arm.runs["accuracy"].mean())
    [ax] = figures.median_curves.__wrapped__(studies[:1]).figure.axes
    median = np.median([*studies[0].arms[1].runs["loss_curve"]], axis=0)
    assert np.array_equal(ax.lines[1].get_ydata(), median)


def test_long_names_that_differ_in_the_middle_stay_distinct():
    names = [f"您对本学校所提供的{each}各项服务的总体满意程度" for each in "甲乙丙丁"]
    study = Lab(helpers, X.set_axis(names, axis=1), y, BRIEF, 1).ablate(names)
    ticks = figures.lone_study.__wrapped__(study).figure.axes[0].get_yticklabels()
    assert all(each in tick.get_text() for each, tick in zip("甲乙丙丁", ticks[1:], strict=True))
    assert plot.study(study).png.startswith(b"\x89PNG")
