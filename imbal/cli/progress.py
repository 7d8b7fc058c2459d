"""The progress bar of a download."""

from rich import progress
from rich.console import Console

from imbal.cli.terminal import say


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
