"""The one way from a data set's rows to a fitted predictor, for a cell, a saved model and an importance alike."""

import pickle
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from imbal.arrays.matrices import Matrix
from imbal.arrays.scores import Scores
from imbal.datasets.dataset import NOISE, SOURCE, Dataset
from imbal.deciding.decision import BY_ROW_COSTS, Decision, HeldOut
from imbal.deciding.weights_and_costs import WeightsAndCosts
from imbal.experiment.training.deciding import inner_outcome
from imbal.experiment.training.diversity import Diversity, diversity_of
from imbal.experiment.training.preparing import Preparation, Prepared, prepare
from imbal.experiment.training.projections import boundary_of, sample_view
from imbal.experiment.training.splits import Split
from imbal.features import take_rows
from imbal.features.tabular import TableEncoder
from imbal.foreign.calling import what_failed, whole_traceback
from imbal.messages.notes import SEPARATOR, collected_notes
from imbal.methods.ensembles.resampled import sample_of
from imbal.methods.inner_selection import fit_and_decide, fit_inner_folds
from imbal.methods.learners.cart import LibraryTree
from imbal.methods.parts import parts_in
from imbal.methods.recipe import KEPT_ROWS, Fit, Recipe, fold_for, train
from imbal.methods.stopwatch import Seconds, stopwatch
from imbal.predictors.members import count_learners
from imbal.predictors.pipeline import check_finite
from imbal.predictors.wrappers import final_rule
from imbal.results.outcomes import Outcome, Predictions


class Training(NamedTuple):
    """Which rows a recipe is fitted on, and in what form."""

    split: Split
    preparation: Preparation
    costs: tuple[float, ...] | None = None  # of missing a row of each class, for a recipe that reads them


class Fitted(NamedTuple):
    prepared: Prepared
    fit: Fit
    held_out: HeldOut | None  # if any inner folds were fitted
    notes: list[str]
    seconds: Seconds
    inner_ensemble: Fit | None = None  # those inner fits as one, unless they are the fit on all rows

    def with_row_costs(self, scores: Scores, weighting: WeightsAndCosts) -> Scores:
        """Finish the predictor's decision for rows with these weights and costs, if it goes by each row's own costs."""
        if weighting.costs is None or not self.fit.details.get(BY_ROW_COSTS):
            return scores
        return final_rule(self.fit.predictor).by_row_costs(scores, weighting.costs)


@dataclass(frozen=True, eq=False)
class Fitting:
    """A worker's job: fit a recipe on a split's training rows, and score its test rows."""

    key: str  # of all that its outcome depends on
    training: Training
    recipe: bytes  # pickled
    kernels: frozenset[str]
    file_rows: np.ndarray  # the test rows' numbers in their file
    inner_folds: int = 0  # if set, the recipe is fitted on so many inner folds, and scores their held-out rows too
    measures_diversity: bool = False

    @property
    def split(self) -> Split:
        return self.training.split

    @property
    def preparation(self) -> Preparation:
        return self.training.preparation


@dataclass
class _PreparedSplit:
    key: tuple[str, Preparation]
    prepared: Prepared
    notes: list[str]
    test_X: Matrix | None = None  # encoded when it is first needed


class Fitter:
    """Fits recipes on one data set. It keeps the last split's features for the next recipe."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._last: _PreparedSplit | None = None

    def fit(self, recipe: Recipe, training: Training, decision: Decision | None = None, inner_folds: int = 0) -> Fitted:
        """Prepare the training rows, and fit the recipe on them.

        With a decision, the predictor has its rule, and a limit that cannot be kept raises GoalNotKept. With
        `inner_folds`, it is the ensemble of the fits on so many inner folds.
        """
        ready = self._prepared_split(training)
        fold = ready.prepared.fold
        if training.costs:
            fold = replace(fold, costs=np.array(training.costs))
        weighting = self._data.weighting.take(ready.prepared.rows)
        seed = training.split.seed
        inner_fits = None
        with collected_notes() as notes, stopwatch() as seconds:
            if decision is not None:
                fit, inner_fits = fit_and_decide(recipe, decision, fold, seed, weighting, insist=True)
            elif inner_folds:
                inner_fits = fit_inner_folds(recipe, fold, inner_folds, seed, weighting)
                fit = inner_fits.inner_ensemble
            else:
                fit = train(recipe, fold, seed)
        held_out = inner_fits.held_out if inner_fits else None
        inner_ensemble = inner_fits.inner_ensemble if inner_fits and not inner_fits.is_whole else None
        return Fitted(ready.prepared._replace(fold=fold), fit, held_out, ready.notes + notes, seconds, inner_ensemble)

    def compute(self, fitting: Fitting) -> Outcome:
        """Carry out a worker's job. A failure is returned, not raised, so that the other cells go on."""
        try:
            return self._outcome(fitting)
        except (Exception, SystemExit) as error:
            return Outcome(None, what_failed(error), traceback=whole_traceback(error))

    def _outcome(self, fitting: Fitting) -> Outcome:
        recipe = pickle.loads(fitting.recipe)
        fitted = self.fit(recipe, fitting.training, inner_folds=fitting.inner_folds)
        fold = fitted.prepared.fold
        trained_on = fold_for(recipe, fold, fitting.split.seed)
        test_X = self._test_features(fitting.training)
        start = time.perf_counter()
        with collected_notes() as notes:
            scores = fitted.fit.predictor.scores(test_X)
        scoring_seconds = time.perf_counter() - start
        check_finite(scores)
        truth = self._data.y[fitting.split.test]
        diversity = Diversity({}, {})
        if fitting.measures_diversity:
            with collected_notes() as on_diversity:
                diversity = diversity_of(fitted.fit.predictor, test_X, truth, fold.n_classes)
            notes += on_diversity

        outcome = Outcome(
            Predictions.of(fitting.file_rows, truth, scores),
            note=SEPARATOR.join(dict.fromkeys(fitted.notes + notes)),
            details={"features": fold.X.shape[1]}
            | self._counted(fitted.fit.details, fitted.prepared.rows)
            | diversity.details,
            fit_seconds=round(fitted.seconds.fitting, 6),
            predict_seconds=round(scoring_seconds, 6),
            sample_seconds=round(fitted.seconds.sampling, 6),
            training_counts=trained_on.class_totals.tolist(),
            arrays=diversity.arrays | self._boundary(fitting, fitted),
            members=count_learners(fitted.fit.predictor),
            has_compiled_trees=_grows_compiled_trees(recipe, fitting.kernels),
        )
        if fitted.held_out is not None:
            check_finite(fitted.held_out.scores)
            return inner_outcome(outcome, fitted.held_out._replace(rows=fitted.prepared.rows[fitted.held_out.rows]))
        bag = sample_of(trained_on) if fitting.split.is_first and "rows_sampled" in fitted.fit.details else None
        if bag is None:
            return outcome
        return replace(outcome, view=sample_view(trained_on, bag, self._encoder_of_two_features(fitted)))

    def _encoder_of_two_features(self, fitted: Fitted) -> TableEncoder | None:
        encoder = fitted.prepared.encoder
        return encoder if self._data.has_two_features and isinstance(encoder, TableEncoder) else None

    def _boundary(self, fitting: Fitting, fitted: Fitted) -> dict[str, np.ndarray]:
        """Give the arrays of the decision boundary, on the first split of a data set with two features."""
        encoder = self._encoder_of_two_features(fitted)
        if encoder is None or not fitting.split.is_first:
            return {}
        boundary = boundary_of(fitted.fit.predictor, encoder, np.asarray(self._data.X))
        return boundary.as_arrays() if boundary else {}

    def _prepared_split(self, training: Training) -> _PreparedSplit:
        split = training.split
        key = (split.fingerprint, training.preparation)
        if self._last is None or self._last.key != key:
            self._last = None  # frees its memory first
            with collected_notes() as notes:
                prepared = prepare(self._data, split.train, split.seed, training.preparation)
            self._last = _PreparedSplit(key, prepared, notes)
        return self._last

    def _test_features(self, training: Training) -> Matrix:
        ready = self._prepared_split(training)
        if ready.test_X is None:
            ready.test_X = ready.prepared.encoder.transform(take_rows(self._data.X, training.split.test))
        return ready.test_X

    def _counted(self, details: Mapping[str, object], rows: np.ndarray) -> dict[str, object]:
        """Put counts in place of the mask of the rows that a selector kept."""
        counted = dict(details)
        kept = counted.pop(KEPT_ROWS, None)
        if isinstance(kept, np.ndarray) and self._data.domain is not None and len(kept) == len(rows):
            for name, domain in (("source", SOURCE), ("noise", NOISE)):
                of_domain = self._data.domain[rows] == domain
                counted[f"{name}_rows"] = int(of_domain.sum())
                counted[f"{name}_kept"] = int(kept[of_domain].sum())
        return counted


def _grows_compiled_trees(recipe: Recipe, kernels: frozenset[str]) -> bool:
    """Tell whether imbal's own trees are grown. scikit-learn's, as on sparse rows, need kernels only to score."""
    growers = [part for part in parts_in(recipe) if not isinstance(part, LibraryTree)]
    return any(part.kernels() & kernels for part in growers)
