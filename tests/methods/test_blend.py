import numpy as np
import pandas as pd
import pytest
from helpers import blobs, clouds, fitted, fold_of
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import imbal
from imbal.deciding import stacking
from imbal.methods import cross_fitting


def test_its_probabilities_are_near_the_true_ones_and_it_decides_at_the_class_share():
    (X, y), (new_X, _) = blobs(1800, 200, gap=0.8), blobs(1800, 200, gap=0.8, seed=1)
    true = expit(0.8 * new_X.sum(axis=1) - 4 * 0.8**2 / 2 + np.log(1 / 9))
    scores = fitted("blend", X, y).predictor.scores(new_X)
    assert scores.kind == "probabilities" and np.abs(scores.values[:, 1] - true).mean() < 0.025
    assert np.array_equal(scores.predicted, scores.values[:, 1] > 0.1)


def test_the_weight_goes_to_the_learner_that_suits_the_data():
    X = np.random.default_rng(0).normal(size=(1500, 6))
    linear, crossed = (
        1 * (z + np.random.default_rng(1).normal(size=1500) / 2 > 1) for z in (X.sum(1), X[:, 0] * X[:, 1])
    )
    first, second = (fitted("blend", X, y).details["weights"] for y in (linear, crossed))
    assert first["logistic"] > 0.4 and second["logistic"] < 0.2


def test_without_its_penalty_the_stacking_is_a_logistic_regression(monkeypatch):
    monkeypatch.setattr(stacking, "PENALTY_ON_SHARES", 0)
    monkeypatch.setattr(stacking, "PENALTY_ON_TOTAL", 0)
    X, y = blobs(300, 100, features=2, gap=1)
    scores = np.stack([expit(-X.T), expit(X.T)], axis=2)
    weights, intercepts = stacking.stacking_weights(scores, y, [1, 1])
    theirs = LogisticRegression(C=1e9, tol=1e-9).fit(np.diff(stacking.evidence(scores))[:, :, 0].T, y)
    assert [*weights, *np.diff(intercepts)] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=5e-3)


def test_a_group_is_left_out_whole_and_each_class_evenly():
    X, y = clouds((100, 40, 10))
    places = cross_fitting.dealing_order(fold_of(X, y), np.random.default_rng(0))
    assert pd.crosstab(y, places % 5).to_numpy().tolist() == [[20] * 5, [8] * 5, [2] * 5]
    groups = np.arange(150) % 30
    places = cross_fitting.dealing_order(fold_of(X, y, groups=groups), np.random.default_rng(0))
    assert pd.Series(places).groupby(groups).nunique().max() == 1


def test_large_classes_give_way_first():
    rows = cross_fitting.subsample(
        90, [np.arange(10), np.arange(100, 200), np.arange(200, 900)], np.random.default_rng(0)
    )
    assert np.histogram(rows, [0, 100, 200, 900])[0].tolist() == [10, 40, 40]


def test_the_number_of_threads_changes_no_prediction():
    X, y = clouds(gap=1)
    one, two = (imbal.Blend(random_state=0, n_jobs=jobs).fit(X, y).predict_proba(X) for jobs in (1, 2))
    assert np.array_equal(one, two)


def test_it_is_the_default_and_linear_on_texts():
    texts = pd.DataFrame({"t": ["good fine day", "fine good", "good enough", "awful day"] * 10, "y": list("aaab") * 10})
    model = imbal.fit(texts, "y", text="t")
    assert model.predict(texts).tolist() == list("aaab") * 10 and model.score_kind == "probabilities"
    assert all(name.startswith("logistic") for name in model._metadata.details["weights"])


def test_with_costs_the_default_decides_by_them():
    table = pd.DataFrame(blobs(400, 100, gap=0.5)[0]).assign(y=blobs(400, 100)[1])
    dear, cheap = (imbal.fit(table, "y", costs={"fn": fn}).predict(table).sum() for fn in (20, 1))
    assert dear > 2 * cheap
