"""k nearest neighbours."""

from dataclasses import dataclass
from typing import Literal

from imbal.messages.notes import note
from imbal.methods.fold import Fold
from imbal.methods.learners.class_weights import weights_per_class
from imbal.methods.learners.scaled import ScaledLearner
from imbal.methods.parameters import ClassWeight, Count
from imbal.predictors.instance_based import Neighbours


@dataclass(frozen=True)
class NearestNeighbours(ScaledLearner):
    k: Count = 5
    weights: Literal["uniform", "distance"] = "uniform"
    class_weight: ClassWeight | None = None

    def takes_weights(self) -> bool:
        return False

    def takes_row_weights(self) -> bool:
        return True

    def fit_scaled(self, fold: Fold, seed: int) -> Neighbours:
        rows = max(1, int(fold.class_totals.sum()))
        if rows < self.k:
            note(f"kNN's k lowered from {self.k} to {rows}, the number of training rows")
        class_weights = None
        if self.class_weight is not None:
            class_weights = weights_per_class(self.class_weight, fold.class_totals, fold.by_rarity[-1])
        return Neighbours(fold.X, fold.y, min(self.k, rows), self.weights, fold.row_weights, class_weights)
