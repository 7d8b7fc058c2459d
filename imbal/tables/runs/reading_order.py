"""Several runs' tables in reading order: paper by paper, each with its own tables first."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from imbal.results.run import Run
from imbal.tables.blocks import Block, Heading, Items, SeenNotes, Table
from imbal.tables.runs.run_tables import RunTables, Style, title_of


def by_paper(runs: Sequence[Run]) -> list[list[Run]]:
    """Group the runs by their paper, in the papers' order. A run without one stands alone, with its facets."""
    groups: dict[str | Path, list[Run]] = {}
    for run in sorted(runs, key=lambda run: run.config.overview.order or math.inf):
        key = run.config.paper or run.folder.path
        groups.setdefault(key, []).append(run)
    return list(groups.values())


def table_sections(runs: Sequence[Run], style: Style) -> list[list[Block]]:
    """All that `imbal table` prints, in sections that each have their own footnotes."""
    told = SeenNotes()
    sections = []
    has_more = False
    for group in by_paper(runs):
        tables = [RunTables(run, style) for run in group]
        is_brief = group[0].config.paper and not (style.detail or style.for_print)
        if is_brief and any(each.main_tables for each in tables):
            sections.append(_main_section(group, style, told))
            has_more = True
        else:
            sections += _section_per_run(tables)
            asks_for_a_part = style.tables or style.metrics or group[0].facet
            if any(run.config.claims for run in group) and not (asks_for_a_part or style.for_print):
                sections.append([_verdict_counts(group)])
    if has_more:
        sections.append(["--detail adds our own tables and the notes on the data. `imbal verify` judges the claims."])
    return sections


def _main_section(runs: list[Run], style: Style, told: SeenNotes) -> list[Block]:
    """A paper's own tables, by their numbers, and then one list of notes."""
    tables: list[Block] = []
    remarks: list[str] = []
    footnotes: dict[str, str] = {}
    for run in runs:
        of_run = RunTables(run, style, told, first_footnote=len(footnotes) + 1)
        tables += of_run.declared_blocks(of_run.main_tables)
        remarks += of_run.main_remarks()
        footnotes |= of_run.footnotes.texts
    tables = [
        replace(table, footnotes=footnotes | table.footnotes) if isinstance(table, Table) else table for table in tables
    ]
    tables.sort(key=_number_of)
    return [Heading(str(runs[0].config.paper)), *tables, Items(told.first_time(remarks))]


def _number_of(block: Block) -> float:
    number = re.search(r"\d+", block.name) if isinstance(block, Table) else None
    return int(number[0]) if number else math.inf


def _section_per_run(tables: list[RunTables]) -> Iterator[list[Block]]:
    paper = tables[0].run.config.paper
    if paper:
        yield [Heading(paper)]
    told = SeenNotes()  # runs and facets share remarks and tables of data sets
    for of_run in tables:
        blocks: list[Block] = []
        for block in of_run.blocks():
            blocks += [Items(told.first_time(block.lines))] if isinstance(block, Items) else told.first_time([block])
        if paper:
            blocks = [replace(block, keeps_its_number=True) if isinstance(block, Table) else block for block in blocks]
        yield [Heading(title_of(of_run.run), level=2 if paper else 1), *blocks]


def _verdict_counts(runs: list[Run]) -> str:
    from imbal.analysis.papers.claims import judge  # scipy's statistics take long to import
    from imbal.tables.verdicts.findings import counts_of

    judgements = [judgement for run in runs for judgement in judge(run)]
    return f"{counts_of(judgements)} See `imbal verify`."
