"""Warnings, messages and progress on standard error."""

import logging
import sys
import time
from typing import TYPE_CHECKING

import click

from imbal.messages.progress import WORK, Work
from imbal.tables.formats.escaping import for_terminal

if TYPE_CHECKING:
    from imbal.cli.progress_bars import ProgressBars

SECONDS_BETWEEN_LINES = 20


class TerminalLogHandler(logging.Handler):
    """Prints log records. Progress is a bar on a terminal, and an occasional line elsewhere."""

    def __init__(self) -> None:
        super().__init__()
        self._bars: ProgressBars | None = None
        self._last_line_at: dict[str, float] = {}  # by the work's name

    def emit(self, record: logging.LogRecord) -> None:
        text = for_terminal(record.getMessage())
        work = getattr(record, WORK, None)
        if work is not None:
            self._show_progress(work, text)
        elif record.levelno >= logging.WARNING:
            self._print(f"warning: {text}")
        else:
            self._print(text)

    def _print(self, text: str) -> None:
        if self._bars is None:
            click.echo(text, err=True)
        else:
            self._bars.print_above(text)

    def _show_progress(self, work: Work, text: str) -> None:
        if self._bars is None and sys.stderr.isatty():
            from imbal.cli.progress_bars import ProgressBars  # only now, so that a quick command does not wait for rich

            self._bars = ProgressBars()
        if self._bars is not None and self._bars.can_redraw:
            self._bars.show(work)
        elif not work.has_ended and self._is_line_due(work):
            self._last_line_at[work.name] = time.monotonic()
            self._print(text)

    def _is_line_due(self, work: Work) -> bool:
        last = self._last_line_at.get(work.name)
        return last is None or time.monotonic() - last >= SECONDS_BETWEEN_LINES
