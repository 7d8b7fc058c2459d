"""Signs of life during long work. They are log records, which the command line shows."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_OF_SILENCE = 2
TICK = "tick"  # an attribute of the records: the work's name, or None once it has ended
log = logging.getLogger(__name__)


@contextmanager
def working(what: str, steps: int | None = None) -> Iterator[Callable[[], None]]:
    """Say each second that the block is under way, once it has taken a while. Gives a function to count a step."""
    ended, start, done = threading.Event(), time.monotonic(), 0

    def advance() -> None:
        nonlocal done
        done += 1

    def tick() -> None:
        if ended.wait(SECONDS_OF_SILENCE):
            return
        while not ended.is_set():
            seconds = time.monotonic() - start
            log.info("%s: %s", what, _so_far(done, steps, seconds), extra={TICK: what})
            ended.wait(1)
        log.info("", extra={TICK: None})

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield advance
    finally:
        ended.set()
        ticker.join()


def _so_far(done: int, steps: int | None, seconds: float) -> str:
    if not (steps and done):
        return f"{seconds:,.0f} s so far"
    return f"{done:,} of {steps:,}, about {seconds * (steps - done) / done:,.0f} s left"
