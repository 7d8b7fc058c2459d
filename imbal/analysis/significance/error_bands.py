"""The error bands of line plots: the 95% interval of each mean, by the test that fits the splits."""

import math

import numpy as np
import pandas as pd

from imbal.analysis.significance.differences import level
from imbal.analysis.summaries.grid import Grid, Point
from imbal.analysis.summaries.measures import NoTest
from imbal.results.measures import MEASURES

NO_BAND = (math.nan, math.nan)


def bands(grid: Grid) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give the lower and the upper ends for `grid.means()`. They are NaN where the splits allow no interval."""
    rows = grid.points(grid.arrangement.rows)
    columns = grid.points(grid.arrangement.columns)
    ends = np.array([[_interval(grid, {**row, **column}) for column in columns] for row in rows])
    return grid.framed(ends[:, :, 0]), grid.framed(ends[:, :, 1])


def _interval(grid: Grid, point: Point) -> tuple[float, float]:
    reading = grid.at(point)
    if reading is None or math.isnan(reading.mean):
        return NO_BAND
    contest = grid.contest(point)
    datasets = grid.datasets_at(point)
    try:
        estimates = [level(contest, datasets, method) for method in grid.methods_at(point)]
    except NoTest:
        return NO_BAND
    # The mean of several methods' ends holds however their errors go together.
    ends = np.mean([(estimate.low, estimate.high) for estimate in estimates], axis=0)
    if contest.metric in MEASURES:
        ends = ends.clip(*contest.measure.bounds)
    return float(ends[0]), float(ends[1])
