"""What a worker does: fit a recipe on a split's training rows, and score the test rows or held-out ones."""

import pickle
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from imbal.datasets.dataset import NOISE, SOURCE, Dataset
from imbal.experiment.preparing import Preparation, Prepared, prepare
from imbal.experiment.splits import Split
from imbal.experiment.views import sample_view
from imbal.features import take_rows
from imbal.foreign.calling import what_failed, whole_traceback
from imbal.matrices import Matrix
from imbal.methods.ensembles.resampled import sample_of
from imbal.methods.fold import Fold
from imbal.methods.held_out import held_out
from imbal.methods.recipe import KEPT_ROWS, Recipe, train
from imbal.methods.stopwatch import stopwatch
from imbal.notes import SEPARATOR, collected_notes
from imbal.results.cells import Outcome, Predictions
from imbal.scores import Scores


class Fitting(NamedTuple):
    key: str  # of all that its outcome depends on
    split: Split
    preparation: Preparation
    recipe: bytes  # pickled
    kernels: frozenset[str]
    costs: tuple[float, ...] | None = None  # only if the recipe reads them
    inner_folds: int = 0  # if set, the rows held out of these are scored, and no test row is


@dataclass(frozen=True)
class _Ready:
    prepared: Prepared
    test_X: Matrix
    notes: list[str]


class Calculator:
    """Computes one data set's fittings. It keeps the last split's features for the next method."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._ready: dict[tuple[str, Preparation], _Ready] = {}

    def compute(self, fitting: Fitting) -> Outcome:
        """A failure is returned, not raised, so that the other cells go on."""
        try:
            ready = self._ready_for(fitting)
            recipe, fold = pickle.loads(fitting.recipe), ready.prepared.fold
            if fitting.costs:
                fold = replace(fold, costs=np.array(fitting.costs))
            with collected_notes() as notes:
                outcome = (_on_held_out_rows if fitting.inner_folds else self._on_test_rows)(recipe, fold, fitting)
            return replace(outcome, note=SEPARATOR.join(ready.notes + notes))
        except (Exception, SystemExit) as error:
            return Outcome(None, what_failed(error), traceback=whole_traceback(error))

    def _ready_for(self, fitting: Fitting) -> _Ready:
        split, key = fitting.split, (fitting.split.fingerprint, fitting.preparation)
        if key not in self._ready:
            self._ready.clear()
            with collected_notes() as notes:
                prepared = prepare(self._data, split.train, split.seed, fitting.preparation)
            self._ready[key] = _Ready(prepared, prepared.encoder.transform(take_rows(self._data.X, split.test)), notes)
        return self._ready[key]

    def _on_test_rows(self, recipe: Recipe, fold: Fold, fitting: Fitting) -> Outcome:
        ready, split = self._ready_for(fitting), fitting.split
        with stopwatch() as seconds:
            fit = train(recipe, fold, split.seed)
        start = time.perf_counter()
        scores = fit.predictor.scores(ready.test_X)
        scoring_seconds = time.perf_counter() - start
        bag = sample_of(fold) if split.is_first and "rows_sampled" in fit.details else None
        return Outcome(
            _predictions(split.test, self._data.y[split.test], scores),
            details={"features": fold.X.shape[1]} | self._counted(fit.details, ready.prepared.rows),
            fit_seconds=round(seconds.fitting, 6),
            predict_seconds=round(scoring_seconds, 6),
            sample_seconds=round(seconds.sampling, 6),
            training_counts=fold.counts.tolist(),
            view=None if bag is None else sample_view(fold, bag),
        )

    def _counted(self, details: Mapping[str, object], rows: np.ndarray) -> dict[str, object]:
        """The details, with counts in place of the mask of the rows that a selector kept."""
        counted = dict(details)
        kept = counted.pop(KEPT_ROWS, None)
        if isinstance(kept, np.ndarray) and self._data.domain is not None and len(kept) == len(rows):
            for name, domain in (("source", SOURCE), ("noise", NOISE)):
                of_domain = self._data.domain[rows] == domain
                counted |= {f"{name}_rows": int(of_domain.sum()), f"{name}_kept": int(kept[of_domain].sum())}
        return counted


def _on_held_out_rows(recipe: Recipe, fold: Fold, fitting: Fitting) -> Outcome:
    with stopwatch() as seconds:
        held = held_out(recipe, fold, fitting.inner_folds, fitting.split.seed)
    return Outcome(_predictions(*held), fit_seconds=seconds.fitting, sample_seconds=seconds.sampling)


def _predictions(rows: np.ndarray, truth: np.ndarray, scores: Scores) -> Predictions:
    if not np.isfinite(scores.values).all():
        raise ValueError("a score is not a number. Look for features of extreme size")
    return Predictions.of(rows, truth, scores)
