"""False alarms and catches of the test of drift, on the suite `business`: python drift.py [PART]..."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from common import run_parts, show

from imbal.datasets.corpora.named_sets import SUITES
from imbal.datasets.corpora.store import Store
from imbal.datasets.drift.bins import column_bins
from imbal.datasets.drift.monitor import DriftMonitor
from imbal.datasets.drift.profile import Profile, column_profiles
from imbal.datasets.loading import load_task
from imbal.datasets.schema import CATEGORY, NUMBER
from imbal.datasets.spec import DatasetSpec
from imbal.features.tabular import columns_of

TRAINING_ROWS = {100: 20, 500: 10, 3000: 5}  # each with the number of such sets that are drawn from a table
BATCHES = (1, 10, 100, 1000, 20_000)  # or as many rows as are left


def always_the_commonest(values):
    return pd.Categorical([values.value_counts().idxmax()] * len(values))


def with_gaps(values):
    return np.where(np.arange(len(values)) % 5, values, np.nan)


CHANGES = {
    "A number is always 0": (NUMBER, lambda values: np.zeros(len(values))),
    "A number is always its median": (NUMBER, lambda values: np.full(len(values), np.nanmedian(values))),
    "A number is 100 times larger": (NUMBER, lambda values: 100 * values),
    "A number is 1.5 times larger": (NUMBER, lambda values: 1.5 * values),
    "A fifth of a number's values are lost": (NUMBER, with_gaps),
    "A category is always the commonest": (CATEGORY, always_the_commonest),
}


@cache
def tables():
    return [load_task(DatasetSpec(use=name), Path(), Store.at(None), seed=0) for name in SUITES["business"].members]


def dealt(data, training_rows, rng):
    """Give a monitor's bins for a training set, and the other rows. A unit stays together, as in a later file."""
    units = np.arange(len(data.y)) if data.groups is None else data.groups
    order = np.argsort(rng.permutation(units.max() + 1)[units], kind="stable")
    known = column_profiles(data.X, np.sort(order[:training_rows]), data.groups, data.schema.roles.texts)
    bins = column_bins(Profile(training_rows, known, 0, [], []), data.schema.features)
    return list(zip(data.schema.features, bins, strict=True)), order[training_rows:]


def drifted(bins, training_rows, columns):
    monitor = DriftMonitor(bins, training_rows)
    monitor.add(columns)
    return [each.column for each in monitor.drifted()]


def false_alarms():
    rng = np.random.default_rng(0)
    lines = []
    for training_rows, draws in TRAINING_ROWS.items():
        alarms = {batch: [] for batch in BATCHES}
        for data in tables():
            columns = columns_of(data.X)
            for _ in range(draws):
                bins, others = dealt(data, training_rows, rng)
                for batch, found in alarms.items():
                    start = rng.integers(max(1, len(others) - batch))
                    rows = others[start : start + batch]
                    found.append(bool(drifted(bins, training_rows, [column[rows] for column in columns])))
        lines.append([f"{training_rows:,}", *(f"{sum(found)} of {len(found)}" for found in alarms.values())])
    show("Fresh samples that raise an alarm, by their rows", ["Training rows", *map(str, BATCHES)], lines)


def catches():
    """Change each column in turn. A column that is nearly always one value may show no change in a small batch."""
    rng = np.random.default_rng(0)
    batches = (100, 2000)
    caught = {(name, batch): [] for name in CHANGES for batch in batches}
    for data in tables():
        bins, others = dealt(data, 3000, rng)
        for (name, batch), found in caught.items():
            kind, change = CHANGES[name]
            columns = [column[others[:batch]] for column in columns_of(data.X)]
            for place, (column, own_kind) in enumerate(data.schema.features.items()):
                if own_kind == kind:
                    changed = [*columns[:place], change(columns[place]), *columns[place + 1 :]]
                    found.append(column in drifted(bins, 3000, changed))
    lines = [[name, *(f"{np.mean(caught[name, batch]):.0%}" for batch in batches)] for name in CHANGES]
    show("Changed columns that are named, after 3,000 training rows", ["Change", *map(str, batches)], lines)


if __name__ == "__main__":
    run_parts(false_alarms, catches)
