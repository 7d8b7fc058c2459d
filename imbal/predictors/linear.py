"""Predictors that weigh the features: logistic regression, linear SVMs, and naive Bayes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit, logsumexp

from imbal.arrays.matrices import Matrix, dense
from imbal.arrays.scores import Scores, normalised
from imbal.predictors.base import Predictor


@dataclass(frozen=True)
class Linear(Predictor):
    weights: np.ndarray  # outputs × features; two classes may do with one output
    intercepts: np.ndarray
    link: Literal["margin", "sigmoid", "softmax"]

    def scores(self, X: Matrix) -> Scores:
        margins = self._weighed(X) + self.intercepts
        if self.link == "margin":
            return Scores.of_margins(margins)
        return sigmoid(margins) if self.link == "sigmoid" else softmax(margins)

    def _weighed(self, X: Matrix) -> np.ndarray:
        if isinstance(X, np.ndarray):
            return X @ self.weights.T
        return np.column_stack([X @ weights for weights in self.weights])  # SciPy is slower at a few vectors at once


@dataclass(frozen=True)
class GaussianBayes(Predictor):
    means: np.ndarray  # classes × features
    variances: np.ndarray
    log_priors: np.ndarray

    def scores(self, X: Matrix) -> Scores:
        return softmax(self.log_likelihoods(X) + self.log_priors)

    def log_likelihoods(self, X: Matrix) -> np.ndarray:
        X = dense(X)
        densities = [
            -0.5 * np.log(2 * np.pi * variance).sum() - 0.5 * ((X - mean) ** 2 / variance).sum(axis=1)
            for mean, variance in zip(self.means, self.variances, strict=True)
        ]
        return np.column_stack(densities)


def sigmoid(margins: np.ndarray) -> Scores:
    """Give probabilities from the log-odds of class 1, or of each class against the rest."""
    probabilities = expit(margins)
    return Scores.of(probabilities if margins.shape[1] == 1 else normalised(probabilities), "probabilities")


def softmax(logarithms: np.ndarray) -> Scores:
    """Give probabilities from their logarithms, which may be off by a constant in each row."""
    probabilities = np.exp(logarithms - logsumexp(logarithms, axis=1, keepdims=True))
    return Scores.of(probabilities, "probabilities", logarithms.argmax(axis=1))  # a tie may round either way
