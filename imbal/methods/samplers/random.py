"""Samplers that pick rows at random, without looking at them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from imbal.methods.fold import Bag, Fold, rounded
from imbal.methods.parameters import Count, Share
from imbal.methods.samplers.sampler import Draw, Sampler


def pick(rows: np.ndarray, count: int, rng: np.random.Generator, replace: bool = True) -> np.ndarray:
    if replace:
        return rows[rng.integers(len(rows), size=count)]
    return rows[rng.choice(len(rows), count, replace=False, shuffle=False)]


def shortfalls(fold: Fold, ratio: float) -> list[int]:
    """Count the rows to add to each of the smaller classes, for `ratio` of them per majority row."""
    wanted = round(ratio * len(fold.majority_rows))
    return [max(0, wanted - len(rows)) for rows in fold.smaller_classes]


@dataclass(frozen=True)
class Bootstrap(Sampler):
    share: Share = 1.0

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        total = len(fold) if fold.row_weights is None else fold.expected_draws.sum()
        size = max(1, round(self.share * total))
        while True:
            if fold.row_weights is None:
                yield Bag(draw.rng.integers(len(fold), size=size))
            else:
                counts = draw.rng.multinomial(size, fold.expected_draws / total)
                yield Bag(np.arange(len(fold)).repeat(counts))


@dataclass(frozen=True)
class BalancedBootstrap(Sampler):
    to: Literal["minority", "majority"] = "minority"

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        count = len(fold.minority_rows if self.to == "minority" else fold.majority_rows)
        while True:
            yield Bag(np.concatenate([pick(rows, count, draw.rng) for rows in fold.class_rows]))


@dataclass(frozen=True)
class UnderSampler(Sampler):
    ratio: Share = 1.0
    replace: bool = False

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        most = round(min(len(fold.minority_rows) / self.ratio, len(fold)))
        while True:
            kept = [pick(rows, min(most, len(rows)), draw.rng, self.replace) for rows in fold.larger_classes]
            yield fold.with_minority(kept)


@dataclass(frozen=True)
class OverSampler(Sampler):
    ratio: Share = 1.0

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        wanted = list(zip(fold.smaller_classes, shortfalls(fold, self.ratio), strict=True))
        while True:
            copies = [pick(rows, count, draw.rng) for rows, count in wanted]
            yield Bag(np.concatenate([fold.everything().rows, *copies]))


@dataclass(frozen=True)
class Partition(Sampler):
    """Cuts each larger class into parts of about the minority's size. A bag is a part of each, and the minority."""

    odd: bool = field(default=False, kw_only=True)
    fixes_size = True

    def size(self, ratio: float) -> int:
        return rounded(ratio, self.odd)

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        streams = [self._parts(rows, len(fold.minority_rows), draw.rng) for rows in fold.larger_classes]
        return (fold.with_minority(list(parts)) for parts in zip(*streams, strict=True))

    def _parts(self, rows: np.ndarray, minority: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
        while True:
            yield from np.array_split(rng.permutation(rows), rounded(len(rows) / minority, self.odd))


@dataclass(frozen=True)
class RepeatedPartition(Partition):
    repeats: Count = 9

    def size(self, ratio: float) -> int:
        return self.repeats * rounded(ratio, self.odd)


@dataclass(frozen=True)
class RepeatedDraw(RepeatedPartition):
    """Draws as many bags as `RepeatedPartition`, each afresh and with replacement."""

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        return UnderSampler(replace=True).bags(fold, draw)
