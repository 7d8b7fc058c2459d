"""A process that computes one cell at a time.

A pool fails as a whole when one of its processes dies, and cannot end one slow task. With a process
to itself, a cell that crashes or overruns is known at once, and fails alone.
"""

import multiprocessing
import os
import signal
from contextlib import suppress
from typing import Any

from threadpoolctl import threadpool_limits

from imbal import processes
from imbal.datasets.dataset import Dataset
from imbal.errors import InputError
from imbal.experiment.cell import Calculator, Task
from imbal.results.cells import Outcome


class Worker:
    def __init__(self) -> None:
        self._process: Any = None
        self._holds: str | None = None  # the fingerprint of the data set that it has

    def start(self) -> None:
        self._pipe, far_end = multiprocessing.Pipe()
        self._process, self._holds = processes.start(_serve, far_end), None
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


def _serve(pipe: Any) -> None:
    threadpool_limits(1)  # the number of threads changes results
    with suppress(EOFError, OSError):
        while True:
            message = pipe.recv()
            if isinstance(message, Dataset):
                calculator = Calculator(message)
                load_trees_for(message)
                pipe.send(message.fingerprint)
            else:
                pipe.send(calculator.compute(message))


def load_trees_for(data: Dataset) -> None:
    """Compile or load the kernels now, so that no cell's time includes that."""
    if not data.is_sparse:
        from imbal.trees.loading import load_kernels

        load_kernels(["cart"])
