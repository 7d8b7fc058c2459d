"""The worker processes of this machine."""

import queue
import threading
import time
from collections.abc import Sequence
from typing import Self

from imbal.experiment.workers.scheduling import Batch, Finished
from imbal.experiment.workers.worker import Worker
from imbal.methods.threads import cores_for

SECONDS_TO_SAVE = 5  # for the outcomes that are being saved when a run is stopped
SECONDS_BETWEEN_KILLS = 0.01


class LocalWorkers:
    """Lends each batch a worker process that is idle."""

    def __init__(self, batches: Sequence[Batch], jobs: int | None, timeout: float | None) -> None:
        self.batches_at_once = min(cores_for(jobs), len(batches))
        self.batches: Sequence[Batch] = joined_by_split(batches, self.batches_at_once)
        self._timeout = timeout
        self._ending = threading.Event()
        self._workers = [Worker() for _ in range(self.batches_at_once)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()  # the last one in is likeliest to hold the split
        for worker in self._workers:
            self._idle.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """End the fittings under way, and wait for any that are being saved."""
        self._ending.set()
        deadline = time.monotonic() + SECONDS_TO_SAVE
        while self._idle.qsize() < len(self._workers) and time.monotonic() < deadline:
            for worker in self._workers:
                worker.kill()  # again and again, since a worker may have been starting
            time.sleep(SECONDS_BETWEEN_KILLS)
        for worker in self._workers:
            worker.stop()

    def compute(self, batch: Batch, finished: Finished) -> None:
        worker = self._idle.get()
        try:
            for fitting in batch.fittings:
                if self._ending.is_set():
                    return
                outcome = worker.compute(batch.data, fitting, self._timeout)
                finished(fitting, outcome)
        finally:
            self._idle.put(worker)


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
