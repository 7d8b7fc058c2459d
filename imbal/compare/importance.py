"""What drives a method: the AUC that it loses on test rows when one column is shuffled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from imbal.config.methods import Method
from imbal.experiment.planning.cells import training_of
from imbal.experiment.planning.planned_dataset import PlannedDataset
from imbal.experiment.training.fitting import Fitter
from imbal.experiment.training.preparing import column_names
from imbal.experiment.training.splits import Split
from imbal.features import take_rows
from imbal.features.tabular import TableEncoder, columns_of
from imbal.methods.fold import Fold
from imbal.metrics import METRICS, LabelledPredictions
from imbal.predictors.base import Predictor

ENOUGH_OF_A_CLASS = 200  # test rows; once every class has had so many, no further fold is fitted
MOST_ROWS = 2000  # of a test fold
MOST_COLUMNS = 100
SHUFFLES = 3


def importance(planned: PlannedDataset, method: Method) -> dict[str, float]:
    """Measure the loss for each of the file's columns, largest first. Texts and sparse files have too many."""
    if planned.data.is_sparse:
        return {}
    splits = list(_enough_splits(planned))
    losses: dict[str, float] = defaultdict(float)
    for split in splits:
        for name, loss in _losses(planned, method, split):
            losses[name] += loss / len(splits)
    largest_first = sorted(losses, key=lambda name: losses[name], reverse=True)
    return {name: round(losses[name], 6) for name in largest_first}


def _enough_splits(planned: PlannedDataset) -> Iterator[Split]:
    """Yield splits of the first repeat, from the last, which in time order has learned most."""
    data = planned.data
    tested = np.zeros(len(data.classes), int)
    for split in reversed([split for split in planned.splits if split.repeat == 1]):
        yield split
        tested += np.bincount(data.y[split.test], minlength=len(tested))
        if tested.min() >= ENOUGH_OF_A_CLASS:
            return


def _losses(planned: PlannedDataset, method: Method, split: Split) -> Iterator[tuple[str, float]]:
    data = planned.data
    fitted = Fitter(data).fit(method.runnable, training_of(planned, method, split, condition={}))
    predictor = fitted.fit.predictor
    prepared = fitted.prepared

    rng = np.random.default_rng(split.seed)
    rows = split.test[_some_of_each_class(data.y[split.test], rng)]
    encoder = prepared.encoder
    assert isinstance(encoder, TableEncoder)
    columns = columns_of(take_rows(data.X, rows))
    y = data.y[rows]
    weights = data.weighting.take(rows).weights
    unshuffled_auc = _auc(predictor, encoder.transform(columns), y, weights)
    orders = [rng.permutation(len(y)) for _ in range(SHUFFLES)]
    names = column_names(data)
    features_of = encoder.features_of_columns(columns)
    derived = [part.features(columns) for part in encoder.derived]
    for place in _most_promising(features_of, prepared.fold):
        if not features_of[place]:
            yield names[place], 0.0
            continue
        unchanged = [None if place in part.sources else own for part, own in zip(encoder.derived, derived, strict=True)]
        shuffles = ([*columns[:place], columns[place][order], *columns[place + 1 :]] for order in orders)
        aucs = [_auc(predictor, encoder.transform(shuffled, unchanged), y, weights) for shuffled in shuffles]
        yield names[place], unshuffled_auc - float(np.mean(aucs))


def _some_of_each_class(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw up to equally many rows of each class. AUC does not depend on the classes' shares."""
    classes = np.unique(y)
    most_per_class = MOST_ROWS // len(classes)
    return np.concatenate([rng.permutation(np.flatnonzero(y == number))[:most_per_class] for number in classes])


def _auc(predictor: Predictor, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> float:
    scores = predictor.scores(X)
    return float(METRICS["auc"].of(LabelledPredictions(y, scores.predicted, scores.values, weights)))


def _most_promising(features_of: list[list[int]], fold: Fold) -> Sequence[int]:
    """Give the columns' places. Of a wide table, give those whose training means differ most between the classes."""
    places = range(len(features_of))
    if len(places) <= MOST_COLUMNS:
        return places
    rows = _some_of_each_class(fold.y, np.random.default_rng(0))
    X = fold.X[rows]
    y = fold.y[rows]
    spread = X.std(axis=0)
    class_means = [X[y == number].mean(axis=0) for number in np.unique(y)]
    apart = np.ptp(class_means, axis=0) / np.where(spread > 0, spread, 1)
    return sorted(places, key=lambda place: -apart[features_of[place]].max(initial=0))[:MOST_COLUMNS]
