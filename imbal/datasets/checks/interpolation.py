"""Rows that lie on the line between two other rows, as those of SMOTE (Chawla et al., 2002) and its kin do.

A row is held against pairs of rows that stand on opposite sides of it. If it lies between a pair, to within the
columns' rounding, its E-value estimates how many pairs as near would have fitted as well by chance.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from imbal.arrays.matrices import batches

RELATIVE_PRECISION = 1e-5  # of a number that was written with six digits, or kept in single precision
COLUMNS_PER_MISFIT = 5  # one in so many may be off the line, as a category's code or a column added later is
PRICE_OF_A_MISFIT = 100.0  # the factor by which each such column raises the E-value
NEIGHBOURS = 40  # of a row, among which both ends of its line are sought
STEPS_PER_SPREAD = 4  # at least, so that the rounding of a coarse column does not bend the lines
PAIRS_AT_ONCE = 2**19


class EValues(NamedTuple):
    """Each row's least E-value, which is infinite if it lies between no pair."""

    well_inside: np.ndarray  # by its distance from the nearer end, so that a near-copy of a row is no evidence
    inside: np.ndarray  # by the length of the whole line


class _Triples(NamedTuple):
    """Rows that lie between a pair. A row is there once for each such pair."""

    places: np.ndarray  # among the rows that were tested
    e_values: EValues
    misfits: np.ndarray  # triples × columns


class Lines:
    """The lines between the different rows of one class. `steps` are those to which the columns are rounded."""

    def __init__(self, X: np.ndarray, steps: np.ndarray) -> None:
        self.X = X
        self.steps = steps
        self._sorted_columns = np.sort(X.T, axis=1)
        centred = X - self._sorted_columns[:, len(X) // 2]
        spreads = np.maximum(np.abs(centred).mean(axis=0), STEPS_PER_SPREAD * steps)
        self.scaled = centred / spreads
        # A row is near its parents by the sampler's own distance, which may have been of unscaled columns.
        self.unscaled = centred / spreads.max() if spreads.max() > 3 * spreads.min() else None

    def e_values(self, among: np.ndarray, tested: np.ndarray, directions: int) -> EValues:
        """Test the rows `among[tested]` against the pairs of their neighbours in `among`.

        The lines from so many `directions` of their very nearest are followed to any row, however far.
        """
        found = EValues(np.full(len(tested), np.inf), np.full(len(tested), np.inf))
        for triples in self._triples(among, tested, directions):
            for least, e_values in zip(found, triples.e_values, strict=True):
                np.minimum.at(least, triples.places, e_values)
        return found

    def misfit_shares(self, among: np.ndarray, tested: np.ndarray, limit: float) -> np.ndarray:
        """Give for each column the share of the lines with an E-value below the limit that it does not follow."""
        found = [each.misfits[each.e_values.well_inside < limit] for each in self._triples(among, tested, directions=4)]
        misfits = np.vstack(found)
        return misfits.sum(axis=0) / max(1, len(misfits))

    def _triples(self, among: np.ndarray, tested: np.ndarray, directions: int) -> Iterator[_Triples]:
        if len(among) < 3:
            return
        X = self.X[among]
        scaled = _Points(self.scaled[among])
        unscaled = None if self.unscaled is None else _Points(self.unscaled[among])
        for batch in batches(len(tested), PAIRS_AT_ONCE // (len(among) * directions)):
            rows = tested[batch]
            distances = scaled.distances_from(rows)
            views = [distances, unscaled.distances_from(rows)] if unscaled else [distances]
            nearest = [_nearest(view, NEIGHBOURS) for view in views]
            very_nearest = np.hstack([each[:, :directions] for each in nearest])
            ends = np.hstack([very_nearest, *nearest]).ravel()
            opposite = [scaled.opposite_neighbours(rows, each) for each in nearest]
            other_ends = np.hstack([scaled.opposite_rows(rows, very_nearest, distances), *opposite]).ravel()
            places = np.arange(len(rows)).repeat(len(ends) // len(rows))
            fitting, chances, misfits = self._chances(X[rows[places]], X[ends], X[other_ends])
            places = places[fitting]
            pairs = _ranks(distances, places, ends[fitting]) * _ranks(distances, places, other_ends[fitting])
            yield _Triples(batch.start + places, EValues(*(pairs * chance for chance in chances)), misfits)

    def nearest(self, among: np.ndarray, rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Give the distances and the places of the nearest others of `among[rows]`."""
        points = _Points(self.scaled[among])
        distances = []
        places = []
        for batch in batches(len(rows), PAIRS_AT_ONCE // len(among)):
            to_all = points.distances_from(rows[batch])
            places.append(_nearest(to_all, count))
            distances.append(np.take_along_axis(to_all, places[-1], axis=1))
        return np.vstack(distances), np.vstack(places)

    def _chances(
        self, rows: np.ndarray, ends: np.ndarray, other_ends: np.ndarray
    ) -> tuple[np.ndarray, EValues, np.ndarray]:
        """Mark the rows that lie between their ends. Give the chance that one pair fits so well, and the misfits."""
        lengths = other_ends - ends
        errors = 1.01 * self.steps + RELATIVE_PRECISION * np.maximum(np.abs(ends), np.abs(other_ends))
        # The column that is finest for this line says how far along it the row is. The others must then agree.
        precision = np.abs(lengths) / errors
        finest = (np.arange(len(rows)), precision.argmax(axis=1))
        with np.errstate(divide="ignore", invalid="ignore"):  # where both ends are one row
            along = ((rows - ends)[finest] / lengths[finest])[:, None]
            tolerances = errors + np.abs(lengths) / precision[finest][:, None]
            to_nearer_end = np.minimum(along, 1 - along) * np.abs(lengths)
            residuals = np.abs(ends + along * lengths - rows)
        fits = residuals <= tolerances
        widths = np.maximum(residuals, errors / 2)
        misfits = (~fits).sum(axis=1)
        is_between = (along[:, 0] > 0) & (along[:, 0] < 1) & (misfits <= rows.shape[1] // COLUMNS_PER_MISFIT)
        is_evidence = fits & ~_repeats_another(np.abs(lengths), finest[1])

        def chance(reach: np.ndarray) -> np.ndarray:
            by_column = self._chance_of_a_hit(rows[is_between], widths[is_between], reach[is_between])
            return by_column.prod(axis=1, where=is_evidence[is_between]) * PRICE_OF_A_MISFIT ** misfits[is_between]

        return is_between, EValues(chance(to_nearer_end), chance(np.abs(lengths) / 2)), ~fits[is_between]

    def _chance_of_a_hit(self, values: np.ndarray, tolerances: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """Give the chance that a value within `reach` is within the tolerance too. It is high for a common value."""
        reach = np.maximum(reach, tolerances)
        chances = tolerances / reach
        for place, column in enumerate(self._sorted_columns):
            widths = np.stack([tolerances[:, place], reach[:, place]])
            centres = values[:, place]
            near, within_reach = column.searchsorted(centres + widths, "right") - column.searchsorted(centres - widths)
            chances[:, place] = np.maximum(chances[:, place], (near - 1) / within_reach)
        return chances


class _Points:
    """Rows in a form that gives many distances and angles by one product of matrices."""

    def __init__(self, X: np.ndarray) -> None:
        self._X = X
        self._squares = np.einsum("ij,ij->i", X, X)
        self._with_ones = np.vstack([X.T, np.ones(len(X))])

    def distances_from(self, rows: np.ndarray) -> np.ndarray:
        """Give rows × all rows. A row is infinitely far from itself, so that it is never an end of its own line."""
        squares = np.column_stack([-2 * self._X[rows], self._squares[rows]]) @ self._with_ones + self._squares
        squares[np.arange(len(rows)), rows] = np.inf
        return np.sqrt(squares.clip(1e-12, out=squares), out=squares)

    def opposite_rows(self, rows: np.ndarray, neighbours: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """For each of a row's neighbours, find the one of all rows that is most nearly on its other side."""
        origins = self._X[rows][:, None]
        directions = self._X[neighbours] - origins
        offsets = -(directions * origins).sum(axis=2, keepdims=True)
        projections = np.concatenate([directions, offsets], axis=2).reshape(neighbours.size, -1) @ self._with_ones
        projections = projections.reshape(*neighbours.shape, -1)
        projections *= 1 / distances[:, None]
        return projections.argmin(axis=2)

    def opposite_neighbours(self, rows: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
        """The same among its other neighbours alone. Of all rows, a far one may be straighter by chance."""
        directions = self._X[neighbours] - self._X[rows][:, None]
        directions /= np.linalg.norm(directions, axis=2, keepdims=True).clip(1e-12)
        cosines = directions @ directions.transpose(0, 2, 1)
        return np.take_along_axis(neighbours, cosines.argmin(axis=2), axis=1)


def _repeats_another(lengths: np.ndarray, finest: np.ndarray) -> np.ndarray:
    """Mark each line's columns that are no further evidence: its finest, and all but one of those that move alike."""
    order = lengths.argsort(axis=1)
    is_repeat = np.zeros(lengths.shape, bool)
    np.put_along_axis(is_repeat, order[:, 1:], np.diff(np.take_along_axis(lengths, order, axis=1)) == 0, axis=1)
    return is_repeat | (lengths == np.take_along_axis(lengths, finest[:, None], axis=1))


def _nearest(distances: np.ndarray, count: int) -> np.ndarray:
    """Give each row's nearest rows, the nearest first."""
    count = min(count, distances.shape[1] - 1)
    nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
    return np.take_along_axis(nearest, np.take_along_axis(distances, nearest, axis=1).argsort(axis=1), axis=1)


def _ranks(distances: np.ndarray, places: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Give each end's rank by its distance from the row at its place, from 1."""
    ranks = np.zeros(len(places))
    for place in np.unique(places):
        is_own = places == place
        reached = distances[place, ends[is_own]]
        nearer = np.sort(distances[place, distances[place] <= reached.max()])
        ranks[is_own] = nearer.searchsorted(reached, "right")
    return ranks
