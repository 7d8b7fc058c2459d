"""Quick answers about a row's nearest neighbours, for the cleaners.

A cleaner only needs to know whether rows of another class are among a row's nearest. So the nearest rows of other
classes are found first, and the search stops as soon as enough of the row's own class lie nearer.

Distances are products in single precision. Wherever their rounding, or a tie, could change an answer, scikit-learn's
own search is asked, so the answers are those that it would give.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.neighbors import NearestNeighbors

VALUES_AT_ONCE = 2**18  # distances; so many stay in the cache
FEWEST_ROWS_AT_ONCE = 32
ROWS_PER_REGION = 5000
LANES = 32
POWER_ITERATIONS = 5
FIRST_BATCH = 256  # of fellows, which settles most rows. Each further batch is twice as large
LARGEST_BATCH = 2048
MOST_DOUBT = 0.005  # rounding as a share of a typical neighbour's distance. With more, precision is doubled


class Nearest(NamedTuple):
    """Rows × neighbours, nearest first."""

    rows: np.ndarray
    squares: np.ndarray  # of the distances


class Neighbourhoods:
    """A row's fellows are the other rows of its class, and its foes those of any other."""

    def __init__(self, X: np.ndarray, y: np.ndarray) -> None:
        self._X = X
        self._y = y
        centred = X - np.median(X[:: 1 + len(X) // 1000], axis=0)
        centred /= np.abs(centred).max() or 1
        self._lengths = np.einsum("ij,ij->i", centred, centred)
        is_single_enough = self._rounding(np.float32) * np.median(self._lengths) < _tolerable(centred)
        self._dtype: type = np.float32 if is_single_enough else np.float64
        # A query times a candidate is the square of their distance.
        ones = np.ones(len(X))
        self._queries = np.column_stack([centred, self._lengths, ones]).astype(self._dtype)
        self._candidates = np.column_stack([-2 * centred, ones, self._lengths]).astype(self._dtype)

    def exactly(self, rows: np.ndarray, k: int) -> np.ndarray:
        """The k nearest of each row, the row itself among them, as scikit-learn finds them."""
        if not len(rows):
            return np.empty((0, k), int)
        return self._search.kneighbors(self._X[rows], k, return_distance=False)

    def nearest(self, rows: np.ndarray, k: int) -> np.ndarray:
        """The same as `exactly`, and quicker."""
        found = self._nearest_among(rows, np.arange(len(self._y)), k + 1)
        is_unclear = (np.diff(found.squares) <= 2 * self._doubt(rows[:, None], found.squares[:, 1:])).any(axis=1)
        nearest = found.rows[:, :k]
        nearest[is_unclear] = self.exactly(rows[is_unclear], k)
        return nearest

    def have_more_foes(self, rows: np.ndarray, most: int, among: int) -> np.ndarray:
        """Whether each row has more than `most` foes among its `among` nearest. The rows are of one class.

        That is so unless enough fellows lie nearer than the first foe too many. Most rows show that early.
        """
        is_fellow = self._y == self._y[rows[0]]
        foes = np.flatnonzero(~is_fellow)
        if len(foes) <= most:
            return np.zeros(len(rows), bool)
        to_foes = self._nearest_among(rows, foes, most + 1).squares
        reach = to_foes[:, most]
        needed = among - most + 1  # a row is its own nearest fellow
        fellows = np.flatnonzero(is_fellow)
        surely, perhaps = np.empty((2, len(rows)), int)
        for region in self._regions(rows):
            surely[region], perhaps[region] = self._count_within(rows[region], reach[region], fellows, needed)
        has_more = surely < needed
        has_equal_foe = to_foes[:, 0] <= 2 * self._doubt(rows, to_foes[:, 0])  # which may be taken for the row itself
        is_unclear = (has_more & (perhaps >= needed)) | has_equal_foe
        neighbours = self.exactly(rows[is_unclear], among + 1)[:, 1:]
        has_more[is_unclear] = (~is_fellow[neighbours]).sum(axis=1) > most
        return has_more

    def _nearest_among(self, rows: np.ndarray, candidates: np.ndarray, k: int) -> Nearest:
        found = Nearest(np.empty((len(rows), k), int), np.empty((len(rows), k)))
        others = np.zeros((self._candidates.shape[1], LANES * math.ceil(len(candidates) / LANES)), self._dtype)
        others[:, : len(candidates)] = self._candidates[candidates].T
        step = max(FEWEST_ROWS_AT_ONCE, VALUES_AT_ONCE // len(candidates))
        buffer = np.empty((step, others.shape[1]), self._dtype)
        for start in range(0, len(rows), step):
            block = slice(start, start + step)
            queries = self._queries[rows[block]]
            squares = np.matmul(queries, others, out=buffer[: len(queries)])
            squares[:, len(candidates) :] = np.inf
            places, found.squares[block] = _smallest(squares, k)
            found.rows[block] = candidates[places]
        return found

    def _regions(self, rows: np.ndarray) -> list[np.ndarray]:
        """Places in `rows`, in sets that lie together, so that much the same fellows settle a whole set."""
        if len(rows) <= ROWS_PER_REGION:
            return [np.arange(len(rows))]
        points = self._queries[rows, :-2]
        points = points - points.mean(axis=0)
        sample = points[:: 1 + len(rows) // 500]
        widest_direction = sample[0]
        for _ in range(POWER_ITERATIONS):
            widest_direction = sample.T @ (sample @ widest_direction)
            widest_direction /= np.abs(widest_direction).max() or 1
        halves = np.array_split(np.argsort(points @ widest_direction), 2)
        return [half[region] for half in halves for region in self._regions(rows[half])]

    def _count_within(
        self, rows: np.ndarray, reach: np.ndarray, fellows: np.ndarray, enough: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """How many fellows surely lie within each row's reach, and how many may. Counting stops at enough."""
        doubt = 2 * self._doubt(rows, reach)
        surely_within = (reach - doubt).astype(self._dtype)
        perhaps_within = (reach + doubt).astype(self._dtype)
        is_itself_within = np.column_stack([surely_within > doubt, np.ones(len(rows), bool)])
        surely, perhaps = is_itself_within.astype(int).T
        from_centre = self._candidates @ self._queries[rows].mean(axis=0)
        fellows = fellows[np.argsort(from_centre[fellows])]  # the likeliest first
        place_of_row = np.empty(len(self._y), int)
        place_of_row[fellows] = np.arange(len(fellows))

        start = 0
        size = FIRST_BATCH
        while start < len(fellows):
            others = np.ascontiguousarray(self._candidates[fellows[start : start + size]].T)
            unsettled = np.flatnonzero(surely < enough)
            for block in np.array_split(unsettled, 1 + len(unsettled) * size // VALUES_AT_ONCE):
                squares = self._queries[rows[block]] @ others
                own_place = place_of_row[rows[block]] - start
                has_itself = (own_place >= 0) & (own_place < size)
                squares[has_itself, own_place[has_itself]] = np.inf
                has_any = squares.min(axis=1) < perhaps_within[block]
                near = block[has_any]
                squares = squares[has_any]
                surely[near] += _count(squares < surely_within[near, None])
                perhaps[near] += _count(squares < perhaps_within[near, None])
            start += size
            size = min(2 * size, LARGEST_BATCH)
        return surely, perhaps

    def _doubt(self, rows: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """A bound on the rounding of a square of this size, whose other row can be only so long."""
        return self._rounding(self._dtype) * (3 * self._lengths[rows] + 2 * np.abs(squares))

    def _rounding(self, dtype: type) -> float:
        return float(np.finfo(dtype).eps) * (self._X.shape[1] + 4)

    @cached_property
    def _search(self) -> NearestNeighbors:
        return NearestNeighbors().fit(self._X)


def _smallest(values: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The places of each row's k smallest values, and those values. A row's length is a multiple of `LANES`."""
    rows = np.arange(len(values))[:, None]
    width = values.shape[1] // LANES
    if k <= 2 or width <= k:
        places = np.empty((len(values), k), int)
        smallest = np.empty((len(values), k))
        for rank in range(k):
            places[:, rank] = values.argmin(axis=1)
            smallest[:, [rank]] = values[rows, places[:, [rank]]]
            values[rows, places[:, [rank]]] = np.inf
        return places, smallest
    # Cut into lanes that lie above each other, the k smallest are in the k columns with the smallest minima.
    columns = values.reshape(len(values), LANES, width).min(axis=1).argpartition(k, axis=1)[:, :k]
    places = (columns[:, :, None] + width * np.arange(LANES)).reshape(len(values), -1)
    places = places[rows, values[rows, places].argsort(axis=1)[:, :k]]
    return places, values[rows, places]


def _count(is_true: np.ndarray) -> np.ndarray:
    """The true values in each row. Counting bits is several times faster than a sum."""
    return np.bitwise_count(np.packbits(is_true, axis=1)).sum(axis=1, dtype=int)


def _tolerable(X: np.ndarray) -> float:
    """How much rounding leaves few answers in doubt, by the distances of some rows to their nearest other."""
    squares = [((X - row) ** 2).sum(axis=1) for row in X[:: 1 + len(X) // 5]]
    return MOST_DOUBT * float(np.median([each[each > 0].min(initial=np.inf) for each in squares]))
