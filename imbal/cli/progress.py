"""Progress bars. Where standard error is no terminal, they become an occasional line."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

from rich import progress
from rich.console import Console

from imbal.cli.terminal import say

SECONDS_BETWEEN_LINES = 30


@contextmanager
def cell_progress(total: int) -> Iterator[Callable[[], None]]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield _lines(total)
        return
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), "cells,", progress.TimeRemainingColumn(), "left")
    with progress.Progress(*columns, console=console, transient=True, speed_estimate_period=300) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)


def _lines(total: int) -> Callable[[], None]:
    start = last = time.monotonic()
    numbers = count(1)

    def advance() -> None:
        nonlocal last
        done, now = next(numbers), time.monotonic()
        if now - last > SECONDS_BETWEEN_LINES:
            last = now
            say(f"{done:,} of {total:,} cells, about {(now - start) * (total - done) / done:,.0f} s left")

    return advance


class DownloadBar:
    """rich's bar behind the interface that pooch calls."""

    def __init__(self, name: str) -> None:
        say(f"Downloading {name}")
        columns = (progress.BarColumn(), progress.DownloadColumn(), progress.TimeRemainingColumn())
        self._bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
        self._task = self._bar.add_task("")
        self.total = 0
        self._bar.start()

    def update(self, size: int) -> None:
        self._bar.update(self._task, total=self.total or None, advance=size)

    def reset(self) -> None:
        self._bar.reset(self._task)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
