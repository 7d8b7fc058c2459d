"""A comparison of rows that have their own costs or weights, against counts made by hand from its predictions."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import imbal
from imbal.compare.planning import plan_comparison
from imbal.deciding.goal_options import goal_to_rank_by

QUICK = {"methods": "Logistic", "folds": 2, "repeats": 1, "jobs": 1}
QUICK_FLAGS = ("--folds", 2, "--repeats", 1, "--jobs", 1)


def claims(rows=600):
    rng = np.random.default_rng(0)
    is_fraud = rng.random(rows) < 0.2
    amount = rng.lognormal(1.5, 1, rows).round(2) + 0.01
    return pd.DataFrame({"risk": rng.normal(size=rows) + 1.5 * is_fraud, "amount": amount, "fraud": is_fraud * 1})


def test_a_cost_column_is_summed_over_the_rows_that_were_missed():
    results = imbal.compare(claims(), "fraud", cost="amount", **QUICK)
    rows = results.predictions("Logistic", keep="amount")
    is_fraud = rows["truth"].astype(str) == "1"
    is_flagged = rows["prediction"].astype(str) == "1"
    by_hand = rows["amount"][is_fraud & ~is_flagged].sum() + (is_flagged & ~is_fraud).sum()
    assert results.ranking.loc["Logistic", "cost"] == pytest.approx(by_hand, rel=1e-4)


def test_the_command_names_the_cost_column_and_prices_flagging_none_by_it(cli):
    table = claims()
    table.to_csv("t.csv", index=False)
    text = cli("compare", "t.csv", "--cost", "amount", "--method", "logistic", *QUICK_FLAGS).stdout
    assert "at the row's 'amount' for a missed '1'" in text
    flagging_none = re.search(r"^Flag none +([\d,.]+)", text, re.MULTILINE)[1].replace(",", "")
    assert float(flagging_none) == pytest.approx(table["amount"][table["fraud"] == 1].sum(), abs=0.5)
    assert " 0 cells to run" in cli("run", "results/t/config.yaml").stderr


def test_a_base_rate_enters_the_counts_and_the_saved_model(cli):
    table = claims().drop(columns="amount")
    table.to_csv("t.csv", index=False)
    flags = ("--base-rate", 0.02, "--cost", 30, "--method", "Logistic", "--save", "m.imbal")
    text = " ".join(cli("compare", "t.csv", *flags, *QUICK_FLAGS).stdout.split())
    assert f"Of the {table['fraud'].sum() / 0.02:,.0f} real rows that the test rows stand for" in text
    scores = imbal.load("m.imbal").predict_proba(table)[:, 1]
    assert 0.98 * scores[table["fraud"] == 0].mean() + 0.02 * scores[table["fraud"] == 1].mean() < 0.03


def test_heavy_weights_are_no_evidence_against_chance():
    table = claims(120).assign(risk=np.random.default_rng(3).normal(size=120), w=1e6).drop(columns="amount")
    results = imbal.compare(table, "fraud", row_weight="w", **QUICK)
    assert "not clearly better than chance" in results._repr_html_()


def test_a_delay_keeps_the_latest_rows_out_of_training():
    table = claims().assign(day=np.arange(600))
    entry = {"data": table, "target": "fraud", "time": "day"}
    plan = plan_comparison(entry, goal_to_rank_by(None, {}), {"folds": 3, "delay": 30})
    gaps = [split.test.min() - split.train.max() for split in plan.datasets[0].splits]
    assert min(gaps) >= 30


def test_a_folder_without_its_predictions_still_gets_a_report(cli):
    claims().to_csv("t.csv", index=False)
    cli("compare", "t.csv", "--cost", 5, "--method", "Logistic", *QUICK_FLAGS)
    Path("results/t/timings.csv").unlink()
    cli("report", "results/t")
    assert "Recommended model: Logistic" in Path("results/t/report.html").read_text()
