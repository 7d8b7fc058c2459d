"""Fit one of a config's methods on a whole data set."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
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
from imbal.deciding.decision import note_extremes
from imbal.errors import InputError, listing, suggest
from imbal.experiment.costs import costs_by_class
from imbal.experiment.misfits import misfit
from imbal.experiment.plan import Loader
from imbal.experiment.preparing import Preparation, Prepared, prepare
from imbal.experiment.versions import versions
from imbal.features import take_rows
from imbal.foreign.calling import what_failed
from imbal.methods.fold import Fold
from imbal.methods.inner import inner_splits
from imbal.methods.recipe import KEPT_ROWS, Fit, train
from imbal.methods.threads import check_jobs, cores_for, using_threads
from imbal.methods.tuning import Decided
from imbal.models.contents import About, Contents
from imbal.models.model import Model
from imbal.models.profile import Profile, column_profiles, has_no_features, usual_rates
from imbal.notes import collected_notes
from imbal.predictors.base import Predictor
from imbal.predictors.wrappers import Ruled
from imbal.progress import working

Choice = TypeVar("Choice")
MOST_ROWS_FOR_RATES = 12_000


def fit_model(
    config: Config,
    label: str | None,
    dataset: str | None,
    store: Store,
    jobs: int | None,
    load: Loader = load_task,
    calibrate: bool = False,
) -> Model:
    check_jobs(jobs)
    method = _chosen({m.label: m for m in config.methods if not m.best_of}, label, "--method", config)
    entries = [entry for written in config.settings.datasets for entry in expand(written, config.document.folder)]
    entry = _chosen({entry.label: entry for entry in entries}, dataset, "--dataset", config)
    data = load(entry, config.document.folder, store, config.settings.seed)
    costs = costs_by_class(entry.costs or config.settings.costs, data.classes)
    if reason := misfit(method, data, costs is not None):
        raise InputError(f"{method.label} cannot run on {entry.label}: {reason}. Choose another method.")
    how = Preparation(entry.impute, config.settings.scale)
    prepared = prepare(data, _training_rows(data, method), config.settings.seed, how)
    with threadpool_limits(1), using_threads(cores_for(jobs)), working(f"Fitting {method.label}"):
        fold = prepared.fold if costs is None else replace(prepared.fold, costs=np.array(costs))
        fit, notes, kind = _fitted(method, fold, config.settings.seed)
        profile = _profile(data, prepared, method, fit.predictor)
    about = _about(config, method, entry, data) | {"rows": len(fold), "costs": costs, "score_kind": kind}
    about["details"] = {key: value for key, value in fit.details.items() if key != KEPT_ROWS}
    about["notes"] = [*data.warnings, *notes]
    return Model(About.model_validate(about), Contents(data.layout, prepared.encoder, fit.predictor, profile))


def _chosen(choices: Mapping[str, Choice], name: str | None, flag: str, config: Config) -> Choice:
    if name is None and len(choices) == 1:
        return next(iter(choices.values()))
    if name is None:
        raise InputError(f"{config.document.name} has {listing(choices)}. Choose one with {flag}.")
    if name not in choices:
        raise InputError(f"{config.document.name} has no '{name}' for {flag}. {suggest(name, choices)}")
    return choices[name]


def _training_rows(data: Dataset, method: Method) -> np.ndarray:
    """All rows, but for an official test set and noise."""
    if len(data.official) == 1:
        return data.official[0][0]
    return data.own_rows if data.domain is None or method.is_target_only else np.flatnonzero(data.domain != NOISE)


def _fitted(method: Method, fold: Fold, seed: int) -> tuple[Fit, list[str], str]:
    """With its notes, and the kind of its scores. Scoring some rows shows a broken method now, and not in use."""
    recipe = method.runnable if method.decision is None else Decided(method.runnable, method.decision)
    try:
        with collected_notes() as notes:
            fit = train(recipe, fold, seed)
            scores = fit.predictor.scores(fold.X[:: -(-len(fold) // 1000)])
            if method.decision:
                note_extremes(method.decision, scores)
    except (Exception, SystemExit) as error:  # as in a cell, a method may fail in any way
        raise InputError(f"{method.label} failed: {what_failed(error)}") from error
    return fit, notes, scores.kind


def _profile(data: Dataset, prepared: Prepared, method: Method, predictor: Predictor) -> Profile:
    fold, rng = prepared.fold, np.random.default_rng(0)
    some = fold.take(np.sort(rng.permutation(len(fold))[:MOST_ROWS_FOR_RATES]))
    with collected_notes():
        samples = [predictor.scores(some.X).predicted, _on_unseen_rows(method, predictor, some)]
    rates = usual_rates([sample for sample in samples if len(sample)], fold.n_classes)
    if data.is_sparse:
        return Profile(len(fold), [], float(has_no_features(fold.X).mean()), *rates)
    X = data.X if len(fold) == len(data.y) else take_rows(data.X, prepared.rows)
    return Profile(len(fold), column_profiles(X), 0.0, *rates)


def _on_unseen_rows(method: Method, predictor: Predictor, fold: Fold) -> np.ndarray:
    """A forest knows its training rows by heart, so it flags new ones at another rate. One more fit shows which."""
    with suppress(Exception):  # the model does not depend on it
        *_, (seen, held) = inner_splits(fold, 3, np.random.default_rng(0))
        scores = train(method.runnable, seen, seed=0).predictor.scores(fold.X[held])
        return (predictor.rule.applied_to(scores) if isinstance(predictor, Ruled) else scores).predicted
    return np.arange(0)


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
    """The classes as the frame has them, if they are numbers or truth values there."""
    columns = [column for name, column in frame.items() if str(name).strip() == data.layout.target]
    values = pd.Series(columns[0].dropna().unique()).tolist() if columns else []
    by_key = {label_key(str(value)): value for value in values if isinstance(value, bool | int | float)}
    found = [by_key[key] for name in data.classes if (key := label_key(name)) in by_key]
    return found if len(found) == len(data.classes) else None
