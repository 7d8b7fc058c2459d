"""Dates: where they fall in the day, the week and the year, and the time between two of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Literal

import numpy as np

from imbal.features.derived import Columns, Derived
from imbal.features.rare import masked_range

CalendarUnit = Literal["hour", "weekday", "day of the month", "month"]
DAYS_PER_CYCLE: dict[CalendarUnit, float] = {"hour": 1, "weekday": 7, "day of the month": 30.44, "month": 365.2425}
LEAST_TURNS = 1.5  # of a cycle in training. With fewer, it cannot be told from a trend
MOST_DATES_PAIRED = 5  # with each other. Of more, each is paired with the next in time
FARTHEST_DAY = 1e7


def calendar_values(days: np.ndarray, unit: CalendarUnit) -> np.ndarray:
    """Give each date's hour, weekday, day of the month or month, from 0. A gap stays one."""
    if unit == "hour":
        return np.floor(days % 1 * 24 + 1e-6) % 24
    if unit == "weekday":
        return (np.floor(days) + 3) % 7  # the first day of 1970 was a Thursday
    dates = np.floor(np.nan_to_num(days).clip(-FARTHEST_DAY, FARTHEST_DAY)).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    values = months.astype(int) % 12 if unit == "month" else (dates - months).astype(int)
    return np.where(np.isnan(days), np.nan, values)


def units_covered(days: np.ndarray) -> list[CalendarUnit]:
    """Give the units in which the dates differ, and whose cycle they go through often enough."""
    present = days[~np.isnan(days)]
    if not len(present):
        return []
    first, last = np.quantile(present, (0.01, 0.99))
    covered = [unit for unit, length in DAYS_PER_CYCLE.items() if last - first >= LEAST_TURNS * length]
    return [unit for unit in covered if np.ptp(calendar_values(present, unit)) > 0]


@dataclass(frozen=True)
class Cycle(Derived):
    """A date as a point on a circle, so that midnight is next to 23:59. A gap is the circle's centre."""

    column: int
    days: float  # of one turn
    width = 2
    has_curve = False  # a date's curves are by its hour, weekday and month

    @property
    def sources(self) -> list[int]:
        return [self.column]

    def features(self, columns: Columns) -> np.ndarray:
        angles = 2 * np.pi * (np.asarray(columns[self.column]) % self.days) / self.days
        return np.nan_to_num(np.column_stack([np.sin(angles), np.cos(angles)]))


@dataclass(frozen=True)
class TimeBetween(Derived):
    """The days from one date to another, held within the range of training."""

    start: int
    end: int
    least: float
    most: float
    usual: float  # stands in if either date is missing
    width = 1
    has_curve = False

    @property
    def sources(self) -> list[int]:
        return [self.start, self.end]

    def features(self, columns: Columns) -> np.ndarray:
        days = np.asarray(columns[self.end]) - np.asarray(columns[self.start])
        return np.where(np.isnan(days), self.usual, days.clip(self.least, self.most))[:, None]

    def monotone_sign(self, signs: Mapping[int, int]) -> int | None:
        """The time rises with its end, and falls with its start. So it cannot serve two dates of one direction."""
        by_end = signs.get(self.end, 0)
        by_start = -signs.get(self.start, 0)
        return None if by_end * by_start < 0 else by_end or by_start


def date_features(columns: Columns, dates: Sequence[int], support: np.ndarray | None) -> Iterator[Derived]:
    """Give the cycles of the columns at these places, and the times between them."""
    days_of = {place: np.asarray(columns[place]) for place in dates if not np.isnan(columns[place]).all()}
    for place, days in days_of.items():
        for unit in units_covered(days):
            if unit != "day of the month":  # its effects, such as a pay day's, are no waves
                yield Cycle(place, DAYS_PER_CYCLE[unit])

    in_order = sorted(days_of, key=lambda place: np.nanmean(days_of[place]))
    pairs = combinations(in_order, 2) if len(in_order) <= MOST_DATES_PAIRED else pairwise(in_order)
    for start, end in pairs:
        days = days_of[end] - days_of[start]
        least, most = masked_range(days, support)
        if least < most:
            usual = float(f"{np.nanmean(days.clip(least, most)):.2g}")
            yield TimeBetween(start, end, least, most, usual)
