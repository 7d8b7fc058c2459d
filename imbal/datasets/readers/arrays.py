"""The arrays of NumPy and MATLAB. Nothing in them is unpickled."""

from collections.abc import Mapping
from typing import IO, Any

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.datasets.dataset import numbered
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.limits import check_cells, check_zip
from imbal.datasets.readers.typed_tables import read_frame
from imbal.errors import InputError, listing

ARRAY_NAMES = [("X", "y"), ("X", "Y"), ("x", "y"), ("data", "label"), ("data", "labels"), ("data", "target")]


def read_npz(name: str, file: IO[bytes], options: FileOptions) -> FileCells:
    check_zip(name, file)
    with np.load(file, allow_pickle=False) as arrays:
        return _read_arrays(arrays, name, options, "NumPy arrays")


def read_mat(name: str, file: IO[bytes], options: FileOptions) -> FileCells:
    from scipy.io import loadmat

    if file.read(10) == b"MATLAB 7.3":
        raise InputError(f"{name} is in MATLAB's format 7.3, which imbal does not read. Save it with -v7.")
    try:
        variables = loadmat(file)
    except Exception as error:  # the parser meets a damaged file with errors of every kind
        reason = str(error).rstrip(".")
        raise InputError(f"{name} cannot be read as a file of MATLAB: {reason}. Save it as CSV.") from error
    arrays = {key: array for key, array in variables.items() if not key.startswith("__")}
    return _read_arrays(arrays, name, options, "MATLAB arrays")


def _read_arrays(arrays: Mapping[str, Any], name: str, options: FileOptions, format_name: str) -> FileCells:
    """A matrix of features and, if they are there, its labels."""
    pairs = [pair for pair in ARRAY_NAMES if pair[0] in arrays]
    X = arrays[pairs[0][0]] if pairs else None
    if X is None or X.ndim != 2:
        raise InputError(f"{name} holds {listing(arrays)}. Save a matrix as X, and its labels as y.")
    if sparse.issparse(X):
        check_cells(name, *X.shape)
        X = X.toarray()
    frame = pd.DataFrame(X.astype(float) if X.dtype == bool else X, columns=numbered(X.shape[1]))
    label_names = [options.target, *(label_name for _, label_name in pairs)]
    target = next((key for key in label_names if key and key in arrays), None)
    if target:
        labels = _labels(arrays[target])
        if len(labels) != len(frame):
            raise InputError(
                f"{name} has {len(labels):,} labels in {target} for {len(frame):,} rows. Save a row and a label for "
                "each example."
            )
        frame[target] = labels
    return read_frame(frame, name, class_column=target, headerless=not target, reading=[format_name])


def _labels(array: Any) -> np.ndarray:
    labels = np.ravel(array.toarray() if sparse.issparse(array) else array)
    if labels.dtype == object:  # MATLAB's cell array, in which each label is an array
        return np.array([cell.item() if cell.size else None for cell in labels], object)
    return labels
