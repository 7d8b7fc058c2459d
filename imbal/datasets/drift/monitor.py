"""The test of drift: a column has drifted if the shares of its bins have changed beyond chance, and by much."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, rel_entr, xlogy

from imbal.datasets.drift.bins import Bins, CategoryBins
from imbal.errors import counted, listing
from imbal.features.derived import Columns

ALPHA = 0.005  # for all columns together. Half of the 1 in 100 that is promised, as groups are only estimated
LARGE_PSI = 0.1  # the usual mark in credit scoring
# The index barely sees a small part of the rows, such as a code for "unknown" in one row of fifty.
LARGE_RATIO = 5
LEAST_SHARE = 0.01  # that has grown or shrunk by that ratio


class ColumnDrift(NamedTuple):
    """The test of one column, and the values whose share has changed most clearly."""

    column: str | None  # None for the model's prediction
    psi: float  # the population stability index
    p: float  # after Bonferroni's correction for all columns
    has_drifted: bool
    values: str  # follows the column's name, as "is empty" does
    rows_with_values: int
    rows: int
    training_share: float
    categories: Sequence[str] = ()  # those of training, if the values are others

    @property
    def share(self) -> float:
        return self.rows_with_values / self.rows

    def text(self) -> str:
        subject = "the prediction" if self.column is None else f"'{self.column}'"
        known = f", which had {listing(map(repr, self.categories))}" if self.categories else ""
        return (
            f"{subject} {self.values} in {self.rows_with_values:,} of {counted(self.rows, 'row')} "
            f"({percent(self.share)}), against {percent(self.training_share)} in training{known}"
        )


def percent(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else f"{100 * share:.2g}%"


@dataclass
class _Histogram:
    column: str | None
    bins: Bins
    counts: np.ndarray
    unknown_category: str = ""  # to quote as an example


class _Change(NamedTuple):
    """How a column's shares differ from those of training. The arrays have an item for each span of its bins."""

    rows: int
    counts: np.ndarray
    shares: np.ndarray
    usual: np.ndarray  # the nearest share that training allows
    psi: float
    is_large: np.ndarray


class DriftMonitor:
    """Counts new rows block by block, and then tests them against the training rows."""

    def __init__(self, bins: Sequence[tuple[str | None, Bins | None]], training_rows: int) -> None:
        """`bins` has each column's name, and its bins if it is to be tested."""
        self._training_rows = training_rows
        self._histograms: Mapping[int, _Histogram] = {
            place: _Histogram(column, own, np.zeros(len(own.least), int))
            for place, (column, own) in enumerate(bins)
            if own is not None
        }

    def add(self, columns: Columns) -> None:
        for place, histogram in self._histograms.items():
            bins = histogram.bins
            values = columns[place]
            counts = bins.count(values)
            histogram.counts += counts
            if isinstance(bins, CategoryBins) and counts[bins.UNKNOWN] and not histogram.unknown_category:
                histogram.unknown_category = bins.commonest_unknown(values)

    def results(self) -> list[ColumnDrift]:
        """Test each column. The drifted ones come first, and then those with the highest index."""
        return _in_order(self._tested(each) for each in self._histograms.values() if each.counts.any())

    def drifted(self) -> list[ColumnDrift]:
        """Give the columns that have drifted. This is much quicker than `results`, as most need no test."""
        suspects = (each for each in self._histograms.values() if self._may_be_significant(each))
        tested = (self._tested(each) for each in suspects if self._change(each).is_large.any())
        return _in_order(each for each in tested if each.has_drifted)

    def _may_be_significant(self, histogram: _Histogram) -> bool:
        """No G statistic exceeds twice the negative log-likelihood of the counts."""
        bound = -2 * xlogy(histogram.counts, histogram.bins.least).sum()
        return bool(chdtrc(1, max(0, bound)) * len(histogram.bins.spans) * len(self._histograms) < ALPHA)

    def _change(self, histogram: _Histogram) -> _Change:
        bins = histogram.bins
        rows = int(histogram.counts.sum())
        totals = np.zeros((3, len(bins.least) + 1))
        np.cumsum([histogram.counts, bins.least, bins.most], axis=1, out=totals[:, 1:])
        counts, least, most = totals[:, bins.spans[:, 1]] - totals[:, bins.spans[:, 0]]
        shares = counts / rows
        usual = shares.clip(least, most).clip(0, 1)
        each_bin = slice(len(bins.least))
        psi = population_stability_index(shares[each_bin], rows, usual[each_bin], self._training_rows)
        larger = np.maximum(shares, usual)
        is_large = (larger >= LEAST_SHARE) & (larger >= LARGE_RATIO * np.minimum(shares, usual))
        is_large |= (psi >= LARGE_PSI) | (shares[each_bin] == 1).any()  # a dead column, however little it varied
        return _Change(rows, counts, shares, usual, psi, is_large)

    def _tested(self, histogram: _Histogram) -> ColumnDrift:
        bins = histogram.bins
        rows, counts, shares, usual, psi, is_large = self._change(histogram)
        statistics = g_statistics(shares, rows / bins.design_effect, usual, self._training_rows / bins.design_effect)
        p_values = chdtrc(1, statistics) * len(statistics) * len(self._histograms)
        is_significant = p_values < ALPHA
        is_drift = is_significant & is_large

        # Where the rows went says more than where they came from. Of a yes or a no, the rarer says more.
        is_telling = usual <= 0.5 if len(shares) == 2 else shares > usual
        clearest = np.lexsort([-np.abs(shares - usual).round(9), -statistics.round(6), ~is_telling, ~is_drift])[0]
        start, stop = bins.spans[clearest]
        values = bins.describe(start, stop)
        categories = []
        if isinstance(bins, CategoryBins) and start == bins.UNKNOWN and histogram.unknown_category:
            values += f", such as '{histogram.unknown_category}',"
            categories = sorted(filter(None, bins.bin_of))
        return ColumnDrift(
            column=histogram.column,
            psi=psi,
            p=min(1.0, float(p_values.min())),
            has_drifted=bool(is_drift.any()),
            values=values,
            rows_with_values=round(counts[clearest]),
            rows=rows,
            training_share=float(usual[clearest]),
            categories=categories,
        )


def _in_order(found: Iterable[ColumnDrift]) -> list[ColumnDrift]:
    return sorted(found, key=lambda each: (not each.has_drifted, each.column is None, -each.psi))


def g_statistics(shares: np.ndarray, rows: float, other_shares: np.ndarray, other_rows: float) -> np.ndarray:
    """Give the G statistic of each pair of shares, from two samples, with Yates's correction for small counts."""
    pooled = (shares * rows + other_shares * other_rows) / (rows + other_rows)
    excess = np.sign(shares - pooled) * np.maximum(np.abs(shares - pooled) * rows - 0.5, 0)
    statistics = np.zeros(len(shares))
    for size, share in ((rows, pooled + excess / rows), (other_rows, pooled - excess / other_rows)):
        statistics += 2 * size * (rel_entr(share, pooled) + rel_entr(1 - share, 1 - pooled))
    return statistics.clip(0)


def population_stability_index(shares: np.ndarray, rows: int, other_shares: np.ndarray, other_rows: int) -> float:
    """An empty bin would make the index infinite, so it counts as half a row, but no more than its other share."""
    is_used = (shares > 0) | (other_shares > 0)
    first = np.where(shares > 0, shares, np.minimum(0.5 / rows, other_shares))[is_used]
    second = np.where(other_shares > 0, other_shares, np.minimum(0.5 / other_rows, shares))[is_used]
    return float((first - second) @ np.log(first / second))
