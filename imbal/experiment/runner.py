"""Carry out a plan: compute the cells that the folder lacks, and then write its records."""

from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from imbal.errors import InputError
from imbal.experiment.cells import Cell
from imbal.experiment.computing import Ledger, Options
from imbal.experiment.plan import Plan
from imbal.experiment.record import record_of
from imbal.progress import working
from imbal.results.folder import Folder
from imbal.results.run import Run

__all__ = ["Options", "folder_of", "run_plan"]


def folder_of(plan: Plan, out: str | Path) -> Folder:
    return Folder(Path(out) / plan.config.settings.name)


def run_plan(plan: Plan, out: str | Path, options: Options) -> Run:
    if not plan.cells:
        reasons = "".join(f"\n{name}: {why}." for name, why in plan.not_run.items())
        raise InputError(f"{plan.config.document.name}: there is nothing to run.{reasons}")
    folder = folder_of(plan, out)
    with folder.writing(), threadpool_limits(1):
        code, ledger = plan.config.code.contents(), Ledger(plan, folder)
        ledger.complete(options)
        with working("Describing the data sets"):
            record = record_of(plan, folder, ledger)
        folder.save_code(code)
        folder.save_failures([f"{_named(cell)}\n{text}" for cell, text in ledger.tracebacks() if text])
        folder.save_run(record, [_coordinates(cell) | ledger.row(cell) for cell in _in_table_order(plan)])
        return Run.read(folder.path)


def _in_table_order(plan: Plan) -> list[Cell]:
    datasets = {planned.name: number for number, planned in enumerate(plan.datasets)}
    methods = {method.label: number for number, method in enumerate(plan.config.methods)}
    levels = {tuple(condition.values()): n for n, condition in enumerate(plan.config.settings.conditions.combined())}
    return sorted(
        plan.cells,
        key=lambda c: (datasets[c.dataset.name], levels[tuple(c.condition.values())], methods[c.method.label]),
    )


def _coordinates(cell: Cell) -> dict[str, Any]:
    split, names = cell.tested.split, {"dataset": cell.dataset.name, "method": cell.method.label}
    return names | {"repeat": split.repeat, "fold": split.fold, "key": cell.key} | cell.condition


def _named(cell: Cell) -> str:
    return ", ".join(f"{name} {value}" for name, value in _coordinates(cell).items() if name != "key")
