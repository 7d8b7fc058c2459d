"""What a run stores for its pictures in two dimensions."""

from pathlib import Path

import numpy as np
import pytest
from helpers import config, frame
from sklearn.neighbors import KNeighborsClassifier

import imbal
from imbal.experiment.records import dataset_views
from imbal.results.outcomes import Boundary
from imbal.results.run import Run


def test_a_view_cannot_fail_a_run(monkeypatch, caplog):
    monkeypatch.setattr(dataset_views, "two_dimensions", lambda X: np.empty(2**62))
    assert (imbal.run(config(["constant"])).scores["status"] == "ok").all()
    assert "no view of it" in caplog.text


def test_a_damaged_view_is_made_again():
    imbal.run(config(["constant"]))
    [view] = Path("results/experiment/views").iterdir()
    whole = view.read_bytes()
    view.write_bytes(whole[:300])
    imbal.run(config(["constant"]))
    assert view.read_bytes() == whole


def test_two_features_keep_their_units_and_a_boundary_follows_the_threshold():
    rows = frame(features=2).assign(x1=lambda rows: 500 + 100 * rows["x1"])
    X = rows[["x0", "x1"]].to_numpy()
    nearest = {"use": "sklearn.neighbors.KNeighborsClassifier", "n_neighbors": 5}
    methods = {
        "Plain": nearest,
        "Moved": nearest | {"threshold": 0.1},
        "SMOTE": {"sampler": "smote", "learner": "constant"},
    }
    run = Run.read(imbal.run(config(methods, rows, scale="minmax"), jobs=1).folder)
    assert sorted(map(tuple, run.view("data")[0])) == sorted(map(tuple, X))

    sampled = run.first_outcome("data", "SMOTE")
    is_trained_on = ~np.isin(np.arange(len(X)), sampled.predictions.rows)
    trained, y = X[is_trained_on], (rows["label"] == "yes")[is_trained_on]
    points, _, copies = sampled.view
    assert np.sort(points[copies >= 0], axis=0) == pytest.approx(np.sort(trained, axis=0))
    assert (copies < 0).sum() == (~y).sum() - y.sum()

    for method, threshold in (("Plain", 0.5), ("Moved", 0.1)):
        boundary = Boundary.among(run.first_outcome("data", method).arrays)
        ends = boundary.extent.reshape(2, 2)
        assert (ends[:, 0] < X.min(axis=0)).all() and (ends[:, 1] > X.max(axis=0)).all()
        grid = np.dstack(np.meshgrid(*(np.linspace(*pair, 120) for pair in ends))).reshape(-1, 2)
        own = KNeighborsClassifier().fit(trained / np.ptp(trained, axis=0), y)
        expected = own.predict_proba(grid / np.ptp(trained, axis=0))[:, 1] > threshold
        assert (boundary.predicted == expected).all()
