import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import numpy as np
import pytest
from helpers import blobs
from scipy.stats import kstest
from sklearn.tree import DecisionTreeClassifier

from imbal.trees.ranked import RankedFold


def impurity(y, w):
    return w.sum() - (np.bincount(y, w) ** 2).sum() / w.sum()


def best_by_brute_force(X, y, w, min_leaf):
    """The least impurity that any allowed split leaves, or None."""
    sides = (column <= value for column in X.T for value in np.unique(column)[:-1])
    allowed = (left for left in sides if min(left.sum(), (~left).sum()) >= min_leaf)
    return min((impurity(y[left], w[left]) + impurity(y[~left], w[~left]) for left in allowed), default=None)


def check_node(tree, at, X, y, w, min_leaf):
    node, best = tree.nodes[at], best_by_brute_force(X, y, w, min_leaf)
    outputs = tree.values.shape[1]
    assert tree.values[at] == pytest.approx(np.bincount(y, w, max(outputs, 2))[-outputs:] / w.sum())
    if not node["left"]:
        assert best is None or len(set(y)) == 1
        return
    column = X[:, node["feature"]]
    left = column <= node["threshold"]
    assert min(left.sum(), (~left).sum()) >= min_leaf
    assert node["threshold"] == pytest.approx((column[left].max() + column[~left].min()) / 2)
    assert impurity(y[left], w[left]) + impurity(y[~left], w[~left]) == pytest.approx(best, abs=1e-9)
    assert node["decrease"] == pytest.approx(impurity(y, w) - best, abs=1e-9)
    for child, side in enumerate((left, ~left), node["left"]):
        check_node(tree, child, X[side], y[side], w[side], min_leaf)


@pytest.mark.parametrize(("classes", "seed"), [*product([2, 3], range(24)), *product([7, 100], range(24, 36))])
def test_every_node_has_the_best_split(classes, seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([6, 40, 300])

    def draw(rows):
        smooth, mostly_zero = rng.normal(size=rows), rng.exponential(size=rows) * (rng.random(rows) < 0.3)
        return np.column_stack([smooth, mostly_zero, rng.integers(3, size=rows), rng.integers(50, size=rows)])

    X, y = draw(n), (rng.random(n) < 0.3 + classes / 200) * rng.integers(1, classes, n)
    rows, new_X, new_y = rng.integers(n, size=n), draw(n // 3) * 1.5, rng.integers(classes, size=n // 3)
    if seed % 2:
        new_X, new_y = new_X[:0], new_y[:0]
    weights = rng.exponential(size=n + len(new_y)) if seed % 3 else np.ones(n + len(new_y))
    min_leaf = int(rng.choice([1, 1, 2, 7]))
    tree = RankedFold(X, y, classes).grow(rows, new_X, new_y, weights, min_samples_leaf=min_leaf, seed=seed)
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


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(12))
def test_the_best_split_is_found_inside_one_crowded_bucket(seed, classes):
    rng, min_leaf = np.random.default_rng(seed), [1, 5, 40][seed % 3]
    X = 10 + np.column_stack([rng.random(300), rng.integers(6, size=300), rng.geometric(0.3, 300)])
    y = (rng.random(300) < 0.1 + 0.5 * (X[:, seed // 4] > np.median(X[:, seed // 4]))) * rng.integers(1, classes, 300)
    weights = rng.exponential(size=300) if seed % 2 else np.ones(300)
    fold = RankedFold(np.zeros((2, 3)), np.array([0, 1]), classes)  # so that every new row is beyond the last edge
    check_node(fold.grow(np.arange(0), X, y, weights, min_samples_leaf=min_leaf), 0, X, y, weights, min_leaf)


@pytest.mark.parametrize("seed", range(3))
def test_equals_scikit_learn_on_five_classes(seed):
    rng = np.random.default_rng(seed)
    y = rng.choice(5, 5000, p=[0.5, 0.2, 0.15, 0.1, 0.05])
    X, weights = (rng.normal(size=(5000, 5)) + np.eye(5)[y]).astype(np.float32), rng.uniform(0.5, 2, 5000)
    limits = {"max_depth": 5, "min_samples_leaf": 30} if seed else {"max_depth": 3}
    ours = RankedFold(X, y, 5).grow(np.arange(5000), weights=weights, **limits)
    theirs = DecisionTreeClassifier(random_state=0, **limits).fit(X, y, weights)
    assert ours.totals(X) == pytest.approx(theirs.predict_proba(X))
    assert ours.importances() == pytest.approx(theirs.feature_importances_)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_small_bag_from_a_large_fold_has_the_best_splits_too(classes):
    rng = np.random.default_rng(classes)
    X, y, weights = rng.normal(size=(5030, 3)), rng.integers(classes, size=5030), rng.integers(3, size=130) / 2
    rows = np.append(rng.integers(5000, size=100), np.arange(5000, 5030))
    tree = RankedFold(X[:5000], y[:5000], classes).grow(rows[:100], X[5000:], y[5000:], weights)
    check_node(tree, 0, X[rows][weights > 0], y[rows][weights > 0], weights[weights > 0], 1)


def test_a_class_that_the_bag_lacks_has_no_share():
    X, y = np.arange(4.0)[:, None], np.arange(4)
    assert RankedFold(X, y, 5).grow(np.array([1, 3])).totals(X).tolist() == np.eye(5)[[1, 1, 1, 3]].tolist()


@pytest.mark.parametrize(("classes", "min_leaf"), list(product([2, 4], [1, 6])))
def test_randomly_cut_nodes_describe_their_rows(classes, min_leaf):
    rng = np.random.default_rng(classes)
    X, y, w = (
        rng.normal(size=(200, 4)) // [1e-9, 0.02, 0.2, 2],
        rng.integers(classes, size=200),
        rng.exponential(size=200),
    )
    fold = RankedFold(X[:150], y[:150], classes)
    tree = fold.grow(np.arange(150), X[150:], y[150:], w, max_features=2, min_samples_leaf=min_leaf, random_cuts=True)
    tree.check()
    inside = {0: np.ones(200, bool)}
    for at, (threshold, decrease, feature, left) in enumerate(tree.nodes):
        rows = inside[at]
        shares = np.bincount(y[rows], w[rows], classes) / w[rows].sum()
        assert tree.values[at] == pytest.approx(shares[1:] if classes == 2 else shares)
        assert rows.sum() >= min_leaf
        assert left or min_leaf > 1 or len(set(y[rows])) == 1
        if left:
            inside[left], inside[left + 1] = rows & (X[:, feature] <= threshold), rows & (X[:, feature] > threshold)
            remaining = sum(impurity(y[inside[child]], w[inside[child]]) for child in (left, left + 1))
            assert decrease == pytest.approx(impurity(y[rows], w[rows]) - remaining, abs=1e-9)


@pytest.mark.parametrize("ranked", [[2, 10], [0, 0], [-5, 30], [5, 6]])
def test_random_cuts_fall_evenly_between_the_extremes_and_the_best_is_taken(ranked):
    fold = RankedFold(np.column_stack([ranked, ranked]), np.arange(2))
    bag = np.arange(0), np.array([[0, 2.0], [1, 2], [0, 10], [1, 10]]), np.array([0, 0, 1, 1])
    roots = np.array([fold.grow(*bag, random_cuts=True, seed=seed).nodes[0] for seed in range(400)])
    assert (roots["feature"] == 1).all()
    assert kstest(roots["threshold"], "uniform", (2, 8)).pvalue > 0.001


def test_threads_change_nothing():
    X, y = blobs(130_000, 1_001)
    alone, shared = RankedFold(X, y), RankedFold(X, y, jobs=3)
    assert np.array_equal(shared.ranking.buckets.T, list(map(np.searchsorted, shared.ranking.edges, X.T)))
    bags = np.random.default_rng(0).integers(len(y), size=(8, 5000))
    with ThreadPoolExecutor(4) as pool:
        for bag, tree in zip(bags, pool.map(shared.grow, bags), strict=True):
            assert np.array_equal(tree.nodes, alone.grow(bag).nodes)


@pytest.mark.parametrize(
    ("bag", "message"),
    [
        ((np.array([0, 3]),), "outside the fold"),
        ((np.array([-1]),), "outside the fold"),
        ((np.arange(3), np.ones((1, 2)), np.array([0])), "3 features"),
        ((np.arange(3), np.ones((1, 3)), np.array([3])), "label from 0 to 2"),
        ((np.arange(3), np.ones((1, 3)), np.array([0, 1])), "Each row needs"),
        ((np.arange(3), None, None, np.ones(2)), "as many weights"),
        ((np.arange(3), None, None, np.zeros(3)), "above zero"),
    ],
)
def test_a_bag_that_would_mislead_the_kernel_is_refused(bag, message):
    with pytest.raises((IndexError, ValueError), match=message):
        RankedFold(np.eye(3), np.arange(3), 3).grow(*bag)


def test_works_and_says_so_where_no_folder_can_hold_the_cache():
    # Permissions do not bind root, so leave numba without places to look, as a read-only install does.
    script = (
        "from numba.core import caching; caching.CacheImpl._locator_classes = []\n"
        "import numpy as np, imbal.trees.scoring_dense; from imbal.trees.trees import NODE, Trees\n"
        "print(Trees(np.zeros(2, NODE), np.eye(2), np.arange(2), 2).totals(np.eye(2))[0])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr.count("set NUMBA_CACHE_DIR")) == ("[1. 1.]\n", 1)


@pytest.mark.parametrize("weighted", [False, True])
def test_random_cuts_are_the_same_by_buckets_as_by_values(weighted):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 6)) // [1e-9, 1e-9, 0.001, 0.05, 0.5, 2] * (rng.random((6000, 6)) < 0.7)
    y, weights = (X[:, 4] + rng.normal(size=6000) > 2).astype(int), rng.random(6000) if weighted else None
    fold, settings = RankedFold(X, y), {"random_cuts": True, "max_features": 2}
    by_buckets = fold.grow(np.arange(6000), weights=weights, **settings)
    by_values = fold.grow(np.arange(0), X, y, weights, **settings)  # new rows have no buckets
    assert np.array_equal(by_buckets.nodes, by_values.nodes) and np.array_equal(by_buckets.values, by_values.values)


@pytest.mark.parametrize("factor", [0.5, 2.0**30])
def test_whole_weights_give_the_tree_of_fractions_and_of_huge_weights(factor):
    X, y = blobs(1500, 300, gap=0.5)
    fold, weights = RankedFold(X, y), np.random.default_rng(0).integers(1, 6, len(y)) * 1.0
    whole, other = (fold.grow(np.arange(len(y)), weights=weights * each, max_features=3) for each in (1, factor))
    assert np.array_equal(whole.nodes["threshold"], other.nodes["threshold"])
    assert np.array_equal(whole.values, other.values)
