"""Predictors that compare a row with training rows that they keep.

scikit-learn is imported on use, so that other models do not wait for it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from imbal.arrays.matrices import Matrix, batches
from imbal.arrays.scores import Scores, normalised
from imbal.predictors.base import Predictor

BATCH = 1000  # rows whose similarities are computed at once
SEARCHED_PER_PLACE = 4  # neighbours, since a light row fills only part of one of kNN's k places


@dataclass(frozen=True)
class Kernel(Predictor):
    """A kernel SVM: its margin is a weighted sum of a row's similarities to the support rows."""

    support: Matrix
    coefficients: np.ndarray  # support rows × outputs
    intercepts: np.ndarray
    gamma: float | None  # None for the linear kernel

    def scores(self, X: Matrix) -> Scores:
        parts = batches(X.shape[0], BATCH)
        sums = [similarities(X[batch], self.support, self.gamma) @ self.coefficients for batch in parts]
        return Scores.of_margins(np.concatenate(sums) + self.intercepts)


def similarities(X: Matrix, others: Matrix, gamma: float | None) -> np.ndarray:
    from sklearn.metrics.pairwise import linear_kernel, rbf_kernel

    return linear_kernel(X, others) if gamma is None else rbf_kernel(X, others, gamma=gamma)


@dataclass(frozen=True)
class Neighbours(Predictor):
    """kNN: the scores are the classes' shares among a row's nearest training rows."""

    rows: Matrix
    labels: np.ndarray
    k: int
    weights: Literal["uniform", "distance"]
    row_weights: np.ndarray | None = None  # how many of the k places each row fills
    class_weights: np.ndarray | None = None  # of a vote for each class

    @cached_property
    def _search(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(self.k, weights=self.weights).fit(self.rows, self.labels)

    def scores(self, X: Matrix) -> Scores:
        shares = self._shares(X)
        if self.class_weights is not None:
            shares = normalised(shares * self.class_weights)
        return Scores.of(shares, "probabilities")

    def _shares(self, X: Matrix) -> np.ndarray:
        if self.row_weights is None:
            return self._search.predict_proba(X)
        n_classes = len(self._search.classes_)
        searched = min(len(self.labels), SEARCHED_PER_PLACE * self.k + n_classes)
        distances, nearest = self._search.kneighbors(X, searched)
        votes = _places_filled(distances, self.row_weights[nearest], self.k)
        if self.weights == "distance":  # as in scikit-learn, rows at distance 0 decide alone
            is_equal = distances == 0
            votes *= np.where(is_equal.any(axis=1, keepdims=True), is_equal, 1 / np.where(is_equal, 1, distances))
        totals = [(votes * (self.labels[nearest] == number)).sum(axis=1) for number in range(n_classes)]
        return normalised(np.column_stack(totals))


def _places_filled(distances: np.ndarray, row_weights: np.ndarray, k: int) -> np.ndarray:
    """Give k places to each row's neighbours, nearest first. Those at the last distance share what is left."""
    last = np.minimum((row_weights.cumsum(axis=1) < k).sum(axis=1), distances.shape[1] - 1)
    reach = np.take_along_axis(distances, last[:, None], axis=1)
    inside = row_weights * (distances < reach)
    at_reach = row_weights * (distances == reach)
    left = k - inside.sum(axis=1, keepdims=True)
    return inside + at_reach * np.minimum(1, left / at_reach.sum(axis=1, keepdims=True))
