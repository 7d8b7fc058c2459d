"""What imbal's scikit-learn estimators share. Input is validated once, here; the parts pass folds around."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from imbal.arrays.matrices import as_matrix
from imbal.arrays.scores import Scores
from imbal.foreign.building import Blueprint
from imbal.foreign.interfaces import Classifier, is_classifier, is_from
from imbal.methods.fold import Fold
from imbal.methods.learners.foreign_learner import ForeignLearner
from imbal.methods.parameters import MOST_MEMBERS, checked, parameters_of
from imbal.methods.parts import SEEDS, needs_of
from imbal.methods.recipe import OnDenseRows, Recipe, Seeded
from imbal.methods.slots import Slot
from imbal.methods.threads import cores_for, using_threads

RandomState = int | np.random.RandomState | None
Fingerprint = Callable[[object], str]


class Estimator(ClassifierMixin, BaseEstimator):
    """Fits a recipe as scikit-learn asks. A subclass names the function that makes it, and has its parameters."""

    _make: ClassVar[Callable[..., Recipe]]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on rows × features, dense or sparse, and a label per row."""
        return self._fit(self._validated_fold(X, y))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Give a label for each row."""
        predicted = self._scores(X).predicted
        return self.classes_[predicted]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Give rows × classes. Where members vote, these are shares of the votes, and no probabilities."""
        return self._scores(X).values

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.predictor_.importances()

    def _recipe(self, fingerprint: Fingerprint = repr) -> Recipe:
        settings = {}
        for name, parameter in parameters_of(type(self)._make).items():
            value = getattr(self, name)
            slot = Slot.of(parameter.annotation)
            try:
                if slot is None:
                    settings[name] = checked(parameter.annotation, value)
                elif value is not None:
                    settings[name] = _recipes(value, fingerprint)
            except ValueError as error:
                raise ValueError(f"{name} {error}") from None
        return type(self)._make(**settings)

    def _fit(self, fold: Fold) -> Self:
        recipe = self._recipe()
        needs = needs_of(recipe)
        if "two classes" in needs and fold.n_classes > 2:
            raise ValueError(f"Only binary classification is supported. y has {fold.n_classes} classes.")
        if "costs" in needs:
            raise ValueError(
                "costs do not reach a method inside someone else's estimator. "
                "Put the `threshold` or `tune` by cost beside that estimator."
            )
        members = recipe.members(fold.ratio)
        if members > MOST_MEMBERS:
            raise ValueError(f"These settings make {members:,} members, over the limit of {MOST_MEMBERS:,}.")
        seed = check_random_state(getattr(self, "random_state", None)).randint(SEEDS)
        if "dense" in needs:
            recipe = OnDenseRows(recipe)
        with using_threads(cores_for(getattr(self, "n_jobs", None) or 1)):
            fit = recipe.fit(fold, seed)
        self.predictor_ = fit.predictor
        self.details_ = dict(fit.details)
        return self

    def _validated_fold(self, X: ArrayLike, y: ArrayLike) -> Fold:
        rows, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, order="C")
        return Fold(as_matrix(rows), self._class_numbers(labels), len(self.classes_))

    def _class_numbers(self, labels: np.ndarray) -> np.ndarray:
        """Find the classes, and give each row's number among them."""
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class, and a classifier needs two or more.")
        return numbers

    def _scores(self, X: ArrayLike) -> Scores:
        check_is_fitted(self)
        rows = validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C", reset=False)
        return self.predictor_.scores(as_matrix(rows))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _recipes(value: Any, fingerprint: Fingerprint) -> Recipe | Sequence[Recipe]:
    if isinstance(value, list | tuple) and value:
        return tuple(as_recipe(item, fingerprint) for item in value)
    return as_recipe(value, fingerprint)


def as_recipe(classifier: Classifier, fingerprint: Fingerprint) -> Recipe:
    """Make a recipe of a classifier. One of imbal's gives its own, so that its predictor stays plain data."""
    if not is_classifier(classifier) or isinstance(classifier, type):
        raise ValueError(f"must be a classifier object, with fit and predict, not {classifier!r}.")
    if not (isinstance(classifier, Estimator) and is_from(classifier, "imbal")):
        return ForeignLearner(Blueprint.like(classifier, fingerprint(classifier)))
    recipe = classifier._recipe(fingerprint)
    seed = getattr(classifier, "random_state", None)
    if isinstance(seed, np.random.RandomState):
        seed = seed.randint(SEEDS)
    return recipe if seed is None else Seeded(recipe, int(seed))
