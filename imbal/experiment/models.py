"""A method fitted for use, with its preprocessing, and its file."""

import io
import json
import logging
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from sklearn.exceptions import InconsistentVersionWarning
from threadpoolctl import threadpool_limits

from imbal.datasets.checks import unseen_warning
from imbal.datasets.dataset import NOISE, Dataset, Layout
from imbal.datasets.loading import expand, load_task
from imbal.datasets.new_rows import read_new_rows
from imbal.datasets.spec import FileOptions
from imbal.datasets.store import Store
from imbal.errors import InputError, listing, suggest
from imbal.experiment.cell import as_needed, collected_notes, dense_if, seed_global_generators, training_fold
from imbal.experiment.config import Config
from imbal.experiment.config.methods import Method
from imbal.experiment.migrations import unpickled
from imbal.experiment.plan import misfit
from imbal.experiment.versions import versions
from imbal.features import Encoder
from imbal.features.tabular import TableEncoder
from imbal.methods.base import ask, details_of, train
from imbal.methods.transfer import KEPT_ROWS
from imbal.results.folder import write_atomically

FORMAT_VERSION = 1
MEND = "Install the versions that its model.json lists, or fit it again."
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Model:
    about: dict[str, Any]
    layout: Layout
    encoder: Encoder
    fitted: Any

    def predict(self, path: Path, options: FileOptions) -> tuple[list[str], np.ndarray]:
        """A label and a score for each row of the file, in order."""
        options = options.model_copy(update={"missing": [*self.about["missing"], *options.missing]})
        X, notices, _ = read_new_rows(path, self.layout, options)
        for notice in [*notices, *self._unseen(X)]:
            log.warning("%s", notice)
        try:
            predicted, scores = ask(self.fitted, dense_if(self.encoder.transform(X), self.about["dense"]))
        except Exception as error:  # as in a cell, a method may fail in any way
            mend = "" if self.about["versions"] == versions() else f" {MEND}"
            raise InputError(f"the model failed on {path} ({type(error).__name__}: {error}).{mend}") from error
        return [self.about["classes"][number] for number in predicted.astype(int)], scores

    def _unseen(self, X: Any) -> Iterator[str]:
        if isinstance(X, pd.DataFrame) and isinstance(self.encoder, TableEncoder):
            for (_, column), seen in zip(X.select_dtypes("category").items(), self.encoder.categories, strict=True):
                yield from unseen_warning(column, seen)

    def save(self, path: Path) -> None:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            about = {"format_version": FORMAT_VERSION} | self.about
            archive.writestr("model.json", json.dumps(about, ensure_ascii=False, indent=1, default=repr))
            archive.writestr("model.pickle", cloudpickle.dumps((self.layout, self.encoder, self.fitted)))
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically({path: buffer.getvalue()})

    @classmethod
    def load(cls, path: Path) -> "Model":
        """Unpickles, so it can run any code that the file's maker chose."""
        try:
            with zipfile.ZipFile(path) as archive:
                about, pickled = json.loads(archive.read("model.json")), archive.read("model.pickle")
            if about["format_version"] > FORMAT_VERSION:
                raise InputError(f"{path} has format {about['format_version']}, from a newer imbal. Upgrade imbal.")
            made_with = about["versions"]["scikit-learn"]
        except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged, or is no imbal model. Make one with `imbal fit`.") from error
        try:
            with warnings.catch_warnings(record=True, action="always") as caught:
                model = cls(about, *unpickled(pickled))
        except Exception as error:  # such as a class whose package is not installed
            raise InputError(f"{path} cannot be loaded here ({type(error).__name__}: {error}). {MEND}") from error
        if any(warning.category is InconsistentVersionWarning for warning in caught or ()):
            log.warning("%s was fitted with scikit-learn %s. With this one, its scores may differ.", path, made_with)
        return model


def refuse_to_replace(path: Path) -> None:
    """A model may replace a model, but not, by a slip, the data or the config."""
    if path.is_file() and path.stat().st_size:
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            if "model.json" in archive.namelist():
                return
        raise InputError(f"{path} exists, and is no imbal model. Name another file with --output.")


def fit_model(config: Config, label: str, dataset: str | None, store: Store) -> Model:
    method = _chosen({m.label: m for m in config.methods if not m.best_of}, label, "--method", config)
    entries = [entry for written in config.settings.datasets for entry in expand(written, config.document.folder)]
    entry = _chosen({entry.label: entry for entry in entries}, dataset, "--dataset", config)
    data = load_task(entry, config.document.folder, store, config.settings.seed)
    if reason := misfit(method, data):
        raise InputError(f"{label} cannot run on {entry.label}: {reason}. Choose another method.")
    rows = _training_rows(data)
    encoder, fitted, notes = _fit(method, data, rows, config.settings.seed)
    about = {
        "label": label,
        "method": method.resolved,
        "dataset": entry.label,
        "fingerprint": data.fingerprint,
        "rows": len(rows),
        "classes": list(data.classes),
        "positive": data.classes[1],
        "seed": config.settings.seed,
        "dense": "dense" in method.needs,
        "missing": entry.missing,
        "details": {key: value for key, value in details_of(fitted).items() if key != KEPT_ROWS},
        "notes": [*data.warnings, *notes],
        "versions": versions(),
    }
    return Model(about, data.layout, encoder, fitted)


def _chosen(choices: dict[str, Any], name: str | None, flag: str, config: Config) -> Any:
    if name is None and len(choices) == 1:
        return next(iter(choices.values()))
    if name is None:
        raise InputError(f"{config.document.name} has {listing(choices)}. Choose one with {flag}.")
    if name not in choices:
        raise InputError(f"{config.document.name} has no '{name}' for {flag}. {suggest(name, choices)}")
    return choices[name]


def _training_rows(data: Dataset) -> np.ndarray:
    """All rows, but for an official test set and noise."""
    if len(data.official) == 1:
        return data.official[0][0]
    return data.own_rows if data.domain is None else np.flatnonzero(data.domain != NOISE)


def _fit(method: Method, data: Dataset, rows: np.ndarray, seed: int) -> tuple[Encoder, Any, list[str]]:
    encoder, fold = training_fold(data, rows, seed)
    seed_global_generators(seed)
    try:
        with threadpool_limits(1), collected_notes() as notes:
            fitted = train(method.estimator, as_needed(fold, "dense" in method.needs), seed)
    except Exception as error:  # as in a cell, a method may fail in any way
        raise InputError(f"{method.label} failed: {type(error).__name__}: {error}") from error
    return encoder, fitted, notes
