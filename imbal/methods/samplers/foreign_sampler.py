"""Any object with `fit_resample`, such as imbalanced-learn's samplers, as a sampler of bags."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy import sparse

from imbal.arrays.matrices import Matrix, with_whole_categories
from imbal.foreign.building import Blueprint
from imbal.foreign.calling import seeded
from imbal.foreign.checking import resampled
from imbal.foreign.interfaces import Resampler, is_from, takes_sparse_rows
from imbal.methods.fold import Bag, Fold
from imbal.methods.parts import Need, new_seed
from imbal.methods.samplers import imblearn_adapter
from imbal.methods.samplers.sampler import Draw, Sampler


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
            seed = new_seed(draw.rng)
            with seeded(seed):
                resampler = self.blueprint.build(seed)
                bag = _bag_from(resampler, fold, seed)
            if bag.new_X is not None:
                bag = bag._replace(new_X=with_whole_categories(bag.new_X, fold.spans))
            if is_from(resampler, "imblearn") and not hasattr(resampler, "random_state"):
                yield from repeat(bag)  # it would draw the same again
            yield bag


def _bag_from(resampler: Resampler, fold: Fold, seed: int) -> Bag:
    if imblearn_adapter.needs_other_folds(resampler, fold):
        return Bag(imblearn_adapter.easiest_rows(resampler, fold, seed))
    imblearn_adapter.lower_neighbours(resampler, fold)
    if not imblearn_adapter.may_clean_the_wrong_class(resampler, fold):
        return _resampled_bag(resampler, fold)
    imblearn_adapter.spare_the_rare_class(resampler, fold)
    order = imblearn_adapter.order_for_cleaning(fold)
    bag = _resampled_bag(resampler, fold.take(order))
    return bag._replace(rows=np.sort(order[bag.rows]))


def _resampled_bag(resampler: Resampler, fold: Fold) -> Bag:
    """Resample, and give row numbers wherever the rows are the fold's own, so that they keep weights and groups."""
    with imblearn_adapter.failures_explained(resampler, fold):
        if is_from(resampler, "imblearn"):
            from imbal.methods.samplers.cleaners import quickened  # imports imbalanced-learn, which is slow to load

            resampler = quickened(resampler, fold.X)
        X, y = resampled(resampler, fold.X, fold.y, fold.n_classes)
    picked = np.asarray(getattr(resampler, "sample_indices_", ()))
    are_row_numbers = picked.shape == y.shape and np.isin(picked, fold.everything().rows).all()
    if are_row_numbers and _same(fold.take(picked), X, y):
        return Bag(picked)
    size = len(fold)
    if _same(fold, X[:size], y[:size]):
        added = _numbers_in(fold, X[size:], y[size:])
        if (added >= 0).all():  # they are copies
            return Bag(np.append(np.arange(size), added))
        return Bag(np.arange(size), X[size:], y[size:])
    rows = _numbers_in(fold, X, y)
    is_new = rows < 0
    return Bag(rows[~is_new], X[is_new], y[is_new]) if is_new.any() else Bag(rows)


def _numbers_in(fold: Fold, X: Matrix, y: np.ndarray) -> np.ndarray:
    """Find for each row the number of an equal one in the fold, or -1."""
    numbers = {key: number for number, key in enumerate(_keys(fold.X, fold.y))} if len(y) else {}
    return np.array([numbers.get(key, -1) for key in _keys(X, y)], int)


def _keys(X: Matrix, y: np.ndarray) -> Iterator[tuple[bytes, int]]:
    """Give each row with its class as something that can be looked up."""
    if not isinstance(X, sparse.csr_matrix):
        return zip((row.tobytes() for row in X), y.tolist(), strict=True)
    X = X.sorted_indices()
    pairs = np.column_stack([X.indices, X.data])
    return zip((row.tobytes() for row in np.split(pairs, X.indptr[1:-1])), y.tolist(), strict=False)


def _same(fold: Fold, X: Matrix, y: np.ndarray) -> bool:
    return X.shape == fold.X.shape and np.array_equal(y, fold.y) and not (X != fold.X).sum()
