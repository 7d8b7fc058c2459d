"""Compute the fittings that a folder lacks, and from them every cell's row."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from imbal.datasets.dataset import Dataset
from imbal.datasets.difficulty.facts import Difficulty
from imbal.datasets.difficulty.measuring import type_of_each_row
from imbal.deciding.decision import Decision
from imbal.errors import InputError, counted
from imbal.experiment.planning.cells import Cell
from imbal.experiment.planning.plan import Plan
from imbal.experiment.records.score_rows import row_of
from imbal.experiment.training.deciding import decided
from imbal.experiment.training.fitting import Fitting
from imbal.experiment.workers.local import LocalWorkers
from imbal.experiment.workers.scheduling import Batch, Workers, compute_batches
from imbal.messages.progress import working
from imbal.methods.ensembles.resampled import Resampled
from imbal.methods.parts import parts_in
from imbal.methods.threads import check_jobs
from imbal.results.folder import Folder
from imbal.results.outcomes import Outcome

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    """How a plan is run. None of it changes a score."""

    jobs: int | None = None
    cluster: Any = None  # an address, or a Dask client
    timeout: float | None = None
    fresh: bool = False
    merge: Sequence[str | Path] = ()  # results folders to take cells from
    tells_cell_count: bool = True  # a comparison speaks of methods alone

    def __post_init__(self) -> None:
        check_jobs(self.jobs)
        if self.fresh and self.merge:
            raise InputError("fresh computes every cell again, and merge takes finished ones. Give one of them.")
        if self.timeout is not None and not 0 < self.timeout <= 1e6:
            raise InputError("timeout must be a number of seconds above 0, and at most 1,000,000.")


class CellOutcomes:
    """The outcomes and rows of a plan's cells, as they become known. Equal methods share their cells."""

    def __init__(self, plan: Plan, folder: Folder, difficulties: Mapping[str, Difficulty | None]) -> None:
        self._plan = plan
        self._row_types = {
            planned.name: type_of_each_row(planned.data, difficulty)
            for planned in plan.datasets
            if (difficulty := difficulties[planned.name])
        }
        self._folder = folder
        self._cells = {cell.key: cell for cell in plan.cells}
        self._rows: dict[tuple[str, object], dict[str, Any]] = {}
        self._failed: dict[str, Outcome] = {}  # not saved, so that the next run tries them again

    def complete(self, options: Options) -> None:
        """Compute and save every cell that the folder lacks."""
        waiting = [cell for cell in self._cells.values() if options.fresh or not self._load(cell)]
        missing = [
            (cell, fitting)
            for cell in waiting
            for fitting in cell.fittings
            if options.fresh or self._folder.outcome(fitting.key) is None
        ]
        countdown = _CellCountdown(self._plan.cells, missing)
        done_before = len(self._plan.cells) - countdown.total
        name = self._folder.path.name
        if options.tells_cell_count:
            log.info("%s: %s to run, %s done before.", name, counted(countdown.total, "cell"), f"{done_before:,}")
        if missing:
            with working("Fitting", countdown.total) as advance:
                self._compute(_batches(missing), options, lambda key: countdown.count(key, advance))
        for cell in waiting:
            if not cell.is_its_fitting:
                self._decide(cell)

    def row(self, cell: Cell) -> dict[str, Any]:
        """The cell's values in scores.csv and timings.csv."""
        if (cell.key, cell.dataset.costs) not in self._rows:
            self._enter(cell, self.outcome(cell.key))
        return self._rows[cell.key, cell.dataset.costs]

    def outcome(self, key: str) -> Outcome:
        found = self._failed.get(key) or self._folder.outcome(key)
        return found or Outcome(None, "its file vanished from the results folder during the run")

    def tracebacks(self) -> Iterator[tuple[Cell, str]]:
        return ((cell, self._failed[key].traceback) for key, cell in self._cells.items() if key in self._failed)

    def _load(self, cell: Cell) -> bool:
        """Enter the cell's row from its file, and return whether there is one."""
        outcome = self._folder.outcome(cell.key)
        if outcome:
            self._enter(cell, outcome)
        return outcome is not None

    def _enter(self, cell: Cell, outcome: Outcome) -> None:
        metrics = self._plan.config.stored_metrics
        types = self._row_types.get(cell.dataset.name)
        of_test_rows = None if types is None else types[cell.tested.split.test]
        self._rows[cell.key, cell.dataset.costs] = row_of(outcome, metrics, cell.dataset.cost_array, of_test_rows)

    def _save(self, key: str, outcome: Outcome) -> None:
        if outcome.predictions is not None:
            self._folder.save_cell(key, outcome)

    def _collect(self, key: str, outcome: Outcome) -> None:
        if outcome.predictions is None:
            self._failed[key] = outcome
        if key in self._cells:
            self._enter(self._cells[key], outcome)

    def _compute(self, batches: list[Batch], options: Options, count: Callable[[str], None]) -> None:
        def save(fitting: Fitting, outcome: Outcome) -> None:
            self._save(fitting.key, outcome)
            count(fitting.key)

        def collect(fitting: Fitting, outcome: Outcome) -> None:
            self._collect(fitting.key, outcome)

        with self._workers(batches, options) as workers:
            if options.fresh:  # only now, so that a cluster that refuses the run costs nothing
                self._folder.discard_cells()
            compute_batches(workers, save, collect)

    def _workers(self, batches: list[Batch], options: Options) -> Workers:
        if options.cluster is None:
            return LocalWorkers(batches, options.jobs, options.timeout)
        from imbal.experiment.workers.cluster import ClusterWorkers  # Dask is optional

        return ClusterWorkers(batches, options.cluster, options.timeout, list(self._plan.config.code.packages))

    def _decide(self, cell: Cell) -> None:
        outcomes = [self.outcome(fitting.key) for fitting in cell.fittings]
        inner = outcomes[-1] if cell.held_out else None
        decision = cell.method.decision or Decision()
        outcome = decided(decision, outcomes[0], inner, cell.dataset.data.weighting, cell.tested.split.test)
        self._save(cell.key, outcome)
        self._collect(cell.key, outcome)


class _CellCountdown:
    """Counts progress in rows of scores.csv. A cell may wait for two fittings, and several cells for one."""

    def __init__(self, cells: Sequence[Cell], missing: Sequence[tuple[Cell, Fitting]]) -> None:
        self._counting = threading.Lock()
        self._rows_of_cell = Counter(cell.key for cell in cells)
        self._fittings_awaited = Counter(cell.key for cell, _ in missing)
        self._cells_waiting_for: dict[str, list[str]] = defaultdict(list)
        for cell, fitting in missing:
            self._cells_waiting_for[fitting.key].append(cell.key)
        self.total = sum(self._rows_of_cell[key] for key in self._fittings_awaited)

    def count(self, fitting_key: str, advance: Callable[[], None]) -> None:
        """Call `advance` for each row whose last fitting this is, from any thread."""
        with self._counting:
            for key in self._cells_waiting_for.pop(fitting_key, []):
                self._fittings_awaited[key] -= 1
                if not self._fittings_awaited[key]:
                    for _ in range(self._rows_of_cell[key]):
                        advance()


def _batches(missing: Sequence[tuple[Cell, Fitting]]) -> list[Batch]:
    """Put each fitting in one batch. The learners of a sampler share theirs, so that it samples once for all."""
    recipes = {cell.method.label: cell.method.recipe for cell, _ in missing}
    samplers = {label: _single_sampler(recipe) for label, recipe in recipes.items()}
    distinct = {fitting.key: (cell, fitting) for cell, fitting in missing}
    batches: dict[object, tuple[Dataset, list[Fitting]]] = {}
    for cell, fitting in distinct.values():
        data = cell.dataset.data
        sampler = None if fitting.inner_folds else samplers[cell.method.label]
        sample = (data.key, fitting.split.fingerprint, fitting.preparation, sampler)
        _, fittings = batches.setdefault(sample if sampler else fitting.key, (data, []))
        fittings.append(fitting)
    return [Batch(data, fittings) for data, fittings in batches.values()]


def _single_sampler(recipe: object) -> str | None:
    """Identify the sampler that a recipe applies once before its learner, if it has one."""
    return next((repr(part.sampler) for part in parts_in(recipe) if isinstance(part, Resampled)), None)
