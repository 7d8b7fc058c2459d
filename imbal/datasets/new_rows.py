"""A file or a data frame to score, read into the features that a model was fitted on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from imbal.datasets.file_options import FileOptions
from imbal.datasets.frames import Source, as_frame_or_path
from imbal.datasets.names import find_name
from imbal.datasets.parsing import numbers
from imbal.datasets.parsing.categories import GAP
from imbal.datasets.parsing.columns import ColumnReader, Features
from imbal.datasets.readers import read_file, read_in_blocks
from imbal.datasets.readers.file_cells import Cells, FileCells, as_texts, at_indices
from imbal.datasets.readers.typed_tables import column_names, read_frame, with_index_levels
from imbal.datasets.schema import CATEGORY, EMPTY, NUMBER, TEXT, Schema
from imbal.datasets.weights_and_costs import read_amounts
from imbal.errors import InputError
from imbal.features import Rows, Words
from imbal.messages.option_hints import option


class NewRows(NamedTuple):
    X: Features | Words | sparse.csr_matrix  # of the same type as the training set's
    warnings: list[str]  # about the rows' values
    kept: dict[str, Cells]  # columns of the input as they are, row for row with X
    amounts: dict[str, np.ndarray]  # the columns of costs or weights that were asked for
    written: pa.Table | None  # the cells that the features were read from, unless the file is sparse


class _OptionsForScoring(FileOptions):
    """What the model knows of the columns helps to tell the header from rows of data."""

    is_for_scoring = True
    needed: dict[str, str]  # the kind of each column

    @property
    def number_columns(self) -> Sequence[str]:
        return [name for name, kind in self.needed.items() if kind not in (CATEGORY, TEXT)]

    @property
    def word_columns(self) -> Sequence[str]:
        return [name for name, kind in self.needed.items() if kind in (CATEGORY, TEXT)]

    @property
    def only_column(self) -> str | None:
        return next(iter(self.needed)) if len(self.needed) == 1 else None

    def is_header(self, cells: Sequence[str]) -> bool:
        """Whether the cells hold a name that is a word or, where all the names are numbers, all of them."""
        words = [name for name in self.needed if not numbers.is_number(name)]
        telling = words[:1] or list(self.needed)
        return bool(telling) and all(find_name(name, cells) for name in telling)


def _options_for_scoring(options: FileOptions, schema: Schema) -> _OptionsForScoring:
    """A column that held numbers in training is read as numbers, even if the file shows them as dates or an index."""
    amounts = [name for name, kind in schema.features.items() if kind == NUMBER]
    codes = [name for name, known in schema.notation.categories.items() if _are_numbers(known)]
    keys = dict(options)
    keys["numeric"] = amounts + codes
    return _OptionsForScoring(**keys, needed=needed_columns(schema))


def _are_numbers(categories: Sequence[str]) -> bool:
    return any(categories) and all(numbers.is_number(category) for category in categories if category != GAP)


def cells_in_blocks(
    source: Source, schema: Schema, options: FileOptions, others: Sequence[str] = ()
) -> Iterator[FileCells]:
    """Find the table, and give its cells a block of rows at a time. A frame's are those of the model, and `others`."""
    needed = needed_columns(schema)
    found = as_frame_or_path(source)
    if isinstance(found, Path):
        blocks = read_in_blocks(found, _options_for_scoring(options, schema))
    else:
        wanted = [*needed, *others]
        is_empty_list = not isinstance(source, pd.DataFrame) and found.shape == (0, 0)
        blocks = iter([_read_frame(pd.DataFrame(columns=list(needed)) if is_empty_list else found, wanted)])
    for file_cells in blocks:
        yield _with_names(file_cells, schema)


def all_cells(source: Source, schema: Schema, options: FileOptions) -> FileCells:
    """Find the table, and give all its rows and columns at once."""
    found = as_frame_or_path(source)
    if isinstance(found, pd.DataFrame):
        named = [*needed_columns(schema), *filter(None, [schema.target])]
        return _with_names(read_frame(with_index_levels(found, named), "the data frame"), schema)
    return _with_names(read_file(found, _options_for_scoring(options, schema)), schema)


def rows_in(
    file_cells: FileCells,
    schema: Schema,
    options: FileOptions,
    keep: Sequence[str] = (),
    amounts: Mapping[str, str] | None = None,
) -> NewRows:
    """Read the features of every row, in order, and the columns to `keep`.

    `amounts` has the role, "cost" or "weight", of each column in which every row needs a number of 0 or more.
    """
    file_cells = replace(file_cells, warnings=[])
    written = None
    if file_cells.matrix is not None or schema.indices:
        matrix = _matrix(file_cells, schema)
        X = matrix if schema.sparse else matrix.toarray()
    else:
        needed = needed_columns(schema)
        new_duplicates = [duplicate for duplicate in file_cells.duplicate_names if duplicate not in schema.names]
        file_cells.refuse_duplicate_names({*needed, *new_duplicates})
        of_model = file_cells.with_columns(list(needed), "the model")
        X = _features(of_model, schema, options)
        written = of_model.cells
    kept_names = [file_cells.column(name, "keep") for name in keep]
    values = {name: read_amounts(file_cells, name, role, options, schema) for name, role in (amounts or {}).items()}
    return NewRows(X, file_cells.warnings, {name: file_cells.cells[name] for name in kept_names}, values, written)


def blank_row(schema: Schema) -> Rows:
    """One row in which every value is missing."""
    if schema.text:
        return Words.of([""], schema.drop_stop_words)
    width = len(schema.features or schema.used_indices or schema.indices or ())
    if schema.sparse:
        return sparse.csr_matrix((1, width))
    has_words = {name: kind in (CATEGORY, TEXT) for name, kind in schema.features.items()}
    if not any(has_words.values()):
        return np.broadcast_to(np.nan, (1, width))
    return pd.DataFrame({name: pd.Categorical([GAP]) if is_so else [np.nan] for name, is_so in has_words.items()})


def needed_columns(schema: Schema) -> dict[str, str]:
    """The kind of each column that new rows must have. One that was empty in training is not read."""
    if schema.text:
        return {schema.text: CATEGORY}
    return {name: kind for name, kind in schema.features.items() if kind != EMPTY}


def _read_frame(frame: pd.DataFrame, wanted: Sequence[str]) -> FileCells:
    """The frame's `wanted` columns. Columns that are only numbered are like those of a file without a header."""
    frame = with_index_levels(frame, wanted)
    names = column_names(frame)
    found = {find_name(name, names) for name in wanted}
    if None not in found:
        return read_frame(frame, "the data frame", only={name for name in found if name is not None})
    is_numbered = not any(found) and names == [str(number) for number in range(len(names))]
    return read_frame(frame, "the data frame", headerless=is_numbered)


def _with_names(file_cells: FileCells, schema: Schema) -> FileCells:
    """The file with names for its columns. Without a header, they are training's, with or without the class."""
    if not file_cells.headerless or file_cells.matrix is not None or schema.indices:
        return file_cells
    unlabelled = [name for name in schema.names if name != schema.target]
    for names in (schema.names, unlabelled, list(schema.features)):
        if len(names) == file_cells.cells.num_columns:
            return replace(file_cells, cells=file_cells.cells.rename_columns(list(names)))
    raise InputError(
        f"{file_cells.described} has no header and {file_cells.cells.num_columns} columns, where the model knows "
        f"{len(unlabelled)} besides the class. Add a header or, if it has one, {option('header', 1)}."
    )


def _features(file_cells: FileCells, schema: Schema, options: FileOptions) -> Features | Words:
    if schema.text:
        return Words.of(
            as_texts(file_cells.cells[schema.text]).to_pylist(), schema.drop_stop_words, schema.marks_end_words
        )
    of_words = [name for name, kind in schema.features.items() if kind in (CATEGORY, TEXT)]
    return ColumnReader(file_cells, options, schema.notation, of_words).read_as_trained(schema.features)


def _matrix(file_cells: FileCells, schema: Schema) -> sparse.csr_matrix:
    """The model's features among those of a sparse file."""
    if file_cells.matrix is not None and schema.indices and not file_cells.matrix_names:
        # Other indices are features that training never saw.
        return at_indices(file_cells.matrix, np.array(schema.used_indices or schema.indices))
    position = {name: number for number, name in enumerate(file_cells.matrix_names)}
    if file_cells.matrix is None or not schema.features or not position.keys() >= schema.features.keys():
        raise InputError(f"{file_cells.name} lacks the features of the model. Save it in the training file's format.")
    return file_cells.matrix[:, np.array([position[name] for name in schema.features])]
