"""What other people's classifiers and samplers return is checked before it is believed."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.pipeline import Pipeline

from imbal.arrays.matrices import Matrix, dense
from imbal.arrays.scores import Scores
from imbal.errors import listing
from imbal.foreign.calling import copy_unless_safe
from imbal.foreign.interfaces import Classifier, Resampler
from imbal.messages.notes import note

ROUNDING = 1e-3  # libraries that compute in single precision miss a sum of 1


class BadReturnValue(ValueError):
    """A classifier or a sampler returned something else than its interface promises."""


def scores_of(classifier: Classifier, X: Matrix, n_classes: int) -> Scores:
    """Score the rows by the best that the classifier offers: probabilities, margins, or only its classes."""
    name = type(classifier).__name__
    rows = X.shape[0]
    predicted = _class_numbers(classifier.predict(copy_unless_safe(X, classifier)), rows, n_classes, f"{name}.predict")
    order = _column_order(classifier, n_classes)
    if hasattr(classifier, "predict_proba"):
        values = _probabilities(classifier.predict_proba(copy_unless_safe(X, classifier)), (rows, n_classes), name)
        return Scores.of(values[:, order], "probabilities", predicted)
    if hasattr(classifier, "decision_function"):
        if n_classes > 2 and _scores_pairs(classifier):
            raise BadReturnValue(f"{name} scores pairs of classes, and not classes. Set decision_function_shape to ovr")
        margins = _margins(classifier.decision_function(copy_unless_safe(X, classifier)), (rows, n_classes), name)
        in_order = margins[:, order] if n_classes > 2 else margins * (1 if order[1] else -1)
        return Scores.of_margins(in_order)._replace(chosen=predicted)
    note(f"{name} gives no scores, so its predicted classes stand in for them")
    return Scores(np.eye(n_classes)[predicted], "votes", predicted)


def resampled(resampler: Resampler, X: Matrix, y: np.ndarray, n_classes: int) -> tuple[Matrix, np.ndarray]:
    """Call `fit_resample`, and give its checked rows, sparse or dense as they came, with their classes."""
    who = f"{type(resampler).__name__}.fit_resample"
    returned = resampler.fit_resample(copy_unless_safe(X, resampler), y.copy())
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        raise BadReturnValue(f"{who} returned a {type(returned).__name__}, not the pair X, y")
    new_X = sparse.csr_matrix(returned[0], dtype=float) if sparse.issparse(returned[0]) else _numbers(returned[0], who)
    if new_X.ndim != 2 or new_X.shape[1] != X.shape[1]:
        raise BadReturnValue(f"{who} returned X of shape {new_X.shape}, where it was given {X.shape[1]} columns")
    if sparse.issparse(new_X):
        _numbers(new_X.data, who)
    new_y = _class_numbers(returned[1], new_X.shape[0], n_classes, who)
    kept = np.unique(new_y)
    if len(kept) < 2:
        raise BadReturnValue(f"{who} left no rows of one class")
    if len(kept) < n_classes:
        note(f"{type(resampler).__name__} left rows of only {len(kept)} of the {n_classes} classes")
    return (sparse.csr_matrix(new_X) if sparse.issparse(X) else dense(new_X)), new_y


def _numbers(returned: ArrayLike, who: str) -> np.ndarray:
    try:
        values = np.asarray(returned, float)
    except (TypeError, ValueError):
        raise BadReturnValue(f"{who} returned {str(returned)[:60]}, which is no array of numbers") from None
    if not np.isfinite(values).all():
        raise BadReturnValue(f"{who} returned {'NaN' if np.isnan(values).any() else 'infinity'}")
    return values


def _class_numbers(returned: ArrayLike, rows: int, n_classes: int, who: str) -> np.ndarray:
    labels = np.asarray(returned)
    if labels.shape not in ((rows,), (rows, 1)):
        raise BadReturnValue(f"{who} returned labels of shape {labels.shape} for {rows} rows")
    strays = set(labels.ravel().tolist()) - set(range(n_classes))
    if strays:
        found = listing(sorted({repr(stray).replace("nan", "NaN") for stray in strays})[:3])
        raise BadReturnValue(f"{who} returned {found}, where the classes are the numbers {listing(range(n_classes))}")
    return labels.ravel().astype(np.intp)


def _probabilities(returned: ArrayLike, shape: tuple[int, int], name: str) -> np.ndarray:
    who = f"{name}.predict_proba"
    values = _numbers(returned, who)
    if values.shape != shape:
        raise BadReturnValue(f"{who} returned shape {values.shape}, not {shape}: a column per class")
    if values.min() < -ROUNDING or values.max() > 1 + ROUNDING:
        raise BadReturnValue(f"{who} returned values from {values.min():.3g} to {values.max():.3g}, not from 0 to 1")
    off = np.abs(values.sum(axis=1) - 1)
    if off.max() > ROUNDING:
        raise BadReturnValue(f"{who} returned a row that sums to {values[off.argmax()].sum():.3g}, not to 1")
    return values.clip(0, 1)


def _margins(returned: ArrayLike, shape: tuple[int, int], name: str) -> np.ndarray:
    who = f"{name}.decision_function"
    rows, n_classes = shape
    margins = _numbers(returned, who)
    if n_classes == 2 and margins.shape in ((rows,), (rows, 1)):
        return margins.reshape(rows, 1)
    if margins.shape != shape:
        raise BadReturnValue(f"{who} returned shape {margins.shape} for {rows} rows of {n_classes} classes")
    return margins[:, 1:] - margins[:, :1] if n_classes == 2 else margins


def _scores_pairs(classifier: Classifier) -> bool:
    """Tell whether it scores pairs of classes. The answer's shape does not show it: three have three pairs."""
    last = classifier[-1] if isinstance(classifier, Pipeline) else classifier
    if hasattr(last, "best_estimator_"):
        return _scores_pairs(last.best_estimator_)
    return getattr(last, "decision_function_shape", None) == "ovo"


def _column_order(classifier: Classifier, n_classes: int) -> np.ndarray:
    """Find where each class stands in `classes_`, which need not be sorted."""
    classes = np.ravel(getattr(classifier, "classes_", ())).tolist()
    return np.argsort(classes) if set(classes) == set(range(n_classes)) else np.arange(n_classes)
