"""What a sampler is, how its bags are drawn, and the two that are made of others: a chain and a fallback."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import ClassVar, Protocol

import numpy as np

from imbal.arrays.scores import Scores
from imbal.foreign.calling import what_failed
from imbal.messages.notes import note
from imbal.methods.fold import Bag, Fold
from imbal.methods.parts import Part
from imbal.methods.stopwatch import count_sampling


class SamplingError(ValueError):
    """A sampler cannot run on these training rows, for a reason that the user can understand."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}. `on_failure` names a stand-in")
        self.reason = reason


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
        """Count the bags, for a sampler that fixes it."""
        return 1


@dataclass(frozen=True)
class NoSampler(Sampler):
    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        return repeat(fold.everything())


NO_SAMPLER = NoSampler()


def drawn_bags(sampler: Sampler, fold: Fold, draw: Draw) -> Iterator[Bag]:
    """Yield the draw's bags, timed. It is noted if the sampler does nothing, or does the same every time."""
    bags = sampler.bags(fold, draw)
    first = _timed_next(bags)
    is_idle = is_unchanged(first, fold)
    if is_idle and sampler != NO_SAMPLER and "fallback" not in draw.details:
        note("the sampler changed nothing")
    yield first
    are_alike = draw.size > 1 and not is_idle
    for _ in range(draw.size - 1):
        bag = _timed_next(bags)
        are_alike = are_alike and _have_the_same_rows(bag, first)
        yield bag
    if are_alike:
        note("the sampler gave every member the same rows")


def _timed_next(bags: Iterator[Bag]) -> Bag:
    start = time.perf_counter()
    bag = next(bags)
    count_sampling(time.perf_counter() - start)
    return bag


def is_unchanged(bag: Bag, fold: Fold) -> bool:
    return not bag.added and len(bag.rows) == len(fold) and np.bincount(bag.rows).max() == 1


def _have_the_same_rows(bag: Bag, other: Bag) -> bool:
    if bag.added != other.added or not np.array_equal(np.bincount(bag.rows), np.bincount(other.rows)):
        return False
    return not bag.added or not np.sum(bag.new_X != other.new_X)


@dataclass(frozen=True)
class Chain(Sampler):
    """Lets each sampler work on the bag of the one before it."""

    steps: Sequence[Sampler]
    names: Sequence[str]

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        for bag in self.steps[0].bags(fold, draw):
            self._note_if_idle(0, bag, fold)
            for number, step in enumerate(self.steps[1:], 1):
                sampled = fold.of(bag)
                inner = next(step.bags(sampled.narrowed(), draw))
                self._note_if_idle(number, inner, sampled)
                bag = _in_rows_of_fold(inner, sampled, bag)
            yield bag

    def _note_if_idle(self, number: int, bag: Bag, fold: Fold) -> None:
        if self.steps[number] != NO_SAMPLER and is_unchanged(bag, fold):
            note(f"step {number + 1} of the chain, {self.names[number]}, changed nothing")


def _in_rows_of_fold(inner: Bag, sampled: Fold, outer: Bag) -> Bag:
    """Restate `inner`, a bag drawn from the bag `outer`, in terms of the fold under both."""
    is_real = inner.rows < len(outer.rows)
    classes_present = np.flatnonzero(sampled.counts)  # the inner sampler numbered only these
    new_y = None if inner.new_y is None else classes_present[inner.new_y]
    synthetic = sampled.of(Bag(inner.rows[~is_real], inner.new_X, new_y))
    rows = outer.rows[inner.rows[is_real]]
    return Bag(rows, synthetic.X, synthetic.y) if len(synthetic) else Bag(rows)


@dataclass(frozen=True)
class Fallback(Sampler):
    """Lets the second sampler serve on a fold where the first cannot run."""

    first: Sampler
    second: Sampler
    names: tuple[str, str]

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        try:
            yield from self.first.bags(fold, draw)
        except Exception as error:  # a sampler can fail in any way
            stand_in = "no sampler" if self.second == NO_SAMPLER else self.names[1]
            reason = error.reason if isinstance(error, SamplingError) else what_failed(error)
            note(f"{self.names[0]} fell back to {stand_in} ({reason})")
            draw.details["fallback"] = self.names[1]
        yield from self.second.bags(fold, draw)
