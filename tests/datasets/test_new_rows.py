"""Rows to score, from a file or a data frame."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from helpers import frame
from pyarrow import parquet
from saved_files import read_new_rows

from imbal import InputError
from imbal.datasets.corpora.store import Store
from imbal.datasets.file_options import FileOptions
from imbal.datasets.loading import load_rows
from imbal.datasets.new_rows import cells_in_blocks
from imbal.datasets.readers.file_cells import as_texts
from imbal.datasets.spec import DatasetSpec
from imbal.models.storage.codec import Reader, Writer
from imbal.models.storage.older_formats import converted, schema_of

DAYS = pd.to_datetime(["2024-01-31", None, "2024-03-01", "2024-07-01"])


def arrow(values):
    return pd.arrays.ArrowExtensionArray(values)


COLUMNS = {
    "floats": [0.1, np.nan, 1.234, 1e22],
    "nullable integers": pd.array([1, None, 3, 4], "Int64"),
    "nullable floats": pd.array([1.5, None, 3, 4], "Float64"),
    "arrow integers": pd.array([1, None, 3, 4], "int64[pyarrow]"),
    "numbers as texts": ["1.5", " ", "$3", "NA"],
    "mixed objects": [1, "2.5", None, 1.234],
    "words": [" a", None, "NA", "?"],
    "strings": pd.array(["a", None, "b", "a"], "string"),
    "categories": pd.Categorical(["b", None, "a", "b"], ["unused", "b", "a"]),
    "arrow dictionary": arrow(pa.array(["b", None, "a", "b"]).dictionary_encode()),
    "arrow dictionary in parts": arrow(pa.chunked_array([["b", None], ["a", "b"]]).dictionary_encode("encode")),
    "arrow strings": arrow(pa.array(["a", None, "b", "a"])),
    "arrow booleans": arrow(pa.array([True, None, False, True])),
    "arrow decimals": arrow(pa.array([1.5, None, 3, 4]).cast(pa.decimal128(5, 2))),
    "arrow days": arrow(pa.array(DAYS).cast(pa.date32())),
    "arrow moments": arrow(pa.array(DAYS.tz_localize("UTC"))),
    "booleans": [True, False, True, True],
    "nullable booleans": pd.array([True, None, False, True], "boolean"),
    "days": DAYS,
    "moments": DAYS + pd.Timedelta("01:02:03.5"),
    "zoned": DAYS.tz_localize("Europe/Berlin"),
    "date objects": DAYS.date,
    "dates as texts": ["31/01/2024", None, "01/03/2024", "01/07/2024"],
    "durations": pd.to_timedelta(["1h", None, "-2h", "3 days"]),
    "times of day": (DAYS + pd.Timedelta("6h")).time,
    "long codes": [12345678901.0, np.nan, 3, 4],
}


def load(**entry):
    return load_rows(DatasetSpec(**entry), Path(), Store(Path()))


def trained_on(table, separator=",", **options):
    table.to_csv("train.csv", index=False, sep=separator)
    return load(path="train.csv", **options)


def trained_on_column(texts, separator=",", **options):
    """A training set in which the column x has each of these texts often."""
    table = pd.DataFrame({"x": texts * 6, "other": 1, "y": ["a", "b"] * 3 * len(texts)})
    return trained_on(table, separator, **options)


def read(source, data, keep=(), **options):
    return read_new_rows(source, data.schema, FileOptions(**options), keep)


def read_column(texts, data, separator=",", **options):
    """What a file with these texts in the column x gives."""
    pd.DataFrame({"x": texts, "other": 1}).to_csv("new.csv", index=False, sep=separator)
    return read(Path("new.csv"), data, **options)


def column(texts, data, separator=",", **options):
    return np.asarray(read_column(texts, data, separator, **options).X)[:, 0].tolist()


def values(X):
    return pd.DataFrame(X).astype(str).fillna("nan").to_numpy().tolist()


def kept(rows):
    return {name: as_texts(cells).to_pylist() for name, cells in rows.kept.items()}


def days(*dates):
    return (pd.to_datetime(list(dates), format="ISO8601") - pd.Timestamp(0)).total_seconds().to_numpy() / 86_400


@pytest.mark.parametrize(
    ("kind", "categorical"), [*((kind, []) for kind in COLUMNS), ("long codes", "7"), ("days", "7"), ("floats", "7")]
)
def test_a_frame_reads_as_its_file_does_whole_and_row_by_row(kind, categorical):
    table = pd.DataFrame({7: COLUMNS[kind], "x": range(4), "y": list("abab")})
    data = trained_on(table, categorical=categorical)
    new = table[["x", 7]].assign(extra=[object(), "\ud800", [], {}])
    assert values(read(new, data).X) == values(data.X)
    assert [values(read(new.iloc[[row]], data).X)[0] for row in range(4)] == values(data.X)


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_frame_trains_as_its_file_does_whatever_its_index(kind):
    table = pd.DataFrame({7: COLUMNS[kind], ("x", 1): range(4), "y": list("abab")})
    data = trained_on(table)
    for index in (pd.Index([9, 9, 2, 1], name="row"), pd.MultiIndex.from_product([["a", "b"], DAYS[:2]])):
        own = load(data=table.set_axis(index))
        assert own.fingerprint == data.fingerprint
        assert own.schema.features == data.schema.features


@pytest.mark.parametrize(
    "kind", [kind for kind in COLUMNS if kind not in ("mixed objects", "arrow dictionary in parts")]
)
def test_a_frames_parquet_file_trains_as_its_csv_file_does(kind):
    table = pd.DataFrame({"a": COLUMNS[kind], "x": range(4), "y": list("abab")}, index=[9, 9, 2, 1])
    table.to_parquet("t.parquet")
    assert load(path="t.parquet").fingerprint == trained_on(table).fingerprint


def test_an_arrow_dictionary_of_numbers_holds_categories():
    table = pd.DataFrame({"code": arrow(pa.array([7, None, 3, 7]).dictionary_encode()), "y": list("abab")})
    assert load(data=table).X["code"].tolist() == ["7", "", "3", "7"]


def test_a_level_of_the_index_can_be_the_target():
    table = frame().rename_axis("id").set_index("label", append=True)
    assert load(data=table, target="label").fingerprint == trained_on(frame()).fingerprint


def test_a_lone_surrogate_in_a_frame_is_refused():
    table = pd.DataFrame({"x": [1, 2], "y": pd.Series(["a", "\ud800"], dtype=object)})
    with pytest.raises(InputError, match=r"ud800' in 'y' is no valid text"):
        load(data=table)


# The texts of training, those of new rows, and the categories that these must become.
RESPELLED = {
    "case, spacing and form": (["New York", "café"], ["new  york", "CAFE\u0301", "Oslo"], ["New York", "café", "Oslo"]),
    "two that differ in case": (["mA", "MA"], ["mA", "MA", "ma"], ["mA", "MA", "ma"]),
    "lost zeros": (["01067", "20095"], ["1067", "1067.0", "10670"], ["01067", "01067", "10670"]),
    "gained zeros": (["1067", "1.5"], ["01067", "1.50"], ["1067", "1.5"]),
    "two that differ in zeros": (["01", "001"], ["1"], ["1"]),
    "a gap that was empty": (["gold", "", "None"], ["NA", "nan", r"\N", "None"], ["", "", "", "None"]),
    "a gap that was NA": (["gold", "NA"], ["", "NULL", "N/A"], ["NA", "NA", "NA"]),
    "NA beside gaps": (["EU", "NA", ""], ["NA", ""], ["NA", ""]),
    "an answer that is no gap": (["none", "some"], [""], [""]),
    "truth values": (["True", "False"], ["1", "0.0", "t", "no", "WAHR"], ["True", "False", "True", "False", "True"]),
    "yes and no": (["Y", "N", ""], ["TRUE", "0"], ["Y", "N"]),
    "letters that are no truth values": (["F", "M"], ["0"], ["0"]),
}


@pytest.mark.parametrize("case", RESPELLED)
def test_a_category_is_the_known_one_where_only_one_fits(case):
    trained, new, expected = RESPELLED[case]
    assert column(new, trained_on_column(trained, categorical="x")) == expected


def test_a_category_too_rare_to_remember_is_not_taken_for_another():
    table = pd.DataFrame({"x": ["mA"] * 5 + ["MA"] + ["V"] * 6, "other": 1, "y": list("ab") * 6})
    assert column(["MA", "v"], trained_on(table)) == ["MA", "V"]


def test_a_category_that_training_only_declared_is_not_taken_for_another():
    header = "@relation r\n@attribute x {mA,MA,V}\n@attribute y {a,b}\n@data\n"
    Path("t.arff").write_text(header + "mA,a\nV,b\n" * 5)
    assert column(["MA", "v"], load(path="t.arff")) == ["MA", "V"]


@pytest.mark.parametrize(
    ("trained", "separator", "new", "expected"),
    [
        (["1.200,5", "950"], ";", ["2.900", "950", "1,250"], [2900, 950, 1.25]),
        (["$1,200.50", "$950.00"], ",", ["8,900", "$1.250", "7"], [8900, 1.25, 7]),
        (["4.857", "0.5"], ";", ["2.900", "950"], [2.9, 950]),
        (["0", "1"], ",", ["True", "FALSE", "1"], [1, 0, 1]),
        ([f"{weight} kg" for weight in range(40)], ",", ["3 kg", "4.5kg"], [3, 4.5]),
    ],
)
def test_numbers_are_read_as_in_training_together_and_alone(trained, separator, new, expected):
    data = trained_on_column(trained, separator)
    assert column(new, data, separator) == expected
    assert [column([text], data, separator)[0] for text in new] == expected


def test_the_commas_of_a_category_do_not_change_a_number():
    table = pd.DataFrame({"x": ["5,044", "2,274"], "options": ["1,2", "2"], "y": ["a", "b"]})
    data = trained_on(table, categorical="options", decimal=".")
    assert read(pd.DataFrame({"x": ["8,900"], "options": ["1,2"]}), data).X["x"].tolist() == [8900]


def test_a_file_that_proves_its_own_convention_is_read_by_it():
    data = trained_on_column(["1.200,5", "950"], ";")
    assert column(["2.901", "12.5"], data, ",") == [2.901, 12.5]


@pytest.mark.parametrize(
    ("trained", "new", "separator"),
    [
        pytest.param(["1.200,5", "950"], ["2.901"], ",", id="another separator"),
        pytest.param(["1.200,5", "950"], ["2.901", "12.5"], ";", id="another mark in the column"),
        pytest.param(["1200,5", "950"], ["2.901"], ";", id="a mark that training never had"),
        pytest.param(["2900", "950"], ["2.901"], ";", id="a mark among whole numbers"),
    ],
)
def test_a_mark_that_training_does_not_settle_is_asked_about(trained, new, separator):
    data = trained_on_column(trained, ";")
    with pytest.raises(InputError, match=r"line 2: '2\.901' in 'x' .*--decimal"):
        column(new, data, separator)


def test_truth_values_are_no_amounts():
    with pytest.raises(InputError, match="'x' holds numbers, but this is 'True'"):
        column(["True"], trained_on_column(["0", "1", "2"]))


@pytest.mark.parametrize(
    ("trained", "new", "warning"),
    [
        (["$5", "$6"], "€5", "in €, where training had $"),
        ([f"{amount}k" for amount in range(40)], "12000", "has no unit, and is read in k"),
    ],
)
def test_another_unit_gets_a_warning(trained, new, warning):
    assert warning in read_column([new], trained_on_column(trained)).warnings[0]


def test_an_amount_without_its_currency_gets_no_warning():
    assert read_column(["5"], trained_on_column(["$5", "$6"])).warnings == []


@pytest.mark.parametrize(
    ("trained", "new", "expected"),
    [
        (
            ["31/01/2024"],
            ["01/02/2024", "3/2/24", "01/02/2024 06:00"],
            ["2024-02-01", "2024-02-03", "2024-02-01 06:00"],
        ),
        (["01/31/2024"], ["01/02/2024", "2024-03-04"], ["2024-01-02", "2024-03-04"]),
        (["21-Jun-37", "21-Jun-60", "21-Jun-85"], ["21-Jun-30", "21-Jun-52"], ["1930-06-21", "1952-06-21"]),
        (["1935-06-21", "2001-06-21"], ["21-Jun-30", "21-Jun-05"], ["1930-06-21", "2005-06-21"]),
        (["2025-06-21", "2050-06-21"], ["21-Jun-70"], ["2070-06-21"]),
    ],
)
def test_dates_are_read_as_in_training_together_and_alone(trained, new, expected):
    data = trained_on_column(trained)
    assert column(new, data) == days(*expected).tolist()
    assert [column([text], data)[0] for text in new] == days(*expected).tolist()


def test_the_century_given_for_training_holds_for_new_rows():
    data = trained_on_column(["21-Jun-30", "21-Jun-55"], century=1930)
    assert column(["21-Jun-97"], data) == days("1997-06-21").tolist()


def test_dates_that_look_like_numbers_keep_their_form():
    data = trained_on(pd.DataFrame({"day": [19700102, 19700201], "y": ["a", "b"]}), dates="%Y%m%d")
    assert values(read(pd.DataFrame({"day": [19700103, None]}), data).X) == [["2.0"], ["nan"]]


def test_dates_in_another_order_are_asked_about_and_the_advice_works():
    data = trained_on_column(["31/01/2024"])
    new = ["01/02/2024", "01/13/2024"]
    with pytest.raises(InputError, match=r"line 3: '01/13/2024' in 'x' .*--dates %m/%d/%Y"):
        column(new, data)
    assert column(new, data, dates="%m/%d/%Y") == days("2024-01-02", "2024-01-13").tolist()


def test_serial_dates_are_asked_about_and_the_advice_works():
    data = trained_on_column(["2024-01-31"])
    with pytest.raises(InputError, match=r"'45300' in 'x' is a number, where training had dates.*--dates serial"):
        column(["45300"], data)
    assert column(["45300", "45300.25"], data, dates="serial") == days("2024-01-09", "2024-01-09 06:00").tolist()


def test_a_date_is_no_duration():
    with pytest.raises(InputError, match="'x' holds durations"):
        column(["2024-01-31"], trained_on_column(["06:00:00"]))


def test_datetimes_need_no_form_and_no_warning():
    data = trained_on(pd.DataFrame({"day": COLUMNS["dates as texts"], "y": list("abab")}))
    rows = read(pd.DataFrame({"day": DAYS}), data)
    assert values(rows.X) == values(data.X)
    assert rows.warnings == []


def test_a_schema_of_an_older_model_reads_as_it_did():
    schema = schema_of({"features": {"born": "%d-%b-%y", "plan": "category", "rate": "number", "height": "number"}})
    Path("new.csv").write_text("born;plan;rate;height\n21-Jun-52;NULL;2.900;1e300\n")
    X = read_new_rows(Path("new.csv"), schema, FileOptions()).X
    assert X.iloc[0].tolist() == [days("2052-06-21")[0], "NULL", 2.9, 1e300]


def test_dates_of_sas_are_numbers_to_a_model_that_has_them_so():
    table = pd.DataFrame({"day": [22_000.0], "code": [31.0], "date": [3654.0]})
    pyreadstat.write_xport(table, "new.xpt", variable_format=dict.fromkeys(table, "DATE9."))
    features = {"day": "number", "code": "category", "date": "ISO8601"}
    schema = schema_of({"features": features, "categories": {"code": ["31", "32"]}})
    assert read_new_rows(Path("new.xpt"), schema, FileOptions()).X.iloc[0].tolist() == [22_000, "31", 1]


def test_an_unnamed_index_is_read_for_a_model_that_has_it():
    Path("parts").mkdir()
    table = pd.DataFrame({"x": [1.0, 2, 3, 4]})
    table[:1].to_parquet("parts/0.parquet")
    table.iloc[[0, 1, 3]].to_parquet("parts/1.parquet")
    schema = schema_of({"features": {"x": "number", "__index_level_0__": "number"}})
    blocks = cells_in_blocks("parts", schema, FileOptions())
    assert [cell for block in blocks for cell in block.cells["__index_level_0__"].to_pylist()] == [None, 0, 1, 3]


def test_an_older_models_categories_keep_their_carriage_returns():
    known = {"features": {"c": "category"}, "categories": {"c": ["a\r\nb", "a b"]}}
    layout = {key: Writer().encoded(value) for key, value in known.items()}
    tree = {"layout": layout, "encoder": {"derived": [{"is": "levels", "names": ["rare\rone"]}]}}
    reader = Reader(take=None, gate=None)
    schema = reader.decoded(converted(tree, reader)["schema"])
    Path("new.csv").write_bytes(b'c,d\r\n"a\r\nb",1\r\na b,1\r\n"rare\rone",1\r\n')
    assert read_new_rows(Path("new.csv"), schema, FileOptions()).X["c"].tolist() == ["a\r\nb", "a b", "rare\rone"]


def test_a_last_row_that_is_the_sum_of_the_others_is_scored():
    data = trained_on(pd.DataFrame({"calls": [1, 2], "late": [1, 2], "y": ["a", "b"]}))
    Path("new.csv").write_text("calls,late\n1,1\n1,2\n2,1\n4,4\n")
    assert read(Path("new.csv"), data).X.tolist() == [[1, 1], [1, 2], [2, 1], [4, 4]]


@pytest.mark.parametrize("as_frame", [False, True])
def test_a_header_alone_gives_no_rows(as_frame):
    table = pd.DataFrame({name: COLUMNS[name] for name in ("floats", "words", "dates as texts")})
    data = trained_on(table.assign(y=list("abab")))
    table[:0].to_csv("new.csv", index=False)
    rows = read(table[:0] if as_frame else Path("new.csv"), data, keep=["words"])
    assert rows.X.shape == (0, 3)
    assert kept(rows) == {"words": []}


def test_a_title_is_a_remark_and_no_warning():
    Path("new.csv").write_text("Exported today\nx,other\n1,1\n2,1\n")
    rows = read(Path("new.csv"), trained_on_column(["1", "2"]))
    assert "Exported today" in rows.remarks[0]
    assert rows.warnings == []


def test_sparse_rows_have_the_indices_that_training_used():
    Path("t.svm").write_text("1 2:1\n-1 9000000:1\n")
    Path("new.svm").write_text("1 1:7 9000000:2 9000001:7\n1 2:3\n")
    assert read(Path("new.svm"), load(path="t.svm")).X.tolist() == [[0, 2], [3, 0]]


def test_a_needed_column_that_is_there_twice_is_refused():
    with pytest.raises(InputError, match="more than one column named 'x1'"):
        read(frame().rename(columns={"label": "x1"}), trained_on(frame()))


def test_a_needed_column_that_is_absent_is_named():
    with pytest.raises(InputError, match="the data frame lacks 'x1'"):
        read(frame().drop(columns="x1"), trained_on(frame()))


def test_a_frame_without_names_has_the_training_columns_in_order():
    data = trained_on(frame())
    assert read(pd.DataFrame(data.X), data).X.tolist() == data.X.tolist()


def test_kept_columns_are_as_written_and_beside_their_rows():
    data = trained_on(pd.DataFrame({"x": range(4), "y": list("abab")}))
    Path("new.csv").write_text("Id,x\n007,1.50\n,\nNA,2\n")
    rows = read(Path("new.csv"), data, keep=["id", "x"])
    assert kept(rows) == {"Id": ["007", "", "NA"], "x": ["1.50", "", "2"]}
    assert len(rows.X) == 3


def test_a_row_of_empty_cells_is_noted():
    Path("new.csv").write_text("x,other\n1,1\n,\n2,1\n")
    rows = read(Path("new.csv"), trained_on_column(["1", "2"]))
    assert rows.empty_rows == [3]


def test_long_ids_beside_a_gap_are_kept_digit_for_digit():
    ids = [7300000000000000101, None, 7300000000000000102]
    parquet.write_table(pa.table({"id": ids, "x": [1, 2, 3], "other": [1, 1, 1]}), "new.parquet")
    rows = read(Path("new.parquet"), trained_on_column(["1", "2"]), keep=["id"])
    assert kept(rows) == {"id": ["7300000000000000101", "", "7300000000000000102"]}


def test_a_level_of_the_index_can_be_kept():
    rows = read(frame().rename_axis("id").iloc[[5]], trained_on(frame()), keep=["id"])
    assert kept(rows) == {"id": ["5"]}


def test_a_column_to_keep_that_is_absent_is_named():
    with pytest.raises(InputError, match=r"no column 'labell' for keep\. Did you mean 'label'"):
        read(frame(), trained_on(frame()), keep=["labell"])
