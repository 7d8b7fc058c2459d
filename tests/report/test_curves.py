"""Curves of rows that have weights, or costs of their own."""

import numpy as np
import pytest

from imbal.report.figures.curves import mean_cost, mean_curves, reliability
from imbal.results.outcomes import Predictions


def split_of(truth, scores, **stakes):
    scores = np.asarray(scores)
    both = np.column_stack([1 - scores, scores])
    return Predictions(np.arange(len(scores)), np.asarray(truth), 1 * (scores > 0.5), both, "probabilities", **stakes)


def test_whole_weights_give_the_curves_of_repeated_rows():
    rng = np.random.default_rng(0)
    scores = rng.random(80)
    truth = 1 * (rng.random(80) < scores)
    times = rng.integers(0, 5, 80)
    weighted = [split_of(truth, scores, weights=times.astype(float))]
    repeated = [split_of(truth.repeat(times), scores.repeat(times))]
    for found, expected in zip(mean_curves(weighted), mean_curves(repeated), strict=True):
        assert found[1] == pytest.approx(expected[1])
    for found, expected in zip(mean_cost(weighted, [1, 4]), mean_cost(repeated, [1, 4]), strict=True):
        assert np.array(found) == pytest.approx(np.array(expected))


def test_true_probabilities_lie_on_the_diagonal_once_thinned_rows_have_their_weights():
    rng = np.random.default_rng(0)
    chance = rng.beta(1, 4, 100_000)
    truth = 1 * (rng.random(len(chance)) < chance)
    kept = (truth == 1) | (np.arange(len(truth)) % 5 == 0)
    predicted, observed = reliability([split_of(truth[kept], chance[kept], weights=np.where(truth[kept], 1.0, 5))])
    assert observed == pytest.approx(predicted, abs=0.02)


def test_rows_with_their_own_costs_are_flagged_in_the_order_of_what_that_saves():
    costs = np.array([[1, 2], [1, 100], [1, 4], [1, 1]], float)  # expected savings: 1.7, 29.3, 2 and -0.8
    split = split_of([1, 1, 0, 0], [0.9, 0.3, 0.6, 0.1], costs=costs)
    (shares, cost), (flagged, own_cost) = mean_cost([split], [1, 51])
    assert np.interp([0, 0.25, 0.5, 0.75, 1], shares, cost) == pytest.approx(np.array([102, 2, 3, 1, 2]) / 4)
    assert flagged == pytest.approx([0.5])
    assert own_cost == pytest.approx([101 / 4])
