"""Verdicts on a paper's claims. One and the same interval confirms a claim and refutes it."""

import math
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from imbal.analysis.differences import Design, difference, level
from imbal.analysis.measuring import NoTest
from imbal.analysis.statistics import Estimate
from imbal.analysis.summary import Summary
from imbal.analysis.verdicts import BETTER, NO, OTHER, UNSURE, YES, Figures, Judgement, of_all_parts
from imbal.errors import listing
from imbal.metrics import METRICS
from imbal.results.run import NotStored, Run
from imbal.results.run_record import ClaimRecord

A_TIE = 1e-10  # a lead no larger than this is none
NO_FIGURES = Figures("–", None)
DECIMAL_KEYS = {"value", "above", "by_over", "by_under", "alike"}
OTHER_KEYS = {"wins", "place", "largest_on", "relative"}


class Evidence(NamedTuple):
    outcome: str
    ours: Figures
    basis: str


class Span(NamedTuple):
    """Our figure, the ends of its tolerance, and the rule that gave them."""

    mean: float
    low: float
    high: float
    rule: str


def judge(run: Run) -> list[Judgement]:
    return [_Trial(run, claim).judgement() for claim in run.config.claims]


def _above(low: float, high: float, bar: float) -> str:
    if low > bar:
        return YES
    return NO if high <= bar else UNSURE


def _printed_range(figures: Sequence[str]) -> tuple[float, float]:
    """All that rounds to the figure, or lies between the two figures."""
    ends = []
    for figure in map(Decimal, figures):
        half_a_digit = Decimal(5).scaleb(int(figure.as_tuple().exponent) - 1)
        ends += [figure - half_a_digit, figure + half_a_digit]
    return float(min(ends)), float(max(ends))


def _published(claim: ClaimRecord) -> Figures:
    decimals = claim.model_dump(include=DECIMAL_KEYS, exclude_defaults=True)
    numbers: dict[str, object] = {key: float(figure) for key, figure in decimals.items()}
    numbers |= claim.model_dump(include=OTHER_KEYS, exclude_defaults=True)
    if claim.by:
        numbers["by"] = list(map(float, claim.by))
    return Figures(_wording(claim), numbers)


def _wording(claim: ClaimRecord) -> str:
    share = " of the rival's" if claim.relative else ""
    lead = f"top {claim.place}" if claim.place > 1 else "ahead"
    wordings = [
        (claim.by, f"ahead by {' to '.join(claim.by)}{share}"),
        (claim.value, f"{claim.value}"),
        (claim.above, f"above {claim.above}"),
        (claim.by_over, f"ahead by over {claim.by_over}{share}"),
        (claim.by_under, f"no gain, taken as under {claim.by_under}{share}"),
        (claim.alike, f"alike, taken as within {claim.alike}"),
        (claim.wins, f"{lead} on {claim.wins}"),
        (claim.largest_on, f"most on {claim.largest_on}"),
    ]
    return next((text for given, text in wordings if given), "ahead")


def _ends(span: Span | Estimate) -> dict[str, object]:
    return {"mean": span.mean, "low": span.low, "high": span.high}


class _Trial:
    """One claim, held against a run."""

    def __init__(self, run: Run, claim: ClaimRecord) -> None:
        self.run = run
        self.claim = claim
        self.summary = Summary.of(run, claim.metric)
        self.of_rivals = Summary.of(run, claim.rival_metric or claim.metric)
        self.methods = claim.method
        self.rivals = claim.beats
        self.datasets = claim.dataset or [*run.datasets, *run.not_run]

    def judgement(self) -> Judgement:
        claim = self.claim
        try:
            evidence = self._obstacle() or self._evidence()
        except (NoTest, NotStored) as reason:
            evidence = Evidence(UNSURE, NO_FIGURES, str(reason))
        if claim.differs and evidence.outcome != OTHER:
            evidence = Evidence(OTHER, evidence.ours, claim.differs)
        return Judgement(
            says=claim.says,
            published=_published(claim),
            ours=evidence.ours,
            verdict=evidence.outcome,
            basis=evidence.basis,
            recorded=self._recorded(evidence.outcome),
            finding=claim.finding,
            own_question=claim.own_question,
        )

    def _recorded(self, outcome: str) -> str | None:
        """The verdict on record, if it was reached on the same data."""
        then = self.run.config.recorded_on
        now = {name: about.fingerprint for name, about in self.run.datasets.items()}
        if then is not None and any(then.get(name) != now.get(name) for name in self.datasets):
            return None
        if self.claim.verdict_includes_better and outcome == BETTER:
            return BETTER
        return self.claim.verdict

    def _obstacle(self) -> Evidence | None:
        absent = [name for name in self.datasets if name in self.run.not_run]
        if absent:
            return Evidence(OTHER, NO_FIGURES, f"not run: {listing(absent)}")
        for summary, methods in ((self.summary, self.methods), (self.of_rivals, self.rivals)):
            for dataset, method in product(self.datasets, methods):
                sample = summary.samples.get((dataset, method))
                if sample is None:
                    return Evidence(OTHER, NO_FIGURES, f"not run: {method} on {dataset}")
                if sample.failed:
                    return Evidence(UNSURE, NO_FIGURES, f"{method} failed on {dataset}")
                if not sample.is_whole:
                    return Evidence(OTHER, NO_FIGURES, f"{summary.metric} does not apply to {method} on {dataset}")
        return None

    def _evidence(self) -> Evidence:
        if self.claim.wins:
            return self._wins(self.claim.wins)
        if self.claim.largest_on:
            return self._largest(self.claim.largest_on)
        return self._leads() if self.rivals or self.claim.alike else self._level()

    def _level(self) -> Evidence:
        spans = [self._span(dataset, method) for dataset, method in product(self.datasets, self.methods)]
        lowest = min(spans)
        digits = 0 if self.summary.measure.is_tally else 4
        ours = f"{'lowest ' if len(spans) > 1 else ''}{lowest.mean:.{digits}f}"
        if lowest.low < lowest.high:
            ours += f" [{lowest.low:.{digits}f}, {lowest.high:.{digits}f}]"
        return Evidence(of_all_parts(map(self._on_a_level, spans)), Figures(ours, _ends(lowest)), lowest.rule)

    def _on_a_level(self, span: Span) -> str:
        if not self.claim.value:
            return _above(span.low, span.high, float(self.claim.above or 0))
        least, most = _printed_range([self.claim.value])
        if span.low <= most and span.high >= least:
            return YES
        return BETTER if self.summary.direction * (span.mean - most) > 0 else NO

    def _span(self, dataset: str, method: str) -> Span:
        about = self.run.datasets[dataset]
        sample = self.summary.samples[dataset, method]
        is_tally = self.summary.measure.is_tally
        if about.protocol.use == "whole" or (is_tally and sample.sd is None):
            return Span(sample.mean, sample.mean, sample.mean, "deterministic: the printed precision")
        if about.fixed_test_set and self.summary.metric in METRICS:
            found = level(self.summary, [dataset], method)
            return Span(sample.mean, found.low, found.high, "95% bootstrap interval")
        sd = float(sample.by_split.std(ddof=1)) if len(sample.by_split) > 1 else 0.0
        rule = "one sd over the repeats" if is_tally else "one sd over the splits"
        return Span(sample.mean, sample.mean - sd, sample.mean + sd, rule)

    def _lead(self, datasets: list[str], method: str, rival: str) -> Estimate:
        """The method's lead over the rival, which is positive where it is the better one."""
        lead = difference(self.summary, datasets, method, rival, self.of_rivals).times(self.summary.direction)
        if not self.claim.relative:
            return lead
        base = float(np.mean([self.of_rivals.samples[dataset, rival].mean for dataset in datasets]))
        if base <= 0:
            raise NoTest(f"{rival} scores 0 or less, so there is no relative lead")
        return lead.times(1 / base)

    def _leads(self) -> Evidence:
        pairs = product(self.methods, self.rivals) if self.rivals else combinations(self.methods, 2)
        leads = {pair: self._lead(self.datasets, *pair) for pair in pairs}
        outcomes = {pair: self._on_a_lead(lead) for pair, lead in leads.items()}
        outcome = of_all_parts(outcomes.values())
        pair = min((pair for pair in leads if outcomes[pair] == outcome), key=lambda pair: self._ease(leads[pair]))
        design = Design(self.summary, self.datasets[0], self.of_rivals.metric)
        basis = "95% paired bootstrap interval" if design.bootstrap else "95% corrected t interval"
        if len(leads) > 1:
            basis += f"; decided by {pair[0]} against {pair[1]}"
        lead = leads[pair]
        ours = f"{lead.mean:+.3f} [{lead.low:+.3f}, {lead.high:+.3f}]"
        return Evidence(outcome, Figures(ours, _ends(lead)), basis)

    def _ease(self, lead: Estimate) -> float:
        """How well a lead suits the claim. It is lowest for the one that speaks most against it."""
        if self.claim.alike:
            return -abs(lead.mean)
        return -lead.mean if self.claim.by_under else lead.mean

    def _on_a_lead(self, lead: Estimate) -> str:
        margin = self.claim.alike or self.claim.by_under
        if margin:
            sides = [lead, lead.times(-1)] if self.claim.alike else [lead]
            return of_all_parts(_above(-side.high, -side.low, -float(margin)) for side in sides)
        if not self.claim.by:
            return _above(lead.low, lead.high, float(self.claim.by_over or 0))
        least, most = _printed_range(self.claim.by)
        if lead.low > most:
            return BETTER
        if lead.high < least:
            return NO
        return YES if lead.low > 0 else UNSURE

    def _wins(self, claimed: int) -> Evidence:
        """A place is sure if enough rivals are significantly behind, and lost if enough are significantly ahead."""
        place = self.claim.place
        sure = by_means = in_reach = 0
        for dataset in self.datasets:
            leads = [self._lead([dataset], self.methods[0], rival) for rival in self.rivals]
            sure += sum(lead.low <= A_TIE for lead in leads) < place
            by_means += sum(lead.mean <= A_TIE for lead in leads) < place
            in_reach += sum(lead.high <= A_TIE for lead in leads) < place
        outcome = _above(sure, in_reach, claimed - 1)
        basis = f"by the 95% intervals, at least {sure} and at most {in_reach}"
        numbers: dict[str, object] = {"wins": by_means, "low": sure, "high": in_reach, "of": len(self.datasets)}
        return Evidence(outcome, Figures(f"{by_means} of {len(self.datasets)} by the means", numbers), basis)

    def _largest(self, named: str) -> Evidence:
        outcomes = [YES]
        for rival in self.rivals:
            leads = {dataset: self._lead([dataset], self.methods[0], rival) for dataset in self.datasets}
            outcomes += [_exceeds(leads[named], lead) for dataset, lead in leads.items() if dataset != named]
        largest = max(leads, key=lambda dataset: leads[dataset].mean)
        ours = f"most on {largest} ({leads[largest].mean:+.3f})"
        if largest != named:
            ours += f"; {named} {leads[named].mean:+.3f}"
        numbers: dict[str, object] = {"largest_on": largest, "leads": {name: lead.mean for name, lead in leads.items()}}
        basis = "95% interval of its lead less that on each other data set"
        return Evidence(of_all_parts(outcomes), Figures(ours, numbers), basis)


def _exceeds(first: Estimate, second: Estimate) -> str:
    """The verdict on the first being the larger. They are of different data sets, so their errors are independent."""
    gap = first.mean - second.mean
    low = gap - math.hypot(first.mean - first.low, second.high - second.mean)
    high = gap + math.hypot(first.high - first.mean, second.mean - second.low)
    return _above(low, high, 0)
