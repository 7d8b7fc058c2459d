"""Schedule a run's fittings in batches, on this machine and on a cluster alike."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol, Self

from imbal.datasets.dataset import Dataset
from imbal.experiment.training.fitting import Fitting
from imbal.results.outcomes import Outcome
from imbal.system.pool import as_completed

Finished = Callable[[Fitting, Outcome], None]


class Batch(NamedTuple):
    """Fittings on one split, which one worker computes one after another."""

    data: Dataset
    fittings: Sequence[Fitting]


class Workers(Protocol):
    """The place where batches are computed. Leaving its block ends the fittings that are under way."""

    batches: Sequence[Batch]  # in the order in which to begin them
    batches_at_once: int

    def __enter__(self) -> Self: ...

    def __exit__(self, *error: object) -> None: ...

    def compute(self, batch: Batch, finished: Finished) -> None:
        """Compute a batch, and pass on each outcome as soon as it is known. Many threads call this at once."""


def compute_batches(workers: Workers, save: Finished, collect: Finished) -> None:
    """Compute all the workers' batches.

    Each outcome goes to `save` in its task, so that a kill loses none that waits in a queue. It then comes back to
    this thread with its batch, and goes to `collect`.
    """
    tasks = (partial(_compute_and_save, workers, batch, save) for batch in workers.batches)
    with as_completed(tasks, workers.batches_at_once) as finished_batches:
        for outcomes in finished_batches:
            for fitting, outcome in outcomes:
                collect(fitting, outcome)


def _compute_and_save(workers: Workers, batch: Batch, save: Finished) -> list[tuple[Fitting, Outcome]]:
    outcomes = []

    def finished(fitting: Fitting, outcome: Outcome) -> None:
        save(fitting, outcome)
        outcomes.append((fitting, outcome))

    workers.compute(batch, finished)
    return outcomes
