"""`monotone` holds for every row and any values, from the key to the score."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import config, fold_of, frame, recipe
from sklearn.linear_model import LogisticRegression

import imbal
from imbal.errors import InputError
from imbal.methods.catalogue import METHODS
from imbal.methods.learners.rotated import Rotated
from imbal.methods.recipe import train

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ROUNDING = 1e-14
BOOSTING = {"use": "gradient-boosting", "size": 15, "min_samples_leaf": 3, "learning_rate": 0.5}
KEEPERS = {name: name for name in METHODS if recipe(name).keeps_monotone() and name != "constant"}
KEEPERS |= {
    "gradient-boosting": BOOSTING | {"subsample": 0.7, "max_features": 2, "l2": 1},
    "smote": {"sampler": "smote", "learner": BOOSTING, "calibration": "isotonic"},
    "bagging": {"use": "under-bagging", "learner": BOOSTING, "size": 3, "threshold": {"budget": 0.5}},
    "adaboost": {"use": "adaboost", "learner": BOOSTING | {"size": 2}, "size": 3},
    "tuned": {"use": "logistic", "tune": {"grid": {"C": [0.1, 1]}}},
}


def wavy_fold(rng):
    """The class rises and falls with feature 0, depends on feature 1 through a product, and falls with feature 2."""
    X = rng.normal(size=(300, 4))
    risk = 2 * np.sin(3 * X[:, 0]) + X[:, 0] - X[:, 1] * (1 + 2 * X[:, 3]) - X[:, 2] + rng.logistic(size=300) / 2
    return fold_of(X, (risk > 1.5).astype(int), monotone=np.array([1, -1, 1, 0], np.int8))


def steps_along(predictor, fold):
    """Give features × rows × steps: how each row's score changes, in the wanted direction, along each feature."""
    found = []
    for feature in np.flatnonzero(fold.monotone):
        values = np.r_[-1e9, np.linspace(-3, 3, 38), 1e9]
        X = fold.X[:60].repeat(len(values), axis=0)
        X[:, feature] = np.tile(values, 60)
        found.append(fold.monotone[feature] * np.diff(predictor.scores(X).values[:, 1].reshape(60, -1)))
    return np.array(found)


@pytest.mark.parametrize("name", [*KEEPERS, "rotated"])
def test_a_method_that_says_so_keeps_it_against_the_data(name, rng):
    method = Rotated(recipe(BOOSTING)) if name == "rotated" else recipe(KEEPERS[name])
    fold = wavy_fold(rng)
    assert method.keeps_monotone()
    steps = steps_along(train(method, fold, 0).predictor, fold)
    assert steps.min() >= -ROUNDING
    assert steps[0].sum(axis=1).mean() > 0.1
    assert steps_along(train(method, replace(fold, monotone=None), 0).predictor, fold).min() < -0.01


def test_the_promised_methods_keep_it():
    assert KEEPERS.keys() >= {"additive", "blend", "gradient-boosting", "logistic"}


def test_logistic_regression_drops_a_feature_that_goes_the_wrong_way_and_is_otherwise_scikit_learns(rng):
    fold = replace(wavy_fold(rng), is_scaled=True, row_weights=rng.uniform(1, 3, 300))
    found = train(recipe({"use": "logistic", "C": 0.3}), fold, 0).predictor
    expected = LogisticRegression(C=0.3, tol=1e-10).fit(fold.X[:, [0, 1, 3]], fold.y, fold.row_weights)
    assert found.weights[0] == pytest.approx(np.insert(expected.coef_[0], 2, 0), abs=1e-4)
    assert found.intercepts == pytest.approx(expected.intercept_, abs=1e-4)


def tickets(rows=1200):
    """Without `monotone`, `level` is a code, and the dates give cycles, weekdays and the times between them."""
    rng = np.random.default_rng(0)
    level = rng.integers(20, size=rows)
    opened = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(700, size=rows), "D")
    waits = rng.integers(30, size=(2, rows))
    risk = 3 * (level % 2) + level / 5 + 3 * (opened.day_of_week == 2) + np.sin(waits / 4).sum(axis=0) + waits[0] / 8
    table = {"level": np.where(rng.random(rows) < 0.1, np.nan, level), "opened": opened}
    table |= {name: opened + pd.to_timedelta(wait, "D") for name, wait in zip(("due", "seen"), waits, strict=True)}
    return pd.DataFrame(table | {"y": np.where(risk + rng.logistic(size=rows) > 8, "late", "fine")})


@pytest.mark.parametrize(
    ("method", "positive", "scale"),
    [(BOOSTING, "late", "minmax"), ("logistic", "fine", None), ("additive", "late", None)],
)
def test_a_saved_model_keeps_it_through_derived_features(method, positive, scale):
    table = tickets()
    monotone = {"level": "up", "due": "up", "opened": "down", "seen": "down"}
    if positive == "fine":
        monotone = {name: "down" if direction == "up" else "up" for name, direction in monotone.items()}
    imbal.fit(table, "y", method, positive=positive, scale=scale, monotone=monotone).save("m.imbal")
    model = imbal.load("m.imbal")
    assert model._fitted.schema.monotone == monotone
    days = pd.to_datetime(["1900-01-01", *pd.date_range("2022-12-20", periods=28), "2200-01-01"])
    for name, direction in monotone.items():
        rows = table.loc[np.arange(25).repeat(30)]
        rows[name] = np.tile(np.r_[-1e9, np.arange(28) * 0.75, 1e9] if name == "level" else days, 25)
        steps = np.diff(model.predict_proba(rows)[:, 1].reshape(25, 30)) * (1 if direction == "up" else -1)
        assert steps.min() >= -ROUNDING
        assert name != "level" or steps.max() > 0.001


def test_a_run_fits_anew_under_it_and_refuses_a_method_that_cannot_keep_it():
    free = config(["logistic"], frame(features=1), metrics="auc")
    against = free | {"datasets": [free["datasets"][0] | {"monotone": {"x0": "down"}}]}
    assert imbal.run(free, jobs=1).scores["auc"].min() > 0.7
    assert (imbal.run(against, jobs=1).scores["auc"] == 0.5).all()
    with pytest.raises(InputError, match="cannot keep `monotone`"):
        imbal.run(against | {"methods": {"M": {"sampler": "smote", "learner": "cart"}}})


def test_compare_leaves_out_the_methods_that_cannot_keep_it(cli):
    frame().to_csv("t.csv", index=False)
    words = ["compare", "t.csv", "--monotone", "x0=up", "--monotone", "2=down", "--folds", 2, "--repeats", 1, "-j", 1]
    done = cli(*words, "--method", "Random forest", "--method", "Logistic", "--save", "m.imbal")
    assert "Left out 'Random forest', which cannot keep monotone" in done.stderr
    assert imbal.load("m.imbal")._fitted.schema.monotone == {"x0": "up", "x1": "down"}
    assert "Name a method that can" in cli(*words, "--method", "Random forest", code=2).stderr


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"monotone": {"x9": "up"}}, "no column 'x9' for monotone"),
        ({"monotone": {"x0": "rising"}}, "must be 'up' or 'down', not 'rising'"),
        ({"monotone": "x0"}, "needs a column and its direction"),
        ({"monotone": ["x0=up", "x0=down"]}, "two directions"),
        ({"monotone": {"x0": "up", "X0": "down"}}, "both up and down"),
        ({"monotone": {"label": "up"}}, "which is the target"),
        ({"monotone": {"x0": "up"}, "drop": "x0"}, r"no feature \(named by drop\)"),
        ({"monotone": {"town": "up"}}, "categories have no order"),
        ({"monotone": {"town": "up"}, "words": "town"}, "free text has no order"),
        ({"monotone": {"x0": "up"}, "text": "town"}, "named columns of a table"),
        ({"monotone": {"x0": "up"}, "target": "town"}, "needs two classes, and there are 4"),
    ],
)
def test_what_cannot_be_monotone_is_refused(keys, message):
    table = frame().assign(town=["North Bay", "South Bay", "East End", "West End"] * 25)
    with pytest.raises(InputError, match=message):
        imbal.fit(table, method="logistic", **{"target": "label"} | keys)
