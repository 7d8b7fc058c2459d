"""The baseline that ignores the features."""

from typing import Literal

import numpy as np

from imbal.methods.base import Answer, Classifier
from imbal.methods.fold import Fold, Matrix


class Constant(Classifier):
    def __init__(self, always: Literal["majority", "minority", "positive", "negative"] = "majority") -> None:
        self.always = always

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        choices = {"majority": 1 - fold.rare_class, "minority": fold.rare_class, "positive": 1, "negative": 0}
        self.class_ = choices[self.always]

    def _answer(self, X: Matrix) -> Answer:
        return Answer.of(np.full(X.shape[0], float(self.class_)))
