"""A file or a data frame to score, read into the features that a model was fitted on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from imbal.advising import option
from imbal.datasets import numbers
from imbal.datasets.columns import CATEGORY, EMPTY, NUMBER, ColumnReader, Features
from imbal.datasets.file_options import FileOptions
from imbal.datasets.layout import Layout
from imbal.datasets.names import find_name, writable
from imbal.datasets.readers import read_file
from imbal.datasets.readers.frames import column_names, read_frame, with_index_levels
from imbal.datasets.readers.raw import Raw, as_texts, at_indices
from imbal.errors import InputError, counted
from imbal.features import Rows, Words
from imbal.progress import working

OWNER = "the model"


class NewRows(NamedTuple):
    X: Features | Words | sparse.csr_matrix  # of the same type as the training set's
    warnings: list[str]
    kept: dict[str, list[str]]  # columns of the input as they are written, row for row with X


class _ToScore(FileOptions):
    """What the model knows of the columns helps to tell the header and the foot from rows of data."""

    needed: dict[str, str]  # name: kind

    @property
    def word_columns(self) -> Sequence[str]:
        return [name for name, kind in self.needed.items() if kind == CATEGORY]

    @property
    def only_column(self) -> str | None:
        return next(iter(self.needed)) if len(self.needed) == 1 else None

    def is_header(self, cells: Sequence[str]) -> bool:
        words = [name for name in self.needed if not numbers.is_number(name)]
        return bool(self.needed) and all(find_name(name, cells) for name in words[:1] or self.needed)


def read_new_rows(
    source: Path | pd.DataFrame, layout: Layout, options: FileOptions, keep: Sequence[str] = ()
) -> NewRows:
    """The features of every row, in order, what the user should know of the reading, and the columns to `keep`."""
    needed = {layout.text: CATEGORY} if layout.text else {n: k for n, k in layout.features.items() if k != EMPTY}
    if isinstance(source, pd.DataFrame):
        raw = _from_frame(source, [*needed, *options.categorical, *keep])
    else:
        with working(f"Reading {writable(source.name)}"):
            raw = _with_empty_rows(read_file(source, _ToScore(**dict(options), needed=needed)))
    if raw.matrix is not None or layout.indices:
        X = _matrix(raw, layout)
        X = X if layout.sparse else X.toarray()
    else:
        raw = _named(raw, layout)
        raw.refuse_twins({*needed, *(twin for twin in raw.twins if twin not in layout.columns)})
        X = _features(raw.with_columns(list(needed), OWNER), layout, options)
    kept = [raw.column(name, "keep") for name in keep]
    return NewRows(X, raw.warnings, {name: as_texts(raw.cells[name]).to_pylist() for name in kept})


def blank_row(layout: Layout) -> Rows:
    """One row in which every value is missing."""
    if layout.text:
        return Words.of([""], layout.drop_stop_words)
    width = len(layout.features or layout.used_indices or layout.indices or ())
    if layout.sparse:
        return sparse.csr_matrix((1, width))
    if CATEGORY not in layout.features.values():
        return np.broadcast_to(np.nan, (1, width))
    return pd.DataFrame(
        {n: pd.Categorical([""]) if kind == CATEGORY else [np.nan] for n, kind in layout.features.items()}
    )


def _from_frame(frame: pd.DataFrame, wanted: Sequence[str]) -> Raw:
    """Columns that are only numbered are like those of a file without a header."""
    frame = with_index_levels(frame, wanted)
    names = column_names(frame)
    found = {find_name(name, names) for name in wanted}
    if None not in found:
        return read_frame(frame, "the data frame", only=set(filter(None, found)))
    unnamed = not any(found) and names == [str(number) for number in range(len(names))]
    return read_frame(frame, "the data frame", headerless=unnamed)


def _features(raw: Raw, layout: Layout, options: FileOptions) -> Features | Words:
    if layout.text:
        return Words.of(as_texts(raw.cells[0]).to_pylist(), layout.drop_stop_words)
    reader = ColumnReader(raw, options, layout)
    X = reader.features_like(layout.features)
    raw.warnings.extend(_scale_warnings(reader, layout))
    return X


def _scale_warnings(reader: ColumnReader, layout: Layout) -> Iterator[str]:
    """15.8% is 0.158, so a file without the sign may be a hundred times off."""
    signed = set(reader.numbers.percentages)
    for name in sorted(signed - set(layout.percentages)):
        yield f"'{name}' has % signs, and training had none. 15% is read as 0.15: if training had 15, remove them"
    for name in (name for name in layout.percentages if name not in signed):
        if (np.abs(reader.read(name, NUMBER)[1]) > 1).any():
            yield f"'{name}' had % signs in training, and has none here. If 15 means 15%, write 15% or 0.15"


def _with_empty_rows(raw: Raw) -> Raw:
    """Without them, the predictions after one would stand beside the wrong rows."""
    if not raw.empty_rows:
        return raw
    lines = np.concatenate([raw.lines, raw.empty_rows])
    order = np.argsort(lines)
    cells = raw.cells.take(pa.array(order, mask=order >= len(raw.lines)))
    told = f"scored {counted(len(raw.empty_rows), 'row')} of empty cells, first at {raw.unit} {raw.empty_rows[0]}"
    return replace(raw, cells=cells, lines=lines[order], file=np.zeros_like(lines), warnings=[*raw.warnings, told])


def _named(raw: Raw, layout: Layout) -> Raw:
    """A file without a header has the training file's columns in their order, with or without the class."""
    if not raw.headerless:
        return raw
    unlabelled = [name for name in layout.columns if name != layout.target]
    for names in (layout.columns, unlabelled, list(layout.features)):
        if len(names) == raw.cells.num_columns:
            return replace(raw, cells=raw.cells.rename_columns(list(names)))
    raise InputError(
        f"{raw.described} has no header and {raw.cells.num_columns} columns, where the model knows {len(unlabelled)} "
        f"besides the class. Add a header or, if it has one, {option('header', 1)}."
    )


def _matrix(raw: Raw, layout: Layout) -> sparse.csr_matrix:
    if raw.matrix is not None and layout.indices and not raw.matrix_names:
        # Other indices are features that training never saw.
        return at_indices(raw.matrix, np.array(layout.used_indices or layout.indices))
    position = {name: number for number, name in enumerate(raw.matrix_names)}
    if raw.matrix is None or not layout.features or not position.keys() >= layout.features.keys():
        raise InputError(f"{raw.name} lacks the features of the model. Save it in the training file's format.")
    return raw.matrix[:, np.array([position[name] for name in layout.features])]
