"""The levels and the leads that a claim is about, as they were measured or as a larger experiment would have them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from imbal.analysis.papers.verdicts import SampleSize
from imbal.analysis.significance.across_datasets import hodges_lehmann, median_gain
from imbal.analysis.significance.differences import SplitDesign, difference, level
from imbal.analysis.significance.statistics import datasets_needed
from imbal.analysis.summaries.measures import NoTest, confusion_matrices
from imbal.analysis.summaries.summary import Summary
from imbal.intervals.estimate import Difference, Estimate
from imbal.results.run import Run
from imbal.results.run_record import ClaimRecord


class TooFewDatasets(NoTest):
    """A test across data sets cannot reach significance on as few as there are."""


@dataclass(frozen=True)
class ClaimedFigures:
    """Measures by a claim's metrics. A lead is positive where the method is the better one."""

    run: Run
    claim: ClaimRecord
    _differences: dict[tuple, Difference] = field(default_factory=dict)  # several efforts share each

    @cached_property
    def of_methods(self) -> Summary:
        return Summary.of(self.run, self.claim.metric)

    @cached_property
    def of_rivals(self) -> Summary:
        return Summary.of(self.run, self.claim.rival_metric or self.claim.metric)

    def is_deterministic(self, dataset: str) -> bool:
        """Tell whether all rows were scored and nothing was drawn, so that a figure has no error."""
        return self.run.datasets[dataset].protocol.use == "whole"

    def name_of_test(self, dataset: str) -> str:
        if self.claim.across:
            return "median lead across the data sets, with Wilcoxon's 95% interval"
        if self.is_deterministic(dataset):
            return "deterministic"
        if SplitDesign(self.of_methods, dataset, self.of_rivals.metric).bootstrap:
            return "95% bootstrap interval"
        return "95% corrected t interval"

    def level(self, dataset: str, method: str, size: SampleSize) -> Estimate:
        """Estimate a method's score. Raises NoTest if no interval is valid."""
        if self.is_deterministic(dataset):
            mean = self.of_methods.samples[dataset, method].mean
            return Estimate(mean, mean, mean)
        if self.of_methods.measure.is_tally:
            raise NoTest("a count has no interval. Claim a rate, such as recall.")
        return _narrowed(level(self.of_methods, [dataset], method, size.repeats), size)

    def lead(self, datasets: Sequence[str], method: str, rival: str, size: SampleSize) -> Difference:
        """Estimate the mean lead on these data sets, or the median one across them. Raises NoTest as `level` does."""
        if self.claim.across:
            return _narrowed(self._lead_across(datasets, method, rival), size)
        key = (tuple(datasets), method, rival, size.repeats)
        if key not in self._differences:
            self._differences[key] = difference(self.of_methods, datasets, method, rival, self.of_rivals, size.repeats)
        lead = self._differences[key].times(self.of_methods.direction / self._unit(datasets, rival))
        return _narrowed(lead, size)

    def gains(self, datasets: Sequence[str], method: str, rival: str) -> np.ndarray:
        """Give the lead on each data set, by the means."""
        gains = []
        for dataset in datasets:
            gap = self._gap(dataset, method, rival)
            gains.append(self.of_methods.direction * gap / self._unit([dataset], rival))
        return np.array(gains)

    def are_one_model(self, dataset: str, method: str, rival: str) -> bool:
        """Tell whether two methods came out as the same model, as boosting and its learner do if it stops at once."""
        own = self.of_methods.samples[dataset, method]
        other = self.of_rivals.samples[dataset, rival]
        if self.of_methods.metric != self.of_rivals.metric:
            return False
        if self._is_one_round_of(dataset, own.method, other.method):
            return True
        if self._is_one_round_of(dataset, other.method, own.method):
            return True
        return np.array_equal(own.values, other.values) and np.array_equal(
            confusion_matrices(self.run, dataset, own.method), confusion_matrices(self.run, dataset, other.method)
        )

    def _gap(self, dataset: str, method: str, rival: str) -> float:
        own = self.of_methods.measure.compared(self.of_methods.samples[dataset, method].mean)
        return own - self.of_rivals.measure.compared(self.of_rivals.samples[dataset, rival].mean)

    def _is_one_round_of(self, dataset: str, booster: str, learner: str) -> bool:
        """Tell whether AdaBoost kept only its first member. That is the learner itself, but with another seed."""
        entry = self.run.methods[booster].method
        if entry.get("use") != "adaboost" or entry.get("learner") != self.run.methods[learner].method:
            return False
        return all(self.run.details[cell].get("members") == 1 for cell in self.run.positions[dataset, booster])

    def _lead_across(self, datasets: Sequence[str], method: str, rival: str) -> Difference:
        needed = datasets_needed(comparisons=1)
        if len(datasets) < needed:
            raise TooFewDatasets(f"a test across data sets needs {needed} of them, and has {len(datasets)}.")
        return median_gain(self.gains(datasets, method, rival))

    def _unit(self, datasets: Sequence[str], rival: str) -> float:
        """Give what a lead is a share of: the rival's score if the claim is relative, and else 1."""
        if not self.claim.relative:
            return 1.0
        score = float(np.mean([self.of_rivals.samples[dataset, rival].mean for dataset in datasets]))
        if score <= 0:
            raise NoTest(f"{rival} scores 0 or less, so there is no relative lead.")
        return score


class PointEstimates(ClaimedFigures):
    """The same figures with intervals of no width, which need no test."""

    def level(self, dataset: str, method: str, size: SampleSize) -> Estimate:
        mean = self.of_methods.samples[dataset, method].mean
        return Estimate(mean, mean, mean)

    def lead(self, datasets: Sequence[str], method: str, rival: str, size: SampleSize) -> Difference:
        if self.claim.across:
            return _exactly(hodges_lehmann(self.gains(datasets, method, rival)))
        gaps = [self._gap(name, method, rival) for name in datasets]
        return _exactly(self.of_methods.direction * float(np.mean(gaps)) / self._unit(datasets, rival))


def _exactly(figure: float) -> Difference:
    return Difference(figure, figure, figure, 0.0)


Figure = TypeVar("Figure", Estimate, Difference)


def _narrowed(found: Figure, size: SampleSize) -> Figure:
    """Foresee the interval of so many times the data, which is narrower by the root of that."""
    if size.data == 1:
        return found
    factor = 1 / math.sqrt(size.data)
    low = found.value - factor * (found.value - found.low)
    high = found.value + factor * (found.high - found.value)
    return found._replace(low=low, high=high)
