"""Significance tests, in words, in tables and as data."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from imbal.analysis.significance.across_datasets import (
    ROPE,
    AcrossDatasets,
    Posterior,
    WilcoxonTest,
    across,
    bayesian_tests,
)
from imbal.analysis.significance.p_values import p_statement, p_text
from imbal.analysis.significance.statistics import ALPHA, datasets_needed
from imbal.analysis.significance.within_dataset import PairedTest, WithinDataset, untested_notes, within
from imbal.analysis.summaries.selection import baseline_in, short_labels
from imbal.analysis.summaries.summary import Ranked, Summary
from imbal.errors import counted, listing
from imbal.messages.notes import Note
from imbal.results.axes import CONDITION_TITLES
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
CHOSEN_CONTROL = Note.advising("That control was chosen for its lead, which favours it.", "Name yours with --baseline.")
NONE_ACROSS = "No test across data sets: fewer than two methods are ranked on all of them."
SURE = 1 - ALPHA
RANK_COLUMNS = ("Rank", "z", "p", "Holm's p")
WILCOXON_COLUMNS = ("Win/tie/loss", "R+", "R−", "p", "Holm's p")
BAYESIAN_COLUMNS = ("Better", "Equivalent", "Worse")


@dataclass(frozen=True)
class TestsAcross(ABC):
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

    @property
    @abstractmethod
    def experiment(self) -> str: ...

    @property
    def source(self) -> Hashable:
        """What the parts of one run share."""
        return self.experiment

    @property
    def part_axis(self) -> str:
        """What the run was taken apart by, such as "learner"."""
        return ""

    @property
    def part_name(self) -> str:
        """The part that was tested, such as "CART"."""
        return ""

    def name_of(self, method: str) -> str:
        return method

    def across_as_data(self) -> object:
        return self.across and {**vars(self.across), "rope": self.rope, "bayesian": self.bayesian_tests}

    @abstractmethod
    def notes(self) -> list[str]:
        """What a reader must know of the figures that were tested."""

    def within_blocks(self, detail: bool, in_one_table: bool = False) -> list[Block]:
        return []

    def blocks(self, detail: bool = False) -> list[Block]:
        """All of the tests, as a terminal has them."""
        heading = Heading(f"{self.experiment}: {self.title}")
        across = [Heading("Across data sets", 2), *self.across_blocks()] if self.across else []
        return [heading, *self.notes(), *across, *self.within_blocks(detail)]

    def across_blocks(self) -> list[Block]:
        test = self.across
        if test is None:
            return []
        explanation = sentences(test.why, *on_all_methods(test))
        return [test.conclusion, explanation, self._ranks(test), self.pairs_table(test), self._bayesian(test)]

    def _ranks(self, test: AcrossDatasets) -> Table:
        rows = [[Box(self.name_of(method)), *figures] for method, figures in rank_boxes(test).items()]
        legend = sentences(
            f"Each mean rank is tested against that of {self.name_of(test.control)}.",
            SIGNIFICANT,
            None if test.control == self.baseline else CHOSEN_CONTROL,
        )
        return Table(f"Mean ranks by {self.title}", boxes("Method", *RANK_COLUMNS), rows, legend)

    def pairs_table(self, test: AcrossDatasets) -> Table:
        leader = next(iter(test.mean_ranks))
        are_many = len(test.pairs) > max(MOST_PAIRS_SHOWN, len(test.mean_ranks))
        shown = [pair for pair in test.pairs if not are_many or leader in pair[:2] or pair.p_holm < ALPHA]
        rows = [[*boxes(self.name_of(pair.method), self.name_of(pair.other)), *wilcoxon_boxes(pair)] for pair in shown]
        legend = sentences(
            SIGNIFICANT,
            f"Holm's correction is for {counted(len(test.pairs), 'comparison')}.",
            "Only the leader's pairs and the significant ones are listed." if len(shown) < len(test.pairs) else None,
            test.caution,
        )
        header = boxes("Method", "Against", *WILCOXON_COLUMNS)
        return Table(f"Wilcoxon signed-rank tests on {self.title}", header, rows, legend)

    def _bayesian(self, test: AcrossDatasets) -> Table:
        rows = [[Box(self.name_of(each.method)), *posterior_boxes(each)] for each in self.bayesian_tests]
        legend = (
            f"How probable it is that the method is better than {self.name_of(test.control)}, within ±{self.rope:g} "
            f"of it, or worse. {{best}} marks a probability above {SURE:g}."
        )
        return Table(f"Bayesian signed-rank tests on {self.title}", boxes("Method", *BAYESIAN_COLUMNS), rows, legend)


@dataclass(frozen=True)
class TestsOfTable(TestsAcross):
    """The tests of a table from a file. It has no folds, so there are none within a data set."""

    summary: "PublishedTable"

    @property
    def experiment(self) -> str:
        return self.summary.name

    def notes(self) -> list[str]:
        measure = self.summary.measure
        direction = _on_lower_values(measure) if measure.lower_is_better else HIGHER_IS_BETTER
        return [sentences(direction, "The figures are taken as percentages." if self.summary.is_in_percent else None)]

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

    @property
    def experiment(self) -> str:
        return self.summary.run.name

    @property
    def source(self) -> Hashable:
        return self.summary.run.folder.path

    @property
    def part_axis(self) -> str:
        return " and ".join(CONDITION_TITLES.get(axis, axis).lower() for axis in self.summary.run.facet)

    @property
    def part_name(self) -> str:
        return ", ".join(self.summary.run.facet.values())

    def name_of(self, method: str) -> str:
        return self._short_labels.get(method, method)

    @cached_property
    def _short_labels(self) -> dict[str, str]:
        return short_labels(self.summary.run)

    def conclusions(self) -> list[str]:
        if self.across:
            return [self.across.conclusion]
        return [f"On {test.dataset}: {_finding(test)}" for test in self.within]

    def notes(self) -> list[str]:
        measure = self.summary.measure
        notes = [
            _on_lower_values(measure) if measure.lower_is_better else None,
            leak_note(self.summary.run, self.summary.datasets),
            averaging_note([self.summary]),
            NONE_ACROSS if not self.across and len(self.summary.datasets) > 1 else None,
        ]
        return list(filter(None, notes))

    def within_blocks(self, detail: bool, in_one_table: bool = False) -> list[Block]:
        """The tests within the data sets. Where those are enough for the tests across them, only in detail."""
        if self.across and len(self.summary.datasets) >= datasets_needed(1) and not detail:
            return [Note("--detail adds the tests within each data set.")]
        if in_one_table and len(self.within) > 1:
            return self._differences_within() if self.baseline else self._findings_within()
        if self.across and not self.baseline:
            return self._findings_within()
        return [block for test in self.within for block in self._blocks_of(test)]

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
        rows = [[*boxes(test.dataset, test.test or "–"), Box(_finding(test))] for test in self.within]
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
        title = f"{self.title}: differences from {self.name_of(str(self.baseline))} within each data set"
        return [Table(title, boxes("Data set", *map(self.name_of, methods)), rows, legend)]

    def _blocks_of(self, test: WithinDataset) -> list[Block]:
        heading = Heading(f"Within {test.dataset}", 2)
        if not test.test:
            return [heading, test.why]
        rows = [
            [*boxes(g.method, f"{g.difference:+.4f}", f"[{g.low:+.4f}, {g.high:+.4f}]", p_text(g.p)), _p(g.p_holm)]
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
    return Box(f"{gap.difference:+z.3f} ({p.text})", p.best)


def rank_boxes(test: AcrossDatasets) -> dict[str, list[Box]]:
    """By method, its figures in `RANK_COLUMNS`."""
    tested = {test.control: boxes("–", "–", "–")}
    for gap in test.against_control:
        tested[gap.method] = [*boxes(f"{gap.z:+z.2f}", p_text(gap.p)), _p(gap.p_holm)]
    return {method: [Box(f"{rank:.2f}"), *tested[method]] for method, rank in test.mean_ranks.items()}


def wilcoxon_boxes(pair: WilcoxonTest) -> list[Box]:
    outcomes = f"{pair.wins}/{pair.ties}/{pair.losses}"
    return [*boxes(outcomes, f"{pair.r_plus:.1f}", f"{pair.r_minus:.1f}", p_text(pair.p)), _p(pair.p_holm)]


def posterior_boxes(posterior: Posterior) -> list[Box]:
    return [Box(f"{chance:.3f}", chance > SURE) for chance in (posterior.better, posterior.equivalent, posterior.worse)]


def on_all_methods(test: AcrossDatasets, part: str = "") -> list[str | None]:
    """Friedman's test and the methods that had no part in it, under the part's name, and then what parts may share."""
    friedman = test.friedman
    f = f"Iman–Davenport F = {friedman.f:.2f}" if friedman.f < math.inf else "the orders all agree, exact"
    text = f"Friedman's chi-square = {friedman.chi2:.2f}; {f}, {p_statement(friedman.p)}"
    text += f"; by permutation, {p_statement(friedman.permutation_p)}." if friedman.permutation_p else "."
    if test.left_out:
        text += f" Left out, as derived, failed or without a value everywhere: {listing(test.left_out)}."
    return [
        f"{part}: {text}" if part else text,
        "So small a table is judged by permutation." if friedman.permutation_p else None,
        f"Nemenyi's critical difference is {test.critical_difference:.2f} for {len(test.mean_ranks)} methods.",
    ]


def _p(value: float) -> Box:
    return Box(p_text(value), best=value < ALPHA)
