"""What drives a model's score: each column's mean absolute effect, in log-odds."""

import numpy as np

from imbal.arrays.matrices import some_of
from imbal.features import Rows, take_rows
from imbal.features.tabular import TableEncoder
from imbal.messages.notes import collected_notes
from imbal.models.fitted_model import FittedModel, ModelMetadata
from imbal.models.prediction.background import background_rows
from imbal.models.prediction.reasons import Reasons, explained_classes
from imbal.predictors.chain_scores import is_written_out

ROWS_MEASURED = 256
SLOW_ROWS_MEASURED = 48  # for a predictor that knows no short way to its effects
MOST_WORDS = 30  # or features of sparse rows


def mean_effects(metadata: ModelMetadata, fitted: FittedModel) -> dict[str, float]:
    """Give those that were measured on training rows, largest first.

    A model that has none, as before format 4, is measured on made-up rows. They take a table's profile.
    """
    if metadata.mean_effects or not (fitted.profile and fitted.profile.columns):
        return metadata.mean_effects
    return _measured(fitted, background_rows(fitted, SLOW_ROWS_MEASURED if _is_slow(fitted) else ROWS_MEASURED))


def mean_effects_at_fit(fitted: FittedModel, X: Rows, rows: np.ndarray) -> dict[str, float]:
    """Measure them on some of these rows, unless that would slow the fit and made-up rows can do it later."""
    is_slow = _is_slow(fitted)
    if is_slow and isinstance(fitted.encoder, TableEncoder):
        return {}
    return _measured(fitted, take_rows(X, rows[some_of(len(rows), SLOW_ROWS_MEASURED if is_slow else ROWS_MEASURED)]))


def _is_slow(fitted: FittedModel) -> bool:
    return is_written_out(fitted.predictor, is_sparse=not isinstance(fitted.encoder, TableEncoder))


def _measured(fitted: FittedModel, X: Rows) -> dict[str, float]:
    """They have two digits: no more are sure, and more could give a single row's value away."""
    reasons = Reasons(fitted)
    with collected_notes():
        classes = explained_classes(fitted.scores(X))
    means = np.ravel(abs(reasons.effects(X, classes).values).mean(axis=0))
    largest_first = np.argsort(-means, kind="stable")
    if not isinstance(fitted.encoder, TableEncoder):
        largest_first = largest_first[: min(MOST_WORDS, np.count_nonzero(means))]
    return {reasons.names[place]: float(f"{means[place]:.2g}") for place in largest_first}
