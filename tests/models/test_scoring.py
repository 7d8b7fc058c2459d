"""A model in use: from Python and from the command line, on rows like those of training and on others."""

import io
import os
import resource
import subprocess
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import IMBAL, frame

import imbal


def customers(rows=1500, seed=0):
    rng = np.random.default_rng(seed)
    age, spend = rng.uniform(18, 90, rows).round(), rng.lognormal(4, 1, rows).round(2)
    plan = rng.choice(["basic", "plus", "pro"], rows, p=[0.6, 0.3, 0.1])
    left = rng.random(rows) < 1 / (1 + np.exp(9 - age / 10 - 2 * (plan == "pro")))
    table = {
        "id": [f"c{n:04}" for n in range(rows)],
        "age": age,
        "spend": np.where(rng.random(rows) < 0.1, np.nan, spend),
    }
    joined = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=rows), "D")
    refund = (rng.random(rows) < 0.08) * rng.uniform(1, 9, rows).round(1)
    return pd.DataFrame(table).assign(refund=refund, plan=pd.Categorical(plan), joined=joined, left=left)


@cache
def model(method="logistic"):
    return imbal.fit(
        customers(), "left", {"use": method, "threshold": "prior" if method == "logistic" else None}, drop=["id"]
    )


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
    assert model().classes_.tolist() == [False, True] and imbal.load("forest").classes_.tolist() == ["False", "True"]


@pytest.mark.parametrize("method", ["logistic", "random-forest"])
def test_fresh_samples_of_any_size_give_no_warning(method):
    fitted = model(method)
    with warnings.catch_warnings(action="error"):
        assert sum(len(fitted.predict(customers(rows, seed))) for rows in (1, 9, 300, 5000) for seed in range(1, 9))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"age": np.nan}, "'age' is empty in 300 of 300 rows, against 0%"),
        ({"age": np.nan}, "are flagged as 'True', where"),
        ({"age": lambda t: t.age * 12}, "'age' may have changed its unit or range"),
        ({"age": lambda t: t.age * 12}, r"300 of 300 rows (100.0%) are flagged"),
        ({"spend": lambda t: t.spend / 100}, "'spend' may have changed its unit"),
        ({"refund": lambda t: t.refund * 100}, "'refund' may have changed its unit"),
        ({"age": lambda t: t.age.where(t.index % 20 > 0, 999)}, "'age' may have changed"),
        ({"plan": ""}, "'plan' is empty"),
        ({"plan": lambda t: t.plan.cat.rename_categories({"plus": "gold"})}, "never saw, such as 'gold'"),
    ],
)
def test_rows_unlike_those_of_training_are_warned_of_and_fail_a_strict_run(cli, change, said):
    found, warned = predicted(cli, customers(300, seed=1).assign(**change), "--strict", code=1)
    assert said in warned and len(found) == 300


def test_python_callers_are_warned_too():
    with pytest.warns(UserWarning) as caught:
        model().predict(customers(300, seed=1).assign(age=np.nan))
    assert "'age' is empty" in str(caught[0].message)


def test_the_profile_holds_no_row():
    imbal.fit(customers().assign(note=lambda t: t.id.where(t.index < 3, "none")), "left", "constant", drop="id").save(
        "m"
    )
    profile = imbal.load("m")._contents.profile
    assert "c000" not in repr(profile) and len(repr(profile)) < 3000


def test_keys_are_kept_and_reasons_name_what_raised_the_score(cli):
    rows = customers(3, seed=1).assign(age=[89, 50, 18], plan=["basic", "pro", "basic"], id=["007", "=1", "-1"])
    found, warned = predicted(cli, rows, "--keep", "id", "--reasons", 2, "--strict")
    assert list(found) == ["id", "prediction", "score", "reason_1", "reason_2"] and not warned
    assert found["id"].tolist() == ["007", "'=1", "-1"] and found["reason_1"][:2].tolist() == ["age", "plan"]
    assert not {"age", "plan"} & set(found.iloc[2])


def test_the_reasons_of_a_text_are_its_words(cli):
    texts = pd.DataFrame({"t": ["good fine day", "fine good", "good enough", "awful day"] * 10, "y": list("aaab") * 10})
    imbal.fit(texts, "y", "logistic", text="t").save("m")
    Path("new.csv").write_text("t\nan awful but fine thing\ngood\n")
    assert [line.split(",")[-1] for line in cli("predict", "m", "new.csv", "--reasons", 1).stdout.split()] == [
        "reason_1",
        "awful",
        "",
    ]


def test_votes_are_not_passed_off_as_probabilities():
    voting = imbal.fit(frame(), method="rus-once")
    with pytest.warns(UserWarning, match="are votes, not probabilities"):
        voting.predict_proba(frame())
    assert (voting.score_kind, model().score_kind) == ("votes", "probabilities")


def test_a_model_shows_itself_and_its_names_stay_text():
    shown = imbal.fit(frame().rename(columns={"x0": "<b>"}), method="logistic")._repr_html_()
    assert "&lt;b&gt;, x1" in shown and "no, yes (positive)" in shown


def test_predictions_replace_only_predictions(cli):
    predicted(cli, customers(5))
    Path("other.csv").write_text("a,b\n1,2\n")
    assert "holds no predictions" in cli("predict", "m", "new.csv", "-o", "other.csv", code=2).stderr
    for words in (["--keep", "id", "--reasons", 1], [], []):
        cli("predict", "m", "new.csv", "-o", "p.csv", *words)
    assert Path("other.csv").read_text() == "a,b\n1,2\n" and len(pd.read_csv("p.csv")) == 5


def test_a_score_that_is_no_number_is_never_printed(cli):
    imbal.fit(frame(), method="naive-bayes").save("m")
    frame().assign(x0=1e300).to_csv("new.csv", index=False)
    done = cli("predict", "m", "new.csv", code=2)
    assert "not a number" in done.stderr and not done.stdout


def test_output_that_is_cut_short_is_an_error(cli):
    predicted(cli, customers(3000))
    with Path("p.csv").open("wb") as output:
        done = subprocess.run(
            [*IMBAL, "predict", "m", "new.csv"],
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        )
    assert done.returncode == 2 and done.stderr.decode().splitlines()[-1].startswith("error: output: File too large")
