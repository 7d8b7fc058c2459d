"""What a training file's columns are taken for: numbers, dates or categories."""

import csv
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from imbal import InputError
from imbal.datasets.inference import infer_schema, target_of
from imbal.datasets.parsing.columns import ColumnReader
from imbal.datasets.readers import read_file
from imbal.datasets.spec import DatasetSpec


def read(columns, separator=",", **options):
    """The features, the schema and the warnings of a file with these columns."""
    with Path("t.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow([*columns, "label"])
        writer.writerows([*row, "a"] for row in zip(*columns.values(), strict=True))
    spec = DatasetSpec(path="t.csv", target="label", sep=separator, **options)
    raw = read_file(Path("t.csv"), spec)
    schema, X, _ = infer_schema(raw, spec, target_of(raw, spec), ColumnReader(raw, spec))
    return X, schema, raw.warnings


def values(texts, **options):
    X, _, _ = read({"x": texts}, **options)
    return np.asarray(X)[:, 0].tolist()


def kind(texts):
    _, schema, _ = read({"x": texts})
    return schema.features["x"]


def days(*dates):
    return [(date.fromisoformat(text) - date(1970, 1, 1)).days for text in dates]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["￥1,600.00", "￥750.50"], [1600, 750.5]),
        (["950元", "12.5元"], [950, 12.5]),
        (["R$ 1.950,00", "-R$ 3,50"], [1950, -3.5]),
        (["₩12 000", "₩500"], [12000, 500]),
        (["950 EUR", "12,50 EUR"], [950, 12.5]),
        (["CHF 1'234.50", "CHF 3.00"], [1234.5, 3]),
        (["$-", "$ -", "$(4.00)", "($5.00)", "$-6"], [0, 0, -4, -5, -6]),
        (["- €", "4,50 €"], [0, 4.5]),
        (["1", r"\N", ".", "NULL"], [1, np.nan, np.nan, np.nan]),
    ],
)
def test_amounts_are_numbers(texts, expected):
    assert values(texts) == pytest.approx(expected, nan_ok=True)


def test_many_amounts_with_one_unit_are_numbers():
    assert values([f"{weight}.5 kg" for weight in range(40)]) == [weight + 0.5 for weight in range(40)]


@pytest.mark.parametrize(
    "texts",
    [
        pytest.param(["5'11", "6'0", "5'4"], id="feet"),
        pytest.param(["5’ 11", "6’ 0", "6’"], id="feet with a curly mark"),
        pytest.param(["3G", "4G", "5G"], id="few with one ending"),
        pytest.param(["13.3.1", "14.2.1", "12.4.8"], id="versions"),
        pytest.param(["10.12.6", "10.15.7", "11.0.1"], id="versions that are partly padded"),
        pytest.param(["2010/11", "2011/12", "2012/13"], id="seasons"),
        pytest.param([*map(str, range(1, 21)), ">20"] * 2, id="a scale with an open end"),
        pytest.param([*"123456"] * 10 + ["7p"] * 2, id="a scale with a lettered level"),
    ],
)
def test_codes_that_resemble_numbers_or_dates_are_categories(texts):
    assert kind(texts) == "category"


def test_a_bound_among_many_measurements_is_a_stray():
    with pytest.raises(InputError, match=r"line 52: 'x' holds numbers, but this is '<0\.5'"):
        kind([*map(str, range(50)), "<0.5"])


@pytest.mark.parametrize("texts", [[*"123456"] * 10 + ["7p"], [*map(str, range(50)), "7p", "7p"]])
def test_a_lettered_number_is_a_stray_if_it_stands_once_or_among_many_amounts(texts):
    with pytest.raises(InputError, match="'x' holds numbers, but this is '7p'"):
        kind(texts)


def test_versions_that_could_all_be_dates_are_asked_about():
    with pytest.raises(InputError, match=r"'13\.1\.10' in 'x' could be a date or a version"):
        kind(["13.1.10", "14.2.11"])


@pytest.mark.parametrize(
    ("texts", "separator"),
    [(["2.901", "950"], ";"), (["32.501", "41.002"], ";"), (["2.900", "950"], "\t"), (["2.900", "950"], ",")],
)
def test_points_that_may_group_thousands_are_asked_about(texts, separator):
    with pytest.raises(InputError, match=r"line 2: .* in 'x' may have a decimal mark or a thousands mark.*--decimal"):
        values(texts, separator=separator)


def test_the_decimal_option_makes_points_thousands_marks():
    assert values(["2.900", "950"], separator=";", decimal=",") == [2900, 950]


@pytest.mark.parametrize("texts", [["2.900", "950.000"], ["2.901", "950"]])
def test_three_decimals_as_a_program_writes_them_are_decimals(texts):
    assert values(texts) == [float(text) for text in texts]


def test_another_column_settles_the_points_of_a_semicolon_file():
    X, _, _ = read({"x": ["4.857", "1.299"], "rate": ["1.1", "0.25"]}, ";")
    assert X[:, 0].tolist() == [4.857, 1.299]


@pytest.mark.parametrize(("lists", "separator"), [(["1,2", "3", "1,3"], ","), (["1,2", "1,2,3", "a"], ";")])
def test_commas_in_lists_do_not_settle_another_columns_mark(lists, separator):
    with pytest.raises(InputError, match="'8,900' in 'amount'"):
        read({"amount": ["8,900", "1,200", "2,500"], "options": lists}, separator)


@pytest.mark.parametrize("number", ["1.7e308", "-1.7976931348623157E+308", "1e200"])
def test_a_number_too_large_to_compute_with_names_its_place(number):
    with pytest.raises(InputError, match=r"line 3: 'x' is .* too large"):
        values(["1", number])


def test_a_number_too_large_to_compute_with_can_be_marked_as_missing():
    assert values(["1", "-1.7E308"], missing="-1.7e+308") == pytest.approx([1, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("text", "day", "hours"),
    [
        ("2023-09-13 06:00:00 UTC", "2023-09-13", 6),
        ("2023-09-13 08:00:00.000 +0200 UTC", "2023-09-13", 6),
        ("2023-09-13 06:00:00 PM", "2023-09-13", 18),
        ("2023-Sep", "2023-09-01", 0),
        ("13Sep2023:06:00:00", "2023-09-13", 6),
        ("13SEP23:06:00:00.000", "2023-09-13", 6),
        ("13/Sep/2023:08:00:00 +0200", "2023-09-13", 6),
        ("13-SEP-23 06.00.00.000000 PM", "2023-09-13", 18),
        ("Wed, 13 Sep 2023 06:00:00 GMT", "2023-09-13", 6),
        ("13.09.2023 06:00", "2023-09-13", 6),
        ("2023年9月13日 06:00", "2023-09-13", 6),
        ("2023年9月", "2023-09-01", 0),
        ("Sep-2023", "2023-09-01", 0),
        ("September 2023", "2023-09-01", 0),
        ("09/2023", "2023-09-01", 0),
        ("Sep-99", "1999-09-01", 0),
    ],
)
def test_timestamps_and_months_are_dates(text, day, hours):
    assert values([text]) == [days(day)[0] + hours / 24]


@pytest.mark.parametrize("text", ["2023년 9월 13일", "2023-09-13-05.30.35", "le 13 déc. 2023 à 5:30"])
def test_dates_in_an_unknown_form_get_a_warning(text):
    _, _, warnings = read({"x": [text]})
    assert warnings[0].startswith("'x' looks like dates")


def test_a_month_with_two_digits_is_asked_about():
    with pytest.raises(InputError, match="'Sep-23' in 'x' could end in a year or in a day"):
        values(["Sep-23", "Oct-22"])


def test_a_named_time_zone_is_asked_about_and_the_advice_works():
    texts = ["2023-09-13 00:00:00 CST"]
    with pytest.raises(InputError, match=r"names a time zone.*--dates '%Y-%m-%d %H:%M:%S CST'"):
        values(texts)
    assert values(texts, dates="%Y-%m-%d %H:%M:%S CST") == days("2023-09-13")


@pytest.mark.parametrize("years", [range(1931, 2006, 3), range(1960, 1980), range(1975, 2035, 5)])
def test_two_digit_years_that_show_their_century_get_it(years):
    texts = [f"21-Jun-{year % 100:02}" for year in years]
    assert values(texts) == days(*(f"{year}-06-21" for year in years))


@pytest.mark.parametrize("years", [range(25, 56), range(100)])
def test_two_digit_years_that_fit_either_century_are_asked_about(years):
    with pytest.raises(InputError, match=r"in 'x' could be of this century or of the last.*--century"):
        values([f"21-Jun-{year:02}" for year in years])


@pytest.mark.parametrize(
    ("century", "expected"), [(1920, ["1925-06-21", "1955-06-21"]), (2000, ["2025-06-21", "2055-06-21"])]
)
def test_the_century_option_settles_two_digit_years(century, expected):
    assert values(["21-Jun-25", "21-Jun-55"], century=century) == days(*expected)


def test_the_century_option_leaves_a_column_alone_that_is_not_in_doubt():
    X, _, _ = read({"born": ["21-Jun-25", "21-Jun-55"], "seen": ["21-Jun-24", "21-Jun-25"]}, century=1900)
    assert X[:, 1].tolist() == days("2024-06-21", "2025-06-21")


def test_the_nulls_of_databases_are_gaps_among_categories():
    assert values(["gold", r"\N", ".", "NULL", "NA"]) == ["gold", "", "", "", "NA"]


def test_a_schema_holds_no_category_of_fewer_than_five_rows():
    _, schema, _ = read({"x": ["gold"] * 5 + ["Gold"] + ["ann@example.org"] * 4 + ["basic"] * 6})
    assert schema.notation.categories == {"x": ["basic", "gold"]}
    assert "Gold" not in repr(schema)
    assert "ann" not in repr(schema)


def test_an_id_is_left_out_with_the_advice_to_allow_it():
    _, schema, warnings = read({"id": [f"u{number}" for number in range(30)], "x": [1, 2] * 15})
    assert list(schema.features) == ["x"]
    assert "`allow: id`" in warnings[0]


def test_an_allowed_id_is_a_feature():
    _, schema, warnings = read({"id": [f"u{number}" for number in range(30)]}, allow=["ID"])
    assert list(schema.features) == ["id"]
    assert warnings == []


def test_a_schema_without_a_column_holds_nothing_of_it():
    columns = {"price": ["$1,000.50"] * 5, "share": ["5%"] * 5, "flag": [1] * 5, "day": ["2024-01-01"] * 5}
    _, schema, _ = read(columns | {"plan": ["gold"] * 5})
    _, only_plan, _ = read({"plan": ["gold"] * 5})
    assert schema.changed(columns, role="dropped").notation == only_plan.notation
