"""Carry out a comparison, for the command and for Python alike."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

from imbal.compare.advice import Advice
from imbal.compare.importance import importance
from imbal.compare.later import on_later_rows
from imbal.compare.panel import write_config
from imbal.compare.race import raced
from imbal.compare.recommendation import Recommendation
from imbal.compare.stored import ComparisonRecord, scores_digest
from imbal.config.methods import Method
from imbal.datasets.store import Store
from imbal.errors import GoalNotKept, InputError
from imbal.experiment.plan import Plan
from imbal.experiment.planned import PlannedDataset
from imbal.experiment.runner import Options, holding, run_held
from imbal.foreign.calling import what_failed
from imbal.methods.threads import cores_for, using_threads
from imbal.models.aims import Aim
from imbal.models.making import fit_model
from imbal.models.model import Model
from imbal.notes import SEPARATOR, collected_notes
from imbal.progress import working
from imbal.tables.footnotes import without_figures

Finding = TypeVar("Finding")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    plan: Plan
    advice: Advice
    record: ComparisonRecord
    config_path: Path | None  # None for a data frame, which a config cannot name

    @property
    def recommendation(self) -> Recommendation | None:
        return Recommendation.of(self.advice, self.record)

    def fit(self, label: str | None, jobs: int | None) -> Model:
        """Fit and calibrate the method of this label, or else the recommended one, on the rows as they were read."""
        label = label or self.record.recommended
        if label is None and self.advice.best is None:
            raise InputError("every method failed, so there is none to fit. The notes in scores.csv say why.")
        if label is None:
            raise GoalNotKept(f"no method can be relied on for {self.advice.aim.limit_text}, so there is no model.")
        data = self.plan.datasets[0].data
        store = Store(Path(), download=False)
        return fit_model(self.plan.config, label, None, store, jobs, load=lambda *_: data, calibrate=True)

    def has_told(self, note: str) -> bool:
        """Whether a model's note is one of the data's warnings, or a footnote but for its figures."""
        told = set(self.plan.datasets[0].data.warnings)
        if self.advice.best:
            cells = self.advice.run.cells[self.advice.dataset, self.advice.best.method]
            told.update(text for notes in cells["note"] for text in notes.split(SEPARATOR))
        return without_figures(note) in map(without_figures, told)


def run_comparison(plan: Plan, aim: Aim, out: str | Path, options: Options, may_race: bool = True) -> Comparison:
    """Run the panel, and look closer at the method to recommend. The folder is held from first to last."""
    plan.log_warnings()
    with holding(plan, out, options, is_comparison=True) as held:
        config_path = write_config(plan, held.folder.path) if plan.datasets[0].entry.path else None
        final, race = raced(plan, aim, held.folder.path, options) if may_race else (plan, None)
        advice = Advice(run_held(final, held, options), aim)
        label = advice.recommended
        with using_threads(cores_for(options.jobs)):
            drivers = _look_closer(plan, label, importance, "what drives it")
            later_rows = _look_closer(plan, label, on_later_rows, "its figure on later rows")
        record = ComparisonRecord(
            aim=aim,
            recommended=label,
            importance=drivers or {},
            later_rows=later_rows,
            race=race,
            scores_sha256=scores_digest(held.folder),
        )
        record.save(held.folder)
    return Comparison(plan, advice, record, config_path)


def _look_closer(
    plan: Plan, label: str | None, find: Callable[[PlannedDataset, Method], Finding], what: str
) -> Finding | None:
    """What `find` finds of the method, or None and a warning if it fails. Its fits' notes are those of the cells."""
    if label is None:
        return None
    [method] = [method for method in plan.config.methods if method.label == label]
    try:
        with threadpool_limits(1), collected_notes(), working(f"Finding {what}"):
            return find(plan.datasets[0], method)
    except Exception as error:  # of memory, or of the data's scale
        log.warning("%s: %s could not be worked out (%s).", label, what, what_failed(error))
        return None
