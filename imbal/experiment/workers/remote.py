"""What runs on a Dask worker. It passes each cell to a child process, as a local run does.

So a cell that crashes or overruns takes down that child, and never Dask's worker.
"""

import pickle
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import distributed

from imbal.datasets.dataset import Dataset
from imbal.errors import InputError
from imbal.experiment.training.fitting import Fitting
from imbal.experiment.versions import versions
from imbal.experiment.workers.worker import FittingWorker
from imbal.results.outcomes import Outcome

SECONDS_BETWEEN_CHECKS = 0.5  # of whether a task has been cancelled
_children: dict[tuple[str, int], FittingWorker] = {}  # by run and by Dask's thread


class BatchRequest(NamedTuple):
    """What a Dask worker needs to know of a batch, beside its data set."""

    run: str
    fittings: Sequence[Fitting]
    timeout: float | None
    versions: dict[str, str]


def compute(data: Dataset, pickled_request: bytes) -> list[Outcome]:
    """Compute a request's fittings. It comes pickled, because Dask would search a tuple for tasks and rebuild it."""
    request = pickle.loads(pickled_request)
    check_versions(request.versions, versions(request.versions), "a worker that joined late")
    child = _child_of_this_thread(request.run)
    with _killed_if_cancelled(child):
        return [child.compute(data, fitting, request.timeout) for fitting in request.fittings]


def _child_of_this_thread(run: str) -> FittingWorker:
    """Give this thread's process for a run, and stop any that is left from another, whose client was killed."""
    thread = threading.get_ident()
    for other_run, owner in list(_children):
        if owner == thread and other_run != run:
            with suppress(KeyError):  # `end_run` may have come first
                _children.pop((other_run, owner)).stop()
    return _children.setdefault((run, thread), FittingWorker())


@contextmanager
def _killed_if_cancelled(child: FittingWorker) -> Iterator[None]:
    """Kill the child if its task is cancelled in the block.

    Dask cancels the tasks of a client that was killed, but lets those that have begun hold their threads.
    """
    ended = threading.Event()
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def kill_once_cancelled() -> None:
        while not ended.wait(SECONDS_BETWEEN_CHECKS):
            if task.state == "cancelled":
                child.kill()

    threading.Thread(target=kill_once_cancelled, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def end_run(run: str) -> None:
    """Kill the processes that this Dask worker keeps for a run."""
    for its_run, thread in list(_children):
        if its_run == run:
            with suppress(KeyError):  # its thread may have begun another run
                _children.pop((run, thread)).kill()


def check_versions(ours: dict[str, str], theirs: dict[str, str], who: str) -> None:
    """Raise an InputError that names each library of which a worker has another version."""
    unlike = [f"{name} {theirs.get(name)} (here {ours[name]})" for name in ours if theirs.get(name) != ours[name]]
    if unlike:
        raise InputError(f"{who} has {', '.join(unlike)}, so its scores could differ. Install the same versions there.")
