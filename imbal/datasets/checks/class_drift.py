"""A class share that drifts with a date or with the order of the rows, which shuffled folds would hide."""

import numpy as np
from scipy.special import logit

from imbal.datasets.dataset import Column, Dataset, Drift
from imbal.datasets.file_options import ROW_ORDER
from imbal.datasets.inference.ids import is_named_like_a_time, is_named_like_an_id
from imbal.datasets.names import words_of
from imbal.datasets.parsing.number_dates import as_dates
from imbal.datasets.schema import CATEGORY, DATE, NUMBER
from imbal.datasets.units.partitions import gini_impurity

MOST_ROWS = 200_000  # that are looked at
MOST_DATES = 20
PARTS = 5
SHARE_SORTED = 0.85  # of a sorted file; further rows may have been added at its end
LEAST_Z = 5  # standard errors between the first part's share and the last's
LEAST_ODDS_RATIO = 1.5


def find_drift(data: Dataset) -> Drift | None:
    """The drift with a date if there is one, and else that with the order of the rows."""
    if data.times is not None or data.official or data.domain is not None:
        return None
    features = list(data.feature_columns())
    rows = data.some_rows(MOST_ROWS)
    y = data.y[rows]
    for column in _time_columns([*features, *data.left_out])[:MOST_DATES]:
        if change := _change_of_share(data, _in_order_of(column.values[rows], y)):
            return Drift(column.name, column.values, f"{change} with the column '{column.name}'")
    change = _change_of_share(data, y)
    if change is None or _is_sorted_by_class(data.y) or any(map(_sorts_the_file, features)):
        return None
    return Drift(ROW_ORDER, np.arange(len(data.y), dtype=float), f"{change} with the row order")


def _time_columns(columns: list[Column]) -> list[Column]:
    """The columns that may say when a row arose. Beside a true date, a mere year is more likely that of a car."""
    columns = [column for column in columns if not _is_a_birthday(column)]
    numbers = [column for column in columns if column.kind == NUMBER and is_named_like_a_time(column.name)]
    readings = [(column, as_dates(column.values[:100])) for column in numbers]
    forms = [(column, reading.form) for column, reading in readings if reading]
    dates = [column for column in columns if column.kind == DATE]
    return dates + [column for column, form in forms if form != "%Y"] or [column for column, _ in forms]


def _is_a_birthday(column: Column) -> bool:
    return any(word.startswith(("birth", "born", "dob")) for word in words_of(column.name))


def _sorts_the_file(column: Column) -> bool:
    """Whether the file is sorted by this feature, such as age. The drift is then that feature's effect."""
    if column.kind not in (NUMBER, CATEGORY) or is_named_like_a_time(column.name) or is_named_like_an_id(column.name):
        return False
    values = column.values[~column.gaps]
    values = values[: int(SHARE_SORTED * len(values))]
    rises = (values[1:] > values[:-1]).sum()
    falls = (values[1:] < values[:-1]).sum()
    if column.kind == CATEGORY:
        return 0 < rises + falls < len(np.unique(values))
    return bool(rises) != bool(falls)


def _in_order_of(dates: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The labels by date. Those of one date are shuffled, or a file that is sorted by class would seem to drift."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(dates)))
    return y[rows[np.argsort(dates[rows], kind="stable")]]


def _is_sorted_by_class(y: np.ndarray) -> bool:
    """Whether the rows stand in long runs of one class, perhaps several of each."""
    changes_by_chance = np.mean([gini_impurity(part) for part in np.array_split(y, PARTS) if len(part)])
    return bool(np.mean(y[1:] != y[:-1]) <= changes_by_chance / 2)


def _change_of_share(data: Dataset, y: np.ndarray) -> str | None:
    """In words, the clearest change of a class's share from the first rows to the last, if it is large and sure."""
    size = len(y) // PARTS
    if not size:
        return None
    first_counts = np.bincount(y[:size], minlength=len(data.classes))
    last_counts = np.bincount(y[-size:], minlength=len(data.classes))
    first = (first_counts + 0.5) / (size + 1)
    last = (last_counts + 0.5) / (size + 1)
    mean = (first + last) / 2
    z_scores = np.abs(last - first) / np.sqrt(2 * mean * (1 - mean) / size)
    is_large = np.abs(logit(last) - logit(first)) >= np.log(LEAST_ODDS_RATIO)
    number = 1 if len(data.classes) == 2 else int((z_scores * is_large).argmax())
    if z_scores[number] < LEAST_Z or not is_large[number]:
        return None
    shares = f"from {first_counts[number] / size:.1%} to {last_counts[number] / size:.1%}"
    return f"the share of '{data.classes[number]}' drifts {shares}"
