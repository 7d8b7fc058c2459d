"""Verdicts on a paper's claims. Every tolerance comes from a rule in this file, never from a config."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from imbal.analysis.significance import difference
from imbal.analysis.statistics import Estimate
from imbal.analysis.summary import Summary
from imbal.errors import listing
from imbal.metrics import Counts
from imbal.results.run import NoPredictions, Run, TooFewGroups

YES, NO, UNSURE, OTHER = "reproduced", "not reproduced", "inconclusive", "not comparable"


class Finding(NamedTuple):
    verdict: str
    ours: str
    basis: str


@dataclass(frozen=True)
class Judgement:
    says: str
    published: str
    ours: str
    verdict: str
    basis: str
    recorded: str | None  # the verdict on record, if it was reached on the same data

    @property
    def changed(self) -> bool:
        return self.recorded not in (None, self.verdict)


def judge(experiment: Run) -> list[Judgement]:
    return [_Claim(experiment, claim).judged() for claim in experiment.record["config"]["claims"]]


class _NoTest(Exception):
    pass


def _overall(verdicts: Iterable[str]) -> str:
    """A claim about several things holds if it holds for all, and fails if it fails for one."""
    found = set(verdicts)
    return NO if NO in found else UNSURE if UNSURE in found else YES


def _above(low: float, high: float, level: float) -> str:
    return YES if low > level else NO if high <= level else UNSURE


def _printed_range(figures: list[str]) -> tuple[float, float]:
    """All that rounds to the figure, or lies between the two figures."""
    ends = [(Decimal(text), Decimal(5).scaleb(int(Decimal(text).as_tuple().exponent) - 1)) for text in figures]
    return float(min(end - half for end, half in ends)), float(max(end + half for end, half in ends))


class _Claim:
    def __init__(self, experiment: Run, claim: dict[str, Any]) -> None:
        self.experiment, self.claim = experiment, claim
        self.summary = Summary.of(experiment, claim["metric"])
        self.methods, self.rivals = claim["method"], claim.get("beats", [])
        self.not_run = [absent["name"] for absent in experiment.record["not_run"]]
        self.datasets = claim.get("dataset") or [*experiment.datasets, *self.not_run]

    def judged(self) -> Judgement:
        finding = self._finding()
        if "differs" in self.claim and finding.verdict != OTHER:
            finding = Finding(OTHER, finding.ours, self.claim["differs"])
        recorded = self.claim.get("verdict") if self._on_recorded_data() else None
        return Judgement(self.claim["says"], self._published(), finding.ours, finding.verdict, finding.basis, recorded)

    def _on_recorded_data(self) -> bool:
        recorded = self.experiment.record["config"]["recorded_on"]
        now = {name: about["fingerprint"] for name, about in self.experiment.datasets.items()}
        return recorded is None or all(recorded.get(name) == now.get(name) for name in self.datasets)

    def _published(self) -> str:
        claim = self.claim
        share = " of the rival's" * claim.get("relative", False)
        wording = {
            "value": "{}",
            "above": "above {}",
            "by_over": "ahead by over {}" + share,
            "wins": ("ahead" if claim.get("place", 1) == 1 else f"top {claim.get('place')}") + " on {}",
            "largest_on": "most on {}",
        }
        if "by" in claim:
            return f"ahead by {' to '.join(claim['by'])}{share}"
        return next((text.format(claim[key]) for key, text in wording.items() if key in claim), "ahead")

    def _finding(self) -> Finding:
        if absent := [name for name in self.datasets if name in self.not_run]:
            return Finding(OTHER, "–", f"not run: {listing(absent)}")
        for dataset, method in product(self.datasets, [*self.methods, *self.rivals]):
            if (dataset, method) not in self.summary.entries:
                return Finding(OTHER, "–", f"not run: {method} on {dataset}")
            if not self.summary.whole(dataset, method):
                return Finding(UNSURE, "–", f"{method} failed on {dataset}")
        try:
            if not self.rivals:
                return self._figure()
            return (
                self._wins() if "wins" in self.claim else self._most() if "largest_on" in self.claim else self._order()
            )
        except (_NoTest, NoPredictions) as reason:
            return Finding(UNSURE, "–", str(reason))
        except TooFewGroups as reason:
            return Finding(UNSURE, "–", f"The test set needs a bootstrap. {reason}")

    def _figure(self) -> Finding:
        spans = [self._span(dataset, method) for dataset, method in product(self.datasets, self.methods)]
        if "value" in self.claim:
            least, most = _printed_range([self.claim["value"]])
            verdicts = [YES if low <= most and high >= least else NO for _, low, high, _ in spans]
        else:
            verdicts = [_above(low, high, float(self.claim.get("above", 0))) for _, low, high, _ in spans]
        digits = 0 if self.summary.metric in Counts._fields else 4
        least_mean, low, high, basis = min(spans)
        ours = f"{least_mean:.{digits}f}" + (f" [{low:.{digits}f}, {high:.{digits}f}]" if low < high else "")
        return Finding(_overall(verdicts), f"lowest {ours}" if len(spans) > 1 else ours, basis)

    def _span(self, dataset: str, method: str) -> tuple[float, float, float, str]:
        """Our figure, the ends of its tolerance, and the rule that gave them."""
        about, entry = self.experiment.datasets[dataset], self.summary.entries[dataset, method]
        is_count = self.summary.metric in Counts._fields
        if about["protocol"]["use"] == "whole" or (is_count and entry.sd is None):
            return entry.mean, entry.mean, entry.mean, "deterministic: the printed precision"
        if about["fixed_test_set"] and not is_count:
            low, high = self.experiment.bootstrap(dataset, self.summary.metric)["methods"][entry.method]
            return entry.mean, low, high, "95% bootstrap interval"
        rule = "one sd over the repeats" if is_count else "one sd over the splits"
        return entry.mean, entry.mean - (entry.sd or 0), entry.mean + (entry.sd or 0), rule

    def _lead(self, datasets: list[str], method: str, rival: str) -> Estimate:
        if (lead := difference(self.summary, datasets, method, rival)) is None:
            raise _NoTest("fixed test sets cannot be pooled: write a claim per data set")
        if not self.claim.get("relative"):
            return lead
        if not (base := float(np.mean([self.summary.entries[dataset, rival].mean for dataset in datasets]))) > 0:
            raise _NoTest(f"{rival} scores 0 or less, so there is no relative lead")
        return lead._replace(mean=lead.mean / base, low=lead.low / base, high=lead.high / base)

    def _order(self) -> Finding:
        leads = {pair: self._lead(self.datasets, *pair) for pair in product(self.methods, self.rivals)}
        verdicts = {pair: self._on_a_lead(lead) for pair, lead in leads.items()}
        verdict = _overall(verdicts.values())
        pair = min((pair for pair in leads if verdicts[pair] == verdict), key=lambda pair: leads[pair].mean)
        ours = "{:+.3f} [{:+.3f}, {:+.3f}]".format(*leads[pair])
        fixed = self.experiment.datasets[self.datasets[0]]["fixed_test_set"]
        basis = "95% paired bootstrap interval" if fixed else "95% corrected t interval"
        return Finding(verdict, ours, f"{basis}; decided by {pair[0]} against {pair[1]}" if len(leads) > 1 else basis)

    def _on_a_lead(self, lead: Estimate) -> str:
        if "by" not in self.claim:
            return _above(lead.low, lead.high, float(self.claim.get("by_over", 0)))
        least, most = _printed_range(self.claim["by"])
        return NO if lead.high < least or lead.low > most else YES if lead.low > 0 else UNSURE

    def _wins(self) -> Finding:
        """A place is won by the means. It is out of reach only if enough rivals are significantly ahead."""
        place, won, in_reach = self.claim.get("place", 1), 0, 0
        for dataset in self.datasets:
            leads = [self._lead([dataset], self.methods[0], rival) for rival in self.rivals]
            won += sum(lead.mean < 1e-10 for lead in leads) < place  # a tie is no win
            in_reach += sum(lead.high <= 0 for lead in leads) < place
        wanted = self.claim["wins"]
        verdict = YES if won >= wanted else UNSURE if in_reach >= wanted else NO
        return Finding(verdict, f"{won} of {len(self.datasets)}", f"within the 95% intervals, at most {in_reach}")

    def _most(self) -> Finding:
        named, verdicts = self.claim["largest_on"], []
        for rival in self.rivals:
            leads = {dataset: self._lead([dataset], self.methods[0], rival) for dataset in self.datasets}
            largest = max(leads, key=lambda dataset: leads[dataset].mean)
            verdicts.append(YES if largest == named else NO if leads[largest].low > leads[named].high else UNSURE)
        ours = f"most on {largest} ({leads[largest].mean:+.3f})"
        ours += f"; {named} {leads[named].mean:+.3f}" * (largest != named)
        return Finding(_overall(verdicts), ours, "refuted only where the two 95% intervals are apart")
