"""What a plan refuses before any fit, and how it splits groups and times."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import config, frame

import imbal
from imbal.config import load_config
from imbal.datasets.corpora.store import Store
from imbal.experiment.planning import plan


def splits_of(entry, protocol):
    made = plan.make_plan(load_config({"datasets": [entry], "protocol": protocol, "methods": ["cart"]}), Store(Path()))
    return made.datasets[0].splits


def test_too_few_rows_for_the_folds_is_refused_before_any_fit():
    with pytest.raises(imbal.InputError, match=r"'yes' has 4 rows.*At most 4 folds"):
        imbal.run(config({"M": "cart"}, frame(negatives=40, positives=4), folds=10))
    assert not Path("results").exists()


def test_dense_only_methods_are_refused_on_large_text_with_the_size(data_dir):
    with pytest.raises(imbal.InputError, match="needs dense input") as refusal:
        imbal.run({"datasets": ["reviews-hotel"], "methods": ["gradient-boosting"]}, data_dir=data_dir)
    words = re.search(r"7,765 × ([\d,]+)", str(refusal.value))[1]  # their number moves with the segmenter's version
    assert f"{7765 * int(words.replace(',', '')) * 8 / 1e9:.2f} GB" in str(refusal.value)


def test_a_method_that_learns_cannot_be_scored_on_all_rows():
    with pytest.raises(imbal.InputError, match="leaves none to learn from"):
        imbal.run(config(["cart"], protocol="whole"))


def test_too_many_cells_are_refused():
    with pytest.raises(imbal.InputError, match="limits are 1,000,000 cells"):
        imbal.run(config(["cart"], protocol={"use": "cv", "repeats": 10**9}))


@pytest.mark.parametrize("protocol", [{"use": "cv", "folds": 4, "repeats": 2}, {"use": "holdout", "repeats": 8}])
def test_groups_stay_on_one_side(protocol):
    table = frame().assign(patient=np.arange(100) // 2)
    splits = splits_of({"data": table, "target": "label", "group": "patient"}, protocol)
    assert len({split.test.tobytes() for split in splits}) == 8
    assert not any(set(split.train // 2) & set(split.test // 2) for split in splits)


def test_each_repeat_holds_out_other_groups_though_their_sizes_differ():
    site = np.repeat(np.arange(12), np.arange(20, 80, 5))
    table = frame(negatives=len(site) - 120, positives=120).assign(site=site)
    splits = splits_of({"data": table, "target": "label", "group": "site"}, {"use": "holdout", "repeats": 60})
    assert len({split.test.tobytes() for split in splits}) > 20
    assert {group for split in splits for group in site[split.test]} == set(range(12))


@pytest.mark.parametrize("protocol", [{"use": "cv", "folds": 3}, "holdout"])
def test_time_ordered_splits_test_on_later_rows(protocol):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(30, size=100), "D")
    for split in splits_of({"data": frame().assign(day=days), "target": "label", "time": "day"}, protocol):
        assert days[split.train].max() < days[split.test].min()


def test_members_by_the_ratio_are_refused_past_the_limit():
    with pytest.raises(imbal.InputError, match="at 1:4 it has 400,000 members"):
        imbal.run(config({"M": {"use": "bagging", "size": {"per_ratio": 100_000}}}))


@pytest.mark.parametrize("label", ["a\rb", "caf\udce9"])
def test_a_label_that_no_table_can_hold_is_refused_before_any_fit(label):
    with pytest.raises(imbal.InputError, match="cannot hold"):
        imbal.run(config({label: "cart"}))


def test_groups_and_time_work_together():
    table = frame(negatives=300, positives=100).assign(day=np.arange(400) // 40, customer=np.arange(400) % 40)
    for split in splits_of({"data": table, "target": "label", "time": "day", "group": "customer"}, {"folds": 3}):
        assert split.train.max() < split.test.min()
        assert not set(split.train % 40) & set(split.test % 40)
