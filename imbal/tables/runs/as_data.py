"""The tables as data: JSON, and CSV."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from imbal.analysis.significance.correlation import facts_and_values, spearman
from imbal.analysis.summaries.grid import Grid
from imbal.analysis.summaries.selection import Selection, baseline_in
from imbal.analysis.summaries.summary import Summary, chosen_metrics, expanded
from imbal.results.axes import DATASETS, FACTS, METHODS, METRICS, SCORE
from imbal.results.measures import COUNTS
from imbal.results.pooling import POOLED
from imbal.results.run import Run
from imbal.tables.blocks import Table, footnotes_of, sentences
from imbal.tables.formats import plain_box
from imbal.tables.formats.escaping import for_spreadsheet
from imbal.tables.runs.counts import class_recalls, rows_kept
from imbal.tables.runs.facts import facts_of, made_up_note
from imbal.tables.runs.footnotes import Footnotes
from imbal.tables.runs.legends import (
    BETTER,
    WORSE,
    SignificanceMarks,
    averaging_note,
    leak_note,
    significance_legend,
    significance_marks,
)
from imbal.tables.runs.run_tables import RunTables, Style
from imbal.tables.runs.scoreboard import DERIVED, published_at

Row = dict[str, object]
COLUMNS = (
    *("experiment", "metric", "dataset", "method", "status", "mean", "sd", "splits", "failed", "best", "rank"),
    *("mean_rank", "vs_baseline", "tests", "note", "positive", "negative", "features"),
)
LATER_COLUMNS = ("average",)  # after those of conditions, which keep their places
NAMED_AXES = (METHODS, DATASETS, METRICS, "sampler", "learner", "sweep")


def as_json(runs: Sequence[Run], style: Style) -> str:
    return json.dumps([_described(RunTables(run, style)) for run in runs], ensure_ascii=False, indent=1)


def as_csv(runs: Sequence[Run], style: Style) -> str:
    """A row per record or, if a table or an orientation was chosen, the tables as they are printed."""
    chosen = [RunTables(run, style) for run in runs]
    if style.rows or style.tables or style.against:
        return _csv(row for tables in chosen for row in _printed_rows(tables))
    rows = [row for tables in chosen for row in _csv_records(tables)]
    columns = list(dict.fromkeys([*COLUMNS, *(key for row in rows for key in row)]))
    columns.sort(key=LATER_COLUMNS.__contains__)
    lines = [[_rounded(row.get(column), chosen[0].digits) for column in columns] for row in rows]
    return _csv([columns, *lines])


def facet_as_data(facet: Mapping[str, str]) -> Row:
    """The values of axes, with numbers for those of conditions and sweeps that are numbers."""
    return {axis: value if axis in NAMED_AXES else _as_number(value) for axis, value in facet.items()}


def _as_number(text: str) -> object:
    try:
        value = json.loads(text)
    except ValueError:
        return text
    return value if isinstance(value, int | float) and math.isfinite(value) else text


def _csv_records(tables: RunTables) -> Iterator[Row]:
    """The records with their data set's facts, as a sheet has no other place for them."""
    experiment: Row = {"experiment": tables.run.name}
    facts = {name: facts_of(tables.run, name, tables.methods) for name in tables.datasets}
    for record in _records(tables):
        of_dataset = facts[str(record["dataset"])]
        yield experiment | record | {key: of_dataset.get(key) for key in ("positive", "negative", "features")}
    for name, reason in tables.run.not_run.items():
        yield experiment | {"dataset": name, "status": "not run", "note": reason}


def _described(tables: RunTables) -> Row:
    run = tables.run
    described: Row = {
        "experiment": run.name,
        "remarks": run.config.remarks,
        "datasets": [run.datasets[name].as_data() for name in tables.datasets],
        "not_run": [absent.as_data() for absent in run.record.not_run],
    }
    if not tables.style.tables:
        described["results"] = list(_records(tables))
        if tables.style.against:
            against = tables.style.correlations(chosen_metrics(run, tables.style.metrics))
            described["tables"] = list(map(_grid_as_data, tables.grids_of(against)))
        return described
    grids = [grid for table in tables.declared if FACTS not in table.axes for grid in tables.grids_of(table)]
    return described | {"results": list(_records_of_picked(tables)), "tables": list(map(_grid_as_data, grids))}


def _grid_as_data(grid: Grid) -> Row:
    """A declared table, with a record for each of its cells."""
    arrangement = grid.arrangement
    cells = []
    for point in grid.points(arrangement.axes):
        reading = grid.at(point)
        if reading is None:
            continue
        claim = published_at(grid, point)
        cell = {
            "at": facet_as_data({METRICS: grid.contest(point).metric, **point}),
            "mean": _finite(reading.mean),
            "sd": reading.only.sd if reading.only else None,
            "failed": reading.failed,
            "published": float(claim.value) if claim and claim.value else None,
        }
        if arrangement.shown != SCORE:
            cell[arrangement.shown] = _finite(grid.value(point))
        cells.append(cell)
    about: Row = {"name": arrangement.name, "title": arrangement.title, "notes": arrangement.notes}
    if grid.groups:
        about["groups"] = grid.groups
    if arrangement.against:
        about["correlations"] = list(_correlations(grid))
    return {**about, "rows": arrangement.rows, "columns": arrangement.columns, "cells": cells}


def _correlations(grid: Grid) -> Iterator[Row]:
    facts, values = facts_and_values(grid)
    for fact, (name, point) in product(facts, zip(values, grid.series(), strict=True)):
        found = spearman(facts[fact], values[name])
        if found:
            at = facet_as_data({METRICS: grid.contest(point).metric, **point})
            yield {"at": at, "against": fact, "of": grid.arrangement.shown, **found._asdict()}


def _finite(value: float) -> float | None:
    return None if math.isnan(value) else value


def _records_of_picked(tables: RunTables) -> Iterator[Row]:
    for table in tables.declared:
        methods, datasets = table.chosen(tables.run, tables.style.selection)
        if methods and datasets and FACTS not in table.axes:
            baseline = tables.style.baseline or table.baseline
            style = Style(tables.style.metrics or table.metrics, Selection(methods, datasets), baseline=baseline)
            yield from _records(RunTables(tables.run, style))


def _records(tables: RunTables) -> Iterator[Row]:
    """A record per condition, metric, data set and method. A failed one has no mean."""
    conditions = tables.run.conditions
    for values in product(*conditions.values()):
        part = tables.run.where(dict(zip(conditions, values, strict=True)))
        for name in tables.names:
            yield from (record | facet_as_data(part.facet) for record in _records_named(name, part, tables))


def _records_named(name: str, run: Run, tables: RunTables) -> Iterator[Row]:
    if name not in ("kept", "class_recall"):
        for metric in expanded([name]):
            yield from _metric_records(Summary(run, metric, tables.methods, tables.datasets), tables)
        return
    for dataset, method in product(tables.datasets, tables.methods):
        cell: Row = {"dataset": dataset, "method": method, "status": "ok", "note": leak_note(run, [dataset])}
        if name == "kept":
            yield from ({"metric": key, **cell, "mean": n} for key, n in rows_kept(run, dataset, method).items())
        elif run.is_whole(dataset, method):
            for label, recall in class_recalls(run, dataset, method).items():
                mean = None if math.isnan(recall) else recall
                yield {"metric": name, **cell, "mean": mean, "class": label, "average": POOLED}


def _metric_records(summary: Summary, tables: RunTables) -> Iterator[Row]:
    is_ranked = not summary.measure.is_tally
    signs = _signs(summary, tables.style.baseline) if is_ranked else SignificanceMarks({})
    meaning = significance_legend([signs])
    for dataset, method in product(summary.datasets, summary.methods):
        sample = summary.samples.get((dataset, method))
        has_two_classes = len(summary.run.datasets[dataset].classes) == 2
        if sample is None or (summary.metric in COUNTS and not has_two_classes):
            continue
        yield {
            "metric": summary.metric,
            "dataset": dataset,
            "method": method,
            "status": _status(summary, dataset, method),
            "mean": sample.mean if sample.is_whole else None,
            "sd": sample.sd,
            "splits": len(sample.by_split),
            "failed": sample.failed,
            "best": is_ranked and summary.is_best(dataset, method),
            "rank": summary.ranks(dataset).get(method) if is_ranked else None,
            "mean_rank": summary.mean_ranks.get(method) if is_ranked else None,
            "vs_baseline": {BETTER: "better", WORSE: "worse"}.get(signs.at.get((dataset, method), "")),
            "tests": meaning,
            "note": _note(summary, dataset, method, tables.footnotes),
            "average": summary.average(dataset),
        }


def _note(summary: Summary, dataset: str, method: str, footnotes: Footnotes) -> str:
    run = summary.run
    marks = footnotes.marks(dataset, summary.samples[dataset, method].method, run)
    is_not_pooled = summary.lacks_pooled_scores(dataset)
    return sentences(
        made_up_note(run, [dataset]),
        leak_note(run, [dataset]),
        DERIVED if summary.is_derived(method) else None,
        averaging_note([replace(summary, datasets=[dataset])]) if is_not_pooled else None,
        *(footnotes.texts[mark] for mark in marks),
    )


def _signs(summary: Summary, asked: str | None) -> SignificanceMarks:
    baseline = baseline_in(summary.run, asked, summary.methods)
    if baseline:
        return significance_marks(summary, baseline)
    return SignificanceMarks({}, [f"{asked} is not in this experiment."] if asked else [])


def _status(summary: Summary, dataset: str, method: str) -> str:
    sample = summary.samples[dataset, method]
    if not sample.is_whole:
        return "failed" if sample.failed else "not applicable"
    return "derived" if summary.is_derived(method) else "ok"


def _rounded(value: object, digits: int) -> object:
    return round(float(value), digits) if isinstance(value, float) else value


def _printed_rows(tables: RunTables) -> Iterator[Sequence[object]]:
    blocks = tables.blocks()
    for table in (block for block in blocks if isinstance(block, Table)):
        yield [f"{tables.run.name}: {table.title}"]
        yield from (list(map(plain_box, row)) for row in (*table.groups, table.header, *table.rows))
        yield from ([[table.legend_with("*")], []] if table.legend else [[]])
    yield from ([f"[{mark}] {text}"] for mark, text in footnotes_of(blocks).items())
    yield from ([line] for line in tables.remarks())


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    escaped = ([for_spreadsheet(value) if isinstance(value, str) else value for value in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(escaped)
    return text.getvalue().removesuffix("\n")
