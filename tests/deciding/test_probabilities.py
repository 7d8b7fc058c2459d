"""Only calibrated scores are called probabilities."""

import numpy as np
import pytest
from helpers import frame

import imbal
from imbal.config import load_config
from imbal.datasets.corpora.store import Store
from imbal.models.fitting import fit_model

WEIGHTED = {"use": "logistic", "class_weight": "balanced"}
SAMPLED = {"sampler": "rus", "learner": "logistic"}


def rare_positives(seed=0):
    return frame(negatives=1400, positives=100, gap=0.6, seed=seed)


@pytest.mark.parametrize(
    ("method", "kind"),
    [
        ("logistic", "probabilities"),
        ({"use": "bagging", "size": 2, "learner": "logistic"}, "probabilities"),
        (WEIGHTED | {"calibration": "sigmoid"}, "probabilities"),
        ({"use": "bagging", "size": 2, "learner": WEIGHTED | {"calibration": "sigmoid"}}, "probabilities"),
        (WEIGHTED, "uncalibrated"),
        ({"use": "bagging", "size": 2, "learner": SAMPLED}, "uncalibrated"),
        ({"sampler": "rus", "learner": {"use": "logistic", "calibration": "sigmoid"}}, "uncalibrated"),
        ({"use": "balanced-random-forest", "size": 5}, "uncalibrated"),
        ({"use": "sklearn.linear_model.LogisticRegression", "class_weight": "balanced"}, "uncalibrated"),
        ("cart", "uncalibrated"),
        ({"use": "rusboost", "size": 5}, "votes"),
    ],
)
def test_a_model_says_what_its_scores_are(method, kind):
    assert imbal.fit(rare_positives(), method=method).score_kind == kind


@pytest.mark.filterwarnings("ignore:These scores")
@pytest.mark.parametrize(
    "method", [WEIGHTED, SAMPLED | {"threshold": {"recall": 0.7}}, {"use": "rusboost", "size": 10, "threshold": "f1"}]
)
def test_calibrating_gives_the_true_rate_and_flags_the_same_rows(method):
    config = load_config({"datasets": [{"data": rare_positives()}], "methods": {"M": method}})
    plain = fit_model(config, None, None, Store.at(None), jobs=1)
    calibrated = fit_model(config, None, None, Store.at(None), jobs=1, calibrate=True)
    new_rows = rare_positives(seed=1)
    probabilities = calibrated.predict_proba(new_rows)[:, 1]
    is_flagged = calibrated.predict(new_rows) == "yes"
    assert calibrated.score_kind == "probabilities"
    assert probabilities.mean() == pytest.approx(100 / 1500, abs=0.015)
    assert np.array_equal(is_flagged, plain.predict(new_rows) == "yes")
    assert np.array_equal(is_flagged, probabilities > calibrated._metadata.details["threshold"])
