"""Reasons: that they add up, that they are Shapley values, and how they are written."""

import io
import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression

import imbal
from imbal.models.prediction.background import background_rows
from imbal.models.prediction.mean_effects import mean_effects
from imbal.models.prediction.shapley import BACKGROUND_ROWS
from imbal.predictors.combination import Stack

FIXTURES = Path(__file__).parents[1] / "fixtures"
NUMBERS = ["a", "b", "c", "d"]
BOOSTING = {"use": "gradient-boosting", "size": 48, "max_leaves": 8}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def table(rows=400, seed=0):
    """The class rests on `a`, on `b` and `c` together, and on the plan."""
    rng = np.random.default_rng(seed)
    a, b, c, d = rng.normal(size=(4, rows)).round(2)
    plan = rng.choice(["basic", "pro"], rows, p=[0.7, 0.3])
    margin = 2 * a + 2 * (b > 0) * c + (plan == "pro") + rng.logistic(size=rows)
    classes = {"y": margin > 1.5, "three": np.digitize(margin, [-1, 2])}
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": np.where(d > 1, np.nan, d), "plan": plan, **classes})


def fit(method, target="y"):
    return imbal.fit(table().drop(columns={"y", "three"} - {target}), target, method)


@cache
def logistic():
    return fit("logistic")


def total(reasons):
    return reasons["baseline"] + reasons.filter(like="effect_").sum(axis=1)


@pytest.mark.parametrize(
    ("method", "target"),
    [
        ("blend", "y"),
        ("cart", "y"),
        ({"use": "gradient-boosting", "size": 8, "symmetric": True}, "y"),
        ("knn", "y"),
        ("naive-bayes", "three"),
        ("logistic", "three"),
        ({"use": "svm", "calibration": "sigmoid"}, "y"),
        ({"use": "linear-svm", "calibration": "isotonic"}, "three"),
        ({"use": "random-forest", "size": 20, "calibration": "sigmoid"}, "y"),
        ({"use": "random-forest", "size": 20}, "three"),
        ({"use": "rotation-forest", "size": 4}, "y"),
        ({"use": "rusboost", "size": 4}, "y"),
        ({"use": "bagging", "learner": "logistic", "size": 3}, "y"),
        (BOOSTING | {"size": 8}, "three"),
        (BOOSTING | {"size": 8, "threshold": {"budget": 0.3}}, "y"),
        ("sklearn.discriminant_analysis.LinearDiscriminantAnalysis", "three"),
    ],
    ids=str,
)
def test_effects_add_up_to_the_scores_log_odds_alone_and_in_a_batch(method, target):
    model = fit(method, target)
    new = table(40, seed=1)
    found = model.reasons(new)
    scores = model.predict_proba(new)[range(40), model.predict(new) if target == "three" else 1]
    assert total(found).tolist() == pytest.approx(logit(np.where(scores % 1, scores, abs(scores - 1e-6))), abs=1e-6)
    pd.testing.assert_frame_equal(model.reasons(new[7:8]), found[7:8], atol=1e-9)


@pytest.mark.parametrize("method", ["logistic", LogisticRegression()], ids=["own", "foreign"])
def test_a_linear_effect_is_the_weight_times_the_distance_from_the_mean(method):
    model = fit(method)
    new = table(30, seed=1)
    weight = np.diff(logit(model.predict_proba(new[:1].loc[[0, 0]].assign(a=[0, 1]))[:, 1]))[0]
    centres = new["a"] - model.reasons(new)["effect_a"] / weight
    assert np.ptp(centres) < 1e-9
    assert centres[0] == pytest.approx(table()["a"].mean(), abs=0.05)


def test_a_stack_of_a_few_large_members_adds_up():
    members = [fit(BOOSTING)._fitted.predictor, logistic()._fitted.predictor]
    stack = Stack(members, np.array([0.7, 0.5]), np.array([0.0, -0.3]))
    found = imbal.Model(logistic()._metadata, replace(logistic()._fitted, predictor=stack)).reasons(table(20, seed=1))
    assert total(found).tolist() == pytest.approx(logit(found["score"]))


def test_an_additive_effect_is_the_columns_own_curve():
    new = table(30, seed=1)
    model = fit("additive")
    alone = new.loc[[0] * 30].assign(a=new["a"].to_numpy())
    curve = logit(model.predict_proba(alone)[:, 1])
    assert np.ptp(curve) > 1
    assert np.ptp(model.reasons(new)["effect_a"] - curve) < 1e-9


@pytest.mark.parametrize(("method", "error"), [(BOOSTING | {"size": 10}, 0.05), ("blend", 0.15)], ids=str)
def test_effects_are_near_the_shapley_values_of_the_shap_package(method, error):
    """With three columns, it tries every coalition. The error is a share of the mean absolute effect."""
    shap = pytest.importorskip("shap")
    model = imbal.fit(table()[["a", "b", "c", "y"]], "y", method)
    new = table(8, seed=1)[["a", "b", "c"]]
    background = np.column_stack(background_rows(model._fitted, BACKGROUND_ROWS))
    explainer = shap.KernelExplainer(lambda X: logit(model._fitted.scores(X).values[:, 1]), background)
    exact = explainer.shap_values(new.to_numpy(), l1_reg=False, silent=True)
    found = model.reasons(new).filter(like="effect_").to_numpy()
    assert np.abs(found - exact).mean() < error * np.abs(exact).mean()


def test_a_column_that_the_model_does_not_use_has_no_effect_at_all():
    stump = fit({"use": "cart", "max_depth": 1, "calibration": "sigmoid"})
    effects = stump.reasons(table(50, seed=1)).filter(like="effect_")
    assert effects.columns[effects.any()].tolist() == ["effect_a"]


def test_the_command_writes_the_largest_effects_with_their_values(cli):
    logistic().save("m")
    new = table(3, seed=1).assign(a=[3, 0, -3], b=0, c=-1, d=0, plan=["pro", "pro", "basic"])
    new.to_csv("new.csv", index=False)
    every = pd.read_csv(io.StringIO(cli("predict", "m", "new.csv", "--reasons", "all").stdout))
    found = pd.read_csv(io.StringIO(cli("predict", "m", "new.csv", "--reasons", 9).stdout))
    assert list(every) == ["prediction", "score", "baseline", *(f"effect_{name}" for name in [*NUMBERS, "plan"])]
    pd.testing.assert_frame_equal(every, logistic().reasons(new))
    assert found["reason_1"][:2].tolist() == ["a", "plan"]
    assert found["reason_1_value"][:2].tolist() == ["3", "pro"]
    assert found["reason_2_effect"][0] == every["effect_plan"][0]
    assert not {"a", "plan"} & set(found.iloc[2])
    assert "'all' or a whole number" in cli("predict", "m", "new.csv", "--reasons", "some", code=2).stderr


@pytest.mark.parametrize("method", ["logistic", "blend", "knn", {"use": "random-forest", "size": 20}], ids=str)
def test_the_reasons_of_a_text_are_its_words(method):
    texts = pd.DataFrame({"t": ["good fine day", "fine good", "good enough", "awful day"] * 10, "y": list("aaab") * 10})
    model = imbal.fit(texts, "y", method, text="t")
    new = pd.DataFrame({"t": ["an awful, awful day", "unknown words"]})
    found = model.reasons(new, 1)
    assert found[["reason_1", "reason_1_value"]].fillna("").to_numpy().tolist() == [["awful", "2"], ["", ""]]
    every = model.reasons(new)
    assert list(every)[2:] == ["baseline", "effect_t"]
    assert expit(total(every)).tolist() == pytest.approx(every["score"], abs=2e-6)


def test_the_values_of_sparse_rows_have_effects(monkeypatch):
    monkeypatch.setattr("imbal.datasets.assembling.MOST_CELLS_TO_FILL", 0)
    X = table()[["a", "b", "c"]].clip(0)
    dump_svmlight_file(X, table()["y"], "t.svm", zero_based=False)
    found = imbal.fit("t.svm", method=BOOSTING).reasons("t.svm")
    assert total(found).tolist() == pytest.approx(logit(found["score"]))
    assert not found["effect_feature 1"][X["a"] == 0].any()
    assert found["effect_feature 1"].corr(X["a"]) > 0.8


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-[12]/models/table-*.imbal")), ids=lambda path: path.stem)
def test_an_old_model_gives_reasons_and_with_a_profile_says_what_drives_it(path):
    model = imbal.load(path, trust=True)
    found = model.reasons(FIXTURES / "format-1" / "table.csv")
    assert expit(total(found)).tolist() == pytest.approx(found["score"], abs=2e-6)
    assert any(mean_effects(model._metadata, model._fitted).values()) == ("format-1" not in path.parts)


def test_a_model_keeps_its_mean_effects():
    logistic().save("m")
    loaded = imbal.load("m")
    expected = loaded.reasons(table()).filter(like="effect_").abs().mean().sort_values(ascending=False)
    found = pd.Series(loaded._metadata.mean_effects).add_prefix("effect_")
    pd.testing.assert_series_equal(found, expected, rtol=0.2)


def test_a_model_that_has_given_reasons_can_be_pickled():
    found = logistic().reasons(table(2))
    assert pickle.loads(pickle.dumps(logistic())).reasons(table(2)).equals(found)
