"""`imbal resample`: the rows keep the table's columns and values, and imbal knows them again."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from imblearn.under_sampling import TomekLinks

import imbal

MARK = "imbal_new_row"


def customers(rows=300):
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-13") + pd.to_timedelta(rng.integers(0, 700, rows), "D")
    return pd.DataFrame(
        {
            "id": np.arange(rows) + 1000,
            "income": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(3000, 500, rows).round(2)),
            "points": rng.integers(0, 5000, rows),
            "term": rng.choice([36, 60], rows),
            "plan": pd.Categorical(rng.choice(["basic", "=plus", "pro, yearly"], rows)),
            "zip": rng.choice([f"{number:05d}" for number in range(0, 3000, 100)], rows),
            "opened": days,
            "auto": rng.random(rows) < 0.5,
            "remark": [" ".join(rng.choice(["late", "bill", "slow", "moved", "price"], 5)) for _ in range(rows)],
            "ignored": rng.choice(["a", "b"], rows),
            "churn": np.where(rng.random(rows) < 0.2, "Ja", "Nein"),
        }
    )


TABLE = customers()


def synthetic_rows_are_in_doubt(table, **keys):
    return any("synthetic_rows" in each["text"] for each in imbal.describe(table, **keys).to_dict()["questions"])


@pytest.mark.filterwarnings("ignore:left 'id' out of the features")
@pytest.mark.parametrize("keys", [{"sampler": "smote"}, {"sampler": "smote-nc", "scale": "standard"}])
def test_new_rows_have_the_frames_types_and_values(keys):
    made = imbal.resample(TABLE.set_index("id") if "scale" in keys else TABLE, drop="ignored", **keys)
    pd.testing.assert_frame_equal(made[:300].drop(columns=MARK).astype({"id": int}), TABLE)
    new = made[300:]
    assert made[MARK].tolist() == [0] * 300 + [1] * len(new)
    assert made["churn"].value_counts().nunique() == 1
    assert new["id"].isna().all()
    rare = TABLE[TABLE["churn"] == "Ja"]
    for name in ("term", "plan", "auto", "remark", "ignored", "churn"):
        assert new[name].isin(rare[name]).all(), name
    assert new["opened"].isin(TABLE["opened"]).all() and new["zip"].isin(TABLE["zip"]).all()
    assert new["points"].between(rare["points"].min(), rare["points"].max()).all()
    assert new["points"].isin(rare["points"]).mean() < 0.2
    assert new["income"].isna().any() and new["income"].equals(new["income"].round(2))


def test_each_synthetic_row_lies_between_two_real_ones():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)) * [1, 100, 0.01]).assign(y=np.arange(60) < 12)
    made = imbal.resample(table, sampler={"use": "smote", "ratio": 0.5}, scale="minmax")
    real = table[:12].drop(columns="y").to_numpy()
    assert len(made) == 72
    for row in made[60:].drop(columns=["y", MARK]).to_numpy():
        with np.errstate(divide="ignore", invalid="ignore"):
            steps = (row - real[:, None]) / (real - real[:, None])
            assert np.nanmin(np.ptp(steps, axis=2)) < 1e-9


def test_a_cleaner_keeps_the_rows_that_its_library_does():
    table = TABLE[["points", "term", "churn"]].assign(points=np.random.default_rng(0).random(300))
    theirs = TomekLinks()
    theirs.fit_resample(table.drop(columns="churn"), table["churn"])
    expected = table.iloc[theirs.sample_indices_].reset_index(drop=True).assign(**{MARK: 0})
    assert len(expected) < 300
    pd.testing.assert_frame_equal(imbal.resample(table, sampler="tomek-links"), expected)


def test_a_files_cells_stay_as_they_were_written(cli):
    written = TABLE.assign(fee=[f"{number},50 €" for number in TABLE["points"] % 90])
    options = {"sep": ";", "decimal": ",", "float_format": "%.2f", "date_format": "%d.%m.%Y", "na_rep": "NA"}
    Path("t.csv").write_text(text := written.to_csv(index=False, **options))
    said = cli("resample", "t.csv", "--target", "churn", "--sampler", "smote", "-o", "more.csv").stderr
    assert said.count("for training only") == 1
    assert "left 'id' out of the features" in said  # but not out of the file
    lines = Path("more.csv").read_text().splitlines()
    assert [line.rpartition(";")[0] for line in lines[:301]] == text.splitlines()
    new = pd.read_csv(io.StringIO("\n".join(lines)), sep=";", dtype=str, keep_default_na=False)[300:]
    for name, pattern in {
        "id": "",
        "income": r"\d+,\d\d|NA",
        "fee": r"\d+,50 €",
        "opened": r"(\d\d\.){2}\d{4}",
    }.items():
        assert new[name].str.fullmatch(pattern).all(), name


def test_parquet_keeps_its_types(cli):
    TABLE.to_parquet("t.parquet")
    cli("resample", "t.parquet", "--sampler", "[ros, rus]", "-o", "more.parquet")
    made = pd.read_parquet("more.parquet")
    pd.testing.assert_frame_equal(made[:300].drop(columns=MARK), TABLE, check_categorical=False)
    assert made.duplicated("id").tolist() == made[MARK].astype(bool).tolist()


@pytest.mark.filterwarnings("ignore:left 'id' out of the features")
@pytest.mark.parametrize(
    ("columns", "sampler"),
    [(TABLE.columns, {"use": "smote", "ratio": 0.6}), (["plan", "zip", "term", "churn"], "smote")],
)
def test_the_rows_are_known_as_over_sampled_with_their_mark_or_without(columns, sampler):
    made = imbal.resample(TABLE[columns], sampler=sampler)
    assert synthetic_rows_are_in_doubt(made.sample(frac=1, random_state=0))
    assert synthetic_rows_are_in_doubt(made.drop(columns=MARK))
    roles = imbal.describe(made, synthetic_rows="keep", allow=MARK).columns.set_index("name")["role"]
    assert (roles[MARK], roles["churn"], roles.get("id", "id")) == ("dropped", "target", "id")
    assert len(imbal.dataset(made, synthetic_rows="drop").y) == 300


def test_real_rows_of_one_class_at_the_end_raise_no_alarm():
    more = customers(900)[300:]
    assert not synthetic_rows_are_in_doubt(pd.concat([customers(900)[:300], more[more["churn"] == "Ja"]]))
    assert not synthetic_rows_are_in_doubt(TABLE.sort_values("churn").groupby("churn").head(50))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--sampler", "smote", "-o", "link.csv"], "never overwrites"),
        (["--sampler", "smote", "-o", "other.csv"], "exists, and is no table"),
        (["--sampler", "smote", "-o", "t.xlsx"], "End it in .csv"),
        (["--sampler", "smot", "-o", "new.csv"], "'smote'"),
        (["--sampler", "rus-once", "-o", "new.csv"], "for an ensemble"),
        (["--sampler", "smote", "--text", "remark", "-o", "new.csv"], "between two texts"),
    ],
)
def test_what_cannot_be_done_is_refused_and_nothing_is_lost(cli, words, message):
    TABLE.to_csv("t.csv", index=False)
    Path("link.csv").symlink_to("t.csv")
    Path("other.csv").write_text("a,b\n1,2\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in " ".join(cli("resample", "t.csv", *words, code=2).stderr.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
