"""A repeat's folds are scored together, by default where there are more than two classes."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import clouds, config, frame
from imblearn.metrics import geometric_mean_score
from sklearn.metrics import f1_score, log_loss, roc_auc_score

import imbal
from imbal.analysis.significance.differences import difference
from imbal.analysis.summaries.summary import Summary
from imbal.results.pooling import gmean_upper_bound
from imbal.results.run import Run

METHODS = {"L": "logistic", "K": "knn"}
BY_LIBRARY = {
    "gmean": lambda truth, scores: geometric_mean_score(truth, scores.argmax(axis=1)),
    "macro_f1": lambda truth, scores: f1_score(truth, scores.argmax(axis=1), average="macro"),
    "auc": lambda truth, scores: roc_auc_score(truth, scores, multi_class="ovo"),
    "log_loss": log_loss,
}


def three_classes():
    X, y = clouds((60, 30, 10), gap=1.5)
    return pd.DataFrame(X).assign(label=np.array(["a", "b", "c"])[y])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    protocol = {"use": "cv", "folds": 5, "repeats": 2}
    settings = config(METHODS, three_classes(), protocol=protocol, conditions={"label_noise": [0, 0.1]})
    return imbal.run(settings, out=tmp_path_factory.mktemp("results"), jobs=1).folder


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "copy")


def as_of_release_0_2(folder):
    record = json.loads((folder / "run.json").read_text())
    record["format_version"] = 2
    del record["pooled"]
    del record["datasets"][0]["average"]
    (folder / "run.json").write_text(json.dumps(record))


def by_library(folder, metric):
    """The score of each repeat of L with label noise."""
    splits = Run.read(folder).where({"label_noise": "0.1"}).predictions("data", "L")
    scores = []
    for repeat in (splits[:5], splits[5:]):
        truth = np.concatenate([split.truth for split in repeat])
        scores.append(BY_LIBRARY[metric](truth, np.concatenate([split.scores for split in repeat])))
    return scores


def shown(cli, folder, metric):
    [found] = json.loads(cli("table", folder, "--metric", metric, "--method", "L", "--format", "json").stdout)
    return found["results"][-1]


@pytest.mark.parametrize("metric", BY_LIBRARY)
def test_a_score_is_the_mean_over_the_pooled_repeats(made, cli, metric):
    expected = by_library(made, metric)
    record = shown(cli, made, metric)
    assert record["mean"] == pytest.approx(np.mean(expected))
    assert record["sd"] == pytest.approx(np.std(expected, ddof=1))
    assert record["average"] == "pooled"


def test_two_files_are_enough_for_pooled_tables_and_tests(made, folder, cli):
    shutil.rmtree(folder / "cells")
    for command in ("table", "stats"):
        assert cli(command, folder, "--format", "json").stdout == cli(command, made, "--format", "json").stdout


def test_an_earlier_folder_is_pooled_from_its_predictions(made, folder, cli):
    as_of_release_0_2(folder)
    assert shown(cli, folder, "auc")["mean"] == pytest.approx(np.mean(by_library(made, "auc")))


def test_an_earlier_folder_without_predictions_pools_its_counts_and_names_the_rest(made, folder, cli):
    as_of_release_0_2(folder)
    shutil.rmtree(folder / "cells")
    assert shown(cli, folder, "gmean")["mean"] == pytest.approx(np.mean(by_library(made, "gmean")))
    assert shown(cli, folder, "auc")["average"] == "folds"
    assert "too little to pool it: AUC." in " ".join(cli("table", folder).stdout.split())


@pytest.mark.parametrize("form", ["plain", "markdown", "latex", "csv"])
def test_every_format_says_that_it_pooled(made, cli, form):
    assert "pooled" in cli("table", made, "--format", form).stdout


def test_the_test_of_pooled_accuracy_is_that_of_equal_folds(made, folder):
    record = json.loads((folder / "run.json").read_text())
    record["datasets"][0]["average"] = "folds"
    (folder / "run.json").write_text(json.dumps(record))
    pooled = difference(Summary.of(Run.read(made), "accuracy"), ["data"], "L", "K")
    by_folds = difference(Summary.of(Run.read(folder), "accuracy"), ["data"], "L", "K")
    assert pooled == pytest.approx(by_folds)


def test_average_folds_gives_the_mean_of_the_folds():
    results = imbal.run(config(["logistic"], three_classes(), average="folds"))
    means = results.table("gmean")
    assert means.iloc[0, 0] == pytest.approx(results.scores["gmean"].mean())
    assert means.attrs["average"] == {"data": "folds"}


def test_two_classes_are_pooled_only_on_request():
    by_default = imbal.run(config(["logistic"], frame(gap=0.7)), out="default")
    pooled = imbal.run(config(["logistic"], frame(gap=0.7), average="pooled"), out="pooled")
    tp, fp, fn = pooled.scores[["tp", "fp", "fn"]].sum()
    assert pooled.table("f1").iloc[0, 0] == pytest.approx(2 * tp / (2 * tp + fp + fn))
    assert by_default.table("f1").iloc[0, 0] == pytest.approx(by_default.scores["f1"].mean())
    assert (pooled.folder / "scores.csv").read_bytes() == (by_default.folder / "scores.csv").read_bytes()


def test_a_gmean_of_zero_may_hide_three_hits():
    assert gmean_upper_bound(np.array([[[8, 2], [12, 0]]])) == pytest.approx((0.8 * 3 / 12) ** 0.5)
    assert gmean_upper_bound(np.array([[[8, 2], [11, 1]]])) == 0
