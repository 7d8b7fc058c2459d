"""The one pool of worker processes, for fitting and for drawing, and the joblib loop that feeds it.

joblib's threads only hand a task to a worker and wait. Its own processes would fail as a whole when one dies, and
its timeout ends the whole loop. With a process to itself, a task that crashes or overruns fails alone.
"""

import multiprocessing
import os
import queue
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Generic, Self, TypeVar

from joblib import Parallel, delayed

from imbal.system import processes

Result = TypeVar("Result")
SECONDS_TO_DIE = 5
SECONDS_TO_RETURN = 5  # for the threads that hold a worker when the pool is closed, which may be saving a result
SECONDS_BETWEEN_KILLS = 0.01


class WorkerDied(Exception):
    """A worker's process ended during a call. The text is the cause, such as a signal's name."""


class Worker:
    """A process that makes one call at a time. It is started when it is needed, and again after it has died."""

    def __init__(self, modules: Sequence[str]) -> None:
        self._modules = modules
        self._process: BaseProcess | None = None

    def ensure_running(self) -> bool:
        """Start the process unless it runs. Returns whether it is a new one."""
        if self._process is not None and self._process.is_alive():
            return False
        self.stop()
        self._pipe, far_end = multiprocessing.Pipe()
        self._process = processes.start(partial(_serve, far_end), self._modules)
        far_end.close()
        return True

    def call(self, task: Callable[[], Result], timeout: float | None = None) -> Result:
        """Make the call in the running process. Raises what the call raises, or WorkerDied, or TimeoutError."""
        try:
            self._pipe.send(task)
            reply = self._pipe.recv() if self._pipe.poll(timeout) else None
        except (EOFError, OSError):
            cause = self._cause_of_death()
            self.stop()
            raise WorkerDied(cause) from None
        if reply is None:
            self.stop()
            raise TimeoutError
        result, error = reply
        if error:
            raise error
        return result

    def kill(self) -> None:
        """Kill the process, from any thread. A call under way raises WorkerDied."""
        process = self._process
        if process is not None and process.pid and process.exitcode is None:
            with suppress(ProcessLookupError):
                os.kill(process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    def stop(self) -> None:
        """Kill the process, and wait for its end."""
        if self._process is not None:
            self.kill()
            self._process.join(SECONDS_TO_DIE)
            self._pipe.close()
            self._process = None

    def _cause_of_death(self) -> str:
        if self._process is None:
            return "it was stopped"
        self._process.join(SECONDS_TO_DIE)
        code = self._process.exitcode
        if code is None or code >= 0:
            return f"exit code {code}"
        name = signal.Signals(-code).name
        return f"{name}, perhaps for lack of memory" if name == "SIGKILL" else name


def _serve(pipe: Connection) -> None:
    """Make the parent's calls, in the worker's process, until the pipe is closed."""
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_result_or_error(pipe.recv()))


def _result_or_error(task: Callable[[], object]) -> tuple[object, Exception | None]:
    try:
        return task(), None
    except Exception as error:  # raised again in the parent
        error.add_note(traceback.format_exc())  # pickling drops the traceback
        return None, error


AnyWorker = TypeVar("AnyWorker", bound=Worker)


class Pool(Generic[AnyWorker]):
    """Lends idle workers to threads. Leaving its block ends the workers, and with them any calls under way."""

    def __init__(self, workers: Sequence[AnyWorker]) -> None:
        self._workers = workers
        self._closed = threading.Event()
        self._idle: queue.LifoQueue[AnyWorker] = queue.LifoQueue()  # the last one in is likeliest to hold the data
        for worker in workers:
            self._idle.put(worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._closed.set()
        deadline = time.monotonic() + SECONDS_TO_RETURN
        while self._idle.qsize() < len(self._workers) and time.monotonic() < deadline:
            for worker in self._workers:
                worker.kill()  # again and again, since a worker may have been starting
            time.sleep(SECONDS_BETWEEN_KILLS)
        for worker in self._workers:
            worker.stop()

    @contextmanager
    def borrowed(self) -> Iterator[AnyWorker]:
        """Wait for an idle worker, and hold it in the block."""
        worker = self._idle.get()
        try:
            self.check_open()
            yield worker
        finally:
            self._idle.put(worker)

    def check_open(self) -> None:
        """Raise CancelledError once the pool is closed, so that no thread starts a process after that."""
        if self._closed.is_set():
            raise CancelledError


@contextmanager
def as_completed(tasks: Iterable[Callable[[], Result]], at_once: int) -> Iterator[Iterator[Result]]:
    """Make the calls in joblib's threads, and give each result as it comes. Leaving the block cancels the rest.

    Tasks are taken from `tasks` only a little ahead of need, so each may hold much data.
    """
    parallel = Parallel(
        n_jobs=max(2, at_once),  # with 1, this thread would do the waiting, deaf to Ctrl-C on Windows
        backend="threading",
        batch_size=1,
        return_as="generator_unordered",
    )
    results = parallel(delayed(task)() for task in tasks)
    try:
        yield results
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of the cancelled tasks
            results.close()
