"""The rules of verdicts: margins, parts and readings, the same model, tests across data sets, and the outlook."""

import json
import re

import numpy as np
import pytest
from helpers import config, frame
from scipy import stats

import imbal
from imbal.analysis.papers import claim_rules as rules
from imbal.analysis.papers.claim_rules import Tolerance
from imbal.analysis.significance.across_datasets import median_gain
from imbal.config import load_config
from imbal.errors import InputError
from imbal.intervals.estimate import Difference, Estimate

METHODS = {"Good": "logistic", "Twin": {"use": "logistic", "C": 0.9}, "Near": "naive-bayes", "Bad": "constant"}
HOLDS = {"method": "Good", "beats": "Bad"}
FAILS = {"method": "Bad", "beats": "Good"}


def run(claims, methods=METHODS, **settings):
    claims = [{"says": "So.", "metric": "auc"} | claim for claim in claims]
    return imbal.run(config(methods, claims=claims, **settings), jobs=1)


def judged(cli):
    return json.loads(cli("verify", "results", "--format", "json").stdout)


def sets(count):
    return [{"name": f"d{seed}", "data": frame(seed=seed, gap=1)} for seed in range(count)]


@pytest.mark.parametrize(
    ("mean", "reach", "verdict"),
    [
        (0.905, 0.2, "reproduced"),
        (0.76, 0.2, "inconclusive"),
        (0.76, 0.1, "not reproduced"),
        (0.96, 0.03, "better than published"),
        (0.925, 0.005, "inconclusive"),
    ],
)
def test_only_our_figure_confirms_a_level_and_only_its_interval_refutes_it(mean, reach, verdict):
    ours = Estimate(mean, mean - reach, mean + reach)
    assert rules.is_at_level(ours, Tolerance.around(["0.912"], 0.01), direction=1) == verdict


def test_a_lower_level_is_the_better_one_for_a_cost():
    ours = Estimate(0.2, 0.1, 0.3)
    assert rules.is_at_level(ours, Tolerance.around(["0.50"], 0.01), direction=-1) == "better than published"


@pytest.mark.parametrize(
    ("lead", "verdict"),
    [((0.10, 0.02, 0.18), "reproduced"), ((0.10, -0.02, 0.22), "inconclusive"), ((0.05, 0.01, 0.11), "inconclusive")],
)
def test_the_size_of_a_lead_must_be_met_and_be_significant(lead, verdict):
    assert rules.is_lead_of_size(Difference(*lead, 0), Tolerance.around(["0.10"], 0.01)) == verdict


def test_a_level_has_the_corrected_t_interval(cli):
    results = run([{"method": "Good", "value": "0.60"}], datasets=sets(1), protocol={"folds": 5})
    scores = results.scores.query("method == 'Good'")["auc"]
    error = scores.std() * np.sqrt(1 / 5 + 1 / 4)
    [claim] = judged(cli)
    assert claim["ours"]["low"] == pytest.approx(stats.t.interval(0.95, 4, scores.mean(), error)[0])


def test_a_finding_fails_with_one_part_but_needs_all_of_its_readings(cli):
    run(
        [
            HOLDS | {"finding": "parts"},
            FAILS | {"finding": "parts"},
            HOLDS | {"finding": "readings", "reading": "one way"},
            FAILS | {"finding": "readings", "reading": "another"},
            HOLDS | {"finding": "shared part", "reading": "one way"},
            HOLDS | {"finding": "shared part", "reading": "another"},
            FAILS | {"finding": "shared part"},
        ]
    )
    claims = {claim["finding"]: claim for claim in judged(cli)}
    assert claims["parts"]["finding_verdict"] == "not reproduced"
    assert claims["shared part"]["finding_verdict"] == "not reproduced"
    assert claims["readings"]["finding_verdict"] == "inconclusive"
    assert claims["readings"]["outlook"] == "More data cannot settle it: the readings point different ways."


def test_stand_ins_give_way_to_the_data_that_they_stand_for(cli):
    stand_ins = [
        HOLDS | {"dataset": "d1", "reading": "one stand-in", "stand_in": True},
        FAILS | {"dataset": "d1", "reading": "another", "stand_in": True},
    ]
    claims = [
        claim | {"finding": name}
        for name in ("d0", "ecoli")
        for claim in (*stand_ins, HOLDS | {"dataset": name, "reading": "its own data"})
    ]
    run(claims, datasets=[*sets(2), {"use": "ecoli", "optional": True}], protocol={"folds": 10})
    found = {claim["finding"]: claim for claim in judged(cli)}
    assert found["d0"]["finding_verdict"] == "reproduced"
    assert found["ecoli"]["finding_verdict"] == "inconclusive"
    assert found["ecoli"]["outlook"] == "The absent data could settle it."


def test_two_methods_that_are_one_model_refute_nothing(cli):
    methods = {"Tree": "cart", "Boosted": {"use": "adaboost", "learner": "cart"}, "Good": "logistic"}
    methods["Again"] = {"use": "logistic", "C": 1.0000001}
    pairs = [("Boosted", "Tree"), ("Tree", "Boosted"), ("Good", "Again")]
    kinds = [{}, {"by": "0.30"}, {"wins": 1}]
    claims = [{"method": method, "beats": rival} | kind for method, rival in pairs for kind in kinds]
    run(claims, methods, protocol={"folds": 5})
    assert {claim["verdict"] for claim in judged(cli)} == {"inconclusive"}


def test_a_margin_is_narrowed_to_half_of_its_effect(cli):
    alike = {"method": ["Good", "Twin"], "alike": "0.2"}
    effects = [HOLDS, {"method": "Good", "beats": "Twin"}, FAILS]
    run([alike | {"effect": effect} for effect in effects], datasets=sets(1))
    assert [claim["verdict"] for claim in judged(cli)] == ["reproduced", "inconclusive", "inconclusive"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (HOLDS | {"by": "0.03", "within": "0.03"}, "as wide as the lead"),
        (HOLDS | {"within": "0.03"}, "within is the margin of value or of by"),
        (HOLDS | {"effect": HOLDS}, "effect limits the margin"),
        (HOLDS | {"across": True, "wins": 1}, "across tests a lead"),
        (HOLDS | {"stand_in": True}, "Name it under reading"),
    ],
)
def test_a_key_that_does_not_suit_its_claim_is_refused(claim, message):
    with pytest.raises(InputError, match=message):
        load_config(config(METHODS, claims=[{"says": "So.", "metric": "auc"} | claim]))


@pytest.mark.parametrize("count", [6, 8, 13, 30])
def test_the_interval_across_data_sets_ends_where_scipys_test_begins_to_reject(count):
    gains = np.random.default_rng(count).normal(size=count)
    found = median_gain(gains)
    for end, outwards in ((found.low, -1e-7), (found.high, 1e-7)):
        assert stats.wilcoxon(gains - end - outwards).pvalue <= 0.05
        assert stats.wilcoxon(gains - end + outwards).pvalue > 0.05


def test_a_claim_across_data_sets_counts_each_once(cli):
    across = {"across": True}
    run(
        [HOLDS | across, FAILS | across, HOLDS | across | {"dataset": ["d0", "d1"]}],
        datasets=sets(6),
        methods={"Good": "naive-bayes", "Bad": "constant"},
    )
    holds, fails, too_few = judged(cli)
    assert holds["verdict"] == "reproduced"
    assert holds["ours"]["wins"] == 6
    assert fails["verdict"] == "not reproduced"
    assert too_few["outlook"] == "More data could settle it: a test across data sets needs 6 of them, and has 2."


def test_the_outlook_says_what_would_settle_a_finding(cli):
    scores = run([], datasets=sets(1), protocol={"folds": 10}).scores.query("method == 'Good'")["auc"]
    reach = stats.t.ppf(0.975, 9) * scores.std() * np.sqrt(1 / 10 + 1 / 9)
    bars = [scores.mean() - share * reach for share in (0.9, 0.6, 0.1)]
    run([{"method": "Good", "above": f"{bar:.6f}"} for bar in bars], datasets=sets(1), protocol={"folds": 10})
    assert [claim["outlook"] for claim in judged(cli)] == [
        "More repeats could settle it.",
        "About 4 times the rows could settle it.",
        "Even 10 times the rows would not settle it.",
    ]


def test_a_findings_line_gives_its_closest_part(cli):
    parts = [HOLDS, HOLDS | {"metric": "balanced_accuracy"}]
    scores = run([part | {"finding": "Both hold."} for part in parts], datasets=sets(1), protocol={"folds": 10}).scores
    lead = scores.query("method == 'Good'")["balanced_accuracy"].mean() - 0.5
    assert f"Good against Bad on Balanced accuracy: {lead:+.3f}" in cli("verify", "results").stdout


def test_verify_gives_a_line_for_each_finding_and_one_for_absent_data(cli):
    absent = [HOLDS | {"dataset": "ecoli", "says": "Elsewhere."}] * 3
    parts = [part | {"dataset": "d0", "finding": "Both hold.", "says": "One part."} for part in (HOLDS, FAILS)]
    run([*parts, *absent], datasets=[*sets(1), {"use": "ecoli", "optional": True}])
    printed = cli("verify", "results").stdout
    [line] = [line for line in printed.splitlines() if line.startswith("- ")]
    assert line.startswith("- not reproduced: Both hold. Bad against Good: -0.")
    assert "the data is absent: 3 claims on ecoli." in printed
    assert cli("verify", "results", "--detail").stdout.count("One part.") == 2


def test_an_inconclusive_claim_leans_as_our_means_do(cli):
    scores = run([], datasets=sets(2), protocol={"folds": 5}).scores.query("dataset == 'd0'")
    means = scores.groupby("method")["auc"].mean()
    better, worse = sorted(["Good", "Near"], key=means.get, reverse=True)
    claims = [
        {"method": "Good", "above": f"{means['Good'] - 0.001:.4f}"},
        {"method": "Good", "above": f"{means['Good'] + 0.001:.4f}"},
        {"method": better, "beats": worse},
        {"method": worse, "beats": better},
        {"method": better, "beats": worse, "wins": 1},
        {"method": "Good", "beats": "Bad", "across": True},  # too few data sets for a test
        HOLDS,
    ]
    run([claim | {"dataset": "d0"} for claim in claims], datasets=sets(2), protocol={"folds": 5})
    assert [claim["leans"] for claim in judged(cli)] == ["for", "against", "for", "against", "for", "for", None]
    printed = cli("verify", "results").stdout
    assert (printed.count("- agrees, within noise:"), printed.count("- differs, within noise:")) == (4, 2)


def test_readings_on_both_sides_make_a_finding_mixed_and_not_a_matter_of_noise(cli):
    run([{"readings": {"one way": HOLDS, "another": FAILS}}])
    assert {claim["finding_leans"] for claim in judged(cli)} == {None}
    assert re.search(
        r"- mixed: So\. With one way \(\+0.*: agrees\. With another \(-0.*: differs",
        cli("verify", "results").stdout,
    )


def test_a_claim_can_be_held_to_one_level_of_a_condition(cli):
    claims = [HOLDS | {"where": {"label_noise": level}} for level in (0, 0.95)]
    scores = run(claims, conditions={"label_noise": [0, 0.95]}).scores.query("method == 'Good'")
    leads = scores.groupby("label_noise")["auc"].mean() - 0.5
    assert [claim["ours"]["mean"] for claim in judged(cli)] == pytest.approx(leads.tolist())


@pytest.mark.parametrize(("recorded", "code"), [("not reproduced", 0), ("reproduced", 1)])
def test_the_verdict_on_record_of_a_claim_with_parts_is_that_of_the_whole(cli, recorded, code):
    run([{"parts": {"one": HOLDS, "another": FAILS}, "verdict": recorded}])
    assert ("CHANGED" in cli("verify", "results", code=code).stdout) == bool(code)
