"""Learning curves, diversity, published tables, rows for a script, and cells from another machine."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, config, fitted, frame
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score, roc_auc_score

import imbal
from imbal.experiment.training.conditions import at_share
from imbal.experiment.training.diversity import pairs_of
from imbal.predictors.members import members_of


def test_a_train_share_keeps_that_share_of_each_class_and_the_rows_of_a_smaller_one():
    y = np.repeat([0, 1], [200, 40])
    tenth, half = (at_share(y, np.arange(240), share, np.random.default_rng(0)) for share in (0.1, 0.5))
    assert np.bincount(y[tenth]).tolist() == [20, 4]
    assert np.bincount(y[half]).tolist() == [100, 20]
    assert set(tenth) < set(half)


def test_a_train_share_keeps_units_whole():
    units = np.arange(240) // 4
    kept = at_share(np.repeat([0, 1], [200, 40]), units, 0.5, np.random.default_rng(0))
    assert set(np.bincount(units[kept])) == {0, 4}


def test_the_whole_share_is_the_plain_run():
    curve = imbal.run(config(["logistic"], conditions={"train_share": [0.3, 1]}), jobs=1).scores
    plain = imbal.run(config(["logistic"]), jobs=1).scores
    assert curve[curve["train_share"].astype(float) == 1]["auc"].tolist() == plain["auc"].tolist()


def test_kappa_and_q_are_those_of_each_pair_of_members():
    X, y = blobs(gap=0.8)
    new_X, new_y = blobs(gap=0.8, seed=1)
    members = members_of(fitted({"use": "random-forest", "size": 4}, X, y).predictor)
    found = pairs_of(members, new_X, new_y, 2)
    said = [member.scores(new_X).predicted for member in members]
    assert found.kappa == pytest.approx([cohen_kappa_score(*pair) for pair in combinations(said, 2)])
    (wrong, second), (first, right) = pd.crosstab(said[0] == new_y, said[1] == new_y).to_numpy()
    assert found.q[0] == pytest.approx((right * wrong - first * second) / (right * wrong + first * second))


def test_diversity_is_a_metric_of_ensembles_and_gets_its_diagram(cli):
    methods = {"Forest": {"use": "random-forest", "size": 5}, "Alone": "logistic"}
    results = imbal.run(config(methods, metrics=["auc", "pairwise_kappa", "q_statistic"]), jobs=1)
    assert results.table("pairwise_kappa")["data"].notna().tolist() == [True, False]
    cli("report", results.folder)
    assert list(results.folder.rglob("kappa-error-*.pdf"))


def published():
    rng = np.random.default_rng(0)
    scores = (rng.uniform(0.6, 0.8, (12, 1)) + rng.normal([0.05, 0, 0], 0.02, (12, 3))).round(4)
    return pd.DataFrame(scores, [f"set {letter}" for letter in "abcdefghijkl"], ["New", "Old", "Older"])


def test_a_published_table_gets_scipys_tests(cli):
    table = published()
    table.to_csv("t.csv")
    printed = cli("stats", "t.csv", "--baseline", "New", "--format", "json").stdout
    numbers = []
    json.loads(printed, parse_float=lambda text: numbers.append(float(text)))
    assert pytest.approx(stats.wilcoxon(table["New"], table["Old"], zero_method="zsplit").pvalue) in numbers


def test_spreads_marks_and_a_row_of_means_change_nothing(cli):
    published().to_csv("t.csv")
    plain = cli("stats", "t.csv").stdout
    decorated = published().map(lambda score: f"{score} ± 0.01*")
    decorated.loc["Average"] = "0.7"
    decorated.to_csv("t.csv")
    assert cli("stats", "t.csv").stdout == plain


def test_a_word_among_the_scores_is_named(cli):
    published().astype(object).replace(published().iloc[2, 1], "timeout").to_csv("t.csv")
    assert "'timeout' of Old on set c is no score" in cli("stats", "t.csv", code=2).stderr


def test_a_script_gets_the_splits_of_a_run():
    data = imbal.dataset(frame(gap=0.5), protocol={"folds": 3}, scale="standard")
    own = [
        roc_auc_score(y_test, LogisticRegression().fit(X, y).decision_function(X_test))
        for X, y, X_test, y_test in data.folds()
    ]
    run = imbal.run(config(["logistic"], frame(gap=0.5), scale="standard"), jobs=1)
    assert own == pytest.approx(run.scores["auc"].tolist())


def test_keels_folds_index_each_row_once(data_dir):
    data = imbal.dataset("keel/ecoli1", data_dir=data_dir)
    assert len(data.y) == 336
    assert sorted(np.concatenate([test for _, test in data.splits])) == list(range(336))


def test_cells_of_another_machine_are_merged_and_not_computed_again(cli):
    frame().to_csv("t.csv", index=False)
    start = "datasets: [{path: t.csv}]\nprotocol: {folds: 2}\n"
    Path("part.yaml").write_text(f"{start}methods: [cart]")
    Path("c.yaml").write_text(f"{start}methods: [cart, logistic]")
    cli("run", "part.yaml", "--out", "there", "-j", 1)
    assert "2 cells to run, 2 done before" in cli("run", "c.yaml", "--merge", "there/part", "-j", 1).stderr
    cli("run", "c.yaml", "--out", "alone", "-j", 1)
    assert Path("results/c/scores.csv").read_bytes() == Path("alone/c/scores.csv").read_bytes()
