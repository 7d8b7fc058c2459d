"""From a file to a saved model, and from the model to a CSV file of predictions."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import frame


def predictions(cli, *words):
    return pd.read_csv(io.StringIO(cli("predict", *words).stdout), dtype={"prediction": str})


def test_from_a_file_to_a_saved_model(cli):
    table = frame(gap=2).replace({"no": "-1", "yes": "+1"}).assign(zip=["01", "1", "B", ""] * 25)
    table.to_csv("my data.csv", index=False, sep=";", decimal=",")
    quick = ("--method", "Logistic", "--folds", 2, "--repeats", 1, "--jobs", 1)
    compared = cli("compare", "my data.csv", "--target", "label", "--categorical", "zip", *quick)
    assert "semicolons" in compared.stderr
    assert "Recommended: " in compared.stdout
    assert " 0 cells to run" in cli("run", "results/my data/config.yaml").stderr
    cli("fit", "results/my data/config.yaml", "--method", "Logistic", "--output", "m")
    whole = predictions(cli, "m", "my data.csv")
    assert (whole["prediction"] == table["label"]).mean() > 0.9
    # Other columns' order and case, no label, and categories that by themselves look like numbers.
    table.iloc[[5, 0, 1], ::-1].drop(columns="label").rename(columns=str.upper).assign(more=1).to_csv(
        "new.csv", index=False
    )
    pd.testing.assert_frame_equal(predictions(cli, "m", "new.csv"), whole.iloc[[5, 0, 1]].reset_index(drop=True))
    table.drop(columns="x1").to_csv("lacking.csv", index=False)
    assert "lacks 'x1'" in cli("predict", "m", "lacking.csv", code=2).stderr


@pytest.mark.parametrize(
    ("training", "options", "new", "expected"),
    [
        ("t,y\n" + "很好,a\n" * 10 + "不 行,b\n" * 5, "text: t", 't\n不 行\n""\n很好\n', "baa"),
        ("+1 2:1\n" * 3 + "-1 1:1\n" * 6, "", "0 2:1 7:5\n1:1\n", "+1-1"),
        ("a,0,5\n" * 6 + "b,9,5\n" * 3, "target: 1", "9,5\n,\n0,5\n", "baa"),
        ("x,y\n" + "0,a\n" * 6 + "9,b\n" * 3, "", "x\n9\n", "b"),
        ("x,y\n" + "0,a\n" * 6 + "9,b\n" * 3, "", "x\n9\n\n9\n", "bab"),
        ("t,y\n" + "good,a\n" * 6 + "bad,b\n" * 3, "text: t", "t\nbad, so bad\ngood, yes\n", "ba"),
        ("1,2,y\n" + "0,5,a\n" * 6 + "9,5,b\n" * 3, "target: y", "1,2\n9,5\n0,5\n", "ba"),
        ("k,x,y\n" + "All,0,a\n" * 6 + "Total,9,b\n" * 3, "", "k,x\nAll,0\nAll,0\nTotal,9\n", "aab"),
        ("e,x,y\n" + ",0,a\n" * 6 + ",9,b\n" * 3, "", "e,x\nnote,9\n", "b"),
    ],
    ids=["texts", "libsvm", "headerless", "one cell", "gap", "commas", "years", "total", "empty column"],
)
def test_predict_gives_a_row_per_input_row(cli, training, options, new, expected):
    Path("train").write_text(training)
    Path("new").write_text(new)
    Path("c.yaml").write_text(f"datasets: [{{path: train, {options}}}]\nmethods: [cart]")
    cli("fit", "c.yaml", "--method", "cart", "--output", "m")
    assert "".join(predictions(cli, "m", "new")["prediction"]) == expected


def test_predict_names_a_file_that_is_written_unlike_the_training_file(cli):
    Path("t.csv").write_text("k;x;y\n" + "no;1.200,5;a\n" * 10 + "yes;5.300,5;b\n" * 5)
    Path("c.yaml").write_text("datasets: [{path: t.csv}]\nmethods: [cart]")
    cli("fit", "c.yaml", "--method", "cart", "--output", "m")
    Path("new.csv").write_text("k,x\n" + "maybe,5.200\n" * 10)
    assert "--decimal" in cli("predict", "m", "new.csv", code=2).stderr
    assert "training never saw" in cli("predict", "m", "new.csv", "--decimal", ",").stderr


@pytest.mark.parametrize(("trained", "new", "warns"), [("90%", "90", True), ("90", "90%", True), ("90%", "0.9", False)])
def test_predict_warns_when_percent_signs_come_or_go(cli, trained, new, warns):
    Path("t.csv").write_text("x,y\n" + "0,a\n" * 6 + f"{trained},b\n" * 3)
    Path("c.yaml").write_text("datasets: [{path: t.csv}]\nmethods: [cart]")
    cli("fit", "c.yaml", "--method", "cart", "--output", "m")
    Path("new.csv").write_text(f"x\n{new}\n")
    assert ("% signs" in cli("predict", "m", "new.csv").stderr) == warns


def test_a_model_carries_the_users_own_class(cli, own_classes):
    frame().to_csv("t.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: t.csv}]\nmethods: {M: own.Cut}")
    cli("fit", "c.yaml", "--method", "M", "--output", "m")
    Path("own.py").unlink()
    assert (
        predictions(cli, "m", "t.csv", "--pickle")["prediction"].tolist()
        == np.where(frame()["x0"] > 0.75, "yes", "no").tolist()
    )
