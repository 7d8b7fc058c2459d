"""Floors and budgets, judged on new rows or by a known truth."""

import json

import numpy as np
import pytest
from helpers import blobs, config, fitted, frame
from scipy.stats import binomtest, norm

import imbal
from imbal.arrays.scores import Scores
from imbal.deciding.decision import Decision, HeldOut
from imbal.deciding.goal import Goal
from imbal.deciding.limits import ScoredRows, threshold_within
from imbal.deciding.score_histogram import ScoreHistogram
from imbal.errors import GoalNotKept

PRECISION = Goal("precision", level=0.5)
RECALL = Goal("recall", level=0.8)
BUDGET = Goal("budget", level=0.1)
SHARE = 0.1
GAP = 2


def scored(rng, rows, shift=0.0):
    """Labels, and scores whose normal quantile is GAP higher for a positive row."""
    truth = 1 * (rng.random(rows) < SHARE)
    return truth, norm.cdf(rng.normal(size=rows) + GAP * truth + shift)


def true_figures(threshold, spread=1.0):
    recall = norm.sf(norm.ppf(threshold), GAP, spread)
    flagged = SHARE * recall + (1 - SHARE) * norm.sf(norm.ppf(threshold), 0, spread)
    return {"precision": SHARE * recall / flagged, "recall": recall, "budget": flagged}


def is_kept(goal, figures):
    return figures["budget"] <= goal.level if goal.rule == "budget" else figures[goal.rule] >= goal.level


@pytest.mark.parametrize("goal", [PRECISION, RECALL, BUDGET], ids=lambda goal: goal.rule)
def test_a_limit_holds_in_nine_of_ten_trials_and_gives_little_away(goal):
    rng = np.random.default_rng(0)
    trials = [true_figures(threshold_within(goal, ScoredRows(*scored(rng, 3000)))) for _ in range(100)]
    assert np.mean([is_kept(goal, figures) for figures in trials]) >= 0.9
    assert np.mean([figures[goal.rule] for figures in trials]) == pytest.approx(goal.level, rel=0.15)


def test_the_floor_on_recall_is_the_exact_binomial_bound():
    truth, scores = scored(np.random.default_rng(0), 1000)
    positives = truth.sum()
    caught = np.sum(scores[truth == 1] > threshold_within(RECALL, ScoredRows(truth, scores)))
    assert binomtest(caught, positives, 0.8, "greater").pvalue <= 0.05
    assert binomtest(caught - 1, positives, 0.8, "greater").pvalue > 0.05


@pytest.mark.parametrize("goal", [PRECISION, RECALL, BUDGET], ids=lambda goal: goal.rule)
def test_copies_of_the_rows_are_no_more_evidence(goal):
    truth, scores = scored(np.random.default_rng(0), 3000)
    rows = np.arange(3000).repeat(10)
    once = true_figures(threshold_within(goal, ScoredRows(truth, scores)))
    copied = true_figures(threshold_within(goal, ScoredRows(truth[rows], scores[rows], units=rows)))
    assert copied[goal.rule] == pytest.approx(once[goal.rule], rel=0.01)


@pytest.mark.parametrize("tie", ["units", "times"])
def test_a_budget_holds_when_groups_or_periods_differ(tie):
    rng = np.random.default_rng(0)
    blocks = np.arange(20).repeat(100)
    kept = []
    for _ in range(100):
        truth, scores = scored(rng, 2000, shift=0.5 * rng.normal(size=20)[blocks])
        threshold = threshold_within(BUDGET, ScoredRows(truth, scores, **{tie: blocks}))
        kept.append(is_kept(BUDGET, true_figures(threshold, spread=np.hypot(1, 0.5))))
    assert np.mean(kept) >= 0.9


@pytest.mark.parametrize(("floor", "rows"), [(0.5, 300), (0.5, 3000), (0.1, 1000)])
def test_a_precision_just_out_of_reach_at_every_threshold_is_refused_in_nine_of_ten_trials(floor, rows):
    rng = np.random.default_rng(0)
    refusals = 0
    for _ in range(300):
        truth = 1 * (rng.random(rows) < floor - 0.001)
        try:
            threshold_within(Goal("precision", level=floor), ScoredRows(truth, rng.random(rows)))
        except GoalNotKept:
            refusals += 1
    assert refusals >= 270


@pytest.mark.parametrize("from_bands", [False, True])
@pytest.mark.parametrize(("goal", "shift"), [(Goal("budget", level=0.3), -0.6), (Goal("recall", level=0.7), 0.9)])
def test_a_limit_holds_when_one_fit_is_outvoted_by_the_others(goal, shift, from_bands):
    rng = np.random.default_rng(0)
    rows = np.arange(6000)
    kept = []
    for _ in range(50):
        truth, scores = scored(rng, len(rows), shift=shift * (rows % 3 == 0))
        held = HeldOut(rows, truth, Scores.of(scores, "probabilities"), fit_numbers=rows % 3)
        held = ScoreHistogram.of(held).as_rows() if from_bands else held
        rule = Decision(goal=goal).rule(held, np.bincount(truth), costs=None)
        kept.append(is_kept(goal, true_figures(rule.threshold)))
    assert np.mean(kept) >= 0.9


@pytest.mark.parametrize(
    ("goal", "scores", "cause"),
    [
        (Goal("precision", level=0.9), np.linspace(0, 1, 100), "flags were right at best"),
        (Goal("recall", level=0.99), np.linspace(0, 1, 100), "50 positive held-out rows cannot vouch"),
        (Goal("recall", level=0.8), np.repeat([0, 1], 50), "share the lowest held-out score"),
        (Goal("budget", level=0.1), np.repeat([0, 1], 50), "50.0% of the held-out rows share the highest"),
        (Goal("budget", level=0.01), np.linspace(0, 1, 100), "100 held-out rows cannot vouch"),
    ],
)
def test_a_limit_out_of_reach_names_its_cause(goal, scores, cause):
    with pytest.raises(GoalNotKept, match=cause):
        threshold_within(goal, ScoredRows(np.arange(100) % 2, scores))


@pytest.mark.parametrize("method", ["rusboost", "gradient-boosting"])
def test_a_budget_is_kept_and_mostly_used_where_fits_differ_in_scale(method):
    new_X, _ = blobs(4650, 350, gap=0.8, seed=99)
    entry = {"use": method, "size": 30, "threshold": {"budget": 0.1}}
    fits = [fitted(entry, *blobs(1860, 140, gap=0.8, seed=seed), seed=seed) for seed in range(10)]
    shares = np.array([fit.predictor.scores(new_X).predicted.mean() for fit in fits])
    assert np.sum(shares <= 0.1) >= 9
    assert shares.mean() > 0.07


def test_in_time_order_the_latest_rows_set_the_threshold():
    X, y = blobs(3600, 400, features=1)
    X[3000:] += 1
    fit = fitted({"use": "logistic", "threshold": {"budget": 0.1}}, X, y, times=np.arange(4000))
    later_X, _ = blobs(9000, 1000, features=1, seed=1)
    assert 0.06 < fit.predictor.scores(later_X + 1).predicted.mean() <= 0.1


def test_a_limit_that_cannot_be_kept_gives_no_model():
    with pytest.raises(GoalNotKept, match=r"precision of 0\.8 is out of reach"):
        imbal.fit(frame(gap=0), method={"use": "logistic", "threshold": {"precision": 0.8}})


@pytest.mark.parametrize(("limit", "flagged"), [({"precision": 0.8}, 0), ({"recall": 0.99}, 100)])
def test_a_cell_whose_limit_cannot_be_kept_plays_safe_and_says_so(limit, flagged):
    scores = imbal.run(config({"M": {"use": "logistic", "threshold": limit}}, frame(gap=0))).scores
    assert (scores["tp"] + scores["fp"]).sum() == flagged
    assert [json.loads(details)["goal_kept"] for details in scores["details"]] == [False] * 3
    assert scores["note"].str.contains("out of reach").all()


@pytest.mark.parametrize("decision", [{"threshold": {"recall": 0.9}}, {"threshold": "f1"}, {"calibration": "sigmoid"}])
def test_nothing_is_decided_on_rows_that_were_fitted(decision):
    with pytest.raises(imbal.InputError, match="same `time`"):
        fitted({"use": "logistic"} | decision, *blobs(), times=np.zeros(100))


def test_a_saved_committee_scores_as_it_did():
    table = frame(negatives=400, positives=100)
    model = imbal.fit(table, method={"use": "logistic", "threshold": {"recall": 0.8}})
    model.save("m.imbal")
    assert np.array_equal(imbal.load("m.imbal").predict(table), model.predict(table))


@pytest.mark.parametrize("limit", [PRECISION, RECALL, BUDGET], ids=lambda goal: goal.rule)
@pytest.mark.parametrize("cost_of_a_miss", [1, 100])
def test_a_cost_within_a_limit_is_near_the_least_that_keeps_it(limit, cost_of_a_miss):
    def true_cost(figures):
        caught = SHARE * figures["recall"]
        return cost_of_a_miss * (SHARE - caught) + figures["budget"] - caught

    rows = ScoredRows(*scored(np.random.default_rng(0), 50_000))
    found = true_figures(threshold_within(Goal(limit.rule, "cost", limit.level), rows, np.array([1, cost_of_a_miss])))
    allowed = [figures for figures in map(true_figures, np.linspace(0.5, 0.999, 100)) if is_kept(limit, figures)]
    assert is_kept(limit, found)
    assert true_cost(found) <= 1.15 * min(map(true_cost, allowed))
