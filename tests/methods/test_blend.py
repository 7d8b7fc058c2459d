import numpy as np
import pandas as pd
import pytest
from helpers import blobs, clouds, fitted, fold_of
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import imbal
from imbal.deciding import stacking
from imbal.errors import InputError
from imbal.methods import cross_fitting, early_stopping
from imbal.methods.learners.boosted import GradientBoosting
from imbal.predictors.members import count_learners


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
    assert first["logistic"] > 0.4 and second.get("logistic", 0) < 0.2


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


def test_it_finds_what_a_category_says_only_together_with_a_number():
    rng = np.random.default_rng(0)
    shop = rng.integers(16, size=6000)
    price = rng.normal(size=6000)
    true = expit(np.where(shop % 2, 2, -2) * price - 2)
    table = pd.DataFrame({"shop": [f"s{n}" for n in shop], "price": price, "y": 1 * (rng.random(6000) < true)})
    scores = imbal.fit(table[:3000], "y", jobs=1).predict_proba(table[3000:])[:, 1]
    assert np.corrcoef(scores, true[3000:])[0, 1] > 0.9


def test_learners_that_add_nothing_are_left_out():
    X = np.random.default_rng(0).normal(size=(4000, 6))
    y = 1 * ((X[:, 0] > 0) ^ (X[:, 1] > 1) ^ (np.random.default_rng(1).random(4000) < 0.1))
    assert set(fitted("blend", X, y).details["weights"]) <= {"symmetric trees", "leaf-wise trees"}


def test_fits_stop_together_two_stages_after_their_lowest_loss():
    (X, y), (new_X, new_y) = blobs(200, 100, gap=0.5), blobs(200, 100, gap=0.5, seed=1)
    fold = fold_of(X, y)
    learner = GradientBoosting(learning_rate=0.05, max_leaves=4, subsample=0.5)
    stages = early_stopping.stages_up_to(300)

    def fits():
        return [learner.in_stages(fold, fold.everything(), None, seed, stages) for seed in (0, 1)]

    margins = np.cumsum([[stage.margins(new_X)[:, 0] for stage in fit] for fit in fits()], axis=1)
    last = np.logaddexp(0, np.where(new_y, -margins, margins)).sum(axis=(0, 2)).argmin() + 2
    rows = early_stopping.ValidationRows(new_X, new_y, 1.0, np.zeros(2))
    stopped = early_stopping.stopped_together(fits(), [rows, rows])
    assert sum(stages) == 300 and 2 < last < len(stages) - 1
    assert np.array([fit.margins(new_X)[:, 0] for fit in stopped]) == pytest.approx(margins[:, last])


def test_effort_multiplies_the_learners_by_every_way_in(cli):
    X, y = blobs(100, 20, gap=1)
    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    usual, more = (imbal.Blend(random_state=0, effort=effort).fit(X, y) for effort in (1, 3))
    assert 2.2 < count_learners(more.predictor_) / count_learners(usual.predictor_) < 4
    assert "leaf-wise trees" in imbal.fit(table, "y", effort=2, jobs=1)._metadata.details["weights"]
    with pytest.raises(InputError, match="effort"):
        imbal.fit(table, "y", "cart", effort=2)
    with pytest.raises(ValueError, match="effort must be a whole number from 1 to 30, not 0"):
        imbal.Blend(effort=0).fit(X, y)
    table.to_csv("t.csv", index=False)
    assert "setting of 'Blend'" in cli("compare", "t.csv", "--effort", 2, "--method", "Logistic", code=2).stderr
