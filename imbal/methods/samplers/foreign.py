"""Any object with `fit_resample`, such as imbalanced-learn's samplers, as a sampler of bags."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy import sparse

from imbal.foreign.building import Blueprint
from imbal.foreign.calling import seeded
from imbal.foreign.checking import resampled
from imbal.foreign.interfaces import Resampler, is_from, takes_sparse_rows
from imbal.matrices import Matrix
from imbal.methods.fold import Bag, Fold
from imbal.methods.parts import Need, new_seed
from imbal.methods.samplers import imblearn_habits as habits
from imbal.methods.samplers.base import Draw, Sampler


@dataclass(frozen=True)
class ForeignSampler(Sampler):
    blueprint: Blueprint[Resampler]

    @cached_property
    def _takes_sparse_rows(self) -> bool:
        return takes_sparse_rows(self.blueprint.build(seed=0))

    def needs(self) -> set[Need]:
        return set() if self._takes_sparse_rows else {"dense"}

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        while True:
            with seeded(seed := new_seed(draw.rng)):
                resampler = self.blueprint.build(seed)
                bag = bag_from(resampler, fold)
            if is_from(resampler, "imblearn") and not hasattr(resampler, "random_state"):
                yield from repeat(bag)
            yield bag


def bag_from(resampler: Resampler, fold: Fold) -> Bag:
    habits.lower_neighbours(resampler, fold)
    if not habits.may_clean_the_wrong_class(resampler, fold):
        return _resampled_bag(resampler, fold)
    habits.spare_the_rare_class(resampler, fold)
    # Of equally large classes, some cleaners take the one whose rows come first for the minority.
    order = np.argsort(fold.y != fold.by_rarity[0], kind="stable")
    bag = _resampled_bag(resampler, fold.take(order))
    return bag._replace(rows=np.sort(order[bag.rows]))


def _resampled_bag(resampler: Resampler, fold: Fold) -> Bag:
    """Row numbers wherever the output's rows are the fold's own, so that they keep their weights and groups."""
    with habits.failures_explained(resampler, fold):
        X, y = resampled(resampler, fold.X, fold.y, fold.n_classes)
    picked = np.asarray(getattr(resampler, "sample_indices_", ()))
    if picked.shape == y.shape and np.isin(picked, fold.everything().rows).all() and _same(fold.take(picked), X, y):
        return Bag(picked)
    size = len(fold)
    if _same(fold, X[:size], y[:size]):
        added = _numbers_in(fold, X[size:], y[size:])
        are_copies = (added >= 0).all()
        return Bag(np.append(np.arange(size), added)) if are_copies else Bag(np.arange(size), X[size:], y[size:])
    rows = _numbers_in(fold, X, y)
    new = rows < 0
    return Bag(rows[~new], X[new], y[new]) if new.any() else Bag(rows)


def _numbers_in(fold: Fold, X: Matrix, y: np.ndarray) -> np.ndarray:
    """For each row, the number of an equal one in the fold, or -1."""
    numbers = {key: number for number, key in enumerate(_keys(fold.X, fold.y))} if len(y) else {}
    return np.array([numbers.get(key, -1) for key in _keys(X, y)], int)


def _keys(X: Matrix, y: np.ndarray) -> Iterator[tuple[bytes, int]]:
    if not isinstance(X, sparse.csr_matrix):
        return zip((row.tobytes() for row in X), y.tolist(), strict=True)
    X = X.sorted_indices()
    pairs = np.column_stack([X.indices, X.data])
    return zip((row.tobytes() for row in np.split(pairs, X.indptr[1:-1])), y.tolist(), strict=False)


def _same(fold: Fold, X: Matrix, y: np.ndarray) -> bool:
    return X.shape == fold.X.shape and np.array_equal(y, fold.y) and not (X != fold.X).sum()
