"""`imbal predict --top`, for a whole file and for each of its groups. The files are read in several blocks."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest
from helpers import frame

import imbal
from imbal.datasets.readers import decoding

ROWS = frame(negatives=160, positives=40).sample(frac=1, random_state=0, ignore_index=True)
ROWS["amount"] = np.arange(200) % 7 * 30
DAY = np.arange(200) % 13 % 5
MOMENTS = pd.Series(pd.Timestamp("2024-01-10") + pd.to_timedelta(DAY * 24 + np.arange(200) % 24, "h"))


@cache
def model(by_row_costs):
    method = {"use": "logistic", "threshold": "cost" if by_row_costs else None}
    return imbal.fit(ROWS, "label", method, costs={"fn": "amount"})


@pytest.fixture
def top(cli, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 4000)
    monkeypatch.setattr(decoding, "PIECE_LINES", 20)

    def invoke(rows, *words, by_row_costs=False, code=0):
        model(by_row_costs).save("m")
        rows.to_csv("new.csv", index=False)
        done = cli("predict", "m", "new.csv", "--top", *words, code=code)
        return (None if code else pd.read_csv(io.StringIO(done.stdout))), done.stderr

    return invoke


def flagged(found):
    return set(found.index[found["prediction"] == "yes"])


def highest(values, groups, count):
    return set(values.index[values.groupby(groups).rank(method="first", ascending=False) <= count])


@pytest.mark.parametrize(("quota", "count"), [("0.29", 58), ("40", 40), ("1", 1), ("1.0", 200), ("999", 200)])
def test_a_share_or_a_count_is_flagged_exactly(top, quota, count):
    found, _ = top(ROWS, quota)
    assert flagged(found) == set(found["score"].nlargest(count).index)


@pytest.mark.parametrize(
    "day",
    [
        DAY,
        np.array(list("abcde"))[DAY],
        MOMENTS,
        MOMENTS.dt.strftime("%d/%m/%Y %H:%M"),
        MOMENTS.dt.strftime("%Y-%m-%dT%H:%M:%S-08:00"),
    ],
    ids=["numbers", "words", "moments", "day first", "local times"],
)
def test_each_group_gets_its_own_count(top, day):
    found, said = top(ROWS.assign(day=day), 3, "--per", "day")
    assert list(found) == ["prediction", "score"]
    assert flagged(found) == highest(found["score"], DAY, 3)
    assert "Flagged 15 of 200 rows, in 5 " in said


def test_a_share_is_rounded_down_in_each_group(top):
    found, _ = top(ROWS.assign(day=DAY), 0.1, "--per", "day")
    assert np.bincount(DAY, found["prediction"] == "yes").tolist() == (np.bincount(DAY) // 10).tolist()


def test_rows_without_a_group_are_one_more(top):
    found, said = top(ROWS.assign(day=MOMENTS.where(DAY > 0)), 2, "--per", "day")
    assert flagged(found) == highest(found["score"], DAY, 2)
    assert "'day' is empty in 46 rows. Such rows are one more group, with 2 flags" in said


def test_of_rows_that_tie_the_earlier_are_flagged(top):
    found, said = top(ROWS.loc[[0] * 6].assign(day=list("aabbba")), 2, "--per", "day")
    assert flagged(found) == {0, 1, 2, 3}
    assert "2 rows after them not" in said


def test_rows_with_their_own_costs_go_by_what_a_flag_saves(top):
    found, _ = top(ROWS.assign(day=DAY), 4, "--per", "day", by_row_costs=True)
    assert flagged(found) == highest(found["score"] * ROWS["amount"] - (1 - found["score"]), DAY, 4)


def test_a_header_alone_has_no_groups(top):
    assert "Flagged 0 of 0 rows" in top(ROWS[:0].assign(day=""), 3, "--per", "day")[1]


@pytest.mark.parametrize("words", [["0"], ["2.5"], ["nan"], ["5%"], ["3", "--per", "absent"]])
def test_a_wrong_quota_or_column_is_refused(top, words):
    assert repr(words[-1]) in top(ROWS, *words, code=2)[1]
