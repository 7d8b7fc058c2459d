"""Samplers that make rows between neighbours of one class: exact counts, and one search per fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import ClassVar

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from imbal.arrays.matrices import Matrix, rows_of, stacked, with_whole_categories
from imbal.arrays.row_weights import systematic_sample
from imbal.messages.notes import note
from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import Alpha, Count, Share
from imbal.methods.samplers.random import pick, shortfalls
from imbal.methods.samplers.sampler import Draw, Sampler

LARGEST_VALUE = 1e150  # whose square, in a distance, is still finite


class Synthesiser:
    """Makes rows between those of one class and their neighbours in it.

    If `adaptive` (ADASYN), a row's share of them follows the other classes among its neighbours.
    """

    def __init__(self, fold: Fold, rows: np.ndarray, k: int, adaptive: bool) -> None:
        size = len(rows)
        self._X = fold.X[rows]
        self.label = fold.y[rows[0]]
        if abs(self._X).max() > LARGEST_VALUE:
            raise ValueError(f"a feature is over {LARGEST_VALUE:g}, too large for distances. Add `scale: minmax`")
        if size <= k:
            note(f"k lowered from {k} to {size - 1}: the training fold has {size} minority rows")
        own = np.arange(size)
        self._neighbours = neighbours(self._X, own, min(k, size - 1)) if size > 1 else own[:, None]
        self._shares = _difficulty(fold, rows, k) if adaptive else np.ones(size)

    def make(self, number: int, rng: np.random.Generator) -> Matrix:
        starts = systematic_sample(self._shares, number, rng)
        ends = self._neighbours[starts, rng.integers(self._neighbours.shape[1], size=number)]
        return _between(rows_of(self._X, starts), rows_of(self._X, ends), rng.random(number))


class Synthesisers:
    """Holds one for each of the smaller classes. The smallest's is made at once, and the others' when needed."""

    def __init__(self, fold: Fold, k: int, adaptive: bool) -> None:
        self._fold = fold
        self._k = k
        self._adaptive = adaptive
        self._made = {0: Synthesiser(fold, fold.minority_rows, k, adaptive)}

    def added_to(self, rows: np.ndarray, numbers: Sequence[int], rng: np.random.Generator) -> Bag:
        """Make a bag of these rows, and of so many new ones for each of the smaller classes."""
        wanted = [(self._of(rank), number) for rank, number in enumerate(numbers) if number]
        if not wanted:
            return Bag(rows)
        new_X = stacked([synthesiser.make(number, rng) for synthesiser, number in wanted])
        new_y = np.concatenate([np.full(number, synthesiser.label) for synthesiser, number in wanted])
        return Bag(rows, with_whole_categories(new_X, self._fold.spans), new_y)

    def _of(self, rank: int) -> Synthesiser:
        if rank not in self._made:
            self._made[rank] = Synthesiser(self._fold, self._fold.class_rows[rank], self._k, self._adaptive)
        return self._made[rank]


def neighbours(X: Matrix, rows: np.ndarray, k: int) -> np.ndarray:
    """Find the k nearest other rows of each of `rows`."""
    found = NearestNeighbors(n_neighbors=k + 1).fit(X).kneighbors(X[rows], return_distance=False)
    itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")  # repeats may come before it
    return np.take_along_axis(found, itself_last, axis=1)[:, :k]


def _difficulty(fold: Fold, rows: np.ndarray, k: int) -> np.ndarray:
    """Count the rows of other classes among each row's k nearest."""
    key = ("difficulty", fold.y[rows[0]], k)  # the search is among all rows, so the next method gains by it
    if key not in fold.remembered:
        near = neighbours(fold.X, rows, min(k, len(fold) - 1))
        fold.remembered[key] = (fold.y[near] != fold.y[rows[0]]).sum(axis=1)
    if fold.remembered[key].any():
        return fold.remembered[key]
    note("ADASYN used uniform weights: no minority row has a majority neighbour")
    return np.ones(len(rows))


def _between(starts: Matrix, ends: Matrix, steps: np.ndarray) -> Matrix:
    if sparse.issparse(starts):
        return sparse.csr_matrix(starts + sparse.diags(steps) @ (ends - starts))
    ends -= starts
    ends *= steps[:, None]
    ends += starts
    return ends


def _drawn(alpha: Alpha, rng: np.random.Generator) -> float:
    return rng.uniform(*alpha) if isinstance(alpha, tuple) else alpha


@dataclass(frozen=True)
class Smote(Sampler):
    k: Count = 5
    ratio: Share | None = None
    alpha: Alpha | None = None
    adaptive: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.ratio is not None and self.alpha is not None:
            raise ValueError("ratio and alpha both say how many rows to make. Give one of them.")

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        synthesisers = Synthesisers(fold, self.k, self.adaptive)
        rows = fold.everything().rows
        while True:
            yield synthesisers.added_to(rows, self._numbers(fold, draw.rng), draw.rng)

    def _numbers(self, fold: Fold, rng: np.random.Generator) -> list[int]:
        if self.alpha is None:
            return shortfalls(fold, self.ratio or 1)
        alpha = _drawn(self.alpha, rng)
        return [round(alpha * len(rows)) for rows in fold.smaller_classes]


@dataclass(frozen=True)
class Adasyn(Smote):
    adaptive = True


@dataclass(frozen=True)
class AdasynThenUnder(Sampler):
    """Draws ARIRF's bags: a little ADASYN for the minority, and then every class at the minority's new size."""

    alpha: Alpha = 0.2
    k: Count = 5

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        synthesisers = Synthesisers(fold, self.k, adaptive=True)
        minority = len(fold.minority_rows)
        while True:
            wanted = minority + round(_drawn(self.alpha, draw.rng) * minority)
            if wanted > len(fold.majority_rows):
                note(f"alpha asks for more than the {len(fold.majority_rows)} majority rows, so all of them are used")
            kept = [pick(rows, min(wanted, len(rows)), draw.rng, replace=False) for rows in fold.larger_classes]
            numbers = [max(0, wanted - len(rows)) for rows in fold.smaller_classes]
            yield synthesisers.added_to(fold.with_minority(kept).rows, numbers, draw.rng)


@dataclass(frozen=True)
class SmoteBootstrap(Sampler):
    """Draws SMOTEBagging's bags: 10%, 20% … 100% of each smaller class is resampled, and SMOTE makes the rest."""

    k: Count = 5

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        synthesisers = Synthesisers(fold, self.k, adaptive=False)
        size = len(fold.majority_rows)
        for member in count():
            resampled = round(size * (member % 10 + 1) / 10)
            kept = [pick(fold.majority_rows, size, draw.rng)]
            kept += [pick(rows, resampled, draw.rng) for rows in fold.smaller_classes]
            yield synthesisers.added_to(np.concatenate(kept), [size - resampled] * (fold.n_classes - 1), draw.rng)
