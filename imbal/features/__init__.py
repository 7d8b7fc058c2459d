"""From a data set's rows to a matrix of floats. An encoder is plain data, fitted on the training fold alone."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.features.tabular import Impute, Scale, TableEncoder
from imbal.features.text import TextEncoder, Weights, Words

__all__ = ["Encoder", "Impute", "Rows", "Scale", "Weights", "Words", "take_rows"]

Rows: TypeAlias = Any  # a float array, a CSR matrix, a frame of floats and categories, or Words


@dataclass(frozen=True)
class SparseEncoder:
    """Sparse numbers stay as they are. A missing value becomes what an absent one is: 0."""

    def transform(self, X: sparse.csr_matrix) -> sparse.csr_matrix:
        X = sparse.csr_matrix(X)
        return sparse.csr_matrix((np.nan_to_num(X.data), X.indices, X.indptr), X.shape)


Encoder: TypeAlias = TableEncoder | TextEncoder | SparseEncoder


def take_rows(X: Rows, rows: np.ndarray | slice) -> Rows:
    return X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]
