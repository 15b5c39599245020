"""No row is on both sides of a split, and none changes on its way to the network."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bplab.tables import read_table
from bplab.tables.coding import Dataset, Encoder
from bplab.tables.copies import blanked, copy_groups
from bplab.tables.folds import deal_folds, hold_out_fifth
from bplab.tables.split import hold_out, sample, split

IRIS = pd.read_csv(Path(__file__).parents[1] / "iris.csv")


@pytest.fixture
def save(tmp_path):
    def save(frame, name="data.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def measured(rows, columns=4, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(2)).add_prefix("x")
    return frame.assign(label=rng.choice(["a", "b"], rows))


def answers(rows, columns, seed=0):
    """Yes/no columns that go together, as in a survey."""
    rng = np.random.default_rng(seed)
    mood = rng.random((rows, 1))
    frame = pd.DataFrame(np.where(rng.random((rows, columns)) < mood, "yes", "no")).add_prefix("q")
    return frame.assign(label=rng.choice(["a", "b"], rows))


def parts(frame):
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def shared(one, other):
    return set(one.itertuples(index=False)) & set(other.itertuples(index=False))


COPIED = {
    "three times": pd.concat([measured(60)] * 3),
    "two columns, ten times": pd.concat([measured(30, 2)] * 10),
    "a few rows oversampled": pd.concat([measured(150), *[measured(150)[:8]] * 12]),
    "a tenth twice": pd.concat([measured(200), measured(200)[:20]]),
    "ten answers": pd.concat([measured(60, 10).iloc[:, :10].gt(0).assign(label=[0, 1] * 30)] * 3),
    "many answers": pd.concat([answers(60, 30)] * 2),
}


@pytest.mark.parametrize("name", COPIED)
def test_copies_stay_on_one_side_of_every_split(save, name):
    table = read_table(save(COPIED[name].sample(frac=1, random_state=0)))
    X, y = table.X, table.y
    for test in (0.2, range(0, len(y), 20)):
        rows = split(table, test, 1)
        assert not shared(rows.X_train, rows.X_test)
        assert "Copies stay on one side" in " ".join(rows.notes)
    assert rows.X_test.index.tolist() == [*range(2, len(y) + 2, 20)]
    few = sample(X, y, len(y) // 2, 1)[0]
    assert not shared(few, X.drop(few.index))
    data = Dataset.of(X, y)
    folds = deal_folds(data, 5, 1, 1)
    assert sorted(np.concatenate(folds)) == [*range(len(y))]
    for fold in folds:
        kept, held = hold_out_fifth(data, np.delete(np.arange(len(y)), fold), 1)
        assert not shared(X.iloc[fold], X.drop(fold))
        assert not shared(X.iloc[kept], X.iloc[held])


@pytest.mark.parametrize("frame", [*COPIED.values(), measured(300, 3).round(0), IRIS])
def test_a_blanked_column_keeps_the_folds(frame):
    X, y = parts(frame)
    folds = [deal_folds(Dataset.of(x, y), 5, 1, 0) for x in (X, blanked(X, X.columns[0]))]
    assert all(map(np.array_equal, *folds))
    assert not blanked(X, X.columns[0]).iloc[:, 0].any()


@pytest.mark.parametrize(
    "frame",
    [IRIS, IRIS.iloc[:, 2:], IRIS.iloc[:, 1:], IRIS.iloc[:, 3:]]
    + [answers(rows, columns) for rows in (20, 200, 2000) for columns in (1, 3, 5, 8)],
)
def test_rows_that_are_equal_by_chance_are_different_samples(frame):
    assert copy_groups(parts(frame)[0]).tolist() == [*range(len(frame))]


def test_iris_keeps_its_splits():
    """The first rows of each part, as the first release chose them."""
    X, y = parts(IRIS)
    data = Dataset.of(X, y)
    assert hold_out(X, y, 0.2, 42)[2].index[:8].tolist() == [0, 2, 3, 4, 20, 24, 25, 27]
    assert sample(X, y, 40, 42)[0].index[:8].tolist() == [0, 2, 3, 4, 5, 13, 20, 24]
    assert deal_folds(data, 5, 2, 42)[7][:8].tolist() == [0, 26, 28, 37, 38, 40, 41, 44]
    assert hold_out_fifth(data, np.arange(20, 150), 42)[1][:8].tolist() == [
        31,
        32,
        35,
        37,
        44,
        45,
        52,
        53,
    ]


@pytest.mark.parametrize("seed", range(20))
def test_a_split_is_stratified_and_keeps_every_class_for_training(seed):
    rng = np.random.default_rng(seed)
    labels = pd.Series(np.repeat([*"abcd"], rng.integers(2, 40, size=4)))
    fraction = rng.uniform(0.05, 0.6)
    _, kept, _, held = hold_out(labels.to_frame(), labels, fraction, seed)
    assert sorted([*kept.index, *held.index]) == [*labels.index]
    assert set(kept) == set("abcd")
    assert all(abs((held == c).sum() - fraction * (labels == c).sum()) < 1 for c in "abcd")


@pytest.mark.parametrize(
    ("test", "message"),
    [(20, "fraction"), ([], "fraction"), ([150], "0 to 149"), (range(50), "class 'setosa'")],
)
def test_bad_test_rows(save, test, message):
    with pytest.raises(ValueError, match=message):
        split(read_table(save(IRIS)), test, 0)


def test_no_test_rows(save):
    rows = split(read_table(save(IRIS)), None, 0)
    assert (rows.X_train.shape, rows.X_test.shape, len(rows.y_test)) == ((150, 4), (0, 4), 0)


def test_a_row_without_a_label_shifts_no_position(save):
    table = read_table(save(IRIS.assign(species=IRIS["species"].drop([3, 10]))))
    rows = split(table, range(0, 150, 5), 0)
    wanted = [n for n in range(0, 150, 5) if n != 10]
    np.testing.assert_array_equal(rows.X_test, IRIS.iloc[wanted, :4])
    assert rows.y_test.index.tolist() == [n + 2 for n in wanted]
    assert "Not tested, for lack of a label: line 12." in rows.notes


@pytest.mark.parametrize(
    ("frame", "rows"),
    [
        (measured(100), [7]),
        (measured(100), range(0, 100, 3)),
        (answers(200, 3), range(150, 200)),
        (answers(200, 12), range(0, 200, 2)),
    ],
)
def test_rows_of_the_test_file_are_held_out(save, frame, rows):
    parted = split(read_table(save(frame)), save(frame.iloc[rows], "test.csv"), 0)
    rest, left = frame.drop(rows), parted.X_train.assign(label=parted.y_train)
    assert sorted(map(tuple, left.to_numpy())) == sorted(map(tuple, rest.to_numpy()))
    assert parted.X.equals(parted.X_train)
    assert f"Held out of training {len(rows)} row" in " ".join(parted.notes)


def test_every_copy_of_a_row_in_the_test_file_is_held_out(save):
    rows = split(read_table(save(COPIED["three times"])), save(measured(60)[:10], "test.csv"), 0)
    assert len(rows.y_train) == 150
    assert not shared(rows.X_train, rows.X_test)


@pytest.mark.parametrize("columns", [2, 5, 8, 12])
def test_fresh_answers_hold_nothing_out(save, columns):
    test = save(answers(60, columns, seed=1), "test.csv")
    assert len(split(read_table(save(answers(200, columns))), test, 0).y_train) == 200


@pytest.mark.parametrize("frame", [IRIS, answers(12, 2)])
def test_the_table_cannot_be_its_own_test_file(save, frame):
    with pytest.raises(ValueError, match="TEST = None"):
        split(read_table(save(frame)), save(frame), 0)


def test_the_test_file_has_its_own_notes_and_lines(save):
    test = measured(5, seed=1).assign(label=["a", None, "b", "a", "b"])
    rows = split(read_table(save(measured(50))), save(test, "test.csv"), 0)
    assert "test.csv: Left out 1 row with no label: line 3." in rows.notes
    assert rows.y_test.index.tolist() == [2, 4, 5, 6]


def test_a_class_of_one_row_is_trained_on_and_said_to_be_untested(save):
    rows = split(read_table(save(IRIS[:101]), "species"), 0.2, 0)
    assert "virginica" in set(rows.y_train)
    assert "The class 'virginica' has no test row" in rows.notes[-1]


# Coding


@pytest.mark.parametrize(
    "trained", [[1, 2, 3], [1.0, 2.0, 3.0], ["1", "2", "3"], ["01", "02", "3"]]
)
@pytest.mark.parametrize("given", [[3, 1], [3.0, 1.0], ["3", "1.0"]])
def test_categories_match_by_value(trained, given):
    encoder = Encoder.of(pd.DataFrame({"grade": pd.Categorical(trained), "x": 0.5}))
    frame = pd.DataFrame({"grade": given, "x": 0.5})
    for rows in (frame, frame.to_numpy()):
        assert encoder(rows).tolist() == [[0, 0, 1, 0.5], [1, 0, 0, 0.5]]


def test_codes_that_differ_only_as_text_stay_apart():
    codes = pd.DataFrame({"version": pd.Categorical(["1.1", "1.10", None])})
    assert Encoder.of(codes)(codes).tolist() == [[1, 0], [0, 1], [0, 0]]


def test_words_among_numbers():
    assert Encoder.of([["2"], ["4"], ["more"]]).names == ["0 = 2", "0 = 4", "0 = more"]
    for typos in (["?"], list("abcdefghij")):
        column = pd.DataFrame({"x": [*map(str, range(11)), *typos * 5]})
        with pytest.raises(ValueError, match="'x' holds numbers"):
            Encoder.of(column)
        assert len(Encoder.of(column.astype("category")).inputs) == 11 + len(typos)


def test_too_many_numbers_are_refused_before_they_are_made():
    with pytest.raises(ValueError, match="over the limit of 40,000,000 numbers"):
        Encoder.of(pd.DataFrame({"town": [f"t{n % 1900}" for n in range(30_000)]}))
