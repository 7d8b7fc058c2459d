"""Runs from Python: what is computed, from which rows, and what is computed again."""

import ast
import importlib
import json
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, config, frame, one_feature
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import imbal
from imbal.config import load_config
from imbal.datasets.store import Store
from imbal.experiment import cells, descriptions, plan, versions
from imbal.matrices import Span
from imbal.methods.fold import Fold

RANDOM_METHODS = {"A": "rus-multiple", "B": {"use": "arirf", "size": 10}, "C": {"sampler": "smote", "learner": "cart"}}


def cell_files(name="experiment"):
    return {path.name: path.stat().st_mtime_ns for path in Path("results", name, "cells").iterdir()}


def splits_of(entry, protocol):
    made = plan.make_plan(load_config({"datasets": [entry], "protocol": protocol, "methods": ["cart"]}), Store(Path()))
    return made.datasets[0].splits


def test_scores_per_fold_equal_plain_scikit_learns():
    table, protocol = frame(gap=0.6), {"use": "cv", "folds": 5, "repeats": 2}
    results = imbal.run(config({"LR": "logistic"}, table, seed=3, protocol=protocol))
    names = {"accuracy": "accuracy", "f1": "f1", "auc": "roc_auc", "auprc": "average_precision"}
    cv = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=3)
    model = make_pipeline(StandardScaler(), LogisticRegression())
    theirs = cross_validate(model, table.iloc[:, :4], table["label"] == "yes", cv=cv, scoring=names)
    for name in names:
        assert results.scores[name].to_numpy() == pytest.approx(theirs[f"test_{name}"])
    assert results.tables["auc"].loc["LR", "data"] == pytest.approx(theirs["test_auc"].mean())


def test_over_sampling_noise_scores_as_chance():
    noise = [{"name": f"n{s}", "data": frame(negatives=180, features=1, gap=0, seed=s)} for s in range(20)]
    results = imbal.run(config({"M": {"sampler": "ros", "learner": "cart"}}, folds=10, datasets=noise))
    assert results.scores["auc"].mean() == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(
    "method",
    [
        {"sampler": "ros"},
        {"sampler": "rus", "ensemble": {"use": "boosting", "size": 2}},
        {"threshold": "f1", "calibration": "sigmoid"},
        {"sampler": "rus", "tune": {"grid": {"sampler.ratio": [0.5, 1]}}},
    ],
)
def test_no_test_row_reaches_a_fit(own_classes, tmp_path, method):
    table, spy = frame(), {"use": "own.Spy", "folder": str(tmp_path)}
    imbal.run(config({"M": method | {"learner": spy}}, table, protocol="holdout"))
    [key] = pd.read_csv("results/experiment/timings.csv", dtype=str)["key"]
    rows = np.load(f"results/experiment/cells/{key}.npz")["rows"]
    fitted = {tuple(row) for path in tmp_path.glob("*-fit.npy") for row in np.load(path)}
    assert len(fitted) > 25 and not fitted & set(map(tuple, table.iloc[rows, :4].to_numpy()))


def test_test_documents_reach_no_vocabulary_selector_or_calibration():
    """If they did, rewriting half of them would change the scores of the other half."""
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.integers(30, size=12) + 8 * (i % 3 == 0)) for i in range(240)]
    table = pd.DataFrame({"text": texts, "label": ["a", "b", "b"] * 80})
    table[120:].to_csv("source.csv", index=False)
    svm = {"use": "linear-svm", "calibration": "sigmoid"}
    methods = {"A": "a-ttb", "B": svm | {"train_on": "selected", "selector": svm}, "C": "mixed-ensemble"}
    datasets = [{"path": "target.csv", "source": "source.csv", "text": "text"}]

    def cells_in(out):
        table[:120].to_csv("target.csv", index=False)
        folder = imbal.run({"datasets": datasets, "methods": methods}, out=out).folder
        return [np.load(folder / f"cells/{key}.npz") for key in pd.read_csv(folder / "timings.csv", dtype=str)["key"]]

    before = cells_in("before")
    table.loc[before[0]["rows"][::2], "text"] = "quite other words w1 w1 w40"
    for old, new in zip(before, cells_in("after"), strict=True):
        assert np.array_equal(old["scores"][1::2], new["scores"][1::2])
        assert not np.array_equal(old["scores"][::2], new["scores"][::2])


def test_transfer_records_the_source_and_noise_rows_kept(cli):
    for name, seed in (("target", 0), ("source", 1), ("noise", 2)):
        frame(gap=5, seed=seed).to_csv(f"{name}.csv", index=False)
    entry = {"path": "target.csv", "source": "source.csv", "noise": "noise.csv"}
    protocol = {"use": "transfer", "labelled": 0.5, "noise": 0.8}
    scores = imbal.run(config({"A": "a-ttb"}, datasets=[entry], protocol=protocol)).scores
    details = json.loads(scores["details"][0])
    assert (details["source_rows"], details["source_kept"], details["noise_rows"]) == (100, 100, 80)
    assert 25 < details["noise_kept"] < 55 and scores[["tp", "fp", "fn", "tn"]].to_numpy().sum() == 50
    records = json.loads(cli("table", "results", "--metric", "kept", "--format", "json").stdout)[0]["results"]
    assert {record["metric"]: record["mean"] for record in records}["noise_kept"] == details["noise_kept"]


def test_the_rare_class_is_positive():
    table = frame(negatives=90, positives=10).replace({"no": "1", "yes": "2"})
    results = imbal.run(config({"Always 1": "constant"}, table))
    assert (results.scores[["f1", "gmean"]] == 0).all(axis=None)
    assert json.loads((results.folder / "run.json").read_text())["datasets"][0]["positive"] == "2"


def test_too_few_rows_for_the_folds_is_refused_before_any_fit():
    with pytest.raises(imbal.InputError, match=r"'yes' has 4 rows.*At most 4 folds"):
        imbal.run(config({"M": "cart"}, frame(negatives=40, positives=4), folds=10))
    assert not Path("results").exists()


def test_adjustments_and_chosen_values_are_recorded_per_fold():
    table = frame(negatives=30, positives=6)
    table.iloc[0, 0] = np.nan  # which must be imputed before the neighbours are searched
    method = {"sampler": "smote", "learner": "cart", "threshold": "f1", "tune": {"grid": {"learner.max_depth": [1, 2]}}}
    scores = imbal.run(config({"M": method}, table)).scores
    assert scores["note"].str.contains("k lowered from 5 to 3").all()
    assert all({"tuned", "threshold", "features"} <= json.loads(text).keys() for text in scores["details"])


def test_scores_do_not_depend_on_jobs_order_labels_or_neighbours(own_classes):
    one = imbal.run(config(RANDOM_METHODS), out="one", jobs=1)
    two = imbal.run(config(RANDOM_METHODS), out="two", jobs=2)
    assert (one.folder / "scores.csv").read_bytes() == (two.folder / "scores.csv").read_bytes()
    others = {"Vandal": "own.Vandal", "Renamed": RANDOM_METHODS["C"], "A": RANDOM_METHODS["A"]}
    other = imbal.run(config(others), jobs=1).scores.set_index("method")
    for old, new in (("C", "Renamed"), ("A", "A")):
        assert one.scores.set_index("method").loc[old].to_numpy().tolist() == other.loc[new].to_numpy().tolist()
    assert not imbal.run(config(RANDOM_METHODS, seed=1)).scores.equals(one.scores)


def test_exactly_the_affected_cells_run_again(own_classes, monkeypatch):
    frame().to_csv("a.csv", index=False)
    frame(seed=1).to_csv("b.csv", index=False)
    methods = {"K": {"use": "knn", "k": 3}, "Own": {"sampler": "own.EveryOther", "learner": "own.Cut"}, "C": "cart"}
    seen = {}

    def computed(**options):
        imbal.run(config(methods, datasets=[{"path": "*.csv"}]), jobs=2, **options)
        new = cell_files().items() - seen.items()
        seen.update(new)
        return len(new)

    assert [computed(), computed()] == [18, 0]
    methods["K"]["k"] = 4
    assert computed() == 6
    frame(seed=2).to_csv("b.csv", index=False)
    assert computed() == 9
    before = pd.read_csv("results/experiment/scores.csv")
    Path("own.py").write_text(Path("own.py").read_text().replace("0.75", "0.25"))
    assert computed() == 6 and not before.equals(pd.read_csv("results/experiment/scores.csv"))
    key = pd.read_csv("results/experiment/timings.csv", dtype=str)["key"][0]
    Path(f"results/experiment/cells/{key}.npz").write_bytes(b"PK\3\4 cut short")
    assert [computed(), computed(fresh=True)] == [1, 18]
    monkeypatch.setattr(cells, "library_versions", lambda: {"scikit-learn": "another"})
    assert computed() == 18


def test_an_edit_counts_though_the_caller_has_imported_the_file(own_classes, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("own.py").write_text("import limits\n" + Path("own.py").read_text().replace("0.75", "limits.CUT"))
    Path("limits.py").write_text("CUT = 0.75")
    imported = importlib.import_module("own")
    try:
        Path("limits.py").write_text("CUT = 99")
        assert imbal.run(config(["own.Cut"])).scores["tp"].sum() == 0 and sys.modules["own"] is imported
    finally:
        del sys.modules["own"], sys.modules["limits"]


def test_a_grid_may_be_made_with_numpy():
    scores = imbal.run(config({"M": {"use": "knn", "tune": {"grid": {"k": np.arange(3, 4)}}}})).scores
    assert json.loads(scores["details"][0])["tuned"] == {"k": 3}


def test_the_clusters_of_votes_can_be_turned_round():
    table = pd.DataFrame({"a": [1, 2, 2] * 5, "b": [2, 2, 0] * 5, "label": ["spam", "ok", "ok"] * 5})
    method = {"use": "matching-clustering", "clusters": ["positive", "negative"]}
    assert imbal.run(config({"M": method}, table, protocol="whole")).scores["accuracy"].tolist() == [1]


@pytest.mark.parametrize(("how", "reason"), [("raise", "cursed"), ("die", "SIGKILL"), ("hang", "time limit of 2 s")])
def test_a_cell_that_raises_dies_or_hangs_fails_alone(own_classes, how, reason):
    table = frame()
    table.iloc[0, 0] = 999
    results = imbal.run(config({"Bad": {"use": "own.Faulty", "how": how}, "Good": "cart"}, table), jobs=2, timeout=2)
    [failed] = results.scores.query("status == 'failed'").itertuples()
    assert failed.method == "Bad" and reason in failed.note
    assert results.table("auc")["data"].isna().tolist() == [True, False]


def test_dense_only_methods_are_refused_on_large_text_with_the_size(data_dir):
    with pytest.raises(imbal.InputError, match="needs dense input") as refusal:
        imbal.run({"datasets": ["reviews-hotel"], "methods": ["gradient-boosting"]}, data_dir=data_dir)
    words = re.search(r"7,765 × ([\d,]+)", str(refusal.value))[1]  # their number moves with the segmenter's version
    assert f"{7765 * int(words.replace(',', '')) * 8 / 1e9:.2f} GB" in str(refusal.value)


def test_a_method_that_learns_cannot_be_scored_on_all_rows():
    with pytest.raises(imbal.InputError, match="leaves none to learn from"):
        imbal.run(config(["cart"], protocol="whole"))


def test_too_many_cells_are_refused():
    with pytest.raises(imbal.InputError, match="limits are 1,000,000 cells"):
        imbal.run(config(["cart"], protocol={"use": "cv", "repeats": 10**9}))


@pytest.mark.parametrize("protocol", [{"use": "cv", "folds": 4, "repeats": 2}, {"use": "holdout", "repeats": 8}])
def test_groups_stay_on_one_side(protocol):
    table = frame().assign(patient=np.arange(100) // 2)
    splits = splits_of({"data": table, "target": "label", "group": "patient"}, protocol)
    assert len({split.test.tobytes() for split in splits}) == 8
    assert not any(set(split.train // 2) & set(split.test // 2) for split in splits)


def test_each_repeat_holds_out_other_groups_though_their_sizes_differ():
    site = np.repeat(np.arange(12), np.arange(20, 80, 5))
    table = frame(negatives=len(site) - 120, positives=120).assign(site=site)
    splits = splits_of({"data": table, "target": "label", "group": "site"}, {"use": "holdout", "repeats": 20})
    assert len({split.test.tobytes() for split in splits}) > 15
    assert {group for split in splits for group in site[split.test]} == set(range(12))


@pytest.mark.parametrize("protocol", [{"use": "cv", "folds": 3}, "holdout"])
def test_time_ordered_splits_test_on_later_rows(protocol):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(30, size=100), "D")
    for split in splits_of({"data": frame().assign(day=days), "target": "label", "time": "day"}, protocol):
        assert days[split.train].max() < days[split.test].min()


def test_rows_repeated_across_folds_are_counted(caplog):
    X, y = blobs()
    X[np.flatnonzero(y)] = 1
    imbal.run(config(["constant"], pd.DataFrame(X).assign(label=y)))
    assert "20 of 100 test rows repeat a row of their training fold" in caplog.text


def test_matching_clustering_gives_the_reference_counts(data_dir):
    scores = imbal.run(
        {"datasets": ["webspam-uk2007-votes"], "methods": ["matching-clustering"]}, data_dir=data_dir
    ).scores
    assert scores[["tp", "fn", "tn", "fp"]].to_numpy().tolist() == [[5597, 112, 344, 0]]


def test_members_by_the_ratio_are_refused_past_the_limit():
    with pytest.raises(imbal.InputError, match="at 1:4 it has 400,000 members"):
        imbal.run(config({"M": {"use": "bagging", "size": {"per_ratio": 100_000}}}))


@pytest.mark.parametrize("label", ["a\rb", "caf\udce9"])
def test_a_label_that_no_table_can_hold_is_refused_before_any_fit(label):
    with pytest.raises(imbal.InputError, match="cannot hold"):
        imbal.run(config({label: "cart"}))


def test_a_view_cannot_fail_a_run_and_a_damaged_one_is_made_again(monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(descriptions, "two_dimensions", lambda X: np.empty(2**62))
        assert (imbal.run(config(["constant"])).scores["status"] == "ok").all() and "no view of it" in caplog.text
    imbal.run(config(["constant"]))
    [view] = Path("results/experiment/views").iterdir()
    whole = view.read_bytes()
    view.write_bytes(whole[:300])
    imbal.run(config(["constant"]))
    assert view.read_bytes() == whole


def test_minority_types_by_hand():
    safe, pair, outlier = [100, 101, 102, 103, 104, 105], [10.4, 10.6], [30.5]
    triple = [20.3, 20.5, 20.7]
    fold = Fold(*one_feature(range(40), [*safe, *triple, *pair, *outlier]))
    fold = replace(fold, spans=(Span("x", range(1), False),))
    assert (12 * descriptions.type_shares(fold)).round().tolist() == [6, 3, 2, 1]


def test_groups_and_time_work_together():
    table = frame(negatives=300, positives=100).assign(day=np.arange(400) // 40, customer=np.arange(400) % 40)
    for split in splits_of({"data": table, "target": "label", "time": "day", "group": "customer"}, {"folds": 3}):
        assert split.train.max() < split.test.min() and not set(split.train % 40) & set(split.test % 40)


def test_a_key_covers_the_code_that_a_method_reaches_and_no_other():
    def reached(*modules):
        files = versions.files_behind(["imbal.experiment.fitting", *modules])
        return {file.relative_to(versions.PACKAGE).as_posix() for file in files}

    knn = reached("imbal.methods.learners.neighbours")
    assert {"predictors/nearby.py", "features/tabular.py", "methods/learners/scaled.py", "scores.py"} <= knn
    assert not {"methods/catalogue.py", "methods/rivals.py", "methods/learners/kernel.py"} & knn
    assert "trees/growing.py" in reached("imbal.methods.learners.cart")


def test_imbal_imports_its_own_modules_in_the_one_way_that_keys_follow():
    for file in versions.PACKAGE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text())))
        assert not [a.name for n in nodes if isinstance(n, ast.Import) for a in n.names if a.name.startswith("imbal")]
        assert not any(node.level for node in nodes if isinstance(node, ast.ImportFrom))
