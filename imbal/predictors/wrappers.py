"""Predictors that change the rows on their way to another, or its scores on their way back."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from imbal.arrays.matrices import Matrix, batches, dense
from imbal.arrays.scores import Scores
from imbal.deciding.decision import DecisionRule
from imbal.predictors.base import Predictor

BATCH_VALUES = 2**17  # that are projected at once, so that they stay in the cache


@dataclass(frozen=True)
class Axes:
    """Columns less their offset, in their unit, and then perhaps rotated, or cut down to some."""

    offsets: np.ndarray
    units: np.ndarray
    rotation: sparse.csr_matrix | None = None

    def project(self, X: Matrix) -> np.ndarray:
        if X.shape[1] != len(self.offsets):
            raise ValueError(f"The model has {len(self.offsets)} features, not {X.shape[1]}.")
        width = X.shape[1] if self.rotation is None else self.rotation.shape[1]
        projected = np.empty((X.shape[0], width))
        for batch in batches(X.shape[0], max(16, BATCH_VALUES // X.shape[1])):
            scaled = (dense(X[batch]) - self.offsets) / self.units
            projected[batch] = scaled if self.rotation is None else scaled @ self.rotation
        return projected


@dataclass(frozen=True)
class Projection(Predictor):
    axes: Axes
    inner: Predictor

    def scores(self, X: Matrix) -> Scores:
        return self.inner.scores(self.axes.project(X))

    def importances(self) -> np.ndarray:
        if self.axes.rotation is None:
            return self.inner.importances()
        return self.axes.rotation.power(2) @ self.inner.importances()


@dataclass(frozen=True)
class FeatureSubset(Predictor):
    """Hands on some of the features. Sparse rows stay sparse."""

    inner: Predictor
    used: np.ndarray  # a bool per feature

    def scores(self, X: Matrix) -> Scores:
        return self.inner.scores(feature_subset(X, self.used))

    def importances(self) -> np.ndarray:
        importances = np.zeros(len(self.used))
        importances[self.used] = self.inner.importances()
        return importances


def feature_subset(X: Matrix, used: np.ndarray) -> Matrix:
    return X[:, used] if sparse.issparse(X) else X.compress(used, axis=1)


@dataclass(frozen=True)
class Densified(Predictor):
    """Makes the rows dense, for a predictor that takes no sparse ones."""

    inner: Predictor

    def scores(self, X: Matrix) -> Scores:
        return self.inner.scores(dense(X))

    def importances(self) -> np.ndarray:
        return self.inner.importances()


@dataclass(frozen=True)
class PaddedClasses(Predictor):
    """Gives a score of 0 to the classes that a predictor's training rows lacked."""

    inner: Predictor
    present: np.ndarray  # a bool per class

    def scores(self, X: Matrix) -> Scores:
        return self.padded(self.inner.scores(X))

    def padded(self, scores: Scores) -> Scores:
        values = np.zeros((len(scores.values), len(self.present)))
        values[:, self.present] = scores.values
        return Scores(values, scores.kind, np.flatnonzero(self.present)[scores.predicted])

    def importances(self) -> np.ndarray:
        return self.inner.importances()


@dataclass(frozen=True)
class WithDecisionRule(Predictor):
    """A predictor with its calibration and its threshold."""

    inner: Predictor
    rule: DecisionRule

    def scores(self, X: Matrix) -> Scores:
        return self.rule.applied_to(self.inner.scores(X))

    def importances(self) -> np.ndarray:
        return self.inner.importances()


def final_rule(predictor: Predictor) -> DecisionRule:
    """Give the rule that has the last word on a predictor's classes."""
    return predictor.rule if isinstance(predictor, WithDecisionRule) else DecisionRule()
