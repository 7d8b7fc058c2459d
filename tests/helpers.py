"""Small data and configs that many tests use."""

import os
import socket
import sys
import time

import numpy as np
import pandas as pd
import pytest

IMBAL = [sys.executable, "-m", "imbal"]


def blobs(negatives=80, positives=20, features=4, seed=0, gap=1.5):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1], [negatives, positives]))
    return rng.normal(size=(len(y), features)) + gap * y[:, None], y


def frame(**sizes):
    X, y = blobs(**sizes)
    return pd.DataFrame(X.round(4), columns=[f"x{i}" for i in range(X.shape[1])]).assign(label=np.where(y, "yes", "no"))


def one_feature(majority, minority):
    X = np.array([*majority, *minority], float)[:, None]
    return X, np.repeat([0, 1], [len(majority), len(minority)])


def config(methods, data=None, folds=3, **rest):
    """A config for `imbal.run`, on one data frame."""
    datasets = [{"data": frame() if data is None else data}]
    return {"datasets": datasets, "protocol": {"use": "cv", "folds": folds}, "methods": methods, **rest}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def need(present, what):
    """Skip for lack of something, except in CI, where nothing may be lacking."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
