"""Dates as days since 1970, and durations and times of day as days."""

import re
import warnings
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from imbal.datasets.file_options import FileOptions
from imbal.datasets.parsing.unparsed_column import UnparsedColumn, matching
from imbal.datasets.schema import DURATION, Notation
from imbal.errors import InputError
from imbal.messages.option_hints import option
from imbal.messages.questions import Answer

# A form is a format of `strptime`, or one of these.
ISO = "ISO8601"
SERIAL = "serial"  # a spreadsheet's count of days
WORDED = "a month's name and a full year"  # in any order, as no other reading is possible
# Durations differ in what they make of 4:29. In the first form, it is in doubt.
WITH_SECONDS = "h:mm:ss"
SHORT_DURATIONS = {"hh:mm": DURATION, "mm:ss": "mm:ss"}  # by the value of `durations`
DURATIONS = (WITH_SECONDS, *SHORT_DURATIONS.values())

# pandas guesses no two-digit years, no months, and not every clock.
DAY_FORMS = [
    *(mark.join(["%d", "%m", year]) for mark in "/-." for year in ("%Y", "%y")),
    *(mark.join(["%m", "%d", year]) for mark in "/-." for year in ("%Y", "%y")),
    *("%y-%m-%d", "%y/%m/%d", "%y.%m.%d", "%Y/%m/%d", "%Y-%m-%d", "%Y-%b-%d", "%Y年%m月%d日"),
    *("%d-%b-%y", "%d %b %y", "%d%b%Y", "%d%b%y", "%d/%b/%Y", "%d/%b/%y"),
    *("%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y"),  # 20 times as fast as WORDED
]
TIME_FORMS = [
    "",
    *(mark + clock for mark in (" ", ", ") for clock in ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f")),
    *(mark + clock + noon for mark in (" ", ", ") for clock in ("%I:%M", "%I:%M:%S") for noon in (" %p", "%p")),
    *(":%H:%M", ":%H:%M:%S", ":%H:%M:%S.%f", ":%H:%M:%S %z", " %I.%M.%S.%f %p"),  # of SAS, web servers and Oracle
]
MONTH_FORMS = [
    *("%Y-%m", "%Y/%m", "%m/%Y", "%m-%Y", "%Y年%m月"),
    *("%b-%Y", "%b/%Y", "%b %Y", "%b%Y", "%B %Y", "%B-%Y", "%Y-%b", "%Y %b", "%b-%y"),
]
DAY_WITHOUT_YEAR = "%b-%d"  # what else Sep-23 could be

ISO_START = re.compile(r"\d{4}-\d\d-\d\d")
LIKE_DURATION = re.compile(r"(-?\d+ days?,? \+?)?-?\d+:\d\d:\d\d(\.\d+)?")  # as Python and pandas write them
SHORT_DURATION = r"^\d+:[0-5]\d(\.\d+)?$"
YEAR = r"(19|20)\d\d"
MONTH_NAME = "[A-Za-z]{3,9}"
LIKE_MONTH = re.compile(
    rf"{YEAR}([-/]\d\d|年\d\d?月|[- ]{MONTH_NAME})|(\d\d?[-/]|{MONTH_NAME}[-/ ]?){YEAR}|{MONTH_NAME}-\d\d"
)
LIKE_DAY = re.compile(
    rf"\d+[-/.年]\d+[-/.月]\d+|{YEAR}-{MONTH_NAME}-\d|"
    rf"([A-Za-z]+,? )?(\d\d?[-/ ]?{MONTH_NAME}\.?[-/, ]*\d\d|{MONTH_NAME}\.? +\d+,? \d)"  # perhaps after a weekday
)
MONTH_WORD = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY_NUMBER = r"\d\d?(?:st|nd|rd|th)?"
LIKE_WORDED = re.compile(
    rf"(?:[a-z]+,? )?(?:{MONTH_WORD} +{DAY_NUMBER}|{DAY_NUMBER}[-/ ]{MONTH_WORD}),?[-/ ]\d{{4}}"  # after any weekday
    r"(?:(?:,| at)? +\d\d?(?::\d\d[\d:.]*(?:\s?[ap]m)?|\s?[ap]m)(?: UTC| GMT| ?[-+]\d\d:?\d\d)?)?",
    re.IGNORECASE,
)
LIKE_ANY_DATE = rf"^({YEAR}(\D{{1,2}}\d\d?){{2}}(\D|$)|{YEAR}\d{{4}}T\d|.{{0,20}}\b{YEAR}\b.{{1,6}}\d:\d\d).{{0,30}}$"
CLOCK_AT_END = re.compile(r",?[ :]\d\d?[:.]\d\d.*|$")
NUMBER_FORM = re.compile(r"(%[YymdjHMS])+\.?(%[YymdjHMS])+")
UNPADDED_DOTS = r"^(\d\.\d+\.\d+|\d+\.\d\.\d+|\d+\.\d+\.\d)$"  # as in the version 13.3.1
NAMED_ZONE = r"^\d{4}-\d\d-\d\d[ T][\d:.]+ ([A-Z]{3,5}|[A-Za-z]+/[A-Za-z_/]+)$"

TEXTS_TO_GUESS_FROM = 5
SERIAL_OF_1970 = 25_569
USUAL_CENTURY = 1969  # as `strptime` has it: two-digit years run from 1969 to 2068
# A date from the first of these years on may be of the last century, and from the second on, it is as likely to be.
# They are fixed, so that a file reads alike in any year.
FIRST_FUTURE_YEAR = 2029
FIRST_YEAR_IN_DOUBT = 2040
CLEAR_BREAK = 10  # years without a date, which show where a column's years begin


def forms_of(text: str) -> list[str]:
    """The formats in which this text is a date or a duration."""
    if ISO_START.match(text) and not text.upper().endswith(("AM", "PM")):
        return [ISO]
    if LIKE_DURATION.fullmatch(text):
        return [WITH_SECONDS]
    if LIKE_MONTH.fullmatch(text):
        return [form for form in MONTH_FORMS if _fits(text, form)]
    worded = [WORDED] if LIKE_WORDED.fullmatch(text) else []
    if not LIKE_DAY.match(text):
        return worded
    day_text = CLOCK_AT_END.sub("", text)
    clock_text = text.removeprefix(day_text)
    days = [form for form in DAY_FORMS if _fits(day_text, form)]
    clocks = [form for form in TIME_FORMS if _fits(clock_text, form)]
    return [day + clock for day in days for clock in clocks] or worded or _guessed_by_pandas(text)


def _fits(text: str, form: str) -> bool:
    if form == WORDED:
        return bool(LIKE_WORDED.fullmatch(text))
    try:
        datetime.strptime(text, form)
    except ValueError:
        return False
    return True


def _guessed_by_pandas(text: str) -> list[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns whenever it finds the other order
        guesses = {guess_datetime_format(text, dayfirst=day_first) for day_first in (False, True)}
    return sorted(form for form in guesses if form and not re.match("%Y.%d", form))


def number_width(form: str | None) -> int:
    """The length of a date in a form that looks like a number, as %Y%m%d does. 0 for other forms."""
    if form and NUMBER_FORM.fullmatch(form):
        return len(datetime(2000, 1, 1).strftime(form))
    return 0


def as_days(texts: pd.Series, form: str) -> np.ndarray:
    """The days of the texts, with NaN wherever one is not in this form."""
    if form in DURATIONS:
        in_full = {DURATION: r"\1:\2:00", "mm:ss": r"0:\1:\2\3"}.get(form, "")
        with_seconds = texts.str.replace(r"^(\d+):(\d\d)(\.\d+)?$", in_full, regex=True)
        has_unit = texts.str.contains(":|day", na=False)  # pandas takes a bare number for nanoseconds
        durations = pd.to_timedelta(with_seconds.where(has_unit), errors="coerce")
        return durations.to_numpy() / np.timedelta64(1, "D")
    if form == SERIAL:
        serials = texts.str.extract(r"^(\d{1,7}(?:[.,]\d+)?)$", expand=False)
        return serials.str.replace(",", ".").to_numpy(float) - SERIAL_OF_1970
    if form == DAY_WITHOUT_YEAR:
        return as_days("2000 " + texts, "%Y " + form)  # a leap year has every day
    if form == ISO:
        texts = texts.str.removesuffix(" UTC").str.removesuffix(" GMT")
    if form == WORDED:
        texts = texts.where(texts.str.fullmatch(LIKE_WORDED, na=False))
        form = "mixed"  # pandas then has dateutil read each text
    width = number_width(form)
    if width:  # pandas would guess at 2024111. After a gap, it writes 20240111.0
        texts = texts.str.extract(rf"^(.{{{width}}})(?:\.0)?$", expand=False)
    try:
        moments = pd.to_datetime(texts, format=form, errors="coerce", utc=True)
    except (ValueError, re.error) as error:  # the latter for a field that is there twice
        raise InputError(f"dates must be a format such as '%d/%m/%Y', which {form!r} is not: {error}") from None
    return days_since_1970(moments.dt.tz_localize(None).to_numpy())


def days_since_1970(moments: np.ndarray) -> np.ndarray:
    microseconds = moments.astype("datetime64[us]")  # nanoseconds do not reach 9999-12-31
    return (microseconds - np.datetime64(0, "us")) / np.timedelta64(1, "D")


def _months(days: np.ndarray) -> np.ndarray:
    return np.floor(np.nan_to_num(days)).astype("datetime64[D]").astype("datetime64[M]")


def _years(days: np.ndarray) -> np.ndarray:
    return _months(days).astype(int) // 12 + 1970


def _moved_into(century: int, days: np.ndarray) -> np.ndarray:
    """The dates with the same two-digit years, within the hundred years that begin with `century`."""
    months = _months(days)
    centuries_late = (_years(days) - century) // 100
    moved = months - (1200 * centuries_late).astype("timedelta64[M]")
    return days + (moved.astype("datetime64[D]") - months.astype("datetime64[D]")).astype(float)


class DateReader:
    """Reads one file's columns of dates.

    Parameters
    ----------
    options
        With the form, the century and the kind of durations that the user gave.
    trained
        How a model's training file was written. It is None in training.
    reading, warnings
        The lists to add to.
    """

    def __init__(self, options: FileOptions, trained: Notation | None, reading: list[str], warnings: list[str]) -> None:
        self._asked = options.dates
        self._century = options.century
        self._durations = SHORT_DURATIONS.get(options.durations or "")
        self._trained = trained
        self._reading = reading
        self._warnings = warnings
        self._settled: dict[str, int] = {}  # the century of each column that needed the user's

    def read(self, column: UnparsedColumn, declared: str | None) -> tuple[str, np.ndarray] | None:
        """The form that all the dates share and each row's days, or None if these are no dates."""
        given = [form for form in (declared, self._asked) if form and form != SERIAL]
        guessed = _guesses(column, column.present)
        if declared:  # then only what can be read in no other order
            guessed = [form for form in guessed if form == ISO]
        elif WITH_SECONDS in guessed or matching(column.texts[:TEXTS_TO_GUESS_FROM], SHORT_DURATION).any():
            guessed = [*(form for form in guessed if form != WITH_SECONDS), *self._forms_of_durations(column)]
        readings = _readings(column, column.present, given + guessed)
        if not readings:
            self._warn_of_unknown_form(column)
            return None
        failures = {form: column.present & np.isnan(days) for form, days in readings.items()}
        form = min(failures, key=lambda form: column.count_rows(failures[form]))
        if _asks_about_zones(column, failures[form]):
            return None
        if not declared and not _are_dates(column, form, failures[form], is_guess=form not in given):
            self._warn_of_unknown_form(column)
            return None

        column.ask_about_strays(failures[form], "durations" if form in DURATIONS else "dates")
        if form not in given:
            _ask_about_other_forms(column, column.present, form, readings)
        if form not in (ISO, WORDED, *DURATIONS):
            self._reading.append(f"the dates of '{column.name}' are {form}")
        return form, self._in_their_century(column, form, readings[form])[column.codes]

    def read_as_trained(self, column: UnparsedColumn, known: str, declared: str | None) -> np.ndarray:
        """Each row's days, in the form of training unless the file or the user names another."""
        form = declared or known
        if known in DURATIONS:
            form = self._durations or known
        if form == WITH_SECONDS:
            _ask_about_short_durations(column)
        if self._asked and not declared and not np.isnan(_days(column, column.present, self._asked)).all():
            form = self._asked
        days = np.full(len(column.texts), np.nan)
        unread = column.present
        for variant in _variants(form):
            if unread.any():
                days[unread] = self._in_their_century(column, variant, _days(column, unread, variant))[unread]
                unread = unread & np.isnan(days)
        if unread.any():
            days[unread] = self._read_in_another_form(column, unread, form)[unread]
        return days[column.codes]

    def century_of(self, name: str, days: np.ndarray) -> int | None:
        """The first of the hundred years for the two-digit years of new rows.

        Unless the user gave it, training's dates lie in their middle. It is None if those span more.
        """
        if name in self._settled or np.isnan(days).all():
            return self._settled.get(name)
        first, last = _years(np.array([np.nanmin(days), np.nanmax(days)])).tolist()
        spare_years = 99 - (last - first)
        return first - spare_years // 2 if spare_years >= 0 else None

    def _forms_of_durations(self, column: UnparsedColumn) -> list[str]:
        """Times such as 06:00 alone are categories, unless the user says what they are."""
        if not matching(column.texts, SHORT_DURATION).any():
            return [WITH_SECONDS]
        if self._durations:
            return [self._durations]
        if not matching(column.texts, f"^{LIKE_DURATION.pattern}$").any():
            return []
        _ask_about_short_durations(column)
        return [SHORT_DURATIONS["mm:ss"]]

    def _warn_of_unknown_form(self, column: UnparsedColumn) -> None:
        if matching(column.texts.drop_null(), LIKE_ANY_DATE).all() and column.present.any():
            self._warnings.append(
                f"'{column.name}' looks like dates, such as {column.first_text(column.present)!r}, in a form that "
                f"imbal does not know. To read them as dates, give it, as in {option('dates', '%Y-%m-%d %H.%M')}"
            )

    def _read_in_another_form(self, column: UnparsedColumn, unread: np.ndarray, known: str) -> np.ndarray:
        """The days of texts that are not as in training, if they can be read in one way only."""
        expected = "durations" if known in DURATIONS else "dates"
        guessed = [form for form in _guesses(column, unread) if (form in DURATIONS) == (known in DURATIONS)]
        readings = _readings(column, unread, guessed)
        if not readings:
            if known not in DURATIONS:
                _ask_about_serials(column, unread)
            column.ask_about_strays(unread, expected)
            return np.full(len(column.texts), np.nan)
        form = min(readings, key=lambda form: np.isnan(readings[form]).sum())
        failures = unread & np.isnan(readings[form])
        _asks_about_zones(column, failures)
        column.ask_about_strays(failures, expected)

        # The rows that do fit the known form would be read in the wrong order, as they would be on their own.
        if _is_reordered(form, known):
            reordered = Answer("this file's dates are in another order", {"dates": form})
            column.ask(unread, f"does not fit the form {known}", reordered)
        _ask_about_other_forms(column, unread, form, readings)
        if form != ISO:
            self._warnings.append(f"read the dates of '{column.name}' as {form}, since they do not fit {known}")
        return self._in_their_century(column, form, readings[form])

    def _in_their_century(self, column: UnparsedColumn, form: str, days: np.ndarray) -> np.ndarray:
        """The days, with two-digit years placed as in training, or as the column or the user shows."""
        if "%y" not in form:
            return days
        if self._trained:
            century = self._century or self._trained.centuries.get(column.name)
            if century:
                return _moved_into(century, days)

        years = _years(days[~np.isnan(days)])
        # Births of 1920 to 1939 would lie in the future. Beside years of the 1990s, those are plain future dates.
        is_all_new = not self._trained and (years >= 2000).all()
        in_doubt = _years(days) >= (FIRST_FUTURE_YEAR if is_all_new else FIRST_YEAR_IN_DOUBT)
        if not in_doubt.any():
            return days
        if self._century and years.min() < 2000 + self._century % 100 <= years.max() < FIRST_YEAR_IN_DOUBT:
            return days  # the century is meant for another column, as it would tear this one in two
        if self._century:
            self._settled[column.name] = self._century
        days = _moved_into(self._century or _evident_century(column, days, in_doubt), days)
        years = _years(days[~np.isnan(days)])
        self._reading.append(f"the years of '{column.name}' run from {years.min()} to {years.max()}")
        return days


def _days(column: UnparsedColumn, mask: np.ndarray, form: str) -> np.ndarray:
    """The days of these texts, and NaN for the others."""
    days = np.full(len(column.texts), np.nan)
    if mask.any():
        texts = column.texts.filter(mask).to_numpy(zero_copy_only=False)
        days[mask] = as_days(pd.Series(texts, dtype=object), form)
    return days


def _days_with_any_clock(column: UnparsedColumn, mask: np.ndarray, form: str) -> np.ndarray:
    """The days of these texts, whose time of day may be written otherwise than in the form, or be left out."""
    days = _days(column, mask, form)
    variants = [variant for variant in _variants(form)[1:] if ("%y" in variant) == ("%y" in form)]
    while (unread := mask & np.isnan(days)).any():
        fitting = [variant for text in _first_texts(column, unread) for variant in variants if _fits(text, variant)]
        if not fitting:
            break
        days[unread] = _days(column, unread, fitting[0])[unread]
        variants.remove(fitting[0])
    return days


def _first_texts(column: UnparsedColumn, mask: np.ndarray) -> list[str]:
    return column.texts.take(pa.array(np.flatnonzero(mask)[:TEXTS_TO_GUESS_FROM])).to_pylist()


def _guesses(column: UnparsedColumn, mask: np.ndarray) -> list[str]:
    forms = [form for text in _first_texts(column, mask) for form in forms_of(text)]
    return [*forms, DAY_WITHOUT_YEAR] if "%b-%y" in forms else forms


def _readings(column: UnparsedColumn, mask: np.ndarray, forms: list[str]) -> dict[str, np.ndarray]:
    return {form: _days_with_any_clock(column, mask, form) for form in dict.fromkeys(forms)}


def _variants(form: str) -> list[str]:
    """The form, and then those that differ from it only in the clock and in the digits of the year."""
    variants = [form]
    for day in DAY_FORMS:
        if form.startswith(day):
            days = [day] if day.startswith("%Y") else [day.replace("%y", "%Y"), day.replace("%Y", "%y")]
            variants += [day + clock for day in days for clock in TIME_FORMS]
            break
    if "%Y" in form and "%d" in form and "%b" in form.lower():
        variants.append(WORDED)
    return list(dict.fromkeys(variants))


def _is_reordered(form: str, known: str) -> bool:
    """Whether some text could fit both forms, with its numbers in another order."""
    first_three = r"%[dmyY]([-/.])%[dm]\1%[dyY]"
    new = re.match(first_three, form)
    old = re.match(first_three, known)
    if not new or not old or form.startswith("%Y") or known.startswith("%Y"):
        return False
    return new[1] == old[1] and new[0].lower() != old[0].lower()


def _are_dates(column: UnparsedColumn, form: str, failures: np.ndarray, is_guess: bool) -> bool:
    """Whether the texts that do not fit the form are strays among dates."""
    if form in MONTH_FORMS:
        return not failures.any()  # 2011-12 beside 2012-13 is a season
    if is_guess and "%y" in form:
        like_versions = matching(column.texts, UNPADDED_DOTS)
        if like_versions.any() and (failures.any() or form.startswith("%y")):
            return False
        if like_versions.any():
            as_dates = Answer("they are dates", {"dates": form})
            column.ask(like_versions, "could be a date or a version", as_dates, *column.as_categories())
    return 2 * column.count_rows(failures) <= column.count_rows(column.present)


def _ask_about_other_forms(
    column: UnparsedColumn, mask: np.ndarray, form: str, readings: dict[str, np.ndarray]
) -> None:
    """Ask if another form fits all these texts too, and gives other days."""
    chosen = readings[form]
    for other, days in readings.items():
        differs = mask & (days != chosen)
        if np.isnan(days[mask]).any() or not differs.any():
            continue
        # Nearly every 15/03/24 could be year first. Where it is not, its days as years scatter the dates.
        if other.startswith("%y") and np.ptp(days[mask]) > np.ptp(chosen[mask]):
            continue
        doubt = "could end in a year or in a day" if other == DAY_WITHOUT_YEAR else "could be day first, or not"
        forms = (Answer(f"it is {_in_words(differs, readings[each])}", {"dates": each}) for each in (form, other))
        column.ask(differs, doubt, *forms, *column.as_categories())
        return


def _in_words(mask: np.ndarray, days: np.ndarray) -> str:
    """The day of the first of these texts."""
    day = np.datetime64(int(np.floor(days[mask.argmax()])), "D").item()
    return f"{day.day} {day:%B %Y}"


def _ask_about_short_durations(column: UnparsedColumn) -> None:
    is_short = matching(column.texts, SHORT_DURATION)
    if is_short.any():
        minutes = Answer("these are minutes and seconds", {"durations": "mm:ss"})
        hours = Answer("they are hours and minutes", {"durations": "hh:mm"})
        column.ask(is_short, "lacks its hours or its seconds", minutes, hours)


def _asks_about_zones(column: UnparsedColumn, failures: np.ndarray) -> bool:
    """Ask if the texts name a time zone, since a name such as CST stands for several."""
    zoned = failures & matching(column.texts, NAMED_ZONE)
    if zoned.any():
        zone = column.first_text(zoned).split()[-1]
        as_they_are = Answer("the times can be taken as they are", {"dates": f"%Y-%m-%d %H:%M:%S {zone}"})
        column.ask(zoned, "names a time zone", as_they_are, Answer("not", {}, mend="write them in UTC"))
    return bool(zoned.any())


def _ask_about_serials(column: UnparsedColumn, unread: np.ndarray) -> None:
    """Programs count days from 1899, 1904, 1960 or 1970, so a number alone does not say which day it is."""
    is_serial = ~np.isnan(_days(column, unread, SERIAL))
    if is_serial.any():
        serial = Answer("it is a spreadsheet's serial number of a day", {"dates": SERIAL})
        other = Answer("not", {}, mend="save the column as dates")
        column.ask(is_serial, "is a number, where training had dates", serial, other)


def _evident_century(column: UnparsedColumn, days: np.ndarray, in_doubt: np.ndarray) -> int:
    """The first year of a run such as 35 to 99. A run that could lie in either century is asked about."""
    years = np.unique(_years(days[~np.isnan(days)]) % 100)
    breaks = np.diff(years, prepend=years[-1] - 100)
    first = 1900 + int(years[breaks.argmax()])
    last = first + 100 - int(breaks.max())
    if breaks.max() >= CLEAR_BREAK and first < USUAL_CENTURY <= last:
        return first
    earlier = first if first < USUAL_CENTURY else first - 100
    answers = (Answer(f"the earliest year is {year}", {"century": year}) for year in (earlier, earlier + 100))
    column.ask(in_doubt, "could be of this century or of the last", *answers)
    return first
