"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

IMBAL = [sys.executable, "-m", "imbal"]
CONTENT = "webspam-uk2007-set1-content"
NAMED_SETS = (
    *("ecoli", "optical_digits", "scene", "libras_move", "solar_flare_m0"),
    *("oil", "letter_img", "ozone_level", "mammography", "abalone_19"),
)
# LightGBM's defaults, in imbal's words. They are spelled out so that the two stay equal.
BOOSTING = {"size": 100, "learning_rate": 0.1, "max_leaves": 31, "min_samples_leaf": 20, "l2": 0.0}
# A child starts from its parent's peak memory, so the measuring is left to a small process in between.
# Nobody waits for imbal's fork server, which would hide its workers. On Linux this process adopts it.
_MEASURE = """
import contextlib, ctypes, os, subprocess, sys, time
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(36, *map(ctypes.c_ulong, (1, 0, 0, 0)))  # PR_SET_CHILD_SUBREAPER
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
seconds, usages = time.perf_counter() - start, [usage]
with contextlib.suppress(ChildProcessError):
    while True:
        usages.append(os.wait4(-1, 0)[2])
peak = max(usage.ru_maxrss for usage in usages) / (1024**2 if sys.platform == "darwin" else 1024)
print(seconds, sum(usage.ru_utime + usage.ru_stime for usage in usages), peak)
sys.exit(bool(status))
"""


def run_parts(*parts):
    """Run the functions that the command line names, or else all."""
    named = {part.__name__.replace("_", "-"): part for part in parts}
    if unknown := [name for name in sys.argv[1:] if name not in named]:
        sys.exit(f"There is no part {unknown[0]}. The parts are: {', '.join(named)}.")
    for name in sys.argv[1:] or named:
        named[name]()


def load(name):
    from imbal.datasets.corpora.store import Store
    from imbal.datasets.loading import load_task
    from imbal.datasets.spec import DatasetSpec
    from imbal.features.cross_fitting import TrainingLabels
    from imbal.features.encoding import encode_training_rows

    data = load_task(DatasetSpec(use=name), Path(), Store.at(None), seed=0)
    return encode_training_rows(data.X, TrainingLabels(data.y), weights=data.weights).features, data.y


def fit(name, X, y, jobs=1, **settings):
    """The predictor of one of imbal's methods, fitted as a cell of an experiment fits it."""
    from imbal.methods.catalogue import METHODS
    from imbal.methods.fold import Fold
    from imbal.methods.threads import using_threads

    with using_threads(jobs):
        return METHODS[name].make(**settings).fit(Fold(X, y, int(y.max()) + 1), 0).predictor


def made_up(rows, features=30, share=0.01):
    """For timing alone: normal noise, with the positives shifted by 1 in five features."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(rows, features)), (rng.permutation(rows) < share * rows).astype(int)
    X[y == 1, :5] += 1
    return X, y


def enlarged(X, y, times):
    """For timing alone: draw `times` as many rows, with a fifth of each row's values from others of its class.

    Plain copies would grow the very same trees, and noise would turn every column into a continuous one.
    """
    rng = np.random.default_rng(0)
    more_X = np.tile(X, (times, 1))
    more_y = np.tile(y, times)
    for label in np.unique(y):
        own = X[y == label]
        rows = more_X[more_y == label]
        others = np.take_along_axis(own, rng.integers(len(own), size=rows.shape), axis=0)
        more_X[more_y == label] = np.where(rng.random(rows.shape) < 0.2, others, rows)
    return more_X, more_y


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def wall_seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measured(*command, cpu=False):
    """A command's wall seconds or its `cpu` seconds, and the peak megabytes of its largest process."""
    done = subprocess.run([sys.executable, "-c", _MEASURE, *map(os.fspath, command)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    of_wall, of_cpu, megabytes = map(float, done.stdout.split())
    return of_cpu if cpu else of_wall, megabytes


def show(title, header, rows):
    print(f"\n{title}\n\n{tabulate(rows, header, 'github', disable_numparse=True)}", flush=True)
