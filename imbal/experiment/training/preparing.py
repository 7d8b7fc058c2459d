"""From some of a data set's rows to a training fold."""

from typing import NamedTuple

import numpy as np

from imbal.arrays.row_weights import is_table_of_counts, weights_for_fitting
from imbal.datasets.dataset import NOISE, TARGET, Dataset, numbered
from imbal.errors import InputError
from imbal.experiment.training import conditions
from imbal.experiment.training.conditions import Condition
from imbal.features import Encoder, Impute, Rows, Scale, take_rows
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.encoding import encode_training_rows
from imbal.features.equal_rows import row_identities
from imbal.features.rare import FEWEST_ROWS, row_support, without_rare_values
from imbal.features.tabular import DEFAULT_IMPUTE, Roles, TableEncoder, columns_of
from imbal.methods.fold import Fold
from imbal.methods.parts import needs_of
from imbal.methods.recipe import Recipe
from imbal.system.memory import release_freed_memory

VALUES_WORTH_RELEASING = 10_000_000  # features. Deriving so many frees much room, which the fit's threads cannot use


class Preparation(NamedTuple):
    impute: Impute = DEFAULT_IMPUTE
    scale: Scale | None = None
    condition: Condition = Condition()
    drops_rare: bool = False  # whether the values that few rows have are kept from the fit
    more_categories: bool = False  # whether the less common categories get features of their own too

    def for_recipe(self, recipe: Recipe) -> "Preparation":
        return self._replace(more_categories="more categories" in needs_of(recipe))


class Prepared(NamedTuple):
    encoder: Encoder  # fitted on these rows alone
    fold: Fold
    rows: np.ndarray  # of the data set; a condition may have left some out


def prepare(data: Dataset, rows: np.ndarray, seed: int, how: Preparation) -> Prepared:
    """Put the rows under the condition, fit an encoder on them, and encode them."""
    X, y, rows = _under_condition(data, rows, seed, how.condition)
    row_weights, are_counts = _row_weights(data, rows)
    support = None
    if how.drops_rare:  # a weight makes a value less rare only if it counts people, and does not stand in for them
        support = row_weights if row_weights is not None and are_counts else row_support(X)
        X = without_rare_values(X, support)
    units = None if data.groups is None else data.groups[rows]
    times = None if data.times is None else data.times[rows]
    labels = TrainingLabels(y, units, times, data.delay, seed, support, row_weights)
    encoder, features = encode_training_rows(
        X, labels, data.schema.roles, data.weights, how.impute, how.scale, how.more_categories
    )
    if features.size > VALUES_WORTH_RELEASING:
        release_freed_memory()
    if how.drops_rare and not features.shape[1]:
        raise InputError(
            f"no word or category is in {FEWEST_ROWS} training rows or more, and a model leaves out rarer ones. "
            "Add rows or, if the model may give them away, `rare_values: keep`."
        )
    fold = Fold(
        features,
        y,
        len(data.classes),
        row_weights=row_weights,
        source=None if data.domain is None else data.domain[rows] != TARGET,
        groups=units,
        times=times,
        delay=data.delay,
        spans=encoder.spans(X, column_names(data)) if isinstance(encoder, TableEncoder) else (),
        monotone=_monotone_signs(encoder, X, data.schema.roles),
        is_scaled=how.scale is not None and isinstance(encoder, TableEncoder),
    )
    return Prepared(encoder, fold, rows)


def _monotone_signs(encoder: Encoder, X: Rows, roles: Roles) -> np.ndarray | None:
    if not roles.signs:
        return None
    assert isinstance(encoder, TableEncoder)
    return encoder.monotone_signs(columns_of(X), roles.signs)


def _row_weights(data: Dataset, rows: np.ndarray) -> tuple[np.ndarray | None, bool]:
    """Give the weights that enter the fit, if any do, and whether the rows show them to be counts."""
    if data.row_weights is None:
        return None, False
    weights = data.row_weights[rows]
    are_counts = is_table_of_counts(weights, data.y[rows], row_identities(take_rows(data.X, rows)))
    return weights_for_fitting(weights, data.y[rows], are_counts), are_counts


def column_names(data: Dataset) -> list[str]:
    return list(data.schema.features) or numbered(data.X.shape[1])


def _under_condition(
    data: Dataset, rows: np.ndarray, seed: int, condition: Condition
) -> tuple[Rows, np.ndarray, np.ndarray]:
    """Give the features, the labels and the numbers of the rows that remain."""
    rng = {name: np.random.default_rng([seed, number]) for number, name in enumerate(condition._fields, 1)}
    if condition.train_share < 1:
        own = _of_target(data, rows)
        units = own if data.groups is None else data.groups[own]
        rows = _thinned(rows, own, conditions.at_share(data.y[own], units, condition.train_share, rng["train_share"]))
    if condition.imbalance:
        own = _of_target(data, rows)
        rows = _thinned(rows, own, conditions.at_ratio(data.y[own], condition.imbalance, rng["imbalance"]))
    is_everything = np.array_equal(rows, np.arange(len(data.y)))  # then a large table is not copied
    X = data.X if is_everything else take_rows(data.X, rows)
    y = _labels(data, rows, seed)
    if condition.label_noise:
        y = conditions.with_label_noise(y, len(data.classes), condition.label_noise, rng["label_noise"])
    if condition.missing:
        X = conditions.with_gaps(X, condition.missing, rng["missing"])
    return X, y, rows


def _of_target(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """Give the rows that a condition may drop. Source rows all stay."""
    return rows if data.domain is None else rows[data.domain[rows] == TARGET]


def _thinned(rows: np.ndarray, own: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Give the rows with only some of `own`. `kept` has their places in it."""
    return np.union1d(own[kept], np.setdiff1d(rows, own))


def _labels(data: Dataset, rows: np.ndarray, seed: int) -> np.ndarray:
    """Give the rows' classes, which are drawn at random for rows of noise."""
    y = data.y[rows]
    if data.domain is not None:
        noise = data.domain[rows] == NOISE
        y[noise] = np.random.default_rng(seed).integers(len(data.classes), size=noise.sum())
    return y
