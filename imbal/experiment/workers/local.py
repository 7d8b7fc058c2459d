"""The worker processes of this machine."""

from collections.abc import Sequence

from imbal.experiment.workers.scheduling import Batch, Finished
from imbal.experiment.workers.worker import FittingWorker
from imbal.methods.threads import cores_for
from imbal.system.pool import Pool


class LocalWorkers(Pool[FittingWorker]):
    """Computes each batch in a worker process that is idle."""

    def __init__(self, batches: Sequence[Batch], jobs: int | None, timeout: float | None) -> None:
        self.batches_at_once = min(cores_for(jobs), len(batches))
        self.batches: Sequence[Batch] = joined_by_split(batches, self.batches_at_once)
        self._timeout = timeout
        super().__init__([FittingWorker() for _ in range(self.batches_at_once)])

    def compute(self, batch: Batch, finished: Finished) -> None:
        with self.borrowed() as worker:
            for fitting in batch.fittings:
                self.check_open()
                outcome = worker.compute(batch.data, fitting, self._timeout)
                finished(fitting, outcome)


def joined_by_split(batches: Sequence[Batch], workers: int) -> list[Batch]:
    """Join the neighbouring batches of each split, so that one worker prepares its features, and only once.

    No batch grows beyond one worker's share of the work that is left. So the last splits, and any that dwarfs the
    rest, stay in pieces that keep every worker busy.
    """
    joined: list[Batch] = []
    work_left = sum(_work(batch) for batch in batches)
    room = 0.0  # for more work in the last joined batch
    for batch in batches:
        if joined and _features(joined[-1]) == _features(batch) and _work(batch) <= room:
            joined[-1] = Batch(batch.data, [*joined[-1].fittings, *batch.fittings])
        else:
            joined.append(batch)
            room = work_left / workers
        room -= _work(batch)
        work_left -= _work(batch)
    return joined


def _work(batch: Batch) -> int:
    """Count the training rows of all a batch's fittings, as a rough measure of its time."""
    return sum(len(fitting.split.train) for fitting in batch.fittings)


def _features(batch: Batch) -> object:
    """Identify the prepared features that a batch needs."""
    first = batch.fittings[0]
    return batch.data.key, first.split.fingerprint, first.preparation
