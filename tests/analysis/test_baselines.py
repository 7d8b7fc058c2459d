"""Class weights, thresholds and calibration in a grid, and metrics whose best value lies between others."""

import json
import re

import numpy as np
import pytest
from helpers import config, frame
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.class_weight import compute_sample_weight

import imbal
from imbal.analysis.significance.differences import _gap_of_distances, _mean_over, _Uncertainty
from imbal.analysis.significance.statistics import corrected_standard_error
from imbal.config.methods import build_methods
from imbal.foreign.importing import Importer
from imbal.methods.fold import Fold

TREATMENTS = {
    "None": "none",
    "Weights": {"class_weight": "balanced"},
    "Threshold": {"threshold": "prior"},
    "RUS": "rus",
    "Recalibrated": {"sampler": "rus", "calibration": "sigmoid"},
}


def built(samplers, learners, tmp_path):
    methods, problems = build_methods({"grid": {"samplers": samplers, "learners": learners}}, Importer(tmp_path))
    return {method.label: method for method in methods}, problems


def test_a_decision_shares_the_fit_of_its_pair_and_overrides_the_learners(tmp_path):
    methods, _ = built(TREATMENTS, {"LR": {"use": "logistic", "threshold": "f1"}}, tmp_path)
    assert methods["Threshold + LR"].recipe == methods["None + LR"].recipe
    assert methods["Recalibrated + LR"].recipe == methods["RUS + LR"].recipe
    assert [method.decision.goal.rule for method in methods.values()] == ["metric", "metric", "prior", *["metric"] * 2]
    assert methods["Weights + LR"].recipe.class_weight == "balanced"


def test_class_weights_reach_a_learner_by_its_rows_or_its_votes(tmp_path):
    learners = {"NB": "naive-bayes", "Theirs": "sklearn.naive_bayes.GaussianNB", "kNN": "knn"}
    methods, _ = built({"W": {"class_weight": "balanced"}}, learners, tmp_path)
    y = np.array([0] * 80 + [1] * 20)
    X = np.random.default_rng(0).normal(y[:, None], size=(100, 2))
    found = [method.recipe.fit(Fold(X, y, is_scaled=True), 0).predictor.scores(X).values for method in methods.values()]
    bayes = GaussianNB().fit(X, y, compute_sample_weight("balanced", y)).predict_proba(X)
    votes = KNeighborsClassifier().fit(X, y).predict_proba(X) * [1, 4]
    assert np.allclose(found, [bayes, bayes, votes / votes.sum(axis=1, keepdims=True)])


@pytest.mark.parametrize(
    ("treatment", "learner", "place", "message"),
    [
        ({"class_weight": 3}, "sklearn.neighbors.KNeighborsClassifier", "learners", "takes no class weights"),
        ({"class_weight": 3}, {"use": "cart", "class_weight": 2}, "learners", "given twice"),
        ({"class_weight": "even"}, "cart", "samplers", "balanced"),
        ({"treshold": "f1"}, "cart", "samplers", "'threshold'"),
        ({"use": "smote", "calibration": "sigmoid"}, "cart", "samplers", "{sampler: smote, calibration: sigmoid}"),
    ],
)
def test_a_fault_in_a_treatment_is_told_once_at_its_place(tmp_path, treatment, learner, place, message):
    _, [problem] = built({"T": treatment}, {"L": learner}, tmp_path)
    assert problem.place[:2] == ("grid", place) and message in str(problem)


def test_the_intercept_nearest_to_0_and_the_slope_nearest_to_1_lead(cli):
    grid = {"samplers": TREATMENTS, "learners": {"LR": "logistic"}}
    methods = {"Timid": {"use": "logistic", "C": 0.001}, "Bold": "knn", "Flat": "constant"}
    imbal.run(config(methods, frame(negatives=1000, positives=200, gap=1), folds=6, grid=grid), jobs=1)

    asked = ["--metric", "calibration_intercept", "--by", "learner", "--baseline", "None", "--format", "json"]
    [tests] = json.loads(cli("stats", "results", *asked).stdout)
    worse = {gap["method"] for gap in tests["within"][0]["gaps"] if gap["p_holm"] < 0.05 and gap["difference"] > 0}
    assert worse == {"Weights + LR", "RUS + LR"}

    table = cli("table", "results", "--metric", "calibration_slope", "--format", "markdown").stdout
    rows = [line.split("|")[1:3] for line in table.splitlines() if re.match(r"\|.*\|[ *]*-?\d+\.\d", line)]
    slopes = {cell: float(cell.strip(" *").split()[0]) for _, cell in rows}
    assert min(slopes.values()) < 0.5 and max(slopes.values()) > 2
    assert [cell for cell in slopes if "**" in cell] == [min(slopes, key=lambda cell: abs(slopes[cell] - 1))]
    assert "is best at 1" in table and "No finite value" in table and "Lower is better" not in table


def test_a_calibration_slope_is_that_of_all_folds_together_and_the_auc_is_not(cli):
    rows = frame(negatives=270, positives=30, gap=1)
    results = imbal.run(config({"LR": "logistic"}, rows, folds=10, metrics=["auc", "calibration_slope"]), jobs=1)
    predictions = results.predictions("LR")
    refitted = LogisticRegression(C=np.inf, tol=1e-10).fit(logit(predictions[["score"]]), predictions["truth"])
    assert results.table("calibration_slope").iat[0, 0] == pytest.approx(refitted.coef_[0, 0], abs=1e-3)
    assert results.table("auc").iat[0, 0] == pytest.approx(results.scores["auc"].mean())
    assert "Pooled over each repeat's folds: Calibration slope." in " ".join(cli("table", "results").stdout.split())


@pytest.mark.parametrize("means", [(0, 0), (0.1, -0.1), (1, 1), (1, -1)])
def test_equal_distances_from_the_ideal_are_seldom_told_apart_though_the_folds_move_both_alike(means):
    rng = np.random.default_rng(0)

    def mean_of(values):
        return _Uncertainty(values.mean(), corrected_standard_error(values, overlap=0), None)

    told_apart = 0
    for _ in range(100):
        a, b = np.array(means)[:, None] + rng.normal(size=10) + rng.normal(0, 0.05, (2, 10))
        told_apart += _mean_over([_gap_of_distances(mean_of(a - b), mean_of(a + b))]).p < 0.05
    assert told_apart <= 10
