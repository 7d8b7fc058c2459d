"""Other people's classes get a seed for each fit, one thread, and their settings in the form that they want."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from helpers import blobs, fitted, need, recipe, sampler
from sklearn.base import BaseEstimator
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline

from imbal.methods.fold import Fold
from imbal.methods.samplers.sampler import Draw, drawn_bags


def half_of(X, y, rng):
    rows = np.sort(rng.permutation(len(y))[: len(y) // 2])
    return X[rows], y[rows]


class WithRandomState(BaseEstimator):
    def __init__(self, random_state=42):
        self.random_state = random_state

    def fit_resample(self, X, y):
        return half_of(X, y, np.random.default_rng(self.random_state))


class WithSeed:
    def __init__(self, seed=0):
        self.seed = seed

    def fit_resample(self, X, y):
        return half_of(X, y, np.random.default_rng(self.seed))


class Heir(WithSeed):
    """Its signature does not show the seed."""

    def __init__(self, **settings):
        super().__init__(**settings)


class WithGenerator:
    """It uses its seed at once, and does not keep it."""

    def __init__(self, random_seed=7):
        self.rng = np.random.RandomState(random_seed)

    def fit_resample(self, X, y):
        return half_of(X, y, self.rng)


def different_bags(entry):
    """Count the different ones among three bags."""
    bags = drawn_bags(sampler(entry), Fold(*blobs()), Draw(np.random.default_rng(0), size=3))
    return len({tuple(bag.rows) for bag in bags})


@pytest.mark.parametrize("kind", [WithRandomState, WithSeed, Heir, WithGenerator])
@pytest.mark.parametrize("as_object", [False, True], ids=["class", "object"])
def test_a_sampler_with_a_default_seed_draws_anew_for_each_member(kind, as_object):
    assert different_bags({"use": kind() if as_object else kind}) == 3


@pytest.mark.parametrize(
    "entry",
    [
        {"use": WithRandomState, "random_state": 42},
        {"use": Heir, "seed": 0},
        {"use": WithGenerator, "random_seed": 7},
        WithRandomState(random_state=1),
        WithSeed(seed=1),
    ],
)
def test_a_seed_that_the_user_sets_is_kept(entry):
    assert different_bags(entry) == 1


def test_a_default_seed_inside_an_object_is_replaced():
    pipeline = recipe(make_pipeline(Perceptron())).blueprint.build(seed=5)  # its default is 0
    assert pipeline[0].random_state == 5


def test_a_seed_that_the_config_sets_inside_a_class_is_kept_even_if_it_is_the_default():
    step = ["learn", {"use": "sklearn.linear_model.Perceptron", "random_state": 0}]
    pipeline = recipe({"use": "sklearn.pipeline.Pipeline", "steps": [step]}).blueprint.build(seed=5)
    assert pipeline[0].random_state == 0


@pytest.fixture(params=["class", "object", "in a pipeline"])
def catboost_entry(request):
    need(find_spec("catboost"), "catboost")
    from catboost import CatBoostClassifier

    if request.param == "class":
        return {"use": "catboost.CatBoostClassifier", "iterations": 2}
    classifier = CatBoostClassifier(iterations=2)
    return classifier if request.param == "object" else make_pipeline(classifier)


def test_catboost_gets_a_seed_and_one_thread(catboost_entry):
    made = fitted(catboost_entry, *blobs(), seed=5).predictor.estimator
    classifier = made[0] if hasattr(made, "steps") else made
    assert classifier.random_seed_ == 5
    assert classifier.get_params()["thread_count"] == 1


def test_catboost_leaves_no_files_and_prints_nothing(catboost_entry, capfd):
    fitted(catboost_entry, *blobs())
    assert list(Path().iterdir()) == []
    assert capfd.readouterr().out == ""


def search_on(splitter):
    learner = {"use": "sklearn.linear_model.LogisticRegression"}
    search = {"use": "sklearn.model_selection.GridSearchCV", "estimator": learner, "param_grid": {"C": [1]}}
    return search | {"cv": splitter}


SCALER = {"use": "sklearn.preprocessing.MinMaxScaler", "feature_range": [-1, 1]}
VALID_SETTINGS = {
    "a splitter that keeps the order": search_on({"use": "sklearn.model_selection.KFold"}),
    "a splitter that shuffles": search_on({"use": "sklearn.model_selection.StratifiedKFold", "shuffle": True}),
    "a list for a tuple": {"use": "sklearn.pipeline.Pipeline", "steps": [["a", SCALER], ["b", {"use": "knn"}]]},
    "smote in a library's bagging": {"use": "imblearn.ensemble.BalancedBaggingClassifier", "sampler": {"use": "smote"}},
    "a seed for a class that takes none": {"use": "sklearn.naive_bayes.GaussianNB", "random_state": 3},
}


@pytest.mark.parametrize("name", VALID_SETTINGS)
def test_valid_settings_run(name):
    predictor = fitted(VALID_SETTINGS[name], *blobs(gap=3)).predictor
    new_X, new_y = blobs(gap=3, seed=1)
    assert (predictor.scores(new_X).predicted == new_y).mean() > 0.9


@pytest.mark.parametrize("more", [{}, {"ensemble": "bagging"}])
def test_a_seed_beside_a_sampler_and_a_learner_takes_the_place_of_the_splits(more):
    X, y = blobs(gap=0.5)

    def scores(random_state, split_seed):
        entry = {"sampler": "rus", "learner": "logistic", "random_state": random_state} | more
        return fitted(entry, X, y, seed=split_seed).predictor.scores(X).values

    assert np.array_equal(scores(3, split_seed=0), scores(3, split_seed=1))
    assert not np.array_equal(scores(3, split_seed=0), scores(4, split_seed=0))
