"""`imbal evaluate` and `imbal decide`, against scikit-learn and against a simulated truth."""

import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import CHECKOUT
from scipy.special import expit
from sklearn import metrics

import imbal
from imbal.intervals.of_metrics import estimate, paired_difference
from imbal.metrics import LabelledPredictions


def customers(rows, seed, strength=1.5):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 2)).round(4)
    chance = expit(strength * x[:, 0] + 0.7 * x[:, 1] - 2.5)
    return pd.DataFrame(
        {
            "a": x[:, 0],
            "b": x[:, 1],
            "region": rng.choice(["north", "<south>"], rows),
            "amount": rng.lognormal(1.5, 1.5, rows).round(2),
            "left": np.where(rng.random(rows) < chance, "yes", "no"),
        }
    )


TRAINING = customers(3000, 0)
NEW = customers(20_000, 1)
IS_POSITIVE = (NEW["left"] == "yes").to_numpy()


@cache
def model_of(use="logistic", **threshold):
    return imbal.fit(TRAINING, "left", {"use": use, "threshold": threshold or None}, jobs=1)


def flags(model):
    return model.predict(NEW) == "yes"


def test_the_figures_are_scikit_learns():
    model = model_of(recall=0.8)
    scores = model.predict_proba(NEW)[:, 1]
    found = model.evaluate(NEW).figures["value"]
    assert found["recall"] == pytest.approx(metrics.recall_score(IS_POSITIVE, flags(model)))
    assert found["precision"] == pytest.approx(metrics.precision_score(IS_POSITIVE, flags(model)))
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(IS_POSITIVE, scores))
    assert found["auprc"] == pytest.approx(metrics.average_precision_score(IS_POSITIVE, scores))
    assert found["brier"] == pytest.approx(metrics.brier_score_loss(IS_POSITIVE, scores))


def test_what_was_promised_is_near_what_new_rows_give():
    figures = model_of(recall=0.8).evaluate(NEW).figures
    assert figures["promised"].to_numpy() == pytest.approx(figures["value"].to_numpy(), abs=0.05)


def test_the_first_tenth_holds_the_highest_scores():
    model = model_of()
    highest = np.argsort(-model.predict_proba(NEW)[:, 1])[:2000]
    assert model.evaluate(NEW).gains.loc[1, "recall"] == pytest.approx(IS_POSITIVE[highest].sum() / IS_POSITIVE.sum())


@pytest.mark.filterwarnings("ignore:'region' is 'north'")
def test_a_segment_has_the_figures_of_its_own_rows():
    model = model_of()
    north = model.evaluate(NEW, by="region").segments.loc["north", "value"].drop("false_positive_rate")
    assert north.to_dict() == pytest.approx(model.evaluate(NEW[NEW["region"] == "north"]).figures["value"].to_dict())


def test_each_segments_flags_and_false_alarms_are_set_against_those_of_the_largest(cli):
    model = model_of(recall=0.8)
    rows = NEW[:4000].assign(key=np.select([NEW["a"][:4000] > 1, NEW["a"][:4000] < -2], ["high", "low"], "most"))
    is_flagged = pd.Series(flags(model)[:4000])
    segments = model.evaluate(rows, by="key").segments
    for name, among in {"flagged": rows, "false_positive_rate": rows[rows["left"] == "no"]}.items():
        rates = is_flagged[among.index].groupby(among["key"]).mean()
        found = segments.xs(name, level="figure")
        assert found["value"].to_dict() == pytest.approx(rates.to_dict())
        assert found["ratio"].dropna().to_dict() == pytest.approx((rates / rates["most"]).drop("most").to_dict())
        assert found.loc["high", "ratio_low"] > 1 > found.loc["low", "ratio_high"] > found.loc["low", "ratio"]
    model.save("m")
    rows.to_csv("later.csv", index=False)
    assert f"{rates['high'] / rates['most']:.2f} (" in cli("evaluate", "m", "later.csv", "--by", "key").stdout


@pytest.mark.parametrize(
    ("values", "segments"),
    [
        (pd.Timestamp("2025-01-15") + pd.to_timedelta(np.arange(600) % 60, "D"), ["2025-01", "2025-02", "2025-03"]),
        (np.where(np.arange(600) % 3, np.arange(600) % 3, np.nan), ["1", "2", "(empty)"]),
        (np.arange(600), ["0 to 119", "120 to 239", "240 to 359", "360 to 479", "480 to 599"]),
    ],
)
def test_dates_become_periods_and_many_numbers_become_fifths(values, segments):
    assert list(model_of().evaluate(NEW[:600].assign(key=values), by="key").by_segment) == segments


@pytest.mark.parametrize(("strength", "code", "verdict"), [(1.5, 0, "is kept"), (0, 1, "is broken")])
def test_a_goal_that_is_clearly_broken_exits_1(cli, strength, code, verdict):
    model_of(recall=0.8).save("m")
    customers(5000, 2, strength).to_csv("later.csv", index=False)
    assert verdict in cli("evaluate", "m", "later.csv", code=code).stdout


def test_a_few_rows_break_no_goal_by_chance():
    model = model_of(recall=0.8)
    assert not any(model.evaluate(NEW[start : start + 100]).is_broken for start in range(0, 1000, 100))


@pytest.mark.parametrize("rows", [TRAINING.sample(frac=1, random_state=0), pd.concat([TRAINING, NEW[:3000]])])
def test_it_says_so_if_it_is_handed_training_rows(rows):
    with pytest.warns(UserWarning, match="training"):
        assert model_of().evaluate(rows).is_training_data


def test_new_rows_do_not_pass_for_training_rows():
    assert not model_of().evaluate(NEW).is_training_data


def test_a_challenger_is_tested_against_the_first_model(cli):
    imbal.fit(TRAINING, "left", "logistic", drop="a").save("old")
    model_of().save("new")
    shutil.copy("old", "same")
    NEW[:4000].to_csv("later.csv", index=False)
    tests = json.loads(cli("evaluate", "old", "new", "same", "later.csv", "--format", "json").stdout)["tests"]
    verdicts = {test["model"]: test["verdict"] for test in tests if test["figure"] == "auc"}
    assert verdicts == {"new": "better", "same": "too close to call"}


def test_a_challenger_does_not_win_by_breaking_the_limit(cli):
    model_of(recall=0.8).save("first")
    model_of().save("timid")
    NEW[:4000].to_csv("later.csv", index=False)
    assert "breaks the goal" in cli("evaluate", "first", "timid", "later.csv").stdout


def test_a_challenger_with_the_other_class_positive_is_refused_for_that(cli):
    model_of().save("first")
    imbal.fit(TRAINING[:300], "left", "logistic", positive="no").save("other")
    NEW[:50].to_csv("later.csv", index=False)
    said = cli("evaluate", "first", "other", "later.csv", code=2).stderr
    assert "other has the positive class 'no', and first has 'yes'" in said


def test_a_segments_name_stays_text_in_markdown(cli):
    model_of().save("m")
    NEW[:500].to_csv("later.csv", index=False)
    assert "<south>" not in cli("evaluate", "m", "later.csv", "--by", "region", "--format", "markdown").stdout


@pytest.mark.parametrize(
    ("rows", "words", "message"),
    [
        (NEW[:50], ["--target", "gone"], "no column 'gone'"),
        (NEW[:50].drop(columns="left"), ["--by", "region"], "has none in a column 'left'"),
        (NEW[:50].assign(left=["no"] * 49 + ["gone"]), [], "later.csv, line 51: the class 'gone' is none of the"),
    ],
)
def test_bad_labels_are_named(cli, rows, words, message):
    model_of().save("m")
    rows.to_csv("later.csv", index=False)
    assert message in cli("evaluate", "m", "later.csv", *words, code=2).stderr


@pytest.mark.parametrize("labels", [{}, {"left": ""}])
def test_rows_without_labels_give_the_drift_alone(cli, labels):
    model_of().save("m")
    rows = NEW[:2000].drop(columns="left").assign(b=0, **labels)
    rows.to_csv("later.csv", index=False)
    shown = cli("evaluate", "m", "later.csv").stdout
    assert "There is drift in 'b'" in shown
    assert "PSI" in shown
    assert "AUC" not in shown
    with pytest.warns(UserWarning, match="'b' is 0 in 2,000 of 2,000 rows|the prediction"):
        evaluation = model_of().evaluate(rows)
    assert evaluation.figures.empty
    assert evaluation.drift["has_drifted"][["a", "b", "region"]].tolist() == [False, True, False]


def test_a_thinned_file_does_not_drift_at_its_base_rate():
    thinned = NEW[IS_POSITIVE | (np.arange(len(NEW)) % 8 == 0)]
    assert not model_of().evaluate(thinned, base_rate=float(IS_POSITIVE.mean())).drift["has_drifted"].any()


@pytest.mark.parametrize(("flipped", "said"), [("yes", "too high"), ("no", "too low"), (None, "not clearly off")])
def test_the_sentence_on_calibration_agrees_with_the_interval(cli, flipped, said):
    """The labels are drawn from the scores, and then the share of positives is moved by a tenth of itself or so."""
    model_of().save("m")
    chance = model_of().predict_proba(NEW)[:, 1] * {"yes": 0.88, "no": 1.12, None: 1}[flipped]
    is_positive = np.diff(np.floor(np.cumsum(chance)), prepend=0) > 0
    NEW.assign(left=np.where(is_positive, "yes", "no")).to_csv("later.csv", index=False)
    assert f"Its scores are {said} on average" in " ".join(cli("evaluate", "m", "later.csv").stdout.split())


def test_rows_of_a_new_class_count_as_misses():
    def graded(rows):
        return rows.assign(left=np.select([rows["a"] > 1, rows["b"] > 1], ["x", "y"], "z"))

    model = imbal.fit(graded(TRAINING), "left", "logistic", costs={"x": 5, "y": 2, "z": 1})
    later = graded(NEW[:2000])
    later.loc[::10, "left"] = "new"
    with pytest.warns(UserWarning, match="200 rows labelled 'new'.*count as misses"):
        figures = model.evaluate(later, by="region").figures["value"]
    is_wrong = model.predict(later) != later["left"]
    assert figures["accuracy"] == pytest.approx(1 - is_wrong.mean())
    assert figures["macro_f1"] == pytest.approx(metrics.f1_score(later["left"], model.predict(later), average="macro"))
    assert figures["cost"] == pytest.approx((is_wrong * later["left"].map({"x": 5, "y": 2, "z": 1, "new": 5})).mean())


def test_beside_two_classes_a_row_of_a_new_one_is_a_miss_even_if_it_is_flagged():
    model = model_of().decide(cost=8)
    is_new = NEW.index % 20 == 0
    later = NEW.assign(left=NEW["left"].mask(is_new, "vanished"))
    with pytest.warns(UserWarning, match="1,000 rows labelled 'vanished'.*count as misses"):
        evaluation = model.evaluate(later, by="region")
    is_flagged = flags(model)
    assert (is_flagged & is_new).sum() > 100
    hits = (is_flagged & (later["left"] == "yes")).sum()
    misses = (later["left"] != "no").sum() - hits
    false_alarms = (is_flagged & (later["left"] == "no")).sum()
    figures = evaluation.figures["value"]
    assert figures["recall"] == pytest.approx(hits / (hits + misses))
    assert figures["precision"] == pytest.approx(hits / is_flagged.sum())
    assert figures["flagged"] == pytest.approx(is_flagged.mean())
    assert figures["cost"] == pytest.approx((8 * misses + false_alarms) / len(NEW))
    scores = np.where(is_new, 0, model.predict_proba(NEW)[:, 1])
    assert figures["auc"] == pytest.approx(metrics.roc_auc_score(later["left"] != "no", scores))
    with pytest.raises(imbal.InputError, match="a class that the model lacks"):
        model.decide(budget=0.1, on=later)


def test_more_classes_get_their_own_figures():
    def graded(rows):
        return rows.assign(left=np.select([rows["a"] > 1, rows["b"] > 1], ["x", "y"], "z"))

    model = imbal.fit(graded(TRAINING), "left", "logistic")
    expected = metrics.f1_score(graded(NEW)["left"], model.predict(NEW), average="macro")
    assert model.evaluate(graded(NEW)).figures.loc["macro_f1", "value"] == pytest.approx(expected)


def drawn_predictions(rng, rows=400):
    truth = (rng.random(rows) < 0.2).astype(int)
    pair = [expit(truth * 1.5 + rng.normal(size=rows) - 1) for _ in range(2)]
    return [LabelledPredictions(truth, (each > 0.5).astype(int), np.column_stack([1 - each, each])) for each in pair]


@pytest.mark.parametrize("name", ["auc", "auprc", "f1"])
def test_intervals_cover_the_truth_and_equal_models_are_seldom_told_apart(name):
    rng = np.random.default_rng(0)
    truth = estimate(name, drawn_predictions(rng, 200_000)[0]).value
    trials = [drawn_predictions(rng) for _ in range(200)]
    intervals = [estimate(name, first) for first, _ in trials]
    assert np.mean([found.low <= truth <= found.high for found in intervals]) >= 0.91
    assert np.mean([paired_difference(name, *pair).p < 0.05 for pair in trials]) <= 0.09


@pytest.mark.parametrize("use", ["logistic", "adaboost", "blend"])
def test_a_new_limit_holds_on_new_rows_without_a_fit(use):
    model = model_of(use)
    assert 0.85 <= flags(model.decide(min_recall=0.85))[IS_POSITIVE].mean() <= 0.95
    assert 0.07 <= flags(model.decide(budget=0.1)).mean() <= 0.1
    assert 0.2 <= flags(model.decide(budget=0.3)).mean() <= 0.3


def test_a_new_cost_is_as_cheap_as_one_set_at_the_fit():
    def cost_of(model):
        return np.where(flags(model), ~IS_POSITIVE, 8 * IS_POSITIVE).sum()

    fitted = imbal.fit(TRAINING, "left", {"use": "logistic", "threshold": "cost"}, costs={"fn": 8})
    assert cost_of(model_of().decide(cost=8)) == pytest.approx(cost_of(fitted), rel=0.02)


def test_a_cost_column_flags_each_row_by_its_own_expected_cost():
    model = model_of().decide(cost="amount")
    chance = model.predict_proba(NEW)[:, 1]
    assert flags(model).tolist() == (chance * NEW["amount"] > 1 - chance).tolist()


def test_a_threshold_is_on_the_scores_that_predict_gives():
    model = model_of(recall=0.8)
    assert flags(model.decide(threshold=0.3)).tolist() == (model.predict_proba(NEW)[:, 1] > 0.3).tolist()


@pytest.mark.filterwarnings("ignore:.*in training")
@pytest.mark.parametrize("use", ["logistic", "rusboost"])
def test_a_base_rate_undoes_the_thinning(use):
    thinned = TRAINING[(TRAINING["left"] == "yes") | (np.arange(3000) % 4 == 0)]
    model = imbal.fit(thinned, "left", use).decide(base_rate=float(IS_POSITIVE.mean()))
    assert model.predict_proba(NEW)[:, 1].mean() == pytest.approx(IS_POSITIVE.mean(), abs=0.015)


def test_a_model_can_be_decided_again_after_it_is_saved(cli):
    model_of("adaboost").save("m")
    cli("decide", "m", "--base-rate", 0.3, "-o", "second")
    cli("decide", "second", "--min-recall", 0.85, "-o", "third")
    evaluation = imbal.load("third").evaluate(NEW)
    assert evaluation.goal == "a recall of at least 0.85"
    assert evaluation.figures.loc["recall", "value"] >= 0.85


def test_a_labelled_file_sets_the_threshold():
    later = customers(6000, 3, strength=0.7)
    model = model_of().decide(min_recall=0.8, on=later[:3000])
    assert model.evaluate(later[3000:]).figures.loc["recall", "value"] >= 0.8


def test_the_training_file_sets_no_threshold():
    with pytest.raises(imbal.InputError, match="was fitted on rows of"):
        model_of().decide(budget=0.1, on=TRAINING)


def test_a_goal_out_of_reach_writes_no_model(cli):
    model_of().save("m")
    assert "out of reach" in cli("decide", "m", "--min-precision", 0.999, "-o", "new", code=1).stderr
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "say what is to change"),
        (["--budget", 0.1, "--threshold", 0.2], "two goals"),
        (["--threshold", 3], "from 0 to 1"),
        (["--base-rate", 5], "such as 0.02 for 2%"),
    ],
)
def test_a_bad_goal_is_refused(cli, words, message):
    model_of().save("m")
    assert message in cli("decide", "m", *words, "-o", "new", code=2).stderr


def test_a_model_of_format_2_is_evaluated_and_takes_a_threshold(cli):
    model = CHECKOUT / "tests/fixtures/format-2/models/table-blend.imbal"
    assert "AUC" in cli("evaluate", model, CHECKOUT / "tests/fixtures/format-1/table.csv").stdout
    assert "--on FILE" in cli("decide", model, "--budget", 0.1, "-o", "new", code=2).stderr
    cli("decide", model, "--threshold", 0.4, "-o", "new")
    assert "above 0.4" in imbal.load("new").summary


def test_truth_values_are_the_classes_0_and_1():
    model = imbal.fit(TRAINING.assign(left=(TRAINING["left"] == "yes").astype(int)), "left", "logistic")
    figures = model.evaluate(NEW.assign(left=IS_POSITIVE)).figures
    assert figures.loc["positive", "value"] == pytest.approx(IS_POSITIVE.mean())
