"""What a sampler is."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import ClassVar, Protocol

import numpy as np

from imbal.methods.fold import Bag, Fold
from imbal.methods.parts import Part
from imbal.methods.stopwatch import count_sampling
from imbal.notes import note
from imbal.scores import Scores

STAND_IN_ADVICE = ". `on_failure` names a stand-in"


@dataclass
class Draw:
    """What a sampler and the ensemble that it draws for know of each other."""

    rng: np.random.Generator
    size: int = 1
    scores: Scores | None = None  # the members' mean so far, per training row
    details: dict[str, object] = field(default_factory=dict)


class Sampler(Part, Protocol):
    fixes_size: ClassVar[bool] = False  # then it has `size`, and needs an ensemble
    reads_scores: ClassVar[bool] = False  # then the ensemble keeps `Draw.scores` up to date

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        """Prepare once, such as by searching neighbours, and then yield bags without end."""

    def size(self, ratio: float) -> int:
        """The number of bags, for a sampler that fixes it."""
        return 1


@dataclass(frozen=True)
class NoSampler(Sampler):
    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        return repeat(fold.everything())


NO_SAMPLER = NoSampler()


def drawn_bags(sampler: Sampler, fold: Fold, draw: Draw) -> Iterator[Bag]:
    """The sampler's bags, timed, and with a note if it does nothing on this fold."""
    bags = sampler.bags(fold, draw)
    first = _timed_next(bags)
    if sampler != NO_SAMPLER and "fallback" not in draw.details and is_unchanged(first, fold):
        note("the sampler changed nothing")
    yield first
    while True:
        yield _timed_next(bags)


def _timed_next(bags: Iterator[Bag]) -> Bag:
    start = time.perf_counter()
    bag = next(bags)
    count_sampling(time.perf_counter() - start)
    return bag


def is_unchanged(bag: Bag, fold: Fold) -> bool:
    return not bag.added and len(bag.rows) == len(fold) and np.bincount(bag.rows).max() == 1
