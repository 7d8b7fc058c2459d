"""The tables as data: JSON, and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from imbal.metrics import METRICS, Counts
from imbal.report.blocks import Table, footnotes_of
from imbal.report.escaping import for_spreadsheet
from imbal.report.formats import plain_cell
from imbal.report.tables import BETTER, DERIVED, WORSE, Tables

COLUMNS = (
    *("experiment", "metric", "dataset", "method", "status", "mean", "sd", "splits", "failed", "best", "rank"),
    *("mean_rank", "vs_baseline", "tests", "note", "positive", "negative", "features"),
)


def records(tables: Tables) -> Iterator[dict[str, Any]]:
    """One per metric, data set and method. A failed one has no mean."""
    facts = {name: tables.dataset_facts(name) for name in tables.datasets}
    for name in tables.names:
        for metric in Counts._fields if name == "confusion" else [name] * (name in METRICS):
            yield from _metric_records(tables, metric, facts)
        if name == "kept":
            yield from _kept_records(tables)
    for absent in tables.experiment.record["not_run"]:
        yield {"dataset": absent["name"], "status": "not run", "note": absent["reason"]}


def _kept_records(tables: Tables) -> Iterator[dict[str, Any]]:
    for dataset, method in product(tables.datasets, tables.methods):
        for name, mean in tables.rows_kept(dataset, method).items():
            yield {"metric": name, "dataset": dataset, "method": method, "status": "ok", "mean": mean}


def _metric_records(tables: Tables, metric: str, facts: dict[str, dict[str, str]]) -> Iterator[dict[str, Any]]:
    summary, ranked = tables.summary(metric), metric in METRICS
    signs, on_the_tests = tables.significance(summary) if ranked else ({}, "")
    for dataset in tables.datasets:
        for method in (method for method in tables.methods if (dataset, method) in summary.entries):
            entry = summary.entries[dataset, method]
            notes = [tables.footnotes.texts[mark] for mark in tables.footnotes.marks[dataset, entry.method]]
            yield {
                "metric": metric,
                "dataset": dataset,
                "method": method,
                "status": "failed" if entry.failed else "derived" if summary.is_derived(method) else "ok",
                "mean": None if entry.failed else entry.mean,
                "sd": entry.sd,
                "splits": len(entry.values),
                "failed": entry.failed,
                "best": ranked and summary.is_best(dataset, method),
                "rank": summary.ranks(dataset).get(method) if ranked else None,
                "mean_rank": summary.mean_ranks.get(method) if ranked else None,
                "vs_baseline": {BETTER: "better", WORSE: "worse"}.get(signs.get((dataset, method), "")),
                "tests": on_the_tests.strip(),
                "note": " ".join([DERIVED] * summary.is_derived(method) + notes),
            } | {key: facts[dataset][key] for key in ("positive", "negative", "features")}


def as_json(experiments: Sequence[Tables]) -> str:
    described = [
        {
            "experiment": tables.experiment.name,
            "remarks": tables.experiment.record["config"]["remarks"],
            "datasets": [tables.experiment.datasets[name] for name in tables.datasets],
            "not_run": tables.experiment.record["not_run"],
            "results": [record for record in records(tables) if record["status"] != "not run"],
        }
        for tables in experiments
    ]
    return json.dumps(described, ensure_ascii=False, indent=1)


def as_csv(experiments: Sequence[Tables]) -> str:
    """A row per record or, if an orientation was chosen, the tables as they are printed."""
    if experiments[0].style.rows:
        return _csv(row for tables in experiments for row in _printed_rows(tables))
    digits = experiments[0].style.digits
    rows = ({"experiment": tables.experiment.name} | record for tables in experiments for record in records(tables))
    return _csv([COLUMNS, *([_rounded(row.get(column), digits) for column in COLUMNS] for row in rows)])


def _rounded(value: Any, digits: int) -> Any:
    return round(float(value), digits) if isinstance(value, float) else value


def _printed_rows(tables: Tables) -> Iterator[Sequence[Any]]:
    blocks = tables.blocks()
    for table in (block for block in blocks if isinstance(block, Table)):
        yield [f"{tables.experiment.name}: {table.title}"]
        yield from (list(map(plain_cell, row)) for row in (table.header, *table.rows))
        yield from ([[table.legend.format(best="*")], []] if table.legend else [[]])
    yield from ([f"[{mark}] {text}"] for mark, text in footnotes_of(blocks).items())
    yield from ([line] for line in (*tables.experiment.record["config"]["remarks"], *tables.remarks()))


def _csv(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    escaped = ([for_spreadsheet(value) if isinstance(value, str) else value for value in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(escaped)
    return text.getvalue().removesuffix("\n")
