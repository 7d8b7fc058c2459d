"""Grids, conditions, costs and metrics that are named afterwards, on one run."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import frame
from imblearn.metrics import geometric_mean_score, make_index_balanced_accuracy
from scipy import stats
from sklearn.calibration import calibration_curve
from sklearn.metrics import cohen_kappa_score

import imbal
from imbal.report.figures.curves import mean_cost, reliability
from imbal.results.outcomes import Predictions
from imbal.results.run import Run

MINE = """
def misses(truth, predicted, scores):
    return ((truth == 1) & (predicted == 0)).sum()
misses.lower_is_better = True
def broken(truth, predicted, scores):
    return 1 / 0
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    config = {
        "datasets": [{"name": f"d{seed}", "data": frame(seed=seed, gap=1)} for seed in range(3)],
        "protocol": {"use": "cv", "folds": 3},
        "conditions": {"label_noise": [0, 0.2]},
        "costs": {"fn": 9, "fp": 1},
        "grid": {"samplers": {"None": "none", "SMOTE": "smote"}, "learners": {"NB": "naive-bayes", "LR": "logistic"}},
        "methods": {"Margins": "linear-svm"},
        "metrics": ["auc", "brier"],
        "claims": [{"says": "So.", "metric": "cost", "method": "SMOTE + LR", "beats": "None + LR"}],
    }
    return imbal.run(config, out=tmp_path_factory.mktemp("results"), jobs=1).folder


@pytest.fixture
def scores(made):
    return pd.read_csv(made / "scores.csv", keep_default_na=False, na_values=[""])


def records(cli, *words):
    text = cli("table", *words, "--format", "csv", "--digits", 9).stdout
    return pd.read_csv(io.StringIO(text))


def test_each_learner_gets_its_own_ranking_and_test(made, scores, cli):
    words = ("--metric", "auc", "--by", "learner", "--baseline", "None")
    tests = json.loads(cli("stats", made, *words, "--format", "json").stdout)
    assert [(test["by"], test["baseline"]) for test in tests] == [({"learner": n}, f"None + {n}") for n in ("NB", "LR")]
    means = scores[scores["method"].str.endswith("LR")].pivot_table("auc", "method", "dataset")
    assert tests[1]["across"]["mean_ranks"] == pytest.approx(means.rank(ascending=False).mean(axis=1).to_dict())


def test_the_tables_by_learner_share_one_table_of_the_data_sets(made, cli):
    shown = cli("table", made, "--metric", "auc", "--by", "learner").stdout
    assert "AUC, learner LR" in shown
    assert shown.count("Data sets") == 1
    assert "no learner in a grid or sweep: Margins" in shown


def test_a_misspelt_axis_gets_a_suggestion(made, cli):
    assert "Did you mean 'learner'" in cli("table", made, "--by", "lerner", code=2).stderr


def test_a_data_set_counts_once_however_many_conditions_it_has(made, scores, cli):
    [test] = json.loads(cli("stats", made, "--metric", "auc", "--format", "json").stdout)
    assert {pair["wins"] + pair["ties"] + pair["losses"] for pair in test["across"]["pairs"]} == {3}
    means = scores.pivot_table("auc", "method", "dataset").round(10)
    assert test["across"]["friedman"]["chi2"] == pytest.approx(stats.friedmanchisquare(*means.to_numpy()).statistic)
    assert "The 3 splits" in test["within"][0]["why"]


def test_records_and_facets_keep_the_conditions_apart(made, scores, cli):
    expected = scores.groupby(["label_noise", "dataset", "method"])["auc"].mean()
    for by in ([], ["--by", "label_noise"]):
        found = records(cli, made, "--metric", "auc", *by).set_index(["label_noise", "dataset", "method"])["mean"]
        assert found[expected.index].tolist() == pytest.approx(expected.tolist())


def test_the_lowest_cost_is_the_best_in_tables(made, cli):
    found = records(cli, made, "--metric", "cost")
    lowest = found.groupby(["label_noise", "dataset"])["mean"].transform("min") == found["mean"]
    assert found["best"].tolist() == lowest.tolist()
    assert (found["rank"][~lowest] > 1).all()


@pytest.fixture
def gains(scores):
    """The cost that SMOTE saves on each data set."""
    means = scores.pivot_table("cost", "method", "dataset")
    return means.loc["None + LR"] - means.loc["SMOTE + LR"]


def test_the_lower_cost_wins_a_test(made, gains, cli):
    [test] = json.loads(cli("stats", made, "--metric", "cost", "--baseline", "None + LR", "--format", "json").stdout)
    [pair] = [pair for pair in test["across"]["pairs"] if pair["method"] == "SMOTE + LR"]
    assert pair["wins"] == sum(gains > 0) >= 2
    assert pair["r_plus"] > pair["r_minus"]


def test_the_lower_cost_is_a_gain_in_a_claim(made, gains, cli):
    assert f"Ours: {gains.mean():+.3f}" in cli("verify", made).stdout


def test_margins_get_no_brier_score(made, cli):
    found = records(cli, made, "--metric", "brier", "--metric", "log_loss").query("method == 'Margins'")
    assert set(found["status"]) == {"not applicable"}
    assert found[["mean", "rank"]].isna().all(axis=None)
    assert "votes or margins" in cli("table", made, "--metric", "brier").stdout


def test_any_metric_afterwards_equals_the_libraries(made, cli):
    Path("mine.py").write_text(MINE)
    splits = Run.read(made).where({"label_noise": "0"}).predictions("d0", "None + LR")
    iba = make_index_balanced_accuracy(alpha=0.1, squared=True)(geometric_mean_score)
    expected = {
        "kappa": np.mean([cohen_kappa_score(s.truth, s.predicted) for s in splits]),
        "iba": np.mean([iba(s.truth, s.predicted, average="binary") for s in splits]),
        "mine.misses": np.mean([sum((s.truth == 1) & (s.predicted == 0)) for s in splits]),
    }
    words = [word for name in (*expected, "seconds") for word in ("--metric", name)]
    found = records(cli, made, *words).query("dataset == 'd0' and label_noise == 0").set_index(["method", "metric"])
    assert found.loc["None + LR", "mean"][list(expected)].to_dict() == pytest.approx(expected)
    assert 0 < found["mean"]["SMOTE + LR", "sample_seconds"] < found["mean"]["SMOTE + LR", "fit_seconds"]


def test_a_users_metric_that_fails_is_named_with_its_line(made, cli):
    Path("mine.py").write_text(MINE)
    assert "mine.py, line 6" in cli("table", made, "--metric", "mine.broken", code=2).stderr


def test_a_metric_of_classes_needs_no_predictions(made, cli):
    shutil.copytree(made, "copy", ignore=shutil.ignore_patterns("cells", "timings.csv"))
    assert "Kappa" in cli("table", "copy", "--metric", "kappa").stdout
    assert "predictions of experiment are not in" in cli("table", "copy", "--metric", "log_loss", code=2).stderr


def test_the_report_draws_conditions_samplers_reliability_and_cost(made, cli):
    cli("report", made, "-o", "page.html", "--dataset", "d0", "--metric", "auc")
    drawn = {path.stem for path in Path("page-figures/experiment").iterdir()}
    assert {"label_noise-auc", "samplers-d0", "reliability-d0", "cost-d0"} <= drawn
    assert "curves-d1" not in drawn
    html = Path("page.html").read_text()
    assert "votes or margins: Margins" in html
    assert "Borderline" in html
    assert "Not drawn" not in html


def test_a_picture_that_the_learners_share_is_drawn_once_and_detail_adds_the_confusion_matrices(made, monkeypatch, cli):
    named = []
    monkeypatch.setattr(
        "imbal.report.files.draw_all", lambda pictures, *_: named.append([p.stem.name for p in pictures])
    )
    for detail in ([], ["--detail"]):
        cli("report", made, "-o", "page.html", "--by", "learner", "--metric", "auc", *detail)
    brief, detailed = named
    assert [name for name in brief if name.startswith(("data-sets", "samplers-d0"))] == ["samplers-d0", "data-sets"]
    assert {"ranks-auc-nb", "ranks-auc-lr", "simplex-auc-lr"} <= set(brief)
    assert {name.partition("-")[0] for name in set(detailed) - set(brief)} == {"confusion"}


def test_a_manuscript_has_a_block_for_each_learner_and_never_replaces_the_users_file(made, monkeypatch, cli):
    monkeypatch.setattr("imbal.report.files.draw_all", lambda *_: None)
    words = ("report", made, "-o", "a #1.tex", "--by", "learner", "--metric", "auc", "--baseline", "None")
    cli(*words)
    first_line, floats = Path("a #1.tex").read_text().split("\n", 1)
    assert floats.count("Wilcoxon signed-rank") == 1
    assert "NB: Friedman" in floats and "LR: Friedman" in floats
    assert "{a-1-print/experiment/ranks-auc.pdf}" in floats
    assert "remove this line" in first_line
    Path("a #1.tex").write_text(floats)
    assert "is no LaTeX file of imbal's" in cli(*words, code=2).stderr


@pytest.fixture
def split():
    """Predictions whose scores are true probabilities."""
    rng = np.random.default_rng(0)
    chance = rng.uniform(size=500)
    truth = (rng.uniform(size=500) < chance).astype(int)
    return Predictions(truth, truth, (chance > 0.5).astype(int), np.column_stack([1 - chance, chance]))


def test_reliability_is_scikit_learns(split):
    observed, predicted = calibration_curve(split.truth, split.scores[:, 1], n_bins=10, strategy="quantile")
    np.testing.assert_allclose(reliability([split]), (predicted, observed))


def test_the_cost_curve_runs_from_flagging_none_to_flagging_all(split):
    truth = split.truth
    (_, costs), (flagged, own) = mean_cost([split], [1, 9])
    assert (costs[0], costs[-1]) == pytest.approx((9 * truth.mean(), 1 - truth.mean()))
    assert own[0] == pytest.approx((9 * sum(truth > split.predicted) + sum(truth < split.predicted)) / 500)
    assert flagged[0] == split.predicted.mean()


def test_choosing_data_sets_to_draw_leaves_the_ranks_on_all(made, cli):
    cli("report", made, "-o", "page.html", "--metric", "auc", "--method", "LR", "--dataset", "d0")
    page = Path("page.html").read_text()
    assert "Mean ranks by AUC on 3 data sets" in page
    assert "<summary>d0</summary>" in page
    assert "<summary>d1</summary>" not in page
