"""Compute the fittings that a folder lacks, and from them every cell's row."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from imbal.datasets.dataset import Dataset
from imbal.errors import InputError, counted
from imbal.experiment.cells import Cell
from imbal.experiment.decided import decided
from imbal.experiment.fitting import Fitting
from imbal.experiment.plan import Plan
from imbal.experiment.rows import row_of
from imbal.experiment.workers.batches import Batch, Executor
from imbal.experiment.workers.local import LocalExecutor
from imbal.methods.ensembles.resampled import Resampled
from imbal.methods.parts import parts_in
from imbal.methods.threads import check_jobs
from imbal.progress import working
from imbal.results.cells import Outcome
from imbal.results.folder import Folder

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    cluster: Any = None  # an address, or a Dask client
    timeout: float | None = None
    fresh: bool = False

    def __post_init__(self) -> None:
        check_jobs(self.jobs)
        if self.timeout is not None and not 0 < self.timeout <= 1e6:
            raise InputError("timeout must be a number of seconds above 0, and at most 1,000,000.")


class Ledger:
    """The rows of a plan's cells, as they become known. Equal methods share their cells."""

    def __init__(self, plan: Plan, folder: Folder) -> None:
        self._plan, self._folder = plan, folder
        self._rows: dict[tuple[str, object], dict[str, Any]] = {}
        self._failed: dict[str, Outcome] = {}  # not saved, so that the next run tries them again
        self._cells = {cell.key: cell for cell in plan.cells}

    def complete(self, options: Options) -> None:
        waiting = [cell for cell in self._cells.values() if options.fresh or not self._is_saved(cell)]
        missing = [(cell, each) for cell in waiting for each in cell.fittings if options.fresh or self._lacks(each)]
        to_run = len({cell.key for cell, _ in missing})
        before = len(self._cells) - to_run
        log.info("%s: %s to run, %s done before.", self._folder.path.name, counted(to_run, "cell"), f"{before:,}")
        if missing:
            self._compute(_batches(missing), options)
        for cell in waiting:
            if cell.method.decision is not None:
                self._decide(cell)

    def row(self, cell: Cell) -> dict[str, Any]:
        if (cell.key, cell.dataset.costs) not in self._rows:
            self._enter(cell, self.outcome(cell.key))
        return self._rows[cell.key, cell.dataset.costs]

    def outcome(self, key: str) -> Outcome:
        found = self._failed.get(key) or Outcome.read(self._folder.cell(key))
        return found or Outcome(None, "its file vanished from the results folder during the run")

    def tracebacks(self) -> Iterator[tuple[Cell, str]]:
        return ((cell, self._failed[key].traceback) for key, cell in self._cells.items() if key in self._failed)

    def _is_saved(self, cell: Cell) -> bool:
        if outcome := Outcome.read(self._folder.cell(cell.key)):
            self._enter(cell, outcome)
        return outcome is not None

    def _lacks(self, fitting: Fitting) -> bool:
        return Outcome.read(self._folder.cell(fitting.key)) is None

    def _enter(self, cell: Cell, outcome: Outcome) -> None:
        metrics = self._plan.config.stored_metrics
        self._rows[cell.key, cell.dataset.costs] = row_of(outcome, metrics, cell.dataset.cost_array)

    def _keep(self, key: str, outcome: Outcome) -> None:
        if outcome.predictions is None:
            self._failed[key] = outcome
        else:
            self._folder.save_cell(key, outcome)
        if key in self._cells:
            self._enter(self._cells[key], outcome)

    def _compute(self, batches: list[Batch], options: Options) -> None:
        def finished(fitting: Fitting, outcome: Outcome) -> None:
            self._keep(fitting.key, outcome)
            advance()

        steps = sum(len(batch.fittings) for batch in batches)
        with working("Fitting", steps) as advance, self._executor(batches, options) as executor:
            if options.fresh:  # only now, so that a cluster that refuses the run costs nothing
                self._folder.discard_cells()
            executor.run(finished)

    def _executor(self, batches: list[Batch], options: Options) -> Executor:
        if options.cluster is None:
            return LocalExecutor(batches, options.jobs, options.timeout)
        from imbal.experiment.workers.cluster import ClusterExecutor  # Dask is optional

        return ClusterExecutor(batches, options.cluster, options.timeout, list(self._plan.config.code.packages))

    def _decide(self, cell: Cell) -> None:
        assert cell.method.decision is not None
        tested, inner = self.outcome(cell.tested.key), cell.held_out and self.outcome(cell.held_out.key)
        self._keep(cell.key, decided(cell.method.decision, tested, inner, cell.dataset.cost_array))


def _batches(missing: Sequence[tuple[Cell, Fitting]]) -> list[Batch]:
    """The learners of one sampler go to one worker, which samples once for them all."""
    recipes = {cell.method.label: cell.method.recipe for cell, _ in missing}
    samplers = {label: _single_sampler(recipe) for label, recipe in recipes.items()}
    batches: dict[object, tuple[Dataset, list[Fitting]]] = {}
    for cell, fitting in {fitting.key: (cell, fitting) for cell, fitting in missing}.values():
        data, sampler = cell.dataset.data, None if fitting.inner_folds else samplers[cell.method.label]
        shared = (data.fingerprint, fitting.split.fingerprint, fitting.preparation, sampler)
        _, fittings = batches.setdefault(shared if sampler else fitting.key, (data, []))
        fittings.append(fitting)
    return [Batch(data, fittings) for data, fittings in batches.values()]


def _single_sampler(recipe: object) -> str | None:
    return next((repr(part.sampler) for part in parts_in(recipe) if isinstance(part, Resampled)), None)
