"""Which features are derived from a table's columns: of its dates, its many categories, its codes and its texts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from imbal.features.category_levels import CodeNumber, Levels, detrended, may_be_codes
from imbal.features.category_pairs import joint_score
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.cycles import date_features, units_covered
from imbal.features.derived import Columns, FittedFeatures
from imbal.features.free_text import text_score
from imbal.features.tabular import FEW_CATEGORIES, Roles
from imbal.features.target_encoding import fit_target_encoder

MOST_SHARE_IGNORED = 0.02  # of the rows, in rare categories beside a few common ones


def derive(columns: Columns, roles: Roles, labels: TrainingLabels, has_no_others: bool) -> list[FittedFeatures]:
    """Learn the derived features. One that is learned from labels is kept only if it predicts the class.

    If the table `has_no_others`, the target encodings and the texts' scores are kept in any case.
    A monotone column gets only the features that keep its order.
    """
    if not len(labels.y):  # the protocol `whole` trains on nothing
        return []
    of_dates = date_features(columns, roles.dates, labels.support)
    found: list[FittedFeatures | None] = [
        FittedFeatures(part) for part in of_dates if part.monotone_sign(roles.signs) is not None
    ]
    found += [text_score(columns, place, labels, keep=has_no_others) for place in roles.texts]
    candidates = []
    for levels in _levels(columns, roles, labels):
        of_rows = levels.of(columns)
        candidates.append((levels, of_rows))
        if levels.reading == "code":  # the number itself is a feature already
            found.append(fit_target_encoder(levels, of_rows, labels, detrended(columns[levels.column], labels.targets)))
        elif levels.reading != "category":
            found.append(fit_target_encoder(levels, of_rows, labels))
        elif levels.size - 1 > FEW_CATEGORIES or np.mean(of_rows == levels.size - 1) > MOST_SHARE_IGNORED:
            shares = fit_target_encoder(levels, of_rows, labels, keep=has_no_others)
            number = CodeNumber.fitted(columns, levels.column)
            found.append(shares)
            if number and (shares or number.is_predictive(columns, labels)):
                found.append(FittedFeatures(number))
    found.append(joint_score(candidates, labels))
    return [learned for learned in found if learned]


def _levels(columns: Columns, roles: Roles, labels: TrainingLabels) -> Iterator[Levels]:
    for place, column in enumerate(columns):
        if place in roles.texts or place in roles.signs:
            continue
        if isinstance(column, pd.Categorical):
            yield Levels.fitted(columns, place, "category", labels)
        elif place in roles.dates:
            yield from (Levels.fitted(columns, place, unit, labels) for unit in units_covered(np.asarray(column)))
        elif place in roles.codes and may_be_codes(column, labels):
            yield Levels.fitted(columns, place, "code", labels)
