"""Gains: what each tenth of the rows holds, from the highest scores down."""

from typing import NamedTuple

import numpy as np

from imbal.metrics import curve


class GainsRow(NamedTuple):
    """Rows of neighbouring scores. The last three fields are of this band and all above it."""

    lowest_score: float
    mean_score: float
    rows: float
    positives: float
    rate: float  # the share of its rows that are positive
    lift: float  # that rate, over the rate of all rows
    flagged: float  # a share of all rows
    recall: float
    precision: float


def gains(truth: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None, bands: int = 10) -> list[GainsRow]:
    """Cut the rows into bands of equal weight. `truth` is 1 for a positive row, and `scores` are for that class.

    Rows that tie at a cut are shared out in proportion, so their order does not matter, and a count may be a fraction.
    Without positive rows, `lift` and `recall` are NaN.
    """
    levels, tp, fp = curve(truth, scores, weights)
    rows_so_far = np.append(0, tp + fp)
    shares = np.arange(bands + 1) / bands
    cuts = shares * rows_so_far[-1]
    caught = np.interp(cuts, rows_so_far, np.append(0, tp))
    expected = np.interp(cuts, rows_so_far, np.append(0, np.cumsum(levels * np.diff(rows_so_far))))
    lowest = levels[np.searchsorted(rows_so_far[1:], cuts[1:] * (1 - 1e-12))]

    rows = np.diff(cuts)
    positives = np.diff(caught)
    all_positives = caught[-1] or np.nan
    columns = {
        "lowest_score": lowest,
        "mean_score": np.diff(expected) / rows,
        "rows": rows,
        "positives": positives,
        "rate": positives / rows,
        "lift": bands * positives / all_positives,
        "flagged": shares[1:],
        "recall": caught[1:] / all_positives,
        "precision": caught[1:] / cuts[1:],
    }
    return [GainsRow(**{name: float(column[band]) for name, column in columns.items()}) for band in range(bands)]
