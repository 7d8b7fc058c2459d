"""Clean child processes, each on one thread.

A fork saves seconds of imports, but hangs if the parent has used OpenMP, and Python cannot see such
threads. So children are forked from a server that has imported imbal and done nothing else. Where there can be
no such server, each child is a new interpreter.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from multiprocessing.process import BaseProcess
from types import ModuleType

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# With a safe path, a user's `random.py` in the working folder cannot stand in for Python's.
SAFE_PATH = {"PYTHONSAFEPATH": "1"}
# The modules that a child needs for each kind of work
FOR_FITTING = ["imbal.experiment.workers.worker", "imbal.methods.catalogue", "numba"]
FOR_DRAWING = ["imbal.report.drawing", "matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf"]
ALLOCATIONS_PER_COLLECTION = 50_000  # at Python's 700, imports and figures spend a tenth of their time collecting
HAS_SERVER = "forkserver" in multiprocessing.get_all_start_methods()
_starting = threading.Lock()


def warm_up(modules: Sequence[str] = FOR_FITTING) -> bool:
    """Start the server unless it runs, so that it imports while this process works. Returns whether there is one."""
    if not HAS_SERVER:
        return False
    from multiprocessing import forkserver

    with _starting, _environment(ONE_THREAD | SAFE_PATH), _without_ctrl_c():
        forkserver.set_forkserver_preload(list(modules))
        try:
            forkserver.ensure_running()
        except OSError:  # TMPDIR is too long for a socket's path, or this process is a fork of the server's owner
            return False
    return True


def start(target: Callable[[], object], modules: Sequence[str]) -> BaseProcess:
    """Call the function in a new process, which first imports the modules, and ends when this process does."""
    context = multiprocessing.get_context("forkserver") if warm_up(modules) else multiprocessing.get_context("spawn")
    with _starting, _environment(ONE_THREAD | SAFE_PATH), _without_ctrl_c(), _as_a_plain_parent():
        process = context.Process(target=_run, args=(target, modules, dict(os.environ)), daemon=True)
        process.start()
    return process


def _run(target: Callable[[], object], modules: Sequence[str], environment: dict[str, str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for module in modules:
        import_module(module)  # without a server, or this would count against the first cell's time
    gc.freeze()  # or each collection would go through all that the server has imported
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    os.environ.update(environment)  # the server has that of its own start
    os.dup2(2, 1)  # what a method prints must not land among the tables
    threading.Thread(target=_end_with_parent, daemon=True).start()
    target()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    """Set environment variables in the block."""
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
    """Block Ctrl-C for the processes that start in the block, which would print a traceback during their imports."""
    if sys.platform == "win32":  # it has no signal masks
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # first, because starting it clears the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _as_a_plain_parent() -> Iterator[None]:
    """Hide the caller's script, which a child would run again, and let a daemon such as Dask's have children."""
    parent = multiprocessing.current_process()
    was_daemon = parent.daemon
    script = sys.modules["__main__"]
    parent.daemon = False
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
        parent.daemon = was_daemon
