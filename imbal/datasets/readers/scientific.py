"""The files of Stata, SAS, NumPy and MATLAB. Nothing in them is unpickled."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.datasets.dataset import numbered
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.archives import check_cells, check_zip, first_bytes
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.typed_tables import read_frame
from imbal.errors import InputError, listing

ARRAY_NAMES = [("X", "y"), ("X", "Y"), ("x", "y"), ("data", "label"), ("data", "labels"), ("data", "target")]
XPORT_START = b"HEADER RECORD"
XPORT_ZERO = 16.0**-65  # what pandas makes of a zero in SAS's transport format


def read_stata(path: Path, options: FileOptions) -> FileCells:
    with _read_by_library(path, "Stata"):
        frame = pd.read_stata(path)
    for name in frame.select_dtypes("category"):
        # Labels for only some values, such as "refused" for 99, make no categories of a column's numbers.
        if not all(isinstance(label, str) for label in frame[name].cat.categories):
            frame[name] = frame[name].astype(object)
    return read_frame(frame, str(path), may_be_empty=True, reading=["Stata"])


def read_sas(path: Path, options: FileOptions) -> FileCells:
    is_xport = first_bytes(path).startswith(XPORT_START)
    with _read_by_library(path, "SAS, in version 5 of its transport format" if is_xport else "SAS"):
        frame = pd.read_sas(path, format="xport" if is_xport else "sas7bdat")
    if is_xport:
        floats = frame.select_dtypes(float)
        frame[floats.columns] = floats.mask(floats == XPORT_ZERO, 0.0)
    return read_frame(frame, str(path), may_be_empty=True, encoding=options.encoding, reading=["SAS"])


def read_npz(path: Path, options: FileOptions) -> FileCells:
    check_zip(path)
    with np.load(path, allow_pickle=False) as arrays:
        return _read_arrays(arrays, path, options, "NumPy arrays")


def read_mat(path: Path, options: FileOptions) -> FileCells:
    from scipy.io import loadmat

    if first_bytes(path).startswith(b"MATLAB 7.3"):
        raise InputError(f"{path} is in MATLAB's format 7.3, which imbal does not read. Save it with -v7.")
    with _read_by_library(path, "MATLAB"), path.open("rb") as file:
        variables = loadmat(file)
    arrays = {name: array for name, array in variables.items() if not name.startswith("__")}
    return _read_arrays(arrays, path, options, "MATLAB arrays")


@contextmanager
def _read_by_library(path: Path, program: str) -> Iterator[None]:
    """Turn any failure into a message. These parsers meet a damaged file with errors of every kind."""
    try:
        yield
    except Exception as error:
        reason = str(error).rstrip(".")
        raise InputError(f"{path} cannot be read as a file of {program}: {reason}. Save it as CSV.") from error


def _read_arrays(arrays: Mapping[str, Any], path: Path, options: FileOptions, format_name: str) -> FileCells:
    """A matrix of features and, if they are there, its labels."""
    pairs = [pair for pair in ARRAY_NAMES if pair[0] in arrays]
    X = arrays[pairs[0][0]] if pairs else None
    if X is None or X.ndim != 2:
        raise InputError(f"{path} holds {listing(arrays)}. Save a matrix as X, and its labels as y.")
    if sparse.issparse(X):
        check_cells(path, *X.shape)
        X = X.toarray()
    frame = pd.DataFrame(X.astype(float) if X.dtype == bool else X, columns=numbered(X.shape[1]))
    label_names = [options.target, *(label_name for _, label_name in pairs)]
    target = next((name for name in label_names if name and name in arrays), None)
    if target:
        labels = _labels(arrays[target])
        if len(labels) != len(frame):
            raise InputError(
                f"{path} has {len(labels):,} labels in {target} for {len(frame):,} rows. Save a row and a label for "
                "each example."
            )
        frame[target] = labels
    return read_frame(
        frame, str(path), may_be_empty=True, class_column=target, headerless=not target, reading=[format_name]
    )


def _labels(array: Any) -> np.ndarray:
    labels = np.ravel(array.toarray() if sparse.issparse(array) else array)
    if labels.dtype == object:  # MATLAB's cell array, in which each label is an array
        return np.array([cell.item() if cell.size else None for cell in labels], object)
    return labels
