"""Chains of coalitions, from which Shapley values are sampled.

A chain starts at a row. Each of its steps puts a reference value in the place of one more player: a column of a table,
or a stored value of a sparse row. The rows on the way are the chain's points. They are written out only for a
predictor that knows no shorter way to score them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy import sparse

from imbal.arrays.matrices import Matrix, batches

VALUES_WRITTEN_OUT = 2**20  # at once
Function: TypeAlias = Callable[[Matrix], np.ndarray]  # from rows to rows × outputs


@dataclass(frozen=True)
class DenseChain:
    """One chain for each of some dense rows. All take the players in the same order, and change the same features.

    A change gives one feature a new value from one step on. The changes are sorted by feature, and then by step.
    The points are all rows as they are, then all rows after the first step, and so on.
    """

    order: np.ndarray  # the player of each step. The steps count from 1
    values: np.ndarray  # slots × rows: a slot for each feature, and then one for each change
    features: np.ndarray  # of each change
    steps: np.ndarray  # of each change

    @property
    def rows(self) -> int:
        return self.values.shape[1]

    @property
    def width(self) -> int:
        return len(self.values) - len(self.features)

    @property
    def points_per_row(self) -> int:
        return len(self.order) + 1

    @property
    def shape(self) -> tuple[int, int]:
        return self.points_per_row * self.rows, self.width

    def slots_at(self, features: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """Find the slots that hold these features' values after these steps."""
        keys = self.features * self.points_per_row + self.steps
        last_changes = keys.searchsorted(features * self.points_per_row + steps, "right") - 1
        has_changed = np.append(self.features, -1)[last_changes] == features
        return np.where(has_changed, self.width + last_changes, features)

    def subset(self, used: np.ndarray) -> "DenseChain":
        """Keep the features of a mask."""
        kept = used[self.features]
        features = (used.cumsum() - 1)[self.features[kept]]
        return replace(self, values=self.values[np.append(used, kept)], features=features, steps=self.steps[kept])

    def weighted_sums(self, weights: np.ndarray) -> np.ndarray:
        """Give `points @ weights.T`."""
        moves = self._moves
        places = (self.steps, np.arange(len(self.steps)))
        shape = (self.points_per_row, len(self.steps))
        sums = np.stack([sparse.csr_matrix((each[self.features], places), shape) @ moves for each in weights], axis=-1)
        sums[0] = self.values[: self.width].T @ weights.T
        return sums.cumsum(axis=0).reshape(self.shape[0], -1)

    def applied(self, function: Function) -> np.ndarray:
        """Write the points out for a function. One that equals the point before it takes that one's result."""
        is_new = np.zeros((self.points_per_row, self.rows), bool)
        is_new[0] = True
        np.logical_or.at(is_new, self.steps, self._moves != 0)
        results = np.concatenate([function(points) for points in self._written_out(is_new)])
        numbers = np.where(is_new, is_new.cumsum().reshape(is_new.shape) - 1, 0)
        return results[np.maximum.accumulate(numbers, axis=0).ravel()]

    def _written_out(self, is_wanted: np.ndarray) -> Iterator[np.ndarray]:
        by_row = np.ascontiguousarray(self.values.T)
        features = np.arange(self.width)
        steps = np.flatnonzero(is_wanted.any(axis=1))
        for batch in batches(len(steps), VALUES_WRITTEN_OUT // (self.rows * self.width)):
            points = [by_row[is_wanted[step]].take(self.slots_at(features, step), axis=1) for step in steps[batch]]
            yield np.vstack(points)

    @cached_property
    def _moves(self) -> np.ndarray:
        """Changes × rows: how far each moves its feature."""
        return self.values[self.width :] - self.values[self.slots_at(self.features, self.steps - 1)]

    def at_start(self, results: np.ndarray) -> np.ndarray:
        """Pick from the points' results those of the rows as they are."""
        return results[: self.rows]

    def contributions(self, results: np.ndarray) -> np.ndarray:
        """Give players × rows × outputs: by how much the result falls at each player's step."""
        by_step = results.reshape(self.points_per_row, self.rows, -1)
        return (by_step[:-1] - by_step[1:])[self.order.argsort()]


@dataclass(frozen=True)
class SparseChain:
    """One chain for each sparse row, whose steps take its stored values away, down to an empty row.

    The points are the first row's, then the second's, and so on.
    """

    X: sparse.csr_matrix
    ranks: np.ndarray  # of the features. Each row loses its values in this order

    @property
    def shape(self) -> tuple[int, int]:
        return self.X.nnz + self.X.shape[0], self.X.shape[1]

    def weighted_sums(self, weights: np.ndarray) -> np.ndarray:
        """Give `points @ weights.T`."""
        products = (self.X.data * weights[:, self.X.indices]).T[self._order]
        before = np.vstack([np.zeros(len(weights)), products.cumsum(axis=0)])
        starts, stops = self._spans
        return before[stops] - before[starts]

    def applied(self, function: Function) -> np.ndarray:
        """Write the points out for a function."""
        starts, stops = self._spans
        batch_numbers = np.cumsum(stops - starts) // VALUES_WRITTEN_OUT
        parts = np.split(np.arange(len(starts)), np.flatnonzero(np.diff(batch_numbers)) + 1)
        return np.concatenate([function(self._written_out(starts[part], stops[part])) for part in parts])

    def _written_out(self, starts: np.ndarray, stops: np.ndarray) -> sparse.csr_matrix:
        sizes = stops - starts
        indptr = np.append(0, sizes.cumsum())
        stored = self._order[np.arange(indptr[-1]) + (starts - indptr[:-1]).repeat(sizes)]
        return sparse.csr_matrix((self.X.data[stored], self.X.indices[stored], indptr), (len(sizes), self.X.shape[1]))

    @cached_property
    def _row_of_value(self) -> np.ndarray:
        return np.arange(self.X.shape[0]).repeat(np.diff(self.X.indptr))

    @cached_property
    def _order(self) -> np.ndarray:
        """The stored values, row by row, in the order in which they go."""
        return np.lexsort([self.ranks[self.X.indices], self._row_of_value])

    @cached_property
    def _spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Where the values that each point still has start and stop in that order."""
        row_of_point = np.arange(self.X.shape[0]).repeat(np.diff(self.X.indptr) + 1)
        return np.arange(len(row_of_point)) - row_of_point, self.X.indptr[row_of_point + 1]

    def at_start(self, results: np.ndarray) -> np.ndarray:
        """Pick from the points' results those of the rows as they are."""
        return results[self.X.indptr[:-1] + np.arange(self.X.shape[0])]

    def contributions(self, results: np.ndarray) -> np.ndarray:
        """Give stored values × outputs: by how much the result falls at each one's step."""
        points = np.arange(self.X.nnz) + self._row_of_value
        falls = np.empty((self.X.nnz, results.shape[1]))
        falls[self._order] = results[points] - results[points + 1]
        return falls


Chain: TypeAlias = DenseChain | SparseChain
