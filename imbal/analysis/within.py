"""The test of methods within one data set, and why it is the one that fits."""

from dataclasses import dataclass, field
from typing import NamedTuple

from imbal.analysis.differences import difference, per_test_set
from imbal.analysis.measuring import NoTest
from imbal.analysis.statistics import ALPHA, holm
from imbal.analysis.summary import Sample, Summary
from imbal.errors import listing
from imbal.results.bootstrap import SAMPLES
from imbal.results.reading import Record

FEW_SPLITS = 5


class Gap(NamedTuple):
    """A method's mean less the reference's."""

    method: str
    difference: float
    low: float
    high: float
    p: float
    p_holm: float


@dataclass(frozen=True)
class Within:
    dataset: str
    why: str
    test: str | None = None
    reference: str | None = None
    gaps: list[Gap] = field(default_factory=list)
    conclusion: str = ""


def within(summary: Summary, dataset: str, baseline: str | None = None) -> Within:
    """Each method against the baseline, or else against the leader."""
    ranks = summary.including(baseline).ranks(dataset)
    if baseline and baseline not in ranks:
        return Within(dataset, f"No test: {baseline} is not ranked here, as it failed, did not run or is derived.")
    if len(ranks) < 2:
        return Within(dataset, "No test: fewer than two methods are ranked here.")
    order = sorted(ranks, key=ranks.__getitem__)
    reference = baseline or order[0]
    others = [method for method in order if method != reference]
    try:
        estimates = [difference(summary, [dataset], method, reference) for method in others]
    except NoTest as reason:
        return Within(dataset, f"No test: {reason}")
    adjusted = holm([estimate.p for estimate in estimates])
    gaps = [Gap(m, e.mean, e.low, e.high, e.p, p) for m, e, p in zip(others, estimates, adjusted, strict=True)]
    about = summary.run.datasets[dataset]
    if about["fixed_test_set"]:
        test, why = "paired bootstrap", _why_a_bootstrap(about, len(gaps))
    else:
        test, why = "corrected resampled t-test", _why_a_t_test(about, summary.samples[dataset, reference])
    conclusion = _against(reference, gaps, summary.direction) if baseline else _on_the_leader(reference, gaps)
    return Within(dataset, why, test, reference, gaps, conclusion)


def _why_a_bootstrap(about: Record, comparisons: int) -> str:
    units = "groups" if "test_groups" in about else "rows"
    why = f"There is one fixed test set, so its {units} are resampled {SAMPLES:,} times, alike for all methods."
    if 2 * comparisons / (SAMPLES + 1) >= ALPHA:
        why += " So many comparisons cannot reach significance: name fewer methods."
    return why


def _why_a_t_test(about: Record, sample: Sample) -> str:
    splits = len(per_test_set(sample.values, about))
    why = f"The {splits} splits share training rows, so the t-test has Nadeau and Bengio's correction."
    if splits < len(sample.values):
        why += " Repeats of one split count once, with their mean."
    if splits < FEW_SPLITS:
        why += " So few splits can show only a very large difference."
    return why


def _on_the_leader(leader: str, gaps: list[Gap]) -> str:
    if not (close := [gap.method for gap in gaps if gap.p_holm >= ALPHA]):
        return f"{leader} leads, and is significantly ahead of every other method."
    place = "shares first place" if gaps[0].difference == 0 else "leads"
    return f"{leader} {place}, but is not significantly ahead of {listing(close, most=5)}."


def _against(baseline: str, gaps: list[Gap], direction: int) -> str:
    is_better = [direction * gap.difference > 0 for gap in gaps if gap.p_holm < ALPHA]
    tally = f"{is_better.count(True)} significantly better, {is_better.count(False)} significantly worse"
    return f"Against {baseline}: {tally}, {len(gaps) - len(is_better)} not told apart."
