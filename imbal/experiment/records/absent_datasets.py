"""The finished rows of optional data sets whose files are absent, which a later run carries over."""

import logging
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from imbal.datasets.corpora.named_sets import members
from imbal.errors import InputError
from imbal.experiment.planning.plan import Plan
from imbal.results.folder import Folder, rows_of_csv
from imbal.results.run import Run
from imbal.results.run_record import ConfigRecord, DatasetRecord, Entry, MethodRecord, RunRecord

SETTINGS_OF_EVERY_CELL = ("seed", "protocol", "scale", "costs", "conditions")
KEYS_BY_DATASET = ("bootstrap", "pooled")  # of run.json
CARRIED_OVER = "its files were absent at the last run, so its scores are those of an earlier one"
log = logging.getLogger(__name__)


def with_absent_datasets(
    plan: Plan, folder: Folder, record: RunRecord, rows: list[dict[str, Any]]
) -> tuple[RunRecord, list[dict[str, Any]]]:
    """The new run's record and rows, with those that the folder has of data sets which cannot be run now.

    A row is carried over only if no edit of the config has outdated it.
    """
    earlier = _earlier_record(folder) if plan.not_run else None
    if earlier is None or not _same_settings(earlier.config, record.config):
        return record, rows
    absent = _absent_names(plan, earlier, record)
    labels = _unchanged_labels(earlier.config, record.config)
    runs_on = {method.label: method.runs_on for method in plan.config.methods}
    carried = [
        row
        for row in _earlier_rows(folder)
        if row["dataset"] in absent and row["method"] in labels and runs_on[row["method"]](row["dataset"])
    ]
    if not carried:
        return record, rows
    for name in dict.fromkeys(row["dataset"] for row in carried):
        log.warning("%s keeps the scores that an earlier run gave it.", name)
    merged = _merged_record(record, earlier, carried, absent)
    place = {dataset.name: number for number, dataset in enumerate(merged.datasets)}
    return merged, sorted(rows + carried, key=lambda row: place[row["dataset"]])


def _earlier_record(folder: Folder) -> RunRecord | None:
    if folder.content("run.json") is None:
        return None
    try:
        return Run.read(folder.path).record
    except InputError:  # a damaged folder has no rows that could be trusted
        return None


def _earlier_rows(folder: Folder) -> list[dict[str, Any]]:
    """The rows of scores.csv as they are written, each with its line of timings.csv if that file is there."""
    scores = rows_of_csv(folder.content("scores.csv") or b"")
    timings = rows_of_csv(folder.content("timings.csv") or b"")
    if len(timings) != len(scores):
        timings = [{"key": "unknown"}] * len(scores)
    return [timing | score for timing, score in zip(timings, scores, strict=True)]


def _same_settings(earlier: ConfigRecord, config: ConfigRecord) -> bool:
    """Whether every cell would be computed as it was."""
    return all((getattr(earlier, key) or None) == (getattr(config, key) or None) for key in SETTINGS_OF_EVERY_CELL)


def _absent_names(plan: Plan, earlier: RunRecord, record: RunRecord) -> dict[str, str]:
    """The earlier data sets whose entries are unchanged and cannot be run, each with its name among those not run."""
    earlier_entries = [_without(entry, "optional", "remark") for entry in earlier.config.datasets]
    labels = []
    for entry, written in zip(plan.config.settings.datasets, record.config.datasets, strict=True):
        if _without(written, "optional", "remark") in earlier_entries:
            labels += [member.label for member in members(entry) if member.label in plan.not_run]
    present = {planned.name for planned in plan.datasets}
    lost = [dataset.name for dataset in earlier.datasets if dataset.name not in present]
    return {name: label for name in lost for label in labels if _is_of_entry(name, label)}


def _is_of_entry(name: str, label: str) -> bool:
    """Whether an entry of this label gave a data set this name. A pattern of files gives several."""
    return name == label or name.startswith(f"{label}/") or fnmatchcase(name.rpartition("/")[2], label)


def _unchanged_labels(earlier: ConfigRecord, config: ConfigRecord) -> set[str]:
    before = {method.label: method.method for method in earlier.methods}
    return {method.label for method in config.methods if before.get(method.label) == method.method}


def _merged_record(
    record: RunRecord, earlier: RunRecord, carried: list[dict[str, Any]], absent: Mapping[str, str]
) -> RunRecord:
    cells = {(row["dataset"], row["method"]) for row in carried}
    names = {name for name, _ in cells}
    datasets = list(record.datasets)
    for number, dataset in enumerate(earlier.datasets):
        if dataset.name in names:
            warnings = list(dict.fromkeys([*dataset.warnings, CARRIED_OVER]))
            datasets.insert(number, dataset.model_copy(update={"warnings": warnings}))
    methods = [_kept_to_its_rows(method, datasets, names, cells) for method in record.config.methods]
    now_listed = {absent[name] for name in names}
    changes: dict[str, Any] = {
        "config": record.config.model_copy(update={"methods": methods}),
        "datasets": datasets,
        "not_run": [each for each in record.not_run if each.name not in now_listed],
    }
    for key in KEYS_BY_DATASET:
        kept = {name: value for name, value in getattr(earlier, key).items() if name in names}
        changes[key] = getattr(record, key) | kept
    return record.model_copy(update=changes)


def _kept_to_its_rows(
    method: MethodRecord, datasets: list[DatasetRecord], carried: set[str], cells: set[tuple[str, str]]
) -> MethodRecord:
    """A method that is new or changed has no rows on the data sets that are carried over, and says so with `only`."""
    lacking = {name for name in carried if (name, method.label) not in cells}
    if not lacking or method.best_of:
        return method
    names = method.only or [dataset.name for dataset in datasets]
    return method.model_copy(update={"only": [name for name in names if name not in lacking]})


def _without(entry: Entry, *keys: str) -> Entry:
    return {key: value for key, value in entry.items() if key not in keys}
