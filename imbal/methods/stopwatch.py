"""How long a fit takes, and how much of that is sampling."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Seconds:
    fitting: float = 0.0  # sampling included
    sampling: float = 0.0


_running: ContextVar[Seconds | None] = ContextVar("stopwatch", default=None)


@contextmanager
def stopwatch() -> Iterator[Seconds]:
    seconds, start = Seconds(), time.perf_counter()
    token = _running.set(seconds)
    try:
        yield seconds
    finally:
        seconds.fitting += time.perf_counter() - start
        _running.reset(token)


def count_sampling(seconds: float) -> None:
    if running := _running.get():
        running.sampling += seconds


def count_saved(seconds: float) -> None:
    """A sample that another method has drawn counts as if this one had, so that their times compare."""
    if running := _running.get():
        running.sampling += seconds
        running.fitting += seconds
