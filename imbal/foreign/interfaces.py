"""What imbal asks of other people's classes. scikit-learn is imported on use, so that loading a model does without."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from imbal.arrays.matrices import Matrix


class Classifier(Protocol):
    """A classifier. It may also have `predict_proba` or `decision_function`, and take `sample_weight` or `source`."""

    def fit(self, X: Matrix, y: np.ndarray, **extras: np.ndarray) -> object: ...

    def predict(self, X: Matrix) -> ArrayLike: ...


class Resampler(Protocol):
    def fit_resample(self, X: Matrix, y: np.ndarray) -> tuple[Matrix, ArrayLike]: ...


def takes_sparse_rows(made: object) -> bool:
    from sklearn.base import BaseEstimator
    from sklearn.utils import get_tags

    return isinstance(made, BaseEstimator) and get_tags(made).input_tags.sparse


def is_from(thing: object, *packages: str) -> bool:
    """Tell whether a class, or an object's class, is defined in one of these packages."""
    kind = thing if isinstance(thing, type) else type(thing)
    return kind.__module__.partition(".")[0] in packages


def is_classifier(found: object) -> bool:
    """Tell whether a class or an object is a classifier, by its attributes alone."""
    from sklearn.base import ClassifierMixin, ClusterMixin, MetaEstimatorMixin, OutlierMixin, RegressorMixin
    from sklearn.pipeline import Pipeline

    kind = found if isinstance(found, type) else type(found)
    if issubclass(kind, RegressorMixin | ClusterMixin | OutlierMixin):
        return False
    if is_from(kind, "sklearn") and not issubclass(kind, ClassifierMixin | MetaEstimatorMixin | Pipeline):
        return False
    return hasattr(kind, "fit") and hasattr(kind, "predict")


def is_resampler(found: object) -> bool:
    return hasattr(found, "fit_resample")


def is_component(found: object) -> bool:
    """Tell whether it could be a part of someone else's estimator, as a transformer or a splitter can."""
    return hasattr(found, "fit") or is_resampler(found) or hasattr(found, "get_n_splits")
