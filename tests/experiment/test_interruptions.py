"""Real processes that are stopped, killed, starved of disk, or run at once."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from helpers import IMBAL, frame, has_ended, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("interruptions")]
SCORES = Path("results/c/scores.csv")
CONFIG = """
datasets: [{path: t.csv}]
protocol: {use: cv, folds: 5}
methods:
  Slow: {use: own.Slow, seconds: 0.2}
  Seeded: {use: sklearn.tree.ExtraTreeClassifier}
"""
CELLS = 10
_unbroken = []  # one such run serves every test


@pytest.fixture
def unbroken(own_classes, cli):
    """The scores of a run that nothing disturbed."""
    frame().to_csv("t.csv", index=False)
    Path("c.yaml").write_text(CONFIG)
    if not _unbroken:
        cli("run", "c.yaml", "--out", "unbroken")
        _unbroken.append(Path("unbroken/c/scores.csv").read_bytes())
    return _unbroken[0]


def start(jobs=2, **options):
    words = [*IMBAL, "run", "c.yaml", "--jobs", str(jobs)]
    return subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def heed_ctrl_c():
    """Undo what a process in the background inherits: that SIGINT is ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def saved():
    return {path.name: path.stat().st_mtime_ns for path in Path("results/c/cells").glob("*.npz")}


@pytest.mark.parametrize(
    ("number", "code", "jobs"), [(signal.SIGINT, 130, 2), (signal.SIGTERM, 143, 1), (signal.SIGKILL, -9, 2)]
)
def test_a_stopped_run_loses_nothing_and_leaves_no_worker(unbroken, cli, number, code, jobs):
    run = start(jobs, start_new_session=True, preexec_fn=heed_ctrl_c)
    wait_until(lambda: len(saved()) >= 2)
    workers = psutil.Process(run.pid).children(recursive=True)
    send = os.killpg if number == signal.SIGINT else os.kill  # Ctrl-C reaches the workers too
    send(run.pid, number)
    message = run.communicate(timeout=20)[1]
    assert "Traceback" not in message
    assert "Warning" not in message
    assert run.returncode == code
    assert len(workers) >= 2
    wait_until(lambda: all(map(has_ended, workers)), seconds=5)
    before = saved()
    assert len(before) < CELLS
    assert "has not finished" in cli("table", "results", code=2).stderr
    cli("run", "c.yaml")
    assert SCORES.read_bytes() == unbroken
    assert before.items() <= saved().items()


@pytest.mark.parametrize(("most_bytes", "cells"), [(500, 0), (8000, CELLS)])
def test_a_full_disk_gives_a_message_and_no_half_file(unbroken, cli, most_bytes, cells):
    Path("c.yaml").write_text(f"{CONFIG}title: {'x' * 8000}")  # so that run.json is the one file over 8,000 bytes
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, usual[1]))
    try:
        message = cli("run", "c.yaml", code=2).stderr
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "Free some space" in message
    assert len(saved()) == cells
    assert not list(Path("results").rglob(".partial-*"))
    assert not SCORES.exists()
    cli("run", "c.yaml")
    assert SCORES.read_bytes() == unbroken


def test_two_runs_into_one_folder_take_turns(unbroken, cli):
    first = start(jobs=1)
    wait_until(saved)
    assert len(saved()) < CELLS
    assert " 0 cells to run" in cli("run", "c.yaml").stderr
    assert f"{CELLS} cells to run" in first.communicate(timeout=60)[1]
    assert first.returncode == 0
    assert SCORES.read_bytes() == unbroken


def test_a_closed_output_gives_a_message():
    done = subprocess.run(
        [*IMBAL, "list", "metrics"], stderr=subprocess.PIPE, text=True, preexec_fn=lambda: os.close(1)
    )
    assert done.returncode == 2
    assert done.stderr.startswith("error: output:")
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("module", ["click", "numpy"])
def test_ctrl_c_during_an_import_gives_no_traceback(module):
    Path(f"{module}.py").write_text("import os, signal, time\nos.kill(os.getpid(), signal.SIGINT)\ntime.sleep(9)")
    done = subprocess.run([*IMBAL, "list", "metrics"], capture_output=True, text=True, preexec_fn=heed_ctrl_c)
    assert done.returncode in (130, -signal.SIGINT)
    assert "Traceback" not in done.stderr
