"""Fit one of a config's methods on a whole data set."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from imbal.config import Config
from imbal.config.methods import Method
from imbal.config.schema import DatasetEntry
from imbal.datasets.checks.rare_categories import refuse_if_only_rare_categories_predict
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import NOISE, Dataset
from imbal.datasets.drift.profile import Profile, column_profiles, featureless_share, usual_rates
from imbal.datasets.loading import expand, load_task
from imbal.datasets.names import label_key
from imbal.deciding.decision import INNER_FOLDS, DecisionRule, HeldOut, note_extremes
from imbal.deciding.score_histogram import ScoreHistogram
from imbal.errors import GoalNotKept, InputError, listing, suggest
from imbal.experiment.planning.loading import Loader, load_entry, recipe_costs
from imbal.experiment.planning.requirements import obstacle
from imbal.experiment.training.fitting import Fitted, Fitter, Training
from imbal.experiment.training.preparing import Preparation
from imbal.experiment.training.splits import Split
from imbal.experiment.versions import versions
from imbal.foreign.calling import what_failed
from imbal.messages.notes import collected_notes
from imbal.messages.progress import working
from imbal.methods.inner_selection import fit_inner_folds
from imbal.methods.recipe import KEPT_ROWS
from imbal.methods.threads import check_jobs, own_threads_only
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.model import Model
from imbal.models.monitoring.goal_metrics import promised_metrics
from imbal.models.monitoring.sketch import CountSketch, row_hashes
from imbal.models.prediction.mean_effects import mean_effects_at_fit
from imbal.models.probabilities import score_kind, with_calibration
from imbal.predictors.base import Predictor
from imbal.predictors.wrappers import WithDecisionRule

Choice = TypeVar("Choice")
MOST_ROWS_CHECKED = 2000


def fit_model(
    config: Config,
    label: str | None,
    dataset: str | None,
    store: Store,
    jobs: int | None,
    load: Loader = load_task,
    calibrate: bool = False,
) -> Model:
    """Fit a method for use. A floor or a budget that cannot be kept raises GoalNotKept.

    With `calibrate`, scores that are no probabilities are made into some, and every row keeps its class.
    So are those of weighted rows, whose fit knows only the class shares of the file.
    """
    check_jobs(jobs)
    settings = config.settings
    methods = {method.label: method for method in config.methods if not method.best_of}
    method = _chosen(methods, label, "--method", config)
    entries = [entry for written in settings.datasets for entry in expand(written, config.document.folder)]
    entry = _chosen({entry.label: entry for entry in entries}, dataset, "--dataset", config)

    data = load_entry(config, entry, store, load)
    data.refuse_if_in_doubt()
    reason = obstacle(method, data)
    if reason:
        raise InputError(f"{method.label} cannot run on {entry.label}: {reason}. Choose another method.")

    split = Split(1, 1, train=_training_rows(data, method), test=np.arange(0), seed=settings.seed)
    preparation = Preparation(entry.impute, settings.scale, drops_rare=entry.rare_values != "keep")
    if preparation.drops_rare:
        refuse_if_only_rare_categories_predict(data)
    training = Training(split, preparation.for_recipe(method.runnable), recipe_costs(data, split.train))
    with own_threads_only(jobs), working(f"Fitting {method.label}"):
        try:
            fitted, found, profile, histogram, inner_ensemble = _fit_and_validate(data, method, training, calibrate)
        except GoalNotKept as error:
            mend = "Ease the goal, give more rows, or choose another method."
            raise GoalNotKept(f"{method.label} gives no model, because {error}. {mend}") from None
        except InputError as error:
            raise InputError(f"{method.label} cannot be fitted: {str(error).rstrip('.')}.") from error
        except (Exception, SystemExit) as error:  # as in a cell, a method may fail in any way
            raise InputError(f"{method.label} failed: {what_failed(error)}") from error

    metadata = _source_metadata(config, method, entry, data) | _fit_metadata(fitted, preparation) | found
    sketch = CountSketch.of(row_hashes(data.X)[fitted.prepared.rows])
    parts = (data.schema, fitted.prepared.encoder, fitted.fit.predictor, profile)
    fitted_model = FittedModel.of(*parts, held_out=histogram, committee=inner_ensemble, sketch=sketch)
    with own_threads_only(jobs), suppress(InputError):  # a model that can give no reasons still scores
        metadata["mean_effects"] = mean_effects_at_fit(fitted_model, data.X, _like_real_rows(data, fitted))
    return Model(ModelMetadata.model_validate(metadata), fitted_model)


def _chosen(choices: Mapping[str, Choice], name: str | None, flag: str, config: Config) -> Choice:
    if name is None and len(choices) == 1:
        return next(iter(choices.values()))
    if name is None:
        raise InputError(f"{config.document.name} has {listing(choices)}. Choose one with {flag}.")
    if name not in choices:
        raise InputError(f"{config.document.name} has no '{name}' for {flag}. {suggest(name, choices)}")
    return choices[name]


def _training_rows(data: Dataset, method: Method) -> np.ndarray:
    """Take all rows, but for an official test set and noise."""
    if len(data.official) == 1:
        return data.official[0][0]
    if data.domain is None or method.is_target_only:
        return data.own_rows
    return np.flatnonzero(data.domain != NOISE)


class _Validated(NamedTuple):
    fitted: Fitted
    metadata: dict[str, Any]  # what held-out rows say of it
    profile: Profile
    held_out: ScoreHistogram | None
    inner_ensemble: Predictor | None


def _fit_and_validate(data: Dataset, method: Method, training: Training, calibrate: bool) -> _Validated:
    """Fit the method, and find out by held-out rows what kind of scores it gives, and what it may promise."""
    fitter = Fitter(data)
    fitted = fitter.fit(method.runnable, training, method.decision)
    predictor = fitted.fit.predictor
    fold = fitted.prepared.fold
    checked = np.sort(np.random.default_rng(0).permutation(len(fold))[:MOST_ROWS_CHECKED])
    weighting = data.weighting.take(fitted.prepared.rows[checked])
    with collected_notes() as notes:
        scores = predictor.scores(fold.X[checked])  # a broken method fails now, and not in use
        scores = fitted.with_row_costs(scores, weighting)
        if method.decision:
            note_extremes(method.decision, scores)

    held_out, inner_ensemble = _held_out(data, method, training, fitted)
    rule = predictor.rule if method.decision and isinstance(predictor, WithDecisionRule) else DecisionRule()
    is_weighted = weighting.weights is not None
    kind = score_kind(method.runnable, rule, scores.kind, held_out, is_weighted)
    rules = [rule]
    fit = fitted.fit
    if (calibrate or is_weighted) and kind != "probabilities":
        if held_out is None:
            notes.append("no rows could be held out, so the scores were not calibrated")
        else:
            fit, calibration = with_calibration(fit, held_out, method.runnable.is_additive())
            rules.append(calibration)
            kind = "probabilities"
    fitted = fitted._replace(fit=fit, notes=list(dict.fromkeys(fitted.notes + notes)))

    # A forest knows its training rows by heart, so it flags new ones at another rate.
    predicted = [scores.predicted[weighting.weighted_sample(len(checked))]]
    metadata: dict[str, Any] = {"score_kind": kind}
    histogram = None
    if held_out is not None:
        for each in rules:
            held_out = held_out._replace(scores=each.applied_to(held_out.scores, held_out.weighting.costs))
            if inner_ensemble and each.changes_scores:
                inner_ensemble = WithDecisionRule(inner_ensemble, each)
        predictions = replace(held_out.labelled(DecisionRule()), are_probabilities=kind == "probabilities")
        predicted.append(predictions.predicted[held_out.weighting.weighted_sample(len(predictions.truth))])
        goal = method.decision.goal if method.decision else None
        metadata["promised"] = promised_metrics(predictions, goal, held_out.units)
        histogram = ScoreHistogram.of(held_out.of_inner_ensemble()) if fold.n_classes == 2 else None
    if fold.n_classes == 2:
        totals = data.weighting.take(fitted.prepared.rows).class_totals(fold.y, 2)
        metadata["rate_of_scores"] = float(totals[1] / totals.sum())
    return _Validated(
        fitted, metadata, _profile(data, fitted, predicted), histogram, inner_ensemble if histogram else None
    )


def _held_out(
    data: Dataset, method: Method, training: Training, fitted: Fitted
) -> tuple[HeldOut | None, Predictor | None]:
    """Give the held-out scores that stand for the predictor's, and the fits that gave them if they are not in it."""
    if fitted.held_out is not None and method.decision and method.decision.has_limit:
        return fitted.held_out.of_inner_ensemble(), None
    if fitted.held_out is not None:
        return fitted.held_out, fitted.inner_ensemble and fitted.inner_ensemble.predictor
    prepared = fitted.prepared
    weighting = data.weighting.take(prepared.rows)
    try:
        with collected_notes():  # no prediction depends on these fits
            inner = fit_inner_folds(
                method.runnable, prepared.fold, INNER_FOLDS, training.split.seed, weighting, fitted.fit
            )
    except (Exception, SystemExit):  # a method may fail on fewer rows, in any way
        return None, None
    return inner.held_out, None if inner.is_whole else inner.inner_ensemble.predictor


def _profile(data: Dataset, fitted: Fitted, predicted: list[np.ndarray]) -> Profile:
    fold = fitted.prepared.fold
    rates = usual_rates(predicted, fold.n_classes)
    if data.is_sparse:
        return Profile(len(fold), [], featureless_share(sparse.csr_matrix(fold.X)), *rates)
    rows = _like_real_rows(data, fitted)
    return Profile(len(rows), column_profiles(data.X, rows, data.groups, data.schema.roles.texts), 0.0, *rates)


def _like_real_rows(data: Dataset, fitted: Fitted) -> np.ndarray:
    """Draw the training rows by their weights, since new rows are like the real ones and not like the file's."""
    rows = fitted.prepared.rows
    return rows[data.weighting.take(rows).weighted_sample(len(rows))]


def _fit_metadata(fitted: Fitted, preparation: Preparation) -> dict[str, Any]:
    fold = fitted.prepared.fold
    return {
        "rows": len(fold),
        "details": {key: value for key, value in fitted.fit.details.items() if key != KEPT_ROWS},
        "notes": fitted.notes,
        "drops_rare": preparation.drops_rare,
        "smallest_class": int(fold.counts[fold.counts > 0].min()),
    }


def _source_metadata(config: Config, method: Method, entry: DatasetEntry, data: Dataset) -> dict[str, Any]:
    return {
        "label": method.label,
        "method": method.resolved,
        "is_additive": method.runnable.is_additive(),
        "dataset": entry.label,
        "fingerprint": data.fingerprint,
        "classes": list(data.classes),
        "positive": data.positive_class,
        "positive_labels": list(data.positive_labels),
        "has_rest": data.has_rest,
        "labels": None if entry.data is None else _labels_in(entry.data, data),
        "seed": config.settings.seed,
        "missing": entry.missing,
        "costs": data.prices,
        "row_weight": data.weight_column,
        "base_rate": data.base_rate,
        "group": data.group_column,
        "data_warnings": list(data.warnings),
        "versions": versions() | config.code.packages,
    }


def _labels_in(frame: pd.DataFrame, data: Dataset) -> list[bool | int | float] | None:
    """Find the classes as the frame has them, if they are numbers or truth values there."""
    columns = [column for name, column in frame.items() if str(name).strip() == data.schema.target]
    values = pd.Series(columns[0].dropna().unique()).tolist() if columns else []
    by_key = {label_key(str(value)): value for value in values if isinstance(value, bool | int | float)}
    keys = [label_key(name) for name in data.classes]
    return [by_key[key] for key in keys] if all(key in by_key for key in keys) else None
