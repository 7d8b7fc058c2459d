"""imbal's cleaners against imbalanced-learn's, on one thread: python benchmarks/cleaners.py [ROWS [CLEANER...]]"""

import sys
import time

import numpy as np
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.under_sampling import EditedNearestNeighbours, NeighbourhoodCleaningRule, TomekLinks
from sklearn.base import clone
from sklearn.datasets import make_classification
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from imbal.methods.samplers.cleaners import quickened

CLEANERS = {
    "enn": EditedNearestNeighbours(),
    "tomek-links": TomekLinks(),
    "neighbourhood-cleaning": NeighbourhoodCleaningRule(),
    "smote-enn": SMOTEENN(random_state=0),
    "smote-tomek": SMOTETomek(random_state=0),
}


def timed(cleaner, X, y):
    start = time.process_time()
    kept, _ = cleaner.fit_resample(X, y)
    return time.process_time() - start, kept


def main(rows=40_000, *names):
    X, y = make_classification(int(rows), 30, n_informative=10, weights=[0.9], random_state=0)
    table = []
    for name in names or CLEANERS:
        theirs, their_rows = timed(CLEANERS[name], X, y)
        ours, our_rows = timed(quickened(clone(CLEANERS[name]), X), X, y)
        table.append([name, theirs, ours, theirs / ours, len(our_rows), np.array_equal(our_rows, their_rows)])
    print(f"{len(y):,} × 30, a tenth of them positive. CPU seconds.")
    print(tabulate(table, ["Cleaner", "imbalanced-learn", "imbal", "Ratio", "Rows kept", "Same rows"], floatfmt=".2f"))


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
