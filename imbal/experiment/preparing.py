"""From some of a data set's rows to a training fold."""

from typing import NamedTuple

import numpy as np

from imbal.datasets.dataset import NOISE, TARGET, Dataset, numbered
from imbal.experiment import conditions
from imbal.experiment.conditions import Condition
from imbal.features import Encoder, Impute, Scale, fit_encoder, take_rows
from imbal.features.tabular import TableEncoder
from imbal.methods.fold import Fold


class Preparation(NamedTuple):
    impute: Impute = "median"
    scale: Scale | None = None
    condition: Condition = Condition()


class Prepared(NamedTuple):
    encoder: Encoder  # fitted on these rows alone
    fold: Fold
    rows: np.ndarray  # of the data set; a condition may have left some out


def prepare(data: Dataset, rows: np.ndarray, seed: int, how: Preparation) -> Prepared:
    condition, n_classes = how.condition, len(data.classes)
    rng = {name: np.random.default_rng([seed, number]) for number, name in enumerate(condition._fields, 1)}
    if condition.imbalance:
        rows = _at_ratio(data, rows, condition.imbalance, rng["imbalance"])
    is_everything = np.array_equal(rows, np.arange(len(data.y)))  # then a large table is not copied
    X, y = data.X if is_everything else take_rows(data.X, rows), _labels(data, rows, seed)
    if condition.label_noise:
        y = conditions.with_label_noise(y, n_classes, condition.label_noise, rng["label_noise"])
    if condition.missing:
        X = conditions.with_gaps(X, condition.missing, rng["missing"])
    encoder = fit_encoder(X, data.weights, how.impute, how.scale)
    fold = Fold(
        encoder.transform(X),
        y,
        n_classes,
        source=None if data.domain is None else data.domain[rows] != TARGET,
        groups=None if data.groups is None else data.groups[rows],
        times=None if data.times is None else data.times[rows],
        spans=encoder.spans(X, column_names(data)) if isinstance(encoder, TableEncoder) else (),
    )
    return Prepared(encoder, fold, rows)


def column_names(data: Dataset) -> list[str]:
    return list(data.layout.features) or numbered(data.X.shape[1])


def _at_ratio(data: Dataset, rows: np.ndarray, ratio: float, rng: np.random.Generator) -> np.ndarray:
    """Source rows all stay."""
    own = rows if data.domain is None else rows[data.domain[rows] == TARGET]
    return np.union1d(own[conditions.at_ratio(data.y[own], ratio, rng)], np.setdiff1d(rows, own))


def _labels(data: Dataset, rows: np.ndarray, seed: int) -> np.ndarray:
    y = data.y[rows]
    if data.domain is not None:
        noise = data.domain[rows] == NOISE
        y[noise] = np.random.default_rng(seed).integers(len(data.classes), size=noise.sum())
    return y
