"""A process that computes one cell at a time.

A pool fails as a whole when one of its processes dies, and cannot end one slow task. With a process
to itself, a cell that crashes or overruns is known at once, and fails alone.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import joblib  # noqa: F401  (registers the start method "loky")
from threadpoolctl import threadpool_limits

from imbal.datasets.dataset import Dataset
from imbal.errors import InputError
from imbal.experiment.cell import Calculator, Task
from imbal.results.cells import Outcome

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_starting = threading.Lock()


class Worker:
    def __init__(self) -> None:
        self._process: Any = None
        self._holds: str | None = None  # the fingerprint of the data set that it has

    def start(self) -> None:
        # A fork saves seconds of imports, but is safe only on Linux and without other threads.
        # loky starts afresh and, unlike spawn, does not run the user's script again.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if can_fork else "loky")
        self._pipe, far_end = context.Pipe()
        self._process, self._holds = (context.Process(target=_serve, args=(far_end, os.getpid()), daemon=True), None)
        with _starting:
            # Dask's workers are daemons, which may have no children lest they be orphaned. Ours end themselves.
            parent = multiprocessing.current_process()
            was_daemon, parent.daemon = parent.daemon, False
            self._process.start()
            parent.daemon = was_daemon
        far_end.close()

    def compute(self, data: Dataset, task: Task, timeout: float | None) -> Outcome:
        self._hand_over(data)
        try:
            self._pipe.send(task)
            if self._pipe.poll(timeout):
                return self._pipe.recv()
            reason = f"stopped at the time limit of {timeout:g} s"
        except (EOFError, OSError):
            reason = f"its worker died ({self._cause_of_death()})"
        self.stop()
        return Outcome(None, reason)

    def kill(self) -> None:
        """Safe from any thread. A `compute` under way returns a failure."""
        if (process := self._process) is not None and process.exitcode is None:
            with suppress(ProcessLookupError):
                os.kill(process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))

    def stop(self) -> None:
        if self._process is not None:
            self.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _hand_over(self, data: Dataset) -> None:
        """Have the process running, with the data set. None of this counts against a cell's time."""
        if self._process is None or not self._process.is_alive():
            self.stop()
            self.start()
        if self._holds != data.fingerprint:
            try:
                self._pipe.send(data)
                self._holds = self._pipe.recv()
            except (EOFError, OSError):
                cause = self._cause_of_death()
                raise InputError(f"a worker died while it loaded the data ({cause}). Try fewer --jobs.") from None

    def _cause_of_death(self) -> str:
        self._process.join(5)
        code = self._process.exitcode
        if code is None or code >= 0:
            return f"exit code {code}"
        name = signal.Signals(-code).name
        return f"{name}, perhaps for lack of memory" if name == "SIGKILL" else name


def _serve(pipe: Any, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.dup2(2, 1)  # what a method prints must not land among the tables
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    # The number of threads changes results. The variables reach the libraries that load later.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    threadpool_limits(1)
    with suppress(EOFError, OSError):
        while True:
            message = pipe.recv()
            if isinstance(message, Dataset):
                calculator = Calculator(message)
                load_trees_for(message)
                pipe.send(message.fingerprint)
            else:
                pipe.send(calculator.compute(message))


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def load_trees_for(data: Dataset) -> None:
    """Compile or load the kernels now, so that no cell's time includes that."""
    if not data.is_sparse:
        import imbal.trees  # noqa: F401
