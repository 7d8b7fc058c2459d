"""The test of drift as a model applies it: to each of its columns, and to its own predictions."""

import numpy as np

from imbal.datasets.drift.bins import Bins, CategoryBins, column_bins, featureless_bins, prediction_bins
from imbal.datasets.drift.monitor import DriftMonitor
from imbal.datasets.drift.profile import has_no_features
from imbal.datasets.schema import CATEGORY, NUMBER
from imbal.deciding.weights_and_costs import WeightsAndCosts
from imbal.features import Rows
from imbal.features.tabular import TableEncoder, columns_of
from imbal.models.fitted_model import FittedModel, ModelMetadata

MOST_CATEGORIES_OF_FORMAT_1 = 32  # in a column with so many, its encoder may have left some out


class ModelDrift:
    """Compares the rows that a model scores with those that it was trained on."""

    def __init__(self, metadata: ModelMetadata, fitted: FittedModel) -> None:
        self._encoder = fitted.encoder
        profile = fitted.profile
        predictions = prediction_bins(profile, metadata.classes) if profile else None
        training_rows = profile.rows_profiled if profile else metadata.rows
        self.monitor = DriftMonitor([*_bins_of_columns(fitted), (None, predictions)], training_rows)

    def add(self, X: Rows, predicted: np.ndarray, weights: np.ndarray | None = None) -> None:
        if not len(predicted):
            return
        if isinstance(self._encoder, TableEncoder):
            columns = [*columns_of(X), predicted]
        else:
            columns = [has_no_features(self._encoder.transform(X)).astype(int), predicted]
        if weights is not None:
            rows = WeightsAndCosts(weights).weighted_sample(len(predicted))
            columns = [column[rows] for column in columns]
        self.monitor.add(columns)


def _bins_of_columns(fitted: FittedModel) -> list[tuple[str, Bins | None]]:
    profile = fitted.profile
    schema = fitted.schema
    encoder = fitted.encoder
    if not isinstance(encoder, TableEncoder):
        bins = featureless_bins(profile, "word" if schema.text else "index") if profile else None
        return [(schema.text or "features", bins)]
    kinds = schema.features or {str(place + 1): NUMBER for place in range(len(encoder.medians))}
    if profile:
        return list(zip(kinds, column_bins(profile, kinds), strict=True))
    # A model of format 1 has no profile. All that it knows is the names of its categories.
    categories = dict(zip((name for name in kinds if kinds[name] == CATEGORY), encoder.categories, strict=True))
    complete = {name: own for name, own in categories.items() if len(own) < MOST_CATEGORIES_OF_FORMAT_1}
    return [(name, CategoryBins.of_names(complete[name]) if name in complete else None) for name in kinds]
