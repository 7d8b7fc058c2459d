"""A real scheduler and real worker processes, on loopback."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import distributed
import pytest
from helpers import IMBAL, config, frame, free_port, wait_until

import imbal
from imbal.experiment.workers import cluster as cluster_module

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]  # so that one cluster serves them all
GATED = """
import time
from pathlib import Path

from sklearn.naive_bayes import GaussianNB


class Gated(GaussianNB):
    def __init__(self, gate=None):
        super().__init__()
        self.gate = gate

    def fit(self, X, y):
        while not Path(self.gate).exists():
            time.sleep(0.02)
        return super().fit(X, y)
"""


@contextmanager
def worker(cluster, threads):
    """Run Dask's own command, in a folder where it cannot see the test's files."""
    words = [sys.executable, "-m", "dask", "worker", cluster.scheduler.address, "--nthreads", str(threads)]
    words += ["--no-nanny", "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    process = subprocess.Popen(words, cwd=cluster.folder, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client of a scheduler in this process, and of one worker process with two threads."""
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as scheduler,
        distributed.Client(scheduler.scheduler_address, timeout=60, set_as_default=False) as client,
    ):
        client.folder = tmp_path_factory.mktemp("cluster")
        with worker(client, threads=2):
            client.wait_for_workers(1, timeout=60)
            yield client


@pytest.fixture
def gate(tmp_path):
    """The file that every fit of `gated.Gated` waits for."""
    Path("gated.py").write_text(GATED)
    return tmp_path / "gate"


def busy_threads(cluster):
    """Count the batches that are being computed."""

    def count(dask_worker):
        return sum(task.key.startswith("compute") for task in dask_worker.state.executing)

    return sum(cluster.run(count).values())


def scores(results):
    return (results.folder / "scores.csv").read_bytes()


def cells():
    return {path.name: path.stat().st_mtime_ns for path in Path("results/experiment/cells").glob("*.npz")}


def test_a_run_begun_locally_resumes_on_the_cluster_with_the_same_scores(cluster, own_classes):
    forest = {"A": {"use": "arirf", "size": 10}}
    both = config(forest | {"C": {"use": "own.Cut"}}, folds=4)
    local = imbal.run(both, out="local", jobs=1)
    imbal.run(config(forest, folds=4), jobs=1)
    begun = cells()
    resumed = imbal.run(both, cluster=cluster.scheduler.address)
    assert scores(resumed) == scores(local)
    assert len(begun) == 4
    assert begun.items() < cells().items()


def test_a_worker_that_joins_midway_gets_cells_and_loses_none_when_it_is_killed(cluster, gate):
    experiment = config({"G": {"use": "gated.Gated", "gate": str(gate)}}, folds=12)
    with ThreadPoolExecutor(1) as background:
        run = background.submit(imbal.run, experiment, cluster=cluster)
        try:
            wait_until(lambda: busy_threads(cluster) == 2)
            with worker(cluster, threads=1):
                wait_until(lambda: busy_threads(cluster) == 3)
        finally:
            gate.touch()
    assert scores(run.result()) == scores(imbal.run(experiment, out="local", jobs=1))


def test_cells_that_die_or_overrun_fail_alone(cluster, own_classes):
    table = frame()
    table.iloc[0, 0] = 999
    methods = {how: {"use": "own.Faulty", "how": how} for how in ("die", "hang")}
    failed = imbal.run(config(methods, table), cluster=cluster, timeout=2).scores.query("status == 'failed'")
    assert failed["method"].tolist() == ["die", "hang"]
    assert "time limit" in failed["note"].iloc[1]
    assert sum(cluster.nthreads().values()) == 2


def test_the_cells_of_a_killed_client_do_not_hold_the_workers(cluster, own_classes):
    Path("c.yaml").write_text("datasets: [breast-cancer]\nmethods: {S: {use: own.Slow, seconds: 600}}")
    with subprocess.Popen([*IMBAL, "run", "c.yaml", "--cluster", cluster.scheduler.address]) as client:
        try:
            wait_until(lambda: busy_threads(cluster) == 2)
        finally:
            client.kill()
    wait_until(lambda: busy_threads(cluster) == 0)
    assert set(imbal.run(config(["constant"]), cluster=cluster).scores["status"]) == {"ok"}


def test_a_client_that_is_closed_midway_gets_a_message(cluster, gate):
    experiment = config({"G": {"use": "gated.Gated", "gate": str(gate)}})
    with ThreadPoolExecutor(1) as background:
        with distributed.Client(cluster.scheduler.address, set_as_default=False) as client:
            run = background.submit(imbal.run, experiment, cluster=client)
            wait_until(lambda: busy_threads(cluster) == 2)
        with pytest.raises(imbal.InputError, match="lost the cluster"):
            run.result()
    wait_until(lambda: busy_threads(cluster) == 0)


def test_a_worker_with_other_versions_is_named(cluster, tmp_path):
    site = str(tmp_path / "site")
    metadata = Path(site, "rjieba-0.0.1.dist-info")
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: rjieba\nVersion: 0.0.1\n")
    address = min(cluster.nthreads())

    def set_path(path):
        from imbal.experiment.versions import library_versions  # the worker's own, with its cache

        sys.path[:] = path
        library_versions.cache_clear()

    usual_path = cluster.run(lambda: sys.path)[address]
    cluster.run(set_path, [site, *usual_path], workers=[address])
    try:
        with pytest.raises(imbal.InputError, match=rf"{address} has rjieba 0\.0\.1"):
            imbal.run(config(["constant"]), cluster=cluster)
    finally:
        cluster.run(set_path, usual_path, workers=[address])


def test_an_unreachable_scheduler_gets_a_message_and_costs_no_cell(monkeypatch):
    monkeypatch.setattr(cluster_module, "SECONDS_TO_ANSWER", 0.1)
    address = f"tcp://127.0.0.1:{free_port()}"
    imbal.run(config(["constant"]), jobs=1)
    saved = cells()
    with pytest.raises(imbal.InputError, match=f"no Dask scheduler answers at {address}"):
        imbal.run(config(["constant"]), cluster=address, fresh=True)
    assert len(saved) == 3
    assert cells() == saved
