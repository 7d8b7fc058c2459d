"""Each format of the manual, in a file that another program wrote. The folder's README says which."""

import gzip
import io
import re
import sys
import zipfile
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from saved_files import load, texts_in
from sklearn.datasets import dump_svmlight_file

from imbal import InputError

FOLDER = Path(__file__).with_name("written_elsewhere")
TABLE = {
    "region": ["east", "east", "Zürich", "west"],
    "visits": ["3", "0", "12", "7"],
    "amount": ["12.5", "-0.25", "", "1000000"],
    "joined": ["2024-01-31", "2023-12-01", "1999-07-04", "2024-02-29"],
    "class": ["no", "yes", "no", "no"],
}
NUMBERS = np.array([[3, 12.5], [0, -0.25], [12, np.nan], [7, 1e6]])
ENDINGS = (
    "csv csv.gz csv.bz2 csv.xz zip tar.gz xlsx xlsm xls xlsb ods dta sav zsav sas7bdat xpt arff parquet feather orc"
)
FILES = [
    *(f"table.{ending}" for ending in ENDINGS.split()),
    "table.json",
    "table.jsonl",
    "stream.arrow",
    "version8.xpt",
]


@pytest.mark.filterwarnings("error::DeprecationWarning:imbal")
@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_table(name):
    assert texts_in(FOLDER / name) == TABLE


@pytest.mark.parametrize("name", ["table.xlsx", "table.dta", "table.parquet"])
def test_a_binary_format_may_be_packed(name):
    Path(f"{name}.gz").write_bytes(gzip.compress((FOLDER / name).read_bytes()))
    assert texts_in(f"{name}.gz") == TABLE


@pytest.mark.parametrize("name", ["table.csv", "table.jsonl", "table.arff", "table.parquet", "stream.arrow"])
def test_standard_input_is_known_by_its_content(name, monkeypatch):
    piped = SimpleNamespace(buffer=io.BytesIO((FOLDER / name).read_bytes()), isatty=lambda: False)
    monkeypatch.setattr(sys, "stdin", piped)
    assert texts_in("-") == TABLE


def test_spsss_portable_format_has_capitals_and_ascii():
    expected = TABLE | {"region": ["east", "east", "Zurich", "west"]}
    assert texts_in(FOLDER / "table.por") == {name.upper(): cells for name, cells in expected.items()}


def test_rs_own_table_is_read_without_its_row_names():
    assert texts_in(FOLDER / "table.txt") == TABLE | {"amount": ["12.5", "-0.25", "NA", "1e+06"]}


def test_octaves_matrix_is_read():
    data = load(path=FOLDER / "table.mat")
    assert np.array_equal(data.X, NUMBERS, equal_nan=True)
    assert data.y.tolist() == [0, 1, 0, 0]


def test_scikit_learns_libsvm_file_is_read():
    dump_svmlight_file(np.nan_to_num(NUMBERS), [0, 1, 0, 0], "t", zero_based=False, comment="made up")
    assert load(path="t").X.tolist() == np.nan_to_num(NUMBERS).tolist()


def test_merged_cells_of_opendocument_are_filled():
    assert texts_in(FOLDER / "merged.ods") == texts_in(FOLDER / "table.ods")


def test_a_merged_cell_of_opendocument_is_found_after_repeated_rows_and_cells():
    def cell(value, how=""):
        return f'<table:table-cell office:value-type="float" office:value="{value}" {how}/>'

    twice = cell(1, 'table:number-columns-repeated="2"')
    merged = cell(7, 'table:number-rows-spanned="2"')
    rows = (
        f'<table:table-row table:number-rows-repeated="3">{twice}{cell(5)}</table:table-row>'
        f"<table:table-row>{twice}{merged}</table:table-row>"
        f"<table:table-row>{twice}<table:covered-table-cell/></table:table-row>"
    )
    with zipfile.ZipFile(FOLDER / "table.ods") as source, zipfile.ZipFile("t.ods", "w") as made:
        for part in source.namelist():
            made.writestr(part, re.sub(b"<table:table-row.*</table:table-row>", rows.encode(), source.read(part)))
    assert list(texts_in("t.ods", header="none").values())[2] == ["5", "5", "5", "7", "7"]


def test_two_values_may_share_a_label():
    pd.DataFrame({"z": [0, 1, 2]}).to_stata("t.dta", write_index=False, value_labels={"z": {0: "a", 1: "b", 2: "b"}})
    assert texts_in("t.dta") == {"z": ["a", "b", "b"]}


def test_statas_kinds_of_dates_are_dates():
    kinds = {kind: kind for kind in ("tc", "td", "tw", "tm", "tq", "th", "ty")}
    table = pd.DataFrame(dict.fromkeys(kinds, pd.to_datetime([datetime(2023, 8, 13, 6), datetime(1950, 1, 1), None])))
    table.to_stata("t.dta", write_index=False, convert_dates=kinds)
    firsts = ["2023-08-13 06:00:00", "2023-08-13", "2023-08-13", "2023-08-01", "2023-07-01", "2023-07-01", "2023-01-01"]
    assert list(texts_in("t.dta").values()) == [[first, "1950-01-01", ""] for first in firsts]


def test_sass_dates_are_known_by_any_format_and_its_durations_stay_seconds():
    formats = {"a": "DATE11.", "b": "MONYY7.", "c": "E8601DT19.", "d": "TIME8.", "e": "DOLLAR8."}
    table = pd.DataFrame({"a": [1.0], "b": [31.0], "c": [90.0], "d": [90_000.0], "e": [5.0]})
    pyreadstat.write_xport(table, "t.xpt", variable_format=formats)
    assert list(texts_in("t.xpt").values()) == [
        ["1960-01-02"],
        ["1960-02-01"],
        ["1960-01-01 00:01:30"],
        ["90000"],
        ["5"],
    ]


def test_a_last_row_that_ends_in_blanks_is_a_row():
    pyreadstat.write_xport(pd.DataFrame({"x": [1.0, 2.0, 3.0], "note": ["a long note here", "", ""]}), "t.xpt")
    assert texts_in("t.xpt")["x"] == ["1", "2", "3"]


def test_a_transport_file_of_two_data_sets_is_refused():
    content = (FOLDER / "table.xpt").read_bytes()
    with pytest.raises(InputError, match="several data sets"):
        load(content + content[240:], "t.xpt")
