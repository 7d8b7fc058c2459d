"""Any learner on rotated features: a member of a rotation forest (Rodríguez, Kuncheva and Alonso, 2006)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from imbal.matrices import mean_and_spread
from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import Count
from imbal.methods.parts import Need, new_seed
from imbal.methods.recipe import Fit
from imbal.methods.wrappers import Wrapper
from imbal.predictors.wrappers import Axes, Projection

SHARE_DRAWN = 0.75
MOST_ROWS_DRAWN = 2000  # plenty for the principal axes of a few features


@dataclass(frozen=True)
class Rotated(Wrapper):
    """The standardised features are dealt into groups, and each group is turned onto its principal axes."""

    group: Count = 3

    def needs(self) -> set[Need]:
        return {"dense"}

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        if "standardised" not in fold.remembered:
            fold.remembered["standardised"] = Axes(*mean_and_spread(fold.X))
        axes = fold.remembered["standardised"]
        axes = replace(axes, rotation=self._rotation(fold, axes, rng))
        fit = self.inner.fit(replace(fold, X=axes.project(fold.X), spans=()), new_seed(rng))
        return Fit(Projection(axes, fit.predictor), fit.details)

    def fit_bag(self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int) -> Fit:
        if weights is None and not bag.added and np.array_equal(bag.rows, fold.everything().rows):
            return self.fit(fold, seed)
        return super().fit_bag(fold, bag, weights, seed)

    def _rotation(self, fold: Fold, axes: Axes, rng: np.random.Generator) -> sparse.csr_matrix:
        width = fold.X.shape[1]
        groups = np.split(rng.permutation(width), range(self.group, width, self.group))
        blocks = [_principal_axes(fold, axes, features, rng) for features in groups]
        features = np.concatenate([features.repeat(len(features)) for features in groups])
        onto = np.concatenate([np.tile(features, len(features)) for features in groups])
        return sparse.csr_matrix((np.concatenate([block.ravel() for block in blocks]), (features, onto)))


def _principal_axes(fold: Fold, axes: Axes, features: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Of a bootstrap of some of the classes, so that the same group turns differently each time."""
    chosen = rng.random(fold.n_classes) < 0.5
    chosen[rng.integers(fold.n_classes)] |= not chosen.any()
    pool = np.concatenate([rows for rows, is_chosen in zip(fold.class_rows, chosen, strict=True) if is_chosen])
    rows = pool[rng.integers(len(pool), size=min(MOST_ROWS_DRAWN, max(2, round(SHARE_DRAWN * len(pool)))))]
    sample = fold.X[rows[:, None], features] / axes.units[features]
    sample -= sample.mean(axis=0)
    return np.linalg.eigh(sample.T @ sample).eigenvectors
