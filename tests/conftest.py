import gc
import logging
import os
import tempfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import free_port, need
from hypothesis import settings
from threadpoolctl import threadpool_limits

from imbal.cli import main
from imbal.system import processes

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
gc.set_threshold(processes.ALLOCATIONS_PER_COLLECTION)  # as in the program
threadpool_limits(1)  # the tests run side by side
# Every run forks new workers from one server. With these in it, they do not each set up numba.
processes.FOR_FITTING += ["imbal.trees.ranked", "imbal.trees.scoring_dense", "imbal.trees.boosting"]
processes.FOR_DRAWING += processes.FOR_FITTING  # in case a report is the first to start the server
DATA = Path(os.environ.get("IMBAL_DATA", "data")).resolve()
CORPORA = ("webspam/uk2006/*", "webspam/uk2007/*", "zenodo/*", "reviews/*.zip", "20news/*")  # not just folders


def pytest_collection_finish():
    gc.freeze()  # or each collection would go through all libraries and tests


@pytest.fixture
def tmp_path(tmp_path_factory):
    """In place of pytest's own, which lists the folders of all earlier tests to number the next."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has its own folder, and any download goes to a closed loopback port."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("IMBAL_DATA", raising=False)
    monkeypatch.setenv("IMBAL_MIRROR", f"http://127.0.0.1:{free_port()}")
    yield
    log = logging.getLogger("imbal")
    log.handlers, log.propagate = [], True


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def data_dir():
    need(all(any(DATA.glob(pattern)) for pattern in CORPORA), "the corpora")
    return DATA


@pytest.fixture
def samples():
    need((DATA.parent / "samples").is_dir(), "the sample files")
    return DATA.parent / "samples"


@pytest.fixture
def cli():
    """imbal's command line in this process. It checks the exit code, and lets any crash through."""

    def invoke(*words, code=0):
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return invoke


@pytest.fixture
def own_classes(tmp_path):
    """A user's module beside the config."""
    (tmp_path / "own.py").write_bytes((Path(__file__).parent / "fixtures" / "own.py").read_bytes())
