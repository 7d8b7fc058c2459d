"""A small summary of the training rows, with no rare value in it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.features import take_rows
from imbal.features.rare import (
    FEWEST_ROWS,
    NEIGHBOURS,
    common_categories,
    masked_statistic,
    row_support,
    without_rare_values,
)
from imbal.features.tabular import Table, columns_of
from imbal.intervals.effective_size import effective_units, variance_ratio

LEVELS = (0.001, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.999)
LEVELS_OF_FEW_VALUES = (0.001, 0.25, 0.5, 0.75, 0.999)
VALUES_PER_QUANTILE = 2 * NEIGHBOURS  # with fewer, the means that stand in for rare quantiles would overlap
MOST_CATEGORIES = 200
MOST_ROWS = 200_000
SPLITS = 10  # of a column, at which its design effect is measured
FEWEST_ROWS_OF_A_SHARE = 20  # on either side of such a split


@dataclass(frozen=True)
class Numbers:
    """The profile of a column of numbers. Its quantiles leave out the zeros, which are the same in every unit."""

    empty: float  # a share of the rows
    count: int  # of the values that are neither missing nor 0
    quantiles: list[float]
    shares: list[float]  # of the values below each quantile, and then of those above each
    design_effect: float = 1  # how many rows tell as much as one independent row
    typical: list[float] = field(default_factory=list)  # older files have it, and nothing reads it

    @classmethod
    def of(cls, values: np.ndarray, support: np.ndarray) -> "Numbers":
        is_present = ~np.isnan(values)
        is_nonzero = is_present & (values != 0)
        nonzero = values[is_nonzero]
        levels = LEVELS if len(nonzero) >= VALUES_PER_QUANTILE * len(LEVELS) else LEVELS_OF_FEW_VALUES
        quantiles = _masked_quantiles(nonzero, levels, support[is_nonzero])
        return cls(
            empty=float(1 - is_present.mean()),
            count=len(nonzero),
            quantiles=quantiles,
            shares=(_counts_beyond(nonzero, quantiles) / len(nonzero)).tolist() if len(nonzero) else [],
        )


@dataclass(frozen=True)
class Categories:
    """The profile of a column of categories, as shares of the rows."""

    empty: float
    shares: dict[str, float]  # commonest first
    others: float
    design_effect: float = 1

    @classmethod
    def of(cls, values: pd.Categorical, support: np.ndarray) -> "Categories":
        values = values.set_categories(values.categories[common_categories(values, support)])
        shares = values.value_counts().sort_values(ascending=False, kind="stable") / len(values)
        empty = float(shares.get("", 0))
        known = shares.drop("", errors="ignore")[:MOST_CATEGORIES]
        others = max(0.0, round(float(1 - empty - known.sum()), 12))  # exactly 0 if all are known
        return cls(empty, {str(name): float(share) for name, share in known.items()}, others)


@dataclass(frozen=True)
class Profile:
    rows: int
    columns: list[Numbers | Categories]  # of a table
    featureless: float  # of texts and sparse rows: the share of new ones that may have no known word or feature
    least_rates: list[float]  # at which each class is predicted, from training rows and held-out ones
    most_rates: list[float]

    @property
    def rows_profiled(self) -> int:
        """Of a large table, only every so many rows are looked at."""
        return math.ceil(self.rows / _step(self.rows)) if self.columns else self.rows


def _step(rows: int) -> int:
    return math.ceil(rows / MOST_ROWS)


def column_profiles(
    X: Table, rows: np.ndarray, units: np.ndarray | None = None, texts: Collection[int] = ()
) -> list[Numbers | Categories]:
    """Profile each column at these rows, among which a heavy row may be several times.

    Of the columns of `texts`, only the share of gaps is kept.
    """
    rows = rows[:: _step(len(rows))]
    different, places, repeats = np.unique(rows, return_inverse=True, return_counts=True)
    support = (row_support(take_rows(X, different)) / repeats)[places]  # a heavy row's values are no less rare
    found = []
    for place, column in enumerate(columns_of(without_rare_values(take_rows(X, rows), support))):
        known = Categories.of(column, support) if isinstance(column, pd.Categorical) else Numbers.of(column, support)
        if place in texts:
            known = Categories(known.empty, {}, 1 - known.empty)
        if units is not None:
            known = replace(known, design_effect=_design_effect(column, units[rows]))
        found.append(known)
    return found


def _design_effect(column: np.ndarray | pd.Categorical, units: np.ndarray) -> float:
    """Give the factor by which units raise the variance of a share (Kish, 1965): the largest of a few shares' own."""
    if isinstance(column, pd.Categorical):
        marks = [column.codes == code for code in np.argsort(-np.bincount(column.codes + np.intp(1)))[:SPLITS] - 1]
    else:
        edges = np.unique(np.sort(column)[:: math.ceil(len(column) / SPLITS)])
        marks = [np.isnan(column), *(column <= edge for edge in edges)]
    effects = [
        variance_ratio(is_marked - is_marked.mean(), units)
        for is_marked in marks
        if min(is_marked.sum(), (~is_marked).sum()) >= FEWEST_ROWS_OF_A_SHARE
    ]
    if not effects:  # the column varies too little to tell, so each unit is taken to be of one value
        effects = [len(units) / effective_units(units)]
    return round(float(max(1, *effects)), 2)


def has_no_features(X: sparse.csr_matrix) -> np.ndarray:
    return np.diff(X.indptr) == 0


def featureless_share(X: sparse.csr_matrix) -> float:
    """Give the share of the rows that would have no known feature if they were new, as none would be common enough."""
    is_common = X.getnnz(axis=0) > FEWEST_ROWS
    return float(has_no_features(X[:, is_common]).mean())


def usual_rates(samples: Sequence[np.ndarray], n_classes: int) -> tuple[list[float], list[float]]:
    """Give each class's least and most rate in samples of predicted classes, widened by two standard errors."""
    counts = np.array([np.bincount(sample, minlength=n_classes) for sample in samples])
    rows = counts.sum(axis=1, keepdims=True)
    errors = 2 * np.sqrt((counts + 1) * (1 - counts / (rows + 1)))
    least = ((counts - errors) / rows).min(axis=0)
    most = ((counts + errors) / rows).max(axis=0)
    return least.clip(0, 1).tolist(), most.clip(0, 1).tolist()


def _masked_quantiles(values: np.ndarray, levels: Sequence[float], support: np.ndarray) -> list[float]:
    if not len(values):
        return []
    exact = np.quantile(values, levels, method="nearest").tolist()
    return sorted(masked_statistic(quantile, values, support) for quantile in exact)


def _counts_beyond(values: np.ndarray, quantiles: list[float]) -> np.ndarray:
    """Count the values below each quantile, and then those above each."""
    ordered = np.sort(values)
    below = ordered.searchsorted(quantiles, "left")
    above = len(values) - ordered.searchsorted(quantiles, "right")
    return np.append(below, above)
