"""Naive Bayes: multinomial on sparse rows, which are word counts, and Gaussian on others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from imbal.methods.fold import Fold
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.parameters import Positive
from imbal.predictors import from_sklearn
from imbal.predictors.base import Predictor


@dataclass(frozen=True)
class NaiveBayes(ScaledLearner):
    """Scaled, because scikit-learn adds a share of the widest column's variance to every column's."""

    alpha: Positive = 1.0
    prior: Literal["fitted", "uniform"] = "fitted"

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        prior = np.full(fold.n_classes, 1 / fold.n_classes) if self.prior == "uniform" else None
        if not fold.is_sparse:
            return from_sklearn.gaussian_bayes(GaussianNB(priors=prior).fit(fold.X, fold.y, fold.weights))
        if fold.X.min() < 0:
            raise ValueError("naive-bayes reads sparse input as word counts, and this has negative values")
        model = MultinomialNB(alpha=self.alpha, class_prior=prior)
        return from_sklearn.multinomial_bayes(model.fit(fold.X, fold.y, fold.weights))
