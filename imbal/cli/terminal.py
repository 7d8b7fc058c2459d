"""The terminal: results on standard output; progress, warnings and errors on standard error."""

import errno
import io
import logging
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import click

from imbal.cli.notices import Notices
from imbal.errors import InputError
from imbal.tables.escaping import for_terminal

SAVED = "Finished cells are saved: run it again to go on."
CLOSED_PIPE = 141  # as after SIGPIPE. click would exit 1, which here means a failed cell


class Commands(click.Group):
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
        if isinstance(error, InputError):
            _fail(f"error: {error}", 2)
        if not isinstance(error, OSError):
            return
        if not error.filename:
            _discard_output()
        if isinstance(error, BrokenPipeError):
            sys.exit(CLOSED_PIPE)
        mend = "Check the path and its permissions." if error.filename else "Send it somewhere that takes it."
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            mend = f"Free some space. {self._saved(ctx)}"
        _fail(f"error: {error.filename or 'output'}: {error.strerror or error}. {mend}", 2)

    @staticmethod
    def _saved(ctx: click.Context) -> str:
        return SAVED if ctx.invoked_subcommand in ("run", "compare") else ""


@contextmanager
def _stoppable() -> Iterator[list[int]]:
    """Ctrl-C and SIGTERM end the block by an exception, and are listed."""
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
    """Or the flush at exit would fail too."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, code: int) -> NoReturn:
    click.echo("\n".join(map(for_terminal, message.strip().split("\n"))), err=True)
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
    log.handlers, log.propagate = [Notices()], False
    log.setLevel(logging.INFO)
    logging.getLogger("distributed.client").disabled = True  # its tracebacks would bury our message on a lost cluster


def say(message: str) -> None:
    logging.getLogger("imbal").info("%s", message)


def show(blocks: list[Any], widest: int | None = None) -> None:
    """Fitted to the terminal. In a pipe, lines stay whole unless a widest is given."""
    from imbal.tables.formats import plain

    terminal = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    click.echo(plain(blocks, min(filter(None, [terminal, widest]), default=None)))
