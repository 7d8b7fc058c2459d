"""What drives a method: the AUC that it loses on test rows when one column is shuffled."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from imbal.config.methods import Method
from imbal.experiment.planned import PlannedDataset
from imbal.experiment.preparing import Preparation, Prepared, prepare
from imbal.experiment.splits import Split
from imbal.features import take_rows
from imbal.features.tabular import TableEncoder
from imbal.methods.fold import Fold
from imbal.methods.recipe import train
from imbal.metrics import METRICS, Answers
from imbal.predictors.base import Predictor

ENOUGH_OF_A_CLASS = 200  # test rows; once every class has had so many, no further fold is fitted
MOST_ROWS = 2000  # of a test fold
MOST_COLUMNS = 100
SHUFFLES = 3

Columns = dict[str, list[int]]  # each column's features: its number and the flag of its gaps, or its categories


def importance(planned: PlannedDataset, method: Method) -> dict[str, float]:
    """By the file's columns, largest first. Texts and sparse files have too many, and get none."""
    if planned.data.is_sparse:
        return {}
    losses, splits = defaultdict[str, float](float), list(_enough_splits(planned))
    for split in splits:
        for name, loss in _losses(planned, method, split):
            losses[name] += loss / len(splits)
    return {name: round(losses[name], 6) for name in sorted(losses, key=losses.__getitem__, reverse=True)}


def _enough_splits(planned: PlannedDataset) -> Iterator[Split]:
    """From the last, which in time order has learned most."""
    data = planned.data
    tested = np.zeros(len(data.classes), int)
    for split in reversed([split for split in planned.splits if split.repeat == 1]):
        yield split
        tested += np.bincount(data.y[split.test], minlength=len(tested))
        if tested.min() >= ENOUGH_OF_A_CLASS:
            return


def _losses(planned: PlannedDataset, method: Method, split: Split) -> Iterator[tuple[str, float]]:
    """The method is fitted as its cell was."""
    data, rng = planned.data, np.random.default_rng(split.seed)
    prepared = prepare(data, split.train, split.seed, Preparation(planned.entry.impute, planned.scale))
    predictor = train(method.runnable, prepared.fold, split.seed).predictor
    rows = split.test[_some_of_each_class(data.y[split.test], rng)]
    X, y = np.array(prepared.encoder.transform(take_rows(data.X, rows))), data.y[rows]
    whole, orders = _auc(predictor, X, y), [rng.permutation(len(y)) for _ in range(SHUFFLES)]
    for name, features in _most_promising(_columns(prepared), prepared.fold).items():
        own, aucs = X[:, features], []
        for order in orders:
            X[:, features] = own[order]
            aucs.append(_auc(predictor, X, y))
        X[:, features] = own
        yield name, whole - float(np.mean(aucs))


def _some_of_each_class(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """AUC does not depend on the classes' shares, so a rare class keeps all of its rows."""
    classes = np.unique(y)
    return np.concatenate([rng.permutation(np.flatnonzero(y == c))[: MOST_ROWS // len(classes)] for c in classes])


def _auc(predictor: Predictor, X: np.ndarray, y: np.ndarray) -> float:
    scores = predictor.scores(X)
    return float(METRICS["auc"].of(Answers(y, scores.predicted, scores.values)))


def _columns(prepared: Prepared) -> Columns:
    assert isinstance(prepared.encoder, TableEncoder)
    spans, flagged = prepared.fold.spans, prepared.encoder.flagged
    own = len(spans) - len(flagged)
    columns = {span.name: list(span.features) for span in spans[:own]}
    for number, flag in zip(flagged, spans[own:], strict=True):
        columns[spans[number].name] += flag.features
    return columns


def _most_promising(columns: Columns, fold: Fold) -> Columns:
    """Of a wide table, those whose means differ most between the classes of the training rows."""
    if len(columns) <= MOST_COLUMNS:
        return columns
    rows = _some_of_each_class(fold.y, np.random.default_rng(0))
    X, y = fold.X[rows], fold.y[rows]
    spread = X.std(axis=0)
    apart = np.ptp([X[y == c].mean(axis=0) for c in np.unique(y)], axis=0) / np.where(spread > 0, spread, 1)
    names = sorted(columns, key=lambda name: apart[columns[name]].max(), reverse=True)
    return {name: columns[name] for name in names[:MOST_COLUMNS]}
