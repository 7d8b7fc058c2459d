"""The tables as data: JSON, and CSV."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from imbal.analysis.selection import Selection, baseline_in
from imbal.analysis.summary import Summary, expanded
from imbal.results.axes import FACTS
from imbal.results.measures import COUNTS
from imbal.results.run import Run
from imbal.tables.blocks import Table, footnotes_of
from imbal.tables.counts import class_recalls, rows_kept
from imbal.tables.escaping import for_spreadsheet
from imbal.tables.facts import facts_of
from imbal.tables.formats import plain_box
from imbal.tables.scoreboard import DERIVED
from imbal.tables.sections import RunTables, Style
from imbal.tables.signs import BETTER, WORSE, Signs, meaning_of, signs_against

Row = dict[str, object]
COLUMNS = (
    *("experiment", "metric", "dataset", "method", "status", "mean", "sd", "splits", "failed", "best", "rank"),
    *("mean_rank", "vs_baseline", "tests", "note", "positive", "negative", "features"),
)


def as_json(runs: Sequence[Run], style: Style) -> str:
    return json.dumps([_described(RunTables(run, style)) for run in runs], ensure_ascii=False, indent=1)


def as_csv(runs: Sequence[Run], style: Style) -> str:
    """A row per record or, if a table or an orientation was chosen, the tables as they are printed."""
    chosen = [RunTables(run, style) for run in runs]
    if style.rows or style.tables:
        return _csv(row for tables in chosen for row in _printed_rows(tables))
    rows = [
        {"experiment": tables.run.name} | record
        for tables in chosen
        for record in (*_records(tables), *_absent(tables))
    ]
    columns = list(dict.fromkeys([*COLUMNS, *(key for row in rows for key in row)]))
    return _csv([columns, *([_rounded(row.get(column), chosen[0].digits) for column in columns] for row in rows)])


def _described(tables: RunTables) -> Row:
    run = tables.run
    described = {
        "experiment": run.name,
        "remarks": run.config["remarks"],
        "datasets": [run.datasets[name] for name in tables.datasets],
        "not_run": run.record["not_run"],
    }
    if not tables.style.tables:
        return described | {"results": list(_records(tables))}
    printed = [_as_data(block) for block in tables.blocks() if isinstance(block, Table)]
    return described | {"results": list(_records_of_picked(tables)), "tables": printed}


def _as_data(table: Table) -> Row:
    header, rows = ([[*map(plain_box, row)] for row in part] for part in ([*table.groups, table.header], table.rows))
    about = {"name": table.name, "title": table.title, "legend": table.legend_with("*"), "footnotes": table.footnotes}
    return {**about, "header": header, "rows": rows}


def _records_of_picked(tables: RunTables) -> Iterator[Row]:
    for table in tables.declared:
        methods, datasets = table.chosen(tables.run, tables.style.selection)
        if methods and datasets and FACTS not in table.axes:
            baseline = tables.style.baseline or table.baseline
            style = Style(tables.style.metrics or table.metrics, Selection(methods, datasets), baseline=baseline)
            yield from _records(RunTables(tables.run, style))


def _absent(tables: RunTables) -> Iterator[Row]:
    return ({"dataset": name, "status": "not run", "note": reason} for name, reason in tables.run.not_run.items())


def _records(tables: RunTables) -> Iterator[Row]:
    """One per condition, metric, data set and method. A failed one has no mean."""
    conditions = tables.run.conditions
    facts = {name: facts_of(tables.run, name, tables.methods) for name in tables.datasets}
    for values in product(*conditions.values()):
        part = tables.run.where(dict(zip(conditions, values, strict=True)))
        for name in tables.names:
            yield from ({**record, **part.facet} for record in _records_named(name, part, tables, facts))


def _records_named(name: str, run: Run, tables: RunTables, facts: dict[str, dict[str, str]]) -> Iterator[Row]:
    if name not in ("kept", "class_recall"):
        for metric in expanded([name]):
            yield from _metric_records(Summary(run, metric, tables.methods, tables.datasets), tables, facts)
        return
    for dataset, method in product(tables.datasets, tables.methods):
        cell: Row = {"dataset": dataset, "method": method, "status": "ok"}
        if name == "kept":
            yield from ({"metric": key, **cell, "mean": n} for key, n in rows_kept(run, dataset, method).items())
        elif run.is_whole(dataset, method):
            for label, recall in class_recalls(run, dataset, method).items():
                yield {"metric": name, **cell, "mean": None if math.isnan(recall) else recall, "class": label}


def _metric_records(summary: Summary, tables: RunTables, facts: dict[str, dict[str, str]]) -> Iterator[Row]:
    is_ranked = not summary.measure.is_tally
    signs = _signs(summary, tables.style.baseline) if is_ranked else Signs({})
    meaning = meaning_of([signs])
    for dataset, method in product(summary.datasets, summary.methods):
        sample = summary.samples.get((dataset, method))
        if sample is None or (summary.metric in COUNTS and "classes" in facts[dataset]):
            continue
        notes = [tables.footnotes.texts[mark] for mark in tables.footnotes.marks(dataset, sample.method, summary.run)]
        yield {
            "metric": summary.metric,
            "dataset": dataset,
            "method": method,
            "status": _status(summary, dataset, method),
            "mean": sample.mean if sample.is_whole else None,
            "sd": sample.sd,
            "splits": len(sample.values),
            "failed": sample.failed,
            "best": is_ranked and summary.is_best(dataset, method),
            "rank": summary.ranks(dataset).get(method) if is_ranked else None,
            "mean_rank": summary.mean_ranks.get(method) if is_ranked else None,
            "vs_baseline": {BETTER: "better", WORSE: "worse"}.get(signs.at.get((dataset, method), "")),
            "tests": meaning,
            "note": " ".join([DERIVED, *notes] if summary.is_derived(method) else notes),
            **{key: facts[dataset].get(key) for key in ("positive", "negative", "features")},
        }


def _signs(summary: Summary, asked: str | None) -> Signs:
    if baseline := baseline_in(summary.run, asked, summary.methods):
        return signs_against(summary, baseline)
    return Signs({}, [f"{asked} is not in this experiment."] if asked else [])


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
