"""The progress bar of a download."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from imbal.cli.terminal import say


def with_download_bar(blocks: Iterable[bytes], name: str, size: int | None) -> Iterator[bytes]:
    """Pass a file's blocks on, and show how many of its bytes have come."""
    say(f"Downloading {name}")
    columns = (BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(name, total=size)
        for block in blocks:
            yield block
            bar.advance(task, len(block))
