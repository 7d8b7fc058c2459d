"""The terminal: results on standard output; progress, warnings and errors on standard error."""

import errno
import io
import logging
import os
import shutil
import signal
import sys
from typing import Any, NoReturn

import click

from imbal.cli.notices import Notices
from imbal.errors import InputError
from imbal.report.escaping import for_terminal

SAVED = "Finished cells are saved: run it again to go on."
CLOSED_PIPE = 141  # as after SIGPIPE. click would exit 1, which here means a failed cell


class Commands(click.Group):
    """Turns what a user can mend into a message and an exit code."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of use

    def invoke(self, ctx: click.Context) -> Any:
        _set_up_streams()
        previous = signal.signal(signal.SIGTERM, _interrupt)
        try:
            return super().invoke(ctx)
        except InputError as error:
            _fail(f"error: {error}", 2)
        except KeyboardInterrupt as stop:
            _fail(f"Stopped. {self._saved(ctx)}", 128 + (stop.args[0] if stop.args else signal.SIGINT))
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit would fail too
            sys.exit(CLOSED_PIPE)
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            mend = f"Free some space. {self._saved(ctx)}" if full else "Check the path and its permissions."
            _fail(f"error: {error.filename or 'output'}: {error.strerror or error}. {mend}", 2)
        finally:
            signal.signal(signal.SIGTERM, previous)

    @staticmethod
    def _saved(ctx: click.Context) -> str:
        return SAVED if ctx.invoked_subcommand in ("run", "compare") else ""


def _interrupt(number: int, frame: Any) -> None:
    raise KeyboardInterrupt(number)


def _fail(message: str, code: int) -> NoReturn:
    click.echo("\n".join(map(for_terminal, message.strip().split("\n"))), err=True)
    sys.exit(code)


def _set_up_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe's default may lack ± or Chinese
    log = logging.getLogger("imbal")
    log.handlers, log.propagate = [Notices()], False
    log.setLevel(logging.INFO)
    logging.getLogger("distributed.client").disabled = True  # its tracebacks would bury our message on a lost cluster


def say(message: str) -> None:
    logging.getLogger("imbal").info("%s", message)


def show(blocks: list[Any], widest: int | None = None) -> None:
    """Fitted to the terminal. In a pipe, lines stay whole unless a widest is given."""
    from imbal.report.formats import plain

    terminal = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    click.echo(plain(blocks, min(filter(None, [terminal, widest]), default=None)))
