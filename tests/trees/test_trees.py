"""Fitted trees as arrays: scoring, joining and checking them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from imbal.trees.trees import Trees, from_children


def converted(fitted):
    tree = fitted.tree_
    links = tree.children_left, tree.children_right
    return from_children(*links, tree.feature, tree.threshold, tree.impurity, tree.value[:, 0], tree.n_features)


@pytest.fixture(scope="module")
def grown():
    rng = np.random.default_rng(0)
    X, y = rng.integers(-4, 5, (1301, 6)) * (rng.random((1301, 6)) < 0.5), rng.integers(3, size=1301)
    limits = [{}, {"max_depth": 2}, {"min_samples_leaf": 999}, {"max_leaf_nodes": 20}]
    fitted = [DecisionTreeClassifier(random_state=0, **limit).fit(X[:400], y[:400]) for limit in limits]
    trees = [converted(one) for one in fitted]
    return X / 2, fitted, Trees.joined([trees[0], Trees.joined(trees[1:3]), trees[3]])  # halves meet the thresholds


@pytest.mark.parametrize("rows", [1, 7, 1301])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, np.float32, sparse.csr_matrix, sparse.csc_array])
def test_totals_are_the_sum_of_scikit_learns_trees(grown, form, rows):
    X, fitted, trees = grown
    trees.check()
    assert np.array_equal(trees.totals(form(X[:rows])), sum(one.predict_proba(X[:rows]) for one in fitted))


def test_no_rows_give_no_totals(grown):
    assert grown[2].totals(np.empty((0, 6))).shape == (0, 3)


def test_rows_of_another_width_are_refused(grown):
    with pytest.raises(ValueError, match="6 features, not 5"):
        grown[2].totals(np.zeros((1, 5)))


def with_node(trees, at, field, value):
    nodes = trees.nodes.copy()
    nodes[field][at] = value
    return replace(trees, nodes=nodes)


DAMAGE = {
    "a loop": lambda trees: with_node(trees, 1, "left", 1),
    "a link back": lambda trees: with_node(trees, 4, "left", 1),
    "a child in the next tree": lambda trees: with_node(trees, 0, "left", trees.roots[1] - 1),
    "a child that wraps round": lambda trees: with_node(trees, 0, "left", 2**32 - 1),
    "a feature too many": lambda trees: with_node(trees, 0, "feature", 6),
    "no threshold": lambda trees: with_node(trees, 0, "threshold", np.nan),
    "cut nodes": lambda trees: replace(trees, nodes=trees.nodes[:-1], values=trees.values[:-1]),
    "cut values": lambda trees: replace(trees, values=trees.values[:-1]),
    "no outputs": lambda trees: replace(trees, values=trees.values[:, :0]),
    "flat values": lambda trees: replace(trees, values=trees.values[:, 0]),
    "endless values": lambda trees: replace(trees, values=trees.values + np.inf),
    "single precision": lambda trees: replace(trees, values=trees.values.astype(np.float32)),
    "plain nodes": lambda trees: replace(trees, nodes=trees.nodes["left"]),
    "no roots": lambda trees: replace(trees, roots=trees.roots[:0]),
    "a list of roots": lambda trees: replace(trees, roots=[0]),
    "roots out of order": lambda trees: replace(trees, roots=trees.roots[[0, 2, 1, 3]]),
    "a root too far": lambda trees: replace(trees, roots=np.append(trees.roots, len(trees.nodes))),
    "a width in words": lambda trees: replace(trees, n_features="6"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_found(grown, damage):
    with pytest.raises(ValueError, match="damaged"):
        DAMAGE[damage](grown[2]).check()


@pytest.mark.parametrize("rows", [47, 64, 257, 1301])
def test_small_trees_score_blocks_of_rows_as_scikit_learn_does(grown, rows):
    from imbal.trees.scoring_dense import dense_totals

    X, fitted, _ = grown
    small = Trees.joined([converted(one) for one in fitted[1:]])
    expected = sum(one.predict_proba(X[:rows]) for one in fitted[1:])
    assert np.array_equal(dense_totals(small.nodes, small.values, small.roots, X[:rows]), expected)
