"""Features that are derived from categories, codes, dates and free text, judged on rows that they never saw."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import imbal
from imbal.features.chains import encoded_chains
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.cycles import calendar_values
from imbal.features.encoding import encode_training_rows
from imbal.features.tabular import Roles, columns_of

ROWS = 4000


def labels_of(log_odds, rng):
    return (rng.logistic(size=len(log_odds)) < log_odds).astype(int)


def auc_on_new_rows(table, method="logistic", **keys):
    half = len(table) // 2
    model = imbal.fit(table[:half], "y", method, positive=1, jobs=1, **keys)
    return roc_auc_score(table["y"][half:], model.predict_proba(table[half:])[:, 1])


def shops(as_numbers=False):
    """Each of 72 shops has its own risk. The second value is the AUC of the true risk."""
    rng = np.random.default_rng(0)
    shop = rng.integers(72, size=ROWS)
    risk = rng.normal(-1.5, 1.5, 72)[shop]
    y = labels_of(risk, rng)
    names = 1000 + 7 * shop if as_numbers else [f"s{number}" for number in shop]
    return pd.DataFrame({"shop": names, "x": rng.normal(size=ROWS), "y": y}), roc_auc_score(y, risk)


def test_many_categories_do_nearly_as_well_as_the_truth():
    table, best = shops()
    assert auc_on_new_rows(table) > best - 0.03


@pytest.mark.parametrize("declared", [[], ["shop"]])
def test_codes_that_are_numbers_do_so_too_declared_or_not(declared):
    table, best = shops(as_numbers=True)
    assert auc_on_new_rows(table, categorical=declared) > best - 0.03


def test_a_column_of_random_codes_changes_no_score():
    table, _ = shops()
    with_codes = table.assign(code=[f"c{code}" for code in np.random.default_rng(1).integers(600, size=ROWS)])
    plain, coded = (imbal.fit(rows, "y", "logistic").predict_proba(rows) for rows in (table, with_codes))
    assert coded == pytest.approx(plain)


def test_a_pair_of_columns_tells_what_neither_does_alone():
    rng = np.random.default_rng(0)
    first, second = rng.integers(6, size=(2, ROWS))
    y = labels_of(np.where((first + second) % 3 == 0, 1.0, -3.0), rng)
    table = pd.DataFrame({"a": [f"a{n}" for n in first], "b": [f"b{n}" for n in second], "y": y})
    assert auc_on_new_rows(table) > 0.85


def shares_of(table, y, **labels):
    X = table[["shop"]].astype("category")
    encoded = encode_training_rows(X, TrainingLabels(y, **labels))
    return encoded.features[:, encoded.encoder.plain_width]


def test_a_rows_features_are_learned_from_other_units_alone():
    table, _ = shops()
    y = table["y"].to_numpy()
    labels = TrainingLabels(y, units=np.arange(ROWS) // 4)
    for teaches, rows in labels.splits():
        assert not np.isin(labels.units[rows], labels.units[teaches]).any()
    assert sorted(np.concatenate([rows for _, rows in labels.splits()])) == list(range(ROWS))


def test_copies_do_not_teach_each_other_their_labels():
    rng = np.random.default_rng(0)
    units = np.arange(1000).repeat(4)
    table = pd.DataFrame({"shop": [f"s{unit}" for unit in units]})
    y = rng.integers(2, size=1000)[units]
    assert roc_auc_score(y, shares_of(table, y)) > 0.9
    assert roc_auc_score(y, shares_of(table, y, units=units)) == pytest.approx(0.5, abs=0.06)


def test_under_time_later_labels_change_no_earlier_feature():
    table, _ = shops()
    y = table["y"].to_numpy()
    times = np.arange(ROWS, dtype=float)
    changed = np.where(times < 0.9 * ROWS, y, 1 - y)
    assert shares_of(table, changed, times=times).tolist() == shares_of(table, y, times=times).tolist()


def test_a_gap_tells_by_default():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=400)
    table = pd.DataFrame({"x": np.where(rng.random(400) < 0.05 + 0.8 * y, np.nan, rng.normal(size=400)), "y": y})
    assert auc_on_new_rows(table) > 0.8


@pytest.mark.parametrize(("unit", "name"), [("weekday", "day_of_week"), ("hour", "hour")])
def test_calendar_values_are_those_of_pandas(unit, name):
    moments = pd.Series(pd.date_range("1969-11-03", periods=500, freq="31h"))
    days = ((moments - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()
    assert calendar_values(days, unit).tolist() == getattr(moments.dt, name).tolist()


def appointments():
    rng = np.random.default_rng(0)
    booked = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(700, size=ROWS), "D")
    wait = rng.integers(30, size=ROWS)
    return pd.DataFrame({"booked": booked, "due": booked + pd.to_timedelta(wait, "D")}), wait, rng


def test_a_weekday_tells():
    table, _, rng = appointments()
    table["y"] = labels_of(np.where(table["due"].dt.day_of_week == 2, 2.0, -3.0), rng)
    assert auc_on_new_rows(table) > 0.8


def test_the_time_between_two_dates_tells_a_forest():
    table, wait, rng = appointments()
    table["y"] = labels_of(np.where(wait > 22, 2.0, -3.0), rng)
    assert auc_on_new_rows(table, {"use": "cart", "max_depth": 1}) > 0.85


def test_a_score_does_not_run_off_along_a_date():
    rng = np.random.default_rng(0)
    days = rng.integers(6, size=1000)
    table = pd.DataFrame(
        {"day": pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"), "y": labels_of(days - 4, rng)}
    )
    model = imbal.fit(table, "y", "logistic", positive=1)
    last, years_later = model.predict_proba(pd.DataFrame({"day": pd.to_datetime(["2024-01-06", "2030-01-01"])}))
    assert years_later.tolist() == last.tolist()


def tickets(words, joiner):
    """A word and a number each tell half of the risk."""
    rng = np.random.default_rng(0)
    drawn = rng.choice(words, (1200, 6))
    x = rng.normal(size=1200)
    y = labels_of(3 * (drawn == words[0]).any(axis=1) + 1.5 * x - 2.5, rng)
    return pd.DataFrame({"note": [joiner.join(row) for row in drawn], "x": x, "y": y})


ENGLISH = ["broken", "parcel", "arrived", "today", "thanks", "order", "blue", "large", "again", "please", "quick"]
CHINESE = ["损坏", "包裹", "今天", "谢谢", "订单", "蓝色", "尺寸", "快递", "价格", "客服", "包装"]


@pytest.mark.parametrize(("words", "joiner"), [(ENGLISH, " "), (CHINESE, "，")])
def test_free_text_is_found_and_used_beside_the_other_columns(words, joiner):
    table = tickets(words, joiner)
    both = auc_on_new_rows(table)
    assert both > auc_on_new_rows(table, drop="note") + 0.05
    assert both > auc_on_new_rows(table, text="note") + 0.05


def test_words_names_a_text_that_would_pass_for_an_id():
    table = tickets(ENGLISH, "/")
    assert auc_on_new_rows(table, words="note") > auc_on_new_rows(table) + 0.05


def test_words_and_text_exclude_each_other():
    with pytest.raises(imbal.InputError, match="Name all the columns of texts in words"):
        imbal.fit(tickets(ENGLISH, " "), "y", text="note", words="x")


def everything():
    table, _ = shops()
    rng = np.random.default_rng(1)
    dates, wait, _ = appointments()
    first, second = rng.integers(4, size=(2, ROWS))
    is_odd = (table["y"] == 1) & (rng.random(ROWS) < 0.7)
    notes = [" ".join(rng.choice(ENGLISH[int(not odd) :], 6)) for odd in is_odd]
    gappy = np.where(wait < 3, np.nan, table["x"])
    pair = {"a": [f"a{n}" for n in first], "b": [f"b{n}" for n in np.where(is_odd, first, second)]}
    return pd.concat([dates, table], axis=1).assign(note=notes, x=gappy, **pair)


@pytest.mark.parametrize("scale", [None, "standard"])
def test_the_points_of_a_chain_have_the_features_of_the_changed_table(scale):
    table = everything()
    X = table.drop(columns="y").astype(dict.fromkeys(["shop", "note", "a", "b"], "category"))
    X[["booked", "due"]] = (X[["booked", "due"]] - pd.Timestamp(0)) / pd.Timedelta(days=1)
    roles = Roles(dates=(0, 1), texts=(X.columns.get_loc("note"),))
    encoder = encode_training_rows(X, TrainingLabels(table["y"].to_numpy()), roles, scale=scale).encoder
    assert {type(part).__name__ for part in encoder.derived} >= {"Cycle", "TimeBetween", "TextScore", "JointScore"}

    columns = columns_of(X[:200])
    references = columns_of(X[200:202])
    orders = np.array([np.arange(len(columns)), np.random.default_rng(0).permutation(len(columns))])
    for number, chain in enumerate(encoded_chains(encoder, columns, encoder.transform(columns), references, orders)):
        points = chain.applied(np.asarray).reshape(-1, 200, encoder.width)
        changed = list(columns)
        for place, features in zip(orders[number], points[1:], strict=True):
            changed[place] = references[place][[number] * 200]
            assert np.allclose(features, encoder.transform(changed))


def test_a_saved_model_scores_alike_and_names_the_files_own_columns(cli):
    table = everything()
    model = imbal.fit(table, "y", "logistic", positive=1)
    model.save("m.imbal")
    table[:300].to_csv("new.csv", index=False)
    cli("predict", "m.imbal", "new.csv", "--reasons", 2, "-o", "p.csv")
    found = pd.read_csv("p.csv")
    assert found["score"].to_numpy() == pytest.approx(model.predict_proba(table[:300])[:, 1])
    assert {"shop", "note"} <= set(found["reason_1"].dropna()) <= set(table)
    words = found["reason_1_value"][found["reason_1"] == "note"].str.split(", ")
    assert words.str.len().max() == 3
    assert words.str[0].mode()[0] == ENGLISH[0]


def test_blend_takes_a_raw_frame_in_a_pipeline():
    from sklearn.pipeline import make_pipeline

    table, best = shops()
    X = table.drop(columns="y").assign(x=table["x"].where(table["x"] > -1))
    pipeline = make_pipeline(imbal.Blend(random_state=0)).fit(X[:2000], table["y"][:2000])
    assert roc_auc_score(table["y"][2000:], pipeline.predict_proba(X[2000:])[:, 1]) > best - 0.04


def test_a_table_of_texts_that_tell_nothing_still_gives_a_model():
    table = tickets(ENGLISH, " ")
    noise = pd.DataFrame({"a": table["note"][::-1].to_numpy(), "b": np.roll(table["note"], 7), "y": table["y"]})
    assert auc_on_new_rows(noise) == pytest.approx(0.5, abs=0.1)
