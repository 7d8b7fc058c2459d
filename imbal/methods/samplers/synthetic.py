"""Samplers that make minority rows between neighbours: exact counts, and one search per fold."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from imbal.methods.base import note
from imbal.methods.fold import Bag, Fold, Matrix
from imbal.methods.parameters import Alpha, Count, Share
from imbal.methods.samplers.base import Draw, Sampler
from imbal.methods.samplers.random import pick, shortfall


class Synthesiser:
    """Makes rows between minority rows and their minority neighbours.

    If `adaptive` (ADASYN), a row's share of them follows the majority among its neighbours.
    """

    def __init__(self, fold: Fold, k: int, adaptive: bool) -> None:
        self._X = fold.X[fold.minority_rows]
        self._label = fold.minority
        size = len(fold.minority_rows)
        if size <= k:
            note(f"k lowered from {k} to {size - 1}: the training fold has {size} minority rows")
        own = np.arange(size)
        self._neighbours = _neighbours(self._X, own, min(k, size - 1)) if size > 1 else own[:, None]
        weights = _difficulty(fold, k) if adaptive else np.ones(size)
        self._cumulative = np.cumsum(weights) / weights.sum()

    def added_to(self, rows: np.ndarray, number: int, rng: np.random.Generator) -> Bag:
        if not number:
            return Bag(rows)
        # Evenly spaced marks give each row its quota, rounded up or down at random, and an exact total.
        marks = (rng.random() + np.arange(number)) / number
        starts = np.searchsorted(self._cumulative[:-1], marks, side="right")
        ends = self._neighbours[starts, rng.integers(self._neighbours.shape[1], size=number)]
        new_X = _between(self._X[starts], self._X[ends], rng.random(number))
        return Bag(rows, new_X, np.full(number, self._label))


def _neighbours(X: Matrix, rows: np.ndarray, k: int) -> np.ndarray:
    """The k nearest other rows of each of `rows`."""
    found = NearestNeighbors(n_neighbors=k + 1).fit(X).kneighbors(X[rows], return_distance=False)
    itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")  # repeats may come before it
    return np.take_along_axis(found, itself_last, axis=1)[:, :k]


def _difficulty(fold: Fold, k: int) -> np.ndarray:
    near = _neighbours(fold.X, fold.minority_rows, min(k, len(fold) - 1))
    weights = (fold.y[near] != fold.minority).sum(axis=1)
    if weights.any():
        return weights
    note("ADASYN used uniform weights: no minority row has a majority neighbour")
    return np.ones(len(weights))


def _between(starts: Matrix, ends: Matrix, steps: np.ndarray) -> Matrix:
    if sparse.issparse(starts):
        return sparse.csr_matrix(starts + sparse.diags(steps) @ (ends - starts))
    ends -= starts
    ends *= steps[:, None]
    ends += starts
    return ends


def _extra_rows(fold: Fold, alpha: Alpha, rng: np.random.Generator) -> int:
    factor = rng.uniform(*alpha) if isinstance(alpha, tuple | list) else alpha
    return round(factor * len(fold.minority_rows))


@dataclass(frozen=True)
class Smote(Sampler):
    k: Count = 5
    ratio: Share | None = None
    alpha: Alpha | None = None
    adaptive = False

    def __post_init__(self) -> None:
        if self.ratio is not None and self.alpha is not None:
            raise ValueError("ratio and alpha both say how many rows to make. Give one of them.")

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        synthesiser, rows = Synthesiser(fold, self.k, self.adaptive), fold.everything().rows
        to_ratio = shortfall(fold, self.ratio or 1)
        while True:
            number = to_ratio if self.alpha is None else _extra_rows(fold, self.alpha, draw.rng)
            yield synthesiser.added_to(rows, number, draw.rng)


@dataclass(frozen=True)
class Adasyn(Smote):
    adaptive = True


@dataclass(frozen=True)
class AdasynThenUnder(Sampler):
    """ARIRF's bags: a little ADASYN, and as many majority rows as there then are minority rows."""

    alpha: Alpha = 0.2
    k: Count = 5

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        synthesiser, majority = Synthesiser(fold, self.k, adaptive=True), fold.majority_rows
        while True:
            number = _extra_rows(fold, self.alpha, draw.rng)
            wanted = len(fold.minority_rows) + number
            if wanted > len(majority):
                note(f"alpha asks for more than the {len(majority)} majority rows, so all of them are used")
            kept = pick(majority, min(wanted, len(majority)), draw.rng, replace=False)
            yield synthesiser.added_to(fold.with_minority(kept).rows, number, draw.rng)


@dataclass(frozen=True)
class SmoteBootstrap(Sampler):
    """SMOTEBagging's bags: 10%, 20% … 100% of the minority is resampled, and SMOTE makes the rest."""

    k: Count = 5

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        synthesiser, size = Synthesiser(fold, self.k, adaptive=False), len(fold.majority_rows)
        for member in count():
            resampled = round(size * (member % 10 + 1) / 10)
            rows = [pick(fold.majority_rows, size, draw.rng), pick(fold.minority_rows, resampled, draw.rng)]
            yield synthesiser.added_to(np.concatenate(rows), size - resampled, draw.rng)
