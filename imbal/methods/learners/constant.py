"""The baseline that ignores the features."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from imbal.methods.fold import Fold
from imbal.methods.parts import Need
from imbal.methods.recipe import Fit, Recipe
from imbal.predictors.fixed import Always


@dataclass(frozen=True)
class Constant(Recipe):
    """`shares` gives the classes' shares of the training rows, as probabilities."""

    always: Literal["majority", "minority", "positive", "negative", "shares"] = "majority"

    def needs(self) -> set[Need]:
        return {"two classes"} if self.always in ("positive", "negative") else set()

    def fit(self, fold: Fold, seed: int) -> Fit:
        if self.always == "shares":
            return Fit(Always(fold.counts / len(fold)))
        choices = {"majority": fold.by_rarity[-1], "minority": fold.by_rarity[0], "positive": 1, "negative": 0}
        return Fit(Always(np.eye(fold.n_classes)[choices[self.always]], "votes"))
