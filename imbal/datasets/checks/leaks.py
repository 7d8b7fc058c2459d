"""Columns that may hold the label in another form."""

import numpy as np

from imbal.datasets.checks.columns import some_rows
from imbal.datasets.dataset import Column, Dataset
from imbal.errors import listing

MOST_ROWS = 100_000  # that are looked at
SUSPECT_AUC = 0.999
ROWS_PER_VALUE = 5  # below this, a column's values tell the class apart by chance
STRAY_SHARE = 0.001  # of a class's rows, which may have a column set while that counts as never
VALUES_OF_AN_AMOUNT = 15
FEWEST_SET, FEWEST_UNSET = 8, 20  # rows on the two sides; fewer can fall so by chance


class Leaks:
    def __init__(self, data: Dataset) -> None:
        self._rows = some_rows(data, MOST_ROWS)
        present, self._y = np.unique(data.y[self._rows], return_inverse=True)
        self._classes, self._counts = np.array(data.classes, object)[present], np.bincount(self._y)
        # Of more classes, an honest column often parts one from the rest.
        self._sides = [self._y == number for number in (range(len(present)) if len(present) > 2 else [1])]
        self._ordinary_row = int(np.argmax(self._y == self._counts.argmax()))

    def doubt(self, column: Column) -> str | None:
        """What is suspect about the column, as the rest of a sentence."""
        column = column.take(self._rows)
        if len(self._classes) > 1 and all(_gives_class_away(column.values, side) for side in self._sides):
            return "alone tells the classes apart, so it may leak the label"
        if (gaps := column.gaps).any() and (doubt := self._set_for_some_classes(~gaps)):
            return doubt
        return None if gaps[self._ordinary_row] else self._set_beyond_its_default(column.values)

    def _set_beyond_its_default(self, values: np.ndarray) -> str | None:
        """The default, such as 0 or "none", is what the largest class has.

        Of more classes, one often has an honest trait of its own, so there it takes an amount.
        """
        doubt = self._set_for_some_classes(values != values[self._ordinary_row])
        return doubt if doubt and (len(self._classes) == 2 or len(np.unique(values)) >= VALUES_OF_AN_AMOUNT) else None

    def _set_for_some_classes(self, is_set: np.ndarray) -> str | None:
        counts, times_set = self._counts, np.bincount(self._y, is_set)
        if times_set.min() > STRAY_SHARE * len(is_set):  # the quick answer for nearly every column
            return None
        mostly, never = times_set > counts / 2, times_set <= STRAY_SHARE * counts
        if not (mostly | never).all() or times_set[mostly].sum() < FEWEST_SET or counts[never].sum() < FEWEST_UNSET:
            return None
        share, how_many = (
            times_set[mostly].sum() / counts[mostly].sum(),
            "nearly no" if times_set[never].any() else "no",
        )
        names = listing(map(repr, self._classes[mostly]), most=3)
        return f"is set for {share:.0%} of the {names} rows and {how_many} others, so it may leak the label"


def _gives_class_away(values: np.ndarray, y: np.ndarray) -> bool:
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) * ROWS_PER_VALUE <= len(y):
        scores = (np.bincount(codes, y) / np.bincount(codes))[codes]
    elif values.dtype == float:
        gaps = np.isnan(values)  # they get the median's rank
        scores = np.where(gaps, np.median(codes[~gaps]), codes) if 0 < gaps.sum() < len(y) else codes.astype(float)
    else:
        return False
    auc = _auc(np.sort(scores[y]), np.sort(scores[~y]))
    return max(auc, 1 - auc) >= SUSPECT_AUC


def _auc(positives: np.ndarray, negatives: np.ndarray) -> float:
    """Of sorted scores, by counting pairs. Over thousands of columns, drawing each one's curve would take seconds."""
    below, up_to = negatives.searchsorted(positives).sum(), negatives.searchsorted(positives, "right").sum()
    return (below + up_to) / (2 * len(positives) * len(negatives))
