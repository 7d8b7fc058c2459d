"""Which tables a run gets, and what is said around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from imbal.analysis.summaries.grid import Arrangement, Grid, declared_figures, declared_tables
from imbal.analysis.summaries.selection import Selection
from imbal.analysis.summaries.summary import chosen_metrics
from imbal.datasets.difficulty.facts import MINORITY_TYPES
from imbal.errors import InputError, listing, suggest
from imbal.messages.notes import Note
from imbal.metrics import OTHER_TABLES
from imbal.results.axes import DATASETS, FACTS, METHODS, METRICS, NUMERIC_FACTS, SCORE
from imbal.results.facts import fact_of, why_none_has
from imbal.results.run import Run, coordinates
from imbal.tables.blocks import Block, Items, SeenNotes, Table
from imbal.tables.runs.correlations import correlation_table
from imbal.tables.runs.counts import CountTables
from imbal.tables.runs.facts import USUAL, facts_table, remarks_on_data
from imbal.tables.runs.footnotes import Footnotes
from imbal.tables.runs.grid_notes import value_title
from imbal.tables.runs.layouts import table_of

MOST_METHODS_AS_COLUMNS = 12


@dataclass(frozen=True)
class Style:
    """What the user asks of the tables."""

    metrics: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    tables: Sequence[str] = ()  # names of declared tables or figures
    digits: int | None = None
    sd: bool | None = None
    rows: str | None = None  # methods or datasets
    baseline: str | None = None
    against: Sequence[str] = ()  # facts about the data sets, to set the scores or the gains against
    detail: bool = False  # whether the tables and notes that are kept for a closer look are shown
    for_print: bool = False  # a page is higher than wide, and a manuscript wants every summary

    def among(self, runs: Sequence[Run]) -> list[Run]:
        """The runs that have something to show. A name that none of them has is an error."""
        runs = self.selection.among(runs, self.baseline)
        for fact in self.against:
            if fact not in NUMERIC_FACTS:
                raise InputError(f"--against: '{fact}' is none of the facts {listing(NUMERIC_FACTS, most=20)}.")
            if all(fact_of(about, fact) is None for run in runs for about in run.datasets.values()):
                raise InputError(f"--against {fact}: {why_none_has(fact)}")
        known = [arrangement.name for run in runs for arrangement in _all_declared(run)]
        unknown = [name for name in self.tables if not any(_is_called(name, other) for other in known)]
        if unknown:
            mend = suggest(unknown[0], known) if known else "Their config declares none under `tables`."
            raise InputError(f"these results have no table '{unknown[0]}'. {mend}")
        return [run for run in runs if not self.tables or self.picked(run)]

    def correlations(self, metrics: Sequence[str]) -> Arrangement:
        """Set each method's scores, or its gains over the baseline, against the facts that are asked for."""
        facts = list(dict.fromkeys(self.against))
        return Arrangement(rows=[DATASETS], columns=[METHODS], metrics=metrics, baseline=self.baseline, against=facts)

    def picked(self, run: Run) -> list[Arrangement]:
        return [found for name in self.tables for found in _all_declared(run) if _is_called(name, found.name)]


def _all_declared(run: Run) -> list[Arrangement]:
    return [*declared_tables(run), *declared_figures(run)]


def _is_called(asked: str, name: str) -> bool:
    return name.casefold() in (asked.casefold(), f"table {asked}".casefold())


class RunTables:
    """The tables of one run. With `told`, it is one of a paper's runs that share their notes, and is kept brief."""

    def __init__(self, run: Run, style: Style, told: SeenNotes | None = None, first_footnote: int = 1) -> None:
        self._told = told
        self._first_footnote = first_footnote
        self.run = run
        self.style = style
        self.methods = style.selection.methods_of(run)
        self.datasets = style.selection.datasets_of(run)
        self.names = list(style.metrics or run.config.metrics)
        self.digits = 3 if style.digits is None else style.digits

    @cached_property
    def declared(self) -> list[Arrangement]:
        """The tables picked by name, or else the config's, unless the user asks for something else."""
        style = self.style
        if style.tables:
            return style.picked(self.run)
        asks_otherwise = (
            style.metrics or style.rows or style.against or style.selection != Selection() or self.run.facet
        )
        return [] if asks_otherwise else declared_tables(self.run)

    @property
    def main_tables(self) -> list[Arrangement]:
        """The declared tables that are printed unasked."""
        return [] if self.style.tables else [table for table in self.declared if not table.detail]

    @cached_property
    def footnotes(self) -> Footnotes:
        """The footnotes of the methods. Unless the user picks tables, no failure goes untold, shown or not."""
        methods = self.methods
        if self.style.tables:
            methods = self._methods_in(self.declared)
        elif self._told:
            failed = set(self.run.scores["method"][self.run.failed])
            methods = self._methods_in(self.main_tables) + [method for method in methods if method in failed]
        return Footnotes(self.run, methods, self.datasets, self._first_footnote)

    def _methods_in(self, tables: Sequence[Arrangement]) -> list[str]:
        of_scores = [table for table in tables if FACTS not in table.axes]
        return [method for table in of_scores for method in table.chosen(self.run, self.style.selection)[0]]

    @cached_property
    def counts(self) -> CountTables:
        return CountTables(self.run, self.methods, self.datasets, self.footnotes, self.digits)

    def blocks(self, with_pointers: bool = True) -> list[Block]:
        if not self.declared:
            return [*self.about_the_data(), *self.own_tables()]
        shown = self.declared if self.style.detail else self.main_tables or self.declared
        pointers = self._pointers(shown) if with_pointers else ()
        # In print, a remark stands under a table, and so those on the data follow the table of the data sets.
        after_facts = [number for number, table in enumerate(shown, 1) if FACTS in table.axes and self.style.for_print]
        first, others = (shown[: after_facts[0]], shown[after_facts[0] :]) if after_facts else (shown, [])
        remarks = Items([*self.remarks(), *self._quoted(), *pointers])
        return [*self.declared_blocks(first), remarks, *self.declared_blocks(others)]

    def declared_blocks(self, arrangements: Sequence[Arrangement]) -> list[Block]:
        blocks: list[Block] = []
        for arrangement in arrangements:
            tables = [table for table in self.tables_of(arrangement) if len(table.header) > table.stubs]
            blocks += tables or [f"{arrangement.name} is empty: none of its cells was run, or none is chosen."]
        return blocks

    def main_remarks(self) -> list[str]:
        """The config's remarks, and the data sets that were not run."""
        if not self.main_tables:
            return []
        absent = [f"Not run, as its files are absent: {listing(self.run.not_run)}."] if self.run.not_run else []
        return [*self.run.config.remarks, *absent]

    def about_the_data(self) -> list[Block]:
        facts = [*(fact for fact in USUAL if fact != "types"), *MINORITY_TYPES] if self.style.for_print else USUAL
        table = facts_table(self.run, Arrangement(facts=facts), self.methods, self.datasets)
        return [table, Items(self.remarks())] if self.remarks() else [table]

    def remarks(self) -> list[str]:
        shows_splits = any("train" in table.facts for table in self.declared)
        return [
            *self.run.config.remarks,
            *remarks_on_data(self.run, self.datasets, not shows_splits),
            *self._outside(),
        ]

    def _outside(self) -> Iterator[str]:
        for axis in self.run.facet.keys() & self.run.method_axes:
            labels = [about.label for about in self.run.config.methods if axis not in coordinates(about)]
            if labels:
                yield f"Left out, as they have no {axis} in a grid or sweep: {listing(labels)}."

    def _quoted(self) -> Iterator[str]:
        quoted = self.run.config.quoted
        if quoted:
            yield f"Quoted by the paper from others, and not run: {'; '.join(quoted)}."

    def _pointers(self, shown: Sequence[Arrangement]) -> Iterator[str]:
        hidden = [table.name for table in self.declared if table not in shown]
        if hidden:
            yield Note(f"--detail adds {listing(hidden)}.")
        figures = declared_figures(self.run)
        if figures and not (self.style.tables or self.style.for_print):
            yield Note(f"`imbal report` draws {listing(figure.name for figure in figures)}.")

    def own_tables(self) -> list[Table]:
        """The tables that imbal chooses: one per metric, or one of methods × metrics for a single data set."""
        if self.style.against:
            return self.tables_of(self.style.correlations(chosen_metrics(self.run, self.style.metrics)))
        conditions = [name for name, values in self.run.conditions.items() if len(values) > 1]
        if len(self.datasets) == 1 and not self.style.metrics and not self.style.rows:
            metrics = [name for name in self.names if name not in OTHER_TABLES]
            caption = f"The methods on {self.datasets[0]}"
            side_by_side = Arrangement(caption=caption, rows=[*conditions, METHODS], columns=[METRICS], metrics=metrics)
            others = [table for name in self.names if name in OTHER_TABLES for table in self.counts.named(name)]
            return [*(self.tables_of(side_by_side) if metrics else ()), *others]
        sides = [[METHODS], [DATASETS, *conditions]]
        rows, columns = reversed(sides) if self._has_data_sets_as_rows() else sides
        tables: list[Table] = []
        for name in self.names:
            arrangement = Arrangement(rows=rows, columns=columns, metrics=[name])
            tables += self.counts.named(name) if name in OTHER_TABLES else self.tables_of(arrangement)
        return tables

    def _has_data_sets_as_rows(self) -> bool:
        if self.style.rows or not self.style.for_print:
            return self.style.rows == DATASETS
        return len(self.datasets) > 1 and len(self.methods) <= max(MOST_METHODS_AS_COLUMNS, len(self.datasets))

    def tables_of(self, arrangement: Arrangement) -> list[Table]:
        """The arrangement's table, or one per metric if the metrics are on neither side."""
        methods, datasets = arrangement.chosen(self.run, self.style.selection)
        if FACTS in arrangement.axes:
            return [facts_table(self.run, arrangement, methods, datasets)]
        grids = self.grids_of(arrangement)
        titled = [(grid, self._title(grid, is_alone=len(grids) == 1)) for grid in grids]
        if arrangement.against:
            return [correlation_table(grid, self.footnotes, title) for grid, title in titled]
        return [table_of(grid, self.footnotes, title, self._told) for grid, title in titled]

    def grids_of(self, arrangement: Arrangement) -> list[Grid]:
        return Grid(self.run, self._styled(arrangement), self.style.selection).per_metric()

    def _styled(self, arrangement: Arrangement) -> Arrangement:
        style = self.style
        usual_summary: Sequence[str] = ("mean", "rank", "wins") if style.for_print else ("rank",)
        if arrangement.name and METRICS in arrangement.axes:
            usual_summary = ()
        elif arrangement.shown != SCORE:
            usual_summary = ("mean",)
        return replace(
            arrangement,
            metrics=style.metrics if style.metrics and arrangement.name else arrangement.metrics,
            digits=arrangement.digits if style.digits is None else style.digits,
            sd=arrangement.sd if style.sd is None else style.sd,
            baseline=style.baseline or arrangement.baseline,
            summary=usual_summary if arrangement.summary is None else arrangement.summary,
        )

    def _title(self, grid: Grid, is_alone: bool) -> str:
        arrangement = grid.arrangement
        names_its_metric = METRICS in arrangement.axes or (is_alone and arrangement.caption and not self.style.metrics)
        metric = None if names_its_metric else value_title(grid)
        return ": ".join(filter(None, [arrangement.title, metric])) + facet_text(self.run)


def facet_text(run: Run) -> str:
    return "".join(f", {axis} {value}" for axis, value in run.facet.items())


def title_of(run: Run) -> str:
    return ": ".join(filter(None, [run.name, run.config.title])) + facet_text(run)
