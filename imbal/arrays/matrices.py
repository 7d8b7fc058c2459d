"""Rows × features, dense or sparse."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.csr_matrix
ROWS_AT_ONCE = 100_000


class Span(NamedTuple):
    """The features that one column of a table became: a number, or one for each of its categories."""

    name: str
    features: range
    is_category: bool
    is_flag: bool = False  # of the gaps in another column
    flagged: int | None = None  # the feature of that column
    is_derived: bool = False
    has_curve: bool = True  # whether an additive model may use it
    is_target_encoding: bool = False


def with_whole_categories(X: Matrix, spans: Sequence[Span]) -> Matrix:
    """Give rows that lie between categories the one that they have most of. One without a feature has what is left."""
    blocks = [slice(span.features.start, span.features.stop) for span in spans if span.is_category and span.features]
    if not blocks:
        return X
    whole = np.array(dense(X), float)
    for block in blocks:
        shares = whole[:, block]
        chosen = np.column_stack([shares, 1 - shares.sum(axis=1)]).argmax(axis=1)
        whole[:, block] = chosen[:, None] == np.arange(shares.shape[1])
    return whole


def batches(rows: int, at_once: int) -> list[slice]:
    """Slices that cover so many rows. Each has at least one."""
    step = max(1, at_once)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def some_of(rows: int, most: int, seed: int = 0) -> np.ndarray:
    """The numbers of at most so many rows, in order. They are drawn at random, as every tenth may follow a pattern."""
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def are_whole(values: np.ndarray) -> bool:
    """Whether all but the gaps are whole numbers. Most columns show within a few rows that they are not."""
    return not any((part > np.floor(part)).any() for part in (values[:1000], values))


def as_matrix(X: np.ndarray | sparse.sparray | sparse.spmatrix) -> Matrix:
    return X if isinstance(X, np.ndarray) else sparse.csr_matrix(X)


def without_empty_columns(X: sparse.csr_matrix) -> sparse.csr_matrix:
    """Many routines spend as much on an empty column as on any other."""
    used, columns = np.unique(X.indices, return_inverse=True)
    return sparse.csr_matrix((X.data, columns, X.indptr), (X.shape[0], max(1, len(used))))


def dense(X: Matrix) -> np.ndarray:
    return X if isinstance(X, np.ndarray) else X.toarray()


def rows_of(X: Matrix, rows: np.ndarray) -> Matrix:
    """`X[rows]`, which NumPy is slow at where rows are short."""
    return X.take(rows, axis=0) if isinstance(X, np.ndarray) else X[rows]


def stacked(parts: list[Matrix]) -> Matrix:
    """The rows of each part, below those of the one before."""
    if len(parts) == 1:
        return parts[0]
    return sparse.vstack(parts, "csr") if any(map(sparse.issparse, parts)) else np.vstack(parts)


def mean_and_spread(X: np.ndarray, weights: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, which is 1 for a constant column."""
    from sklearn.preprocessing import StandardScaler

    size = np.maximum(X.max(axis=0), -X.min(axis=0))
    unit = np.where(size > 1e100, size, 1)  # squares of larger numbers would overflow
    scaler = StandardScaler()
    for rows in batches(len(X), ROWS_AT_ONCE):  # all at once, it would hold two more copies
        scaler.partial_fit(X[rows] / unit, sample_weight=None if weights is None else weights[rows])
    return scaler.mean_ * unit, scaler.scale_ * unit
