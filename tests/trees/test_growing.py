import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from helpers import blobs
from sklearn.tree import DecisionTreeClassifier

from imbal.trees.ranked import RankedFold


def impurity(y, w):
    share = w @ y / w.sum()
    return 2 * share * (1 - share) * w.sum()


def best_by_brute_force(X, y, w, min_leaf):
    """The least impurity that any allowed split leaves, or None."""
    sides = (column <= value for column in X.T for value in np.unique(column)[:-1])
    allowed = (left for left in sides if min(left.sum(), (~left).sum()) >= min_leaf)
    return min((impurity(y[left], w[left]) + impurity(y[~left], w[~left]) for left in allowed), default=None)


def check_node(tree, at, X, y, w, min_leaf):
    node, best = tree.nodes[at], best_by_brute_force(X, y, w, min_leaf)
    assert tree.values[at, 0] == pytest.approx(w @ y / w.sum())
    if not node["left"]:
        assert best is None or len(set(y)) == 1
        return
    column = X[:, node["feature"]]
    left = column <= node["threshold"]
    assert min(left.sum(), (~left).sum()) >= min_leaf
    assert node["threshold"] == pytest.approx((column[left].max() + column[~left].min()) / 2)
    assert impurity(y[left], w[left]) + impurity(y[~left], w[~left]) == pytest.approx(best, abs=1e-9)
    for child, side in enumerate((left, ~left), node["left"]):
        check_node(tree, child, X[side], y[side], w[side], min_leaf)


@pytest.mark.parametrize("seed", range(48))
def test_every_node_has_the_best_split(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([6, 40, 300])

    def draw(rows):
        smooth, mostly_zero = rng.normal(size=rows), rng.exponential(size=rows) * (rng.random(rows) < 0.3)
        return np.column_stack([smooth, mostly_zero, rng.integers(3, size=rows), rng.integers(50, size=rows)])

    X, y = draw(n), (rng.random(n) < 0.3).astype(int)
    rows, new_X, new_y = rng.integers(n, size=n), draw(n // 3) * 1.5, rng.integers(2, size=n // 3)
    if seed % 2:
        new_X, new_y = new_X[:0], new_y[:0]
    weights = rng.exponential(size=n + len(new_y)) if seed % 3 else np.ones(n + len(new_y))
    min_leaf = int(rng.choice([1, 1, 2, 7]))
    tree = RankedFold(X, y).grow(rows, new_X, new_y, weights, min_samples_leaf=min_leaf, seed=seed)
    check_node(tree, 0, np.vstack([X[rows], new_X]), np.append(y[rows], new_y), weights, min_leaf)


@pytest.mark.parametrize("seed", range(6))
def test_equals_scikit_learn_where_no_ties_arise(seed):
    X, y = blobs(4000, 1000, seed=seed, gap=0.6)
    X, weights = X.astype(np.float32), np.random.default_rng(seed).uniform(0.5, 2, len(y))
    limits = {"max_depth": 5, "min_samples_leaf": 30} if seed % 2 else {"max_depth": 3}
    ours = RankedFold(X, y).grow(np.arange(len(y)), weights=weights, **limits)
    theirs = DecisionTreeClassifier(random_state=0, **limits).fit(X, y, weights)
    unseen = blobs(300, 100, seed=99)[0].astype(np.float32)
    assert ours.totals(unseen)[:, 0] == pytest.approx(theirs.predict_proba(unseen)[:, 1])
    assert ours.importances() == pytest.approx(theirs.feature_importances_)


@pytest.mark.parametrize("power", [-30, -200, 40])
def test_scaling_a_column_by_a_power_of_two_changes_nothing(power):
    (X, y), unseen, scale = blobs(400, 100, gap=0.5), blobs(seed=1)[0], np.array([2.0**power, 1, 1, 1])
    plain, scaled = (RankedFold(X * factor, y).grow(np.arange(500), seed=3) for factor in (1, scale))
    assert np.array_equal(plain.totals(unseen)[:, 0], scaled.totals(unseen * scale)[:, 0])


def test_neighbouring_floats_and_extremes_are_told_apart():
    values = np.array([-1.7e308, 0, 5e-324, 1, np.nextafter(1, 2), np.nextafter(1, 0), 1.6e308, 1.7e308])
    X, y = np.sort(values)[:, None], np.arange(8) % 2
    assert RankedFold(X, y).grow(np.arange(8)).totals(X)[:, 0].tolist() == y.tolist()


def test_ties_between_features_fall_evenly_by_the_seed():
    y = np.repeat([0, 1], [333, 67])
    fold = RankedFold(np.column_stack([y, np.arange(400), -np.arange(400)]), y)
    roots = [fold.grow(np.arange(400), seed=seed).nodes["feature"][0] for seed in range(600)]
    assert np.bincount(roots) == pytest.approx([200] * 3, abs=45)
    assert roots[:20] == [fold.grow(np.arange(400), seed=seed).nodes["feature"][0] for seed in range(20)]


def test_max_features_limits_the_search_but_passes_over_constant_columns():
    X, y = blobs(gap=0)
    X[:, 0], X[:, 1] = y, 7
    roots = [RankedFold(X, y).grow(np.arange(100), max_features=1, seed=seed).nodes[0] for seed in range(60)]
    assert all(root["left"] for root in roots)
    assert {int(root["feature"]) for root in roots} == {0, 2, 3}


def test_rows_of_weight_zero_play_no_part():
    X, y = np.array([[0.0], [1], [9], [10]]), np.array([0, 1, 0, 1])
    tree = RankedFold(X, y).grow(np.arange(4), weights=np.array([1.0, 0, 0, 1]))
    assert tree.nodes["threshold"].tolist() == [5, 0, 0]


def test_a_split_without_gain_is_taken_when_the_next_one_needs_it():
    X, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    X.flags.writeable = False
    assert RankedFold(X, y).grow(np.arange(4)).totals(X)[:, 0].tolist() == y.tolist()


def test_sorting_is_right_for_a_bucket_of_any_size():
    for size in (2, 9, 17, 25, 60, 130, 700):
        y = np.random.default_rng(size).permutation(np.arange(size) % 2)
        new_X = 10 + np.random.default_rng(size).random((size, 1))  # all beyond the fold's last edge
        tree = RankedFold(np.zeros((2, 1)), np.array([0, 1])).grow(np.arange(0), new_X, y)
        changes = sum(a != b for a, b in pairwise(y[new_X[:, 0].argsort()]))
        assert (tree.nodes["left"] > 0).sum() == changes


@pytest.mark.parametrize("seed", range(12))
def test_the_best_split_is_found_inside_one_crowded_bucket(seed):
    rng, min_leaf = np.random.default_rng(seed), [1, 5, 40][seed % 3]
    X = 10 + np.column_stack([rng.random(300), rng.integers(6, size=300), rng.geometric(0.3, 300)])
    y = (rng.random(300) < 0.1 + 0.5 * (X[:, seed // 4] > np.median(X[:, seed // 4]))).astype(int)
    weights = rng.exponential(size=300) if seed % 2 else np.ones(300)
    fold = RankedFold(np.zeros((2, 3)), np.array([0, 1]))  # so that every new row is beyond the last edge
    check_node(fold.grow(np.arange(0), X, y, weights, min_samples_leaf=min_leaf), 0, X, y, weights, min_leaf)


def test_works_and_says_so_where_no_folder_can_hold_the_cache():
    # Permissions do not bind root, so leave numba without places to look, as a read-only install does.
    script = (
        "from numba.core import caching; caching.CacheImpl._locator_classes = []\n"
        "import numpy as np; from imbal.trees.ranked import RankedFold\n"
        "print(RankedFold(np.eye(2), np.arange(2)).grow(np.arange(2)).totals(np.eye(2))[:, 0])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr.count("set NUMBA_CACHE_DIR")) == ("[0. 1.]\n", 1)
