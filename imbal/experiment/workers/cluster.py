"""Cells on a Dask cluster, through Dask's own futures. Results come back to be saved here."""

import logging
import pickle
import queue
import time
import uuid
import warnings
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from itertools import islice
from typing import Any, Self

from imbal.errors import InputError
from imbal.experiment.versions import versions
from imbal.experiment.workers.batches import Batch, Finished
from imbal.results.cells import Outcome

try:
    import distributed
except ImportError:
    raise InputError("a cluster needs Dask. Install imbal with its extra: pip install '.[cluster]'") from None

from imbal.experiment.workers import remote  # after the check, because it needs Dask too

SECONDS_TO_ANSWER = 5
SECONDS_BETWEEN_COUNTS = 2  # of the workers, which may join and leave
LOST = "lost the cluster. The finished cells are saved: run again to go on."
BATCHES_PER_THREAD = 4  # submitted ahead, so that no worker waits
log = logging.getLogger(__name__)


class ClusterExecutor:
    def __init__(self, batches: Sequence[Batch], cluster: Any, timeout: float | None, packages: list[str]) -> None:
        self._batches, self._cluster, self._timeout = batches, cluster, timeout
        self._versions = versions(packages)
        self._run_id = uuid.uuid4().hex
        self._data: dict[str, Any] = {}
        self._last_batch = {batch.data.fingerprint: batch for batch in batches}
        self._running: dict[Any, Batch] = {}
        self._threads, self._next_count = 1, 0.0

    def __enter__(self) -> Self:
        with ExitStack() as exits:
            given = not isinstance(self._cluster, str)
            self._client = self._cluster if given else exits.enter_context(_connect(self._cluster))
            self._check_workers()
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        with self._exits, suppress(Exception):  # the cluster may be gone, and that error is on its way
            if self._client.status == "running":
                self._client.cancel(list(self._running))
                self._client.run(remote.end_run, self._run_id, on_error="ignore")

    def _check_workers(self) -> None:
        if not self._client.nthreads():
            log.info("The cluster has no workers yet. Waiting for the first.")
            self._client.wait_for_workers(1)
        try:
            theirs = self._client.run(versions, list(self._versions))
        except Exception as error:  # the worker's own error, such as a failed import
            raise _cannot_run(error) from error
        for address, found in theirs.items():
            remote.check_versions(self._versions, found, f"the worker {address}")

    def run(self, finished: Finished) -> None:
        waiting = iter(self._batches)
        completed: queue.SimpleQueue[Any] = queue.SimpleQueue()
        while True:
            self._count_threads()
            room = BATCHES_PER_THREAD * max(1, self._threads) - len(self._running)
            for batch in islice(waiting, max(0, room)):
                self._submit(batch).add_done_callback(completed.put)
            if not self._running:
                return
            with suppress(queue.Empty):
                future = completed.get(timeout=SECONDS_BETWEEN_COUNTS)
                batch = self._running.pop(future)
                for fitting, outcome in zip(batch.fittings, _outcomes(future, batch), strict=True):
                    finished(fitting, outcome)
                future.release()

    def _count_threads(self) -> None:
        if time.monotonic() < self._next_count:
            return
        try:
            threads = sum(self._client.nthreads().values())
        except Exception as error:  # which one depends on how far Dask's client has got in closing
            raise InputError(LOST) from error
        if self._threads and not threads:
            log.warning("The cluster has no workers left. Waiting for new ones.")
        self._threads, self._next_count = threads, time.monotonic() + SECONDS_BETWEEN_COUNTS

    def _submit(self, batch: Batch) -> Any:
        data = batch.data
        if data.fingerprint not in self._data:
            # As a task, not scattered: the scheduler can then restore it when its only holder dies.
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a large graph
                self._data[data.fingerprint] = self._client.submit(pickle.loads, pickle.dumps(data), pure=False)
        order = remote.Order(self._run_id, batch.fittings, self._timeout, self._versions)
        future = self._client.submit(remote.compute, self._data[data.fingerprint], pickle.dumps(order), pure=False)
        if self._last_batch[data.fingerprint] is batch:
            del self._data[data.fingerprint]  # Dask frees it after its last cell
        self._running[future] = batch
        return future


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
