"""Features that are learned from labels, without a row's own label ever reaching its features.

A training row's features are fitted on the other units, and under `time` on the earlier ones. A new row's features
are fitted on all training rows.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import logit

from imbal.arrays.matrices import some_of
from imbal.arrays.row_weights import relative_to_class
from imbal.features.rare import is_rare

PARTS = 10
LEAST_Z = 3.0  # standard errors, by which a feature must go with a class to be kept
MOST_CLASSES_SCORED = 10  # the rarest
MOST_ROWS_REGRESSED = 100_000
PASSES = 10  # of a regression over its rows. More hardly change its scores


@dataclass(frozen=True, eq=False)
class TrainingLabels:
    """The training rows' classes, and what says which rows may learn from which."""

    y: np.ndarray
    units: np.ndarray | None = None
    times: np.ndarray | None = None
    delay: float = 0  # how long after its time a row's label is known
    seed: int = 0
    support: np.ndarray | None = None  # of each row, if rare values must be left out
    row_weights: np.ndarray | None = None  # how many rows each counts as

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def targets(self) -> np.ndarray:
        """Rows × the classes that get a score: whether the row is of the class. Of two classes, one is enough."""
        counts = np.bincount(self.y)
        present = np.flatnonzero(counts)
        rarest = present[np.argsort(counts[present], kind="stable")[:MOST_CLASSES_SCORED]]
        return self.y[:, None] == (present[1:] if len(present) <= 2 else np.sort(rarest))

    @cached_property
    def total_weight(self) -> float:
        return len(self) if self.row_weights is None else self.row_weights.sum()

    def weights_of(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.row_weights is None else self.row_weights[rows]

    def relative_weights_of(self, rows: np.ndarray) -> np.ndarray | None:
        """Give weights of mean 1 in each class, for a regression: few passes do not converge on large ones."""
        return None if self.row_weights is None else relative_to_class(self.row_weights[rows], self.y[rows])

    def are_common(self, values: np.ndarray, size: int, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Say for each number below `size` whether a model may hold it. `values` are those of the `rows`."""
        if self.support is None:
            return np.bincount(values, minlength=size) > 0
        return ~is_rare(np.bincount(values, self.support[rows], size))

    def sample(self, most: int) -> np.ndarray:
        return some_of(len(self), most, self.seed)

    def splits(self, coarse: bool = False) -> list[tuple[np.ndarray, np.ndarray]]:
        """Give each inner split as a mask of its training rows, and the numbers of its test rows.

        Every row is tested once. `coarse` halves the number of random parts, for what is costly to learn.
        """
        if self.times is not None and self.times.min() < self.times.max():
            return self._splits_in_time
        parts = self._parts // 2 if coarse else self._parts
        return [(parts != part, np.flatnonzero(parts == part)) for part in np.flatnonzero(np.bincount(parts))]

    @cached_property
    def _parts(self) -> np.ndarray:
        from imbal.arrays.splitting import deal_units

        units = np.arange(len(self)) if self.units is None else self.units
        rng = np.random.default_rng(self.seed)
        return deal_units(self.y, units, [1 / PARTS] * PARTS, rng).astype(np.int8)

    @cached_property
    def _splits_in_time(self) -> list[tuple[np.ndarray, np.ndarray]]:
        assert self.times is not None
        starts = np.unique(np.quantile(self.times, np.arange(PARTS) / PARTS, method="lower"))
        bin_of_row = starts.searchsorted(self.times, "right") - 1
        splits: list[tuple[np.ndarray, np.ndarray]] = []
        for bin_number, start in enumerate(starts):
            is_earlier = self.times + self.delay < start
            splits += self._without_own_units(is_earlier, np.flatnonzero(bin_of_row == bin_number))
        return splits

    def _without_own_units(self, is_train: np.ndarray, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """If the rows' units have earlier rows too, each half of the units learns from the other half."""
        if self.units is None or not np.isin(self.units[rows], self.units[is_train]).any():
            yield is_train, rows
            return
        for half in (0, 1):
            test_rows = rows[self._parts[rows] % 2 == half]
            yield is_train & ~np.isin(self.units, self.units[test_rows]), test_rows

    def z_scores(self, features: np.ndarray, targets: np.ndarray | None = None) -> np.ndarray:
        """Give the z-score of each feature's covariance with its target. A unit counts as one observation."""
        targets = self.targets if targets is None else targets
        weights = self.row_weights
        deviations = features - np.average(features, axis=0, weights=weights)
        products = deviations * residuals_of(targets, weights)
        # Among few rows of a class, their own spread says little, so that of unrelated columns is the least.
        variances = self.total_weight * _variances(features, weights) * _variances(targets, weights)
        if self.units is not None or weights is not None:  # a heavy row is still one observation
            of_units = np.column_stack([np.bincount(self._unit_numbers, column) for column in products.T])
            variances = np.maximum(variances, len(of_units) * of_units.var(axis=0))
        return products.sum(axis=0) / np.sqrt(np.maximum(variances, 1e-12))

    @cached_property
    def _unit_numbers(self) -> np.ndarray:
        return np.arange(len(self)) if self.units is None else np.unique(self.units, return_inverse=True)[1]


def residuals_of(targets: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Give rows × classes that sum to 0: each value less its column's mean, times its row's weight."""
    centred = targets - np.average(targets, axis=0, weights=weights)
    return centred if weights is None else centred * weights[:, None]


def _variances(columns: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    deviations = columns - np.average(columns, axis=0, weights=weights)
    return np.average(deviations**2, axis=0, weights=weights)


def heterogeneity_z(levels: np.ndarray, residuals: np.ndarray) -> float:
    """Give the z-score of the covariance between the residuals of two rows of one level.

    `residuals` is rows × classes, with means of 0. The highest z-score counts.
    """
    weights = 1 / (np.bincount(levels) + 20.0)  # so that neither large nor tiny levels decide alone
    found = 0.0
    for column in residuals.T:
        squared = column * column
        squares = np.bincount(levels, squared)
        agreement = weights @ (np.bincount(levels, column) ** 2 - squares)
        variance = 2 * weights**2 @ (squares**2 - np.bincount(levels, squared * squared))
        found = max(found, agreement / np.sqrt(max(variance, 1e-12)))
    return float(found)


@dataclass(frozen=True)
class Regression:
    """A logistic regression's log-odds of each class, less those of the class's share."""

    weights: np.ndarray  # terms × classes
    intercepts: np.ndarray

    @classmethod
    def fitted(
        cls, terms: sparse.csr_matrix, targets: np.ndarray, C: float, row_weights: np.ndarray | None
    ) -> "Regression":
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        weights = np.zeros((terms.shape[1], targets.shape[1]))
        intercepts = np.zeros(targets.shape[1])
        for number, is_of_class in enumerate(targets.T):
            if is_of_class.any() and not is_of_class.all():
                model = LogisticRegression(C=C, solver="liblinear", dual=True, tol=0.1, max_iter=PASSES, random_state=0)
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    model.fit(terms, is_of_class, row_weights)
                weights[:, number] = model.coef_[0]
                intercepts[number] = model.intercept_[0] - logit(np.average(is_of_class, weights=row_weights))
        return cls(weights, intercepts)

    def scores(self, terms: sparse.csr_matrix) -> np.ndarray:
        return terms @ self.weights + self.intercepts


def cross_fitted_regression(
    terms_of: Callable[[np.ndarray], sparse.csr_matrix], labels: TrainingLabels, C: float, keep: bool = False
) -> tuple[Regression, np.ndarray] | None:
    """Fit a regression for new rows, and cross-fit the training rows' scores. Classes that it cannot predict go.

    `terms_of` gives the terms of some rows. Of a large table, a sample is fitted. With `keep`, every class is kept.
    """
    sample = labels.sample(MOST_ROWS_REGRESSED)
    terms = terms_of(sample)
    targets = labels.targets[sample]
    scores = np.zeros(labels.targets.shape, np.float32)
    for is_train, rows in labels.splits(coarse=True):
        in_train = is_train[sample]
        regression = Regression.fitted(
            terms[in_train], targets[in_train], C, labels.relative_weights_of(sample[in_train])
        )
        for block in np.array_split(rows, 1 + len(rows) // MOST_ROWS_REGRESSED):
            scores[block] = regression.scores(terms[block] if len(sample) == len(labels) else terms_of(block))
    is_predictive = keep | (labels.z_scores(scores) > LEAST_Z)
    if not is_predictive.any():
        return None
    regression = Regression.fitted(terms, targets[:, is_predictive], C, labels.relative_weights_of(sample))
    return regression, scores[:, is_predictive]
