"""Significance tests as a manuscript has them: one table for a metric, with a block for each learner or other part."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from imbal.analysis.significance.across_datasets import AcrossDatasets
from imbal.errors import capitalised
from imbal.tables.blocks import Block, Box, Heading, Items, Table, boxes, sentences
from imbal.tables.runs.significance import (
    BAYESIAN_COLUMNS,
    CHOSEN_CONTROL,
    RANK_COLUMNS,
    SIGNIFICANT,
    SURE,
    WILCOXON_COLUMNS,
    TestsAcross,
    on_all_methods,
    posterior_boxes,
    rank_boxes,
    wilcoxon_boxes,
)

SomeTests = TypeVar("SomeTests", bound=TestsAcross)
Part = tuple[TestsAcross, AcrossDatasets]


def by_metric(tests: Sequence[SomeTests]) -> list[list[SomeTests]]:
    """Gather the tests of the parts of each run, for each metric."""
    groups = defaultdict(list)
    for test in tests:
        groups[test.source, test.summary.title].append(test)
    return list(groups.values())


def sections_for_print(tests: Sequence[TestsAcross], detail: bool) -> list[list[Block]]:
    return [list(_section(group, detail)) for group in by_metric(tests)]


def _section(tests: Sequence[TestsAcross], detail: bool) -> Iterator[Block]:
    parts = [(test, test.across) for test in tests if test.across]
    yield Heading(f"{tests[0].experiment}: {tests[0].summary.title}")
    if parts:
        has_baseline = all(across.control == test.baseline for test, across in parts)
        yield _against_the_control(parts, has_baseline)
        yield Items([note for test in tests for note in test.notes()])
        if not has_baseline:
            yield _all_pairs(parts)
    for test in tests:
        yield from [] if parts else test.notes()
        yield from test.within_blocks(detail, in_one_table=True)


def _against_the_control(parts: Sequence[Part], with_wilcoxon: bool) -> Table:
    """The ranks, and each test of a method against the control, side by side."""
    tests = {"Friedman ranks": RANK_COLUMNS, "Wilcoxon signed-rank": WILCOXON_COLUMNS}
    if not with_wilcoxon:
        tests.popitem()
    tests["Bayesian signed-rank"] = BAYESIAN_COLUMNS
    header = boxes("Method", *(column for columns in tests.values() for column in columns))
    group = boxes("", *(name for name, columns in tests.items() for _ in columns))

    blocks = []
    for test, across in parts:
        rows = {method: [Box(test.name_of(method)), *figures] for method, figures in rank_boxes(across).items()}
        for pair in across.pairs if with_wilcoxon else ():
            rows[pair.method] += wilcoxon_boxes(pair)
        for posterior in test.bayesian_tests:
            rows[posterior.method] += posterior_boxes(posterior)
        rows[across.control] += [Box("–")] * (len(header) - len(rows[across.control]))
        blocks.append(list(rows.values()))

    first, _ = parts[0]
    controls = {test.name_of(across.control) for test, across in parts}
    control = controls.pop() if len(controls) == 1 else "the control"
    on_parts = [on_all_methods(across, test.part_name if len(parts) > 1 else "") for test, across in parts]
    legend = sentences(
        f"Each method is set against {control}, whose row has no tests.",
        None if with_wilcoxon else CHOSEN_CONTROL,
        *(across.why for _, across in parts),
        f"Equivalent is within ±{first.rope:g}.",
        f"{{best}} marks a significant difference, or a probability above {SURE:g}.",
        *(note for of_a_kind in zip(*on_parts, strict=True) for note in of_a_kind),
        *(across.caution for _, across in parts if with_wilcoxon),
    )
    title = f"Ranks and tests by {_subject(parts)}"
    table = Table(title, header, [], legend, groups=[group], name=f"tests {first.summary.title}")
    return _in_blocks(table, parts, blocks)


def _all_pairs(parts: Sequence[Part]) -> Table:
    tables = [test.pairs_table(across) for test, across in parts]
    legend = sentences(SIGNIFICANT, *(table.legend for table in tables))
    title = f"Wilcoxon signed-rank tests on {_subject(parts)}"
    return _in_blocks(Table(title, tables[0].header, [], legend, stubs=2), parts, [table.rows for table in tables])


def _in_blocks(table: Table, parts: Sequence[Part], blocks: Sequence[list[list[Box]]]) -> Table:
    """The table with a block of rows for each part. Several parts are named in a first column."""
    if len(parts) == 1:
        return replace(table, rows=blocks[0])
    header = [Box(capitalised(parts[0][0].part_axis)), *table.header]
    rows = [[Box(test.part_name), *row] for (test, _), block in zip(parts, blocks, strict=True) for row in block]
    groups = [[Box(""), *group] for group in table.groups]
    return replace(table, header=header, rows=rows, groups=groups, stubs=table.stubs + 1)


def _subject(parts: Sequence[Part]) -> str:
    first, _ = parts[0]
    return first.title if len(parts) == 1 else f"{first.summary.title}, for each {first.part_axis}"
