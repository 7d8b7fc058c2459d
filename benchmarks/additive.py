"""`additive` beside interpret's explainable boosting machine, on the suite `business`: python additive.py"""

import logging
import time
import warnings

import numpy as np
import pandas as pd
from common import show
from raw_tables import by_imbal, read_table, split
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

from imbal.datasets.corpora import business
from imbal.datasets.schema import CATEGORY, TEXT
from imbal.trees.kernels import load_kernels

SEED = 0  # the method's settings were chosen on the split of seed 1


def by_interpret(table, train, test):
    """Give the AUPRC and the fit's CPU seconds, at the defaults but without pairs. It takes no free text."""
    from interpret.glassbox import ExplainableBoostingClassifier

    kinds = table.data.schema.features
    X = pd.DataFrame(table.data.X, columns=list(kinds))[[name for name, kind in kinds.items() if kind != TEXT]]
    types = ["nominal" if kinds[name] == CATEGORY else "continuous" for name in X]
    model = ExplainableBoostingClassifier(feature_types=types, interactions=0, n_jobs=1)
    start = time.process_time()
    model.fit(X.iloc[train], table.data.y[train])
    seconds = time.process_time() - start
    return average_precision_score(table.data.y[test], model.predict_proba(X.iloc[test])[:, 1]), seconds


def by_additive(table, train, test):
    """Without the free texts, so that both have the same columns. The seconds are those of all of `imbal.fit`."""
    texts = table.keys.get("words")
    keys = {"words": [], "drop": [table.keys["drop"], *texts]} if texts else {}
    return by_imbal(table, train, test, method="additive", **keys)[:2]


def suite():
    figures = {}
    for name in business.TABLES:
        table = read_table(name)
        rows = split(table.data, SEED)
        figures[name] = [*by_additive(table, *rows), *by_interpret(table, *rows)]
    figures["Mean"] = np.mean(list(figures.values()), axis=0)
    rows = [
        [name, f"{ours:.3f}", f"{theirs:.3f}", f"{ours - theirs:+.3f}", f"{our_seconds:.1f}", f"{their_seconds:.1f}"]
        for name, (ours, our_seconds, theirs, their_seconds) in figures.items()
    ]
    header = ["Table", "additive", "interpret", "Gap", "additive, CPU s", "interpret, CPU s"]
    show("AUPRC on one random split", header, rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    load_kernels(["additive"])
    with threadpool_limits(1):
        suite()
