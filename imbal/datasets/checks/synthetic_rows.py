"""Which classes of a table were over-sampled by SMOTE or its kin, and which of their rows are synthetic.

benchmarks/oversampling.py measures what these limits find, and that they find nothing in the named data sets.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from imbal.datasets.checks.interpolation import Lines
from imbal.features.equal_rows import row_identities

MOST_COLUMNS = 30
ROWS_TO_CHOOSE_COLUMNS = 5000
FEWEST_VALUES = 8  # of a column. With fewer, a line through it says little
MOST_RESIDUAL = 0.01  # of a column that is computed from others, as a share of its spread

# A class is over-sampled if many of its rows have a fairly low E-value, or some have a very low one.
LOW = 0.1
SHARE_OF_LOW = 0.2
VERY_LOW = 1e-5
SHARE_OF_VERY_LOW = 0.05
FEWEST_ROWS = 5  # that lie between others
TIMES_ANOTHER_CLASS = 3  # since the rows of a smooth series lie between others in every class
ROWS_PER_LEVEL = 20  # on average, for a class to have shown nearly all the values that a column takes

FIRST_PROBES = 32  # of each class. Only if one of them lies between others are more tried
PROBES = 200
ROWS_PER_PROBE = 50_000  # among which the ends of its line are sought

LEAST_GAIN_OF_A_PASS = 0.02
TURNS = 8  # in which a pass takes rows away, so that two rows do not both go for lying beside each other
MOST_MISFITS = 0.3  # of the lines, for a column to count
PARENTS = 5  # SMOTE's neighbours
NEAR_COPY = 0.5  # of the distance to the third-nearest row


class _Pass(NamedTuple):
    most_rows: int  # that are held against each other
    directions: int
    takes_rows_near_an_end: bool  # which comes last, as it may take the end in their place


PASSES = (_Pass(2000, 4, False), _Pass(10_000, 12, False), _Pass(10_000, 12, True))


class Removal(NamedTuple):
    is_synthetic: np.ndarray
    overlooked: float  # an estimate of the synthetic rows that stay, as a share of what stays of their class


class _Class(NamedTuple):
    rows: np.ndarray
    places: np.ndarray  # of each row among the different ones
    lines: Lines
    levels: list[np.ndarray | None]  # of each column that has few values, each many times


class SyntheticRows:
    """Searches a table's columns of numbers."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        self._X, self._steps = _measurements(X)
        self._y = y
        self._classes: dict[int, _Class] = {}
        for label in np.unique(y).tolist() if self._X.shape[1] > 1 else ():
            rows = np.flatnonzero(y == label)
            of_class = self._X[rows]
            identities = row_identities(of_class)
            _, firsts, places = np.unique(identities, return_index=True, return_inverse=True)
            if len(firsts) >= 2 * FEWEST_ROWS:
                levels = [_levels(column) for column in of_class.T]
                self._classes[label] = _Class(rows, places, Lines(of_class[firsts], self._steps), levels)

    def oversampled_classes(self) -> dict[int, float]:
        """Give each such class, with the share of its rows that were seen to lie between two others."""
        probed = {label: _probed(own.lines) for label, own in self._classes.items()}
        found = {}
        for label, e_values in probed.items():
            if (between_levels := self._between_levels(label)).any():
                found[label] = float(max(between_levels.mean(), np.mean(e_values < LOW)))
                continue
            for limit, least_share in ((LOW, SHARE_OF_LOW), (VERY_LOW, SHARE_OF_VERY_LOW)):
                of_others = min((np.mean(probed[other] < limit) for other in probed if other != label), default=0)
                needed = max(least_share, TIMES_ANOTHER_CLASS * float(of_others), FEWEST_ROWS / len(e_values))
                if np.mean(e_values < limit) >= needed:
                    found[label] = float(np.mean(e_values < LOW))
        return found

    def _between_levels(self, label: int) -> np.ndarray:
        """Mark the different rows that have a value such as 0.37, in a column where another class has only 0 and 1.

        That shows a line which has too few columns to be told from chance. Nothing is marked unless many rows are.
        """
        X = self._classes[label].lines.X
        is_between = np.zeros(len(X), bool)
        for place, values in enumerate(X.T):
            of_others = [own.levels[place] for other, own in self._classes.items() if other != label]
            levels = min((each for each in of_others if each is not None), key=len, default=None)
            if levels is not None:
                is_off = (values > levels[0]) & (values < levels[-1]) & ~np.isin(values, levels)
                if len(np.unique(values[is_off])) > max(TIMES_ANOTHER_CLASS * len(levels), 4 * FEWEST_ROWS):
                    is_between |= is_off
        return is_between & (is_between.mean() >= SHARE_OF_LOW)

    def removal(self, label: int) -> Removal:
        """Mark the synthetic rows of an over-sampled class. A few real ones go with them, which inflates no score."""
        rows, places, lines, _ = self._classes[label]
        # A column that was added later, or holds a category's codes, would hide many lines.
        follows = lines.misfit_shares(*_probes(lines), LOW) < MOST_MISFITS
        lines = Lines(lines.X[:, follows], self._steps[follows])
        others = self._X[self._y != label][:, follows]
        kept = np.flatnonzero(~self._between_levels(label))
        searched = len(kept)
        for each in PASSES:
            kept = _without_inner_rows(lines, kept, each)
        found = max(_share_found(lines, kept), 1 / PROBES)
        overlooked = (searched - len(kept)) * (1 - found) / found / max(1, len(kept))
        kept = kept[~_lead_to(others, lines.X[kept], lines.steps)]
        kept = _without_near_copies(lines, kept)
        is_synthetic = np.zeros(len(self._y), bool)
        is_synthetic[rows] = ~np.isin(places, kept)
        if searched < len(lines.X):  # among few levels, a line between equal rows gives copies, which look real
            overlooked = max(overlooked, 1 - len(kept) / max(1, int(np.sum(~is_synthetic[rows]))))
        return Removal(is_synthetic, min(overlooked, 1))


def rows_to_search(columns: Sequence[np.ndarray], y: np.ndarray) -> np.ndarray:
    """Halve each large class at one column's median after another. A random sample would break most of its lines."""
    finest_first = sorted(columns, key=lambda column: -len(np.unique(column[:: 1 + len(y) // ROWS_TO_CHOOSE_COLUMNS])))
    parts = []
    for label in np.flatnonzero(np.bincount(y)):
        rows = np.flatnonzero(y == label)
        for column in cycle(finest_first):
            if len(rows) <= ROWS_PER_PROBE:
                break
            half = len(rows) // 2
            rows = rows[np.argpartition(column[rows], half)[:half]]
        parts.append(rows)
    return np.sort(np.concatenate(parts))


def _measurements(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Choose the columns that can show a line, fill their gaps, and find the step to which each is rounded."""
    sample = X[np.random.default_rng(0).permutation(len(X))[:ROWS_TO_CHOOSE_COLUMNS]]
    gaps = np.diff(np.sort(sample.T, axis=1), axis=1)
    value_counts = (gaps > 0).sum(axis=1) + 1
    steps = gaps.min(axis=1, where=gaps > 0, initial=np.inf)
    chosen = np.argsort(-value_counts, kind="stable")[: min(MOST_COLUMNS, len(sample) // 4)]
    chosen = chosen[value_counts[chosen] >= FEWEST_VALUES][::-1]  # a count comes before the ratios that are made of it
    if len(chosen) < 2:
        return X[:, :0], steps[:0]
    medians = np.nanmedian(sample[:, chosen], axis=0)
    is_free = ~_are_computed(np.where(np.isnan(sample[:, chosen]), medians, sample[:, chosen]))
    X = X[:, chosen[is_free]]
    return np.where(np.isnan(X), medians[is_free], X), steps[chosen[is_free]]


def _levels(values: np.ndarray) -> np.ndarray | None:
    """The column's values, if it has shown nearly all that it can take. An amount that is mostly 0 has not."""
    levels, counts = np.unique(values, return_counts=True)
    unseen_share = (counts == 1).sum() / max(1, len(values) - counts.max())  # Good and Turing's, beside the mode
    return levels if len(levels) * ROWS_PER_LEVEL <= len(values) and unseen_share * ROWS_PER_LEVEL <= 1 else None


def _are_computed(X: np.ndarray) -> np.ndarray:
    """Mark the sums, products and ratios of earlier columns. They would agree with any line that those agree with."""
    is_positive = (X > 0).mean(axis=0) > 0.9
    are_computed = _are_linear_in_earlier(X)
    factors = X[:, is_positive]
    factors = factors[(factors > 0).all(axis=1)]
    if len(factors) >= 4 * factors.shape[1] > 0:
        are_computed[is_positive] |= _are_linear_in_earlier(np.log(factors))
    return are_computed


def _are_linear_in_earlier(X: np.ndarray) -> np.ndarray:
    centred = X - X.mean(axis=0)
    directions, factors = np.linalg.qr(centred)
    residuals = np.abs(directions * np.diag(factors)).mean(axis=0)
    return residuals <= MOST_RESIDUAL * np.abs(centred).mean(axis=0)


def _probes(lines: Lines) -> tuple[np.ndarray, np.ndarray]:
    """Give rows that are near each other, and the places among them of some to test."""
    rng = np.random.default_rng(0)
    among = next(_regions(lines.scaled, np.arange(len(lines.X)), ROWS_PER_PROBE, rng))
    return among, rng.permutation(len(among))[:PROBES]


def _probed(lines: Lines) -> np.ndarray:
    """Give the E-values of some rows."""
    among, probes = _probes(lines)
    first = lines.e_values(among, probes[:FIRST_PROBES], directions=4).well_inside
    if first.min() >= LOW:
        return first
    return np.append(first, lines.e_values(among, probes[FIRST_PROBES:], directions=4).well_inside)


def _without_inner_rows(lines: Lines, kept: np.ndarray, how: _Pass) -> np.ndarray:
    """Take away the rows that lie between others, in passes.

    Real rows stay, so every line keeps its ends, and each pass has fewer rows to look through.
    """
    rng = np.random.default_rng(0)
    while True:
        parts = []
        for rows in _regions(lines.scaled, kept, how.most_rows, rng):
            for turn in np.array_split(rng.permutation(rows), TURNS):
                tested = np.flatnonzero(np.isin(rows, turn))
                found = lines.e_values(rows, tested, how.directions)
                e_values = found.inside if how.takes_rows_near_an_end else found.well_inside
                rows = np.delete(rows, tested[e_values < LOW])
            parts.append(rows)
        before = len(kept)
        kept = np.concatenate(parts)
        if len(kept) >= (1 - LEAST_GAIN_OF_A_PASS) * before:
            return kept


def _lead_to(others: np.ndarray, own: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Mark the own rows on a line to a row of another class, if there are many, as Borderline-SMOTE2 makes them."""
    lines = Lines(np.vstack([own, others]), steps)
    among = np.arange(len(lines.X))
    probes = np.random.default_rng(0).permutation(len(own))[:PROBES]
    if np.mean(lines.e_values(among, probes, directions=2).well_inside < LOW) < SHARE_OF_LOW:
        return np.zeros(len(own), bool)
    return lines.e_values(among, np.arange(len(own)), directions=4).well_inside < LOW


def _without_near_copies(lines: Lines, kept: np.ndarray) -> np.ndarray:
    """Keep one of each set of near-copies. A row that is very near its parent shows no direction, but leaks most."""
    if len(kept) < 2 * FEWEST_ROWS:
        return kept
    distances, nearest = lines.nearest(kept, np.arange(len(kept)), 3)
    is_kept = np.ones(len(kept), bool)
    for place in np.flatnonzero(distances[:, 0] < NEAR_COPY * distances[:, -1])[::-1]:
        is_kept[place] = not is_kept[nearest[place, 0]]
    return kept[is_kept]


def _share_found(lines: Lines, kept: np.ndarray) -> float:
    """Make synthetic rows of the kept ones, rounded alike, and give the share of them that the search finds."""
    if len(kept) <= PARENTS:
        return 0
    rng = np.random.default_rng(0)
    X = lines.X[kept]
    starts = rng.integers(len(kept), size=PROBES)
    ends = lines.nearest(kept, starts, PARENTS)[1][np.arange(PROBES), rng.integers(PARENTS, size=PROBES)]
    made = X[starts] + np.round(rng.random((PROBES, 1)) * (X[ends] - X[starts]) / lines.steps) * lines.steps
    made = made[(made != X[starts]).any(axis=1) & (made != X[ends]).any(axis=1)]
    together = Lines(np.vstack([made, X]), lines.steps)
    e_values = together.e_values(np.arange(len(together.X)), np.arange(len(made)), directions=12).inside
    return float(np.sum(e_values < LOW) / max(1, len(made)))


def _regions(X: np.ndarray, rows: np.ndarray, most_rows: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Halve the rows in random directions until the parts are small enough. Near rows mostly stay together."""
    if len(rows) <= most_rows:
        yield rows
        return
    first, second = X[rng.choice(rows, 2, replace=False)]
    for half in np.array_split(rows[np.argsort(X[rows] @ (second - first))], 2):
        yield from _regions(X, half, most_rows, rng)
