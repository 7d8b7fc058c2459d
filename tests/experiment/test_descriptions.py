"""A data set's view, and the types of its minority rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from helpers import config, one_feature

import imbal
from imbal.arrays.matrices import Span
from imbal.experiment.records import minority_types
from imbal.methods.fold import Fold


def test_a_view_cannot_fail_a_run(monkeypatch, caplog):
    monkeypatch.setattr(minority_types, "two_dimensions", lambda X: np.empty(2**62))
    assert (imbal.run(config(["constant"])).scores["status"] == "ok").all()
    assert "no view of it" in caplog.text


def test_a_damaged_view_is_made_again():
    imbal.run(config(["constant"]))
    [view] = Path("results/experiment/views").iterdir()
    whole = view.read_bytes()
    view.write_bytes(whole[:300])
    imbal.run(config(["constant"]))
    assert view.read_bytes() == whole


def test_minority_types_by_hand():
    safe = [100, 101, 102, 103, 104, 105]
    pair = [10.4, 10.6]
    outlier = [30.5]
    triple = [20.3, 20.5, 20.7]
    fold = Fold(*one_feature(range(40), [*safe, *triple, *pair, *outlier]))
    fold = replace(fold, spans=(Span("x", range(1), False),))
    assert (12 * minority_types.type_shares(fold)).round().tolist() == [6, 3, 2, 1]
