from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from helpers import blobs, fitted
from scipy import sparse
from scipy.special import expit, softmax

from imbal.trees import symmetric
from imbal.trees.ranked import RankedFold
from imbal.trees.symmetric import SymmetricTrees
from imbal.trees.symmetric_boosting import boost_symmetric

PLAIN = {"stages": [4], "learning_rate": 0.3, "depth": 3, "min_samples_leaf": 1}
PLAIN |= {"max_features": None, "subsample": 1.0, "l2": 1.0, "seed": 0}


def boost(X, y, *bag, classes=2, weights=None, **settings):
    fold = RankedFold(X, y, classes)
    baselines, stages = boost_symmetric(fold, *(bag or [np.arange(len(y))]), weights=weights, **PLAIN | settings)
    sums = [SymmetricTrees.joined(parts) for parts in zip(*stages, strict=True)]
    for trees in sums:
        trees.check()
    return baselines, sums


def margins(model, X):
    return model[0] + np.hstack([trees.totals(X) for trees in model[1]])


def coarse(rows, classes=2):
    """So few values that every cut is tried. In two features, one value is much the commonest."""
    rng = np.random.default_rng(0)
    X = rng.integers(6, size=(rows, 5)).astype(float)
    X[:, :2] = np.where(rng.random((rows, 2)) < 0.7, [3, 5], X[:, :2])
    return X, (X[:, :classes] * X[:, 4:] / 3 + rng.normal(0, 2, (rows, classes))).argmax(axis=1)


def tree_by_trying_every_cut(X, gradients, hessians, depth):
    """Give each row's Newton step, at an l2 of 1 and with leaves that count as at least one average row."""

    def steps(leaves):
        return -np.bincount(leaves, gradients) / (np.maximum(np.bincount(leaves, hessians), hessians.mean()) + 1)

    leaves = np.zeros(len(X), int)
    for _ in range(depth):
        tried = [2 * leaves + (column > cut) for column, cut in product(X.T, range(5))]
        leaves = min(tried, key=lambda each: steps(each)[each] @ gradients)
    return steps(leaves)[leaves]


@pytest.mark.parametrize("classes", [2, 3])
def test_equals_a_search_of_every_cut(classes):
    X, y = coarse(400, classes)
    weights = np.random.default_rng(1).uniform(0.2, 3, 400)
    logs = np.tile(np.log(np.bincount(y, weights)), (400, 1))
    for _ in range(4):
        chances = softmax(logs, axis=1)
        for label in range(classes == 2, classes):
            own = chances[:, label]
            step = tree_by_trying_every_cut(X, (own - (y == label)) * weights, own * (1 - own) * weights, 3)
            logs[:, label] += 0.3 * step
    ours = margins(boost(X, y, classes=classes, weights=weights), X)
    ours = np.hstack([np.zeros((400, 1)), ours]) if classes == 2 else ours
    assert softmax(ours, axis=1) == pytest.approx(softmax(logs, axis=1), abs=1e-5)


def test_stages_and_new_rows_change_nothing():
    X, y = coarse(300)
    drawn = {"subsample": 0.5, "max_features": 3}
    whole = margins(boost(X, y, **drawn), X)
    assert np.array_equal(whole, margins(boost(X, y, stages=[1, 3], **drawn), X))
    assert np.array_equal(whole, margins(boost(X[:200], y[:200], np.arange(200), X[200:], y[200:], **drawn), X))
    assert not np.array_equal(whole, margins(boost(X, y, seed=1, **drawn), X))


def test_drawn_rows_and_cuts_find_a_narrow_band_of_a_rare_class():
    rng = np.random.default_rng(0)
    X = rng.random((20_000, 3))
    truth = np.where((X[:, 0] > 0.5) & (X[:, 0] < 0.51), 0.8, 0.01)
    model = boost(X, 1 * (rng.random(20_000) < truth), stages=[300], learning_rate=0.1, subsample=0.1)
    chances = expit(margins(model, X))[:, 0]
    assert chances[truth > 0.5].mean() > 0.65  # one of 64 even bins would dilute it to 0.5
    assert chances[truth < 0.5].mean() == pytest.approx(0.01, abs=0.002)
    assert model[1][0].importances().argmax() == 0


def test_monotone_features_never_move_a_score_the_wrong_way():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 4))
    y = 1 * (np.sin(3 * X[:, 0]) + X[:, 0] - X[:, 1] * (1 + X[:, 2]) + rng.normal(size=600) > 1)
    bound, free = (boost(X, y, stages=[30], depth=6, monotone=signs) for signs in (np.array([1, -1, 0, 0]), None))
    for feature, sign in ((0, 1), (1, -1)):
        paths = X[:40, None].repeat(100, axis=1)
        paths[:, :, feature] = sign * np.linspace(-3, 3, 100)
        rises, of_free = (np.diff(margins(model, paths.reshape(-1, 4)).reshape(40, 100)) for model in (bound, free))
        assert rises.min() >= 0 > of_free.min() and rises.sum(axis=1).mean() > 2


def test_constant_features_and_classes_that_part_give_finite_scores():
    y = np.arange(40) % 4 // 3
    assert expit(margins(boost(np.ones((40, 2)), y), np.full((1, 2), 1e308))) == pytest.approx(0.25)
    parted = margins(boost(y[:, None] * 1.0, y, stages=[2000], learning_rate=1, l2=0), np.array([[0.0], [1.0]]))
    assert -np.inf < parted[0, 0] < -10 and 10 < parted[1, 0] < np.inf


@pytest.mark.parametrize("depth", [1, 8])
def test_every_way_to_score_gives_the_same_bits(depth, monkeypatch):
    rng = np.random.default_rng(0)
    features = rng.integers(1, 5, size=(203, depth), dtype=np.int32)
    trees = SymmetricTrees(
        features, rng.normal(size=(203, depth)).round(2), rng.normal(size=(203, 2**depth)), np.ones(6)
    )
    X = rng.normal(size=(600, 6)).round(2)  # many lie on a threshold
    totals = trees.totals(X)
    assert np.array_equal(totals, trees.as_trees().totals(X))
    assert np.array_equal(totals[:9], trees.totals(sparse.csr_matrix(X[:9])))
    monkeypatch.setattr(symmetric, "is_quicker_than_loading", lambda *sizes: True)
    assert np.array_equal(totals, trees.totals(X))


def test_damaged_trees_are_refused():
    _, [trees] = boost(*coarse(100))
    for damage in (
        {"features": trees.features + 5},
        {"features": -1 - trees.features},
        {"values": trees.values[:, 1:]},
    ):
        with pytest.raises(ValueError, match="damaged"):
            replace(trees, **damage).check()
    with pytest.raises(ValueError, match="5 features, not 4"):
        trees.totals(np.zeros((1, 4)))


def test_gradient_boosting_takes_them():
    X, y = blobs(300, 60, gap=2)
    predictor = fitted({"use": "gradient-boosting", "symmetric": True, "size": 20}, X, y).predictor
    assert predictor.sums[0].features.shape == (20, 6) and (predictor.scores(X).predicted == y).mean() > 0.95
    with pytest.raises(Exception, match="take no max_leaves"):
        fitted({"use": "gradient-boosting", "symmetric": True, "max_leaves": 8}, X, y)
