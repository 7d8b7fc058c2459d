"""What `imbal run --dry-run` shows."""

from collections import Counter
from typing import Any

from imbal.config.variants import shown
from imbal.errors import counted
from imbal.experiment.cells import Cell
from imbal.experiment.plan import Plan
from imbal.results.cells import Outcome
from imbal.results.folder import Folder
from imbal.tables.blocks import Block, Heading, Items, Table, boxes


def _needs_a_fit(cell: Cell, folder: Folder) -> bool:
    return not all(Outcome.read(folder.cell(fitting.key)) for fitting in cell.fittings)


def _positive(about: dict[str, Any]) -> str:
    counts = about["counts"]
    return f"{about['positive']} ({counts[1]:,})" if len(counts) == 2 else f"none: {len(counts)} classes"


def plan_blocks(plan: Plan, folder: Folder, fresh: bool) -> list[Block]:
    planned = Counter(cell.dataset.name for cell in plan.cells)
    missing = Counter(cell.dataset.name for cell in plan.cells if fresh or _needs_a_fit(cell, folder))
    rows = []
    for about in (dataset.described() for dataset in plan.datasets):
        name, positive = about["name"], _positive(about)
        sizes = f"{about['rows']:,}", f"{about['features']:,}"
        rows.append(boxes(name, *sizes, positive, about["protocol_text"], planned[name], missing[name]))
    header = boxes("Data set", "Rows", "Features", "Positive", "Protocol", "Cells", "To run")
    methods = [f"{m.label}: {shown(m.resolved or {'best_of': m.best_of})}" for m in plan.config.methods]
    unchecked = f" That leaves out {counted(len(plan.not_run), 'data set')} not checked." * bool(plan.not_run)
    return [
        Heading(f"Plan of {plan.config.settings.name}"),
        Table("", header, rows),
        Items([f"Not checked: {name}: {reason}." for name, reason in plan.not_run.items()]),
        Items(methods),
        f"{counted(planned.total(), 'cell')}, {missing.total():,} to run, into {folder.path}.{unchecked}",
    ]
