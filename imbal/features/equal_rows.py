"""Which rows are equal, and how many equal ones chance alone would give."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.features.text import Words

VALUES_HASHED_AT_ONCE = 50_000


def row_identities(X: Any) -> np.ndarray:
    """Give a number per row, which is equal for rows whose features are equal."""
    if isinstance(X, Words):
        X = X.counts
    if isinstance(X, pd.DataFrame):
        hashes = pd.util.hash_pandas_object(X, index=False)
    elif sparse.issparse(X):
        hashes = X @ np.random.default_rng(0).random(X.shape[1])
    else:
        factors = np.random.default_rng(0).integers(2**63, size=X.shape[1], dtype=np.uint64) | np.uint64(1)
        blocks = np.array_split(X, 1 + X.size // VALUES_HASHED_AT_ONCE)
        hashes = np.concatenate([pd.util.hash_array(block.ravel()).reshape(block.shape) @ factors for block in blocks])
    return pd.factorize(hashes, use_na_sentinel=False)[0]


def expected_if_independent(X: np.ndarray | pd.DataFrame | sparse.csr_matrix) -> np.ndarray:
    """For each row, how many rows would have all its values if the columns were independent.

    Of a sparse row, only the features that it has count. Many texts have the words of "Very good", and none a letter's.
    """
    rows = X.shape[0]
    if sparse.issparse(X):
        is_present = sparse.csr_matrix(X != 0, dtype=float)
        shares = np.maximum(is_present.getnnz(axis=0), 1) / rows
        return rows * np.exp(is_present @ np.log(shares))
    expected = np.full(rows, float(rows))
    for _, column in pd.DataFrame(X, copy=False).items():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        expected *= np.bincount(codes)[codes] / rows
    return expected


def expected_duplicates(columns: Sequence[np.ndarray], sizes: np.ndarray) -> np.ndarray:
    """For each different row, how many rows would equal it by chance. `sizes` says how often each stands in the table.

    Columns depend on each other, so this counts the other rows that agree with it on some columns, and takes only
    the remaining columns as independent. Of all such estimates, the highest is the cautious one.
    """
    all_columns = sum(_log_match_probabilities(codes, sizes) for codes in columns) + np.zeros(len(sizes))
    expected = (sizes.sum() - sizes) * np.exp(all_columns)
    coarsest_first = sorted(columns, key=np.max)
    for order in (coarsest_first, coarsest_first[::-1]):
        rows = np.arange(len(sizes))  # that some other row still agrees with
        so_far = np.zeros(len(sizes), np.int64)
        remaining_columns = all_columns
        for codes in order:
            so_far = pd.factorize(so_far * (int(codes.max()) + 1) + codes[rows])[0]
            agreeing = np.bincount(so_far, sizes[rows])[so_far] - sizes[rows]
            remaining_columns = remaining_columns - _log_match_probabilities(codes, sizes)[rows]
            expected[rows] = np.maximum(expected[rows], agreeing * np.exp(remaining_columns))
            has_others = agreeing > 0
            if not has_others.any():
                break
            rows = rows[has_others]
            so_far = so_far[has_others]
            remaining_columns = remaining_columns[has_others]
    return expected


def _log_match_probabilities(codes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each different row, the chance that another has its value. A value of its own counts as one of equal odds."""
    others = np.bincount(codes, sizes)[codes] - sizes
    chances = np.where(others > 0, others / np.maximum(sizes.sum() - sizes, 1), 1 / (codes.max() + 1))
    return np.log(chances)
