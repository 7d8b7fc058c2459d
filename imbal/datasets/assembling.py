"""From the cells of one or more files to a data set: choose the columns, and read the labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.advising import option
from imbal.datasets.amounts import read_amounts
from imbal.datasets.columns import CATEGORY, NUMBER, ColumnReader, Features
from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.datasets.file_options import ROW_ORDER
from imbal.datasets.labels import labelled_rows, labels_of
from imbal.datasets.layout import WORDS, Layout
from imbal.datasets.left_out import left_out_columns
from imbal.datasets.names import label_key
from imbal.datasets.readers import read_file
from imbal.datasets.readers.file_cells import FileCells, as_texts, at_indices, distinct, stack
from imbal.datasets.spec import NO_GROUP, DatasetSpec
from imbal.datasets.texts import text_dataset
from imbal.deciding.stakes import Stakes
from imbal.errors import InputError, listing
from imbal.progress import working

MOST_CELLS_TO_FILL = 20_000_000  # a smaller sparse file is made dense, for the compiled trees
MOST_EMPTY_COLUMNS = 10_000  # among a sparse file's indices; with more, only those in use are features


def read_dataset(spec: DatasetSpec, folder: Path) -> Dataset:
    """The entry's file, with its test, source and noise files or its ready-made folds."""
    with working(f"Reading {spec.label}"):
        return assemble([read_file(folder / Path(path).expanduser(), spec) for path in spec.paths_read], spec)


def assemble(files: Sequence[FileCells], spec: DatasetSpec) -> Dataset:
    """The data set of these files' cells, with a record of how they were read."""
    raw = stack(files)
    target = _target(raw, spec)
    raw = labelled_rows(raw, target, spec)
    reader = ColumnReader(raw, spec)
    labels = labels_of(raw, target, spec)
    rest = _parts(raw, spec, len(files)) | _groups(raw, spec) | _times(raw, spec, reader)
    rest |= _weights(raw, spec, target) | _cost_columns(raw, spec, target)
    rest["numbers_in_file"] = raw.numbers
    weight = _weight_column(raw, spec)
    text = raw.column(spec.text, "text") if spec.text else raw.text_column
    if text and spec.words:
        raise InputError(
            f"{raw.name}: text classifies by one column alone, and words uses texts beside the other columns. "
            "Name all the columns of texts in words."
        )
    if target in {text, *(raw.column(name, "words") for name in spec.words)}:
        raise InputError(f"{raw.name}: '{target}' cannot be both the text and the target. Name the class with target.")
    if not text:
        X, layout = _table(raw, spec, target, reader) if raw.matrix is None else _matrix(raw, raw.matrix, spec)
        if list(layout.features.values()) == [WORDS]:  # with nothing beside it, a text is best a feature per word
            [text] = layout.features
    if text:
        left_out = left_out_columns(raw, {target, text, weight})
        texts = as_texts(raw.cells[text]).to_pylist()
        data = text_dataset(texts, labels, text, spec.stop_words == "drop", left_out=left_out, **rest)
        raw.reading.append(f"the features are the words of '{text}'")
    else:
        left_out = left_out_columns(raw, {target, weight, *layout.features})
        data = Dataset.labelled(X, labels, layout=layout, left_out=left_out, **rest)
    layout = replace(data.layout, columns=tuple(raw.cells.column_names), target=target)
    reading = dict.fromkeys(raw.reading)  # a column may have been read twice, as the time and as a feature
    warnings = dict.fromkeys([*raw.warnings, *data.warnings])
    return replace(data, layout=layout, reading=tuple(reading), warnings=tuple(warnings))


def _target(raw: FileCells, spec: DatasetSpec) -> str:
    if spec.target:
        target = raw.column(spec.target, "target")
        if spec.target.isdecimal() and not raw.headerless:
            raw.reading.append(f"the target is '{target}'")
        return target
    names = raw.cells.column_names
    if raw.headerless and spec.positive and len(holders := _holding(raw, spec.positive[0])) == 1:
        raw.reading.append(f"the target is {holders[0]}, the only one that holds '{spec.positive[0]}'")
        return holders[0]
    if raw.headerless:
        raise InputError(
            f"{raw.described} has no header, so give the class column's number, as in "
            f"{option('target', len(names))}. If line 1 is a header, add {option('header', 1)}."
        )
    target = raw.class_column or names[-1]
    which = "the file's own class column" if raw.class_column else "the last column"
    raw.reading.append(f"the target is '{target}', {which}")
    return target


def _holding(raw: FileCells, label: str) -> list[str]:
    """The columns that have this label among their values."""
    key = label_key(label)
    return [name for name in raw.cells.column_names if key in map(label_key, distinct(raw.cells[name])[0])]


def _parts(raw: FileCells, spec: DatasetSpec, files: int) -> dict[str, Any]:
    """What each file's rows are for."""
    if spec.test or spec.fold_files:
        rows = [np.flatnonzero(raw.file == number) for number in range(files)]
        return {"official": list(zip(rows[::2], rows[1::2], strict=True))}
    if spec.source or spec.noise:
        return {"domain": np.array([TARGET] + [SOURCE] * len(spec.source) + [NOISE] * len(spec.noise))[raw.file]}
    return {}


def _groups(raw: FileCells, spec: DatasetSpec) -> dict[str, Any]:
    column = _group_column(raw, spec)
    if column is None:
        return {}
    if spec.test or spec.fold_files or spec.source:
        raise InputError("group shapes cv and holdout, and these files are split already. Name the column in drop.")
    names = as_texts(raw.cells[column]).to_numpy(zero_copy_only=False)
    _refuse_gaps(raw, names == "", f"'{column}' is empty, and every row needs its group")
    return {"groups": pd.factorize(names)[0], "group_column": column}


def _group_column(raw: FileCells, spec: DatasetSpec) -> str | None:
    if spec.group is None or (spec.group == NO_GROUP and NO_GROUP not in raw.cells.column_names):
        return None
    return raw.column(spec.group, "group")


def _times(raw: FileCells, spec: DatasetSpec, reader: ColumnReader) -> dict[str, Any]:
    column = _time_column(raw, spec)
    if column is None:
        return {"times": np.arange(len(raw.cells), dtype=float)} if spec.time else {}
    kind, times = reader.read(column)
    if kind in (CATEGORY, WORDS):
        mend = option("dates", "%d/%m/%Y")
        raise InputError(f"{raw.name}: '{column}' holds no numbers or dates. Give their form, as in {mend}.")
    _refuse_gaps(raw, np.isnan(times), f"'{column}' is empty, and every row needs its time")
    return {"times": times}


def _time_column(raw: FileCells, spec: DatasetSpec) -> str | None:
    if spec.time is None or (spec.time == ROW_ORDER and ROW_ORDER not in raw.cells.column_names):
        return None
    return raw.column(spec.time, "time")


def _weights(raw: FileCells, spec: DatasetSpec, target: str) -> dict[str, Any]:
    """The weights in the column that `row_weight` names, or else those that the file's format gives."""
    column = _weight_column(raw, spec)
    if column == target:
        raise InputError(
            f"{raw.name}: '{column}' cannot be both the weight and the target. Name the class with target."
        )
    weights = read_amounts(raw, column, "weight", spec) if column else raw.row_weights
    if weights is None:
        return {}
    raw.reading.append(f"the rows are weighted by '{column}'" if column else "the rows have the file's own weights")
    return {"stakes": Stakes(weights), "row_weights": weights, "weight_column": column or ""}


def _weight_column(raw: FileCells, spec: DatasetSpec) -> str | None:
    return spec.row_weight and raw.column(spec.row_weight, "row_weight")


def _cost_columns(raw: FileCells, spec: DatasetSpec, target: str) -> dict[str, Any]:
    """The columns that `costs` names. They stay features, because a row's amount is known when it is judged."""
    if target in (raw.column(name, "each row's cost") for name in spec.cost_columns):
        raise InputError(f"{raw.name}: '{target}' cannot be both a cost and the target. Name the class with target.")
    return {"cost_columns": {name: read_amounts(raw, name, "cost", spec) for name in spec.cost_columns}}


def _refuse_gaps(raw: FileCells, gaps: np.ndarray, reason: str) -> None:
    if gaps.any():
        raise InputError(f"{raw.place(int(gaps.argmax()))}: {reason}. Fill it in, or remove the row.")


def _table(raw: FileCells, spec: DatasetSpec, target: str, reader: ColumnReader) -> tuple[Features, Layout]:
    unused = {target, _group_column(raw, spec), _weight_column(raw, spec)}
    unused.update(raw.column(name, "drop") for name in spec.drop)
    time = _time_column(raw, spec)
    if time and reader.read(time)[0] == NUMBER:  # a date has more to tell, such as the wait until another
        unused.add(time)
    allowed = [raw.column(name, "allow") for name in spec.allow]
    if marked := [name for name in raw.unused if name not in (*unused, *allowed)]:
        raw.reading.append(f"left out {listing(map(repr, marked))}, which the file marks as no features")
        unused.update(marked)
    names = [name for name in raw.cells.column_names if name not in unused]
    if not names:
        raise InputError(
            f"{raw.described} has no feature columns. If the columns were not told apart, give the separator, "
            f"as in {option('sep', ';')}."
        )
    X, layout = reader.features(names, allowed)
    raw.refuse_twins({target, *layout.features})
    return X, layout


def _matrix(raw: FileCells, X: sparse.csr_matrix, spec: DatasetSpec) -> tuple[np.ndarray | sparse.csr_matrix, Layout]:
    if spec.drop:
        raise InputError(f"{raw.name} is sparse, and drop works on tables only. Remove it.")
    layout = Layout.of_numbers(raw.matrix_names)
    if not raw.matrix_names:
        indices = range(0 if 0 in X.indices else 1, X.shape[1])  # LIBSVM counts from 1
        used = np.unique(X.indices)
        layout = Layout(indices=indices)
        if len(indices) - len(used) > max(len(used), MOST_EMPTY_COLUMNS):
            layout = replace(layout, used_indices=tuple(used.tolist()))
            raw.reading.append(f"the features are the {len(used):,} indices in use")
        X = at_indices(X, np.array(layout.used_indices or indices))
    if not X.shape[1]:
        raise InputError(f"{raw.name} has labels, but no features.")
    if X.shape[0] * X.shape[1] <= MOST_CELLS_TO_FILL:
        return X.toarray(), layout
    return X, replace(layout, sparse=True)
