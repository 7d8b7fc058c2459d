"""Naive Bayes: multinomial on sparse rows, which are word counts, and Gaussian on others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.naive_bayes import GaussianNB

from imbal.methods.fold import Fold
from imbal.methods.learners.class_weights import sample_weight
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.parameters import Positive
from imbal.predictors import from_sklearn
from imbal.predictors.base import Predictor
from imbal.predictors.linear import Linear


@dataclass(frozen=True)
class NaiveBayes(ScaledLearner):
    """Naive Bayes on scaled features, since scikit-learn adds a share of the widest column's variance to all."""

    alpha: Positive = 1.0
    prior: Literal["fitted", "uniform"] = "fitted"

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        prior = np.full(fold.n_classes, 1 / fold.n_classes) if self.prior == "uniform" else None
        if not fold.is_sparse:
            fitted = GaussianNB(priors=prior).fit(fold.X, fold.y, sample_weight(fold))
            return from_sklearn.gaussian_bayes(fitted)
        if np.min(fold.X.data, initial=0) < 0:
            raise ValueError("naive-bayes reads sparse input as word counts, and this has negative values")
        return self._multinomial(fold, prior)

    def _multinomial(self, fold: Fold, prior: np.ndarray | None) -> Linear:
        """Fit what scikit-learn's does, whose checks of the input take ten times as long as these sums."""
        membership = np.eye(fold.n_classes)[fold.y]
        weights = sample_weight(fold)
        if weights is not None:
            membership *= weights[:, None]
        sizes = membership.sum(axis=0)
        counts = np.ascontiguousarray((fold.X.T @ membership).T) + self.alpha
        totals = counts.cumsum(axis=1)[:, -1:]  # in order: `sum` adds in pairs, which would change released scores
        log_prior = np.log(sizes) - np.log(sizes.sum()) if prior is None else np.log(prior)
        return Linear(np.log(counts) - np.log(totals), log_prior, "softmax")
