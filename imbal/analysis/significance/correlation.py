"""How a method's scores or gains go with a fact about the data sets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from imbal.analysis.summaries.grid import Grid
from imbal.results.axes import DATASETS
from imbal.results.facts import fact_of

FEWEST_DATASETS = 3
MOST_PERMUTED = 8  # for more data sets, Student's t is close enough


class Correlation(NamedTuple):
    rho: float
    p: float  # two-sided
    datasets: int


def spearman(facts: pd.Series, values: pd.Series) -> Correlation | None:
    """Correlate the ranks of the data sets that have both. None if they are too few, or either side is constant."""
    from scipy import stats  # which takes long to import

    both = pd.concat([facts, values], axis=1).dropna()
    if len(both) < FEWEST_DATASETS or (both.nunique() < 2).any():
        return None
    rho, p = stats.spearmanr(*both.to_numpy().T)
    if len(both) <= MOST_PERMUTED:
        first, second = (both.rank() - (len(both) + 1) / 2).to_numpy().T
        p = stats.permutation_test(
            [first],
            lambda ranks, axis: np.abs(ranks @ second),
            permutation_type="pairings",
            vectorized=True,
            n_resamples=np.inf,
            alternative="greater",
        ).pvalue
    return Correlation(float(rho), float(p), len(both))


def facts_and_values(grid: Grid) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give data sets × the facts that the grid is set against, in rising order, and data sets × the grid's series."""
    against = list(grid.arrangement.against)
    rows = [[fact_of(grid.run.datasets[name], fact) for fact in against] for name in grid.datasets]
    facts = pd.DataFrame(rows, grid.datasets, against, float).sort_values(against, kind="stable")
    series = grid.series()
    values = [[grid.value({DATASETS: name, **point}) for point in series] for name in facts.index]
    return facts, pd.DataFrame(values, facts.index, grid.names(series), float)
