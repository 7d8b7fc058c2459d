import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, clouds, config, fitted, frame
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

import imbal
from imbal.deciding.calibration import calibrated, fit_maps
from imbal.deciding.thresholds import Goal, best_threshold
from imbal.scores import Scores

TRUTH, SCORES = np.array([0, 0, 0, 1, 0, 1]), np.array([0.0, 0.1, 0.2, 0.3, 0.35, 0.4])


@pytest.mark.parametrize(
    ("goal", "costs", "threshold"),
    [
        (Goal("metric", "gmean"), None, 0.25),
        (Goal("metric", "precision"), None, 0.375),
        (Goal("metric", "cost"), [1, 20], 0.25),
        (Goal("metric", "cost"), [3, 1], 0.375),
        (Goal("precision", level=0.6), None, 0.25),
        (Goal("precision", level=0.9), None, 0.375),
        (Goal("recall", level=0.5), None, 0.375),
        (Goal("recall", level=0.9), None, 0.25),
        (Goal("budget", level=0.4), None, 0.325),
    ],
)
def test_each_rule_by_hand(goal, costs, threshold):
    assert best_threshold(goal, TRUTH, SCORES, costs and np.array(costs)) == pytest.approx(threshold)


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        (Goal("precision", level=0.9), "precision 0.9 is out of reach.*0.40"),
        (Goal("budget", level=0.01), "out of reach"),
        (Goal("recall", level=1), "flags nearly all"),
    ],
)
def test_a_goal_out_of_reach_and_an_extreme_threshold_are_said(goal, said):
    with pytest.warns(imbal.AdjustmentWarning) as caught:
        best_threshold(goal, np.array([1, 0, 1, 0, 0]), SCORES[:5])
    assert any(pd.Series([str(warning.message)]).str.contains(said)[0] for warning in caught)


def test_calibrations_equal_scikit_learns():
    rng = np.random.default_rng(0)
    votes = Scores.of(rng.random(20_000), "votes")
    truth = 1 * (rng.random(20_000) < votes.values[:, 1] ** 3)
    sigmoid, isotonic = (calibrated(votes, fit_maps(name, votes, truth)) for name in ("sigmoid", "isotonic"))
    platt = LogisticRegression(C=1e9, tol=1e-9).fit(votes.values[:, 1:], truth).predict_proba(votes.values[:, 1:])
    assert sigmoid.values == pytest.approx(platt, abs=2e-3) and sigmoid.kind == "probabilities"
    assert isotonic.values[:, 1] == pytest.approx(IsotonicRegression().fit_transform(votes.values[:, 1], truth))


@pytest.mark.parametrize("calibration", ["sigmoid", "isotonic"])
@pytest.mark.parametrize("counts", [(950, 50), (700, 250, 50)])
def test_calibrated_votes_beat_the_constant_and_have_the_classes_shares(counts, calibration):
    (X, y), entry = clouds(counts, gap=1, seed=1), {"use": "rusboost", "size": 10, "calibration": calibration}
    values = fitted(entry, *clouds(counts, gap=1)).predictor.scores(X).values
    truth, shares = np.eye(len(counts))[y], np.array(counts) / 1000
    assert ((values - truth) ** 2).sum() < ((shares - truth) ** 2).sum()
    assert values.mean(axis=0) == pytest.approx(shares, abs=0.02)


def test_the_class_share_and_a_number_are_thresholds():
    assert fitted({"use": "logistic", "threshold": "prior"}, *blobs()).details == {"threshold": 0.2}
    X, y = blobs(gap=0.5)
    scores = fitted({"use": "logistic", "threshold": 0.1}, X, y).predictor.scores(X)
    assert np.array_equal(scores.predicted, scores.values[:, 1] > 0.1)


@pytest.mark.parametrize("calibration", [None, "sigmoid", "isotonic"])
def test_the_class_shares_never_pick_a_class_that_the_training_rows_lack(calibration):
    X, y = clouds((60, 0, 30, 20), gap=9)
    entry = {"use": "logistic", "threshold": "prior", "calibration": calibration}
    assert np.array_equal(fitted(entry, X, y).predictor.scores(X).predicted, y)


def test_with_more_classes_costs_are_those_of_missing_each():
    X, y = clouds((300, 100, 40), gap=1)
    table = pd.DataFrame(X).assign(label=np.array(["a", "b", "c"])[y])
    methods = {"Plain": "logistic", "Cheap": {"use": "logistic", "threshold": {"metric": "cost"}}}
    scores = imbal.run(config(methods, table, costs={"c": 20, "b": 3})).scores
    plain, cheap = scores.groupby("method", sort=False)["cost"].mean()
    matrix = np.array(json.loads(pd.read_csv("results/experiment/scores.csv")["confusion"][0]))
    assert scores["cost"][0] == pytest.approx((matrix.sum(axis=1) - matrix.diagonal()) @ [1, 3, 20] / matrix.sum())
    assert cheap < 0.6 * plain
    with pytest.raises(imbal.InputError, match="needs two classes"):
        imbal.run(config({"M": {"use": "logistic", "threshold": {"recall": 0.9}}}, table))
    with pytest.raises(imbal.InputError, match="cost of missing each class: a, b, c"):
        imbal.run(config(methods, table, costs={"fn": 20}))


def test_a_new_rule_cost_or_calibration_refits_nothing(own_classes, tmp_path):
    spy = {"use": "own.Spy", "folder": str(tmp_path)}

    def run(costs=None, **decision):
        scores = imbal.run(config({"M": spy | decision}, frame(gap=0.7), costs=costs, metrics=["brier"])).scores
        return len(list(Path().glob("*-fit.npy"))), scores

    assert [run()[0], run(threshold=0.3)[0], run(threshold="f1")[0]] == [3, 3, 12]
    (fits, dear), (_, cheap) = (run({"fn": fn, "fp": 1}, threshold={"metric": "cost"}) for fn in (20, 1))
    assert fits == 12 and dear["tp"].sum() > cheap["tp"].sum() and dear["brier"].isna().all()
    assert dear["cost"].tolist() == pytest.approx(
        ((20 * dear["fn"] + dear["fp"]) / dear[["tp", "fp", "fn", "tn"]].sum(axis=1)).tolist()
    )
    fits, sure = run(threshold={"recall": 0.9}, calibration="sigmoid")
    assert fits == 12 and sure["brier"].between(0.05, 0.2).all()


def test_a_run_and_a_fit_decide_alike():
    table, method = frame(gap=0.7), {"use": "logistic", "threshold": {"precision": 0.6}, "calibration": "sigmoid"}
    table.to_csv("t.csv", index=False)
    run = imbal.run({"datasets": [{"path": "t.csv", "test": "t.csv"}], "methods": {"M": method}})
    seed = int(np.random.SeedSequence([0, 1, 1]).generate_state(1)[0] >> 1)
    flagged = (imbal.fit(table, method=method, seed=seed).predict(table) == "yes").sum()
    assert flagged == run.scores["tp"][0] + run.scores["fp"][0] > 0
