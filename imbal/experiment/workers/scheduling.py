"""The one loop that schedules a run's fittings, on this machine and on a cluster.

joblib's threads only hand fittings over and wait. Each fitting is computed in a process that nothing else depends
on, because joblib's own processes fail as a whole when one dies, and its timeout ends the whole call.
"""

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, Self

from joblib import Parallel, delayed

from imbal.datasets.dataset import Dataset
from imbal.experiment.fitting import Fitting
from imbal.results.outcomes import Outcome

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
    parallel = Parallel(
        n_jobs=max(2, workers.batches_at_once),  # with 1, this thread would do the waiting, deaf to Ctrl-C on Windows
        backend="threading",
        batch_size=1,
        pre_dispatch="all",
        return_as="generator_unordered",
    )
    stream = parallel(delayed(_compute_and_save)(workers, batch, save) for batch in workers.batches)
    try:
        for outcomes in stream:
            for fitting, outcome in outcomes:
                collect(fitting, outcome)
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of the tasks that a stop cancels
            stream.close()


def _compute_and_save(workers: Workers, batch: Batch, save: Finished) -> list[tuple[Fitting, Outcome]]:
    outcomes = []

    def finished(fitting: Fitting, outcome: Outcome) -> None:
        save(fitting, outcome)
        outcomes.append((fitting, outcome))

    workers.compute(batch, finished)
    return outcomes
