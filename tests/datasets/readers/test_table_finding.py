"""Telling a table's header, rows and foot apart, and numbering its rows."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import frame
from saved_files import CLEAN, ROWS, load, new_rows

from imbal import InputError
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers import read_file
from imbal.datasets.readers.file_cells import stack


def test_a_column_number_is_refused_once_columns_are_left_out():
    with pytest.raises(InputError, match="unclear which is number 5"):
        load(frame().to_csv(), target=5)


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


def test_without_a_header_the_target_is_the_one_column_that_holds_the_positive_label():
    assert load("\n".join(ROWS), positive="yes").y.sum() == 20
    with pytest.raises(InputError, match="--target 3"):
        load("1,2,1\n2,1,2\n2,2,1\n", positive="1")


def test_columns_of_one_name_can_be_dropped_by_number():
    table = frame().assign(a="project", b=[f"Class{n}" for n in range(100)])[["a", "b", *frame().columns]]
    content = table.to_csv(index=False, header=["name", "name", *frame().columns])
    assert load(content, drop=[1, 2]).fingerprint == load(CLEAN).fingerprint


@pytest.mark.parametrize("last", ["3,6,9,12", "3,6,9,1"])
def test_a_new_row_that_happens_to_be_the_sum_is_scored(last):
    rows = new_rows("x0,x1,x2,x3\n" + "1,2,3,4\n" * 3 + last, load(CLEAN))
    assert len(rows.X) == 4
    assert rows.warnings + rows.remarks == []


@pytest.mark.parametrize("last", ["Total,5,5,5,5", "Mean Streets,5,5,5,5", "Ann Lee,,,,"])
def test_a_new_row_is_scored_whatever_its_name(last):
    assert len(new_rows("name,x0,x1,x2,x3\n" + "a,1,2,3,4\n" * 3 + last, load(CLEAN)).X) == 4


def test_scored_totals_are_named():
    rows = new_rows("name,x0,x1,x2,x3\n" + "a,1,2,3,4\n" * 3 + "Total,3,6,9,12", load(CLEAN))
    assert rows.remarks == ["scored new.csv, line 5, though it looks like a row of totals"]


def test_totals_that_the_model_could_not_read_are_skipped():
    assert len(new_rows("x0,x1,x2,x3\n" + "1,2,3,4\n" * 3 + "Total,6,9,12", load(CLEAN)).X) == 3


def test_a_first_new_row_with_many_gaps_is_no_title():
    assert len(new_rows("1,,,\n" + "5,2,7,4\n" * 3, load(CLEAN)).X) == 4


@pytest.mark.parametrize(
    ("header", "row", "cut"),
    [
        ("x0,x1,x2,x3", "1,2,3,4", "1.5"),
        ("x0,x1,x2,x3", "1,2,3,4", "-"),
        ("x0,x1,x2,x3", "1,2,3,4", "N"),
        ("x0,x1,x2,x3", "1,2,3,4", "1,2"),
        ("plan,x0,x1,x2,x3", "a,1,2,3,4", "c"),
        ("name,x0,x1,x2,x3", "Ann Lee,1,2,3,4", "Bo van Dam"),
        ("id,x0,x1,x2,x3", "#1,1,2,3,4", "#2"),
    ],
)
def test_a_last_new_row_that_is_cut_short_is_no_note(header, row, cut):
    with pytest.raises(InputError, match=r"line 3: \d field"):
        new_rows(f"{header}\n{row}\n{cut}", load(CLEAN))


def test_a_first_new_row_that_is_cut_short_is_no_title():
    with pytest.raises(InputError, match="line 1: 2 fields"):
        new_rows("1,2\n" + "5,2,7,4\n" * 3, load(CLEAN))


@pytest.mark.parametrize(
    "content",
    [
        "x0,x1,x2,x3\n1,2,3,4\nSource: us",
        "n,x0,x1,x2,x3\na,1,2,3,4\n\nSource: us",
        "```\nn,x0,x1,x2,x3\na,1,2,3,4\n```",
    ],
)
def test_a_note_that_can_be_no_new_row_is_skipped(content):
    assert len(new_rows(content, load(CLEAN)).X) == 1


def test_a_new_row_called_totals_is_not_skipped_unless_it_adds_up():
    with pytest.raises(InputError, match=r"line 5: 'Total' stands where.*--skip Total"):
        new_rows("x0,x1,x2,x3\n" + "1,2,3,4\n" * 3 + "Total,7,7,7", load(CLEAN))


@pytest.mark.parametrize("content", ["x0,x1,x2,x3\n", " x0 | x1 | x2 | x3\n----+----+----+----\n(0 rows)\n"])
def test_a_header_alone_is_no_new_rows(content):
    assert new_rows(content, load(CLEAN)).X.shape == (0, 4)


def test_rows_are_numbered_as_pandas_numbers_them():
    Path("t.csv").write_text('id,text\na,1\n\n,\nb,"two\nlines"\nid,text\n# note\nc,3\n')
    file_cells = read_file(Path("t.csv"), FileOptions(target="text"))
    assert pd.read_csv("t.csv")["id"][file_cells.numbers].tolist() == ["a", "b", "c"]


def test_rows_keep_their_numbers_among_those_of_other_files():
    Path("t.csv").write_text("a,b\n1,2\n,\n3,4\n")
    file_cells = read_file(Path("t.csv"), FileOptions())
    assert stack([file_cells, file_cells]).keep(np.array([False, True, True, True])).numbers.tolist() == [2, 0, 2]
