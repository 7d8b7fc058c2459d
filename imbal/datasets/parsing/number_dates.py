"""Moments that are written as one whole number: 20240131, 202401, 2024, or a Unix time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.datasets.parsing.dates import days_since_1970

FIRST_YEAR = 1900
LAST_YEAR = 2100
CALENDAR_FORMS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}  # by digits
UNIX_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
UNIX_SECONDS = (3e8, 4e9)  # from 1979 to 2096. Smaller numbers are more likely counts
SECONDS_PER_DAY = 86_400


class NumberDates(NamedTuple):
    form: str
    days: np.ndarray  # since 1970


def as_dates(values: np.ndarray) -> NumberDates | None:
    """The numbers as moments, if every one of them is a valid moment in one form. Gaps stay gaps."""
    codes, distinct = pd.factorize(values)
    if not len(distinct) or distinct.min() < FIRST_YEAR:
        return None
    digits = len(f"{distinct.min():.0f}")
    years = distinct // 10.0 ** (digits - 4)
    if digits in CALENDAR_FORMS and years.min() >= FIRST_YEAR and years.max() <= LAST_YEAR and not (distinct % 1).any():
        moments = pd.to_datetime(distinct.astype(np.int64).astype(str), format=CALENDAR_FORMS[digits], errors="coerce")
        if moments.notna().all():
            return NumberDates(CALENDAR_FORMS[digits], np.append(days_since_1970(moments.to_numpy()), np.nan)[codes])
    for unit, per_second in UNIX_UNITS.items():
        if UNIX_SECONDS[0] <= distinct.min() / per_second and distinct.max() / per_second <= UNIX_SECONDS[1]:
            return NumberDates(f"Unix {unit}", values / (per_second * SECONDS_PER_DAY))
    return None
