"""Fittings on this machine: each worker process is fed by a thread of its own."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from itertools import groupby
from typing import Self

from imbal.experiment.workers.batches import Batch, Finished
from imbal.experiment.workers.worker import Worker
from imbal.methods.threads import cores_for

SECONDS_TO_SAVE = 5


class _Dealer:
    """A worker keeps to one split, whose features it has prepared. Only at the end does it help with another's."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        by_split = groupby(batches, lambda b: (b.data.fingerprint, b.fittings[0].split.seed, b.fittings[0].preparation))
        self._splits = deque(deque(group) for _, group in by_split)
        self._begun: dict[Worker, deque[Batch]] = {}
        self._lock = threading.Lock()

    def next_for(self, worker: Worker) -> Batch | None:
        with self._lock:
            if not self._begun.get(worker) and self._splits:
                self._begun[worker] = self._splits.popleft()
            if own := self._begun.get(worker):
                return own.popleft()
            longest = max(self._begun.values(), key=len)
            return longest.pop() if longest else None


class LocalExecutor:
    def __init__(self, batches: Sequence[Batch], jobs: int | None, timeout: float | None) -> None:
        self._dealer, self._timeout = _Dealer(batches), timeout
        self._workers = [Worker() for _ in range(min(cores_for(jobs), len(batches)))]
        self._feeding: list[Future[None]] = []
        self._ending = threading.Event()

    def __enter__(self) -> Self:
        return self

    def run(self, finished: Finished) -> None:
        threads = ThreadPoolExecutor(len(self._workers))
        for worker in self._workers:
            self._feeding.append(threads.submit(self._feed, worker, finished))
        threads.shutdown(wait=False)
        for ended in as_completed(self._feeding):
            ended.result()

    def _feed(self, worker: Worker, finished: Finished) -> None:
        while batch := self._dealer.next_for(worker):
            for fitting in batch.fittings:
                if self._ending.is_set():
                    return
                outcome = worker.compute(batch.data, fitting, self._timeout)
                if outcome.predictions is not None or not self._ending.is_set():
                    finished(fitting, outcome)

    def __exit__(self, *error: object) -> None:
        """End the fittings under way, and wait for any that are being saved."""
        self._ending.set()
        deadline = time.monotonic() + SECONDS_TO_SAVE
        while not all(feeding.done() for feeding in self._feeding) and time.monotonic() < deadline:
            for worker in self._workers:
                worker.kill()
            time.sleep(0.01)
        for worker in self._workers:
            worker.stop()
