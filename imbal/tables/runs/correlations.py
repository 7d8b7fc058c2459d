"""A table of scores or gains against facts about the data sets, with their rank correlations at its foot."""

from collections.abc import Iterator

import pandas as pd

from imbal.analysis.significance.correlation import FEWEST_DATASETS, facts_and_values, spearman
from imbal.analysis.significance.p_values import p_text
from imbal.analysis.summaries.grid import Grid
from imbal.results.axes import DATASETS, FACT_TITLES
from imbal.tables.blocks import Box, Table, boxes, sentences
from imbal.tables.runs.facts import fact_text
from imbal.tables.runs.footnotes import Footnotes
from imbal.tables.runs.legends import significance_legend
from imbal.tables.runs.scoreboard import EMPTY, Scoreboard

ON_CORRELATIONS = "ρ is Spearman's, over the data sets with a value. Each p is two-sided, and not adjusted."
NO_CORRELATION = f"A correlation takes {FEWEST_DATASETS} data sets whose figures differ."


def correlation_table(grid: Grid, footnotes: Footnotes, title: str) -> Table:
    arrangement = grid.arrangement
    board = Scoreboard(grid, footnotes)
    facts, values = facts_and_values(grid)
    figures = {
        name: [board.figure({DATASETS: dataset, **point}) for dataset in facts.index]
        for name, point in zip(values, grid.series(), strict=True)
    }
    figures = {name: column for name, column in figures.items() if any(box != EMPTY for box in column)}
    rows = []
    for number, dataset in enumerate(facts.index):
        of_facts = [fact_text(fact, value) for fact, value in facts.loc[dataset].items()]
        rows.append(boxes(grid.label(DATASETS, dataset), *of_facts) + [column[number] for column in figures.values()])
    titles = {fact: arrangement.labels.get(fact, FACT_TITLES[fact]) for fact in facts}
    foot = list(_foot(facts, values[list(figures)], titles))
    legend = sentences(
        board.meaning_of_means([box for column in figures.values() for box in column]),
        "{best} marks the best." if any(box.best for row in rows for box in row) else None,
        ON_CORRELATIONS,
        NO_CORRELATION if any(EMPTY in row for row in foot) else None,
        significance_legend(board.signs.values()),
        *arrangement.notes,
    )
    return Table(
        title=title,
        header=boxes(arrangement.labels.get(DATASETS, "Data set"), *titles.values(), *figures),
        rows=rows + foot,
        legend=legend,
        footnotes=footnotes.texts | board.symbols,
        name=arrangement.name,
    )


def _foot(facts: pd.DataFrame, values: pd.DataFrame, titles: dict[str, str]) -> Iterator[list[Box]]:
    under_the_facts = [Box("")] * len(titles)
    for fact, title in titles.items():
        found = [spearman(facts[fact], values[name]) for name in values]
        yield [
            Box(f"ρ with {title}", sums_up=True),
            *under_the_facts,
            *(Box(f"{c.rho:z.2f}") if c else EMPTY for c in found),
        ]
        yield [Box("p", sums_up=True), *under_the_facts, *(Box(p_text(c.p)) if c else EMPTY for c in found)]
