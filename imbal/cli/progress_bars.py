"""Progress on a terminal, as rich draws it."""

import logging
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from imbal.messages.progress import Work, working
from imbal.tables.formats.escaping import for_terminal

BYTES_PER_KB = 1000
log = logging.getLogger(__name__)


class ProgressBars:
    """A bar on standard error for each piece of work that is under way. They leave nothing behind."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._tasks: dict[Work, TaskID] = {}
        self.can_redraw = self._console.is_interactive  # a dumb terminal cannot

    def show(self, work: Work) -> None:
        """Draw the work's bar as it now stands, or take it away if the work has ended."""
        if work.has_ended:
            self._remove(work)
            return
        if not self._tasks:
            self._start()
        if work not in self._tasks:
            self._tasks[work] = self._progress.add_task(for_terminal(work.name), total=work.steps, so_far="")
        self._progress.update(self._tasks[work], completed=work.done, so_far=work.so_far(), refresh=True)

    def print_above(self, text: str) -> None:
        self._console.out(text, highlight=False)

    def _start(self) -> None:
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),  # it may hold a user's label
            BarColumn(bar_width=24),
            TextColumn("{task.fields[so_far]}"),
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._progress.start()
        self._console.show_cursor()  # or a kill would leave the terminal without one

    def _remove(self, work: Work) -> None:
        if work not in self._tasks:
            return
        task = self._tasks.pop(work)
        if self._tasks:
            self._progress.remove_task(task)
            self._progress.refresh()
        else:
            self._progress.stop()


def with_download_bar(blocks: Iterable[bytes], name: str, size: int | None) -> Iterator[bytes]:
    """Pass a file's blocks on, and count them as progress."""
    log.info("Downloading %s", name)
    kilobytes = size // BYTES_PER_KB if size else None
    received = 0
    with working(name, kilobytes, unit="kB") as advance:
        for block in blocks:
            yield block
            kilobytes_before = received // BYTES_PER_KB
            received += len(block)
            advance(received // BYTES_PER_KB - kilobytes_before)
