"""The test of methods within one data set, and why it is the one that fits."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from imbal.analysis.significance.differences import SplitDesign, difference, per_test_set
from imbal.analysis.significance.statistics import ALPHA, holm
from imbal.analysis.summaries.measures import NoTest, is_of_predictions
from imbal.analysis.summaries.summary import Sample, Summary
from imbal.errors import listing
from imbal.intervals.bootstrap import SAMPLES
from imbal.intervals.estimate import Difference
from imbal.messages.notes import Note

FEW_SPLITS = 5
BOOTSTRAP = "paired bootstrap"
T_TEST = "corrected resampled t-test"


class PairedTest(NamedTuple):
    """Of a method's mean less the reference's."""

    method: str
    difference: float
    low: float
    high: float
    p: float
    p_holm: float


@dataclass(frozen=True)
class WithinDataset:
    dataset: str
    why: str
    test: str | None = None
    reference: str | None = None
    gaps: list[PairedTest] = field(default_factory=list)
    conclusion: str = ""
    untested: list[str] = field(default_factory=list)  # methods that the test does not fit, though it fits others
    caution: str | None = None  # why it does not


def within(summary: Summary, dataset: str, baseline: str | None = None) -> WithinDataset:
    """Test each method against the baseline, or else against the leader."""
    ranks = summary.including(baseline).ranks(dataset)
    if baseline and baseline not in ranks:
        return WithinDataset(
            dataset, f"No test: {baseline} is not ranked here, as it failed, did not run or is derived."
        )
    if len(ranks) < 2:
        return WithinDataset(dataset, "No test: fewer than two methods are ranked here.")
    order = sorted(ranks, key=ranks.__getitem__)
    reference = baseline or order[0]
    order.remove(reference)
    estimates: dict[str, Difference] = {}
    refusals: dict[str, NoTest] = {}
    for method in order:
        try:
            estimates[method] = difference(summary, [dataset], method, reference)
        except NoTest as reason:
            refusals[method] = reason
    first_reason = next((refusal.note for refusal in refusals.values()), "")
    if not estimates:
        return WithinDataset(dataset, Note.joined(["No test:", first_reason]))
    gaps = _corrected(estimates)
    design = SplitDesign(summary, dataset, summary.metric)
    sample = summary.samples[dataset, reference]
    why = _why_a_bootstrap(design, sample, len(gaps)) if design.bootstrap else _why_a_t_test(design, sample)
    conclusion = _against(reference, gaps, summary.direction) if baseline else _on_the_leader(reference, gaps, refusals)
    caution = Note.joined([f"No test of {listing(refusals, most=5)}:", first_reason]) if refusals else None
    test = BOOTSTRAP if design.bootstrap else T_TEST
    return WithinDataset(dataset, why, test, reference, gaps, conclusion, list(refusals), caution)


def untested_notes(tests: Sequence[WithinDataset]) -> list[str]:
    """Why tests are missing. A reason that several data sets share is given once."""
    datasets_of = defaultdict(list)
    for test in tests:
        if test.caution or not test.test:
            datasets_of[test.caution or test.why].append(test.dataset)
    return [Note.joined([f"{listing(datasets, most=15)}:", reason]) for reason, datasets in datasets_of.items()]


def _corrected(estimates: dict[str, Difference]) -> list[PairedTest]:
    adjusted = holm([estimate.p for estimate in estimates.values()])
    return [PairedTest(method, *estimates[method], p_holm) for method, p_holm in zip(estimates, adjusted, strict=True)]


def _why_a_bootstrap(design: SplitDesign, sample: Sample, comparisons: int) -> str:
    units = "groups" if design.about.test_groups else "rows"
    opening = "The splits test mostly the same target set" if design.is_transfer else "There is one fixed test set"
    why = f"{opening}, so its {units} are resampled {SAMPLES:,} times, alike for all methods."
    repeats = len(sample.by_split)
    if repeats > 1:
        varied = "labelled rows and seeds" if design.is_transfer else "seeds"
        why += f" The spread over the {varied} of {repeats} repeats is added."
    if 2 * comparisons / (SAMPLES + 1) >= ALPHA:
        return Note.joined(
            [why, Note.advising("So many comparisons cannot reach significance.", "Name fewer methods.")]
        )
    return why


def _why_a_t_test(design: SplitDesign, sample: Sample) -> str:
    splits = len(per_test_set(sample.by_split, design.about))
    why = f"The {splits} splits share training rows, so the t-test has Nadeau and Bengio's correction."
    if sample.is_pooled:
        why += " A fold counts by how the pooled score changes without it."
    if design.about.is_bootstrapped and is_of_predictions(design.summary.metric):
        why += " A bootstrap of the target rows would be narrower, but these results do not allow one."
    if splits < len(sample.by_split):
        why += " Repeats of one split count once, with their mean."
    if splits < FEW_SPLITS:
        why += " So few splits can show only a very large difference."
    return why


def _on_the_leader(leader: str, gaps: list[PairedTest], untested: Collection[str]) -> str:
    close = [gap.method for gap in gaps if gap.p_holm >= ALPHA]
    if not close:
        others = "every method that could be tested" if untested else "every other method"
        return f"{leader} leads, and is significantly ahead of {others}."
    place = "shares first place" if gaps[0].difference == 0 else "leads"
    return f"{leader} {place}, but is not significantly ahead of {listing(close, most=5)}."


def _against(baseline: str, gaps: list[PairedTest], direction: int) -> str:
    is_better = [direction * gap.difference > 0 for gap in gaps if gap.p_holm < ALPHA]
    tally = f"{is_better.count(True)} significantly better, {is_better.count(False)} significantly worse"
    return f"Against {baseline}: {tally}, {len(gaps) - len(is_better)} not told apart."
