"""The intervals of a decision's figures, against SciPy and a simulated truth."""

import numpy as np
import pytest
from scipy.stats import binomtest

from imbal.intervals.of_metrics import estimate
from imbal.intervals.ratios import ratio_of
from imbal.metrics import LabelledPredictions

RATE = 0.05
RECALL = 0.7
FALSE_ALARMS = 0.04
FLAGGED = RATE * RECALL + (1 - RATE) * FALSE_ALARMS
TRUTHS = {
    "recall": RECALL,
    "precision": RATE * RECALL / FLAGGED,
    "flagged": FLAGGED,
    "accuracy": 1 - RATE * (1 - RECALL) - (1 - RATE) * FALSE_ALARMS,
    "cost": RATE * (1 - RECALL) * np.exp(3.5) + (1 - RATE) * FALSE_ALARMS,
}


def drawn(rng, rows=4000, one_in=1):
    """Rows whose misses cost a skewed amount, and of whose negatives only some are kept."""
    truth = (rng.random(rows) < RATE).astype(int)
    truth = truth[(truth == 1) | (rng.random(rows) < 1 / one_in)]
    predicted = (rng.random(len(truth)) < np.where(truth, RECALL, FALSE_ALARMS)).astype(int)
    costs = np.column_stack([np.ones(len(truth)), rng.lognormal(3, 1, len(truth))])
    return LabelledPredictions(truth, predicted, np.eye(2)[predicted], np.where(truth, 1.0, one_in), costs)


def test_equal_rows_get_wilsons_interval():
    predictions = drawn(np.random.default_rng(0))
    caught = int(np.sum(predictions.truth & predictions.predicted))
    wilson = binomtest(caught, int(predictions.predicted.sum())).proportion_ci(method="wilson")
    assert estimate("precision", predictions)[1:] == pytest.approx(tuple(wilson))


@pytest.mark.parametrize("name", TRUTHS)
def test_an_interval_of_thinned_rows_covers_the_truth_about_19_times_in_20(name):
    rng = np.random.default_rng(0)
    ends = np.array([estimate(name, drawn(rng, one_in=10))[1:] for _ in range(400)])
    assert 0.92 <= np.mean((ends[:, 0] <= TRUTHS[name]) & (TRUTHS[name] <= ends[:, 1])) <= 0.99


@pytest.mark.parametrize("name", ["recall", "cost"])
def test_copies_of_the_rows_narrow_no_interval(name):
    once = drawn(np.random.default_rng(0))
    rows = np.arange(len(once.truth)).repeat(5)
    copied = LabelledPredictions(once.truth[rows], once.predicted[rows], once.scores[rows], costs=once.costs[rows])
    assert estimate(name, copied, units=rows) == pytest.approx(estimate(name, once), rel=0.03)


def test_no_flags_leave_precision_unknown():
    assert not estimate("precision", LabelledPredictions(np.arange(2), np.zeros(2, int), np.zeros((2, 2)))).is_known


@pytest.mark.parametrize("rows", [100, 2000])
def test_the_interval_of_a_ratio_covers_the_truth_about_19_times_in_20(rows):
    rng = np.random.default_rng(0)
    ratios = [ratio_of(*(estimate("flagged", drawn(rng, size)) for size in (rows, 1000))) for _ in range(400)]
    assert 0.92 <= np.mean([ratio.low <= 1 <= ratio.high for ratio in ratios]) <= 0.98
