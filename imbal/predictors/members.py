"""What a fitted predictor is made of: its members, and the number of its learners."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, is_regressor

from imbal.arrays.matrices import Matrix
from imbal.arrays.scores import Scores
from imbal.predictors.base import Predictor
from imbal.predictors.combination import Combination, MedianEnsemble, Stack
from imbal.predictors.foreign import Pickled
from imbal.predictors.forests import ONE_TREE, BoostedTrees, Forest
from imbal.predictors.wrappers import Densified, FeatureSubset, PaddedClasses, Projection, WithDecisionRule

WRAPPERS = (FeatureSubset, Densified, Projection, WithDecisionRule, PaddedClasses)


def count_learners(predictor: Predictor) -> int | None:
    """Count the fitted learners, through ensembles of ensembles. It is None if a foreign class does not show it."""
    if isinstance(predictor, WRAPPERS):
        return count_learners(predictor.inner)
    if isinstance(predictor, Forest):
        return len(predictor.trees.roots)
    if isinstance(predictor, BoostedTrees):
        return sum(map(len, predictor.sums))
    if isinstance(predictor, Pickled):
        return _count_foreign(predictor.estimator)
    if isinstance(predictor, Combination | MedianEnsemble | Stack):
        counts = [count_learners(member) for member in predictor.members]
        return None if None in counts else sum(filter(None, counts))
    return 1


def _count_foreign(estimator: Any) -> int | None:
    if hasattr(estimator, "steps"):
        return _count_foreign(estimator.steps[-1][1])
    members = getattr(estimator, "estimators_", None)
    if isinstance(members, np.ndarray):
        members = members.ravel().tolist()
    if isinstance(members, list | tuple):
        return sum(_count_foreign(member) or 1 for member in members)
    rounds = getattr(estimator, "n_estimators_", None) or getattr(estimator, "n_estimators", None)
    if isinstance(rounds, int):
        return rounds
    module = type(estimator).__module__
    is_single = module.startswith("sklearn.") and ".ensemble" not in module and not hasattr(estimator, "estimator")
    return 1 if is_single else None


def members_of(predictor: Predictor) -> list[Predictor]:
    """List the members that an ensemble combines last, each as a predictor of the same rows. Others have none."""
    if isinstance(predictor, WithDecisionRule):
        return members_of(predictor.inner)  # its threshold is for the combined scores
    if isinstance(predictor, WRAPPERS):
        return [replace(predictor, inner=member) for member in members_of(predictor.inner)]
    if isinstance(predictor, MedianEnsemble):
        return members_of(predictor.members[0])  # these are fits of one method, and not its members
    if isinstance(predictor, Combination | Stack):
        return list(predictor.members)
    if isinstance(predictor, Forest) and len(predictor.weights) > 1:
        return _trees_of(predictor)
    return _foreign_members(predictor) if isinstance(predictor, Pickled) else []


def _trees_of(forest: Forest) -> list[Predictor]:
    trees = forest.trees
    bounds = pairwise([*trees.roots.tolist(), len(trees.nodes)])
    members: list[Predictor] = []
    for (start, end), weight in zip(bounds, forest.weights.tolist(), strict=True):
        values = trees.values[start:end] / weight
        tree = replace(trees, nodes=trees.nodes[start:end], values=values, roots=trees.roots[:1])
        members.append(Forest(tree, ONE_TREE, forest.kind))
    return members


def _foreign_members(ensemble: Pickled) -> list[Predictor]:
    """Read scikit-learn's `estimators_`, if they are classifiers of the ensemble's own task."""
    estimator = ensemble.estimator
    members = getattr(estimator, "estimators_", None)
    if not isinstance(members, list | tuple) or type(estimator).__module__ == "sklearn.multiclass":
        return []
    if any(isinstance(member, BaseEstimator) and is_regressor(member) for member in members):
        return []
    features = getattr(estimator, "estimators_features_", [slice(None)] * len(members))
    return [_ForeignMember(member, own, ensemble.n_classes) for member, own in zip(members, features, strict=True)]


class _ForeignMember(Predictor):
    """The votes of one member of someone else's ensemble."""

    def __init__(self, estimator: Any, features: np.ndarray | slice, n_classes: int) -> None:
        self._estimator = estimator
        self._features = features
        self._n_classes = n_classes

    def scores(self, X: Matrix) -> Scores:
        predicted = np.ravel(self._estimator.predict(X[:, self._features]))
        votes = predicted[:, None] == np.arange(self._n_classes)
        if len(votes) != X.shape[0] or not votes.any(axis=1).all():
            raise ValueError("a member's `predict` does not give a class for each row")
        return Scores(votes.astype(float), "votes", votes.argmax(axis=1))
