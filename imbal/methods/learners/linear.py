"""Logistic regression and the linear SVM, as scikit-learn fits them."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.svm import LinearSVC

from imbal.deciding.decision import Decision
from imbal.matrices import Matrix
from imbal.methods.fold import SYNTHETIC, Fold
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.learners.weights import weighted
from imbal.methods.parameters import ClassWeight, Count, Penalty, Positive
from imbal.methods.parts import next_seed
from imbal.methods.tuning import Decided
from imbal.notes import note
from imbal.predictors import from_sklearn
from imbal.predictors.base import Predictor

CALIBRATION_FOLDS = 3


@dataclass(frozen=True)
class Logistic(ScaledLearner):
    C: Positive = 1.0
    class_weight: ClassWeight | None = None
    max_iter: Count = 1000

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        model = LogisticRegression(C=self.C, max_iter=self.max_iter)
        return from_sklearn.logistic(model.fit(fold.X, fold.y, weighted(fold, self.class_weight).weights))


@dataclass(frozen=True)
class LinearSVM(ScaledLearner):
    C: Penalty = 1.0
    class_weight: ClassWeight | None = None
    calibrate: bool = False
    max_iter: Count = 10_000

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        if self.calibrate and fold.times is not None:  # scikit-learn's calibration would look ahead
            return Decided(replace(self, calibrate=False), Decision("sigmoid")).fit(fold, seed).predictor
        C = _svmlight_default(fold.X) if self.C == "svmlight" else self.C
        svm = LinearSVC(C=C, max_iter=self.max_iter, random_state=next_seed(seed))
        weights = weighted(fold, self.class_weight).weights
        if self.calibrate and (splits := _calibration_splits(fold)):
            calibrated = CalibratedClassifierCV(svm, cv=splits, ensemble=False)
            return from_sklearn.calibrated_svm(calibrated.fit(fold.X, fold.y, sample_weight=weights))
        return from_sklearn.linear_svm(svm.fit(fold.X, fold.y, weights))


def _calibration_splits(fold: Fold) -> int | list[tuple[np.ndarray, np.ndarray]] | None:
    """Copies of a row stay together, or the sigmoid would be fitted on rows that the SVM has seen."""
    units = np.arange(len(fold))
    if fold.groups is not None:
        units = np.where(fold.groups == SYNTHETIC, -1 - units, fold.groups)
    if min(len(np.unique(units[rows])) for rows in fold.class_rows) < CALIBRATION_FOLDS:
        note("too few minority rows to calibrate the SVM, so its margins are used")
        return None
    if len(np.unique(units)) == len(fold):
        return CALIBRATION_FOLDS
    return list(StratifiedGroupKFold(CALIBRATION_FOLDS).split(fold.y, fold.y, units))


def _svmlight_default(X: Matrix) -> float:
    """The C that SVMlight takes when none is given: 1 over the square of the rows' mean length."""
    squares = X * X if isinstance(X, np.ndarray) else X.multiply(X)
    mean_length = np.sqrt(np.ravel(squares.sum(axis=1))).mean()
    return float(1 / mean_length**2) if mean_length else 1.0
