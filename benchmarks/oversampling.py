"""The search for synthetic rows, on real tables and on their over-sampled copies: python oversampling.py [PART]..."""

import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from common import made_up, run_parts, show
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

import imbal
from imbal.datasets.checks.appended_rows import appended_rows
from imbal.datasets.checks.oversampling import MOST_OVERLOOKED
from imbal.datasets.checks.synthetic_rows import SyntheticRows
from imbal.datasets.corpora import business
from imbal.datasets.corpora.named_sets import SUITES
from imbal.datasets.corpora.store import MissingData, Store
from imbal.datasets.loading import load_rows
from imbal.datasets.schema import NEW_ROW, NUMBER
from imbal.datasets.spec import DatasetSpec

ROWS = 3000  # of a table that is over-sampled


def tables(suite):
    """Yield the name, the columns of numbers, the classes and the whole of each set that is at hand."""
    for name in SUITES[suite].members:
        try:
            data = load_rows(DatasetSpec(use=name), Path(), Store(Store.at(None).folder, download=False))
        except MissingData:
            continue
        columns = [column.values for column in data.feature_columns() if column.kind == NUMBER]
        X = data.X if isinstance(data.X, np.ndarray) else np.column_stack([np.empty((len(data.y), 0)), *columns])
        yield name, X[data.own_rows], data.y[data.own_rows], data


def has_alarm(X, y, data):
    rows = data.first_training_rows
    is_appended = appended_rows(data.y[rows], list(data.feature_columns(with_texts=True)))
    return is_appended.any() or bool(SyntheticRows(X, y).oversampled_classes())


def false_alarms():
    lines = []
    for suite in ("keel", "keel-multi", "zenodo", "business"):
        alarms = {name: has_alarm(*rest) for name, *rest in tables(suite)}
        lines.append([suite, len(alarms), ", ".join(name for name in alarms if alarms[name]) or "none"])
    show("Real tables", ["Suite", "Sets at hand", "Alarms"], lines)


def auc(X, y):
    different = np.unique(X, axis=0, return_index=True)[1]
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    forest = ExtraTreesClassifier(25, random_state=0)
    return f"{cross_val_score(forest, X[different], y[different], cv=folds, scoring='roc_auc').mean():.2f}"


def outcome(X, y):
    search = SyntheticRows(X, y)
    classes = search.oversampled_classes()
    if not classes:
        return "missed"
    removal = search.removal(next(iter(classes)))
    kept = ~removal.is_synthetic
    return auc(X[kept], y[kept]) + ("" if removal.overlooked <= MOST_OVERLOOKED else ", still asks")


def catches():
    """imbalanced-learn cuts off the fractions in a data frame's columns of integers."""
    lines = []
    for name, X, y, _ in tables("business"):
        if X.shape[1] < 2:
            continue
        rows = np.random.default_rng(0).permutation(len(y))[:ROWS]
        table = pd.DataFrame(X[rows])
        table = table.fillna(table.median())
        whole = table.astype({column: int for column in table if (table[column] % 1 == 0).all()})
        exact, labels = SMOTE(random_state=0).fit_resample(table.to_numpy(), y[rows])
        cut = SMOTE(random_state=0).fit_resample(whole, y[rows])[0].to_numpy(float)
        outcomes = [outcome(each, labels) for each in (exact, exact.round(2), cut)]
        lines.append([name, X.shape[1], auc(table.to_numpy(), y[rows]), auc(exact, labels), *outcomes])
    header = ["Table", "Numbers", "Real rows", "Over-sampled", "Left out", "At 2 decimals", "With integers"]
    show("The AUC of a forest", header, lines)


def resampled():
    """What `imbal resample` makes of each table with SMOTE, without its mark."""
    lines = []
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        file = Path(folder, "rows.csv")
        for name, table in business.TABLES.items():
            options = DatasetSpec(path=table.file, **table.keys).as_written
            cells = business.read_table(table, Store.at(None), options).cells.to_pandas()
            cells.sample(ROWS // 2, random_state=0).to_csv(file, index=False)
            keys = {key: value for key, value in table.keys.items() if key not in ("sep", "format")} | {"header": 1}
            made = imbal.resample(file, **keys).drop(columns=NEW_ROW)
            lines.append([name])
            for rows in (made, made.sample(frac=1, random_state=0)):
                rows.to_csv(file, index=False)
                questions = imbal.describe(file, **keys).to_dict()["questions"]
                lines[-1].append("found" if any("synthetic_rows" in each["text"] for each in questions) else "missed")
    show("Resampled tables without their mark", ["Table", "In order", "Shuffled"], lines)


def speed():
    X, y = made_up(100_000, share=0.05)
    lines = []
    for name, table in (("As it is", (X, y)), ("Over-sampled", SMOTE().fit_resample(X[:52_600], y[:52_600]))):
        start = time.process_time()
        search = SyntheticRows(*table)
        classes = search.oversampled_classes()
        searched = time.process_time()
        for label in classes:
            search.removal(label)
        lines.append([name, f"{searched - start:.2f}", f"{time.process_time() - searched:.1f}"])
    show("CPU seconds for 100,000 made-up rows of 30 columns", ["Table", "To search", "To leave out"], lines)


if __name__ == "__main__":
    run_parts(false_alarms, catches, resampled, speed)
