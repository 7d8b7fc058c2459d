"""How time and memory grow with rows and cells, and how soon the commands answer. Linux only.

python scale.py [PART]...
"""

import multiprocessing
import statistics
import sys
import tempfile
from functools import wraps
from pathlib import Path

import numpy as np
import pandas as pd
from common import IMBAL, cpu_seconds, fit, made_up, measured, run_parts, show
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.ensemble import RandomForestClassifier

SIZES = (100_000, 1_000_000)
WIDE = 20_000
FORESTS = [
    ("balanced-random-forest", BalancedRandomForestClassifier, 100),
    ("random-forest", RandomForestClassifier, 5),
]


def _megabytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def fit_at_size(name, peer, trees, rows):
    """In a process of its own. The peak counts the data itself, above a baseline with all code loaded."""
    fit(name, *made_up(1000), size=trees)
    baseline = _megabytes("VmRSS")
    X, y = made_up(rows)
    seconds = cpu_seconds(lambda: fit(name, X, y, size=trees))
    peak = (_megabytes("VmHWM") - baseline) * 2**20 / X.nbytes
    return [name, trees, f"{rows:,}", f"{seconds:.2f}", f"{cpu_seconds(peer(trees).fit, X, y):.2f}", f"{peak:.1f}×"]


def tree_at_size(rows):
    """Milliseconds per tree, for bags of 2,000 rows from folds of any size."""
    from imbal.trees.ranked import RankedFold

    X, y = made_up(rows)
    fold, rng = RankedFold(X, y), np.random.default_rng(0)
    bags = [np.concatenate([rng.choice(np.flatnonzero(y == c), 1000, False) for c in (0, 1)]) for _ in range(100)]
    return [f"{rows:,}", f"{10 * cpu_seconds(lambda: [fold.grow(bag, max_features=5) for bag in bags]):.2f}"]


def trees():
    cases = [(*forest, rows) for forest in FORESTS for rows in SIZES]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        rows = pool.starmap(fit_at_size, cases, chunksize=1)
    header = ["Method", "Trees", "Rows", "CPU s", "Peer's CPU s", "Peak memory / data"]
    show("Fitting on 30 features with 1% positives", header, rows)
    show("One tree on a bag of 2,000 rows", ["Rows in the fold", "ms"], map(tree_at_size, SIZES))


def write_table(path, rows, share=0.01):
    X, y = made_up(rows, share=share)
    pd.DataFrame(X.round(4)).add_prefix("x").assign(label=y).to_csv(path, index=False)
    return path


def write_wide_table(path, rows):
    X = np.random.default_rng(0).normal(size=(rows, WIDE))
    pd.DataFrame(X.round(4)).add_prefix("x").assign(label=np.arange(rows) % 5 == 0).to_csv(path, index=False)
    return path


def in_scratch_folder(part):
    @wraps(part)
    def run():
        with tempfile.TemporaryDirectory() as folder:
            part(Path(folder))

    return run


@in_scratch_folder
def reading(folder):
    rows = []
    for size, features in [*((size, 30) for size in (1000, *SIZES)), (100, WIDE)]:
        path = (write_wide_table if features == WIDE else write_table)(folder / "t.csv", size)
        (folder / "c.yaml").write_text("datasets: [{path: t.csv}]\nmethods: [constant]")
        seconds, megabytes = measured(*IMBAL, "run", folder / "c.yaml", "--dry-run")
        shape = f"{size:,} × {features + 1:,}"
        rows.append([shape, f"{path.stat().st_size / 2**20:.0f}", f"{seconds:.1f}", f"{megabytes:.0f}"])
    show("Reading and checking a CSV file", ["Rows × columns", "File MB", "Wall s", "Peak MB"], rows)


@in_scratch_folder
def overhead(folder):
    rows = []
    for cells in (10, 1000, 10_000):
        config = folder / f"cells-{cells}.yaml"
        config.write_text(f"datasets: [breast-cancer]\nprotocol: {{repeats: {cells // 10}}}\nmethods: [constant]")
        (first, megabytes), (again, _) = (measured(*IMBAL, "run", config, "--out", folder, "-j", "2") for _ in "12")
        rows.append([f"{cells:,}", f"{first:.1f}", f"{again:.1f}", f"{megabytes:.0f}"])
    show("Cells that compute nothing, 2 jobs", ["Cells", "Wall s", "Again, all done", "Peak MB"], rows)


@in_scratch_folder
def commands(folder):
    def median_of_five(*words):
        return statistics.median(measured(*IMBAL, *words)[0] for _ in range(5))

    results, table = Path(__file__).parents[1] / "results", write_table(folder / "t.csv", 10_000, share=0.05)
    seconds = {
        "imbal --help": median_of_five("--help"),
        "imbal table results/arirf": median_of_five("table", results / "arirf"),
        "imbal table results": median_of_five("table", results),
        "imbal compare, 10,000 × 30": measured(*IMBAL, "compare", table, "--out", folder, "-j", "2")[0],
    }
    show("Commands", ["Command", "Wall s"], [[name, f"{value:.2f}"] for name, value in seconds.items()])


@in_scratch_folder
def compiling(folder):
    """Each after those before it, whose shared kernels it finds in the cache."""
    script = "import sys; from imbal.trees.kernels import load_kernels; load_kernels(sys.argv[1:])"
    command = "env", f"NUMBA_CACHE_DIR={folder}", sys.executable, "-c", script
    rows = [[use, f"{measured(*command, use)[0]:.1f}"] for use in ("cart", "extra", "boost")]
    show("Compiling, once per install", ["Kernels", "Wall s"], rows)


if __name__ == "__main__":
    run_parts(trees, reading, overhead, commands, compiling)
