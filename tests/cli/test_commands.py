"""The commands as a user meets them: help, listings, bad input and the tutorial."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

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
        *("ARIRF", "ATTB", "AdjustmentWarning", "Blend", "Description", "Evaluation", "GoalNotKept", "InputError"),
        *("MatchingClustering", "MixedEnsemble", "Model", "RUSMultiple", "RUSOnce", "RUSReplacement", "Results"),
        *("SplitDataset", "compare", "dataset", "describe", "fit", "load", "resample", "run"),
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


def test_init_never_overwrites(cli):
    cli("init")
    assert "exists already" in cli("init", code=2).stderr


def test_a_dry_run_writes_nothing(cli):
    cli("init")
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
        (["compare", "t.csv", "--encoding", "x"], "--encoding: must be"),
        (["predict", "t.csv", "t.csv"], "no imbal model"),
        (["predict", "m", "t.csv", "--output", "t.csv"], "would overwrite"),
        (["fit", "quickstart", "--method", "CART", "--output", "t.csv"], "is no imbal model"),
        (["fit", "quickstart", "--method", "CART", "--output", "m"], "Choose one with --dataset"),
    ],
)
def test_bad_input_exits_2_with_a_mend(cli, words, message):
    frame().to_csv("t.csv", index=False)
    assert message in cli(*words, code=2).stderr


def test_compare_keeps_a_config_that_was_edited(cli):
    pd.DataFrame({"t": ["good fine"] * 20 + ["bad poor"] * 9, "y": ["a"] * 20 + ["b"] * 9}).to_csv("t.csv", index=False)
    Path("results/t").mkdir(parents=True)
    Path("results/t/config.yaml").write_text("mine")
    assert "Naive Bayes" in cli("compare", "t.csv", "--text", "t", "--folds", 2, "--repeats", 1, "-j", 1).stdout
    assert Path("results/t/config.1.yaml").read_text() == "mine"


def test_the_tutorial_runs_as_written(cli):
    """imbal's commands run in this process, which saves their start, and on fewer folds."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    page = (ROOT / "docs/tutorial.md").read_text().replace("--save", "--folds 3 --repeats 1 --save")
    for block in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        if block.startswith("imbal "):
            warnings = [line for line in cli(*shlex.split(block)[1:]).stderr.splitlines() if "warning" in line]
            assert all("looks like a row id" in line for line in warnings)
        else:
            subprocess.run(["bash", "-e"], input=block, text=True, env=os.environ | {"PATH": path}, check=True)
    assert pd.read_csv("calls.csv")["customer_id"].equals(pd.read_csv("current.csv")["customer_id"])
    assert "Recommended model" in Path("results/past/report.html").read_text()
