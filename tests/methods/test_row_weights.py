"""Row weights, from a table to a model, judged against the truth that the rows were drawn from."""

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, config, fitted, frame
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import imbal
from imbal.arrays.row_weights import weighted_sample, weights_for_fitting
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.encoding import encode_training_rows

EFFECTS = np.random.default_rng(0).normal(size=40)


def policies(rows, seed, regions):
    rng = np.random.default_rng(seed)
    region, age, car = rng.integers([regions, 4, 3], size=(rows, 3)).T
    chance = expit(EFFECTS[region] + 0.5 * age - 0.4 * car - 3.5)
    table = pd.DataFrame({"region": region, "age": age, "car": car}).map("k{}".format)
    return table.assign(y=1 * (rng.random(rows) < chance)), chance


def counted(table):
    return table.value_counts().rename("n").reset_index()


def fit(table, method, **keys):
    return imbal.fit(table, "y", method, positive="1", jobs=1, **keys)


def run(table, methods, **keys):
    return imbal.run(config(methods) | {"datasets": [{"data": table, **keys}]}, jobs=1)


@pytest.mark.parametrize(
    ("method", "regions"),
    [
        ("blend", 6),
        ("logistic", 40),
        ("balanced-random-forest", 6),
        ("gradient-boosting", 1),
        ("knn", 6),
        ("random-forest", 6),
    ],
)
def test_a_table_of_counts_teaches_what_its_rows_would(method, regions):
    new, chance = policies(10_000, 1, regions)
    model = fit(counted(policies(40_000, 0, regions)[0]), method, row_weight="n")
    scores = model.predict_proba(new.drop(columns="y"))[:, 1]
    assert roc_auc_score(new["y"], scores) > roc_auc_score(new["y"], chance) - 0.03
    assert scores.mean() == pytest.approx(chance.mean(), rel=0.25)  # a calibration rests on few cases


def test_the_rows_that_count_one_case_stay_together_so_that_a_run_is_not_misled():
    table, chance = policies(40_000, 0, 6)
    results = run(counted(table), ["cart"], target="y", row_weight="n")
    assert results.scores["auc"].mean() == pytest.approx(roc_auc_score(table["y"], chance), abs=0.08)


def test_negatives_that_were_thinned_unequally_give_each_place_its_true_share():
    rng = np.random.default_rng(0)
    in_city = rng.random(60_000) < 0.5
    y = 1 * (rng.random(len(in_city)) < np.where(in_city, 0.01, 0.03))
    weight = np.where(y, 1, np.where(in_city, 60, 7.5))
    table = pd.DataFrame({"city": 1 * in_city, "x": rng.normal(size=len(y)), "y": y, "w": weight})
    model = fit(table[rng.random(len(y)) < 1 / weight], "logistic", row_weight="w")
    assert model.predict_proba(pd.DataFrame({"city": [1, 0], "x": 0}))[:, 1] == pytest.approx([0.01, 0.03], rel=0.2)


def test_a_forest_on_heavily_thinned_negatives_ranks_new_rows_as_well_as_scikit_learns():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30_000, 5))
    y = 1 * (rng.random(len(X)) < expit(0.9 * X[:, 0] + 0.7 * X[:, 1] - 4))
    weights = np.where(y, 1, np.where(X[:, 0] > 0, 8.0, 60.0))
    kept = np.flatnonzero(rng.random(15_000) < 1 / weights[:15_000])
    new = slice(15_000, None)
    ours = fitted({"use": "random-forest", "size": 40}, X[kept], y[kept], row_weights=weights[kept]).predictor
    theirs = RandomForestClassifier(40, random_state=0).fit(X[kept], y[kept], weights[kept])
    their_auc = roc_auc_score(y[new], theirs.predict_proba(X[new])[:, 1])
    assert roc_auc_score(y[new], ours.scores(X[new]).values[:, 1]) > their_auc - 0.01


def test_a_forest_of_stumps_on_thinned_negatives_gives_the_true_class_share():
    X, y = blobs(400, 400, gap=0)
    weights = np.where(y, 1, np.where(X[:, 0] > 0, 4.0, 34.0))
    forest = fitted({"use": "random-forest", "size": 20, "max_depth": 1}, X, y, row_weights=weights).predictor
    mean_score = np.average(forest.scores(X).values[:, 1], weights=weights)
    assert mean_score == pytest.approx(np.average(y, weights=weights), rel=0.1)


def test_rows_of_weight_0_are_absent():
    good = frame()
    mislabelled = frame(seed=1).assign(label="yes")
    both = pd.concat([good.assign(w=1), mislabelled.assign(w=0)], ignore_index=True)
    with_them = run(both, ["logistic", "knn"], target="label", row_weight="w").scores
    assert with_them["auc"].tolist() == pytest.approx(run(good, ["logistic", "knn"]).scores["auc"].tolist())


def test_other_weights_are_fitted_anew_and_another_base_rate_is_not():
    def scores_and_times(weights, **keys):
        results = run(frame().assign(w=weights), ["logistic"], target="label", row_weight="w", **keys)
        return results.predictions("logistic")["score"], pd.read_csv(results.folder / "timings.csv")["fit_seconds"]

    weights = np.arange(100) % 4 + 1
    scores, times = scores_and_times(weights)
    at_other_rate = scores_and_times(weights, base_rate=0.01)
    assert at_other_rate[0].equals(scores)
    assert at_other_rate[1].equals(times)
    assert not np.allclose(scores_and_times(weights[::-1])[0], scores)


def test_counts_give_what_scikit_learn_gives_and_the_threshold_of_their_class_share():
    X, y = blobs()
    counts = np.arange(100) % 4 + 1
    table = pd.DataFrame(X).add_prefix("x").assign(y=y, n=counts)
    method = {"use": "sklearn.linear_model.LogisticRegression", "threshold": "prior"}
    said = run(table, {"M": method}, target="y", row_weight="n").predictions("M").query("fold == 1")
    seen = np.setdiff1d(np.arange(100), said["row"])
    expected = LogisticRegression().fit(X[seen], y[seen], counts[seen]).predict_proba(X[said["row"]])[:, 1]
    assert said["score"].to_numpy() == pytest.approx(expected, abs=1e-5)
    assert np.array_equal(said["prediction"].astype(int), expected > np.average(y[seen], weights=counts[seen]))


def test_weights_that_are_no_counts_have_no_unit():
    y = np.array([0, 0, 1, 1])
    weights = np.array([10.0, 30, 1, 3])
    assert weights_for_fitting(weights, y).tolist() == [10, 30, 1, 3]
    assert weights_for_fitting(weights * 1000, y).tolist() == [5, 15, 0.5, 1.5]
    assert weights_for_fitting(weights / 44, y) == pytest.approx([5, 15, 0.5, 1.5])
    assert weights_for_fitting(np.array([9.0, 9, 1, 1]), y) is None


def test_a_huge_sample_is_scaled_down_but_keeps_every_row_of_a_light_class():
    y = np.repeat([0, 1], [200, 50])
    weights = np.repeat([1e6, 3e6, 1], [100, 100, 50])
    times = np.bincount(weighted_sample(weights, y, np.random.default_rng(0)))
    assert times == pytest.approx(np.repeat([125, 375, 1], [100, 100, 50]), abs=1)
    assert times[200:].tolist() == [1] * 50


def test_the_features_of_weighted_rows_are_those_of_their_copies():
    rng = np.random.default_rng(0)
    shop = rng.integers(30, size=900)
    y = 1 * (rng.random(900) < 0.3)
    times = np.where((shop % 2) == y, 5, 1)  # only the weights make the shop tell of the class
    amount = np.where(rng.random(900) < 0.1, np.nan, times + rng.integers(3, size=900))
    X = pd.DataFrame({"amount": amount, "shop": pd.Categorical([f"s{number}" for number in shop])})
    copies = np.arange(900).repeat(times)
    weighted = encode_training_rows(X, TrainingLabels(y, row_weights=times * 1.0)).encoder
    copied = encode_training_rows(X.iloc[copies], TrainingLabels(y[copies], units=copies)).encoder
    assert weighted.derived
    assert weighted.transform(X) == pytest.approx(copied.transform(X))
    assert not encode_training_rows(X, TrainingLabels(y)).encoder.derived


def test_a_few_heavy_rows_are_no_evidence_that_a_category_tells():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=600), "shop": pd.Categorical(rng.integers(30, size=600).astype(str))})
    for seed in range(10):
        labels = TrainingLabels(1 * (rng.random(600) < 0.3), seed=seed, row_weights=rng.choice([1.0, 500], 600))
        assert not encode_training_rows(X, labels).encoder.derived
