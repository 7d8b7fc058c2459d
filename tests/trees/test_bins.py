"""Where boosting may cut."""

import numpy as np
import pytest

from imbal.trees.bins import BINS, SAMPLE, find_thresholds, to_bins


def binned(values):
    X = np.asarray(values, float)[:, None]
    rows = np.arange(len(X))
    thresholds = find_thresholds(X, X[:0], rows)
    return thresholds[0], to_bins(X, X[:0], thresholds, rows)[0]


def test_up_to_64_values_each_have_a_bin():
    values = np.repeat(np.arange(64), np.arange(64) ** 2 + 1)[::3]
    values = np.append(np.arange(64), values)
    thresholds, bins = binned(values)
    assert thresholds.tolist() == [*np.arange(63) + 0.5, np.inf]
    assert np.array_equal(bins, values)


@pytest.mark.parametrize("common", [0, 210.5, 1000])
def test_a_common_value_takes_one_bin_and_the_rare_ones_share_the_rest(common):
    rare = np.arange(1, 631)
    _, bins = binned(np.append(rare, np.full(9000, common)))
    assert sorted(np.bincount(bins)) == [10] * 63 + [9000]


@pytest.mark.parametrize("seed", range(20))
def test_many_common_values_among_rare_ones_fit_the_bins(seed):
    rng = np.random.default_rng(seed)
    values = np.append(np.repeat(np.arange(3 * seed + 3), 200), rng.uniform(-1, 3 * seed + 3, 100))
    thresholds, bins = binned(values)
    assert thresholds[BINS - 1] == np.inf
    assert np.array_equal(bins, np.searchsorted(thresholds, values))
    assert np.bincount(bins).min() > 0
    assert len(set(bins[:-100])) == 3 * seed + 3


def test_the_sample_of_a_large_bag_misses_no_value_that_comes_in_turn():
    values = np.arange(2 * SAMPLE) % 4
    assert np.array_equal(binned(values)[1], values)
