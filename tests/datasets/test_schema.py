"""Each column's kind and role, and the questions about labels, on rows that are made to be mistaken."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from saved_files import read_new_rows
from sklearn.metrics import roc_auc_score

import imbal
from imbal.datasets.corpora.store import Store
from imbal.datasets.delays import with_delay
from imbal.datasets.file_options import FileOptions
from imbal.datasets.loading import examine
from imbal.datasets.spec import DatasetSpec
from imbal.features.text import split_words
from imbal.models.storage.older_formats import schema_of

ROWS = 600


@pytest.fixture
def table(rng):
    y = rng.choice(["no", "yes"], ROWS, p=[0.8, 0.2])
    return pd.DataFrame({"x": rng.normal(size=ROWS) + (y == "yes"), "z": rng.normal(size=ROWS), "y": y})


def look(table, **keys):
    return examine(DatasetSpec(data=table, target="y", **keys), Path(), Store(Path()), 0)


def kind_and_role(table, name, **keys):
    return tuple(imbal.describe(table, "y", **keys).columns.set_index("name").loc[name, ["kind", "role"]])


AMOUNTS = {
    "sorted": lambda rng: np.sort(rng.lognormal(13, 1, ROWS).round()),
    "long and evenly spread": lambda rng: rng.integers(10**7, 10**9, ROWS),
    "Unix seconds": lambda rng: 1_700_000_000 + rng.integers(1, 12, ROWS).cumsum(),
    "days": lambda rng: pd.date_range("2020-01-01", periods=ROWS).strftime("%Y%m%d").astype(int),
}


@pytest.mark.parametrize("make", AMOUNTS.values(), ids=AMOUNTS)
def test_whole_numbers_that_all_differ_are_no_ids(table, rng, make):
    assert kind_and_role(table.assign(v=make(rng)), "v") == ("number", "feature")


def test_an_id_of_words_with_gaps_is_left_out(table):
    names = pd.Series([f"u{row}" for row in range(ROWS)]).mask(np.arange(ROWS) % 5 == 0)
    assert kind_and_role(table.assign(v=names), "v") == ("category", "id")


def with_a_risk_for_each_value(values, rng, trend=0):
    number = rng.integers(len(values), size=3000)
    risk = rng.normal(-1.5, 0.9, len(values)) + trend * np.linspace(-1, 1, len(values))
    y = (rng.logistic(size=3000) < risk[number]).astype(int)
    return pd.DataFrame({"v": values[number], "x": rng.normal(size=3000), "y": y})


def test_numbers_are_codes_only_if_they_are_not_round_and_their_order_says_nothing(rng):
    codes = 1000 + 7 * np.arange(80)
    assert kind_and_role(with_a_risk_for_each_value(codes, rng), "v") == ("code", "feature")
    assert kind_and_role(with_a_risk_for_each_value(codes, rng, trend=2), "v") == ("number", "feature")
    assert kind_and_role(with_a_risk_for_each_value(100 * codes - 1, rng), "v") == ("number", "feature")


@pytest.mark.parametrize(("name", "kind"), [("Age", "number"), ("tenureMonths", "number"), ("price_code", "code")])
def test_small_numbers_that_are_named_like_amounts_are_no_codes(rng, name, kind):
    table = with_a_risk_for_each_value(np.arange(18, 80), rng).rename(columns={"v": name})
    assert kind_and_role(table, name) == (kind, "feature")


def test_a_price_for_each_product_is_an_amount_even_if_next_prices_differ_in_risk(rng):
    number = rng.integers(120, size=6000)
    risk = -1.5 + np.linspace(-1.2, 1.2, 120) + 0.7 * (-1) ** np.arange(120)
    table = pd.DataFrame(
        {"v": 462 + 7 * number, "x": rng.normal(size=6000), "y": rng.logistic(size=6000) < risk[number]}
    )
    assert kind_and_role(table, "v") == ("number", "feature")


@pytest.mark.parametrize(("step", "keys"), [(100, {}), (7, {"numeric": "v"})])
def test_one_more_of_an_amount_hardly_changes_a_score(rng, step, keys):
    table = with_a_risk_for_each_value(1000 + step * np.arange(80), rng)
    model = imbal.fit(table, "y", "logistic", **keys)
    assert model.predict_proba(table.assign(v=table["v"] + 1)) == pytest.approx(model.predict_proba(table), abs=0.005)


def test_numeric_overrules_an_id_and_a_frames_type_but_takes_no_words(table):
    assert kind_and_role(table.assign(v=range(ROWS)), "v", numeric="v") == ("number", "feature")
    assert kind_and_role(table.assign(v=pd.Categorical([1, 2] * 300)), "v", numeric="v") == ("number", "feature")
    [question] = look(table.assign(v=["1", "b", "c", "d", "e"] * 120), numeric="v").questions
    assert "row 2: 'v' holds numbers, but this is 'b'" in question.doubt
    with pytest.raises(imbal.InputError, match="both by categorical and by numeric"):
        look(table, numeric="x", categorical="x")


@pytest.mark.parametrize("of_others", ["gaps", "one remark", "other words"])
def test_a_free_text_may_leak(table, rng, of_others):
    def texts(stem):
        return [" ".join(f"{stem}{number}" for number in rng.integers(30, size=9)) for _ in range(ROWS)]

    others = {"gaps": "", "one remark": "is still with us", "other words": texts("stay")}[of_others]
    assert look(table.assign(reason=np.where(table["y"] == "yes", texts("leave"), others))).leaks == ("reason",)
    tells_somewhat = np.where((table["y"] == "yes") ^ (rng.random(ROWS) < 0.1), texts("leave"), texts("stay"))
    assert look(table.assign(reason=tells_somewhat)).leaks == ()


@pytest.mark.parametrize(
    ("no", "yes"), [(["No", "N"], ["Yes", "Y"]), (["0"], ["1", "TRUE"]), (["legit", "L"], ["fraud", "F"])]
)
def test_a_class_in_two_spellings_is_a_question(table, rng, no, yes):
    spelled = table.assign(y=np.where(table["y"] == "yes", rng.choice(yes, ROWS), rng.choice(no, ROWS)))
    for keys in ({}, {"positive": yes[0]}):
        [question] = look(spelled, **keys).questions
        joined = look(spelled, **next(each.keys for each in question.answers if yes[0] in each.keys["positive"]))
        assert (joined.y.tolist(), joined.questions) == ((table["y"] == "yes").tolist(), ())
    apart = look(spelled, **question.answers[-1].keys)
    assert (len(apart.classes), apart.questions) == (len(no + yes), ())


@pytest.mark.parametrize("mark", ["-", "--", "unknown"])
@pytest.mark.parametrize("keys", [{}, {"positive": "yes"}])
def test_a_mark_for_no_label_is_a_question(table, mark, keys):
    table.loc[:39, "y"] = mark
    [question] = look(table, **keys).questions
    assert look(table, **keys, **question.answers[0].keys).file_rows.tolist() == list(range(40, ROWS))


@pytest.mark.parametrize(
    "labels", ["A B C F N", "AAA AA A", "-1 0 1", "none mild severe", "yes no maybe", "NA EU APAC", "- + ++"]
)
def test_ordinary_classes_are_no_question(table, rng, labels):
    assert look(table.assign(y=rng.choice(labels.split(), ROWS))).questions == ()


def test_a_stray_class_stops_a_fit_but_no_run(table):
    table = table.assign(y=np.tile([0, 0, 1, 2], ROWS // 4), count=9)
    table.loc[5, "y"] = 9
    with pytest.raises(imbal.InputError, match=r"'9' \(1 row\).*drop_labels=\['9'\]"):
        imbal.fit(table, "y", "cart")
    assert imbal.dataset(table, "y").classes == ["0", "1", "2", "9"]
    without = imbal.dataset(table, "y", drop_labels=9)
    assert (without.classes, without.X[:, 2].min()) == (["0", "1", "2"], 9)


@pytest.mark.parametrize(("common", "rare"), [("Attended", "No-show"), ("1", "0")])
def test_a_base_rate_does_not_settle_which_class_is_positive(table, common, rare):
    [question] = look(table.assign(y=table["y"].map({"no": common, "yes": rare})), base_rate=0.05).questions
    assert [answer.keys for answer in question.answers] == [{"positive": common}, {"positive": rare}]


@pytest.mark.parametrize("labels", [[1, 1, 1, 0, 0], ["yes", "no"]])
def test_of_two_classes_of_like_size_the_one_that_says_yes_is_positive(table, labels):
    data = look(table.assign(y=labels * (ROWS // len(labels))))
    assert (data.positive_class, data.questions) == (str(labels[0]), ())


def test_a_wrong_last_column_is_named_with_the_likely_targets(table):
    with pytest.raises(imbal.InputError, match=r"'z', the last column.*target='y'") as raised:
        imbal.fit(table[["y", "x", "z"]])
    assert "positive" not in str(raised.value)


def test_a_label_of_new_rows_is_matched_by_its_letters_before_its_truth(table):
    table["y"] = table["y"].map({"no": "N", "yes": "F"})
    model = imbal.fit(table, "y", "logistic")
    assert repr(model.evaluate(table.assign(y=table["y"].str.lower()))) == repr(model.evaluate(table))


@pytest.mark.parametrize("form", ["%Y%m%d", "%Y%m%d%H%M", "s", "ms"])
def test_a_delay_counts_days_of_dates_that_are_numbers(table, form):
    days = pd.Series(pd.date_range("2023-01-01", periods=ROWS))
    written = days.dt.strftime(form) if "%" in form else days.dt.as_unit(form)
    table["t"] = written.astype("int64")
    spec = DatasetSpec(data=table, time="t")
    assert np.diff(with_delay(look(table, time="t"), spec, 90).times) == pytest.approx(1)
    as_amounts = DatasetSpec(data=table, time="t", numeric="t")
    assert with_delay(look(table, time="t"), as_amounts, 90).times.tolist() == table["t"].tolist()


@pytest.mark.parametrize(("word", "other"), [("None", "Full"), ("NA", "EU")])
def test_a_blank_is_not_scored_as_a_category_that_only_looks_like_a_gap(table, word, other):
    table["plan"] = np.where((table["y"] == "yes") ^ (np.arange(ROWS) % 6 == 0), word, other)
    model = imbal.fit(table, "y", "logistic")
    blank, unseen = (model.predict_proba(table.assign(plan=plan)) for plan in ("", "other"))
    assert blank == pytest.approx(unseen)


@pytest.mark.parametrize("words", [["दिल", "दाल"], ["நல்ல", "நில்லு"], ["ดี", "ดู"]])
def test_combining_marks_stay_in_their_word(words):
    assert split_words(" ".join(words)) == words


def test_a_phrase_without_blanks_is_learned_from_its_parts(rng):
    parts = ["อาหาร", "ห้องพัก", "บริการ", "ราคา", "โรงแรม", "วันนี้"]
    y = rng.random(400) < 0.3
    texts = ["".join([*rng.choice(parts, 3), "แย่มาก" if bad else "ดีมาก", *rng.choice(parts, 3)]) for bad in y]
    table = pd.DataFrame({"review": texts, "y": y})
    model = imbal.fit(table[:200], "y", "logistic", text="review")
    assert roc_auc_score(y[200:], model.predict_proba(table[200:])[:, 1]) > 0.99


@pytest.mark.parametrize("others", [[], ["z"]])
def test_no_model_is_made_if_only_rare_categories_tell(table, others):
    shop = np.arange(ROWS) // 4
    table = table[others].assign(shop=[f"s{number}" for number in shop], y=shop % 4 == 0)
    with pytest.raises(imbal.InputError, match=r"only 'shop' can tell.*rare_values"):
        imbal.fit(table, "y", "logistic", allow="shop")
    model = imbal.fit(table, "y", "logistic", allow="shop", rare_values="keep")
    assert roc_auc_score(table["y"], model.predict_proba(table)[:, 1]) > 0.99


def test_an_older_model_still_ends_words_at_marks_and_takes_a_blank_for_none():
    of_texts = schema_of({"features": {}, "columns": ("t",), "text": "t", "separator": ","})
    assert read_new_rows(pd.DataFrame({"t": ["सामान होटल"]}), of_texts, FileOptions()).X.words.tolist() == ["टल"]
    of_table = schema_of({"features": {"a": "category"}, "categories": {"a": ["None", "b'x'"]}})
    assert read_new_rows(pd.DataFrame({"a": ["", "x"]}), of_table, FileOptions()).X["a"].tolist() == ["None", "b'x'"]
