"""What `imbal run --dry-run` shows."""

from collections import Counter
from collections.abc import Sequence

from imbal.config.methods import Method
from imbal.config.variants import shown, without
from imbal.errors import counted
from imbal.experiment.planning.cells import Cell
from imbal.experiment.planning.plan import Plan
from imbal.results.folder import Folder
from imbal.results.run_record import DatasetRecord
from imbal.tables.blocks import Block, Heading, Items, Table, boxes


def plan_blocks(plan: Plan, folder: Folder, fresh: bool, merged: Sequence[Folder]) -> list[Block]:
    """The plan's data sets and methods, and how many of its cells neither the folder nor the merged ones have."""
    planned = Counter(cell.dataset.name for cell in plan.cells)
    missing = Counter(cell.dataset.name for cell in plan.cells if fresh or _needs_a_fit(cell, [folder, *merged]))
    header = boxes("Data set", "Rows", "Features", "Positive", "Protocol", "Cells", "To run")
    rows = [
        boxes(*_facts(dataset.described()), planned[dataset.name], missing[dataset.name]) for dataset in plan.datasets
    ]
    total = f"{counted(planned.total(), 'cell')}, {missing.total():,} to run, into {folder.path}."
    if plan.not_run:
        total += f" That leaves out {counted(len(plan.not_run), 'data set')} not checked."
    return [
        Heading(f"Plan of {plan.config.settings.name}"),
        Table("", header, rows),
        Items([f"Not checked: {name}: {reason}." for name, reason in plan.not_run.items()]),
        Items([f"{method.label}: {_settings_of(method)}" for method in plan.config.methods]),
        total,
    ]


def _needs_a_fit(cell: Cell, folders: Sequence[Folder]) -> bool:
    def is_stored(key: str) -> bool:
        return any(folder.outcome(key) for folder in folders)

    return not is_stored(cell.key) and not all(is_stored(fitting.key) for fitting in cell.fittings)


def _facts(record: DatasetRecord) -> list[str]:
    """A data set's name, rows, features, positive class and protocol."""
    counts = record.counts
    positive = f"{record.positive} ({counts[1]:,})" if len(counts) == 2 else f"none: {len(counts)} classes"
    return [record.name, f"{record.rows:,}", f"{record.features:,}", positive, record.protocol_text]


def _settings_of(method: Method) -> str:
    settings = method.resolved or {"best_of": method.best_of}
    if "tries" in settings.get("tune", {}):  # its space says more than a list of all that is drawn from it
        settings = without(settings, "candidates") | {"first try": settings["candidates"][0]}
    return shown(settings)
