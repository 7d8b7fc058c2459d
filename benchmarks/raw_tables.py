"""`imbal.fit` beside CatBoost on the suite `business`, and on a large mixed table: python raw_tables.py [PART]..."""

import contextlib
import logging
import sys
import time
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import measured, run_parts, show
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

import imbal
from imbal.arrays.splitting import deal_units
from imbal.datasets.corpora import business
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.loading import load_task
from imbal.datasets.schema import CATEGORY, TEXT
from imbal.datasets.spec import DatasetSpec
from imbal.features.equal_rows import row_identities
from imbal.trees.kernels import load_kernels

MOST_TRAINED = 12_000
MOST_TESTED = 25_000
TREES_WITH_TEXTS = 300  # CatBoost's 1,000 take most of an hour
SEEDS = (0, 1)
MILLION = """
import sys; sys.path.insert(0, sys.argv[1])
import imbal, raw_tables
table = raw_tables.mixed_table(int(sys.argv[2]))
if len(sys.argv) > 3:
    imbal.fit(table, "label", jobs=2)
"""


class Table(NamedTuple):
    frame: pd.DataFrame  # as pandas would read the file
    keys: dict
    data: Dataset  # as imbal reads it, which is what CatBoost gets: dates are day numbers


def read_table(name):
    store = Store.at(None)
    table = business.TABLES[name]
    frame = business.read_table(table, store, DatasetSpec(path=table.file, **table.keys)).cells.to_pandas()
    for column in frame:
        with contextlib.suppress(ValueError, TypeError):
            frame[column] = pd.to_numeric(frame[column].replace(["", "NA", "NULL", "?"], None))
    data = load_task(DatasetSpec(use=name), Path(), store, seed=0, copies="split")
    return Table(frame.iloc[data.file_rows], table.keys | {"target": data.schema.target}, data)


def split(data, seed):
    """Deal the rows, without repeated ones, at random. A group stays on one side."""
    rng = np.random.default_rng(seed)
    rows = np.unique(row_identities(data.X), return_index=True)[1]
    share = min(0.6, MOST_TRAINED / len(rows))
    parts = deal_units(data.y[rows], rows if data.groups is None else data.groups[rows], [share, 1 - share], rng)
    return np.sort(rows[parts == 0]), np.sort(rng.permutation(rows[parts == 1])[:MOST_TESTED])


def by_imbal(table, train, test, **keys):
    """Give the AUPRC, and the fit's CPU seconds. They include reading the frame and checking it."""
    start = time.process_time()
    model = imbal.fit(table.frame.iloc[train], **table.keys | keys)
    seconds = time.process_time() - start
    scores = model.predict_proba(table.frame.iloc[test])[:, 1]
    return average_precision_score(table.data.y[test], scores), seconds


def catboost_for(table, threads=1):
    """Give CatBoost at its defaults, told the categories and the texts, and the table as it takes it."""
    from catboost import CatBoostClassifier

    kinds = table.data.schema.features
    X = pd.DataFrame(table.data.X, columns=list(kinds))
    categories = [name for name, kind in kinds.items() if kind == CATEGORY]
    texts = [name for name, kind in kinds.items() if kind == TEXT]
    X = X.astype(dict.fromkeys(categories + texts, object))
    of_texts = {"text_features": texts, "iterations": TREES_WITH_TEXTS} if texts else {}
    quiet = {"verbose": 0, "allow_writing_files": False}
    return CatBoostClassifier(cat_features=categories, thread_count=threads, **quiet, **of_texts), X


def by_catboost(table, train, test):
    model, X = catboost_for(table)
    start = time.process_time()
    model.fit(X.iloc[train], table.data.y[train])
    seconds = time.process_time() - start
    return average_precision_score(table.data.y[test], model.predict_proba(X.iloc[test])[:, 1]), seconds


def suite():
    figures = {}
    for name in business.TABLES:
        table = read_table(name)
        splits = [split(table.data, seed) for seed in SEEDS]
        figures[name] = np.mean([[*by_imbal(table, *rows), *by_catboost(table, *rows)] for rows in splits], axis=0)
    figures["Mean"] = np.mean(list(figures.values()), axis=0)
    rows = [
        [name, f"{ours:.3f}", f"{theirs:.3f}", f"{ours - theirs:+.3f}", f"{our_seconds:.1f}", f"{their_seconds:.1f}"]
        for name, (ours, our_seconds, theirs, their_seconds) in figures.items()
    ]
    header = ["Table", "imbal.fit", "CatBoost", "Gap", "imbal, CPU s", "CatBoost, CPU s"]
    show(f"AUPRC, as the mean of {len(SEEDS)} random splits", header, rows)


def texts():
    table = read_table("business/clothing-reviews")
    rows = split(table.data, SEEDS[0])
    words = table.keys["words"]
    joined = table.frame.assign(text=table.frame[words].fillna("").agg(" ".join, axis=1))
    found = {
        "Both": by_imbal(table, *rows),
        "The texts alone": by_imbal(table._replace(frame=joined), *rows, text="text", words=[]),
        "The table alone": by_imbal(table, *rows, words=[], drop=[table.keys["drop"], *words]),
    }
    show("clothing-reviews", ["Columns", "AUPRC"], [[name, f"{auprc:.3f}"] for name, (auprc, _) in found.items()])


def mixed_table(rows):
    """For timing alone: 18 numbers, of which 6 have gaps, 10 columns of 3 to 20,000 categories, and 2 dates."""
    rng = np.random.default_rng(0)
    columns = {f"x{number}": rng.normal(size=rows) for number in range(18)}
    risk = columns["x0"] + columns["x1"] * columns["x2"]
    for number in range(12, 18):
        columns[f"x{number}"][rng.random(rows) < 0.1] = np.nan
    for number, size in enumerate([3, 3, 5, 5, 8, 20, 50, 300, 2000, 20_000]):
        codes = rng.integers(size, size=rows)
        columns[f"c{number}"] = pd.Categorical.from_codes(codes, [f"v{code}" for code in range(size)])
        risk = risk + rng.normal(0, 0.4, size)[codes]
    columns["opened"] = np.datetime64("2020-01-01", "s") + rng.integers(1000, size=rows).astype("timedelta64[D]")
    columns["closed"] = columns["opened"] + rng.integers(100, size=rows).astype("timedelta64[D]")
    columns["label"] = (risk + rng.logistic(size=rows) > 5).astype(int)
    return pd.DataFrame(columns, copy=False)


def million():
    program = (sys.executable, "-c", MILLION, Path(__file__).parent)
    _, of_the_program = measured(*program, "2000", "fit")
    making, _ = measured(*program, "1000000", cpu=True)
    seconds, peak = measured(*program, "1000000", "fit", cpu=True)
    row = [f"{seconds - making:.0f}", f"{(peak - of_the_program) * 2**20 / (30 * 8e6):.1f}×"]
    show("imbal.fit on 1,000,000 rows of 30 mixed columns, two jobs", ["CPU s", "Peak memory / 240 MB"], [row])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    load_kernels()
    with threadpool_limits(1):
        run_parts(suite, texts, million)
