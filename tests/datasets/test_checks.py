"""Warnings of leaks, ids and drift: each on rows made to have the fault, and on like rows without it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from imbal.datasets.loading import load_task
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.store import Store

ROWS = 900
pytestmark = pytest.mark.parametrize("classes", [2, 3])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def table(rng, classes):
    y = rng.choice(["no", "yes", "maybe"][:classes], ROWS, p=[0.8, 0.2] if classes == 2 else [0.6, 0.2, 0.2])
    columns = {f"x{n}": rng.normal(size=ROWS) + (y == "yes") for n in range(4)}
    columns |= {"age": rng.integers(18, 90, ROWS), "income": rng.lognormal(14, 1, ROWS).round()}
    return pd.DataFrame(columns | {"town": rng.choice([f"t{n}" for n in range(60)], ROWS), "y": y})


def load(table, **keys):
    return load_task(DatasetSpec(data=table, target="y", **keys), Path(), Store(Path()), 0)


def warned(table, **keys):
    return " | ".join(load(table, **keys).warnings)


def test_ordinary_columns_get_no_warning(table, rng):
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 9, ROWS), "D")
    table = table.assign(store_id=rng.integers(0, 40, ROWS), day=dates, x0=table["x0"].mask(rng.random(ROWS) < 0.3))
    for order in ([], ["y"], ["x1"], ["day", "y"], ["town"]):
        assert warned(table.sort_values(order) if order else table) == ""


@pytest.mark.parametrize(("name", "span"), [("ref", 15 * ROWS), ("CustomerID", 10**6), ("ref", 10**10)])
def test_a_shuffled_id_with_gaps_is_named(table, rng, name, span):
    table[name] = rng.choice(span, ROWS, replace=False)
    assert f"'{name}' looks like a row id" in warned(table) and f"--drop {name}" in warned(table)
    assert warned(table, drop=name) == ""


@pytest.mark.parametrize("name", ["who", "patient_id"])
@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("dropped", [False, True])
def test_an_id_that_repeats_is_named(table, rng, name, as_text, dropped):
    ids = rng.choice(10**5, ROWS, replace=False)
    copies = pd.concat([table.assign(**{name: [f"c{n}" for n in ids] if as_text else ids})] * 3)
    for column in ("x0", "x1", "x2", "x3", "income"):
        copies[column] *= rng.normal(1, 0.03, 3 * ROWS)
    copies = copies.sample(frac=1, random_state=0)
    assert f"--group {name}" in warned(copies, drop=[name] if dropped else [])
    assert warned(copies, group=name) == ""


def test_a_text_id_that_is_left_out_may_still_repeat(table):
    table["who"] = [f"c{n}" for n in range(ROWS)]
    assert "--group" not in warned(table) and "in 120 rows" in warned(pd.concat([table, table[:60]]))


@pytest.mark.parametrize("default", [np.nan, 0.0, ""])
def test_a_column_set_for_one_class_alone_is_named(table, rng, default):
    values = rng.choice(["moved", "price"], ROWS) if default == "" else rng.normal(size=ROWS)
    is_set = (table["y"] == "yes") & (rng.random(ROWS) < 0.7)
    text = warned(table.assign(refund=np.where(is_set, values, default)))
    assert f"set for {is_set.sum() / (table['y'] == 'yes').sum():.0%} of the 'yes' rows and no others" in text
    assert "--drop refund" in text
    assert warned(table.assign(refund=np.where(is_set | (rng.random(ROWS) < 0.05), values, default))) == ""


def test_many_leaks_share_a_warning(table):
    leaks = {f"leak{n}": table["y"] for n in range(9)}
    assert len(warnings := load(table.assign(**leaks)).warnings) == 6 and "'leak8'" in warnings[-1]


@pytest.fixture
def drifting(table, rng):
    return table.assign(y=table["y"].replace("yes", "no").mask(rng.random(ROWS) < np.linspace(0, 0.5, ROWS), "yes"))


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y%m%d"])
@pytest.mark.parametrize("drop", [[], ["order date"]])
def test_a_drift_with_a_date_is_named(drifting, form, drop):
    dates = pd.date_range("2020-01-01", periods=ROWS).strftime(form)
    drifting["order date"] = dates if "-" in form else dates.astype(int)
    shuffled = drifting.sample(frac=1, random_state=0)
    assert "--time 'order date'" in warned(shuffled, drop=drop)
    assert warned(shuffled, time="order date") == ""
    assert "drifts" not in warned(shuffled.rename(columns={"order date": "birth date"}))


def test_a_drift_with_the_row_order_is_named_with_an_option_that_works(drifting):
    assert "--time row-order" in warned(drifting)
    ordered = load(drifting, time="row-order")
    assert ordered.warnings == () and ordered.times.tolist() == list(range(ROWS))
