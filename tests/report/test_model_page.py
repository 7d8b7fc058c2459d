"""The report on a saved model."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import CHECKOUT
from scipy.special import expit

import imbal

MODELS = [
    "format-1/models/table-arirf",
    "format-1/models/texts-mixed",
    "format-2/models/classes-widened",
    "format-2/models/texts-learners",
    "format-2/models/votes-matching",
    "format-3/models/raw-logistic",
]


def loans(rows=800):
    rng = np.random.default_rng(0)
    debt = np.where(rng.random(rows) < 0.1, np.nan, rng.integers(0, 40, rows))
    job = rng.choice(["<b>sales", "office", "$self$"], rows)
    day = rng.integers(0, 9, rows)
    chance = expit(np.nan_to_num(debt, nan=45) / 10 + (job == "office") + day / 4 - 5.5)
    opened = pd.Timestamp("2024-01-01") + pd.to_timedelta(7 * day, "D")
    return pd.DataFrame({"debt": debt, "job": job, "opened": opened, "bad": rng.random(rows) < chance})


def tables_of_points(page):
    tables = re.findall(r"<h4>(.*?)</h4>(.*?)</table>", page.partition('<div class="points">')[2], re.DOTALL)
    return {title: dict(lines_of(table)) for title, table in tables}


def lines_of(table):
    lines = re.findall(r'<th scope="row">([^<]*)</th><td>([+−][\d.]+)</td></tr>', table)
    return [(html.unescape(name), float(points.replace("−", "-"))) for name, points in lines]


def looked_up(lines, value, parse):
    """Find a value's line as a reader would: the first range that reaches it."""
    if pd.isna(value):
        return lines["(missing)"]
    ranges = {name: points for name, points in lines.items() if name != "(missing)"}
    return next(points for name, points in ranges.items() if "above" in name or value <= parse(name.split("to ")[-1]))


def test_the_points_on_the_page_add_up_to_each_rows_score_and_decision(cli):
    rows = loans()
    model = imbal.fit(rows, "bad", "additive", monotone={"debt": "up"}, jobs=1).decide(base_rate=0.05, budget=0.2)
    model.save("loans.imbal")
    cli("report", "loans.imbal")
    assert sorted(path.name for path in Path().iterdir()) == ["loans.html", "loans.imbal"]
    page = Path("loans.html").read_text()
    assert "at most 20% of the rows flagged" in page and "<b>" not in page and page.count("data:image/png") == 1
    assert "a time that has a zone to UTC" in page

    tables = tables_of_points(page)
    totals = dict(lines_of(page))["Base points"] + rows["job"].map(tables["job"])
    totals += [looked_up(tables["debt (may only rise)"], debt, float) for debt in rows["debt"]]
    totals += [looked_up(tables["opened"], day, pd.Timestamp) for day in rows["opened"]]
    totals += rows["opened"].dt.day.astype(str).map(tables.get("opened, by day of the month", {})).fillna(0)
    assert (1 / (1 + 2 ** (-totals / 20))).to_numpy() == pytest.approx(model.predict_proba(rows)[:, 1], rel=0.01)
    cut = float(re.search(r"total is above (\S+)\.<", page)[1].replace("−", "-"))
    is_clear = abs(totals - cut) > 0.3
    assert ((totals > cut) == model.predict(rows))[is_clear].all()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_of_an_earlier_format_has_a_page_that_says_what_its_file_lacks(cli, name):
    file = CHECKOUT / "tests/fixtures" / f"{name}.imbal"
    cli("report", file, "--pickle", "-o", "page.html")
    page = Path("page.html").read_text()
    assert "It learned from" in page and "The points" not in page
    assert ("holds no promised figures" in page) == ("format-3" not in name)
    assert "made-up rows" in page or "Fit the model again" in page


def test_a_page_replaces_no_other_file_and_takes_no_option_of_a_run(cli):
    file = CHECKOUT / "tests/fixtures/format-3/models/raw-logistic.imbal"
    Path("mine.html").write_text("mine")
    assert "is no imbal report" in cli("report", file, "-o", "mine.html", code=2).stderr
    assert "takes only" in cli("report", file, "--metric", "auc", code=2).stderr
    assert "mine.html" in cli("report", "mine.html", code=2).stderr
    assert Path("mine.html").read_text() == "mine"
