"""A results folder's CSV files, checked against the plan that its run.json records."""

import io
import re
from collections.abc import Iterator, Mapping
from math import prod
from pathlib import Path
from typing import Any

import pandas as pd

from imbal.errors import InputError, counted
from imbal.results.cells import KEY_COLUMNS
from imbal.results.measures import COUNTS, MEASURES

Record = Mapping[str, Any]  # a part of run.json
TEXT_COLUMNS = ("dataset", "method", "status", "note", "details", "key", "confusion")
NEEDED_IN_SCORES = [*KEY_COLUMNS, "status", "note", "details", *COUNTS, "accuracy"]
NEEDED_IN_RECORD = {
    "config": {"name", "title", "remarks", "methods", "metrics", "claims", "recorded_on"},
    "datasets": {"name", "fingerprint", "rows", "classes", "counts", "protocol", "protocol_text", "fixed_test_set"},
}


def damaged(path: Path, why: str) -> InputError:
    return InputError(f"{path} is damaged: {why}. Run its config again to write it anew; finished cells are reused.")


def check_record(path: Path, record: Record) -> None:
    try:
        lacking = {"not_run", "bootstrap", "versions"} - record.keys()
        lacking |= NEEDED_IN_RECORD["config"] - record["config"].keys()
        for about in record["datasets"]:
            lacking |= NEEDED_IN_RECORD["datasets"] - about.keys()
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged(path, "it lacks the config or the data sets") from error
    if lacking:
        raise damaged(path, f"it lacks '{min(lacking)}'")


def read_scores(path: Path, record: Record) -> pd.DataFrame:
    if not path.exists():
        raise damaged(path, "the file is gone")
    scores = _read_cells(path, path.read_bytes(), record, NEEDED_IN_SCORES)
    is_ok = scores["status"] == "ok"
    if not (is_ok | (scores["status"] == "failed")).all() or scores["accuracy"][is_ok].isna().any():
        raise damaged(path, "a row has neither scores nor a failure")
    return scores


def read_timings(path: Path, content: bytes, record: Record) -> pd.DataFrame:
    timings = _read_cells(path, content, record, [*KEY_COLUMNS, "key", "fit_seconds", "predict_seconds"])
    if not timings["key"].str.fullmatch(r"\w+").all():
        raise damaged(path, "a row has no key")
    return timings


def key_columns(record: Record) -> list[str]:
    return [*KEY_COLUMNS, *conditions_of(record)]


def conditions_of(record: Record) -> list[str]:
    return list(record.get("conditions") or ())


def _read_cells(path: Path, content: bytes, record: Record, needed: list[str]) -> pd.DataFrame:
    """A file with a row per cell. Only the needed columns must be there, so a new metric breaks no earlier folder."""
    try:
        frame = _parsed(content, [*TEXT_COLUMNS, *conditions_of(record)])
    except ValueError as error:
        raise damaged(path, f"it cannot be read ({str(error).strip().splitlines()[0]})") from error
    lacking = [name for name in (*needed, *conditions_of(record)) if name not in frame]
    if lacking:
        raise damaged(path, f"it has no column '{lacking[0]}'")
    if not content.endswith(b"\n"):
        raise damaged(path, "its last line is cut short")
    mismatch = next(_mismatches(frame, record), None)
    if mismatch:
        raise damaged(path, mismatch)
    return frame


def _parsed(content: bytes, texts: list[str]) -> pd.DataFrame:
    names = pd.read_csv(io.BytesIO(content), nrows=0).columns
    kinds = dict.fromkeys(MEASURES, float) | dict.fromkeys(texts, str) | {"repeat": int, "fold": int}
    gaps = {name: [""] for name in names if name not in texts}  # a method may be labelled NA
    return pd.read_csv(io.BytesIO(content), dtype=kinds, keep_default_na=False, na_values=gaps, low_memory=False)


def _mismatches(frame: pd.DataFrame, record: Record) -> Iterator[str]:
    """How the rows differ from the cells that were planned."""
    if frame.duplicated(key_columns(record)).any():
        yield "a cell stands twice"
    found = frame.groupby(["dataset", "method"], sort=False).size().to_dict()
    for (dataset, method), planned in _planned_cells(record):
        count = found.pop((dataset, method), 0)
        if count != planned:
            yield f"it has {counted(count, 'cell')} of {method} on {dataset}, where run.json has {planned:,}"
    for dataset, method in found:
        yield f"it has cells of {method} on {dataset}, where run.json has none"


def _planned_cells(record: Record) -> Iterator[tuple[tuple[str, str], int]]:
    conditions = prod(len(record["conditions"][name]) for name in conditions_of(record))
    for about in record["datasets"]:
        cells = conditions * count_splits(about)
        for method in record["config"]["methods"]:
            if "best_of" not in method and about["name"] in method.get("only", [about["name"]]):
                yield (about["name"], method["label"]), cells


def count_splits(about: Record) -> int:
    """A data set's splits, which format 1 did not record."""
    if "splits" in about:
        return about["splits"]
    ready_made = re.match(r"(\d+) ready-made folds", about["protocol_text"])
    folds = int(ready_made[1]) if ready_made else about["protocol"].get("folds", 1)
    return folds * about["protocol"].get("repeats", 1)
