"""Cells on this machine: joblib's threads hand them out, each thread to its own worker process."""

import threading
import time
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Self

from joblib import Parallel, cpu_count, delayed

from imbal.experiment.executors.worker import Worker, load_trees_for
from imbal.experiment.plan import Cell
from imbal.results.cells import Outcome

SECONDS_TO_SAVE = 5
Finished = Callable[[Cell, Outcome], None]


class LocalExecutor:
    def __init__(self, cells: Sequence[Cell], jobs: int | None, timeout: float | None) -> None:
        self._cells, self._timeout = cells, timeout
        wanted = cpu_count() if jobs is None else jobs if jobs > 0 else max(1, cpu_count() + 1 + jobs)
        self._workers = [Worker() for _ in range(min(wanted, len(cells)))]
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._ending = threading.Event()

    def __enter__(self) -> Self:
        for cell in self._cells:
            load_trees_for(cell.dataset.data)  # once here, not in each worker
        for worker in self._workers:
            worker.start()
            self._idle.put(worker)
        return self

    def run(self, finished: Finished) -> None:
        """`finished` is called as each cell ends, from the thread that ran it."""
        jobs = (delayed(self._compute)(cell, finished) for cell in self._cells)
        Parallel(len(self._workers), backend="threading", batch_size=1)(jobs)

    def _compute(self, cell: Cell, finished: Finished) -> None:
        worker = self._idle.get()
        try:
            if not self._ending.is_set():
                outcome = worker.compute(cell.dataset.data, cell.task, self._timeout)
                if outcome.predictions is not None or not self._ending.is_set():
                    finished(cell, outcome)
        finally:
            self._idle.put(worker)

    def __exit__(self, *error: object) -> None:
        """End the cells under way, and wait for any that are being saved."""
        self._ending.set()
        deadline = time.monotonic() + SECONDS_TO_SAVE
        while self._idle.qsize() < len(self._workers) and time.monotonic() < deadline:
            for worker in self._workers:
                worker.kill()
            time.sleep(0.01)
        for worker in self._workers:
            worker.stop()
