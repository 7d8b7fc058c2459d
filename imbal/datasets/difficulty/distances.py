"""A data set's rows as points, and the Euclidean distances between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.arrays.matrices import batches, without_empty_columns
from imbal.datasets.dataset import Dataset
from imbal.features import Words, take_rows
from imbal.features.tabular import FEW_CATEGORIES, columns_of
from imbal.features.text import TextEncoder

DENSE_SHARE = 0.05  # a feature that more of the rows have is multiplied faster as a dense one
MOST_VALUES_MADE_DENSE = 30_000_000
DISTANCES_AT_ONCE = 2**22
FEWEST_ROWS_AT_ONCE = 32  # with fewer, reading the other rows takes longer than multiplying them
TIE_BREAK = 1e-5  # the length of a coordinate that orders rows which are equally far away


@dataclass(frozen=True, eq=False)
class Points:
    """Rows in a random order, with their common features in `dense` and any others in `rare`."""

    dense: np.ndarray
    rare: sparse.csr_matrix

    @classmethod
    def of(cls, numbers: list[np.ndarray], others: sparse.csr_matrix) -> "Points":
        size = others.shape[0]
        rows_with = np.bincount(others.indices, minlength=others.shape[1])
        commonest = np.argsort(-rows_with, kind="stable")[: MOST_VALUES_MADE_DENSE // size]
        is_common = np.zeros(others.shape[1], bool)
        is_common[commonest] = rows_with[commonest] > DENSE_SHARE * size
        dense = np.column_stack([*numbers, others[:, is_common].toarray()])
        dense -= dense.mean(axis=0)  # or the products lose the digits of small distances
        return cls(dense, others[:, ~is_common])

    def __len__(self) -> int:
        return len(self.dense)

    def first(self, count: int) -> "Points":
        return Points(self.dense[:count], self.rare[:count])

    @cached_property
    def all_distances(self) -> np.ndarray:
        """The squared distance between each two rows, and infinity from a row to itself."""
        everything = np.arange(len(self))
        squares = self._ranking_distances(everything)
        squares += self._with_norms[:, -1:]
        return squares

    def neighbours(self, rows: np.ndarray, k: int) -> np.ndarray:
        """Find the k nearest other rows of each of `rows`, nearest first."""
        found = np.empty((len(rows), k), np.intp)
        for part in batches(len(rows), max(FEWEST_ROWS_AT_ONCE, DISTANCES_AT_ONCE // len(self))):
            is_known = "all_distances" in vars(self)
            distances = self.all_distances[rows[part]] if is_known else self._ranking_distances(rows[part])
            for place in range(k):  # for so few, this is faster than a partial sort
                found[part, place] = distances.argmin(axis=1)
                distances[np.arange(len(distances)), found[part, place]] = np.inf
        return found

    def _ranking_distances(self, rows: np.ndarray) -> np.ndarray:
        """Give the squared distances from these rows to all, less the squared length of the row itself."""
        asking = -2 * self._with_norms[rows]
        asking[:, -1] = 1
        distances = asking @ self._with_norms.T
        if self.rare.nnz:
            for part in batches(len(rows), DISTANCES_AT_ONCE // len(self)):
                distances[part] += (-2 * self.rare[rows[part]] @ self._rare_transposed).toarray()
        distances[np.arange(len(rows)), rows] = np.inf
        return distances

    @cached_property
    def _with_norms(self) -> np.ndarray:
        """The dense features, the tie-break and last each row's squared length, so that one product adds it in."""
        tie_break = np.linspace(0, TIE_BREAK, len(self))
        of_rare = np.asarray(self.rare.power(2).sum(axis=1)).ravel()
        norms = np.einsum("ij,ij->i", self.dense, self.dense) + of_rare + tie_break**2
        return np.column_stack([self.dense, tie_break, norms])

    @cached_property
    def _rare_transposed(self) -> sparse.csr_matrix:
        return self.rare.T.tocsr()


class Scalings:
    """Some rows of a data set under the two distances that the measures of difficulty are defined by.

    A gap counts as the column's median, or as a category of its own. A table's columns of free text do not count.
    A data set of texts has the word weights that learners get, under both.
    """

    def __init__(self, data: Dataset, rows: np.ndarray) -> None:
        self._y = data.y[rows]
        self._numbers: list[np.ndarray] = []  # from 0 to 1
        self._categories: list[np.ndarray] = []  # as codes from 0
        self._sparse = sparse.csr_matrix((len(rows), 0))
        self._are_words = isinstance(data.X, Words)
        X = take_rows(data.X, rows)
        if isinstance(X, Words):
            self._sparse = TextEncoder.fitted(X, data.weights).transform(X).astype(float)
        elif sparse.issparse(X):
            self._sparse = _sparse_from_0_to_1(without_empty_columns(X))
        else:
            for place, column in enumerate(columns_of(X)):
                if place not in data.schema.roles.texts:
                    self._add(column)

    def _add(self, column: np.ndarray | pd.Categorical) -> None:
        if isinstance(column, pd.Categorical):
            codes = pd.factorize(column.codes)[0]
            self._categories += [codes] if codes.any() else []
            return
        least = np.fmin.reduce(column)
        most = np.fmax.reduce(column)
        if least < most:
            filled = np.where(np.isnan(column), np.nanmedian(column), column)
            self._numbers.append((filled - least) / (most - least))

    @property
    def has_features(self) -> bool:
        return bool(self._numbers or self._categories or self._sparse.nnz)

    @cached_property
    def from_0_to_1(self) -> Points:
        """Each number runs from 0 to 1, and two categories are 1 apart."""
        return Points.of(self._numbers, self._with_one_hot(self._sparse, self._categories))

    @cached_property
    def hvdm(self) -> Points:
        """Wilson and Martinez's: numbers in units of four sd, and categories as the shares of the classes in them.

        Of many categories, those shares would give away a row's own class, so any two are 1 apart.
        """
        if self._are_words:
            return self.from_0_to_1
        numbers = [values / (4 * values.std()) for values in self._numbers]
        for codes in self._categories:
            if codes.max() < FEW_CATEGORIES:
                class_shares = pd.crosstab(codes, self._y, normalize="index").to_numpy()
                numbers.append(class_shares[codes])
        of_many = [codes for codes in self._categories if codes.max() >= FEW_CATEGORIES]
        means = self._sparse.mean(axis=0).A1
        variances = self._sparse.power(2).mean(axis=0).A1 - means**2
        scaled = _divided(self._sparse, 4 * np.sqrt(variances.clip(min=0)))
        return Points.of(numbers, self._with_one_hot(scaled, of_many))

    @staticmethod
    def _with_one_hot(features: sparse.csr_matrix, categories: list[np.ndarray]) -> sparse.csr_matrix:
        size = features.shape[0]
        values = np.full(size, np.sqrt(0.5))  # two categories differ in two features
        blocks = [sparse.csr_matrix((values, codes, np.arange(size + 1))) for codes in categories]
        return sparse.hstack([features, *blocks], "csr") if blocks else features


def _sparse_from_0_to_1(X: sparse.csr_matrix) -> sparse.csr_matrix:
    """Give each feature a range of 1. It is not shifted, which changes no distance."""
    return _divided(X, (X.max(axis=0) - X.min(axis=0)).toarray().ravel())


def _divided(X: sparse.csr_matrix, units: np.ndarray) -> sparse.csr_matrix:
    """Divide each feature by its unit. One without a unit is constant, and becomes 0."""
    factors = np.divide(1, units, out=np.zeros(len(units)), where=units > 0)
    return sparse.csr_matrix((X.data * factors[X.indices], X.indices, X.indptr), X.shape)
