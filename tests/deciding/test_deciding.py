import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, clouds, config, fitted, frame
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

import imbal
from imbal.arrays.scores import Scores
from imbal.deciding.calibration import calibrated, fit_calibrators
from imbal.deciding.thresholds import best_threshold

TRUTH = np.array([0, 0, 0, 1, 0, 1])
SCORES = np.array([0.0, 0.1, 0.2, 0.3, 0.35, 0.4])


@pytest.mark.parametrize(
    ("metric", "costs", "threshold"),
    [("gmean", None, 0.25), ("precision", None, 0.375), ("cost", [1, 20], 0.25), ("cost", [3, 1], 0.375)],
)
def test_the_best_threshold_by_hand(metric, costs, threshold):
    assert best_threshold(metric, TRUTH, SCORES, costs and np.array(costs)) == pytest.approx(threshold)


def test_a_threshold_that_flags_nearly_all_rows_is_noted():
    with pytest.warns(imbal.AdjustmentWarning, match="flags nearly all"):
        best_threshold("cost", np.array([1, 0, 1, 0, 0]), SCORES[:5], np.array([1, 50]))


@pytest.fixture
def votes_and_truth():
    rng = np.random.default_rng(0)
    votes = Scores.of(rng.random(20_000), "votes")
    return votes, 1 * (rng.random(20_000) < votes.values[:, 1] ** 3)


def test_the_sigmoid_equals_a_logistic_regression(votes_and_truth):
    votes, truth = votes_and_truth
    sigmoid = calibrated(votes, fit_calibrators("sigmoid", votes, truth))
    regression = LogisticRegression(C=1e9, tol=1e-9).fit(votes.values[:, 1:], truth)
    assert sigmoid.values == pytest.approx(regression.predict_proba(votes.values[:, 1:]), abs=2e-3)
    assert sigmoid.kind == "probabilities"


def test_the_isotonic_calibration_equals_scikit_learns(votes_and_truth):
    votes, truth = votes_and_truth
    isotonic = calibrated(votes, fit_calibrators("isotonic", votes, truth))
    assert isotonic.values[:, 1] == pytest.approx(IsotonicRegression().fit_transform(votes.values[:, 1], truth))


@pytest.mark.parametrize("calibration", ["sigmoid", "isotonic"])
@pytest.mark.parametrize("counts", [(950, 50), (700, 250, 50)])
def test_calibrated_votes_beat_the_constant_and_have_the_classes_shares(counts, calibration):
    fit = fitted({"use": "rusboost", "size": 10, "calibration": calibration}, *clouds(counts, gap=1))
    X, y = clouds(counts, gap=1, seed=1)
    values = fit.predictor.scores(X).values
    truth = np.eye(len(counts))[y]
    shares = np.array(counts) / 1000
    assert ((values - truth) ** 2).sum() < ((shares - truth) ** 2).sum()
    assert values.mean(axis=0) == pytest.approx(shares, abs=0.02)


def test_the_class_share_is_a_threshold():
    assert fitted({"use": "logistic", "threshold": "prior"}, *blobs()).details == {"threshold": 0.2}


def test_a_number_is_a_threshold():
    X, y = blobs(gap=0.5)
    scores = fitted({"use": "logistic", "threshold": 0.1}, X, y).predictor.scores(X)
    assert np.array_equal(scores.predicted, scores.values[:, 1] > 0.1)


@pytest.mark.parametrize("calibration", [None, "sigmoid", "isotonic"])
def test_the_class_shares_never_pick_a_class_that_the_training_rows_lack(calibration):
    X, y = clouds((60, 0, 30, 20), gap=9)
    entry = {"use": "logistic", "threshold": "prior", "calibration": calibration}
    assert np.array_equal(fitted(entry, X, y).predictor.scores(X).predicted, y)


def three_classes():
    X, y = clouds((300, 100, 40), gap=1)
    return pd.DataFrame(X).assign(label=np.array(["a", "b", "c"])[y])


def test_with_more_classes_costs_are_those_of_missing_each():
    methods = {"Plain": "logistic", "Cheap": {"use": "logistic", "threshold": {"metric": "cost"}}}
    results = imbal.run(config(methods, three_classes(), costs={"c": 20, "b": 3}))
    matrix = np.array(json.loads(pd.read_csv(results.folder / "scores.csv")["confusion"][0]))
    missed = matrix.sum(axis=1) - matrix.diagonal()
    assert results.scores["cost"][0] == pytest.approx(missed @ [1, 3, 20] / matrix.sum())
    costs = results.scores.groupby("method")["cost"].mean()
    assert costs["Cheap"] < 0.6 * costs["Plain"]


def test_a_floor_needs_two_classes():
    with pytest.raises(imbal.InputError, match="needs two classes"):
        imbal.run(config({"M": {"use": "logistic", "threshold": {"recall": 0.9}}}, three_classes()))


def test_more_classes_need_a_cost_for_each():
    with pytest.raises(imbal.InputError, match="cost of missing each class: a, b, c"):
        imbal.run(config(["logistic"], three_classes(), costs={"fn": 20}))


def test_a_new_rule_cost_or_calibration_refits_nothing(own_classes, tmp_path):
    spy = {"use": "own.Spy", "folder": str(tmp_path)}

    def fits_so_far(costs=None, **decision):
        imbal.run(config({"M": spy | decision}, frame(gap=0.7), costs=costs))
        return len(list(Path().glob("*-fit.npy")))

    assert fits_so_far() == 3
    assert fits_so_far(threshold=0.3) == 3
    assert fits_so_far(threshold="f1") == 12
    assert fits_so_far({"fn": 20, "fp": 1}, threshold="cost") == 12
    assert fits_so_far({"fn": 2, "fp": 1}, threshold="cost") == 12
    assert fits_so_far(threshold={"recall": 0.7}, calibration="sigmoid") == 12


def test_a_dearer_miss_catches_more():
    def run(cost_of_a_miss):
        methods = {"M": {"use": "logistic", "threshold": "cost"}}
        return imbal.run(config(methods, frame(gap=0.7), costs={"fn": cost_of_a_miss, "fp": 1})).scores

    dear = run(20)
    rows = dear[["tp", "fp", "fn", "tn"]].sum(axis=1)
    assert dear["cost"].tolist() == pytest.approx(((20 * dear["fn"] + dear["fp"]) / rows).tolist())
    assert dear["tp"].sum() > run(1)["tp"].sum()


@pytest.mark.parametrize("threshold", ["f1", {"precision": 0.6}, {"budget": 0.2}])
def test_a_run_and_a_fit_decide_alike(threshold):
    method = {"use": "rusboost", "size": 10, "threshold": threshold, "calibration": "sigmoid"}
    frame(negatives=400, positives=100, gap=1).round(1).to_csv("train.csv", index=False)
    frame(negatives=400, positives=100, gap=1, seed=1).to_csv("test.csv", index=False)
    run = imbal.run({"datasets": [{"path": "train.csv", "test": "test.csv"}], "methods": {"M": method}})
    seed_of_split = int(np.random.SeedSequence([0, 1, 1]).generate_state(1)[0] >> 1)
    model = imbal.fit("train.csv", method=method, seed=seed_of_split)
    flagged = (model.predict("test.csv") == "yes").sum()
    assert flagged == run.scores["tp"][0] + run.scores["fp"][0]
    assert flagged > 0


def test_a_cells_rows_are_the_files_own():
    table = frame()
    table.loc[:9, "label"] = None
    table.to_csv("t.csv", index=False)
    folder = imbal.run({"datasets": [{"path": "t.csv"}], "protocol": {"folds": 2}, "methods": ["logistic"]}).folder
    cells = [np.load(path) for path in (folder / "cells").glob("*.npz")]
    rows = np.concatenate([cell["rows"] for cell in cells])
    truth = np.concatenate([cell["truth"] for cell in cells])
    assert set(rows) == set(range(10, 100))
    assert np.array_equal(table["label"][rows] == "yes", truth)
