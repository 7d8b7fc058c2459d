"""Signs of life: bars on a terminal, a rare line in a pipe, and nothing from Python unless logging is on."""

import io
import logging
import subprocess
import sys
import time

import pytest
from helpers import wait_until

from imbal.cli.log_handler import TerminalLogHandler
from imbal.cli.progress_bars import with_download_bar
from imbal.messages import progress
from imbal.messages.progress import working

ERASE_LINE = "\x1b[2K"
log = logging.getLogger("imbal")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_OF_SILENCE", 0)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_RECORDS", 0.01)


@pytest.fixture
def shown_on(monkeypatch, caplog):
    """Show notices on a stream, as the command line does. Gives the function that reads what was written."""

    def show_on(stream, term="xterm"):
        monkeypatch.setenv("TERM", term)
        monkeypatch.setenv("COLUMNS", "100")
        monkeypatch.setattr(sys, "stderr", stream)
        caplog.set_level(logging.INFO, "imbal")
        log.handlers = [TerminalLogHandler()]
        return stream.getvalue

    return show_on


def test_a_terminal_gets_a_bar_that_is_erased_at_the_end(shown_on):
    written = shown_on(Terminal())
    with working("Fitting", 4) as advance:
        advance()
        wait_until(lambda: "1 of 4" in written())
    assert "━" in written()
    assert written().endswith(ERASE_LINE)


def test_a_label_in_a_bar_is_not_read_as_markup(shown_on):
    written = shown_on(Terminal())
    with working("Fitting [/red] :smile:"):
        wait_until(lambda: "so far" in written())
    assert "Fitting [/red] :smile:" in written()


def test_a_warning_takes_the_place_of_the_bar(shown_on):
    written = shown_on(Terminal())
    with working("Fitting"):
        wait_until(lambda: "so far" in written())
        log.warning("[b]look[/b] at 12 rows")
    assert f"{ERASE_LINE}warning: [b]look[/b] at 12 rows\n" in written()


@pytest.mark.parametrize(("stream", "term"), [(io.StringIO, "xterm"), (Terminal, "dumb")])
def test_a_pipe_or_a_dumb_terminal_gets_one_plain_line(shown_on, stream, term):
    written = shown_on(stream(), term)
    with working("Fitting"):
        wait_until(written)
        time.sleep(0.05)
    assert written().count("\n") == 1
    assert written().startswith("Fitting: ")
    assert "\x1b" not in written()


def test_a_download_is_counted_in_kilobytes(shown_on):
    written = shown_on(Terminal())
    blocks = with_download_bar([b"x" * 1500] * 4, "a.zip", 6000)
    for _ in range(3):
        next(blocks)
    wait_until(lambda: "3 of 6 kB" in written())
    assert len(list(blocks)) == 1


def test_python_prints_nothing_unless_logging_is_on(capfd):
    with working("Fitting"):
        time.sleep(0.05)
    assert capfd.readouterr() == ("", "")


def test_the_commands_start_without_rich():
    check = "import sys, imbal.cli; sys.exit('rich' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
