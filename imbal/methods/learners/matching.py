"""Matching clustering (Shang and Zuo)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from imbal.methods.fold import Fold
from imbal.methods.parts import Need
from imbal.methods.recipe import Fit, Recipe
from imbal.predictors.fixed import MeanVote

CLASSES = ["negative", "positive"]


@dataclass(frozen=True)
class MatchingClusters(Recipe):
    """Learns nothing. `clusters` names the classes of clusters 1 and 2."""

    clusters: Sequence[str] | None = None

    def __post_init__(self) -> None:
        is_reversed(self.clusters, CLASSES)

    def needs(self) -> set[Need]:
        return {"votes", "two classes"}

    def fit(self, fold: Fold, seed: int) -> Fit:
        return Fit(MeanVote(is_reversed(self.clusters, CLASSES)))


def is_reversed(clusters: Sequence[object] | None, labels: Sequence[object]) -> bool:
    given = labels if clusters is None else np.array(clusters, object).tolist()
    if given not in (labels, labels[::-1]):
        raise ValueError(f"clusters must be {labels} or {labels[::-1]}, not {clusters!r}.")
    return given != labels
