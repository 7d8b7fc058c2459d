"""A worker process that holds a data set, and computes fittings on it."""

import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from imbal.datasets.dataset import Dataset
from imbal.errors import InputError
from imbal.experiment.training.fitting import Fitter, Fitting
from imbal.messages.progress import working
from imbal.results.outcomes import Outcome
from imbal.system.pool import Worker, WorkerDied
from imbal.system.processes import FOR_FITTING
from imbal.trees.kernels import load_kernels


class Kernels(NamedTuple):
    """The compiled code that a fitting needs."""

    uses: frozenset[str]
    n_classes: int


_compiling = threading.Lock()
_compiled: set[Kernels] = set()  # by a worker of this process, and so in numba's cache
_fitter: Fitter  # in a worker's process: that of the data set that it holds


class FittingWorker(Worker):
    """Sends its process each data set and each kernel once, and then only the fittings."""

    def __init__(self) -> None:
        super().__init__(FOR_FITTING)
        self._data_key: str | None = None
        self._kernels: set[Kernels] = set()

    def compute(self, data: Dataset, fitting: Fitting, timeout: float | None) -> Outcome:
        """Compute a fitting in the process. A crash or an overrun is returned as a failure."""
        self._prepare(data, Kernels(fitting.kernels, min(3, len(data.classes))))
        try:
            return self.call(partial(_compute, fitting), timeout)
        except TimeoutError:
            return Outcome(None, f"stopped at the time limit of {timeout:g} s")
        except WorkerDied as cause:
            return Outcome(None, f"its worker died ({cause})")

    def _prepare(self, data: Dataset, kernels: Kernels) -> None:
        """Have the process running, with the data set and the kernels. None of this counts against a cell's time."""
        if self.ensure_running():
            self._data_key = None
            self._kernels = set()
        if self._data_key != data.key:
            self._load(partial(_hold, data))
            self._data_key = data.key
        if kernels.uses and kernels not in self._kernels:
            self._load_kernels(kernels)
            self._kernels.add(kernels)

    def _load_kernels(self, kernels: Kernels) -> None:
        """The first worker that needs kernels compiles them, and the others wait for the cache."""
        load = partial(load_kernels, *kernels)
        if kernels not in _compiled:
            with _compiling:
                if kernels not in _compiled:
                    with working("Compiling the trees, which is done once per install"):
                        self._load(load)
                    _compiled.add(kernels)
                    return
        self._load(load)

    def _load(self, load: Callable[[], None]) -> None:
        try:
            self.call(load)
        except WorkerDied as cause:
            raise InputError(f"a worker died while it loaded the data ({cause}). Try fewer --jobs.") from None


def _hold(data: Dataset) -> None:
    global _fitter
    threadpool_limits(1)  # the number of threads changes results
    sys.dont_write_bytecode = True  # it could hide a quick, small edit to a user's module from the next run
    _fitter = Fitter(data)


def _compute(fitting: Fitting) -> Outcome:
    return _fitter.compute(fitting)
