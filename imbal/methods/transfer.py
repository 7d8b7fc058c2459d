"""Learning a target domain with the help of rows from a source domain."""

import math
from typing import Any, Literal

import numpy as np
from sklearn.metrics import confusion_matrix

from imbal.methods.base import Wrapper, ask, new_seed, note, train
from imbal.methods.ensembles.bagging import Bagging
from imbal.methods.ensembles.members import Ensemble, train_member
from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.standard import NaiveBayes
from imbal.methods.parameters import Count, Share
from imbal.methods.samplers.base import Draw
from imbal.methods.samplers.random import Bootstrap

TrainingRows = Literal["target", "pooled", "selected"]
KEPT_ROWS = "kept_rows"  # a mask in `details_`, which the runner turns into counts


def _or_text_bayes(learner: Any) -> Any:
    # With scikit-learn's defaults, a handful of target documents leaves NB at chance.
    return NaiveBayes(alpha=0.1, prior="uniform") if learner is None else learner


def ttb(learner: Any = None, size: Count = 10, share: Share = 0.8) -> Bagging:
    return Bagging(_or_text_bayes(learner), Bootstrap(share), size)


class TrainOn(Wrapper):
    """Any method, on the target rows alone or with the source rows whose label a selector predicts."""

    def __init__(self, learner: Any, rows: TrainingRows, selector: Any = None, random_state: Any = None) -> None:
        self.learner = learner
        self.rows = rows
        self.selector = selector
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        source = fold.in_source
        kept = ~source | (self.rows == "pooled")
        details = {KEPT_ROWS: kept}
        if self.rows == "selected" and source.any():
            selector = ttb() if self.selector is None else self.selector
            judge = train(selector, fold.take(np.flatnonzero(~source)), new_seed(rng))
            predicted = ask(judge, fold.X[source]).predicted
            kept[source] = predicted == fold.y[source]
            details["selector_confusion"] = confusion_matrix(fold.y[source], predicted, labels=[0, 1]).tolist()
        self._keep(train(self.learner, fold.take(np.flatnonzero(kept)), new_seed(rng)), **details)


class TrAdaBoost(Ensemble):
    """Wrong source rows lose weight, wrong target rows gain it, and the later half of the rounds vote."""

    def __init__(self, learner: Any = None, size: Count = 20, random_state: Any = None) -> None:
        self.learner = learner
        self.size = size
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        source, learner = fold.in_source, _or_text_bayes(self.learner)
        fading = 1 / (1 + math.sqrt(2 * math.log(max(1, source.sum())) / self.size))
        weights, members, votes = np.ones(len(fold)), [], []
        for _ in range(self.size):
            members.append(train_member(learner, fold, fold.everything(), new_seed(rng), weights))
            wrong = ask(members[-1], fold.X).predicted != fold.y
            error = self._guarded(np.average(wrong[~source], weights=weights[~source]), int((~source).sum()))
            votes.append(math.log((1 - error) / error))
            weights[wrong] *= np.where(source[wrong], fading, (1 - error) / error)
            weights /= weights.mean()
        first = (self.size + 1) // 2 - 1
        self.members_, self.weights_ = members[first:], votes[first:]

    @staticmethod
    def _guarded(error: float, target_rows: int) -> float:
        """At 0 a member's vote would be infinite, and from 0.5 on it would be none or negative."""
        if error == 0:
            note("TrAdaBoost's target error was 0 in a round, and was taken as half a row")
            return 0.5 / (target_rows + 1)
        if error >= 0.5:
            note("TrAdaBoost's target error reached 0.5 in a round, and was taken as 0.499")
            return 0.499
        return error


class TrBagg(Ensemble):
    """Members of the pooled rows join one of the target rows, best first, as far as their vote gains."""

    def __init__(self, learner: Any = None, size: Count = 10, share: Share = 0.8, random_state: Any = None) -> None:
        self.learner = learner
        self.size = size
        self.share = share
        self.random_state = random_state

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        target, learner = np.flatnonzero(~fold.in_source), _or_text_bayes(self.learner)
        pooled = Bootstrap(self.share).bags(fold, Draw(rng))
        bags = [Bag(target), *(next(pooled) for _ in range(self.size))]
        members = [train_member(learner, fold, bag, new_seed(rng)) for bag in bags]
        votes = np.array([ask(member, fold.X[target]).predicted for member in members])
        order = [0, *(1 + np.argsort((votes[1:] != fold.y[target]).sum(axis=1), kind="stable"))]
        majority = 2 * np.cumsum(votes[order], axis=0) > np.arange(1, len(order) + 1)[:, None]
        errors = (majority != fold.y[target]).sum(axis=1)
        most = np.flatnonzero(errors == errors.min())[-1] + 1
        self.members_, self.weights_ = [members[i] for i in order[:most]], [1.0] * most
