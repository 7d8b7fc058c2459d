"""`imbal compare` and `imbal.compare`, from rows to a model."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import clouds, config, frame
from sklearn.metrics import average_precision_score, roc_auc_score

import imbal
from imbal.compare.importance import importance
from imbal.compare.planning import plan_comparison
from imbal.config import load_config
from imbal.datasets.corpora.store import Store
from imbal.deciding.goal_options import goal_to_rank_by
from imbal.experiment.planning.plan import make_plan
from imbal.report.opening import Opening
from imbal.report.pictures import PictureCollection
from imbal.results.run import Run

QUICK = ("--folds", 2, "--repeats", 1, "--jobs", 1)
TWO_METHODS = ("--method", "Logistic", "--method", "Gradient boosting")
RELEASED = {
    *("Always the majority", "Logistic", "Logistic, class weights", "Logistic, tuned threshold", "Random forest"),
    *("Under-sampling + logistic", "Gradient boosting", "Gradient boosting, class weights", "RUSBoost", "ARIRF"),
    *("Gradient boosting, tuned threshold", "SMOTE + gradient boosting", "Balanced random forest", "RUS-multiple"),
    "Self-paced ensemble",
}


def customers(rows=300):
    """The class follows `calls<b>`, and whether `spend` is missing. The other columns are noise."""
    rng = np.random.default_rng(0)
    left = rng.random(rows) < 0.25
    return pd.DataFrame(
        {
            "plan": pd.Categorical(rng.choice(["a", "b", "c"], rows)),
            "calls<b>": (rng.normal(size=rows) + 2 * left).round(3),
            "since": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
            "spend": np.where(rng.random(rows) < np.where(left, 0.6, 0.1), np.nan, rng.random(rows).round(3)),
            "left": np.where(left, "yes<i>", "no"),
        }
    )


def ring(rows, seed=0):
    """The positive rows tend to lie far out, so no line finds them."""
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rows, 2))
    return pd.DataFrame(points, columns=["a", "b"]).assign(y=np.hypot(*points.T) + rng.normal(0, 0.5, rows) > 2.3)


def three_classes():
    X, y = clouds()
    return pd.DataFrame(X).assign(kind=np.array(["a", "b", "c=d"])[y])


def planned(data, repeats=None, entry=None, labels=(), metric=None, **goals):
    return plan_comparison(
        {"data": data} | (entry or {}), goal_to_rank_by(metric, goals), {"folds": 5, "repeats": repeats}, labels
    )


def printed_row(text, label):
    return re.split(r"  +", re.search(rf"^{re.escape(label)}( \[.*?\])?  +(.*)", text, re.MULTILINE)[2])


def opening_of(folder):
    return Opening.of(Run.read(Path(folder)), PictureCollection(Path("figures"), {}, []))


def test_from_costs_to_a_saved_model_and_its_report(cli):
    table = customers()
    table.to_csv("t.csv", index=False)
    done = cli("compare", "t.csv", "--cost", 7, "--save", "m.imbal", *QUICK, *TWO_METHODS)
    text = done.stdout
    assert "rows whose left is 'yes<i>'" in " ".join(text.split())
    assert not re.search("cell|resampled|bootstrap", text + done.stderr)
    stored = json.loads(Path("results/t/comparison.json").read_text())
    label, positives = stored["recommended"], (table["left"] != "no").sum()
    assert text.startswith(f"Recommended: {label}.") and max(map(len, text.splitlines())) <= 120
    cost, flagged, caught = map(int, printed_row(text, label)[:3])
    assert cost == 7 * (positives - caught) + flagged - caught
    assert printed_row(text, "Flag all")[:3] == [str(300 - positives), "300", str(positives)]
    assert printed_row(text, "Flag none")[:3] == [str(7 * positives), "0", "0"]
    assert next(iter(stored["importance"])) == "calls<b>"

    options = {"methods": ["Logistic", "Gradient boosting"], "folds": 2, "repeats": 1, "jobs": 1}
    results = imbal.compare(table, target="left", cost=7, **options, name="t", out="python")
    pd.testing.assert_frame_equal(results.scores, Run.read(Path("results/t")).scores)
    assert (results.recommended, results.ranking.loc[label, "cost"]) == (label, pytest.approx(cost))
    assert results.importance.to_dict() == stored["importance"]
    assert results.fit().predict(table).tolist() == imbal.load("m.imbal").predict("t.csv").tolist()
    assert "calls&lt;b&gt;" in results._repr_html_() and "<i>" not in results._repr_html_()

    assert " 0 cells to run" in cli("run", "results/t/config.yaml").stderr
    cli("report", "results/t", "--method", label)
    screen = Path("results/t/report.html").read_text().split("<body>")[1].split("</section>")[0]
    assert f"Recommended model: {label}" in screen and f"{caught} of {positives}" in screen
    assert "calls&lt;b&gt;" in screen and "yes<i>" not in screen

    written = Path("results/t/config.yaml")
    written.write_text(written.read_text().replace("fn: 7", "fn: 2"))
    cli("run", written)
    assert opening_of("results/t") is None
    Path("results/t/comparison.json").write_text("[")
    assert opening_of("results/t") is None


def test_a_goal_that_cannot_be_kept_saves_no_model_and_exits_1(cli):
    frame(negatives=240, positives=60, gap=0).to_csv("t.csv", index=False)
    done = cli("compare", "t.csv", "--min-precision", 0.8, "--save", "m.imbal", *QUICK, *TWO_METHODS, code=1)
    assert done.stdout.startswith("No method is recommended") and "too little signal" in " ".join(done.stdout.split())
    assert not Path("m.imbal").exists()


@pytest.mark.parametrize("limit", [("--min-precision", 0.95), ("--min-recall", 0.995), ("--budget", 0.0005)])
def test_a_limit_out_of_reach_is_refused_early_with_one_that_holds(cli, limit):
    ring(1200).to_csv("t.csv", index=False)
    options = (*TWO_METHODS, "--folds", 3, "--jobs", 1)
    text = " ".join(cli("compare", "t.csv", *limit, *options, code=1).stdout.split())
    assert "too little signal" not in text  # which the logistic model's AUC would suggest
    scores = pd.read_csv("results/t/scores.csv")
    assert set(scores["method"]) == {"Always the majority", "Gradient boosting"} and set(scores["repeat"]) == {1}
    assert not opening_of("results/t").recommendation.keeps_the_goal

    flag, level = re.search(r"within reach .* \((--\S+) (\S+)\)", text).groups()
    cli("compare", "t.csv", flag, level, *options, "--repeats", 1, "--save", "m.imbal")
    assert not imbal.load("m.imbal").evaluate(ring(5000, seed=1)).is_broken


def test_a_method_is_found_unreliable_just_if_it_could_not_be_saved():
    options = {"methods": ["Logistic", "Gradient boosting"], "folds": 2, "repeats": 1, "jobs": 1}
    disc = ring(1200).eval("y = a**2 + b**2 < 0.25")
    results = imbal.compare(disc, min_precision=0.7, **options)
    stored = json.loads((results.folder / "comparison.json").read_text())
    assert results.recommended == "Gradient boosting" and stored["unreliable"] == ["Logistic"]
    with pytest.raises(imbal.GoalNotKept):
        results.fit("Logistic")


def test_without_a_goal_the_method_that_orders_new_rows_best_is_recommended_and_flags_some():
    results = imbal.compare(ring(1200), methods=["Logistic", "Gradient boosting"], folds=2, repeats=1, jobs=1)
    assert results.ranking.columns[0] == "auprc" and results.recommended == "Gradient boosting"
    new = ring(5000, seed=1)
    model = results.fit()
    on_new_rows = average_precision_score(new["y"], model.predict_proba(new)[:, 1])
    assert results.ranking["auprc"].iloc[0] == pytest.approx(on_new_rows, abs=0.1)
    assert model.predict(new)[new["y"]].mean() > 0.6


@pytest.mark.parametrize("keys", [{}, {"rare_values": None}, {"rare_values": "keep"}])
def test_the_saved_model_is_the_one_that_was_measured(keys):
    """Only the rare shops tell the classes apart, so a fit with them and one without are far apart."""
    rng = np.random.default_rng(0)
    for name in ("train.csv", "test.csv"):
        shop = np.arange(600) // 3
        rows = {"shop": [f"s{n}" for n in shop], "noise": rng.normal(size=600).round(3), "y": 1 * (shop % 4 == 0)}
        pd.DataFrame(rows).to_csv(name, index=False)
    options = {"test": "test.csv", "allow": "shop", "methods": "Logistic", "repeats": 1, "jobs": 1}
    results = imbal.compare("train.csv", **options, **keys)
    saved = roc_auc_score(rows["y"], results.fit().predict_proba("test.csv")[:, 1])
    assert results.ranking.loc["Logistic", "auc"] == pytest.approx(saved, abs=0.01)
    assert (saved > 0.9) == (keys.get("rare_values") == "keep")


@pytest.mark.parametrize(("cost", "is_bound"), [(50, True), (0.5, False)])
def test_a_cost_and_a_budget_give_the_cheapest_rule_within_it(cost, is_bound):
    results = imbal.compare(ring(1200), cost=cost, budget=0.15, methods="Gradient boosting", folds=2, repeats=1, jobs=1)
    new = ring(5000, seed=1)
    model = results.fit()
    most_caught = model.decide(budget=0.15).predict(new).mean()
    for flagged in (model.predict(new).mean(), model.decide(cost=cost, budget=0.15).predict(new).mean()):
        assert flagged <= 0.15 and (flagged > 0.8 * most_caught) == is_bound
    assert results.ranking.columns[0] == "cost" and model.evaluate(new).goal == "at most 15% of the rows flagged"


def test_a_comparison_of_the_last_release_is_still_read(cli):
    customers().to_csv("t.csv", index=False)
    cli("compare", "t.csv", "--cost", 7, "--method", "Logistic", *QUICK)
    path = Path("results/t/comparison.json")
    stored = json.loads(path.read_text())
    assert stored["aim"] == {"metric": "cost", "costs": {"fn": 7, "fp": 1}, "rule": None, "level": 0}
    path.write_text(json.dumps({key: stored[key] for key in ("aim", "recommended", "scores_sha256")}))
    assert "rows of class 'yes<i>'" in opening_of("results/t").recommendation.effect


def test_a_leak_stops_a_comparison_before_any_work(cli):
    table = customers()
    table.assign(refund=table["left"] != "no").to_csv("t.csv", index=False)
    assert "--allow refund" in cli("compare", "t.csv", "--target", "left", code=2).stderr
    assert not Path("results").exists()


def test_a_drifting_share_brings_the_figure_on_later_rows(cli):
    rng = np.random.default_rng(0)
    y = rng.random(600) < np.linspace(0.02, 0.6, 600)
    price = np.linspace(0, 3, 600) + rng.normal(0, 0.3, 600)  # tells the time, and nothing else
    pd.DataFrame({"price": price, "noise": rng.normal(size=600), "y": y}).to_csv("t.csv", index=False)
    text = " ".join(cli("compare", "t.csv", "--metric", "auc", *TWO_METHODS, *QUICK).stdout.split())
    later, shuffled = re.search(r"On later rows .* its AUC is (\S+), against (\S+) in", text).groups()
    assert float(later) < 0.62 < 0.68 < float(shuffled)


def test_more_classes_take_a_cost_each(cli):
    three_classes().to_csv("t.csv", index=False)
    text = cli("compare", "t.csv", "--cost", "c=d=10", "--cost", "b=2", *TWO_METHODS, *QUICK).stdout
    assert printed_row(text, "Always the majority")[0] == str(10 * 21 + 2 * 45)
    assert "180 for always saying 'c=d'" in " ".join(text.split())
    assert len(opening_of("results/t").figures) == 4


def test_a_prior_threshold_on_more_classes_speaks_of_no_flags():
    results = imbal.run(config({"M": {"use": "logistic", "threshold": "prior"}}, three_classes().replace("a", "z")))
    assert not results.scores["note"].any()


def test_texts_are_ranked_for_a_budget_on_a_test_file():
    rng = np.random.default_rng(0)
    for name in ("train.csv", "test.csv"):
        y = rng.permutation(np.repeat(["ham", "spam"], [160, 40]))
        texts = [" ".join(f"w{n}" for n in rng.integers(0, 40, 12) + 25 * (label == "spam")) for label in y]
        pd.DataFrame({"t": texts, "y": y}).to_csv(name, index=False)
    results = imbal.compare("train.csv", text="t", test="test.csv", budget=0.1, repeats=1, jobs=1)
    best = results.ranking.loc[results.recommended]
    assert 10 <= best["caught"] <= best["flagged"] <= 30 and results.importance.empty


@pytest.mark.parametrize("goal", [{"metric": "f1"}, {"cost": 5}, {"min_precision": 0.8}, {"cost": 5, "budget": 0.1}])
def test_a_goal_tunes_every_method_of_the_panel(goal):
    [goal] = {method.decision.goal for method in planned(frame(), **goal).config.methods[1:]}
    assert goal.needs_held_out_scores


def test_every_method_of_the_last_release_can_be_named():
    assert {method.label for method in planned(frame(), labels=sorted(RELEASED)).config.methods} == RELEASED


def test_only_small_shuffled_data_is_repeated_unasked():
    large = frame(negatives=2500, positives=200)
    plans = [planned(frame()), planned(frame(negatives=2500)), planned(large), planned(large, repeats=2)]
    plans += [planned(three_classes())]
    assert [len(plan.datasets[0].splits) for plan in plans] == [15, 15, 5, 10, 15]
    assert len(planned(frame(gap=0, positives=60), entry={"time": "x0"}).datasets[0].splits) == 5


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--cost", "0"], "--cost must be a column, or a number above 0"),
        (["--cost", "nan"], "--cost must be a column, or a number above 0"),
        (["--cost", "much"], "no column 'much'"),
        (["--cost", "2", "--cost", "fn=3"], "takes each cost once"),
        (["--cost", "z=3"], "cannot take 'z'"),
        (["--budget", "5"], "--budget must be a share"),
        (["--budget", "0.2", "--min-recall", "0.9"], "--min-recall and --budget are two limits"),
        (["--budget", "0.1", "--metric", "auc"], "--budget and --metric each say"),
        (["--metric", "cost"], "say with --cost"),
        (["--cost", "20"], "--cost c=d=20"),
        (["--min-precision", "0.9"], "needs two classes"),
        (["--save", "t.csv"], "is no imbal model"),
    ],
)
def test_a_bad_goal_is_refused_before_any_work(cli, words, message):
    three_classes().to_csv("t.csv", index=False)
    assert message in cli("compare", "t.csv", *words, code=2).stderr and not Path("results").exists()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"min_recall": 90}, "min_recall must"),
        ({"cost": True}, "cost must"),
        ({"folds": 1}, "folds"),
        ({"tex": 1}, "tex"),
    ],
)
def test_python_callers_get_errors_in_their_own_spelling(given, message):
    with pytest.raises(imbal.InputError, match=f"^{message}"):
        imbal.compare(frame(), **given)


def importance_of(data, method):
    plan = make_plan(load_config(config([method], datasets=[{"data": data, "impute": "median+flag"}])), Store(Path()))
    return importance(plan.datasets[0], plan.config.methods[0])


def test_importance_is_by_original_column_and_on_unseen_rows():
    losses = importance_of(customers(900), "random-forest")
    assert list(losses)[:2] == ["calls<b>", "spend"] and losses["spend"] > 0.02  # by its gaps alone
    assert abs(losses["since"]) < 0.015 and abs(losses["plan"]) < 0.015  # though the forest has learned them by heart


def test_importance_finds_the_one_column_among_hundreds():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(150, 300))).add_prefix("x")
    assert next(iter(importance_of(table.assign(y=table["x250"] > 0.7), "cart"))) == "x250"


def test_a_run_shows_itself_in_a_notebook_and_recommends_nothing():
    results = imbal.run(config({"<b>": "constant"}))
    assert "&lt;b&gt;" in results._repr_html_() and "<b>" not in results._repr_html_()
    assert results.recommended is None and results.ranking is None
    with pytest.raises(imbal.InputError, match=r"Use imbal\.fit"):
        results.fit()


def test_type_checkers_see_every_public_name():
    stub = Path(imbal.__file__).with_suffix(".pyi").read_text()
    homes = {name: home for home, name in re.findall(r"from (\S+) import (\w+) as", stub)}
    assert homes == {name: getattr(imbal, name).__module__ for name in imbal.__all__}
