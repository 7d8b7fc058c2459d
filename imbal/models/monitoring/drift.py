"""The test of drift as a model applies it: to each of its columns, and to its own predictions."""

import numpy as np

from imbal.datasets.drift.bins import prediction_bins
from imbal.datasets.drift.monitor import DriftMonitor
from imbal.datasets.drift.profile import has_no_features
from imbal.deciding.weights_and_costs import WeightsAndCosts
from imbal.features import Rows
from imbal.features.tabular import TableEncoder, columns_of
from imbal.models.fitted_model import FittedModel, ModelMetadata


class ModelDrift:
    """Compares the rows that a model scores with those that it was trained on."""

    def __init__(self, metadata: ModelMetadata, fitted: FittedModel) -> None:
        self._encoder = fitted.encoder
        profile = fitted.profile
        predictions = prediction_bins(profile, metadata.classes) if profile else None
        training_rows = profile.rows_profiled if profile else metadata.rows
        self.monitor = DriftMonitor([*fitted.bins_of_columns, (None, predictions)], training_rows)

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
