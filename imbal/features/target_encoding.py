"""A column of any number of levels as a few features: how each class's share differs in a level, and its size."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from imbal.features.category_levels import Levels
from imbal.features.cross_fitting import LEAST_EVIDENCE, TrainingLabels, differences_between_levels, residuals_of
from imbal.features.derived import Columns, Derived, Learned

LEAST_PULL = 3  # rows of the usual share that are added to each level
MOST_PULL = 300
FEWEST_LEVELS_COUNTED = 32  # the sizes of fewer levels only name them again


@dataclass(frozen=True)
class TargetEncoder(Derived):
    levels: Levels
    table: np.ndarray  # levels × features

    @property
    def sources(self) -> list[int]:
        return [self.levels.column]

    @property
    def width(self) -> int:
        return self.table.shape[1]

    def features(self, columns: Columns) -> np.ndarray:
        return self.table[self.levels.of(columns)]


def class_shares(
    levels: Levels, of_rows: np.ndarray, labels: TrainingLabels, targets: np.ndarray | None = None, keep: bool = False
) -> Learned | None:
    """Learn those of the column's features that tell of the classes, or of other `targets`. There may be none.

    With `keep`, the shares are kept whatever they tell, because they are the column's only features.
    """
    features = np.zeros((len(labels), labels.targets.shape[1] + 1))
    for teaches, rows in labels.splits():
        features[rows] = _table(of_rows, levels.size, labels, np.flatnonzero(teaches))[of_rows[rows]]

    shares_tell = keep | (labels.evidence(features[:, :-1], targets) > LEAST_EVIDENCE)
    size_tells = levels.size > FEWEST_LEVELS_COUNTED and _tells_in_any_way(features[:, -1], labels, targets)
    is_kept = np.append(shares_tell, size_tells or (levels.size > FEWEST_LEVELS_COUNTED and shares_tell.any()))
    if not is_kept.any():
        return None
    table = _table(of_rows, levels.size, labels, np.arange(len(labels)))
    return Learned(TargetEncoder(levels, table[:, is_kept]), features[:, is_kept].astype(np.float32))


def _table(of_rows: np.ndarray, size: int, labels: TrainingLabels, rows: np.ndarray) -> np.ndarray:
    """Give what these rows teach of each level: its shift of each class's log-odds, and the logarithm of its size.

    A level that is rare among them counts as unknown, just as it will for a new row.
    """
    table = np.zeros((size, labels.targets.shape[1] + 1))
    if not len(rows):
        return table
    taught = of_rows[rows]
    stands_for = np.arange(size)
    if labels.worth is not None:
        stands_for[~labels.are_common(taught, size, rows)] = size - 1
    sizes = np.bincount(stands_for, np.bincount(taught, labels.weights_of(rows), size), size)
    for number, target in enumerate(labels.targets.T):
        of_class = rows[target[rows]]
        hits = np.bincount(stands_for, np.bincount(of_rows[of_class], labels.weights_of(of_class), size), size)
        table[:, number] = _shifts(hits, sizes)
    table[:-1, -1] = np.log1p(sizes[:-1] * labels.total_weight / sizes.sum())
    return table[stands_for]


def _shifts(hits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Give each level's log-odds less the usual ones. The less the levels differ, the harder a share is pulled back.

    How much they differ is estimated by the method of moments.
    """
    rows = sizes.sum()
    usual = hits.sum() / rows
    if usual in (0, 1):
        return np.zeros(len(sizes))
    within = usual * (1 - usual)
    spread = ((hits - usual * sizes) ** 2 / np.maximum(sizes, 1)).sum()
    between = (spread - (np.count_nonzero(sizes) - 1) * within) / max(rows - sizes @ sizes / rows, 1)
    pull = max(LEAST_PULL, within / max(between, within / MOST_PULL))
    return logit((hits + pull * usual) / (sizes + pull)) - logit(usual)


def _tells_in_any_way(log_sizes: np.ndarray, labels: TrainingLabels, targets: np.ndarray | None) -> bool:
    targets = labels.targets if targets is None else targets
    residuals = residuals_of(targets, labels.row_weights)
    return differences_between_levels(log_sizes.astype(int), residuals) > 2 * LEAST_EVIDENCE
