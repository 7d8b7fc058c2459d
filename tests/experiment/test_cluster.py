"""A real scheduler and two worker processes, on loopback."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import distributed
import pytest
from helpers import IMBAL, config, frame, free_port, wait_until

import imbal

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]  # so that one cluster serves them all
METHODS = {"S": {"use": "own.Slow", "seconds": 0.2}, "A": {"use": "arirf", "size": 10}}


@contextmanager
def dask(folder, *words, **environment):
    """Dask's own command, in a folder where it cannot see the test's files."""
    words = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
    words += ["--dashboard-address", "127.0.0.1:0"]
    process = subprocess.Popen(words, cwd=folder, env=os.environ | environment, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def worker(cluster, **environment):
    return dask(cluster.folder, "worker", cluster.scheduler.address, "--nthreads", "1", "--no-nanny", **environment)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("cluster"), free_port()
    with (
        dask(folder, "scheduler", "--port", str(port)),
        distributed.Client(f"tcp://127.0.0.1:{port}", timeout=60, set_as_default=False) as client,
    ):
        client.folder = folder
        with worker(client), worker(client):
            client.wait_for_workers(2, timeout=60)
            yield client


@contextmanager
def third_worker(cluster, **environment):
    with worker(cluster, **environment) as process:
        cluster.wait_for_workers(3, timeout=60)
        yield process
    wait_until(lambda: len(cluster.nthreads()) == 2)


def scores(results):
    return (results.folder / "scores.csv").read_bytes()


def cells():
    return {path.name: path.stat().st_mtime_ns for path in Path("results/experiment/cells").glob("*.npz")}


def test_a_run_begun_locally_resumes_on_the_cluster_with_the_same_scores(cluster, own_classes):
    local = imbal.run(config(METHODS, folds=4), out="local")
    imbal.run(config({"A": METHODS["A"]}, folds=4))
    begun = cells()
    assert scores(imbal.run(config(METHODS, folds=4), cluster=cluster.scheduler.address)) == scores(local)
    assert len(begun) == 4 and begun.items() < cells().items()


def test_a_worker_killed_midway_loses_nothing(cluster, own_classes):
    local = imbal.run(config(METHODS, folds=15), out="local")
    with third_worker(cluster) as victim:
        killer = threading.Thread(target=lambda: (wait_until(lambda: len(cells()) >= 4), victim.kill()))
        killer.start()
        results = imbal.run(config(METHODS, folds=15), cluster=cluster)
        killer.join()
    assert scores(results) == scores(local)


def test_cells_that_die_or_overrun_fail_alone(cluster, own_classes):
    table = frame()
    table.iloc[0, 0] = 999
    methods = {how: {"use": "own.Faulty", "how": how} for how in ("die", "hang")}
    failed = imbal.run(config(methods, table), cluster=cluster, timeout=2).scores.query("status == 'failed'")
    assert failed["method"].tolist() == ["die", "hang"] and "time limit" in failed["note"].iloc[1]
    assert len(cluster.nthreads()) == 2


def test_the_cells_of_a_killed_client_do_not_hold_the_workers(cluster, own_classes):
    def busy():
        return sum(cluster.run(lambda dask_worker: len(dask_worker.state.executing)).values())

    Path("c.yaml").write_text("datasets: [breast-cancer]\nmethods: {S: {use: own.Slow, seconds: 600}}")
    with subprocess.Popen([*IMBAL, "run", "c.yaml", "--cluster", cluster.scheduler.address]) as client:
        try:
            wait_until(lambda: busy() == 2)
        finally:
            client.kill()
    wait_until(lambda: busy() == 0)
    assert (imbal.run(config(["cart"]), cluster=cluster).scores["status"] == "ok").all()


def test_a_worker_with_other_versions_is_named(cluster, tmp_path):
    about = tmp_path / "site/rjieba-0.0.1.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Name: rjieba\nVersion: 0.0.1\n")
    with third_worker(cluster, PYTHONPATH=str(about.parent)), pytest.raises(imbal.InputError, match=r"rjieba 0\.0\.1"):
        imbal.run(config(["cart"]), cluster=cluster)


def test_an_unreachable_scheduler_gets_a_message_and_costs_no_cell():
    address, cells = f"tcp://127.0.0.1:{free_port()}", imbal.run(config(["cart"])).folder / "cells"
    saved = set(cells.iterdir())
    with pytest.raises(imbal.InputError, match=f"no Dask scheduler answers at {address}"):
        imbal.run(config(["cart"]), cluster=address, fresh=True)
    assert saved and set(cells.iterdir()) == saved
