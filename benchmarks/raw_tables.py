"""`imbal.fit` beside its peers on the suite `business`, and on a large table: python raw_tables.py [PART]..."""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import tempfile
import time
import warnings
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import cpu_seconds, measured, run_parts, show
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


@cache
def read_table(name):
    store = Store.at(None)
    table = business.TABLES[name]
    frame = business.read_table(table, store, DatasetSpec(path=table.file, **table.keys)).cells.to_pandas()
    for column in frame:
        with contextlib.suppress(ValueError, TypeError):
            frame[column] = pd.to_numeric(frame[column].replace(["", "NA", "NULL", "?"], None))
    data = load_task(DatasetSpec(use=name), Path(), store, seed=0, copies="split")
    known_ids = table.keys.get("categorical", [])  # the splits are random, so the test rows' ids are known ones
    return Table(frame.iloc[data.file_rows], table.keys | {"target": data.schema.target, "allow": known_ids}, data)


def split(data, seed):
    """Deal the rows, without repeated ones, at random. A group stays on one side."""
    rng = np.random.default_rng(seed)
    rows = np.unique(row_identities(data.X), return_index=True)[1]
    share = min(0.6, MOST_TRAINED / len(rows))
    parts = deal_units(data.y[rows], rows if data.groups is None else data.groups[rows], [share, 1 - share], rng)
    return np.sort(rows[parts == 0]), np.sort(rng.permutation(rows[parts == 1])[:MOST_TESTED])


class Fitted(NamedTuple):
    auprc: float
    seconds: float  # of CPU time, to fit
    model: object = None


def kept(fit_peer):
    """The peers take most of an hour. If $BENCH_CACHE names a folder, their fits are kept there for the next run."""

    def fit_once(name, seed):
        if "BENCH_CACHE" not in os.environ:
            return fit_peer(name, seed)
        file = Path(os.environ["BENCH_CACHE"], f"{fit_peer.__name__}-{Path(name).name}-{seed}.pickle")
        if not file.exists():
            file.write_bytes(pickle.dumps(tuple(fit_peer(name, seed))))
        return Fitted(*pickle.loads(file.read_bytes()))

    return fit_once


def by_imbal(table, train, test, **keys):
    """The seconds include reading the frame and checking it."""
    start = time.process_time()
    model = imbal.fit(table.frame.iloc[train], **table.keys | keys)
    seconds = time.process_time() - start
    scores = model.predict_proba(table.frame.iloc[test])[:, 1]
    return Fitted(average_precision_score(table.data.y[test], scores), seconds, model)


def columns_of_kind(table, wanted):
    return [name for name, kind in table.data.schema.features.items() if kind == wanted]


def for_peers(table):
    X = pd.DataFrame(table.data.X, columns=list(table.data.schema.features))
    return X.astype(dict.fromkeys(columns_of_kind(table, CATEGORY) + columns_of_kind(table, TEXT), object))


def catboost_for(table, threads=1):
    """Give CatBoost at its defaults, told the categories and the texts, and the table as it takes it."""
    from catboost import CatBoostClassifier

    categories = columns_of_kind(table, CATEGORY)
    texts = columns_of_kind(table, TEXT)
    of_texts = {"text_features": texts, "iterations": TREES_WITH_TEXTS} if texts else {}
    quiet = {"verbose": 0, "allow_writing_files": False}
    return CatBoostClassifier(cat_features=categories, thread_count=threads, **quiet, **of_texts), for_peers(table)


@kept
def by_catboost(name, seed):
    table = read_table(name)
    train, test = split(table.data, seed)
    model, X = catboost_for(table)
    start = time.process_time()
    model.fit(X.iloc[train], table.data.y[train])
    seconds = time.process_time() - start
    scores = model.predict_proba(X.iloc[test], thread_count=1)[:, 1]
    return Fitted(average_precision_score(table.data.y[test], scores), seconds, model)


@kept
def by_autogluon(name, seed):
    table = read_table(name)
    train, test = split(table.data, seed)
    X = for_peers(table).astype(dict.fromkeys(columns_of_kind(table, CATEGORY), "category"))
    with tempfile.TemporaryDirectory() as folder:
        X.iloc[train].assign(label=table.data.y[train]).to_parquet(Path(folder, "train.parquet"), index=False)
        X.iloc[test].to_parquet(Path(folder, "test.parquet"), index=False)
        program = Path(__file__).with_name("autogluon_fit.py")
        subprocess.run([os.environ["AUTOGLUON_PYTHON"], program, folder], check=True)
        with np.load(Path(folder, "result.npz")) as result:
            return Fitted(average_precision_score(table.data.y[test], result["scores"]), float(result["seconds"]))


@cache
def by_blend(name, seed, effort=1):
    table = read_table(name)
    return by_imbal(table, *split(table.data, seed), effort=effort)


def side_by_side(methods, seeds):
    """Show two methods' AUPRC and CPU seconds by table, with the wins, the losses and the median gap."""
    figures = {}
    for name in business.TABLES:
        ours, theirs = (np.mean([fit(name, seed)[:2] for seed in seeds], axis=0) for fit in methods.values())
        figures[f"`{Path(name).name}`"] = [ours[0], theirs[0], ours[0] - theirs[0], ours[1], theirs[1]]
    by_table = pd.DataFrame(figures, ["ours", "theirs", "gap", "our seconds", "their seconds"]).T
    rows = [*by_table.sort_values("gap", ascending=False).iterrows()]
    rows += [("Mean", by_table.mean()), ("Median", by_table.median())]
    cells = [[label, *map(format, own, [".3f", ".3f", "+.3f", ".1f", ".1f"])] for label, own in rows]
    header = ["Table", *methods, "Gap", *(f"{name}, CPU s" for name in methods)]
    counts = f"{(by_table['gap'] > 0).sum()} wins and {(by_table['gap'] < 0).sum()} losses"
    show(f"AUPRC, as the mean of the splits {seeds}: {counts}", header, cells)


def suite():
    side_by_side({"`blend`": by_blend, "CatBoost": by_catboost}, SEEDS)


def effort():
    """It needs $AUTOGLUON_PYTHON, the Python of an environment with AutoGluon, and an idle core for its time limit."""
    thorough = {"`effort: 10`": partial(by_blend, effort=10)}
    side_by_side(thorough | {"`effort: 1`": by_blend}, SEEDS[:1])
    side_by_side(thorough | {"AutoGluon": by_autogluon}, SEEDS[:1])


def scoring():
    """From a raw frame to its probabilities, on one thread: the least of three timings."""
    figures = {}
    for name in business.TABLES:
        table = read_table(name)
        test = split(table.data, SEEDS[0])[1]
        ours = partial(by_blend(name, SEEDS[0]).model.predict_proba, table.frame.iloc[test])
        theirs = partial(by_catboost(name, SEEDS[0]).model.predict_proba, for_peers(table).iloc[test], thread_count=1)
        figures[name] = np.min([[cpu_seconds(ours), cpu_seconds(theirs)] for _ in range(3)], axis=0) / len(test)
    figures["Mean"] = np.mean(list(figures.values()), axis=0)
    rows = [[name, *(f"{1e6 * each:.1f}" for each in seconds)] for name, seconds in figures.items()]
    show("Scoring a raw frame, in CPU microseconds for each row", ["Table", "blend", "CatBoost"], rows)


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
    show("clothing-reviews", ["Columns", "AUPRC"], [[name, f"{auprc:.3f}"] for name, (auprc, *_) in found.items()])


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
        run_parts(suite, effort, scoring, texts, million)
