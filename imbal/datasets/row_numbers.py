"""The numbers by which results name a data set's rows, where those come from several files."""

from collections import defaultdict, deque

import numpy as np

from imbal.datasets.dataset import Dataset
from imbal.features.equal_rows import row_identities


def row_numbers(data: Dataset, tested: np.ndarray) -> np.ndarray:
    """Give each row a number that no other of the `tested` rows has, and that it keeps in every fold.

    It is the row's number in its file. If two files' rows are tested, the second's follow the first's.
    """
    if len(data.official) > 1:
        return each_row_once(data)[1]
    numbers = data.file_rows.copy()
    if data.official and len(np.unique(numbers[tested])) < len(tested):
        [(train, test)] = data.official
        numbers[test] += numbers[train].max() + 1
    return numbers


def each_row_once(data: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Give the rows to hand out, and each row's place among them.

    Ready-made folds, as KEEL's, hold every row once per fold. A later fold's rows are matched to the first one's by
    their values. If they are other rows, all are handed out.
    """
    everything = np.arange(len(data.y))
    if len(data.official) < 2:
        return everything, everything
    kinds = row_identities(data.X) * len(data.classes) + data.y
    first = np.concatenate(data.official[0])
    if any(not np.array_equal(np.sort(kinds[np.concatenate(fold)]), np.sort(kinds[first])) for fold in data.official):
        return everything, everything
    places = np.full(len(data.y), -1)
    copies: dict[int, deque[int]] = defaultdict(deque)
    for place, row in enumerate(first):
        copies[kinds[row]].append(place)
    for train, test in data.official:
        # A fold takes each place once. Its test rows then go to the back again, so that the next fold tests others.
        for row in (*test, *train):
            places[row] = copies[kinds[row]][0]
            copies[kinds[row]].rotate(-1)
        for row in test:
            copies[kinds[row]].rotate(-1)
    return first, places
