"""Files as people save them give the same values as the clean file, or a message that says why."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn import datasets

from bplab.tables import read_like, read_table

ROOT = Path(__file__).parents[1]
IRIS = pd.read_csv(ROOT / "iris.csv")
TEXT = IRIS.to_csv(index=False, lineterminator="\n")
HEADER, BODY = TEXT.split("\n", 1)
CODES = pd.factorize(IRIS["species"])[0]
MEASURES = IRIS.iloc[:, :4]


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or a frame to a new file."""

    def save(content, encoding="utf-8", **options):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(**{"index": False} | options)
        path = tmp_path / f"table{len(list(tmp_path.iterdir()))}.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def with_line(number, line, text=TEXT):
    lines = text.split("\n")
    lines[number - 1] = line
    return "\n".join(lines)


def assert_iris(table):
    np.testing.assert_allclose(table.X, MEASURES, rtol=1e-14)
    assert pd.factorize(table.y)[0].tolist() == CODES.tolist()


def draw(**columns):
    """300 random rows. A list gives the values to draw from, `float` gives measurements."""
    rng = np.random.default_rng(0)
    for name, values in columns.items():
        if values is float:
            columns[name] = rng.normal(size=300).round(2)
        elif isinstance(values, list):
            columns[name] = rng.choice(values, 300)
    return pd.DataFrame(columns)


def test_iris():
    table = read_table(ROOT / "iris.csv")
    pd.testing.assert_frame_equal(table.X, MEASURES, check_index_type=True)
    pd.testing.assert_series_equal(table.y, IRIS["species"])
    assert "The label is 'species', because of its name." in table.notes


def test_import_is_light():
    code = "import sys, bplab.tables; assert not {'scipy', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


# Ways of saving

ROWS = [list(IRIS), *IRIS.to_numpy().tolist()]
CODED = IRIS.assign(species=CODES).to_csv(index=False, header=False)
DOTTED = IRIS.rename(columns=lambda name: name.replace(" ", "."))
ARFF = (
    "% Iris\n@RELATION iris\n\n"
    + "".join(f"@ATTRIBUTE '{name}'\tREAL\n" for name in MEASURES)
    + "@attribute class{setosa,versicolor,'vir, ginica'}\n\n@DATA\n% rows\n"
    + BODY.replace("virginica", r"'vir, \'ginica'")
    + "%\n"
)
SAVED = {
    "no header": BODY + "\n\n",
    "old Mac": TEXT.replace("\n", "\r"),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "Unicode text": TEXT.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "sep line": "sep=;\n" + TEXT.replace(",", ";"),
    "decimal comma": BODY.replace(",", ";").replace("0.", ".").replace(".0", "").replace(".", ","),
    "quoted decimal comma": IRIS.to_csv(index=False, decimal=","),
    "spaces and decimal comma": BODY.replace(",", "  ").replace(".", ","),
    "uneven tabs": BODY.replace(",", "\t").replace("\t1.4", "\t\t1.4"),
    "full-width commas": TEXT.replace(",", "，"),
    "padded": TEXT.replace(",", " , "),
    "all quoted": IRIS.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "single quotes": "'" + BODY.strip().replace(",", "','").replace("\n", "'\n'") + "'",
    "titles": "Iris, by Fisher\nExported,2024\n\n" + TEXT,
    "padded titles": "Iris,,,,\nRows,150,,,\n,,,,\n" + TEXT + ",,,,\n",
    "title, no header": "Iris\n" + BODY,
    "units": f"{HEADER}\ncm,cm,cm,cm,\n{BODY}",
    "groups": "sepal,,petal,,\n" + TEXT,
    "margins": "\n".join(f",{line},," for line in TEXT.split("\n")),
    "separator ends the rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "separator ends one row": with_line(2, "5.1,3.5,1.4,0.2,setosa,"),
    "code fence": f"```csv\n{TEXT}```\n",
    "NumPy header": "# a b c d e\n" + CODED.replace(",", " "),
    "count line": "150,4,setosa,versicolor,virginica\n" + CODED,
    "short count line": "150,4,a,b\n" + CODED,
    "numbered header": "0,1,2,3,4\n" + CODED,
    "numbered header with index": IRIS.set_axis(range(5), axis=1).to_csv(),
    "wavelength header": "400,410,420,430,class\n" + CODED,
    "pandas index": IRIS.to_csv(),
    "pandas index twice": pd.read_csv(io.StringIO(IRIS.to_csv())).to_csv(),
    "R row names": DOTTED.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "label first": IRIS[["species", *MEASURES]].to_csv(index=False),
    "label first, no header": IRIS[["species", *MEASURES]].to_csv(index=False, header=False),
    "one-hot": pd.get_dummies(IRIS).to_csv(index=False),
    "one-hot, no header": pd.get_dummies(IRIS, dtype=float).to_csv(index=False, header=False),
    "remark": IRIS.assign(remark="checked").to_csv(index=False),
    "ARFF": ARFF,
    "Excel": workbook(notes=[["Iris"]], data=[[], [None, "Iris"], *([None, *r] for r in ROWS)]),
    "Excel, side note": workbook(data=[ROWS[0], [*ROWS[1], None, "check"], *ROWS[2:]]),
    "Excel, not split": workbook(data=[[line] for line in TEXT.split("\n")]),
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving(save, way):
    path = save(SAVED[way])
    table = read_table(path)
    assert_iris(table)
    assert_iris(read_like(path, table))
    assert str(path.parent) not in " ".join(table.notes)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("山鸢尾", code) for code in ("gbk", "utf-8", "utf-16")]
    + [("是", "gbk"), ("Adélie", "utf-8"), ("café", "cp1252"), ("20 °C", "cp1252")],
)
def test_encodings(save, word, encoding):
    assert read_table(save(TEXT.replace("setosa", word), encoding)).y[0] == word


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("山鳶尾", "Big5"), ("アヤメ", "shift-jis"), ("Ирис", "cp1251"), ("Rälî", "utf-8-sig")],
)
def test_a_named_encoding_serves_the_second_file_too(save, word, encoding):
    path = save(TEXT.replace("setosa", word), encoding)
    table = read_table(path, encoding=encoding)
    assert table.y[0] == read_like(path, table).y[0] == word
    assert read_like(save(TEXT.replace("setosa", word)), table, "utf-8").y[0] == word


@pytest.mark.parametrize(("name", "message"), [("big6", "no encoding"), ("ascii", "ENCODING")])
def test_a_wrong_encoding_is_refused(save, name, message):
    with pytest.raises(ValueError, match=message):
        read_table(save(TEXT.replace("setosa", "山鸢尾")), encoding=name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
@pytest.mark.parametrize("label", ["种类", "品种", "类别", "鸢尾花种类", "物种"])
def test_chinese_iris(save, label, encoding):
    names = ["花萼长度", "花萼宽度", "花瓣长度", "花瓣宽度", label]
    classes = np.array(["山鸢尾", "杂色鸢尾", "维吉尼亚鸢尾"])[CODES]
    table = read_table(save(IRIS.assign(species=classes).set_axis(names, axis=1), encoding))
    assert_iris(table)
    assert [*table.X, table.y.name] == names
    assert table.y.tolist() == classes.tolist()


def test_a_hidden_sheet_is_not_read(save):
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=ROWS, old=ROWS + ROWS[1:])))
    book["old"].sheet_state = "hidden"
    book.save(data := io.BytesIO())
    assert_iris(read_table(save(data.getvalue())))


@pytest.mark.parametrize("seed", range(80))
def test_any_table_survives_any_way_of_saving(save, seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    rows = int(rng.integers(30, 90))
    X = pd.DataFrame({"size": rng.normal(size=rows).round(2)})
    for n in range(rng.integers(1, 6)):
        words = pick(["red", "dark, blue", 'a "b"', "None"], ["青绿", "乌黑", "浅白"])
        values = pick(
            rng.normal(size=rows) * 100, rng.poisson(4, rows) * 1.0, rng.choice(words, rows)
        )
        X[f"x{n}"] = pd.Series(values).mask(rng.random(rows) < 0.1)
    classes = pick([0, 1], [3, 5, 7], ["cat", "big dog"], ["是", "否"])
    y = pd.Series(rng.permutation(np.resize(classes, rows)))
    frame, header, separator = X.assign(label=y), pick(True, False), pick(",", ";", "\t", " ", "|")
    text = frame.to_csv(
        sep=separator,
        decimal=pick(".", ","),
        header=header,
        index=pick(True, False),
        index_label="row",
        na_rep=pick("?", "NA", "?" if separator == " " else ""),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
        lineterminator=pick("\n", "\r\n", "\r"),
    )
    path = save(pick("", "Results\n\n") + text, pick("utf-8", "utf-8-sig", "utf-16", "gbk"))
    table = read_table(path, label=None if header else -1)
    pd.testing.assert_frame_equal(table.X if header else table.X.set_axis(X.columns, axis=1), X)
    assert table.y.tolist() == y.tolist()


# Cells


def test_gaps_and_categories(save):
    text = "size,colour,class\n1.5,red,a\n-,None,b\n?,,a\n2.5,Red ,b\n3,red,NA\n#N/A,red,a\n"
    table = read_table(save(text))
    expected = {
        "size": [1.5, None, None, 2.5, None],
        "colour": ["red", "None", np.nan, "red", "red"],
    }
    pd.testing.assert_frame_equal(table.X, pd.DataFrame(expected))
    assert "Left out 1 row with no label: line 6." in table.notes


@pytest.mark.parametrize("spelling", ["Setosa ", "SETOSA", "setosa.", "ｓｅｔｏｓａ"])
def test_spellings_of_a_class_are_merged_aloud(save, spelling):
    table = read_table(save(TEXT.replace("setosa", spelling, 8), "utf-8-sig"))
    assert table.y.tolist() == IRIS["species"].tolist()
    assert f"'{spelling.strip()}' as 'setosa'" in " ".join(table.notes)


@pytest.mark.parametrize("classes", [["AA", "Aa", "aa"], ["hid", "hId", "hod"]])
def test_case_counts_where_each_spelling_is_common(save, classes):
    table = read_table(save(draw(x=float, label=classes)))
    assert set(table.y) == set(classes)
    rare = [classes[0]] * 9 + [classes[1]]
    second = pd.DataFrame({"x": 0.5, "label": rare})
    assert read_like(save(second), table).y.tolist() == rare


def test_declared_classes_are_kept_however_rare(save):
    head = "@relation v\n@attribute x real\n@attribute class {had, 'hAd'}\n@data\n"
    table = read_table(save(head + "0.5,had\n1.5,had\n" * 10 + "1.5,hAd\n" * 2))
    assert table.y.value_counts().to_dict() == {"had": 20, "hAd": 2}


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["2,832.2", "950.5", "1,200", "-1,000,000.5"], [2832.2, 950.5, 1200, -1_000_000.5]),
        (["2.832,2", "950,5", "1.200", "1.000.000"], [2832.2, 950.5, 1200, 1e6]),
        (["2 832,2", "950,5", "1\xa0200", "7"], [2832.2, 950.5, 1200, 7]),
        (["10%", "20 %", "30％", "?"], [10, 20, 30, np.nan]),
        (["10,5%", "2,25%", "0", "-3%"], [10.5, 2.25, 0, -3]),
        (["1", "无", "缺失", "未知"], [1, np.nan, np.nan, np.nan]),
    ],
)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_numbers_as_they_are_shown(save, cells, numbers, separator):
    path = save(
        pd.DataFrame({"x": cells * 10, "label": list("ab") * 20}), "utf-8-sig", sep=separator
    )
    np.testing.assert_array_equal(read_table(path).X["x"], numbers * 10)


def test_grouped_numbers_show_their_own_decimal_mark(save):
    table = read_table(save(IRIS.assign(mass=["2.832,2", "1.200", "15,5"] * 50), sep=";"))
    assert table.X["mass"].tolist() == [2832.2, 1200, 15.5] * 50


def test_none_is_a_category_among_words(save):
    assert set(read_table(save(draw(x=["有", "无"], label=[0, 1]))).X["x"]) == {"有", "无"}


@pytest.mark.parametrize(
    "spelling",
    ["%d.%m.%Y", "%Y-%m-%d", "%m/%d/%y", "%Y%m%d", "%d-%b-%y", "%B %d, %Y", "%Y-%m-%d %H:%M:%S"]
    + ["%Y/%m/%d", "%a %d %b %Y", "%YN%mY%dR", "%Y-%m"],
)
@pytest.mark.parametrize("days", [3, 150])
def test_dates_are_left_out(save, spelling, days):
    dates = pd.Timestamp("2024-02-09") + pd.to_timedelta(N % days * 20, "D")
    cells = dates.strftime(spelling)
    if spelling.endswith("R"):  # Windows formats no Chinese
        cells = cells.str.translate(str.maketrans("NYR", "年月日"))
    table = read_table(save(IRIS.assign(when=cells)))
    assert_iris(table)
    assert "Left out as dates or times: 'when'." in table.notes


def test_excel_day_numbers_are_dates_under_such_a_name(save):
    assert_iris(read_table(save(IRIS.assign(sowing_date=45_331 + N % 7))))


def test_ranges_and_months_are_not_dates(save):
    frame = draw(age=["10-19", "20-29", "1-5"], month=["May", "June"], label=[0, 1])
    assert list(read_table(save(frame)).X) == ["age", "month"]


def test_numbers_can_be_categories(save):
    frame = draw(doors=["2", "3", "4", "5more"], seats=["2", "4", "more"], label=["ok", "bad"])
    pd.testing.assert_frame_equal(
        read_table(save(frame, header=False), -1).X.set_axis(["doors", "seats"], axis=1),
        frame[["doors", "seats"]],
    )


@pytest.mark.filterwarnings("error")
def test_a_category_may_first_appear_far_down(save):
    rows = [f"{doors},{'0,' * 30}{n % 2}\n" for n, doors in enumerate(["02", "02", "04", "more"])]
    table = read_table(save("".join(rows[:3]) * 7_000 + rows[3] * 2_000), -1)
    assert set(table.X["column 0"]) == {"02", "04", "more"}


def test_names_are_unique_and_readable(save):
    assert list(read_table(save("a,a,,b,class\n" + BODY)).X) == ["a", "a (1)", "column 2", "b"]


def test_a_quoted_cell_may_span_lines(save):
    text = 'note,x,class\n"two\n\nlines",1.5,a\nplain,2.5,b\nplain,3.5,a\nplain,oops,b\n'
    with pytest.raises(ValueError, match="Line 7 has 'oops'"):
        read_table(save(text))


# The label


@pytest.mark.parametrize("label", ["species", "Species", 4, "4", -1, "-1", np.int64(4)])
def test_label_by_name_or_position(label):
    assert_iris(read_table(ROOT / "iris.csv", label))


@pytest.mark.parametrize("ignore", ["sepal length", 0, [-5], ("0",)])
def test_ignore_by_name_or_position(ignore):
    assert list(read_table(ROOT / "iris.csv", ignore=ignore).X) == list(MEASURES)[1:]


def test_a_name_of_digits_comes_before_a_position(save):
    assert (
        read_table(save(draw(x=float, z=["a", "b"]).assign(**{"0": ["p", "q"] * 150})), "0").y[0]
        == "p"
    )


def test_an_ignored_column_may_hold_anything(save):
    assert read_table(save(with_line(9, "5.x,3,1,1,setosa")), ignore=0).X.shape == (150, 3)


def test_whole_labels_are_ints(save):
    y = read_table(save(IRIS.assign(species=CODES * 1.0))).y
    assert y.dtype == np.int64
    assert y.tolist() == CODES.tolist()


def test_one_hot_label_takes_its_names(save):
    path = save(pd.get_dummies(IRIS))
    for label in (None, "species_versicolor", "species"):
        pd.testing.assert_series_equal(read_table(path, label).y, IRIS["species"])


@pytest.mark.parametrize(
    ("frame", "label"),
    [
        (draw(species=list("abc"), mass=float, sex=["m", "f"]), "species"),
        (draw(colour=list("abc"), mass=float, ripe=["yes", "no"]), "ripe"),
        (draw(x=float, y=float, colour=["red", "blue"]), "colour"),
        (draw(hair=[0, 1], legs=[0, 2, 4], type=[1, 2, 3, 4]), "type"),
        (draw(diagnosis=["M", "B"], radius=float, area=float), "diagnosis"),
        (pd.get_dummies(draw(Survived=[0, 1], age=float, port=list("CQS"))), "Survived"),
    ],
)
def test_label_is_found(save, frame, label):
    table = read_table(save(frame))
    assert table.y.name == label
    assert list(table.X) == list(frame.drop(columns=label))


@pytest.mark.parametrize(
    ("frame", "header", "candidate"),
    [
        (draw(a=["e", "p"], b=list("xyz"), c=list("ugmd")), False, r"'column 0' \(position 0"),
        (draw(a=list("ABCDEF"), b=[1, 2, 3], c=[1, 2, 3]), False, "'column 0'"),
        (draw(Art=list("abc"), Masse=float, Jahr=[2007, 2008]), True, "'Art'.*'Jahr'"),
        (draw(age=float, Class=["eco", "first"], happy=["y", "n"]), True, "'Class'.*'happy'"),
        (draw(sex=["m", "f"], size=float, price=float), True, "'price' looks continuous.*'sex'"),
        (pd.get_dummies(draw(x=float, won=[0, 1], port=list("CQS"))), True, "'port'.*'won'"),
        (draw(x=float, paid=[0, 1], why=["late", "call", *[None] * 5]), True, ": 'paid'.*'why'"),
        (draw(x=float, paid=[0, 1], why=["late", "call", None]), True, ": 'paid'.*'why'"),
        (draw(x=float, paid=[0, 1], remarks=["late", "call"]), True, ": 'paid'.*'remarks'"),
        (
            draw(**{f"q{n}": list("abc") for n in range(10)}, won=[0, 1], q10=list("abc")),
            True,
            ": 'won'",
        ),
    ],
)
def test_unknown_label_is_asked_for(save, frame, header, candidate):
    with pytest.raises(ValueError, match=f"{candidate}.*LABEL.*--label.*label="):
        read_table(save(frame, header=header))


@pytest.mark.parametrize("name", ["digits", "wine", "breast_cancer"])
@pytest.mark.parametrize("header", [True, False])
def test_classics_keep_every_feature(save, name, header):
    data = getattr(datasets, f"load_{name}")(as_frame=True)
    table = read_table(save(data.frame, header=header))
    np.testing.assert_allclose(table.X, data.data)
    assert table.y.tolist() == data.target.tolist()


def test_arff_ends_with_its_label(save):
    head = "@relation w\n@attribute sky {sun, rain}\n@attribute play {yes, no}\n@data\n"
    table = read_table(save(head + "sun,no\nsun,yes\nrain,no\n?,yes\n"))
    assert table.y.tolist() == ["no", "yes", "no", "yes"]
    assert table.X["sky"].isna().tolist() == [False, False, False, True]


def test_a_class_of_two_rows_is_enough(save):
    assert read_table(save(IRIS[:102])).y.value_counts().tolist() == [50, 50, 2]


def test_rare_classes_are_kept_once_the_label_is_given(save):
    rings = np.r_[np.resize(range(5, 14), 144), 1, 2, 20, 22, 25, 29]
    table = read_table(save(MEASURES.assign(rings=rings)), "rings")
    assert table.y.tolist() == rings.tolist()
    assert "only one row: '1' (line 146), '2' (line 147)" in " ".join(table.notes)


# Leaks

N = np.arange(150)
LEAKS = {
    "counter": {"n": N + 1},
    "counter with gaps": {"n": N + N // 6},
    "counter with gaps that starts again": {"n": N % 50 + N % 50 // 4 + 1},
    "short counter": {"n": N % 15 + N % 15 // 4 + 1},
    "counter in each class": {"n": N % 50},
    "shuffled counter": {"n": np.random.default_rng(0).permutation(200)[:150]},
    "repeated id": {"PlantID": N // 2},
    "hinted id": {"Sample code number": (N * 7919) % 100_003},
    "names": {"plant": [f"P-{n}" for n in N]},
    "tickets": {"ticket": [f"PC {n}" if n % 4 == 0 else str(n * 37) for n in N]},
    "class code": {"k": CODES * 2 + 1},
    "class name with gaps": {"k": IRIS["species"].str.upper().mask(N % 9 == 0)},
    "class name with a typo": {"k": IRIS["species"].mask(N == 3, "setsoa")},
    "one-hot copy": dict(zip("abc", np.eye(3)[CODES].T)),
    "flag for a class": {"is_setosa": CODES == 0},
    "finer label": {"species group": CODES * 2 + N % 2},
}


@pytest.mark.parametrize("leak", LEAKS)
def test_leaks_are_left_out(save, leak):
    table = read_table(save(pd.concat([pd.DataFrame(LEAKS[leak]), IRIS], axis=1)))
    assert_iris(table)
    assert all(f"'{name}'" in table.notes[-1] for name in LEAKS[leak])


def test_long_numbers_that_start_a_headerless_row_are_ids(save):
    ids = np.random.default_rng(0).integers(10**5, 10**8, 150)
    assert_iris(read_table(save(IRIS.set_axis(ids), index=True, header=False)))


def test_label_twice_at_the_end(save):
    table = read_table(save(IRIS.assign(target=CODES)))
    assert_iris(table)
    assert table.y.name == "species"


def test_a_perfect_text_feature_is_kept_once_the_label_is_confirmed(save):
    path = save(IRIS.assign(bed=[f"bed {n // 25}" for n in N]).iloc[:, [5, 0, 1, 2, 3, 4]])
    with pytest.raises(ValueError, match="looked up from 'bed' alone"):
        read_table(path)
    assert "bed" in read_table(path, "species").X
    assert_iris(read_table(path, ignore="bed"))


def test_a_sorted_first_column_is_a_feature(save):
    income = np.cumsum(np.random.default_rng(0).integers(1, 9, 150)) + 500
    frame = pd.concat([pd.DataFrame({"income": income}), IRIS], axis=1)
    assert "income" in read_table(save(frame.assign(species=N % 3))).X
    with pytest.raises(ValueError, match="looked up from 'income' alone"):  # or is it an id?
        read_table(save(frame))
    assert "income" in read_table(save(frame), "species").X


def test_keep_overrules_the_reader(save):
    path = save(IRIS.assign(year=N + 1870))
    assert_iris(read_table(path))
    assert read_table(path, keep="year").X["year"].tolist() == [*range(1870, 2020)]


def test_good_features_stay(save):
    frame = IRIS.assign(
        milk=CODES == 1,
        income=np.random.default_rng(0).choice(90_000, 150, replace=False),
        height=CODES * 100 + N % 7,
        rising=N / 7,
        odour=np.where(N < 3, 1, CODES),
    )
    assert list(read_table(save(frame), "species").X) == list(frame.drop(columns="species"))


# Messages

WIDE = pd.DataFrame(np.tile([[0.5], [1.5]], (2, 2_001))).add_prefix("x").assign(label=list("aabb"))
BAD = {
    "typo": (with_line(7, "5.4,3.o,1.7,0.4,setosa"), "Line 7 has '3.o' in 'sepal width'"),
    "typo in line 1": (with_line(1, "5.x,3,1,1,setosa", BODY), "Line 1 has '5.x' in 'column 0'"),
    "typo among codes": (with_line(3, "1,1,1,1,O", CODED), "Line 3 has 'O' in 'column 4'"),
    "typo after blanks": ("\n\n" + with_line(7, "x,3,1,1,setosa"), "Line 9 has 'x'"),
    "typo in Excel": (workbook(a=[[], *ROWS, ["x", 1, 1, 1, "setosa"]]), "Line 153 has 'x'"),
    "words for most": (
        draw(x=["n/k"] * 90 + [*map(str, N[:50] / 8)], label=[0, 1]),
        "'n/k' in 'x'",
    ),
    "infinity": (with_line(2, "inf,3,1,1,setosa"), "Line 2 has 'inf'"),
    "units": (IRIS.assign(mass=[f"{n} g" for n in N]), "Line 2 has '0 g' in 'mass'"),
    "thousands": (IRIS.assign(mass=[f"{n * 7 + 1000:,}" for n in N]), "Line 2 has '1,000'"),
    "stray groups": (draw(x=["0.125", "1.234", "1.234.567"], label=[0, 1]), "'1.234.567' in 'x'"),
    "some percents": (IRIS.assign(share=["10%", *N[1:] / 200]), "Line 2 has '10%' in 'share'"),
    "short row": (with_line(90, "5.4,3.9,1.7,setosa"), "Line 90 has 4 cells where the table has 5"),
    "long row": (with_line(2, "5,4,3.9,1.7,0.4,setosa"), "Line 2 has 6 cells"),
    "short first row": (with_line(1, "5.4,3.9,setosa", BODY), "Line 1 has 3 cells"),
    "wrong separator": (with_line(1, "5.1 3.5 1.4 0.2 setosa", BODY), "Line 1 has 1 cell"),
    "short header": ("a,b,c,d\n" + BODY, "Line 1 has 4 column names"),
    "open quote": (with_line(7, '5.4,3,1,1,"setosa'), "Line 7 has a quotation mark"),
    "empty": ("", "is empty"),
    "blank": (" \n,,\n", "is empty"),
    "header only": (HEADER, "no rows of data"),
    "one column": (IRIS[["species"]], "only one column"),
    "one class": (IRIS[:50], "'species' has only one class, 'setosa'"),
    "one class, no header": (BODY[: BODY.index("7.0")], "'column 4' has only one class"),
    "class of one row": (IRIS[:101], r"only one row: 'virginica' \(line 102\)"),
    "continuous": (draw(a=[0, 1], target=float), "'target' looks continuous"),
    "empty label": (IRIS.assign(species=None), "'species' is empty"),
    "only an id": (IRIS[["species"]].assign(id=N), "No feature is left"),
    "broken workbook": (workbook(a=ROWS)[:500], "not a readable table"),
    "picture": (b"\x89PNG\r\n" + bytes(range(256)), "not a readable table"),
    "sparse ARFF": ("@relation r\n@attribute a real\n@data\n{0 1}\n", "sparse ARFF"),
    "rows": ("1.5,a\n2.5,b\n" * 100_000 + "1,a", "limit of 200,000 rows"),
    "inputs": (WIDE, "2,001 inputs; the limit is 2,000"),
    "inputs from text": ("".join(f"w{n % 2001},{n % 2}\n" for n in range(8004)), "'column 0' has"),
    "classes": (
        "".join(f"{n / 2},c{n % 101}\n" for n in range(404)),
        "101 classes, over the limit",
    ),
}


@pytest.mark.parametrize("fault", BAD)
def test_faults_are_named(save, fault):
    content, message = BAD[fault]
    with pytest.raises(ValueError, match=message):
        read_table(save(content))


def test_the_limits_themselves_are_allowed(save):
    assert read_table(save(WIDE), ignore=0).X.shape == (4, 2_000)
    assert len(read_table(save("x,label\n" + "1.5,a\n1.5,b\n" * 100_000)).y) == 200_000


def test_files_that_cannot_be_opened(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    for name, message in [("big.csv", "100 MB"), ("none.csv", "Cannot open"), ("", "Cannot open")]:
        with pytest.raises(ValueError, match=message):
            read_table(tmp_path / name)


@pytest.mark.parametrize("label", ["kind", 5, -6, 1.5])
def test_unknown_column(label):
    with pytest.raises(ValueError, match="no column .* from 0 to 4 .*'species'"):
        read_table(ROOT / "iris.csv", label)


# A second file


@pytest.fixture
def cars(save):
    frame = draw(mass=float, doors=["2", "4", "more"], label=["good", "bad"])
    return read_table(save(frame.rename_axis("id"), index=True))


@pytest.mark.parametrize(
    "text",
    [
        "id,mass,doors,label\n1,1.5,4,good",
        "Label;extra;doors;mass\nGOOD.;x;4;1,5\n",
        "7,1.5,4,good\n",
        "1.5 4 good\n",
    ],
)
def test_second_file_of_one_row(save, cars, text):
    test = read_like(save(text), cars)
    pd.testing.assert_frame_equal(test.X, pd.DataFrame({"mass": [1.5], "doors": ["4"]}))
    pd.testing.assert_series_equal(test.y, pd.Series(["good"], name="label"))


def test_second_file_names_its_new_values(save, cars):
    test = read_like(
        save("mass,doors,label\n1,4.0,good\n2,six,bad\n3,More,bad\n4,six,bad\n5,six,bad"), cars
    )
    assert test.X["doors"].tolist() == ["4", "six", "more", "six", "six"]
    assert "In 'doors', values that the first table lacks count as missing: six." in test.notes


def test_second_file_keeps_kinds_when_columns_are_empty(save, cars):
    test = read_like(save("mass,doors,label\n,,good\n?,?,bad\n"), cars)
    assert test.X.dtypes.equals(cars.X.dtypes)
    assert test.X.shape == (2, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mass,label\n1.5,good", "lacks the column 'doors'"),
        ("1.5,good", "2 columns where the first table has 4"),
        ("mass,doors,label\nheavy,2,good", "Line 2 has 'heavy' in 'mass'"),
        ("mass,doors,label\n1.5,2,ugly", "Line 2 has the class 'ugly'"),
        ("mass,doors,label\n1.5,two,bad\n2.5,four,bad", "No value in 'doors' matches"),
    ],
)
def test_second_file_that_does_not_match(save, cars, text, message):
    with pytest.raises(ValueError, match=message):
        read_like(save(text), cars)


def test_padding_that_starts_late_in_a_long_file_changes_nothing(save):
    start = "size,colour,label\n" + "1.5,red,a\n2.5,blue,b\n3.5,red,b\n" * 5000
    clean = read_table(save(start + "4.5,blue,a\n?,,b\n"))
    padded = read_table(save(start + " 4.5, blue, a\n ?, , b\n"))
    pd.testing.assert_frame_equal(padded.X, clean.X)
    pd.testing.assert_series_equal(padded.y, clean.y)
