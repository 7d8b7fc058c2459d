"""`additive`: its log-odds are a sum of one curve per column, which its scorecard gives in the columns' own values."""

import numpy as np
import pandas as pd
import pytest
from helpers import fitted, frame
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import imbal
from imbal.deciding.calibration import Sigmoid, TemperatureScaling
from imbal.methods.threads import using_threads
from imbal.models.scorecard import scorecard_of
from imbal.trees import additive

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def orders(rows, seed=0):
    """A table with every kind of column, whose class also follows a pair of categories and a time between dates."""
    rng = np.random.default_rng(seed)
    shop, item = rng.integers(30, size=(2, rows))
    size, town = rng.integers(3, size=(2, rows))
    placed = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(800, size=rows), "D")
    wait = rng.integers(9, size=rows)
    amount = np.where(rng.random(rows) < 0.15, np.nan, rng.normal(50, 20, rows).round())
    risk = np.nan_to_num(amount / 20, nan=4) + (shop > 20) * 2 + (item % 2) * 2 + (placed.day_of_week == 4) * 3
    risk += (size == town) * 2 + size + wait / 4 + rng.logistic(size=rows) / 2
    table = {"amount": amount, "shop": (100 + shop).astype(str), "item": item, "placed": placed}
    table |= {"size": np.array(["S", "M", ""])[size], "town": np.array(list("abc"))[town]}
    table |= {"sent": placed + pd.to_timedelta(wait, "D"), "late": np.where(risk > 9, "yes", "no")}
    return pd.DataFrame(table)


def entry_of(curve, value):
    """Look a value up by the labels alone, as a reader of the table does."""
    reading = curve.title.removeprefix(curve.column)
    if reading == ", by weekday":
        value = value.day_name()
    if pd.isna(value) or value == "":
        value = "(missing)"
    if curve.edges is None or value == "(missing)":
        return curve.labels.index(str(value)) if str(value) in curve.labels else curve.labels.index("(any other)")
    read = pd.Timestamp if isinstance(value, pd.Timestamp) else lambda text: float(str(text).replace(",", ""))
    uppers = [read(label.split("to ")[-1]) for label in curve.labels[: len(curve.edges)]]
    return sum(upper < read(value) for upper in uppers)


def assert_adds_up(model, rows):
    card = scorecard_of(model._fitted)
    entries = [curve.log_odds[[entry_of(curve, value) for value in rows[curve.column]]] for curve in card.curves]
    totals = card.baselines + sum(entries)
    scores = model.predict_proba(rows)
    if totals.shape[1] == 1:
        np.testing.assert_allclose(logit(scores[:, 1]), totals[:, 0], atol=1e-8)
    else:
        np.testing.assert_allclose(scores, softmax(totals, axis=1), rtol=1e-8)
    return card


def test_the_scorecard_adds_up_for_every_kind_of_column_and_for_unseen_values():
    imbal.fit(orders(2000), "late", "additive", categorical="shop", scale="standard").save("m.imbal")
    rows = orders(150, seed=1)
    rows.loc[:20, ["shop", "item", "town", "amount"]] = ["777", 99, "z", -1e9]
    card = assert_adds_up(imbal.load("m.imbal"), rows)
    curves = {curve.title: curve for curve in card.curves}
    assert curves.keys() >= {"amount", "shop", "shop, as a number", "item, by code", "placed, by weekday", "size"}
    assert ":" not in "".join(curves["placed"].labels)
    weekdays = curves["placed, by weekday"]
    assert weekdays.labels[weekdays.log_odds.argmax()] == "Friday"
    assert curves["size"].labels == ["(missing)", "M", "S", "(any other)"]


WEIGHTED = frame(negatives=160, positives=60).assign(w=np.arange(220) % 3 + 1, t=np.arange(220))
UNWEIGHTED = WEIGHTED.drop(columns=["w", "t"])
DECISIONS = {
    "sigmoid": ({"use": "additive", "calibration": "sigmoid"}, {}),
    "isotonic": ({"use": "additive", "calibration": "isotonic"}, {}),
    "base rate": ("additive", {"base_rate": 0.001}),
    "row weights": ("additive", {"row_weight": "w"}),
    "a budget, with a sampler": ({"sampler": "smote", "learner": "additive", "threshold": {"budget": 0.5}}, {}),
    "a budget, in time": ({"use": "additive", "threshold": {"budget": 0.7}}, {"time": "t"}),
}


@pytest.mark.parametrize("name", DECISIONS)
def test_no_decision_spoils_the_sum(name):
    method, keys = DECISIONS[name]
    model = imbal.fit(WEIGHTED, "label", method, drop=list({"w", "t"} - set(keys.values())), **keys)
    assert_adds_up(model, frame(seed=1))
    assert_adds_up(model.decide(base_rate=0.02, threshold=0.1), frame(seed=1))
    assert any("would spoil the sum" in note for note in model.notes) == (name == "isotonic")


def test_three_classes_have_a_sum_each_also_when_calibrated():
    table = UNWEIGHTED.assign(label=np.where(UNWEIGHTED["x0"] < -0.5, "maybe", UNWEIGHTED["label"]))
    card = assert_adds_up(imbal.fit(table, "label", {"use": "additive", "calibration": "sigmoid"}), frame(seed=1))
    assert card.baselines.shape == (3,)


def test_a_model_with_pairs_has_no_scorecard():
    for method in ({"use": "gradient-boosting", "size": 3, "min_samples_leaf": 2}, "cart"):
        assert scorecard_of(imbal.fit(UNWEIGHTED, "label", method)._fitted) is None


def test_it_finds_the_true_curves_a_spike_and_the_gaps_own_effect(rng):
    x, code, noise = rng.uniform(-3, 3, 8000), rng.integers(10, size=8000), rng.normal(size=8000)
    is_gap = rng.random(8000) < 0.1
    truth = np.where(is_gap, 2, np.sin(x)) + 2 * (code == 4) - 2
    table = pd.DataFrame({"x": np.where(is_gap, np.nan, x), "code": code, "noise": noise})
    model = imbal.fit(table.assign(y=rng.random(8000) < expit(truth)), "y", "additive", positive="True")
    assert np.abs(logit(model.predict_proba(table)[:, 1]) - truth).mean() < 0.2


def test_thinned_rows_give_the_true_share(rng):
    X = rng.normal(size=(1500, 2))
    y = (rng.random(1500) < expit(2 * X[:, 0])).astype(int)
    weights = np.where(y, 1, 20) * rng.uniform(1, 2, 1500)
    scores = fitted("additive", X, y, row_weights=weights).predictor.scores(X).values[:, 1]
    assert np.average(scores, weights=weights) == pytest.approx(np.average(y, weights=weights), rel=0.15)


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(additive, "ROWS_WORTH_THREADS", 0)
    X, y = UNWEIGHTED.drop(columns="label").to_numpy(), (UNWEIGHTED["label"] == "yes").to_numpy(int)
    alone = fitted("additive", X, y).predictor.scores(X).values
    with using_threads(2):
        assert np.array_equal(fitted("additive", X, y).predictor.scores(X).values, alone)


def test_free_text_has_a_curve_of_its_words_score_and_alone_a_weight_per_word(rng):
    is_bad = rng.random(300) < 0.3
    words = [
        " ".join([*rng.choice(list("abcdefgh"), 5) + np.array("x", object), "poor" if bad else "good"])
        for bad in is_bad
    ]
    table = pd.DataFrame({"note": words, "x": rng.normal(size=300), "y": is_bad ^ (rng.random(300) < 0.15)})
    beside = imbal.fit(table, "y", "additive", words="note", allow="note")
    [curve] = [each for each in scorecard_of(beside._fitted).curves if each.title == "note, by the score of its words"]
    assert curve.log_odds[-1] > curve.log_odds[0] + 1
    alone = imbal.fit(table, "y", "additive", text="note")
    assert roc_auc_score(is_bad, alone.predict_proba(table)[:, 1]) > 0.99
    assert any("straight line" in note for note in alone.notes)


def test_temperature_scaling_is_platts_sigmoid_of_the_log_odds(rng):
    margins = rng.normal(-4, 3, 3000)
    truth = (rng.random(3000) < expit(margins / 2 + 1)).astype(int)
    probabilities = np.column_stack([expit(-margins), expit(margins)])
    found = TemperatureScaling.fitted(probabilities, truth)
    assert found(probabilities) == pytest.approx(Sigmoid.fitted(margins, truth == 1)(margins), abs=1e-5)
    assert found.slope == pytest.approx(LogisticRegression().fit(margins[:, None], truth).coef_[0, 0], rel=0.02)


def test_temperature_scaling_finds_the_true_slope_and_intercepts_of_three_classes(rng):
    logs = rng.normal(0, 2, (5000, 3))
    truth = (logs / 2 + [1, 0, -1] + rng.gumbel(size=logs.shape)).argmax(axis=1)
    found = TemperatureScaling.fitted(softmax(logs, axis=1), truth)
    assert [found.slope, *found.intercepts] == pytest.approx([0.5, 1, 0, -1], abs=0.07)
