"""Leaks, ids and drift: what imbal does about each, on rows made to have the fault and on like rows without it."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import imbal
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_task
from imbal.datasets.spec import DatasetSpec

ROWS = 900


# For the tests of what looks at the classes.
two_and_three_classes = pytest.mark.parametrize("shares", [[0.8, 0.2], [0.6, 0.2, 0.2]], ids=["two", "three"])


@pytest.fixture
def shares():
    return [0.8, 0.2]


@pytest.fixture
def table(rng, shares):
    y = rng.choice(["no", "yes", "maybe"][: len(shares)], ROWS, p=shares)
    columns = {f"x{n}": rng.normal(size=ROWS) + (y == "yes") for n in range(4)}
    columns |= {"age": rng.integers(18, 90, ROWS), "income": rng.lognormal(14, 1, ROWS).round()}
    return pd.DataFrame(columns | {"town": rng.choice([f"t{n}" for n in range(60)], ROWS), "y": y})


@pytest.fixture
def two_classes(rng):
    y = rng.choice(["no", "yes"], ROWS, p=[0.8, 0.2])
    return pd.DataFrame({"x": rng.normal(size=ROWS) + (y == "yes"), "z": rng.normal(size=ROWS), "y": y})


def load(table, copies="together", **keys):
    return load_task(DatasetSpec(data=table, target="y", **keys), Path(), Store(Path()), 0, copies)


def warned(table, **keys):
    return " | ".join(load(table, **keys).warnings)


@two_and_three_classes
def test_ordinary_columns_get_no_warning(table, rng):
    table["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 9, ROWS), "D")
    table["store_id"] = rng.integers(0, 40, ROWS)
    table["manager_id"] = rng.integers(0, 200, ROWS)
    table["x0"] = table["x0"].mask(rng.random(ROWS) < 0.3)
    for order in ([], ["y"], ["x1"], ["day", "y"], ["town"]):
        assert warned(table.sort_values(order) if order else table) == ""


@pytest.mark.parametrize(
    ("name", "span", "gaps"), [("ref", 15 * ROWS, 0), ("ref", 15 * ROWS, 3), ("CustomerID", 10**6, 3)]
)
def test_a_row_id_is_left_out_unless_it_is_allowed(table, rng, name, span, gaps):
    with_id = table.assign(**{name: pd.Series(rng.choice(span, ROWS, replace=False))[gaps:]})
    assert load(with_id).fingerprint == load(table).fingerprint
    assert f"--allow {name}" in warned(with_id)
    assert name in load(with_id, allow=name).schema.features


def visits(table, rng, name, as_text=False):
    ids = rng.choice(10**5, ROWS, replace=False)
    rows = pd.concat([table.assign(**{name: [f"c{n}" for n in ids] if as_text else ids})] * 3)
    for column in ("x0", "x1", "x2", "x3", "income"):
        rows[column] *= rng.normal(1, 0.03, 3 * ROWS)
    return rows.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.mark.parametrize(("name", "as_text"), [("who", False), ("patient_id", True)])
def test_an_id_that_repeats_and_is_dropped_becomes_the_group(table, rng, name, as_text):
    rows = visits(table, rng, name, as_text)
    found = load(rows, drop=name)
    assert found.groups.tolist() == pd.factorize(rows[name])[0].tolist()
    assert [f"grouped the rows by '{name}'" in text for text in found.warnings] == [True]


@two_and_three_classes
def test_an_id_that_repeats_and_does_not_predict_becomes_the_group(table):
    found = load(table.assign(patient_id=np.arange(ROWS) // 3))
    assert found.groups.tolist() == (np.arange(ROWS) // 3).tolist()
    assert "patient_id" not in found.schema.features
    assert found.questions == ()


@pytest.mark.parametrize(("name", "as_text"), [("who", True), ("patient_id", False)])
@two_and_three_classes
def test_an_id_that_repeats_and_predicts_is_a_question_that_either_answer_settles(table, rng, name, as_text):
    rows = visits(table, rng, name, as_text)
    data = load(rows)
    [question] = data.questions
    assert data.leaks == (name,)
    grouped, allowed = (load(rows, **answer.keys) for answer in question.answers)
    assert grouped.questions == allowed.questions == ()
    assert grouped.groups.tolist() == pd.factorize(rows[name])[0].tolist()
    assert name in allowed.schema.features


@pytest.mark.parametrize(("patients", "rows_each"), [(30, 101), (16, 400)])
def test_the_figures_for_known_and_new_ids_are_those_of_the_truth(rng, patients, rows_each):
    """The id gives the class away, and all that is left for a new patient is x, whose AUC is 0.76."""
    patient = np.arange(patients).repeat(rows_each)
    y = (patient % 4 == 0).astype(int)
    table = pd.DataFrame({"who": [f"p{n}" for n in patient], "x": rng.normal(y), "z": rng.normal(size=len(y)), "y": y})
    [question] = load(table).questions
    known, new = map(float, re.findall(r"\d\.\d\d", question.doubt))
    assert (known, new) == pytest.approx((1, 0.76), abs=0.05)


@pytest.mark.parametrize("keys", [{"group": "none"}, {"copies": "split"}])
def test_an_id_that_repeats_may_be_left_alone(table, rng, keys):
    data = load(visits(table, rng, "patient_id"), **keys)
    assert data.groups is None
    assert data.warnings == ()


def test_a_text_id_that_is_left_out_may_still_repeat(table):
    table["who"] = [f"c{n}" for n in range(ROWS)]
    assert load(table).groups is None
    assert "repeats in 120 rows" in warned(pd.concat([table, table[:60]]))


@pytest.mark.parametrize(("default", "share"), [(np.nan, 0.2), (0.0, 0.2), (0.0, 0.7), ("", 0.2)])
@two_and_three_classes
def test_a_column_set_for_a_part_of_one_class_is_a_leak(table, rng, default, share):
    values = rng.choice(["moved", "price"], ROWS) if default == "" else rng.normal(size=ROWS)
    is_set = (table["y"] == "yes") & (rng.random(ROWS) < share)
    data = load(table.assign(refund=np.where(is_set, values, default)))
    assert data.leaks == ("refund",)
    assert (
        f"set for {is_set.sum() / (table['y'] == 'yes').sum():.0%} of the 'yes' rows and no others" in data.warnings[0]
    )
    assert warned(table.assign(refund=np.where(is_set | (rng.random(ROWS) < 0.05), values, default))) == ""


@pytest.mark.parametrize("mark", ["closed", -1.0, np.nan])
def test_a_value_that_only_one_class_has_is_a_leak(two_classes, rng, mark):
    usual = rng.choice(["new", "active", "paused"], ROWS) if mark == "closed" else rng.random(ROWS)
    is_marked = (two_classes["y"] == "yes") & (rng.random(ROWS) < 0.4)
    assert load(two_classes.assign(status=np.where(is_marked, mark, usual))).leaks == ("status",)


def test_a_measurement_that_settles_an_easy_task_is_no_leak(two_classes, rng):
    is_yes = two_classes["y"] == "yes"
    table = two_classes.assign(petal=rng.random(ROWS) + 2 * is_yes)
    assert load(table).leaks == ("petal",)
    assert load(table.assign(x=table["x"] + 2 * is_yes)).leaks == ()


@two_and_three_classes
def test_many_leaks_share_a_line(table):
    warnings = load(table.assign(**{f"leak{n}": table["y"] for n in range(9)})).warnings
    assert len(warnings) == 4
    assert "'leak8'" in warnings[-1]


def test_a_leak_stops_a_fit_until_it_is_dropped_or_allowed(two_classes):
    table = two_classes.assign(refund=50 * (two_classes["y"] == "yes"))
    with pytest.raises(imbal.InputError, match=r"'refund'.*drop='refund'.*allow='refund'"):
        imbal.fit(table, "y", "cart")
    assert imbal.fit(table, "y", "cart", allow="refund").predict(table).tolist() == table["y"].tolist()
    assert len(imbal.fit(table, "y", "cart", drop="refund").predict(two_classes)) == ROWS


@pytest.mark.parametrize(("common", "rare"), [(1, 0), ("Yes", "No"), (True, False), ("fraud", "not fraud")])
def test_a_fit_asks_for_the_positive_class_if_the_rarer_says_no(two_classes, common, rare):
    table = two_classes.assign(y=two_classes["y"].map({"no": common, "yes": rare}))
    with pytest.raises(imbal.InputError, match=f"positive='{common}'"):
        imbal.fit(table, "y", "cart")
    assert imbal.fit(table, "y", "cart", positive=str(common)).classes_[1] == common


@pytest.mark.parametrize(("common", "questions"), [("m", 0), ("t", 1)])
def test_a_letter_says_no_only_beside_one_that_says_yes(two_classes, common, questions):
    assert len(load(two_classes.assign(y=two_classes["y"].map({"no": common, "yes": "f"}))).questions) == questions


@pytest.mark.parametrize("gap", ["\\N", ".", "NULL", "NA"])
def test_rows_whose_label_is_a_word_for_a_gap_are_left_out(two_classes, gap):
    two_classes.loc[::7, "y"] = gap
    two_classes.to_csv("t.csv", index=False)
    data = load_task(DatasetSpec(path="t.csv", positive="yes"), Path(), Store(Path()), 0)
    assert data.file_rows.tolist() == [row for row in range(ROWS) if row % 7]


def test_empty_texts_are_left_out_of_the_other_columns_too(two_classes, rng):
    two_classes["note"] = [f"w{rng.integers(50)} w{row}" if row % 9 else "" for row in range(ROWS)]
    two_classes["customer_id"] = np.arange(ROWS) // 3
    data = load(two_classes, text="note")
    assert data.groups.tolist() == pd.factorize(data.file_rows // 3)[0].tolist()


@pytest.fixture
def drifting(table, rng):
    return table.assign(y=table["y"].replace("yes", "no").mask(rng.random(ROWS) < np.linspace(0, 0.5, ROWS), "yes"))


@pytest.mark.parametrize(("form", "drop"), [("%Y-%m-%d", []), ("%Y-%m-%d", ["order date"]), ("%Y%m%d", ["order date"])])
def test_a_drift_with_a_date_is_named(drifting, form, drop):
    dates = pd.date_range("2020-01-01", periods=ROWS).strftime(form)
    drifting["order date"] = dates if "-" in form else dates.astype(int)
    shuffled = drifting.sample(frac=1, random_state=0)
    assert "--time 'order date'" in warned(shuffled, drop=drop)
    assert warned(shuffled, time="order date") == ""
    assert "drifts" not in warned(shuffled.rename(columns={"order date": "birth date"}))


def test_a_year_is_not_taken_for_the_time_beside_a_date(drifting, rng):
    drifting["model year"] = 2000 + np.arange(ROWS) // 100
    shuffled = drifting.sample(frac=1, random_state=0)
    assert "--time 'model year'" in warned(shuffled)
    assert warned(shuffled.assign(bought=pd.date_range("2020-01-01", periods=ROWS))) == ""


def test_a_date_that_is_the_time_stays_a_feature(table):
    assert "day" in load(table.assign(day=pd.date_range("2020-01-01", periods=ROWS)), time="day").schema.features


@two_and_three_classes
def test_a_drift_with_the_row_order_is_named_with_an_option_that_works(drifting):
    assert "--time row-order" in warned(drifting)
    ordered = load(drifting, time="row-order")
    assert ordered.warnings == ()
    assert ordered.times.tolist() == list(range(ROWS))


def test_a_few_patients_are_asked_about_too(rng):
    patient = np.arange(8).repeat(50)
    table = pd.DataFrame({"patient_id": patient, "x": rng.normal(size=400), "y": (patient % 4 == 0).astype(int)})
    assert [question.answers[0].keys for question in load(table).questions] == [{"group": "patient_id"}]
