"""Matching clustering (Shang and Zuo)."""

from typing import Any

import numpy as np
from scipy import sparse

from imbal.errors import counted
from imbal.methods.base import Answer, Classifier, note
from imbal.methods.fold import Fold, Matrix

CLASSES_IN_A_CONFIG = ["negative", "positive"]


class MatchingClustering(Classifier):
    """Assigns a row of votes to the cluster that the integer part of their mean names.

    A vote is 1 or 2, and any other value is no vote. So one vote for 1 is enough for cluster 1.
    A row without votes is unknown: it scores 0.5 and is given cluster 1's label. Nothing is learned.

    `clusters` gives the labels of clusters 1 and 2. By default they are the labels in sorted order.

    >>> votes = [[2, 2, 0], [1, 2, 2], [1, 0, 0]]
    >>> MatchingClustering(("spam", "ok")).fit(votes, ["ok", "ok", "spam"]).predict(votes).tolist()
    ['ok', 'spam', 'spam']
    """

    def __init__(self, clusters: Any = None) -> None:
        self.clusters = clusters

    def _learn(self, fold: Fold, rng: np.random.Generator) -> None:
        labels = self.classes_.tolist() if hasattr(self, "classes_") else CLASSES_IN_A_CONFIG
        self.reversed_ = is_reversed(self.clusters, labels)

    def _answer(self, X: Matrix) -> Answer:
        votes = X.toarray() if sparse.issparse(X) else X
        ones, twos = (votes == 1).sum(axis=1), (votes == 2).sum(axis=1)
        cluster = (ones + 2 * twos) // np.maximum(ones + twos, 1)
        if unknown := int((cluster == 0).sum()):
            note(f"{counted(unknown, 'row')} without a usable vote: unknown, and counted with cluster 1")
        scores = np.array([0.5, 0.0, 1.0])[cluster]
        return Answer(cluster != 2, 1 - scores) if self.reversed_ else Answer(cluster == 2, scores)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on features that are not votes
        return tags


def is_reversed(clusters: Any, labels: list[Any]) -> bool:
    given = labels if clusters is None else np.array(clusters, object).tolist()
    if given not in (labels, labels[::-1]):
        raise ValueError(f"clusters must be {labels} or {labels[::-1]}, not {clusters!r}.")
    return given != labels
