"""Warnings, messages and progress on standard error."""

import logging
import shutil
import sys
import time

import click

from imbal.progress import TICK
from imbal.tables.escaping import for_terminal

SECONDS_BETWEEN_LINES = 20
CLEAR_LINE = "\r\x1b[K"


class Notices(logging.Handler):
    """On a terminal, progress rewrites one line. Elsewhere it is an occasional line."""

    def __init__(self) -> None:
        super().__init__()
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._last_line: dict[str, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        text = for_terminal(record.getMessage())
        if self._on_terminal:
            click.echo(CLEAR_LINE, err=True, nl=False)
        if not hasattr(record, TICK):
            click.echo(f"warning: {text}" if record.levelno >= logging.WARNING else text, err=True)
        elif self._on_terminal:
            click.echo(text[: shutil.get_terminal_size().columns - 1], err=True, nl=False)
        elif (what := getattr(record, TICK)) and self._is_due(what):
            click.echo(text, err=True)

    def _is_due(self, what: str) -> bool:
        now = time.monotonic()
        if what in self._last_line and now - self._last_line[what] < SECONDS_BETWEEN_LINES:
            return False
        self._last_line[what] = now
        return True
