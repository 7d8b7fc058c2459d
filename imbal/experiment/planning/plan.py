"""The plan of a run: data sets × splits × methods. Making it checks everything that can be checked."""

import logging
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from imbal.config import Config, unknown_names
from imbal.config.document import Place, Problem
from imbal.config.schema import DatasetEntry, Protocol, Settings
from imbal.datasets.corpora.store import DownloadFailed, MissingData, Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.loading import expand, load_task
from imbal.errors import InputError, listing
from imbal.experiment.planning.cells import Cell, cells_of
from imbal.experiment.planning.loading import Loader, load_entry
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.planning.protocols import default_protocol, folds_of, make_splits, small_class_warnings
from imbal.experiment.planning.requirements import obstacle
from imbal.experiment.training.preparing import Preparation
from imbal.experiment.training.splits import Split
from imbal.features.equal_rows import row_identities
from imbal.messages.notes import Recurring, topic_of
from imbal.results.axes import datasets_named

MOST_CELLS = 1_000_000
MOST_SPLIT_ROWS = 2_000_000_000  # row numbers held for one data set's splits
UNWRITABLE = re.compile(r"[\0\r\ud800-\udfff]")  # in scores.csv
log = logging.getLogger(__name__)


@dataclass
class Plan:
    config: Config
    datasets: list[PlannedDataset] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)  # name: why
    cells: list[Cell] = field(default_factory=list)  # by split, which a worker prepares once

    def log_warnings(self, of_absent_data: bool = True) -> None:
        """Give each kind of warning once, however many data sets have it."""
        by_topic: dict[Hashable, dict[str, str]] = {}
        for planned in self.datasets:
            if not planned.entry.use:  # the catalogue's sets are described in the docs
                log.info("%s: %s.", planned.name, "; ".join(planned.data.reading))
            for warning in planned.data.warnings:
                by_topic.setdefault(topic_of(warning), {})[planned.name] = warning
        for of_datasets in by_topic.values():
            first, *others = of_datasets
            likewise = f" Likewise in {listing(others, most=3)}." if others else ""
            log.warning("%s: %s.%s", first, of_datasets[first], likewise)
        for name, reason in self.not_run.items() if of_absent_data else ():
            log.warning("%s is not run: %s.", name, reason)


def make_plan(config: Config, store: Store, load: Loader = load_task) -> Plan:
    plan = Plan(config)
    problems: list[Problem] = []
    entries = _entries(plan, problems)
    problems += _unknown_datasets(config, [*entries, *plan.not_run])
    problems += _unwritable({name: place for name, (_, place) in entries.items()}, "Give the data set a `name`")
    problems += _unwritable({method.label: method.place for method in config.methods}, "Change the label")
    if problems:
        raise config.document.error(problems)
    for name, (entry, place) in entries.items():
        try:
            data = load_entry(config, entry, store, load)
            plan.datasets.append(_planned(plan, name, entry, data))
            problems += _obstacles(plan.datasets[-1], config)
        except InputError as error:
            if isinstance(error, MissingData) and (entry.optional or error.can_download):
                plan.not_run[name] = _why_not_run(entry, error)
            elif not (isinstance(error, DownloadFailed) and any(str(error) in told.message for told in problems)):
                problems.append(Problem(place, f"{name}: {error}"))
    if problems:
        raise config.document.error(problems)
    computed = [method for method in config.methods if method.recipe is not None]
    conditions = config.settings.conditions.combined()
    plan.cells = list(cells_of(plan.datasets, computed, conditions, config.asks_for_diversity))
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


def _unwritable(names: dict[str, Place], mend: str) -> Iterator[Problem]:
    for name, place in names.items():
        if found := UNWRITABLE.search(name):
            yield Problem(place[:1], f"{name!a} has the character {found[0]!a}, which a table cannot hold. {mend}.")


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
            unknown = [name for name in declared.datasets if not datasets_named(name, names)]
            yield from unknown_names(unknown, names, "data set", (key, number, "datasets"))
    for number, claim in enumerate(config.settings.claims):
        yield from unknown_names(claim.dataset, names, "data set", ("claims", number, "dataset"))
        if claim.effect:
            yield from unknown_names(claim.effect.dataset, names, "data set", ("claims", number, "effect"))
        largest = [claim.largest_on] if claim.largest_on else []
        yield from unknown_names(largest, claim.dataset or names, "data set", ("claims", number, "largest_on"))


def _planned(plan: Plan, name: str, entry: DatasetEntry, data: Dataset) -> PlannedDataset:
    settings = plan.config.settings
    protocol = entry.protocol or default_protocol(data, bool(entry.path), settings.protocol)
    if entry.use and len(data.official) > 1 and protocol.use != "official":
        data = replace(data.take(data.own_rows), official=())  # each row once, to be split anew
    _check_size(plan, data, folds_of(protocol, data) * protocol.repeats)
    splits = make_splits(data, protocol, settings.seed)
    data = data.with_warnings(
        *small_class_warnings(data, splits),
        *_repeats_warning(data, protocol, splits),
        *_sparse_warnings(data, settings),
    )
    if data.prices is None and "cost" in settings.metrics:
        raise InputError("the metric cost needs `costs`, as in `costs: {fn: 20, fp: 1}`.")
    preparation = Preparation(entry.impute, settings.scale, drops_rare=entry.rare_values == "drop")
    return PlannedDataset(name, entry, data, protocol, splits, preparation, _costs_of_test_rows(data, splits))


def _costs_of_test_rows(data: Dataset, splits: list[Split]) -> tuple[float, ...] | None:
    """Give the cost of missing a row of each class. Of a column it is the mean, which prices flagging all or none."""
    if data.weighting.costs is None:
        return None
    tested = np.concatenate([split.test for split in splits])
    costs = data.weighting.take(tested).mean_costs(data.y[tested], len(data.classes))
    assert costs is not None and data.prices is not None
    return tuple(
        float(f"{mean:.12g}") if isinstance(price, str) else price
        for price, mean in zip(data.prices, costs, strict=True)
    )


def _check_size(plan: Plan, data: Dataset, splits: int) -> None:
    all_splits = splits + sum(len(other.splits) for other in plan.datasets)
    cells = all_splits * len(plan.config.methods) * plan.config.settings.conditions.count
    if cells > MOST_CELLS or splits * len(data.y) > MOST_SPLIT_ROWS:
        raise InputError(
            f"{splits:,} splits bring the run to {cells:,} cells. The limits are {MOST_CELLS:,} cells, and "
            f"{MOST_SPLIT_ROWS:,} for a data set's splits × rows. Use fewer repeats, folds, methods or conditions."
        )


def _sparse_warnings(data: Dataset, settings: Settings) -> Iterator[str]:
    if data.is_sparse and any(settings.conditions.missing):
        raise InputError("the condition missing blanks a table's values, and these features are sparse. Remove it.")
    if data.is_sparse and settings.scale:
        yield "its features are sparse, and stay unscaled, because scaling would fill them"


def _repeats_warning(data: Dataset, protocol: Protocol, splits: list[Split]) -> Iterator[str]:
    """Count the copies on both sides of the splits, which only `copies: split` and ready-made splits allow."""
    if protocol.copies == "split":
        units = row_identities(data.X)
    elif protocol.use == "official" and data.groups is not None:
        units = data.groups
    else:
        return
    first_repeat = [split for split in splits if split.repeat == 1]
    repeated = sum(int(np.isin(units[split.test], units[split.train]).sum()) for split in first_repeat)
    if repeated:
        tested = sum(len(split.test) for split in first_repeat)
        text = f"{repeated:,} of {tested:,} test rows repeat a row of their training fold, which can flatter the scores"
        yield Recurring(text, topic="repeated rows")


def _obstacles(planned: PlannedDataset, config: Config) -> Iterator[Problem]:
    ratio = max(config.settings.conditions.imbalance, default=1)
    for method in (method for method in config.methods if method.runs_on(planned.name)):
        reason = obstacle(method, planned.data, ratio)
        if planned.protocol.use == "whole" and method.resolved.get("use") != "matching-clustering":
            reason = reason or "the protocol whole tests on every row, which leaves none to learn from"
        if reason:
            mend = "Change the method, or keep it to other data sets with `only`."
            yield Problem(method.place, f"cannot run on {planned.name}: {reason}. {mend}")
