"""Signs of life during long work. They are log records, which the command line shows as bars or as lines."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

SECONDS_OF_SILENCE = 2
SECONDS_BETWEEN_RECORDS = 1
WORK = "work"  # the attribute of a record of progress that holds its Work
log = logging.getLogger(__name__)


@dataclass(eq=False)
class Work:
    """A piece of long work, and how far it has come."""

    name: str
    steps: int | None = None
    unit: str = ""  # of the steps
    done: int = 0
    has_ended: bool = False
    start: float = field(default_factory=time.monotonic)

    def advance(self, steps: int = 1) -> None:
        self.done += steps

    def so_far(self) -> str:
        """Say how much is done and how long the rest will take, or else how long the work has taken."""
        seconds = time.monotonic() - self.start
        if self.has_ended:
            return f"ended after {seconds:,.0f} s"
        if self.done and self.unit and not self.steps:
            return f"{self.done:,} {self.unit} in {seconds:,.0f} s"
        if not (self.steps and self.done):
            return f"{seconds:,.0f} s so far"
        seconds_left = seconds * max(0, self.steps - self.done) / self.done
        total = f"{self.steps:,} {self.unit}".strip()
        return f"{self.done:,} of {total}, about {seconds_left:,.0f} s left"


@contextmanager
def working(what: str, steps: int | None = None, unit: str = "") -> Iterator[Callable[..., None]]:
    """Log each second that the block is under way, once it has taken a while. Gives a function to count steps."""
    work = Work(what, steps, unit)
    ended = threading.Event()
    reporter = threading.Thread(target=_report, args=(work, ended), daemon=True)
    reporter.start()
    try:
        yield work.advance
    finally:
        ended.set()
        reporter.join(timeout=5)  # for its last record, which takes the bar away


def _report(work: Work, ended: threading.Event) -> None:
    if ended.wait(SECONDS_OF_SILENCE):
        return
    while True:
        log.info("%s: %s", work.name, work.so_far(), extra={WORK: work})
        if work.has_ended:
            return
        work.has_ended = ended.wait(SECONDS_BETWEEN_RECORDS)
