"""Samplers that pick rows at random, without looking at them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.parameters import Count, Share
from imbal.methods.samplers.base import Draw, Sampler


def pick(rows: np.ndarray, count: int, rng: np.random.Generator, replace: bool = True) -> np.ndarray:
    if replace:
        return rows[rng.integers(len(rows), size=count)]
    return rows[rng.choice(len(rows), count, replace=False, shuffle=False)]


def shortfall(fold: Fold, ratio: float) -> int:
    """The minority rows to add for `ratio` of them per majority row."""
    return max(0, round(ratio * len(fold.majority_rows)) - len(fold.minority_rows))


@dataclass(frozen=True)
class Bootstrap(Sampler):
    share: Share = 1.0

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        while True:
            yield Bag(draw.rng.integers(len(fold), size=max(1, round(self.share * len(fold)))))


@dataclass(frozen=True)
class BalancedBootstrap(Sampler):
    to: Literal["minority", "majority"] = "minority"

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        classes = fold.minority_rows, fold.majority_rows
        count = len(classes[self.to == "majority"])
        while True:
            yield Bag(np.concatenate([pick(rows, count, draw.rng) for rows in classes]))


@dataclass(frozen=True)
class UnderSampler(Sampler):
    ratio: Share = 1.0
    replace: bool = False

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        count = min(round(len(fold.minority_rows) / self.ratio), len(fold.majority_rows))
        while True:
            yield fold.with_minority(pick(fold.majority_rows, count, draw.rng, self.replace))


@dataclass(frozen=True)
class OverSampler(Sampler):
    ratio: Share = 1.0

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        while True:
            copies = pick(fold.minority_rows, shortfall(fold, self.ratio), draw.rng)
            yield Bag(np.concatenate([fold.everything().rows, copies]))


@dataclass(frozen=True)
class Partition(Sampler):
    """The majority in near-equal parts, each with the whole minority."""

    odd: bool = field(default=False, kw_only=True)
    fixes_size = True

    def size(self, fold: Fold) -> int:
        return fold.parts(self.odd)

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        while True:
            for part in np.array_split(draw.rng.permutation(fold.majority_rows), fold.parts(self.odd)):
                yield fold.with_minority(part)


@dataclass(frozen=True)
class RepeatedPartition(Partition):
    repeats: Count = 9

    def size(self, fold: Fold) -> int:
        return self.repeats * fold.parts(self.odd)


@dataclass(frozen=True)
class RepeatedDraw(RepeatedPartition):
    """As many bags as `RepeatedPartition`, each drawn afresh with replacement."""

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        return UnderSampler(replace=True).bags(fold, draw)
