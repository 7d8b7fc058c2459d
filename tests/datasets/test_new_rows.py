"""Rows to score, from a file or a data frame."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import frame

from imbal import InputError
from imbal.datasets.file_options import FileOptions
from imbal.datasets.loading import load_rows
from imbal.datasets.new_rows import read_new_rows
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import Store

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


def trained_on(table, **options):
    table.to_csv("train.csv", index=False)
    return load_rows(DatasetSpec(path="train.csv", **options), Path(), Store(Path()))


def read(source, data, keep=()):
    return read_new_rows(source, data.layout, FileOptions(), keep)


def values(X):
    return pd.DataFrame(X).astype(str).fillna("nan").to_numpy().tolist()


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
        own = load_rows(DatasetSpec(data=table.set_axis(index)), Path(), Store(Path()))
        assert (own.fingerprint, own.layout) == (data.fingerprint, data.layout)


@pytest.mark.parametrize(
    "kind", [kind for kind in COLUMNS if kind not in ("mixed objects", "arrow dictionary in parts")]
)
def test_a_frames_parquet_file_trains_as_its_csv_file_does(kind):
    table = pd.DataFrame({"a": COLUMNS[kind], "x": range(4), "y": list("abab")}, index=[9, 9, 2, 1])
    table.to_parquet("t.parquet")
    assert load_rows(DatasetSpec(path="t.parquet"), Path(), Store(Path())).fingerprint == trained_on(table).fingerprint


def test_an_arrow_dictionary_of_numbers_holds_categories():
    table = pd.DataFrame({"code": arrow(pa.array([7, None, 3, 7]).dictionary_encode()), "y": list("abab")})
    assert load_rows(DatasetSpec(data=table), Path(), Store(Path())).X["code"].tolist() == ["7", "", "3", "7"]


def test_dates_that_look_like_numbers_keep_their_form():
    data = trained_on(pd.DataFrame({"day": [19700102, 19700201], "y": ["a", "b"]}), dates="%Y%m%d")
    assert values(read(pd.DataFrame({"day": [19700103, None]}), data).X) == [["2.0"], ["nan"]]


def test_a_level_of_the_index_can_be_named():
    table = frame().rename_axis("id")
    data = load_rows(DatasetSpec(data=table.set_index("label", append=True), target="label"), Path(), Store(Path()))
    assert data.fingerprint == trained_on(frame()).fingerprint
    assert read(table.iloc[[5]], data, keep=["id"]).kept == {"id": ["5"]}


def test_a_lone_surrogate_in_a_frame_is_refused():
    table = pd.DataFrame({"x": [1, 2], "y": pd.Series(["a", "\ud800"], dtype=object)})
    with pytest.raises(InputError, match=r"ud800' in 'y' is no valid text"):
        load_rows(DatasetSpec(data=table), Path(), Store(Path()))


def test_a_category_that_differs_in_case_spacing_or_form_is_the_known_one():
    data = trained_on(pd.DataFrame({"c": ["New York", "café", "mA", "MA"], "y": list("abab")}))
    new = pd.DataFrame({"c": ["new  york", "NewYork", "CAFE\u0301", "mA", "MA", "ma", "Oslo"]})
    assert read(new, data).X["c"].tolist() == ["New York", "New York", "café", "mA", "MA", "ma", "Oslo"]


def test_a_category_that_training_only_declared_is_not_taken_for_another():
    Path("t.arff").write_text("@relation r\n@attribute c {mA,MA,V}\n@attribute y {a,b}\n@data\nmA,a\nV,b\n")
    data = load_rows(DatasetSpec(path="t.arff"), Path(), Store(Path()))
    assert read(pd.DataFrame({"c": ["MA", "v"]}), data).X["c"].tolist() == ["MA", "V"]


def test_sparse_rows_have_the_indices_that_training_used():
    Path("t.svm").write_text("1 2:1\n-1 9000000:1\n")
    Path("new.svm").write_text("1 1:7 9000000:2 9000001:7\n1 2:3\n")
    data = load_rows(DatasetSpec(path="t.svm"), Path(), Store(Path()))
    assert read(Path("new.svm"), data).X.tolist() == [[0, 2], [3, 0]]


def test_a_needed_column_that_is_there_twice_is_refused():
    with pytest.raises(InputError, match="more than one column named 'x1'"):
        read(frame().rename(columns={"label": "x1"}), trained_on(frame()))


def test_datetimes_need_no_form_and_no_warning():
    data = trained_on(pd.DataFrame({"day": COLUMNS["dates as texts"], "y": list("abab")}))
    rows = read(pd.DataFrame({"day": DAYS}), data)
    assert (values(rows.X), rows.warnings) == (values(data.X), [])


def test_a_frame_without_names_has_the_training_columns_in_order():
    data = trained_on(frame())
    assert read(pd.DataFrame(data.X), data).X.tolist() == data.X.tolist()
    with pytest.raises(InputError, match="the data frame lacks 'x1'"):
        read(frame().drop(columns="x1"), data)


def test_kept_columns_are_as_written_and_beside_their_rows():
    data = trained_on(pd.DataFrame({"x": range(4), "y": list("abab")}))
    Path("new.csv").write_text("Id,x\n007,1.50\n,\nNA,2\n")
    rows = read(Path("new.csv"), data, keep=["id", "x"])
    assert rows.kept == {"Id": ["007", "", "NA"], "x": ["1.50", "", "2"]} and len(rows.X) == 3
    assert read(pd.DataFrame({"id": ["007", None], "x": [1, 2]}), data, keep=["id"]).kept == {"id": ["007", ""]}
    with pytest.raises(InputError, match=r"no column 'idd' for keep\. Did you mean 'Id'"):
        read(Path("new.csv"), data, keep=["idd"])
