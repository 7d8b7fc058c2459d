"""`--reasons` beside the shap package, and its time: python reasons.py [PART]...

The part `times` uses only the command line. To time another release, run it with that release on PYTHONPATH.
"""

import logging
import tempfile
import warnings
from functools import cache
from pathlib import Path

import lightgbm
import numpy as np
from click.testing import CliRunner
from common import cpu_seconds, run_parts, show
from raw_tables import read_table
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

import imbal
from imbal.cli import main
from imbal.datasets.file_options import FileOptions
from imbal.datasets.new_rows import all_cells, rows_in
from imbal.features.tabular import columns_of
from imbal.methods.catalogue import METHODS

TABLES = ("hmeq", "kick")
FOREIGN = "lightgbm.LGBMClassifier"
TRIED = ("blend", "gradient-boosting", "random-forest", "additive", "logistic", FOREIGN)
MOST_TRAINED = 8000
ROWS_TIMED = 4000
ROWS_EXPLAINED = 25
SAMPLES_PER_COLUMN = 250  # of shap's, for each row


@cache
def table_and_rows(name):
    table = read_table(f"business/{name}")
    order = np.random.default_rng(0).permutation(len(table.frame))
    trained = min(MOST_TRAINED, len(order) * 2 // 3)
    return table, order[:trained], order[trained:]


@cache
def model_of(name, method):
    table, train, _ = table_and_rows(name)
    return imbal.fit(table.frame.iloc[train], method=method, jobs=1, **table.keys)


def cases():
    return [(name, method) for name in TABLES for method in TRIED if method in (*METHODS, FOREIGN)]


def by_shap(model, frame, train, new, link):
    """Sample interventional Shapley values against the real training rows. shap sees each cell as its row's number."""
    import shap

    fitted = model._fitted
    columns = columns_of(rows_in(all_cells(frame, fitted.schema, FileOptions()), fitted.schema, FileOptions()).X)

    def output(row_numbers):
        mixed = [column[rows] for column, rows in zip(columns, row_numbers.astype(int).T, strict=True)]
        return link(fitted.scores(mixed).values[:, 1])

    def as_cells(rows):
        return rows[:, None].repeat(len(columns), axis=1).astype(float)

    np.random.seed(0)
    explainer = shap.SamplingExplainer(output, as_cells(train))
    return explainer.shap_values(as_cells(new), nsamples=SAMPLES_PER_COLUMN * len(columns), silent=True)


def agreement():
    """A forest's effects are Shapley values of its share of votes, rescaled, so they are compared on that scale."""
    rows = []
    for name, method in cases():
        table, train, new = table_and_rows(name)
        model = model_of(name, method)
        new = new[:ROWS_EXPLAINED]
        reasons = model.reasons(table.frame.iloc[new])
        found = reasons.filter(like="effect_").to_numpy()
        is_forest = method == "random-forest"
        if is_forest:
            found = found * ((reasons["score"] - expit(reasons["baseline"])).to_numpy() / found.sum(axis=1))[:, None]
        expected = by_shap(model, table.frame, train, new, np.asarray if is_forest else logit)
        correlation = np.corrcoef(found.ravel(), expected.ravel())[0, 1]
        same_first = np.mean(np.abs(found).argmax(axis=1) == np.abs(expected).argmax(axis=1))
        rows.append([name, method, f"{correlation:.3f}", f"{same_first:.0%}"])
    show("Effects beside shap's", ["Table", "Method", "Correlation", "Same largest effect"], rows)


def times():
    """The lesser of two runs, in this process, with the reading of the model and of the file."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        model, file = Path(folder, "m"), Path(folder, "new.csv")

        def predict(count):
            words = ["predict", str(model), str(file), "--pickle", "--reasons", count]
            assert CliRunner().invoke(main, words).exit_code == 0

        for name, method in cases():
            table, _, new = table_and_rows(name)
            model_of(name, method).save(model)
            table.frame.iloc[np.resize(new, ROWS_TIMED)].to_csv(file, index=False)
            seconds = [min(cpu_seconds(predict, count) for _ in range(2)) for count in "03"]
            rows.append([name, method, *(f"{each:.2f}" for each in seconds)])
    show(f"CPU seconds to predict {ROWS_TIMED:,} rows", ["Table", "Method", "No reasons", "3 reasons"], rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    lightgbm.register_logger(logging.getLogger())
    with threadpool_limits(1):
        run_parts(agreement, times)
