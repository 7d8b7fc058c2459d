"""From the cells of one or more files to a data set: choose the columns, and read the labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from imbal.advising import option
from imbal.datasets.columns import ColumnReader, Features
from imbal.datasets.dataset import NOISE, SOURCE, TARGET, Dataset
from imbal.datasets.file_options import ROW_ORDER
from imbal.datasets.layout import Layout
from imbal.datasets.left_out import left_out_columns
from imbal.datasets.names import label_key, usual_spelling
from imbal.datasets.readers import read_file
from imbal.datasets.readers.raw import Raw, as_texts, at_indices, distinct, stack
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.texts import text_dataset
from imbal.errors import InputError, counted, listing
from imbal.progress import working

MOST_CELLS_TO_FILL = 20_000_000  # a smaller sparse file is made dense, for the compiled trees
MOST_EMPTY_COLUMNS = 10_000  # among a sparse file's indices; with more, only those in use are features


def read_dataset(spec: DatasetSpec, folder: Path) -> Dataset:
    """The entry's file, with its test, source and noise files or its ready-made folds."""
    if spec.fold_files:
        paths = [file for train in spec.fold_files for file in (train, train[:-7] + "tst.dat")]
    else:
        paths = [str(spec.path), *([spec.test] if spec.test else []), *spec.source, *spec.noise]
    with working(f"Reading {spec.label}"):
        data = assemble([read_file(folder / Path(path).expanduser(), spec) for path in paths], spec)
    pa.default_memory_pool().release_unused()  # Arrow would keep the room of the cells, which NumPy cannot use
    return data


def assemble(files: Sequence[Raw], spec: DatasetSpec) -> Dataset:
    raw = stack(files)
    target = _target(raw, spec)
    raw = _labelled(raw, target, spec)
    reader, labels = ColumnReader(raw, spec), _labels(raw, target, spec)
    rest = _parts(raw, spec, len(files)) | _orders(raw, spec, reader)
    if text := (raw.column(spec.text, "text") if spec.text else raw.text_column):
        if text == target:
            raise InputError(
                f"{raw.name}: '{text}' cannot be both the text and the target. Name the class with target."
            )
        data = text_dataset(as_texts(raw.cells[text]).to_pylist(), labels, text, spec.stop_words == "drop", **rest)
        raw.reading.append(f"the features are the words of '{text}'")
    else:
        X, layout = _table(raw, spec, target, reader) if raw.matrix is None else _matrix(raw, raw.matrix, spec)
        data = Dataset.labelled(X, labels, layout=layout, **rest)
    layout = replace(data.layout, columns=tuple(raw.cells.column_names), target=target)
    data = replace(data, left_out=left_out_columns(raw, {target, text, *layout.features}))
    return replace(data, layout=layout, reading=tuple(raw.reading), warnings=(*raw.warnings, *data.warnings))


def _target(raw: Raw, spec: DatasetSpec) -> str:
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


def _holding(raw: Raw, label: str) -> list[str]:
    """The columns that have this label among their values."""
    key = label_key(label)
    return [name for name in raw.cells.column_names if key in map(label_key, distinct(raw.cells[name])[0])]


def _labelled(raw: Raw, target: str, spec: DatasetSpec) -> Raw:
    labels, numbers = distinct(raw.cells[target])
    missing = {"", "?", *map(usual_spelling, spec.missing)}
    blank = np.array([usual_spelling(label) in missing for label in labels])[numbers]
    if blank.all():
        raise InputError(f"{raw.name}: no row has a label in '{target}'. Name the class column with target.")
    if blank.any():
        first = raw.place(int(blank.argmax()))
        raw.warnings.append(f"left out {counted(int(blank.sum()), 'row')} without a label, first at {first}")
        return raw.keep(~blank)
    return raw


def _labels(raw: Raw, target: str, spec: DatasetSpec) -> np.ndarray:
    """As written. Spellings such as yes and YES are one class, unless they are declared, or are the only two."""
    labels, numbers = distinct(raw.cells[target])
    written = [label.replace("\r\n", "\n").replace("\r", "\n") for label in labels]
    # A class is spelled as it most often is in the first file.
    counts = np.bincount(numbers[raw.file == 0], minlength=len(written))
    usual = {label_key(written[number]): written[number] for number in np.argsort(-counts, kind="stable")[::-1]}
    declared = set(raw.nominal.get(target, ()))
    classes = [label if label in declared else usual[label_key(label)] for label in written]
    if len(usual) == 1 or target in {raw.column(name, "categorical") for name in spec.categorical}:
        classes = written
    if merged := listing(f"'{old}' as '{new}'" for old, new in zip(written, classes, strict=True) if old != new):
        raw.warnings.append(f"read the label {merged}. To keep them apart, add {option('categorical', target)}")
    return np.array(classes, object)[numbers]


def _parts(raw: Raw, spec: DatasetSpec, files: int) -> dict[str, Any]:
    """What each file's rows are for."""
    if spec.test or spec.fold_files:
        rows = [np.flatnonzero(raw.file == number) for number in range(files)]
        return {"official": list(zip(rows[::2], rows[1::2], strict=True))}
    if spec.source or spec.noise:
        return {"domain": np.array([TARGET] + [SOURCE] * len(spec.source) + [NOISE] * len(spec.noise))[raw.file]}
    return {}


def _orders(raw: Raw, spec: DatasetSpec, reader: ColumnReader) -> dict[str, Any]:
    """The groups and times that the splits must respect."""
    orders: dict[str, Any] = {}
    if spec.group:
        names = as_texts(raw.cells[raw.column(spec.group, "group")]).to_numpy(zero_copy_only=False)
        _refuse_gaps(raw, names == "", f"'{spec.group}' is empty, and every row needs its group")
        orders["groups"] = pd.factorize(names)[0]
        orders["group_column"] = spec.group
    if spec.time and not _time_column(raw, spec):
        orders["times"] = np.arange(len(raw.cells), dtype=float)
    elif spec.time:
        kind, orders["times"] = reader.read(raw.column(spec.time, "time"))
        if kind == "category":
            mend = option("dates", "%d/%m/%Y")
            raise InputError(f"{raw.name}: '{spec.time}' holds no numbers or dates. Give their form, as in {mend}.")
        _refuse_gaps(raw, np.isnan(orders["times"]), f"'{spec.time}' is empty, and every row needs its time")
    return orders


def _time_column(raw: Raw, spec: DatasetSpec) -> str | None:
    return None if spec.time == ROW_ORDER and ROW_ORDER not in raw.cells.column_names else spec.time


def _refuse_gaps(raw: Raw, gaps: np.ndarray, reason: str) -> None:
    if gaps.any():
        raise InputError(f"{raw.place(int(gaps.argmax()))}: {reason}. Fill it in, or remove the row.")


def _table(raw: Raw, spec: DatasetSpec, target: str, reader: ColumnReader) -> tuple[Features, Layout]:
    named = (*spec.drop, spec.group, _time_column(raw, spec))
    unused = {target, *(raw.column(name, "drop") for name in named if name)}
    if undeclared := [name for name in raw.unused if name not in unused]:
        raw.reading.append(f"left out {listing(map(repr, undeclared))}, which the header does not list as inputs")
    unused.update(raw.unused)
    names = [name for name in raw.cells.column_names if name not in unused]
    if not names:
        raise InputError(
            f"{raw.described} has no feature columns. If the columns were not told apart, give the separator, "
            f"as in {option('sep', ';')}."
        )
    X, layout = reader.features(names)
    raw.refuse_twins({target, *layout.features})
    return X, layout


def _matrix(raw: Raw, X: sparse.csr_matrix, spec: DatasetSpec) -> tuple[np.ndarray | sparse.csr_matrix, Layout]:
    if spec.drop:
        raise InputError(f"{raw.name} is sparse, and drop works on tables only. Remove it.")
    layout = Layout.of_numbers(raw.matrix_names)
    if not raw.matrix_names:
        indices, used = range(0 if 0 in X.indices else 1, X.shape[1]), np.unique(X.indices)  # LIBSVM counts from 1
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
