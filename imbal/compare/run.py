"""Carry out a comparison, for the command and for Python alike."""

import logging
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from imbal.compare.advice import Advice
from imbal.compare.importance import importance
from imbal.compare.planning import write_config
from imbal.compare.recommendation import Recommendation
from imbal.compare.record import Aim, Comparison, scores_digest
from imbal.datasets.store import Store
from imbal.errors import InputError
from imbal.experiment.plan import Plan
from imbal.experiment.runner import Options, folder_of, run_plan
from imbal.foreign.calling import what_failed
from imbal.models.making import fit_model
from imbal.models.model import Model
from imbal.notes import SEPARATOR, collected_notes
from imbal.progress import working
from imbal.tables.footnotes import without_figures

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Compared:
    plan: Plan
    advice: Advice
    importance: dict[str, float]

    @property
    def recommendation(self) -> Recommendation | None:
        return Recommendation.of(self.advice, self.importance)

    def fit(self, label: str | None, jobs: int | None) -> Model:
        """The method of this label, or else the recommended one, on the rows as they were read."""
        if label is None:
            if self.advice.recommended is None:
                raise InputError("every method failed, so there is none to fit. The notes in scores.csv say why.")
            label = self.advice.recommended.method
        data = self.plan.datasets[0].data
        return fit_model(self.plan.config, label, None, Store(Path(), download=False), jobs, load=lambda *_: data)

    def has_told(self, note: str) -> bool:
        """Whether a model's note is one of the data's warnings, or a footnote but for its figures."""
        told = set(self.plan.datasets[0].data.warnings)
        if self.advice.recommended:
            cells = self.advice.run.cells[self.advice.dataset, self.advice.recommended.method]
            told.update(text for notes in cells["note"] for text in notes.split(SEPARATOR))
        return without_figures(note) in map(without_figures, told)


def run_comparison(plan: Plan, aim: Aim, out: str | Path, options: Options) -> Compared:
    plan.log_warnings()
    if plan.datasets[0].entry.path:  # a config file cannot name a data frame
        plan = write_config(plan, folder_of(plan, out).path)
    advice = Advice(run_plan(plan, out, options), aim)
    label = advice.recommended.method if advice.recommended else None
    losses = _importance(plan, label) if label else {}
    folder = advice.run.folder
    Comparison(aim=aim, recommended=label, importance=losses, scores_sha256=scores_digest(folder)).save(folder)
    return Compared(plan, advice, losses)


def _importance(plan: Plan, label: str) -> dict[str, float]:
    """It never fails a comparison. The notes of its fits are those of the cells."""
    [method] = [method for method in plan.config.methods if method.label == label]
    try:
        with threadpool_limits(1), collected_notes(), working("Finding what drives it"):
            return importance(plan.datasets[0], method)
    except Exception as error:  # of memory, or of the data's scale
        log.warning("What drives %s could not be worked out (%s).", label, what_failed(error))
        return {}
