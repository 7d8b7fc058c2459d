"""A small summary of the training rows, with no rare value in it, and the signs that new rows differ.

A sign must be both large and beyond chance, so that a fresh sample of the same data gives none.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtrc

from imbal.datasets.layout import EMPTY, NUMBER, Layout
from imbal.errors import counted, listing
from imbal.features import Rows, take_rows
from imbal.features.rare import NEIGHBOURS, blurred, row_worth, without_rare_values
from imbal.features.tabular import Table, columns_of
from imbal.scores import Scores

CHANCE = 1e-4
LEVELS = (0.001, 0.05, 0.25, 0.5, 0.75, 0.95, 0.999)
TYPICAL_LEVELS = (1 / 6, 1 / 2, 5 / 6)
LEAST_SHIFT = 0.3  # in the share of values below a quantile
LEAST_RISE_OF_GAPS = 0.2
LEAST_RISE_OF_NEW_CATEGORIES = 0.1
LEAST_SHARE_OF_STRAYS = 0.01
MOST_CATEGORIES = 200
MOST_ROWS = 200_000


@dataclass(frozen=True)
class Numbers:
    """The profile of a column of numbers. Its quantiles leave out the zeros, which are the same in every unit."""

    empty: float  # a share of the rows
    typical: list[float]
    count: int  # of the values that are neither missing nor 0
    quantiles: list[float]
    shares: list[float]  # of the values below each quantile, and then of those above each

    @classmethod
    def of(cls, values: np.ndarray, worth: np.ndarray) -> "Numbers":
        is_present = ~np.isnan(values)
        is_sized = is_present & (values != 0)
        sized = values[is_sized]
        quantiles = _blurred_quantiles(sized, LEVELS, worth[is_sized])
        return cls(
            empty=float(1 - is_present.mean()),
            typical=_blurred_quantiles(values[is_present], TYPICAL_LEVELS, worth[is_present]),
            count=len(sized),
            quantiles=quantiles,
            shares=_shares_beyond(sized, quantiles).tolist() if len(sized) else [],
        )

    def drift(self, name: str, values: np.ndarray, training_rows: int, is_date: bool) -> Iterator[str]:
        gaps = np.isnan(values)
        yield from _newly_empty(f"'{name}'", int(gaps.sum()), len(values), self.empty, training_rows)
        sized = values[~gaps & (values != 0)]
        if is_date or not self.count or len(sized) < 2:
            return
        if self._has_moved(sized) or self._has_strays(sized):
            low, high = np.quantile(sized, (0.05, 0.95), method="nearest")
            yield (
                f"'{name}' may have changed its unit or range: it runs from {sized.min():.4g} to {sized.max():.4g}, "
                f"mostly {low:.4g} to {high:.4g}. In training it was mostly {self.quantiles[1]:.4g} to "
                f"{self.quantiles[-2]:.4g}"
            )

    def _has_moved(self, sized: np.ndarray) -> bool:
        """Whether many values have crossed a quantile. Chance is bounded as by Dvoretzky, Kiefer and Wolfowitz."""
        by_chance = math.sqrt(math.log(2 / CHANCE) / 2 * (1 / len(sized) + 1 / self.count))
        shift = np.abs(_shares_beyond(sized, self.quantiles) - self.shares).max()
        return shift > max(LEAST_SHIFT, by_chance)

    def _has_strays(self, sized: np.ndarray) -> bool:
        """Whether values are further from the training range than it is wide, or a hundred times too small."""
        low = self.quantiles[0]
        high = self.quantiles[-1]
        width = high - low
        is_far = (sized < low - width) | (sized > high + width)
        is_tiny = (sized > 0) & (sized < low / 100)
        strays = int((is_far | is_tiny).sum())
        usual_share = LEVELS[0] + NEIGHBOURS / self.count  # so many may have been beyond the blurred ends
        return strays >= LEAST_SHARE_OF_STRAYS * len(sized) and _is_beyond_chance(strays, len(sized), usual_share)


@dataclass(frozen=True)
class Categories:
    """The profile of a column of categories, as shares of the rows."""

    empty: float
    shares: dict[str, float]  # commonest first
    others: float

    @classmethod
    def of(cls, values: pd.Categorical) -> "Categories":
        shares = values.value_counts().sort_values(ascending=False, kind="stable") / len(values)
        empty = float(shares.get("", 0))
        known = shares.drop("", errors="ignore")[:MOST_CATEGORIES]
        others = max(0.0, round(float(1 - empty - known.sum()), 12))  # exactly 0 if all are known
        return cls(empty, {str(name): float(share) for name, share in known.items()}, others)

    def drift(self, name: str, values: pd.Categorical, training_rows: int) -> Iterator[str]:
        rows = len(values)
        counts = dict(zip(values.categories.tolist(), np.bincount(values.codes).tolist(), strict=False))
        gaps = counts.pop("", 0)
        yield from _newly_empty(f"'{name}'", gaps, rows, self.empty, training_rows)
        new = {category: count for category, count in counts.items() if count and category not in self.shares}
        count = sum(new.values())
        if self._are_too_many_new(count, rows, training_rows):
            how_often = "seldom or never" if self.others else "never"
            known = f". Training had {listing(map(repr, sorted(self.shares)))}" if self.shares else ""
            yield (
                f"in {count:,} of {counted(rows, 'row')}, '{name}' has a value that training {how_often} saw, "
                f"such as '{max(new, key=new.__getitem__)}'{known}"
            )

    def _are_too_many_new(self, count: int, rows: int, training_rows: int) -> bool:
        if self.others == 0 and 2 * count >= rows:
            return True
        is_large = count / rows - self.others >= LEAST_RISE_OF_NEW_CATEGORIES
        return is_large and _is_beyond_chance(count, rows, _smoothed(self.others, training_rows))


@dataclass(frozen=True)
class Profile:
    rows: int
    columns: list[Numbers | Categories]  # of a table
    featureless: float  # of texts and sparse rows: the share that have no known word or feature
    least_rates: list[float]  # at which each class is predicted, from training rows and held-out ones
    most_rates: list[float]

    def drift(
        self, layout: Layout, X: Rows, is_featureless: np.ndarray, scores: Scores, classes: Sequence[str]
    ) -> list[str]:
        """Give a warning for each way in which the rows, or their predictions, differ from those of training."""
        found = list(self._drift_of_columns(layout, X)) if self.columns else []
        what = f"'{layout.text}', but for unknown words," if layout.text else "the list of known features"
        found += _newly_empty(what, int(is_featureless.sum()), len(scores.values), self.featureless, self.rows)
        found += self._drift_of_rates(scores, classes)
        return found

    def _drift_of_columns(self, layout: Layout, X: Table) -> Iterator[str]:
        kinds = layout.features or {str(place + 1): NUMBER for place in range(len(self.columns))}
        for (name, kind), known, values in zip(kinds.items(), self.columns, columns_of(X), strict=True):
            if isinstance(known, Categories):
                yield from known.drift(name, values, self.rows)
            elif kind != EMPTY:
                yield from known.drift(name, values, self.rows, is_date=kind != NUMBER)

    def _drift_of_rates(self, scores: Scores, classes: Sequence[str]) -> Iterator[str]:
        """Warn of each class whose odds of being predicted have halved or doubled."""
        rows = len(scores.values)
        counts = np.bincount(scores.predicted, minlength=len(classes)).tolist()
        watched = [1] if len(classes) == 2 else range(len(classes))
        for number in watched:
            count = counts[number]
            least = self.least_rates[number]
            most = self.most_rates[number]
            has_risen = count / rows > 2 * most / (1 + most) and _is_beyond_chance(count, rows, most)
            has_fallen = count / rows < least / (2 - least) and _is_beyond_chance(rows - count, rows, 1 - least)
            if has_risen or has_fallen:
                yield (
                    f"{count:,} of {counted(rows, 'row')} ({count / rows:.1%}) are flagged as '{classes[number]}', "
                    f"where {least:.1%} to {most:.1%} is usual for this model"
                )


def column_profiles(X: Table) -> list[Numbers | Categories]:
    """Profile each column of the training rows. Those of a large table are taken at even steps."""
    step = math.ceil(X.shape[0] / MOST_ROWS)
    sample = take_rows(X, slice(None, None, step))
    worth = row_worth(sample)
    columns = columns_of(without_rare_values(sample, worth))
    return [
        Categories.of(column) if isinstance(column, pd.Categorical) else Numbers.of(column, worth) for column in columns
    ]


def has_no_features(X: sparse.csr_matrix) -> np.ndarray:
    return np.diff(X.indptr) == 0


def usual_rates(samples: Sequence[np.ndarray], n_classes: int) -> tuple[list[float], list[float]]:
    """Give each class's least and most rate in samples of predicted classes, widened by two standard errors."""
    counts = np.array([np.bincount(sample, minlength=n_classes) for sample in samples])
    rows = counts.sum(axis=1, keepdims=True)
    errors = 2 * np.sqrt((counts + 1) * (1 - counts / (rows + 1)))
    least = ((counts - errors) / rows).min(axis=0)
    most = ((counts + errors) / rows).max(axis=0)
    return least.clip(0, 1).tolist(), most.clip(0, 1).tolist()


def _blurred_quantiles(values: np.ndarray, levels: Sequence[float], worth: np.ndarray) -> list[float]:
    if not len(values):
        return []
    exact = np.quantile(values, levels, method="nearest").tolist()
    return sorted(blurred(quantile, values, worth) for quantile in exact)


def _shares_beyond(values: np.ndarray, quantiles: list[float]) -> np.ndarray:
    ordered = np.sort(values)
    below = ordered.searchsorted(quantiles, "left")
    above = len(values) - ordered.searchsorted(quantiles, "right")
    return np.append(below, above) / len(values)


def _newly_empty(what: str, empty: int, rows: int, share_before: float, training_rows: int) -> Iterator[str]:
    is_large = empty / rows - share_before >= min(LEAST_RISE_OF_GAPS, (1 - share_before) / 2)
    if is_large and _is_beyond_chance(empty, rows, _smoothed(share_before, training_rows)):
        yield f"{what} is empty in {empty:,} of {counted(rows, 'row')}, against {share_before:.0%} in training"


def _is_beyond_chance(count: int, rows: int, share: float) -> bool:
    """Whether `count` or more of the rows would be rarer than `CHANCE`, if each row had this chance."""
    return count > 0 and bdtrc(count - 1, rows, min(1.0, share)) < CHANCE


def _smoothed(share: float, rows: int) -> float:
    """Give a share of so many rows that is never 0, and is rather too high than too low."""
    count = share * rows
    return (count + 1 + math.sqrt(count)) / (rows + 1)
