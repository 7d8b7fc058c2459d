"""Sample once, fit once."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from imbal.messages.notes import collected_notes, note
from imbal.methods.ensembles.members import passes_row_weights
from imbal.methods.fold import Bag, Fold
from imbal.methods.parts import new_seed
from imbal.methods.recipe import Fit, Recipe
from imbal.methods.samplers.sampler import Draw, Sampler, drawn_bags
from imbal.methods.stopwatch import count_saved

LAST_SAMPLE = "last sample"


class Resample(NamedTuple):
    origin: tuple[str, int]  # the sampler and its seed
    bag: Bag
    seed: int  # for the learner
    details: dict[str, object]
    notes: list[str]
    seconds: float


def sample_of(fold: Fold) -> Bag | None:
    """Give the last bag that was drawn from the fold for a single learner."""
    sample = fold.remembered.get(LAST_SAMPLE)
    return None if sample is None else sample.bag


@dataclass(frozen=True)
class Resampled(Recipe):
    learner: Recipe
    sampler: Sampler

    def takes_row_weights(self) -> bool:
        return passes_row_weights(self.sampler, [self.learner])

    def keeps_monotone(self) -> bool:
        return self.learner.keeps_monotone()

    def is_additive(self) -> bool:
        return self.learner.is_additive()

    def members(self, ratio: float) -> int:
        return self.learner.members(ratio)

    def fit(self, fold: Fold, seed: int) -> Fit:
        sample = self._sample(fold, seed)
        for text in sample.notes:
            note(text)
        fit = self.learner.fit_bag(fold, sample.bag, None, sample.seed)
        return fit.adding(rows_sampled=len(sample.bag.rows) + sample.bag.added, **sample.details)

    def _sample(self, fold: Fold, seed: int) -> Resample:
        """Draw the sample, or take the fold's last one. A plan puts the learners of one sampler one after another."""
        origin = (repr(self.sampler), seed)
        last = fold.remembered.get(LAST_SAMPLE)
        if last is not None and last.origin == origin:
            count_saved(last.seconds)
            return last
        draw = Draw(np.random.default_rng(seed))
        start = time.perf_counter()
        with collected_notes() as notes:
            bag = next(drawn_bags(self.sampler, fold, draw))
        sample = Resample(origin, bag, new_seed(draw.rng), draw.details, notes, time.perf_counter() - start)
        fold.remembered[LAST_SAMPLE] = sample
        return sample
