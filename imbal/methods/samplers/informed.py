"""Under-samplers that look at where the rows lie, or at how hard the ensemble has found them so far.

Each of the larger classes is treated alike.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from imbal.arrays.matrices import Matrix
from imbal.arrays.row_weights import systematic_sample
from imbal.messages.notes import note
from imbal.methods.fold import Bag, Fold, rounded
from imbal.methods.parameters import Count
from imbal.methods.parts import new_seed
from imbal.methods.samplers.random import UnderSampler, pick
from imbal.methods.samplers.sampler import Draw, Sampler

BATCH = 256


@dataclass(frozen=True)
class ClusterUnder(Sampler):
    """Draws from each cluster by its ratio of majority to minority rows."""

    clusters: Count = 3

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        from sklearn.cluster import KMeans

        if len(fold) < self.clusters:
            note(f"clusters lowered from {self.clusters} to {len(fold)}, the number of training rows")
        count = min(self.clusters, len(fold))
        cluster = KMeans(count, random_state=new_seed(draw.rng)).fit_predict(fold.X)
        minority = np.bincount(cluster[fold.minority_rows], minlength=count)
        quotas = []
        for rows in fold.larger_classes:
            sizes = np.bincount(cluster[rows], minlength=count)
            shares = _apportion(len(fold.minority_rows), sizes / np.maximum(minority, 1), sizes)
            quotas += [(rows[cluster[rows] == number], quota) for number, quota in enumerate(shares) if quota]
        while True:
            yield fold.with_minority([pick(pool, quota, draw.rng, replace=False) for pool, quota in quotas])


def _apportion(total: int, weights: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Share `total` by weight (Sainte-Laguë). What a small cluster has no room for goes to the others."""
    owner = np.repeat(np.arange(len(room)), room)
    seat = np.concatenate([np.arange(size) for size in room])
    priority = weights[owner] / (2 * seat + 1)
    awarded = np.argsort(-priority, kind="stable")[:total]
    quotas = np.bincount(owner[awarded], minlength=len(room))
    if (total * weights / weights.sum() > room + 1).any():
        note("a cluster had fewer majority rows than its share, so the others gave the rest")
    return quotas


@dataclass(frozen=True)
class NeighbourUnder(Sampler):
    """Keeps a random majority row, deletes its nearest ones by cosine, and repeats. It tops up at random."""

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        classes = [(rows, fold.X[rows]) for rows in fold.larger_classes]
        wanted = len(fold.minority_rows)
        while True:
            yield fold.with_minority([rows[self._chosen(X, wanted, draw.rng)] for rows, X in classes])

    def _chosen(self, X: Matrix, wanted: int, rng: np.random.Generator) -> np.ndarray:
        deleted_per_kept = rounded(X.shape[0] / wanted) - 1
        kept = self._thin_out(X, deleted_per_kept, rng)[:wanted]
        others = np.setdiff1d(np.arange(X.shape[0]), kept)
        return np.concatenate([kept, pick(others, wanted - len(kept), rng, replace=False)])

    @staticmethod
    def _thin_out(X: Matrix, deleted: int, rng: np.random.Generator) -> np.ndarray:
        alive = np.ones(X.shape[0], bool)
        kept = []
        for batch in np.array_split(rng.permutation(len(alive)), math.ceil(len(alive) / BATCH)):
            batch = batch[alive[batch]]
            if not len(batch):
                continue
            for row, similarity in zip(batch, cosine_similarity(X[batch], X), strict=True):
                if alive[row]:
                    kept.append(row)
                    alive[row] = False
                    distance = np.where(alive, -similarity, np.inf)
                    alive[np.argpartition(distance, deleted)[:deleted]] = False
        return np.array(kept)


def _hardness(fold: Fold, draw: Draw) -> np.ndarray:
    assert draw.scores is not None
    return draw.scores.hardness(fold.y)


@dataclass(frozen=True)
class SelfPaced(Sampler):
    """Bins the rows by hardness. Easy bins give most at first, and all give alike at last.

    As in the paper, each bin gives its share of the rows, so one that is too small for it gives repeats. Without
    `replace`, no row comes twice, and the other bins make up for a small one.
    """

    bins: Count = 20
    replace: bool = True
    reads_scores = True

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        yield next(UnderSampler().bags(fold, draw))
        for member in itertools.count(1):
            hardness = _hardness(fold, draw)
            pace = np.tan(member * np.pi / (2 * draw.size))
            wanted = len(fold.minority_rows)
            kept = [rows[self._chosen(hardness[rows], pace, wanted, draw.rng)] for rows in fold.larger_classes]
            yield fold.with_minority(kept)

    def _chosen(self, hardness: np.ndarray, pace: float, wanted: int, rng: np.random.Generator) -> np.ndarray:
        position = (hardness - hardness.min()) / (np.ptp(hardness) or 1)
        bin_of = np.minimum((position * self.bins).astype(int), self.bins - 1)
        size = np.bincount(bin_of)[bin_of]
        mean_hardness = np.bincount(bin_of, hardness)[bin_of] / size
        chance = 1 / (mean_hardness + pace) / size
        chance /= chance.sum()
        if not self.replace:
            return rng.choice(len(chance), wanted, replace=False, p=chance)
        quotas = np.bincount(systematic_sample(np.bincount(bin_of, chance), wanted, rng))
        bins = [np.flatnonzero(bin_of == number) for number in np.flatnonzero(quotas)]
        shares = zip(bins, quotas[quotas > 0], strict=True)
        return np.concatenate([pick(rows, quota, rng, replace=quota > len(rows)) for rows, quota in shares])


@dataclass(frozen=True)
class Cascade(Sampler):
    """Drops the easiest rows from their class's pool at a steady rate, until it is as small as the minority."""

    reads_scores = True

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        streams = [self._draws(rows, fold, draw) for rows in fold.larger_classes]
        return (fold.with_minority(list(kept)) for kept in zip(*streams, strict=True))

    def _draws(self, rows: np.ndarray, fold: Fold, draw: Draw) -> Iterator[np.ndarray]:
        pool = draw.rng.permutation(rows)
        wanted = len(fold.minority_rows)
        rate = (len(rows) / wanted) ** (-1 / max(1, draw.size - 1))
        for member in itertools.count(1):
            yield pick(pool, wanted, draw.rng, replace=False)
            staying = max(wanted, round(len(rows) * rate**member))
            hardest_first = np.argsort(-_hardness(fold, draw)[pool], kind="stable")
            pool = pool[hardest_first[:staying]]
