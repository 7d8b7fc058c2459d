"""Weights, base rates and costs per row, against scikit-learn, arithmetic by hand and a simulated truth."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import config, frame
from scipy.special import expit
from sklearn import metrics as sk

import imbal
from imbal.deciding.calibration import Sigmoid
from imbal.deciding.goal import Goal
from imbal.deciding.limits import ScoredRows, threshold_within
from imbal.deciding.thresholds import best_threshold
from imbal.deciding.weights_and_costs import WeightsAndCosts

CHEAPEST = {"use": "logistic", "threshold": {"metric": "cost"}}


def claims(rows, seed):
    """Rows whose true probability is known, of which about 6% are positive."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows)
    is_fraud = rng.random(rows) < expit(2 * x - 4)
    return pd.DataFrame({"x": x, "amount": rng.lognormal(2, 1.5, rows).round(2), "fraud": is_fraud.astype(int)})


def thinned(rows, one_in=15):
    return rows[(rows["fraud"] == 1) | (np.arange(len(rows)) % one_in == 0)]


def weighted_frame():
    rows = frame(negatives=150, positives=50, gap=0.8)
    rng = np.random.default_rng(1)
    return rows.assign(w=rng.uniform(0.5, 4, len(rows)).round(2), amount=rng.integers(0, 30, len(rows)))


def run_on(rows, methods, folds=3, top=None, **keys):
    return imbal.run(config(methods, folds=folds, **(top or {})) | {"datasets": [{"data": rows, **keys}]}, jobs=1)


def test_weighted_metrics_are_scikit_learns():
    results = run_on(weighted_frame(), ["logistic"], target="label", row_weight="w")
    fold = results.predictions("logistic").query("fold == 1")
    truth = fold["truth"] == "yes"
    flagged = fold["prediction"] == "yes"
    cell = results.scores.iloc[0]
    assert cell["f1"] == pytest.approx(sk.f1_score(truth, flagged, sample_weight=fold["weight"]))
    assert cell["auc"] == pytest.approx(sk.roc_auc_score(truth, fold["score"], sample_weight=fold["weight"]))
    assert cell["tp"] == pytest.approx(fold["weight"][truth & flagged].sum())


def test_the_weight_is_no_feature_and_one_per_class_refits_nothing():
    rows = weighted_frame()
    rows["w"] = np.where(rows["label"] == "yes", 1, 3)
    plain = run_on(rows.drop(columns="w"), ["logistic"], target="label")
    seconds = pd.read_csv(plain.folder / "timings.csv")["fit_seconds"]
    weighted = run_on(rows, ["logistic"], target="label", row_weight="w")
    assert weighted.predictions("logistic")["score"].equals(plain.predictions("logistic")["score"])
    assert pd.read_csv(weighted.folder / "timings.csv")["fit_seconds"].equals(seconds)
    assert not weighted.scores["f1"].equals(plain.scores["f1"])


@pytest.mark.parametrize("average", ["folds", "pooled"])
def test_a_cost_column_prices_each_mistake(average):
    rows = weighted_frame()
    keys = {"target": "label", "row_weight": "w", "costs": {"fn": "amount", "fp": 2}}
    results = run_on(rows, {"M": CHEAPEST}, top={"average": average}, **keys)
    said = results.predictions("M").join(rows["amount"], on="row")
    price = np.where(said["truth"] == "yes", said["amount"], 2)
    said["loss"] = price * (said["truth"] != said["prediction"]) * said["weight"]
    totals = said.groupby("fold")[["loss", "weight"]].sum()
    by_folds = (totals["loss"] / totals["weight"]).mean()
    pooled = totals["loss"].sum() / totals["weight"].sum()
    assert results.table("cost").iloc[0, 0] == pytest.approx(pooled if average == "pooled" else by_folds)


def test_a_row_is_flagged_by_its_own_expected_cost():
    results = run_on(weighted_frame(), {"M": CHEAPEST}, target="label", drop="w", costs={"fn": "amount", "fp": 2})
    said = results.predictions("M").join(weighted_frame()["amount"], on="row")
    is_worth_it = said["score"] * said["amount"] > (1 - said["score"]) * 2
    assert (said["prediction"] == "yes").equals(is_worth_it)


def test_whole_weights_give_the_threshold_of_repeated_rows():
    rng = np.random.default_rng(0)
    scores = rng.random(60)
    truth = (rng.random(60) < scores).astype(int)
    times = rng.integers(1, 6, 60)
    of_copies = best_threshold("f1", truth.repeat(times), scores.repeat(times))
    assert best_threshold("f1", truth, scores, weights=times.astype(float)) == of_copies
    assert best_threshold("f1", truth, scores) != of_copies


def test_the_unit_of_the_weights_changes_no_calibration():
    rows = thinned(claims(3000, 0))
    x = rows["x"].to_numpy()
    truth = rows["fraud"].to_numpy() == 1
    weights = np.where(truth, 1.0, 15)
    assert Sigmoid.fitted(x, truth, weights / 1000)(x) == pytest.approx(Sigmoid.fitted(x, truth, weights)(x), abs=1e-6)


@pytest.mark.parametrize("method", ["logistic", CHEAPEST, {"sampler": "rus", "learner": "logistic"}])
def test_a_model_of_thinned_rows_scores_at_the_true_rate(method):
    new = claims(20_000, 1)
    rate = expit(2 * new["x"] - 4).mean()
    model = imbal.fit(thinned(claims(10_000, 0)), "fraud", method, base_rate=rate, drop="amount", costs={"fn": 10})
    assert model.score_kind == "probabilities"
    assert model.predict_proba(new)[:, 1].mean() == pytest.approx(rate, rel=0.15)


def test_a_model_of_thinned_rows_costs_nearly_the_least_possible():
    new = claims(20_000, 1)
    true_chance = expit(2 * new["x"] - 4)

    def cost(flagged):
        return np.where(flagged, 1 - true_chance, 10 * true_chance).sum()

    keys = {"drop": "amount", "costs": {"fn": 10}, "positive": 1}
    rows = thinned(claims(10_000, 0))
    least = cost(true_chance > 1 / 11)
    assert cost(imbal.fit(rows, "fraud", CHEAPEST, base_rate=true_chance.mean(), **keys).predict(new)) < 1.08 * least
    assert cost(imbal.fit(rows, "fraud", CHEAPEST, **keys).predict(new)) > 1.5 * least


def test_a_saved_model_reads_each_new_rows_cost_though_it_is_no_feature():
    imbal.fit(claims(3000, 0), "fraud", CHEAPEST, costs={"fn": "amount", "fp": 5}, drop="amount").save("m.imbal")
    model = imbal.load("m.imbal")
    new = claims(2000, 1)
    chance = model.predict_proba(new)[:, 1]
    assert model.predict(new).tolist() == (chance * new["amount"] > (1 - chance) * 5).tolist()
    with pytest.raises(imbal.InputError, match="amount"):
        model.predict(new.drop(columns="amount"))
    new.loc[7, "amount"] = np.nan
    with pytest.raises(imbal.InputError, match="row 8: the cost 'amount' is absent"):
        model.predict(new)


@pytest.mark.parametrize("limit", [Goal("precision", level=0.4), Goal("recall", level=0.7), Goal("budget", level=0.1)])
def test_a_limit_holds_at_the_true_rate_and_not_only_in_the_thinned_file(limit):
    grid = claims(200_000, 99)["x"].to_numpy()
    chance = expit(2 * grid - 4)
    is_kept = []
    for seed in range(60):
        rows = thinned(claims(20_000, seed))
        truth = rows["fraud"].to_numpy()
        weights = WeightsAndCosts().at_base_rate(truth, chance.mean()).weights
        flagged = grid > threshold_within(limit, ScoredRows(truth, rows["x"].to_numpy(), weights=weights))
        caught = chance[flagged].sum()
        shares = {"precision": caught / flagged.sum(), "recall": caught / chance.sum(), "budget": flagged.mean()}
        is_kept.append(shares["budget"] <= limit.level if limit.rule == "budget" else shares[limit.rule] >= limit.level)
    assert np.mean(is_kept) >= 0.87


@pytest.mark.parametrize("key", [{"row_weight": "w"}, {"costs": {"fn": "w"}}])
@pytest.mark.parametrize(("cell", "told"), [("", "is absent"), ("-2", "is negative"), ("many", "is no number")])
def test_a_bad_amount_is_refused_with_its_line(key, cell, told):
    rows = weighted_frame().astype({"w": str})
    rows.loc[5, "w"] = cell
    rows.to_csv("rows.csv", index=False)
    with pytest.raises(imbal.InputError, match=f"line 7: the (weight|cost) 'w' .*{told}"):
        imbal.fit("rows.csv", "label", "logistic", **key)


def test_an_arff_files_own_weights_count():
    lines = [f"{number},{'yes' if number % 4 == 0 else 'no'},{{{1 if number % 4 == 0 else 5}}}" for number in range(40)]
    Path("w.arff").write_text(
        "\n".join(["@relation w", "@attribute x numeric", "@attribute c {no,yes}", "@data", *lines])
    )
    scores = imbal.run(config(["constant"]) | {"datasets": [{"path": "w.arff"}]}, jobs=1).scores
    assert scores[["fn", "tn"]].sum().tolist() == [10, 150]


def test_a_base_rate_needs_two_classes():
    with pytest.raises(imbal.InputError, match="base_rate needs two classes"):
        imbal.fit(frame().assign(label=list("abcd") * 25), "label", "logistic", base_rate=0.1)


def within(limit, level, seed=0):
    method = {"use": "logistic", "threshold": {"metric": "cost", limit: level}}
    return imbal.fit(claims(6000, seed), "fraud", method, costs={"fn": "amount", "fp": 1}, drop=["amount"])


@pytest.mark.parametrize(("limit", "level"), [("budget", 0.04), ("recall", 0.8), ("precision", 0.4)])
def test_costs_by_row_keep_a_limit_on_new_rows_for_less_than_any_threshold_does(limit, level):
    new = claims(50_000, seed=1)
    chance = expit(2 * new["x"] - 4)

    def outcome(flagged):
        caught = chance[flagged].sum()
        shares = {"budget": flagged.mean(), "recall": caught / chance.sum(), "precision": caught / flagged.sum()}
        is_kept = shares[limit] <= level if limit == "budget" else shares[limit] >= level
        return np.where(flagged, 1 - chance, chance * new["amount"]).mean() if is_kept else np.inf

    of_thresholds = [outcome(chance > threshold) for threshold in np.linspace(0.01, 0.6, 60)]
    assert outcome(within(limit, level).predict(new) == 1) < min(of_thresholds) < np.inf


def test_a_budget_with_room_to_spare_flags_just_the_rows_that_are_worth_it():
    model = within("budget", 0.5)
    new = claims(5000, seed=1)
    chance = model.predict_proba(new)[:, 1]
    assert np.mean(model.predict(new) == (chance * new["amount"] > 1 - chance)) > 0.999


def test_a_saved_model_takes_costs_by_row_and_a_budget_from_labelled_rows(cli):
    imbal.fit(claims(2000, seed=0), "fraud", "logistic").save("m")
    claims(3000, seed=1).to_csv("later.csv", index=False)
    goal = ["--cost", "amount", "--cost", "fp=2", "--budget", 0.03, "-o", "decided"]
    assert "--on FILE" in cli("decide", "m", *goal, code=2).stderr
    assert "own expected cost, with at most 3% of the rows" in cli("decide", "m", "--on", "later.csv", *goal).output
    decided = imbal.load("decided")
    assert decided._metadata.costs == (2, "amount")
    assert 0.015 < decided.predict(claims(20_000, seed=2)).mean() < 0.03
