"""scikit-learn's learners, with class weights, and scaled inside the fold where they need it."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from imbal.methods.base import Answer, Classifier, ask, new_seed, note, train
from imbal.methods.fold import Fold, Matrix
from imbal.methods.learners.weights import with_class_weight
from imbal.methods.parameters import ClassWeight, Count, Penalty, Positive, Share

CALIBRATION_FOLDS = 3


class Learner(Classifier):
    """Subclasses choose an estimator for the fold. Sparse input is never scaled: that would fill it."""

    takes_weights = True
    needs_scaling = True

    def _estimator(self, fold: Fold) -> Any:
        raise NotImplementedError

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        self.scaler_ = StandardScaler().fit(fold.X) if self.needs_scaling and not fold.is_sparse else None
        weights = with_class_weight(fold.weights, fold.y, getattr(self, "class_weight", None), fold.rare_class)
        fold = replace(fold, X=self._scaled(fold.X), weights=weights)
        self.model_ = train(self._estimator(fold), fold, new_seed(rng))

    def _answer(self, X: Matrix) -> Answer:
        return ask(self.model_, self._scaled(X))

    def _scaled(self, X: Matrix) -> Matrix:
        return X if self.scaler_ is None else self.scaler_.transform(X)


class Logistic(Learner):
    def __init__(self, C: Positive = 1.0, class_weight: ClassWeight | None = None, max_iter: Count = 1000) -> None:
        self.C = C
        self.class_weight = class_weight
        self.max_iter = max_iter

    def _estimator(self, fold: Fold) -> Any:
        return LogisticRegression(C=self.C, max_iter=self.max_iter)


class LinearSVM(Learner):
    def __init__(
        self,
        C: Penalty = 1.0,
        class_weight: ClassWeight | None = None,
        calibrate: bool = False,
        max_iter: Count = 10_000,
    ) -> None:
        self.C = C
        self.class_weight = class_weight
        self.calibrate = calibrate
        self.max_iter = max_iter

    def _estimator(self, fold: Fold) -> Any:
        svm = LinearSVC(C=_svmlight_default(fold.X) if self.C == "svmlight" else self.C, max_iter=self.max_iter)
        if not self.calibrate:
            return svm
        if len(fold.minority_rows) < CALIBRATION_FOLDS:
            note("too few minority rows to calibrate the SVM, so its margins are used")
            return svm
        return CalibratedClassifierCV(svm, cv=CALIBRATION_FOLDS, ensemble=False)


def _svmlight_default(X: Matrix) -> float:
    """The C that SVMlight takes when none is given: 1 over the square of the rows' mean length."""
    mean_length = np.sqrt(np.ravel((X.multiply(X) if sparse.issparse(X) else X * X).sum(axis=1))).mean()
    return float(1 / mean_length**2) if mean_length else 1.0


class NaiveBayes(Learner):
    needs_scaling = False

    def __init__(self, alpha: Positive = 1.0, prior: Literal["fitted", "uniform"] = "fitted") -> None:
        self.alpha = alpha
        self.prior = prior

    def _estimator(self, fold: Fold) -> Any:
        prior = [0.5, 0.5] if self.prior == "uniform" else None
        if fold.is_sparse and fold.X.min() >= 0:
            return MultinomialNB(alpha=self.alpha, class_prior=prior)
        if fold.is_sparse:
            raise ValueError("naive-bayes reads sparse input as word counts, and this has negative values")
        return GaussianNB(priors=prior)


class NearestNeighbours(Learner):
    takes_weights = False

    def __init__(self, k: Count = 5, weights: Literal["uniform", "distance"] = "uniform") -> None:
        self.k = k
        self.weights = weights

    def _estimator(self, fold: Fold) -> Any:
        if len(fold) < self.k:
            note(f"kNN's k lowered from {self.k} to {len(fold)}, the number of training rows")
        return KNeighborsClassifier(min(self.k, len(fold)), weights=self.weights)


class GradientBoosting(Learner):
    needs_scaling = False

    def __init__(
        self,
        size: Count = 100,
        learning_rate: Share = 0.1,
        max_depth: Count | None = None,
        min_samples_leaf: Count = 20,
        class_weight: ClassWeight | None = None,
    ) -> None:
        self.size = size
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.class_weight = class_weight

    def _estimator(self, fold: Fold) -> Any:
        return HistGradientBoostingClassifier(
            max_iter=self.size,
            learning_rate=self.learning_rate,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            early_stopping=False,  # its default turns on above 10,000 rows, so only for over-samplers
        )
