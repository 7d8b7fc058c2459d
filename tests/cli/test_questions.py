"""`describe`, and the questions of other commands, in a pipe and in a real terminal."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner

import imbal
from imbal.cli import main, prompt


@pytest.fixture(autouse=True)
def visits(isolated):
    """A row id, a patient id that predicts the class, and a leak."""
    rng = np.random.default_rng(0)
    patient = np.arange(40).repeat(8)
    y = np.where(patient % 4 == 0, "ill", "well")
    table = pd.DataFrame({"no": range(320), "patient_id": [f"p{n}" for n in patient], "x": rng.normal(size=320)})
    table = table.assign(z=rng.normal(size=320), bill=np.where(y == "ill", rng.random(320), np.nan), y=y)
    table.to_csv("visits.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: visits.csv, drop: z}]\nmethods: [logistic]\nprotocol: {folds: 2}")


def in_terminal(*words, typed):
    """The exit code, and all that the terminal showed."""
    screen, terminal = pytest.importorskip("pty").openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "imbal", *words], stdin=terminal, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    os.write(screen, typed.encode())
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as output:
        try:
            while piece := output.read(4096):
                shown += piece
        except OSError:  # as Linux ends a terminal's output
            pass
    return process.wait(), shown.decode()


@pytest.fixture
def as_if_in_terminal(monkeypatch):
    """The same in this process, which saves the start of another."""
    monkeypatch.setattr(prompt, "_is_terminal", lambda: True)

    def invoke(*words, typed):
        result = CliRunner().invoke(main, words, input=typed, catch_exceptions=False)
        return result.exit_code, result.output

    return invoke


def test_describe_gives_every_column_and_every_question(cli):
    described = json.loads(cli("describe", "visits.csv", "--format", "json").stdout)
    assert [(each["name"], each["kind"], each["role"], each["gaps"]) for each in described["columns"]] == [
        *[("no", "number", "id", 0), ("patient_id", "category", "feature", 0), ("x", "number", "feature", 0)],
        *[("z", "number", "feature", 0), ("bill", "number", "feature", 240), ("y", "category", "target", 0)],
    ]
    assert described["classes"] == {"well": 240, "ill": 80}
    assert [each["answers"][0]["flags"] for each in described["questions"]] == ["--group patient_id", "--drop bill"]
    assert imbal.describe("visits.csv").to_dict()["columns"] == described["columns"]
    assert "No question is open" in cli("describe", "visits.csv", "--group", "patient_id", "--drop", "bill").stdout
    assert "| patient" in cli("describe", "visits.csv", "--format", "markdown").stdout


def test_without_a_terminal_all_questions_come_in_one_message(cli):
    for words in (["compare", "visits.csv"], ["fit", "c.yaml", "-o", "m"]):
        message = cli(*words, code=2).stderr
        assert all(flag in message for flag in ("--group patient_id", "--allow patient_id", "--drop bill"))


def test_a_run_marks_its_scores_but_stops_at_a_reading_in_doubt(cli):
    assert "'patient_id', 'bill' in visits" in cli("run", "c.yaml", "--jobs", 1).stdout
    Path("visits.csv").write_text(Path("visits.csv").read_text().replace("well", "-", 9))
    assert "--missing -" in cli("run", "c.yaml", code=2).stderr


def test_compare_asks_in_a_terminal_and_then_gives_the_flags(as_if_in_terminal):
    quick = ("--method", "Logistic", "--folds", "2", "--repeats", "1", "--jobs", "1")
    code, shown = as_if_in_terminal("compare", "visits.csv", *quick, typed="7\n1\n1\n")
    assert code == 0, shown
    assert "add: --group patient_id --drop bill" in shown
    [entry] = yaml.safe_load(Path("results/visits/config.yaml").read_text())["datasets"]
    assert (entry["group"], entry["drop"]) == ("patient_id", "bill")


@pytest.mark.slow
def test_fit_asks_in_a_terminal_and_adds_the_answers_to_the_configs_keys():
    code, shown = in_terminal("fit", "c.yaml", "-o", "m", "--jobs", "1", typed="2\n1\n")
    assert code == 0, shown
    assert "allow: patient_id, drop: bill" in shown
    assert len(imbal.load("m").predict(pd.read_csv("visits.csv")[["patient_id", "x"]])) == 320


def test_the_end_of_the_input_leaves_the_questions_open(as_if_in_terminal):
    code, shown = as_if_in_terminal("fit", "c.yaml", "-o", "m", typed="")
    assert "Which is it" in shown
    assert code == 2
    assert "--group patient_id" in shown
