"""What imbal's classifiers share, and how any classifier is trained and asked."""

import copy
import warnings
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data

from imbal.methods.fold import Fold, Matrix
from imbal.methods.parameters import checked

SEEDS = 2**31 - 1


class AdjustmentWarning(UserWarning):
    """A method could not do quite what was asked. The runner copies these to the `note` column."""


def note(text: str) -> None:
    warnings.warn(text, AdjustmentWarning, stacklevel=2)


class Answer(NamedTuple):
    """Per row: whether it is of class 1, and a score from 0 to 1 that rises with the evidence for that."""

    predicted: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray) -> "Answer":
        return cls(scores > 0.5, scores)  # a tie goes to class 0

    @classmethod
    def of_margins(cls, margins: np.ndarray) -> "Answer":
        # The logistic function would round large margins to 1, and so lose their order.
        return cls(margins > 0, 0.5 + margins / (2 + 2 * np.abs(margins)))


class Classifier(ClassifierMixin, BaseEstimator):
    """A two-class estimator. Input is validated once, in the public methods; parts pass folds around.

    Subclasses write `_learn` and `_answer`, and may put what they chose in `details_`.
    """

    takes_weights = False

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def _answer(self, X: Matrix) -> Answer:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        return self._fit(self._validated_fold(X, y))

    def predict(self, X: Any) -> np.ndarray:
        predicted = self._answer(self._validated(X)).predicted
        return self.classes_[predicted.astype(int)]

    def predict_proba(self, X: Any) -> np.ndarray:
        scores = self._answer(self._validated(X)).scores
        return np.column_stack([1 - scores, scores])

    def _fit(self, fold: Fold) -> Self:
        seed = check_random_state(getattr(self, "random_state", None)).randint(SEEDS)
        self._learn(fold, np.random.default_rng(seed))
        return self

    def _validated_fold(self, X: Any, y: Any) -> Fold:
        for name, value in self.get_params(deep=False).items():
            checked(type(self), name, value)
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64, order="C")
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            found = "one class" if len(self.classes_) == 1 else f"{len(self.classes_)} classes"
            raise ValueError(f"Only binary classification is supported. y has {found}.")
        return Fold(X, numbers)

    def _validated(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return validate_data(self, X, accept_sparse="csr", dtype=np.float64, order="C", reset=False)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags


class Wrapper(Classifier):
    """A classifier that answers with one inner model, `model_`."""

    model_: Any

    def _answer(self, X: Matrix) -> Answer:
        return ask(self.model_, X)

    def _keep(self, model: Any, **details: Any) -> None:
        self.model_ = model
        self.details_ = details_of(model) | details

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.model_.feature_importances_


def new_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(SEEDS))


def train(template: Any, fold: Fold, seed: int) -> Any:
    """A fitted copy of any classifier. A `random_state` that the user set is kept."""
    if isinstance(template, Classifier):
        model = copy.copy(template)
        own_seed = getattr(model, "random_state", None)
        model._learn(fold, np.random.default_rng(seed if own_seed is None else own_seed))
        return model
    model = seeded_copy(template, seed)
    extras = {"sample_weight": fold.weights, "source": fold.source}
    given = {name: v for name, v in extras.items() if v is not None and has_fit_parameter(model, name)}
    model.fit(lend(fold.X, model), fold.y.copy(), **given)
    return model


def ask(model: Any, X: Matrix) -> Answer:
    """The answer of any classifier that `train` fitted, or of a compiled tree."""
    if isinstance(model, Classifier):
        return model._answer(X)
    if type(model).__module__.startswith("imbal.trees"):  # isinstance would load the kernels
        return Answer.of(model.shares(X))
    predicted = np.ravel(model.predict(lend(X, model))) == 1
    if hasattr(model, "predict_proba"):
        return Answer(predicted, np.asarray(model.predict_proba(lend(X, model)), float)[:, 1])
    if hasattr(model, "decision_function"):
        margins = np.ravel(model.decision_function(lend(X, model)))
        return Answer(predicted, Answer.of_margins(margins).scores)
    note(f"{type(model).__name__} gives no scores, so its predicted classes stand in for them")
    return Answer(predicted, predicted.astype(float))


def seeded_copy(template: Any, seed: int) -> Any:
    made = clone(template, safe=False)
    if isinstance(made, BaseEstimator):
        unset = [k for k, v in made.get_params().items() if k.endswith("random_state") and v is None]
        made.set_params(**dict.fromkeys(unset, seed))
    elif getattr(made, "random_state", 0) is None:
        made.random_state = seed
    return made


def lend(X: Matrix, borrower: Any) -> Matrix:
    """Methods share a fold's matrix, so code that might write to it gets a copy."""
    careful = type(borrower).__module__.startswith(("sklearn.", "imblearn."))
    return X if careful and getattr(borrower, "copy_X", True) else X.copy()


def takes_weights(template: Any) -> bool:
    if isinstance(template, Classifier):
        return template.takes_weights
    return has_fit_parameter(template, "sample_weight")


def details_of(model: Any) -> dict[str, Any]:
    return getattr(model, "details_", {}) if isinstance(model, Classifier) else {}
