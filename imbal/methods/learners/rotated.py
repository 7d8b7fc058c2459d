"""Any learner on rotated features: a member of a rotation forest (Rodríguez, Kuncheva and Alonso, 2006)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import Count
from imbal.methods.parts import Need, new_seed
from imbal.methods.recipe import Fit, Wrapper, train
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
        rotated = replace(fold, X=axes.project(fold.X), spans=())
        fit = self.inner.fit(rotated, new_seed(rng))
        return Fit(Projection(axes, fit.predictor), fit.details)

    def fit_bag(self, fold: Fold, bag: Bag, weights: np.ndarray | None, seed: int) -> Fit:
        is_whole = not bag.added and np.array_equal(bag.rows, fold.everything().rows)
        sampled = (fold if is_whole else fold.of(bag)).weighted(weights)
        sampled.remembered[STANDARDISED] = _standardised(fold)  # any unit will do, and this one is known
        return train(self, sampled, seed)


def _standardised(fold: Fold) -> Axes:
    """Give the axes that standardise the features, or that leave them as the config has scaled them."""
    if fold.is_scaled:
        width = fold.X.shape[1]
        return Axes(np.zeros(width), np.ones(width))
    if STANDARDISED not in fold.remembered:
        fold.remembered[STANDARDISED] = Axes(*fold.means_and_units())
    return fold.remembered[STANDARDISED]


def rotated_axes(fold: Fold, group: int, rng: np.random.Generator) -> Axes:
    """Deal the standardised features into groups, and turn each group onto its principal axes.

    A monotone feature is not turned, so that it keeps its place and its direction.
    """
    axes = _standardised(fold)
    width = fold.X.shape[1]
    unturned = np.flatnonzero([] if fold.monotone is None else fold.monotone)
    turned = rng.permutation(np.delete(np.arange(width), unturned))
    in_full_groups, rest = np.split(turned, [len(turned) - len(turned) % group])
    values = [np.ones(len(unturned))]
    features = [unturned]
    onto = [unturned]
    for groups in (in_full_groups.reshape(-1, group), rest.reshape(1, -1)):
        if groups.size:
            values.append(_principal_axes(fold, axes, groups, rng).ravel())
            features.append(groups.repeat(groups.shape[1]))
            onto.append(np.tile(groups, groups.shape[1]).ravel())
    places = (np.concatenate(features), np.concatenate(onto))
    rotation = sparse.csr_matrix((np.concatenate(values), places), (width, width))
    return replace(axes, rotation=rotation)


def _principal_axes(fold: Fold, axes: Axes, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Find each group's axes in a bootstrap of some of the classes, so that it turns differently each time."""
    chosen = _some_classes(len(groups), fold.n_classes, rng)
    by_class = [rng.permutation(rows)[:MOST_ROWS_DRAWN] for rows in fold.class_rows]
    rows = np.concatenate(by_class)
    is_eligible = chosen.repeat([len(of_class) for of_class in by_class], axis=1)
    weights = 1 if fold.row_weights is None else fold.row_weights[rows] / fold.row_weights[rows].mean()
    times_drawn = rng.poisson(SHARE_DRAWN * weights, (len(groups), len(rows))) * is_eligible
    standardised = (fold.X[rows] - axes.offsets) / axes.units
    sample = standardised.T[groups]  # groups × features × rows
    sizes = np.maximum(times_drawn.sum(axis=1), 1)
    sample -= sample @ times_drawn[:, :, None] / sizes[:, None, None]
    scatter = (sample * times_drawn[:, None]) @ sample.transpose(0, 2, 1)
    return np.linalg.eigh(scatter).eigenvectors


def _some_classes(groups: int, n_classes: int, rng: np.random.Generator) -> np.ndarray:
    """Choose about half of the classes for each group, and at least one."""
    chosen = rng.random((groups, n_classes)) < 0.5
    stand_ins = rng.integers(n_classes, size=groups)
    chosen[np.arange(groups), stand_ins] |= ~chosen.any(axis=1)
    return chosen
