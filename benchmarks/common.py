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
# A child starts from its parent's peak memory, so the measuring is left to a small process in between.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024))
sys.exit(bool(status))
"""


def load(name):
    from imbal.datasets.loading import load_task
    from imbal.datasets.spec import DatasetSpec
    from imbal.datasets.store import Store

    data = load_task(DatasetSpec(use=name), Path(), Store.at(None), seed=0)
    return data.X, data.y


def made_up(rows, features=30, share=0.01):
    """For timing alone: normal noise, with the positives shifted by 1 in five features."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(rows, features)), (rng.permutation(rows) < share * rows).astype(int)
    X[y == 1, :5] += 1
    return X, y


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def measured(*command):
    """A command's wall seconds, and the peak megabytes of its largest process."""
    done = subprocess.run([sys.executable, "-c", _MEASURE, *map(os.fspath, command)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return tuple(map(float, done.stdout.split()))


def show(title, header, rows):
    print(f"\n{title}\n\n{tabulate(rows, header, 'github', disable_numparse=True)}", flush=True)
