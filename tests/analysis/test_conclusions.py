"""Tests and verdicts, through the command line."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import config, frame

import imbal

METHODS = {"Good": "logistic", "Twin": {"use": "logistic", "C": 0.9}, "Bad": "constant"}


def three_sets():
    return [{"name": f"d{seed}", "data": frame(seed=seed, gap=1)} for seed in range(3)]


def keep_two_files():
    shutil.rmtree("results/experiment/cells")
    shutil.rmtree("results/experiment/views")
    Path("results/experiment/timings.csv").unlink()


def test_three_data_sets_count_as_three_and_cannot_reach_significance(cli):
    imbal.run(config(METHODS | {"K": "knn", "C": "cart", "Max": {"best_of": ["K", "C"]}}, datasets=three_sets()))
    assert "needs at least 6, and 9 with Holm" in cli("stats", "results", "--metric", "auc").stdout
    [tests] = json.loads(cli("stats", "results", "--metric", "auc", "--baseline", "Bad", "--format", "json").stdout)
    assert {(p["wins"], p["ties"], p["losses"], p["p"], p["p_holm"]) for p in tests["across"]["pairs"]} == {
        (3, 0, 0, 0.25, 1)
    }
    assert tests["across"]["left_out"] == ["Max"]
    assert tests["within"][0]["test"] == "corrected resampled t-test"
    for form in ("plain", "markdown", "latex", "csv", "json"):
        assert "needs at least 6" in cli("table", "results", "--baseline", "Bad", "--format", form).stdout


def test_a_baseline_marks_only_significant_differences(cli):
    imbal.run(config(METHODS, folds=10))
    lines = cli("table", "results", "--metric", "auc", "--baseline", "Good").stdout.splitlines()
    assert ["↓" in line for line in lines if line.startswith(tuple(METHODS))] == [False, False, True]


def test_a_fixed_test_set_is_bootstrapped_or_says_what_it_lacks(cli):
    imbal.run(config(METHODS, protocol={"use": "holdout", "test": 0.5}))
    assert "paired bootstrap" in cli("stats", "results", "--metric", "auc").stdout
    keep_two_files()
    assert "predictions of experiment are not in its folder" in cli("stats", "results").stdout


def test_repeats_of_the_same_splits_add_no_evidence(cli):
    datasets = [{"data": frame(positives=40, gap=0.7).assign(day=range(120)), "target": "label", "time": "day"}]
    p_values = []
    for repeats in (1, 4):
        imbal.run(
            config(["logistic", "knn"], datasets=datasets, protocol={"use": "cv", "folds": 3, "repeats": repeats})
        )
        [tests] = json.loads(cli("stats", "results", "--metric", "auc", "--format", "json").stdout)
        p_values.append(tests["within"][0]["gaps"][0]["p"])
    assert p_values[0] == pytest.approx(p_values[1])
    assert 0 < p_values[0] < 1


def test_a_grouped_test_set_is_resampled_by_group(cli):
    datasets = [
        {
            "data": frame(negatives=160, positives=40).assign(patient=list(range(100)) * 2),
            "target": "label",
            "group": "patient",
        }
    ]
    scores = imbal.run(config(METHODS, datasets=datasets, protocol={"use": "holdout", "test": 0.4})).scores
    tested = scores.loc[0, ["tp", "fp", "fn", "tn"]].sum() / 2
    assert "its groups are resampled" in cli("stats", "results").stdout
    assert 36 <= tested <= 44
    assert f"grouped hold-out of {tested:g}%" in cli("table", "results").stdout
    imbal.run(config(METHODS, datasets=datasets, protocol={"use": "holdout", "test": 0.1}))
    assert "That takes 20 groups" in cli("stats", "results").stdout


def test_counts_are_summed_over_the_folds_in_tables_and_claims(cli):
    claim = {"says": "So.", "metric": "fn", "method": "Bad", "value": 20}
    imbal.run(config({"Bad": "constant"}, protocol={"use": "cv", "folds": 4, "repeats": 2}, claims=[claim]))
    rows = json.loads(cli("table", "results", "--metric", "confusion", "--format", "json").stdout)[0]["results"]
    assert {row["metric"]: row["mean"] for row in rows} == {"tp": 0, "fp": 0, "fn": 20, "tn": 80}
    assert verdicts(cli) == ["reproduced"]


def verdicts(cli, code=0):
    return [row["verdict"] for row in json.loads(cli("verify", "results", "--format", "json", code=code).stdout)]


CLAIMS = [
    ({"method": "Bad", "value": "0.50"}, "reproduced"),
    ({"method": "Bad", "value": "0.52"}, "not reproduced"),
    ({"method": "Bad", "value": "0.52", "within": "0.03"}, "reproduced"),
    ({"method": "Good", "value": "0.60"}, "better than published"),
    ({"method": "Good", "above": "0.6"}, "reproduced"),
    ({"method": "Good", "beats": "Bad"}, "reproduced"),
    ({"method": "Bad", "beats": ["Good", "Twin"]}, "not reproduced"),
    ({"method": "Good", "beats": "Near"}, "inconclusive"),
    ({"method": "Good", "beats": "Bad", "by": ["0.3", "0.5"]}, "reproduced"),
    ({"method": "Good", "beats": "Bad", "by": "0.05"}, "better than published"),
    ({"method": "Good", "beats": "Bad", "by": ["0.7", "1.0"], "relative": True}, "reproduced"),
    ({"method": "Good", "beats": "Bad", "by_over": "0.6"}, "not reproduced"),
    ({"method": "Good", "beats": "Bad", "wins": 1}, "reproduced"),
    ({"method": "Bad", "beats": "Good", "wins": 1}, "not reproduced"),
    ({"method": "Bad", "beats": "Good", "wins": 1, "place": 2}, "reproduced"),
    ({"method": "Good", "beats": "Near", "wins": 1}, "inconclusive"),
    ({"method": "Near", "beats": "Good", "wins": 1}, "inconclusive"),
    ({"method": ["Good", "Twin"], "alike": "0.05"}, "reproduced"),
    ({"method": ["Good", "Twin", "Bad"], "alike": "0.05"}, "not reproduced"),
    ({"method": ["Good", "Near"], "alike": "0.001"}, "inconclusive"),
    ({"method": "Bad", "beats": "Good", "by_under": "0.02"}, "reproduced"),
    ({"method": "Good", "beats": "Bad", "by_under": "0.02"}, "not reproduced"),
    ({"method": "Good", "beats": "Bad", "rival_metric": "specificity"}, "not reproduced"),
    ({"method": "Good", "beats": "Bad", "rival_metric": "recall", "by_over": "0.6"}, "reproduced"),
    ({"method": "Bad", "value": "0.50", "differs": "other features"}, "not comparable"),
    ({"method": "Bad", "value": "0.50", "dataset": "ecoli"}, "not comparable"),
]


@pytest.mark.parametrize("protocol", [{"use": "cv", "folds": 5}, {"use": "holdout", "test": 0.5}])
def test_each_kind_of_claim_is_judged_from_the_two_files_alone(cli, protocol):
    claims = [{"says": "So.", "metric": "auc", "dataset": "data"} | claim for claim, _ in CLAIMS]
    datasets = [{"data": frame(positives=40, gap=1)}, {"use": "ecoli", "optional": True}]
    imbal.run(config(METHODS | {"Near": "naive-bayes"}, datasets=datasets, protocol=protocol, claims=claims))
    keep_two_files()
    assert verdicts(cli) == [verdict for _, verdict in CLAIMS]


def test_a_finding_counts_once_and_our_questions_apart(cli):
    claims = [
        {"method": "Good", "value": "0.60", "finding": "level"},
        {"method": "Twin", "value": "0.60", "finding": "level"},
        {"method": "Good", "beats": "Bad", "finding": "order"},
        {"method": "Bad", "beats": "Good", "finding": "order"},
        {"method": "Bad", "value": "0.90"},
        {"method": "Good", "beats": "Bad", "own_question": True},
    ]
    imbal.run(config(METHODS, claims=[{"says": "So.", "metric": "auc"} | claim for claim in claims]))
    counts = "Claims: 1 better than published, 2 not reproduced. Our own questions: 1 reproduced."
    assert counts in cli("verify", "results").stdout
    assert counts in cli("table", "results").stdout


def test_json_gives_a_claims_figures_as_numbers(cli):
    claim = {"says": "So.", "metric": "auc", "method": "Good", "value": "0.60"}
    results = imbal.run(config(METHODS, claims=[claim]))
    [judged] = json.loads(cli("verify", "results", "--format", "json").stdout)
    assert judged["published"] == {"value": 0.6}
    assert judged["ours"]["mean"] == pytest.approx(results.scores.query("method == 'Good'")["auc"].mean())


def test_json_gives_a_declared_tables_cells_and_conditions_as_numbers(cli):
    table = {"name": "Table 1", "rows": "methods", "columns": "label_noise", "metrics": "auc"}
    imbal.run(config({"Bad": "constant"}, tables=[table], conditions={"label_noise": [0, 0.1]}))
    [found] = json.loads(cli("table", "results", "--table", "1", "--format", "json").stdout)
    assert [(cell["at"]["label_noise"], cell["mean"]) for cell in found["tables"][0]["cells"]] == [(0, 0.5), (0.1, 0.5)]
    assert [record["label_noise"] for record in found["results"]] == [0, 0.1]


def test_an_earlier_folders_record_of_a_better_result_still_verifies(cli):
    claim = {"says": "So.", "metric": "auc", "method": "Good", "value": "0.60", "verdict": "not reproduced"}
    path = imbal.run(config(METHODS, claims=[claim])).folder / "run.json"
    assert verdicts(cli, code=1) == ["better than published"]
    record = json.loads(path.read_text())
    record["format_version"] = 2
    del record["pooled"]
    path.write_text(json.dumps(record))
    assert verdicts(cli) == ["better than published"]


def test_a_claim_about_time_takes_less_as_better(cli):
    methods = {"Quick": "constant", "Slow": {"use": "logistic", "tune": {"grid": {"C": [0.1, 1, 10]}}}}
    imbal.run(config(methods, claims=[{"says": "So.", "metric": "fit_seconds", "method": "Quick", "beats": "Slow"}]))
    assert json.loads(cli("verify", "results", "--format", "json").stdout)[0]["ours"]["mean"] > 0


def test_verify_fails_only_for_a_changed_verdict_on_the_same_data(cli):
    claim = {"says": "So.", "metric": "auc", "method": "Bad", "beats": "Good", "verdict": "not reproduced"}
    imbal.run(config(METHODS, claims=[claim]))
    assert verdicts(cli) == ["not reproduced"]
    recorded = {"data": json.loads(Path("results/experiment/run.json").read_text())["datasets"][0]["fingerprint"]}
    changed = {"claims": [claim | {"verdict": "reproduced"}], "recorded_on": recorded}
    imbal.run(config(METHODS, **changed))
    assert "CHANGED" in cli("verify", "results", code=1).stdout
    imbal.run(config(METHODS, frame(seed=1), **changed))
    assert verdicts(cli) == ["not reproduced"]


def test_a_derived_row_is_the_best_per_data_set_and_is_never_ranked(cli):
    results = imbal.run(config({"K": "knn", "N": "naive-bayes", "Max": {"best_of": ["K", "N"]}}, datasets=three_sets()))
    means = results.table("f1")
    pd.testing.assert_series_equal(means.loc["Max"], means.loc[["K", "N"]].max(), check_names=False)
    rows = json.loads(cli("table", "results", "--metric", "f1", "--format", "json").stdout)[0]["results"]
    assert {(r["rank"], r["mean_rank"], r["best"]) for r in rows if r["method"] == "Max"} == {(None, None, False)}
    assert sum(r["mean_rank"] for r in rows[:2]) == pytest.approx(3)
    assert "Optimistic" in rows[2]["note"]
