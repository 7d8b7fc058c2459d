"""What every reader returns: a file's cells, before any is taken for a label or a feature."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from imbal.advising import option
from imbal.datasets.names import find_name, writable
from imbal.errors import InputError, listing, suggest

Cells: TypeAlias = pa.Array | pa.ChunkedArray


@dataclass
class Raw:
    names: list[str]  # of the files
    cells: pa.Table  # columns of texts, or of numbers where the format has types
    lines: np.ndarray  # per row: where it stands in its file
    file: np.ndarray  # per row: its file's number
    unit: str = "row"
    headerless: bool = False
    shifted: bool = False  # columns were left out, so the others' numbers are not those in the file
    empty_rows: Sequence[int] = ()  # the lines, left out of `cells`, whose every cell is there but empty
    class_column: str | None = None
    text_column: str | None = None
    read_as: str = ""  # the separator or the sheet that was taken, where the table had to be found
    twins: dict[str, str] = field(default_factory=dict)  # a column's name here: the name that it repeats in the file
    unused: Sequence[str] = ()  # declared to be no features
    nominal: dict[str, Sequence[str]] = field(default_factory=dict)  # declared to be words; with the values, if given
    date_forms: dict[str, str] = field(default_factory=dict)  # of the columns declared to be dates
    matrix: sparse.csr_matrix | None = None  # a sparse format's features; `cells` then holds the labels alone
    matrix_names: Sequence[str] = ()
    reading: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, name: str, cells: pa.Table, lines: np.ndarray | None = None, **rest: Any) -> "Raw":
        if not len(cells):
            raise InputError(f"{name} has no rows of data.")
        lines = np.arange(1, len(cells) + 1) if lines is None else lines
        raw = cls([writable(name)], cells, lines, np.zeros(len(cells), int), **rest)
        if len(set(cells.column_names)) < cells.num_columns:
            raw._number_twins()
        return raw

    def _number_twins(self) -> None:
        names, seen = self.cells.column_names, Counter[str]()
        for position, name in enumerate(names):
            seen[name] += 1
            if seen[name] > 1:
                names[position] = next(new for n in count(seen[name]) if (new := f"{name} ({n})") not in names)
                self.twins[names[position]] = name
        self.cells = self.cells.rename_columns(names)
        self.warnings.append(f"columns that repeat a name in {self.name} are called {listing(map(repr, self.twins))}")

    def refuse_twins(self, used: Collection[str]) -> None:
        """Columns are matched by name, so only one of each name can be in use."""
        if clashes := [twin for twin, name in self.twins.items() if twin in used and name in used]:
            raise InputError(
                f"{self.described} has more than one column named '{self.twins[clashes[0]]}'. Give each its "
                f"own name or, in training, leave one out, as with {option('drop', clashes[0])}."
            )

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def described(self) -> str:
        """For messages about columns, whose cause is often the separator."""
        return f"{self.name}, read as {self.read_as}," if self.read_as else self.name

    def place(self, row: int) -> str:
        return f"{self.names[self.file[row]]}, {self.unit} {self.lines[row]}"

    def column(self, wanted: str, role: str) -> str:
        """The column that a name, or a number from 1, stands for."""
        names = self.cells.column_names
        if found := find_name(wanted, names):
            return found
        if wanted.isdecimal() and self.shifted:
            raise InputError(
                f"{self.described} has empty or unnamed columns that are left out, so it is unclear which is number "
                f"{wanted}. For {role}, give a name: {listing(map(repr, names))}."
            )
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return names[int(wanted) - 1]
        hint = f"It has no header, so give a number from 1 to {len(names)}." if self.headerless else ""
        raise InputError(f"{self.described} has no column '{wanted}' for {role}. {hint or suggest(wanted, names)}")

    def keep(self, rows: np.ndarray) -> "Raw":
        matrix = None if self.matrix is None else self.matrix[rows]
        return replace(self, cells=self.cells.filter(rows), lines=self.lines[rows], file=self.file[rows], matrix=matrix)

    def with_columns(self, wanted: Sequence[str], owner: str) -> "Raw":
        """These columns, matched by name, in this order."""
        names = self.cells.column_names
        exact = set(names)
        found = {name: name if name in exact else find_name(name, names) for name in wanted}
        if absent := [name for name, match in found.items() if not match]:
            raise InputError(
                f"{self.described} lacks {listing(map(repr, absent))}, which {owner} has. "
                f"Its own columns are {listing(map(repr, names))}. Add or rename them."
            )
        cells = self.cells.select(list(found.values())).rename_columns(list(wanted))
        forms = {name: self.date_forms[own] for name, own in found.items() if own in self.date_forms}
        return replace(self, cells=cells, date_forms=forms)


def is_numeric(cells: Cells) -> bool:
    return pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)


def as_texts(cells: Cells) -> pa.Array:
    """A gap is the empty text, and a whole number is written in full."""
    if isinstance(cells, pa.ChunkedArray) and cells.num_chunks == 1:
        cells = cells.chunk(0)
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
        with suppress(pa.ArrowInvalid):
            cells = cells.cast(pa.int64())
    texts = cells if cells.type == pa.large_string() else cells.cast(pa.large_string())
    texts = texts.fill_null("") if texts.null_count else texts
    return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts


def distinct(cells: Cells) -> tuple[list[str], np.ndarray]:
    """The different texts, as they first appear, and each row's number among them."""
    encoded = as_texts(cells).dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def stack(files: Sequence[Raw]) -> Raw:
    """One file's rows after another's, so that a column is read the same way in all of them."""
    first = files[0]
    if len(files) == 1:
        return first
    if any(f.matrix_names != first.matrix_names or (f.matrix is None) != (first.matrix is None) for f in files):
        raise InputError(f"{listing(f.name for f in files)} must have the same format and features.")
    if any(first.date_forms.get(name, form) != form for file in files for name, form in file.date_forms.items()):
        raise InputError(f"{listing(f.name for f in files)} declare different forms for their dates. Use one.")
    tables = [file.with_columns(first.cells.column_names, first.name).cells for file in files]
    columns = {}
    for name in first.cells.column_names:
        parts = [table[name] for table in tables]
        alike = len({part.type for part in parts}) == 1
        columns[name] = pa.concat_arrays([part.combine_chunks() if alike else as_texts(part) for part in parts])
    return replace(
        first,
        names=[file.name for file in files],
        cells=pa.table(columns),
        lines=np.concatenate([file.lines for file in files]),
        file=np.repeat(np.arange(len(files)), [len(file.cells) for file in files]),
        matrix=None if first.matrix is None else _stack_matrices([file.matrix for file in files]),
        warnings=[warning for file in files for warning in file.warnings],
    )


def at_indices(matrix: sparse.csr_matrix, indices: np.ndarray) -> sparse.csr_matrix:
    """The columns at these rising indices. Unlike SciPy's indexing, it takes no memory for the other columns."""
    kept = np.isin(matrix.indices, indices)
    ends = np.append(0, np.cumsum(kept))[matrix.indptr]
    parts = (matrix.data[kept], np.searchsorted(indices, matrix.indices[kept]), ends)
    return sparse.csr_matrix(parts, (matrix.shape[0], len(indices)))


def _stack_matrices(matrices: list[sparse.csr_matrix]) -> sparse.csr_matrix:
    width = max(matrix.shape[1] for matrix in matrices)
    for matrix in matrices:
        matrix.resize(matrix.shape[0], width)
    return sparse.vstack(matrices, "csr")
