import numpy as np
import pytest
from helpers import blobs, clouds, fitted

import imbal
from imbal.methods.fold import Fold
from imbal.methods.inner_cv import inner_splits


def knn_tuned(*values):
    return {"use": "knn", "tune": {"grid": {"k": list(values)}}}


def test_a_threshold_for_gmean_finds_more_of_a_rare_class():
    training = blobs(950, 50, gap=0.6)
    X, y = blobs(950, 50, gap=0.6, seed=1)
    plain = fitted("logistic", *training).predictor.scores(X)
    moved = fitted({"use": "logistic", "threshold": "gmean"}, *training).predictor.scores(X)
    assert np.array_equal(plain.values, moved.values)
    assert plain.predicted[y == 1].mean() < 0.2
    assert moved.predicted[y == 1].mean() > 0.5


@pytest.mark.parametrize("metric", ["auc", "brier"])
@pytest.mark.parametrize("data", [blobs(300, 100, gap=0.5), clouds((200, 100, 60), gap=1)])
def test_tuning_picks_by_held_out_rows_not_by_fit(data, metric):
    entry = {"use": "knn", "tune": {"grid": {"k": [1, 25]}, "metric": metric}}
    assert fitted(entry, *data).details == {"tuned": {"k": 25}}


def test_inner_folds_keep_groups_together_and_source_rows_in_training():
    X, y = blobs()
    fold = Fold(X, y, source=np.arange(100) < 30, groups=np.arange(100) // 2)
    splits = list(inner_splits(fold, 3, np.random.default_rng(0)))
    assert sum(len(held) for _, held in splits) == 70
    for seen, held in splits:
        assert not set(seen.groups) & set(fold.groups[held])
        assert seen.source.sum() == 30


@pytest.mark.parametrize("groups", [None, np.arange(200) % 40])
def test_inner_folds_never_look_ahead(groups):
    fold = Fold(*blobs(140, 60), times=np.random.default_rng(0).integers(50, size=200), groups=groups)
    splits = list(inner_splits(fold, 3, np.random.default_rng(0)))
    assert len(splits) == 3
    for seen, held in splits:
        assert seen.times.max() < fold.times[held].min()
        assert groups is None or not set(seen.groups) & set(groups[held])


def test_tuning_after_over_sampling_is_not_fooled_by_the_copies():
    fit = fitted({"sampler": "ros", "learner": knn_tuned(1, 45)}, *blobs(300, 60, gap=0.5))
    assert fit.details["tuned"] == {"k": 45}


def test_tuning_after_synthetic_rows_is_noted():
    with pytest.warns(imbal.AdjustmentWarning, match="synthetic rows were made before"):
        fitted({"sampler": "smote", "learner": knn_tuned(1, 45)}, *blobs())


def test_tuning_without_rows_to_hold_out_takes_the_first_values_and_says_why():
    with pytest.warns(imbal.AdjustmentWarning, match="nothing was tuned.*same `time`"):
        fit = fitted(knn_tuned(25, 1), *blobs(), times=np.zeros(100))
    assert fit.details["tuned"] == {"k": 25}


def test_members_choices_are_recorded_and_a_threshold_without_effect_is_noted():
    with pytest.warns(imbal.AdjustmentWarning, match="no effect on a mean"):
        fit = fitted({"use": "bagging", "size": 2, "learner": {"use": "logistic", "threshold": "f1"}}, *blobs())
    assert fit.details["by_member"] == [{"threshold": member.rule.threshold} for member in fit.predictor.members]
