"""The tables and the report of more than two classes."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, recall_score

import imbal
from imbal.results.run import Run


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    y = np.repeat([0, 1, 2, 3], [50, 20, 10, 2])
    X = np.random.default_rng(0).normal(size=(len(y), 2)) + y[:, None]
    data = pd.DataFrame(X, columns=["x", "z"]).assign(label=np.array(["a", "<b>", "c", "d"])[y])
    methods = {"K": {"use": "knn", "sweep": {"k": [1, 5], "weights": ["uniform", "distance"]}}, "L": "logistic"}
    config = {"datasets": [{"data": data}], "protocol": {"use": "cv", "folds": 3}, "methods": methods, "metrics": "f1"}
    return imbal.run(config, out=tmp_path_factory.mktemp("results"), jobs=1).folder


def pooled(made):
    splits = Run.read(made).predictions("data", "L")
    return np.concatenate([split.truth for split in splits]), np.concatenate([split.predicted for split in splits])


def test_confusion_and_recall_by_class_are_scikit_learns(made, cli):
    words = ("table", made, "--method", "L", "--format")
    rows = csv.reader(io.StringIO(cli(*words, "csv", "--metric", "confusion", "--rows", "methods").stdout))
    assert [list(map(int, row[2:])) for row in rows if row[:1] == ["L"]] == confusion_matrix(*pooled(made)).tolist()
    [found] = json.loads(cli(*words, "json", "--metric", "class_recall").stdout)
    assert [record["mean"] for record in found["results"]] == pytest.approx(recall_score(*pooled(made), average=None))


def test_a_class_with_fewer_rows_than_folds_is_told_beside_the_tables(made, cli):
    for form in ("plain", "markdown", "latex"):
        assert "no row of 'd'" in cli("table", made, "--format", form).stdout
    assert "t-test" in cli("stats", made, "--format", "markdown").stdout


def test_the_report_has_each_class_and_a_heat_map_of_two_parameters(made, cli):
    cli("report", made, "-o", "page.html")
    html = Path("page.html").read_text()
    for text in ("Recall by class", "each class against the rest", "F1 by k and weights", "folds are pooled"):
        assert text in html
    assert "Not drawn" not in html
    assert "<b>" not in html
