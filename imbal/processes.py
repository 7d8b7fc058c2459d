"""Clean child processes, each on one thread.

A fork saves seconds of imports, but hangs if the parent has used OpenMP, and Python cannot see such
threads. So children are forked from a server that has imported imbal and done nothing else.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from types import ModuleType

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
PRELOADED = ["imbal.experiment.workers.worker", "imbal.methods.catalogue", "numba"]
ALLOCATIONS_PER_COLLECTION = 50_000  # at Python's 700, imports and figures spend a tenth of their time collecting
HAS_SERVER = "forkserver" in multiprocessing.get_all_start_methods()
_starting = threading.Lock()


def warm_up() -> None:
    """Start the server now, so that it imports while this process reads the config and the data."""
    if HAS_SERVER:
        from multiprocessing import forkserver

        # With a safe path, a user's `random.py` in the working folder cannot stand in for Python's.
        with _starting, environment(ONE_THREAD | {"PYTHONSAFEPATH": "1"}), _without_ctrl_c():
            forkserver.set_forkserver_preload(PRELOADED)
            forkserver.ensure_running()


def start(target: Callable[..., object], *arguments: object) -> BaseProcess:
    """Run the function in a new process, which ends when this one does."""
    warm_up()
    context = multiprocessing.get_context("forkserver") if HAS_SERVER else multiprocessing.get_context("spawn")
    with _starting, environment(ONE_THREAD), _as_a_plain_parent():
        process = context.Process(target=_run, args=(dict(os.environ), target, arguments), daemon=True)
        process.start()
    return process


def _run(environment: dict[str, str], target: Callable[..., object], arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.freeze()  # or each collection would go through all that the server has imported
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    os.environ.update(environment)  # the server has that of its own start
    os.dup2(2, 1)  # what a method prints must not land among the tables
    threading.Thread(target=_end_with_parent, daemon=True).start()
    target(*arguments)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def _without_ctrl_c() -> Iterator[None]:
    """The server inherits the mask, or a Ctrl-C during its imports would print a traceback."""
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # first, because starting it clears the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _as_a_plain_parent() -> Iterator[None]:
    """A child would run the caller's script again, and Dask's workers are daemons, which may have no children."""
    parent, script = multiprocessing.current_process(), sys.modules["__main__"]
    was_daemon, parent.daemon = parent.daemon, False
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"], parent.daemon = script, was_daemon
