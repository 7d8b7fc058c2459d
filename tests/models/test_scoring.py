"""A model in use: from Python and from the command line, on rows like those of training and on others."""

import io
import tracemalloc
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import frame

import imbal


def customers(rows=1500, seed=0):
    rng = np.random.default_rng(seed)
    age = rng.uniform(18, 90, rows).round()
    spend = rng.lognormal(4, 1, rows).round(2)
    plan = rng.choice(["basic", "plus", "pro"], rows, p=[0.6, 0.3, 0.1])
    has_left = rng.random(rows) < 1 / (1 + np.exp(9 - age / 10 - 2 * (plan == "pro")))
    return pd.DataFrame(
        {
            "id": [f"c{number:04}" for number in range(rows)],
            "age": age,
            "spend": np.where(rng.random(rows) < 0.1, np.nan, spend),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=rows), "D"),
            "refund": (rng.random(rows) < 0.08) * rng.uniform(1, 9, rows).round(1),
            "plan": pd.Categorical(plan),
            "left": has_left,
        }
    )


@cache
def model(method="logistic"):
    threshold = "prior" if method == "logistic" else None
    return imbal.fit(customers(), "left", {"use": method, "threshold": threshold}, drop=["id"])


def predicted(cli, rows, *words, code=0):
    model().save("m")
    rows.to_csv("new.csv", index=False)
    done = cli("predict", "m", "new.csv", *words, code=code)
    return pd.read_csv(io.StringIO(done.stdout), keep_default_na=False), done.stderr


def test_python_and_the_commands_agree(cli):
    customers().to_csv("t.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: t.csv, target: left, drop: [id]}]\nmethods: [random-forest]")
    cli("fit", "c.yaml", "-o", "forest", "--jobs", 2)
    new = customers(200, seed=1)
    new.to_csv("new.csv", index=False)
    found = pd.read_csv(io.StringIO(cli("predict", "forest", "new.csv").stdout))
    for rows in (new, "new.csv", new.iloc[:, ::-1].set_index(new.index[::-1])):
        assert model("random-forest").predict_proba(rows)[:, 1] == pytest.approx(found["score"], abs=1e-12)
    assert model("random-forest").predict(new).tolist() == found["prediction"].tolist()


def test_labels_keep_the_type_that_they_had_in_a_data_frame():
    assert model().classes_.tolist() == [False, True]


@pytest.mark.parametrize("method", ["logistic", "random-forest"])
def test_fresh_samples_of_any_size_give_no_warning(method):
    fitted = model(method)
    with warnings.catch_warnings(action="error"):
        assert sum(len(fitted.predict(customers(rows, seed))) for rows in (1, 9, 300, 5000) for seed in range(1, 9))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"age": np.nan}, "'age' is empty in 300 of 300 rows (100.0%), against 0%"),
        ({"age": np.nan}, "the prediction is 'True' in"),
        ({"age": lambda t: t.age * 12}, "'age' is above about"),
        ({"age": lambda t: t.age * 12}, "the prediction is 'True' in 300 of 300 rows"),
        ({"spend": lambda t: t.spend / 100}, "'spend' is below about"),
        ({"refund": lambda t: t.refund * 100}, "'refund' is above about"),
        ({"age": lambda t: t.age.where(t.index % 20 > 0, 999)}, "'age' is above about"),
        ({"plan": ""}, "'plan' is empty"),
        ({"plan": lambda t: t.plan.cat.rename_categories({"plus": "gold"})}, "never saw, such as 'gold'"),
    ],
)
def test_rows_unlike_those_of_training_are_warned_of_and_fail_a_strict_run(cli, change, said):
    found, warned = predicted(cli, customers(300, seed=1).assign(**change), "--strict", code=1)
    assert said in warned
    assert len(found) == 300


def test_python_callers_are_warned_too():
    with pytest.warns(UserWarning) as caught:
        model().predict(customers(300, seed=1).assign(age=np.nan))
    assert "'age' is empty" in str(caught[0].message)


def most_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_reasons_for_long_texts_are_found_in_blocks(cli):
    """All at once, the copies of the new texts would take 120 MB, and each step of scoring as much again."""
    filler = " ".join(f"word{number}" for number in range(1000))
    texts = pd.DataFrame({"t": [f"good {filler}", f"good {filler}", f"awful {filler}"] * 10, "y": list("aab") * 10})
    imbal.fit(texts, "y", "naive-bayes", text="t").save("m")
    texts[2::3].to_csv("new.csv", index=False)
    assert most_megabytes(lambda: cli("predict", "m", "new.csv", "--reasons", 1, "-o", "p.csv")) < 120
    assert pd.read_csv("p.csv")["reason_1"].tolist() == ["awful"] * 10


def test_many_columns_of_categories_are_scored_in_blocks():
    """All at once, the features of the new rows would take 240 MB."""
    codes = np.random.default_rng(0).integers(30, size=(20_000, 50))
    names = [f"value {number}" for number in range(30)]
    rows = pd.DataFrame({f"c{place}": pd.Categorical.from_codes(column, names) for place, column in enumerate(codes.T)})
    fitted = imbal.fit(rows[:600].assign(y=codes[:600, :5].sum(axis=1) < 60), "y", "naive-bayes")
    labels = []
    assert most_megabytes(lambda: labels.extend(fitted.predict(rows))) < 200
    assert labels[-100:] == fitted.predict(rows[-100:]).tolist()


def test_votes_are_not_passed_off_as_probabilities():
    voting = imbal.fit(frame(), method="rus-once")
    with pytest.warns(UserWarning, match="are votes, not probabilities"):
        voting.predict_proba(frame())
    assert voting.score_kind == "votes"


def test_a_model_shows_itself_and_its_names_stay_text():
    name = "<b> and a name that is too long for a data frame's usual display"
    shown = imbal.fit(frame().rename(columns={"x0": name}), method="logistic")._repr_html_()
    assert "&lt;b&gt; and a name" in shown
    assert "usual display, x1" in shown
    assert "no, yes (positive)" in shown


def test_a_score_that_is_no_number_is_never_printed(cli):
    tiny = frame().assign(x0=lambda rows: rows["x0"] * 1e-20)
    imbal.fit(tiny, method="naive-bayes").save("m")
    frame().assign(x0=1e140).to_csv("new.csv", index=False)
    done = cli("predict", "m", "new.csv", code=2)
    assert "not a number" in done.stderr
    assert not done.stdout
