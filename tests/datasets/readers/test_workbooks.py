"""What only spreadsheets have: sheets and merged cells."""

import openpyxl
import pytest
from saved_files import load, texts_in

from imbal import InputError


def test_a_sheet_with_one_far_cell_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = 1
    book.active["XFD1048576"] = 1
    book.save("far.xlsx")
    with pytest.raises(InputError, match="over the limit"):
        load(path="far.xlsx")


def workbook(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return book


def test_every_row_of_a_merged_range_has_its_value():
    rows = [["region", "x"], ["east", 1], [None, 2], [None, 3], ["west", 4]]
    workbook(rows, merged=["A2:A3"]).save("t.xlsx")
    assert texts_in("t.xlsx")["region"] == ["east", "east", "", "west"]


def test_every_column_of_a_range_among_the_data_has_its_value():
    rows = [["from", "to", "x"], ["Oslo", None, 1], [None, None, 2], ["Rome", "Bern", 3]]
    workbook(rows, merged=["A2:B3"]).save("t.xlsx")
    assert texts_in("t.xlsx")["to"] == ["Oslo", "Oslo", "Bern"]


def test_a_merged_title_is_no_header():
    rows = [["Sales"], [], ["a", "b", "c"], [1, 2, 3], [4, 5, 6]]
    workbook(rows, merged=["A1:C2"]).save("t.xlsx")
    assert texts_in("t.xlsx") == {"a": ["1", "4"], "b": ["2", "5"], "c": ["3", "6"]}


def save_with_second_table(state):
    book = workbook([["a", "b"], [1, 2], [3, 4]])
    book.copy_worksheet(book.active).sheet_state = state
    book.save("t.xlsx")


def test_a_very_hidden_sheet_is_ignored():
    save_with_second_table("veryHidden")
    assert texts_in("t.xlsx") == {"a": ["1", "3"], "b": ["2", "4"]}


def test_two_tables_need_a_choice():
    save_with_second_table("visible")
    with pytest.raises(InputError, match="--sheet Sheet"):
        texts_in("t.xlsx")
