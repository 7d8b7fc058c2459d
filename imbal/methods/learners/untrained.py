"""Learners that learn nothing from the features: the constant baseline, and matching clustering (Shang and Zuo)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from imbal.methods.fold import Fold
from imbal.methods.parts import Need
from imbal.methods.recipe import Fit, Recipe
from imbal.predictors.untrained import ConstantScores, MeanVote

CLASSES = ["negative", "positive"]


@dataclass(frozen=True)
class Constant(Recipe):
    """Always predicts one class. `shares` gives the classes' shares of the training rows, as probabilities."""

    always: Literal["majority", "minority", "positive", "negative", "shares"] = "majority"

    def needs(self) -> set[Need]:
        return {"two classes"} if self.always in ("positive", "negative") else set()

    def takes_row_weights(self) -> bool:
        return True

    def keeps_monotone(self) -> bool:
        return True

    def fit(self, fold: Fold, seed: int) -> Fit:
        if self.always == "shares":
            return Fit(ConstantScores(fold.class_totals / fold.class_totals.sum()))
        choices = {"majority": fold.by_rarity[-1], "minority": fold.by_rarity[0], "positive": 1, "negative": 0}
        return Fit(ConstantScores(np.eye(fold.n_classes)[choices[self.always]], "votes"))


@dataclass(frozen=True)
class MatchingClusters(Recipe):
    """Takes the integer part of the mean vote for the cluster. `clusters` names the classes of clusters 1 and 2."""

    clusters: Sequence[str] | None = None

    def __post_init__(self) -> None:
        is_reversed(self.clusters, CLASSES)

    def needs(self) -> set[Need]:
        return {"votes", "two classes"}

    def fit(self, fold: Fold, seed: int) -> Fit:
        return Fit(MeanVote(is_reversed(self.clusters, CLASSES)))


def is_reversed(clusters: Sequence[object] | None, labels: Sequence[object]) -> bool:
    """Tell whether the clusters have the labels in reverse order. Raise a ValueError if they have others."""
    given = labels if clusters is None else np.array(clusters, object).tolist()
    if given not in (labels, labels[::-1]):
        raise ValueError(f"clusters must be {labels} or {labels[::-1]}, not {clusters!r}.")
    return given != labels
