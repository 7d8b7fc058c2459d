"""What `imbal predict` writes, where it writes it, and what it leaves alone."""

import csv
import io
import os
import resource
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import IMBAL, frame

import imbal
from imbal.arrays.scores import Scores
from imbal.models.prediction.output_table import PredictionTable, as_text

LONG_IDS = [2**53 + 1, 2**53 + 3, None]


@cache
def model():
    return imbal.fit(frame(), method="logistic")


@pytest.fixture
def predict(cli):
    """Score a file with a model of `frame()`. new.csv holds three of its rows, with names."""
    model().save("m")
    frame()[:3].assign(name=["a", "b", "c"]).to_csv("new.csv", index=False)

    def invoke(*words, file="new.csv", code=0):
        return cli("predict", "m", file, *words, code=code)

    return invoke


def as_written(csv):
    return pd.read_csv(io.StringIO(csv), dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("p.csv", pd.read_csv),
        ("p", pd.read_csv),
        ("p.csv.gz", pd.read_csv),
        ("p.csv.xz", pd.read_csv),
        ("p.TSV", pd.read_table),
        ("p.tsv.bz2", pd.read_table),
        ("p.parquet", pd.read_parquet),
    ],
)
def test_the_ending_decides_the_format_and_a_rerun_replaces_the_file(predict, name, read):
    predict("-o", name)
    predict("-o", name)
    assert read(name)["score"].tolist() == pytest.approx(model().predict_proba(frame()[:3])[:, 1])


@pytest.mark.parametrize("name", ["p.xlsx", "p.json", "p.csv.zip", "p.parquet.gz"])
def test_an_ending_that_imbal_cannot_write_is_refused(predict, name):
    assert "End it in .csv, .tsv or .parquet" in predict("-o", name, code=2).stderr
    assert not Path(name).exists()


@pytest.mark.parametrize(
    "content",
    [
        "a,b\n1,2\n",
        "team,prediction,score_home,score_away\nA,win,2,1\n",
        "my notes,prediction,score\ncalled,no,0.1\n",
        "prediction,score,my notes\nno,0.1,called\n",
    ],
)
def test_only_a_file_with_the_very_header_is_replaced(predict, content):
    Path("p.csv").write_text(content)
    assert "is no file of predictions" in predict("-o", "p.csv", code=2).stderr
    assert Path("p.csv").read_text() == content


def test_a_parquet_file_of_other_columns_is_not_replaced(predict):
    frame().to_parquet("p.parquet")
    predict("-o", "p.parquet", code=2)
    assert len(pd.read_parquet("p.parquet")) == len(frame())


def test_a_replaced_file_keeps_its_mode_and_a_link_is_followed(predict):
    Path("private.csv").write_text("prediction,score\n")
    Path("private.csv").chmod(0o600)
    Path("link.csv").symlink_to("private.csv")
    predict("-o", "link.csv")
    assert len(pd.read_csv("private.csv")) == 3
    assert Path("private.csv").stat().st_mode & 0o777 == 0o600


def test_an_output_that_cannot_be_written_is_refused_before_the_rows_are_read(predict):
    assert "cannot be written" in predict("-o", "new.csv/p.csv", file="absent.csv", code=2).stderr


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-1+cmd|x", "'-1+cmd|x"),
        ("a\x1b[31m", "a\\x1b[31m"),
        ("007", "007"),
        ("-1.50", "-1.50"),
        ("+49 30 1234", "+49 30 1234"),
        ("-", "-"),
    ],
)
def test_kept_text_stays_text_and_numbers_stay_exact(predict, text, written):
    frame()[:3].assign(name=["a", text, "c"]).to_csv("new.csv", index=False)
    assert as_written(predict("--keep", "name").stdout)["name"][1] == written


def test_a_columns_name_stays_text(predict):
    frame()[:3].assign(**{"=name": "a"}).to_csv("new.csv", index=False)
    assert predict("--keep", "=name").stdout.startswith("'=name,")


def test_a_kept_column_gives_way_to_one_of_its_name(predict):
    frame()[:3].assign(score=1, input_score=2).to_csv("new.csv", index=False)
    found = as_written(predict("--keep", "score", "--keep", "input_score").stdout)
    assert list(found) == ["input_input_score", "input_score", "prediction", "score"]


def test_long_ids_are_kept_digit_for_digit(predict):
    rows = pa.Table.from_pandas(frame()[:3]).append_column("id", pa.array(LONG_IDS))
    pq.write_table(rows, "new.parquet")
    printed = predict("--keep", "id", file="new.parquet").stdout
    predict("--keep", "id", "-o", "p.parquet", file="new.parquet")
    assert as_written(printed)["id"].tolist() == ["9007199254740993", "9007199254740995", ""]
    assert pq.read_table("p.parquet")["id"].to_pylist() == LONG_IDS


def test_a_header_alone_gives_a_header_alone(predict):
    frame()[:0].assign(name="").to_csv("new.csv", index=False)
    assert (
        predict("--keep", "name", "--reasons", 1, "--strict").stdout
        == "name,prediction,score,reason_1,reason_1_value,reason_1_effect\n"
    )


def test_remarks_on_reading_do_not_fail_a_strict_run(predict):
    rows = frame()[:3].assign(name=["a", "two\nlines", "c"])
    Path("new.csv").write_text("A title\n" + rows.to_csv(index=False))
    assert len(as_written(predict("--strict").stdout)) == 3


def test_output_that_is_cut_short_is_an_error(predict):
    pd.concat([frame()] * 30).to_csv("new.csv", index=False)
    with Path("p.csv").open("wb") as output:
        done = subprocess.run(
            [*IMBAL, "predict", "m", "new.csv"],
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
    assert done.returncode == 2
    assert done.stderr.decode().splitlines()[-1].startswith("error: output: File too large")


def test_the_text_is_what_pythons_own_writer_gives():
    rng = np.random.default_rng(0)
    values = np.append(rng.normal(size=497) * 10.0 ** rng.integers(-9, 20, 497), [0, 1, 1e-4])
    notes = rng.choice(["", "plain", "a,b", "a\tb", 'a "b"', "two\nlines"], 500).tolist()
    table = PredictionTable({"note": pa.array(notes)}, ["no", "yes"], Scores.of(values, "margins"))
    for separator in ",\t":
        expected = io.StringIO()
        rows = zip(notes, np.where(values > 0.5, "yes", "no").tolist(), values.tolist(), strict=True)
        csv.writer(expected, delimiter=separator, lineterminator="\n").writerows([table.header, *rows])
        assert "".join(as_text([table], str, separator)) == expected.getvalue()
