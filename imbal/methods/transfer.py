"""Learning a target domain with the help of rows from a source domain."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from imbal.messages.notes import note
from imbal.methods.ensembles.bagging import Bagging
from imbal.methods.ensembles.members import ensemble_of, fit_member
from imbal.methods.feature_subsets import RandomSubspace
from imbal.methods.fold import Bag, Fold
from imbal.methods.learners.bayes import NaiveBayes
from imbal.methods.parameters import Count, Share
from imbal.methods.parts import Need, new_seed
from imbal.methods.recipe import KEPT_ROWS, Fit, Recipe, train
from imbal.methods.samplers.random import Bootstrap
from imbal.methods.samplers.sampler import Draw
from imbal.metrics import LabelledPredictions

TrainingRows = Literal["target", "pooled", "selected"]
ShareOf = Literal["features", "rows"]
# With scikit-learn's defaults, a handful of target documents leaves NB at chance.
TEXT_BAYES = NaiveBayes(alpha=0.1, prior="uniform")


def ttb(learner: Recipe = TEXT_BAYES, size: Count = 10, share: Share = 0.8, share_of: ShareOf = "features") -> Bagging:
    """Bag on a share of the features, as the paper's settings say, or of the rows, as its remark on Figure 1 does."""
    if share_of == "rows":
        return Bagging(learner, Bootstrap(share), size)
    return Bagging(RandomSubspace(learner, share), Bootstrap(), size)


TTB = ttb()


@dataclass(frozen=True)
class TrainOn(Recipe):
    """Fits any method on the target rows alone or with the source rows whose label a selector predicts."""

    learner: Recipe
    rows: TrainingRows
    selector: Recipe = TTB

    def needs(self) -> set[Need]:
        return {"transfer"}

    def takes_row_weights(self) -> bool:
        return True  # its selector and its learner each get a sample of their own, if they need one

    def keeps_monotone(self) -> bool:
        return self.learner.keeps_monotone()

    def is_additive(self) -> bool:
        return self.learner.is_additive()

    def members(self, ratio: float) -> int:
        return max(self.learner.members(ratio), self.selector.members(ratio))

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        source = fold.in_source
        kept = ~source | (self.rows == "pooled")
        details: dict[str, object] = {KEPT_ROWS: kept}
        if self.rows == "selected" and source.any():
            predictions = self._source_predictions(fold, new_seed(rng))
            kept[source] = predictions.predicted == predictions.truth
            details["selector_confusion"] = predictions.confusion.matrix.tolist()
        fit = train(self.learner, fold.take(np.flatnonzero(kept)), new_seed(rng))
        return fit.adding(**details)

    def _source_predictions(self, fold: Fold, seed: int) -> LabelledPredictions:
        """Fit the selector on the target rows, and predict the source rows."""
        source = fold.in_source
        selector = train(self.selector, fold.take(np.flatnonzero(~source)), seed).predictor
        scores = selector.scores(fold.X[source])
        return LabelledPredictions(fold.y[source], scores.predicted, scores.values)


@dataclass(frozen=True)
class TrAdaBoost(Recipe):
    """Wrong source rows lose weight, wrong target rows gain it, and the later half of the rounds vote."""

    learner: Recipe = TEXT_BAYES
    size: Count = 20

    def needs(self) -> set[Need]:
        return {"transfer", "two classes"}

    def keeps_monotone(self) -> bool:
        return self.learner.keeps_monotone()

    def members(self, ratio: float) -> int:
        return self.size * self.learner.members(ratio)

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        source = fold.in_source
        source_beta = 1 / (1 + math.sqrt(2 * math.log(max(1, source.sum())) / self.size))
        weights = np.ones(len(fold))
        members = []
        votes = []
        for _ in range(self.size):
            members.append(fit_member(self.learner, fold, fold.everything(), new_seed(rng), weights))
            wrong = members[-1].predictor.scores(fold.X).predicted != fold.y
            target_error = np.average(wrong[~source], weights=weights[~source])
            error = self._clipped(target_error, target_rows=int((~source).sum()))
            votes.append(math.log((1 - error) / error))
            weights[wrong] *= np.where(source[wrong], source_beta, (1 - error) / error)
            weights /= weights.mean()
        first = (self.size + 1) // 2 - 1
        return ensemble_of(members[first:], "vote", votes[first:])

    @staticmethod
    def _clipped(error: float, target_rows: int) -> float:
        """Keep the error above 0, where a vote would be infinite, and below 0.5, where it would be none."""
        if error == 0:
            note("TrAdaBoost's target error was 0 in a round, and was taken as half a row")
            return 0.5 / (target_rows + 1)
        if error >= 0.5:
            note("TrAdaBoost's target error reached 0.5 in a round, and was taken as 0.499")
            return 0.499
        return error


@dataclass(frozen=True)
class TrBagg(Recipe):
    """Starts with a member fitted on the target rows, and adds those of the pooled rows that improve the vote."""

    learner: Recipe = TEXT_BAYES
    size: Count = 10
    share: Share = 0.8

    def needs(self) -> set[Need]:
        return {"transfer"}

    def keeps_monotone(self) -> bool:
        return self.learner.keeps_monotone()

    def members(self, ratio: float) -> int:
        return self.size * self.learner.members(ratio)

    def fit(self, fold: Fold, seed: int) -> Fit:
        rng = np.random.default_rng(seed)
        target = np.flatnonzero(~fold.in_source)
        pooled = Bootstrap(self.share).bags(fold, Draw(rng))
        bags = [Bag(target), *(next(pooled) for _ in range(self.size))]
        members = [fit_member(self.learner, fold, bag, new_seed(rng)) for bag in bags]
        votes = np.array([member.predictor.scores(fold.X[target]).predicted for member in members])
        chosen = self._best_voters(votes, fold.y[target], fold.n_classes)
        return ensemble_of([members[number] for number in chosen], "vote")

    @staticmethod
    def _best_voters(votes: np.ndarray, truth: np.ndarray, n_classes: int) -> list[int]:
        """Choose the first member, and as many of the best others as give the vote with the fewest errors."""
        own_errors = (votes[1:] != truth).sum(axis=1)
        order = [0, *(1 + np.argsort(own_errors, kind="stable"))]
        tallies = np.cumsum(votes[order, :, None] == np.arange(n_classes), axis=0)  # voters × rows × classes
        errors = (tallies.argmax(axis=2) != truth).sum(axis=1)
        last_best = np.flatnonzero(errors == errors.min())[-1]
        return order[: last_best + 1]
