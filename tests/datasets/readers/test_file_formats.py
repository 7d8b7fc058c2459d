"""Every format gives the same data, and what is not read is named."""

import gzip
import os
import re
import shutil
import struct
import zipfile
from datetime import time, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import frame
from saved_files import CLEAN, FEATURES, load, texts_in
from scipy import sparse
from scipy.io import savemat

import imbal
from imbal import InputError
from imbal.datasets.corpora.store import Store
from imbal.datasets.file_options import FileOptions
from imbal.datasets.loading import expand, load_rows, load_task
from imbal.datasets.readers import limits, read_file
from imbal.datasets.spec import DatasetSpec


@pytest.mark.parametrize(
    ("name", "options", "shape", "counts"),
    [
        ("ecoli3-5-1tra.dat", {}, (268, 7), [240, 28]),
        ("ecoli3-5-1tst.dat", {}, (68, 7), [61, 7]),
        ("abalone9-18.dat", {}, (731, 8), [689, 42]),
        ("sick.arff", {}, (3772, 29), [3541, 231]),
        ("tr23.wc.arff", {}, (204, 5832), [91, 45, 36, 15, 11, 6]),
        ("heart_scale", {}, (270, 13), [150, 120]),
        ("w7a", {}, (24692, 300), [23952, 740]),
        ("ecoli.data", {"target": 9}, (336, 7), [143, 77, 52, 35, 20, 5, 2, 2]),
        ("hepatitis.data", {"target": 1}, (155, 19), [123, 32]),
        ("winequality-red.csv", {}, (1599, 11), [681, 638, 199, 53, 18, 10]),
        ("Dangdang_Book_4000.tar.gz", {"encoding": "gb18030"}, (4000,), [2000, 2000]),
    ],
)
def test_real_files_load_with_their_known_counts(samples, name, options, shape, counts):
    data = load_rows(DatasetSpec(path=name, **options), samples, Store(Path()))
    assert data.X.shape[: len(shape)] == shape
    assert sorted(np.bincount(data.y), reverse=True) == counts


def save_as(form):
    table = frame()
    arrays = {"X": np.array(FEATURES), "y": table["label"].to_numpy(str)}
    writers = {
        "npz": lambda path: np.savez(path, **arrays),
        "mat": lambda path: savemat(path, arrays),
        "xlsx": partial(table.to_excel, index=False, startrow=2, startcol=1),
        "parquet": table.to_parquet,
        "parquet.gzip": table.to_parquet,
        "feather": table.to_feather,
        "orc": table.to_orc,
        "dta": partial(table.to_stata, write_index=False),
        "json": partial(table.to_json, orient="records", indent=2),
        "columns.json": table.to_json,
        "jsonl.gz": partial(table.to_json, orient="records", lines=True),
    }
    path = Path(f"t.{form}")
    writers.get(form, partial(table.to_csv, index=False))(path)
    return path


ENDINGS = ["csv.gz", "csv.bz2", "csv.xz", "csv.zip", "xlsx", "parquet", "parquet.gzip", "feather", "orc"]
ENDINGS += ["json", "columns.json", "jsonl.gz", "dta", "npz", "mat"]


@pytest.mark.parametrize("form", ENDINGS)
def test_every_format_gives_the_same_data(form):
    assert load(path=save_as(form)).fingerprint == load(CLEAN).fingerprint


@pytest.mark.parametrize("form", ENDINGS)
def test_a_cut_file_is_named(form):
    path = save_as(form)
    with pytest.raises(InputError, match=re.escape(path.name)):
        load(path.read_bytes()[:500], path)


@pytest.mark.parametrize("dtype", [">i4", ">f8", np.float16, np.longdouble])
def test_numpys_rarer_types_are_numbers(dtype):
    np.savez("t.npz", X=np.array([[1], [2], [3]], dtype), y=[0, 0, 1])
    assert load(path="t.npz").X.tolist() == [[1], [2], [3]]


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas, lambda rows: rows.to_dict("records")])
def test_any_table_from_python_gives_the_same_data(convert):
    assert imbal.dataset(convert(frame()), "label").X.tolist() == FEATURES
    results = imbal.run({"datasets": [{"data": convert(frame())}], "methods": ["constant"]}, jobs=1)
    assert sorted(results.predictions("constant", keep="x0")["x0"]) == sorted(frame()["x0"])


def test_a_glob_gives_a_data_set_per_file_and_joins_keel_folds():
    header = (
        "@relation r\n@attribute a integer [0, 9]\n@attribute Class{p, n}\n@attribute b real\n@outputs Class\n@data\n"
    )
    for name in ("k-2-1tra", "k-2-1tst", "k-2-2tra", "k-2-2tst", "other"):
        Path(f"{name}.dat").write_text(header + "1.5, p, <null>\n2, n, 1\n3, n, 2\n")
    folds, other = expand(DatasetSpec(path="*.dat"), Path())
    data = load_task(folds, Path(), Store(Path()), 0)
    assert folds.label == "k-2"
    assert other.label == "other"
    assert len(data.official) == 2
    assert len(data.own_rows) == 6
    assert data.X[0] == pytest.approx([1.5, np.nan], nan_ok=True)


def test_texts_in_folders_or_a_zip_of_them():
    texts = {
        "top/good/1.txt": "很好",
        "top/good/2.txt": "好",
        "top/bad/1.txt": "不 好",
        "top/bad/2.txt": " ",
        "top/.x": "?",
    }
    with zipfile.ZipFile("t.zip", "w") as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
        archive.extractall()
    data = load(path="top")
    assert data.classes == ("good", "bad")
    assert data.warnings == ("left out 1 empty text",)
    assert data.fingerprint == load(path="t.zip").fingerprint


@pytest.mark.parametrize("packed", [None, "zip", "gztar"])
@pytest.mark.parametrize("tables", [["bank/a.csv", "bank/b.csv"], ["a.xlsx"], ["test/b.tsv", "train/a.csv.gz"]])
def test_a_folder_or_an_archive_of_tables_lists_them(tables, packed):
    for name in [*tables, "README.txt"]:
        Path("top", name).parent.mkdir(parents=True, exist_ok=True)
        Path("top", name).write_text(CLEAN)
    with pytest.raises(InputError, match=f"with tables in {', '.join(tables)}. .*the one to read"):
        load(path=shutil.make_archive("t", packed, "top") if packed else "top")


def test_what_expands_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_ALLOWED_BYTES", 10_000)
    with zipfile.ZipFile("t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", "0" * 10**6)
    for content, path in ((gzip.compress(b"0" * 10**6), "t.csv.gz"), (None, "t.zip")):
        with pytest.raises(InputError, match="expands to over"):
            load(content, path)


@pytest.mark.parametrize("form", ["parquet", "xlsx", "csv"])
def test_durations_and_times_of_day_are_days(form):
    rows = [(timedelta(hours=36), time(6), "p"), (timedelta(minutes=90), None, "n"), (None, time(0), "n")]
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in [("took", "at", "y"), *rows]:
            book.active.append(row)
        book.save("t.xlsx")
    else:
        getattr(pd.DataFrame(rows, columns=["took", "at", "y"]), f"to_{form}")(f"t.{form}", index=False)
    assert np.array_equal(load(path=f"t.{form}").X, [[1.5, 0.25], [0.0625, np.nan], [np.nan, 0]], equal_nan=True)


@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet"])
def test_a_file_name_that_is_not_utf_8_can_be_written_to_the_results(form):
    try:
        save_as(form).rename(os.fsdecode(b"caf\xe9\r." + form.encode()))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    [spec] = expand(DatasetSpec(path="caf*"), Path())
    assert spec.label == "caf%E9%0D"
    assert len(load_task(spec, Path(), Store(Path()), 0).y) == 100


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("t.pkl", "is a pickle"),
        ("t.rds", "write.csv"),
        ("t.sav", "as a file of SPSS"),
        ("t.sqlite", "is a database"),
        ("t.sas7bdat", "as a file of SAS"),
        ("t.mat", "with -v7"),
    ],
)
def test_a_format_that_is_not_read_is_named(name, message):
    with pytest.raises(InputError, match=message):
        load(b"MATLAB 7.3 \x80\x00", name)


def test_json_keeps_long_ids_zeros_and_gaps():
    Path("t").write_text('{"id": 9007199254740993, "zip": "01067", "ok": true}\n\n{"id": null, "x": 1.234}\n')
    expected = {"id": ["9007199254740993", ""], "zip": ["01067", ""], "ok": ["True", ""], "x": ["", "1.234"]}
    assert texts_in("t") == expected


@pytest.mark.parametrize(
    ("content", "message"), [('{"a": 1}\n{"a": }', "line 2: this is no valid JSON"), ('{"a": [1]}', "JSON Lines")]
)
def test_json_that_is_no_table_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        load(content, "t.json")


def test_statas_value_labels_are_the_values():
    table = pd.DataFrame({"sex": [1, 2], "age": [31, 99]})
    table.to_stata("t.dta", write_index=False, value_labels={"sex": {1: "m", 2: "f"}, "age": {99: "refused"}})
    assert texts_in("t.dta") == {"sex": ["m", "f"], "age": ["31", "refused"]}
    assert list(read_file(Path("t.dta"), FileOptions()).nominal) == ["sex"]


def test_matlabs_sparse_matrix_and_cells_of_labels_are_read():
    savemat("t.mat", {"X": sparse.eye(2, format="csc"), "Y": np.array(["no", "yes"], object)})
    assert list(texts_in("t.mat").values()) == [["1", "0"], ["0", "1"], ["no", "yes"]]


def test_a_zero_in_sass_transport_format_is_zero():
    def header(kind, counts="0" * 30):
        return f"HEADER RECORD*******{kind:8}HEADER RECORD!!!!!!!{counts}"

    stamp = "01JAN24:00:00:00"
    cards = [header("LIBRARY"), f"{'SAS':8}{'SAS':8}{'SASLIB':48}{stamp}", stamp]
    cards += [header("MEMBER", "000000000000000001600000000140"), header("DSCRPTR")]
    cards += [f"{'SAS':8}{'T':8}{'SASDATA':48}{stamp}", stamp, header("NAMESTR", "0000000001" + "0" * 20)]
    variable = struct.pack(">hhhh8s", 1, 0, 8, 1, b"x       ").ljust(140, b"\0").ljust(160)
    values = bytes(8) + bytes.fromhex("4118000000000000")  # 0 and 1.5, as IBM's floats
    start = "".join(card.ljust(80) for card in cards).encode()
    Path("t.xpt").write_bytes(start + variable + header("OBS").ljust(80).encode() + values.ljust(80))
    assert texts_in("t.xpt") == {"x": ["0", "1.5"]}
