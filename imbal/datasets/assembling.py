"""From the cells of one or more files to a data set: its schema, its features, and what else each row has."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.datasets.inference import columns_with_roles, infer_schema, refuse_as_target, target_of
from imbal.datasets.parsing.columns import ColumnReader
from imbal.datasets.parsing.labels import labelled_rows, labels_of
from imbal.datasets.readers import read_file
from imbal.datasets.readers.file_cells import FileCells, as_texts, at_indices, stack
from imbal.datasets.schema import CATEGORY, TEXT, Schema
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.weights_and_costs import read_amounts
from imbal.deciding.weights_and_costs import WeightsAndCosts
from imbal.errors import InputError, counted
from imbal.features import Words
from imbal.messages.option_hints import option
from imbal.messages.progress import working

MOST_CELLS_TO_FILL = 20_000_000  # a smaller sparse file is made dense, for the compiled trees
MOST_EMPTY_COLUMNS = 10_000  # among a sparse file's indices; with more, only those in use are features


def read_dataset(spec: DatasetSpec, folder: Path) -> Dataset:
    """The entry's file, with its test, source and noise files or its ready-made folds."""
    with working(f"Reading {spec.label}"):
        return assemble([read_file(folder / Path(path).expanduser(), spec) for path in spec.paths_read], spec)


def assemble(files: Sequence[FileCells], spec: DatasetSpec) -> Dataset:
    """The data set of these files' cells, with a record of how they were read."""
    file_cells = stack(files)
    target = target_of(file_cells, spec)
    file_cells = labelled_rows(file_cells, target.name, spec)
    labels = labels_of(file_cells, target.name, spec)
    named = columns_with_roles(file_cells, spec)
    reader = ColumnReader(file_cells, spec)
    rest = _parts(file_cells, spec, len(files)) | _groups(file_cells, spec, named.get("group"))
    rest |= _times(file_cells, named.get("time"), reader) if spec.time else {}
    rest |= _weights(file_cells, spec, named.get("weight"), target.name) | _cost_columns(file_cells, spec, target.name)
    schema, X, others = infer_schema(file_cells, spec, target, reader)
    rest |= {"numbers_in_file": file_cells.numbers, "left_out": tuple(others.values())}
    if schema.text:
        texts = as_texts(file_cells.cells[schema.text]).to_pylist()
        data = text_dataset(texts, labels, replace(schema, drop_stop_words=spec.stop_words == "drop"), **rest)
        file_cells.reading.append(f"the features are the words of '{schema.text}'")
    else:
        if file_cells.matrix is not None:
            X, schema = _matrix(file_cells, file_cells.matrix, schema)
        data = Dataset.labelled(X, labels, schema=schema, **rest)
    reading = dict.fromkeys(file_cells.reading)  # a column may have been read twice, as the time and as a feature
    warnings = dict.fromkeys([*file_cells.warnings, *data.warnings])
    return replace(data, reading=tuple(reading), warnings=tuple(warnings))


def text_dataset(texts: Sequence[str], labels: Sequence[str] | np.ndarray, schema: Schema, **rest: Any) -> Dataset:
    """Labelled texts as a data set. Empty ones are dropped and counted."""
    data = Dataset.labelled(Words.of(texts, schema.drop_stop_words), labels, schema=schema, **rest)
    if not data.X.shape[1]:
        raise InputError(f"the texts in '{schema.text}' hold no words. Name the right column with text.")
    filled = np.flatnonzero([bool(text.strip().strip("\ufeff")) for text in texts])
    if empty := len(texts) - len(filled):
        return data.take(filled).with_warnings(f"left out {counted(empty, 'empty text')}")
    return data


def _parts(file_cells: FileCells, spec: DatasetSpec, files: int) -> dict[str, Any]:
    """What each file's rows are for."""
    if spec.test or spec.fold_files:
        rows = [np.flatnonzero(file_cells.file == number) for number in range(files)]
        return {"official": list(zip(rows[::2], rows[1::2], strict=True))}
    if spec.source or spec.noise:
        return {"domain": np.array([TARGET] + [SOURCE] * len(spec.source) + [NOISE] * len(spec.noise))[file_cells.file]}
    return {}


def _groups(file_cells: FileCells, spec: DatasetSpec, column: str | None) -> dict[str, Any]:
    if column is None:
        return {}
    if spec.test or spec.fold_files or spec.source:
        raise InputError("group shapes cv and holdout, and these files are split already. Name the column in drop.")
    names = as_texts(file_cells.cells[column]).to_numpy(zero_copy_only=False)
    _refuse_gaps(file_cells, names == "", f"'{column}' is empty, and every row needs its group")
    return {"groups": pd.factorize(names)[0], "group_column": column}


def _times(file_cells: FileCells, column: str | None, reader: ColumnReader) -> dict[str, Any]:
    """The times in this column, or else the order of the rows."""
    if column is None:
        return {"times": np.arange(len(file_cells.cells), dtype=float)}
    kind, times, _ = reader.read(column)
    if kind in (CATEGORY, TEXT):
        mend = option("dates", "%d/%m/%Y")
        raise InputError(f"{file_cells.name}: '{column}' holds no numbers or dates. Give their form, as in {mend}.")
    _refuse_gaps(file_cells, np.isnan(times), f"'{column}' is empty, and every row needs its time")
    return {"times": times}


def _weights(file_cells: FileCells, spec: DatasetSpec, column: str | None, target: str) -> dict[str, Any]:
    """The weights in the column that `row_weight` names, or else those that the file's format gives."""
    refuse_as_target(file_cells, target, "the weight", [column])
    weights = read_amounts(file_cells, column, "weight", spec) if column else file_cells.row_weights
    if weights is None:
        return {}
    file_cells.reading.append(
        f"the rows are weighted by '{column}'" if column else "the rows have the file's own weights"
    )
    return {"weighting": WeightsAndCosts(weights), "row_weights": weights, "weight_column": column or ""}


def _cost_columns(file_cells: FileCells, spec: DatasetSpec, target: str) -> dict[str, Any]:
    """The columns that `costs` names. They stay features, because a row's amount is known when it is judged."""
    columns = [file_cells.column(name, "each row's cost") for name in spec.cost_columns]
    refuse_as_target(file_cells, target, "a cost", columns)
    return {"cost_columns": {name: read_amounts(file_cells, name, "cost", spec) for name in spec.cost_columns}}


def _refuse_gaps(file_cells: FileCells, gaps: np.ndarray, reason: str) -> None:
    if gaps.any():
        raise InputError(f"{file_cells.place(int(gaps.argmax()))}: {reason}. Fill it in, or remove the row.")


def _matrix(
    file_cells: FileCells, X: sparse.csr_matrix, schema: Schema
) -> tuple[np.ndarray | sparse.csr_matrix, Schema]:
    schema = replace(schema, columns=Schema.of_numbers(file_cells.matrix_names).columns + schema.columns)
    if not file_cells.matrix_names:
        indices = range(0 if 0 in X.indices else 1, X.shape[1])  # LIBSVM counts from 1
        used = np.unique(X.indices)
        schema = replace(schema, indices=indices)
        if len(indices) - len(used) > max(len(used), MOST_EMPTY_COLUMNS):
            schema = replace(schema, used_indices=tuple(used.tolist()))
            file_cells.reading.append(f"the features are the {len(used):,} indices in use")
        X = at_indices(X, np.array(schema.used_indices or indices))
    if not X.shape[1]:
        raise InputError(f"{file_cells.name} has labels, but no features.")
    if X.shape[0] * X.shape[1] <= MOST_CELLS_TO_FILL:
        return X.toarray(), schema
    return X, replace(schema, sparse=True)
