"""How many threads one fit may use. Seeds are drawn before the threads start, so their number changes no result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from imbal.errors import InputError

Result = TypeVar("Result")
# A new thread starts with the default, so an ensemble inside another starts no threads of its own.
_threads = ContextVar("threads", default=1)


def check_jobs(jobs: int | None) -> None:
    if jobs == 0:
        raise InputError("jobs must be 1 or more, or -1 for every core.")


def cores_for(jobs: int | None) -> int:
    """Count the cores to use. None is all of them, and negative numbers count back, as in scikit-learn."""
    if jobs is None:
        return cpu_count()
    return jobs if jobs > 0 else max(1, cpu_count() + 1 + jobs)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    token = _threads.set(count)
    try:
        yield
    finally:
        _threads.reset(token)


@contextmanager
def own_threads_only(jobs: int | None) -> Iterator[None]:
    """Fit on imbal's own threads, and not on the libraries', whose number changes results."""
    with threadpool_limits(1), using_threads(cores_for(jobs)):
        yield


def threads() -> int:
    return _threads.get()


def in_threads(calls: Iterator[Callable[[], Result]]) -> list[Result]:
    """Make the calls, and give their results in order. The first runs alone, to prepare what the others share."""
    if threads() == 1:
        return [call() for call in calls]
    first = next(calls)()
    others = Parallel(threads(), backend="threading")(delayed(call)() for call in calls)
    return [first, *others]
