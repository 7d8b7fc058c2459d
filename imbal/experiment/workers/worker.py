"""A process that computes one fitting at a time.

A pool fails as a whole when one of its processes dies, and cannot end one slow task. With a process
to itself, a cell that crashes or overruns is known at once, and fails alone.
"""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from imbal.datasets.dataset import Dataset
from imbal.errors import InputError
from imbal.experiment.fitting import Fitter, Fitting
from imbal.messages.progress import working
from imbal.results.outcomes import Outcome
from imbal.system import processes
from imbal.trees.kernels import load_kernels

SECONDS_TO_DIE = 5
_compiling = threading.Lock()


class Kernels(NamedTuple):
    """The compiled code that a fitting needs."""

    uses: frozenset[str]
    n_classes: int


_compiled: set[Kernels] = set()  # by a worker of this process, and so in numba's cache


class Worker:
    """A process that is started when it is first needed, and again after it has died."""

    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._holds: str | None = None  # the fingerprint of the data set that it has
        self._kernels: set[Kernels] = set()

    def start(self) -> None:
        self._pipe, far_end = multiprocessing.Pipe()
        self._process = processes.start(_serve, far_end)
        self._holds = None
        self._kernels = set()
        far_end.close()

    def compute(self, data: Dataset, fitting: Fitting, timeout: float | None) -> Outcome:
        """Compute a fitting in the process. A crash or an overrun is returned as a failure."""
        self._hand_over(data, Kernels(fitting.kernels, min(3, len(data.classes))))
        try:
            self._pipe.send(fitting)
            if self._pipe.poll(timeout):
                return self._pipe.recv()
            reason = f"stopped at the time limit of {timeout:g} s"
        except (EOFError, OSError):
            reason = f"its worker died ({self._cause_of_death()})"
        self.stop()
        return Outcome(None, reason)

    def kill(self) -> None:
        """Kill the process, from any thread. A `compute` under way returns a failure."""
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

    def _hand_over(self, data: Dataset, kernels: Kernels) -> None:
        """Have the process running, with the data set and the kernels. None of this counts against a cell's time."""
        if self._process is None or not self._process.is_alive():
            self.stop()
            self.start()
        if self._holds != data.key:
            self._give(data)
            self._holds = data.key
        if kernels.uses and kernels not in self._kernels:
            self._load(kernels)
            self._kernels.add(kernels)

    def _load(self, kernels: Kernels) -> None:
        """Load kernels. The first worker that needs them compiles them, and the others wait for the cache."""
        if kernels not in _compiled:
            with _compiling:
                if kernels not in _compiled:
                    with working("Compiling the trees, which is done once per install"):
                        self._give(kernels)
                    _compiled.add(kernels)
                    return
        self._give(kernels)

    def _give(self, message: Dataset | Kernels) -> None:
        try:
            self._pipe.send(message)
            self._pipe.recv()
        except (EOFError, OSError):
            cause = self._cause_of_death()
            raise InputError(f"a worker died while it loaded the data ({cause}). Try fewer --jobs.") from None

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
    """Answer the parent's messages, in the worker's process, until the pipe is closed."""
    threadpool_limits(1)  # the number of threads changes results
    sys.dont_write_bytecode = True  # it could hide a quick, small edit to a user's module from the next run
    with suppress(EOFError, OSError):
        while True:
            match pipe.recv():
                case Dataset() as data:
                    fitter = Fitter(data)
                    pipe.send(None)
                case Kernels(uses, n_classes):
                    load_kernels(uses, n_classes)
                    pipe.send(None)
                case fitting:
                    pipe.send(fitter.compute(fitting))
