"""SVMs with a kernel.

libsvm is slow at the dot products of sparse rows, so for those the kernel is computed beforehand
by matrix products, which gives the same model.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse
from sklearn.svm import SVC, OneClassSVM
from sklearn.utils import gen_batches

from imbal.arrays.matrices import Matrix, dense
from imbal.methods.fold import Fold
from imbal.methods.learners.class_weights import sample_weight
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.parameters import ClassWeight, Gamma, Positive, Share
from imbal.methods.parts import Need
from imbal.predictors.instance_based import BATCH, Kernel, similarities

MOST_PRECOMPUTED_ROWS = 10_000  # a kernel of 800 MB


@dataclass(frozen=True)
class KernelSVM(ScaledLearner):
    """An SVM with an RBF kernel. With more than two classes, each is set against the rest."""

    C: Positive = 1.0
    gamma: Gamma = "scale"
    class_weight: ClassWeight | None = None

    def fit_scaled(self, fold: Fold, seed: int) -> Kernel:
        fold, weights = _weighed_rows(fold, self.class_weight)
        classes = [1] if fold.n_classes == 2 else range(fold.n_classes)
        targets = [fold.y == number for number in classes]
        return _machines(SVC(C=self.C), fold, targets, weights, _gamma(self.gamma, fold.X))


@dataclass(frozen=True)
class OneClass(ScaledLearner):
    """Learns the majority alone, and calls whatever lies outside it the minority."""

    nu: Share = 0.5
    kernel: Literal["rbf", "linear"] = "rbf"
    gamma: Gamma = "scale"

    def needs(self) -> set[Need]:
        return {"two classes"}

    def fit_scaled(self, fold: Fold, seed: int) -> Kernel:
        majority = fold.by_rarity[-1]
        fold, weights = _weighed_rows(fold.take(np.flatnonzero(fold.y == majority)))
        gamma = _gamma(self.gamma, fold.X) if self.kernel == "rbf" else None
        inside = _machines(OneClassSVM(nu=self.nu), fold, [fold.y], weights, gamma)
        sign = 1 if majority == 1 else -1  # a positive margin stands for class 1
        return Kernel(inside.support, sign * inside.coefficients, sign * inside.intercepts, gamma)


def _weighed_rows(fold: Fold, class_weight: ClassWeight | None = None) -> tuple[Fold, np.ndarray | None]:
    """Give the rows and their weights, but for those of weight 0, which libsvm skips as it numbers its vectors."""
    weights = sample_weight(fold, class_weight)
    if weights is None:
        return fold, None
    rows = np.flatnonzero(weights > 0)
    return fold.take(rows), weights[rows]


def _machines(
    svm: SVC | OneClassSVM, fold: Fold, targets: Sequence[np.ndarray], weights: np.ndarray | None, gamma: float | None
) -> Kernel:
    """Fit once per target, and join the fits on the support vectors that they share."""
    given = fold.X
    if fold.is_sparse and len(fold) <= MOST_PRECOMPUTED_ROWS:
        given = _own_kernel(fold.X, gamma)
        svm.set_params(kernel="precomputed")
    elif gamma is None:
        svm.set_params(kernel="linear")
    else:
        svm.set_params(gamma=gamma)
    coefficients = np.zeros((len(fold), len(targets)))
    intercepts = []
    supports = []
    for number, target in enumerate(targets):
        svm.fit(given, target.astype(int), sample_weight=weights)
        coefficients[svm.support_, number] = dense(svm.dual_coef_)[0]
        intercepts.append(svm.intercept_[0])
        supports += svm.support_.tolist()
    rows = list(dict.fromkeys(supports))
    return Kernel(fold.X[rows], coefficients[rows], np.array(intercepts), gamma)


def _own_kernel(X: Matrix, gamma: float | None) -> np.ndarray:
    kernel = np.empty((X.shape[0], X.shape[0]))
    for batch in gen_batches(X.shape[0], BATCH):  # each batch and its mirror image
        block = similarities(X[batch], X[: batch.stop], gamma)
        kernel[batch, : batch.stop] = block
        kernel[: batch.stop, batch] = block.T
    return kernel


def _gamma(gamma: Gamma, X: Matrix) -> float:
    """Give a number as it is, and follow scikit-learn's rules for `scale` and for `auto`, libsvm's default."""
    if gamma == "auto":
        return 1 / X.shape[1]
    if gamma != "scale":
        return gamma
    variance = X.multiply(X).mean() - X.mean() ** 2 if isinstance(X, sparse.csr_matrix) else X.var()
    return float(1 / (X.shape[1] * variance)) if variance > 0 else 1.0
