"""The measures of difficulty: against problexity, the error of their estimates on large data, and their time."""

import time
from pathlib import Path

import numpy as np
import problexity
from sklearn.datasets import make_classification
from sklearn.preprocessing import minmax_scale

from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.difficulty import overlap
from imbal.datasets.difficulty.measuring import difficulty_of
from imbal.datasets.loading import examine
from imbal.datasets.spec import DatasetSpec

SMALL = ["keel/ecoli1", "keel/ecoli3", "keel/new-thyroid1", "keel/pimaImb", "keel/vehicle1", "breast-cancer"]
LARGE = ["zenodo/optical_digits", "business/hmeq", "zenodo/mammography", "business/online-shoppers"]


def loaded(name: str) -> Dataset:
    return examine(DatasetSpec(use=name), Path(), Store.at(None), seed=0)


def against_problexity() -> None:
    """Its F1 has twice Lorena's ratio. Its N1 is half the edges between classes, each of which has two rows."""
    print("data set: imbal's F1, problexity's with half its ratio; N3 of each; N1, and the most that its edges allow")
    for name in SMALL:
        data = loaded(name)
        X = minmax_scale(np.asarray(data.X)[data.own_rows])
        y = data.y[data.own_rows]
        own = difficulty_of(data)
        f1 = 1 / (1 + (1 / problexity.f1(X, y) - 1) / 2)
        n1 = 4 * problexity.n1(X, y)
        print(f"{name}: {own.f1:.6f} {f1:.6f}; {own.n3:.6f} {problexity.n3(X, y):.6f}; {own.n1:.4f} {n1:.4f}")


def errors_of_estimates() -> None:
    print("data set: N1 and N3 of all rows; imbal's estimates; those of a plain sample of 3,000 rows")
    usual = overlap.MOST_ROWS_EXACT
    for name in LARGE:
        data = loaded(name)
        estimate = difficulty_of(data)
        of_sample = difficulty_of(data.take(data.some_rows(3000)))
        overlap.MOST_ROWS_EXACT = len(data.y)
        exact = difficulty_of(data)
        overlap.MOST_ROWS_EXACT = usual
        print(f"{name}: " + "; ".join(f"{each.n1:.4f} {each.n3:.4f}" for each in (exact, estimate, of_sample)))


def seconds() -> None:
    X, y = make_classification(100_000, 30, weights=[0.95], random_state=0)
    for name, data in (("made up, 30 numbers", Dataset(X, y, ("0", "1"))), ("no-show", loaded("business/no-show"))):
        start = time.process_time()
        difficulty_of(data)
        print(f"{name}, {len(data.y):,} rows: {time.process_time() - start:.1f} CPU seconds")


if __name__ == "__main__":
    against_problexity()
    errors_of_estimates()
    seconds()
