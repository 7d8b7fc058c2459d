"""A data set's rows as points, and the Euclidean distances between them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.arrays.matrices import batches, without_empty_columns
from imbal.datasets.dataset import Dataset
from imbal.features import Words, take_rows
from imbal.features.tabular import FEW_CATEGORIES, columns_of
from imbal.features.text import TextEncoder

DENSE_SHARE = 0.1  # a feature that more of the rows have is multiplied faster as a dense one
MOST_VALUES_MADE_DENSE = 30_000_000
DISTANCES_AT_ONCE = 2**22
MOST_DISTANCES_AT_ONCE = 2**25
USUAL_ROWS_AT_ONCE = 32  # with fewer, reading the other rows takes longer than multiplying them
TIE_BREAK = 1e-5  # the range of a random coordinate, which orders rows that are equally far away


class Points:
    """Rows with their common features in a dense array, and any others in the sparse `rare`."""

    def __init__(self, extended: np.ndarray, rare: sparse.csr_matrix) -> None:
        self._extended = extended  # after the features, the tie-break and the squared length: one product then does all
        self._all_distances: np.ndarray | None = None
        self.dense = extended[:, :-2]
        self.rare = rare

    @classmethod
    def of(cls, numbers: Sequence[np.ndarray], units: Sequence[float], others: sparse.csr_matrix) -> "Points":
        """Join columns of numbers, each divided by its unit, with sparse features."""
        size = others.shape[0]
        rows_with = np.bincount(others.indices, minlength=others.shape[1])
        commonest = np.argsort(-rows_with, kind="stable")[: MOST_VALUES_MADE_DENSE // size]
        is_common = np.zeros(others.shape[1], bool)
        is_common[commonest] = rows_with[commonest] > DENSE_SHARE * size
        rare = others[:, ~is_common]

        extended = np.empty((size, len(numbers) + is_common.sum() + 2), order="F")
        for place, (values, unit) in enumerate(zip(numbers, units, strict=True)):
            extended[:, place] = values / unit
        extended[:, len(numbers) : -2] = others[:, is_common].toarray()
        extended[:, -2] = TIE_BREAK * np.random.default_rng(1).random(size)
        coordinates = extended[:, :-1]
        coordinates -= coordinates.mean(axis=0)  # or the products lose the digits of small distances
        extended[:, -1] = np.einsum("ij,ij->i", coordinates, coordinates) + rare.power(2).sum(axis=1).A1
        return cls(extended, rare)

    def __len__(self) -> int:
        return len(self._extended)

    def first(self, count: int) -> "Points":
        return Points(self._extended[:count], self.rare[:count])

    def all_distances(self) -> np.ndarray:
        """Give the squared distance between each two rows, and infinity from a row to itself. They are kept."""
        if self._all_distances is None:
            self._all_distances = self._ranking_distances(np.arange(len(self)))
            self._all_distances += self._extended[:, -1:]
        return self._all_distances

    def neighbours(self, rows: np.ndarray, k: int) -> np.ndarray:
        """Find the k nearest other rows of each of `rows`, nearest first."""
        found = np.empty((len(rows), k), np.intp)
        at_once = max(DISTANCES_AT_ONCE // len(self), min(USUAL_ROWS_AT_ONCE, MOST_DISTANCES_AT_ONCE // len(self)))
        known = self._all_distances
        for part in batches(len(rows), at_once):
            distances = self._ranking_distances(rows[part]) if known is None else known[rows[part]]
            for place in range(k):  # for so few, this is faster than a partial sort
                found[part, place] = distances.argmin(axis=1)
                distances[np.arange(len(distances)), found[part, place]] = np.inf
        return found

    def _ranking_distances(self, rows: np.ndarray) -> np.ndarray:
        """Give the squared distances from these rows to all, less the squared length of the row itself."""
        asking = -2 * self._extended[rows]
        asking[:, -1] = 1
        distances = asking @ self._extended.T
        if self.rare.nnz:
            for part in batches(len(rows), DISTANCES_AT_ONCE // len(self)):
                distances[part] += (-2 * self.rare[rows[part]] @ self._rare_transposed).toarray()
        distances[np.arange(len(rows)), rows] = np.inf
        return distances

    @cached_property
    def _rare_transposed(self) -> sparse.csr_matrix:
        return self.rare.T.tocsr()


class Scalings:
    """Some rows of a data set under the two scalings that the measures of difficulty are defined by.

    A gap counts as the column's median, or as a category of its own. A table's columns of free text do not count.
    A data set of texts has the word weights that learners get.
    """

    def __init__(self, data: Dataset, rows: np.ndarray) -> None:
        self._y = data.y[rows]
        self._numbers: list[np.ndarray] = []  # from 0 to 1
        self._categories: list[np.ndarray] = []  # as codes from 0
        self._sparse = sparse.csr_matrix((len(rows), 0))
        self.are_alike = isinstance(data.X, Words)  # whether the two scalings are the same
        if isinstance(data.X, Words):
            words = take_rows(data.X, rows)
            self._sparse = TextEncoder.fitted(words, data.weights).transform(words).astype(float)
        elif sparse.issparse(data.X):
            self._sparse = _sparse_from_0_to_1(without_empty_columns(data.X[rows]))
        else:
            for place, column in enumerate(columns_of(data.X)):
                if place not in data.schema.roles.texts:
                    self._add(column[rows])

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

    def from_0_to_1(self) -> Points:
        """Each number runs from 0 to 1, and two categories are 1 apart."""
        return Points.of(self._numbers, [1] * len(self._numbers), self._with_one_hot(self._sparse, self._categories))

    def hvdm(self) -> Points:
        """Wilson and Martinez's: numbers in units of four sd, and categories as the shares of the classes in them.

        Of many categories, those shares would give away a row's own class, so any two are 1 apart.
        """
        class_shares = [
            of_class[codes]
            for codes in self._categories
            if codes.max() < FEW_CATEGORIES
            for of_class in pd.crosstab(codes, self._y, normalize="index").to_numpy().T
        ]
        units = [4 * values.std() for values in self._numbers] + [1] * len(class_shares)
        of_many = [codes for codes in self._categories if codes.max() >= FEW_CATEGORIES]
        variances = self._sparse.power(2).mean(axis=0).A1 - self._sparse.mean(axis=0).A1 ** 2
        scaled = _divided(self._sparse, 4 * np.sqrt(variances.clip(min=0)))
        return Points.of(self._numbers + class_shares, units, self._with_one_hot(scaled, of_many))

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
