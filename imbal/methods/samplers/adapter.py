"""Any object with `fit_resample`, such as imbalanced-learn's samplers, as a sampler of bags."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from scipy import sparse

from imbal.methods.base import lend, new_seed, note, seeded_copy
from imbal.methods.fold import Bag, Fold, Matrix
from imbal.methods.samplers.base import Draw, Sampler

SMOTE_K = 5  # imbalanced-learn's default


@dataclass(frozen=True)
class Adapter(Sampler):
    resampler: Any

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        from_imblearn = type(self.resampler).__module__.startswith("imblearn.")
        while True:
            resampler = seeded_copy(self.resampler, new_seed(draw.rng))
            if from_imblearn:
                _lower_neighbours(resampler, fold)
            X, y = resampler.fit_resample(lend(fold.X, resampler), fold.y.copy())
            if len(np.unique(y)) < 2:
                raise ValueError(f"{type(resampler).__name__} left no rows of one class")
            bag = _as_bag(fold, X, np.asarray(y), getattr(resampler, "sample_indices_", None))
            if from_imblearn and not hasattr(resampler, "random_state"):
                yield from repeat(bag)
            yield bag


def _lower_neighbours(resampler: Any, fold: Fold) -> None:
    """imbalanced-learn raises where a fold has fewer rows than it wants neighbours."""
    from imblearn.over_sampling import ADASYN, SMOTE
    from imblearn.under_sampling import NearMiss

    minority = len(fold.minority_rows)
    if getattr(resampler, "smote", False) is None and minority <= SMOTE_K:
        resampler.smote = SMOTE(sampling_strategy=resampler.sampling_strategy, random_state=resampler.random_state)
    resampler = getattr(resampler, "smote", None) or resampler
    limits = {"k_neighbors": minority - 1, "m_neighbors": len(fold) - 1}
    if isinstance(resampler, ADASYN | NearMiss):
        limits["n_neighbors"] = minority - isinstance(resampler, ADASYN)
    for name, limit in limits.items():
        wanted = getattr(resampler, name, None)
        if isinstance(wanted, int) and wanted > limit >= 1:
            note(f"{name} lowered from {wanted} to {limit}: the training fold has {minority} minority rows")
            setattr(resampler, name, limit)


def _as_bag(fold: Fold, X: Matrix, y: np.ndarray, picked: np.ndarray | None) -> Bag:
    """Row numbers wherever the output's rows are the fold's own, so that they keep their weights."""
    X = sparse.csr_matrix(X) if sparse.issparse(X) else np.asarray(X, float)
    if picked is not None and _same(fold.take(picked), X, y):
        return Bag(np.asarray(picked))
    size = len(fold)
    if _same(fold, X[:size], y[:size]):
        return Bag(np.arange(size), X[size:], y[size:]) if len(y) > size else fold.everything()
    numbers = {key: number for number, key in enumerate(_keys(fold.X, fold.y))}
    rows = np.array([numbers.get(key, -1) for key in _keys(X, y)])
    new = rows < 0
    return Bag(rows[~new], X[new], y[new]) if new.any() else Bag(rows)


def _keys(X: Matrix, y: np.ndarray) -> Iterator[tuple[bytes, int]]:
    if not sparse.issparse(X):
        return zip((row.tobytes() for row in X), y.tolist(), strict=True)
    X = X.sorted_indices()
    pairs = np.column_stack([X.indices, X.data])
    return zip((row.tobytes() for row in np.split(pairs, X.indptr[1:-1])), y.tolist(), strict=True)


def _same(fold: Fold, X: Matrix, y: np.ndarray) -> bool:
    return X.shape == fold.X.shape and np.array_equal(y, fold.y) and not (X != fold.X).sum()
