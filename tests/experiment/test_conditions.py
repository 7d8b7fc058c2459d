"""Grids, conditions, and metrics that come after the fit."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, config, frame

import imbal
from imbal.datasets.dataset import Dataset
from imbal.experiment.training.conditions import Condition, at_ratio
from imbal.experiment.training.preparing import Preparation, prepare
from imbal.messages.notes import collected_notes

X, Y = blobs(800, 200)
DATA, ROWS = Dataset(X, Y, ("no", "yes")), np.arange(1000)


def under(seed=0, **levels):
    return prepare(DATA, ROWS, seed, Preparation(condition=Condition(**levels)))


def test_label_noise_flips_exactly_its_share_and_a_higher_level_those_rows_too():
    low, high, other = ((under(seed, label_noise=x).fold.y != Y) for seed, x in ((0, 0.1), (0, 0.3), (1, 0.1)))
    assert (low.sum(), high.sum()) == (100, 300) and high[low].all() and not other[low].all()
    assert np.array_equal(DATA.y, blobs(800, 200)[1])


@pytest.mark.parametrize(("ratio", "counts"), [(20, [800, 40]), (4, [800, 200]), (2, [400, 200]), (9999, [800, 2])])
def test_imbalance_drops_rows_of_the_class_that_is_in_the_way(ratio, counts):
    assert under(imbalance=ratio).fold.counts.tolist() == counts


@pytest.mark.parametrize(("ratio", "said"), [(20, None), (330, "the ratio is 1:400"), (9999, "the ratio is 1:400")])
def test_a_ratio_that_is_missed_is_noted(ratio, said):
    with collected_notes() as notes:
        at_ratio(Y, ratio, np.random.default_rng(0))
    assert [said in note for note in notes] == ([True] if said else [])


def test_missing_values_are_imputed_from_what_is_left():
    prepared = under(missing=0.2)
    blanked = prepared.fold.X[:, :4] != X
    assert np.array_equal(prepared.fold.X[:, 4:], blanked)
    assert blanked.mean() == pytest.approx(0.2, abs=0.02) and not np.isnan(X).any()
    assert set(prepared.fold.X[blanked[:, 0], 0]) == {np.median(X[~blanked[:, 0], 0])}


def test_conditions_change_training_rows_only_and_level_0_shares_its_cells(own_classes, tmp_path):
    table = frame().assign(town=list("abcd") * 25).iloc[:, [0, 1, 5, 4]]
    methods = {"Spy": {"use": "own.Spy", "folder": str(tmp_path)}}
    plain = imbal.run(config(methods, table)).scores
    imbal.run(config(methods, table, conditions={"label_noise": [0, 0.2], "missing": [0, 0.5]}))
    scores = pd.read_csv("results/experiment/scores.csv")
    assert len(list(Path().glob("*-fit.npy"))) == len(scores) == 12
    assert scores[["label_noise", "missing"]].drop_duplicates().to_numpy().tolist() == [
        [0, 0],
        [0, 0.5],
        [0.2, 0],
        [0.2, 0.5],
    ]
    assert scores["auc"].tolist() == plain["auc"].tolist() * 4  # the spy's rule is fixed, so this is of the test rows


def test_a_sampler_runs_once_per_fold_for_all_learners(own_classes, tmp_path):
    samplers = {"None": "none", "Own": {"use": "own.Counter", "folder": str(tmp_path)}}
    grid = {"samplers": samplers, "learners": ["logistic", "knn", "naive-bayes"]}
    scores = imbal.run(config(None, grid=grid), jobs=2).scores.set_index("method")
    assert len(list(Path().glob("*.call"))) == 3
    alone = imbal.run(config({"M": {"sampler": "own.EveryOther", "learner": "knn"}}), out="alone").scores
    assert scores.loc["Own + knn", "auc"].tolist() == alone["auc"].tolist()
    seconds = pd.read_csv("results/experiment/timings.csv").groupby("method")["sample_seconds"].min()
    assert seconds["Own + knn"] > 0 and seconds["Own + naive-bayes"] > 0


def test_a_new_metric_needs_no_fit_and_one_that_raises_is_noted(own_classes, caplog):
    imbal.run(config(["logistic"]))
    with caplog.at_level("INFO"):
        imbal.run(config(["logistic"], metrics=["kappa", "own.found", "own.broken"]))
    scores = pd.read_csv("results/experiment/scores.csv")
    assert " 0 cells to run" in caplog.text and scores["own.found"].tolist() == scores["tp"].tolist()
    assert scores["kappa"].min() > 0.3 and scores["own.broken"].isna().all()
    assert scores["note"].str.contains(r"own.broken failed \(KeyError: 'no such thing' \(own.py, line \d+\)").all()
