"""A results folder's CSV files, checked against the plan that its run.json records."""

import io
from collections.abc import Iterator
from math import prod
from pathlib import Path

import pandas as pd

from imbal.errors import counted
from imbal.results.measures import COUNTS, MEASURES
from imbal.results.outcomes import KEY_COLUMNS, TYPE_COUNTS
from imbal.results.record_file import damaged
from imbal.results.run_record import RunRecord

TEXT_COLUMNS = ("dataset", "method", "status", "note", "details", "key", "confusion", TYPE_COUNTS)
NEEDED_IN_SCORES = [*KEY_COLUMNS, "status", "note", "details", *COUNTS, "accuracy"]


def read_scores(path: Path, record: RunRecord) -> pd.DataFrame:
    if not path.exists():
        raise damaged(path, "the file is gone")
    scores = _read_cells(path, path.read_bytes(), record, NEEDED_IN_SCORES)
    is_ok = scores["status"] == "ok"
    if not (is_ok | (scores["status"] == "failed")).all() or scores["accuracy"][is_ok].isna().any():
        raise damaged(path, "a row has neither scores nor a failure")
    return scores


def read_timings(path: Path, content: bytes, record: RunRecord) -> pd.DataFrame:
    timings = _read_cells(path, content, record, [*KEY_COLUMNS, "key", "fit_seconds", "predict_seconds"])
    if not timings["key"].str.fullmatch(r"\w+").all():
        raise damaged(path, "a row has no key")
    return timings


def key_columns(record: RunRecord) -> list[str]:
    return [*KEY_COLUMNS, *record.conditions]


def _read_cells(path: Path, content: bytes, record: RunRecord, needed: list[str]) -> pd.DataFrame:
    """A file with a row per cell. Only the needed columns must be there, so a new metric breaks no earlier folder."""
    try:
        frame = _parsed(content, [*TEXT_COLUMNS, *record.conditions])
    except ValueError as error:
        raise damaged(path, f"it cannot be read ({str(error).strip().splitlines()[0]})") from error
    lacking = [name for name in (*needed, *record.conditions) if name not in frame]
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


def _mismatches(frame: pd.DataFrame, record: RunRecord) -> Iterator[str]:
    """How the rows differ from the cells that were planned."""
    if frame.duplicated(key_columns(record)).any():
        yield "a cell stands twice"
    found = frame.groupby(["dataset", "method"], sort=False).size().to_dict()
    conditions = prod(map(len, record.conditions.values()))
    for about in record.datasets:
        planned = conditions * about.splits
        for label in (method.label for method in record.config.methods if method.runs_on(about.name)):
            count = found.pop((about.name, label), 0)
            if count != planned:
                yield f"it has {counted(count, 'cell')} of {label} on {about.name}, where run.json has {planned:,}"
    for dataset, method in found:
        yield f"it has cells of {method} on {dataset}, where run.json has none"
