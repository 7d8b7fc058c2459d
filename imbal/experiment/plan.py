"""The plan of a run: data sets × splits × methods. Making it checks everything that can be checked."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from imbal.datasets.checks import row_identities
from imbal.datasets.dataset import SOURCE, Dataset
from imbal.datasets.loading import expand, load_task
from imbal.datasets.store import DownloadFailed, MissingData, Store
from imbal.errors import InputError
from imbal.experiment.cell import Task
from imbal.experiment.config import Config, unknown_names
from imbal.experiment.config.document import Place, Problem
from imbal.experiment.config.methods import Method
from imbal.experiment.config.schema import DatasetEntry, Protocol
from imbal.experiment.protocols import Split, default_protocol, describe, folds_of, make_splits
from imbal.experiment.versions import versions
from imbal.methods.learners.matching import MatchingClustering

MOST_CELLS = 1_000_000
MOST_SPLIT_ROWS = 2_000_000_000  # row numbers held for one data set's splits
MOST_BYTES_MADE_DENSE = 200 * 2**20
log = logging.getLogger(__name__)
Loader = Callable[..., Dataset]


@dataclass(frozen=True)
class PlannedDataset:
    name: str
    entry: DatasetEntry
    data: Dataset
    protocol: Protocol
    splits: list[Split]

    @property
    def has_fixed_test_set(self) -> bool:
        return all(np.array_equal(split.test, self.splits[0].test) for split in self.splits)

    def described(self) -> dict[str, Any]:
        data, test_rows = self.data, float(np.mean([len(split.test) for split in self.splits]))
        about = {
            "name": self.name,
            "fingerprint": data.fingerprint,
            "rows": len(data.own_rows),
            "features": data.X.shape[1],
            "classes": list(data.classes),
            "counts": np.bincount(data.y[data.own_rows], minlength=2).tolist(),
            "positive": data.classes[1],
            "protocol": self.protocol.resolved(),
            "protocol_text": describe(self.protocol, data, test_rows),
            "splits": len(self.splits),
            "train_rows": float(np.mean([len(split.train) for split in self.splits])),
            "test_rows": test_rows,
            "fixed_test_set": self.has_fixed_test_set,
            "remark": self.entry.remark,
            "reading": list(data.reading),
            "warnings": list(data.warnings),
        }
        if data.domain is not None:
            about["source_rows"] = int((data.domain == SOURCE).sum())
        return about | self._dependence()

    @property
    def test_groups(self) -> np.ndarray | None:
        """Of a fixed test set's rows."""
        return None if self.data.groups is None else self.data.groups[self.splits[0].test]

    def _dependence(self) -> dict[str, Any]:
        """What a significance test must not count as separate evidence."""
        if self.has_fixed_test_set:
            return {} if self.test_groups is None else {"test_groups": self.test_groups.tolist()}
        numbers: dict[bytes, int] = {}
        sets = [
            numbers.setdefault(hashlib.sha256(split.test.tobytes()).digest(), len(numbers)) for split in self.splits
        ]
        return {"test_set_of_split": sets} if len(numbers) < len(sets) else {}


class Cell(NamedTuple):
    dataset: PlannedDataset
    label: str
    task: Task


@dataclass
class Plan:
    config: Config
    datasets: list[PlannedDataset] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)  # name: why
    cells: list[Cell] = field(default_factory=list)  # by split, which a worker prepares once

    def log_warnings(self, of_absent_data: bool = True) -> None:
        for planned in self.datasets:
            if not planned.entry.use:  # the catalogue's sets are described in the docs
                log.info("%s: %s.", planned.name, "; ".join(planned.data.reading))
            for warning in planned.data.warnings:
                log.warning("%s: %s.", planned.name, warning)
        for name, reason in self.not_run.items() if of_absent_data else ():
            log.warning("%s is not run: %s.", name, reason)


def make_plan(config: Config, store: Store, load: Loader = load_task) -> Plan:
    plan = Plan(config)
    problems: list[Problem] = []
    entries = _entries(plan, problems)
    problems += _unknown_datasets(config, [*entries, *plan.not_run])
    if problems:
        raise config.document.error(problems)
    for name, (entry, place) in entries.items():
        try:
            data = load(entry, config.document.folder, store, config.settings.seed)
            plan.datasets.append(_planned(plan, name, entry, data))
            problems += _misfits(plan.datasets[-1], config.methods)
        except InputError as error:
            if isinstance(error, MissingData) and (entry.optional or error.can_download):
                plan.not_run[name] = _why_not_run(entry, error)
            elif not (isinstance(error, DownloadFailed) and any(str(error) in told.message for told in problems)):
                problems.append(Problem(place, f"{name}: {error}"))
    if problems:
        raise config.document.error(problems)
    plan.cells = list(_cells(plan))
    return plan


def _entries(plan: Plan, problems: list[Problem]) -> dict[str, tuple[DatasetEntry, Place]]:
    entries: dict[str, tuple[DatasetEntry, Place]] = {}
    for number, written in enumerate(plan.config.settings.datasets):
        place = ("datasets", number)
        try:
            for entry in expand(written, plan.config.document.folder):
                if entry.label in entries:
                    problems.append(Problem(place, f"two data sets are called '{entry.label}'. Give one a name."))
                entries[entry.label] = (entry, place)
        except MissingData as error:
            plan.not_run[written.label] = str(error)
            problems += [] if written.optional else [Problem(place, f"{error}.")]
    return entries


def _why_not_run(entry: DatasetEntry, error: MissingData) -> str:
    reason = str(error).rstrip(".")
    if not error.can_download:
        return reason
    if entry.optional:
        return f"{reason}. `imbal fetch {entry.use or entry.openml}` downloads it"
    return f"{reason}. A run downloads it"


def _unknown_datasets(config: Config, names: list[str]) -> Iterator[Problem]:
    for method in config.methods:
        yield from unknown_names(method.only, names, "data set", (*method.place, "only"))
    for key in ("tables", "figures"):
        for number, declared in enumerate(getattr(config.settings, key)):
            yield from unknown_names(declared.datasets, names, "data set", (key, number, "datasets"))
    for number, claim in enumerate(config.settings.claims):
        yield from unknown_names(claim.dataset, names, "data set", ("claims", number, "dataset"))
        largest = [claim.largest_on] if claim.largest_on else []
        yield from unknown_names(largest, claim.dataset or names, "data set", ("claims", number, "largest_on"))


def _planned(plan: Plan, name: str, entry: DatasetEntry, data: Dataset) -> PlannedDataset:
    settings = plan.config.settings
    protocol = entry.protocol or default_protocol(data, bool(entry.path), settings.protocol)
    if entry.use and len(data.official) > 1 and protocol.use != "official":
        data = replace(data.take(data.own_rows), official=())  # each row once, to be split anew
    count = folds_of(protocol, data) * protocol.repeats
    cells = (count + sum(len(other.splits) for other in plan.datasets)) * len(plan.config.methods)
    if cells > MOST_CELLS or count * len(data.y) > MOST_SPLIT_ROWS:
        raise InputError(
            f"{count:,} splits bring the run to {cells:,} cells. The limits are {MOST_CELLS:,} cells, and "
            f"{MOST_SPLIT_ROWS:,} for a data set's splits × rows. Use fewer repeats, folds or methods."
        )
    splits = make_splits(data, protocol, settings.seed)
    data = replace(data, warnings=(*data.warnings, *_repeats_warning(data, splits[: folds_of(protocol, data)])))
    return PlannedDataset(name, entry, data, protocol, splits)


def _repeats_warning(data: Dataset, splits: list[Split]) -> Iterator[str]:
    identity = row_identities(data)
    twins = sum(int(np.isin(identity[split.test], identity[split.train]).sum()) for split in splits)
    if twins:
        tested = sum(len(split.test) for split in splits)
        yield f"{twins:,} of {tested:,} test rows repeat a row of their training fold, which can flatter the scores"


def _misfits(planned: PlannedDataset, methods: list[Method]) -> Iterator[Problem]:
    for method in methods:
        if method.runs_on(planned.name) and (reason := misfit(method, planned.data, planned.protocol)):
            mend = "Choose another method, or keep it to other data sets with `only`."
            yield Problem(method.place, f"cannot run on {planned.name}: {reason}. {mend}")


def misfit(method: Method, data: Dataset, protocol: Protocol | None = None) -> str | None:
    """Why the method cannot take this data set, if so."""
    size = 8 * data.X.shape[0] * data.X.shape[1]
    if "dense" in method.needs and data.is_sparse and size > MOST_BYTES_MADE_DENSE:
        shape = "{:,} × {:,}".format(*data.X.shape)
        return f"it needs dense input, and {shape} sparse values would take {size / 1e9:,.2f} GB"
    if "transfer" in method.needs and data.domain is None:
        return "it needs source rows and the transfer protocol"
    if "votes" in method.needs and not (isinstance(data.X, np.ndarray) and np.isin(data.X, (0, 1, 2)).all()):
        return "it needs votes: 1, 2, or 0 for none"
    if protocol and protocol.use == "whole" and not isinstance(method.estimator, MatchingClustering):
        return "the protocol whole tests on every row, which leaves none to learn from"
    return None


def _cells(plan: Plan) -> Iterator[Cell]:
    methods = [method for method in plan.config.methods if method.estimator is not None]
    pickles = {method.label: cloudpickle.dumps(method.estimator) for method in methods}
    identities = {m.label: json.dumps([m.resolved, m.code, versions()], sort_keys=True, default=repr) for m in methods}
    for planned in plan.datasets:
        for split in planned.splits:
            for method in (method for method in methods if method.runs_on(planned.name)):
                own = _of_target(split, planned.data) if method.resolved.get("train_on") == "target" else split
                identity = planned.data.fingerprint + own.fingerprint + identities[method.label]
                key = hashlib.sha256(identity.encode()).hexdigest()[:32]
                yield Cell(planned, method.label, Task(key, own, pickles[method.label], "dense" in method.needs))


def _of_target(split: Split, data: Dataset) -> Split:
    """The split without source and noise rows, so that they do not even reach the vocabulary."""
    return replace(split, train=np.intersect1d(split.train, data.own_rows).astype(np.int32))
