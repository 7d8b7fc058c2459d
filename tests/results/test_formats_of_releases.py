"""Files that a release wrote must open in every later one. Never write these fixtures anew."""

import json
import re
import shutil
import zipfile
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import imbal
from imbal.models.storage.codec import KINDS
from imbal.results.run import Run

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")
MODELS = [
    *("table-arirf", "table-boosting", "table-chain", "table-gradient-boosting", "table-learners"),
    *("texts-a-ttb", "texts-mixed", "texts-tradaboost", "texts-trbagg"),
]


@pytest.fixture
def folder():
    shutil.copytree(FORMAT_1, ".", dirs_exist_ok=True)
    return Path("results")


def test_a_format_1_folder_gives_its_tables_tests_verdicts_and_report(folder, cli):
    means = pd.read_csv(folder / "scores.csv").groupby(["dataset", "method"])["auc"].mean()
    shown = pd.read_csv(StringIO(cli("table", folder, "--metric", "auc", "--format", "csv", "--digits", 9).stdout))
    assert shown.set_index(["dataset", "method"])["mean"][means.index].tolist() == pytest.approx(means.tolist())
    assert "k lowered from 50" in cli("table", folder).stdout
    assert "No test of Adjusted" in cli("stats", folder, "--dataset", "fixed", "--baseline", "Swept (k=1)").stdout
    verdicts = json.loads(cli("verify", folder, "--format", "json").stdout)
    assert [claim["verdict"] for claim in verdicts] == [
        "inconclusive",
        "inconclusive",
    ]  # on one repeat, and on two folds
    cli("report", folder)
    assert "Not drawn" not in (folder / "report.html").read_text()


def test_a_format_1_folder_gives_its_predictions(folder):
    experiment = Run.read(folder)
    found = [roc_auc_score(p.truth, p.scores[:, 1]) for p in experiment.predictions("folds", "Adjusted")]
    assert found == pytest.approx(experiment.cells["folds", "Adjusted"]["auc"].tolist())


def test_a_run_into_a_format_1_folder_keeps_its_cells(folder, cli):
    before = set((folder / "cells").iterdir())
    cli("run", "folder.yaml", "--out", ".")
    assert before
    assert before <= set((folder / "cells").iterdir())


@pytest.mark.parametrize("name", MODELS)
def test_a_format_1_model_scores_as_it_did(name, cli):
    rows = FORMAT_1 / f"{name.split('-')[0]}.csv"
    old = FORMAT_1 / "models" / f"{name}.imbal"
    imbal.load(old, trust=True).save("saved-anew.imbal")
    for model in (old, "saved-anew.imbal"):
        found = pd.read_csv(StringIO(cli("predict", model, rows, "--pickle").stdout))
        pd.testing.assert_frame_equal(found, pd.read_csv(old.with_suffix(".csv")), rtol=1e-9)
    assert "add --pickle" in cli("predict", old, rows, code=2).stderr


def test_a_format_2_folder_gives_its_tables_predictions_and_report(cli):
    shutil.copytree(FORMAT_2 / "results", "results")
    scores = pd.read_csv("results/scores.csv").set_index(["dataset", "method", "label_noise"])
    for metric in ("brier", "kappa", "log_loss"):
        shown = pd.read_csv(
            StringIO(cli("table", "results", "--metric", metric, "--format", "csv", "--digits", 9).stdout)
        )
        means = shown.set_index(scores.index.names)["mean"][scores.index]
        assert means.notna().all()
        assert means.tolist() == pytest.approx(scores.get(metric, means).tolist())
    cli("report", "results", "--dataset", "three", "--metric", "gmean")
    assert "Not drawn" not in Path("results/report.html").read_text()


@pytest.mark.parametrize("model", sorted(FORMAT_2.glob("models/*.imbal")), ids=lambda path: path.stem)
def test_a_format_2_model_scores_as_it_did(model, cli):
    files = {"texts": FORMAT_1 / "texts.csv", "votes": FORMAT_2 / "votes.csv"}
    rows = files.get(model.stem.split("-")[0], FORMAT_1 / "table.csv")
    found = pd.read_csv(StringIO(cli("predict", model, rows, "--pickle", "--reasons", 1).stdout))
    expected = pd.read_csv(model.with_suffix(".csv")).filter(regex="^(prediction|score)")
    pd.testing.assert_frame_equal(found[list(expected)], expected, rtol=1e-9)


def test_the_stored_models_hold_every_kind_of_part():
    texts = [
        zipfile.Path(model, "model.json").read_text("utf-8")
        for model in FORMAT_2.parent.glob("format-[234]/models/*.imbal")
    ]
    assert set(KINDS) - set(re.findall('"is": "(.*?)"', "".join(texts))) == {"sparse encoder"}  # which has no fields


def test_a_newer_folder_is_refused_and_left_alone(folder, cli):
    newer = json.dumps(json.loads((folder / "run.json").read_text()) | {"format_version": 999})
    (folder / "run.json").write_text(newer)
    for words in (["table", folder], ["run", "folder.yaml", "--out", ".", "--fresh"]):
        assert "Upgrade imbal" in cli(*words, code=2).stderr
    assert (folder / "run.json").read_text() == newer
    assert any((folder / "cells").iterdir())


def test_a_newer_model_is_refused_before_it_is_unpickled(cli):
    with zipfile.ZipFile("newer.imbal", "w") as archive:
        archive.writestr("model.json", '{"format_version": 999}')
        archive.writestr("model.pickle", "no pickle")
    assert "Upgrade imbal" in cli("predict", "newer.imbal", FORMAT_1 / "table.csv", code=2).stderr
