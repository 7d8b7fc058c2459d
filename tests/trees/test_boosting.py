import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.ensemble import HistGradientBoostingClassifier

from imbal.trees import boosting
from imbal.trees.ranked import RankedFold

PLAIN = {"size": 5, "learning_rate": 0.3, "max_depth": None, "max_leaves": 8, "min_samples_leaf": 1}
PLAIN |= {"max_features": None, "subsample": 1.0, "l2": 1.0, "seed": 0}


def boost(X, y, *bag, classes=2, weights=None, **settings):
    fold = RankedFold(X, y, classes)
    settings = PLAIN | settings
    stages = [settings.pop("size")]
    baselines, [sums] = boosting.boost(fold, *(bag or [np.arange(len(y))]), weights=weights, stages=stages, **settings)
    return baselines, sums


def chances(model, X):
    baselines, sums = model
    for trees in sums:
        trees.check()
    margins = baselines + np.hstack([trees.totals(X) for trees in sums])
    return expit(np.hstack([-margins, margins])) if len(sums) == 1 else softmax(margins, axis=1)


def coarse(rows, classes=2, features=11, seed=0):
    """So few values that each has a bucket, here and in scikit-learn."""
    rng = np.random.default_rng(seed)
    X = rng.integers(12, size=(rows, features)).astype(float)
    return X, (X[:, -classes:] * np.linspace(1, 0.6, classes) + rng.normal(0, 3, (rows, classes))).argmax(axis=1)


def test_one_tree_by_hand():
    # The share is 1/4, so each Hessian is 3/16, and a gradient is 1/4 for class 0 and -3/4 for class 1.
    # The best cut leaves five rows of class 0 on the left: G = 5/4, H = 15/16. The right has G = -5/4, H = 9/16.
    X, y = np.arange(8.0)[:, None], np.array([0, 0, 0, 0, 0, 1, 0, 1])
    baselines, [tree] = boost(X, y, size=1, max_depth=1, learning_rate=0.5, l2=1)
    assert baselines == pytest.approx([np.log(1 / 3)])
    assert tree.nodes["threshold"] == pytest.approx([4.5, 0, 0])
    assert tree.values[1:, 0] == pytest.approx([-0.5 * 20 / 31, 0.5 * 20 / 25])
    assert tree.nodes["decrease"][0] == pytest.approx((25 / 31 + 25 / 25) / 2)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("depth", "leaves"), [(None, 9), (3, None), (3, 6)])
def test_equals_scikit_learn_where_the_bins_are_the_same(classes, depth, leaves):
    (X, y), weights = coarse(900, classes), np.random.default_rng(1).uniform(0.2, 3, 900)
    limits = {"max_depth": depth, "min_samples_leaf": 1, "learning_rate": 0.3}
    ours = boost(X, y, classes=classes, weights=weights, max_leaves=leaves, **limits)
    theirs = HistGradientBoostingClassifier(max_iter=5, max_leaf_nodes=leaves, l2_regularization=1, **limits)
    assert chances(ours, X) == pytest.approx(theirs.fit(X, y, weights).predict_proba(X), abs=1e-5)


@pytest.mark.parametrize(("weight", "threshold"), [(1, 4.5), (2, 3.5), (4, 1.5)])
def test_a_leaf_counts_its_rows_by_their_hessians(weight, threshold):
    # The first two of 16 rows are positive. At a weight of 2, they and one more make only 5 / 1.125 average rows.
    X = np.arange(16.0)[:, None]
    y = np.arange(16) < 2
    _, [tree] = boost(X, y, weights=np.where(y, weight, 1.0), size=1, max_depth=1, min_samples_leaf=5)
    assert tree.nodes["threshold"][0] == threshold


def test_a_bag_is_the_same_as_a_copy_of_its_rows():
    X, y = coarse(300)
    new_X, new_y = coarse(50, seed=1)
    new_X += np.random.default_rng(1).random(new_X.shape)
    rows, weights = np.random.default_rng(0).integers(300, size=200), np.arange(250) % 3.0
    kept = weights > 0
    copy = boost(np.vstack([X[rows], new_X])[kept], np.append(y[rows], new_y)[kept], weights=weights[kept])
    assert chances(boost(X, y, rows, new_X, new_y, weights=weights), X) == pytest.approx(chances(copy, X))


def test_rows_outside_the_sample_move_with_their_leaves():
    # A row that missed a step would be pushed again in a later round, and its twins past their share.
    X, y = np.arange(20_000)[:, None] % 2.0, np.random.default_rng(0).random(20_000) < np.tile([0.1, 0.7], 10_000)
    found = chances(boost(X, y, size=60, learning_rate=0.1, subsample=0.5), X[:2])[:, 1]
    assert found == pytest.approx([y[::2].mean(), y[1::2].mean()], abs=0.01)


def test_the_sample_has_the_share_asked_for():
    X, y = np.arange(4000)[:, None] % 2.0, np.arange(4000) % 2
    [tree] = boost(X, y, size=1, learning_rate=1, subsample=0.3, l2=1e9)[1]
    assert 2e9 * (tree.values[2, 0] - tree.values[1, 0]) == pytest.approx(1200, abs=120)  # each row's gradient is 1/2


def test_each_tree_keeps_to_its_own_features():
    [trees] = boost(*coarse(400), size=40, max_features=3)[1]
    used = [set(nodes["feature"][nodes["left"] > 0]) for nodes in np.split(trees.nodes, trees.roots[1:])]
    assert (max(map(len, used)), len(set().union(*used))) == (3, 11)


@pytest.mark.parametrize("classes", [2, 3])
def test_threads_change_nothing_but_the_seed_does(classes, monkeypatch):
    monkeypatch.setattr(boosting, "ROWS_PER_THREAD", 10)
    X, y = coarse(1001, classes)
    settings = {"classes": classes, "subsample": 0.7, "max_features": 9, "weights": np.linspace(0.1, 2, 1001)}
    alone = chances(boost(X, y, **settings), X)
    assert all(np.array_equal(chances(boost(X, y, jobs=jobs, **settings), X), alone) for jobs in (2, 3))
    assert not np.array_equal(chances(boost(X, y, seed=1, **settings), X), alone)


@pytest.mark.parametrize("failing", [0, 1])
def test_a_thread_that_fails_ends_the_others(failing, monkeypatch):
    def draw_rows(key, number, *others, real=boosting.draw_rows):
        if number == failing:
            raise MemoryError
        return real(key, number, *others)

    monkeypatch.setattr(boosting, "ROWS_PER_THREAD", 10)
    monkeypatch.setattr(boosting, "draw_rows", draw_rows)
    with pytest.raises(MemoryError):
        boost(*coarse(100), jobs=3)


@pytest.mark.parametrize(("classes", "label"), [(2, 0), (2, 1), (3, 1)])
@pytest.mark.parametrize("rows", [1, 30])
def test_a_bag_of_one_class_predicts_it(classes, label, rows):
    X = coarse(rows)[0]
    assert chances(boost(X, np.full(rows, label), classes=classes, l2=0, subsample=0.5), X)[:, label] == pytest.approx(
        1
    )


@pytest.mark.parametrize("classes", [2, 5])
def test_reckless_steps_stay_finite(classes):
    X, y = coarse(200, classes)
    model = boost(X, y, classes=classes, size=60, learning_rate=50, l2=0, max_leaves=None)
    assert np.isfinite(chances(model, X)).all()


@pytest.mark.parametrize("power", [-300, 300])
def test_the_scale_of_the_weights_matters_only_beside_l2(power):
    X, y = coarse(200)
    scaled = boost(X, y, weights=np.full(200, 2.0**power), l2=2.0**power)
    assert chances(scaled, X) == pytest.approx(chances(boost(X, y), X))


def test_neighbouring_floats_and_extremes_are_told_apart():
    values = np.array([-1.7e308, -5e-324, 0, 5e-324, np.nextafter(1, 0), 1, 1.6e308, 1.7e308])
    X, y = values[:, None], np.arange(8) % 2
    assert chances(boost(X, y, size=30, l2=0), X).argmax(axis=1).tolist() == y.tolist()
