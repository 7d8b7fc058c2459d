"""What every reader returns: a file's cells, before any column is parsed or given a role."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import count
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from imbal.datasets.names import find_name, writable
from imbal.errors import InputError, listing, suggest
from imbal.messages.option_hints import option

Cells: TypeAlias = pa.Array | pa.ChunkedArray
TIMESTAMP_SPELLINGS = {  # from Arrow's way to write one to Python's, in this order
    r"(\.\d{6})000": r"\1",
    r"\.000000(\D|$)": r"\1",
    r"Z$": "+00:00",
    r"([-+]\d\d)(\d\d)$": r"\1:\2",
    r" 00:00:00$": "",
}


@dataclass
class FileCells:
    """The cells of one or more files, with the place of each row and what the format declares."""

    names: list[str]  # of the files
    cells: pa.Table  # texts or, where the format has types, also integers, floats, decimals and timestamps
    lines: np.ndarray  # per row: where it stands in its file, for messages
    file: np.ndarray  # per row: its file's number
    numbers: np.ndarray  # per row: its number from 0 among all rows of its file, as pandas would count them
    unit: str = "row"  # what `lines` counts
    headerless: bool = False
    has_dropped_columns: bool = False  # columns were left out, so the others' numbers are not those in the file
    empty_rows: Sequence[int] = ()  # among new rows: the lines whose every cell is empty
    class_column: str | None = None
    text_column: str | None = None
    read_as: str = ""  # the separator or the sheet that was taken, where the table had to be found
    separator: str = ""  # of a delimited text with several columns
    duplicate_names: dict[str, str] = field(default_factory=dict)  # "name (2)": "name"
    unused: Sequence[str] = ()  # declared to be no features
    nominal: dict[str, Sequence[str]] = field(default_factory=dict)  # declared to be words; with the values, if given
    date_forms: dict[str, str] = field(default_factory=dict)  # of the columns declared to be dates
    matrix: sparse.csr_matrix | None = None  # a sparse format's features; `cells` then holds the labels alone
    matrix_names: Sequence[str] = ()
    row_weights: np.ndarray | None = None  # where the format gives rows a weight
    reading: list[str] = field(default_factory=list)  # how the file was read, for the user
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, cells: pa.Table, lines: np.ndarray | None = None, **declared: Any) -> "FileCells":
        """The rows of one file. Without `lines`, they stand at 1, 2, 3 and so on."""
        numbers = np.arange(len(cells))
        if lines is None:
            lines = numbers + 1
        file_cells = cls([writable(name)], cells, lines, np.zeros(len(cells), int), numbers, **declared)
        if len(set(cells.column_names)) < cells.num_columns:
            file_cells._number_duplicate_names()
        return file_cells

    def _number_duplicate_names(self) -> None:
        """Call the second column of a name `name (2)`."""
        names = self.cells.column_names
        seen = Counter[str]()
        for position, name in enumerate(names):
            seen[name] += 1
            if seen[name] > 1:
                candidates = (f"{name} ({number})" for number in count(seen[name]))
                names[position] = next(candidate for candidate in candidates if candidate not in names)
                self.duplicate_names[names[position]] = name
        self.cells = self.cells.rename_columns(names)
        self.warnings.append(
            f"columns that repeat a name in {self.name} are called {listing(map(repr, self.duplicate_names))}"
        )

    def refuse_duplicate_names(self, used: Collection[str]) -> None:
        """Stop if two columns of one name are in use, because columns are matched by name."""
        for duplicate, name in self.duplicate_names.items():
            if duplicate in used and name in used:
                raise InputError(
                    f"{self.described} has more than one column named '{name}'. Give each its "
                    f"own name or, in training, leave one out, as with {option('drop', duplicate)}."
                )

    def refuse_no_rows(self) -> None:
        if not len(self.cells):
            raise InputError(f"{self.name} has no rows of data.")

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def described(self) -> str:
        """The name with how the file was read, for messages about columns, whose cause is often the separator."""
        return f"{self.name}, read as {self.read_as}," if self.read_as else self.name

    def place(self, row: int) -> str:
        return f"{self.names[self.file[row]]}, {self.unit} {self.lines[row]}"

    def column(self, wanted: str, role: str) -> str:
        """The column that a name, or a number from 1, stands for."""
        names = self.cells.column_names
        found = find_name(wanted, names)
        if found:
            return found
        if wanted.isdecimal() and self.has_dropped_columns:
            raise InputError(
                f"{self.described} has empty or unnamed columns that are left out, so it is unclear which is number "
                f"{wanted}. For {role}, give a name: {listing(map(repr, names))}."
            )
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return names[int(wanted) - 1]
        if self.headerless:
            hint = f"It has no header, so give a number from 1 to {len(names)}."
        else:
            hint = suggest(wanted, names)
        raise InputError(f"{self.described} has no column '{wanted}' for {role}. {hint}")

    def keep(self, rows: np.ndarray) -> "FileCells":
        """Only the rows at which this mask is true."""
        return replace(
            self,
            cells=self.cells.filter(rows),
            lines=self.lines[rows],
            file=self.file[rows],
            numbers=self.numbers[rows],
            matrix=None if self.matrix is None else self.matrix[rows],
            row_weights=None if self.row_weights is None else self.row_weights[rows],
        )

    def with_columns(self, wanted: Sequence[str], owner: str) -> "FileCells":
        """These columns, matched by name, in this order. `owner` is who has them all, for the message."""
        names = self.cells.column_names
        exact = set(names)  # a quick way for thousands of columns
        found = {name: name if name in exact else find_name(name, names) for name in wanted}
        absent = [name for name, match in found.items() if match is None]
        if absent:
            raise InputError(
                f"{self.described} lacks {listing(map(repr, absent))}, which {owner} has. "
                f"Its own columns are {listing(map(repr, names))}. Add or rename them."
            )
        cells = self.cells.select(list(found.values())).rename_columns(list(wanted))
        forms = {name: self.date_forms[own] for name, own in found.items() if own in self.date_forms}
        return replace(self, cells=cells, date_forms=forms)


def is_numeric(cells: Cells) -> bool:
    return pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type)


def as_texts(cells: Cells) -> pa.Array:
    """The cells as a plain CSV file would have them. A gap is the empty text, and a whole number is in full."""
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
        with suppress(pa.ArrowInvalid):  # some are not whole
            cells = cells.cast(pa.int64())
    elif pa.types.is_decimal(cells.type):
        cells = pa.array([_decimal_text(number) for number in cells.to_pylist()], pa.large_string())
    elif pa.types.is_timestamp(cells.type):
        cells = _timestamp_texts(cells)
    texts = cells if cells.type == pa.large_string() else cells.cast(pa.large_string())
    if texts.null_count:
        texts = texts.fill_null("")
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def _decimal_text(number: Decimal | None) -> str:
    """All digits but the zeros that pad the scale, and no exponent."""
    text = "" if number is None else f"{number:f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _timestamp_texts(cells: Cells) -> Cells:
    try:
        texts = cells.cast(pa.large_string())
    except pa.ArrowInvalid:  # a zone that Arrow does not know
        texts = cells.cast(pa.timestamp(cells.type.unit, "UTC")).cast(pa.large_string())
    for pattern, replacement in TIMESTAMP_SPELLINGS.items():
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def distinct(cells: Cells) -> tuple[list[str], np.ndarray]:
    """The different texts, as they first appear, and each row's number among them."""
    encoded = as_texts(cells).dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def stack(files: Sequence[FileCells]) -> FileCells:
    """One file's rows after another's, so that a column is read the same way in all of them."""
    first = files[0]
    if len(files) == 1:
        return first
    _refuse_unlike(files)
    names = first.cells.column_names
    tables = [file.with_columns(names, first.name).cells for file in files]
    return replace(
        first,
        names=[file.name for file in files],
        cells=pa.table({name: _stack_cells([table[name] for table in tables]) for name in names}),
        lines=np.concatenate([file.lines for file in files]),
        file=np.repeat(np.arange(len(files)), [len(file.cells) for file in files]),
        numbers=np.concatenate([file.numbers for file in files]),
        matrix=None if first.matrix is None else _stack_matrices([file.matrix for file in files]),
        row_weights=_stack_weights(files),
        warnings=[warning for file in files for warning in file.warnings],
    )


def _refuse_unlike(files: Sequence[FileCells]) -> None:
    first = files[0]
    names = listing(file.name for file in files)
    for file in files:
        if file.matrix_names != first.matrix_names or (file.matrix is None) != (first.matrix is None):
            raise InputError(f"{names} must have the same format and features.")
        if any(first.date_forms.get(name, form) != form for name, form in file.date_forms.items()):
            raise InputError(f"{names} declare different forms for their dates. Use one.")


def _stack_cells(parts: list[pa.ChunkedArray]) -> pa.Array:
    if len({part.type for part in parts}) == 1:
        return pa.concat_arrays([part.combine_chunks() for part in parts])
    return pa.concat_arrays([as_texts(part) for part in parts])


def _stack_weights(files: Sequence[FileCells]) -> np.ndarray | None:
    if all(file.row_weights is None for file in files):
        return None
    return np.concatenate(
        [np.ones(len(file.cells)) if file.row_weights is None else file.row_weights for file in files]
    )


def _stack_matrices(matrices: list[sparse.csr_matrix]) -> sparse.csr_matrix:
    width = max(matrix.shape[1] for matrix in matrices)
    for matrix in matrices:
        matrix.resize(matrix.shape[0], width)
    return sparse.vstack(matrices, "csr")


def at_indices(matrix: sparse.csr_matrix, indices: np.ndarray) -> sparse.csr_matrix:
    """The columns at these rising indices. Unlike SciPy's indexing, it takes no memory for the other columns."""
    kept = np.isin(matrix.indices, indices)
    columns = np.searchsorted(indices, matrix.indices[kept])
    row_ends = np.append(0, np.cumsum(kept))[matrix.indptr]
    return sparse.csr_matrix((matrix.data[kept], columns, row_ends), (matrix.shape[0], len(indices)))
