"""How fittings are shared among worker processes, and the places from which those must start."""

import multiprocessing
import os
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import IMBAL, config, frame

import imbal
from imbal.experiment.workers.local import joined_by_split
from imbal.experiment.workers.scheduling import Batch, compute_batches


def batches_of(rows_by_split, methods):
    """A batch for each method on each split."""
    data = SimpleNamespace(key="data")
    batches = []
    for number, rows in enumerate(rows_by_split):
        split = SimpleNamespace(fingerprint=number, train=range(rows))
        for method in range(methods):
            batches.append(Batch(data, [SimpleNamespace(split=split, preparation=None, method=method)]))
    return batches


def sizes(batches):
    return [len(batch.fittings) for batch in batches]


def test_one_worker_takes_each_split_whole():
    assert sizes(joined_by_split(batches_of([100] * 3, methods=4), workers=1)) == [4, 4, 4]


def test_only_the_last_split_is_shared_by_two_workers():
    assert sizes(joined_by_split(batches_of([100] * 3, methods=4), workers=2)) == [4, 4, 2, 1, 1]


def test_a_split_that_dwarfs_the_others_is_shared():
    joined = joined_by_split(batches_of([10_000, 10, 10, 10], methods=4), workers=4)
    assert sizes(joined)[:4] == [1, 1, 1, 1]


def test_joining_keeps_every_fitting_in_its_order():
    batches = batches_of([30, 500, 20, 20], methods=7)
    joined = joined_by_split(batches, workers=3)
    assert [fitting for batch in joined for fitting in batch.fittings] == [batch.fittings[0] for batch in batches]


def test_an_outcome_is_saved_before_the_next_fitting_of_its_batch_begins():
    events = []

    def compute(batch, finished):
        for fitting in batch.fittings:
            events.append(f"compute {fitting}")
            finished(fitting, None)

    workers = SimpleNamespace(batches=[Batch(None, "ab")], batches_at_once=1, compute=compute)
    compute_batches(
        workers,
        save=lambda fitting, _: events.append(f"save {fitting}"),
        collect=lambda fitting, _: events.append(f"collect {fitting}"),
    )
    assert events == ["compute a", "save a", "compute b", "save b", "collect a", "collect b"]


def test_an_interrupt_between_batches_gives_no_warning(recwarn):
    def compute(batch, finished):
        time.sleep(0.02)
        finished(None, None)

    def interrupt(fitting, outcome):
        raise KeyboardInterrupt

    workers = SimpleNamespace(batches=[None] * 50, batches_at_once=2, compute=compute)
    with pytest.raises(KeyboardInterrupt):
        compute_batches(workers, save=lambda *_: None, collect=interrupt)
    assert not recwarn.list


@pytest.mark.slow
def test_a_run_starts_under_a_tmpdir_that_is_too_long_for_a_socket(tmp_path):
    tmpdir = tmp_path / ("long" * 30)
    tmpdir.mkdir()
    frame().to_csv("t.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: t.csv}]\nmethods: [constant]")
    environment = os.environ | {"TMPDIR": str(tmpdir)}
    done = subprocess.run([*IMBAL, "run", "c.yaml", "--jobs", "1"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_run_after_its_parent_has():
    experiment = config(["logistic"])
    imbal.run(experiment, out="parent", jobs=1)
    options = {"out": "child", "jobs": 1}
    child = multiprocessing.get_context("fork").Process(
        target=imbal.run, args=[experiment], kwargs=options, daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
    assert Path("child/experiment/scores.csv").read_bytes() == Path("parent/experiment/scores.csv").read_bytes()
