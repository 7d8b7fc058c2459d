"""Logistic regression and the linear SVM, as scikit-learn fits them. The first can also keep `monotone`."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from imbal.arrays.matrices import Matrix
from imbal.messages.notes import note
from imbal.methods.fold import Fold
from imbal.methods.learners.class_weights import sample_weight
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.parameters import ClassWeight, Count, Penalty, Positive
from imbal.methods.parts import next_seed
from imbal.predictors import from_sklearn
from imbal.predictors.base import Predictor
from imbal.predictors.linear import Linear


@dataclass(frozen=True)
class Logistic(ScaledLearner):
    C: Positive = 1.0
    class_weight: ClassWeight | None = None
    max_iter: Count = 1000

    def keeps_monotone(self) -> bool:
        return True

    def fit_scaled(self, fold: Fold, seed: int) -> Predictor:
        weights = sample_weight(fold, self.class_weight)
        if fold.monotone is not None:
            return self._fit_with_signs(fold, fold.monotone, np.ones(len(fold)) if weights is None else weights)
        model = LogisticRegression(C=self.C, max_iter=self.max_iter)
        model.fit(fold.X, fold.y, weights)
        return from_sklearn.logistic(model)

    def _fit_with_signs(self, fold: Fold, signs: np.ndarray, weights: np.ndarray) -> Linear:
        """Minimise scikit-learn's loss by its solver, but within bounds, which `LogisticRegression` does not take."""
        shares = weights / weights.sum()
        penalty = 1 / (self.C * weights.sum())

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            coefficients = parameters[:-1]
            margins = fold.X @ coefficients + parameters[-1]
            log_loss = shares @ (np.logaddexp(0, margins) - fold.y * margins)
            errors = shares * (expit(margins) - fold.y)
            gradient = np.append(errors @ fold.X + penalty * coefficients, errors.sum())
            return log_loss + penalty * coefficients @ coefficients / 2, gradient

        signs = np.append(signs, 0)  # the intercept is free
        bounds = Bounds(np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf))
        options = {"maxiter": self.max_iter, "gtol": 1e-6, "ftol": 1e-14}
        found = minimize(loss, np.zeros(len(signs)), method="L-BFGS-B", jac=True, bounds=bounds, options=options)
        if found.nit >= self.max_iter:
            note(f"logistic regression did not converge in {self.max_iter:,} iterations")
        return Linear(found.x[None, :-1], found.x[-1:], "sigmoid")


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
