"""Predictors that have learned nothing from the features."""

from dataclasses import dataclass

import numpy as np

from imbal.arrays.matrices import Matrix, dense
from imbal.arrays.scores import Kind, Scores
from imbal.errors import counted
from imbal.messages.notes import note
from imbal.predictors.base import Predictor


@dataclass(frozen=True)
class ConstantScores(Predictor):
    """Gives every row the same scores."""

    shares: np.ndarray  # one per class
    kind: Kind = "probabilities"

    def scores(self, X: Matrix) -> Scores:
        return Scores(np.tile(self.shares, (X.shape[0], 1)), self.kind)


@dataclass(frozen=True)
class MeanVote(Predictor):
    """The integer part of the mean of a row's votes, 1 and 2, names its cluster. Any other value is no vote."""

    reverse: bool  # whether cluster 1 is class 1

    def scores(self, X: Matrix) -> Scores:
        votes = dense(X)
        ones = (votes == 1).sum(axis=1)
        twos = (votes == 2).sum(axis=1)
        cluster = (ones + 2 * twos) // np.maximum(ones + twos, 1)
        unknown = int((cluster == 0).sum())
        if unknown:
            note(f"{counted(unknown, 'row')} without a usable vote: unknown, and counted with cluster 1")
        scores = np.array([0.5, 0.0, 1.0])[cluster]
        is_second = (cluster == 2).astype(np.intp)
        if self.reverse:
            return Scores.of(1 - scores, "votes", 1 - is_second)
        return Scores.of(scores, "votes", is_second)
