"""A small summary of the training rows, with no rare value in it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.features import take_rows
from imbal.features.rare import blurred, common_categories, row_worth, without_rare_values
from imbal.features.tabular import Table, columns_of

LEVELS = (0.001, 0.05, 0.25, 0.5, 0.75, 0.95, 0.999)
TYPICAL_LEVELS = (1 / 6, 1 / 2, 5 / 6)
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
            shares=(counts_beyond(sized, quantiles) / len(sized)).tolist() if len(sized) else [],
        )


@dataclass(frozen=True)
class Categories:
    """The profile of a column of categories, as shares of the rows."""

    empty: float
    shares: dict[str, float]  # commonest first
    others: float

    @classmethod
    def of(cls, values: pd.Categorical, worth: np.ndarray) -> "Categories":
        values = values.set_categories(values.categories[common_categories(values, worth)])
        shares = values.value_counts().sort_values(ascending=False, kind="stable") / len(values)
        empty = float(shares.get("", 0))
        known = shares.drop("", errors="ignore")[:MOST_CATEGORIES]
        others = max(0.0, round(float(1 - empty - known.sum()), 12))  # exactly 0 if all are known
        return cls(empty, {str(name): float(share) for name, share in known.items()}, others)


@dataclass(frozen=True)
class Profile:
    rows: int
    columns: list[Numbers | Categories]  # of a table
    featureless: float  # of texts and sparse rows: the share that have no known word or feature
    least_rates: list[float]  # at which each class is predicted, from training rows and held-out ones
    most_rates: list[float]


def column_profiles(X: Table, texts: Collection[int] = ()) -> list[Numbers | Categories]:
    """Profile each column of the training rows. Those of a large table are taken at even steps.

    Of the columns of `texts`, only the share of gaps is kept.
    """
    step = math.ceil(X.shape[0] / MOST_ROWS)
    sample = take_rows(X, slice(None, None, step))
    worth = row_worth(sample)
    columns = columns_of(without_rare_values(sample, worth))
    found = [
        Categories.of(each, worth) if isinstance(each, pd.Categorical) else Numbers.of(each, worth) for each in columns
    ]
    return [Categories(of.empty, {}, 1 - of.empty) if place in texts else of for place, of in enumerate(found)]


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


def counts_beyond(values: np.ndarray, quantiles: list[float]) -> np.ndarray:
    """Count the values below each quantile, and then those above each."""
    ordered = np.sort(values)
    below = ordered.searchsorted(quantiles, "left")
    above = len(values) - ordered.searchsorted(quantiles, "right")
    return np.append(below, above)
