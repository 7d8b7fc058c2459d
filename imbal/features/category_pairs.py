"""One score of all of a row's levels together, and of the pairs of them that say more than their parts."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from imbal.features.category_levels import MOST_ROWS_SEARCHED, Levels
from imbal.features.cross_fitting import (
    MOST_ROWS_REGRESSED,
    Regression,
    TrainingLabels,
    cross_fitted_regression,
    heterogeneity_z,
    residuals_of,
)
from imbal.features.derived import Columns, Derived, FittedFeatures

MOST_COLUMNS = 24
MOST_PAIRS = 36
LEAST_Z = 4.0  # standard errors, of a column or of the strongest pair
LEAST_Z_OF_MORE_PAIRS = 1.0
MOST_CELLS_COUNTED = 2**16  # of a pair; if it has more, only those that occur are numbered
MIXER = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hash
C = 0.2


@dataclass(frozen=True)
class Pair:
    """Two columns' levels together. Their many combinations share fewer slots, so no list of them is kept."""

    first: int  # a place among the levels of `JointScore`
    second: int
    slots: int

    def slots_of(self, levels: list[Levels], of_rows: list[np.ndarray]) -> np.ndarray:
        cells = _cells(of_rows[self.first], of_rows[self.second], levels[self.second])
        if self.slots == levels[self.first].size * levels[self.second].size:
            return cells
        hashes = cells.view(np.uint64) * MIXER >> np.uint64(32)
        return (hashes * np.uint64(self.slots) >> np.uint64(32)).view(np.int64)


@dataclass(frozen=True)
class JointScore(Derived):
    levels: list[Levels]
    pairs: list[Pair]
    regression: Regression
    has_curve = False
    is_target_encoding = True

    @property
    def sources(self) -> list[int]:
        return sorted({levels.column for levels in self.levels})

    @property
    def width(self) -> int:
        return len(self.regression.intercepts)

    def features(self, columns: Columns) -> np.ndarray:
        of_rows = [levels.of(columns) for levels in self.levels]
        terms = _terms(self.levels, self.pairs, of_rows, range(len(self.levels)))
        return self.regression.intercepts + np.sum([self.regression.weights[term] for _, term in terms], 0)

    def features_on_chains(self, columns: Columns, references: Columns, orders: np.ndarray) -> Iterator[np.ndarray]:
        """At each step, only the terms of the changed column are looked up again."""
        weights = self.regression.weights
        of_rows = [levels.of(columns) for levels in self.levels]
        of_references = [levels.of(references) for levels in self.levels]
        own = {key: weights[term] for key, term in _terms(self.levels, self.pairs, of_rows, range(len(self.levels)))}
        own_scores = self.regression.intercepts + np.sum(list(own.values()), 0)
        for reference, order in enumerate(orders):
            places = order[np.isin(order, self.sources)][:-1]
            found = np.empty((len(places), *own_scores.shape))
            changed = list(of_rows)
            current = dict(own)
            scores = own_scores.copy()
            for step, place in enumerate(places):
                numbers = [number for number, levels in enumerate(self.levels) if levels.column == place]
                for number in numbers:
                    changed[number] = of_references[number][reference : reference + 1]
                for key, term in _terms(self.levels, self.pairs, changed, numbers):
                    looked_up = weights.take(term, axis=0)
                    scores += looked_up - current[key]
                    current[key] = looked_up
                found[step] = scores
            yield found


def joint_score(candidates: Sequence[tuple[Levels, np.ndarray]], labels: TrainingLabels) -> FittedFeatures | None:
    """Learn the score from these levels, each with its rows' numbers. It gives None unless a pair helps."""
    sample = labels.sample(MOST_ROWS_SEARCHED)
    targets = labels.targets[sample]
    weights = labels.relative_weights_of(sample)
    centred = residuals_of(targets, weights)
    alone = [heterogeneity_z(of_rows[sample], centred) for _, of_rows in candidates]
    strongest = sorted(range(len(alone)), key=lambda place: -alone[place])[:MOST_COLUMNS]
    predictive = [place for place in strongest if alone[place] > LEAST_Z]
    sampled = {place: (candidates[place][0], candidates[place][1][sample]) for place in sorted(strongest)}
    if len(sampled) < 2:
        return None
    chosen = _interacting_pairs(sampled, _residuals([sampled[place] for place in predictive], targets, weights))
    if not chosen:
        return None

    used = sorted({*predictive, *(place for pair in chosen for place in pair)})
    levels = [candidates[place][0] for place in used]
    of_rows = [candidates[place][1] for place in used]
    train_rows = labels.sample(MOST_ROWS_REGRESSED)
    in_train = [each[train_rows] for each in of_rows]
    pairs = [_pair(used.index(first), used.index(second), levels, in_train) for first, second in chosen]
    found = cross_fitted_regression(lambda rows: _matrix(levels, pairs, [each[rows] for each in of_rows]), labels, C)
    if found is None:
        return None
    regression, scores = found
    return FittedFeatures(JointScore(levels, pairs, regression), scores)


def _residuals(
    predictive: Sequence[tuple[Levels, np.ndarray]], targets: np.ndarray, weights: np.ndarray | None
) -> np.ndarray:
    """Give what is left of the targets after the columns' separate effects."""
    if not predictive:
        return residuals_of(targets, weights)
    terms = _matrix([levels for levels, _ in predictive], [], [of_rows for _, of_rows in predictive])
    shifts = Regression.fitted(terms, targets, C, weights).scores(terms)
    return residuals_of(targets - expit(shifts + logit(targets.mean(axis=0))), weights)


def _interacting_pairs(columns: dict[int, tuple[Levels, np.ndarray]], residuals: np.ndarray) -> list[tuple[int, int]]:
    z_scores = {}
    for first, second in combinations(columns, 2):
        cells = _cells(columns[first][1], columns[second][1], columns[second][0])
        if columns[first][0].size * columns[second][0].size > MOST_CELLS_COUNTED:
            cells = pd.factorize(cells)[0]
        z_scores[first, second] = heterogeneity_z(cells, residuals)
    strongest = sorted(z_scores, key=lambda pair: -z_scores[pair])[:MOST_PAIRS]
    if z_scores[strongest[0]] <= LEAST_Z:
        return []
    return [pair for pair in strongest if z_scores[pair] > LEAST_Z_OF_MORE_PAIRS]


def _pair(first: int, second: int, levels: list[Levels], of_rows: list[np.ndarray]) -> Pair:
    """There are as many slots as combinations occur, unless half of all possible ones do, which then have their own."""
    occurring = len(pd.unique(_cells(of_rows[first], of_rows[second], levels[second])))
    possible = levels[first].size * levels[second].size
    return Pair(first, second, possible if possible <= 2 * occurring else occurring)


def _cells(first: np.ndarray, second: np.ndarray, of_second: Levels) -> np.ndarray:
    return first.astype(np.int64) * of_second.size + second


def _terms(
    levels: list[Levels], pairs: list[Pair], of_rows: list[np.ndarray], among: Container[int]
) -> Iterator[tuple[int, np.ndarray]]:
    """For each of the levels `among` these, and each pair that has one, yield its first term and each row's own."""
    start = 0
    for number, each in enumerate(levels):
        if number in among:
            yield start, start + of_rows[number]
        start += each.size
    for pair in pairs:
        if pair.first in among or pair.second in among:
            yield start, start + pair.slots_of(levels, of_rows)
        start += pair.slots


def _matrix(levels: list[Levels], pairs: list[Pair], of_rows: list[np.ndarray]) -> sparse.csr_matrix:
    terms = np.column_stack([term for _, term in _terms(levels, pairs, of_rows, range(len(levels)))])
    width = sum(each.size for each in levels) + sum(pair.slots for pair in pairs)
    starts = np.arange(0, terms.size + 1, terms.shape[1])
    return sparse.csr_matrix((np.ones(terms.size), terms.ravel(), starts), (len(terms), width))
