"""Parquet files and folders, and the types that they and data frames declare."""

from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import frame
from pyarrow import feather, parquet
from saved_files import CLEAN, load, texts_in

from imbal import InputError
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers import arrow_files, files_read, read_file, read_in_blocks
from imbal.datasets.readers.file_cells import as_texts
from imbal.datasets.readers.typed_tables import read_frame


@pytest.mark.parametrize("folder", ["t.parquet", "export"])
def test_a_folder_of_parquet_parts_is_one_table(folder):
    for number, (label, part) in enumerate(frame().groupby("label")):
        Path(f"{folder}/label={label}").mkdir(parents=True)
        part.drop(columns="label").to_parquet(f"{folder}/label={label}/part-{number}.snappy.parquet", index=False)
    Path(folder, "_SUCCESS").touch()
    Path(folder, "._SUCCESS.crc").write_text("crc")
    Path(folder, "README.md").write_text("About")
    plain = frame().sort_values("label", kind="stable").to_csv(index=False)
    assert load(path=folder, target="label").fingerprint == load(plain).fingerprint


def save(path, options=None, **columns):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    parquet.write_table(pa.table(columns), path, **(options or {}))


TYPES = {
    "long integers with a gap": (pa.array([2**63 - 1, None]), ["9223372036854775807", ""]),
    "unsigned integers": (pa.array([2**64 - 1, None], pa.uint64()), ["18446744073709551615", ""]),
    "padded decimals": (pa.array([0, Decimal("1.234"), 100], pa.decimal128(38, 10)), ["0", "1.234", "100"]),
    "long decimals": (pa.array([10**30 + 1, None], pa.decimal128(38, 0)), [str(10**30 + 1), ""]),
    "bytes": (pa.array(["é".encode(), None, b"\xff"]), ["é", "", "\\xff"]),
    "bytes of one length": (pa.array([b"ab"], pa.binary(2)), ["ab"]),
    "a dictionary of bytes": (pa.array([b"ab", None]).dictionary_encode(), ["ab", ""]),
    "booleans": (pa.array([True, None, False]), ["True", "", "False"]),
    "far days": (pa.array([date(9999, 12, 31), date(1, 1, 1)]), ["9999-12-31", "0001-01-01"]),
    "milliseconds": (pa.array([1500, None], pa.timestamp("ms")), ["1970-01-01 00:00:01.500000", ""]),
    "a zone": (pa.array([0], pa.timestamp("ns", "Asia/Tokyo")), ["1970-01-01 09:00:00+09:00"]),
    "nothing": (pa.nulls(1), [""]),
}


@pytest.mark.parametrize("kind", TYPES)
def test_a_value_is_read_as_its_type_has_it(kind):
    values, expected = TYPES[kind]
    save("t.parquet", a=values)
    assert texts_in("t.parquet") == {"a": expected}


@pytest.mark.parametrize("kind", TYPES)
def test_a_frames_value_is_read_as_its_type_has_it(kind):
    values, expected = TYPES[kind]
    file_cells = read_frame(pd.DataFrame({"a": pd.arrays.ArrowExtensionArray(values)}), "frame")
    assert as_texts(file_cells.cells["a"]).to_pylist() == expected


def test_the_categories_that_polars_writes_are_read():
    plan = pa.DictionaryArray.from_arrays(pa.array([1, None, 0], pa.uint32()), pa.array(["a", "b"], pa.string_view()))
    feather.write_feather(pa.table({"plan": plan}), "t.arrow")
    assert texts_in("t.arrow") == {"plan": ["b", "", "a"]}


def test_a_frames_objects_are_read_as_parquets_values():
    file_cells = read_frame(pd.DataFrame({"a": [Decimal("0E-10"), None], "b": [b"gold", None]}), "frame")
    assert [as_texts(column).to_pylist() for column in file_cells.cells.columns] == [["0", ""], ["gold", ""]]


@pytest.mark.parametrize("zone", [None, "UTC", "Europe/Berlin"])
def test_sparks_timestamps_reach_the_year_9999(zone):
    ends = pa.array([datetime(9999, 12, 31, 23, tzinfo=UTC), 0, 0], pa.timestamp("us", zone))
    save("t.parquet", {"use_deprecated_int96_timestamps": True}, ends=ends, y=["p", "n", "n"])
    days = (date(9999, 12, 31) - date(1970, 1, 1)).days + 23 / 24
    assert load(path="t.parquet").X[:, 0] == pytest.approx([days, 0, 0], abs=1e-6)


def test_pandas_periods_are_not_their_numbers():
    pd.DataFrame({"month": pd.period_range("2024-01", periods=2, freq="M")}).to_parquet("t.parquet")
    assert texts_in("t.parquet") == {"month": ["2024-01", "2024-02"]}


@pytest.mark.parametrize("name", ["__null_dask_index__", "key", None])
@pytest.mark.parametrize("index", [pd.RangeIndex(100), pd.Index(np.sin(np.arange(100)))], ids=["range", "stored"])
def test_an_index_is_neither_a_feature_nor_the_target(index, name):
    frame().set_axis(index.rename(name)).to_parquet("t.parquet")
    assert load(path="t.parquet").fingerprint == load(CLEAN).fingerprint


def test_an_option_can_name_the_index():
    frame().set_index("label").to_parquet("t.parquet")
    assert load(path="t.parquet", target="label").fingerprint == load(CLEAN).fingerprint


@pytest.mark.parametrize("pattern", ["part.{}.parquet", "m={}/part.pq", "{}_0"])
def test_parts_come_in_natural_order(pattern):
    for number in range(1, 13):
        save(Path("export", pattern.format(number)), row=[number])
    assert texts_in("export")["row"] == [str(number) for number in range(1, 13)]


@pytest.mark.parametrize("in_blocks", [False, True])
def test_each_part_has_its_own_index(in_blocks, monkeypatch):
    monkeypatch.setattr(arrow_files, "CELLS_AT_ONCE", 4)
    Path("export").mkdir()
    indices = [pd.RangeIndex(1, 4), pd.RangeIndex(1, 4), pd.Index([9, 2, 4]), pd.RangeIndex(10, 16, 2)]
    for number, index in enumerate(indices):
        pd.DataFrame({"x": 0}, index.rename("customer")).to_parquet(f"export/{number}.parquet")
    blocks = read_in_blocks(Path("export"), FileOptions()) if in_blocks else [read_file(Path("export"), FileOptions())]
    assert [key for file_cells in blocks for key in file_cells.cells["customer"].to_pylist()] == np.concatenate(
        indices
    ).tolist()


def test_the_row_numbers_of_a_filtered_part_are_no_column():
    Path("export").mkdir()
    frame().to_parquet("export/1.parquet")
    frame().query("x0 > 0").to_parquet("export/2.parquet")
    assert list(texts_in("export")) == list(frame())


def test_a_range_that_no_longer_fits_the_rows_is_no_column():
    table = pa.Table.from_pandas(frame().rename_axis("customer"))
    parquet.write_table(table.slice(50), "t.parquet")
    assert "customer" not in texts_in("t.parquet")


def test_partitions_stay_as_written():
    for value in ("01067", "__HIVE_DEFAULT_PARTITION__", "a%2Fb", "true"):
        save(f"export/key={value}/0.parquet", x=[1])
    assert texts_in("export")["key"] == ["01067", "", "a/b", "true"]


@pytest.mark.parametrize("key_is_inside", [False, True])
def test_a_partition_is_never_the_default_target(key_is_inside):
    for year in (2023, 2024):
        inside = {"year": [year] * 3} if key_is_inside else {}
        save(f"export/year={year}/0.parquet", x=[1, 2, 3], y=["n", "n", "p"], **inside)
    data = load(path="export")
    assert data.schema.target == "y"
    assert data.X[:, 0].tolist() == [2023] * 3 + [2024] * 3


def test_a_column_that_only_later_parts_have_is_empty_before():
    save("export/1.parquet", x=[1])
    save("export/2.parquet", x=[2.5], added=["a"])
    assert texts_in("export") == {"x": ["1", "2.5"], "added": ["", "a"]}


def test_parts_of_clashing_types_are_refused():
    save("export/1.parquet", amount=[1])
    save("export/2.parquet", amount=["a"])
    with pytest.raises(InputError, match=r"do not fit together.*amount"):
        load(path="export")


@pytest.mark.parametrize("path", ["lake", "lake/table", "lake/table/m=1"])
@pytest.mark.parametrize(
    ("log", "kind"), [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg"), (".hoodie/a", "Hudi")]
)
def test_a_table_that_keeps_old_versions_is_refused(log, kind, path):
    save("lake/table/m=1/0.parquet", x=[1])
    Path("lake/table", log).parent.mkdir()
    Path("lake/table", log).touch()
    with pytest.raises(InputError, match=kind):
        load(path=path)


def test_only_the_parts_count_as_read():
    save("export/0.parquet", x=[1])
    save("export/_temporary/1.parquet", x=[2])
    Path("export/notes.txt").write_text("private")
    assert files_read(Path("export"), FileOptions()) == [Path("export/0.parquet")]
