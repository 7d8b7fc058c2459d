"""How well `imbal compare` chooses, and what its race saves and loses: python comparing.py [PART]..."""

import logging
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
from common import IMBAL, measured, run_parts, show
from raw_tables import catboost_for, read_table
from sklearn.metrics import average_precision_score

import imbal
from imbal.compare.panel import DEFAULT_FOR_TABLES, candidates
from imbal.datasets.corpora import business
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_task
from imbal.datasets.spec import DatasetSpec
from imbal.deciding.goal import Goal

COST = 10
MOST_ROWS = 24_000  # of a table, so that the full panel ends within minutes
FEWEST_ROWS_RACED = 20_000
SAMPLE_ROWS = 2000
MOST_NEW_ROWS = 8000
LEFT_OUT = (
    *("Logistic, class weights", "Under-sampling + logistic", "SMOTE + gradient boosting"),
    *("Self-paced ensemble", "RUSBoost", "RUS-multiple", "ARIRF"),
)


def panel():
    """Compare on a sample of each business table, and judge every method and the recommendation on new rows."""
    found = {}
    for name in business.TABLES:
        table = read_table(name)
        shuffled = table.frame.assign(is_positive=table.data.y).sample(frac=1, random_state=0)
        truth = shuffled.pop("is_positive")
        sample = shuffled[:SAMPLE_ROWS]
        new = slice(SAMPLE_ROWS, SAMPLE_ROWS + MOST_NEW_ROWS)
        with tempfile.TemporaryDirectory() as folder:
            options = {"repeats": 1, "out": folder, "jobs": 1, **table.keys}
            default = imbal.compare(sample, **options)
            others = imbal.compare(sample, methods=LEFT_OUT, folds=2, **options)
        auprcs = {}
        for results, labels in ((default, DEFAULT_FOR_TABLES), (others, LEFT_OUT)):
            for label in labels:
                scores = results.fit(label, jobs=1).predict_proba(shuffled[new])[:, 1]
                auprcs[label] = average_precision_score(truth[new], scores)
        found[name] = auprcs | {"The recommended one": auprcs[default.recommended]}
    show_losses("AUPRC on new rows", pd.DataFrame(found))


def texts():
    """Cross-validate every method that `compare` has for texts, trained on one rare row in eleven."""
    names = ["reviews-hotel", "reviews-takeaway", "reviews-tablet", "reviews-shampoo", "reviews-clothes"]
    data = load_task(DatasetSpec(use=names[0]), Path(), Store.at(None), seed=0)
    config = {
        "datasets": [{"use": name, "rare_values": "drop"} for name in names],
        "protocol": {"use": "cv", "folds": 3},
        "conditions": {"imbalance": [10]},
        "methods": candidates(data, Goal("metric", "auprc")),
    }
    del config["methods"]["Logistic, tuned threshold"]
    with tempfile.TemporaryDirectory() as folder:
        auprcs = imbal.run(config, out=folder, jobs=1).table("auprc")
    show_losses("AUPRC", auprcs)


def show_losses(title, scores):
    """`scores` has a row for each method, and a column for each data set."""
    losses = scores.max() - scores
    rows = [[label, f"{(own == 0).sum()}", f"{own.mean():.3f}", f"{own.max():.3f}"] for label, own in losses.iterrows()]
    show(f"{title}, below the best method's", ["Method", "Times best", "Mean", "Most"], rows)


def kick():
    """Both have two cores."""
    path = Store.at(None).get(business.TABLES["business/kick"].remote)
    with tempfile.TemporaryDirectory() as folder:
        options = ("--target", "IsBadBuy", "--drop", "RefId", "--cost", str(COST), "--out", folder, "--jobs", "2")
        ours, _ = measured(*IMBAL, "compare", path, *options)
    table = read_table("business/kick")
    model, X = catboost_for(table, threads=2)
    start = time.perf_counter()
    model.fit(X, table.data.y)
    theirs = time.perf_counter() - start
    show("Wall seconds on kick", ["imbal compare, with a cost", "One CatBoost fit"], [[f"{ours:.0f}", f"{theirs:.0f}"]])


def compared(frame, keys, race):
    """Give the recommended method, its cost per row, and the wall seconds."""
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        results = imbal.compare(frame, cost=COST, race=race, out=folder, **keys)
        cost = results.table("cost").loc[results.recommended].iloc[0]
    return results.recommended, cost, time.perf_counter() - start


def race():
    found = {}
    for name in business.TABLES:
        table = read_table(name)
        if len(table.frame) >= FEWEST_ROWS_RACED:
            frame = table.frame.sample(min(MOST_ROWS, len(table.frame)), random_state=0).sort_index()
            found[name] = [*compared(frame, table.keys, race=True), *compared(frame, table.keys, race=False)]
    header = ["Table", "Raced", "Cost", "Wall s", "Full panel", "Cost", "Wall s"]
    rows = [
        [name, raced, f"{cost:.4f}", f"{seconds:.0f}", full, f"{full_cost:.4f}", f"{full_seconds:.0f}"]
        for name, (raced, cost, seconds, full, full_cost, full_seconds) in found.items()
    ]
    show(f"The recommendation at a cost of {COST}, and its cost per row", header, rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable()
    run_parts(panel, texts, kick, race)
