"""Hold each claim of a paper against a run."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, product

from imbal.analysis.papers import claim_rules as rules
from imbal.analysis.papers.claim_rules import Tolerance
from imbal.analysis.papers.claimed_figures import ClaimedFigures, PointEstimates, TooFewDatasets
from imbal.analysis.papers.verdicts import (
    AS_RUN,
    INCONCLUSIVE,
    LARGER_SAMPLES,
    NOT_COMPARABLE,
    REPRODUCED,
    SIDES,
    Evidence,
    Figures,
    Judgement,
    SampleSize,
    Side,
    of_all_parts,
)
from imbal.analysis.significance.across_datasets import ROPE
from imbal.analysis.significance.statistics import datasets_needed
from imbal.analysis.summaries.measures import NoTest
from imbal.errors import listing
from imbal.intervals.estimate import Difference, Estimate
from imbal.results.run import NotStored, Run
from imbal.results.run_record import ClaimRecord

A_TIE = 1e-10  # a lead no larger than this is none
NO_FIGURES = Figures("–", None)
DECIMAL_KEYS = {"value", "above", "by_over", "by_under", "alike", "within"}
OTHER_KEYS = {"wins", "place", "largest_on", "relative"}


def judge(run: Run) -> list[Judgement]:
    """Give a verdict on each claim of the run's config."""
    return [
        _ClaimTest(ClaimedFigures(_under_its_conditions(run, claim), claim)).judgement() for claim in run.config.claims
    ]


def _under_its_conditions(run: Run, claim: ClaimRecord) -> Run:
    written = {(name, float(level)): level for name, levels in run.conditions.items() for level in levels}
    return run.where({name: written[name, level] for name, level in claim.where.items()})


class _ClaimTest:
    """One claim, held against a run."""

    def __init__(self, figures: ClaimedFigures) -> None:
        self.figures = figures
        self.run = figures.run
        self.claim = figures.claim
        self.datasets = self.claim.dataset or [*self.run.datasets, *self.run.not_run]

    def judgement(self) -> Judgement:
        claim = self.claim
        obstacle = self._obstacle()
        evidence = obstacle or self._evidence(AS_RUN)
        if claim.differs and evidence.outcome != NOT_COMPARABLE:
            evidence = Evidence(NOT_COMPARABLE, evidence.ours, claim.differs)
        is_open = evidence.outcome == INCONCLUSIVE and evidence.ours is not NO_FIGURES
        return Judgement(
            experiment=self.run.name,
            claim=claim,
            metric=self.figures.of_methods.measure.title,
            published=self._published(),
            evidence=evidence,
            foreseen={size: self._evidence(size).outcome for size in LARGER_SAMPLES if is_open},
            leans=self._leaning() if evidence.outcome == INCONCLUSIVE and not obstacle else None,
            is_on_recorded_data=self._is_on_recorded_data(),
        )

    def _leaning(self) -> Side | None:
        """Judge the claim by our figures alone. A tie is no lead, and so leans against one."""
        evidence = _ClaimTestByMeans(PointEstimates(self.run, self.claim))._evidence(AS_RUN)
        return None if evidence.ours is NO_FIGURES else SIDES.get(evidence.outcome, "against")

    def _is_on_recorded_data(self) -> bool:
        then = self.run.config.recorded_on
        now = {name: about.fingerprint for name, about in self.run.datasets.items()}
        return then is None or all(then.get(name) == now.get(name) for name in self._all_datasets)

    def _published(self) -> Figures:
        claim = self.claim
        decimals = claim.model_dump(include=DECIMAL_KEYS, exclude_defaults=True)
        numbers: dict[str, object] = {key: float(figure) for key, figure in decimals.items()}
        numbers |= claim.model_dump(include=OTHER_KEYS, exclude_defaults=True)
        if claim.by:
            numbers["by"] = list(map(float, claim.by))
        share = " of the rival's" if claim.relative else ""
        margin = f" ± {self._margin:g}" if self._margin and not claim.differs else ""
        place = f"top {claim.place}" if claim.place > 1 else "ahead"
        wordings = [
            (claim.by, f"ahead by {' to '.join(claim.by)}{margin}{share}"),
            (claim.value, f"{claim.value}{margin}"),
            (claim.above, f"above {claim.above}"),
            (claim.by_over, f"ahead by over {claim.by_over}{share}"),
            (claim.by_under, f"no gain, taken as under {claim.by_under}{share}"),
            (claim.alike, f"alike, taken as within {claim.alike}"),
            (claim.wins, f"{place} on {claim.wins}"),
            (claim.largest_on, f"most on {claim.largest_on}"),
        ]
        return Figures(next((text for given, text in wordings if given), "ahead"), numbers)

    @cached_property
    def _margin(self) -> float:
        """How far our figure may lie from a published level, or from the published size of a lead."""
        if self.claim.within is not None:
            return float(self.claim.within)
        if self.claim.by:
            return min(ROPE, min(map(float, self.claim.by)) / 2)
        present = [name for name in self.datasets if name in self.run.datasets]
        is_exact = bool(present) and all(map(self.figures.is_deterministic, present))
        return 0.0 if is_exact or self.figures.of_methods.measure.is_tally else ROPE

    @property
    def _datasets_of_effect(self) -> list[str]:
        effect = self.claim.effect
        return (effect.dataset or self.datasets) if effect else []

    @property
    def _all_datasets(self) -> list[str]:
        return list(dict.fromkeys([*self.datasets, *self._datasets_of_effect]))

    def _obstacle(self) -> Evidence | None:
        """Find a score that the claim needs and that the run does not have."""
        absent = tuple(name for name in self._all_datasets if name in self.run.not_run)
        if absent:
            return Evidence(NOT_COMPARABLE, NO_FIGURES, f"not run: {listing(absent)}", absent=absent)
        claim = self.claim
        needs = [
            (self.figures.of_methods, self.datasets, claim.method),
            (self.figures.of_rivals, self.datasets, claim.beats),
        ]
        if claim.effect:
            needs.append((self.figures.of_methods, self._datasets_of_effect, [claim.effect.method]))
            needs.append((self.figures.of_rivals, self._datasets_of_effect, [claim.effect.beats]))
        for summary, datasets, methods in needs:
            for dataset, method in product(datasets, methods):
                sample = summary.samples.get((dataset, method))
                if sample is None:
                    return Evidence(NOT_COMPARABLE, NO_FIGURES, f"not run: {method} on {dataset}")
                if sample.failed:
                    return _without_test(f"{method} failed on {dataset}.")
                if not sample.is_whole:
                    return Evidence(
                        NOT_COMPARABLE, NO_FIGURES, f"{summary.metric} does not apply to {method} on {dataset}"
                    )
        return None

    def _evidence(self, size: SampleSize) -> Evidence:
        claim = self.claim
        try:
            if claim.wins:
                return self._on_wins(claim.wins, size)
            if claim.largest_on:
                return self._on_largest(claim.largest_on, size)
            if claim.beats or claim.alike:
                return self._on_leads(size)
            return self._on_levels(size)
        except TooFewDatasets as reason:
            return Evidence(INCONCLUSIVE, NO_FIGURES, str(reason), why_undecided=f"More data could settle it: {reason}")
        except (NoTest, NotStored) as reason:
            return _without_test(str(reason))

    def _on_levels(self, size: SampleSize) -> Evidence:
        places = list(product(self.datasets, self.claim.method))
        parts = [self._on_a_level(dataset, method, size) for dataset, method in places]
        means = [self.figures.of_methods.samples[place].mean for place in places]
        return _deciding(parts, support=means)

    def _on_a_level(self, dataset: str, method: str, size: SampleSize) -> Evidence:
        summary = self.figures.of_methods
        mean = summary.samples[dataset, method].mean
        digits = 0 if summary.measure.is_tally else 4
        text = f"{mean:.{digits}f}"
        tolerance = Tolerance.around([self.claim.value], self._margin) if self.claim.value else None
        try:
            ours = self.figures.level(dataset, method, size)
        except (NoTest, NotStored) as reason:  # the figure alone can still lie within the margin
            figure = Figures(text, {"mean": mean, "low": None, "high": None}, text)
            if tolerance and tolerance.holds(mean):
                return Evidence(REPRODUCED, figure, "our figure alone")
            return _without_test(str(reason))._replace(ours=figure)
        if tolerance:
            outcome = rules.is_at_level(ours, tolerance, summary.direction)
        else:
            outcome = rules.is_above(ours.low, ours.high, float(self.claim.above or 0))
        interval = f" [{ours.low:.{digits}f}, {ours.high:.{digits}f}]" if ours.low < ours.high else ""
        basis = self.figures.name_of_test(dataset)
        if len(self.datasets) * len(self.claim.method) > 1:
            basis += f"; decided by {method} on {dataset}"
        return Evidence(outcome, Figures(text + interval, _ends(ours), text), basis)

    def _on_leads(self, size: SampleSize) -> Evidence:
        claim = self.claim
        pairs = list(product(claim.method, claim.beats) if claim.beats else combinations(claim.method, 2))
        parts = [self._on_a_pair(method, rival, size) for method, rival in pairs]
        leads = [float(self.figures.gains(self.datasets, *pair).mean()) for pair in pairs]
        if claim.alike:
            leads = [-abs(lead) for lead in leads]
        elif claim.by_under:
            leads = [-lead for lead in leads]
        parts = [part._replace(support=lead) for part, lead in zip(parts, leads, strict=True)]
        held = sum(SIDES.get(part.outcome) == "for" for part in parts)
        deciding = _deciding(parts, support=leads)._replace(pairs=len(pairs), pairs_held=held)
        if len(pairs) > 1:
            return deciding._replace(basis=f"{deciding.basis}; decided by {deciding.pair}")
        return deciding if claim.finding else deciding._replace(pair=None)

    def _on_a_pair(self, method: str, rival: str, size: SampleSize) -> Evidence:
        pair = f"{method} against {rival}"
        datasets = self.datasets
        same = [] if self._no_gap_margin else self._where_one_model(method, rival)
        if self.claim.across:
            datasets = [dataset for dataset in datasets if dataset not in same]  # as Wilcoxon's test drops ties
        enough = datasets_needed(comparisons=1) if self.claim.across else 1
        if same and len(self.datasets) - len(same) < enough:
            return self._on_one_model(method, rival, same)
        lead = self.figures.lead(datasets, method, rival, size)
        text = f"{lead.value:+.3f} [{lead.low:+.3f}, {lead.high:+.3f}]"
        numbers = _ends(lead)
        basis = self.figures.name_of_test(datasets[0])
        if self.claim.across:
            wins = int((self.figures.gains(datasets, method, rival) > A_TIE).sum())
            text += f", ahead on {wins} of {len(datasets)}"
            numbers |= {"wins": wins, "of": len(datasets)}
            basis += f"; without {len(same)} on which they are the same model" if same else ""
        why_undecided = None
        if self._narrowed_margin < self._no_gap_margin:
            basis += f"; to hold, under {self._narrowed_margin:.4f}, which is half of the effect"
            if not self._narrowed_margin:
                why_undecided = "More data cannot settle it: the effect that it is set against is absent."
        return Evidence(self._on_a_lead(lead), Figures(text, numbers, f"{lead.value:+.3f}"), basis, pair, why_undecided)

    def _where_one_model(self, method: str, rival: str) -> list[str]:
        return [dataset for dataset in self.datasets if self.figures.are_one_model(dataset, method, rival)]

    def _on_one_model(self, method: str, rival: str, same: list[str]) -> Evidence:
        where = f" on {len(same)} of {len(self.datasets)} data sets" if len(self.datasets) > 1 else ""
        basis = f"they came out as the same model{where}"
        why_undecided = "More data cannot settle it: two of its methods came out as the same model."
        lead = float(self.figures.gains(self.datasets, method, rival).mean())
        ours = Figures(f"{lead:+.3f}", {"mean": lead, "low": None, "high": None}, f"{lead:+.3f}")
        return Evidence(INCONCLUSIVE, ours, basis, f"{method} against {rival}", why_undecided)

    @property
    def _no_gap_margin(self) -> float:
        """The margin of a claim that there is no gain or no difference, and else 0."""
        return float(self.claim.alike or self.claim.by_under or 0)

    @cached_property
    def _narrowed_margin(self) -> float:
        """That margin, but at most half of the effect, so that a gap within it is nearer to none than to the effect."""
        effect = self.claim.effect
        if effect is None:
            return self._no_gap_margin
        size = float(self.figures.gains(self._datasets_of_effect, effect.method, effect.beats).mean())
        return min(self._no_gap_margin, max(0.0, size / 2))

    def _on_a_lead(self, lead: Difference) -> str:
        claim = self.claim
        if claim.alike:
            return rules.is_no_gap(lead, self._no_gap_margin, self._narrowed_margin)
        if claim.by_under:
            return rules.is_no_gain(lead, self._no_gap_margin, self._narrowed_margin)
        if claim.by:
            return rules.is_lead_of_size(lead, Tolerance.around(claim.by, self._margin))
        return rules.is_above(lead.low, lead.high, float(claim.by_over or 0))

    def _on_wins(self, claimed: int, size: SampleSize) -> Evidence:
        """A place is sure if enough rivals are significantly behind, and lost if enough are significantly ahead."""
        [method] = self.claim.method
        place = self.claim.place
        sure = 0
        by_means = 0
        in_reach = 0
        for dataset in self.datasets:
            leads = {rival: self.figures.lead([dataset], method, rival, size) for rival in self.claim.beats}
            not_behind = [rival for rival, lead in leads.items() if lead.high <= A_TIE]
            ahead = [rival for rival in not_behind if not self.figures.are_one_model(dataset, method, rival)]
            sure += sum(lead.low <= A_TIE for lead in leads.values()) < place
            by_means += sum(lead.value <= A_TIE for lead in leads.values()) < place
            in_reach += len(ahead) < place
        numbers: dict[str, object] = {"wins": by_means, "low": sure, "high": in_reach, "of": len(self.datasets)}
        return Evidence(
            rules.is_above(sure, in_reach, claimed - 1),
            Figures(f"{by_means} of {len(self.datasets)} by the means", numbers, f"{by_means} of {len(self.datasets)}"),
            f"by the 95% intervals, at least {sure} and at most {in_reach}",
        )

    def _on_largest(self, named: str, size: SampleSize) -> Evidence:
        [method] = self.claim.method
        outcomes = [REPRODUCED]
        for rival in self.claim.beats:
            leads = {dataset: self.figures.lead([dataset], method, rival, size) for dataset in self.datasets}
            outcomes += [rules.is_larger(leads[named], lead) for dataset, lead in leads.items() if dataset != named]
            if len(self._where_one_model(method, rival)) == len(self.datasets):
                return self._on_one_model(method, rival, self.datasets)
        largest = max(leads, key=lambda dataset: leads[dataset].value)
        text = f"most on {largest} ({leads[largest].value:+.3f})"
        if largest != named:
            text += f"; {named} {leads[named].value:+.3f}"
        numbers: dict[str, object] = {
            "largest_on": largest,
            "leads": {name: lead.value for name, lead in leads.items()},
        }
        basis = "95% interval of its lead less that on each other data set"
        return Evidence(of_all_parts(outcomes), Figures(text, numbers, largest), basis)


class _ClaimTestByMeans(_ClaimTest):
    """A claim held against our figures as if they had no error, to see which way they lean."""

    @cached_property
    def _narrowed_margin(self) -> float:
        """Where the effect is absent, the stated margin is all there is to go by."""
        return super()._narrowed_margin or self._no_gap_margin


def _deciding(parts: Sequence[Evidence], support: Sequence[float]) -> Evidence:
    """Pick the part that decides a claim. Of those with its verdict, that is the one that suits the claim least."""
    outcome = of_all_parts(part.outcome for part in parts)
    candidates = [number for number, part in enumerate(parts) if part.outcome == outcome]
    hindered = [number for number in candidates if parts[number].why_undecided and outcome == INCONCLUSIVE]
    return parts[min(hindered or candidates, key=support.__getitem__)]


def _without_test(reason: str) -> Evidence:
    return Evidence(INCONCLUSIVE, NO_FIGURES, reason, why_undecided=f"More data alone cannot settle it: {reason}")


def _ends(found: Estimate | Difference) -> dict[str, object]:
    return {"mean": found.value, "low": found.low, "high": found.high}
