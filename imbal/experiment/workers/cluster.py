"""The workers of a Dask cluster. Outcomes come back to be saved here.

Each batch is one of Dask's own futures, because joblib's backend for Dask never hears of a future that has failed.
"""

import logging
import pickle
import threading
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from typing import Any, Self

from imbal.datasets.dataset import Dataset
from imbal.errors import InputError
from imbal.experiment.versions import versions
from imbal.experiment.workers.scheduling import Batch, Finished
from imbal.results.outcomes import Outcome

try:
    import distributed
except ImportError:
    raise InputError("a cluster needs Dask. Install imbal with its extra: pip install '.[cluster]'") from None

from imbal.experiment.workers import remote  # after the check, because it needs Dask too

SECONDS_TO_ANSWER = 5
SECONDS_BETWEEN_CHECKS = 2  # of the workers, which may join and leave
SECONDS_TO_SAVE = 5  # for the outcomes that are being saved when a run is stopped
BATCHES_PER_THREAD = 2  # submitted ahead, so that no worker waits
FEWEST_BATCHES_AT_ONCE = 256  # so that there is work for the workers that join later
LOST = "lost the cluster. The finished cells are saved: run again to go on."
log = logging.getLogger(__name__)


class ClusterWorkers:
    """Submits each batch to a cluster, which is given as a scheduler's address or as a client."""

    def __init__(self, batches: Sequence[Batch], cluster: Any, timeout: float | None, packages: list[str]) -> None:
        self.batches = batches
        self.batches_at_once = min(len(batches), FEWEST_BATCHES_AT_ONCE)
        self._cluster = cluster
        self._timeout = timeout
        self._versions = versions(packages)
        self._run_id = uuid.uuid4().hex
        self._ending = threading.Event()
        self._lock = threading.Lock()  # to submit, to save, or to check the workers
        self._data_futures: dict[str, Any] = {}  # by fingerprint
        self._unsubmitted = Counter(batch.data.key for batch in batches)
        self._running: dict[Any, threading.Event] = {}  # each future, and what wakes the task that waits for it
        self._has_workers = True
        self._next_check = 0.0

    def __enter__(self) -> Self:
        with ExitStack() as exits:
            if isinstance(self._cluster, str):
                self._client = exits.enter_context(_connect(self._cluster))
            else:
                self._client = self._cluster
            self._wait_for_a_worker()
            self._check_versions()
            wanted = max(FEWEST_BATCHES_AT_ONCE, BATCHES_PER_THREAD * self._count_threads())
            self.batches_at_once = min(len(self.batches), wanted)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        """End the fittings under way, and wait for any that are being saved."""
        self._ending.set()
        if self._lock.acquire(timeout=SECONDS_TO_SAVE):
            self._lock.release()
        running = self._running.copy()
        for ended in running.values():
            ended.set()
        with self._exits, suppress(Exception):  # the cluster may be gone, and that error is on its way
            if self._client.status == "running":
                self._client.cancel(list(running))
                self._client.run(remote.end_run, self._run_id, on_error="ignore")

    def compute(self, batch: Batch, finished: Finished) -> None:
        try:
            self._compute(batch, finished)
        except RuntimeError as error:  # as from any call of a client whose loop has been closed
            if self._client.status == "running":
                raise
            raise InputError(LOST) from error

    def _compute(self, batch: Batch, finished: Finished) -> None:
        ended = threading.Event()
        with self._lock:
            if self._ending.is_set():
                return
            future = self._submit(batch)
            self._running[future] = ended
        future.add_done_callback(lambda _: ended.set())
        while not ended.wait(SECONDS_BETWEEN_CHECKS):
            self._check_for_workers()
        if self._ending.is_set():
            return
        outcomes = _outcomes(future, batch)
        with self._lock:
            if self._ending.is_set():
                return
            for fitting, outcome in zip(batch.fittings, outcomes, strict=True):
                finished(fitting, outcome)
            del self._running[future]
        future.release()

    def _count_threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception as error:  # which one depends on how far Dask's client has got in closing
            raise InputError(LOST) from error

    def _wait_for_a_worker(self) -> None:
        if not self._count_threads():
            log.info("The cluster has no workers yet. Waiting for the first.")
        while not self._count_threads():
            time.sleep(0.1)  # unlike Dask's own wait, Ctrl-C ends this at once on Windows

    def _check_versions(self) -> None:
        try:
            theirs = self._client.run(versions, list(self._versions))
        except Exception as error:  # the worker's own error, such as a failed import
            raise _cannot_run(error) from error
        for address, found in theirs.items():
            remote.check_versions(self._versions, found, f"the worker {address}")

    def _check_for_workers(self) -> None:
        """Warn when the last worker has left, and raise an InputError if the scheduler is gone."""
        with self._lock:
            if self._ending.is_set() or time.monotonic() < self._next_check:
                return
            self._next_check = time.monotonic() + SECONDS_BETWEEN_CHECKS
        had_workers = self._has_workers
        self._has_workers = self._count_threads() > 0
        if had_workers and not self._has_workers:
            log.warning("The cluster has no workers left. Waiting for new ones.")

    def _submit(self, batch: Batch) -> Any:
        if self._client.status != "running":
            raise InputError(LOST)
        request = remote.BatchRequest(self._run_id, batch.fittings, self._timeout, self._versions)
        data = self._data_future(batch.data)
        # Taken in the order of submission, a split's batches find its features prepared.
        return self._client.submit(remote.compute, data, pickle.dumps(request), pure=False, fifo_timeout="0 ms")

    def _data_future(self, data: Dataset) -> Any:
        """Give the cluster's copy of a data set, which is sent for its first batch and freed after its last."""
        if data.key not in self._data_futures:
            # As a task, not scattered: the scheduler can then restore it when its only holder dies.
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a large graph
                future = self._client.submit(pickle.loads, pickle.dumps(data), pure=False)
            self._data_futures[data.key] = future
        self._unsubmitted[data.key] -= 1
        if self._unsubmitted[data.key]:
            return self._data_futures[data.key]
        return self._data_futures.pop(data.key)


def _connect(address: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # Dask's table of versions; ours names what matters
            return distributed.Client(address, timeout=SECONDS_TO_ANSWER, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}. Check the address (tcp://HOST:PORT), "
            "and that `dask scheduler` runs there."
        ) from error


def _outcomes(future: Any, batch: Batch) -> list[Outcome]:
    try:
        return future.result()
    except distributed.KilledWorker:
        return [Outcome(None, "its Dask worker died each time it was tried")] * len(batch.fittings)
    except (CancelledError, OSError) as error:
        raise InputError(LOST) from error
    except ImportError as error:  # on a worker that joined late
        raise _cannot_run(error) from error


def _cannot_run(error: Exception) -> InputError:
    return InputError(f"a worker cannot run imbal ({error}). Install the same imbal there.")
