"""A training fold, and the bags that samplers draw from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

if TYPE_CHECKING:
    from imbal.trees.ranked import RankedFold

Matrix = Any  # a float array or a CSR matrix
SYNTHETIC = -1  # the group of rows that a sampler made up


class Bag(NamedTuple):
    """Row numbers into a fold, which may repeat, and any synthetic rows."""

    rows: np.ndarray
    new_X: Matrix = None
    new_y: np.ndarray | None = None

    @property
    def added(self) -> int:
        return 0 if self.new_y is None else len(self.new_y)

    def carry(self, values: np.ndarray, for_new_rows: Any) -> np.ndarray:
        """From a value per row of the fold to a value per row of the bag."""
        return np.concatenate([values[self.rows], np.full(self.added, for_new_rows, values.dtype)])

    def labels(self, y: np.ndarray) -> np.ndarray:
        return y[self.rows] if self.new_y is None else np.concatenate([y[self.rows], self.new_y])


@dataclass(frozen=True, eq=False)
class Fold:
    """Validated training rows with labels 0 and 1. What is derived from them is computed once."""

    X: Matrix
    y: np.ndarray
    weights: np.ndarray | None = None
    source: np.ndarray | None = None  # in transfer learning, the rows that are not of the target domain
    groups: np.ndarray | None = None  # rows that belong together, as copies of one row do
    sampled_from_minority: int | None = None

    def __len__(self) -> int:
        return len(self.y)

    @property
    def is_sparse(self) -> bool:
        return sparse.issparse(self.X)

    @cached_property
    def minority(self) -> int:
        return int(2 * self.y.sum() <= len(self))

    @property
    def rare_class(self) -> int:
        """The minority before any sampling, which may have evened the classes or turned them round."""
        return self.minority if self.sampled_from_minority is None else self.sampled_from_minority

    @cached_property
    def minority_rows(self) -> np.ndarray:
        return np.flatnonzero(self.y == self.minority)

    @cached_property
    def majority_rows(self) -> np.ndarray:
        return np.flatnonzero(self.y != self.minority)

    @property
    def ratio(self) -> float:
        return len(self.majority_rows) / len(self.minority_rows)

    @property
    def rounded_ratio(self) -> int:
        return int(self.ratio + 0.5)

    def parts(self, odd: bool) -> int:
        """The ratio as the nearest whole number, or as the nearest odd one, which leaves no vote tied."""
        return 2 * int(self.ratio / 2) + 1 if odd else self.rounded_ratio

    @property
    def in_source(self) -> np.ndarray:
        return np.zeros(len(self), bool) if self.source is None else self.source

    @cached_property
    def ranked(self) -> "RankedFold":
        from imbal.trees.ranked import RankedFold  # loads the kernels

        return RankedFold(self.X, self.y)

    def everything(self) -> Bag:
        return Bag(np.arange(len(self)))

    def with_minority(self, majority_rows: np.ndarray) -> Bag:
        return Bag(np.concatenate([self.minority_rows, majority_rows]))

    def weighted(self, weights: np.ndarray | None) -> "Fold":
        return replace(self, weights=weights)

    def take(self, rows: np.ndarray) -> "Fold":
        """A part, which unlike a sample has its own rare class: the target's is not that of the pooled rows."""
        return replace(self.of(Bag(rows)), sampled_from_minority=self.sampled_from_minority)

    def of(self, bag: Bag) -> "Fold":
        """A copy of the bag's rows, for learners that cannot work from row numbers."""
        X = self.X[bag.rows]
        if bag.added:
            X = sparse.vstack([X, bag.new_X], "csr") if self.is_sparse else np.vstack([X, bag.new_X])
        groups = bag.rows if self.groups is None else self.groups[bag.rows]
        return Fold(
            X,
            bag.labels(self.y),
            None if self.weights is None else bag.carry(self.weights, 1),
            None if self.source is None else bag.carry(self.source, False),
            np.concatenate([groups, np.full(bag.added, SYNTHETIC)]),
            self.rare_class,
        )
