"""Categories that are too rare for a model to hold, in a table that has nothing else to learn from."""

import numpy as np

from imbal.datasets.dataset import Column, Dataset
from imbal.datasets.inference.column_auc import CLEAR_GAIN, auc_of_known_and_new
from imbal.datasets.schema import CATEGORY, TEXT
from imbal.errors import InputError
from imbal.features.category_levels import CodeNumber
from imbal.features.cross_fitting import TrainingLabels
from imbal.features.rare import FEWEST_ROWS
from imbal.features.tabular import columns_of


def refuse_if_only_rare_categories_predict(data: Dataset) -> None:
    """Raise an InputError if a model without rare values would be left with nothing that tells the classes apart."""
    if TEXT in data.schema.features.values():
        return
    columns = list(data.feature_columns())
    lost = [place for place, column in enumerate(columns) if column.kind == CATEGORY and column.is_nearly_all_rare]
    others = [column for place, column in enumerate(columns) if place not in lost and column.varies]
    for place in lost:
        number = CodeNumber.fitted(columns_of(data.X), place)
        if number and number.is_predictive(columns_of(data.X), TrainingLabels(data.y)):  # as a postal code's number may
            return
    for place in lost:
        if not others or _predicts_alone(columns[place], others, data.y):
            raise InputError(
                f"only '{columns[place].name}' can tell the classes apart, but a model leaves out categories of fewer "
                f"than {FEWEST_ROWS} rows, and so nearly all of these. Add rows or, if the model may give them away, "
                "`rare_values: keep`."
            )


def _predicts_alone(column: Column, others: list[Column], y: np.ndarray) -> bool:
    aucs = auc_of_known_and_new(column.groups, others, y)
    return aucs.differ_clearly and aucs.new < 0.5 + max(CLEAR_GAIN, 3 * aucs.noise)
