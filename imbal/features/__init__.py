"""From a data set's rows to a matrix of floats. An encoder is fitted on the training fold alone."""

from typing import Any, Protocol, Self

import numpy as np
from scipy import sparse

from imbal.features.tabular import TableEncoder
from imbal.features.text import TextEncoder, Weights, Words

__all__ = ["Encoder", "Weights", "Words", "encoder_for", "take_rows"]


class Encoder(Protocol):
    def fit(self, X: Any) -> Self: ...

    def transform(self, X: Any) -> Any: ...


class SparseEncoder:
    """Sparse numbers stay as they are. A missing value becomes what an absent one is: 0."""

    def fit(self, X: sparse.csr_matrix) -> Self:
        return self

    def transform(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        X = sparse.csr_matrix(X)
        return sparse.csr_matrix((np.nan_to_num(X.data), X.indices, X.indptr), X.shape)


def encoder_for(X: Any, weights: Weights) -> Encoder:
    if isinstance(X, Words):
        return TextEncoder(weights)
    return SparseEncoder() if sparse.issparse(X) else TableEncoder()


def take_rows(X: Any, rows: np.ndarray) -> Any:
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]
