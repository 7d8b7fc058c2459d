"""The terminal: results on standard output; progress, warnings and errors on standard error."""

import errno
import io
import json
import logging
import math
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import click

from imbal.cli.log_handler import TerminalLogHandler
from imbal.errors import GoalNotKept, InputError
from imbal.tables.formats.escaping import for_terminal

SAVED = "Finished cells are saved: run it again to go on."
CLOSED_PIPE = 141  # as after SIGPIPE. click would exit 1, which here means a failed cell


class CommandGroup(click.Group):
    """Turns what a user can mend into a message and an exit code."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        _set_up_streams()
        with _stoppable() as signals:
            try:
                return super().invoke(ctx)
            except BaseException as error:
                if signals:  # a library that is being imported may turn the interrupt into any error
                    _fail(f"Stopped. {self._saved(ctx)}", 128 + signals[0])
                self._explain(error, ctx)
                raise

    def _explain(self, error: BaseException, ctx: click.Context) -> None:
        """Exit with a message, if the error is one that a user can mend."""
        if isinstance(error, GoalNotKept):
            _fail(str(error), 1)
        if isinstance(error, InputError):
            _fail(f"error: {error}", 2)
        if not isinstance(error, OSError):
            return
        if not error.filename:
            _discard_output()
        if isinstance(error, BrokenPipeError):
            sys.exit(CLOSED_PIPE)
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            mend = f"Free some space. {self._saved(ctx)}"
        elif error.filename:
            mend = "Check the path and its permissions."
        else:
            mend = "Send it somewhere that takes it."
        _fail(f"error: {error.filename or 'output'}: {error.strerror or error}. {mend}", 2)

    @staticmethod
    def _saved(ctx: click.Context) -> str:
        return SAVED if ctx.invoked_subcommand in ("run", "compare") else ""


@contextmanager
def _stoppable() -> Iterator[list[int]]:
    """Turn Ctrl-C and SIGTERM into an exception in the block. Gives the list of the signals that came."""
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    heeded = [number for number in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _discard_output() -> None:
    """Send standard output nowhere, so that the flush at exit does not fail too."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, code: int) -> NoReturn:
    for line in message.strip().split("\n"):
        click.echo(for_terminal(line), err=True)
    sys.exit(code)


def _set_up_streams() -> None:
    if sys.stdout is None:  # closed by the shell. Writing to this stand-in fails, as it should
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):  # unbuffered, it would overlook a short write
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", closefd=False)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # a pipe's default may lack ± or Chinese
    log = logging.getLogger("imbal")
    log.handlers = [TerminalLogHandler()]
    log.propagate = False
    log.setLevel(logging.INFO)
    logging.getLogger("distributed.client").disabled = True  # its tracebacks would bury our message on a lost cluster


def say(message: str) -> None:
    """Tell the user something, on standard error."""
    logging.getLogger("imbal").info("%s", message)


def show(blocks: list[Any], widest: int | None = None, form: str = "plain", opens_document: bool = True) -> None:
    """Print blocks in a markup language, or fitted to the terminal. In a pipe, only `widest` breaks their lines."""
    from imbal.tables.formats import markup, plain

    if form != "plain":
        click.echo(markup(blocks, form, opens_document))
        return
    room = widest
    if sys.stdout.isatty():
        columns = shutil.get_terminal_size().columns
        room = min(columns, widest) if widest else columns
    click.echo(plain(blocks, room))


def show_json(records: object) -> None:
    click.echo(json.dumps(_for_json(records), ensure_ascii=False, indent=1))


def _for_json(value: object) -> object:
    """Name the fields of named tuples, and put null for NaN and infinity, which JSON lacks."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _for_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_for_json, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
