"""Computed sentences and tables say what happened."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris

import helpers
from bplab import read_table
from bplab.experiments.claims import Claim, judge
from bplab.experiments.lab import Lab
from bplab.experiments.stops import early_stop
from bplab.experiments.studies import Findings, Recipes, Vary
from bplab.show import plot, tell
from bplab.tables.split import Split, hold_out, split

X, y = load_iris(return_X_y=True, as_frame=True)
MAIN = helpers.Config()
BRIEF = helpers.Config(epochs=40)
ROWS = Split(*hold_out(X, y, 0.2, 0), X, y, [])
NO_TEST = Split(X, y, X[:0], y[:0], X, y, [])
ABOUT_ONE_MODEL = tell.test_result, tell.scores, tell.by_class, tell.mistakes

pytestmark = pytest.mark.filterwarnings("error")


def words(*shown):
    return " ".join(each._repr_mimebundle_()[0]["text/plain"] for each in shown)


def fitted(**changes):
    return helpers.fit(ROWS.X_train, ROWS.y_train, replace(BRIEF, **changes))


def test_the_cover_keeps_what_was_typed():
    cover = tell.cover(
        "实验一", name="<b>{李}</b>", student_number="007", course="", date="2027/1/4"
    )
    assert str(cover).splitlines() == [
        "实验一", "Name: <b>{李}</b>", "Student number: 007", "Date: 2027/1/4",
    ]  # fmt: skip
    assert str(tell.cover("", instructor=None)) == "Backpropagation by hand"


def test_the_scores_are_scikit_learns():
    model = fitted()
    table = tell.scores(model, ROWS).cells.set_index("set").astype(float)
    for name, (part, truth) in {"training": [*ROWS][:2], "test": [*ROWS][2:]}.items():
        chances = model.predict_proba(part)
        expected = [
            len(truth),
            metrics.accuracy_score(truth, model.predict(part)),
            metrics.log_loss(truth, chances),
            ((chances - np.eye(3)[truth]) ** 2).mean(),
        ]
        assert [*table.loc[name]] == pytest.approx(expected, abs=6e-5)


def test_without_test_rows_only_training_is_spoken_of():
    model = helpers.fit(X, y, BRIEF)
    said = words(*(each(model, NO_TEST) for each in ABOUT_ONE_MODEL), tell.class_counts(y, y[:0]))
    assert "test" not in said.lower()
    assert f"training accuracy of {np.mean(model.predict(X) == y):.1%}. That flatters" in said


def test_no_balanced_accuracy_over_a_class_with_no_test_row():
    labels = pd.Series(["common"] * 58 + ["rare"] * 2)
    rows = Split(*hold_out(X[:60], labels, 0.2, 0), X[:60], labels, [])
    said = words(tell.test_result(helpers.fit(rows.X_train, rows.y_train, BRIEF), rows))
    assert "balanced" not in said and "“rare” has no test row" in said


def test_rows_are_named_by_their_line_in_the_file(tmp_path):
    lines = ["x,label", "1234567.5,a", "5,", *(f"{n},{'ab'[n > 9]}" for n in range(20))]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    table = read_table(tmp_path / "t.csv")
    first = tell.first_rows(*table.by_line()).cells
    assert first.to_numpy().tolist() == [["2", "1234567.5", "a"], ["14", "10", "b"]]
    rows = split(table, None, 0)
    wrong = tell.mistakes(helpers.fit(rows.X_train, rows.y_train, BRIEF), rows).cells
    assert all(lines[int(n) - 1].endswith(true) for n, true in wrong.iloc[:, :2].to_numpy())


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        ({}, "Training ran to epoch {last}."),
        ({"target_loss": 1.0}, "stopped at epoch {last}, on reaching the target loss of 1."),
        ({"target_loss": 1e-9}, "did not reach the target"),
        ({"patience": 2, "lr": 10}, "stopped early, at epoch {last}, when its patience ran out"),
        ({"lr": 100, "l2": 0.1}, "overflowed at epoch {last}."),
    ],
)
def test_a_run_says_how_it_ended(changes, ending):
    model = fitted(**changes)
    assert ending.format(last=model.epochs_run) in words(tell.recipe(model, MAIN))


def test_a_model_trained_by_other_code_says_so():
    model = helpers.fit(X, y, BRIEF, backward=lambda *given: helpers.backward(*given))
    assert "backward pass written in this notebook" in words(tell.recipe(model, MAIN))
    model = fitted(epochs=0)
    model.params = fitted(lr=1).params
    assert "epoch" not in words(tell.recipe(model, MAIN))
    assert words(tell.scores(model, ROWS)) == words(tell.scores(fitted(lr=1), ROWS))


@pytest.mark.parametrize("seed", range(6))
def test_early_stopping_is_told_as_what_would_have_happened(seed):
    config = replace(BRIEF, hidden=(8, 8), activation="relu", lr=0.5, seed=seed, epochs=60)
    validation = ROWS.X_test, ROWS.y_test
    watched, stopped = (
        helpers.fit(ROWS.X_train, ROWS.y_train, replace(config, patience=p), validation)
        for p in (None, 3)
    )
    said = words(tell.early_stop(early_stop(watched, 3)))
    assert f"would have ended this run at epoch {stopped.epochs_run} " in said
    assert f"weights of epoch {stopped.kept_epoch}," in said
    later = watched.history["val_loss"].idxmin() > stopped.kept_epoch
    assert ("does better at epoch" in said) == later
    assert "would not have" in words(tell.early_stop(early_stop(watched, 100)))


def test_a_spike_is_no_plateau():
    loss = np.maximum(np.linspace(3, -1, 401), 0)  # level from epoch 300
    loss[100] = 5
    said = words(tell.plateau(SimpleNamespace(history=pd.DataFrame({"loss": loss})), band=0.005))
    assert "plateau at epoch 350" in said


def test_an_overflow_stops_no_sentence():
    config = replace(BRIEF, lr=100, l2=0.1)
    model = helpers.fit(ROWS.X_train, ROWS.y_train, config, (ROWS.X_test, ROWS.y_test))
    assert all("overflowed" in words(each(model, ROWS)) for each in ABOUT_ONE_MODEL)
    said = words(tell.early_stop(early_stop(model)), tell.plateau(model), tell.log(model))
    assert "overflows" in said and "nan" not in said


def test_a_study_gives_both_scores_and_what_follows():
    [study] = Lab(helpers, X, y, replace(BRIEF, l2=0.01), 4).studies(
        Vary("lr", [1e-4, 0.11, 1, 1000])
    )
    slow, own, near, quick, _ = (f"{arm.runs['accuracy'].mean():.1%}" for arm in study.arms)
    said = words(tell.study(study))
    assert f"With a learning rate of 0.1, the accuracy is {own}." in said
    assert f"With a learning rate of 0.0001, it falls to {slow}" in said
    assert f"With a learning rate of 1, it rises to {quick}" in said
    assert f"With a learning rate of 0.11 ({near}), any difference could be luck." in said
    assert "With a learning rate of 1000, 20 networks in all overflowed" in said
    assert "worth training with a learning rate of 1." in said


def test_a_chaotic_run_gives_no_digits():
    said = {
        words(tell.study(*Lab(helpers, X * nudge, y, BRIEF, 2).studies(Vary("lr", [100], True))))
        for nudge in (1, 1 + 1e-13)
    }
    assert len(said) == 1 and "unstable" in said.pop()


def every_experiment(table, labels, config):
    lab, found = Lab(helpers, table, labels, config, 1), Findings()
    found.ablation, found.headline = lab.ablate([*table]), lab.headline()
    found.studies = lab.studies(Vary("width", [2]), Vary("lr", [1], True), Recipes(config, BRIEF))
    choice = lab.choose([{"lr": 0.1}, {"lr": 1}])
    claims = [
        Claim("a", {"patience": 5, "watch": "accuracy"}, "no lower"),
        Claim("b", {"sorted_rows": True}, "no higher", against="guessing"),
        Claim("c", {}, "higher", trainer=lab.scikit_learn),
    ]
    found.advice = judge(lab, claims)
    rows = Split(table, labels, table[:0], labels[:0], table, labels, [])
    return [
        *(each(found.headline) for each in (tell.cross_validation, tell.folds, tell.referee)),
        *(each(*found.studies) for each in (plot.study, plot.study_curves, tell.study)),
        *(tell.scale(lab), tell.spread(lab), tell.study(found.ablation), tell.candidates(choice)),
        tell.choice(choice, helpers.fit(table, labels, choice.config), rows),
        *(tell.verdicts(found.advice), tell.costs(found.advice), tell.findings(found)),
    ]


def test_four_rows_are_not_cross_validated():
    xor = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    shown = every_experiment(xor, pd.Series([0, 1, 1, 0]), BRIEF)
    assert all(str(each).endswith(".") and "%" not in str(each) for each in shown)
    assert "4 rows are too few to cross-validate" in str(shown[-1])


@pytest.mark.parametrize("changes", [{}, {"lr": 100, "l2": 0.1}, {"hidden": (), "epochs": 0}])
def test_the_smallest_table_that_is_cross_validated_gets_every_result(changes):
    labels = pd.Series([True] * 7 + [False] * 2)
    said = words(
        *every_experiment(X[43:52].reset_index(drop=True), labels, replace(BRIEF, **changes))
    )
    assert "too few" not in said and "nan" not in said.split()


def test_the_conclusion_tells_whatever_was_run():
    lab = Lab(helpers, X, y, BRIEF, 2)
    assert words(tell.findings(Findings())) == "No experiment was run."
    said = words(tell.findings(Findings(studies=lab.studies(Vary("lr", [1]), Vary("l2", [1e-9])))))
    assert "higher with a learning rate of 1 than with a learning rate of 0.1" in said
    assert "no measurable difference in accuracy: L2 penalty." in said
    assert "advice" not in said and "cross-validated" not in said


def test_an_overflowed_network_has_no_confusion_matrix():
    model = fitted(lr=100, l2=0.1)
    assert "cannot predict" in str(plot.predictions(model, ROWS.X_test, ROWS.y_test))


def test_rows_that_patience_holds_out_are_counted():
    assert "learnt from 96 rows, and was validated on 24" in words(
        tell.recipe(fitted(patience=5), MAIN)
    )
    assert "validated" not in words(tell.recipe(fitted(), MAIN))


def test_mistakes_in_a_second_file_are_told_by_its_lines(tmp_path):
    table = X.assign(kind=y)
    table.to_csv(tmp_path / "all.csv", index=False)
    table[::5].to_csv(tmp_path / "exam.csv", index=False)
    rows = split(read_table(tmp_path / "all.csv"), tmp_path / "exam.csv", 0)
    model = helpers.fit(rows.X_train, rows.y_train, replace(BRIEF, epochs=0))
    assert "lines are those of exam.csv" in tell.mistakes(model, rows).caption


def test_a_truth_table_is_told_to_keep_its_rows(tmp_path):
    for last, is_whole in (("1,1,0", True), ("1,2,0", False)):
        (tmp_path / "gate.csv").write_text(f"a,b,y\n0,0,0\n0,1,1\n1,0,1\n{last}\n")
        notes = split(read_table(tmp_path / "gate.csv"), 0.2, 0).notes
        assert any("TEST = None" in note for note in notes) == is_whole


def test_an_ablation_says_that_it_left_features_out():
    lab = Lab(helpers, X, y, BRIEF, 1)
    assert "Features (2 of 4)" in words(tell.study(lab.ablate([*X], most=2)))
    assert "Features, 40 epochs" in words(tell.study(lab.ablate([*X])))


def test_two_losses_are_not_stopped_at_one_target():
    lab = Lab(helpers, X, y, replace(BRIEF, target_loss=0.5), 1)
    [study] = lab.studies(Vary("loss", ["squared"], curves=True))
    assert {len(curve) for arm in study.arms for curve in arm.runs["loss_curve"]} == {41}


def test_networks_that_all_overflow_are_no_finding():
    lab = Lab(helpers, X, y, replace(BRIEF, lr=100, l2=0.1), 1)
    said = words(tell.findings(Findings(studies=lab.studies(Vary("width", [2])))))
    assert "tell little" in said and "no measurable difference" not in said
    assert "5 overflowed" in words(tell.spread(lab))


def test_a_tied_choice_is_called_a_tie():
    lab = Lab(helpers, X, y, BRIEF, 1)
    for other, is_tie in (({"lr": 0.1 + 1e-9}, True), ({"lr": 1e-6}, False)):
        choice = lab.choose([{"lr": 0.1}, other])
        assert ("a tie" in words(tell.choice(choice, fitted(), ROWS))) == is_tie
