"""A data set's rows and splits, for a script of one's own."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from imbal.arrays.matrices import Matrix
from imbal.arrays.splitting import Rows
from imbal.config import load_config
from imbal.config.document import Document
from imbal.datasets.corpora.named_sets import DATASETS, SUITES
from imbal.datasets.corpora.store import Store
from imbal.datasets.frames import Source, as_frame_or_path
from imbal.datasets.row_numbers import each_row_once
from imbal.errors import InputError, listing, suggest
from imbal.experiment.planning.plan import make_plan
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.training.preparing import column_names, prepare
from imbal.features import Words, take_rows


class EncodedSplit(NamedTuple):
    """One split's features and classes, as a method gets them in a run."""

    X_train: Matrix
    y_train: np.ndarray
    X_test: Matrix
    y_test: np.ndarray


class SplitDataset:
    """A data set with the splits that `imbal run` makes of it, as `dataset` returns it.

    Attributes
    ----------
    name : str
        Its name in the tables.
    X : ndarray, DataFrame or sparse matrix
        The rows as they were read, with their gaps. A table with categories is a data frame, and texts are counts of
        words. `folds` gives them encoded.
    y : ndarray
        Each row's class, as a number into `classes`. Of two classes, 1 is positive.
    classes : list of str
        The classes' names.
    columns : list of str
        The names of the columns of `X`.
    splits : list of (ndarray, ndarray)
        The numbers of each split's training rows and test rows, by repeat and then by fold. scikit-learn takes the
        list as `cv`.
    groups : ndarray or None
        A number for each row, which rows that belong together share. None if every row stands alone.
    weights : ndarray or None
        How many real rows each row stands for, under `row_weight` or `base_rate`.

    Examples
    --------
    >>> import imbal
    >>> data = imbal.dataset("breast-cancer")
    >>> data.X.shape, data.classes, len(data.splits)
    ((569, 30), ['benign', 'malignant'], 10)
    """

    def __init__(self, planned: PlannedDataset) -> None:
        self._planned = planned
        data = planned.data
        rows, places = each_row_once(data)
        X = take_rows(data.X, rows)
        if isinstance(X, pd.DataFrame):
            X = X.set_axis(column_names(data), axis=1).reset_index(drop=True)
        self.name = planned.name
        self.X = X.counts if isinstance(X, Words) else X
        self.y = data.y[rows]
        self.classes = list(data.classes)
        self.columns = list(X.words) if isinstance(X, Words) else column_names(data)
        self.splits: list[Rows] = [(places[split.train], places[split.test]) for split in planned.splits]
        self.groups = None if data.groups is None else data.groups[rows]
        self.weights = data.weighting.take(rows).weights

    def folds(self) -> Iterator[EncodedSplit]:
        """Yield each split as `X_train, y_train, X_test, y_test`, imputed, encoded and scaled by its training rows.

        Examples
        --------
        >>> import imbal
        >>> X_train, y_train, X_test, y_test = next(imbal.dataset("breast-cancer", scale="minmax").folds())
        >>> X_train.shape, X_test.shape, round(float(X_train.max()), 6)
        ((512, 30), (57, 30), 1.0)
        """
        planned = self._planned
        data = planned.data
        for split in planned.splits:
            prepared = prepare(data, split.train, split.seed, planned.preparation)
            X_test = prepared.encoder.transform(take_rows(data.X, split.test))
            yield EncodedSplit(prepared.fold.X, prepared.fold.y, X_test, data.y[split.test])

    def __repr__(self) -> str:
        return (
            f"<SplitDataset {self.name}: {len(self.y):,} rows, {len(self.classes)} classes, {len(self.splits)} splits>"
        )


def dataset(
    data: Source,
    target: str | int | None = None,
    *,
    protocol: str | Mapping[str, Any] | None = None,
    seed: int = 0,
    scale: str | None = None,
    data_dir: str | Path | None = None,
    **keys: Any,
) -> SplitDataset:
    """Give a data set's rows, classes and splits, exactly as `imbal run` has them with the same settings.

    Parameters
    ----------
    data : str, path or DataFrame
        A name of `imbal list datasets`, a file, or the rows with their classes.
    target : str, int or None, default=None
        The class column of a file or a frame, by name or by its number from 1. None is the format's own, or else the
        last.
    protocol : str, mapping or None, default=None
        As in a config, such as ``{"use": "cv", "folds": 5, "repeats": 2}``. None is the data set's own split, or
        else 10 folds.
    seed : int, default=0
        Decides the splits.
    scale : {"minmax", "standard"} or None, default=None
        How `folds` scales the numbers.
    data_dir : path or None, default=None
        The data folder. None is ``$IMBAL_DATA``, or else ``./data``.
    **keys
        The other keys of a config's data set, such as `positive`, `drop`, `group` and `time`.

    Returns
    -------
    SplitDataset

    Raises
    ------
    InputError
        For a fault in the arguments or the data.

    Examples
    --------
    >>> import imbal
    >>> from sklearn.model_selection import cross_val_score
    >>> from sklearn.naive_bayes import GaussianNB
    >>> data = imbal.dataset("breast-cancer", protocol={"folds": 5})
    >>> aucs = cross_val_score(GaussianNB(), data.X, data.y, cv=data.splits, scoring="roc_auc")
    >>> len(aucs), bool(aucs.mean() > 0.95)
    (5, True)
    """
    entry = source_of(data) | keys
    if target is not None:
        entry["target"] = target
    if protocol is not None:
        entry["protocol"] = protocol
    written = {"datasets": [entry], "methods": ["constant"], "seed": seed, "scale": scale}  # a config needs a method
    config = load_config(Document(written, "imbal.dataset", placed=False))
    plan = make_plan(replace(config, methods=[]), Store.at(data_dir))
    if not plan.datasets:
        raise InputError("\n".join(f"{name}: {reason}." for name, reason in plan.not_run.items()))
    if len(plan.datasets) > 1:
        raise InputError(f"{data} holds several data sets. Name one of {listing(each.name for each in plan.datasets)}.")
    plan.log_warnings()
    return SplitDataset(plan.datasets[0])


def source_of(data: object) -> dict[str, Any]:
    if not isinstance(data, str | PathLike):
        return {"data": as_frame_or_path(data)}
    if data in DATASETS:
        return {"use": data}
    if data in SUITES:
        raise InputError(f"'{data}' is a suite. Name one of its sets, which `imbal list datasets` gives.")
    path = Path(data)
    if isinstance(data, str) and not path.suffix and not path.expanduser().exists():
        raise InputError(f"there is no data set or file '{data}'. {suggest(data, DATASETS)}")
    return {"path": str(path)}
