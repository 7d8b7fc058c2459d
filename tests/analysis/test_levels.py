"""The significance tests seldom call equal methods different, and are withheld where they would."""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import blobs, config, fitted, frame

import imbal
from imbal.analysis.significance import seeds
from imbal.intervals import bootstrap

LEVELS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "levels.py"))
TRIALS = 20
MOST_FALSE_FINDINGS = 5  # of 2 × TRIALS; a test at 5% has more once in seventy times
ONE_DRAW = {"use": "under-bagging", "size": 1, "learner": "logistic"}


@pytest.mark.parametrize("design", LEVELS["DESIGNS"])
def test_equal_methods_seldom_differ_and_a_better_one_can(design, monkeypatch):
    monkeypatch.setattr(bootstrap, "SAMPLES", 200)
    rates = LEVELS["rates"](LEVELS["DESIGNS"][design], TRIALS)
    assert round(TRIALS * (rates.level_of_means + rates.level_of_nearest)) <= MOST_FALSE_FINDINGS
    assert rates.power > 0


def within(cli, *words):
    [tests] = json.loads(cli("stats", "results", "--metric", "auc", "--format", "json", *words).stdout)
    return tests["within"][0]


def test_repeats_of_cross_validation_add_few_degrees_of_freedom(cli):
    protocol = {"use": "cv", "folds": 4, "repeats": 5}
    scores = imbal.run(config(["logistic", "knn"], frame(gap=0.7), protocol=protocol), jobs=1).scores
    gaps = scores.query("method == 'knn'")["auc"].to_numpy() - scores.query("method == 'logistic'")["auc"].to_numpy()
    error = np.sqrt((1 / 20 + 1 / 3) * gaps.var(ddof=1))
    [gap] = within(cli)["gaps"]
    assert gap["high"] - gap["difference"] == pytest.approx(2.2622 * error, rel=1e-3)  # t's quantile at 9


def run_on_a_test_set(methods, repeats):
    frame(negatives=60, positives=8, gap=0.6).to_csv("train.csv", index=False)
    frame(negatives=600, positives=300, gap=0.6, seed=1).to_csv("test.csv", index=False)
    datasets = [{"path": "train.csv", "test": "test.csv"}]
    return imbal.run(config(methods, datasets=datasets, protocol={"use": "official", "repeats": repeats}), jobs=1)


def test_one_repeat_tests_only_the_methods_that_need_no_seed(cli):
    run_on_a_test_set({"L": "logistic", "C": "cart", "Random": ONE_DRAW}, repeats=1)
    found = within(cli, "--baseline", "L")
    assert [gap["method"] for gap in found["gaps"]] == ["C"]
    assert found["untested"] == ["Random"]
    assert "No test of Random" in " ".join(cli("table", "results", "--baseline", "L").stdout.split())


def test_the_interval_on_a_test_set_holds_the_spread_of_the_seeds(cli):
    scores = run_on_a_test_set({"L": "logistic", "Random": ONE_DRAW}, repeats=3).scores
    [gap] = within(cli, "--baseline", "L")["gaps"]
    error_of_seeds = scores.query("method == 'Random'")["auc"].sem()
    assert gap["high"] - gap["difference"] > 4.3 * error_of_seeds  # t's quantile at 2 degrees of freedom


def test_repeats_of_a_fixed_seed_give_no_test(cli):
    run_on_a_test_set({f"Seed {seed}": ONE_DRAW | {"random_state": seed} for seed in (1, 2)}, repeats=3)
    assert "Remove its `random_state`" in within(cli)["why"]


def test_a_test_set_with_too_few_positives_gives_no_test(cli):
    imbal.run(config(["logistic", "knn"], protocol={"use": "holdout", "test": 0.2}))
    assert "too few rows of a class" in within(cli)["why"]


@pytest.mark.parametrize("name", sorted((seeds.LEARNERS | seeds.TREES | seeds.BOOSTERS) - {"matching-clustering"}))
def test_a_method_that_counts_as_free_of_its_seed_fits_alike_with_two(name):
    X, y = blobs(features=1)  # with one feature, trees have no ties to break
    first, second = (fitted(name, X, y, seed).predictor.scores(X + 0.1).values for seed in (1, 2))
    assert first == pytest.approx(second, abs=1e-3)


@pytest.mark.parametrize(
    "entry",
    [
        {"use": "own.Learner"},
        {"use": "cart", "max_features": "sqrt"},
        {"use": "gradient-boosting", "subsample": 0.5},
        {"use": "gradient-boosting", "symmetric": True},
        {"use": "logistic", "calibration": "sigmoid"},
        {"use": "logistic", "threshold": {"recall": 0.9}},
        {"use": "adaboost", "learner": {"use": "knn"}},
        {"sampler": [{"use": "enn"}, {"use": "smote"}], "learner": {"use": "knn"}},
    ],
)
def test_a_method_that_draws_anything_may_be_random(entry):
    assert seeds.may_be_random(entry)


def run_transfer(repeats=5, noise=0):
    frame(negatives=120, positives=80, gap=0.7).to_csv("target.csv", index=False)
    for seed, name in enumerate(["source", "noise"], 1):
        frame(negatives=300, positives=300, seed=seed).to_csv(f"{name}.csv", index=False)
    datasets = [{"path": "target.csv", "source": "source.csv", "noise": "noise.csv"}]
    methods = {name: {"train_on": "target", "learner": name} for name in ("logistic", "knn")}
    protocol = {"use": "transfer", "labelled": 0.1, "noise": noise, "repeats": repeats}
    imbal.run(config(methods, datasets=datasets, protocol=protocol), jobs=1)


def test_unused_noise_rows_change_no_interval(cli):
    run_transfer(noise=0)
    without_noise = within(cli)["gaps"]
    run_transfer(noise=1)
    assert within(cli)["gaps"] == without_noise


def test_a_transfer_folder_without_predictions_gets_the_wider_t_test(cli):
    run_transfer()
    [narrow] = within(cli)["gaps"]
    shutil.rmtree("results/experiment/cells")
    found = within(cli)
    assert found["test"] == "corrected resampled t-test"
    assert np.ptp([found["gaps"][0]["low"], found["gaps"][0]["high"]]) > narrow["high"] - narrow["low"]


def test_one_draw_of_labelled_rows_gives_no_test(cli):
    run_transfer(repeats=1)
    assert "one repeat cannot measure" in within(cli)["why"]
