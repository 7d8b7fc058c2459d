"""The made-up data sets."""

from typing import get_args

import numpy as np
import pytest

import imbal
from imbal.config import load_config
from imbal.datasets.corpora.named_sets import members
from imbal.datasets.corpora.synthetic import generate
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.synthetic_settings import Shape, SyntheticSettings
from imbal.errors import InputError


@pytest.mark.parametrize("shape", get_args(Shape))
def test_the_best_balanced_accuracy_is_1_less_half_the_overlap(shape):
    """A fine histogram of many rows is nearly the best classifier, and is tested on new rows."""
    train, test = (generate(SyntheticSettings(shape, 60_000, 1, 0.4), seed) for seed in (0, 1))
    least, span = train.X.min(axis=0), np.ptp(train.X, axis=0)
    cells = [((data.X - least) / span * 60).astype(int).clip(0, 59) @ [60, 1] for data in (train, test)]
    is_minority = np.bincount(cells[0], train.y - 0.5, 3600) > 0
    assert np.mean(is_minority[cells[1]] == test.y) == pytest.approx(0.8, abs=0.02)


def test_without_overlap_the_checkerboard_is_exact():
    data = imbal.dataset("synthetic", shape="checkerboard", rows=2200, ratio=10, overlap=0)
    assert np.bincount(data.y).tolist() == [2000, 200]
    assert (np.floor(4 * np.asarray(data.X)).sum(axis=1) % 2 == data.y).all()


def test_the_seed_decides_the_rows():
    first, again, other = (np.asarray(imbal.dataset("synthetic", rows=220, seed=seed).X) for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).all()


def test_a_list_is_a_sweep():
    keys = {"use": "synthetic", "shape": "paw", "ratio": [5, 20], "overlap": 0.1}
    assert [spec.label for spec in members(DatasetSpec(**keys))][1] == "synthetic/paw/ratio=20, overlap=0.1"
    protocols = {"a": "cv", "b": "holdout"}
    entries = load_config(
        {"datasets": [keys | {"name": "S"}], "protocols": protocols, "methods": ["cart"]}
    ).settings.datasets
    assert [(entry.label, entry.synthetic.ratio) for entry in entries][1:3] == [
        ("S/ratio=5/b", 5),
        ("S/ratio=20/a", 20),
    ]


@pytest.mark.parametrize(
    "data, keys, message",
    [
        ("synthetic", {"rows": 100, "ratio": 200}, "fewer than 2"),
        ("synthetic", {"overlap": 1}, "overlap"),
        ("synthetic", {"ratio": [2, 3]}, "only a run"),
        ("synthetic", {"imbalance": 20}, "write ratio"),
        ("wine", {"ratio": 3}, "write imbalance"),
    ],
)
def test_bad_settings_are_refused(data, keys, message):
    with pytest.raises(InputError, match=message):
        imbal.describe(data, **keys)
