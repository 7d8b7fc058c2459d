"""More than two classes."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import clouds, config
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbal


def table(counts=(90, 45, 21), names=("2", "10", "33", "4"), **rest):
    X, y = clouds(counts, **rest)
    return pd.DataFrame(X).assign(label=np.array(names)[y])


def test_scores_per_fold_equal_plain_scikit_learns():
    rows = table(gap=1)
    results = imbal.run(config(["logistic"], rows))
    names = {"accuracy": "accuracy", "f1": "f1_macro", "recall": "recall_macro", "auc": "roc_auc_ovo"}
    cv = RepeatedStratifiedKFold(n_splits=3, n_repeats=1, random_state=0)
    model = LogisticRegression()
    theirs = cross_validate(
        make_pipeline(StandardScaler(), model), rows.iloc[:, :4].to_numpy(), rows["label"], cv=cv, scoring=names
    )
    for name in names:
        assert results.scores[name].to_numpy() == pytest.approx(theirs[f"test_{name}"])
    [about] = json.loads((results.folder / "run.json").read_text())["datasets"]
    assert (about["classes"], about["counts"], about["positive"]) == (["2", "10", "33"], [90, 45, 21], None)
    assert results.scores[["tp", "fp", "fn", "tn"]].isna().all(axis=None)


@pytest.mark.parametrize("protocol", [{"folds": 3}, "holdout"])
def test_a_class_of_one_row_fails_no_cell_and_is_warned_of(protocol, caplog):
    methods = {"A": "rus-once", "B": {"sampler": "smote", "learner": "sklearn.naive_bayes.GaussianNB"}}
    methods["C"] = {"use": "knn", "calibration": "sigmoid", "threshold": "prior"}
    scores = imbal.run(config(methods, table((60, 30, 12, 1)), protocol=protocol)).scores
    assert (scores["status"] == "ok").all()
    assert scores["auc"].min() > 0.7
    assert "no row of '4' (1 row)" in caplog.text


def test_positive_still_makes_two_classes():
    scores = imbal.run(config(["logistic"], datasets=[{"data": table(), "positive": "33"}])).scores
    assert (scores["tp"] + scores["fn"]).sum() == 21


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (np.arange(400) % 50, "50 different numbers, from 0 to 49, so it is probably not the class"),
        (np.arange(400) % 12 / 7, "probably not the class"),
        ([f"c{n % 101}" for n in range(400)], "over the limit of 100"),
    ],
)
def test_a_target_with_too_many_values_is_refused(labels, message):
    with pytest.raises(imbal.InputError, match=message):
        imbal.run(config(["cart"], table((300, 100)).assign(label=labels)))


@pytest.mark.parametrize("method", ["one-class", {"use": "cart", "threshold": 0.3}, {"use": "cart", "threshold": "f1"}])
def test_what_needs_two_classes_says_so_before_any_fit(method):
    with pytest.raises(imbal.InputError, match="needs two classes, and there are 3"):
        imbal.run(config({"M": method}, table()))


def test_predict_gives_a_score_per_class(cli):
    table().to_csv("t.csv", index=False)
    imbal.fit("t.csv", method="logistic").save("m")
    cli("predict", "m", "t.csv", "-o", "p.csv")
    found = pd.read_csv("p.csv")
    assert list(found) == ["prediction", "score_2", "score_10", "score_33"]
    assert (found.iloc[:, 1:].idxmax(axis=1) == "score_" + found["prediction"].astype(str)).all()
    assert (found["prediction"] == pd.read_csv("t.csv")["label"]).mean() > 0.9


def test_a_third_label_that_means_no_label_is_no_class(caplog):
    imbal.run(config(["constant"], table(names=("no", "yes", "NA"))))
    assert "left out 21 rows without a label" in caplog.text
