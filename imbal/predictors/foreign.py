"""Someone else's fitted estimator: the one predictor that is not plain data, and so needs a pickle."""

from dataclasses import dataclass

import numpy as np

from imbal.arrays.matrices import Matrix
from imbal.arrays.scores import Scores
from imbal.foreign.calling import seeded
from imbal.foreign.interfaces import Classifier
from imbal.predictors.base import Predictor


@dataclass(frozen=True)
class Pickled(Predictor):
    estimator: Classifier
    n_classes: int
    seed: int = 0

    def scores(self, X: Matrix) -> Scores:
        from imbal.foreign.checking import scores_of  # it imports scikit-learn, which other models do without

        with seeded(self.seed):
            return scores_of(self.estimator, X, self.n_classes)

    def importances(self) -> np.ndarray:
        return self.estimator.feature_importances_  # type: ignore[attr-defined]
