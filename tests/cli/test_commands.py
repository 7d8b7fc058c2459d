import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import frame

import imbal

ROOT = Path(__file__).parents[2]


def test_help_imports_nothing_heavy():
    script = "import sys, imbal.cli; print({'numpy', 'pandas', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_public_surface(cli):
    assert cli("--version").stdout == f"imbal {imbal.__version__}\n"
    assert sorted(getattr(imbal, name).__name__ for name in imbal.__all__) == [
        *("ARIRF", "ATTB", "AdjustmentWarning", "Blend", "InputError", "MatchingClustering", "MixedEnsemble", "Model"),
        *("RUSMultiple", "RUSOnce", "RUSReplacement", "Results", "compare", "fit", "load", "run"),
    ]


@pytest.mark.parametrize(
    ("what", "line"),
    [
        ("methods", r"self-paced: .*ICDE 2020.*bins=20"),
        ("samplers", r"borderline-smote: .*2005.*k_neighbors=5"),
        ("learners", "logistic: "),
        ("datasets", "abalone_19"),
        ("metrics", "macro_f1"),
        ("configs", "webspam2006"),
    ],
)
def test_list(cli, what, line):
    assert re.search(line, cli("list", what).stdout)


def test_init_never_overwrites_and_a_dry_run_writes_nothing(cli):
    cli("init")
    assert "exists already" in cli("init", code=2).stderr
    assert "180 cells, 180 to run" in cli("run", "quickstart.yaml", "--dry-run").stdout
    assert [path.name for path in Path().iterdir()] == ["quickstart.yaml"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "quikstart"], "Did you mean 'quickstart'"),
        (["run", "quickstart", "--jobs", 0], "jobs must be"),
        (["run", "quickstart", "--out", "t.csv"], "t.csv"),
        (["table", "."], "no run.json"),
        (["fetch", "ecolli"], "Did you mean 'ecoli'"),
        (["compare", "u.csv"], "Did you mean 't.csv'"),
        (["compare", "t.csv", "--target", "lable"], "Did you mean 'label'"),
        (["compare", "t.csv", "--encoding", "x"], "--encoding must be"),
        (["predict", "t.csv", "t.csv"], "no imbal model"),
        (["predict", "m", "t.csv", "--output", "t.csv"], "would overwrite"),
        (["fit", "quickstart", "--method", "CART", "--output", "t.csv"], "is no imbal model"),
        (["fit", "quickstart", "--method", "CART", "--output", "m"], "Choose one with --dataset"),
    ],
)
def test_bad_input_exits_2_with_a_mend(cli, words, message):
    frame().to_csv("t.csv", index=False)
    assert message in cli(*words, code=2).stderr


def predictions(cli, *words):
    return pd.read_csv(io.StringIO(cli("predict", *words).stdout), dtype={"prediction": str})


def test_from_a_file_to_a_saved_model(cli):
    table = frame(gap=2).replace({"no": "-1", "yes": "+1"}).assign(zip=["01", "1", "B", ""] * 25)
    table.to_csv("my data.csv", index=False, sep=";", decimal=",")
    compared = cli("compare", "my data.csv", "--target", "label", "--categorical", "zip", "--folds", 2, "--repeats", 1)
    assert "semicolons" in compared.stderr and "Recommended: " in compared.stdout
    assert " 0 cells to run" in cli("run", "results/my data/config.yaml").stderr
    cli("fit", "results/my data/config.yaml", "--method", "Logistic, tuned threshold", "--output", "m")
    whole = predictions(cli, "m", "my data.csv")
    assert (whole["prediction"] == table["label"]).mean() > 0.9
    # Other columns' order and case, no label, and categories that by themselves look like numbers.
    table.iloc[[5, 0, 1], ::-1].drop(columns="label").rename(columns=str.upper).assign(more=1).to_csv(
        "new.csv", index=False
    )
    pd.testing.assert_frame_equal(predictions(cli, "m", "new.csv"), whole.iloc[[5, 0, 1]].reset_index(drop=True))
    table.drop(columns="x1").to_csv("lacking.csv", index=False)
    assert "lacks 'x1'" in cli("predict", "m", "lacking.csv", code=2).stderr


def test_compare_keeps_a_config_that_was_edited(cli):
    pd.DataFrame({"t": ["good fine"] * 20 + ["bad poor"] * 9, "y": ["a"] * 20 + ["b"] * 9}).to_csv("t.csv", index=False)
    Path("results/t").mkdir(parents=True)
    Path("results/t/config.yaml").write_text("mine")
    assert "Naive Bayes" in cli("compare", "t.csv", "--text", "t").stdout
    assert Path("results/t/config.1.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("training", "options", "new", "expected"),
    [
        ("t,y\n" + "很好,a\n" * 6 + "不 行,b\n" * 3, "text: t", 't\n不 行\n""\n很好\n', "baa"),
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
    Path("t.csv").write_text("k;x;y\n" + "no;1.200,5;a\n" * 6 + "yes;5.300,5;b\n" * 3)
    Path("c.yaml").write_text("datasets: [{path: t.csv}]\nmethods: [cart]")
    cli("fit", "c.yaml", "--method", "cart", "--output", "m")
    Path("new.csv").write_text("k,x\nY,5.200\n")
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
    assert predictions(cli, "m", "t.csv")["prediction"].tolist() == np.where(frame()["x0"] > 0.75, "yes", "no").tolist()


def test_the_tutorial_runs_as_written(cli):
    """imbal's commands run in this process, which saves their start."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for block in re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL):
        if block.startswith("imbal "):
            assert "warning" not in cli(*shlex.split(block)[1:]).stderr
        else:
            subprocess.run(["bash", "-e"], input=block, text=True, env=os.environ | {"PATH": path}, check=True)
    assert pd.read_csv("calls.csv")["customer_id"].equals(pd.read_csv("current.csv")["customer_id"])
    assert "Recommended model" in Path("results/past/report.html").read_text()
