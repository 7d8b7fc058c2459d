"""Verdicts on a paper's claims. One and the same interval confirms a claim and refutes it."""

import math
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from imbal.analysis.differences import difference
from imbal.analysis.measuring import NoTest, intervals
from imbal.analysis.statistics import Estimate
from imbal.analysis.summary import Summary
from imbal.analysis.verdicts import BETTER, NO, OTHER, UNSURE, YES, Judgement, of_all_parts
from imbal.errors import listing
from imbal.metrics import METRICS
from imbal.results.reading import Record
from imbal.results.run import NotStored, Run

A_TIE = 1e-10  # a lead no larger than this is none


class Evidence(NamedTuple):
    outcome: str
    ours: str
    basis: str


class Span(NamedTuple):
    """Our figure, the ends of its tolerance, and the rule that gave them."""

    mean: float
    low: float
    high: float
    rule: str


def judge(run: Run) -> list[Judgement]:
    return [_Trial(run, claim).judgement() for claim in run.config["claims"]]


def _above(low: float, high: float, level: float) -> str:
    return YES if low > level else NO if high <= level else UNSURE


def _printed_range(figures: Sequence[str]) -> tuple[float, float]:
    """All that rounds to the figure, or lies between the two figures."""
    ends = [(Decimal(text), Decimal(5).scaleb(int(Decimal(text).as_tuple().exponent) - 1)) for text in figures]
    return float(min(end - half for end, half in ends)), float(max(end + half for end, half in ends))


def _published(claim: Record) -> str:
    share = " of the rival's" if claim.get("relative") else ""
    if "by" in claim:
        return f"ahead by {' to '.join(claim['by'])}{share}"
    wording = {
        "value": "{}",
        "above": "above {}",
        "by_over": "ahead by over {}" + share,
        "by_under": "no gain, taken as under {}" + share,
        "alike": "alike, taken as within {}",
        "wins": (f"top {claim['place']}" if "place" in claim else "ahead") + " on {}",
        "largest_on": "most on {}",
    }
    return next((text.format(claim[key]) for key, text in wording.items() if key in claim), "ahead")


class _Trial:
    def __init__(self, run: Run, claim: Record) -> None:
        self.run, self.claim = run, claim
        self.summary = Summary.of(run, claim["metric"])
        self.of_rivals = Summary.of(run, claim.get("rival_metric", claim["metric"]))
        self.methods, self.rivals = claim["method"], claim.get("beats", [])
        self.datasets = claim.get("dataset") or [*run.datasets, *run.not_run]

    def judgement(self) -> Judgement:
        claim = self.claim
        try:
            outcome, ours, basis = self._obstacle() or self._evidence()
        except (NoTest, NotStored) as reason:
            outcome, ours, basis = UNSURE, "–", str(reason)
        if "differs" in claim and outcome != OTHER:
            outcome, basis = OTHER, claim["differs"]
        return Judgement(
            says=claim["says"],
            published=_published(claim),
            ours=ours,
            verdict=NO if outcome == BETTER else outcome,
            basis=basis,
            recorded=claim.get("verdict") if self._record_holds() else None,
            better=outcome == BETTER,
            finding=claim.get("finding"),
            own_question=claim.get("own_question", False),
        )

    def _record_holds(self) -> bool:
        """The first release, which knew no `tables`, confirmed `wins` and `largest_on` by the means alone."""
        if "tables" not in self.run.config and ("wins" in self.claim or "largest_on" in self.claim):
            return False
        recorded = self.run.config["recorded_on"]
        now = {name: about["fingerprint"] for name, about in self.run.datasets.items()}
        return recorded is None or all(recorded.get(name) == now.get(name) for name in self.datasets)

    def _obstacle(self) -> Evidence | None:
        if absent := [name for name in self.datasets if name in self.run.not_run]:
            return Evidence(OTHER, "–", f"not run: {listing(absent)}")
        for summary, methods in ((self.summary, self.methods), (self.of_rivals, self.rivals)):
            for dataset, method in product(self.datasets, methods):
                if (sample := summary.samples.get((dataset, method))) is None:
                    return Evidence(OTHER, "–", f"not run: {method} on {dataset}")
                if sample.failed:
                    return Evidence(UNSURE, "–", f"{method} failed on {dataset}")
                if not sample.is_whole:
                    return Evidence(OTHER, "–", f"{summary.metric} does not apply to {method} on {dataset}")
        return None

    def _evidence(self) -> Evidence:
        if "wins" in self.claim:
            return self._wins()
        if "largest_on" in self.claim:
            return self._largest()
        return self._leads() if self.rivals or "alike" in self.claim else self._level()

    def _level(self) -> Evidence:
        spans = [self._span(dataset, method) for dataset, method in product(self.datasets, self.methods)]
        lowest, digits = min(spans), 0 if self.summary.measure.is_tally else 4
        ours = f"{'lowest ' if len(spans) > 1 else ''}{lowest.mean:.{digits}f}"
        if lowest.low < lowest.high:
            ours += f" [{lowest.low:.{digits}f}, {lowest.high:.{digits}f}]"
        return Evidence(of_all_parts(map(self._on_a_level, spans)), ours, lowest.rule)

    def _on_a_level(self, span: Span) -> str:
        if "value" not in self.claim:
            return _above(span.low, span.high, float(self.claim.get("above", 0)))
        least, most = _printed_range([self.claim["value"]])
        if span.low <= most and span.high >= least:
            return YES
        return BETTER if self.summary.direction * (span.mean - most) > 0 else NO

    def _span(self, dataset: str, method: str) -> Span:
        about, sample = self.run.datasets[dataset], self.summary.samples[dataset, method]
        is_tally = self.summary.measure.is_tally
        if about["protocol"]["use"] == "whole" or (is_tally and sample.sd is None):
            return Span(sample.mean, sample.mean, sample.mean, "deterministic: the printed precision")
        if about["fixed_test_set"] and self.summary.metric in METRICS:
            low, high = intervals(self.run, dataset, self.summary.metric)["methods"][sample.method]
            return Span(sample.mean, low, high, "95% bootstrap interval")
        sd, rule = sample.sd or 0, "one sd over the repeats" if is_tally else "one sd over the splits"
        return Span(sample.mean, sample.mean - sd, sample.mean + sd, rule)

    def _lead(self, datasets: list[str], method: str, rival: str) -> Estimate:
        """Positive where the method is the better one."""
        lead = difference(self.summary, datasets, method, rival, self.of_rivals).times(self.summary.direction)
        if not self.claim.get("relative"):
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
        is_fixed = self.run.datasets[self.datasets[0]]["fixed_test_set"]
        basis = "95% paired bootstrap interval" if is_fixed else "95% corrected t interval"
        if len(leads) > 1:
            basis += f"; decided by {pair[0]} against {pair[1]}"
        return Evidence(outcome, "{:+.3f} [{:+.3f}, {:+.3f}]".format(*leads[pair]), basis)

    def _ease(self, lead: Estimate) -> float:
        """Lowest for the lead that speaks most against the claim."""
        if "alike" in self.claim:
            return -abs(lead.mean)
        return -lead.mean if "by_under" in self.claim else lead.mean

    def _on_a_lead(self, lead: Estimate) -> str:
        if margin := self.claim.get("alike") or self.claim.get("by_under"):
            sides = [lead, lead.times(-1)] if "alike" in self.claim else [lead]
            return of_all_parts(_above(-side.high, -side.low, -float(margin)) for side in sides)
        if "by" not in self.claim:
            return _above(lead.low, lead.high, float(self.claim.get("by_over", 0)))
        least, most = _printed_range(self.claim["by"])
        if lead.low > most:
            return BETTER
        return NO if lead.high < least else YES if lead.low > 0 else UNSURE

    def _wins(self) -> Evidence:
        """A place is sure if enough rivals are significantly behind, and lost if enough are significantly ahead."""
        place, sure, by_means, in_reach = self.claim.get("place", 1), 0, 0, 0
        for dataset in self.datasets:
            leads = [self._lead([dataset], self.methods[0], rival) for rival in self.rivals]
            sure += sum(lead.low <= A_TIE for lead in leads) < place
            by_means += sum(lead.mean <= A_TIE for lead in leads) < place
            in_reach += sum(lead.high <= A_TIE for lead in leads) < place
        wanted = self.claim["wins"]
        outcome = YES if sure >= wanted else UNSURE if in_reach >= wanted else NO
        basis = f"by the 95% intervals, at least {sure} and at most {in_reach}"
        return Evidence(outcome, f"{by_means} of {len(self.datasets)} by the means", basis)

    def _largest(self) -> Evidence:
        named, outcomes = self.claim["largest_on"], [YES]
        for rival in self.rivals:
            leads = {dataset: self._lead([dataset], self.methods[0], rival) for dataset in self.datasets}
            outcomes += [_exceeds(leads[named], lead) for dataset, lead in leads.items() if dataset != named]
        largest = max(leads, key=lambda dataset: leads[dataset].mean)
        ours = f"most on {largest} ({leads[largest].mean:+.3f})"
        if largest != named:
            ours += f"; {named} {leads[named].mean:+.3f}"
        return Evidence(of_all_parts(outcomes), ours, "95% interval of its lead less that on each other data set")


def _exceeds(first: Estimate, second: Estimate) -> str:
    """Of estimates from different data sets, whose errors are independent."""
    gap = first.mean - second.mean
    low = gap - math.hypot(first.mean - first.low, second.high - second.mean)
    high = gap + math.hypot(first.high - first.mean, second.mean - second.low)
    return _above(low, high, 0)
