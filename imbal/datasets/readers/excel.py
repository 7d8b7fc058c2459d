"""Spreadsheets. Their cells become texts, and are then read as a CSV file's are."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.parsing import numbers
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.grids import CellGrid
from imbal.datasets.readers.limits import check_cells, check_zip
from imbal.datasets.readers.table_finding import GridSource, table_blocks
from imbal.errors import InputError, listing, suggest
from imbal.messages.option_hints import option

MOST_SHEET_CELLS = 50_000_000
CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"  # the namespace of OpenDocument's sheets
CellRange = tuple[tuple[int, int], tuple[int, int]]  # the row and the column of its first cell, and of its last


def read(name: str, file: IO[bytes], options: FileOptions) -> FileCells:
    if zipfile.is_zipfile(file):
        check_zip(name, file)
        _check_span(name, file)
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    sheet_name = _sheet_name(name, book, options)
    try:
        sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=True)
        merged_ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in OpenDocument
        sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=False)
        merged_ranges = list(_merged_in_opendocument(file, sheet_name))
    rows = sheet.to_python(skip_empty_area=False)
    _fill_merged_cells(rows, merged_ranges)
    grids = [_grid(rows, options.decimal or ".")] if rows else []
    [file_cells] = table_blocks(GridSource(name, "row", f"the sheet '{sheet.name}'"), iter([grids]), options)
    return file_cells


def _grid(rows: list[list[Any]], decimal: str) -> CellGrid:
    columns = (pa.array([_text(cell, decimal) for cell in column], pa.string()) for column in zip(*rows, strict=True))
    return CellGrid.of(np.arange(len(rows)) + 1, [pc.utf8_trim_whitespace(column) for column in columns])


def _sheet_name(name: str, book: CalamineWorkbook, options: FileOptions) -> str:
    if options.sheet:
        found = find_name(options.sheet, book.sheet_names)
        if not found:
            raise InputError(f"{name} has no sheet '{options.sheet}'. {suggest(options.sheet, book.sheet_names)}")
        return found
    # Add-ins keep their settings on very hidden sheets, which Excel's menus do not even list.
    names = [sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.VeryHidden]
    if len(names) <= 1:
        return (names or book.sheet_names)[0]
    sheets = (book.get_sheet_by_name(sheet_name, load_merged_cells=False) for sheet_name in names)
    tables = [sheet.name for sheet in sheets if sheet.height > 2 and sheet.width > 1]
    if len(tables) > 1:
        mend = option("sheet", tables[0])
        raise InputError(f"{name} has tables on the sheets {listing(map(repr, tables))}. Choose one, as in {mend}.")
    return (tables or names)[0]


def _merged_in_opendocument(file: IO[bytes], sheet_name: str) -> Iterator[CellRange]:
    """A merged range's first cell says what it spans. Equal neighbouring rows or cells are written once."""
    content = zipfile.ZipFile(file).read("content.xml")
    if b"-spanned=" not in content:
        return
    sheets = {sheet.get(f"{TABLE}name"): sheet for sheet in ElementTree.fromstring(content).iter(f"{TABLE}table")}
    top = 0
    for row in sheets[sheet_name].iter(f"{TABLE}table-row"):
        left = 0
        for cell in row:
            height = _count(cell, "rows-spanned")
            width = _count(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += _count(cell, "columns-repeated")
        top += _count(row, "rows-repeated")


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}", 1))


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


def _text(cell: object, decimal: str) -> str:
    return numbers.as_text(cell).replace(".", decimal) if isinstance(cell, float) else str(cell)


def _check_span(name: str, file: IO[bytes]) -> None:
    """Stop if a sheet is too large. It is held as a full rectangle, so one far cell could ask for all memory."""
    with zipfile.ZipFile(file) as book:
        for part in book.namelist():
            addresses = CELL_ADDRESS.findall(book.read(part)) if "worksheets/" in part else []
            if addresses:
                height = max(int(row) for _, row in addresses)
                width = max(map(_column_number, {letters for letters, _ in addresses}))
                check_cells(name, height, width, MOST_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
