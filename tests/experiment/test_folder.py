"""A results folder: whose files it touches, which experiment it belongs to, and what a later run keeps."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from helpers import config, frame

import imbal
from imbal.config import load_config
from imbal.config.shipped import shipped_configs
from imbal.datasets.corpora.store import Store
from imbal.experiment import computing
from imbal.experiment.planning.plan import make_plan
from imbal.experiment.runner import Options, check_folder_of, holding

SCORES = Path("results/config/scores.csv")


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def experiment_in(folder, method="constant", seed=0):
    """A config.yaml, beside its data."""
    write(f"{folder}/config.yaml", f"datasets: [{{path: t.csv}}]\nprotocol: {{folds: 2}}\nmethods: [{method}]")
    frame(seed=seed).to_csv(f"{folder}/t.csv", index=False)
    return f"{folder}/config.yaml"


def run(source, **options):
    return imbal.run(source, jobs=1, **options)


def plan_of(source):
    return make_plan(load_config(source), Store(Path()))


def stop_a_run_of(source, is_comparison=False):
    with pytest.raises(KeyboardInterrupt), holding(plan_of(source), "results", Options(), is_comparison):
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    "name",
    [
        *("scores.csv", "timings.csv", "unfinished", "failures.log", "comparison.json"),
        *("cells/patient1.npz", "views/front.npz", "own-code/mine.py", "cells"),
    ],
)
def test_someone_elses_folder_is_refused_and_left_as_it_was(name):
    write(f"results/experiment/{name}", "mine")
    before = set(Path().rglob("*"))
    with pytest.raises(imbal.InputError, match="imbal did not write it"):
        run(config(["constant"]), fresh=True)
    assert set(Path().rglob("*")) == before


def test_fresh_deletes_none_of_the_files_that_were_put_into_imbals_folder():
    folder = run(config(["constant"])).folder
    names = ["cells/patient1.npz", f"cells/{'a' * 32}.npz", "own-code/mine.py", ".partial-notes", "notes.txt"]
    for name in names:
        write(folder / name, "mine")
    run(config(["constant"]), fresh=True)
    assert [name for name in names if not (folder / name).exists()] == []


def test_a_link_in_a_folder_does_not_lead_a_run_to_another_file():
    folder = run(config(["constant"])).folder
    write("mine", "mine")
    cell = next(folder.glob("cells/*"))
    cell.unlink()
    cell.symlink_to(Path("mine").resolve())
    run(config(["constant"]))
    (folder / "scores.csv").unlink()
    (folder / "scores.csv").symlink_to(Path("mine").resolve())
    with pytest.raises(imbal.InputError, match="imbal did not write it"):
        run(config(["constant"]))
    assert Path("mine").read_text() == "mine"


@pytest.mark.parametrize("is_older_folder", [False, True])
def test_a_folder_takes_its_edited_config_and_no_other_of_the_same_name(is_older_folder):
    run(experiment_in("e1"))
    if is_older_folder:
        record = json.loads(Path("results/config/run.json").read_text())
        del record["origin"]
        write("results/config/run.json", json.dumps(record))
    before = SCORES.read_bytes()
    with pytest.raises(imbal.InputError, match="holds the results of"):
        run(experiment_in("e2", seed=1))
    assert SCORES.read_bytes() == before
    assert set(run(experiment_in("e1", "naive-bayes")).scores["method"]) == {"naive-bayes"}


def test_fresh_hands_the_folder_to_another_experiment():
    stop_a_run_of(experiment_in("e1"))
    run(experiment_in("e2", seed=1), fresh=True)
    with pytest.raises(imbal.InputError, match=r"results of e2/config\.yaml"):
        run("e1/config.yaml")


def test_a_folder_knows_its_experiment_after_a_first_run_that_was_stopped(cli):
    stop_a_run_of(experiment_in("e1"))
    assert "results of e1/config.yaml" in cli("run", experiment_in("e2", seed=1), "--dry-run", code=2).stderr
    assert "2 cells to run" in cli("run", "e1/config.yaml", "--jobs", 1).stderr


def test_a_config_that_was_moved_is_the_same_experiment():
    stop_a_run_of(experiment_in("e1"))
    shutil.move("e1", "moved")
    assert check_folder_of(plan_of("moved/config.yaml"), "results", Options()).source == "../../moved/config.yaml"


def test_a_comparison_of_another_file_with_the_same_stem_is_refused(cli):
    experiment_in("e1")
    experiment_in("e2", seed=1)
    stop_a_run_of({"name": "t", "datasets": [{"path": "e1/t.csv"}], "methods": ["constant"]}, is_comparison=True)
    assert "results of `imbal compare e1/t.csv`" in cli("compare", "e2/t.csv", code=2).stderr
    assert not Path("results/t/config.yaml").exists()


def test_a_papers_committed_results_belong_to_its_shipped_config(data_dir):
    committed = Path(__file__).parents[2] / "results/matching-clustering"
    for name in ("run.json", "scores.csv"):
        write(f"results/matching-clustering/{name}", (committed / name).read_text())
    write("matching-clustering.yaml", "datasets: [breast-cancer]\nmethods: [constant]")
    with pytest.raises(imbal.InputError, match="holds the results of"):
        run("matching-clustering.yaml")
    plan = make_plan(load_config("matching-clustering"), Store(data_dir))
    assert check_folder_of(plan, "results", Options()).kind == "shipped"


def test_an_edited_copy_of_the_quick_start_takes_its_folder():
    stop_a_run_of("quickstart")
    write("quickstart.yaml", shipped_configs()["quickstart"].read_text().replace("seed: 0", "seed: 1"))
    assert check_folder_of(plan_of("quickstart.yaml"), "results", Options()).kind == "config"


def test_results_give_their_own_figures_whatever_runs_later():
    first = run(config({"M": "naive-bayes"}))
    later = run(config({"M": "logistic"}), fresh=True)
    alone = run(config({"M": "naive-bayes"}), out="alone")
    assert first.table("brier").loc["M", "data"] == alone.table("brier").loc["M", "data"]
    assert first.table("brier").loc["M", "data"] != later.table("brier").loc["M", "data"]


@pytest.mark.parametrize("path", ["extra/b.csv", "extra/*.csv"])
def test_a_rerun_without_an_optional_file_keeps_its_rows(cli, path):
    Path("extra").mkdir()
    frame().to_csv("a.csv", index=False)
    frame(seed=1).to_csv("extra/b.csv", index=False)
    datasets = [{"path": path, "optional": True}, {"path": "a.csv"}]
    methods = {"Kept": "logistic", "Edited": "constant"}
    before = run(config(methods, datasets=datasets))
    scores = (before.folder / "scores.csv").read_bytes()
    Path("extra/b.csv").unlink()
    for _ in range(2):
        after = run(config(methods, datasets=datasets))
        assert (after.folder / "scores.csv").read_bytes() == scores
    pd.testing.assert_frame_equal(after.table("brier"), before.table("brier"))

    methods["Edited"] = {"use": "constant", "threshold": 0.1}
    cells = run(config(methods, datasets=datasets)).scores[["dataset", "method"]].drop_duplicates()
    assert cells.to_numpy().tolist() == [["b", "Kept"], ["a", "Kept"], ["a", "Edited"]]
    assert "those of an earlier one" in " ".join(cli("table", "results").stdout.split())
    assert set(run(config(methods, datasets=datasets, seed=1)).scores["dataset"]) == {"a"}


def test_progress_counts_the_cells_that_were_announced(monkeypatch, caplog):
    counted = []

    @contextmanager
    def working(what, steps):
        counted.append(steps)
        yield lambda: counted.append("step")

    monkeypatch.setattr(computing, "working", working)
    with caplog.at_level("INFO", "imbal"):
        run(config({"A": "logistic", "Twin": "logistic", "Tuned": {"use": "naive-bayes", "threshold": "f1"}}))
    assert "9 cells to run" in caplog.text
    assert counted == [9, *["step"] * 9]
