"""Dates as days since 1970."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

ISO = "ISO8601"
WHOLE_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d[-/ ][A-Za-z]{3,9}\.?[-/, ]+\d|[A-Za-z]{3,9}\.? \d+,? \d")
TWO_DIGIT_YEAR = re.compile(r"\d\d?([-/.])\d\d?\1\d\d$")


def forms_of(text: str) -> list[str]:
    """The formats that this text could be a date in."""
    if not WHOLE_DATE.match(text):
        return []
    if re.match(r"\d{4}-\d\d-\d\d", text):
        return [ISO]
    if short := TWO_DIGIT_YEAR.match(text):
        return [short[1].join(order) for order in (("%d", "%m", "%y"), ("%m", "%d", "%y"))]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns whenever it finds the other order
        guesses = {guess_datetime_format(text, dayfirst=day_first) for day_first in (False, True)}
    return sorted(form for form in guesses if form and not re.match("%Y.%d", form))


def as_days(texts: pd.Series, form: str | None = None) -> np.ndarray:
    """NaN wherever a text is not in this form."""
    moments = pd.to_datetime(texts, format=form, errors="coerce", utc=True)
    return ((moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
