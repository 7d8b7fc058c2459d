"""Facts about the data sets as groups and against gains, and recall by type, each against sums over scores.csv."""

import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import config, frame, one_feature
from scipy.stats import spearmanr

import imbal
from imbal.analysis.summaries.type_recalls import pseudo_values
from imbal.errors import InputError

GRID = {"samplers": {"None": "none", "RUS": "rus"}, "learners": {"NB": "naive-bayes", "LR": "logistic"}}
TABLES = [
    {"name": "Ranks", "rows": "methods", "columns": "ratio", "show": "rank", "datasets": ["Made"]},
    {
        "name": "Gains",
        "rows": "sampler",
        "columns": "ratio:4",
        "show": "gain",
        "baseline": "None",
        "metrics": ["brier"],
    },
]
FIGURES = [
    {"name": "Scatter", "rows": "sampler", "against": "ratio", "baseline": "None"},
    {"name": "Regions", "draw": "boundaries", "datasets": ["Made/ratio=3, overlap=0.1"], "methods": ["RUS + NB"]},
]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    sweep = {
        "use": "synthetic",
        "name": "Made",
        "shape": "gaussians",
        "rows": 120,
        "ratio": [3, 9],
        "overlap": [0.1, 0.5],
    }
    datasets = [sweep, {"name": "own", "data": frame(gap=0.5)}]
    keys = {"datasets": datasets, "protocol": {"folds": 3}, "grid": GRID, "metrics": ["gmean"]}
    return imbal.run(keys | {"tables": TABLES, "figures": FIGURES}, out=tmp_path_factory.mktemp("results"), jobs=1)


def means(results, metric):
    return results.scores.groupby(["dataset", "method"])[metric].mean().unstack()


def as_data(cli, *words):
    return json.loads(cli(*words, "--format", "json").stdout)


def test_ranks_are_within_each_level_of_a_sweep(made, cli):
    [table] = as_data(cli, "table", made.folder, "--table", "Ranks")[0]["tables"]
    ranks = means(made, "gmean").rank(axis=1, ascending=False)
    assert len(table["cells"]) == 8
    for cell in table["cells"]:
        of_level = ranks.filter(like=f"ratio={cell['at']['ratio']},", axis=0)
        assert cell["rank"] == of_level[cell["at"]["methods"]].mean()
    assert "The data is synthetic." in " ".join(cli("table", made.folder, "--table", "Ranks").stdout.split())


def test_a_gain_is_over_the_same_learner_and_positive_where_a_loss_falls(made, cli):
    [table] = as_data(cli, "table", made.folder, "--table", "Gains")[0]["tables"]
    groups = table["groups"]["ratio:4"]
    assert {label: len(names) for label, names in groups.items()} == {"up to 4": 3, "over 4": 2}
    brier = means(made, "brier").loc[groups["over 4"]]
    expected = brier[["None + NB", "None + LR"]].to_numpy() - brier[["RUS + NB", "RUS + LR"]].to_numpy()
    assert table["cells"][-1]["gain"] == pytest.approx(expected.mean())


def test_gains_are_correlated_with_the_fact_that_describe_gives(made, cli):
    [run] = as_data(cli, "table", made.folder, "--against", "n3", "--baseline", "None")
    n3 = pd.Series({about["name"]: about["difficulty"]["n3"] for about in run["datasets"]})
    assert n3["own"] == imbal.describe(frame(gap=0.5)).difficulty["n3"]
    gmean = means(made, "gmean").loc[n3.index]
    gains = gmean["RUS + LR"] - gmean["None + LR"]
    found = run["tables"][0]["correlations"][-1]
    assert found["rho"] == pytest.approx(spearmanr(n3, gains).statistic)
    by_chance = np.array([np.corrcoef(n3.rank(), order)[0, 1] for order in permutations(gains.rank())])
    assert found["p"] == pytest.approx(np.mean(np.abs(by_chance) > abs(found["rho"]) - 1e-9))


def test_by_a_fact_gives_each_data_set_to_one_of_three_groups(made, cli):
    runs = as_data(cli, "table", made.folder, "--by", "n1")
    n1 = [[about["difficulty"]["n1"] for about in run["datasets"]] for run in runs]
    assert list(map(len, n1)) == [2, 2, 1]
    assert max(n1[0]) < min(n1[1]) and max(n1[1]) < min(n1[2])
    assert "Write it as in ratio:9" in cli("table", made.folder, "--by", "ratio:high", code=2).output


def test_the_declared_figures_are_drawn_and_called_synthetic(made, cli):
    cli("report", made.folder, "--output", "paper.tex", "--metric", "confusion")
    assert {path.stem for path in Path("paper-print").rglob("*.pdf")} == {"scatter", "regions"}
    assert "with all rows. The data is synthetic." in Path("paper.tex").read_text()


@pytest.mark.parametrize(
    "table, message",
    [
        ({"columns": "overlap"}, "axis 'overlap'"),
        ({"columns": "ratio:x"}, "ratio:9"),
        ({"show": "gain"}, "baseline"),
        ({"rows": "methods", "columns": "metrics", "against": "n3"}, "data sets as an axis"),
    ],
)
def test_a_table_that_cannot_be_made_is_refused_before_the_run(table, message):
    with pytest.raises(InputError, match=message):
        imbal.run(config(["constant"], tables=[{"name": "T"} | table]))


def test_recall_by_type_counts_all_folds_together(cli):
    types = {"safe": [100, 101, 102, 103, 104, 105], "borderline": [20.3, 20.5, 20.7], "outlying": [30.5]}
    X, y = one_feature(np.arange(40) + 0.01, np.concatenate(list(types.values())))
    results = imbal.run(config({"K": {"use": "knn", "k": 1}}, pd.DataFrame({"x": X[:, 0], "label": y})), jobs=1)
    predictions = results.predictions("K")
    is_found = dict(zip(X[predictions["row"], 0], predictions["prediction"] == predictions["truth"], strict=True))
    for name, values in types.items():
        assert results.table(f"recall_{name}").iloc[0, 0] == pytest.approx(np.mean([is_found[x] for x in values]))
    assert np.isnan(results.table("recall_rare").iloc[0, 0])
    assert "No test row is of this type." in cli("table", "results", "--metric", "type_recall").stdout


def test_a_fold_without_a_row_of_the_type_does_not_move_its_recall():
    values = pseudo_values(np.array([[1, 1], [0, 0], [1, 5]]))
    assert values.mean() == pytest.approx(2 / 6) and values[1] == pytest.approx(2 / 6)
