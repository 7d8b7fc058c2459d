"""Logistic regression and the linear SVM, as scikit-learn fits them."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from imbal.arrays.matrices import Matrix
from imbal.methods.fold import Fold
from imbal.methods.learners.class_weights import sample_weight
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.parameters import ClassWeight, Count, Penalty, Positive
from imbal.methods.parts import next_seed
from imbal.predictors import from_sklearn
from imbal.predictors.base import Predictor


@dataclass(frozen=True)
class Logistic(ScaledLearner):
    C: Positive = 1.0
    class_weight: ClassWeight | None = None
    max_iter: Count = 1000

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        model = LogisticRegression(C=self.C, max_iter=self.max_iter)
        model.fit(fold.X, fold.y, sample_weight(fold, self.class_weight))
        return from_sklearn.logistic(model)


@dataclass(frozen=True)
class LinearSVM(ScaledLearner):
    C: Penalty = 1.0
    class_weight: ClassWeight | None = None
    max_iter: Count = 10_000

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        C = _svmlight_default(fold.X, fold.row_weights) if self.C == "svmlight" else self.C
        svm = LinearSVC(C=C, max_iter=self.max_iter, random_state=next_seed(seed))
        svm.fit(fold.X, fold.y, sample_weight(fold, self.class_weight))
        return from_sklearn.linear_svm(svm)


def _svmlight_default(X: Matrix, row_weights: np.ndarray | None) -> float:
    """Compute the C that SVMlight takes when none is given: 1 over the square of the rows' mean length."""
    squares = X * X if isinstance(X, np.ndarray) else X.multiply(X)
    mean_length = np.average(np.sqrt(np.ravel(squares.sum(axis=1))), weights=row_weights)
    return float(1 / mean_length**2) if mean_length else 1.0
