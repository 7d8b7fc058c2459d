"""A class share that drifts with a date or with the order of the rows, which shuffled folds would hide."""

from collections.abc import Iterator, Sequence

import numpy as np

from imbal.advising import option
from imbal.datasets.checks.columns import are_whole, some_rows, words_of
from imbal.datasets.checks.ids import is_named_like_an_id, is_row_id
from imbal.datasets.dataset import Column, Dataset
from imbal.datasets.dates import DURATION
from imbal.datasets.file_options import ROW_ORDER

MOST_ROWS = 200_000  # that are looked at
MOST_DATES = 20
PARTS = 5
LEAST_ERRORS = 5  # standard errors between the first part's share and the last's
LEAST_ODDS_RATIO = 1.5
TIME_WORDS = {"year", "quarter", "month", "week", "date", "day", "time", "timestamp", "period", "step"}
MEND = "Shuffled folds hide that"


def drift_warning(data: Dataset, features: Sequence[Column]) -> Iterator[str]:
    """One at most, and of a date rather than of the rows' order."""
    if data.times is not None or data.official or data.domain is not None:
        return
    rows = some_rows(data, MOST_ROWS)
    y = data.y[rows]
    for column in list(filter(_is_date, [*features, *data.left_out]))[:MOST_DATES]:
        if drift := _drift(data, _in_order_of(column.values[rows], y)):
            mend = f"If it says when a row arose, add {option('time', column.name)}"
            yield f"{drift} with the column '{column.name}'. {MEND}. {mend}"
            return
    if (drift := _drift(data, y)) and not _is_sorted_by_class(data.y) and not any(map(_sorts_the_file, features)):
        mend = f"If the rows are in order of time, add {option('time', ROW_ORDER)}"
        yield f"{drift} with the row order. {MEND}. {mend}"


def _is_date(column: Column) -> bool:
    """Also a year, or a day or month written as one number. A date of birth is an age."""
    if column.kind in ("category", "empty", DURATION):
        return False
    if column.kind == "number":
        values = column.values[:100]
        if not (values[0] >= 1900 and are_whole(values)):
            return False
        spans = ((1900, 2100), (190001, 210012), (19000101, 21001231), (5e8, 4e9))  # the last is of Unix times
        if not (
            _is_named_like_a_time(column) and any(low <= values.min() and values.max() <= high for low, high in spans)
        ):
            return False
    return not any(word.startswith(("birth", "born", "dob")) for word in words_of(column.name))


def _is_named_like_a_time(column: Column) -> bool:
    return not TIME_WORDS.isdisjoint(words_of(column.name))


def _sorts_the_file(column: Column) -> bool:
    """In a file that is sorted by a feature, such as age, the drift is that feature's effect."""
    if column.kind not in ("number", "category") or _is_named_like_a_time(column) or is_named_like_an_id(column):
        return False
    values = column.values[~column.gaps]
    rises, falls = (values[1:] > values[:-1]).sum(), (values[1:] < values[:-1]).sum()
    if column.kind == "category":
        return 0 < rises + falls < len(np.unique(values))
    return bool(rises) != bool(falls) and not is_row_id(column)


def _in_order_of(dates: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The rows of one date are shuffled, or a file that is sorted by class would seem to drift."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(dates)))
    return y[rows[np.argsort(dates[rows], kind="stable")]]


def _is_sorted_by_class(y: np.ndarray) -> bool:
    """In long runs of one class, perhaps several of each."""
    parts = [np.bincount(part) / len(part) for part in np.array_split(y, PARTS) if len(part)]
    changes_by_chance = np.mean([1 - (shares**2).sum() for shares in parts])
    return bool(np.mean(y[1:] != y[:-1]) <= changes_by_chance / 2)


def _drift(data: Dataset, y: np.ndarray) -> str | None:
    """Of the class whose share differs most clearly between the first rows and the last."""
    size, n_classes = len(y) // PARTS, len(data.classes)
    if not size:
        return None
    first, last = ((np.bincount(part, minlength=n_classes) + 0.5) / (size + 1) for part in (y[:size], y[-size:]))
    mean = (first + last) / 2
    errors = np.abs(last - first) / np.sqrt(2 * mean * (1 - mean) / size)
    is_large = np.abs(np.log(last / (1 - last) * (1 - first) / first)) >= np.log(LEAST_ODDS_RATIO)
    number = 1 if n_classes == 2 else int((errors * is_large).argmax())
    if errors[number] < LEAST_ERRORS or not is_large[number]:
        return None
    start, end = (np.mean(part == number) for part in (y[:size], y[-size:]))
    return f"the share of '{data.classes[number]}' drifts from {start:.1%} to {end:.1%}"
