"""Users' files: every format, and tables as people really save them."""

import gzip
import hashlib
import json
import os
import re
import shlex
import zipfile
from datetime import time, timedelta
from pathlib import Path
from unittest import mock

import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml
from helpers import frame
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from imbal import InputError
from imbal.advising import option
from imbal.datasets.file_options import FileOptions
from imbal.datasets.loading import expand, load_rows, load_task
from imbal.datasets.readers import delimited, files, grid, read_file
from imbal.datasets.readers import large_files as lines
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import Store

CLEAN = frame().to_csv(index=False)
HEADER, *ROWS = CLEAN.splitlines()


def load(content=None, path="t.csv", **options):
    if content is not None:
        Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_task(DatasetSpec(path=str(path), **options), Path(), Store(Path()), seed=0)


def with_cell(row, column, text):
    table = frame().astype(object)
    table.iloc[row, column] = text
    return table.to_csv(index=False)


def with_column(values):
    return frame().assign(extra=values)[["extra", *frame().columns]].to_csv(index=False)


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
    assert data.X.shape[: len(shape)] == shape and sorted(np.bincount(data.y), reverse=True) == counts


SAME_AS_CLEAN = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "blanks": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": frame().to_csv(index=False, decimal=","),
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": "Sales, by month\nExported today\n\n" + CLEAN,
    "padded title": "Sales,,,,\nExported,today,,,\n,,,,\n" + CLEAN,
    "blank rows": "\n".join([HEADER, "", *ROWS[:9], ",,,,", " ", *ROWS[9:], "", ""]),
    "totals": CLEAN + "Total,1,2,3,\n",
    "totals as label": CLEAN + "1,2,3,4,Total\n",
    "unlabelled sums": CLEAN + ",".join(f"{s:.4f}" for s in frame().iloc[:, :4].sum()) + ",100\n",
    "footnote": CLEAN + "Source: a survey\n",
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "spaces and quotes": frame().to_csv(index=False, quoting=1).replace(",", " , "),
    "label case": CLEAN.replace("yes", "YES", 3),
    "header case": HEADER.upper() + "\n" + "\n".join(ROWS),
    "repeated header": "\n".join([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "trailing separators": HEADER + "\n" + ",\n".join(ROWS) + ",",
    "full-width digits": with_cell(5, 1, "".join(chr(ord(c) + 0xFEE0) for c in str(frame().iloc[5, 1]))),
    "index": frame().to_csv(),
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_as_the_clean_one(form):
    data = load(SAME_AS_CLEAN[form], target="label")
    assert data.X.tolist() == frame().iloc[:, :4].to_numpy().tolist()
    assert (data.classes, data.y.tolist()) == (("no", "yes"), (frame()["label"] == "yes").tolist())


NEEDS_AN_OPTION = {
    "encoding": (CLEAN.replace("yes", "sí").encode("cp1252"), r"line \d+.*--encoding", {"encoding": "cp1252"}),
    "utf-16": (CLEAN.encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
    "stray word": (with_cell(5, 1, "lost"), "line 7: 'x1' .* 'lost'.*--missing", {"missing": "lost"}),
    "no header": ("\n".join(ROWS), "no header.*--target 5", {"target": 5}),
    "tie": (frame(negatives=50, positives=50).to_csv(index=False), "equally large.*--positive", {"positive": "yes"}),
    "1,234": ("a;b\n" + "1,234;x\n" * 90 + "2,500;y\n" * 10, "line 2: .*--decimal", {"decimal": ","}),
    "01/02": (with_column(["01/02/2024", "03/04/2024"] * 50), "day first.*--dates", {"dates": "%d/%m/%Y"}),
    "24/03/15": (with_column(["24/03/15", "23/12/31"] * 50), "day first.*--dates", {"dates": "%y/%m/%d"}),
    "23-06-14": (with_column(["23-06-14", "21-07-25"] * 50), "day first.*--dates", {"dates": "%y-%m-%d"}),
    "mostly unknown": (with_column([*range(40), *["unknown"] * 60]), "line 42: .*--missing", {"missing": "unknown"}),
    "1,2 beside 9.691": ("a;b;y\n" + "1,2;9.691;n\n" * 90 + "2,3;1.204;p\n" * 10, "--decimal", {"categorical": "a"}),
    "two headers": ("A,B,C,D,E\n" + CLEAN, "line 2: .*--header 2", {"header": 2}),
    "one name twice": (CLEAN.replace("x1", "x0"), r"named 'x0'.*--drop 'x0 \(2\)'", {"drop": "x0 (2)"}),
}


@pytest.mark.parametrize("doubt", NEEDS_AN_OPTION)
def test_a_doubt_names_its_cause_and_the_option_mends_it(doubt):
    content, message, mend = NEEDS_AN_OPTION[doubt]
    with pytest.raises(InputError, match=message):
        load(content)
    assert len(load(content, **mend).y) == 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        (CLEAN.replace(ROWS[3], ROWS[3] + ",9"), "line 5: 6 fields, but the table has 5"),
        (CLEAN.replace(ROWS[3], "1,2"), "line 5: 2 fields"),
        (CLEAN.replace(ROWS[3], '"' + ROWS[3]), "line 5: a quoted value"),
        (CLEAN.replace("x1", "x0"), "more than one column named 'x0'"),
        (with_cell(5, 1, "１0²"), "line 7: 'x1' holds numbers"),
        (with_cell(5, 1, "inf"), "line 7: 'x1' is infinite"),
        ("1 1:2\n-1 3:x\n1 1:1\n1 2:1", "line 2: '3:x'"),
        ("1 1:2\n-1 99999999999:1", "line 2: the index .* limit"),
        ("@relation r\n@attribute a real\n@attribute c {x,y}\n@data\n1,x\n2,z", "line 6: a value is not among"),
    ],
)
def test_a_broken_file_is_refused_at_its_place(content, message):
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.parametrize(
    "labels", [("ham", "spam"), ("False", "True"), ("EU", "NA"), ("1", "01"), ("-1", "+1"), ("a", "A"), ("x", "None")]
)
def test_labels_stay_as_written(labels):
    data = load(CLEAN.replace("no", labels[0]).replace("yes", labels[1]))
    assert (data.classes, data.y.sum()) == (labels, 20)


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["$1,234.50", "($2.00)"], [1234.5, -2]),
        (["12%", "−3%"], [0.12, -0.03]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1 234", "NA"], [1234, np.nan]),
        (["1970-01-02", "1970-01-03 12:00"], [1, 2.5]),
        (["13/01/1970", "01/02/1970"], [12, 31]),
        (["Jan 2, 1970", ""], [1, np.nan]),
        (["02-Jan-70", "03-Jan-70"], [1, 2]),
        (["1/13/70 6:00 PM", "1/14/70 6:00 AM"], [12.75, 13.25]),
        (["1970年1月2日", "1970年2月1日"], [1, 31]),
        (["15/01/01", "25/01/01"], [11337, 11347]),
        (["1970-01", "1970-02"], [0, 31]),
    ],
)
def test_numbers_and_dates_as_people_write_them(written, values):
    assert load(with_column(written * 50)).X[:2, 0] == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize(
    ("values", "warning"),
    [
        (frame()["label"], "'extra' alone tells the classes apart"),
        (frame()["label"].rank(method="first"), "'extra' alone tells the classes apart"),
        (["3/15/65", "3/15/71"] * 50, "'3/15/65' in 'extra' is read as after 2039"),
        (["250", "250.0", "V57", "E88", "V10"] * 20, "read '250.0' in 'extra' as '250'"),
        (range(100), "'extra' looks like a row id"),
        ([f"id{n}" for n in range(100)], "left out 'extra'"),
    ],
)
def test_leaks_and_ids_are_named(values, warning):
    assert warning in load(with_column(values)).warnings[0]
    assert load(CLEAN).warnings == ()


def test_codes_and_labels_are_the_same_however_a_program_wrote_them():
    table = frame().assign(code=["3", "3.0", "TRUE", "True"] * 25, label=["0", "0.0", "0", "1.0", "1"] * 20)
    data = load(table.to_csv(index=False), target="label", categorical="code", positive="1.00")
    assert (data.X["code"].tolist(), data.y.tolist()) == (["3", "3", "True", "True"] * 25, [0, 0, 0, 1, 1] * 20)


@pytest.mark.parametrize(
    ("form", "written"),
    [
        ("%Y%m%d", [19700102, 19700201]),
        ("%Y%m%d", ["19700102.0", "19700201.0"]),
        ("%d%m%y", ["020170", "010270"]),
        ("%Y%m%d%H%M", [197001020000, 197002010000]),
    ],
)
def test_dates_that_look_like_numbers_are_read_in_the_given_form(form, written):
    table = frame().assign(day=[*written, "", "NA"] * 25, amount=[202411, 31415926] * 50, nothing="")
    data = load(table.to_csv(index=False), target="label", dates=form)
    assert list(data.layout.features.values()) == [*["number"] * 4, form, "number", "empty"]
    assert data.X[:4, 4] == pytest.approx([1, 31, np.nan, np.nan], nan_ok=True)


def test_a_date_that_lacks_a_digit_is_not_guessed_at():
    with pytest.raises(InputError, match=r"line 101: 'extra' holds dates, but this is '2024111'"):
        load(with_column([20240111] * 99 + [2024111]), dates="%Y%m%d")


def test_seasons_are_categories():
    assert load(with_column(["2009-10", "2010-11", "2011-12", "2012-13"] * 25)).X["extra"].nunique() == 4


def test_a_date_that_means_no_end_can_be_marked_as_missing():
    assert np.isnan(load(with_column(["2024-01-01", "9999-12-31"] * 50), missing="9999-12-31").X[1, 0])
    try:
        assert load().X[1, 0] == 2_932_896
    except InputError as error:  # pandas 2 has no such date
        assert re.search("line 3: .*--missing", str(error))


def test_a_number_that_means_missing_does_so_in_any_spelling():
    assert np.isnan(load(with_column(["-999.0", "-999", "-9.99e2", "1"] * 25), missing=-999).X[:, 0]).sum() == 75


def test_a_column_number_is_refused_once_columns_are_left_out():
    with pytest.raises(InputError, match="unclear which is number 5"):
        load(frame().to_csv(), target=5)


def test_two_stray_quotes_that_swallow_rows_are_named():
    lines = ["t\ty", '"5 inch\ta', "fine\ta", 'a 7"\tb', *["good\ta"] * 5, *["bad\tb"] * 2]
    assert "line 2: a quoted value runs over" in load("\n".join(lines), text="t").warnings[0]


def test_a_test_file_that_is_coded_differently_is_named():
    Path("test.csv").write_text(with_column(["F", "M"] * 50))
    assert "value that training never saw" in load(with_column(["female", "male"] * 50), test="test.csv").warnings[-1]
    with pytest.raises(InputError, match=r"test\.csv, line 2: 'extra' holds numbers"):
        load(with_column([1, 2] * 50), test="test.csv")


def test_codes_as_numbers_and_as_categories_are_different_data():
    table = frame().assign(code=[0, 1, 2, 3] * 25, word="w").to_csv(index=False)
    assert load(table, target="label").fingerprint != load(target="label", categorical="code").fingerprint


def save_as(form):
    table, path = frame(), Path(f"t.{form}")
    if form == "npz":
        np.savez(path, X=table.iloc[:, :4].to_numpy(), y=table["label"].to_numpy(str))
    elif form == "xlsx":
        table.to_excel(path, index=False, startrow=2, startcol=1)
    else:
        table.to_parquet(path) if form == "parquet" else table.to_csv(path, index=False)
    return path


@pytest.mark.parametrize("form", ["csv.gz", "csv.bz2", "csv.xz", "csv.zip", "xlsx", "parquet", "npz"])
def test_every_format_gives_the_same_data_and_a_cut_file_a_message(form):
    path = save_as(form)
    assert load(path=path).fingerprint == load(CLEAN).fingerprint
    with pytest.raises(InputError, match=re.escape(path.name)):
        load(path.read_bytes()[:500], path)


@pytest.mark.parametrize("dtype", [">i4", ">f8", np.float16, np.longdouble])
def test_numpys_rarer_types_are_numbers(dtype):
    np.savez("t.npz", X=np.array([[1], [2], [3]], dtype), y=[0, 0, 1])
    assert load(path="t.npz").X.tolist() == [[1], [2], [3]]


def test_a_test_file_is_matched_by_column_name():
    frame(seed=1).iloc[:30, ::-1].to_csv("test.csv", index=False)
    data = load(CLEAN, test="test.csv")
    assert data.X[data.official[0][1]].tolist() == frame(seed=1).iloc[:30, :4].to_numpy().tolist()


def test_a_glob_gives_a_data_set_per_file_and_joins_keel_folds():
    header = (
        "@relation r\n@attribute a integer [0, 9]\n@attribute Class{p, n}\n@attribute b real\n@outputs Class\n@data\n"
    )
    for name in ("k-2-1tra", "k-2-1tst", "k-2-2tra", "k-2-2tst", "other"):
        Path(f"{name}.dat").write_text(header + "1.5, p, <null>\n2, n, 1\n3, n, 2\n")
    folds, other = expand(DatasetSpec(path="*.dat"), Path())
    data = load_task(folds, Path(), Store(Path()), 0)
    assert (folds.label, other.label, len(data.official), len(data.own_rows)) == ("k-2", "other", 2, 6)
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
    assert (data.classes, data.warnings) == (("good", "bad"), ("left out 1 empty text",))
    assert data.fingerprint == load(path="t.zip").fingerprint


def test_openml_from_scikit_learns_cache():
    arff = b"@relation r\n@attribute c {a,b}\n@attribute x numeric\n@data\na,1\na,2\nb,3\n"
    flags = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    about = {"id": "7", "name": "r", "version": "1", "format": "ARFF", "status": "active", "description": ""}
    about |= {
        "url": "http://127.0.0.1/data/v1/download/7",
        "file_id": "7",
        "md5_checksum": hashlib.md5(arff).hexdigest(),
    }
    features = [
        {"index": "0", "name": "c", "data_type": "nominal", "is_target": "true", **flags},
        {"index": "1", "name": "x", "data_type": "numeric", "is_target": "false", **flags},
    ]
    cached = {
        "api/v1/json/data/7": json.dumps({"data_set_description": about}).encode(),
        "api/v1/json/data/features/7": json.dumps({"data_features": {"feature": features}}).encode(),
        "api/v1/json/data/qualities/7": b'{"data_qualities": {"quality": []}}',
        "data/v1/download/7": arff,
    }
    for name, content in cached.items():
        path = Path(f"openml/openml.org/{name}.gz")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content))
    with mock.patch("socket.getaddrinfo", side_effect=AssertionError("the cache was missed")):
        data = load_task(DatasetSpec(openml=7), Path(), Store(Path()), 0)
    assert (data.X.tolist(), data.classes) == ([[1], [2], [3]], ("a", "b"))


def test_what_expands_past_the_limits_is_refused(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save("far.xlsx")
    with pytest.raises(InputError, match="over the limit"):
        load(path="far.xlsx")
    monkeypatch.setattr(files, "ALWAYS_ALLOWED_BYTES", 10_000)
    with zipfile.ZipFile("t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", "0" * 10**6)
    for content, path in ((gzip.compress(b"0" * 10**6), "t.csv.gz"), (None, "t.zip")):
        with pytest.raises(InputError, match="expands to over"):
            load(content, path)


def test_a_wide_sparse_file_stays_sparse():
    assert sparse.issparse(load("".join(f"{int(row % 9 == 0)} {row + 1}:1\n" for row in range(5000))).X)


def test_a_far_index_adds_one_column():
    data = load("1 1:1\n-1 33554431:5\n-1 2:3\n")
    assert data.X.tolist() == [[1, 0, 0], [0, 0, 5], [0, 3, 0]]
    assert load("1 1:1\n-1 50:5\n-1 2:3\n").X.shape == (3, 50)


@pytest.mark.parametrize(
    "first", ["1.2E+00,3E5", "-1e5,+.5", "NA,1", ",1", "?,?", '"1 234,5",(3)', "５,１", "1.5€,12 %"]
)
def test_a_first_row_of_numbers_is_no_header(first):
    assert len(load(f"{first},yes\n" + "1,2,no\n3,4,no\n5,6,yes\n" * 3 + "1,1,no", target=3).y) == 11


@pytest.mark.parametrize(("first", "rows"), [("0,1,2,3", 9), ("0,1,2,label", 9), ("0,1,2,1", 10)])
def test_a_first_row_that_counts_the_columns_is_a_header(first, rows):
    assert len(load(f"{first}\n" + "5,2,1,0\n3,4,2,0\n5,6,7,1\n" * 3, target=4).y) == rows


def test_a_first_row_of_dates_is_no_header():
    rows = [f"2024-01-{day},{'yes' if day % 5 == 0 else 'no'}" for day in range(10, 30)]
    assert len(load("\n".join(rows), target=2).y) == 20


def test_a_category_is_the_same_in_any_unicode_form():
    clean = ["café", "ABC", "abd", "café"] * 25
    typed = ["cafe\u0301", "ＡＢＣ", *clean[2:]]
    assert load(with_column(typed)).fingerprint == load(with_column(clean)).fingerprint


def test_a_test_files_categories_are_those_of_training_in_any_case_or_spacing():
    Path("test.csv").write_text(with_column(["NEW  YORK", "oslo"] * 50))
    assert set(load(with_column(["New York", "Oslo"] * 50), test="test.csv").X["extra"]) == {"New York", "Oslo"}


@pytest.mark.parametrize(
    ("train", "test", "positive"),
    [
        (("<=5", ">5"), ("<=5.", ">5."), ">5."),
        (("'-1'", "'1'"), ("-1", "+1"), "1"),
        (("0", "1"), ("0.000e+00", "1.000e+00"), "1"),
        (("né", "oui"), ("ne\u0301", "ＯＵＩ"), "oui"),
    ],
)
def test_spellings_of_a_label_are_one_class_across_files(train, test, positive):
    def spelled(labels):
        return frame().replace({"no": labels[0], "yes": labels[1]}).to_csv(index=False)

    Path("test.csv").write_text(spelled(test))
    data = load(spelled(train), test="test.csv", positive=positive)
    assert (data.classes, np.bincount(data.y).tolist()) == (train, [160, 40])


def test_without_a_header_the_target_is_the_one_column_that_holds_the_positive_label():
    assert load("\n".join(ROWS), positive="yes").y.sum() == 20
    with pytest.raises(InputError, match="--target 3"):
        load("1,2,1\n2,1,2\n2,2,1\n", positive="1")


@pytest.mark.parametrize(
    "value", [">9K.", "a, b", "it's #1: {x}", "*", "no", "-", "1.50", "%d/%m", "$HOME", "中 文", "a\nb"]
)
def test_advice_can_be_pasted_into_yaml_and_a_shell(value):
    in_config, in_shell = re.fullmatch(r"`(.*)` \(or (.*)\)", option("drop", value), re.DOTALL).groups()
    assert yaml.safe_load(in_config) == yaml.safe_load(f"{{{in_config}}}") == {"drop": value}
    assert in_shell == shlex.join(["--drop", value])


def test_columns_of_one_name_can_be_dropped_by_number():
    table = frame().assign(a="project", b=[f"Class{n}" for n in range(100)])[["a", "b", *frame().columns]]
    content = table.to_csv(index=False, header=["name", "name", *frame().columns])
    assert load(content, drop=[1, 2]).fingerprint == load(CLEAN).fingerprint


@pytest.mark.parametrize(("path", "end"), [("t.txt", ".|17"), ("t.data", " | seen twice, at least")])
def test_c45s_comments_are_skipped(path, end):
    data = load("| about\n" + "".join(f"{row}{end}\n" for row in ROWS), path, target=5, positive="yes")
    assert (data.X.shape, data.y.sum()) == ((100, 4), 20)


def test_bars_in_values_are_no_comments():
    assert load(CLEAN.replace("yes", "a|b").replace("no", "a|c")).classes == ("a|c", "a|b")


@pytest.mark.parametrize("options", [{"target": "class"}, {"header": 0}, {"sep": ";"}])
def test_a_message_about_columns_names_the_separator(options):
    with pytest.raises(InputError, match="separated by " + ("semicolons" if "sep" in options else "commas")):
        load(CLEAN, **options)


@pytest.mark.parametrize("folder", ["t.parquet", "export"])
def test_a_folder_of_parquet_parts_is_one_table(folder):
    for number, (label, part) in enumerate(frame().groupby("label")):
        Path(f"{folder}/label={label}").mkdir(parents=True)
        part.drop(columns="label").to_parquet(f"{folder}/label={label}/part-{number}.snappy.parquet", index=False)
    Path(folder, "_SUCCESS").touch()
    Path(folder, "._SUCCESS.crc").write_text("crc")
    assert (
        load(path=folder, target="label").fingerprint
        == load(frame().sort_values("label", kind="stable").to_csv(index=False)).fingerprint
    )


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
    assert (spec.label, len(load_task(spec, Path(), Store(Path()), 0).y)) == ("caf%E9%0D", 100)


def test_a_label_holds_no_carriage_return():
    assert load(CLEAN.replace("yes", '"y\res"')).classes == ("no", "y\nes")


@pytest.mark.filterwarnings("error")
def test_the_largest_numbers_are_read_without_overflow():
    assert load(with_column([1.7e308, None, -1.7e308, 1.7e308] * 25)).X[0, 0] == 1.7e308
    assert load(with_column([1.7e308, -1.7e308] * 50)).warnings == ()


def read_cells(path):
    try:
        raw = read_file(path, FileOptions(sep=","))
    except InputError as error:
        return str(error)
    return raw.cells.to_pydict(), raw.lines.tolist(), raw.empty_rows, raw.reading, raw.warnings


CELLS = st.sampled_from(["1", "", " 2 ", "é", '"a,b"', '"a""b"', '"x\ny"', ' "q"', '"a"b', 'a"b', '"', "\ufeffa", "\r"])
LINES = st.one_of(st.just("3,4"), st.just("a,b"), st.lists(CELLS, min_size=1, max_size=3).map(",".join))


@given(st.lists(LINES, max_size=8), st.sampled_from(["\n", "\r\n"]))
def test_arrow_reads_blocks_as_python_reads_their_lines(rows, end):
    path = Path("t.csv")
    path.write_bytes(end.join(["a,b", *["1,2"] * 4, *(line for row in rows for line in (row, "5,6", "7,8"))]).encode())
    with mock.patch.multiple(grid, HEAD=3, BATCH_CELLS=1, BATCH_ROWS=1):
        with mock.patch.object(lines.Lines, "next_block", return_value=None):
            expected = read_cells(path)
        with mock.patch.multiple(lines, BLOCK_CHARACTERS=14, CHARACTERS_PER_COLUMN=1):
            assert read_cells(path) == expected


def outcome(content, **options):
    try:
        data = load(content, **options)
    except InputError as error:
        return str(error)
    return data.fingerprint, data.classes, data.layout, data.reading, data.warnings


PACKED = {
    **{name: (content, {"target": "label"}) for name, content in SAME_AS_CLEAN.items()},
    **{name: (content, mend) for name, (content, _, mend) in NEEDS_AN_OPTION.items()},
    "late gap": (with_cell(90, 1, "NA"), {}),
    "late word": (with_cell(90, 1, "lost"), {}),
    "late comma": ("a;b;y\n" + "1;9.691;n\n" * 90 + "2,3;1.204;p\n" * 10, {}),
    "codes": (with_column(["007", "7", "1.50", "1.5"] * 25), {"categorical": "EXTRA"}),
    "dates like numbers": (with_column(["01022024", "31012024"] * 50), {"dates": "%d%m%Y"}),
    "labels first": (with_column(["01", "1", "1", "1"] * 25), {"target": 1}),
}


@pytest.mark.parametrize("form", PACKED)
def test_holding_a_large_files_numbers_as_floats_changes_nothing(form, monkeypatch):
    content, options = PACKED[form]
    monkeypatch.setattr(grid, "HEAD", 8)
    expected = outcome(content, **options)
    monkeypatch.setattr(delimited, "PACK_ABOVE", 0)
    assert outcome(content, **options) == expected


def test_a_long_clean_file_goes_through_arrow():
    with mock.patch.object(lines.csv, "read_csv", wraps=lines.csv.read_csv) as arrow:
        data = load("\n".join([HEADER, *ROWS * 9, ""]))
    assert arrow.call_count == 1 and data.X.tolist() == frame().iloc[:, :4].to_numpy().tolist() * 9


FLOATS = st.floats(allow_nan=False, allow_infinity=False)
WORDS = st.text("abé中 ,;\"'\n|", max_size=6).map(lambda text: f"q{text}z")


@given(
    st.lists(st.tuples(FLOATS, WORDS), min_size=3, max_size=12),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("|", "."), (",", ",")]),
)
def test_any_table_that_pandas_writes_is_read_back(rows, marks):
    table = pd.DataFrame([(0.25, "qz"), *rows], columns=["n", "word"]).assign(y=["p"] + ["n"] * len(rows))
    data = load(table.to_csv(index=False, sep=marks[0], decimal=marks[1]))
    assert data.X.to_numpy().tolist() == table[["n", "word"]].to_numpy().tolist()


@given(st.lists(st.dictionaries(st.integers(1, 9), FLOATS), min_size=2, max_size=8), st.booleans())
def test_any_sparse_rows_are_read_back(rows, as_arff):
    rows = [{9: 1.0}, *rows]
    if as_arff:  # the class comes first, and its first value is left out
        header = "@relation r\n@attribute class {n,p}\n" + "".join(f"@attribute a{i} integer\n" for i in range(9))
        pairs = [["0 p"] * (not n) + [f"{i} {v!r}" for i, v in sorted(row.items())] for n, row in enumerate(rows)]
        text = header + "@data\n" + "\n".join("{" + ",".join(row) + "}" for row in pairs)
    else:
        text = "\n".join(
            " ".join(["n" if n else "p", *(f"{i}:{v!r}" for i, v in row.items())]) for n, row in enumerate(rows)
        )
    data = load(text, "t")
    assert data.X.tolist() == [[row.get(i, 0) for i in range(1, 10)] for row in rows] and data.classes == ("n", "p")


STARTS = ["", "a,b\n1,x\n", "1 1:1\n", "@relation r\n@attribute a real\n@attribute c {x,y}\n@data\n"]


@given(st.sampled_from(STARTS), st.text('01xy,;: \t\n"{}@?.-%', max_size=40))
def test_any_text_is_read_or_refused_and_never_crashes(start, rest):
    try:
        data = load(start + rest)
    except InputError as error:
        assert str(error)
    else:
        assert set(data.y) == {0, 1} and data.X.shape[0] == len(data.y)
