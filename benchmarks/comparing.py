"""What the race of `imbal compare` saves, and what it loses: python comparing.py [PART]..."""

import logging
import tempfile
import time
import warnings

from common import IMBAL, measured, run_parts, show
from raw_tables import catboost_for, read_table

import imbal
from imbal.datasets.corpora import business
from imbal.datasets.store import Store

COST = 10
MOST_ROWS = 24_000  # of a table, so that the full panel ends within minutes
FEWEST_ROWS_RACED = 20_000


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
    run_parts(kick, race)
