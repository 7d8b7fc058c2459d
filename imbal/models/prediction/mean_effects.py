"""What drives a model's score: each column's mean absolute effect, in log-odds."""

import numpy as np

from imbal.features import Rows
from imbal.features.tabular import TableEncoder
from imbal.messages.notes import collected_notes
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.prediction.background import background_rows
from imbal.models.prediction.reasons import Reasons, explained_classes

ROWS_MEASURED = 256
MOST_WORDS = 30  # or features of sparse rows


def mean_effects(metadata: ModelMetadata, fitted: FittedModel) -> dict[str, float]:
    """Give those that were measured on training rows, largest first.

    A model that has none, as before format 4, is measured on made-up rows. They take a table's profile.
    """
    if metadata.mean_effects or not (fitted.profile and fitted.profile.columns):
        return metadata.mean_effects
    return measure_mean_effects(fitted, background_rows(fitted, ROWS_MEASURED))


def measure_mean_effects(fitted: FittedModel, X: Rows) -> dict[str, float]:
    """Measure them on these rows, to two digits: no more are sure, and more could give a single row's value away."""
    reasons = Reasons(fitted)
    with collected_notes():
        classes = explained_classes(fitted.scores(X))
    means = np.ravel(abs(reasons.effects(X, classes).values).mean(axis=0))
    largest_first = np.argsort(-means, kind="stable")
    if not isinstance(fitted.encoder, TableEncoder):
        largest_first = largest_first[: min(MOST_WORDS, np.count_nonzero(means))]
    return {reasons.names[place]: float(f"{means[place]:.2g}") for place in largest_first}
