"""A small summary of the training rows, with none of them in it, and the signs that new rows differ.

A sign must be both large and beyond chance, so that a fresh sample of the same data gives none.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import bdtrc

from imbal.datasets.columns import EMPTY, NUMBER
from imbal.datasets.layout import Layout
from imbal.errors import counted, listing
from imbal.features import Rows
from imbal.features.tabular import Table, columns_of
from imbal.scores import Scores

CHANCE = 1e-4
LEVELS = (0.001, 0.05, 0.25, 0.5, 0.75, 0.95, 0.999)
TYPICAL_LEVELS = (1 / 6, 1 / 2, 5 / 6)
LEAST_SHIFT = 0.3  # in the share of values below a quantile
MOST_CATEGORIES = 200
MOST_ROWS = 200_000


def _is_beyond_chance(count: int, rows: int, share: float) -> bool:
    """Whether `count` or more of the rows would be that rare, if each had this chance."""
    return count > 0 and bdtrc(count - 1, rows, min(1.0, share)) < CHANCE


def _smoothed(count: float, rows: int) -> float:
    """A share that is never 0, and is rather too high than too low."""
    return float((count + 1 + math.sqrt(count)) / (rows + 1))


def _emptied(name: str, empty: int, rows: int, before: float, training_rows: int) -> Iterator[str]:
    is_large = empty / rows - before >= min(0.2, (1 - before) / 2)
    if is_large and _is_beyond_chance(empty, rows, _smoothed(before * training_rows, training_rows)):
        yield f"{name} is empty in {empty:,} of {counted(rows, 'row')}, against {before:.0%} in training"


@dataclass(frozen=True)
class Numbers:
    """Zeros are left out of the quantiles, because they are the same in every unit."""

    empty: float  # a share of the rows
    typical: list[float]
    count: int  # of the values that are neither missing nor 0
    quantiles: list[float]
    shares: list[float]  # of the values below each quantile, and then of those above each

    @classmethod
    def of(cls, values: np.ndarray) -> "Numbers":
        present = values[~np.isnan(values)]
        sized = present[present != 0]
        quantiles = _quantiles(sized, LEVELS)
        shares = _shares_beyond(sized, quantiles).tolist() if len(sized) else []
        return cls(1 - len(present) / len(values), _quantiles(present, TYPICAL_LEVELS), len(sized), quantiles, shares)

    def drift(self, name: str, values: np.ndarray, training_rows: int, is_date: bool) -> Iterator[str]:
        gaps = np.isnan(values)
        yield from _emptied(f"'{name}'", int(gaps.sum()), len(values), self.empty, training_rows)
        sized = values[~gaps & (values != 0)]
        if self.count and len(sized) > 1 and not is_date and (self._has_moved(sized) or self._has_strays(sized)):
            low, high = _quantiles(sized, (0.05, 0.95))
            yield (
                f"'{name}' may have changed its unit or range: it runs from {sized.min():.4g} to {sized.max():.4g}, "
                f"mostly {low:.4g} to {high:.4g}. In training it was mostly {self.quantiles[1]:.4g} to "
                f"{self.quantiles[-2]:.4g}"
            )

    def _has_moved(self, sized: np.ndarray) -> bool:
        """By the bound of Dvoretzky, Kiefer and Wolfowitz."""
        by_chance = math.sqrt(math.log(2 / CHANCE) / 2 * (1 / len(sized) + 1 / self.count))
        return np.abs(_shares_beyond(sized, self.quantiles) - self.shares).max() > max(LEAST_SHIFT, by_chance)

    def _has_strays(self, sized: np.ndarray) -> bool:
        """Values that are further from the training range than it is wide, or a hundred times too small."""
        low, high = self.quantiles[0], self.quantiles[-1]
        is_far = (sized < low - (high - low)) | (sized > high + (high - low))
        is_tiny = (sized > 0) & (sized < low / 100)
        strays = int((is_far | is_tiny).sum())
        return strays >= 0.01 * len(sized) and _is_beyond_chance(strays, len(sized), 1e-3 + 2 / self.count)


def _quantiles(values: np.ndarray, levels: Sequence[float]) -> list[float]:
    return np.quantile(values, levels, method="nearest").tolist() if len(values) else []


def _shares_beyond(values: np.ndarray, quantiles: list[float]) -> np.ndarray:
    ordered = np.sort(values)
    below, up_to = ordered.searchsorted(quantiles, "left"), ordered.searchsorted(quantiles, "right")
    return np.append(below, len(values) - up_to) / len(values)


@dataclass(frozen=True)
class Categories:
    empty: float
    shares: dict[str, float]  # commonest first. One that a single row had would be that row's, and is left out
    others: float

    @classmethod
    def of(cls, values: pd.Categorical) -> "Categories":
        counts = values.value_counts().sort_values(ascending=False, kind="stable")
        known = counts[counts > 1].drop("", errors="ignore")[:MOST_CATEGORIES] / len(values)
        empty = float(counts.get("", 0) / len(values))
        return cls(empty, {str(name): float(share) for name, share in known.items()}, max(0.0, 1 - empty - known.sum()))

    def drift(self, name: str, values: pd.Categorical, training_rows: int) -> Iterator[str]:
        counts = dict(zip(values.categories.tolist(), np.bincount(values.codes).tolist(), strict=False))
        yield from _emptied(f"'{name}'", counts.pop("", 0), len(values), self.empty, training_rows)
        new = {category: count for category, count in counts.items() if count and category not in self.shares}
        count, expected = sum(new.values()), _smoothed(self.others * training_rows, training_rows)
        is_most = self.others == 0 and 2 * count >= len(values)
        if is_most or (count / len(values) - self.others >= 0.1 and _is_beyond_chance(count, len(values), expected)):
            yield (
                f"in {count:,} of {counted(len(values), 'row')}, '{name}' has a value that training never saw, such as "
                f"'{max(new, key=new.__getitem__)}'. Training had {listing(map(repr, sorted(self.shares)))}"
            )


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
        found = list(self._of_columns(layout, X)) if self.columns else []
        what = f"'{layout.text}', but for unknown words," if layout.text else "the list of known features"
        found += _emptied(what, int(is_featureless.sum()), len(scores.values), self.featureless, self.rows)
        return found + list(self._of_rates(scores, classes))

    def _of_columns(self, layout: Layout, X: Table) -> Iterator[str]:
        kinds = layout.features or dict.fromkeys(map(str, range(1, len(self.columns) + 1)), NUMBER)
        for (name, kind), known, values in zip(kinds.items(), self.columns, columns_of(X), strict=True):
            if isinstance(known, Categories):
                yield from known.drift(name, values, self.rows)
            elif kind != EMPTY:
                yield from known.drift(name, values, self.rows, is_date=kind != NUMBER)

    def _of_rates(self, scores: Scores, classes: Sequence[str]) -> Iterator[str]:
        """Far means that the odds have halved or doubled."""
        rows, counts = len(scores.values), np.bincount(scores.predicted, minlength=len(classes)).tolist()
        for number in [1] if len(classes) == 2 else range(len(classes)):
            count, least, most = counts[number], self.least_rates[number], self.most_rates[number]
            has_risen = count / rows > 2 * most / (1 + most) and _is_beyond_chance(count, rows, most)
            has_fallen = count / rows < least / (2 - least) and _is_beyond_chance(rows - count, rows, 1 - least)
            if has_risen or has_fallen:
                yield (
                    f"{count:,} of {counted(rows, 'row')} ({count / rows:.1%}) are flagged as '{classes[number]}', "
                    f"where {least:.1%} to {most:.1%} is usual for this model"
                )


def has_no_features(X: sparse.csr_matrix) -> np.ndarray:
    return np.diff(X.indptr) == 0


def column_profiles(X: Table) -> list[Numbers | Categories]:
    every = -(-X.shape[0] // MOST_ROWS)
    return [(Categories if isinstance(c, pd.Categorical) else Numbers).of(c[::every]) for c in columns_of(X)]


def usual_rates(samples: Sequence[np.ndarray], n_classes: int) -> tuple[list[float], list[float]]:
    """From samples of predicted classes: each class's least and most rate, widened by two standard errors."""
    counts = np.array([np.bincount(sample, minlength=n_classes) for sample in samples])
    rows = counts.sum(axis=1, keepdims=True)
    errors = 2 * np.sqrt((counts + 1) * (1 - counts / (rows + 1)))
    least, most = ((counts - errors) / rows).min(axis=0), ((counts + errors) / rows).max(axis=0)
    return least.clip(0, 1).tolist(), most.clip(0, 1).tolist()
