"""Numbers, dates, categories and labels as files spell them."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import frame
from saved_files import CLEAN, load, new_rows, with_column

from imbal import InputError
from imbal.messages.questions import OpenQuestions


@pytest.mark.parametrize(
    "labels", [("ham", "spam"), ("False", "True"), ("EU", "NA"), ("1", "01"), ("-1", "+1"), ("a", "A"), ("x", "None")]
)
def test_labels_stay_as_written(labels):
    data = load(CLEAN.replace("no", labels[0]).replace("yes", labels[1]))
    assert data.classes == labels
    assert data.y.sum() == 20


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["$1,234.50", "($2.00)"], [1234.5, -2]),
        (["12%", "−3%"], [0.12, -0.03]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1 234", "NA"], [1234, np.nan]),
        (["1970-01-02", "1970-01-03 12:00"], [1, 2.5]),
        (["13/01/1970", "01/02/1970"], [12, 31]),
        (["Jan 2, 1970", ""], [1, np.nan]),
        (["02-Jan-70", "03-Jan-70"], [1, 2]),
        (["1/13/70 6:00 PM", "1/14/70 6:00 AM"], [12.75, 13.25]),
        (["1970年1月2日", "1970年2月1日"], [1, 31]),
        (["15/01/01", "25/01/01"], [11337, 11347]),
        (["1970-01", "1970-02"], [0, 31]),
    ],
)
def test_numbers_and_dates_as_people_write_them(written, values):
    assert load(with_column(written * 50)).X[:2, 0] == pytest.approx(values, nan_ok=True)


@pytest.mark.parametrize(
    ("values", "warning"),
    [
        (frame()["label"], "'extra' alone tells the classes apart"),
        (frame()["label"].rank(method="first") ** 0.5, "'extra' alone tells the classes apart"),
        (["250", "250.0", "V57", "E88", "V10"] * 20, "read '250.0' in 'extra' as '250'"),
        (range(100), "looks like a row id"),
        ([f"id{n}" for n in range(100)], "left 'extra' out of the features"),
    ],
)
def test_leaks_and_ids_are_named(values, warning):
    assert warning in load(with_column(values)).warnings[0]


def test_codes_and_labels_are_the_same_however_a_program_wrote_them():
    table = frame().assign(code=["3", "3.0", "TRUE", "True"] * 25, label=["0", "0.0", "0", "1.0", "1"] * 20)
    data = load(table.to_csv(index=False), target="label", categorical="code", positive="1.00")
    assert data.X["code"].tolist() == ["3", "3", "True", "True"] * 25
    assert data.y.tolist() == [0, 0, 0, 1, 1] * 20


@pytest.mark.parametrize(
    ("form", "written"),
    [
        ("%Y%m%d", [19700102, 19700201]),
        ("%Y%m%d", ["19700102.0", "19700201.0"]),
        ("%d%m%y", ["020170", "010270"]),
        ("%Y%m%d%H%M", [197001020000, 197002010000]),
    ],
)
def test_dates_that_look_like_numbers_are_read_in_the_given_form(form, written):
    table = frame().assign(day=[*written, "", "NA"] * 25, amount=[202411, 31415926] * 50, nothing="")
    data = load(table.to_csv(index=False), target="label", dates=form)
    assert list(data.schema.features.values()) == [*["number"] * 4, "date", "number", "empty"]
    assert data.X[:4, 4] == pytest.approx([1, 31, np.nan, np.nan], nan_ok=True)


def test_a_date_that_lacks_a_digit_is_not_guessed_at():
    with pytest.raises(InputError, match=r"line 101: 'extra' holds dates, but this is '2024111'"):
        load(with_column([20240111] * 99 + [2024111]), dates="%Y%m%d")


@pytest.mark.parametrize(
    ("written", "days"),
    [
        (["14/01/1970 06:00", "14/01/1970", "02/01/1970 12:00:00", "02/01/1970"], [13.25, 13, 1.5, 1]),
        (["1/14/70", "1/14/70 6:00 PM"], [13, 13.75]),
        (["14/01/1970, 6:00:00\u202fpm", "14/01/1970 6:00AM"], [13.75, 13.25]),
        (["Jan 30, 1970 06:00 PM", "May 1, 1970 12:00 AM"], [29.75, 120]),
        (["May 1, 1970", "January 2, 1970 at 6pm", "Sept. 1, 1970", "3 Jan 1970"], [120, 1.75, 243, 2]),
        (["Friday, January 2nd, 1970", "Sat, 03 Jan 1970 07:00:00 +0100"], [1, 2.25]),
    ],
)
def test_dates_may_differ_in_their_clock_and_in_how_they_name_the_month(written, days):
    content = with_column(written * (100 // len(written)))
    data = load(content)
    assert data.X[: len(days), 0] == pytest.approx(days)
    assert new_rows(content, data).X[: len(days), 0] == pytest.approx(days)


@pytest.mark.parametrize("written", [["1:02:03", "4:29", "38:51"], [*(f"{n}:00" for n in range(9)), "1:02:03", "4:29"]])
def test_a_duration_without_hours_or_seconds_raises_a_question(written):
    content = with_column(np.resize(written, 100))
    with pytest.raises(InputError, match=r"--durations mm:ss.*--durations hh:mm"):
        load(content)
    for form, seconds in (("mm:ss", 269), ("hh:mm", 269 * 60)):
        data = load(content, durations=form)
        assert data.X[[written.index("1:02:03"), written.index("4:29")], 0] * 86400 == pytest.approx([3723, seconds])
        assert new_rows(with_column(["4:29"] * 100), data).X[0, 0] * 86400 == pytest.approx(seconds)


def test_a_new_duration_without_hours_or_seconds_raises_a_question():
    with pytest.raises(InputError, match="--durations"):
        new_rows(with_column(["38:51"] * 100), load(with_column(["1:02:03", "0:04:29"] * 50)))


def test_two_digit_years_in_the_future_raise_a_question():
    content = with_column([f"21-Jun-{year}" for year in range(20, 40)] * 5)
    with pytest.raises(InputError, match=r"--century 1920.*--century 2020"):
        load(content)
    for century, year in ((1920, "1920"), (2020, "2020"), (1930, "2020")):
        assert load(content, century=century).X[0, 0] == np.datetime64(f"{year}-06-21").astype(int)


@pytest.mark.parametrize(
    "written",
    [
        ["1.1", "1.10", "1.2", "2.0"],
        ["3.8", "3.9", "3.10", "3.11"],
        ["1", "1-", "2", "2-"],
        ["1,2", "1,3", "2", "3,4"],
        ["2,1", "1,3", "3", "2"],
    ],
)
def test_numbers_that_may_be_codes_raise_a_question(written):
    content = with_column(written * 25)
    with pytest.raises(InputError, match=r"--categorical extra.*--numeric extra"):
        load(content)
    assert load(content, categorical="extra").X["extra"].nunique() == 4
    assert load(content, numeric="extra").X.dtype == float


@pytest.mark.parametrize(
    "written",
    [
        ["1.10", "1.20"],
        ["1.1", "1.10", "1.05"],
        ["0,5", "1,5", "2"],
        ["1,3", "1,7", "2,0"],
        [f"{n}-" for n in range(50)],
    ],
)
def test_ordinary_amounts_raise_no_question(written):
    assert load(with_column(np.resize(written, 100))).X.dtype == float


def test_two_currencies_raise_a_question():
    content = with_column(["$5", "€7"] * 50)
    with pytest.raises(InputError, match=r"in \$ and in €.*convert.*--numeric extra"):
        load(content)
    assert load(content, numeric="extra").X[:2, 0].tolist() == [5, 7]


def test_the_doubts_of_all_columns_come_at_once():
    table = frame().assign(a=["01/02/2024"] * 100, b=["1,234"] * 100, c=[*range(99), "lost"])
    with pytest.raises(OpenQuestions) as raised:
        load(table.drop(columns=list(frame())[:4]).to_csv(index=False), target="label")
    assert [question.column for question in raised.value.questions] == ["a", "b", "c"]


def test_seasons_are_categories():
    assert load(with_column(["2009-10", "2010-11", "2011-12", "2012-13"] * 25)).X["extra"].nunique() == 4


def test_a_date_that_means_no_end_can_be_marked_as_missing():
    assert np.isnan(load(with_column(["2024-01-01", "9999-12-31"] * 50), missing="9999-12-31").X[1, 0])
    try:
        assert load().X[1, 0] == 2_932_896
    except InputError as error:  # pandas 2 has no such date
        assert re.search("line 3: .*--missing", str(error))


def test_a_number_that_means_missing_does_so_in_any_spelling():
    assert np.isnan(load(with_column(["-999.0", "-999", "-9.99e2", "1"] * 25), missing=-999).X[:, 0]).sum() == 75


def test_a_test_file_that_is_coded_differently_is_named():
    Path("test.csv").write_text(with_column(["F", "M"] * 50))
    assert "value that training never saw" in load(with_column(["female", "male"] * 50), test="test.csv").warnings[-1]
    with pytest.raises(InputError, match=r"test\.csv, line 2: 'extra' holds numbers"):
        load(with_column([1, 2] * 50), test="test.csv")


def test_codes_as_numbers_and_as_categories_are_different_data():
    table = frame().assign(code=[0, 1, 2, 3] * 25, word="w").to_csv(index=False)
    assert load(table, target="label").fingerprint != load(target="label", categorical="code").fingerprint


def test_a_test_file_is_matched_by_column_name():
    frame(seed=1).iloc[:30, ::-1].to_csv("test.csv", index=False)
    data = load(CLEAN, test="test.csv")
    assert data.X[data.official[0][1]].tolist() == frame(seed=1).iloc[:30, :4].to_numpy().tolist()


def test_a_category_is_the_same_in_any_unicode_form():
    clean = ["café", "ABC", "abd", "café"] * 25
    typed = ["cafe\u0301", "ＡＢＣ", *clean[2:]]
    assert load(with_column(typed)).fingerprint == load(with_column(clean)).fingerprint


def test_a_test_files_categories_are_those_of_training_in_any_case_or_spacing():
    Path("test.csv").write_text(with_column(["NEW  YORK", "oslo"] * 50))
    assert set(load(with_column(["New York", "Oslo"] * 50), test="test.csv").X["extra"]) == {"New York", "Oslo"}


@pytest.mark.parametrize(
    ("train", "test", "positive"),
    [
        (("<=5", ">5"), ("<=5.", ">5."), ">5."),
        (("'-1'", "'1'"), ("-1", "+1"), "1"),
        (("0", "1"), ("0.000e+00", "1.000e+00"), "1"),
        (("né", "oui"), ("ne\u0301", "ＯＵＩ"), "oui"),
    ],
)
def test_spellings_of_a_label_are_one_class_across_files(train, test, positive):
    def spelled(labels):
        return frame().replace({"no": labels[0], "yes": labels[1]}).to_csv(index=False)

    Path("test.csv").write_text(spelled(test))
    data = load(spelled(train), test="test.csv", positive=positive)
    assert data.classes == train
    assert np.bincount(data.y).tolist() == [160, 40]


def test_a_label_holds_no_carriage_return():
    assert load(CLEAN.replace("yes", '"y\res"')).classes == ("no", "y\nes")
