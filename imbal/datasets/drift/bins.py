"""The bins in which new rows are counted, each with the share of the rows that it had in training.

Numbers, categories, texts and predictions all become bins, so that one test serves them all.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from imbal.datasets.drift.profile import MOST_CATEGORIES, Categories, Numbers, Profile
from imbal.datasets.schema import CATEGORY, DURATION, EMPTY, NUMBER
from imbal.features.rare import FEWEST_ROWS

SHARE_FOR_OWN_BIN = 0.05  # of a single number
SINGLE_PRECISION = float(np.finfo(np.float32).eps)
STANDARD_ERRORS_OF_SELECTION = 3  # by which a category's count may have passed the count that a profile asks for
FEW_UNITS = 3  # a category that only so few groups have may be as common as those that none had


@dataclass(frozen=True)
class Bins:
    """Bins for values that are numbered from 0 already, as predicted classes are.

    Where training does not settle a bin's share, `least` and `most` differ, and any share between them is usual.
    """

    descriptions: list[str]  # each follows the column's name, as "is empty" does
    least: np.ndarray
    most: np.ndarray
    design_effect: float = 1  # how many rows tell as much as one independent row

    def count(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(values, minlength=len(self.least))

    @cached_property
    def spans(self) -> np.ndarray:
        """The runs of bins whose shares are tested, as rows of start and stop. Here, each bin by itself."""
        starts = np.arange(len(self.least))
        return np.column_stack([starts, starts + 1])

    def describe(self, start: int, stop: int) -> str:
        return self.descriptions[start]


@dataclass(frozen=True)
class GapBins(Bins):
    """For dates, which move on by themselves, and texts, which never repeat. Only their gaps can be compared."""

    @classmethod
    def of(cls, known: Numbers | Categories) -> "GapBins":
        shares = np.array([known.empty, 1 - known.empty])
        return cls(["is empty", "is filled in"], shares, shares, known.design_effect)

    def count(self, values: np.ndarray | pd.Categorical) -> np.ndarray:
        is_gap = values == "" if isinstance(values, pd.Categorical) else np.isnan(values)
        gaps = np.count_nonzero(is_gap)
        return np.array([gaps, len(values) - gaps])


@dataclass(frozen=True)
class NumberBins(Bins):
    """A bin for the gaps, one for the zeros, and then the other numbers between the training quantiles."""

    upper_edges: np.ndarray = field(default_factory=lambda: np.zeros(0))
    FIRST_RANGE = 2

    @classmethod
    def of(cls, known: Numbers, training_rows: int) -> "NumberBins":
        edges: list[float] = []
        shares_up_to = []
        descriptions = ["is empty", "is 0"]
        quantiles, places = np.unique(known.quantiles, return_index=True)
        for quantile, place in zip(quantiles.tolist(), places, strict=True):
            below = known.shares[place]
            up_to = 1 - known.shares[len(known.quantiles) + place]
            # A value that was saved in single precision must still count as equal.
            slack = 0 if quantile % 1 == 0 else SINGLE_PRECISION * abs(quantile)
            if up_to - below >= SHARE_FOR_OWN_BIN or not edges:
                edges.append(math.nextafter(quantile - slack, -math.inf))
                shares_up_to.append(below)
            edges.append(quantile + slack)
            shares_up_to.append(up_to)
        nonzero = min(known.count / training_rows, 1 - known.empty)
        ranges = nonzero * np.diff([0, *shares_up_to, 1])
        shares = np.array([known.empty, 1 - known.empty - nonzero, *ranges]).round(12).clip(0)
        return cls(descriptions, shares, shares, known.design_effect, np.maximum.accumulate(edges))

    def count(self, values: np.ndarray) -> np.ndarray:
        # To sort the values and look up the edges is several times quicker than to look up each value.
        ordered = np.sort(values)
        ends = ordered.searchsorted(self._ends, "right")
        below_zero, up_to_zero = ends[:2]
        ends[:2] = 0
        counts = ends.copy()
        counts[1:] -= ends[:-1]
        counts[0] = len(values) - ends[-1]
        counts[1] = up_to_zero - below_zero
        counts[self._range_of_zero] -= counts[1]
        return counts

    @cached_property
    def _ends(self) -> np.ndarray:
        """The number before 0, 0 itself, and the last number of each range. Gaps are sorted after them all."""
        return np.array([math.nextafter(0, -1), 0, *self.upper_edges, np.inf])

    @cached_property
    def _range_of_zero(self) -> int:
        return self.FIRST_RANGE + int(self.upper_edges.searchsorted(0))

    @cached_property
    def spans(self) -> np.ndarray:
        """Each bin, and the numbers on either side of each edge, where a shift adds up."""
        size = len(self.least)
        singles = [(start, start + 1) for start in range(size)]
        lower = [(self.FIRST_RANGE, stop) for stop in range(self.FIRST_RANGE + 2, size)]
        upper = [(start, size) for start in range(self.FIRST_RANGE + 1, size - 1)]
        return np.array([*singles, *lower, *upper])

    def describe(self, start: int, stop: int) -> str:
        if start < self.FIRST_RANGE:
            return self.descriptions[start]
        edges = ["", *(_written(edge) for edge in self.upper_edges), ""]
        low = edges[start - self.FIRST_RANGE]
        high = edges[stop - self.FIRST_RANGE]
        if low and high:
            return f"is {low}" if low == high else f"is between {low} and {high}"
        if low or high:
            return f"is above about {low}" if low else f"is below about {high}"
        return "is a number other than 0"


def _written(number: float) -> str:
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"


@dataclass(frozen=True)
class CategoryBins(Bins):
    """A bin for the gaps, one for the categories that the profile lacks, and then one for each that it has."""

    bin_of: dict[str, int] = field(default_factory=dict)
    UNKNOWN = 1

    @classmethod
    def of(cls, known: Categories, training_rows: int) -> "CategoryBins":
        # A category that barely got into the profile may have done so by chance. New rows would then have less of it,
        # and more of those that barely stayed out.
        shares = np.array(list(known.shares.values()))
        counts = shares * training_rows
        needed = counts.min() if len(counts) == MOST_CATEGORIES else FEWEST_ROWS
        margin = STANDARD_ERRORS_OF_SELECTION * math.sqrt(needed * known.design_effect)
        is_borderline = counts < (needed + margin if known.others else 0) + FEW_UNITS * known.design_effect
        borderline_share = shares[is_borderline].sum()
        least = np.array([known.empty, max(0, known.others - borderline_share), *np.where(is_borderline, 0, shares)])
        most = np.array([known.empty, known.others + borderline_share, *shares])
        return cls._named(list(known.shares), least, most, known.design_effect)

    @classmethod
    def of_names(cls, names: Sequence[str]) -> "CategoryBins":
        """For a column of which it is only known that it had these categories and no other."""
        names = [name for name in names if name]
        most = np.ones(len(names) + 2)
        most[cls.UNKNOWN] = 0
        return cls._named(names, np.zeros(len(most)), most, 1)

    @classmethod
    def _named(cls, names: list[str], least: np.ndarray, most: np.ndarray, design_effect: float) -> "CategoryBins":
        unknown = f"has a value that training {'seldom or never' if most[cls.UNKNOWN] else 'never'} saw"
        descriptions = ["is empty", unknown, *(f"is '{name}'" for name in names)]
        return cls(descriptions, least, most, design_effect, {"": 0} | {name: 2 + n for n, name in enumerate(names)})

    def count(self, values: pd.Categorical) -> np.ndarray:
        return super().count(self._bins_of(values)[values.codes])

    def commonest_unknown(self, values: pd.Categorical) -> str:
        counts = np.bincount(values.codes + np.intp(1), minlength=len(values.categories) + 1)[1:]
        return str(values.categories[np.argmax(counts * (self._bins_of(values) == self.UNKNOWN))])

    def _bins_of(self, values: pd.Categorical) -> np.ndarray:
        return np.array([self.bin_of.get(name, self.UNKNOWN) for name in values.categories.tolist()])


def column_bins(profile: Profile, kinds: Mapping[str, str]) -> list[Bins | None]:
    """Give the bins of each column of a table, or None for a column that was empty, which is not read."""
    found: list[Bins | None] = []
    for known, kind in zip(profile.columns, kinds.values(), strict=True):
        if kind == EMPTY:
            found.append(None)
        elif isinstance(known, Categories) and kind == CATEGORY:
            found.append(CategoryBins.of(known, profile.rows_profiled))
        elif isinstance(known, Numbers) and kind in (NUMBER, DURATION):
            found.append(NumberBins.of(known, profile.rows_profiled))
        else:
            found.append(GapBins.of(known))
    return found


def featureless_bins(profile: Profile, features: str) -> Bins:
    """For texts and sparse rows, numbered by whether they have no known feature."""
    descriptions = [f"has a known {features}", f"has no known {features}"]
    return Bins(descriptions, np.array([1 - profile.featureless, 0]), np.array([1, profile.featureless]))


def prediction_bins(profile: Profile, classes: Sequence[str]) -> Bins:
    design_effect = max((known.design_effect for known in profile.columns), default=1)
    descriptions = [f"is '{name}'" for name in classes]
    return Bins(descriptions, np.array(profile.least_rates), np.array(profile.most_rates), design_effect)
