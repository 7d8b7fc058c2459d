"""What every predictor does."""

from typing import Protocol

import numpy as np

from imbal.arrays.matrices import Matrix
from imbal.arrays.scores import Scores


class Predictor(Protocol):
    def scores(self, X: Matrix) -> Scores: ...

    def importances(self) -> np.ndarray:
        """Each feature's share of the fall in impurity. Only trees have that."""
        raise AttributeError(f"{type(self).__name__} has no feature importances")
