"""Several runs' tables in reading order: paper by paper, each with the count of its verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from imbal.results.run import Run
from imbal.tables.blocks import Block, Heading, Items, Table
from imbal.tables.run_tables import RunTables, Style, title_of


def by_paper(runs: Sequence[Run]) -> list[list[Run]]:
    """Group the runs by their paper. A run without one stands alone, with its facets."""
    groups: dict[str | Path, list[Run]] = {}
    for run in runs:
        key = run.config.paper or run.folder.path
        groups.setdefault(key, []).append(run)
    return list(groups.values())


def table_sections(runs: Sequence[Run], style: Style) -> list[list[Block]]:
    """All that `imbal table` prints, in sections that each have their own footnotes."""
    return [section for group in by_paper(runs) for section in _sections_of_paper(group, style)]


def _sections_of_paper(runs: list[Run], style: Style) -> Iterator[list[Block]]:
    paper = runs[0].config.paper
    if paper:
        yield [Heading(paper)]
    told: list[Block] = []
    for run in runs:
        blocks = [_if_new(block, told) for block in RunTables(run, style).blocks()]
        if paper:
            blocks = [replace(block, keeps_its_number=True) if isinstance(block, Table) else block for block in blocks]
        yield [Heading(title_of(run), level=2 if paper else 1), *blocks]
    asks_for_a_part = style.tables or style.metrics or runs[0].facet
    has_claims = any(run.config.claims for run in runs)
    if has_claims and not asks_for_a_part and not style.for_print:
        yield [_verdict_counts(runs)]


def _if_new(block: Block, told: list[Block]) -> Block:
    """What of the block is not yet told, which it then is. Runs and facets share remarks and tables of data sets."""
    if isinstance(block, Items):
        new_lines = [line for line in block.lines if line not in told]
        told.extend(new_lines)
        return Items(new_lines)
    if block in told:
        return ""
    told.append(block)
    return block


def _verdict_counts(runs: list[Run]) -> str:
    from imbal.analysis.claims import judge  # scipy's statistics take long to import
    from imbal.tables.verdict_table import counts_of

    judgements = [judgement for run in runs for judgement in judge(run)]
    return f"{counts_of(judgements)} See `imbal verify`."
