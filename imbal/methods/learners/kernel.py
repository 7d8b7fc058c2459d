"""SVMs with a kernel.

libsvm is slow at the dot products of sparse rows, so for those the kernel is computed beforehand
by matrix products, which gives the same model.
"""

from typing import Any, Literal

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.svm import SVC, OneClassSVM
from sklearn.utils import gen_batches

from imbal.methods.base import Answer, Classifier
from imbal.methods.fold import Fold, Matrix
from imbal.methods.learners.standard import Learner
from imbal.methods.parameters import ClassWeight, Gamma, Positive, Share

MOST_PRECOMPUTED_ROWS = 8000  # a kernel of 512 MB
BATCH = 1000


class KernelSVM(Learner):
    def __init__(self, C: Positive = 1.0, gamma: Gamma = "scale", class_weight: ClassWeight | None = None) -> None:
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight

    def _estimator(self, fold: Fold) -> Any:
        return _Machine(SVC(C=self.C), "rbf", self.gamma)


class OneClass(Learner):
    """Learns the majority alone, and calls whatever lies outside it the minority."""

    def __init__(self, nu: Share = 0.5, kernel: Literal["rbf", "linear"] = "rbf", gamma: Gamma = "scale") -> None:
        self.nu = nu
        self.kernel = kernel
        self.gamma = gamma

    def _estimator(self, fold: Fold) -> Any:
        return _Machine(OneClassSVM(nu=self.nu), self.kernel, self.gamma, only_class=1 - fold.rare_class)


class _Machine(Classifier):
    """One of libsvm's models, with its decision function computed by matrix products."""

    def __init__(self, svm: Any, kernel: str, gamma: Any, only_class: int | None = None) -> None:
        self.svm = svm
        self.kernel = kernel
        self.gamma = gamma
        self.only_class = only_class

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        X, y, weights = fold.X, fold.y, np.ones(len(fold)) if fold.weights is None else fold.weights
        # libsvm drops rows of weight 0, and then numbers its support vectors without them.
        rows = (weights > 0) & (True if self.only_class is None else y == self.only_class)
        X, y, weights = X[rows], y[rows], weights[rows]
        self.gamma_ = _gamma_to_scale(X) if self.gamma == "scale" else self.gamma
        if sparse.issparse(X) and len(y) <= MOST_PRECOMPUTED_ROWS:
            self.svm.set_params(kernel="precomputed").fit(self._own_kernel(X), y, sample_weight=weights)
        else:
            self.svm.set_params(kernel=self.kernel, gamma=self.gamma_).fit(X, y, sample_weight=weights)
        sign = -1 if self.only_class == 0 else 1
        self.support_ = X[self.svm.support_]
        self.coefficients_ = sign * sparse.csr_matrix(self.svm.dual_coef_).toarray()[0]
        self.intercept_ = sign * self.svm.intercept_[0]

    def _kernel(self, X: Matrix, others: Matrix) -> np.ndarray:
        return rbf_kernel(X, others, gamma=self.gamma_) if self.kernel == "rbf" else linear_kernel(X, others)

    def _own_kernel(self, X: Matrix) -> np.ndarray:
        kernel = np.empty((X.shape[0], X.shape[0]))
        for batch in gen_batches(X.shape[0], BATCH):  # each batch and its mirror image
            block = self._kernel(X[batch], X[: batch.stop])
            kernel[batch, : batch.stop], kernel[: batch.stop, batch] = block, block.T
        return kernel

    def _answer(self, X: Matrix) -> Answer:
        blocks = (self._kernel(X[batch], self.support_) for batch in gen_batches(X.shape[0], BATCH))
        margins = np.concatenate([block @ self.coefficients_ for block in blocks]) + self.intercept_
        return Answer.of_margins(margins)


def _gamma_to_scale(X: Matrix) -> float:
    """scikit-learn's gamma="scale"."""
    variance = X.multiply(X).mean() - X.mean() ** 2 if sparse.issparse(X) else X.var()
    return 1 / (X.shape[1] * variance) if variance > 0 else 1.0
