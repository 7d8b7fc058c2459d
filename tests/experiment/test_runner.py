"""Runs from Python: what is computed, and from which rows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, config, frame
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbal

RANDOM_METHODS = {"A": "rus-multiple", "B": {"use": "arirf", "size": 10}, "C": {"sampler": "smote", "learner": "cart"}}


def test_scores_per_fold_equal_plain_scikit_learns():
    table = frame(gap=0.6)
    protocol = {"use": "cv", "folds": 5, "repeats": 2}
    results = imbal.run(config({"LR": "logistic"}, table, seed=3, protocol=protocol))
    names = {"accuracy": "accuracy", "f1": "f1", "auc": "roc_auc", "auprc": "average_precision"}
    cv = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=3)
    model = make_pipeline(StandardScaler(), LogisticRegression())
    theirs = cross_validate(model, table.iloc[:, :4], table["label"] == "yes", cv=cv, scoring=names)
    for name in names:
        assert results.scores[name].to_numpy() == pytest.approx(theirs[f"test_{name}"])
    assert results.tables["auc"].loc["LR", "data"] == pytest.approx(theirs["test_auc"].mean())


def test_over_sampling_noise_scores_as_chance():
    noise = [{"name": f"n{s}", "data": frame(negatives=180, features=1, gap=0, seed=s)} for s in range(20)]
    results = imbal.run(config({"M": {"sampler": "ros", "learner": "cart"}}, folds=10, datasets=noise))
    assert results.scores["auc"].mean() == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    "method",
    [
        {"sampler": "ros"},
        {"sampler": "rus", "ensemble": {"use": "boosting", "size": 2}},
        {"threshold": "f1", "calibration": "sigmoid"},
        {"sampler": "rus", "tune": {"grid": {"sampler.ratio": [0.5, 1]}}},
    ],
)
def test_no_test_row_reaches_a_fit(own_classes, tmp_path, method):
    table = frame()
    spy = {"use": "own.Spy", "folder": str(tmp_path)}
    imbal.run(config({"M": method | {"learner": spy}}, table, protocol="holdout"))
    [key] = pd.read_csv("results/experiment/timings.csv", dtype=str)["key"]
    rows = np.load(f"results/experiment/cells/{key}.npz")["rows"]
    fitted = {tuple(row) for path in tmp_path.glob("*-fit.npy") for row in np.load(path)}
    assert len(fitted) > 25
    assert not fitted & set(map(tuple, table.iloc[rows, :4].to_numpy()))


def test_test_documents_reach_no_vocabulary_selector_or_calibration():
    """If they did, rewriting half of them would change the scores of the other half."""
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(30, size=12) + 8 * (i % 3 == 0)) for i in range(240)]
    table = pd.DataFrame({"text": texts, "label": ["a", "b", "b"] * 80})
    table[120:].to_csv("source.csv", index=False)
    svm = {"use": "linear-svm", "calibration": "sigmoid"}
    methods = {"A": "a-ttb", "B": svm | {"train_on": "selected", "selector": svm}, "C": "mixed-ensemble"}
    datasets = [{"path": "target.csv", "source": "source.csv", "text": "text"}]

    def cells_in(out):
        table[:120].to_csv("target.csv", index=False)
        folder = imbal.run({"datasets": datasets, "methods": methods}, out=out).folder
        return [np.load(folder / f"cells/{key}.npz") for key in pd.read_csv(folder / "timings.csv", dtype=str)["key"]]

    before = cells_in("before")
    table.loc[before[0]["rows"][::2], "text"] = "quite other words w1 w1 w40"
    for old, new in zip(before, cells_in("after"), strict=True):
        assert np.array_equal(old["scores"][1::2], new["scores"][1::2])
        assert not np.array_equal(old["scores"][::2], new["scores"][::2])


def test_transfer_records_the_source_and_noise_rows_kept(cli):
    for name, seed in (("target", 0), ("source", 1), ("noise", 2)):
        frame(gap=5, seed=seed).to_csv(f"{name}.csv", index=False)
    entry = {"path": "target.csv", "source": "source.csv", "noise": "noise.csv"}
    protocol = {"use": "transfer", "labelled": 0.5, "noise": 0.8}
    scores = imbal.run(config({"A": "a-ttb"}, datasets=[entry], protocol=protocol)).scores
    details = json.loads(scores["details"][0])
    assert (details["source_rows"], details["source_kept"], details["noise_rows"]) == (100, 100, 80)
    assert 25 < details["noise_kept"] < 55
    assert scores[["tp", "fp", "fn", "tn"]].to_numpy().sum() == 50
    records = json.loads(cli("table", "results", "--metric", "kept", "--format", "json").stdout)[0]["results"]
    assert {record["metric"]: record["mean"] for record in records}["noise_kept"] == details["noise_kept"]


def test_the_rare_class_is_positive():
    table = frame(negatives=90, positives=10).replace({"no": "1", "yes": "2"})
    results = imbal.run(config({"Always 1": "constant"}, table))
    assert (results.scores[["f1", "gmean"]] == 0).all(axis=None)
    assert json.loads((results.folder / "run.json").read_text())["datasets"][0]["positive"] == "2"


def test_adjustments_and_chosen_values_are_recorded_per_fold():
    table = frame(negatives=30, positives=6)
    table.iloc[0, 0] = np.nan  # which must be imputed before the neighbours are searched
    method = {"sampler": "smote", "learner": "cart", "threshold": "f1", "tune": {"grid": {"learner.max_depth": [1, 2]}}}
    scores = imbal.run(config({"M": method}, table)).scores
    assert scores["note"].str.contains("k lowered from 5 to 3").all()
    assert all({"tuned", "threshold", "features"} <= json.loads(text).keys() for text in scores["details"])


def test_scores_do_not_depend_on_jobs_order_labels_or_neighbours(own_classes):
    one = imbal.run(config(RANDOM_METHODS), out="one", jobs=1)
    two = imbal.run(config(RANDOM_METHODS), out="two", jobs=2)
    assert (one.folder / "scores.csv").read_bytes() == (two.folder / "scores.csv").read_bytes()
    others = {"Vandal": "own.Vandal", "Renamed": RANDOM_METHODS["C"], "A": RANDOM_METHODS["A"]}
    other = imbal.run(config(others), jobs=1).scores.set_index("method")
    for old, new in (("C", "Renamed"), ("A", "A")):
        assert one.scores.set_index("method").loc[old].to_numpy().tolist() == other.loc[new].to_numpy().tolist()
    assert not imbal.run(config(RANDOM_METHODS, seed=1)).scores.equals(one.scores)


def test_a_grid_may_be_made_with_numpy():
    scores = imbal.run(config({"M": {"use": "knn", "tune": {"grid": {"k": np.arange(3, 4)}}}})).scores
    assert json.loads(scores["details"][0])["tuned"] == {"k": 3}


def test_the_clusters_of_votes_can_be_turned_round():
    table = pd.DataFrame({"a": [1, 2, 2] * 5, "b": [2, 2, 0] * 5, "label": ["spam", "ok", "ok"] * 5})
    method = {"use": "matching-clustering", "clusters": ["positive", "negative"]}
    assert imbal.run(config({"M": method}, table, protocol="whole")).scores["accuracy"].tolist() == [1]


@pytest.mark.parametrize(("how", "reason"), [("raise", "cursed"), ("die", "SIGKILL"), ("hang", "time limit of 2 s")])
def test_a_cell_that_raises_dies_or_hangs_fails_alone(own_classes, how, reason):
    table = frame()
    table.iloc[0, 0] = 999
    results = imbal.run(config({"Bad": {"use": "own.Faulty", "how": how}, "Good": "cart"}, table), jobs=2, timeout=2)
    [failed] = results.scores.query("status == 'failed'").itertuples()
    assert failed.method == "Bad"
    assert reason in failed.note
    assert results.table("auc")["data"].isna().tolist() == [True, False]


def test_rows_repeated_across_folds_are_counted(caplog):
    X, y = blobs()
    X[np.flatnonzero(y)] = 1
    imbal.run(config(["constant"], pd.DataFrame(X).assign(label=y), protocol={"folds": 3, "copies": "split"}))
    assert "20 of 100 test rows repeat a row of their training fold" in caplog.text


def test_matching_clustering_gives_the_reference_counts(data_dir):
    scores = imbal.run(
        {"datasets": ["webspam-uk2007-votes"], "methods": ["matching-clustering"]}, data_dir=data_dir
    ).scores
    assert scores[["tp", "fn", "tn", "fp"]].to_numpy().tolist() == [[5597, 112, 344, 0]]


def test_a_warning_that_several_data_sets_have_is_given_once(cli):
    for name, copied in [("a", 5), ("b", 8), ("c", 9)]:
        rows = frame()
        pd.concat([rows, rows[:copied]]).to_csv(f"{name}.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: '*.csv'}]\nprotocol: {folds: 2}\nmethods: [cart]")
    said = " ".join(cli("run", "c.yaml", "--dry-run").stderr.split())
    assert said.count("copies of each other") == 1
    assert "a: 10 rows are copies" in said and "Likewise in b, c." in said
