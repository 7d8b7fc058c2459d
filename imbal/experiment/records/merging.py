"""Take cells from other results folders, such as those of another machine.

A cell's key is a hash of all that its outcome depends on. So a cell with a key of the plan is the plan's own.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from imbal.errors import InputError, counted, listing
from imbal.experiment.planning.plan import Plan
from imbal.experiment.versions import versions
from imbal.results.folder import Folder
from imbal.results.record_file import read_record

log = logging.getLogger(__name__)


def folders_to_merge(plan: Plan, paths: Sequence[str | Path]) -> list[Folder]:
    """Check that each folder has something for the plan, before a run computes it all again in vain."""
    keys = _keys_of(plan) if paths else set()
    folders = [Folder(Path(path)) for path in paths]
    for folder in folders:
        if not (folder.path / "cells").is_dir():
            mend = "Name a copy of the whole folder that `imbal run` wrote, such as results/NAME."
            raise InputError(f"{folder.path} has no folder called cells, so there is nothing to merge. {mend}")
        if not any(folder.cell(key).is_file() for key in keys):
            raise InputError(f"{folder.path} has no cell of this config. {_why_unlike(plan, folder)}")
    return folders


def merge_cells(plan: Plan, others: Sequence[Folder], folder: Folder) -> None:
    """Copy into the folder the cells and fittings that it lacks and the others have. The others are only read."""
    for other in others:
        taken = set()
        damaged = 0
        for key in _keys_of(plan):
            if not other.cell(key).is_file() or folder.outcome(key):
                continue
            outcome = other.outcome(key)
            if outcome is None:
                damaged += 1
                continue
            folder.save_cell(key, replace(outcome, is_merged=True))
            taken.add(key)
        cells = [cell for cell in plan.cells if cell.key in taken or cell.tested.key in taken]
        log.info("Took %s from %s.", counted(len(cells), "cell"), other.path)
        if damaged:
            log.warning("Skipped %s of %s.", counted(damaged, "damaged file"), other.path)


def _keys_of(plan: Plan) -> set[str]:
    of_fittings = {fitting.key for cell in plan.cells for fitting in cell.fittings}
    return of_fittings | {cell.key for cell in plan.cells}


def _why_unlike(plan: Plan, other: Folder) -> str:
    same_settings = "Both runs need the same data, seed, protocol, scale and methods, and the same code of your own."
    try:
        theirs = read_record(other.record).versions
    except (InputError, OSError):  # its run has not finished
        return f"{same_settings} They also need the same versions of imbal, Python and the libraries."
    ours = versions() | plan.config.code.packages
    unlike = [name for name in ours if name in theirs and theirs[name] != ours[name]]
    if not unlike:
        return same_settings
    differences = listing(f"{name} is {theirs[name]} there and {ours[name]} here" for name in unlike)
    return f"The versions differ: {differences}. Install the same ones here."
