"""Any learner on rotated features: a member of a rotation forest (Rodríguez, Kuncheva and Alonso, 2006)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from imbal.matrices import mean_and_spread
from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import Count
from imbal.methods.parts import Need, new_seed
from imbal.methods.recipe import Fit, train
from imbal.methods.wrappers import Wrapper
from imbal.predictors.wrappers import Axes, Projection

STANDARDISED = "standardised"
SHARE_DRAWN = 0.75
MOST_ROWS_DRAWN = 1000  # plenty for the principal axes of a few features


@dataclass(frozen=True)
class Rotated(Wrapper):
    group: Count = 3

    def needs(self) -> set[Need]:
        return {"dense"}

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        axes = rotated_axes(fold, self.group, rng)
        fit = self.inner.fit(replace(fold, X=axes.project(fold.X), spans=()), new_seed(rng))
        return Fit(Projection(axes, fit.predictor), fit.details)

    def fit_bag(self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int) -> Fit:
        is_whole = not bag.added and np.array_equal(bag.rows, fold.everything().rows)
        sampled = (fold if is_whole else fold.of(bag)).weighted(weights)
        sampled.remembered[STANDARDISED] = _standardised(fold)  # any unit will do, and this one is known
        return train(self, sampled, seed)


def _standardised(fold: Fold) -> Axes:
    if STANDARDISED not in fold.remembered:
        fold.remembered[STANDARDISED] = Axes(*mean_and_spread(fold.X))
    return fold.remembered[STANDARDISED]


def rotated_axes(fold: Fold, group: int, rng: np.random.Generator) -> Axes:
    """The standardised features are dealt into groups, and each group is turned onto its principal axes."""
    axes, width = _standardised(fold), fold.X.shape[1]
    full, rest = np.split(rng.permutation(width), [width - width % group])
    values, features, onto = [], [], []
    for groups in (each for each in (full.reshape(-1, group), rest[None]) if each.size):
        values.append(_principal_axes(fold, axes, groups, rng).ravel())
        features.append(groups.repeat(groups.shape[1]))
        onto.append(np.tile(groups, groups.shape[1]).ravel())
    places = np.concatenate(features), np.concatenate(onto)
    return replace(axes, rotation=sparse.csr_matrix((np.concatenate(values), places), (width, width)))


def _principal_axes(fold: Fold, axes: Axes, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each group's, in a bootstrap of some of the classes, so that the same group turns differently each time."""
    chosen = rng.random((len(groups), fold.n_classes)) < 0.5
    chosen[np.arange(len(groups)), rng.integers(fold.n_classes, size=len(groups))] |= ~chosen.any(axis=1)
    by_class = [rng.permutation(rows)[:MOST_ROWS_DRAWN] for rows in fold.class_rows]
    rows = np.concatenate(by_class)
    times = rng.poisson(SHARE_DRAWN, (len(groups), len(rows))) * chosen.repeat(list(map(len, by_class)), axis=1)
    sample = ((fold.X[rows] - axes.offsets) / axes.units).T[groups]  # groups × features × rows
    means = sample @ times[:, :, None] / np.maximum(times.sum(axis=1), 1)[:, None, None]
    sample -= means
    return np.linalg.eigh((sample * times[:, None]) @ sample.transpose(0, 2, 1)).eigenvectors
