"""Spreadsheets. Their cells become texts, and are then read as a CSV file's are."""

import re
import zipfile
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from imbal.advising import option
from imbal.datasets import numbers
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name, writable
from imbal.datasets.readers.archives import check_cells, check_zip
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.table_finding import GridSource, read_grid
from imbal.errors import InputError, listing, suggest

MOST_SHEET_CELLS = 50_000_000
CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
ROWS_SPANNED = re.compile(rb'number-rows-spanned="(?!1")')  # in OpenDocument
CellRange = tuple[tuple[int, int], tuple[int, int]]  # the row and the column of its first cell, and of its last


def read(path: Path, options: FileOptions) -> FileCells:
    if zipfile.is_zipfile(path):
        check_zip(path)
        _check_span(path)
    with path.open("rb") as file:  # calamine takes no name that is not UTF-8
        book = CalamineWorkbook.from_filelike(file)
    sheet = book.get_sheet_by_name(_sheet_name(path, book, options))
    rows = sheet.to_python(skip_empty_area=False)
    _fill_merged_cells(rows, sheet.merged_cell_ranges or [])
    decimal = options.decimal or "."
    records = ((line, [_text(cell, decimal) for cell in row]) for line, row in enumerate(rows, 1))
    raw = read_grid(GridSource(writable(str(path)), "row", f"the sheet '{sheet.name}'"), records, options)
    if _has_merged_rows_in_ods(path):
        raw.warnings.append(
            f"{raw.name} has merged cells, and in this format only their first row has the value. Save it as .xlsx"
        )
    return raw


def _sheet_name(path: Path, book: CalamineWorkbook, options: FileOptions) -> str:
    if options.sheet:
        found = find_name(options.sheet, book.sheet_names)
        if not found:
            raise InputError(f"{path} has no sheet '{options.sheet}'. {suggest(options.sheet, book.sheet_names)}")
        return found
    # Add-ins keep their settings on very hidden sheets, which Excel's menus do not even list.
    names = [sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.VeryHidden]
    if len(names) <= 1:
        return (names or book.sheet_names)[0]
    tables = [sheet.name for sheet in map(book.get_sheet_by_name, names) if sheet.height > 2 and sheet.width > 1]
    if len(tables) > 1:
        mend = option("sheet", tables[0])
        raise InputError(f"{path} has tables on the sheets {listing(map(repr, tables))}. Choose one, as in {mend}.")
    return (tables or names)[0]


def _fill_merged_cells(rows: list[list[Any]], ranges: list[CellRange]) -> None:
    """Give each row of a merged range its value. It spreads sideways only within data, so titles stay narrow."""
    if not ranges or not rows:
        return
    used_columns = {position for row in rows for position, cell in enumerate(row) if cell != ""}
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        value = rows[top][left]
        is_in_data = any(isinstance(cell, int | float) for cell in rows[top])
        columns = [column for column in used_columns if left <= column <= right] if is_in_data else [left]
        for row in rows[top : bottom + 1]:
            for column in columns:
                row[column] = value


def _has_merged_rows_in_ods(path: Path) -> bool:
    """Whether an OpenDocument file has cells that span rows. calamine does not say which they are."""
    if path.suffix.lower() != ".ods":
        return False
    with zipfile.ZipFile(path) as book:
        return "content.xml" in book.namelist() and bool(ROWS_SPANNED.search(book.read("content.xml")))


def _text(cell: object, decimal: str) -> str:
    return numbers.as_text(cell).replace(".", decimal) if isinstance(cell, float) else str(cell)


def _check_span(path: Path) -> None:
    """Stop if a sheet is too large. It is held as a full rectangle, so one far cell could ask for all memory."""
    with zipfile.ZipFile(path) as book:
        for part in book.namelist():
            addresses = CELL_ADDRESS.findall(book.read(part)) if "worksheets/" in part else []
            if addresses:
                height = max(int(row) for _, row in addresses)
                width = max(map(_column_number, {letters for letters, _ in addresses}))
                check_cells(path, height, width, MOST_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
