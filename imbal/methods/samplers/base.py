"""What a sampler is, and chains of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from imbal.methods.base import note
from imbal.methods.fold import Bag, Fold


@dataclass
class Draw:
    """What a sampler may know of the ensemble that it draws for."""

    rng: np.random.Generator
    size: int = 1
    scores: np.ndarray | None = None  # the members' mean score so far, per training row


class Sampler:
    """A frozen dataclass of parameters, with a generator of bags."""

    fixes_size = False  # then it has `size`, and needs an ensemble
    reads_scores = False  # then the ensemble keeps `Draw.scores` up to date

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        """Prepare once, such as by searching neighbours, and then yield bags without end."""
        raise NotImplementedError

    def size(self, fold: Fold) -> int:
        raise NotImplementedError


def noted_bags(sampler: Sampler, fold: Fold, draw: Draw) -> Iterator[Bag]:
    """The sampler's bags, with a note if it does nothing on this fold."""
    bags = sampler.bags(fold, draw)
    first = next(bags)
    if not first.added and len(first.rows) == len(fold) and np.bincount(first.rows).max() == 1:
        note("the sampler changed nothing")
    yield first
    yield from bags


@dataclass(frozen=True)
class Chain(Sampler):
    """Each sampler works on the bag of the one before it."""

    steps: Sequence[Sampler]

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        for bag in noted_bags(self.steps[0], fold, draw):
            for step in self.steps[1:]:
                sampled = fold.of(bag)
                bag = _in_rows_of_fold(next(noted_bags(step, sampled, draw)), sampled, bag)
            yield bag


def _in_rows_of_fold(inner: Bag, sampled: Fold, outer: Bag) -> Bag:
    """Restate `inner`, a bag drawn from the bag `outer`, in terms of the fold under both."""
    real = inner.rows < len(outer.rows)
    synthetic = sampled.of(inner._replace(rows=inner.rows[~real]))
    rows = outer.rows[inner.rows[real]]
    return Bag(rows, synthetic.X, synthetic.y) if len(synthetic) else Bag(rows)
