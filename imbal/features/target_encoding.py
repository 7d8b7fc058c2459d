"""Target encoding: each level as the shift of each class's log-odds among its rows, and as its size."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from imbal.features.category_levels import Levels
from imbal.features.cross_fitting import LEAST_Z, TrainingLabels, heterogeneity_z, residuals_of
from imbal.features.derived import Columns, Derived, FittedFeatures

LEAST_SMOOTHING = 3  # rows of the usual share that are added to each level
MOST_SMOOTHING = 300
FEWEST_LEVELS_COUNTED = 32  # the sizes of fewer levels only name them again


@dataclass(frozen=True)
class TargetEncoder(Derived):
    levels: Levels
    table: np.ndarray  # levels × features
    is_target_encoding = True

    @property
    def sources(self) -> list[int]:
        return [self.levels.column]

    @property
    def width(self) -> int:
        return self.table.shape[1]

    def features(self, columns: Columns) -> np.ndarray:
        return self.table[self.levels.of(columns)]


def fit_target_encoder(
    levels: Levels, of_rows: np.ndarray, labels: TrainingLabels, targets: np.ndarray | None = None, keep: bool = False
) -> FittedFeatures | None:
    """Learn those of the column's features that predict the classes, or other `targets`. There may be none.

    With `keep`, the shares are kept in any case, because they are the column's only features.
    """
    features = np.zeros((len(labels), labels.targets.shape[1] + 1))
    for is_train, rows in labels.splits():
        features[rows] = _table(of_rows, levels.size, labels, np.flatnonzero(is_train))[of_rows[rows]]

    targets = labels.targets if targets is None else targets
    shares_predict = keep | (labels.z_scores(features[:, :-1], targets) > LEAST_Z)
    keeps_size = levels.size > FEWEST_LEVELS_COUNTED
    if keeps_size and not shares_predict.any():
        residuals = residuals_of(targets, labels.row_weights)
        keeps_size = heterogeneity_z(features[:, -1].astype(int), residuals) > 2 * LEAST_Z
    is_kept = np.append(shares_predict, keeps_size)
    if not is_kept.any():
        return None
    table = _table(of_rows, levels.size, labels, np.arange(len(labels)))
    return FittedFeatures(TargetEncoder(levels, table[:, is_kept]), features[:, is_kept].astype(np.float32))


def _table(of_rows: np.ndarray, size: int, labels: TrainingLabels, rows: np.ndarray) -> np.ndarray:
    """Give for each level, from these rows alone: its shift of each class's log-odds, and the logarithm of its size.

    A level that is rare among them counts as unknown, just as it will for a new row.
    """
    table = np.zeros((size, labels.targets.shape[1] + 1))
    if not len(rows):
        return table
    in_train = of_rows[rows]
    stands_for = np.arange(size)
    if labels.support is not None:
        stands_for[~labels.are_common(in_train, size, rows)] = size - 1
    sizes = np.bincount(stands_for, np.bincount(in_train, labels.weights_of(rows), size), size)
    for number, target in enumerate(labels.targets.T):
        of_class = rows[target[rows]]
        hits = np.bincount(stands_for, np.bincount(of_rows[of_class], labels.weights_of(of_class), size), size)
        table[:, number] = _log_odds_shifts(hits, sizes)
    table[:-1, -1] = np.log1p(sizes[:-1] * labels.total_weight / sizes.sum())
    return table[stands_for]


def _log_odds_shifts(hits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Give each level's log-odds less the usual ones. The less the levels differ, the more a share is smoothed.

    How much they differ is estimated by the method of moments.
    """
    rows = sizes.sum()
    usual = hits.sum() / rows
    if usual in (0, 1):
        return np.zeros(len(sizes))
    within = usual * (1 - usual)
    spread = ((hits - usual * sizes) ** 2 / np.maximum(sizes, 1)).sum()
    between = (spread - (np.count_nonzero(sizes) - 1) * within) / max(rows - sizes @ sizes / rows, 1)
    smoothing = max(LEAST_SMOOTHING, within / max(between, within / MOST_SMOOTHING))
    return logit((hits + smoothing * usual) / (sizes + smoothing)) - logit(usual)
