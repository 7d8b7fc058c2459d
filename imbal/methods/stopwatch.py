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
    """Time a block. The seconds are complete when it ends."""
    seconds = Seconds()
    start = time.perf_counter()
    token = _running.set(seconds)
    try:
        yield seconds
    finally:
        seconds.fitting += time.perf_counter() - start
        _running.reset(token)


def count_sampling(seconds: float) -> None:
    running = _running.get()
    if running:
        running.sampling += seconds


def count_saved(seconds: float) -> None:
    """Count a sample that another method has drawn as if this one had, so that their times compare."""
    running = _running.get()
    if running:
        running.sampling += seconds
        running.fitting += seconds
