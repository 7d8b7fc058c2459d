"""The interval of a method's score, and of the difference between two methods, by the test that fits the splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from imbal.analysis.significance.seeds import has_fixed_seed, may_be_random
from imbal.analysis.significance.statistics import (
    StandardError,
    banerjee_test,
    corrected_standard_error,
    error_of_bootstrap,
    error_of_interval,
    welch_satterthwaite,
)
from imbal.analysis.summaries.measures import NoTest, confusion, intervals, is_of_predictions
from imbal.analysis.summaries.summary import Sample, Summary
from imbal.analysis.summaries.type_recalls import rows_of_type
from imbal.intervals.bootstrap import FEWEST_UNITS, Intervals, contrast
from imbal.intervals.effective_size import effective_units
from imbal.intervals.estimate import Difference, Estimate
from imbal.results.measures import TYPE_RECALLS
from imbal.results.run import NotStored
from imbal.results.run_record import DatasetRecord

# Repeats of cross-validation deal the same rows again. With a degree of freedom for each of 10 × 10 pooled folds, equal
# methods that are unstable were called different in 12% of trials. So repeats count as far as ten folds would.
MOST_DOF_BY_REPEATS = 9
FEWEST_ROWS_OF_A_TYPE = 10


class _Uncertainty(NamedTuple):
    """A figure on one data set, and the independent sources of its error."""

    mean: float
    of_splits: StandardError | None  # seeds and training rows; without a bootstrap, the test rows too
    of_test_rows: StandardError | None
    least_p: float = 0.0  # the bootstrap's own, which allows for the steps of a metric


def difference(
    summary: Summary,
    datasets: Sequence[str],
    first: str,
    second: str,
    of_second: Summary | None = None,
    repeats_times: int = 1,
) -> Difference:
    """The first method's mean less the second's, averaged over data sets on which both are whole.

    Of a measure with an ideal value, it is the difference between their distances from that.
    With `of_second`, the second method is measured by that summary's metric. Raises NoTest if no test is valid.
    """
    of_second = of_second or summary
    return _mean_over(
        [SplitDesign(summary, name, of_second.metric, repeats_times).gap(first, second) for name in datasets]
    )


def level(summary: Summary, datasets: Sequence[str], method: str, repeats_times: int = 1) -> Estimate:
    """The method's mean, averaged over data sets on which it is whole. Raises NoTest if no interval is valid."""
    from_zero = _mean_over(
        [SplitDesign(summary, name, summary.metric, repeats_times).level(method) for name in datasets]
    )
    return Estimate(from_zero.value, from_zero.low, from_zero.high)


def per_test_set(values: np.ndarray, about: DatasetRecord) -> np.ndarray:
    """The mean of the values on each test set. Repeats of one split differ only in the seed, so they count once."""
    sets = about.test_set_of_split
    return values if sets is None else np.bincount(sets, values) / np.bincount(sets)


def _mean_over(parts: Sequence[_Uncertainty]) -> Difference:
    errors = [part.of_test_rows for part in parts if part.of_test_rows]
    of_splits = [part.of_splits for part in parts if part.of_splits]
    if of_splits:
        errors.append(welch_satterthwaite(of_splits))
    total = banerjee_test(sum(part.mean for part in parts), errors)
    if len(parts) > 1:
        return total.times(1 / len(parts))
    return total._replace(p=max(total.p, parts[0].least_p))


def _gap_of_distances(of_gap: _Uncertainty, of_sum: _Uncertainty) -> _Uncertainty:
    """Give |a| - |b| from a - b and a + b. Its sign is that of their product, so both signs must be significant."""
    gap = _mean_over([of_gap])
    total = _mean_over([of_sum])

    def between_distances(gap: float, total: float) -> float:
        return (abs(total + gap) - abs(total - gap)) / 2

    mean = between_distances(gap.value, total.value)
    corners = [between_distances(*ends) for ends in product((gap.low, gap.high), (total.low, total.high))]
    return _Uncertainty(mean, None, error_of_interval(mean, min(corners), max(corners)), max(gap.p, total.p))


@dataclass(frozen=True)
class SplitDesign:
    """What varies between the splits of one data set, and so how a figure's error is measured."""

    summary: Summary
    dataset: str
    rival_metric: str
    repeats_times: int = 1  # to foresee the interval that so many times the repeats would give

    @property
    def about(self) -> DatasetRecord:
        return self.summary.run.datasets[self.dataset]

    @property
    def is_transfer(self) -> bool:
        return self.about.protocol.use == "transfer"

    @cached_property
    def bootstrap(self) -> Intervals | None:
        """The bootstrap of the test rows, where the test takes one."""
        if not self.about.is_bootstrapped:
            return None
        is_fixed = self.about.fixed_test_set
        if not self._is_of_test_rows:
            if is_fixed:
                raise NoTest("there is one fixed split, and its test rows are not resampled for this measure.")
            return None
        try:
            return intervals(self.summary.run, self.dataset, contrast(self.summary.metric, self.rival_metric))
        except (NotStored, NoTest) as reason:
            if is_fixed:
                raise NoTest("one fixed test set needs a bootstrap of the predictions.", str(reason)) from reason
            return None  # the t-test on the target rows is valid too, but far wider

    def gap(self, first: str, second: str) -> _Uncertainty:
        between_means = self._gap_of_means(first, second)
        if self.summary.measure.ideal is None:
            return between_means
        return _gap_of_distances(between_means, self._sum_about(self.summary.measure.ideal, first, second))

    def _sum_about(self, ideal: float, first: str, second: str) -> _Uncertainty:
        """The sum of two means, each less the ideal. Adding their bootstrap's ends holds however they go together."""
        samples = [self.summary.samples[self.dataset, method] for method in (first, second)]
        total = sum(sample.mean for sample in samples)
        of_splits = self._error_of_splits(samples[0].by_split + samples[1].by_split, samples)
        of_test_rows = None
        if self.bootstrap is not None:
            low, high = np.sum([self.bootstrap.methods[sample.method] for sample in samples], axis=0)
            of_test_rows = error_of_bootstrap(total, low, high, self._units(samples[0]))
        return _Uncertainty(total - 2 * ideal, of_splits, of_test_rows)

    def _gap_of_means(self, first: str, second: str) -> _Uncertainty:
        own = self.summary.samples[self.dataset, first]
        rival = Summary.of(self.summary.run, self.rival_metric).samples[self.dataset, second]
        mean = own.mean - rival.mean
        if own is rival:
            return _Uncertainty(0.0, None, StandardError(0.0, 0.0, np.inf))
        of_splits = self._error_of_splits(own.by_split - rival.by_split, [own, rival])
        if self.bootstrap is None:
            return _Uncertainty(mean, of_splits, error_of_interval(0, -rival.hidden, own.hidden))
        low, high, p = self._bootstrapped_gap(self.bootstrap, own.method, rival.method)
        return _Uncertainty(mean, of_splits, error_of_bootstrap(mean, low, high, self._units(own)), p)

    def level(self, method: str) -> _Uncertainty:
        own = self.summary.samples[self.dataset, method]
        of_splits = self._error_of_splits(own.by_split, [own])
        if self.bootstrap is None:
            return _Uncertainty(own.mean, of_splits, error_of_interval(0, 0, own.hidden))
        if own.method not in self.bootstrap.methods:
            raise self._without_value()
        low, high = self.bootstrap.methods[own.method]
        return _Uncertainty(own.mean, of_splits, error_of_bootstrap(own.mean, low, high, self._units(own)))

    def _units(self, sample: Sample) -> float:
        """How many rows or groups the bootstrap rests on: those of the rarer class, or of a typical one of more."""
        counts = np.array(self.about.test_units or self._units_by_counts(sample))
        counts = counts[counts > 0]
        units = counts.min() if len(counts) == 2 else 1 / np.mean(1 / counts)
        if round(units, 6) < FEWEST_UNITS:
            what = "groups" if self.about.test_groups else "rows"
            mend = "Use the protocol cv."
            raise NoTest(f"the test set has too few {what} of a class to resample, which takes {FEWEST_UNITS}.", mend)
        return float(units)

    def _units_by_counts(self, sample: Sample) -> np.ndarray:
        """Each class's test rows. For a folder that has groups but no `test_units`, a group is taken as one class."""
        rows = confusion(self.summary.run, self.dataset, sample.method).sum(axis=1)
        if not self.about.test_groups:
            return rows
        return rows * effective_units(self.about.test_groups) / rows.sum()

    @property
    def _is_of_test_rows(self) -> bool:
        return is_of_predictions(self.summary.metric)

    def _error_of_splits(self, values: np.ndarray, samples: Sequence[Sample]) -> StandardError | None:
        self._check_rows_of_type()
        if np.isnan(values).any():
            raise NoTest(f"{self.summary.metric} has no value once a fold is left out.")
        if self.is_transfer and len(values) == 1:
            raise NoTest("one repeat cannot measure how much the draw of labelled rows matters.", "Set `repeats: 20`.")
        if self.about.fixed_test_set:
            for sample in samples:
                self._check_seed(sample.method, repeats=len(values))
            return corrected_standard_error(np.tile(values, self.repeats_times), overlap=0) if len(values) > 1 else None
        times = 1 if self.about.test_set_of_split else self.repeats_times  # repeats of one split count once
        error = corrected_standard_error(np.tile(per_test_set(values, self.about), times), self._overlap)
        folds = self.summary.run.folds(self.dataset)
        if folds == 1:
            return error
        return error._replace(dof=min(error.dof, max(folds - 1, MOST_DOF_BY_REPEATS)))

    @property
    def _overlap(self) -> float:
        tested = self.about.test_rows
        if not self.is_transfer:
            return tested / self.about.train_rows
        labelled = self.about.rows - tested  # source and noise rows are not what the splits deal
        if self.bootstrap is None and self._is_of_test_rows:
            return tested / labelled
        return labelled / tested  # the spread of the splits answers for the labelled rows alone

    def _check_rows_of_type(self) -> None:
        """A few rows that are all found, or all missed, show no spread between the splits, and yet prove nothing."""
        metric = self.summary.metric
        if metric in TYPE_RECALLS and rows_of_type(self.summary.run, self.dataset, metric) < FEWEST_ROWS_OF_A_TYPE:
            raise NoTest(f"fewer than {FEWEST_ROWS_OF_A_TYPE} test rows are of this type.")

    def _check_seed(self, label: str, repeats: int) -> None:
        method = self.summary.run.methods[label].method
        if not may_be_random(method):
            return
        if has_fixed_seed(method):
            mend = "Remove its `random_state`, and set `repeats: 5`."
            raise NoTest(f"{label} keeps one seed on one split, so nothing shows how much the seed matters.", mend)
        if repeats == 1:
            raise NoTest(f"{label} may depend on its seed, which one repeat cannot measure.", "Set `repeats: 5`.")

    def _bootstrapped_gap(self, bootstrap: Intervals, first: str, second: str) -> Sequence[float]:
        pairs = bootstrap.pairs
        if second in pairs.get(first, {}):
            return pairs[first][second]
        if self.rival_metric != self.summary.metric or first not in pairs.get(second, {}):
            raise self._without_value()
        low, high, p = pairs[second][first]
        return -high, -low, p

    def _without_value(self) -> NoTest:
        return NoTest(f"{self.summary.metric} has no value on some samples of the test set.")
