"""The tables and figures of a config, and those of the five papers."""

import csv
import io
import json
import re
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from helpers import CHECKOUT, config, frame, papers_results
from sklearn.metrics import f1_score

import imbal

DATASETS = [{"name": name, "data": frame(seed=seed, gap=1)} for seed, name in enumerate("ab")]
METHODS = {"L": "logistic", "K": {"use": "knn", "sweep": {"k": [1, 5]}}}
NESTED = {"name": "Table 2", "columns": ["datasets", "metrics"], "metrics": ["f1", "auc"], "sd": False}


def run(**keys):
    return imbal.run(config(METHODS, datasets=DATASETS, **keys), jobs=1)


def printed(cli, *words, path="results"):
    """The rows that `imbal table` prints as CSV."""
    text = cli("table", path, "--format", "csv", *words).stdout
    return list(csv.reader(io.StringIO(text)))


def test_nested_columns_hold_the_means_and_mark_each_columns_best(cli):
    scores = run(tables=[NESTED | {"methods": ["K", "L"], "labels": {"L": "Logit"}}]).scores
    means = scores.groupby(["method", "dataset"])[["f1", "auc"]].mean().unstack().swaplevel(axis=1)
    means = means[[("a", "f1"), ("a", "auc"), ("b", "f1"), ("b", "auc")]]
    _, groups, header, *rows = printed(cli, "--table", "2")
    assert groups == ["", "a", "a", "b", "b"]
    assert header == ["Method", "F1", "AUC", "F1", "AUC"]
    assert [row[0] for row in rows[:3]] == ["K (k=1)", "K (k=5)", "Logit"]
    for row, (_, expected) in zip(rows[:3], means.iterrows(), strict=True):
        stars = [" *" if is_best else "" for is_best in expected == means.max()]
        assert row[1:] == [f"{mean:.3f}{star}" for mean, star in zip(expected, stars, strict=True)]


def test_a_swept_value_is_an_axis_and_the_data_sets_are_averaged(cli):
    scores = run(tables=[{"name": "T", "rows": "metrics", "columns": "k", "metrics": "auc"}]).scores
    _, header, row, legend, *_ = printed(cli, "--table", "T")
    assert header == ["Metric", "1", "5"]
    assert "over the data sets" in legend[0]
    assert row[1] == f"{scores[scores['method'] == 'K (k=1)']['auc'].mean():.3f}"


def test_editing_tables_refits_nothing_and_leaves_the_records_alone(cli):
    run()
    cells = {path: path.stat().st_mtime_ns for path in Path("results/experiment/cells").iterdir()}
    records = cli("table", "results", "--format", "csv").stdout
    run(tables=[NESTED])
    assert cells == {path: path.stat().st_mtime_ns for path in cells}
    assert records == cli("table", "results", "--format", "csv").stdout
    assert "Table 2" in cli("table", "results").stdout


def test_a_metric_asks_for_the_usual_table_in_place_of_the_declared(cli):
    run(tables=[NESTED])
    shown = cli("table", "results", "--metric", "f1").stdout
    assert "Mean rank" in shown
    assert "Table 2" not in shown


def test_a_misspelt_table_gets_a_suggestion(cli):
    assert "Did you mean 'Table 2'" in cli("table", papers_results(), "--table", "Tabel 2", code=2).stderr


def test_json_holds_only_the_picked_table_and_its_metrics(cli):
    run(tables=[NESTED, {"name": "Other"}])
    [picked] = json.loads(cli("table", "results", "--table", "Table 2", "--format", "json").stdout)
    assert {record["metric"] for record in picked["results"]} == {"f1", "auc"}
    assert [table["name"] for table in picked["tables"]] == ["Table 2"]


def test_one_data_set_gives_one_table_without_a_mean_rank(cli):
    imbal.run(config(METHODS))
    shown = cli("table", "results").stdout
    assert re.search("Method +Accuracy +F1 +G-mean +AUC\n", shown)
    assert "rank" not in shown


def test_the_summaries_follow_from_the_means(cli):
    table = {"name": "T", "rows": "datasets", "metrics": "auc", "summary": ["mean", "rank", "wins"], "baseline": "L"}
    means = run(tables=[table]).table("auc")
    rows = {row[0]: row[2].removesuffix(" *") for row in printed(cli, "--table", "T") if len(row) == 4}
    gains = means.loc["K (k=1)"] - means.loc["L"]
    assert rows["Mean"] == f"{means.loc['K (k=1)'].mean():.3f}"
    assert rows["Mean rank"] == f"{means.rank(ascending=False).loc['K (k=1)'].mean():.2f}"
    assert rows["Win/tie/loss"] == f"{sum(gains > 0)}/{sum(gains == 0)}/{sum(gains < 0)}"


def test_a_published_value_stands_under_ours_and_says_if_the_data_differs(cli):
    claim = {"says": "So.", "metric": "auc", "method": "L"}
    claims = [claim | {"dataset": "a", "value": "0.9120"}, claim | {"dataset": "b", "value": "0.5", "differs": "new"}]
    run(tables=[NESTED], claims=claims, quoted="NIBoost")
    rows = printed(cli, "--table", "Table 2")
    assert rows[3][0] == "L"
    assert rows[4] == ["published", "", "0.9120", "", "0.5 [‡]"]
    assert ["[‡] Not comparable: new."] in rows
    assert "and not run: NIBoost" in cli("table", "results").stdout


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"rows": "methds"}, r"tables\[1\].rows: .*Did you mean 'methods'"),
        ({"rows": "methods", "columns": "methods"}, "stands twice"),
        ({"methods": "Q"}, "no method 'Q'"),
        ({"datasets": "c"}, "no data set 'c'"),
        ({"metrics": "aucc"}, "Did you mean 'auc'"),
        ({"captoin": "x"}, "Did you mean 'caption'"),
        ({"rows": "methods", "columns": "facts"}, "facts are about data sets"),
    ],
)
def test_a_faulty_table_is_refused_before_any_fit(table, message):
    with pytest.raises(imbal.InputError, match=message):
        run(tables=[{"name": "T"} | table])
    assert not Path("results").exists()


def test_an_official_split_shows_its_two_sides(cli):
    frame(negatives=70, positives=10).to_csv("train.csv", index=False)
    frame(negatives=10, positives=20, seed=1).to_csv("test.csv", index=False)
    imbal.run({"datasets": [{"path": "train.csv", "test": "test.csv", "positive": "yes"}], "methods": ["constant"]})
    assert "trains on 10 yes, 70 no (1:7) and tests on 20 yes, 10 no (2:1)" in cli("table", "results").stdout


def test_the_papers_print_in_their_order_with_each_note_once_and_the_rest_on_request(cli):
    papers = papers_results()
    lines = cli("table", papers).stdout.splitlines()
    assert len(lines) <= 300
    assert max(map(len, lines)) <= 120
    authors = [above.split()[0] for above, line in pairwise(lines) if line.startswith("===")]
    assert authors == ["Chen", "Zheng,", "Shang", "Wang,", "Wu"]
    notes = [line for line in lines if re.match(r"- |\[\d", line)]
    assert len(set(notes)) == len(notes)
    assert not any(line.startswith("Members.") for line in lines)
    assert "Members. RUS-once" in cli("table", papers / "webspam2006", "--detail").stdout


def test_the_papers_verdicts_fit_a_screen_and_are_those_on_record(cli):
    lines = cli("verify", papers_results()).stdout.splitlines()
    assert len(lines) <= 50
    assert max(map(len, lines)) <= 120
    assert lines[2].startswith("Web spam")


def test_a_failure_is_told_though_its_method_is_only_in_a_detail_table(cli):
    tables = [{"name": "Table 1", "methods": "L"}, {"name": "More", "methods": "Bad", "detail": True}]
    imbal.run(
        config(
            {"L": "logistic", "Bad": {"use": "sklearn.neighbors.KNeighborsClassifier", "n_neighbors": 999}},
            paper="A paper",
            tables=tables,
        ),
        jobs=1,
    )
    shown = cli("table", "results").stdout
    assert "Bad failed on" in shown
    assert "More" not in shown


def test_rows_with_one_label_and_figures_in_different_columns_become_one(cli):
    methods = {"On a": {"use": "logistic", "only": "a"}, "On b": {"use": "knn", "only": "b"}}
    table = {"name": "T", "labels": {"On a": "Both", "On b": "Both"}, "sd": False, "summary": []}
    scores = imbal.run(config(methods, datasets=DATASETS, metrics=["auc"], tables=[table]), jobs=1).scores
    means = scores.groupby("dataset")["auc"].mean()
    assert ["Both", f"{means['a']:.3f}", f"{means['b']:.3f}"] in printed(cli, "--table", "T")


@pytest.mark.parametrize("baseline", ["None", "None + LR"])
def test_each_learner_is_held_against_its_own_baseline(cli, baseline):
    grid = {"samplers": {"None": "none", "RUS": "rus"}, "learners": {"Flat": "constant", "LR": "logistic"}}
    table = {
        "name": "T",
        "rows": ["learner", "datasets"],
        "columns": "sampler",
        "summary": "wins",
        "baseline": baseline,
    }
    imbal.run({"datasets": DATASETS, "grid": grid, "metrics": ["auc"], "tables": [table]}, jobs=1)
    [wins] = [row[-1] for row in printed(cli, "--table", "T") if row[:2] == ["Flat", "Win/tie/loss"]]
    assert wins == "0/2/0"  # a constant's AUC is 0.5 under any sampler


@pytest.mark.parametrize(
    ("name", "numbers"),
    [("webspam2006", "126"), ("arirf", "234"), ("sentiment", "1234"), ("transfer-20news", "134")],
)
def test_a_papers_tables_go_by_its_numbers(cli, name, numbers):
    shown = cli("table", papers_results() / name).stdout
    assert re.findall(r"^Table (\d)\.", shown, re.MULTILINE) == list(numbers)


def test_a_selectors_own_f1_is_that_of_its_counts(cli):
    folder = papers_results() / "transfer-selectors"
    scores = pd.read_csv(folder / "scores.csv").query("dataset == 'test1' and method == 'Tree'")
    matrices = [json.loads(text)["selector_confusion"] for text in scores["details"]]
    f1 = [f1_score([0, 0, 1, 1], [0, 1, 0, 1], average="macro", sample_weight=[*a, *b]) for a, b in matrices]
    words = ("--metric", "selector_f1", "--method", "Tree", "--dataset", "test1", "--digits", 9)
    header, record = printed(cli, *words, path=folder)
    assert float(record[header.index("mean")]) == pytest.approx(sum(f1) / len(f1))


def test_the_readme_shows_the_committed_table(cli):
    def figures(text):
        return [re.findall(r"0\.\d+", line) for line in text.splitlines() if line.startswith("| CART")]

    part = ("--table", "Table 2", "--dataset", "webspam-uk2006-content6")
    table = cli("table", papers_results() / "webspam2006", *part, "--format", "markdown").stdout
    assert figures(table)
    assert figures((CHECKOUT / "README.md").read_text()) == figures(table)


def test_a_papers_figures_are_drawn_from_the_committed_files(cli):
    cli("report", papers_results() / "transfer-members", "-o", "page.html")
    assert {"figure-1.pdf", "figure-2.png"} <= {path.name for path in Path("page-figures/transfer-members").iterdir()}


def test_a_table_of_a_data_set_that_was_not_run_says_so(cli):
    datasets = [*DATASETS, {"use": "ecoli", "optional": True}]
    imbal.run(config(["constant"], datasets=datasets, tables=[{"name": "Table 9", "datasets": "ecoli"}]))
    shown = cli("table", "results").stdout
    assert "Table 9 is empty" in shown
    assert "Not run: ecoli" in shown
