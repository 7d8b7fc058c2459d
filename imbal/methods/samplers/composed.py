"""Samplers made of others: a chain, and a fallback."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from imbal.foreign.calling import what_failed
from imbal.methods.fold import Bag, Fold
from imbal.methods.samplers.base import NO_SAMPLER, STAND_IN_ADVICE, Draw, Sampler, is_unchanged
from imbal.notes import note


@dataclass(frozen=True)
class Chain(Sampler):
    """Each sampler works on the bag of the one before it."""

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
    real = inner.rows < len(outer.rows)
    new_y = None if inner.new_y is None else sampled.counts.nonzero()[0][inner.new_y]  # as before narrowing
    synthetic = sampled.of(Bag(inner.rows[~real], inner.new_X, new_y))
    rows = outer.rows[inner.rows[real]]
    return Bag(rows, synthetic.X, synthetic.y) if len(synthetic) else Bag(rows)


@dataclass(frozen=True)
class Fallback(Sampler):
    """The second sampler serves on a fold where the first cannot run."""

    first: Sampler
    second: Sampler
    names: tuple[str, str]

    def bags(self, fold: Fold, draw: Draw) -> Iterator[Bag]:
        try:
            yield from self.first.bags(fold, draw)
        except Exception as error:  # a sampler can fail in any way
            stand_in = "no sampler" if self.second == NO_SAMPLER else self.names[1]
            reason = what_failed(error).replace(STAND_IN_ADVICE, "")
            note(f"{self.names[0]} fell back to {stand_in} ({reason})")
            draw.details["fallback"] = self.names[1]
        yield from self.second.bags(fold, draw)
