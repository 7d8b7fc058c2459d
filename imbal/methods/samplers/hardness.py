"""Under-samplers that follow the ensemble's scores so far."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import Count
from imbal.methods.samplers.base import Draw, Sampler
from imbal.methods.samplers.random import UnderSampler, pick


def _hardness(fold: Fold, draw: Draw, rows: np.ndarray) -> np.ndarray:
    assert draw.scores is not None
    return np.abs(draw.scores[rows] - fold.y[rows])


@dataclass(frozen=True)
class SelfPaced(Sampler):
    """Majority rows are binned by hardness. Easy bins give most at first, and all give alike at last."""

    bins: Count = 20
    reads_scores = True

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        yield next(UnderSampler().bags(fold, draw))
        for member in count(1):
            hardness = _hardness(fold, draw, fold.majority_rows)
            position = (hardness - hardness.min()) / (np.ptp(hardness) or 1)
            bin_of = np.minimum((position * self.bins).astype(int), self.bins - 1)
            size = np.bincount(bin_of)[bin_of]
            pace = np.tan(member * np.pi / (2 * draw.size))
            chance = 1 / (np.bincount(bin_of, hardness)[bin_of] / size + pace) / size
            kept = draw.rng.choice(fold.majority_rows, len(fold.minority_rows), False, chance / chance.sum())
            yield fold.with_minority(kept)


@dataclass(frozen=True)
class Cascade(Sampler):
    """The easiest majority rows leave the pool at a steady rate, until it is as small as the minority."""

    reads_scores = True

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        pool, wanted = draw.rng.permutation(fold.majority_rows), len(fold.minority_rows)
        rate = fold.ratio ** (-1 / max(1, draw.size - 1))
        for member in count(1):
            yield fold.with_minority(pick(pool, wanted, draw.rng, replace=False))
            staying = max(wanted, round(len(fold.majority_rows) * rate**member))
            pool = pool[np.argsort(-_hardness(fold, draw, pool), kind="stable")[:staying]]
