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
from imbal.experiment.fitting import Fitting
from imbal.experiment.versions import versions
from imbal.experiment.workers.worker import Worker
from imbal.results.cells import Outcome

_children: dict[tuple[str, int], Worker] = {}  # by run and by Dask's thread


class Order(NamedTuple):
    run: str
    fittings: Sequence[Fitting]
    timeout: float | None
    versions: dict[str, str]


def compute(data: Dataset, pickled_order: bytes) -> list[Outcome]:
    """The order comes pickled, because Dask would search a tuple for tasks and rebuild it."""
    order = pickle.loads(pickled_order)
    check_versions(order.versions, versions(order.versions), "a worker that joined late")
    thread = threading.get_ident()
    for run, owner in list(_children):
        if owner == thread and run != order.run:  # such as one whose client was killed
            with suppress(KeyError):
                _children.pop((run, owner)).stop()
    child = _children.setdefault((order.run, thread), Worker())
    with _killed_if_cancelled(child):
        return [child.compute(data, fitting, order.timeout) for fitting in order.fittings]


@contextmanager
def _killed_if_cancelled(child: Worker) -> Iterator[None]:
    """Dask cancels the tasks of a client that was killed, but lets those that have begun hold their threads."""
    worker, ended = distributed.get_worker(), threading.Event()
    task = worker.state.tasks[worker.get_current_task()]

    def watch() -> None:
        while not ended.wait(1):
            if task.state == "cancelled":
                child.kill()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def end_run(run: str) -> None:
    for key in list(_children):
        if key[0] == run and (child := _children.pop(key, None)):
            child.kill()


def check_versions(ours: dict[str, str], theirs: dict[str, str], who: str) -> None:
    if unlike := [f"{name} {theirs.get(name)} (here {ours[name]})" for name in ours if theirs.get(name) != ours[name]]:
        raise InputError(f"{who} has {', '.join(unlike)}, so its scores could differ. Install the same versions there.")
