"""Model files of format 1, which pickled fitted estimators. Only this module knows their classes.

Each old class is unpickled as a stand-in that only keeps the attributes, which then become predictors.
"""

from typing import Any, ClassVar

import numpy as np

from imbal.deciding.decision import DecisionRule
from imbal.estimators.adapters import RecipeEstimator
from imbal.features import Encoder, SparseEncoder
from imbal.features.tabular import TableEncoder
from imbal.features.text import TextEncoder
from imbal.messages.notes import AdjustmentWarning
from imbal.models.fitted_model import FittedModel
from imbal.models.storage.codec import Unpickler
from imbal.models.storage.older_formats import schema_of
from imbal.predictors import from_sklearn
from imbal.predictors.base import Predictor
from imbal.predictors.combination import combined
from imbal.predictors.foreign import Pickled
from imbal.predictors.forests import Forest
from imbal.predictors.instance_based import Kernel, Neighbours
from imbal.predictors.untrained import ConstantScores, MeanVote
from imbal.predictors.wrappers import Axes, Densified, Projection, WithDecisionRule
from imbal.trees.trees import NODE, Trees

OLD_MODULES = ("imbal.methods", "imbal.features", "imbal.trees", "imbal.datasets.dataset")
LEARNERS = ("Logistic", "LinearSVM", "NaiveBayes", "NearestNeighbours", "GradientBoosting", "KernelSVM", "OneClass")
ENSEMBLES = ("Bagging", "Boosting", "TrAdaBoost", "TrBagg")


class _StandIn:
    old_name: ClassVar[str]
    unpickled: ClassVar[list["_StandIn"]]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.unpickled.append(self)


class _OldUnpickler(Unpickler):
    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.stand_ins: list[_StandIn] = []

    def find_class(self, module: str, name: str) -> Any:
        if not module.startswith(OLD_MODULES):
            return super().find_class(module, name)
        if name == "AdjustmentWarning":
            return AdjustmentWarning
        return type(name, (_StandIn,), {"old_name": name, "unpickled": self.stand_ins})


def migrated(content: bytes, needs_dense: bool) -> FittedModel:
    """Load the pickle of an old file, and give its model as plain data."""
    unpickler = _OldUnpickler(content)
    layout, encoder, fitted = unpickler.load()
    predictor = _predictor(fitted)
    if needs_dense:
        predictor = Densified(predictor)
    contents = FittedModel(schema_of(vars(layout)), _encoder(encoder), predictor)
    _revive(unpickler.stand_ins)
    return contents


def _revive(stand_ins: list[_StandIn]) -> None:
    """Turn the stand-ins into estimators. Someone else's estimator may hold some, and will call their `predict`."""
    predictors = [_predictor(old) if hasattr(old, "classes_") else None for old in stand_ins]
    for old, predictor in zip(stand_ins, predictors, strict=True):
        state = {name: value for name, value in vars(old).items() if name in ("classes_", "n_features_in_")}
        vars(old).clear()
        vars(old).update(state, recipe=None, random_state=None, predictor_=predictor)
        old.__class__ = RecipeEstimator


def _encoder(old: Any) -> Encoder:
    if old.old_name == "TableEncoder":
        return TableEncoder(old.medians, old.categories, [])
    if old.old_name == "TextEncoder":
        return TextEncoder(old.weights, list(old.vocabulary), old.tfidf and old.tfidf.idf_)
    return SparseEncoder()


def _predictor(old: Any) -> Predictor:
    if not isinstance(old, _StandIn):
        return Pickled(old, 2)
    state = vars(old)
    if old.old_name in LEARNERS:
        inner = _from_library(state["model_"])
        scaler = state["scaler_"]
        return inner if scaler is None else Projection(Axes(scaler.mean_, scaler.scale_), inner)
    if old.old_name in ENSEMBLES:
        members = [_predictor(member) for member in state["members_"]]
        return combined(members, state.get("combine", "vote"), state["weights_"])
    match old.old_name:
        case "Tree":
            return _tree(state["nodes"], state["n_features"])
        case "Cart":
            return _from_library(state["model_"])
        case "_Machine":
            gamma = float(state["gamma_"]) if state["kernel"] == "rbf" else None
            return Kernel(state["support_"], state["coefficients_"][:, None], np.array([state["intercept_"]]), gamma)
        case "Constant":
            return ConstantScores(np.eye(2)[state["class_"]], "votes")
        case "MatchingClustering":
            return MeanVote(state["reversed_"])
        case "Thresholded":
            return WithDecisionRule(_predictor(state["model_"]), DecisionRule(threshold=state["threshold_"]))
    return _predictor(state["model_"])  # the others only wrapped one model


def _from_library(fitted: Any) -> Predictor:
    """Convert the scikit-learn estimator that one of imbal's own learners had fitted."""
    converters: dict[str, Any] = {
        "LogisticRegression": from_sklearn.logistic,
        "LinearSVC": from_sklearn.linear_svm,
        "CalibratedClassifierCV": from_sklearn.calibrated_svm,
        "MultinomialNB": from_sklearn.multinomial_bayes,
        "GaussianNB": from_sklearn.gaussian_bayes,
        "DecisionTreeClassifier": lambda tree: from_sklearn.tree(tree, 2),
        "KNeighborsClassifier": lambda knn: Neighbours(knn._fit_X, knn._y, knn.n_neighbors, knn.weights),
    }
    return converters.get(type(fitted).__name__, _predictor)(fitted)


def _tree(old_nodes: np.ndarray, n_features: int) -> Forest:
    nodes = np.zeros(len(old_nodes), NODE)
    for field in ("threshold", "decrease", "feature", "left"):
        nodes[field] = old_nodes[field]
    trees = Trees(nodes, old_nodes["share"][:, None].copy(), np.zeros(1, np.int64), int(n_features))
    trees.check()
    return Forest.of_one(trees)
