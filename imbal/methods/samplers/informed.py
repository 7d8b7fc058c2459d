"""Under-samplers that look at where the rows lie. Each of the larger classes is treated alike."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from imbal.matrices import Matrix
from imbal.methods.fold import Bag, Fold, rounded
from imbal.methods.parameters import Count
from imbal.methods.parts import new_seed
from imbal.methods.samplers.base import Draw, Sampler
from imbal.methods.samplers.random import pick
from imbal.notes import note

BATCH = 256


@dataclass(frozen=True)
class ClusterUnder(Sampler):
    """Each cluster's share of the draw follows its ratio of majority to minority rows."""

    clusters: Count = 3

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        from sklearn.cluster import KMeans

        if len(fold) < self.clusters:
            note(f"clusters lowered from {self.clusters} to {len(fold)}, the number of training rows")
        count = min(self.clusters, len(fold))
        cluster = KMeans(count, random_state=new_seed(draw.rng)).fit_predict(fold.X)
        minority, quotas = np.bincount(cluster[fold.minority_rows], minlength=count), []
        for rows in fold.larger_classes:
            sizes = np.bincount(cluster[rows], minlength=count)
            shares = _apportion(len(fold.minority_rows), sizes / np.maximum(minority, 1), sizes)
            quotas += [(rows[cluster[rows] == number], quota) for number, quota in enumerate(shares) if quota]
        while True:
            yield fold.with_minority([pick(pool, quota, draw.rng, replace=False) for pool, quota in quotas])


def _apportion(total: int, weights: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Share `total` by weight (Sainte-Laguë). What a small cluster has no room for goes to the others."""
    owner = np.repeat(np.arange(len(room)), room)
    priority = weights[owner] / (2 * np.concatenate([np.arange(size) for size in room]) + 1)
    quotas = np.bincount(owner[np.argsort(-priority, kind="stable")[:total]], minlength=len(room))
    if (total * weights / weights.sum() > room + 1).any():
        note("a cluster had fewer majority rows than its share, so the others gave the rest")
    return quotas


@dataclass(frozen=True)
class NeighbourUnder(Sampler):
    """Keep a random majority row, delete its nearest ones by cosine, and repeat. Top up at random."""

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        classes, wanted = [(rows, fold.X[rows]) for rows in fold.larger_classes], len(fold.minority_rows)
        while True:
            yield fold.with_minority([rows[self._chosen(X, wanted, draw.rng)] for rows, X in classes])

    def _chosen(self, X: Matrix, wanted: int, rng: np.random.Generator) -> np.ndarray:
        kept = self._thin_out(X, rounded(X.shape[0] / wanted) - 1, rng)[:wanted]
        others = np.setdiff1d(np.arange(X.shape[0]), kept)
        return np.concatenate([kept, pick(others, wanted - len(kept), rng, replace=False)])

    @staticmethod
    def _thin_out(X: Matrix, deleted: int, rng: np.random.Generator) -> np.ndarray:
        alive, kept = np.ones(X.shape[0], bool), []
        for batch in np.array_split(rng.permutation(len(alive)), -(-len(alive) // BATCH)):
            if not len(batch := batch[alive[batch]]):
                continue
            for row, similarity in zip(batch, cosine_similarity(X[batch], X), strict=True):
                if alive[row]:
                    kept.append(row)
                    alive[row] = False
                    alive[np.argpartition(np.where(alive, -similarity, np.inf), deleted)[:deleted]] = False
        return np.array(kept)
