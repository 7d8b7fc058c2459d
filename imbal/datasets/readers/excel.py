"""Spreadsheets. Their cells become texts, and are then read as a CSV file's are."""

import re
import zipfile
from pathlib import Path

from python_calamine import CalamineWorkbook

from imbal.advising import option
from imbal.datasets import numbers
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name, writable
from imbal.datasets.readers.files import check_cells, check_zip
from imbal.datasets.readers.grid import Sheet, read_grid
from imbal.datasets.readers.raw import Raw
from imbal.errors import InputError, listing, suggest

MOST_SHEET_CELLS = 50_000_000
CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def read(path: Path, options: FileOptions) -> Raw:
    if zipfile.is_zipfile(path):
        check_zip(path)
        _check_span(path)
    with path.open("rb") as file:  # calamine takes no name that is not UTF-8
        book = CalamineWorkbook.from_filelike(file)
    name = _sheet_name(path, book, options)
    rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    decimal = options.decimal or "."
    records = ((line, [_text(cell, decimal) for cell in row]) for line, row in enumerate(rows, 1))
    return read_grid(Sheet(writable(str(path)), "row", f"the sheet '{name}'"), records, options)


def _sheet_name(path: Path, book: CalamineWorkbook, options: FileOptions) -> str:
    names = book.sheet_names
    if options.sheet:
        if found := find_name(options.sheet, names):
            return found
        raise InputError(f"{path} has no sheet '{options.sheet}'. {suggest(options.sheet, names)}")
    sheets = map(book.get_sheet_by_name, names)
    tables = [sheet.name for sheet in sheets if sheet.height > 2 and sheet.width > 1] if len(names) > 1 else names
    if len(tables) > 1:
        mend = option("sheet", tables[0])
        raise InputError(f"{path} has tables on the sheets {listing(map(repr, tables))}. Choose one, as in {mend}.")
    return (tables or names)[0]


def _text(cell: object, decimal: str) -> str:
    return numbers.as_text(cell).replace(".", decimal) if isinstance(cell, float) else str(cell)


def _check_span(path: Path) -> None:
    """A sheet is held as a full rectangle, so one far cell in a tiny file could ask for all memory."""
    with zipfile.ZipFile(path) as book:
        for part in book.namelist():
            if "worksheets/" in part and (cells := CELL_ADDRESS.findall(book.read(part))):
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
                check_cells(path, max(int(row) for _, row in cells), width, MOST_SHEET_CELLS)
