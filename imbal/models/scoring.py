"""Score a file or a data frame with a model, and say what is odd about its rows."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from imbal.datasets.amounts import cost_array
from imbal.datasets.checks import unseen_warning
from imbal.datasets.file_options import FileOptions
from imbal.datasets.new_rows import NewRows, read_new_rows
from imbal.deciding.stakes import by_expected_cost
from imbal.errors import InputError
from imbal.features import Rows
from imbal.features.tabular import TableEncoder, columns_of
from imbal.foreign.calling import what_failed
from imbal.models.archive import MEND_VERSIONS
from imbal.models.contents import About, Contents
from imbal.models.profile import has_no_features
from imbal.notes import collected_notes
from imbal.scores import Scores

Source: TypeAlias = pd.DataFrame | str | PathLike[str]


class Scored(NamedTuple):
    scores: Scores
    warnings: list[str]  # about the rows


def read_rows(
    about: About, contents: Contents, source: Source, options: FileOptions, keep: Sequence[str] = ()
) -> NewRows:
    """Read new rows as the model's training rows were read."""
    if not isinstance(source, pd.DataFrame | str | PathLike):
        raise InputError(f"the rows must be a data frame or a path, not a {type(source).__name__}.")
    if not isinstance(source, pd.DataFrame):
        source = Path(source)
    if about.missing:
        options = options.model_copy(update={"missing": [*about.missing, *options.missing]})
    amounts = dict.fromkeys(about.cost_columns if about.decides_by_row_costs else (), "cost")
    return read_new_rows(source, contents.layout, options, keep, amounts)


def score(about: About, contents: Contents, rows: NewRows) -> Scored:
    X = rows.X
    if not X.shape[0]:
        return Scored(Scores(np.empty((0, len(about.classes))), "probabilities"), rows.warnings)
    if isinstance(X, pd.DataFrame) and contents.profile:
        X = columns_of(X)  # taking a frame apart costs more than scoring a few rows, so it is done once
    try:
        with collected_notes() as notes:
            scores = contents.scores(X)
        if about.costs and about.decides_by_row_costs:
            scores = by_expected_cost(scores, cost_array(about.costs, rows.amounts))
        drift = _drift(about, contents, X, scores)
    except (Exception, SystemExit) as error:  # as in a cell, a method may fail in any way
        raise InputError(_failure(about, error)) from error
    return Scored(scores, [*rows.warnings, *drift, *notes])


def _failure(about: About, error: BaseException) -> str:
    from imbal.experiment.versions import versions

    message = f"the model failed: {what_failed(error)}."
    is_as_fitted = about.versions.items() <= versions(about.versions).items()
    return message if is_as_fitted else f"{message} {MEND_VERSIONS}"


def _drift(about: About, contents: Contents, X: Rows, scores: Scores) -> list[str]:
    if contents.profile is None:
        return _unseen_categories(contents, X)
    is_featureless = np.zeros(0, bool)
    if not contents.profile.columns:
        is_featureless = has_no_features(contents.encoder.transform(X))
    return contents.profile.drift(contents.layout, X, is_featureless, scores, about.classes)


def _unseen_categories(contents: Contents, X: Rows) -> list[str]:
    """Give the one kind of warning that a model without a profile can."""
    if not (isinstance(X, pd.DataFrame) and isinstance(contents.encoder, TableEncoder)):
        return []
    columns = zip(X.select_dtypes("category").items(), contents.encoder.categories, strict=True)
    return [text for (_, column), seen in columns for text in unseen_warning(column, seen)]
