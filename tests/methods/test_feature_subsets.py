"""The search for subsets of the features, and ICFSUS-ERF."""

import numpy as np
import pytest
from helpers import fitted, fold_of

from imbal.methods.feature_subsets import ClonalSelection, OnSubset
from imbal.methods.inner_cv import NoInnerFolds
from imbal.methods.learners.bayes import NaiveBayes
from imbal.methods.learners.cart import Cart
from imbal.methods.recipe import train

TELLING = [3, 11, 17]


def rows(count=200, seed=0):
    """Twenty features, of which three tell the class."""
    rng = np.random.default_rng(seed)
    y = (np.arange(count) % 4 == 0).astype(int)
    X = rng.normal(size=(count, 20))
    X[:, TELLING] += 1.3 * y[:, None]
    return X, y


def test_a_learner_on_a_subset_ignores_the_other_features():
    X, y = rows()
    on_subset = train(OnSubset(Cart(), (3, 5)), fold_of(X, y), 0).predictor
    on_columns = train(Cart(), fold_of(X[:, [3, 5]], y), 0).predictor
    new_X, _ = rows(seed=1)
    assert np.array_equal(on_subset.scores(new_X).values, on_columns.scores(new_X[:, [3, 5]]).values)
    assert np.flatnonzero(on_subset.importances()).tolist() == [3, 5]


def test_the_search_finds_the_features_that_tell():
    subsets = ClonalSelection(NaiveBayes()).best_subsets(fold_of(*rows()), 5, np.random.default_rng(0))
    assert len(set(subsets)) == 5
    assert all(set(TELLING) <= set(subset) for subset in subsets)


def test_fitness_is_measured_on_rows_that_were_held_out():
    """A full-grown tree is flawless on its own rows, so those would tell no subset from another."""
    [best] = ClonalSelection(Cart()).best_subsets(fold_of(*rows(400)), 1, np.random.default_rng(0))
    assert set(TELLING) <= set(best)


def test_icfsus_erf_has_a_forest_for_each_bag_and_subset():
    fit = fitted({"use": "icfsus-erf", "subsets": 4, "trees": 3, "rounds": 1}, *rows())
    assert fit.details["members"] == 3 * 4


def test_a_search_without_rows_to_hold_out_says_so():
    X, _ = rows(20)
    with pytest.raises(NoInnerFolds, match="a search for features needs held-out rows"):
        fitted("icfsus-erf", X, (np.arange(20) == 0).astype(int))
