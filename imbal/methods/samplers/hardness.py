"""Under-samplers that follow the ensemble's scores so far. Each of the larger classes is treated alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import Count
from imbal.methods.samplers.base import Draw, Sampler
from imbal.methods.samplers.random import UnderSampler, pick


def _hardness(fold: Fold, draw: Draw) -> np.ndarray:
    assert draw.scores is not None
    return draw.scores.misfit(fold.y)


@dataclass(frozen=True)
class SelfPaced(Sampler):
    """Rows are binned by hardness. Easy bins give most at first, and all give alike at last."""

    bins: Count = 20
    reads_scores = True

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        yield next(UnderSampler().bags(fold, draw))
        for member in count(1):
            hardness, pace = _hardness(fold, draw), np.tan(member * np.pi / (2 * draw.size))
            kept = [
                draw.rng.choice(rows, len(fold.minority_rows), False, self._chances(hardness[rows], pace))
                for rows in fold.larger_classes
            ]
            yield fold.with_minority(kept)

    def _chances(self, hardness: np.ndarray, pace: float) -> np.ndarray:
        position = (hardness - hardness.min()) / (np.ptp(hardness) or 1)
        bin_of = np.minimum((position * self.bins).astype(int), self.bins - 1)
        size = np.bincount(bin_of)[bin_of]
        chance = 1 / (np.bincount(bin_of, hardness)[bin_of] / size + pace) / size
        return chance / chance.sum()


@dataclass(frozen=True)
class Cascade(Sampler):
    """The easiest rows leave their class's pool at a steady rate, until it is as small as the minority."""

    reads_scores = True

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        streams = [self._draws(rows, fold, draw) for rows in fold.larger_classes]
        return (fold.with_minority(list(kept)) for kept in zip(*streams, strict=True))

    def _draws(self, rows: np.ndarray, fold: Fold, draw: Draw) -> Iterator[np.ndarray]:
        pool, wanted = draw.rng.permutation(rows), len(fold.minority_rows)
        rate = (len(rows) / wanted) ** (-1 / max(1, draw.size - 1))
        for member in count(1):
            yield pick(pool, wanted, draw.rng, replace=False)
            staying = max(wanted, round(len(rows) * rate**member))
            pool = pool[np.argsort(-_hardness(fold, draw)[pool], kind="stable")[:staying]]
