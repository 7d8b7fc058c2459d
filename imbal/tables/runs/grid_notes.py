"""What a table's legend and a figure's caption both say of a grid: what it shows, and of which data sets."""

from collections.abc import Iterator

from imbal.analysis.summaries.grid import Grid
from imbal.analysis.summaries.type_recalls import with_a_value
from imbal.errors import listing
from imbal.results.axes import DATASETS, FACT_AXIS_TITLES, GAIN, METRICS, RANK
from imbal.results.measures import TYPE_RECALLS
from imbal.tables.runs.facts import made_up_note, notes_on_estimates


def notes_on_grid(grid: Grid) -> Iterator[str | None]:
    arrangement = grid.arrangement
    if arrangement.shown == GAIN:
        yield f"Gains are over {arrangement.baseline}, and a positive one is better."
    if arrangement.shown == RANK:
        yield "Ranks are within each data set, and 1 is the best."
    yield from _on_groups(grid)
    yield from _on_types(grid)
    facts = [*arrangement.against, *(axis.partition(":")[0] for axis in grid.groups)]
    yield from notes_on_estimates(grid.run, grid.datasets, [*facts, *grid.metrics])
    yield made_up_note(grid.run, grid.datasets)


def value_title(grid: Grid) -> str:
    """Name what a grid of one metric shows."""
    metric = grid.label(METRICS, grid.metrics[0])
    return {GAIN: f"{metric} gain", RANK: f"{metric} rank"}.get(grid.arrangement.shown, metric)


def axis_title(grid: Grid, axis: str) -> str | None:
    """Give the title of an axis that is a fact about the data sets."""
    fact_axis = grid.run.fact_axis(axis)
    return grid.arrangement.labels.get(fact_axis.fact, FACT_AXIS_TITLES[fact_axis.fact]) if fact_axis else None


def _on_groups(grid: Grid) -> Iterator[str]:
    for axis, groups in grid.groups.items():
        title = within_a_sentence(axis_title(grid, axis) or axis)
        sizes = [len(names) for names in groups.values()]
        if DATASETS not in grid.arrangement.axes and max(sizes, default=0) > 1:
            counts = f"{sizes[0]} each" if len(set(sizes)) == 1 else listing(sizes, most=len(sizes))
            yield f"Data sets by {title}: {counts}."
        outside = [name for name in grid.datasets if not any(name in names for names in groups.values())]
        if outside:
            yield f"Left out, as they have no {title}: {listing(outside, most=5)}."


def within_a_sentence(title: str) -> str:
    """A title without its capital, unless it is a name, as N1 and Fisher's F1 are."""
    return title.lower() if title[1:].islower() else title


def _on_types(grid: Grid) -> Iterator[str]:
    metrics = [name for name in grid.metrics if name in TYPE_RECALLS]
    if not metrics:
        return
    yield "Recall by type counts the test rows of all folds together."
    total = len(grid.datasets)
    counts = {grid.label(METRICS, name): len(with_a_value(grid.run, name, grid.datasets)) for name in metrics}
    fewer = [f"{count} for {within_a_sentence(title)}" for title, count in counts.items() if count < total]
    if fewer:
        yield f"Of {total} data sets, only those with such rows count: {listing(fewer)}."
