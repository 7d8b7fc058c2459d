"""Standings and the recommendation, on confusion counts that are made up to have a known answer."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from imbal.compare.advice import Advice
from imbal.compare.ranking import ranking
from imbal.compare.recommendation import Recommendation
from imbal.compare.record import Aim
from imbal.results.folder import Folder
from imbal.results.run import Run
from imbal.tables.formats import plain

POSITIVES, NEGATIVES = 100, 900  # in each fold
USES = {"Linear": "logistic", "Twin": "logistic"}


def advice_on(aim, auc=0.8, costs=None, **folds_of):
    """Each method has its true and false positives per fold, or None for a fold that failed."""
    rows = []
    for method, folds in folds_of.items():
        for fold, counts in enumerate(folds, 1):
            tp, fp = counts or (0, 0)
            fn = POSITIVES - tp
            row = {"dataset": "d", "method": method, "repeat": 1, "fold": fold, "auc": auc}
            row |= {"status": "ok" if counts else "failed", "note": "" if counts else "it broke"}
            row |= {"tp": tp, "fp": fp, "fn": fn, "tn": NEGATIVES - fp, "cost": (20 * fn + fp) / 1000}
            rows.append(row | {"recall": tp / POSITIVES, "precision": tp / max(tp + fp, 1)})
    about = {"name": "d", "classes": ["no", "yes"], "costs": costs, "fixed_test_set": False, "protocol_text": "folds"}
    methods = [{"label": label, "method": {"use": USES.get(label, label)}} for label in folds_of]
    record = {
        "datasets": [about | {"test_rows": 1000, "train_rows": 1000 * (len(folds) - 1)}],
        "config": {"methods": methods, "metrics": [aim.metric], "conditions": {}},
    }
    return Advice(Run(Folder(Path()), json.loads(json.dumps(record)), pd.DataFrame(rows)), aim)


def caught(*per_fold, fp=50):
    return [(tp, fp) for tp in per_fold]


def verdicts(advice):
    return {standing.method: standing.verdict for standing in advice.standings}


def words(advice):
    return " ".join(Recommendation.of(advice, {}).paragraphs())


RECALL = Aim(metric="recall")


def test_the_gap_is_the_corrected_resampled_t_interval():
    first, second = np.array([80, 82, 79, 85, 81]), np.array([78, 83, 74, 80, 80])
    gap = advice_on(RECALL, A=caught(*first), B=caught(*second)).standings[1].gap
    gaps = (second - first) / 100
    expected = stats.t.interval(0.95, 4, gaps.mean(), np.sqrt((1 / 5 + 1 / 4) * gaps.var(ddof=1)))
    assert (gap.low, gap.high) == pytest.approx(expected)


def test_a_method_that_loses_every_fold_or_by_much_is_never_too_close_to_call():
    advice = advice_on(
        RECALL,
        Best=caught(90, 90, 90),
        Erratic=caught(60, 55, 5),
        Steady=caught(60, 61, 59),
        Slightly=caught(89, 89, 84),
        Once=caught(91, 90, 30),
        Near=caught(92, 88, 89),
    )
    assert verdicts(advice) == {
        "Best": "leader",
        "Near": "too close to call",
        "Slightly": "probably behind",
        "Once": "probably behind",
        "Steady": "behind",
        "Erratic": "probably behind",
    }


@pytest.mark.parametrize(("linear", "expected"), [((92, 88, 88), "Linear"), ((91, 85, 85), "Forest")])
def test_a_simpler_method_is_recommended_only_if_it_nearly_ties(linear, expected):
    advice = advice_on(RECALL, Forest=caught(90, 90, 90), Linear=caught(*linear))
    assert verdicts(advice)["Linear"] == "too close to call" and f"Recommended: {expected}." in words(advice)


def test_equal_methods_are_shown_once_and_failures_say_why():
    advice = advice_on(RECALL, Linear=caught(70, 72), Twin=caught(70, 72), Broken=[(99, 0), None])
    text = plain([ranking(advice)])
    assert list(verdicts(advice)) == ["Linear"] and "Twin" not in text and "it broke" in text


def test_nothing_is_recommended_if_every_method_failed():
    advice = advice_on(Aim(metric="recall", rule="budget", level=0.1), Broken=[None, None])
    assert Recommendation.of(advice, {}) is None and "failed" in plain([ranking(advice)])


def test_breaking_a_floor_wins_nothing():
    aim = Aim(metric="recall", rule="precision", level=0.8)
    advice = advice_on(aim, Greedy=caught(90, 90, fp=60), Keeps=caught(40, 41, fp=5))
    assert verdicts(advice) == {"Keeps": "leader", "Greedy": "misses the goal"} and "Caution" not in words(advice)


def test_catching_nothing_is_no_way_to_keep_to_a_budget():
    advice = advice_on(Aim(metric="recall", rule="budget", level=0.1), Idle=caught(0, 0, fp=0), Over=caught(60, 60))
    assert advice.recommended.method == "Over"


def test_two_right_flags_do_not_show_that_a_floor_is_kept():
    aim = Aim(metric="recall", rule="precision", level=0.8)
    advice = advice_on(aim, Lucky=caught(1, 1, fp=0), Near=caught(30, 30, fp=10))
    assert verdicts(advice) == {"Near": "misses the goal", "Lucky": "catches too few"}
    assert "out of reach" in words(advice) and "out of reach" in words(advice_on(aim, Lucky=caught(1, 1, fp=0)))


def test_a_goal_that_is_missed_is_said_to_be():
    aim = Aim(metric="recall", rule="precision", level=0.8)
    assert "narrowly missed" in words(advice_on(aim, A=caught(79, 79, fp=21)))
    text = words(advice_on(aim, Far=caught(90, 90, fp=90), Near=caught(30, 30, fp=10)))
    assert "out of reach" in text and "precision of 0.750" in text and "Recommended: Near." in text
    assert "flags 14.00% of the rows" in words(
        advice_on(Aim(metric="recall", rule="budget", level=0.1), A=caught(90, 90))
    )


def test_a_model_that_saves_nothing_or_knows_nothing_gets_a_caution():
    aim = Aim(metric="cost", costs={"fn": 20, "fp": 1})
    text = words(advice_on(aim, costs=[1, 20], A=caught(50, 50)))
    assert "costs 2,100, against 1,800 for flagging all and 4,000 for flagging none" in text
    assert "costs 350.0, against" in words(advice_on(aim, costs=[1, 2.5], A=caught(50, 50)))
    assert "flagging all does at least as well" in text
    assert "not clearly better than chance" in words(advice_on(RECALL, auc=0.53, A=caught(50, 50)))
