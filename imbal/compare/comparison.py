"""Carry out a comparison, for the command and for Python alike."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from imbal.compare.feasibility import Feasibility
from imbal.compare.importance import importance
from imbal.compare.leaderboard import Leaderboard
from imbal.compare.planning import with_one_method, write_config
from imbal.compare.race import run_race
from imbal.compare.recommendation import Recommendation
from imbal.compare.record import ComparisonRecord, scores_digest
from imbal.compare.temporal_holdout import temporal_holdout
from imbal.config.methods import Method
from imbal.datasets.corpora.store import Store
from imbal.deciding.goal import Goal
from imbal.errors import GoalNotKept, InputError
from imbal.experiment.planning.plan import Plan
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.runner import Options, holding, run_held
from imbal.foreign.calling import what_failed
from imbal.messages.notes import collected_notes
from imbal.messages.progress import working
from imbal.methods.threads import own_threads_only
from imbal.models.fitting import fit_model
from imbal.models.model import Model
from imbal.results.run import Run

Finding = TypeVar("Finding")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    plan: Plan
    board: Leaderboard
    record: ComparisonRecord
    config_path: Path | None  # None for a data frame, which a config cannot name

    @property
    def recommendation(self) -> Recommendation | None:
        return Recommendation.of(self.board, self.record)

    @property
    def data_warnings(self) -> Sequence[str]:
        """The warnings that were shown before the work began. A model of these rows has them among its notes."""
        return self.plan.datasets[0].data.warnings

    def fit(self, label: str | None, jobs: int | None) -> Model:
        """Fit and calibrate the method of this label, or else the recommended one, on the rows as they were read."""
        label = label or self.record.recommended
        if label is None and self.board.best is None:
            raise InputError("every method failed, so there is none to fit. The notes in scores.csv say why.")
        if label is None:
            raise GoalNotKept(f"no method can be relied on for {self.board.goal.limit_text}, so there is no model.")
        data = self.plan.datasets[0].data
        store = Store(Path(), download=False)
        return fit_model(self.plan.config, label, None, store, jobs, load=lambda *_: data, calibrate=True)


def run_comparison(plan: Plan, goal: Goal, out: str | Path, options: Options, may_race: bool) -> Comparison:
    """Run the panel, and examine the method to recommend. The folder is held from first to last."""
    plan.log_warnings()
    options = replace(options, tells_cell_count=False)
    [planned] = plan.datasets
    with holding(plan, out, options, is_comparison=True) as held:
        config_path = write_config(plan, held.folder) if planned.entry.path else None
        final, race = run_race(plan, goal, held.folder.path, options) if may_race else (plan, None)
        feasibility = Feasibility(final, goal)
        with own_threads_only(options.jobs):
            if goal.is_limit and feasibility.is_out_of_reach():
                final = with_one_method(final, feasibility.best_by_auc())  # to show how much signal there is
        run = run_held(final, held, options)
        with own_threads_only(options.jobs):
            board = _feasible_leaderboard(run, goal, planned.data.schema.target, feasibility)
            label = board.recommended
            easier = feasibility.within_reach(board.best_by_auc.method) if board.best and not label else None
            drivers = _diagnostic(plan, label, importance, "what drives it")
            later_rows = _diagnostic(plan, label, temporal_holdout, "its figure on later rows")
        record = ComparisonRecord(
            goal=goal,
            target=board.target,
            recommended=label,
            unreliable=feasibility.unreliable,
            within_reach=easier,
            importance=drivers or {},
            later_rows=later_rows,
            race=race,
            scores_sha256=scores_digest(held.folder),
        )
        record.save(held.folder)
    return Comparison(plan, board, record, config_path)


def _feasible_leaderboard(run: Run, goal: Goal, target: str | None, feasibility: Feasibility) -> Leaderboard:
    """Rank the methods. One that kept a limit in the folds, but would not when it is saved, misses the goal."""
    while True:
        board = Leaderboard(run, goal, target, tuple(feasibility.unreliable))
        if not goal.is_limit or board.recommended is None or not feasibility.misses(board.recommended):
            return board


def _diagnostic(
    plan: Plan, label: str | None, find: Callable[[PlannedDataset, Method], Finding], what: str
) -> Finding | None:
    """Call `find` on the method, or warn if that fails. Its notes are dropped, since the cells gave the same."""
    if label is None:
        return None
    [method] = [method for method in plan.config.methods if method.label == label]
    try:
        with collected_notes(), working(f"Finding {what}"):
            return find(plan.datasets[0], method)
    except Exception as error:  # of memory, or of the data's scale
        log.warning("%s: %s could not be worked out (%s).", label, what, what_failed(error))
        return None
