"""The measures of difficulty, against scipy, scikit-learn and arithmetic by hand."""

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, clouds, one_feature
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.feature_selection import f_classif
from sklearn.preprocessing import minmax_scale

import imbal
from imbal.datasets.dataset import Dataset
from imbal.datasets.difficulty import measuring, overlap
from imbal.datasets.difficulty.facts import UNTYPED


def measured(X, y):
    return measuring.difficulty_of(Dataset(X, y, tuple(map(str, range(y.max() + 1)))))


def by_the_definitions(scaled, y):
    """F1, N1 and N3 of Lorena et al. (2019)."""
    classes = y.max() + 1
    ratio_of_scatters = f_classif(scaled, y)[0].max() * (classes - 1) / (len(y) - classes)
    distances = cdist(scaled, scaled)
    first, second = minimum_spanning_tree(distances).nonzero()
    joins_classes = y[first] != y[second]
    np.fill_diagonal(distances, np.inf)
    on_the_border = np.union1d(first[joins_classes], second[joins_classes])
    return 1 / (1 + ratio_of_scatters), len(on_the_border) / len(y), np.mean(y[distances.argmin(axis=1)] != y)


@pytest.mark.parametrize("X, y", [blobs(240, 30, gap=0.8), clouds(gap=1.5)], ids=["two classes", "three"])
def test_overlap_is_as_defined_whatever_the_units(X, y):
    with_a_constant = np.column_stack([1e6 + X * [1, 1e3, 1e-3, 1e9], np.ones(len(y))])
    assert measured(with_a_constant, y)[:3] == pytest.approx(by_the_definitions(minmax_scale(X), y))


def test_sparse_rows_give_what_the_same_dense_ones_do():
    X, y = blobs(200, 40, features=30, gap=0.3)
    X[:, 2:] *= np.random.default_rng(1).random((240, 28)) < np.linspace(0.02, 0.3, 28)
    of_sparse = measured(sparse.csr_matrix(X), y)
    assert of_sparse[:3] == pytest.approx(by_the_definitions(minmax_scale(X), y))
    assert (of_sparse.row_types == measured(X, y).row_types).all()


def test_two_categories_are_1_apart_and_a_gap_is_the_median():
    X, y = blobs(160, 40, features=2, gap=1)
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"a": X[:, 0], "b": np.where(rng.random(200) < 0.1, np.nan, X[:, 1])})
    rows = rows.assign(few=rng.choice(list("pqr"), 200), many=rng.choice(list("abcdefghijklmnopqrstuvwxyz"), 200))
    numbers = minmax_scale(rows[["a", "b"]].fillna(rows["b"].median()))
    scaled = np.hstack([numbers, pd.get_dummies(rows[["few", "many"]]) * np.sqrt(0.5)])
    found = imbal.describe(rows.assign(label=y), "label").to_dict()["difficulty"]
    assert [found[name] for name in ("f1", "n1", "n3")] == pytest.approx(by_the_definitions(scaled, y), abs=1e-6)
    assert found["ratio"] == 4


def test_copies_are_neighbours_whatever_the_order_of_the_file():
    """Where a feature says nothing, a neighbour is of the other class by chance alone: 2 × 0.2 × 0.8."""
    y = np.repeat([1, 0], [200, 800])
    difficulty = measured((np.arange(1000) % 2)[:, None].astype(float), y)
    assert difficulty.n3 == pytest.approx(0.32, abs=0.05)
    assert difficulty.n1 == pytest.approx(1 - 0.2**3 - 0.8**3, abs=0.05)


def test_a_category_of_few_rows_does_not_give_its_rows_class_away():
    X, y = blobs(540, 60, features=1, gap=0)
    rows = pd.DataFrame({"x": X[:, 0], "shop": pd.Categorical((np.arange(600) // 2).astype(str))})
    assert measured(rows, y).type_shares()["safe"] < 0.05


def test_a_sample_is_stated_and_is_compared_with_all_rows(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.random((2000, 2))
    y = ((X * 8).astype(int).sum(axis=1) % 3 == 0).astype(int)
    exact = measured(X, y)
    monkeypatch.setattr(overlap, "MOST_ROWS_EXACT", 200)
    monkeypatch.setattr(overlap, "ROWS_OF_SAMPLE_TREE", 200)
    monkeypatch.setattr(measuring, "FEWEST_SEARCHES", 600)
    monkeypatch.setattr(measuring, "MOST_DISTANCES", 1)
    estimate = measured(X, y)
    assert estimate[:3] == pytest.approx(exact[:3], rel=0.25)
    assert measured(X[:200], y[:200]).n3 > 2 * exact.n3
    is_typed = estimate.row_types != UNTYPED
    assert is_typed.sum() == 600 and (estimate.row_types == exact.row_types)[is_typed].all()
    text = repr(imbal.describe(pd.DataFrame(X, columns=["a", "b"]).assign(label=y), "label"))
    assert " ".join(text.split()).count("estimated from a sample of 600 rows") == 2


def test_minority_types_by_hand():
    safe = [100, 101, 102, 103, 104, 105]
    triple = [20.3, 20.5, 20.7]
    pair = [10.4, 10.6]
    outlier = [30.5]
    difficulty = measured(*one_feature(range(40), [*safe, *triple, *pair, *outlier]))
    assert difficulty.row_types.tolist() == [UNTYPED] * 40 + [0] * 6 + [1] * 3 + [2] * 2 + [3]


def test_rows_that_no_feature_tells_apart_have_no_difficulty():
    assert measured(np.ones((20, 2)), np.arange(20) % 2) is None
