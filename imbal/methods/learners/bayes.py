"""Naive Bayes: multinomial on sparse rows, which are word counts. On others it is Gaussian, or Bernoulli for a flag."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import logit
from sklearn.naive_bayes import GaussianNB

from imbal.methods.fold import Fold
from imbal.methods.learners.class_weights import sample_weight
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.parameters import Positive
from imbal.predictors import from_sklearn
from imbal.predictors.base import Predictor
from imbal.predictors.linear import GaussianBayes, Linear

LEAST_SHARE = 1e-12  # keeps the log-odds finite where only rows of weight 0 have a value


@dataclass(frozen=True)
class NaiveBayes(ScaledLearner):
    """Naive Bayes on scaled features, since scikit-learn adds a share of the widest column's variance to all."""

    alpha: Positive = 1.0
    prior: Literal["fitted", "uniform"] = "fitted"

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        prior = np.full(fold.n_classes, 1 / fold.n_classes) if self.prior == "uniform" else None
        if not fold.is_sparse:
            fitted = GaussianNB(priors=prior).fit(fold.X, fold.y, sample_weight(fold))
            return self._with_bernoulli_flags(from_sklearn.gaussian_bayes(fitted), fold)
        if np.min(fold.X.data, initial=0) < 0:
            raise ValueError("naive-bayes reads sparse input as word counts, and this has negative values")
        return self._multinomial(fold, prior)

    def _with_bernoulli_flags(self, gaussian: GaussianBayes, fold: Fold) -> GaussianBayes:
        """Treat each feature of two values as a coin. As a Gaussian, it would decide alone where a class has one value.

        A coin's log-likelihood is linear in the feature. So is that of a Gaussian of variance 1, apart from a term
        that all classes share, and its mean is the slope. So the result needs no other kind of predictor.
        """
        low = fold.X.min(axis=0)
        high = fold.X.max(axis=0)
        is_high = np.equal(fold.X, high)
        is_flag = (low < high) & (is_high | np.equal(fold.X, low)).all(axis=0)
        membership = _membership(fold)
        sizes = membership.sum(axis=0)[:, None]
        counts = membership.T @ is_high[:, is_flag]
        overall = counts.sum(axis=0) / sizes.sum()
        # Smoothing towards a half would count each rare category that a row lacks against a small class.
        shares = (counts + 2 * self.alpha * overall) / (sizes + 2 * self.alpha)
        shares = shares.clip(LEAST_SHARE, 1 - LEAST_SHARE)
        slopes = logit(shares) / (high - low)[is_flag]
        constants = np.log1p(-shares) - slopes * low[is_flag] + slopes**2 / 2
        means = gaussian.means.copy()
        means[:, is_flag] = slopes
        variances = np.where(is_flag, 1.0, gaussian.variances)
        return GaussianBayes(means, variances, gaussian.log_priors + constants.sum(axis=1))

    def _multinomial(self, fold: Fold, prior: np.ndarray | None) -> Linear:
        """Fit what scikit-learn's does, whose checks of the input take ten times as long as these sums."""
        membership = _membership(fold)
        sizes = membership.sum(axis=0)
        counts = np.ascontiguousarray((fold.X.T @ membership).T) + self.alpha
        totals = counts.cumsum(axis=1)[:, -1:]  # in order: `sum` adds in pairs, which would change released scores
        log_prior = np.log(sizes) - np.log(sizes.sum()) if prior is None else np.log(prior)
        return Linear(np.log(counts) - np.log(totals), log_prior, "softmax")


def _membership(fold: Fold) -> np.ndarray:
    """Give rows × classes, with each row's weight under its class."""
    membership = np.eye(fold.n_classes)[fold.y]
    weights = sample_weight(fold)
    return membership if weights is None else membership * weights[:, None]
