"""A sketch of the training rows, by which a model can tell that a file holds many of them, though not which."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.features import Words
from imbal.features.tabular import columns_of

ROWS_PER_SUM = 10  # so that one row moves its sum by a third of what chance does
MOST_SUMS = 16_384
STANDARD_ERRORS = 4  # by which an overlap must exceed chance
LEAST_SHARE = 0.02
FACTOR = np.uint64(1_000_003)


@dataclass(frozen=True)
class CountSketch:
    """A count sketch (Charikar, Chen and Farach-Colton, 2002). By its hash, each row adds 1 or -1 to one of the sums.

    Rows that have a copy are left out, since new rows may well be like them.
    """

    sums: np.ndarray
    by_chance: float  # the share of new rows that would equal one of the others, after Good and Turing
    whole: str  # a hash of all rows together, in any order

    @classmethod
    def of(cls, hashes: np.ndarray) -> "CountSketch":
        different, copies = np.unique(hashes, return_counts=True)
        single = different[copies == 1]
        size = min(MOST_SUMS, len(single) // ROWS_PER_SUM)
        return cls(_sums(single, size), float(2 * (copies == 2).sum() / len(hashes)), _of_all(hashes))

    def share_seen(self, hashes: np.ndarray) -> float:
        """Estimate the share of these rows that were trained on. It is 0 unless that is beyond chance."""
        if _of_all(hashes) == self.whole:
            return 1.0
        if not self.sums.any():
            return 0.0
        sums = _sums(np.unique(hashes), len(self.sums))
        overlap = float(sums @ self.sums)
        error = math.sqrt(float(sums**2 @ np.full(len(sums), np.mean(self.sums**2))))
        expected = 2 * self.by_chance * len(hashes)  # with room to spare
        if overlap - STANDARD_ERRORS * error <= expected or overlap < LEAST_SHARE * len(hashes):
            return 0.0
        return min(1.0, overlap / len(hashes))


def row_hashes(X: Any) -> np.ndarray:
    """Give a number per row that depends on its values alone, and not on the other rows or the file's format."""
    if isinstance(X, Words):
        return _of_sparse_rows(X.counts, pd.util.hash_array(X.words.astype(object), categorize=False))
    if sparse.issparse(X):
        return _of_sparse_rows(sparse.csr_matrix(X), pd.util.hash_array(np.arange(X.shape[1])))
    columns = columns_of(X)
    hashes = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        if isinstance(column, pd.Categorical):
            names = np.array([*column.categories, ""], object)
            hashes = hashes * FACTOR + pd.util.hash_array(names, categorize=False)[column.codes]
        else:
            hashes = hashes * FACTOR + _of_numbers(column)
    return pd.util.hash_array(hashes)


def _of_numbers(values: np.ndarray) -> np.ndarray:
    """Hash numbers in single precision, as a file may have lost their last digits."""
    with np.errstate(over="ignore"):
        rounded = np.where(np.isnan(values), -np.inf, values + 0.0).astype(np.float32)  # -0.0 becomes 0.0
    return pd.util.hash_array(rounded)


def _of_sparse_rows(X: sparse.csr_matrix, of_features: np.ndarray) -> np.ndarray:
    terms = pd.util.hash_array(of_features[X.indices] + _of_numbers(X.data)) * (X.data != 0)
    totals = np.append(np.uint64(0), np.cumsum(terms, dtype=np.uint64))
    return pd.util.hash_array(totals[X.indptr[1:]] - totals[X.indptr[:-1]])


def _sums(hashes: np.ndarray, size: int) -> np.ndarray:
    if not size:
        return np.zeros(0, np.int64)
    signs = np.where(hashes >> np.uint64(63), 1, -1)
    return np.bincount((hashes % np.uint64(size)).astype(np.intp), signs, size).astype(np.int64)


def _of_all(hashes: np.ndarray) -> str:
    """Keep 24 bits. They tell one file from another, and are too few to single out a guess at an unknown row."""
    return f"{int(hashes.sum(dtype=np.uint64)) >> 40:06x}"
