"""Dates as days since 1970, and durations and times of day as days."""

import re
import warnings
from contextlib import suppress
from datetime import datetime

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from imbal.errors import InputError

ISO = "ISO8601"
MONTH = "%Y-%m"
DURATION = "durations"
CLOCK = re.compile(r"(-?\d+ days?,? \+?)?-?\d+:\d\d:\d\d(\.\d+)?$")  # as Python and pandas write them
NUMBER_FORM = re.compile(r"(%[YymdjHMS])+\.?(%[YymdjHMS])+")
ISO_START = re.compile(r"\d{4}-\d\d-\d\d")
ONLY_MONTH = re.compile(r"(19|20)\d\d-(0[1-9]|1[0-2])$")
WHOLE_DATE = re.compile(r"\d+[-/.年]\d+[-/.月]\d+|\d\d?[-/ ]?[A-Za-z]{3,9}\.?[-/, ]*\d\d|[A-Za-z]{3,9}\.? \d+,? \d")
# pandas guesses no two-digit years, and not every clock.
DAYS = [
    *(mark.join([*order, year]) for mark in "/-." for year in ("%Y", "%y") for order in (("%d", "%m"), ("%m", "%d"))),
    *("%y-%m-%d", "%y/%m/%d", "%y.%m.%d", "%Y/%m/%d", "%d-%b-%y", "%d %b %y", "%d%b%Y", "%Y年%m月%d日"),
]
CLOCKS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]


def forms_of(text: str) -> list[str]:
    """The formats that this text could be a date in."""
    if ISO_START.match(text):
        return [ISO]
    if ONLY_MONTH.match(text):
        return [MONTH]
    if CLOCK.match(text):
        return [DURATION]
    if not WHOLE_DATE.match(text):
        return []
    return [day + clock for day in DAYS for clock in CLOCKS if _fits(text, day + clock)] or _guesses(text)


def _fits(text: str, form: str) -> bool:
    with suppress(ValueError):
        return bool(datetime.strptime(text, form))
    return False


def _guesses(text: str) -> list[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns whenever it finds the other order
        guesses = {guess_datetime_format(text, dayfirst=day_first) for day_first in (False, True)}
    return sorted(form for form in guesses if form and not re.match("%Y.%d", form))


def number_width(form: str | None) -> int:
    """The length of a date in a form that looks like a number, as %Y%m%d does. 0 for other forms."""
    return len(datetime(2000, 1, 1).strftime(form)) if form and NUMBER_FORM.fullmatch(form) else 0


def as_days(texts: pd.Series, form: str) -> np.ndarray:
    """NaN wherever a text is not in this form."""
    if form == DURATION:
        with_seconds = texts.str.replace(r"^(\d+:\d\d)$", r"\1:00", regex=True)
        has_unit = texts.str.contains(":|day", na=False)  # pandas takes a bare number for nanoseconds
        return pd.to_timedelta(with_seconds.where(has_unit), errors="coerce").to_numpy() / np.timedelta64(1, "D")
    if width := number_width(form):  # pandas would guess at 2024111. After a gap, it writes 20240111.0
        texts = texts.str.extract(rf"^(.{{{width}}})(?:\.0)?$", expand=False)
    try:
        moments = pd.to_datetime(texts, format=form, errors="coerce", utc=True)
    except (ValueError, re.error) as error:  # the latter for a field that is there twice
        raise InputError(f"dates must be a format such as '%d/%m/%Y', which {form!r} is not: {error}") from None
    # Not in nanoseconds, which do not reach 9999-12-31.
    return (moments.dt.tz_localize(None).to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
