"""Predictors that compare a row with training rows that they keep.

scikit-learn is imported on use, so that other models do not wait for it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from imbal.matrices import Matrix, batches
from imbal.predictors.base import Predictor
from imbal.scores import Scores

BATCH = 1000  # rows whose similarities are computed at once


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

    @cached_property
    def _search(self) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier(self.k, weights=self.weights).fit(self.rows, self.labels)

    def scores(self, X: Matrix) -> Scores:
        return Scores.of(self._search.predict_proba(X), "probabilities")
