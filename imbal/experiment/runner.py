"""Carry out a plan: hold its folder, compute the cells that it lacks, and then write its records."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from imbal.errors import InputError
from imbal.experiment.computing import CellOutcomes, Options
from imbal.experiment.planning.cells import Cell
from imbal.experiment.planning.plan import Plan
from imbal.experiment.records.absent_datasets import with_absent_datasets
from imbal.experiment.records.dataset_views import difficulties
from imbal.experiment.records.merging import folders_to_merge, merge_cells
from imbal.experiment.records.origins import origin_after, origin_of
from imbal.experiment.records.recording import record_of
from imbal.messages.progress import working
from imbal.results.folder import Folder
from imbal.results.ownership import check_ownership, locked, marked_unfinished
from imbal.results.record_file import read_provenance
from imbal.results.run import Run
from imbal.results.run_record import Origin

__all__ = ["HeldFolder", "Options", "check_folder_of", "folder_of", "holding", "run_held", "run_plan"]


class HeldFolder(NamedTuple):
    """A results folder that is locked, and belongs to the experiment of this origin."""

    folder: Folder
    origin: Origin


def folder_of(plan: Plan, out: str | Path) -> Folder:
    return Folder(Path(out) / plan.config.settings.name)


def run_plan(plan: Plan, out: str | Path, options: Options, in_memory: bool = True) -> Run:
    """Run a plan into its folder in `out`. `in_memory` is as for `run_held`."""
    others = folders_to_merge(plan, options.merge)
    with holding(plan, out, options) as held:
        merge_cells(plan, others, held.folder)
        return run_held(plan, held, options, in_memory)


def check_folder_of(plan: Plan, out: str | Path, options: Options, is_comparison: bool = False) -> Origin:
    """Raise an InputError unless the plan may run into its folder. Returns the origin that the folder will have."""
    folder = folder_of(plan, out)
    check_ownership(folder)
    origin = origin_of(plan, folder, is_comparison)
    try:
        return origin_after(origin, plan, folder, read_provenance(folder.record))
    except InputError:
        if options.fresh:
            return origin
        raise


@contextmanager
def holding(plan: Plan, out: str | Path, options: Options, is_comparison: bool = False) -> Iterator[HeldFolder]:
    """Hold the plan's folder, so that no other run writes to it until the block ends."""
    if not plan.cells:
        reasons = "".join(f"\n{name}: {why}." for name, why in plan.not_run.items())
        raise InputError(f"{plan.config.document.name}: there is nothing to run.{reasons}")
    folder = folder_of(plan, out)
    check_folder_of(plan, out, options, is_comparison)  # before the lock leaves its file in someone else's folder
    with locked(folder):
        origin = check_folder_of(plan, out, options, is_comparison)  # another run may have come first
        with marked_unfinished(folder, origin):
            yield HeldFolder(folder, origin)


def run_held(plan: Plan, held: HeldFolder, options: Options, in_memory: bool = True) -> Run:
    """Run a plan into a folder that is held.

    With `in_memory`, the run keeps a copy of its predictions and timings, so that it gives its own figures whatever
    is written to the folder later.
    """
    folder = held.folder
    code = plan.config.code.sources()  # now, since it may be edited during the run
    with threadpool_limits(1):
        with working("Describing the data sets"):
            measured = difficulties(plan.datasets, folder, options.jobs)
        outcomes = CellOutcomes(plan, folder, measured)
        outcomes.complete(options)
        with working("Recording the run"):
            record = record_of(plan, folder, outcomes, measured)
        rows = [_coordinates(cell) | outcomes.row(cell) for cell in _in_table_order(plan)]
    if not options.fresh:
        record, rows = with_absent_datasets(plan, folder, record, rows)
    own_code = folder.save_code(code, earlier=read_provenance(folder.record).own_code)
    folder.save_failures([f"{_named(cell)}\n{text}" for cell, text in outcomes.tracebacks() if text])
    folder.save_run(record.model_copy(update={"origin": held.origin, "own_code": own_code}), rows)
    run = Run.read(folder.path)
    if in_memory:
        return Run(folder.in_memory(row["key"] for row in rows), run.record, run.scores)
    return run


def _in_table_order(plan: Plan) -> list[Cell]:
    """The cells by data set, then by condition, then by method. Each method's splits keep their order."""
    datasets = {planned.name: number for number, planned in enumerate(plan.datasets)}
    methods = {method.label: number for number, method in enumerate(plan.config.methods)}
    combined = plan.config.settings.conditions.combined()
    conditions = {tuple(condition.values()): number for number, condition in enumerate(combined)}

    def place(cell: Cell) -> tuple[int, int, int]:
        return datasets[cell.dataset.name], conditions[tuple(cell.condition.values())], methods[cell.method.label]

    return sorted(plan.cells, key=place)


def _coordinates(cell: Cell) -> dict[str, Any]:
    return {
        "dataset": cell.dataset.name,
        "method": cell.method.label,
        "repeat": cell.tested.split.repeat,
        "fold": cell.tested.split.fold,
        "key": cell.key,
        **cell.condition,
    }


def _named(cell: Cell) -> str:
    return ", ".join(f"{name} {value}" for name, value in _coordinates(cell).items() if name != "key")
