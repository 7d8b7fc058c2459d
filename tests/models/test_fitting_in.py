"""A model among other tools: batches, pipes, and other kinds of frame."""

import io
import subprocess
import sys
from functools import cache

import pandas as pd
import polars as pl
import pytest
from helpers import IMBAL, frame

import imbal
from imbal.datasets.readers import decoding

ROWS = frame(negatives=160, positives=40).assign(town=list("abcd") * 50)


@cache
def model():
    return imbal.fit(ROWS, "label", "logistic")


@pytest.fixture
def files():
    model().save("m")
    ROWS.to_csv("new.csv", index=False)


def predicted(cli, *words):
    return pd.read_csv(io.StringIO(cli("predict", "m", "new.csv", *words).stdout))


def test_blocks_give_the_scores_of_the_whole(cli, files, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 200)
    monkeypatch.setattr(decoding, "PIECE_LINES", 20)
    assert predicted(cli)["score"].to_numpy() == pytest.approx(model().predict_proba(ROWS)[:, 1])


def test_a_warning_that_each_block_gives_is_shown_once_for_each_column(cli, files, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 200)
    monkeypatch.setattr(decoding, "PIECE_LINES", 20)
    ROWS.assign(x0=["5%", "7"] * 100, x1=["5%", "7"] * 100).to_csv("new.csv", index=False)
    assert cli("predict", "m", "new.csv").stderr.count("but no % sign at") == 2


def test_a_few_rows_are_scored_from_a_pipe_into_parquet_without_scikit_learn_or_numba():
    blend = imbal.fit(ROWS, "label", jobs=1)
    blend.save("m")
    command = [sys.executable, "-X", "importtime", *IMBAL[1:], "predict", "m", "-", "-o", "p.parquet"]
    done = subprocess.run(command, input=ROWS[:3].to_csv(index=False), capture_output=True, text=True, check=True)
    assert pd.read_parquet("p.parquet")["score"].to_numpy() == pytest.approx(blend.predict_proba(ROWS[:3])[:, 1])
    assert "pandas" in done.stderr
    assert " sklearn" not in done.stderr
    assert " numba" not in done.stderr


@pytest.mark.parametrize("convert", [pl.from_pandas, lambda rows: rows.to_dict("records")])
def test_polars_and_dicts_score_as_pandas_does(convert):
    assert model().predict_proba(convert(ROWS)).tolist() == model().predict_proba(ROWS).tolist()
