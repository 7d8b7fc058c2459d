"""Significance tests, in words, in tables and as data."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from imbal.analysis.significance.across_datasets import ROPE, AcrossDatasets, Posterior, across, bayesian_tests
from imbal.analysis.significance.statistics import ALPHA, Friedman
from imbal.analysis.significance.within_dataset import PairedTest, WithinDataset, untested_notes, within
from imbal.analysis.summaries.selection import baseline_in
from imbal.analysis.summaries.summary import Ranked, Summary
from imbal.errors import listing
from imbal.messages.notes import Note
from imbal.results.measures import Measure
from imbal.tables.blocks import Block, Box, Heading, Table, boxes, sentences
from imbal.tables.runs.as_data import facet_as_data
from imbal.tables.runs.legends import averaging_note, leak_note
from imbal.tables.runs.run_tables import facet_text

if TYPE_CHECKING:
    from imbal.analysis.significance.published_table import PublishedTable  # the readers of files take long to import

MOST_PAIRS_SHOWN = 30
HIGHER_IS_BETTER = Note.advising("Higher is taken as better.", "For errors, times or ranks, give --lower-is-better.")
SIGNIFICANT = "{best} marks a significant difference."


@dataclass(frozen=True)
class TestsAcross:
    """The tests across data sets, which need only each method's figure on each of them."""

    summary: Ranked
    baseline: str | None = None
    rope: float = ROPE

    @cached_property
    def across(self) -> AcrossDatasets | None:
        return across(self.summary, self.baseline)

    @cached_property
    def bayesian_tests(self) -> list[Posterior]:
        return bayesian_tests(self.summary, self.across, self.rope) if self.across else []

    @property
    def title(self) -> str:
        return self.summary.title

    def across_as_data(self) -> object:
        return self.across and {**vars(self.across), "rope": self.rope, "bayesian": self.bayesian_tests}

    def across_blocks(self) -> list[Block]:
        test = self.across
        if test is None:
            return []
        left_out = f"Left out, as derived, failed or without a value everywhere: {listing(test.left_out)}."
        explanation = sentences(
            test.why,
            _on_friedman(test.friedman),
            f"Nemenyi's critical difference is {test.critical_difference:.2f}.",
            left_out if test.left_out else None,
        )
        return [test.conclusion, explanation, self._ranks(test), self._pairs(test), self._bayesian(test)]

    def _ranks(self, test: AcrossDatasets) -> Table:
        tested = {test.control: boxes("–", "–", "–")}
        for gap in test.against_control:
            tested[gap.method] = [*boxes(f"{gap.z:+.2f}", f"{gap.p:.3g}"), _p(gap.p_holm)]
        rows = [[*boxes(method, f"{rank:.2f}"), *tested[method]] for method, rank in test.mean_ranks.items()]
        legend = f"Each mean rank is tested against that of {test.control}. {SIGNIFICANT}"
        if test.control != self.baseline:
            bias = Note.advising(
                "That control was chosen for its lead, which favours it.", "Name yours with --baseline."
            )
            legend = sentences(legend, bias)
        return Table(f"Mean ranks by {self.title}", boxes("Method", "Rank", "z", "p", "Holm's p"), rows, legend)

    def _pairs(self, test: AcrossDatasets) -> Table:
        leader = next(iter(test.mean_ranks))
        are_many = len(test.pairs) > max(MOST_PAIRS_SHOWN, len(test.mean_ranks))
        shown = [pair for pair in test.pairs if not are_many or leader in pair[:2] or pair.p_holm < ALPHA]
        rows = []
        for pair in shown:
            figures = (f"{pair.wins}/{pair.ties}/{pair.losses}", f"{pair.r_plus:.1f}", f"{pair.r_minus:.1f}")
            rows.append([*boxes(pair.method, pair.other, *figures, f"{pair.p:.3g}"), _p(pair.p_holm)])
        legend = sentences(
            SIGNIFICANT,
            f"Holm's correction is for {len(test.pairs)} comparisons.",
            "Only the leader's pairs and the significant ones are listed." if len(shown) < len(test.pairs) else None,
            test.caution,
        )
        header = boxes("Method", "Against", "Win/tie/loss", "R+", "R−", "p", "Holm's p")
        return Table(f"Wilcoxon signed-rank tests on {self.title}", header, rows, legend)

    def _bayesian(self, test: AcrossDatasets) -> Table:
        rows = [
            [Box(method), *(Box(f"{chance:.3f}", chance > 1 - ALPHA) for chance in shares)]
            for method, *shares in self.bayesian_tests
        ]
        legend = (
            f"How probable it is that the method is better than {test.control}, within ±{self.rope:g} of it, or "
            f"worse. {{best}} marks a probability above {1 - ALPHA:g}."
        )
        header = boxes("Method", "Better", "Equivalent", "Worse")
        return Table(f"Bayesian signed-rank tests on {self.title}", header, rows, legend)


@dataclass(frozen=True)
class TestsOfTable(TestsAcross):
    """The tests of a table from a file. It has no folds, so there are none within a data set."""

    summary: "PublishedTable"

    def blocks(self, for_print: bool = False) -> list[Block]:
        measure = self.summary.measure
        direction = _on_lower_values(measure) if measure.lower_is_better else HIGHER_IS_BETTER
        scale = "The figures are taken as percentages." if self.summary.is_in_percent else None
        return [Heading(f"{self.summary.name}: {self.title}"), sentences(direction, scale), *self.across_blocks()]

    def described(self) -> dict[str, object]:
        names = {"experiment": self.summary.name, "metric": self.title, "baseline": self.baseline}
        direction = {"lower_is_better": self.summary.measure.lower_is_better}
        return {**names, **direction, "alpha": ALPHA, "across": self.across_as_data(), "within": []}


@dataclass(frozen=True)
class Tests(TestsAcross):
    """Every test of one metric in one run."""

    summary: Summary

    @classmethod
    def of(cls, summary: Summary, baseline: str | None = None, rope: float = ROPE) -> "Tests":
        return cls(summary, baseline_in(summary.run, baseline, summary.methods), rope)

    @cached_property
    def within(self) -> list[WithinDataset]:
        return [within(self.summary, dataset, self.baseline) for dataset in self.summary.datasets]

    @property
    def title(self) -> str:
        return self.summary.title + facet_text(self.summary.run)

    def conclusions(self) -> list[str]:
        if self.across:
            return [self.across.conclusion]
        return [f"On {test.dataset}: {_finding(test)}" for test in self.within]

    def blocks(self, for_print: bool = False) -> list[Block]:
        """All of the tests. For print, those within the data sets share one table."""
        blocks: list[Block] = [Heading(f"{self.summary.run.name}: {self.title}")]
        if self.summary.measure.lower_is_better:
            blocks.append(_on_lower_values(self.summary.measure))
        blocks += filter(None, [leak_note(self.summary.run, self.summary.datasets), averaging_note([self.summary])])
        if self.across:
            blocks += [Heading("Across data sets", 2), *self.across_blocks()]
        elif len(self.within) > 1:
            blocks.append("No test across data sets: fewer than two methods are ranked on all of them.")
        if for_print and len(self.within) > 1:
            return blocks + (self._differences_within() if self.baseline else self._findings_within())
        if self.across and not self.baseline:
            return blocks + self._findings_within()
        return blocks + [block for test in self.within for block in self._within_blocks(test)]

    def described(self) -> dict[str, object]:
        run = self.summary.run
        names = {"experiment": run.name, "metric": self.summary.metric, "baseline": self.baseline}
        facet = {"by": facet_as_data(run.facet)} if run.facet else {}
        of_datasets = [
            vars(test) | {"average": self.summary.average(test.dataset), "leaks": run.leaks(test.dataset)}
            for test in self.within
        ]
        return {**names, **facet, "alpha": ALPHA, "across": self.across_as_data(), "within": of_datasets}

    def _findings_within(self) -> list[Block]:
        rows = [boxes(test.dataset, test.test or "–", _finding(test)) for test in self.within]
        whys = (test.why for test in self.within if test.test)
        legend = sentences(*whys, Note("For the figures of these tests, give --baseline, or one --dataset."))
        table = Table(f"{self.title} within each data set", boxes("Data set", "Test", "Finding"), rows, legend)
        return [Heading("Within each data set", 2), table]

    def _differences_within(self) -> list[Block]:
        """The tests against the baseline within all data sets, as one table."""
        methods = [method for method in self.summary.methods if method != self.baseline]
        rows = []
        for test in self.within:
            found = {gap.method: _difference_with_p(gap) for gap in test.gaps}
            rows.append([Box(test.dataset), *(found.get(method, Box("–")) for method in methods)])
        whys = (test.why for test in self.within if test.test)
        legend = sentences(
            "Each difference has Holm's p in brackets.", SIGNIFICANT, *whys, *untested_notes(self.within)
        )
        title = f"{self.title} against {self.baseline}, within each data set"
        return [Table(title, boxes("Data set", *methods), rows, legend)]

    def _within_blocks(self, test: WithinDataset) -> list[Block]:
        heading = Heading(f"Within {test.dataset}", 2)
        if not test.test:
            return [heading, test.why]
        rows = [
            [*boxes(g.method, f"{g.difference:+.4f}", f"[{g.low:+.4f}, {g.high:+.4f}]", f"{g.p:.3g}"), _p(g.p_holm)]
            for g in test.gaps
        ]
        title = f"Against {test.reference}: {test.test} of {self.title} on {test.dataset}"
        table = Table(title, boxes("Method", "Difference", "95% interval", "p", "Holm's p"), rows, SIGNIFICANT)
        return [heading, sentences(_finding(test), test.why), table]


def _on_lower_values(measure: Measure) -> str:
    if measure.ideal is None:
        return "Lower is better."
    return f"The best value is {measure.ideal:g}, so ranks, differences and tests are of each mean's distance from it."


def _finding(test: WithinDataset) -> str:
    return sentences(test.conclusion or test.why, test.caution)


def _difference_with_p(gap: PairedTest) -> Box:
    p = _p(gap.p_holm)
    return Box(f"{gap.difference:+.3f} ({p.text})", p.best)


def _on_friedman(test: Friedman) -> str:
    f = f"Iman–Davenport F = {test.f:.2f}" if test.f < math.inf else "the orders all agree, exact"
    text = f"Friedman's chi-square = {test.chi2:.2f}; {f}, p = {test.p:.3g}."
    if test.permutation_p:
        text += f" So small a table is judged by permutation: p = {test.permutation_p:.3g}."
    return text


def _p(value: float) -> Box:
    return Box(f"{value:.2g}" if value < 0.001 else f"{value:.3f}", best=value < ALPHA)
