"""Other people's classes: how they are built, checked, fingerprinted and reported."""

import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from helpers import blobs, clouds, config, fitted, frame, need, recipe
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import imbal
from imbal.foreign.checking import BadReturnValue
from imbal.foreign.importing import Importer


class Answering:
    def __init__(self, **answers):
        vars(self).update(answers)

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.zeros(len(X), int)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"predict": lambda X: np.full(len(X), "1")}, "predict returned '1', where the classes are the numbers 0, 1"),
        ({"predict": lambda X: np.full(len(X), 0.3)}, "predict returned 0.3"),
        ({"predict": lambda X: np.full(len(X), np.nan)}, "predict returned NaN"),
        ({"predict": lambda X: [0]}, r"labels of shape \(1,\) for 100 rows"),
        ({"predict": lambda X: None}, "labels of shape"),
        ({"predict_proba": lambda X: np.full((len(X), 2), np.nan)}, "predict_proba returned NaN"),
        ({"predict_proba": lambda X: X[:, :2]}, "not from 0 to 1"),
        ({"predict_proba": lambda X: np.ones((len(X), 2))}, "sums to 2"),
        ({"predict_proba": lambda X: np.ones(len(X))}, "a column per class"),
        ({"decision_function": lambda X: np.full(len(X), np.inf)}, "returned infinity"),
    ],
)
def test_a_wrong_answer_fails_and_says_what_was_returned(answers, message):
    X, y = blobs()
    with pytest.raises(BadReturnValue, match=message):
        fitted(Answering(**answers), X, y).predictor.scores(X)


@pytest.mark.parametrize(
    ("resample", "message"),
    [
        (lambda X, y: (X[:, :2], y), r"shape \(100, 2\), where it was given 4 columns"),
        (lambda X, y: (X, y + 1), "returned 2, where the classes"),
        (lambda X, y: (X * np.nan, y), "returned NaN"),
        (lambda X, y: (X, y[1:]), "labels of shape"),
        (lambda X, y: (X[y == 0], y[y == 0]), "no rows of one class"),
        (lambda X, y: X, "not the pair"),
    ],
)
def test_a_wrong_sample_fails_and_says_what_was_returned(resample, message):
    with pytest.raises(BadReturnValue, match=message):
        fitted({"sampler": Answering(fit_resample=resample), "learner": "cart"}, *blobs())


def test_a_users_classes_get_all_the_classes():
    seen = Answering(fit_resample=lambda X, y: (X[y != 9], y) if len(set(y)) == 3 else None)
    X, y = clouds()
    scores = fitted({"sampler": seen, "learner": "sklearn.naive_bayes.GaussianNB"}, X, y).predictor.scores(X)
    assert scores.values.shape == (156, 3)
    assert (scores.predicted == y).mean() > 0.9


@pytest.mark.parametrize("wrapped", [lambda svm: svm, make_pipeline, lambda svm: GridSearchCV(svm, {"C": [1]}, cv=2)])
def test_margins_of_three_pairs_are_not_taken_for_those_of_three_classes(wrapped):
    X, y = clouds(gap=9)
    by_class, by_pair = (fitted(wrapped(SVC(decision_function_shape=shape)), X, y) for shape in ("ovr", "ovo"))
    assert np.array_equal(by_class.predictor.scores(X).values.argmax(axis=1), y)
    with pytest.raises(BadReturnValue, match="Set decision_function_shape to ovr"):
        by_pair.predictor.scores(X)


@pytest.mark.parametrize("by_cost", [{"threshold": "cost"}, {"tune": {"grid": {"C": [1e-9, 1]}, "metric": "cost"}}])
def test_a_choice_by_cost_is_refused_where_the_costs_do_not_reach(by_cost):
    entry = {"use": "sklearn.pipeline.Pipeline", "steps": [["learn", {"use": "logistic"} | by_cost]]}
    with pytest.raises(imbal.InputError, match="costs do not reach"):
        imbal.fit(frame(), method=entry, costs={"fn": 20})


@pytest.mark.slow
def test_smote_variants_does_not_log_its_every_step(caplog):
    need(find_spec("smote_variants"), "smote-variants")
    assert fitted({"sampler": "smote_variants.SMOTE", "learner": "cart"}, *blobs()).details["rows_sampled"] == 160
    assert not [record for record in caplog.records if record.name == "smote_variants"]


def test_an_error_names_the_users_line_and_its_traceback_is_kept(own_classes, cli):
    frame().assign(x0=999).to_csv("t.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: t.csv}]\nprotocol: holdout\nmethods: [own.Faulty]")
    line = Path("own.py").read_text().split("this fold is cursed")[0].count("\n") + 1
    done = cli("run", "c.yaml", code=1)
    assert f"(own.py, line {line})" in " ".join(done.stdout.split())
    assert "failures.log" in done.stderr
    assert 'raise RuntimeError("this fold is cursed")' in Path("results/c/failures.log").read_text()


STEPS = [["scale", {"use": "sklearn.preprocessing.StandardScaler"}], ["learn", {"use": "cart", "max_depth": 2}]]


@pytest.mark.parametrize(
    "entry",
    [
        {"use": "sklearn.pipeline.Pipeline", "steps": STEPS},
        {"use": "imblearn.pipeline.Pipeline", "steps": [["sample", {"use": "smote"}], *STEPS]},
        {"use": "sklearn.calibration.CalibratedClassifierCV", "estimator": {"use": "linear-svm"}, "cv": 2},
        {"use": "sklearn.ensemble.AdaBoostClassifier", "estimator": STEPS[1][1], "n_estimators": 3},
        {"use": "sklearn.ensemble.VotingClassifier", "estimators": [["a", {"use": "knn"}], STEPS[1]], "voting": "soft"},
        {"use": "cart", "class_weight": "ratio", "criterion": "entropy"},
        {"use": "imbal.RUSOnce", "learner": {"use": "logistic"}},
        make_pipeline(StandardScaler(), LogisticRegression()),
        imbal.ARIRF(size=5),
    ],
)
def test_parts_nest_either_way_and_survive_a_model_file(entry):
    model = imbal.fit(frame(gap=3), method=entry)
    new = frame(gap=3, seed=1)
    model.save("m")
    assert (imbal.load("m", trust=True).predict(new) == new["label"]).mean() > 0.9


def test_an_estimator_object_runs_and_its_settings_are_in_the_key():
    first, second = (imbal.run(config({"M": LogisticRegression(C=C)}, frame(gap=0.7))).scores for C in (1, 1e-4))
    assert first["tp"].sum() > second["tp"].sum() == 0


def test_lightgbm_keeps_to_one_thread_unless_told_and_runs_after_its_threads_did():
    import lightgbm

    lightgbm.LGBMClassifier(n_estimators=2, n_jobs=2, verbose=-1).fit(*blobs())
    entry = {"use": "lightgbm.LGBMClassifier", "n_estimators": 5, "min_child_samples": 3, "verbose": -1}
    assert [recipe(entry | more).blueprint.build(7).n_jobs for more in ({}, {"n_jobs": 2})] == [1, 2]
    results = imbal.run(config({"M": entry}), timeout=60)
    assert results.table("auc").iloc[0, 0] > 0.8
    assert json.loads((results.folder / "run.json").read_text())["versions"]["lightgbm"] == lightgbm.__version__


USES = {
    "at the top": "import helper\nLIMIT = lambda: helper.CUT",
    "by name": "from helper import CUT\nLIMIT = lambda: CUT",
    "in a function": "def LIMIT():\n    from helper import CUT\n    return CUT",
    "by a computed name": "named = __import__('help' + 'er')\nLIMIT = lambda: named.CUT",
}


@pytest.mark.parametrize("use", USES)
def test_an_edit_to_a_helper_on_the_path_counts(own_classes, monkeypatch, use):
    Path("lib").mkdir()
    monkeypatch.syspath_prepend(Path("lib").resolve())
    Path("own.py").write_text(f"{USES[use]}\n" + Path("own.py").read_text().replace("0.75", "LIMIT()"))
    found = []
    try:
        for cut in (0.75, 99.0):
            Path("lib/helper.py").write_text(f"CUT = {cut}")
            found.append(imbal.run(config(["own.Cut"]), jobs=1).scores["tp"].sum())
    finally:
        sys.modules.pop("helper", None)
    assert found[0] > 10
    assert found[1] == 0
    assert sorted(path.name for path in Path("results/experiment/own-code").iterdir()) == ["helper.py", "own.py"]


def test_a_fingerprint_follows_content_and_not_the_clock(own_classes):
    before = Importer(Path()).find("own.Cut")[1]
    os.utime("own.py")
    assert Importer(Path()).find("own.Cut")[1] == before
