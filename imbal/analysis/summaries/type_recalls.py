"""Recall for each type of minority row. Many folds have no row of a type, so all folds are counted together."""

import math
from collections.abc import Sequence

import numpy as np

from imbal.datasets.difficulty.facts import MINORITY_TYPES
from imbal.results.measures import TYPE_RECALLS
from imbal.results.outcomes import TYPE_COUNTS
from imbal.results.record_file import damaged
from imbal.results.run import NotStored, Run


def found_and_tested(run: Run, metric: str) -> np.ndarray:
    """For each row of the run's scores, the test rows of the metric's type that were found, and all that it had."""
    if TYPE_COUNTS not in run.scores:
        raise NotStored(f"The folder of {run.name} is too old to have recall by type. Run its config again.")
    place = list(TYPE_RECALLS).index(metric)
    try:
        pairs = [text.split()[place].split("/") if text else (0, 0) for text in run.scores[TYPE_COUNTS].tolist()]
        return np.array(pairs, float).reshape(len(pairs), 2)
    except (IndexError, ValueError) as error:
        raise damaged(run.folder.path / "scores.csv", f"its {TYPE_COUNTS} cannot be read") from error


def pseudo_values(counts: np.ndarray) -> np.ndarray:
    """From splits × (found, tested), give what each split stands for in the recall of all. It is NaN if none has a row.

    These are the ratio's linearised values. Their mean is that recall, and a split without a row does not move it.
    """
    found, tested = counts.T
    if not tested.any():
        return np.full(len(counts), math.nan)
    recall = found.sum() / tested.sum()
    return recall + (found - recall * tested) / tested.mean()


def rows_of_type(run: Run, dataset: str, metric: str) -> float:
    """Count the rows of the metric's type that a repeat tests: about so many, where it tests only a part."""
    about = run.datasets[dataset]
    share = (about.minority_types or {}).get(MINORITY_TYPES[list(TYPE_RECALLS).index(metric)], 0)
    tested = min(1, about.test_rows * about.folds / about.rows)
    return round(share * about.difficulty.get("rows_typed", 0) * tested)


def with_a_value(run: Run, metric: str, datasets: Sequence[str]) -> list[str]:
    """Leave out the data sets in which no row of the metric's type was tested, unless that is all of them."""
    if metric not in TYPE_RECALLS:
        return list(datasets)
    has_rows = set(run.scores["dataset"][found_and_tested(run, metric)[:, 1] > 0])
    return [name for name in datasets if name in has_rows] or list(datasets)
