"""The race of a comparison's panel, with its sizes made small enough for a test."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import imbal
from imbal.compare import race
from imbal.compare.planning import plan_comparison
from imbal.deciding.goal_options import goal_to_rank_by


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr(race, "SAMPLE_ROWS", 400)
    monkeypatch.setattr(race, "ROWS_OF_THE_RAREST", 40)


def ring(rows=1500):
    """No line parts the classes, so every linear method is far behind."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, 2))
    return pd.DataFrame(points, columns=["a", "b"]).assign(y=np.hypot(*points.T) + rng.normal(0, 0.2, rows) > 1.8)


def dataset(table, **keys):
    return plan_comparison({"data": table, "target": "y", **keys}, goal_to_rank_by(None, {}), {}).datasets[0].data


def test_the_losers_of_the_race_are_stopped_and_shown(cli):
    ring().to_csv("t.csv", index=False)
    done = cli("compare", "t.csv", "--cost", 5, "--folds", 2, "--repeats", 1, "--jobs", 1)
    stopped = json.loads(Path("results/t/comparison.json").read_text())["race"]["stopped"]
    assert stopped["Logistic"] < -0.3
    assert done.stdout.count("stopped in the race") == len(stopped)
    assert not set(stopped) & set(pd.read_csv("results/t/scores.csv")["method"])
    assert "tuned threshold" not in done.stdout  # the goal tunes every method
    assert "Expect about" in done.stderr


def test_the_sample_keeps_the_class_share_and_whole_groups():
    table = ring().assign(customer=np.arange(1500) // 3)
    data = dataset(table, group="customer")
    sample = race._sample(data)
    assert sample.y.mean() == pytest.approx(data.y.mean(), abs=0.02)
    assert set(np.unique(sample.groups, return_counts=True)[1]) == {3}


def test_no_row_of_a_test_file_is_raced():
    ring().to_csv("train.csv", index=False)
    ring(300).assign(a=lambda rows: rows["a"] + 0.001).to_csv("test.csv", index=False)
    data = plan_comparison({"path": "train.csv", "test": "test.csv"}, goal_to_rank_by(None, {}), {}).datasets[0].data
    assert race._sample(data).file_rows.max() < 1500


def test_a_small_file_is_not_raced():
    assert race._sample(dataset(ring(900))) is None


def test_chosen_methods_run_alone_and_unraced():
    results = imbal.compare(ring(), methods=["logistic", "Random forest"], folds=2, repeats=1, jobs=1)
    assert results.ranking.index.tolist() == ["Random forest", "Logistic"]
    assert not (results.folder / "race").exists()


def test_an_unknown_method_is_refused_with_the_nearest_label():
    with pytest.raises(imbal.InputError, match="Random forest"):
        imbal.compare(ring(), methods="random forrest")
