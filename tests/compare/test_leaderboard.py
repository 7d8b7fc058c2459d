"""Standings and the recommendation, on confusion counts that are made up to have a known answer."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from imbal.compare.leaderboard import Leaderboard
from imbal.compare.ranking import ranking
from imbal.compare.recommendation import Recommendation
from imbal.compare.record import ComparisonRecord
from imbal.deciding.goal import Goal
from imbal.results.folder import Folder
from imbal.results.outcomes import Predictions
from imbal.results.run import Run
from imbal.results.run_record import ConfigRecord, DatasetRecord, MethodRecord, ProtocolRecord, RunRecord
from imbal.tables.formats import plain

POSITIVES = 100  # in each fold
NEGATIVES = 900


class RunOfCounts(Run):
    def cell_predictions(self, position):
        counts = self.scores.iloc[position][["tn", "fp", "fn", "tp"]].to_numpy(int)
        truth = np.repeat([0, 0, 1, 1], counts)
        predicted = np.repeat([0, 1, 0, 1], counts)
        return Predictions(np.arange(len(truth)), truth, predicted, np.eye(2)[predicted])


def board_of(goal, auc=0.8, costs=None, details="", **folds_of):
    """Each method has its true and false positives per fold, or None for a fold that failed."""
    rows = []
    for method, folds in folds_of.items():
        for fold, counts in enumerate(folds, 1):
            tp, fp = counts or (0, 0)
            fn = POSITIVES - tp
            row = {"dataset": "d", "method": method, "repeat": 1, "fold": fold, "auc": auc, "details": details}
            row |= {"status": "ok" if counts else "failed", "note": "" if counts else "it broke"}
            row |= {"tp": tp, "fp": fp, "fn": fn, "tn": NEGATIVES - fp, "cost": (20 * fn + fp) / 1000}
            rows.append(row | {"recall": tp / POSITIVES, "precision": tp / max(tp + fp, 1)})
    about = DatasetRecord.model_construct(
        name="d",
        classes=["no", "yes"],
        costs=costs,
        fixed_test_set=False,
        protocol=ProtocolRecord(use="cv", folds=len(folds)),
        protocol_text="folds",
        splits=len(folds),
        average="folds",
        test_rows=1000,
        train_rows=1000 * (len(folds) - 1),
    )
    methods = [MethodRecord(label=label, method={"use": label}) for label in folds_of]
    config = ConfigRecord.model_construct(methods=methods, metrics=[goal.metric])
    record = RunRecord(config=config, datasets=[about], not_run=[], versions={}, bootstrap={}, pooled={})
    return Leaderboard(RunOfCounts(Folder(Path()), record, pd.DataFrame(rows)), goal)


def caught(*per_fold, fp=50):
    return [(tp, fp) for tp in per_fold]


def verdicts(board):
    return {standing.method: standing.verdict for standing in board.standings}


def recommendation(board):
    return Recommendation.of(board, ComparisonRecord(goal=board.goal, recommended=None, scores_sha256=""))


def words(board):
    return " ".join(recommendation(board).paragraphs())


RECALL = Goal("metric", "recall")
PRECISION = Goal(metric="recall", rule="precision", level=0.8)
BUDGET = Goal(metric="recall", rule="budget", level=0.1)


def test_the_gap_is_the_corrected_resampled_t_interval():
    first, second = np.array([80, 82, 79, 85, 81]), np.array([78, 83, 74, 80, 80])
    gap = board_of(RECALL, A=caught(*first), B=caught(*second)).standings[1].gap
    gaps = (second - first) / 100
    expected = stats.t.interval(0.95, 4, gaps.mean(), np.sqrt((1 / 5 + 1 / 4) * gaps.var(ddof=1)))
    assert (gap.low, gap.high) == pytest.approx(expected)


def test_a_method_that_loses_every_fold_or_by_much_is_never_too_close_to_call():
    board = board_of(
        RECALL,
        Best=caught(90, 90, 90),
        Erratic=caught(60, 55, 5),
        Steady=caught(60, 61, 59),
        Slightly=caught(89, 89, 84),
        Once=caught(91, 90, 30),
        Near=caught(92, 88, 89),
    )
    assert verdicts(board) == {
        "Best": "leader",
        "Near": "too close to call",
        "Slightly": "probably behind",
        "Once": "probably behind",
        "Steady": "behind",
        "Erratic": "probably behind",
    }


def test_the_leader_is_recommended_and_a_close_logistic_model_is_named():
    text = words(board_of(RECALL, Logistic=caught(92, 88, 88), Forest=caught(90, 90, 90)))
    assert text.startswith("Recommended: Forest.") and "Logistic is simpler" in text
    assert board_of(RECALL, Logistic=caught(89, 90, 91), Forest=caught(90, 90, 90)).recommended == "Logistic"


def test_a_failure_says_why():
    board = board_of(RECALL, Linear=caught(70, 72), Broken=[(99, 0), None])
    assert list(verdicts(board)) == ["Linear"]
    assert "it broke" in plain([ranking(board)])


def test_nothing_is_recommended_if_every_method_failed():
    board = board_of(BUDGET, Broken=[None, None])
    assert recommendation(board) is None
    assert "failed" in plain([ranking(board)])


def test_breaking_a_floor_wins_nothing():
    board = board_of(PRECISION, Greedy=caught(90, 90, fp=60), Keeps=caught(40, 41, fp=5))
    assert verdicts(board) == {"Keeps": "leader", "Greedy": "misses the goal"}
    assert "Caution" not in words(board)


def test_catching_nothing_is_no_way_to_keep_to_a_budget():
    board = board_of(BUDGET, Idle=caught(0, 0, fp=0), Over=caught(60, 60))
    assert board.best.method == "Over"
    assert board.recommended is None


def test_two_right_flags_do_not_show_that_a_floor_is_kept():
    board = board_of(PRECISION, Lucky=caught(1, 1, fp=0), Near=caught(30, 30, fp=10))
    assert verdicts(board) == {"Near": "misses the goal", "Lucky": "catches too few"}
    assert "out of reach" in words(board_of(PRECISION, Lucky=caught(1, 1, fp=0)))


def test_flagging_all_for_want_of_a_threshold_keeps_no_recall():
    goal = Goal(metric="precision", rule="recall", level=0.9)
    assert board_of(goal, details='{"goal_kept": false}', A=caught(100, 100, fp=900)).recommended is None


def test_a_method_that_keeps_the_limit_in_the_folds_but_not_on_all_rows_is_not_recommended():
    run = board_of(PRECISION, Lucky=caught(60, 60, fp=5), Sure=caught(40, 41, fp=5)).run
    assert Leaderboard(run, PRECISION, unreliable=["Lucky"]).recommended == "Sure"


def test_a_narrow_miss_is_said_to_be_one():
    assert "narrowly missed" in words(board_of(PRECISION, A=caught(79, 79, fp=21)))


def test_a_goal_that_every_method_misses_gets_no_recommendation():
    text = words(board_of(PRECISION, Far=caught(90, 90, fp=90), Near=caught(30, 30, fp=10)))
    assert text.startswith("No method is recommended.")
    assert "Near, has a precision of 0.750" in text
    assert "flags 14.00% of the rows" in words(board_of(BUDGET, A=caught(90, 90)))


def test_folds_that_agree_by_luck_leave_wilsons_interval():
    board = board_of(RECALL, A=caught(80, 80, 80))
    expected = stats.binomtest(240, 300).proportion_ci(method="wilson")
    assert board.interval("recall", board.best) == pytest.approx(tuple(expected))
    assert "a recall of 80% (75% to 84%)" in words(board)


def test_folds_that_disagree_widen_the_interval():
    recalls = np.array([70, 50, 60, 75, 45])
    board = board_of(RECALL, A=caught(*recalls))
    expected = stats.t.interval(0.95, 4, 0.6, np.sqrt((1 / 5 + 1 / 4) * (recalls / 100).var(ddof=1)))
    assert board.interval("recall", board.best) == pytest.approx(expected)


def test_a_model_that_saves_nothing_gets_a_caution():
    goal = Goal("metric", "cost", costs={"fn": 20, "fp": 1})
    text = words(board_of(goal, costs=[1, 20], A=caught(50, 50)))
    assert re.search(r"costs 2,100 \(.* to .*\), against 1,800 for flagging all and 4,000 for flagging none", text)
    assert "flagging all does at least as well" in text
    assert "costs 350.0 (" in words(board_of(goal, costs=[1, 2.5], A=caught(50, 50)))


def test_a_model_that_knows_nothing_gets_a_caution():
    assert "not clearly better than chance" in words(board_of(RECALL, auc=0.53, A=caught(50, 50)))
