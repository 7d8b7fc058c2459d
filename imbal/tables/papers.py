"""Several runs' tables in reading order: paper by paper, each with the count of its verdicts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from imbal.results.run import Run
from imbal.tables.blocks import Block, Heading, Items
from imbal.tables.sections import RunTables, Style, title_of


def by_paper(runs: Sequence[Run]) -> list[list[Run]]:
    """A run without a paper stands alone, with its facets."""
    groups: dict[str | Path, list[Run]] = {}
    for run in runs:
        groups.setdefault(run.config.get("paper") or run.folder.path, []).append(run)
    return list(groups.values())


def table_sections(runs: Sequence[Run], style: Style) -> list[list[Block]]:
    """Each section has its own footnotes."""
    return [section for group in by_paper(runs) for section in _of_one_paper(group, style)]


def _of_one_paper(runs: list[Run], style: Style) -> Iterator[list[Block]]:
    paper, told = runs[0].config.get("paper"), list[Block]()
    if paper:
        yield [Heading(paper)]
    for run in runs:
        blocks = [_without(block, told) for block in RunTables(run, style).blocks()]
        yield [Heading(title_of(run), 2 if paper else 1), *blocks]
    asks_for_a_part = style.tables or style.metrics or runs[0].facet
    if not asks_for_a_part and not style.for_print and any(run.config["claims"] for run in runs):
        yield [_verdict_counts(runs)]


def _without(block: Block, told: list[Block]) -> Block:
    """A remark, or a table of the data sets, that several runs or facets share is given once."""
    if isinstance(block, Items):
        new = [line for line in block.lines if line not in told]
        told += new
        return Items(new)
    is_old = block in told
    told.append(block)
    return "" if is_old else block


def _verdict_counts(runs: list[Run]) -> str:
    from imbal.analysis.claims import judge  # scipy's statistics take long to import
    from imbal.tables.verdicts import counts_of

    return f"{counts_of([judgement for run in runs for judgement in judge(run)])} See `imbal verify`."
