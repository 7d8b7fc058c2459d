"""Several predictors as one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import logit

from imbal.arrays.matrices import Matrix
from imbal.arrays.scores import Kind, Scores, common_kind, normalised
from imbal.deciding.stacking import evidence
from imbal.predictors.base import Predictor
from imbal.predictors.forests import Forest
from imbal.predictors.linear import sigmoid, softmax
from imbal.trees.trees import Trees

Combine = Literal["mean", "vote", "product"]
CombiningRule = Literal[Combine, "soft vote"]  # boosting's mean of scores, which is no probability
CERTAINTY = 1 - 1e-15  # in a product, a posterior of exactly 0 would silence every other member


@dataclass(frozen=True)
class Combination(Predictor):
    """The weighted mean, vote or product of the members' scores.

    A product is taken as a geometric mean: the decision is the same, and the scores keep their order.
    """

    members: list[Predictor]
    weights: np.ndarray
    rule: CombiningRule

    def scores(self, X: Matrix) -> Scores:
        weights = self.weights.tolist()
        total = 0.0
        kinds: set[Kind] = set()
        for member, weight in zip(self.members, weights, strict=True):
            scores = member.scores(X)
            total += weight * self.term(scores)
            kinds.add(scores.kind)
        mean = np.asarray(total) / sum(weights)
        if self.rule == "product":
            link = sigmoid if mean.shape[1] == 1 else softmax
            mean = link(mean).values
        return Scores.of(mean, kind_of(self.rule, kinds))

    def term(self, scores: Scores) -> np.ndarray:
        """Give what a member of these scores adds to the mean."""
        if self.rule in ("mean", "soft vote"):
            return scores.values
        if self.rule == "vote":
            return scores.predicted[:, None] == np.arange(scores.n_classes)
        clipped = np.clip(scores.values, 1 - CERTAINTY, CERTAINTY)
        return logit(clipped[:, 1:]) if scores.n_classes == 2 else np.log(clipped)

    def importances(self) -> np.ndarray:
        return np.average([member.importances() for member in self.members], axis=0, weights=self.weights)


@dataclass(frozen=True)
class MedianEnsemble(Predictor):
    """The median of the members' scores.

    A row passes a threshold if most members say so, which is about as often as one member does. So a threshold that
    was set on their single scores keeps its meaning, as it would not for their mean.
    """

    members: list[Predictor]

    def scores(self, X: Matrix) -> Scores:
        return median_scores([member.scores(X) for member in self.members])

    def importances(self) -> np.ndarray:
        return np.mean([member.importances() for member in self.members], axis=0)


def median_scores(of_members: Sequence[Scores]) -> Scores:
    medians = np.median([each.values for each in of_members], axis=0)
    kind = common_kind({each.kind for each in of_members})
    return Scores.of(medians if medians.shape[1] == 2 else normalised(medians), kind)


@dataclass(frozen=True)
class Stack(Predictor):
    """Probabilities from a weighted sum of the logarithms of the members' scores."""

    members: list[Predictor]
    weights: np.ndarray
    intercepts: np.ndarray  # one per class

    def scores(self, X: Matrix) -> Scores:
        return stacked_scores((member.scores(X).values for member in self.members), self.weights, self.intercepts)


def stacked_scores(of_members: Iterable[np.ndarray], weights: np.ndarray, intercepts: np.ndarray) -> Scores:
    logs = (weight * evidence(values) for values, weight in zip(of_members, weights, strict=True))
    return softmax(sum(logs) + intercepts)


def combined(members: Sequence[Predictor], rule: CombiningRule, weights: Sequence[float] | None = None) -> Predictor:
    """Make one predictor of several. Single trees become one forest, which scores alike in one compiled call."""
    votes = np.ones(len(members)) if weights is None else np.array(weights, float)
    trees = [member.trees for member in members if isinstance(member, Forest) and member.weights.tolist() == [1]]
    if len(trees) < len(members) or rule == "product":
        return Combination(list(members), votes, rule)
    joined = Trees.joined(trees)
    values = _as_votes(joined.values) if rule == "vote" else joined.values
    if weights is not None:
        nodes_per_tree = np.diff(joined.roots, append=len(values))
        values = values * votes.repeat(nodes_per_tree)[:, None]
    kinds = {member.kind for member in members if isinstance(member, Forest)}
    return Forest(replace(joined, values=values), votes, kind_of(rule, kinds))


def kind_of(rule: CombiningRule, of_members: set[Kind]) -> Kind:
    return "votes" if rule in ("vote", "soft vote") else common_kind(of_members)


def _as_votes(shares: np.ndarray) -> np.ndarray:
    if shares.shape[1] == 1:
        return (shares > 0.5).astype(float)
    return np.eye(shares.shape[1])[shares.argmax(axis=1)]
