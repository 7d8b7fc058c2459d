"""A table's encoder: it fills and scales the numbers, one-hot encodes common categories, and adds derived features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from imbal.arrays.matrices import Span, batches, mean_and_spread
from imbal.features.derived import Columns, Derived, used_categories
from imbal.features.rare import common_categories, masked_range, masked_statistic

Impute = Literal["median", "median+flag"]
Scale = Literal["minmax", "standard"]
Table: TypeAlias = np.ndarray | pd.DataFrame
DEFAULT_IMPUTE: Impute = "median+flag"
FEW_CATEGORIES = 8  # up to so many in a column, each has a feature
COMMON_SHARE = 0.1  # of more categories, only one with this share of the rows has
VALUES_AT_ONCE = 1_000_000


class Roles(NamedTuple):
    """What a table's columns are, beyond being numbers or categories."""

    dates: tuple[int, ...] = ()  # the places of the columns that hold days since 1970
    texts: tuple[int, ...] = ()
    codes: tuple[int, ...] = ()  # of whole numbers that name things, as a shop's number does
    rising: tuple[int, ...] = ()  # of the columns with which class 1's score may only rise
    falling: tuple[int, ...] = ()

    @property
    def signs(self) -> dict[int, int]:
        """The direction of each monotone column, as 1 or -1."""
        return dict.fromkeys(self.rising, 1) | dict.fromkeys(self.falling, -1)


NO_ROLES = Roles()


@dataclass(frozen=True)
class TableEncoder:
    """Encodes a float array, or a data frame of float and category columns.

    The output has the numbers first, then a feature per common category, the flags, and the derived features. A
    missing number becomes the training median, or 0 in an empty column. A missing category is the category "".
    """

    medians: np.ndarray
    categories: list[list[str]]  # of each column, those that have a feature
    flagged: list[int]  # the numbers that get a feature which says that they were missing
    offsets: np.ndarray | None = None  # of the numbers, and then of the derived features
    units: np.ndarray | None = None
    bounds: list[list[float]] = field(default_factory=list)  # a date's place among the numbers, and its least and most
    derived: list[Derived] = field(default_factory=list)

    @classmethod
    def fitted(
        cls,
        columns: Columns,
        roles: Roles,
        impute: Impute,
        support: np.ndarray | None,
        weights: np.ndarray | None = None,
        common_share: float = COMMON_SHARE,
    ) -> "TableEncoder":
        """Fit all that needs no label. If the rows' `support` is given, no median or bound is a rare value."""
        medians: list[float] = []
        categories = []
        flagged = []
        bounds = []
        for place, column in enumerate(columns):
            if isinstance(column, pd.Categorical):
                categories.append([] if place in roles.texts else _common(column, support, weights, common_share))
                continue
            if impute == "median+flag" and np.isnan(column).any():
                flagged.append(len(medians))
            if place in roles.dates:  # so that no model follows a trend beyond the days that it has seen
                bounds.append([len(medians), *masked_range(column, support)])
            medians.append(masked_statistic(_median(column, weights), column, support))
        return cls(np.array(medians), categories, flagged, bounds=bounds)

    def scaled(
        self, features: np.ndarray, scale: Scale, support: np.ndarray | None, weights: np.ndarray | None = None
    ) -> "TableEncoder":
        """Give the encoder that scales as these training features ask, and scale them in place."""
        numbers = features.take(self.scaled_features, axis=1)
        if not numbers.size:
            return self
        if scale == "standard":
            offsets, units = mean_and_spread(numbers, weights)
        else:
            offsets = np.array([masked_statistic(column.min(), column, support) for column in numbers.T])
            most = np.array([masked_statistic(column.max(), column, support) for column in numbers.T])
            units = np.where(most > offsets, most - offsets, 1)
        features[:, self.scaled_features] = (numbers - offsets) / units
        return replace(self, offsets=offsets, units=units)

    @cached_property
    def plain_width(self) -> int:
        """The number of features before the derived ones."""
        return len(self.medians) + sum(map(len, self.categories)) + len(self.flagged)

    @cached_property
    def width(self) -> int:
        """The number of features in the output."""
        return self.plain_width + sum(part.width for part in self.derived)

    def transform(self, X: Table | Columns, known: Sequence[np.ndarray | None] = ()) -> np.ndarray:
        """Encode rows. `known` has the features of derived parts that need not be computed, as for training rows."""
        only_fills_gaps = self.offsets is None and not self.bounds
        if only_fills_gaps and isinstance(X, np.ndarray) and self.width == X.shape[1] and not np.isnan(X).any():
            return np.ascontiguousarray(X)
        columns = columns_of(X)
        features = np.empty((len(columns[0]), self.width))
        for rows in batches(len(features), VALUES_AT_ONCE // max(1, self.width)):
            is_whole = rows == slice(0, len(features))  # slicing would be much of the time that a single row takes
            block = columns if is_whole else [column[rows] for column in columns]
            blocks = list(self._plain_blocks(block))
            for part, given in zip(self.derived, known or [None] * len(self.derived), strict=True):
                blocks.append(part.features(block) if given is None else given[rows])
            # Written block by block, each row would be fetched from memory as often as there are blocks.
            features[rows] = np.concatenate([block.T for block in blocks], out=np.empty(features[rows].shape[::-1])).T
        if self.offsets is not None:
            features[:, self.scaled_features] = (features[:, self.scaled_features] - self.offsets) / self.units
        return features

    def _plain_blocks(self, columns: Columns) -> Iterator[np.ndarray]:
        of_numbers = [column for column in columns if not isinstance(column, pd.Categorical)]
        of_categories = [column for column in columns if isinstance(column, pd.Categorical)]
        numbers = np.array(of_numbers).T if of_numbers else np.empty((len(columns[0]), 0))
        is_gap = np.isnan(numbers)
        yield np.where(is_gap, self.medians, numbers.clip(*self._least_and_most) if self.bounds else numbers)
        for column, known in zip(of_categories, self.categories, strict=True):
            yield _one_hot(column, known)
        yield is_gap[:, self.flagged]

    @cached_property
    def _least_and_most(self) -> np.ndarray:
        ends = np.array([[-np.inf], [np.inf]]).repeat(len(self.medians), axis=1)
        for number, least, most in self.bounds:
            ends[:, int(number)] = least, most
        return ends

    @cached_property
    def scaled_features(self) -> np.ndarray:
        return np.r_[: len(self.medians), self.plain_width : self.width]

    @property
    def features_of_derived(self) -> list[tuple[Derived, range]]:
        """Each derived part, with the numbers of its features."""
        bounds = accumulate((part.width for part in self.derived), initial=self.plain_width)
        return [(part, range(*ends)) for part, ends in zip(self.derived, pairwise(bounds), strict=True)]

    @property
    def scaling(self) -> tuple[np.ndarray, np.ndarray]:
        """The offset and the unit of every feature, scaled or not."""
        offsets = np.zeros(self.width)
        units = np.ones(self.width)
        if self.offsets is not None:
            offsets[self.scaled_features] = self.offsets
            units[self.scaled_features] = self.units
        return offsets, units

    def features_of_columns(self, columns: Columns) -> list[list[int]]:
        """Give the features that each column has a part in, in their order."""
        is_category = np.array([isinstance(column, pd.Categorical) for column in columns])
        of_numbers = np.flatnonzero(~is_category)
        of_categories = np.flatnonzero(is_category).repeat([len(known) for known in self.categories])
        sources = [[place] for place in (*of_numbers, *of_categories, *of_numbers[self.flagged])]
        sources += [part.sources for part in self.derived for _ in range(part.width)]
        found: list[list[int]] = [[] for _ in columns]
        for feature, places in enumerate(sources):
            for place in places:
                found[place].append(feature)
        return found

    def monotone_signs(self, columns: Columns, signs: Mapping[int, int]) -> np.ndarray:
        """Give each feature the sign that makes a score monotone in the columns that have `signs`.

        Filling, clipping and scaling keep the numbers' order. A gap is in no order with them, so its flag is free.
        """
        of_numbers = [place for place, column in enumerate(columns) if not isinstance(column, pd.Categorical)]
        of_features = [signs.get(place, 0) for place in of_numbers]
        of_features += [0] * (self.plain_width - len(of_numbers))
        for part in self.derived:
            sign = part.monotone_sign(signs)
            assert sign is not None
            of_features += [sign] * part.width
        return np.array(of_features, np.int8)

    def spans(self, X: Table, names: Sequence[str]) -> tuple[Span, ...]:
        """Say where each of the table's columns is in the output. A flag counts as a column of categories."""
        is_category = [False] * len(names) if isinstance(X, np.ndarray) else list(X.dtypes == "category")
        of_numbers = [name for name, has_categories in zip(names, is_category, strict=True) if not has_categories]
        of_categories = [name for name, has_categories in zip(names, is_category, strict=True) if has_categories]
        spans: list[Span] = []

        def add(name: str, width: int, is_category: bool = False, **rest: Any) -> None:
            start = spans[-1].features.stop if spans else 0
            spans.append(Span(name, range(start, start + width), is_category, **rest))

        for name in of_numbers:
            add(name, 1)
        for name, known in zip(of_categories, self.categories, strict=True):
            add(name, len(known), is_category=True)
        for number in self.flagged:
            add(f"{of_numbers[number]} is missing", 1, is_category=True, is_flag=True, flagged=number)
        for part in self.derived:
            for _ in range(part.width):
                add(
                    f"from {', '.join(names[place] for place in part.sources)}",
                    1,
                    is_derived=True,
                    has_curve=part.has_curve,
                    is_target_encoding=part.is_target_encoding,
                )
        return tuple(spans)


def columns_of(X: Table | Columns) -> Columns:
    """Take a table apart, into arrays of floats and of categories."""
    if isinstance(X, list):
        return X
    if isinstance(X, np.ndarray):
        return list(X.T)
    arrays = (column.array for _, column in X.items())
    return [array if isinstance(array, pd.Categorical) else np.asarray(array, np.float64) for array in arrays]


def _median(column: np.ndarray, weights: np.ndarray | None) -> float:
    is_present = ~np.isnan(column)
    present = column[is_present]
    if not len(present):
        return 0.0
    if weights is not None:
        return float(np.quantile(present, 0.5, weights=weights[is_present], method="inverted_cdf"))
    lower = (len(present) - 1) // 2
    upper = len(present) // 2
    present.partition([lower, upper])
    return float(present[lower] / 2 + present[upper] / 2)  # their sum could overflow


def _common(column: pd.Categorical, support: np.ndarray | None, weights: np.ndarray | None, share: float) -> list[str]:
    is_kept = common_categories(column, support)
    if is_kept.sum() > FEW_CATEGORIES:
        totals = np.bincount(column.codes + np.intp(1), weights, len(column.categories) + 1)
        is_kept &= totals[1:] >= share * totals.sum()
    return sorted(column.categories[is_kept])


def _one_hot(column: pd.Categorical, known: list[str]) -> np.ndarray:
    if not known:
        return np.empty((len(column), 0))
    place_of = {category: place for place, category in enumerate(known)}
    categories, codes = used_categories(column)
    places = [place_of.get(category, -1) for category in categories]
    places.append(-1)  # for the code -1, of a row that has no category
    return (np.array(places)[codes] == np.arange(len(known))[:, None]).T
