"""A folder is checked against its plan when it is read, and a report replaces nothing but a report."""

import json
from pathlib import Path

import pandas as pd
import pytest
from helpers import config

import imbal


@pytest.fixture
def folder():
    return imbal.run(config(["constant", "naive-bayes"], metrics="auc")).folder


@pytest.mark.parametrize(
    "damage",
    [
        lambda lines: lines[:-1],
        lambda lines: lines[:4],
        lambda lines: lines[:1],
        lambda lines: [],
        lambda lines: [*lines[:-1], lines[-1][:-3]],
        lambda lines: [*lines[:-1], lines[-2]],
        lambda lines: [*lines, lines[-1].replace("naive-bayes", "other")],
        lambda lines: [*lines[:-1], lines[-1].replace(",ok,", ",o,")],
    ],
    ids=["a fold", "a method", "every row", "everything", "within a line", "twice", "a stranger", "a status"],
)
def test_scores_that_differ_from_the_plan_are_damaged(folder, cli, damage):
    path = folder / "scores.csv"
    path.write_text("".join(damage(path.read_text().splitlines(keepends=True))))
    for command in ("table", "stats", "verify"):
        error = cli(command, folder, code=2).stderr
        assert "scores.csv is damaged" in error
        assert "Run its config" in error


def test_a_record_that_lacks_a_part_is_damaged(folder, cli):
    record = json.loads((folder / "run.json").read_text())
    del record["datasets"]
    (folder / "run.json").write_text(json.dumps(record))
    assert "run.json is damaged" in cli("table", folder, code=2).stderr


def test_a_metric_that_a_folder_lacks_is_worked_out(folder, cli):
    words = ("table", folder, "--metric", "mcc", "--metric", "auprc", "--format", "csv", "--digits", 9)
    stored = cli(*words).stdout
    pd.read_csv(folder / "scores.csv").drop(columns=["mcc", "auprc"]).to_csv(folder / "scores.csv", index=False)
    assert cli(*words).stdout == stored


def test_a_damaged_view_costs_the_report_one_figure(folder, cli):
    [view] = (folder / "views").iterdir()
    view.write_bytes(view.read_bytes()[:100])
    cli("report", folder)
    assert "The view of data is damaged" in (folder / "report.html").read_text()
    cli("report", folder, "--method", "constant")  # an earlier report is replaced


@pytest.mark.parametrize("name", ["page.html", "page-figures/experiment/fit-times.png"])
def test_a_report_leaves_other_files_alone(folder, cli, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("mine")
    assert "another --output" in cli("report", folder, "-o", "page.html", code=2).stderr
    assert Path(name).read_text() == "mine"
