"""Fit one of a config's methods on a whole data set."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from imbal.config import Config
from imbal.config.methods import Method
from imbal.config.schema import DatasetEntry
from imbal.datasets.dataset import NOISE, Dataset
from imbal.datasets.loading import expand, load_task
from imbal.datasets.names import label_key
from imbal.datasets.store import Store
from imbal.deciding.decision import INNER_FOLDS, HeldOut, Rule, note_extremes
from imbal.deciding.stakes import Stakes
from imbal.errors import GoalNotKept, InputError, listing, suggest
from imbal.experiment.entries import Loader, load_entry, recipe_costs
from imbal.experiment.fitting import Fitted, Fitter, Training
from imbal.experiment.obstacles import obstacle
from imbal.experiment.preparing import Preparation
from imbal.experiment.splits import Split
from imbal.experiment.versions import versions
from imbal.features import take_rows
from imbal.foreign.calling import what_failed
from imbal.methods.fold import Fold
from imbal.methods.inner import NoInnerFolds, inner_splits
from imbal.methods.recipe import KEPT_ROWS, Recipe, train
from imbal.methods.threads import check_jobs, cores_for, using_threads
from imbal.models.contents import About, Contents
from imbal.models.model import Model
from imbal.models.probabilities import score_kind, with_calibration
from imbal.models.profile import Profile, column_profiles, has_no_features, usual_rates
from imbal.notes import collected_notes
from imbal.predictors.wrappers import Ruled
from imbal.progress import working

Choice = TypeVar("Choice")
MOST_ROWS_CHECKED = 12_000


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
    reason = obstacle(method, data, data.prices is not None)
    if reason:
        raise InputError(f"{method.label} cannot run on {entry.label}: {reason}. Choose another method.")

    split = Split(1, 1, train=_training_rows(data, method), test=np.arange(0), seed=settings.seed)
    preparation = Preparation(entry.impute, settings.scale, drops_rare=entry.rare_values != "keep")
    training = Training(split, preparation, recipe_costs(data, split.train))
    with threadpool_limits(1), using_threads(cores_for(jobs)), working(f"Fitting {method.label}"):
        try:
            fitted, kind, profile = _fit_and_check(data, method, training, calibrate)
        except GoalNotKept as error:
            mend = "Ease the goal, give more rows, or choose another method."
            raise GoalNotKept(f"{method.label} gives no model, because {error}. {mend}") from None
        except InputError as error:
            raise InputError(f"{method.label} cannot be fitted: {str(error).rstrip('.')}.") from error
        except (Exception, SystemExit) as error:  # as in a cell, a method may fail in any way
            raise InputError(f"{method.label} failed: {what_failed(error)}") from error

    fold = fitted.prepared.fold
    about = _about(config, method, entry, data) | {
        "rows": len(fold),
        "costs": data.prices,
        "row_weight": data.weight_column,
        "base_rate": data.base_rate,
        "score_kind": kind,
        "details": {key: value for key, value in fitted.fit.details.items() if key != KEPT_ROWS},
        "notes": fitted.notes,
        "data_warnings": list(data.warnings),
        "drops_rare": preparation.drops_rare,
        "smallest_class": int(fold.counts[fold.counts > 0].min()),
    }
    contents = Contents.of(data.layout, fitted.prepared.encoder, fitted.fit.predictor, profile)
    return Model(About.model_validate(about), contents)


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


def _fit_and_check(data: Dataset, method: Method, training: Training, calibrate: bool) -> tuple[Fitted, str, Profile]:
    """Fit the method, and find out what kind of scores it gives and how often it flags a row."""
    fitter = Fitter(data)
    fitted = fitter.fit(method.runnable, training, method.decision)
    predictor = fitted.fit.predictor
    fold = fitted.prepared.fold
    checked = np.sort(np.random.default_rng(0).permutation(len(fold))[:MOST_ROWS_CHECKED])
    sample = fold.take(checked)
    stakes = data.stakes.take(fitted.prepared.rows[checked])
    with collected_notes() as notes:
        scores = predictor.scores(sample.X)  # a broken method fails now, and not in use
        scores = fitted.with_row_costs(scores, stakes)
        if method.decision:
            note_extremes(method.decision, scores)

    is_weighted = stakes.weights is not None
    calibrate = calibrate or is_weighted
    if calibrate or fitted.held_out is not None:
        held_out = _held_out(fitter, method, training, fitted)
    else:
        held_out = _one_held_out_part(method.runnable, sample, stakes)
    # A forest knows its training rows by heart, so it flags new ones at another rate.
    rule = predictor.rule if method.decision and isinstance(predictor, Ruled) else Rule()
    predictions = [scores.predicted[stakes.like_real_rows(len(sample))]]
    if held_out is not None:
        predicted = held_out.answers(rule).predicted
        predictions.append(predicted[held_out.stakes.like_real_rows(len(predicted))])

    fit = fitted.fit
    kind = score_kind(method.runnable, rule, scores.kind, held_out, is_weighted)
    if calibrate and kind != "probabilities":
        if held_out is None:
            notes.append("no rows could be held out, so the scores were not calibrated")
        else:
            fit = with_calibration(fit, held_out)
            kind = "probabilities"
    fitted = fitted._replace(fit=fit, notes=list(dict.fromkeys(fitted.notes + notes)))
    return fitted, kind, _profile(data, fitted, predictions)


def _held_out(fitter: Fitter, method: Method, training: Training, fitted: Fitted) -> HeldOut | None:
    """Give the held-out scores that stand for the predictor's, and fit the inner folds if its decision has not."""
    if fitted.held_out is not None:
        has_limit = method.decision is not None and method.decision.has_limit
        return fitted.held_out.of_committee() if has_limit else fitted.held_out
    try:
        return fitter.fit(method.runnable, training, inner_folds=INNER_FOLDS).held_out
    except NoInnerFolds:
        return None


def _one_held_out_part(recipe: Recipe, fold: Fold, stakes: Stakes) -> HeldOut | None:
    """Score a part of the rows by one more fit on the others, if that can be done. No prediction depends on it."""
    try:
        with collected_notes():
            *_, (seen, held) = inner_splits(fold, INNER_FOLDS, np.random.default_rng(0))
            scores = train(recipe, seen, seed=0).predictor.scores(fold.X[held])
    except Exception:
        return None
    return HeldOut(held, fold.y[held], scores, fit_numbers=np.zeros(len(held), int), stakes=stakes.take(held))


def _profile(data: Dataset, fitted: Fitted, predictions: list[np.ndarray]) -> Profile:
    fold = fitted.prepared.fold
    rates = usual_rates(predictions, fold.n_classes)
    if data.is_sparse:
        return Profile(len(fold), [], float(has_no_features(fold.X).mean()), *rates)
    rows = fitted.prepared.rows
    if data.stakes.weights is not None:  # new rows are like the real ones, and not like those of the file
        X = take_rows(data.X, rows[np.unique(data.stakes.take(rows).like_real_rows(len(rows)))])
    else:
        X = data.X if len(fold) == len(data.y) else take_rows(data.X, rows)
    return Profile(len(X), column_profiles(X), 0.0, *rates)


def _about(config: Config, method: Method, entry: DatasetEntry, data: Dataset) -> dict[str, Any]:
    return {
        "label": method.label,
        "method": method.resolved,
        "dataset": entry.label,
        "fingerprint": data.fingerprint,
        "classes": list(data.classes),
        "positive": data.positive_class,
        "labels": None if entry.data is None else _labels_in(entry.data, data),
        "seed": config.settings.seed,
        "missing": entry.missing,
        "versions": versions() | config.code.packages,
    }


def _labels_in(frame: pd.DataFrame, data: Dataset) -> list[bool | int | float] | None:
    """Find the classes as the frame has them, if they are numbers or truth values there."""
    columns = [column for name, column in frame.items() if str(name).strip() == data.layout.target]
    values = pd.Series(columns[0].dropna().unique()).tolist() if columns else []
    by_key = {label_key(str(value)): value for value in values if isinstance(value, bool | int | float)}
    keys = [label_key(name) for name in data.classes]
    return [by_key[key] for key in keys] if all(key in by_key for key in keys) else None
